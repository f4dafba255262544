"""The ROC curve, and the area under it."""

from byhand.author import (
    Board,
    Draw,
    Givens,
    InputError,
    Library,
    Math,
    Plot,
    Run,
    Series,
    Slips,
    Variable,
    excerpt,
    probability,
    topic_from,
)
from byhand.topics.evaluation import _items, _scores
from byhand.topics.evaluation._scores import sweep


def roc_auc(y_true, scores, positive):
    positives = y_true.count(positive)
    negatives = len(y_true) - y_true.count(positive)
    threshold, tp, fp = {}, {}, {}
    for j, row in enumerate(sweep(y_true, scores, positive), 1):
        threshold[j], tp[j], fp[j] = row
    tpr, fpr = {0: 0}, {0: 0}
    for j in threshold:
        tpr[j] = tp[j] / positives
        fpr[j] = fp[j] / negatives
    moves_right = [j for j in threshold if fpr[j] != fpr[j - 1]]
    area = {j: (fpr[j] - fpr[j - 1]) * (tpr[j - 1] + tpr[j]) / 2 for j in moves_right}
    auc = sum(area.values())
    return auc


SLIPS: Slips = {
    "swapped-rates": {"tp[j] / positives": "fp[j] / negatives", "fp[j] / negatives": "tp[j] / positives"},
    "all-items": {"tp[j] / positives": "tp[j] / len(y_true)", "fp[j] / negatives": "fp[j] / len(y_true)"},
    "ties-lose": {"tpr[j - 1] + tpr[j]": "2 * tpr[j - 1]"},
    "ties-win": {"tpr[j - 1] + tpr[j]": "2 * tpr[j]"},
}


def sloping(run: Run) -> list[int]:
    return [j for j in run.area if run.tpr[j] != run.tpr[j - 1]]


def layout(board: Board, run: Run) -> None:
    board.stage("classes", run.negatives)
    board.stage("sweep")
    board.say("count")
    rows = [[j, score, run.tp[j], run.fp[j]] for j, score in run.threshold.items()]
    board.table("", [Math("j"), "Threshold", Math("TP"), Math("FP")], rows)
    board.stage("rates")
    board.say("origin", tpr=run.tpr[0], fpr=run.fpr[0])
    board.table("", [*map(Math, ("j", "TPR", "FPR"))], [[j, run.tpr[j], run.fpr[j]] for j in run.threshold])
    board.figure(lambda: curve(run))
    board.stage("strips")
    board.say("moves")
    if tied := sloping(run):
        board.say("slope")
        board.spotlight(run.area[tied[0]])
    corners = {j: (run.fpr[j], run.tpr[j]) for j in run.tpr}
    rows = [[j, corners[j - 1], corners[j], area] for j, area in run.area.items()]
    board.table("", [Math("j"), "From (FPR, TPR)", "To (FPR, TPR)", "Area"], rows)
    board.stage("add")
    _items.write_sum(board, run.auc)
    if run.auc < 0.5:
        board.note("worse")


def curve(run: Run) -> Plot:
    points = tuple((float(run.fpr[j].value), float(run.tpr[j].value)) for j in run.tpr)
    halfway = next(x for x, y in points if y >= 0.5)
    return Plot(
        "The ROC curve. From the highest score down, positive items move it up and negative ones right.",
        "An ROC curve from (0, 0) to (1, 1), beside the diagonal of chance. It has found at least half of "
        f"the positive items at a false positive rate of {halfway:.2f}.",
        "False positive rate",
        "True positive rate",
        (
            Series("Classifier", points, "line-dots" if len(points) <= _scores.MOST_DOTS else "line"),
            Series("Chance", ((0, 0), (1, 1)), "dashed"),
        ),
        unit=True,
    )


def prepare(given: Givens) -> Givens:
    given = _scores.prepare(given)
    if len(set(labels := given["y_true"])) == 1:
        raise InputError(
            f"y_true has only one class, {excerpt(labels[0])}. ROC AUC needs positive and negative items."
        )
    return given


def draw(draw: Draw) -> Givens:
    fewest, most, scale, ties = draw.level((7, 9, 20, 1), (11, 13, 100, 1), (15, 17, 100, 2))
    return _scores.draw_items(draw, "scores", draw.integer(fewest, most), scale, ties)


TOPIC = topic_from(
    roc_auc,
    area="evaluation",
    shared=["_items.md", "_scores.md"],
    inputs=_scores.INPUTS,
    variables={
        "positives": Variable("the number of positive items", 1, symbol="P"),
        "negatives": Variable("the number of negative items", 1, symbol="N"),
        "tp": Variable("the true positives at each threshold", 0, symbol="TP"),
        "fp": Variable("the false positives at each threshold", 0, symbol="FP"),
        "tpr": probability("the true positive rate at each threshold", symbol="TPR"),
        "fpr": probability("the false positive rate at each threshold", symbol="FPR"),
        "area": probability("the area of each strip under the curve", symbol="a"),
        "auc": probability(symbol="AUC"),
    }
    | _items.SUBTOTALS,
    answers={"auc": "the area under the ROC curve"},
    ask=["tpr[4]", "fpr[4]", "auc"],
    formulas=[
        r"TPR_j=\frac{TP_j}{P},\quad FPR_j=\frac{FP_j}{N}",
        r"a_j=(FPR_j-FPR_{j-1})\,\frac{TPR_{j-1}+TPR_j}{2},\quad AUC=\sum_j a_j",
    ],
    slips=SLIPS,
    special=[_items.in_blocks(lambda run: len(run.area))],
    suits=lambda run: 0.5 < run.auc < 1,
    state_if={"ties": sloping},
    layout=layout,
    draw=draw,
    library=Library(
        "scikit-learn",
        "`roc_auc_score` adds up the same trapezia.",
        f"from sklearn import metrics\n{_scores.ACTUAL}auc = metrics.roc_auc_score(actual, scores)",
    ),
    prepare=prepare,
    display=_scores.display,
    prerequisites=["confusion-matrix", "specificity-mcc"],
    related=["average-precision", "log-loss"],
)
