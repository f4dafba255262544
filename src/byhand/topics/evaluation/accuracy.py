"""The share of predictions that are right."""

from byhand.author import Board, Draw, Givens, Library, Run, Slips, Variable, probability, topic_from
from byhand.topics.evaluation import _binary
from byhand.topics.evaluation._binary import count_labels


def accuracy_and_error_rate(tp, fp, fn, tn, y_true, y_pred, positive):
    if y_true is not None:
        tp, fp, fn, tn = count_labels(y_true, y_pred, positive)
    items = tp + fp + fn + tn
    accuracy = (tp + tn) / items
    error_rate = 1 - accuracy
    return accuracy, error_rate


SLIPS: Slips = {
    "no-true-negatives": "accuracy = tp / items",
    "precision": "accuracy = tp / (tp + fp)",
    "wrong-predictions": "accuracy = (fp + fn) / items",
    "no-false-negatives": "error_rate = fp / items",
}


def layout(board: Board, run: Run) -> None:
    _binary.lay_out_counts(board, run)
    board.stage("items", run.items)
    board.stage("accuracy", run.accuracy)
    board.stage("error-rate", run.error_rate)
    right, larger = int(run.tp + run.tn), int(max(run.tp + run.fn, run.fp + run.tn))
    board.note("better" if right > larger else "no-better", right=right, larger=larger, items=run.items)


def draw(draw: Draw) -> Givens:
    """Above `easy`, positives are the rarer class, so that a high accuracy may be worth little."""
    if _binary.needs_labels(draw):
        return _binary.draw_labels(draw)
    if draw.difficulty == "easy":
        items = draw.choice((20, 25, 40, 50, 100))
        fp, fn = draw.vector(2, 1, items // 5)
        tp = draw.integer(3, items - fp - fn - 3)
        return {"tp": tp, "fp": fp, "fn": fn, "tn": items - tp - fp - fn}
    scale = draw.level(1, 1, 10)
    tp, fp, fn = draw.integer(5 * scale, 30 * scale), *draw.vector(2, 2 * scale, 20 * scale)
    return {"tp": tp, "fp": fp, "fn": fn, "tn": draw.integer(90 * scale, 300 * scale)}


def library(given: Givens) -> Library:
    return Library(
        "scikit-learn",
        "`accuracy_score` is the share of labels that match, and `zero_one_loss` the share that do not.",
        "from sklearn import metrics\n"
        + _binary.as_labels(given)
        + "accuracy = metrics.accuracy_score(actual, predicted, sample_weight=weights)\n"
        "error_rate = metrics.zero_one_loss(actual, predicted, sample_weight=weights)",
    )


TOPIC = topic_from(
    accuracy_and_error_rate,
    area="evaluation",
    shared=["_binary.md"],
    inputs=_binary.INPUTS,
    variables=_binary.VARIABLES
    | {
        "items": Variable("the number of items", minimum=1, symbol="N"),
        "accuracy": probability(symbol="A"),
        "error_rate": probability(symbol="E"),
    },
    answers={"accuracy": "the accuracy", "error_rate": "the error rate"},
    formulas=[r"N=TP+FP+FN+TN", r"A=\frac{TP+TN}{N},\quad E=1-A"],
    slips=SLIPS,
    layout=layout,
    draw=draw,
    library=library,
    prepare=_binary.prepare,
    tally=_binary.tally,
    display=_binary.display,
    prerequisites=["confusion-matrix"],
    related=["precision-recall-f1", "specificity-mcc", "cohens-kappa"],
)
