"""Binary cross-entropy."""

from math import log, log2, log10  # noqa: F401 (a slip takes log10)
from typing import Any

from byhand.author import (
    Board,
    Draw,
    Exhibit,
    Givens,
    InputError,
    Library,
    Math,
    Only,
    Run,
    Slips,
    Variable,
    Vector,
    ln,
    numbered,
    options,
    probability,
    topic_from,
)
from byhand.topics.evaluation import _binary, _items, _scores

TINY = 1e-10  # nearer than this to 0 or 1, floats lose digits of the loss


def cross_entropy(y_true, probabilities, positive, base):
    true_class = [p if label == positive else 1 - p for label, p in zip(y_true, probabilities)]
    loss = [-log(q) if base == "e" else -log2(q) for q in true_class]
    log_loss = sum(loss) / len(loss)
    return log_loss


SLIPS: Slips = {
    "base-10": "loss = [-log10(q) for q in true_class]",
    "no-complement": {"1 - p": "p"},
    "no-mean": {"len(loss)": "1"},
    "no-minus": {"-log(q)": "log(q)", "-log2(q)": "log2(q)"},
}


def layout(board: Board, run: Run) -> None:
    board.stage("losses")
    board.say("true-class", positive=run.positive)
    for first in map(run.y_true.index, set(run.y_true)):
        board.spotlight(run.true_class[first], run.loss[first])
    rows = numbered(run.y_true, run.probabilities, run.true_class, run.loss)
    board.table("", ["Item", "True label", Math("p"), Math("q"), "Loss"], rows)
    board.stage("mean")
    _items.write_sum(board, run.log_loss)
    if run.log_loss > (ln(2) if run.base == "e" else 1):
        board.note("worse")


def true_chances(given: Givens) -> list[Any]:
    pairs = zip(given["y_true"], given["probabilities"])
    return [p if label == given["positive"] else 1 - p for label, p in pairs]


def prepare(given: Givens) -> Givens:
    given = _scores.prepare(given)
    if 0 in (chances := true_chances(given)):
        raise InputError(
            f"probabilities, item {chances.index(0) + 1}: the true class gets a probability of 0, whose "
            "logarithm does not exist, so the loss is infinite. Use a probability between 0 and 1."
        )
    return given


def display(given: Givens) -> list[Exhibit]:
    return [_items.exhibit(given, y_true="True label", probabilities="Probability of the positive class")]


def draw(draw: Draw) -> Givens:
    given = _scores.draw_items(draw, "probabilities", draw.level(4, 6, 8), 100)
    if "y_true" not in draw.fixed and len(labels := given["y_true"]) > 1:
        draw.require(labels[0] != labels[1])  # the two losses that are asked for show both cases
    return given


def library(given: Givens) -> Library:
    in_bits = given["base"] == 2
    return Library(
        "scikit-learn",
        "`log_loss` uses the natural logarithm." + r" Dividing by $\ln 2$ turns it into bits." * in_bits,
        "import math\n" * in_bits
        + f"from sklearn import metrics\n{_scores.ACTUAL}"
        + "log_loss = metrics.log_loss(actual, probabilities, labels=[0, 1])"
        + " / math.log(2)" * in_bits,
        "scikit-learn works in floats and clips each probability to about $10^{-16}$ from 0 and 1, which "
        "changes the loss of a very confident mistake." * (min(true_chances(given)) < TINY),
    )


TOPIC = topic_from(
    cross_entropy,
    area="evaluation",
    shared=["_items.md"],
    inputs={
        "y_true": _scores.TRUE_LABELS,
        "probabilities": Vector("p", "the probabilities; of the positive class", minimum=0, maximum=1),
        "positive": _binary.POSITIVE,
    },
    conventions={"base": options("e", 2)},
    variables={
        "true_class": probability("the probability given to each item's true class", symbol="q"),
        "loss": Variable("the loss of each item", 0, symbol=r"\ell"),
        "log_loss": Variable(minimum=0, symbol="L", small=True),
    }
    | _items.SUBTOTALS,
    answers={"log_loss": "the log loss"},
    ask=["loss[1]", "loss[2]", "log_loss"],
    formulas=[
        Only("base", "e", r"\ell_i=-\ln q_i,\quad L=\operatorname{mean}_i\ell_i"),
        Only("base", 2, r"\ell_i=-\log_2 q_i,\quad L=\operatorname{mean}_i\ell_i"),
    ],
    slips=SLIPS,
    special=[_items.in_blocks(lambda run: len(run.loss))],
    layout=layout,
    draw=draw,
    library=library,
    prepare=prepare,
    display=display,
    prerequisites=["accuracy"],
    related=["softmax", "logistic-regression", "perplexity", "roc-auc"],
)
