"""Precision, recall and F1 for each class, and their averages."""

from statistics import mean

from byhand.author import (
    ZERO_DIVISION,
    Board,
    Draw,
    Exhibit,
    Givens,
    Labels,
    Library,
    Math,
    Only,
    Run,
    Slips,
    Special,
    Variable,
    options,
    probability,
    topic_from,
)
from byhand.topics.evaluation import _binary, _classes
from byhand.topics.evaluation._classes import count_pairs

CORNERS = {"true": "True ↓ Predicted →", "predicted": "Predicted ↓ True →"}
BY_CLASS = ("labels",)


def multiclass_f1(y_true, y_pred, matrix, labels, rows, macro):
    if matrix is None:
        matrix = (
            count_pairs(y_true, y_pred, labels) if rows == "true" else count_pairs(y_pred, y_true, labels)
        )
    by_true, by_predicted = (matrix, zip(*matrix)) if rows == "true" else (zip(*matrix), matrix)
    right = [row[c] for c, row in enumerate(matrix)]
    support = [sum(counts) for counts in by_true]
    predictions = [sum(counts) for counts in by_predicted]
    precision = [n / m for n, m in zip(right, predictions)]
    recall = [n / t for n, t in zip(right, support)]
    f1 = [2 * p * r / (p + r) for p, r in zip(precision, recall)]
    macro_precision = mean(precision)
    macro_recall = mean(recall)
    if macro == "mean-of-f1":
        macro_f1 = mean(f1)
    else:
        macro_f1 = 2 * macro_precision * macro_recall / (macro_precision + macro_recall)
    items = sum(support)
    micro_f1 = sum(right) / items
    weighted_f1 = sum(t * f for t, f in zip(support, f1) if t) / items
    precision_of, recall_of, f1_of = (dict(zip(labels, scores)) for scores in (precision, recall, f1))
    return {
        "precision": precision_of,
        "recall": recall_of,
        "f1": f1_of,
        "macro_precision": macro_precision,
        "macro_recall": macro_recall,
        "macro_f1": macro_f1,
        "micro_f1": micro_f1,
        "weighted_f1": weighted_f1,
    }


OF_MEANS = "2 * macro_precision * macro_recall / (macro_precision + macro_recall)"
SLIPS: Slips = {
    "swapped-axes": {"by_true": "by_predicted", "by_predicted": "by_true"},
    "by-size": "; ".join(
        f"macro_{score} = sum(t * x for t, x in zip(support, {score})) / sum(support)"
        for score in ("precision", "recall", "f1")
    ),
    "arithmetic-mean": "macro_f1 = (macro_precision + macro_recall) / 2",
    "no-factor-2": {"2 * p": "p", "2 * macro_precision": "macro_precision"},
    "f1-of-means": {"mean(f1)": OF_MEANS},
    "mean-of-f1": {OF_MEANS: "mean(f1)"},
    "micro-as-mean": "micro_f1 = mean(f1)",
    "unweighted": "weighted_f1 = mean(f1)",
}
FROM_COUNTS = """f1 = [
    2 * p * r / (p + r) if n else 2 * n / (t + m)
    for p, r, n, t, m in zip(precision, recall, right, support, predictions)
]"""


def has_zero_means(run: Run) -> bool:
    return bool(run.macro == "f1-of-means" and run.macro_precision.value == run.macro_recall.value == 0)


def layout(board: Board, run: Run) -> None:
    _classes.lay_out_counts(board, run, CORNERS[run.rows])
    board.stage("totals")
    board.figure(lambda: _classes.heat_map(run.labels, run.matrix, transposed=run.rows == "predicted"))
    board.say(f"rows-{run.rows}")
    board.steps(run.predictions)
    board.stage("by-class")
    if not all(run.right):
        board.say("from-counts")
    columns = (run.right, run.support, run.predictions, run.precision, run.recall, run.f1)
    header = ["Class", *map(Math, ("n_{c,c}", "t_c", "m_c")), "Precision", "Recall", "F1"]
    board.table("", header, [*zip(map(str, run.labels), *columns)])
    board.stage("macro", run.macro_recall)
    if has_zero_means(run):
        board.say("zero-means")
    board.steps(run.macro_f1)
    board.stage("micro")
    board.say("pool")
    board.steps(run.micro_f1)
    board.stage("weighted", run.weighted_f1)


def display(given: Givens) -> list[Exhibit]:
    return _classes.display(given, CORNERS[given["rows"]], y_true="True", y_pred="Predicted")


NAMES = (
    ("A", "B", "C", "D", "E", "F"),
    ("cat", "dog", "fox", "owl", "hare", "deer"),
    ("sport", "politics", "science", "arts", "travel", "business"),
    ("noun", "verb", "adjective", "adverb", "pronoun", "numeral"),
)


def draw(draw: Draw) -> Givens:
    size, right, wrong = draw.level(
        (3, range(2, 7), range(3)), (3, range(8, 41), range(10)), (4, range(20, 121), range(25))
    )
    return _classes.draw_givens(draw, NAMES[draw.setting], size, right, wrong)


def library(given: Givens) -> Library:
    of_means = given["macro"] == "f1-of-means"
    return Library(
        "scikit-learn",
        "`precision_recall_fscore_support` gives the scores of each class. Its own `average='macro'` is "
        "always the mean of the classes' F1 scores.",
        "from sklearn import metrics\n"
        + "from scipy import stats\n" * of_means
        + _classes.as_labels(given)
        + "options = dict(labels=labels, sample_weight=weights, "
        f"zero_division={_binary.sklearn_zero_division(given)})\n"
        "*scores, _ = metrics.precision_recall_fscore_support(first, second, **options)\n"
        "precision, recall, f1 = (dict(zip(labels, values)) for values in scores)\n"
        "macro_precision, macro_recall, macro_f1 = (values.mean() for values in scores)\n"
        + "macro_f1 = stats.hmean([macro_precision, macro_recall])\n"
        * of_means
        + "micro_f1 = metrics.f1_score(first, second, average='micro', **options)\n"
        "weighted_f1 = metrics.f1_score(first, second, average='weighted', **options)",
    )


TOPIC = topic_from(
    multiclass_f1,
    area="evaluation",
    inputs={
        "y_true": Labels("", "the true labels", optional=True),
        "y_pred": Labels("", "the predicted labels", optional=True),
        "matrix": _classes.matrix_input("the confusion matrix; in place of the two lists"),
        "labels": _classes.LABELS,
    },
    conventions={
        "rows": options("true", "predicted"),
        "macro": options("mean-of-f1", "f1-of-means"),
        "zero_division": ZERO_DIVISION,
    },
    variables={
        "cell": Variable("the confusion matrix", 0, symbol="n", axes=_classes.AXES),
        "support": Variable("the number of true items in each class", 0, symbol="t", axes=BY_CLASS),
        "predictions": Variable("the number of predictions of each class", 0, symbol="m", axes=BY_CLASS),
        "precision": probability(symbol="P", axes=BY_CLASS),
        "recall": probability(symbol="R", axes=BY_CLASS),
        "f1": probability(symbol="F", axes=BY_CLASS),
        "macro_precision": probability(symbol=r"P_\text{macro}"),
        "macro_recall": probability(symbol=r"R_\text{macro}"),
        "macro_f1": probability(symbol=r"F_\text{macro}"),
        "items": Variable("the number of items", minimum=1, symbol="N"),
        "micro_f1": probability(symbol=r"F_\text{micro}"),
        "weighted_f1": probability(symbol=r"F_\text{weighted}"),
    },
    answers={
        "precision": "precision by class",
        "recall": "recall by class",
        "f1": "F1 by class",
        "macro_precision": "macro precision",
        "macro_recall": "macro recall",
        "macro_f1": "macro F1",
        "micro_f1": "micro F1",
        "weighted_f1": "weighted F1",
    },
    ask=["precision", "recall", "f1", "macro_f1", "micro_f1", "weighted_f1"],
    formulas=[
        r"P_c=\frac{n_{c,c}}{m_c},\quad R_c=\frac{n_{c,c}}{t_c},\quad F_c=\frac{2P_cR_c}{P_c+R_c}",
        r"P_\text{macro}=\operatorname{mean}_c P_c,\quad R_\text{macro}=\operatorname{mean}_c R_c",
        Only("macro", "mean-of-f1", r"F_\text{macro}=\operatorname{mean}_c F_c"),
        Only(
            "macro",
            "f1-of-means",
            r"F_\text{macro}=\frac{2P_\text{macro}R_\text{macro}}{P_\text{macro}+R_\text{macro}}",
        ),
        r"F_\text{micro}=\frac{1}{N}\sum_c n_{c,c},\quad F_\text{weighted}=\frac{1}{N}\sum_c t_cF_c",
    ],
    slips=SLIPS,
    special=[
        Special(lambda run: not all(run.right), FROM_COUNTS),
        Special(has_zero_means, {OF_MEANS: "macro_precision"}),
    ],
    layout=layout,
    draw=draw,
    library=library,
    prepare=_classes.prepare,
    tally=_classes.tally,
    display=display,
    prerequisites=["confusion-matrix", "precision-recall-f1"],
    related=["accuracy", "cohens-kappa"],
)
