"""Classifying a point by a vote of its nearest neighbours."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from byhand.author import (
    Answers,
    Convention,
    Draw,
    Exhibit,
    Expr,
    Givens,
    InputError,
    Labels,
    Library,
    Math,
    Matrix,
    Only,
    Plot,
    Series,
    Size,
    Topic,
    Variable,
    Vector,
    Work,
    folded,
    maximum,
    require_same_length,
    sqrt,
    sub,
    total,
)
from byhand.topics.learning import _points
from byhand.topics.learning._points import Point

CLASSES = [  # for each setting
    ["A", "B", "C"],
    ["apple", "pear", "plum"],
    ["basic", "premium", "standard"],
    ["ash", "birch", "oak"],
]
# Each orders points as its distance does, and is exact, so that ties are found.
ORDERS: dict[str, Callable[[list[Any]], Any]] = {
    "euclidean": lambda gaps: sum(gap * gap for gap in gaps),
    "manhattan": lambda gaps: sum(map(abs, gaps)),
}


def ranked(gaps: list[list[Any]], size: Callable[[list[Any]], Any]) -> list[int]:
    """The points' positions from nearest to furthest. Sorting is stable, so the earlier point wins a tie."""
    return sorted(range(len(gaps)), key=lambda i: size(gaps[i]))


def is_tied(gaps: list[list[Any]], k: int, distance: str) -> bool:
    """Whether the last neighbour is no nearer than the first point left out."""
    sizes = sorted(map(ORDERS[distance], gaps))
    return k < len(sizes) and bool(sizes[k - 1] == sizes[k])


def wrong_voters(gaps: list[list[Any]], labels: list[str], k: int, distance: str) -> dict[str, list[int]]:
    """The slips that change the prediction, each with the points that it lets vote.

    The others are not offered: were every slip bound to matter, the nearest point's class could never win.
    """

    def winner(places: list[int]) -> str:
        votes = Counter(labels[i] for i in places)
        return max(sorted(votes), key=votes.__getitem__)

    order, other = ranked(gaps, ORDERS[distance]), next(name for name in ORDERS if name != distance)
    mistaken = {
        "looked only at the nearest point": order[:1],
        f"measured {other.title()} distance": ranked(gaps, ORDERS[other])[:k],
        "added the differences with their signs": ranked(gaps, lambda gaps: abs(sum(gaps)))[:k],
        "took the furthest points instead of the nearest": order[-k:],
    }
    right = winner(order[:k])
    return {name: places for name, places in mistaken.items() if winner(places) != right}


def solve(work: Work, points: list[Point], labels: list[str], query: Point, k: int, distance: str) -> Answers:
    points, query = _points.each_named(points, "p"), _points.named(query, "q")
    work.begin("Measure the distance from each point to the query")
    distances = []
    for i, point in enumerate(points, 1):
        if distance == "euclidean":
            squared = _points.squared_distance(point, query)
            length, via = sqrt(squared), sqrt(folded(squared))
        else:
            parts = [abs(gap) for gap in _points.gaps(point, query)]
            length, via = total(parts), total(map(folded, parts))
        distances.append(work.step(f"d[{i}]", sub("d", i), length, via=via))
    gaps = differences(list(map(_points.values, points)), _points.values(query))
    # The recorded distances decide, so that the vote follows those that a student carries.
    order = sorted(ranked(gaps, ORDERS[distance]), key=lambda i: distances[i].value)
    slips = wrong_voters(gaps, labels, k, distance)
    nearest = next((voters for name, voters in slips.items() if work.slip(name)), order[:k])
    rank = {i: place for place, i in enumerate(order, 1)}
    rows = [[i + 1, tuple(point), labels[i], distances[i], rank[i]] for i, point in enumerate(points)]
    header = ["Point", "Position", "Class", Math("d_i"), "Rank"]
    work.table("", header, rows, [(i, column) for i in nearest for column in (2, 4)])

    work.begin("Let the nearest points vote")
    work.say("Neighbours, nearest first: {points}.", points=[f"point {i + 1} ({labels[i]})" for i in nearest])
    if is_tied(gaps, k, distance):
        work.avoid(True)
        work.say("The next point is just as near as the last of these, but comes later in the table.")
    tally = Counter(labels[i] for i in nearest)
    votes: dict[int | str, Expr] = {
        label: work.count(f"votes[{c}]", sub("n", label), tally[label])
        for c, label in enumerate(sorted(set(labels)), 1)
    }
    prediction = work.choose("prediction", r"\hat{y}", maximum, votes)
    work.avoid(prediction.step.tied or len(slips) < 2)
    if labels[nearest[0]] != prediction.label:
        work.note(
            "With $k=1$ the prediction would be {label}, so $k$ matters here.", label=labels[nearest[0]]
        )
    if len(query) == 2:
        work.figure(lambda: scatter(points, labels, query, nearest))
    return {"prediction": prediction}


def differences(points: list[list[Any]], query: list[Any]) -> list[list[Any]]:
    return [[a - b for a, b in zip(point, query, strict=True)] for point in points]


def scatter(points: list[Point], labels: list[str], query: Point, nearest: list[int]) -> Plot:
    spokes = _points.plotted([end for i in nearest for end in (query, points[i], query)])
    return _points.scatter(
        "The query and its nearest neighbours.",
        f"{len(points)} numbered points, marked by class. Lines join a cross at the query to its neighbours.",
        points,
        list(map(str, labels)),
        Series("Query", _points.plotted([query]), "crosses", group=0),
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
    rows = [[i + 1, tuple(point), given["labels"][i]] for i, point in enumerate(given["points"])]
    return [Exhibit(["points", "labels"], "", ["Point", "Position", "Class"], rows)]


def draw(draw: Draw) -> Givens:
    k = draw.fixed.get("k", draw.level(3, 3, 5))
    size = draw.length("points", "labels", otherwise=max(draw.level(5, 8, 10), k + 2))
    dimensions = len(draw.fixed["points"][0]) if "points" in draw.fixed else draw.length("query", otherwise=2)
    points = _points.draw_points(draw, size, dimensions)
    classes = CLASSES[draw.setting][: draw.level(2, 2, 3)]
    # Classes lie in bands, with one pair swapped, as neighbours in real data are mostly alike.
    across, up = draw.choice([(1, 0), (0, 1), (1, 1), (1, -1)])
    bands = ranked(points, lambda point: across * point[0] + up * point[-1])
    i, j = draw.integer(0, size - 1), draw.integer(0, size - 1)
    bands[i], bands[j] = bands[j], bands[i]
    classes = draw.shuffled(classes)
    labels = [classes[bands.index(place) * len(classes) // size] for place in range(size)]
    for _ in range(8):  # a query is quicker to try here than by solving
        query = [draw.integer(int(min(values)), int(max(values))) for values in zip(*points, strict=True)]
        if len(wrong_voters(differences(points, query), labels, k, draw.fixed["distance"])) >= 2:
            break
    draw.require("points" in draw.fixed or query not in points)
    return {"points": points, "labels": labels, "query": query, "k": min(k, size)}


def library(given: Givens) -> Library:
    tied = is_tied(differences(given["points"], given["query"]), given["k"], given["distance"])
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


TOPIC = Topic(
    id="knn",
    area="learning",
    title="k-nearest neighbours",
    task="classify a point by its neighbours",
    explanation="""
        **k-nearest neighbours** classifies a new point, the **query**, by the examples that are most like it.
        There is no training: measure the distance from the query to every example, take the $k$ nearest, and
        let each cast one vote for its own class.

        A small $k$ follows every quirk of the data, including wrong labels. A large $k$ is steadier, but
        drifts towards whichever class is commonest.
    """,
    formulas=[
        Only("distance", "euclidean", r"d_i=\sqrt{\sum_m (p_{i,m}-q_m)^2}"),
        Only("distance", "manhattan", r"d_i=\sum_m \left|p_{i,m}-q_m\right|"),
        r"\hat{y}=\operatorname{argmax}_c n_c",
    ],
    symbols={
        "p_{i,m},q_m": "coordinate $m$ (such as $x$ or $y$) of point $i$, and of the query",
        "d_i": "the distance from point $i$ to the query",
        "n_c": "how many of the $k$ nearest points are in class $c$",
        r"\hat{y}": "the predicted class",
    },
    why="Points that lie close together tend to share a class.",
    inputs={
        "points": Matrix("p", "the points; one a row", most_rows=2000, longest=50),
        "labels": Labels("", "the classes; one a point"),
        "query": Vector("q", "the query", longest=50),
        "k": Size("k", "the number of neighbours", maximum=2000),
    },
    conventions={
        "distance": Convention(
            {"euclidean": "Distance is Euclidean.", "manhattan": "Use Manhattan distance."}
        )
    },
    rules=["Of equally near points, take the earlier. A tied vote goes to the class that sorts first."],
    answers={"prediction": "the predicted class"},
    variables={
        "d": Variable("the distance from each point to the query", minimum=0),
        "votes": Variable("the votes for each class", minimum=0),
    },
    settings=[
        "A query is to be classified by its $k$ nearest neighbours among these labelled points.",
        "A sorting machine scores fruit for size and colour. A new fruit, the query, is classified by its "
        "$k$ nearest neighbours.",
        "A phone company knows its customers' daily calls and texts, and their plans. It suggests a plan to "
        "a new customer, the query, by $k$ nearest neighbours.",
        "A map gives the positions and species of some trees. The species of another, the query, is "
        "predicted from its $k$ nearest neighbours.",
    ],
    notes=[
        "With two classes, an odd $k$ rules out a tied vote.",
        "A feature with a wide range dominates the distance, so in practice features are scaled first.",
    ],
    related=["k-means", "cosine-similarity", "naive-bayes"],
    solve=solve,
    draw=draw,
    library=library,
    prepare=prepare,
    display=display,
)
