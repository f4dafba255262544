"""Dot-product attention."""

from math import exp, fsum, inf, sqrt

from byhand.author import (
    Board,
    Draw,
    Givens,
    HeatMap,
    InputError,
    Library,
    Matrix,
    Only,
    Run,
    Slips,
    Variable,
    as_float,
    options,
    probability,
    topic_from,
)
from byhand.topics.networks._units import Row, require_few_products, width


def dot(u, v):
    return fsum(a * b for a, b in zip(u, v))


def attention(q, k, v, scaled, causal):
    if scaled:
        dimensions = len(k[0])

    def match(query, key):
        return dot(query, key) / sqrt(dimensions) if scaled else dot(query, key)

    score = [[match(query, key) for key in (k[:i] if causal else k)] for i, query in enumerate(q, 1)]

    # The softmax of each row.
    exponents = score
    if any(abs(s) > 20 for row in score for s in row):  # only the differences within a row matter
        largest = [max(row) for row in score]
        exponents = [[s - m for s in row] for row, m in zip(score, largest)]
    power = [[exp(s) for s in row] for row in exponents]
    sum = [fsum(row) for row in power]
    if causal:
        weights = [[u / z for u in row] + [0] * (len(k) - len(row)) for row, z in zip(power, sum)]
    else:
        weights = [[u / z for u in row] for row, z in zip(power, sum)]

    output = [[dot(row, column) for column in zip(*v)] for row in weights]
    return weights, output


SLIPS: Slips = {
    "no-scaling": {"dot(query, key) / sqrt(dimensions)": "dot(query, key)"},
    "no-root": {"sqrt(dimensions)": "dimensions"},
    "scaled": {
        "dot(query, key) / sqrt(dimensions) if scaled else dot(query, key)": (
            "dot(query, key) / sqrt(dimensions) if scaled else dot(query, key) / sqrt(len(key))"
        )
    },
    "no-mask": {"k[:i]": "k"},
    "base-2": {"exp(s)": "2**s"},
    "no-exponentials": {"exp(s)": "s"},
}


def layout(board: Board, run: Run) -> None:
    def filled(rows: list[Row], masked: float) -> list[list[object]]:
        return [[*row, *[masked] * (len(run.k) - len(row))] for row in rows]

    if len(run.q) > 1:  # papers ask about the second query. Under a mask, the first only copies a value
        board.spotlight(*(rows[1][:3] for rows in (run.score, run.power, run.weights, run.output)))
    board.stage("score", run.score)
    if run.causal and len(run.k) > 1:
        board.say("mask")
    board.matrix("S", filled(run.score, -inf))
    if hasattr(run, "largest"):
        board.stage("largest")
        board.say("shift")
        board.steps(run.largest)
    board.stage("power")
    board.matrix("u", filled(run.power, 0))
    if not all(map(all, run.power)):
        board.say("underflow")
    board.steps(run.sum)
    board.stage("weights")
    board.matrix("A", run.weights)
    board.figure(lambda: heat_map(run.weights))
    board.stage("output")
    board.matrix("O", run.output)


def heat_map(weights: list[Row]) -> HeatMap:
    queries, keys = (tuple(map(str, range(1, len(side) + 1))) for side in (weights, weights[0]))
    alt = f"A {len(queries)} by {len(keys)} grid of attention weights, darker where a query attends more."
    shades = tuple(tuple(as_float(weight.value) for weight in row) for row in weights)
    return HeatMap("How much each query attends to each key.", alt, "Query", "Key", queries, keys, shades)


def prepare(given: Givens) -> Givens:
    q, k, v = (given[name] for name in "qkv")
    if len(q[0]) != len(k[0]):
        raise InputError(
            f"The rows of q have {len(q[0])} values but those of k have {len(k[0])}: they must match."
        )
    if len(k) != len(v):
        raise InputError(f"k has {len(k)} rows but v has {len(v)}: each key needs one value.")
    require_few_products(len(q) * len(k) * (len(k[0]) + len(v[0])), "Use fewer rows.")
    return given


def draw(draw: Draw) -> Givens:
    fewest = 3 if draw.fixed["causal"] else 2  # so that the mask hides a key from the second query
    keys = draw.length("k", "v", "q", otherwise=draw.level(fewest, 3, 3))
    d = width(draw, "q", "k", otherwise=draw.level(2, 2, 3))
    entries = draw.level((-2, 3, 0), (-1, 3, 0), (-1.5, 1.5, 1))
    q, k = draw.matrix(keys, d, *entries), draw.matrix(keys, d, *entries)
    v = draw.matrix(keys, draw.level(1, 2, 3), *draw.level((1, 9, 0), (-3, 6, 0), (-2, 2, 1)))
    if not draw.fixed.keys() & {"q", "k", "v"}:
        draw.require(len(set(map(tuple, q))) == keys and all(map(any, q + k)) and v[0][0] != v[1][0])
        # No query may ignore a key, and the second, which is asked about, must rank them.
        scores = [[sum(a * b for a, b in zip(query, key)) for key in k] for query in q]
        draw.require(all(max(row) - min(row) <= 6 for row in scores) and len(set(scores[1])) == keys)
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


TOPIC = topic_from(
    attention,
    area="networks",
    inputs={
        "q": Matrix("Q", "the queries, a row for each token", longest=128),
        "k": Matrix("K", "the keys, a row for each token", longest=128),
        "v": Matrix("V", "the values, a row for each token", longest=128),
    },
    conventions={"scaled": options(True, False), "causal": options(False, True)},
    variables={
        "dimensions": Variable("the number of dimensions of a key", minimum=1, symbol="d"),
        "score": Variable("the scores", symbol="S"),
        "largest": Variable("the largest score of each row", symbol="m"),
        "power": Variable("the exponentials of the scores", minimum=0, symbol="u"),
        "sum": Variable("the sum of each row's exponentials", minimum=0, symbol="Z"),
        "weights": probability(symbol="A", small=True),
        "output": Variable(symbol="O"),
    },
    answers={"weights": "the attention weights", "output": "the output"},
    ask=[f"{name}[2,{j}]" for name in ("score", "weights", "output") for j in (1, 2, 3)],
    formulas=[
        Only("scaled", True, r"S_{i,j}=\frac{1}{\sqrt{d}}\sum_n Q_{i,n}\,K_{j,n}"),
        Only("scaled", False, r"S_{i,j}=\sum_n Q_{i,n}\,K_{j,n}"),
        r"u_{i,j}=e^{S_{i,j}},\quad Z_i=\sum_j u_{i,j},\quad A_{i,j}=\frac{u_{i,j}}{Z_i}",
        r"O_{i,n}=\sum_j A_{i,j}\,V_{j,n}",
    ],
    slips=SLIPS,
    slip_if=dict.fromkeys(("no-scaling", "no-root", "scaled"), lambda run: len(run.k[0]) > 1),
    layout=layout,
    draw=draw,
    library=library,
    prepare=prepare,
    prerequisites=["softmax", "cosine-similarity"],
    related=["layer-norm", "lstm-cell"],
)
