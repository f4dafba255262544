"""Layer normalisation of one vector."""

from math import sqrt

from byhand.author import (
    Board,
    Draw,
    Givens,
    InputError,
    Library,
    Math,
    Number,
    Run,
    Slips,
    Variable,
    Vector,
    numbered,
    topic_from,
)
from byhand.topics.networks._units import nonzero


def layer_norm(x, gamma, beta, eps):
    mean = sum(x) / len(x)
    deviation = [value - mean for value in x]
    variance = sum(d**2 for d in deviation) / len(x)
    spread = sqrt(variance + eps)
    normalised = [d / spread for d in deviation]
    output = [g * value + b for g, value, b in zip(gamma, normalised, beta)]
    return mean, variance, output


SLIPS: Slips = {
    "absolute": {"d**2": "abs(d)"},
    "sample": "variance = sum(d**2 for d in deviation) / (len(x) - 1)",
    "no-root": "spread = variance + eps",
    "no-scale": {"g * value + b": "value"},
}


def is_rescaled(run: Run) -> bool:
    return any(g != 1 for g in run.gamma) or any(run.beta)


def layout(board: Board, run: Run) -> None:
    board.stage("mean", run.mean)
    board.stage("variance")
    if len(run.x) > 4:
        board.matrix("d", [run.deviation])
    board.steps(run.variance)
    board.stage("normalise", run.normalised)
    if len(run.x) > 4:
        board.matrix(r"\hat{x}", [run.normalised])
    board.stage("scale")
    if not is_rescaled(run):
        board.say("unchanged")
    header = [*map(Math, ("i", "x_i", "d_i", r"\hat{x}_i", "y_i"))]
    board.table("", header, numbered(run.x, run.deviation, run.normalised, run.output))
    if not run.variance:
        board.note("equal")


def prepare(given: Givens) -> Givens:
    """One scale or shift stands for every feature."""
    features = len(given["x"])
    for name in ("gamma", "beta"):
        if len(given[name]) == 1:
            given[name] = given[name] * features
        elif len(given[name]) != features:
            raise InputError(
                f"x has {features} values but {name} has {len(given[name])}. Give one, or one for each."
            )
    if not given["eps"] and len(set(given["x"])) == 1:
        raise InputError("The values of x are all equal and eps is 0, so there is no spread to divide by.")
    return given


def draw(draw: Draw) -> Givens:
    lengths = [len(draw.fixed[name]) for name in ("gamma", "beta") if len(draw.fixed.get(name, ())) > 1]
    n = draw.length("x", otherwise=lengths[0] if lengths else draw.level(4, 4, 5))
    low = draw.level(draw.integer(-9, 12), -6, -3)
    x = draw.vector(n, low, low + draw.level(9, 15, 7), draw.level(0, 0, 1))
    if draw.difficulty == "easy":
        x[-1] += -sum(x) % n  # a whole mean
    if "x" not in draw.fixed:
        draw.require(x[0] * n != sum(x) and x[1] * n != sum(x))
    scales = [draw.choice((0.5, 1.5, 2, 3)) for _ in range(draw.level(1, 1, n))]
    return {"x": x, "gamma": scales, "beta": nonzero(draw, len(scales), *draw.level((3, 0), (2, 1), (1, 1)))}


LIBRARY = Library(
    "NumPy",
    "`var` divides by $n$ unless it is told otherwise, as layer normalisation does.",
    """
    import numpy as np

    x = np.array(x, dtype=float)
    mean, variance = x.mean(), x.var()
    output = np.array(gamma) * (x - mean) / np.sqrt(variance + eps) + beta
    """,
)

TOPIC = topic_from(
    layer_norm,
    area="networks",
    inputs={
        "x": Vector("x", "the features"),
        "gamma": Vector(r"\gamma", "the scales; one number, or one for each feature", default=1),
        "beta": Vector(r"\beta", "the shifts; one number, or one for each feature", default=0),
        "eps": Number(r"\epsilon", "the small constant", default=1e-5, minimum=0),
    },
    variables={
        "mean": Variable(symbol=r"\mu"),
        "deviation": Variable("the deviations from the mean", symbol="d"),
        "variance": Variable(minimum=0, symbol=r"\sigma^2"),
        "spread": Variable(r"the divisor $\sqrt{\sigma^2+\epsilon}$", minimum=0, symbol="s"),
        "normalised": Variable("the normalised values", symbol=r"\hat{x}"),
        "output": Variable(symbol="y"),
    },
    answers={"mean": "the mean", "variance": "the variance", "output": "the output"},
    ask=["mean", "variance", "normalised[1]", "output[1]", "output[2]"],
    formulas=[
        r"\mu=\frac{1}{n}\sum_i x_i,\quad d_i=x_i-\mu,\quad\sigma^2=\frac{1}{n}\sum_i d_i^2",
        r"s=\sqrt{\sigma^2+\epsilon},\quad\hat{x}_i=\frac{d_i}{s},\quad y_i=\gamma_i\,\hat{x}_i+\beta_i",
    ],
    slips=SLIPS,
    slip_if={"sample": lambda run: len(run.x) > 1, "no-scale": is_rescaled},
    layout=layout,
    draw=draw,
    library=LIBRARY,
    prepare=prepare,
    prerequisites=["backprop"],
    related=["attention", "softmax"],
)
