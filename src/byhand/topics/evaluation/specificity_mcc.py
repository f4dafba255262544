"""The measures that use the true negatives too."""

from math import prod, sqrt

from byhand.author import (
    ZERO_DIVISION,
    Board,
    Draw,
    Givens,
    Library,
    Run,
    Slips,
    Variable,
    probability,
    topic_from,
)
from byhand.topics.evaluation import _binary
from byhand.topics.evaluation._binary import count_labels


def specificity_mcc(tp, fp, fn, tn, y_true, y_pred, positive):
    if y_true is not None:
        tp, fp, fn, tn = count_labels(y_true, y_pred, positive)
    specificity = tn / (tn + fp)
    npv = tn / (tn + fn)
    recall = tp / (tp + fn)
    balanced_accuracy = (recall + specificity) / 2
    margins = prod(right + wrong for right in (tp, tn) for wrong in (fp, fn))
    mcc = (tp * tn - fp * fn) / sqrt(margins)
    return specificity, npv, balanced_accuracy, mcc


SLIPS: Slips = {
    "specificity-with-fn": "specificity = tn / (tn + fn)",
    "false-positive-rate": "specificity = fp / (tn + fp)",
    "recall": "specificity = tp / (tp + fn)",
    "npv-with-fp": "npv = tn / (tn + fp)",
    "plain-accuracy": "balanced_accuracy = (tp + tn) / (tp + fp + fn + tn)",
    "no-root": {"sqrt(margins)": "margins"},
    "added-products": {"tp * tn - fp * fn": "tp * tn + fp * fn"},
}


def layout(board: Board, run: Run) -> None:
    _binary.lay_out_counts(board, run)
    board.stage("specificity", run.specificity)
    board.stage("npv", run.npv)
    board.stage("balanced", run.balanced_accuracy)
    board.stage("mcc", run.mcc)
    if run.margins:
        board.note("above" if run.mcc > 0 else "below" if run.mcc < 0 else "zero")


def draw(draw: Draw) -> Givens:
    """A classifier that does better than chance. Above `easy`, positives are the rarer class."""
    if _binary.needs_labels(draw):
        return _binary.draw_labels(draw)
    fp, fn = draw.sample(range(1, draw.level(8, 21, 121)), 2)
    tp = fn + draw.integer(1, draw.level(9, 30, 200))
    tn = draw.level(fp, tp + fn + fp, 2 * (tp + fn) + fp) + draw.integer(1, draw.level(12, 60, 400))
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


TOPIC = topic_from(
    specificity_mcc,
    area="evaluation",
    shared=["_binary.md"],
    inputs=_binary.INPUTS,
    conventions={"zero_division": ZERO_DIVISION},
    variables=_binary.VARIABLES
    | {
        "specificity": probability(symbol="S"),
        "npv": probability(symbol="NPV"),
        "recall": probability("the recall", symbol="R"),
        "balanced_accuracy": probability(symbol="BA"),
        "margins": Variable(
            "the product of the four row and column totals", minimum=0, symbol="D", via="right + wrong"
        ),
        "mcc": Variable(minimum=-1, maximum=1, symbol="MCC"),
    },
    answers={
        "specificity": "the specificity",
        "npv": "the NPV",
        "balanced_accuracy": "the balanced accuracy",
        "mcc": "the MCC",
    },
    ask=["specificity", "npv", "recall", "balanced_accuracy", "mcc"],
    formulas=[
        r"S=\frac{TN}{TN+FP},\quad NPV=\frac{TN}{TN+FN}",
        r"R=\frac{TP}{TP+FN},\quad BA=\frac{R+S}{2}",
        r"D=(TP+FP)(TP+FN)(TN+FP)(TN+FN)",
        r"MCC=\frac{TP\cdot TN-FP\cdot FN}{\sqrt{D}}",
    ],
    slips=_binary.SLIPS | SLIPS,
    layout=layout,
    draw=draw,
    library=library,
    prepare=_binary.prepare,
    tally=_binary.tally,
    display=_binary.display,
    prerequisites=["confusion-matrix", "precision-recall-f1"],
    related=["accuracy", "roc-auc", "cohens-kappa", "bayes-rule"],
)
