"""The cosine of the angle between two vectors."""

from byhand.author import (
    Answers,
    Draw,
    Expr,
    Givens,
    InputError,
    Library,
    Topic,
    Variable,
    Vector,
    Work,
    compare,
    dot,
    folded,
    require_same_length,
    sqrt,
    total,
)

WHOLE_LENGTHS = [(1, 2, 2), (0, 3, 4), (2, 4, 4), (2, 3, 6), (1, 4, 8), (4, 4, 7), (0, 6, 8), (2, 6, 9)]
EXTREMES = {
    1: "The cosine is 1: the vectors point the same way, whatever their lengths.",
    0: "The dot product is 0, so the vectors are at right angles.",
    -1: "The cosine is $-1$: the vectors point in opposite directions.",
}


def length(work: Work, name: str, vector: list[Expr]) -> Expr:
    if not any(x.value for x in vector):
        raise InputError(f"{name} is a zero vector. It has no direction, so the cosine is undefined.")
    squares = total(x**2 for x in vector)
    slips = {
        "left out the square roots in the lengths": squares,
        "added the components without squaring them to get the lengths": total(map(abs, vector)),
    }
    return work.step(f"length_{name}", rf"\|{name}\|", sqrt(squares), via=sqrt(folded(squares)), slips=slips)


def solve(work: Work, a: list[Expr], b: list[Expr]) -> Answers:
    require_same_length(a=a, b=b)
    slips = {"added the matching components instead of multiplying them": total([*a, *b])}
    ab = work.step("dot", r"a\cdot b", dot(a, b), title="Dot product", slips=slips)

    work.begin("Lengths")
    length_a, length_b = length(work, "a", a), length(work, "b", b)

    work.begin("Divide the dot product by both lengths")
    slips = {"added the two lengths instead of multiplying them": ab / (length_a + length_b)}
    cosine = work.step("cosine", r"\cos\theta", ab / (length_a * length_b), slips=slips)
    for value, remark in EXTREMES.items():
        if compare(cosine, value) == 0:
            work.note(remark)
            work.avoid(True)
    return {"dot": ab, "cosine": cosine}


def draw(draw: Draw) -> Givens:
    size = draw.length("a", "b", otherwise=draw.level(3, 4, 5))
    if draw.difficulty == "hard" or draw.fixed:  # the other stories are about counts
        draw.setting = min(draw.setting, 1)
    if draw.difficulty == "easy" and size == 3:
        return {name: draw.shuffled(draw.choice(WHOLE_LENGTHS)) for name in "ab"}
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

TOPIC = Topic(
    id="cosine-similarity",
    area="language",
    title="Cosine similarity",
    task="compare two vectors",
    explanation="""
        Words and documents are often represented as vectors, and similar ones point in similar directions.
        The **dot product** is large when two vectors are large in the same components, but it also favours
        long vectors, such as those of frequent words or long documents.

        Dividing by both lengths removes that effect, and leaves the **cosine** of the angle between the
        vectors: 1 for the same direction, 0 for a right angle and $-1$ for opposite directions.
    """,
    formulas=[
        r"a\cdot b=\sum_i a_i b_i,\quad \|a\|=\sqrt{\sum_i a_i^2}",
        r"\cos\theta=\frac{a\cdot b}{\|a\|\,\|b\|}",
    ],
    symbols={
        "a_i,b_i": "component $i$ of each vector",
        r"\|a\|,\|b\|": "the lengths of the vectors",
        r"\theta": "the angle between them",
    },
    why="Only direction should count, so the dot product is divided by both lengths.",
    inputs={"a": Vector("a", "the first vector"), "b": Vector("b", "the second vector")},
    answers={"dot": "the dot product", "cosine": "the cosine similarity"},
    variables={
        "length_a": Variable("the length of $a$", minimum=0),
        "length_b": Variable("the length of $b$", minimum=0),
        "cosine": Variable(minimum=-1, maximum=1),
    },
    settings=[
        "Two vectors, $a$ and $b$, are to be compared.",
        "A search engine embeds a query as the vector $a$ and a document as the vector $b$.",
        "The vectors $a$ and $b$ count how often each of the same few terms occurs in two documents.",
        "The vectors $a$ and $b$ count how often two words occur near each of the same few context words.",
    ],
    notes=[
        "Multiplying a vector by a positive number leaves the cosine as it is.",
        "Counts are never negative, so the cosine of two vectors of counts lies between 0 and 1.",
    ],
    related=["tf-idf", "ppmi", "knn", "attention"],
    solve=solve,
    draw=draw,
    library=LIBRARY,
)
