"""Classifying a point by a vote of its nearest neighbours."""

from itertools import pairwise
from math import sqrt
from typing import Any

from byhand.author import (
    Board,
    Draw,
    Exhibit,
    Givens,
    InputError,
    Labels,
    Library,
    Math,
    Matrix,
    Only,
    Plot,
    Run,
    Series,
    Size,
    Slips,
    Special,
    Variable,
    Vector,
    numbered,
    options,
    require_same_length,
    topic_from,
)
from byhand.topics.learning import _points
from byhand.topics.learning._points import AXES

CLASSES = {  # by story
    "plain": ["A", "B", "C"],
    "fruit": ["apple", "pear", "plum"],
    "plans": ["basic", "gold", "silver"],
    "trees": ["ash", "birch", "oak"],
}


def knn(points, labels, query, k, distance):
    if distance == "euclidean":
        d = [sqrt(sum((a - b) ** 2 for a, b in zip(p, query))) for p in points]
    else:
        d = [sum(abs(a - b) for a, b in zip(p, query)) for p in points]
    order = sorted(range(1, len(points) + 1), key=lambda i: d[i - 1])
    neighbours = order[:k]
    voters = [labels[i - 1] for i in neighbours]
    votes = {c: voters.count(c) for c in sorted(set(labels))}
    prediction = max(votes, key=votes.get)
    return prediction


EUCLIDEAN = "sqrt(sum((a - b) ** 2 for a, b in zip(p, query)))"
MANHATTAN = "sum(abs(a - b) for a, b in zip(p, query))"
SLIPS: Slips = {
    "furthest": "neighbours = order[::-1][:k]",
    "nearest-only": "voters = [labels[neighbours[0] - 1]]",
    "manhattan": {EUCLIDEAN: MANHATTAN},
    "euclidean": {MANHATTAN: EUCLIDEAN},
    "no-root": {EUCLIDEAN: "sum((a - b) ** 2 for a, b in zip(p, query))"},
    "signs": dict.fromkeys([EUCLIDEAN, MANHATTAN], "abs(sum(a - b for a, b in zip(p, query)))"),
}


def has_fragile_tie(run: Run) -> bool:
    """Whether the listing must round its floats to see a tie. It may not, if that would make another."""
    is_whole = all(a.value.denominator == 1 for p in (*run.points, run.query) for a in p)
    return not is_whole and len({f"{d:.12g}" for d in run.d}) == len(set(run.d)) < len(run.d)


def has_near_tie(run: Run) -> bool:
    return any(run.d[i - 1] == run.d[j - 1] for i, j in pairwise(run.order[: run.k + 1]))


def sizes(points: list[list[Any]], query: list[Any], distance: str) -> list[Any]:
    """Exact numbers that rise as the distances do, from the nearest point to the furthest."""
    power = 2 if distance == "euclidean" else 1
    return sorted(sum(abs(a - b) ** power for a, b in zip(p, query)) for p in points)


def layout(board: Board, run: Run) -> None:
    board.stage("measure")
    rows = numbered(map(tuple, run.points), run.labels, run.d)
    board.table("", ["Point", "Position", "Class", Math("d_i")], rows)
    board.stage("vote")
    board.say("neighbours", points=run.neighbours, classes=run.voters)
    if has_near_tie(run):
        board.say("tied")
    board.steps(run.prediction)
    if run.voters[0] != run.prediction:
        board.note("outvoted", label=run.voters[0])
    if len(run.query) == 2:
        board.figure(lambda: scatter(run))


def scatter(run: Run) -> Plot:
    spokes = _points.plotted(
        [end for i in run.neighbours for end in (run.query, run.points[i - 1], run.query)]
    )
    return _points.scatter(
        "The query and its nearest neighbours.",
        f"{len(run.d)} numbered points, marked by class. Lines join a cross at the query to its neighbours.",
        run.points,
        list(map(str, run.labels)),
        Series("Query", _points.plotted([run.query]), "crosses", group=0),
        Series("", spokes, "line", group=0),
    )


def prepare(given: Givens) -> Givens:
    points, query, k = given["points"], given["query"], given["k"]
    if len(points) == 1 < len(given["labels"]):
        raise InputError(f"There is one point, but {len(given['labels'])} labels. {_points.HOW_TO_TYPE}")
    require_same_length(points=points, labels=given["labels"])
    if len(query) != len(points[0]):
        raise InputError(f"The points have {len(points[0])} coordinates, but the query has {len(query)}.")
    if k > len(points):
        raise InputError(f"k is larger than the data: it is {k}, and the number of points is {len(points)}.")
    return given


def display(given: Givens) -> list[Exhibit]:
    rows = numbered(map(tuple, given["points"]), given["labels"])
    return [Exhibit(["points", "labels"], "", ["Point", "Position", "Class"], rows)]


def draw(draw: Draw) -> Givens:
    k = draw.fixed.get("k", draw.level(3, 3, 5))
    if k == 1:  # the other stories speak of several neighbours
        draw.story = "plain"
    size = draw.length("points", "labels", otherwise=max(draw.level(6, 8, 10), k + 2))
    dimensions = len(draw.fixed["points"][0]) if "points" in draw.fixed else draw.length("query", otherwise=2)
    points = _points.draw_points(draw, size, dimensions)
    # Classes lie in bands, with one pair swapped, as neighbours in real data are mostly alike.
    across, up = draw.choice([(1, 0), (0, 1), (1, 1), (1, -1)])
    bands = sorted(range(size), key=lambda i: across * points[i][0] + up * points[i][-1])
    i, j = draw.integer(0, size - 1), draw.integer(0, size - 1)
    bands[i], bands[j] = bands[j], bands[i]
    classes = draw.shuffled(CLASSES[draw.story])
    labels = [classes[bands.index(place) * len(classes) // size] for place in range(size)]
    for _ in range(8):  # a query is quicker to try here than by solving
        query = [draw.integer(int(min(values)), int(max(values))) for values in zip(*points)]
        if all(a < b for a, b in pairwise([0, *sizes(points, query, draw.fixed["distance"])[: k + 1]])):
            break
    draw.require("points" in draw.fixed or query not in points)
    return {"points": points, "labels": labels, "query": query, "k": min(k, size)}


def library(given: Givens) -> Library:
    ranked, k = sizes(given["points"], given["query"], given["distance"]), given["k"]
    tied = k < len(ranked) and ranked[k - 1] == ranked[k]
    return Library(
        "scikit-learn",
        "`fit` only stores the points. `predict` finds the neighbours and counts their votes.",
        """
        from sklearn.neighbors import KNeighborsClassifier

        model = KNeighborsClassifier(n_neighbors=k, metric=distance, algorithm="kd_tree").fit(points, labels)
        prediction = model.predict([query])[0]
        """,
        "Points tie for the last place among the neighbours, and scikit-learn need not take the earlier."
        * tied,
    )


TOPIC = topic_from(
    knn,
    area="learning",
    inputs={
        "points": Matrix("p", "the points; one a row", most_rows=2000, longest=50, axes=(None, AXES)),
        "labels": Labels("", "the classes; one a point"),
        "query": Vector("q", "the query", longest=50, axes=(AXES,)),
        "k": Size("k", "the number of neighbours", maximum=2000),
    },
    conventions={"distance": options("euclidean", "manhattan")},
    variables={
        "d": Variable(
            "the distance from each point to the query", 0, via="sum((a - b) ** 2 for a, b in zip(p, query))"
        ),
        "neighbours": Variable(
            "the point numbers of the neighbours (nearest first)", symbol=r"\text{neighbour }#1", label=True
        ),
        "votes": Variable("the votes for each class", minimum=0, symbol="n"),
        "prediction": Variable(symbol=r"\hat{y}"),
    },
    answers={"prediction": "the predicted class"},
    ask=["d", "neighbours", "prediction"],
    formulas=[
        Only("distance", "euclidean", r"d_i=\sqrt{\sum_m (p_{i,m}-q_m)^2}"),
        Only("distance", "manhattan", r"d_i=\sum_m \left|p_{i,m}-q_m\right|"),
        r"\hat{y}=\operatorname{argmax}_c n_c",
    ],
    slips=SLIPS,
    # Were the vote bound to differ from the nearest point's, that point's class could never be the answer.
    occasional=SLIPS.keys() - {"furthest"},
    special=[Special(has_fragile_tie, {"d[i - 1]": "float(format(d[i - 1], '.12g'))"})],
    suits=lambda run: not run.tied() and not has_near_tie(run) and (run.k < 3 or len(set(run.voters)) > 1),
    state_if={"equally-near": has_near_tie, "tied-vote": Run.tied},
    layout=layout,
    draw=draw,
    library=library,
    prepare=prepare,
    display=display,
    related=["k-means", "cosine-similarity", "naive-bayes"],
)
