"""Lloyd's algorithm for k-means."""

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
    Variable,
    Work,
    mean,
    minimum,
    sub,
    total,
)
from byhand.topics.learning import _points
from byhand.topics.learning._points import Point

WRITTEN_OUT = 2  # iterations; later ones are left to their tables
FEW_POINTS = 4  # the first assignment of so few is written out in full


def assign(work: Work, round_: int, points: list[Point], centres: list[Point]) -> list[Choice]:
    work.begin(f"Iteration {round_}: assign each point to its nearest centre")
    rows, clusters = [], []
    taken = [_points.values(centre) for centre in centres]  # a distance of 0 makes a poor example
    example = next((i for i, point in enumerate(points, 1) if _points.values(point) not in taken), 1)
    for i, point in enumerate(points, 1):
        shown = (i == example and round_ <= WRITTEN_OUT) or (round_ == 1 and len(points) <= FEW_POINTS)
        distances: dict[int | str, Expr] = {
            j: work.step(
                f"distance[{round_},{i},{j}]",
                sub("D", i, j),
                _points.squared_distance(point, c),
                spotlight=shown,
            )
            for j, c in enumerate(centres, 1)
        }
        clusters.append(
            work.choose(f"cluster[{round_},{i}]", sub("a", i), minimum, distances, spotlight=shown)
        )
        rows.append([i, tuple(point), *distances.values(), clusters[-1]])
    header = ["Point", "Position", *(Math(sub("D_i", j)) for j in distances), "Cluster"]
    work.table("", header, rows, [(row, int(cluster.label) + 1) for row, cluster in enumerate(clusters)])
    if tied := [i for i, cluster in enumerate(clusters, 1) if cluster.step.tied]:
        work.avoid(True)
        work.say("Points with a tie, which goes to the lowest-numbered centre: {tied}.", tied=tied)
    return clusters


def move(work: Work, round_: int, j: int, centre: Point, members: list[Point], everyone: int) -> Point:
    if not members:
        work.say("No point chose centre {j}, so it stays where it is.", j=j)
    shown, moved = round_ <= WRITTEN_OUT and j <= 3 and len(centre) <= 3, []
    for axis, old, *values in zip(_points.axes(centre), centre, *members, strict=True):
        slips = {
            "counted the old centre in the mean": mean([*values, old]),
            "divided by the number of all the points": total(values) / everyone,
            "added the coordinates but did not divide": total(values),
        }
        key, symbol = f"centre[{round_},{j},{axis}]", _points.coordinate(sub("c", j), axis)
        moved.append(work.step(key, symbol, mean(values) if values else old, slips=slips, spotlight=shown))
    return moved


def solve(work: Work, points: list[Point], centres: list[Point], iterations: int | None) -> Answers:
    points, centres = _points.each_named(points, "p"), _points.each_named(centres, "c")
    labels: list[int | str] = []
    for round_ in count(1):
        clusters = assign(work, round_, points, centres)
        before, labels = labels, [cluster.label for cluster in clusters]
        if labels == before:
            work.say("No point has changed cluster, so the centres stay where they are and k-means stops.")
            work.avoid(round_ == 2)  # this paper would be shorter than the others
            break
        work.begin(f"Iteration {round_}: move each centre to the mean of its points")
        centres = [
            move(work, round_, j, c, [p for p, a in zip(points, labels, strict=True) if a == j], len(points))
            for j, c in enumerate(centres, 1)
        ]
        work.table("", ["Centre", "New position"], [[j, tuple(c)] for j, c in enumerate(centres, 1)])
        if round_ == iterations:
            work.say("That was the last iteration asked for.")
            break
    work.avoid(any(labels.count(j) < 2 for j in range(1, len(centres) + 1)))
    if len(points[0]) == 2:
        work.figure(lambda: scatter(points, centres, clusters))
    return {"centres": centres, "assignments": clusters}


def scatter(points: list[Point], centres: list[Point], clusters: list[Choice]) -> Plot:
    alt = f"{len(points)} numbered points, marked by cluster, with a cross at each final centre."
    groups = [f"Cluster {cluster.label}" for cluster in clusters]
    crosses = Series("Centres", _points.plotted(centres), "crosses")
    return _points.scatter("The final clusters and centres.", alt, points, groups, crosses)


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
    points = _points.draw_points(draw, max(draw.level(4, 6, 9), 3 * k - 2), dimensions)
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

TOPIC = Topic(
    id="k-means",
    area="learning",
    title="k-means clustering",
    task="cluster some points",
    explanation="""
        **k-means** sorts points into $k$ clusters, each represented by its **centre**. Every iteration has
        two halves: assign each point to the nearest centre, then move each centre to the mean of its points.

        Neither half can increase the total squared distance from the points to their centres, so the
        algorithm always settles. Where it settles depends on the centres that it starts from.
    """,
    formulas=[
        r"D_{i,j}=\sum_m (p_{i,m}-c_{j,m})^2,\quad a_i=\operatorname{argmin}_j D_{i,j}",
        r"c_{j,m}=\frac{1}{n_j}\sum_{i:\,a_i=j}p_{i,m}",
    ],
    symbols={
        "p_{i,m},c_{j,m}": "coordinate $m$ (such as $x$ or $y$) of point $i$, and of centre $j$",
        "D_{i,j}": "the squared distance from point $i$ to centre $j$",
        "a_i": "the cluster that point $i$ is assigned to",
        "n_j": "the number of points in cluster $j$",
    },
    why="The nearest centre also has the least squared distance, so no square roots are needed.",
    inputs={
        "points": Matrix("p", "the points; one a row", most_rows=500, longest=20),
        "centres": Matrix("c", "the starting centres; one a row", most_rows=30, longest=20),
        "iterations": Size(
            "", "the limit on iterations; by default, until stable", optional=True, maximum=1000
        ),
    },
    rules=[
        "An iteration assigns the points, then moves the centres. Stop when no point changes cluster, or "
        "at any limit given.",
        "Distance is Euclidean, a tie goes to the lowest-numbered centre, and an empty cluster stays put.",
    ],
    answers={"centres": "the final centres", "assignments": "the last assignment of points to clusters"},
    variables={
        "distance": Variable("the squared distances from the points to the centres", minimum=0),
        "cluster": Variable("the cluster of each point"),
        "centre": Variable("the centres after they have moved"),
    },
    ask=["centres"],
    settings=[
        "Cluster these points by k-means, from the starting centres given.",
        "A shop describes each customer by visits and purchases a month, and groups them by k-means.",
        "A courier will place depots at the k-means centres of these delivery addresses.",
        "Documents have been embedded as points in a plane, and are to be grouped by k-means.",
    ],
    notes=[
        "A different start can give different clusters, so in practice k-means is run from several starts.",
        "Libraries differ in the details. scikit-learn moves a centre that has no points and, when it "
        "stops at the limit, assigns the points once more to the final centres.",
    ],
    prerequisites=["knn"],
    related=["cosine-similarity"],
    solve=solve,
    draw=draw,
    library=LIBRARY,
    prepare=prepare,
    display=display,
)
