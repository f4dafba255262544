"""The weighted harmonic mean of precision and recall."""

from typing import Any

from byhand.author import (
    ZERO_DIVISION,
    Answers,
    Draw,
    Expr,
    Givens,
    Library,
    Number,
    Topic,
    Work,
    compare,
    probability,
)
from byhand.topics.evaluation import _binary


def solve(work: Work, beta: Expr, **data: Any) -> Answers:
    tp, fp, fn, _ = _binary.counts(work, data)
    if not tp.value:
        work.begin("F-beta")
        work.say("With no true positives, $P$ and $R$ cannot settle the score, so it comes from the counts.")
        hits = (1 + beta**2) * tp
        return {"f_beta": work.step("f_beta", r"F_\beta", hits / (hits + beta**2 * fn + fp))}

    p = work.step("precision", "P", tp / (tp + fp), title="Precision")
    r = work.step("recall", "R", tp / (tp + fn), title="Recall")
    slips = {"left out the first factor, 1 plus beta squared": p * r / (beta**2 * p + r)}
    if beta.value != 1:
        slips |= {
            "did not square beta": (1 + beta) * p * r / (beta * p + r),
            "put the weight on the wrong term of the denominator": (1 + beta**2) * p * r / (p + beta**2 * r),
            "ignored beta, which gives F1": 2 * p * r / (p + r),
        }
    f = work.step(
        "f_beta", r"F_\beta", (1 + beta**2) * p * r / (beta**2 * p + r), title="F-beta", slips=slips
    )
    if beta.value != 1 and compare(p, r):
        work.note(
            "The score ({f}) is nearer to {favoured} than F1 would be, because beta is {side} 1.",
            f=f,
            favoured="recall" if beta.value > 1 else "precision",
            side="above" if beta.value > 1 else "below",
        )
    return {"f_beta": f}


def draw(draw: Draw) -> Givens:
    counts = {name: data for name, data in _binary.draw_counts(draw).items() if name != "tn"}
    return counts | {"beta": draw.choice(draw.level((0.5, 2, 3), (0.5, 2, 3), (0.25, 0.5, 1.5, 2.5, 4)))}


def library(given: Givens) -> Library:
    return Library(
        "scikit-learn",
        "`fbeta_score` takes the true and the predicted labels, and treats the label 1 as positive.",
        _binary.sklearn_preamble(given)
        + "f_beta = metrics.fbeta_score(actual, predicted, beta=beta, **options)",
    )


TOPIC = Topic(
    id="f-beta",
    area="evaluation",
    title="The F-beta score",
    task="weigh recall against precision",
    explanation=r"""
        F1 gives precision and recall the same weight, but a miss and a false alarm seldom cost the same.
        The **F-beta score** treats recall as $\beta$ times as important as precision.

        Choose $\beta$ above 1 when misses are worse, as in screening for a disease, and below 1 when false
        alarms are worse, as in a spam filter. With $\beta=1$ the score is F1.
    """,
    formulas=[
        r"P=\frac{TP}{TP+FP},\quad R=\frac{TP}{TP+FN}",
        r"F_\beta=\frac{(1+\beta^2)PR}{\beta^2P+R}=\frac{(1+\beta^2)TP}{(1+\beta^2)TP+\beta^2FN+FP}",
    ],
    symbols=_binary.SYMBOLS
    | {"P,R": "precision and recall", r"\beta": "how many times as important recall is as precision"},
    why=r"This is a harmonic mean in which recall has $\beta^2$ times the weight of precision, so one false "
    r"negative costs as much as $\beta^2$ false positives.",
    inputs=_binary.INPUTS | {"beta": Number(r"\beta", "the recall weight", minimum=0, maximum=1000)},
    conventions={"zero_division": ZERO_DIVISION},
    answers={"f_beta": "the F-beta score"},
    variables={
        **_binary.VARIABLES,
        "precision": probability("the precision"),
        "recall": probability("the recall"),
        "f_beta": probability(),
    },
    settings=[
        "A binary classifier is scored on the results below, with a recall weight of {beta}.",
        "A spam filter is scored with a recall weight of {beta}. Spam is the positive class.",
        "A screening test is scored with a recall weight of {beta}. Disease is the positive class.",
        "A sentiment model is scored with a recall weight of {beta}. Favourable reviews are positive.",
        "A bank scores its fraud detector with a recall weight of {beta}. Fraud is the positive class.",
    ],
    notes=[
        r"In the denominator $\beta^2$ multiplies $P$, although it is recall that gains weight.",
        r"The score lies between precision and recall. It tends to recall as $\beta$ grows, and to "
        r"precision as $\beta$ shrinks to 0.",
    ],
    prerequisites=["precision-recall-f1"],
    related=["specificity-mcc", "multiclass-f1", "average-precision"],
    solve=solve,
    draw=draw,
    library=library,
    prepare=_binary.prepare_without_tn,
    tally=_binary.tally,
    display=_binary.display,
)
