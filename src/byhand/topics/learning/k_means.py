"""Lloyd's algorithm for k-means."""

from itertools import count

from byhand.author import (
    Board,
    Draw,
    Exhibit,
    Givens,
    InputError,
    Library,
    Math,
    Matrix,
    Plot,
    Run,
    Series,
    Size,
    Slips,
    Variable,
    sub,
    topic_from,
)
from byhand.topics.learning import _points
from byhand.topics.learning._points import AXES

WRITTEN_OUT = 2  # iterations; later ones are left to their tables
FEW_POINTS = 4  # the first assignment of so few is written out in full


def squared_distance(p, c):
    return sum((a - b) ** 2 for a, b in zip(p, c))


def mean(group):
    return [sum(values) / len(group) for values in zip(*group)]


def k_means(points, centres, iterations):
    clusters, previous = range(1, len(centres) + 1), None
    for iteration in count(1):
        distance = [[squared_distance(p, c) for c in centres] for p in points]
        assignments = [min(clusters, key=lambda j: row[j - 1]) for row in distance]
        if assignments == previous:
            break
        groups = [[p for p, a in zip(points, assignments) if a == j] for j in clusters]
        centres = [mean(group) if group else c for group, c in zip(groups, centres)]
        if iteration == iterations:
            break
        previous = assignments
    return centres, assignments


SLIPS: Slips = {
    "old-centre": {"mean(group)": "mean([*group, c])"},
    "all-points": {"mean(group)": "[sum(values) / len(points) for values in zip(*group)]"},
    "no-division": {"mean(group)": "[sum(values) for values in zip(*group)]"},
}


def is_settled(run: Run) -> bool:
    return bool(run.assignments == run.previous)


def suits(run: Run) -> bool:
    """A paper that settles at once would be shorter than the others."""
    settles_at_once = is_settled(run) and run.iteration == 2
    return not run.tied() and not settles_at_once and all(len(group) > 1 for group in run.groups)


def layout(board: Board, run: Run) -> None:
    header = ["Point", "Position", *(Math(sub("D_i", j)) for j in run.clusters), "Cluster"]
    for n, now in enumerate(run.passes("distance"), 1):
        board.stage("assign", n=n)
        if n == 1 and len(run.points) <= FEW_POINTS:
            board.spotlight(now.distance)
        elif n <= WRITTEN_OUT:  # a distance of 0 makes a poor example
            example = next((i for i, row in enumerate(now.distance) if all(row)), 0)
            board.spotlight(now.distance[example], now.assignments[example])
        rows = [
            [i, tuple(p), *row, a]
            for i, (p, row, a) in enumerate(zip(run.points, now.distance, now.assignments), 1)
        ]
        board.table("", header, rows, [(i, a + 1) for i, a in enumerate(now.assignments)])
        if tied := [i for i, a in enumerate(now.assignments, 1) if run.tied(a)]:
            board.say("tied", tied=tied)
        if n == run.iteration and is_settled(run):
            board.say("settled")
            break
        board.stage("move", n=n)
        for j in (j for j, group in enumerate(now.groups, 1) if not group):
            board.say("empty", j=j)
        if n <= WRITTEN_OUT and len(run.points[0]) <= 3:
            board.spotlight(now.centres[:3])
        board.table("", ["Centre", "New position"], [[j, tuple(c)] for j, c in enumerate(now.centres, 1)])
    else:
        board.say("limit")
    if len(run.points[0]) == 2:
        board.figure(lambda: scatter(run))


def scatter(run: Run) -> Plot:
    alt = f"{len(run.points)} numbered points, marked by cluster, with a cross at each final centre."
    groups = [f"Cluster {cluster}" for cluster in run.assignments]
    crosses = Series("Centres", _points.plotted(run.centres), "crosses")
    return _points.scatter("The final clusters and centres.", alt, run.points, groups, crosses)


def prepare(given: Givens) -> Givens:
    points, centres = given["points"], given["centres"]
    if len(centres[0]) != len(points[0]):
        raise InputError(
            f"The points have {len(points[0])} coordinates, but the centres have {len(centres[0])}. "
            + _points.HOW_TO_TYPE
        )
    if len(centres) > len(points):
        raise InputError(f"k is larger than the data: {len(centres)} centres, but only {len(points)} points.")
    return given


def display(given: Givens) -> list[Exhibit]:
    return [
        Exhibit([name], "", header, [[number, tuple(point)] for number, point in enumerate(given[name], 1)])
        for name, header in (("points", ["Point", "Position"]), ("centres", ["Centre", "Starting position"]))
    ]


def draw(draw: Draw) -> Givens:
    k = draw.length("centres", otherwise=draw.level(2, 2, 3))
    dimensions = len(draw.fixed["centres"][0]) if "centres" in draw.fixed else 2
    points = _points.draw_points(draw, max(draw.level(4, 5, 9), 3 * k - 2), dimensions)
    iterations, centres = draw.level(1, 2, 2), draw.sample(points, min(k, len(points)))
    if iterations > 1 and "points" not in draw.fixed:  # centres that start on one side have further to go
        centres = draw.shuffled(sorted(points, key=sum, reverse=draw.choice([False, True]))[:k])
    return {"points": points, "centres": centres, "iterations": iterations}


LIBRARY = Library(
    "SciPy",
    "`kmeans2` runs a fixed number of iterations from the centres given. Its clusters count from 0.",
    """
    import numpy as np
    from scipy.cluster.vq import kmeans2

    start = np.array(centres, dtype=float)
    centres, labels = kmeans2(np.array(points, dtype=float), start, iter=iterations or 300, minit="matrix")
    assignments = labels + 1
    """,
)

TOPIC = topic_from(
    k_means,
    area="learning",
    inputs={
        "points": Matrix("p", "the points; one a row", most_rows=500, longest=20, axes=(None, AXES)),
        "centres": Matrix(
            "c", "the starting centres; one a row", most_rows=30, longest=20, axes=(None, AXES)
        ),
        "iterations": Size(
            "", "the number of iterations; at most, and by default until stable", optional=True, maximum=1000
        ),
    },
    variables={
        "distance": Variable("the squared distances from the points to the centres", 0, symbol="D_{#2,#3}"),
        "assignments": Variable("the cluster of each point", symbol="a_{#2}"),
        "new_centres": Variable(
            "the centres after they have moved", symbol="c_{#2,#3}", axes=(None, None, AXES)
        ),
    },
    answers={"centres": "the final centres", "assignments": "the last assignment of points to clusters"},
    ask=["assignments", "centres"],
    formulas=[
        r"D_{i,j}=\sum_m (p_{i,m}-c_{j,m})^2,\quad a_i=\operatorname{argmin}_j D_{i,j}",
        r"c_{j,m}=\operatorname{mean}_{i:\,a_i=j}p_{i,m}",
    ],
    slips=SLIPS,
    suits=suits,
    state_if={
        "settling": is_settled,
        "ties": Run.tied,
        "empty": lambda run: not all(all(now.groups) for now in run.passes("distance")),
    },
    layout=layout,
    draw=draw,
    library=LIBRARY,
    prepare=prepare,
    display=display,
    prerequisites=["knn"],
    related=["cosine-similarity"],
)
