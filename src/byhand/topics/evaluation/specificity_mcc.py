"""The measures that use the true negatives too."""

from typing import Any

from byhand.author import (
    ZERO_DIVISION,
    Answers,
    Draw,
    Givens,
    Library,
    Topic,
    Variable,
    Work,
    compare,
    folded,
    probability,
    product,
    sqrt,
)
from byhand.topics.evaluation import _binary


def solve(work: Work, **data: Any) -> Answers:
    tp, fp, fn, tn = _binary.counts(work, data)
    slips = {
        "used FN, which gives NPV": tn / (tn + fn),
        "found the false positive rate": fp / (tn + fp),
        "used the positive items, which gives recall": tp / (tp + fn),
    }
    specificity = work.step("specificity", "S", tn / (tn + fp), title="Specificity", slips=slips)
    slips = {"used FP, which gives specificity": tn / (tn + fp)}
    npv = work.step("npv", "NPV", tn / (tn + fn), title="Negative predictive value", slips=slips)

    recall = work.step("recall", "R", tp / (tp + fn), title="Balanced accuracy")
    slips = {"found the plain accuracy": (tp + tn) / (tp + fp + fn + tn)}
    balanced = work.step("balanced_accuracy", "BA", (recall + specificity) / 2, slips=slips)

    work.begin("Matthews correlation coefficient")
    margins = [tp + fp, tp + fn, tn + fp, tn + fn]
    d = work.step("margins", "D", product(margins), via=product(map(folded, margins)))
    slips = {
        "left out the square root": (tp * tn - fp * fn) / d,
        "added the two products in the numerator": (tp * tn + fp * fn) / sqrt(d),
    }
    mcc = work.step("mcc", "MCC", (tp * tn - fp * fn) / sqrt(d), slips=slips)
    if d.value:
        work.note(_VERDICTS[compare(mcc, 0)])
    return {"specificity": specificity, "npv": npv, "balanced_accuracy": balanced, "mcc": mcc}


_VERDICTS = {
    1: "MCC is above 0, so the predictions are positively correlated with the true labels.",
    0: "MCC is 0, so the predictions say nothing about the true labels.",
    -1: "MCC is below 0, so the predictions run against the true labels: reversing each one would raise it.",
}


def draw(draw: Draw) -> Givens:
    if draw.difficulty != "easy" or _binary.needs_labels(draw):
        return _binary.draw_counts(draw)
    tp, tn = draw.vector(2, 3, 12)
    fp, fn = draw.vector(2, 1, 6)
    draw.require(min(tp, tn) > max(fp, fn))
    return {"tp": tp, "fp": fp, "fn": fn, "tn": tn}


def library(given: Givens) -> Library:
    if given["y_true"] is None:
        tp, fp, fn, tn = (given[name] for name in _binary.COUNTS)
    else:
        found = _binary.outcomes(given["y_true"], given["y_pred"], given["positive"])
        tp, fp, fn, tn = map(found.count, _binary.COUNTS)
    return Library(
        "scikit-learn",
        "Specificity is the recall of the negative class, NPV is its precision, and balanced accuracy is "
        "the mean of the two classes' recalls.",
        _binary.sklearn_preamble(given)
        + "specificity = metrics.recall_score(actual, predicted, pos_label=0, **options)\n"
        "npv = metrics.precision_score(actual, predicted, pos_label=0, **options)\n"
        "recalls = metrics.recall_score(actual, predicted, labels=[0, 1], average=None, **options)\n"
        "balanced_accuracy = recalls.mean()\n"
        "mcc = metrics.matthews_corrcoef(actual, predicted, sample_weight=weights)",
        "When the denominator of MCC is zero, scikit-learn gives 0, whatever convention is chosen here."
        * (0 in (tp + fp, tp + fn, tn + fp, tn + fn) and given["zero_division"] != 0),
    )


TOPIC = Topic(
    id="specificity-mcc",
    area="evaluation",
    title="Specificity, balanced accuracy and MCC",
    task="judge a classifier on both classes",
    explanation="""
        Precision and recall look only at the positive class. Their mirror images look at the negative one.
        **Specificity** is the share of negative items that are cleared, and the **negative predictive
        value** (NPV) is the share of negative predictions that are right.

        Two scores sum up both classes, and are not flattered by a large one. **Balanced accuracy** is the
        mean of recall and specificity. The **Matthews correlation coefficient** (MCC) is the correlation
        between the true and the predicted labels: 1 is perfect, 0 is guessing and $-1$ is always wrong.
    """,
    formulas=[
        r"S=\frac{TN}{TN+FP},\quad NPV=\frac{TN}{TN+FN}",
        r"R=\frac{TP}{TP+FN},\quad BA=\frac{R+S}{2}",
        r"D=(TP+FP)(TP+FN)(TN+FP)(TN+FN)",
        r"MCC=\frac{TP\cdot TN-FP\cdot FN}{\sqrt{D}}",
    ],
    symbols=_binary.SYMBOLS
    | {
        "S,R": "specificity and recall, which is also called sensitivity",
        "BA": "the balanced accuracy",
        "D": "the product of the row and column totals of the confusion matrix",
    },
    why="Specificity divides by everything that is negative, and NPV by everything predicted negative. "
    "MCC sets the right predictions against the wrong ones, on a scale from $-1$ to 1.",
    inputs=_binary.INPUTS,
    conventions={"zero_division": ZERO_DIVISION},
    answers={
        "specificity": "specificity",
        "npv": "NPV",
        "balanced_accuracy": "balanced accuracy",
        "mcc": "MCC",
    },
    variables={
        **_binary.VARIABLES,
        "recall": probability("the recall"),
        "margins": Variable("the product of the four row and column totals", minimum=0),
        **dict.fromkeys(("specificity", "npv", "balanced_accuracy"), probability()),
        "mcc": Variable(minimum=-1, maximum=1),
    },
    settings=_binary.SETTINGS,
    notes=[
        "The false positive rate is 1 minus the specificity.",
        "Unlike F1, balanced accuracy and MCC stay the same if the other class is called positive.",
    ],
    prerequisites=["confusion-matrix", "precision-recall-f1"],
    related=["accuracy", "roc-auc", "cohens-kappa", "bayes-rule"],
    solve=solve,
    draw=draw,
    library=library,
    prepare=_binary.prepare,
    tally=_binary.tally,
    display=_binary.display,
)
