"""Binary cross-entropy."""

from byhand.author import (
    Answers,
    Convention,
    Draw,
    Exhibit,
    Expr,
    Givens,
    InputError,
    Library,
    Math,
    Only,
    Topic,
    Variable,
    Vector,
    Work,
    compare,
    ln,
    log2,
    log10,
    numbered,
    sub,
)
from byhand.topics.evaluation import _binary, _items, _scores

TINY = 1e-10  # nearer than this to 0 or 1, floats lose digits of the loss


def solve(
    work: Work, y_true: list[int | str], probabilities: list[Expr], positive: int | str, base: str | int
) -> Answers:
    log = ln if base == "e" else log2
    work.begin("The loss of each item")
    work.say(
        "Take the probability that was given to the true class: $p$ if the label is {positive}, "
        "and otherwise $1-p$.",
        positive=positive,
    )
    firsts = {y_true.index(label) + 1 for label in set(y_true)}
    losses = []
    for i, (label, p) in enumerate(zip(y_true, probabilities, strict=True), 1):
        q = p if label == positive else 1 - p
        if not q.value:
            raise InputError(
                f"probabilities, item {i}: the true class gets a probability of 0, whose logarithm does not "
                "exist, so the loss is infinite. Use a probability between 0 and 1."
            )
        slips = {"used the base-10 logarithm": -log10(q), "used p for the negative items too": -log(p)}
        losses.append(work.step(f"loss[{i}]", sub(r"\ell", i), -log(q), slips=slips, spotlight=i in firsts))
    work.table("", ["Item", "True label", Math("p"), "Loss"], numbered(y_true, probabilities, losses))

    work.begin("Take the mean")
    s, n = _items.long_total(work, "loss", losses), len(losses)
    slips = {"did not divide by the number of items": s, "dropped the minus sign": -(s / n)}
    log_loss = work.step("log_loss", "L", s / n, slips=slips)
    if compare(log_loss, log(2)) > 0:
        work.note("The loss is higher than that of a model that gives every item a probability of one half.")
    return {"log_loss": log_loss}


def display(given: Givens) -> list[Exhibit]:
    return [_items.exhibit(given, y_true="True label", probabilities="Probability of the positive class")]


def draw(draw: Draw) -> Givens:
    return _scores.draw_items(draw, "probabilities", *draw.level((4, 10), (6, 20), (8, 100)))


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
        "changes the loss of a very confident mistake."
        * any(
            (p if label == given["positive"] else 1 - p) < TINY
            for label, p in zip(given["y_true"], given["probabilities"], strict=True)
        ),
    )


TOPIC = Topic(
    id="log-loss",
    area="evaluation",
    title="Log loss",
    task="score predicted probabilities",
    explanation="""
        Accuracy asks only whether a prediction is on the right side of one half. **Log loss**, also called
        binary cross-entropy, asks how much probability the model gave to what really happened.

        An item's loss is minus the logarithm of that probability. It is 0 for a right answer given with
        certainty, and grows without limit for a confident mistake. Log loss is the mean over the items, and
        lower is better.
    """,
    formulas=[
        Only("base", "e", r"\ell_i=-y_i\ln p_i-(1-y_i)\ln(1-p_i)"),
        Only("base", 2, r"\ell_i=-y_i\log_2 p_i-(1-y_i)\log_2(1-p_i)"),
        r"L=\frac{1}{n}\sum_i\ell_i",
    ],
    symbols={
        "y_i": "1 if item $i$ is positive, and 0 if it is not",
        "p_i": "the predicted probability that it is positive",
        r"\ell_i": "its loss",
        "L,n": "the log loss, and the number of items",
    },
    why="Since $y_i$ is 1 or 0, only one of the two terms is left for each item: the one for its true class.",
    inputs={
        "y_true": _scores.TRUE_LABELS,
        "probabilities": Vector("p", "the probabilities; of the positive class", minimum=0, maximum=1),
        "positive": _binary.POSITIVE,
    },
    conventions={
        "base": Convention({"e": "Logarithms are natural.", 2: "Logarithms are to base 2, which gives bits."})
    },
    answers={"log_loss": "the log loss"},
    variables={
        "loss": Variable("the loss of each item", minimum=0),
        "loss_subtotal": Variable("the subtotals of the losses", minimum=0),
        "log_loss": Variable(minimum=0),
    },
    settings=[
        "A binary classifier gives each item a probability of being in the positive class.",
        "A spam filter gives each e-mail a probability of being spam, the positive class.",
        "A screening model gives each patient a probability of disease, the positive class.",
        "A sentiment model gives each review a probability of being favourable, the positive class.",
        "A bank's detector gives each card payment a probability of being fraud, the positive class.",
    ],
    notes=[
        r"Giving every item a probability of one half scores $\ln 2$, or 1 bit.",
        "One confident mistake can outweigh many good predictions.",
    ],
    prerequisites=["accuracy"],
    related=["softmax", "logistic-regression", "perplexity", "roc-auc"],
    solve=solve,
    draw=draw,
    library=library,
    prepare=_scores.prepare,
    display=display,
)
