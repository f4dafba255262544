"""Dot-product attention."""

from byhand.author import (
    Answers,
    Convention,
    Draw,
    Expr,
    Givens,
    HeatMap,
    InputError,
    Library,
    Math,
    Matrix,
    Only,
    Topic,
    Variable,
    Work,
    as_float,
    dot,
    probability,
    sqrt,
    sub,
)
from byhand.topics.networks import _softmax
from byhand.topics.networks._units import Row, require_few_products, width


def scores_of(work: Work, q: list[Row], k: list[Row], scaled: bool, causal: bool) -> list[Row]:
    """A row for each query, as far as the last key that it may see."""
    work.begin("Score each query against each key")
    d = work.count("dimensions", "d", len(k[0])) if scaled else None

    def score(i: int, j: int) -> Expr:
        match = dot(q[i - 1], k[j - 1])
        if d is None:
            exact, slips = match, {"scaled the scores, though told not to": match / sqrt(len(k[0]))}
        else:
            exact, slips = match / sqrt(d), {"left out the scaling": match, "divided by d, not √d": match / d}
        return work.step(f"score[{i},{j}]", sub("S", i, j), exact, slips=slips if len(k[0]) > 1 else None)

    masks = causal and len(k) > 1 and not work.slip("left out the mask")
    scores = [
        [score(i, j) for j in range(1, (min(i, len(k)) if masks else len(k)) + 1)]
        for i in range(1, len(q) + 1)
    ]
    if masks:
        work.say(r"The mask sets the score of each later key to $-\infty$, whose exponential is 0.")
    work.matrix("S", [[*row, *[Math(r"-\infty")] * (len(k) - len(row))] for row in scores])
    return scores


def weights_of(work: Work, scores: list[Row], keys: int) -> list[Row]:
    """The softmax of each row, with 0 for the keys that are masked."""
    exponents = scores
    if any(map(_softmax.is_large, scores)):
        _softmax.begin_shift(work, "Find the largest score of each row, to subtract it from the row")
        exponents = [_softmax.shifted(work, row, i) for i, row in enumerate(scores, 1)]
    work.begin("Exponentiate the scores, and add up each row")
    powers = [_softmax.exponentials(work, row, i) for i, row in enumerate(exponents, 1)]
    work.matrix("u", [[*row, *[0] * (keys - len(row))] for row in powers])
    sums = [_softmax.added(work, row, i) for i, row in enumerate(powers, 1)]

    work.begin("Divide each row by its sum")
    weights = [
        _softmax.shares(work, "weights", "A", row, powers[i - 1], sums[i - 1], i)
        + [work.count(f"weights[{i},{j}]", sub("A", i, j), 0) for j in range(len(row) + 1, keys + 1)]
        for i, row in enumerate(scores, 1)
    ]
    work.matrix("A", weights)
    work.figure(lambda: heat_map(weights))
    return weights


def solve(work: Work, q: list[Row], k: list[Row], v: list[Row], scaled: bool, causal: bool) -> Answers:
    if len(q[0]) != len(k[0]):
        raise InputError(
            f"The rows of q have {len(q[0])} values but those of k have {len(k[0])}: they must match."
        )
    if len(k) != len(v):
        raise InputError(f"k has {len(k)} rows but v has {len(v)}: each key needs one value.")
    require_few_products(len(q) * len(k) * (len(k[0]) + len(v[0])), "Use fewer rows.")
    weights = weights_of(work, scores_of(work, q, k, scaled, causal), len(k))

    work.begin("Mix the values by the weights")
    output = [
        [
            # Under a mask, the first row only copies a value.
            work.step(
                f"output[{i},{m}]", sub("O", i, m), dot(row, column), spotlight=causal and i == 2 and m < 3
            )
            for m, column in enumerate(zip(*v, strict=True), 1)
        ]
        for i, row in enumerate(weights, 1)
    ]
    work.matrix("O", output)
    return {"weights": weights, "output": output}


def heat_map(weights: list[Row]) -> HeatMap:
    queries, keys = (tuple(map(str, range(1, len(side) + 1))) for side in (weights, weights[0]))
    alt = f"A {len(queries)} by {len(keys)} grid of attention weights, darker where a query attends more."
    shades = tuple(tuple(as_float(weight.value) for weight in row) for row in weights)
    return HeatMap("How much each query attends to each key.", alt, "Query", "Key", queries, keys, shades)


def draw(draw: Draw) -> Givens:
    keys = draw.length("k", "v", "q", otherwise=draw.level(2, 3, 3))
    d = width(draw, "q", "k", otherwise=draw.level(2, 2, 3))
    entries = draw.level((-1, 2, 0), (-2, 2, 0), (-1.5, 1.5, 1))
    q, k = draw.matrix(keys, d, *entries), draw.matrix(keys, d, *entries)
    v = draw.matrix(keys, draw.level(1, 2, 3), *draw.level((0, 5, 0), (-3, 5, 0), (-2, 2, 1)))
    if keys > 1 and not draw.fixed.keys() & {"q", "k", "v"}:
        # The second query is the one asked about: it must prefer a key, and its choice must matter.
        gap = sum(a * (b - c) for a, b, c in zip(q[1], k[0], k[1], strict=True))
        draw.require(0 < abs(gap) <= 4 and v[0][0] != v[1][0] and any(q[0]))
    return {"q": q, "k": k, "v": v}


def library(given: Givens) -> Library:
    return Library(
        "SciPy",
        "Two matrix products, with `softmax` along each row between them.",
        "import numpy as np\nfrom scipy import special\n"
        "Q, K, V = (np.array(rows, dtype=float) for rows in (q, k, v))\n"
        f"scores = Q @ K.T{' / np.sqrt(K.shape[1])' * given['scaled']}\n"
        + "scores = np.where(np.tri(*scores.shape), scores, -np.inf)\n" * given["causal"]
        + "weights = special.softmax(scores, axis=1)\noutput = weights @ V",
    )


_SOFTMAX = r"u_{i,j}=e^{S_{i,j}},\quad Z_i=\sum_j u_{i,j},\quad A_{i,j}=\frac{u_{i,j}}{Z_i},\quad O=AV"

TOPIC = Topic(
    id="attention",
    area="networks",
    title="Dot-product attention",
    task="work one head of attention",
    explanation=r"""
        **Attention** lets each token gather information from the others. Its **query** is compared with
        every **key** by a dot product, softmax turns these scores into **weights** that sum to 1, and the
        output is the average of the **values** under those weights.

        Dot products tend to grow with the length $d$ of the vectors, and large scores push softmax towards
        all or nothing, where it learns slowly. Dividing by $\sqrt{d}$ keeps them moderate. A model that
        predicts the next token also uses a **causal mask**, so that no token can look ahead.
    """,
    formulas=[
        Only("scaled", True, r"S=\frac{QK^{\top}}{\sqrt{d}}"),
        Only("scaled", False, r"S=QK^{\top}"),
        _SOFTMAX,
    ],
    symbols={
        "Q,K,V": "the queries, keys and values, one token a row",
        "d": "the length of a key",
        "S_{i,j}": "the score of query $i$ against key $j$",
        "u_{i,j},Z_i": "its exponential, and the sum of the exponentials in row $i$",
        "A_{i,j}": "the weight that query $i$ gives to key $j$",
        "O": "the output, one row for each query",
    },
    why="Each query shares a total weight of 1 among the keys, so softmax is applied to each row.",
    inputs={
        "q": Matrix("Q", "the queries, one a row", longest=128),
        "k": Matrix("K", "the keys, one a row", longest=128),
        "v": Matrix("V", "the values, one a row", longest=128),
    },
    conventions={
        "scaled": Convention(
            {
                True: r"Scores are divided by $\sqrt{d}$, where $d$ is the length of a key.",
                False: "Scores are not scaled.",
            }
        ),
        "causal": Convention(
            {False: "There is no mask.", True: "The mask is causal: query $i$ sees keys 1 to $i$."}
        ),
    },
    rules=["$A_{i,j}$ is the weight of query $i$ on key $j$, and row $i$ of $O$ is that query's output."],
    answers={"weights": "the attention weights", "output": "the output"},
    variables={
        "dimensions": Variable("the number of dimensions of a key", minimum=1),
        "score": Variable("the score of each query against each key"),
        "largest": Variable("the largest score of each row"),
        "power": Variable("the exponentials of the scores", minimum=0),
        "sum": Variable("the sum of each row's exponentials", minimum=0),
        "weights": probability(),
    },
    ask=["weights[2,1]", "weights[2,2]", "output[2,1]", "output[1,1]"],
    settings=[
        "One head of attention has the queries, keys and values below.",
        "A transformer has projected the tokens of a short sentence to these queries, keys and values.",
        "A vision transformer has turned the patches of an image into these queries, keys and values.",
        "In a speech recogniser, one attention head has these queries, keys and values for frames of audio.",
    ],
    notes=[
        "Each row of weights sums to 1, so every output lies within the range of its column of $V$.",
        "The weights depend only on the queries and the keys. The values decide what is passed on.",
    ],
    prerequisites=["softmax", "cosine-similarity"],
    related=["layer-norm", "lstm-cell"],
    solve=solve,
    draw=draw,
    library=library,
)
