"""The area under the precision-recall curve, as a step sum."""

from byhand.author import (
    Answers,
    Draw,
    Expr,
    Givens,
    InputError,
    Library,
    Math,
    Plot,
    Series,
    Topic,
    Variable,
    Work,
    excerpt,
    lift,
    mean,
    numbered,
    probability,
    sub,
    total,
)
from byhand.topics.evaluation import _items, _scores


def solve(work: Work, y_true: list[int | str], scores: list[Expr], positive: int | str) -> Answers:
    if positive not in y_true:
        raise InputError(
            f"y_true has only one class, {excerpt(y_true[0])}. Average precision needs a positive item."
        )
    levels = dict(enumerate(_scores.thresholds(y_true, scores, positive), 1))

    work.begin("Lower the threshold, one score at a time")
    work.say("Threshold $j$ flags the $m_j$ items with that score or more, of which $TP_j$ are positive.")
    m = [work.count(f"flagged[{j}]", sub("m", j), level.tp + level.fp) for j, level in levels.items()]
    tp = [work.count(f"found[{j}]", sub("TP", j), level.tp) for j, level in levels.items()]
    rows = numbered([level.score for level in levels.values()], m, tp)
    work.table("", [Math("j"), "Score", Math("m"), Math("TP")], rows)
    n_positive = work.count("positives", "n_+", y_true.count(positive))

    work.begin("Find the area of each step")
    work.say("Recall rises only at a positive item, so the other thresholds keep $R$ and add no area.")
    rises = [j for j, level in levels.items() if level.positives]
    p: list[Expr] = []
    r, areas = [lift(0)], []
    for j in rises:
        p.append(work.step(f"precision[{j}]", sub("P", j), tp[j - 1] / m[j - 1]))
        r.append(work.step(f"recall[{j}]", sub("R", j), tp[j - 1] / n_positive))
        areas.append(work.step(f"area[{j}]", sub("a", j), (r[-1] - r[-2]) * p[-1]))
    work.table("", [Math("j"), "Precision", "Recall", "Area"], list(zip(rises, p, r[1:], areas, strict=True)))

    work.begin("Add the areas")
    slips = {
        "averaged the precision over every threshold": mean(a / b for a, b in zip(tp, m, strict=True)),
        "added the precisions without weighting them by the rise in recall": total(p),
        "divided the sum of the precisions by the number of items": total(p) / len(y_true),
    }
    average = work.step("average_precision", "AP", _items.long_total(work, "area", areas), slips=slips)
    work.avoid(average.value == 1)
    work.figure(lambda: _curve(list(levels.values())))
    return {"average_precision": average}


def _curve(levels: list[_scores.Threshold]) -> Plot:
    points = [(level.tp / levels[-1].tp, level.tp / (level.tp + level.fp)) for level in levels]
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


def draw(draw: Draw) -> Givens:
    return _scores.draw_items(draw, "scores", *draw.level((6, 10, 0), (8, 20, 0), (12, 100, 1)))


TOPIC = Topic(
    id="average-precision",
    area="evaluation",
    title="Average precision",
    task="sum up a precision-recall curve",
    explanation="""
        Lower a classifier's threshold and it flags more items: recall rises, and precision tends to fall. The
        **precision-recall curve** shows this trade, with one point for each distinct score.

        **Average precision** is the area under that curve, taken in steps: each rise in recall is multiplied
        by the precision at which it happens. It is 1 only if every positive item scores above every
        negative one.
    """,
    formulas=[
        r"P_j=\frac{TP_j}{m_j},\quad R_j=\frac{TP_j}{n_+},\quad R_0=0",
        r"a_j=(R_j-R_{j-1})P_j,\quad AP=\sum_j a_j",
    ],
    symbols={
        "n_+": "the number of positive items",
        "m_j,TP_j": "the items that threshold $j$ flags, and the positive ones among them",
        "P_j,R_j": "precision and recall at that threshold",
        "a_j": "the area of its step",
    },
    why="Each step is a rectangle, as wide as the rise in recall and as high as the precision.",
    inputs=_scores.INPUTS,
    rules=["Use the step sum, with no interpolation. Items with equal scores are flagged together."],
    answers={"average_precision": "the average precision"},
    variables={
        "flagged": Variable("the number of items flagged at each threshold", minimum=1),
        "found": Variable("the number of true positives at each threshold", minimum=0),
        "positives": Variable("the number of positive items", minimum=1),
        "precision": probability("the precision at each threshold where recall rises"),
        "recall": probability("the recall at each threshold where it rises"),
        "area": probability("the area of each step of the curve"),
        "area_subtotal": probability("the subtotals of the areas"),
        "average_precision": probability(),
    },
    settings=_scores.SETTINGS,
    notes=[
        "With no tied scores, this is the mean of the precisions at the positive items.",
        "On a large data set, random scores get about the share of positive items, and not 0.5 as with AUC.",
    ],
    prerequisites=["precision-recall-f1"],
    related=["roc-auc", "ranking"],
    solve=solve,
    draw=draw,
    library=Library(
        "scikit-learn",
        "`average_precision_score` uses the same step sum.",
        f"from sklearn import metrics\n{_scores.ACTUAL}"
        "average_precision = metrics.average_precision_score(actual, scores)",
    ),
    prepare=_scores.prepare,
    display=_scores.display,
)
