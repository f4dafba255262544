"""The four outcomes of a binary classifier."""

from dataclasses import replace

from byhand.author import Board, Draw, Exhibit, Givens, Library, Math, Run, Variable, numbered, topic_from
from byhand.topics.evaluation import _binary, _classes
from byhand.topics.evaluation._binary import count_labels

MOST_ITEMS = 20  # so that the table and its answer boxes share a page


def confusion_matrix(tp, fp, fn, tn, y_true, y_pred, positive):
    if y_true is not None:
        tp, fp, fn, tn = count_labels(y_true, y_pred, positive)
    items = tp + fp + fn + tn
    return tp, fp, fn, tn


def layout(board: Board, run: Run) -> None:
    yes, no = "positive", "negative"
    if run.y_true:
        yes, no = run.positive, next((x for x in run.y_true + run.y_pred if x != run.positive), "other")
        board.stage("name")
        board.say("compare", positive=yes)
        outcomes = map(str.upper, _binary.outcomes(run.y_true, run.y_pred, yes))
        board.table("", ["Item", "True", "Predicted", "Outcome"], numbered(run.y_true, run.y_pred, outcomes))
        board.stage("count", run.tn)
    board.stage("matrix")
    rows = [
        [f"True: {yes}", Math(f"TP={run.tp}"), Math(f"FN={run.fn}")],
        [f"True: {no}", Math(f"FP={run.fp}"), Math(f"TN={run.tn}")],
    ]
    board.table("", ["", f"Predicted: {yes}", f"Predicted: {no}"], rows)
    board.figure(lambda: _classes.heat_map((yes, no), ((run.tp, run.fn), (run.fp, run.tn))))
    board.say("check")
    board.steps(run.items)
    if run.fp != run.fn:
        board.note("false-alarms" if run.fp > run.fn else "misses", fp=run.fp, fn=run.fn)


def draw(draw: Draw) -> Givens:
    """The counts are drawn first, as those of random labels would be much the same on every paper."""
    if draw.fixed.keys() - {"positive"}:
        return _binary.draw_labels(draw)
    yes, no = _binary.draw_classes(draw)
    tp, tn = draw.sample(draw.level(range(1, 9), range(1, 13), range(3, 12)), 2)
    fp, fn = draw.sample(draw.level(range(1, 7), range(1, 10), range(2, 8)), 2)
    draw.require(tp * tn > fp * fn and tp + fp + fn + tn <= MOST_ITEMS)  # better than chance
    pairs = draw.shuffled([(yes, yes)] * tp + [(no, yes)] * fp + [(yes, no)] * fn + [(no, no)] * tn)
    y_true, y_pred = map(list, zip(*pairs, strict=True))
    return {"y_true": y_true, "y_pred": y_pred, "positive": yes}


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


TOPIC = topic_from(
    confusion_matrix,
    area="evaluation",
    shared=["_binary.md"],
    inputs=_binary.INPUTS,
    variables={name: replace(count, title="Read off the counts") for name, count in _binary.VARIABLES.items()}
    | {"items": Variable("the number of items", minimum=1, symbol="N")},
    answers={"tp": "TP", "fp": "FP", "fn": "FN", "tn": "TN"},
    formulas=[r"\begin{bmatrix}TP&FN\\ FP&TN\end{bmatrix},\quad N=TP+FP+FN+TN"],
    slips=_binary.SLIPS,
    layout=layout,
    draw=draw,
    library=library,
    prepare=_binary.prepare,
    tally=_binary.tally,
    display=display,
    related=["accuracy", "precision-recall-f1", "specificity-mcc", "multiclass-f1"],
)
