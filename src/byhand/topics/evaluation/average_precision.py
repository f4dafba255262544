"""The area under the precision-recall curve, as a step sum."""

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


def precision_recall_area(y_true, scores, positive):
    positives = y_true.count(positive)
    threshold, found, flagged = {}, {}, {}
    for j, (score, tp, fp) in enumerate(sweep(y_true, scores, positive), 1):
        threshold[j], flagged[j], found[j] = score, tp + fp, tp
    precision, recall = {}, {0: 0}
    for j in threshold:
        precision[j] = found[j] / flagged[j]
        recall[j] = found[j] / positives
    rises = [j for j in threshold if recall[j] != recall[j - 1]]
    area = {j: (recall[j] - recall[j - 1]) * precision[j] for j in rises}
    average_precision = sum(area.values())
    return average_precision


SLIPS: Slips = {
    "every-threshold": "average_precision = sum(precision.values()) / len(precision)",
    "unweighted": "average_precision = sum(precision[j] for j in rises)",
    "all-items": {"found[j] / positives": "found[j] / len(y_true)"},
}


def layout(board: Board, run: Run) -> None:
    board.stage("sweep", run.positives)
    board.say("count")
    rows = [[j, score, run.flagged[j], run.found[j]] for j, score in run.threshold.items()]
    board.table("", [Math("j"), "Threshold", Math("m"), Math("TP")], rows)
    board.stage("rates")
    board.say("origin", recall=run.recall[0])
    rows = [[j, precision, run.recall[j]] for j, precision in run.precision.items()]
    board.table("", [Math("j"), "Precision", "Recall"], rows)
    board.figure(lambda: curve(run))
    board.stage("steps")
    board.say("rises")
    rows = [[j, run.recall[j - 1], run.recall[j], run.precision[j], area] for j, area in run.area.items()]
    board.table("", [Math("j"), "Recall before", "Recall", "Precision", "Area"], rows)
    board.stage("add")
    _items.write_sum(board, run.average_precision)


def curve(run: Run) -> Plot:
    points = [(float(run.recall[j].value), float(run.precision[j].value)) for j in run.threshold]
    steps, before = [], 0.0
    for recall, precision in points:
        if recall > before:
            steps += [(before, precision), (recall, precision)]
        before = recall
    dots = [Series("Thresholds", tuple(points))] if len(points) <= _scores.MOST_DOTS else []
    return Plot(
        "The precision-recall curve. Average precision is the area under its steps.",
        f"Precision against recall, in steps that start at a precision of {steps[0][1]:.2f} and reach full "
        f"recall at a precision of {steps[-1][1]:.2f}.",
        "Recall",
        "Precision",
        (Series("Steps", tuple(steps), "line"), *dots),
        unit=True,
    )


def prepare(given: Givens) -> Givens:
    given = _scores.prepare(given)
    if given["positive"] not in (labels := given["y_true"]):
        raise InputError(
            f"y_true has only one class, {excerpt(labels[0])}. Average precision needs a positive item."
        )
    return given


def draw(draw: Draw) -> Givens:
    fewest, most, scale, ties = draw.level((7, 9, 20, 0), (10, 12, 100, 0), (13, 15, 100, 1))
    return _scores.draw_items(draw, "scores", draw.integer(fewest, most), scale, ties)


TOPIC = topic_from(
    precision_recall_area,
    area="evaluation",
    shared=["_items.md", "_scores.md"],
    inputs=_scores.INPUTS,
    variables={
        "positives": Variable("the number of positive items", 1, symbol="n_+"),
        "flagged": Variable("the number of items flagged at each threshold", 1, symbol="m"),
        "found": Variable("the number of true positives at each threshold", 0, symbol="TP"),
        "precision": probability("the precision at each threshold", symbol="P"),
        "recall": probability("the recall at each threshold", symbol="R"),
        "area": probability("the area of each step of the curve", symbol="a"),
        "average_precision": probability(symbol="AP"),
    }
    | _items.SUBTOTALS,
    answers={"average_precision": "the average precision"},
    ask=["recall[4]", "average_precision"],
    formulas=[
        r"P_j=\frac{TP_j}{m_j},\quad R_j=\frac{TP_j}{n_+}",
        r"a_j=(R_j-R_{j-1})P_j,\quad AP=\sum_j a_j",
    ],
    slips=SLIPS,
    special=[_items.in_blocks(lambda run: len(run.area))],
    suits=lambda run: 0.5 < run.average_precision < 1,
    layout=layout,
    draw=draw,
    library=Library(
        "scikit-learn",
        "`average_precision_score` uses the same step sum.",
        f"from sklearn import metrics\n{_scores.ACTUAL}"
        "average_precision = metrics.average_precision_score(actual, scores)",
    ),
    prepare=prepare,
    display=_scores.display,
    prerequisites=["precision-recall-f1"],
    related=["roc-auc", "ranking"],
)
