"""What the topics about two classes share: which class is positive, and the four counts."""

from collections import Counter
from collections.abc import Sequence

from byhand.author import (
    Board,
    Count,
    Draw,
    Exhibit,
    Givens,
    InputError,
    Label,
    Labels,
    Pairs,
    Run,
    Slips,
    StrayLabel,
    Variable,
    excerpt,
    require_same_length,
)
from byhand.topics.evaluation import _items

COUNTS = ("tp", "fp", "fn", "tn")
POSITIVE = Label("", "the positive class", optional=True)
INPUTS = {
    "tp": Count("TP", "true positives", optional=True),
    "fp": Count("FP", "false positives", optional=True),
    "fn": Count("FN", "false negatives", optional=True),
    "tn": Count("TN", "true negatives", optional=True),
    "y_true": Labels("", "the true labels; in place of the counts", optional=True),
    "y_pred": Labels("", "the predicted labels", optional=True),
    "positive": POSITIVE,
}
VARIABLES = {
    "tp": Variable("the number of true positives", minimum=0, symbol="TP"),
    "fp": Variable("the number of false positives", minimum=0, symbol="FP"),
    "fn": Variable("the number of false negatives", minimum=0, symbol="FN"),
    "tn": Variable("the number of true negatives", minimum=0, symbol="TN"),
}
# The positive and the negative label of each story. Every topic about two classes tells them in this order.
_STORY_CLASSES: tuple[tuple[int | str, int | str], ...] = (
    (1, 0),
    ("spam", "ham"),
    ("disease", "healthy"),
    ("favourable", "critical"),
    ("fraud", "genuine"),
)

_USUAL_PAIRS = (("1", "0"), ("1", "-1"), ("true", "false"), ("yes", "no"), ("positive", "negative"))
_OUTCOMES = {(True, True): "tp", (False, True): "fp", (True, False): "fn", (False, False): "tn"}


def _stray(frequency: Counter[int | str], named: int | str | None) -> StrayLabel:
    """The error for the rarest label. It is never the one named positive, and in a tie not a usual one."""

    def standing(label: int | str) -> tuple[bool, int, bool]:
        word = str(label).casefold()
        is_named = named is not None and word == str(named).casefold()
        return is_named, frequency[label], any(word in pair for pair in _USUAL_PAIRS)

    first, second, *_, stray = sorted(frequency, key=standing, reverse=True)
    return StrayLabel(
        f"{excerpt(stray)} is a third class besides {excerpt(first)} and {excerpt(second)}. "
        "Correct it, or use multiclass-f1.",
        stray,
    )


def positive_class(frequency: Counter[int | str], named: int | str | None) -> int | str:
    """The positive one of at most two classes. It is assumed only for pairs such as 0/1 and yes/no."""
    classes = {str(label).casefold(): label for label in frequency}
    if len(classes) > 2:
        raise _stray(frequency, named)
    usual = [positive for positive, negative in _USUAL_PAIRS if classes.keys() <= {positive, negative}]
    wanted = usual[0] if named is None and usual else str(named).casefold()
    found = " and ".join(map(excerpt, classes.values()))
    if named is None and not usual:
        raise InputError(
            f"Which class is positive? The labels are {found}. Add: positive={next(iter(frequency))}"
        )
    if wanted not in classes and wanted not in usual:
        raise InputError(f"The positive class {excerpt(named)} is not among the labels, which are {found}.")
    absent = 1 if wanted == "1" else wanted
    return classes.get(wanted, absent)


def tally(pairs: Pairs, given: Givens) -> Givens:
    """The four counts, for a table of labels that is too long to show."""
    if any(name in given for name in COUNTS):
        raise InputError("Give either the counts or the labels, not both.")
    frequency: Counter[int | str] = Counter()
    for pair, count in pairs.items():
        for label in pair:
            frequency[label] += count
    positive = positive_class(frequency, given.get("positive"))
    counts = dict.fromkeys(COUNTS, 0)
    for (true, predicted), count in pairs.items():
        counts[_OUTCOMES[true == positive, predicted == positive]] += count
    return {name: data for name, data in given.items() if name != "positive"} | counts


def prepare(given: Givens, needed: Sequence[str] = COUNTS) -> Givens:
    """Check that there are counts or labels, and settle the positive class."""
    if "y_true" not in given and "y_pred" not in given:
        if missing := [name for name in needed if name not in given]:
            raise InputError(f"Give {', '.join(missing)} too, or give the labels y_true and y_pred.")
        if not any([given.get(name) for name in COUNTS]):  # noqa: C419
            raise InputError("All the counts are 0, so there are no examples to evaluate.")
        if "positive" in given:
            raise InputError("positive goes with the labels y_true and y_pred. Counts need none.")
        return given
    if "y_true" not in given or "y_pred" not in given:
        raise InputError("Give both y_true and y_pred.")
    if any(name in given for name in COUNTS):
        raise InputError("Give either the counts or the labels, not both.")
    require_same_length(y_true=given["y_true"], y_pred=given["y_pred"])
    frequency = Counter(given["y_true"] + given["y_pred"])
    return given | {"positive": positive_class(frequency, given.get("positive"))}


def prepare_without_tn(given: Givens) -> Givens:
    """The same, for measures that need no true negatives."""
    return prepare(given, COUNTS[:3])


def display(given: Givens) -> list[Exhibit]:
    """The two lists of labels, side by side."""
    if "y_true" not in given:
        return []
    return [_items.exhibit(given, y_true="True", y_pred="Predicted")]


def outcomes(y_true: Sequence[int | str], y_pred: Sequence[int | str], positive: int | str) -> list[str]:
    """For each item, which of the four counts it adds to."""
    return [
        _OUTCOMES[true == positive, predicted == positive]
        for true, predicted in zip(y_true, y_pred, strict=True)
    ]


def count_labels(y_true, y_pred, positive):
    pairs = [(true == positive, predicted == positive) for true, predicted in zip(y_true, y_pred)]
    hits, false_alarms = pairs.count((True, True)), pairs.count((False, True))
    misses, rejections = pairs.count((True, False)), pairs.count((False, False))
    return hits, false_alarms, misses, rejections


SLIPS: Slips = {
    "swapped-errors": {"(hits, false_alarms, misses, rejections)": "hits, misses, false_alarms, rejections"},
    "other-class": {"(hits, false_alarms, misses, rejections)": "rejections, misses, false_alarms, hits"},
    "all-correct": {"(hits, false_alarms, misses, rejections)": "hits + rejections, false_alarms, misses, 0"},
}


def lay_out_counts(board: Board, run: Run) -> None:
    """The stage that counts the outcomes, if labels were given."""
    if run.y_true:
        board.stage("count")
        board.say("compare", positive=run.positive)
        board.steps(run.tn)


def needs_labels(draw: Draw) -> bool:
    """Whether the inputs that are fixed rule out a draw of counts."""
    return "y_true" in draw.fixed or "y_pred" in draw.fixed or "positive" in draw.fixed


def draw_counts(draw: Draw) -> Givens:
    """Four counts. At `easy`, precision and recall are at least 0.5, and divide by round totals."""
    if needs_labels(draw):
        return draw_labels(draw)
    if draw.difficulty == "easy":
        round_totals = (4, 5, 6, 8, 10, 12, 15, 16, 20, 25)
        predicted, actual, everything = (
            draw.choice(round_totals),
            draw.choice(round_totals),
            draw.choice((20, 25, 30, 40, 50)),
        )
        tp = draw.integer((max(predicted, actual) + 1) // 2, min(predicted, actual) - 1)
        tn = everything - predicted - actual + tp
        draw.require(tn > 0 and tp * everything > predicted * actual)  # better than chance
        return {"tp": tp, "fp": predicted - tp, "fn": actual - tp, "tn": tn}
    right, wrong = (60, 25) if draw.difficulty == "medium" else (400, 120)
    return {
        "tp": draw.integer(5, right),
        "fp": draw.integer(1, wrong),
        "fn": draw.integer(1, wrong),
        "tn": draw.integer(5, 2 * right),
    }


def draw_classes(draw: Draw) -> tuple[int | str, int | str]:
    """The positive and the negative label, to suit the story or the labels that are fixed."""
    known = [*draw.fixed.get("y_true", ()), *draw.fixed.get("y_pred", ())]
    if not known and "positive" not in draw.fixed:
        return _STORY_CLASSES[draw.setting]
    positive = draw.fixed["positive"] if "positive" in draw.fixed else positive_class(Counter(known), None)
    word = str(positive).casefold()
    opposites = [pair[pair[0] == word] for pair in _USUAL_PAIRS if word in pair]
    others = [label for label in known if str(label).casefold() != word]
    return positive, [*others, *opposites, "other"][0]


def draw_labels(draw: Draw) -> Givens:
    """Two lists of labels that mostly agree."""
    if any(name in draw.fixed for name in COUNTS):
        return {name: draw.integer(1, 30) for name in COUNTS}
    classes = draw_classes(draw)
    positive = classes[0]
    first, second = ("y_pred", "y_true") if "y_pred" in draw.fixed else ("y_true", "y_pred")
    labels = draw.fixed.get(first) or [draw.choice(classes) for _ in range(draw.level(8, 12, 20))]
    others = [label if draw.integer(0, 2) else classes[label == positive] for label in labels]
    if first not in draw.fixed:
        pairs = Counter(zip(labels, others, strict=True))
        draw.require(len(pairs) == 4 and 2 * (pairs[classes] + pairs[classes[::-1]]) < len(labels))
    return {first: labels, second: others, "positive": positive}


def as_labels(given: Givens) -> str:
    """Code that leaves `actual`, `predicted` (both 0 or 1) and `weights` for scikit-learn."""
    if given["y_true"] is not None:
        return (
            "actual = [int(label == positive) for label in y_true]\n"
            "predicted = [int(label == positive) for label in y_pred]\n"
            "weights = None\n"
        )
    return (
        "# One item for each outcome, weighted by its count.\n"
        "actual, predicted = [1, 0, 1, 0], [1, 1, 0, 0]\n"
        f"weights = [tp, fp, fn, {'0' if given['tn'] is None else 'tn'}]\n"
    )


def sklearn_zero_division(given: Givens) -> str:
    """The convention as scikit-learn spells it."""
    return 'float("nan")' if given["zero_division"] == "undefined" else str(given["zero_division"])


def sklearn_preamble(given: Givens) -> str:
    """Code that imports `metrics`, and leaves the labels and the `options` of its scoring functions."""
    options = f"options = dict(sample_weight=weights, zero_division={sklearn_zero_division(given)})\n"
    return f"from sklearn import metrics\n{as_labels(given)}{options}"
