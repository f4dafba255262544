"""The four outcomes of a binary classifier."""

from typing import Any

from byhand.author import (
    Answers,
    Exhibit,
    Expr,
    Givens,
    Library,
    Math,
    Topic,
    Variable,
    Work,
    numbered,
    total,
)
from byhand.topics.evaluation import _binary, _classes


def solve(work: Work, **data: Any) -> Answers:
    y_true, y_pred, positive = data["y_true"], data["y_pred"], data["positive"]
    if y_true is None:
        tp, fp, fn, tn = (data[name] for name in _binary.COUNTS)
        classes = ("positive", "negative")
    else:
        work.begin("Tally the items")
        work.say(_binary.COMPARE, positive=positive)
        found = _binary.outcomes(y_true, y_pred, positive)
        rows = numbered(y_true, y_pred, [outcome.upper() for outcome in found])
        work.table("", ["Item", "True", "Predicted", "Outcome"], rows)
        work.begin("Count each outcome")
        tp, fp, fn, tn = _binary.count_outcomes(work, found)
        classes = (str(positive), str(next((x for x in y_true + y_pred if x != positive), "other")))

    work.begin("Fill in the matrix")
    cells = ((tp, fn), (fp, tn))
    work.table(
        "",
        ["", *(f"Predicted: {name}" for name in classes)],
        [[f"True: {name}", *map(_named, row)] for name, row in zip(classes, cells, strict=True)],
    )
    work.figure(lambda: _classes.heat_map(classes, cells))
    work.say("As a check, the four cells add up to the number of items.")
    work.step("items", "N", total([tp, fp, fn, tn]))
    if fp.value != fn.value:
        work.note(_COMMONER_ERROR[fp.value > fn.value], fp=fp, fn=fn)
    return {"tp": tp, "fp": fp, "fn": fn, "tn": tn}


_COMMONER_ERROR = {
    True: "This classifier raises more false alarms ({fp}) than it misses positive items ({fn}).",
    False: "This classifier misses more positive items ({fn}) than it raises false alarms ({fp}).",
}


def _named(count: Expr) -> Math:
    return Math(f"{count.leaves[0].symbol}={count.value}")


def display(given: Givens) -> list[Exhibit]:
    if "y_true" in given:
        return _binary.display(given)
    yes, no = "positive", "negative"
    rows = [[no, no, given["tn"]], [no, yes, given["fp"]], [yes, no, given["fn"]], [yes, yes, given["tp"]]]
    return [Exhibit(_binary.COUNTS, "", ("True", "Predicted", "Items"), rows)]


def library(given: Givens) -> Library:
    return Library(
        "scikit-learn",
        "`confusion_matrix` also puts the true class in the rows, but it lists the negative class first, "
        "so its top left cell is TN.",
        "from sklearn import metrics\n"
        + _binary.as_labels(given)
        + "matrix = metrics.confusion_matrix(actual, predicted, labels=[0, 1], sample_weight=weights)\n"
        "(tn, fp), (fn, tp) = matrix",
    )


TOPIC = Topic(
    id="confusion-matrix",
    area="evaluation",
    title="The confusion matrix",
    task="count a classifier's outcomes",
    explanation="""
        With two classes, one is called **positive**: the one that we are looking for, such as spam or a
        disease. Each prediction then has one of four outcomes, and the **confusion matrix** counts them.

        Read an outcome's name backwards. The second word is what the classifier said, and the first is
        whether it was right. So a **false positive** is a false alarm, and a **false negative** is a miss.
    """,
    formulas=[r"\begin{bmatrix}TP&FN\\ FP&TN\end{bmatrix},\quad N=TP+FP+FN+TN"],
    symbols=_binary.SYMBOLS | {"N": "the number of items"},
    why="Each item has one true class and one predicted class, so it falls in exactly one cell. Rows are "
    "the true classes and columns the predicted ones, with the positive class first.",
    inputs=_binary.INPUTS,
    answers={"tp": "TP", "fp": "FP", "fn": "FN", "tn": "TN"},
    variables={**_binary.VARIABLES, "items": Variable("the number of items", minimum=1)},
    settings=[
        "A binary classifier is tested on the items below.",
        "A spam filter is tested on the e-mails below, with spam as the positive class.",
        "A screening test is checked against each patient's diagnosis, with disease as the positive class.",
        "A sentiment model marks the reviews below as favourable (the positive class) or critical.",
        "A bank audits its fraud detector on the card payments below, with fraud as the positive class.",
    ],
    notes=[
        "Books and libraries differ on which axis is the true class and which class comes first. "
        "Read the labels of a matrix before its numbers.",
        "Taking the other class as positive swaps TP with TN, and FP with FN.",
    ],
    related=["accuracy", "precision-recall-f1", "specificity-mcc", "multiclass-f1"],
    solve=solve,
    draw=_binary.draw_labels,
    library=library,
    prepare=_binary.prepare,
    tally=_binary.tally,
    display=display,
)
