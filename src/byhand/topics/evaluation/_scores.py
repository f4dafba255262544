"""What the topics about a binary classifier's scores share."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from byhand.author import (
    Draw,
    Exhibit,
    Expr,
    Givens,
    Labels,
    Vector,
    fraction,
    require_same_length,
)
from byhand.topics.evaluation import _binary, _items

TRUE_LABELS = Labels("", "the true labels")
INPUTS = {"y_true": TRUE_LABELS, "scores": Vector("s", "the scores"), "positive": _binary.POSITIVE}
SETTINGS = (
    "A binary classifier gives each item a score. A higher score points to the positive class.",
    "A spam filter scores each e-mail. A higher score points to spam, the positive class.",
    "A screening test scores each patient. A higher score points to disease, the positive class.",
    "A sentiment model scores each review. A higher score points to favourable, the positive class.",
    "A bank's detector scores each card payment. A higher score points to fraud, the positive class.",
)
ACTUAL = "actual = [int(label == positive) for label in y_true]\n"
MOST_DOTS = 30


class Threshold(NamedTuple):
    """The items that share one score, by position from 1, and the counts if all down to them are flagged."""

    score: Expr
    positives: list[int]
    negatives: list[int]
    tp: int
    fp: int


def prepare(given: Givens) -> Givens:
    """Check that the labels pair up with the numbers, and settle the positive class."""
    require_same_length(**{name: data for name, data in given.items() if isinstance(data, list)})
    return given | {"positive": _binary.positive_class(Counter(given["y_true"]), given.get("positive"))}


def display(given: Givens) -> list[Exhibit]:
    """The labels beside the scores."""
    return [_items.exhibit(given, y_true="True label", scores="Score")]


def thresholds(y_true: Sequence[int | str], scores: Sequence[Expr], positive: int | str) -> list[Threshold]:
    """Each distinct score, from the highest down."""
    order = sorted(range(1, len(scores) + 1), key=lambda item: -scores[item - 1].value)
    found = []
    tp = fp = 0
    for _, group in groupby(order, key=lambda item: scores[item - 1].value):
        items = list(group)
        positives = [item for item in items if y_true[item - 1] == positive]
        negatives = [item for item in items if y_true[item - 1] != positive]
        tp, fp = tp + len(positives), fp + len(negatives)
        found.append(Threshold(scores[items[0] - 1], positives, negatives, tp, fp))
    return found


def draw_items(draw: Draw, name: str, size: int, scale: int, ties: int = 0) -> Givens:
    """Labels, and under `name` multiples of 1/scale that tend to be higher for the positive items.

    Half of the items are positive, and `ties` of those share a number with a negative item.
    """
    positive, negative = _binary.draw_classes(draw)
    size = draw.length("y_true", name, otherwise=size)
    halves = [positive, negative] * size
    y_true = draw.fixed.get("y_true") or draw.shuffled(halves[:size])
    is_positive = [str(label).casefold() == str(positive).casefold() for label in y_true]
    while scale <= size:
        scale *= 10
    merit = [draw.integer(0, 1000) + 300 * flag for flag in is_positive]
    order = sorted(range(size), key=merit.__getitem__)
    numbers = dict(zip(order, sorted(draw.sample(range(1, scale), size)), strict=True))
    pairs = zip(*([i for i in range(size) if is_positive[i] == flag] for flag in (True, False)), strict=False)
    for one, other in list(pairs)[:ties]:
        numbers[other] = numbers[one]
    return {"y_true": y_true, name: [fraction(numbers[i], scale) for i in range(size)], "positive": positive}
