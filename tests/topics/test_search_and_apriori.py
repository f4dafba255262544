"""Graph search against NetworkX and textbook definitions, and Apriori against brute force."""

import json
from itertools import combinations, pairwise

import networkx as nx
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import byhand
from byhand.catalogue import Catalogue
from byhand.trace.answers import AnyOrder, InOrder
from byhand.trace.problem import pose
from byhand.trace.run import run

quick = settings(max_examples=40, derandomize=True, deadline=None)
PAIRS = st.sampled_from(list(combinations("ABCDEF", 2)))
EDGES = st.dictionaries(PAIRS, st.tuples(st.booleans(), st.integers(0, 9)), min_size=5).map(
    lambda found: [[*(pair[::-1] if back else pair), cost] for pair, (back, cost) in found.items()]
)
ROADS = {"edges": "S-A:1, S-B:4, A-B:2, A-C:5, B-C:2, C-G:3, B-G:7", "start": "S", "goal": "G"}


def solved(topic, **inputs):
    return {name: answer.value for name, answer in byhand.solve(topic, **inputs).answers.items()}


def until(order, goal):
    return order[: order.index(goal) + 1]


@quick
@given(EDGES, st.booleans())
def test_each_search_agrees_with_networkx(edges, directed):
    graph = nx.DiGraph() if directed else nx.Graph()
    graph.add_weighted_edges_from(edges)
    start = edges[0][0]
    reached = sorted(nx.descendants(graph, start))
    assume(reached)
    goal = reached[-1]
    inputs = {"edges": edges, "start": start, "goal": goal, "directed": directed}
    for method, search in (("bfs", nx.bfs_edges), ("dfs", nx.dfs_edges)):
        tree = list(search(graph, start, sort_neighbors=sorted))
        found = solved("graph-search", method=method, **inputs)
        assert found["expanded"] == until([start, *(node for _, node in tree)], goal)
        assert found["path"] == nx.shortest_path(nx.DiGraph(tree), start, goal)
    left = nx.shortest_path_length(graph, target=goal, weight="weight")
    heuristic = {node: left.get(node, 99) / 2 for node in graph}
    for method in ("ucs", "a-star", "greedy"):
        found = solved("graph-search", method=method, heuristic=heuristic, **inputs)
        assert found["cost"] == sum(graph[a][b]["weight"] for a, b in pairwise(found["path"]))
        assert found["cost"] == left[start] or (method == "greedy" and found["cost"] > left[start])
        assert len(set(found["expanded"])) == len(found["expanded"])


def test_greedy_search_follows_the_heuristic():
    found = solved("graph-search", method="greedy", heuristic="S:6,A:5,B:4,C:2", **ROADS)
    assert found == {"expanded": ["S", "B", "G"], "path": ["S", "B", "G"], "cost": 11}


def test_edges_can_come_from_a_table(tmp_path):
    (path := tmp_path / "roads.csv").write_text("from,to,km\nAsh,elm,2\nElm,Oak,1.5\n", encoding="utf-8")
    assert solved("graph-search", data=path, start="ash", goal="OAK")["cost"] == 3.5


def test_a_students_own_choice_is_followed_through():
    trace = run(pose(Catalogue().get("graph-search"), ROADS), carried={"node[2]": "B"})
    assert isinstance(trace.answers["path"], InOrder)
    assert [node.label for node in trace.answers["path"]] == ["S", "B", "C", "G"]


@quick
@given(st.lists(st.sets(st.sampled_from("abcde"), min_size=1), min_size=1, max_size=7), st.integers(1, 3))
def test_apriori_agrees_with_brute_force(baskets, least):
    sets = [list(items) for size in range(1, 6) for items in combinations("abcde", size)]
    frequent = sorted(items for items in sets if sum(basket >= set(items) for basket in baskets) >= least)
    assume(frequent)
    texts = [" ".join(sorted(basket)) for basket in baskets]
    example = byhand.solve("apriori", transactions=texts, min_count=least, library=True)
    assert example.answers["frequent"].value == frequent
    assert json.loads(example.render("json"))["library"]["agrees"] is True


def test_a_set_is_one_label():
    answer = run(pose(Catalogue().get("apriori"), {"transactions": "b, a|A b", "min_count": 2})).answers[
        "frequent"
    ]
    assert isinstance(answer, AnyOrder)
    assert [member.label for member in answer] == ["{a}", "{a, b}", "{b}"]


@pytest.mark.parametrize(
    ("topic", "inputs", "cause"),
    [
        ("graph-search", ROADS | {"start": "G", "goal": "S"}, "No path leads"),
        ("graph-search", ROADS | {"goal": "Z"}, "Unknown goal node 'Z'"),
        ("graph-search", ROADS | {"method": "greedy"}, "needs a heuristic"),
        ("graph-search", ROADS | {"heuristic": "S:1"}, "no value for 'A'"),
        ("graph-search", ROADS | {"edges": "S-G:-1"}, "cannot be negative"),
        ("graph-search", ROADS | {"edges": "S-G:1, S-G:2"}, "stands twice"),
        ("graph-search", ROADS | {"edges": "S-G:1, G-S:2", "directed": False}, "two costs"),
        ("graph-search", ROADS | {"edges": "S-A-G"}, "is not an edge"),
        ("apriori", {"transactions": "a b|c", "min_count": 2}, "no set is frequent"),
        (
            "apriori",
            {"transactions": [" ".join("abcdefghijklmnopqrstuvwxyz")], "min_count": 1},
            "20,000 steps",
        ),
    ],
)
def test_refusals(topic, inputs, cause):
    with pytest.raises(byhand.InputError, match=cause):
        byhand.solve(topic, **inputs)
