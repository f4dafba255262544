"""Searching a graph for a path: A*, uniform-cost, greedy, breadth-first and depth-first."""

from math import inf

from byhand.author import Board, ByName, Edges, Label, Only, Run, Slips, Variable, options, topic_from
from byhand.topics.reasoning import _graphs


def graph_search(edges, start, goal, heuristic, method, directed):
    links = {}
    for a, b, length in edges:
        links.setdefault(a, {})[b] = length
        if not directed:
            links.setdefault(b, {})[a] = length
    g, parent = {start: 0}, {}
    frontier, expanded = [start], []
    while frontier:
        if method == "bfs":
            node = frontier[0]
        elif method == "dfs":
            node = frontier[-1]
        elif method == "ucs" or heuristic is None:
            node = min(sorted(frontier, key=str.lower), key=lambda n: g[n])
        elif method == "greedy":
            node = min(sorted(frontier, key=str.lower), key=lambda n: heuristic[n])
        else:
            node = min(sorted(frontier, key=str.lower), key=lambda n: g[n] + heuristic[n])
        frontier = [n for n in frontier if n != node]
        expanded.append(node)
        if node == goal:
            break
        neighbours = sorted(links.get(node, {}).keys() - expanded, key=str.lower)
        for n in reversed(neighbours) if method == "dfs" else neighbours:
            if method == "bfs":
                is_better = n not in g
            elif method == "dfs":
                is_better = True  # the newest way to a node is the one that is followed
            else:
                is_better = g[node] + links[node][n] < g.get(n, inf)
            if is_better:
                g[n], parent[n] = g[node] + links[node][n], node
                frontier = [other for other in frontier if other != n] + [n]
    trail = [goal]
    while trail[-1] in parent:
        trail.append(parent[trail[-1]])
    path, cost = trail[::-1], g.get(goal, inf)
    return expanded, path, cost


SLIPS: Slips = {
    "no-cost-so-far": {"g[n] + heuristic[n]": "heuristic[n]"},
    "no-heuristic": {"g[n] + heuristic[n]": "g[n]"},
    "first-path": {"g[node] + links[node][n] < g.get(n, inf)": "n not in g"},
    "wrong-end": {"frontier[0]": "frontier[-1]", "frontier[-1]": "frontier[0]"},
}


def by_score(run: Run) -> bool:
    """Whether the frontier is ordered by a number, rather than by age."""
    return run.method not in ("bfs", "dfs")


def has_two_costs(run: Run) -> bool:
    return not run.directed and any(run.links[a][b] != cost for a, b, cost in run.edges)


def suits(run: Run) -> bool:
    """There is no tie, and the search leaves the path that it ends with, unless it never looks back."""
    strays = len(run.expanded) > len(run.path) or run.method in ("dfs", "greedy")
    return strays and not run.tied()


def frontier(run: Run) -> list[object]:
    """The frontier, with the node that is to be taken next in front."""
    if not by_score(run):
        return list(run.frontier if run.method == "bfs" else reversed(run.frontier))
    g, h = run.g, None if run.method == "ucs" else run.heuristic
    scores = {n: g[n] if not h else h[n] if run.method == "greedy" else g[n] + h[n] for n in run.frontier}
    return [(n, scores[n]) for n in sorted(scores, key=lambda n: (scores[n], n.lower()))]


def layout(board: Board, run: Run) -> None:
    rounds = run.passes("node")
    for now in rounds:
        board.stage("reach" if now.node == run.goal else "expand", node=now.node)
        if not by_score(run):
            board.say(run.method, node=now.node)
        board.steps(now.node, now.g)
        if now.node != run.goal:
            board.say("scored" if by_score(run) else "waiting", frontier=frontier(now) or "empty")
    board.spotlight([now.g for now in rounds], run.expanded)
    board.stage("path")
    board.say("trail", path=run.path)
    board.steps(run.cost)
    if len(run.edges) <= _graphs.MOST_DRAWN_EDGES:
        board.figure(lambda: _graphs.figure(run.given, run.path))


TOPIC = topic_from(
    graph_search,
    area="reasoning",
    inputs={
        "edges": Edges("c", "the edges; as A-B:3, where the cost is 1 unless given", entry="c(#1,#2)"),
        "start": Label("", "the start", family="start"),
        "goal": Label("", "the goal", family="goal"),
        "heuristic": ByName("h", "the heuristic; for each node", optional=True, minimum=0, entry="h(#1)"),
    },
    conventions={
        "method": options("a-star", "bfs", "dfs", "ucs", "greedy"),
        "directed": options(True, False),
    },
    variables={
        "g": Variable("the costs from the start", 0, symbol="g(#0)"),
        "node": Variable("the node that is taken from the frontier", symbol="n"),
        "path": Variable(symbol="p"),
        "cost": Variable(minimum=0),
    },
    answers={
        "expanded": "the nodes in the order of expansion",
        "path": "the path found",
        "cost": "the cost of the path",
    },
    in_order=["expanded", "path"],
    formulas=[
        r"g(m)=g(n)+c(n,m)",
        Only("method", "a-star", r"n_k=\operatorname{argmin}_m\left(g(m)+h(m)\right)"),
        Only("method", "ucs", r"n_k=\operatorname{argmin}_m g(m)"),
        Only("method", "greedy", r"n_k=\operatorname{argmin}_m h(m)"),
    ],
    slips=SLIPS,
    refuse={
        "no-heuristic": lambda run: run.method == "greedy" and run.heuristic is None,
        "two-costs": has_two_costs,
        "unreachable": lambda run: run.cost == inf,
    },
    suits=suits,
    state_if={
        "ties": Run.tied,
        "neighbours": lambda run: not by_score(run),
        "cheaper": by_score,
        "no-estimate": lambda run: run.method == "a-star" and run.heuristic is None,
    },
    layout=layout,
    draw=_graphs.draw,
    library=_graphs.library,
    prepare=_graphs.prepare,
    display=_graphs.display,
    related=["viterbi", "edit-distance"],
)
