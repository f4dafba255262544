"""Precision, recall and their harmonic mean."""

from typing import Any

from byhand.author import (
    ZERO_DIVISION,
    Answers,
    Convention,
    Givens,
    Library,
    Only,
    Topic,
    Work,
    compare,
    folded,
    probability,
)
from byhand.topics.evaluation import _binary


def solve(work: Work, f1_from: str, **data: Any) -> Answers:
    tp, fp, fn, tn = _binary.counts(work, data)
    precision, recall = tp / (tp + fp), tp / (tp + fn)
    p = work.step(
        "precision", "P", precision, title="Precision", slips={"used FN, which gives recall": recall}
    )
    r = work.step("recall", "R", recall, title="Recall", slips={"used FP, which gives precision": precision})

    work.begin("F1")
    twice_tp = folded(2 * tp)
    harmonic = twice_tp / (twice_tp + fp + fn)
    if f1_from == "pr" and tp.value:
        harmonic = 2 * p * r / (p + r)
    elif f1_from == "pr":
        work.say("With no true positives, $P$ and $R$ cannot settle F1, so it comes from the counts.")
    slips = {
        "took the arithmetic mean of precision and recall": (p + r) / 2,
        "left out the factor 2": harmonic / 2,
    }
    f1 = work.step("f1", "F_1", harmonic, slips=slips)
    if tn is None:
        return {"precision": p, "recall": r, "f1": f1}

    everything = tp + fp + fn + tn
    slips = {"left the true negatives out of the correct predictions": tp / everything}
    a = work.step("accuracy", "A", (tp + tn) / everything, title="Accuracy", slips=slips)
    if f1.value is not None and (tp.value or fp.value or fn.value):
        work.note(_COMPARISONS[compare(a, f1)], accuracy=a, f1=f1, tp=tp, tn=tn)
    return {"precision": p, "recall": r, "f1": f1, "accuracy": a}


_COMPARISONS = {
    1: "Accuracy ({accuracy}) is higher than F1 ({f1}), because it gives credit for true negatives, which F1 "
    "ignores, and they outnumber the true positives ({tn} against {tp}).",
    0: "Accuracy and F1 are both {f1} here. That happens when TN equals TP, or when no prediction is wrong.",
    -1: "Accuracy ({accuracy}) is lower than F1 ({f1}), because there are fewer true negatives than true "
    "positives ({tn} against {tp}), and F1 counts each true positive twice.",
}


def library(given: Givens) -> Library:
    has_accuracy = given["tn"] is not None or given["y_true"] is not None
    return Library(
        "scikit-learn",
        "Each scoring function takes the true and the predicted labels, and treats the label 1 as positive.",
        _binary.sklearn_preamble(given)
        + "precision = metrics.precision_score(actual, predicted, **options)\n"
        "recall = metrics.recall_score(actual, predicted, **options)\n"
        "f1 = metrics.f1_score(actual, predicted, **options)\n"
        + "accuracy = metrics.accuracy_score(actual, predicted, sample_weight=weights)\n"
        * has_accuracy,
    )


TOPIC = Topic(
    id="precision-recall-f1",
    area="evaluation",
    title="Precision, recall, F1 and accuracy",
    task="evaluate a classifier",
    explanation="""
        A classifier can be wrong in two ways: it can raise a false alarm, or it can miss a real case.
        **Precision** is the share of its alarms that were real. **Recall** is the share of the real cases
        that it caught. **F1** joins the two in one number, and **accuracy** is the share of all predictions
        that were right.

        Precision and recall pull against each other: flag more items, and recall rises while precision
        tends to fall. F1 is their harmonic mean, which stays close to the smaller of the two, so it is high
        only if both are.
    """,
    formulas=[
        r"P=\frac{TP}{TP+FP},\quad R=\frac{TP}{TP+FN}",
        Only("f1_from", "counts", r"F_1=\frac{2TP}{2TP+FP+FN},\quad A=\frac{TP+TN}{TP+FP+FN+TN}"),
        Only("f1_from", "pr", r"F_1=\frac{2PR}{P+R},\quad A=\frac{TP+TN}{TP+FP+FN+TN}"),
    ],
    symbols=_binary.SYMBOLS | {"P,R,A": "precision, recall and accuracy"},
    why="Precision divides by everything predicted positive, recall by everything that is positive, and "
    "accuracy by all the items.",
    inputs=_binary.INPUTS,
    conventions={
        "f1_from": Convention(
            {"counts": "", "pr": "F1 is worked from the unrounded precision and recall."}, route=True
        ),
        "zero_division": ZERO_DIVISION,
    },
    answers={"precision": "precision", "recall": "recall", "f1": "F1", "accuracy": "accuracy"},
    variables=_binary.VARIABLES | dict.fromkeys(("precision", "recall", "f1", "accuracy"), probability()),
    settings=_binary.SETTINGS,
    notes=[
        r"The two forms of F1, $\frac{2PR}{P+R}$ and $\frac{2TP}{2TP+FP+FN}$, are equal. If you use the "
        "first, keep $P$ and $R$ unrounded: four-place values can change the last digit of F1.",
        "Precision, recall and F1 never use TN, so they suit tasks where negatives are plentiful and easy.",
    ],
    prerequisites=["confusion-matrix"],
    related=["accuracy", "f-beta", "specificity-mcc", "multiclass-f1"],
    solve=solve,
    draw=_binary.draw_counts,
    library=library,
    prepare=_binary.prepare_without_tn,
    tally=_binary.tally,
    display=_binary.display,
)
