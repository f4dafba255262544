"""What goes with searching a graph: reading it, showing it, drawing one, and the library listing."""

from collections.abc import Sequence
from itertools import pairwise, product
from typing import Any

from byhand.author import (
    Draw,
    Edge,
    Exhibit,
    Givens,
    InputError,
    Library,
    Network,
    Node,
    brief,
    excerpt,
    lift,
    position,
)

MOST_DRAWN_EDGES = 20


def nodes_of(given: Givens) -> list[str]:
    return list(dict.fromkeys(node for edge in given["edges"] for node in edge[:2]))


def prepare(given: Givens) -> Givens:
    """Every node as the edges spell it."""
    nodes, seen = nodes_of(given), set()
    for source, target, _ in given["edges"]:
        if (source, target) in seen:
            raise InputError(f"The edge from {excerpt(source)} to {excerpt(target)} stands twice.")
        seen.add((source, target))
    given |= {name: nodes[position(f"{name} node", given[name], nodes)] for name in ("start", "goal")}
    if "heuristic" in given:
        h = {
            nodes[position("node in the heuristic", n, nodes)]: value
            for n, value in given["heuristic"].items()
        }
        if missing := [node for node in nodes if node not in h and node != given["goal"]]:
            raise InputError(f"The heuristic has no value for {excerpt(missing[0])}.")
        given["heuristic"] = h | {given["goal"]: h.get(given["goal"], 0)}
    return given


def figure(given: Givens, path: Sequence[str] = ()) -> Network:
    """The graph, with each node as many columns from the start as it is edges, and the goal last."""
    edges, goal = given["edges"], given["goal"]
    left = [node for node in nodes_of(given) if node not in (given["start"], goal)]
    layers = [[given["start"]]]
    while left:
        near = {b for a, b, _ in edges if a in layers[-1]} | {a for a, b, _ in edges if b in layers[-1]}
        layers.append(sorted(near.intersection(left) or left))
        left = [node for node in left if node not in layers[-1]]
    layers += [[goal]] * (goal != given["start"])
    taken = {*pairwise(path), *(() if given["directed"] else pairwise(path[::-1]))}
    listed = "; ".join(f"{a} to {b}, {brief(lift(cost).value)}" for a, b, cost in edges)
    return Network(
        "The path that is found." if path else "The graph, with the cost of each edge.",
        f"The path {', '.join(path)} is marked on the graph."
        if path
        else f"The edges and their costs: {listed}.",
        tuple(tuple(Node(node, node, marked=node in path) for node in layer) for layer in layers),
        tuple(Edge(a, b, brief(lift(cost).value), (a, b) in taken) for a, b, cost in edges),
        given["directed"],
    )


def display(given: Givens) -> list[Exhibit | Network]:
    edges = [f"{a} {'→' if given['directed'] else '–'} {b}" for a, b, _ in given["edges"]]
    table = Exhibit(["edges"], "", ["Edge", *edges], [["Cost", *(cost for *_, cost in given["edges"])]])
    return [figure(given), table] if len(edges) <= MOST_DRAWN_EDGES else []


def draw(draw: Draw) -> Givens:
    """A graph in columns, with edges between neighbours only, and a consistent heuristic."""
    fixed = draw.fixed
    if "edges" in fixed:
        draw.setting, nodes = 0, nodes_of(fixed)
        return {"start": nodes[0], "goal": nodes[-1]}
    layers = draw.level(["S", "AB", "CD", "G"], ["S", "AB", "CD", "EF", "G"], ["S", "ABC", "DEF", "HI", "G"])
    edges: list[list[Any]] = []
    for before, after in pairwise(layers):
        is_end = len(before) == 1 or len(after) == 1
        for (i, a), (j, b) in product(enumerate(before), enumerate(after)):
            if is_end or (abs(i - j) < 2 and draw.integer(0, 3)):
                edges.append([a, b, draw.integer(1, 9)])
        edges += [
            [*draw.shuffled(pair), draw.integer(1, 3)] for pair in pairwise(after) if draw.integer(0, 2)
        ]
    nodes = list("".join(layers))
    draw.require({a for a, _, _ in edges} == set(nodes[:-1]) and {b for _, b, _ in edges} == set(nodes[1:]))
    drawn = {"edges": edges, "start": "S", "goal": "G"}
    if fixed["method"] not in ("a-star", "greedy"):
        return drawn
    # Distances over edges that are no longer than the true ones make a consistent heuristic.
    shorter = [(a, b, draw.integer((cost + 1) // 2, cost)) for a, b, cost in edges]
    shorter += [] if fixed["directed"] else [(b, a, cost) for a, b, cost in shorter]
    h = dict.fromkeys(nodes, 99) | {"G": 0}
    for _ in nodes:
        for a, b, cost in shorter:
            h[a] = min(h[a], cost + h[b])
    return drawn | {"heuristic": h}


_TREE = """by_name = lambda nodes: sorted(nodes, key=str.lower)
path = nx.shortest_path(nx.{}_tree(graph, start, sort_neighbors=by_name), start, goal)
cost = nx.path_weight(graph, path, "weight")"""


def library(given: Givens) -> Library:
    method, h = given["method"], given["heuristic"]
    about, differs = "The graph holds each edge's cost as its `weight`.", ""
    code = "cost = nx.dijkstra_path_length(graph, start, goal)"
    if method in ("bfs", "dfs"):
        code = _TREE.format(method)
    elif method == "greedy":
        about = "NetworkX has no greedy search, so this is the least cost, to compare with."
        differs = "Greedy search need not find the cheapest path."
    elif method == "a-star" and h:
        code = "cost = nx.astar_path_length(graph, start, goal, lambda node, _: heuristic[node])"
        drops = ((h[a] - h[b], cost) for a, b, cost in given["edges"])
        if any((drop if given["directed"] else abs(drop)) > cost for drop, cost in drops):
            differs = "The heuristic is not consistent, and NetworkX expands a node again if need be."
    graph = (
        f"graph = nx.{'DiGraph' if given['directed'] else 'Graph'}()\ngraph.add_weighted_edges_from(edges)"
    )
    return Library("NetworkX", about, f"import networkx as nx\n{graph}\n{code}", differs)
