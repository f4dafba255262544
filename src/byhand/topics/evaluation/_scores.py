"""What the topics about a binary classifier's scores share."""

from collections import Counter

from byhand.author import Draw, Exhibit, Givens, Labels, Vector, fraction, require_same_length
from byhand.topics.evaluation import _binary, _items

TRUE_LABELS = Labels("", "the true labels")
INPUTS = {"y_true": TRUE_LABELS, "scores": Vector("s", "the scores"), "positive": _binary.POSITIVE}
ACTUAL = "actual = [int(label == positive) for label in y_true]\n"
MOST_DOTS = 30


def sweep(y_true, scores, positive):
    # Each distinct score from the highest down, with the positive and the negative items that reach it.
    ranked = sorted(zip(scores, y_true), key=lambda item: item[0], reverse=True)
    rows, hits = [], 0
    for seen, (score, label) in enumerate(ranked, 1):
        hits += label == positive
        if seen == len(ranked) or ranked[seen][0] < score:
            rows.append((score, hits, seen - hits))
    return rows


def prepare(given: Givens) -> Givens:
    """Check that the labels pair up with the numbers, and settle the positive class."""
    require_same_length(**{name: data for name, data in given.items() if isinstance(data, list)})
    return given | {"positive": _binary.positive_class(Counter(given["y_true"]), given.get("positive"))}


def display(given: Givens) -> list[Exhibit]:
    """The labels beside the scores."""
    return [_items.exhibit(given, y_true="True label", scores="Score")]


def draw_items(draw: Draw, name: str, size: int, scale: int, ties: int = 0) -> Givens:
    """Labels, and under `name` multiples of 1/scale that tend to be higher for the positive items.

    From a third to just over half of the items are positive, and `ties` of those share a number
    with a negative item.
    """
    positive, negative = _binary.draw_classes(draw)
    size = draw.length("y_true", name, otherwise=size)
    count = draw.integer((size + 2) // 3, size // 2 + 1)
    y_true = draw.fixed.get("y_true") or draw.shuffled([positive] * count + [negative] * (size - count))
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
