"""The cosine of the angle between two vectors."""

from math import sqrt

from byhand.author import (
    Board,
    Draw,
    Givens,
    InputError,
    Library,
    Run,
    Slips,
    Variable,
    Vector,
    require_same_length,
    topic_from,
)


def cosine_similarity(a, b):
    dot = sum(x * y for x, y in zip(a, b))
    length_a = sqrt(sum(x**2 for x in a))
    length_b = sqrt(sum(y**2 for y in b))
    cosine = dot / (length_a * length_b)
    return dot, cosine


SLIPS: Slips = {
    "added-components": "dot = sum(a + b)",
    "no-roots": "length_a = sum(x**2 for x in a)\nlength_b = sum(y**2 for y in b)",
    "no-squares": "length_a = sum(map(abs, a))\nlength_b = sum(map(abs, b))",
    "added-lengths": {"length_a * length_b": "length_a + length_b"},
}
EXTREMES = {"same": 1, "right-angle": 0, "opposite": -1}


def layout(board: Board, run: Run) -> None:
    board.stage("dot", run.dot)
    board.stage("lengths", run.length_b)
    board.stage("cosine", run.cosine)
    for name, value in EXTREMES.items():
        if run.cosine == value:
            board.note(name)


def prepare(given: Givens) -> Givens:
    require_same_length(a=given["a"], b=given["b"])
    for name in "ab":
        if not any(given[name]):
            raise InputError(f"{name} is a zero vector. It has no direction, so the cosine is undefined.")
    return given


WHOLE_LENGTHS = [(1, 2, 2), (0, 3, 4), (2, 4, 4), (2, 3, 6), (1, 4, 8), (0, 6, 8), (2, 6, 9)]
WHOLE_LENGTHS += [(4, 8, 8), (3, 4, 12), (4, 6, 12), (2, 10, 11), (8, 9, 12), (2, 8, 16), (6, 10, 15)]


def draw(draw: Draw) -> Givens:
    size = draw.length("a", "b", otherwise=draw.level(3, 4, 5))
    if draw.difficulty == "hard" or draw.fixed:  # the other stories are about counts
        draw.setting = min(draw.setting, 1)
    if draw.difficulty == "easy" and size == 3:
        return dict(zip("ab", map(draw.shuffled, draw.sample(WHOLE_LENGTHS, 2))))
    return {name: draw.vector(size, *draw.level((0, 5, 0), (0, 9, 0), (-2, 3, 1))) for name in "ab"}


LIBRARY = Library(
    "scikit-learn",
    "`cosine_similarity` compares every row of one matrix with every row of another. Here each has one row.",
    """
    import numpy as np
    from sklearn.metrics.pairwise import cosine_similarity

    u, v = np.array([a, b], dtype=float)
    dot = u @ v
    cosine = cosine_similarity([u / abs(u).max()], [v / abs(v).max()])[0, 0]  # scaling keeps the angle
    """,
)

TOPIC = topic_from(
    cosine_similarity,
    area="language",
    inputs={"a": Vector("a", "the first vector"), "b": Vector("b", "the second vector")},
    variables={
        "dot": Variable(symbol=r"a\cdot b"),
        "length_a": Variable("the length of $a$", 0, symbol=r"\|a\|", via="sum(x**2 for x in a)"),
        "length_b": Variable("the length of $b$", 0, symbol=r"\|b\|", via="sum(y**2 for y in b)"),
        "cosine": Variable(minimum=-1, maximum=1, symbol=r"\cos\theta"),
    },
    answers={"dot": "the dot product", "cosine": "the cosine similarity"},
    ask=["dot", "length_a", "length_b", "cosine"],
    formulas=[
        r"a\cdot b=\sum_i a_i b_i,\quad \|a\|=\sqrt{\sum_i a_i^2},\quad \|b\|=\sqrt{\sum_i b_i^2}",
        r"\cos\theta=\frac{a\cdot b}{\|a\|\,\|b\|}",
    ],
    slips=SLIPS,
    suits=lambda run: run.cosine not in EXTREMES.values(),
    layout=layout,
    draw=draw,
    library=LIBRARY,
    prepare=prepare,
    related=["tf-idf", "ppmi", "knn", "attention"],
)
