"""Precision, recall and their harmonic mean."""

from byhand.author import (
    ZERO_DIVISION,
    Board,
    Givens,
    Library,
    Only,
    Run,
    Slips,
    Special,
    options,
    probability,
    topic_from,
)
from byhand.topics.evaluation import _binary
from byhand.topics.evaluation._binary import count_labels


def precision_recall_f1(tp, fp, fn, tn, y_true, y_pred, positive, f1_from):
    if y_true is not None:
        tp, fp, fn, tn = count_labels(y_true, y_pred, positive)
    precision = tp / (tp + fp)
    recall = tp / (tp + fn)
    if f1_from == "pr":
        f1 = 2 * precision * recall / (precision + recall)
    else:
        f1 = 2 * tp / (2 * tp + fp + fn)
    if tn is None:
        return precision, recall, f1
    accuracy = (tp + tn) / (tp + fp + fn + tn)
    return precision, recall, f1, accuracy


SLIPS: Slips = {
    "precision-with-fn": "precision = tp / (tp + fn)",
    "recall-with-fp": "recall = tp / (tp + fp)",
    "arithmetic-mean": "f1 = (precision + recall) / 2",
    "no-factor-2": {
        "2 * precision": "precision",
        "2 * tp / (2 * tp + fp + fn)": "tp / (2 * tp + fp + fn)",
    },
    "no-true-negatives": {"tp + tn": "tp"},
}


def layout(board: Board, run: Run) -> None:
    _binary.lay_out_counts(board, run)
    board.stage("precision", run.precision)
    board.stage("recall", run.recall)
    board.stage("f1")
    if run.f1_from == "pr" and not run.tp:
        board.say("from-counts")
    board.steps(run.f1)
    if run.tn is not None:
        board.stage("accuracy", run.accuracy)
        if run.f1.value is not None and (run.tp or run.fp or run.fn):
            comparison = "higher" if run.accuracy > run.f1 else "lower" if run.accuracy < run.f1 else "equal"
            board.note(comparison, accuracy=run.accuracy, f1=run.f1, tp=run.tp, tn=run.tn)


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


TOPIC = topic_from(
    precision_recall_f1,
    area="evaluation",
    shared=["_binary.md"],
    inputs=_binary.INPUTS,
    conventions={"f1_from": options("counts", "pr", route=True), "zero_division": ZERO_DIVISION},
    variables=_binary.VARIABLES
    | {
        "precision": probability(symbol="P"),
        "recall": probability(symbol="R"),
        "f1": probability(symbol="F_1", fold="2 * tp"),
        "accuracy": probability(symbol="A"),
    },
    answers={"precision": "precision", "recall": "recall", "f1": "F1", "accuracy": "accuracy"},
    formulas=[
        r"P=\frac{TP}{TP+FP},\quad R=\frac{TP}{TP+FN}",
        Only("f1_from", "counts", r"F_1=\frac{2TP}{2TP+FP+FN},\quad A=\frac{TP+TN}{TP+FP+FN+TN}"),
        Only("f1_from", "pr", r"F_1=\frac{2PR}{P+R},\quad A=\frac{TP+TN}{TP+FP+FN+TN}"),
    ],
    slips=_binary.SLIPS | SLIPS,
    special=[Special(lambda run: not run.tp and run.f1_from == "pr", "f1 = 2 * tp / (2 * tp + fp + fn)")],
    layout=layout,
    draw=_binary.draw_counts,
    library=library,
    prepare=_binary.prepare_without_tn,
    tally=_binary.tally,
    display=_binary.display,
    prerequisites=["confusion-matrix"],
    related=["accuracy", "f-beta", "specificity-mcc", "multiclass-f1"],
)
