"""Lloyd's algorithm for k-means."""

from collections.abc import Sequence
from itertools import count

from byhand.author import (
    Answers,
    Choice,
    Draw,
    Exhibit,
    Expr,
    Givens,
    InputError,
    Library,
    Math,
    Matrix,
    Plot,
    Series,
    Size,
    Topic,
    Work,
    as_float,
    mean,
    minimum,
    sub,
    total,
)

Point = list[Expr]


def assign(work: Work, round_: int, points: list[Point], centres: list[Point]) -> list[Choice]:
    work.begin(f"Iteration {round_}: assign each point to its nearest centre")
    manhattan = work.slip("measured Manhattan distance")
    rows, chosen = [], []
    for i, point in enumerate(points, 1):
        distances: dict[int | str, Expr] = {}
        for j, centre in enumerate(centres, 1):
            gaps = [x - c for x, c in zip(point, centre, strict=True)]
            squared = total(map(abs, gaps)) ** 2 if manhattan else total(gap**2 for gap in gaps)
            distances[j] = work.step(f"distance[{round_},{i},{j}]", sub("D", i, j), squared)
        chosen.append(work.choose(f"cluster[{round_},{i}]", sub("a", i), minimum, distances))
        rows.append([i, tuple(point), *distances.values(), chosen[-1]])
    header = ["Point", "Position", *(Math(sub("D_i", j)) for j in range(1, len(centres) + 1)), "Cluster"]
    work.table("", header, rows, [(row, int(choice.label) + 1) for row, choice in enumerate(chosen)])
    return chosen


def update(
    work: Work, round_: int, points: list[Point], centres: list[Point], clusters: list[Choice]
) -> list[Point]:
    work.begin(f"Iteration {round_}: move each centre to the mean of its points")
    moved = []
    for j, centre in enumerate(centres, 1):
        members = [point for point, cluster in zip(points, clusters, strict=True) if cluster.label == j]
        if not members:
            work.say("No point chose centre {j}, so it stays where it is.", j=j)
        moved.append(
            [
                work.step(
                    f"centre[{round_},{j},{axis}]",
                    sub("c", j, axis),
                    mean(values),
                    slips={
                        "counted the old centre in the mean": mean([*values, old]),
                        "divided by the number of all the points": total(values) / len(points),
                    },
                )
                for axis, old in enumerate(centre, 1)
                for values in [[point[axis - 1] for point in members] or [old]]
            ]
        )
    work.table("", ["Centre", "New position"], [[j, tuple(centre)] for j, centre in enumerate(moved, 1)])
    return moved


def solve(work: Work, points: list[Point], centres: list[Point], iterations: int | None) -> Answers:
    if len(centres[0]) != len(points[0]):
        raise InputError(
            f"The points have {len(points[0])} coordinates, but the centres have {len(centres[0])}."
        )
    if len(centres) > len(points):
        raise InputError(
            f"k is larger than the data: there are {len(centres)} centres but {len(points)} points."
        )
    clusters: list[Choice] = []
    for round_ in count(1):
        before, clusters = clusters, assign(work, round_, points, centres)
        if [choice.label for choice in before] == [choice.label for choice in clusters]:
            work.say(
                "No point has changed its cluster, so the centres stay where they are and the algorithm stops."
            )
            break
        centres = update(work, round_, points, centres, clusters)
        if round_ == iterations:
            break
    if len(points[0]) == 2:
        work.figure(lambda: scatter(points, centres, clusters))
    return {"centres": centres, "assignments": clusters}


def scatter(points: list[Point], centres: list[Point], clusters: Sequence[Choice]) -> Plot:
    def plotted(group: list[Point]) -> tuple[tuple[float, float], ...]:
        return tuple((as_float(x.value), as_float(y.value)) for x, y in group)

    series = [
        Series(f"Cluster {j}", plotted([p for p, c in zip(points, clusters, strict=True) if c.label == j]))
        for j in sorted({cluster.label for cluster in clusters})
    ]
    alt = f"{len(points)} points in {len(series)} clusters, with a cross at each final centre."
    crosses = Series("Centres", plotted(centres), "crosses")
    return Plot("The final clusters and centres.", alt, "x1", "x2", (*series, crosses), same_scale=True)


def display(given: Givens) -> list[Exhibit]:
    return [
        Exhibit([name], "", header, [[number, tuple(point)] for number, point in enumerate(given[name], 1)])
        for name, header in (("points", ["Point", "Position"]), ("centres", ["Centre", "Starting position"]))
    ]


def draw(draw: Draw) -> Givens:
    known = draw.fixed.get("points") or draw.fixed.get("centres") or [(0, 0)]
    k, size = draw.length("centres", otherwise=draw.level(2, 2, 3)), draw.level(4, 6, 8)
    points = draw.fixed.get("points") or draw.matrix(
        max(size, 2 * k), len(known[0]), 0, draw.level(8, 10, 15)
    )
    draw.require("points" in draw.fixed or len(set(map(tuple, points))) == len(points))
    return {"points": points, "centres": draw.sample(points, k), "iterations": draw.level(1, 2, 2)}


LIBRARY = Library(
    "SciPy",
    "`kmeans2` runs a fixed number of iterations from the centres given. Its clusters count from 0.",
    """
    import numpy as np
    from scipy.cluster.vq import kmeans2

    start = np.array(centres, dtype=float)
    centres, labels = kmeans2(np.array(points, dtype=float), start, iter=iterations or 100, minit="matrix")
    assignments = labels + 1
    """,
)

TOPIC = Topic(
    id="k-means",
    area="learning",
    title="k-means clustering",
    task="cluster some points",
    explanation="""
        **k-means** sorts points into $k$ groups, each represented by its **centre**. Every iteration has two
        halves: assign each point to the nearest centre, then move each centre to the mean of its points.

        Neither half can increase the total squared distance from points to their centres, so the algorithm always
        settles. Where it settles depends on the centres that it starts from.
    """,
    formulas=[
        r"D_{i,j}=\sum_m (x_{i,m}-c_{j,m})^2,\quad a_i=\operatorname{argmin}_j D_{i,j}",
        r"c_{j,m}=\frac{1}{n_j}\sum_{i:\,a_i=j}x_{i,m}",
    ],
    symbols={
        "x_{i,m},c_{j,m}": "coordinate $m$ of point $i$, and of centre $j$",
        "D_{i,j}": "the squared distance from point $i$ to centre $j$",
        "a_i": "the cluster that point $i$ is assigned to",
        "n_j": "the number of points in cluster $j$",
    },
    why="The nearest centre also has the least squared distance, so no square roots are needed.",
    inputs={
        "points": Matrix("x", "the points, one a row", most_rows=500, longest=20),
        "centres": Matrix("c", "the starting centres, one a row", most_rows=20, longest=20),
        "iterations": Size("", "iterations at most; by default, until stable", optional=True),
    },
    rules=[
        "Distance is Euclidean, a tie goes to the lowest-numbered centre, and a centre with no points stays put.",
        "Stop as soon as no point changes cluster, or after the iterations given, and report the last assignment made.",
    ],
    answers={"centres": "the final centres", "assignments": "the cluster of each point"},
    ask=["centres"],
    settings=[
        "Cluster these points by k-means, from the starting centres given.",
        "A shop describes each customer by visits and purchases a month, and groups them by k-means.",
        "A courier will place depots at the k-means centres of these delivery addresses.",
        "Documents have been embedded as points in a plane, and are to be grouped by k-means.",
    ],
    notes=[
        "A different start can give different clusters, so in practice k-means is run from several starts."
    ],
    related=["knn", "cosine-similarity"],
    solve=solve,
    draw=draw,
    library=LIBRARY,
    display=display,
)
