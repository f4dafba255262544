"""Softmax, and the cross-entropy of its output."""

from math import exp, fsum, log

from byhand.author import (
    Board,
    Draw,
    Givens,
    InputError,
    Library,
    Run,
    Size,
    Slips,
    Variable,
    Vector,
    numbered,
    probability,
    topic_from,
)
from byhand.topics.networks._saturation import CERTAINTY, is_nearly_certain


def softmax(logits, target):
    if any(abs(z) > 20 for z in logits):  # awkward to exponentiate, and only their differences matter
        largest = max(logits)
        logits = [z - largest for z in logits]
    power = [exp(z) for z in logits]
    sum = fsum(power)
    probabilities = [u / sum for u in power]
    if target is None:
        return probabilities
    p = probabilities[target - 1]
    cross_entropy = -log(p) if p >= 1e-9 else log(sum) - logits[target - 1]  # the same, but safe near 0
    return probabilities, cross_entropy


SLIPS: Slips = {
    "base-2": "power = [2**z for z in logits]",
    "no-exponentials": "probabilities = [z / fsum(logits) for z in logits]",
    "no-minus": "cross_entropy = log(p)",
    "base-10": "cross_entropy = -log(p, 10)",
}


def layout(board: Board, run: Run) -> None:
    logits = run.given["logits"]
    if hasattr(run, "largest"):
        board.stage("largest")
        board.say("shift")
        board.steps(run.largest)
    board.stage("power", run.power)
    if not all(run.power):
        board.say("underflow")
    if len(logits) > 4:
        board.matrix("u", [run.power])
    board.stage("sum", run.sum)
    board.stage("divide")
    header = ["Class", "Logit", "Exponential", "Probability"]
    board.table("", header, numbered(logits, run.power, run.probabilities))
    if run.target is not None:
        board.stage("loss")
        if run.p < 1e-9 or is_nearly_certain(run):
            board.say("impossible" if run.p < 1e-9 else "certain")
        board.steps(run.cross_entropy)
        if logits[run.target - 1] < max(logits):
            board.note("wrong", p=run.p)


def prepare(given: Givens) -> Givens:
    target, classes = given.get("target"), len(given["logits"])
    if target is not None and target > classes:
        raise InputError(f"target is {target}, but the last class is {classes}. Classes count from 1.")
    return given


def draw(draw: Draw) -> Givens:
    classes = draw.length("logits", otherwise=max(draw.level(3, 4, 5), draw.fixed.get("target", 0)))
    logits = draw.vector(classes, *draw.level((-3, 5, 0), (-2, 3, 1), (-3, 3, 2)))
    draw.require(classes > 5 or len(set(logits)) == classes)
    return {"logits": logits, "target": draw.integer(1, classes)}


def library(given: Givens) -> Library:
    code = "import numpy as np\nfrom scipy import special\n"
    code += "z = np.array(logits, dtype=float)\nprobabilities = special.softmax(z)\n"
    if given["target"] is None:
        return Library("SciPy", "`softmax` subtracts the largest logit first, so it cannot overflow.", code)
    return Library(
        "SciPy",
        r"`softmax` cannot overflow. `logaddexp` gives the loss as $\ln\sum_j e^{z_j-z_t}$, which equals "
        r"$-\ln p_t$ and keeps its digits when $p_t$ is next to 0 or 1.",
        code + "cross_entropy = np.logaddexp.reduce(z - z[target - 1])",
    )


TOPIC = topic_from(
    softmax,
    area="networks",
    inputs={
        "logits": Vector("z", "the logits", longest=1000),
        "target": Size("t", "the true class; counted from 1", optional=True, maximum=1000),
    },
    variables={
        "largest": Variable("the largest logit", symbol="m"),
        "power": Variable("the exponentials", minimum=0, symbol="u"),
        "sum": Variable("the sum of the exponentials", minimum=0, symbol="Z"),
        "probabilities": probability(symbol="p"),
        "rest": Variable("the ratio of the other exponentials' sum to the true class's", 0, symbol="r"),
        "cross_entropy": Variable(minimum=0, symbol="L", small=True),
    },
    answers={"probabilities": "the probabilities", "cross_entropy": "the cross-entropy"},
    formulas=[r"u_i=e^{z_i},\quad Z=\sum_j u_j,\quad p_i=\frac{u_i}{Z}", r"L=-\ln p_t"],
    slips=SLIPS,
    special=[CERTAINTY],
    state_if={"loss": lambda run: run.target is not None},
    layout=layout,
    draw=draw,
    library=library,
    prepare=prepare,
    prerequisites=["logistic-regression"],
    related=["log-loss", "attention"],
)
