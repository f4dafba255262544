"""The share of predictions that are right."""

from typing import Any

from byhand.author import Answers, Draw, Givens, Library, Topic, Variable, Work, probability, total
from byhand.topics.evaluation import _binary


def solve(work: Work, **data: Any) -> Answers:
    tp, fp, fn, tn = _binary.counts(work, data, symmetric=True)
    n = work.step("items", "N", total([tp, fp, fn, tn]), title="Count the items")
    slips = {
        "left the true negatives out of the correct predictions": tp / n,
        "divided by the positive predictions, which gives precision": tp / (tp + fp),
        "counted the wrong predictions in place of the right ones": (fp + fn) / n,
    }
    accuracy = work.step("accuracy", "A", (tp + tn) / n, title="Accuracy", slips=slips)
    slips = {"counted only the false positives as errors": fp / n}
    error_rate = work.step("error_rate", "E", 1 - accuracy, title="Error rate", slips=slips)

    larger_class = max(tp.value + fn.value, fp.value + tn.value)
    if larger_class >= tp.value + tn.value:
        work.note(
            "Always predicting the commoner class would get {larger} of the {n} items right, so this "
            "classifier is no more accurate than that.",
            larger=larger_class,
            n=n,
        )
    return {"accuracy": accuracy, "error_rate": error_rate}


def draw(draw: Draw) -> Givens:
    if draw.difficulty != "easy" or _binary.needs_labels(draw):
        return _binary.draw_counts(draw)
    items = draw.choice((20, 25, 40, 50, 100))
    fp, fn = draw.integer(1, items // 5), draw.integer(1, items // 5)
    tp = draw.integer(3, items - fp - fn - 3)
    return {"tp": tp, "fp": fp, "fn": fn, "tn": items - tp - fp - fn}


def library(given: Givens) -> Library:
    return Library(
        "scikit-learn",
        "`accuracy_score` is the share of labels that match, and `zero_one_loss` the share that do not.",
        "from sklearn import metrics\n"
        + _binary.as_labels(given)
        + "accuracy = metrics.accuracy_score(actual, predicted, sample_weight=weights)\n"
        "error_rate = metrics.zero_one_loss(actual, predicted, sample_weight=weights)",
    )


TOPIC = Topic(
    id="accuracy",
    area="evaluation",
    title="Accuracy and error rate",
    task="find how often a classifier is right",
    explanation="""
        **Accuracy** is the share of all predictions that are right. There are two ways to be right: a true
        positive and a true negative. The **error rate** is the share that are wrong, so the two add up to 1.

        Accuracy misleads when one class is rare. If 1 patient in 100 is ill, a test that calls everyone
        healthy has an accuracy of 0.99 and finds nobody.
    """,
    formulas=[r"N=TP+FP+FN+TN", r"A=\frac{TP+TN}{N},\quad E=1-A"],
    symbols=_binary.SYMBOLS | {"N": "the number of items", "A,E": "the accuracy and the error rate"},
    why="Every item counts the same, whichever class it belongs to, and every prediction is right or wrong.",
    inputs=_binary.INPUTS,
    answers={"accuracy": "the accuracy", "error_rate": "the error rate"},
    variables={
        **_binary.VARIABLES,
        "items": Variable("the number of items", minimum=1),
        "accuracy": probability(),
        "error_rate": probability(),
    },
    settings=_binary.SETTINGS,
    notes=[
        r"Check the error rate by counting the mistakes: it is also $\frac{FP+FN}{N}$.",
        "Accuracy does not depend on which class is called positive.",
    ],
    prerequisites=["confusion-matrix"],
    related=["precision-recall-f1", "specificity-mcc", "cohens-kappa"],
    solve=solve,
    draw=draw,
    library=library,
    prepare=_binary.prepare,
    tally=_binary.tally,
    display=_binary.display,
)
