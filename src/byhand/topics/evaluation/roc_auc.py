"""The area under the ROC curve, by counting pairs."""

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
    compare,
    excerpt,
    probability,
    sub,
)
from byhand.topics.evaluation import _items, _scores


def solve(work: Work, y_true: list[int | str], scores: list[Expr], positive: int | str) -> Answers:
    if len(set(y_true)) == 1:
        raise InputError(
            f"y_true has only one class, {excerpt(y_true[0])}. ROC AUC needs positive and negative items."
        )
    levels = _scores.thresholds(y_true, scores, positive)
    negatives = levels[-1].fp

    work.begin("Sort the items by score")
    work.say(
        "For each positive item, count the negative items with a lower score, $b$, and with the same, $t$."
    )
    below, tied, rows = [], [], []
    for level in levels:
        for item in level.positives:
            below.append(work.count(f"below[{item}]", sub("b", item), negatives - level.fp))
            tied.append(work.count(f"tied[{item}]", sub("t", item), len(level.negatives)))
            rows.append([item, level.score, positive, below[-1], tied[-1]])
        rows += [[item, level.score, y_true[item - 1], None, None] for item in level.negatives]
    work.table("", ["Item", "Score", "True label", Math("b"), Math("t")], rows)

    work.begin("Count the pairs")
    n_positive = work.count("positives", "n_+", len(below))
    n_negative = work.count("negatives", "n_-", negatives)
    w = work.step("wins", "W", _items.long_total(work, "wins", below))
    if ties := [count for count in tied if count.value]:
        t = work.step("ties", "T", _items.long_total(work, "ties", ties))
    else:
        t = work.count("ties", "T", 0)

    pairs, items, credit = n_positive * n_negative, n_positive + n_negative, w + t / 2
    slips = {
        "counted the pairs in which the negative item scores higher": 1 - credit / pairs,
        "divided by the number of all pairs of items": credit / (items * (items - 1) / 2),
        "divided by the number of items": credit / items,
    }
    if ties:
        slips |= {"gave no credit for ties": w / pairs, "gave full credit for ties": (w + t) / pairs}
    auc = work.step("auc", "AUC", credit / pairs, title="Area under the curve", slips=slips)
    work.figure(lambda: _curve(levels))
    work.avoid(not 0.5 < credit.value / pairs.value < 1)
    if compare(auc, 0.5) < 0:
        work.note("The area is below 0.5, so these scores rank the items worse than chance would.")
    return {"auc": auc}


def _curve(levels: list[_scores.Threshold]) -> Plot:
    points = ((0.0, 0.0), *((level.fp / levels[-1].fp, level.tp / levels[-1].tp) for level in levels))
    halfway = next(x for x, y in points if y >= 0.5)
    return Plot(
        "The ROC curve. From the highest score down, positive items move it up and negative ones right.",
        "An ROC curve from (0, 0) to (1, 1), beside the diagonal of chance. It has found at least half of "
        f"the positive items at a false positive rate of {halfway:.2f}.",
        "False positive rate",
        "True positive rate",
        (
            Series("Classifier", points, "line-dots" if len(levels) <= _scores.MOST_DOTS else "line"),
            Series("Chance", ((0, 0), (1, 1)), "dashed"),
        ),
        unit=True,
    )


def draw(draw: Draw) -> Givens:
    return _scores.draw_items(draw, "scores", *draw.level((7, 10, 0), (10, 20, 1), (14, 100, 2)))


TOPIC = Topic(
    id="roc-auc",
    area="evaluation",
    title="The ROC curve and its area",
    task="judge how well scores rank the items",
    explanation="""
        A classifier that gives scores needs a threshold to make decisions. The **ROC curve** tries every
        threshold, and plots the share of positive items that are flagged (the true positive rate) against the
        share of negative items that are flagged (the false positive rate).

        The **area under the curve** (AUC) equals the chance that a random positive item scores higher than
        a random negative one. So it can be found by counting pairs. A perfect ranking has an area of 1, and
        random scores have about 0.5.
    """,
    formulas=[r"W=\sum_i b_i,\quad T=\sum_i t_i,\quad AUC=\frac{W+\frac{T}{2}}{n_+n_-}"],
    symbols={
        "n_+,n_-": "the numbers of positive and of negative items",
        "b_i,t_i": "how many negative items score below positive item $i$, and how many tie with it",
        "W,T": "the pairs that the positive item wins, and the pairs that are tied",
    },
    why="Each pair of a positive and a negative item is one equal patch of the unit square. It lies under "
    "the curve if the positive item scores higher.",
    inputs=_scores.INPUTS,
    rules=["A tie between a positive and a negative item counts as half."],
    answers={"auc": "the area under the ROC curve"},
    variables={
        "below": Variable("the number of negative items that score below each positive item", minimum=0),
        "tied": Variable("the number of negative items that tie with each positive item", minimum=0),
        "positives": Variable("the number of positive items", minimum=1),
        "negatives": Variable("the number of negative items", minimum=1),
        "wins_subtotal": Variable(
            "the subtotals of the pairs in which the positive item scores higher", minimum=0
        ),
        "wins": Variable("the number of pairs in which the positive item scores higher", minimum=0),
        "ties_subtotal": Variable("the subtotals of the tied pairs", minimum=0),
        "ties": Variable("the number of pairs in which a positive and a negative item tie", minimum=0),
        "auc": probability(),
    },
    settings=_scores.SETTINGS,
    notes=[
        "Only the order of the scores matters, so AUC does not show whether they are good probabilities.",
        "When positive items are rare, a high AUC can hide low precision. Look at average precision too.",
    ],
    prerequisites=["confusion-matrix", "specificity-mcc"],
    related=["average-precision", "log-loss"],
    solve=solve,
    draw=draw,
    library=Library(
        "scikit-learn",
        "`roc_auc_score` adds up trapezia under the curve, which comes to the same as counting pairs.",
        f"from sklearn import metrics\n{_scores.ACTUAL}auc = metrics.roc_auc_score(actual, scores)",
    ),
    prepare=_scores.prepare,
    display=_scores.display,
)
