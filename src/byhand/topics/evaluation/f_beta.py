"""The weighted harmonic mean of precision and recall."""

from byhand.author import (
    ZERO_DIVISION,
    Board,
    Draw,
    Givens,
    Library,
    Number,
    Run,
    Slips,
    Special,
    probability,
    topic_from,
)
from byhand.topics.evaluation import _binary
from byhand.topics.evaluation._binary import count_labels


def f_beta_score(tp, fp, fn, y_true, y_pred, positive, beta):
    if y_true is not None:
        tp, fp, fn, tn = count_labels(y_true, y_pred, positive)  # noqa: RUF059
    precision = tp / (tp + fp)
    recall = tp / (tp + fn)
    f_beta = (1 + beta**2) * precision * recall / (beta**2 * precision + recall)
    return f_beta


SLIPS: Slips = {
    "swapped-measures": "precision = tp / (tp + fn); recall = tp / (tp + fp)",
    "no-first-factor": {"(1 + beta**2) * precision": "precision"},
    "not-squared": {"beta**2": "beta"},
    "wrong-term": {"beta**2 * precision + recall": "precision + beta**2 * recall"},
    "no-beta": {"(1 + beta**2) * precision": "2 * precision", "beta**2 * precision": "precision"},
}
FROM_COUNTS = "f_beta = (1 + beta**2) * tp / ((1 + beta**2) * tp + beta**2 * fn + fp)"


def layout(board: Board, run: Run) -> None:
    _binary.lay_out_counts(board, run)
    board.stage("precision", run.precision)
    board.stage("recall", run.recall)
    board.stage("f-beta")
    if not run.tp:
        board.say("from-counts")
    elif run.beta != 1 and run.precision != run.recall:
        board.note("nearer-recall" if run.beta > 1 else "nearer-precision", score=run.f_beta)
    board.steps(run.f_beta)


def draw(draw: Draw) -> Givens:
    """A spam filter fears false alarms, and tests for disease and fraud fear misses."""
    low, high = draw.level(((0.5,), (2, 3)), ((0.5,), (2, 3)), ((0.25, 0.5), (1.5, 2.5, 4)))
    betas = {"spam": low, "screening": high, "fraud": high}.get(draw.story, low + high)
    beta = draw.fixed.get("beta", draw.choice(betas))
    if not any((beta > 1) == (usual > 1) for usual in betas):  # a fixed beta goes against the story
        draw.story = "plain"
    counts = {name: data for name, data in _binary.draw_counts(draw).items() if name != "tn"}
    return counts | {"beta": beta}


def library(given: Givens) -> Library:
    return Library(
        "scikit-learn",
        "`fbeta_score` takes the true and the predicted labels, and treats the label 1 as positive.",
        _binary.sklearn_preamble(given)
        + "f_beta = metrics.fbeta_score(actual, predicted, beta=beta, **options)",
    )


TOPIC = topic_from(
    f_beta_score,
    area="evaluation",
    shared=["_binary.md"],
    inputs=_binary.INPUTS | {"beta": Number(r"\beta", "the recall weight", minimum=0, maximum=1000)},
    conventions={"zero_division": ZERO_DIVISION},
    variables=_binary.VARIABLES
    | {
        "precision": probability("the precision", symbol="P", asked=True),
        "recall": probability("the recall", symbol="R", asked=True),
        "f_beta": probability(symbol=r"F_\beta"),
    },
    answers={"f_beta": "the F-beta score"},
    formulas=[
        r"P=\frac{TP}{TP+FP},\quad R=\frac{TP}{TP+FN}",
        r"F_\beta=\frac{(1+\beta^2)PR}{\beta^2P+R}=\frac{(1+\beta^2)TP}{(1+\beta^2)TP+\beta^2FN+FP}",
    ],
    slips=_binary.SLIPS | SLIPS,
    special=[Special(lambda run: not run.tp, FROM_COUNTS)],
    layout=layout,
    draw=draw,
    library=library,
    prepare=_binary.prepare_without_tn,
    tally=_binary.tally,
    display=_binary.display,
    prerequisites=["precision-recall-f1"],
    related=["specificity-mcc", "multiclass-f1", "average-precision"],
)
