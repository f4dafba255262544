"""Agreement between two raters, beyond what chance would give."""

from functools import partial

from byhand.author import (
    ZERO_DIVISION,
    Board,
    Draw,
    Givens,
    Labels,
    Library,
    Only,
    Run,
    Slips,
    Variable,
    options,
    probability,
    topic_from,
)
from byhand.topics.evaluation import _classes
from byhand.topics.evaluation._classes import count_pairs

CORNER = "Rater A ↓ Rater B →"


def cohens_kappa(y_true, y_pred, matrix, labels, marginals):
    if matrix is None:
        matrix = count_pairs(y_true, y_pred, labels)
    rater_a = [sum(row) for row in matrix]
    rater_b = [sum(column) for column in zip(*matrix)]
    items = sum(rater_a)
    observed = sum(row[c] for c, row in enumerate(matrix)) / items
    if marginals == "per-rater":
        expected = sum(a * b for a, b in zip(rater_a, rater_b)) / items**2
    else:
        expected = sum(((a + b) / (2 * items)) ** 2 for a, b in zip(rater_a, rater_b))
    kappa = (observed - expected) / (1 - expected)
    return observed, expected, kappa


PER_RATER = "sum(a * b for a, b in zip(rater_a, rater_b)) / items**2"
POOLED = "sum(((a + b) / (2 * items)) ** 2 for a, b in zip(rater_a, rater_b))"
SLIPS: Slips = {
    "first-class": "observed = matrix[0][0] / items",
    "equally-likely": "expected = 1 / len(matrix)",
    "pooled": {PER_RATER: POOLED},
    "per-rater": {POOLED: PER_RATER},
    "no-division": "kappa = observed - expected",
    "observed-below": {"1 - expected": "1 - observed"},
}


def layout(board: Board, run: Run) -> None:
    _classes.lay_out_counts(board, run, CORNER)
    board.stage("totals")
    board.say("rows-and-columns")
    board.table("", ["Class", "Rater A", "Rater B"], [*zip(map(str, run.labels), run.rater_a, run.rater_b)])
    board.steps(run.items)
    board.stage("observed")
    board.say("diagonal")
    board.steps(run.observed)
    board.stage("expected")
    board.say(run.marginals)
    board.steps(run.expected)
    board.stage("kappa", run.kappa)
    if run.expected != 1:
        verdict = "above" if run.kappa > 0 else "below" if run.kappa < 0 else "zero"
        board.note(verdict, observed=run.observed, expected=run.expected)


NAMES = (
    ("X", "Y", "Z"),
    ("positive", "negative", "neutral"),
    ("normal", "abnormal", "unclear"),
    ("pass", "fail", "resit"),
)


def draw(draw: Draw) -> Givens:
    """Raters who beat chance. Two classes share a round number of items, so the agreements are short."""
    size, agreeing, differing = draw.level(
        (2, range(3, 26), range(1, 9)), (2, range(10, 91), range(2, 26)), (3, range(15, 91), range(1, 16))
    )
    given = _classes.draw_givens(draw, NAMES[draw.setting], size, agreeing, differing)
    if len(given.get("matrix", ())) == 2:
        (both, only_a), (only_b, _) = given["matrix"]
        totals = draw.level((20, 25, 40, 50), (80, 100, 200), (250, 400, 500))
        neither = given["matrix"][1][1] = draw.choice(totals) - both - only_a - only_b
        draw.require(neither > 2 and both * neither > 2 * only_a * only_b)
    return given


def library(given: Givens) -> Library:
    pooling = (
        "# Counting each item both ways round pools the raters' shares.\n"
        "first, second, weights = first + second, second + first, weights and weights * 2\n"
    )
    if given["matrix"] is None:
        one_class = len({*given["y_true"], *given["y_pred"]}) == 1
    else:
        one_class = sum(map(sum, given["matrix"])) in (row[i] for i, row in enumerate(given["matrix"]))
    return Library(
        "scikit-learn",
        "`cohen_kappa_score` uses each rater's own shares of the classes.",
        "from sklearn import metrics\n"
        + _classes.as_labels(given)
        + pooling * (given["marginals"] == "pooled")
        + "options = dict(labels=labels, sample_weight=weights)\n"
        "shares = metrics.confusion_matrix(first, second, normalize='all', **options)\n"
        "observed, expected = shares.trace(), shares.sum(axis=0) @ shares.sum(axis=1)\n"
        "kappa = metrics.cohen_kappa_score(first, second, **options)",
        "When both raters use one and the same class, scikit-learn leaves kappa undefined." * one_class,
    )


TOPIC = topic_from(
    cohens_kappa,
    area="evaluation",
    inputs={
        "y_true": Labels("", "rater A's labels", optional=True),
        "y_pred": Labels("", "rater B's labels", optional=True),
        "matrix": _classes.matrix_input("the counts; rater A in the rows, in place of the two lists"),
        "labels": _classes.LABELS,
    },
    conventions={"marginals": options("per-rater", "pooled"), "zero_division": ZERO_DIVISION},
    variables={
        "cell": Variable("the table of counts for each pair of labels", 0, symbol="n", axes=_classes.AXES),
        "rater_a": Variable("rater A's total for each class", 0, symbol="a", axes=("labels",)),
        "rater_b": Variable("rater B's total for each class", 0, symbol="b", axes=("labels",)),
        "items": Variable("the number of items", minimum=1, symbol="N"),
        "observed": probability(symbol="p_o"),
        "expected": probability(symbol="p_e"),
        "kappa": Variable(minimum=-1, maximum=1, symbol=r"\kappa"),
    },
    answers={
        "observed": "the observed agreement",
        "expected": "the agreement expected by chance",
        "kappa": "kappa",
    },
    formulas=[
        r"p_o=\frac{\sum_c n_{c,c}}{N}",
        Only("marginals", "per-rater", r"p_e=\frac{\sum_c a_cb_c}{N^2}"),
        Only("marginals", "pooled", r"p_e=\sum_c\left(\frac{a_c+b_c}{2N}\right)^2"),
        r"\kappa=\frac{p_o-p_e}{1-p_e}",
    ],
    slips=SLIPS,
    layout=layout,
    draw=draw,
    library=library,
    prepare=_classes.prepare,
    tally=_classes.tally,
    display=partial(_classes.display, corner=CORNER, y_true="Rater A", y_pred="Rater B"),
    prerequisites=["confusion-matrix", "accuracy"],
    related=["specificity-mcc", "multiclass-f1"],
)
