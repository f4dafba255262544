"""What the topics about any number of classes share: a square matrix of counts, given or counted."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from byhand.author import (
    Board,
    Draw,
    Exhibit,
    Expr,
    Givens,
    HeatMap,
    InputError,
    Labels,
    Matrix,
    Pairs,
    Run,
    StrayLabel,
    excerpt,
    require_same_length,
)
from byhand.topics.evaluation import _items

MOST_CLASSES = 100
AXES = ("labels", "labels")
LABELS = Labels("", "the classes; in the order of the matrix", optional=True, longest=MOST_CLASSES)

_NOT_BOTH = "Give either the matrix or the labels y_true and y_pred, not both."


def matrix_input(about: str) -> Matrix:
    """The input for a square matrix of counts."""
    return Matrix(
        "n",
        about,
        optional=True,
        whole=True,
        minimum=0,
        longest=MOST_CLASSES,
        most_rows=MOST_CLASSES,
        axes=AXES,
    )


def _classes(pairs: Pairs, named: list[int | str] | None) -> list[int | str]:
    """The classes as they were named, or else in order."""
    found = list(dict.fromkeys(label for pair in pairs for label in pair))
    if named is None:
        if len(found) > MOST_CLASSES:
            raise InputError(
                f"There are {len(found):,} classes, and the limit is {MOST_CLASSES}. "
                "Are these labels, or scores or ids?"
            )
        return sorted(found, key=lambda label: label.casefold() if isinstance(label, str) else label)
    known = {str(label).casefold() for label in named}
    if (stray := next((label for label in found if str(label).casefold() not in known), None)) is not None:
        raise StrayLabel(
            f"{excerpt(stray)} is not among the classes in labels. Correct it, or add it.", stray
        )
    return named


def _counted(pairs: Pairs, classes: Sequence[int | str], *, transposed: bool) -> list[list[int]]:
    place = {str(label).casefold(): index for index, label in enumerate(classes)}
    cells = [[0] * len(classes) for _ in classes]
    for pair, count in pairs.items():
        row, column = (place[str(label).casefold()] for label in (pair[::-1] if transposed else pair))
        cells[row][column] += count
    return cells


def tally(pairs: Pairs, given: Givens) -> Givens:
    """The matrix, for a table of labels that is too long to show."""
    if "matrix" in given:
        raise InputError(_NOT_BOTH)
    classes = _classes(pairs, given.get("labels"))
    matrix = _counted(pairs, classes, transposed=given.get("rows") == "predicted")
    return given | {"matrix": matrix, "labels": classes}


def prepare(given: Givens) -> Givens:
    """Check that there is a square matrix or two lists of labels, and settle the classes."""
    named = given.get("labels")
    if named and len(set(named)) < len(named):
        raise InputError(f"labels: {excerpt(Counter(named).most_common(1)[0][0])} stands twice.")
    if "matrix" not in given:
        if "y_true" not in given or "y_pred" not in given:
            raise InputError("Give both y_true and y_pred, or a matrix of counts.")
        require_same_length(y_true=given["y_true"], y_pred=given["y_pred"])
        pairs = Counter(zip(given["y_true"], given["y_pred"], strict=True))
        return given | {"labels": _classes(pairs, named)}
    if "y_true" in given or "y_pred" in given:
        raise InputError(_NOT_BOTH)
    rows, columns = len(given["matrix"]), len(given["matrix"][0])
    if rows != columns:
        raise InputError(
            f"matrix is {rows} by {columns}, but it must be square: a row and a column for each class. "
            "Type it as 5,1;2,7."
        )
    if named and len(named) != rows:
        raise InputError(f"The matrix has {rows} classes, but labels names {len(named)}.")
    if not any(map(any, given["matrix"])):
        raise InputError("All the counts are 0, so there are no examples to evaluate.")
    return given | {"labels": named or [*range(1, rows + 1)]}


def count_pairs(first, second, labels):
    pairs = Counter(zip(first, second))
    cell = [[pairs[row, column] for column in labels] for row in labels]
    return cell


def _table(given: Givens, matrix: Sequence[Sequence[Any]], corner: str) -> tuple[list[str], list[list[Any]]]:
    """The header and the rows of a matrix, with the classes along both edges."""
    names = list(map(str, given["labels"]))
    return [corner, *names], [[name, *row] for name, row in zip(names, matrix, strict=True)]


def display(given: Givens, corner: str, **headers: str) -> list[Exhibit]:
    """The matrix that is given, or the two lists under these headers."""
    if "matrix" in given:
        return [Exhibit(("matrix", "labels"), "", *_table(given, given["matrix"], corner))]
    return [_items.exhibit(given, **headers)]


def lay_out_counts(board: Board, run: Run, corner: str) -> None:
    """The stage that counts the matrix, if labels were given."""
    if run.y_true:
        board.stage("count")
        board.table("", *_table(run.given, run.matrix, corner))


def heat_map(
    classes: Sequence[int | str], matrix: Sequence[Sequence[Expr]], *, transposed: bool = False
) -> HeatMap:
    """A confusion matrix as a figure. Unless it is transposed, its rows are the true classes."""
    names = tuple(map(str, classes))
    counts = tuple(tuple(float(cell.value) for cell in row) for row in matrix)
    right = sum(row[i].value for i, row in enumerate(matrix))
    down, across = ("True class", "Predicted class")[:: -1 if transposed else 1]
    return HeatMap(
        "The confusion matrix. Right predictions lie on the diagonal, and darker cells hold more items.",
        f"A heat map of {down.lower()} against {across.lower()}, with {right} of the "
        f"{sum(cell.value for row in matrix for cell in row)} items on the diagonal.",
        down,
        across,
        names,
        names,
        counts,
    )


def draw_givens(draw: Draw, names: Sequence[str], size: int, agreeing: range, differing: range) -> Givens:
    """A matrix with counts in these ranges on and off its diagonal, or the list that a fixed one lacks."""
    for name, other in (("y_true", "y_pred"), ("y_pred", "y_true")):
        if labels := draw.fixed.get(name):
            classes = draw.fixed.get("labels") or list(dict.fromkeys(labels))
            return {other: [label if draw.integer(0, 1) else draw.choice(classes) for label in labels]}
    size = draw.length("matrix", "labels", otherwise=size)
    matrix = [[draw.choice(agreeing if i == j else differing) for j in range(size)] for i in range(size)]
    return {"matrix": matrix} | ({"labels": names[:size]} if size <= len(names) else {})


def as_labels(given: Givens) -> str:
    """Code that leaves `first`, `second` and `weights` for scikit-learn."""
    if given["matrix"] is None:
        return "first, second, weights = y_true, y_pred, None\n"
    axes = "second, first" if given.get("rows") == "predicted" else "first, second"
    return (
        "# One item for each cell of the matrix, weighted by its count.\n"
        f"{axes} = zip(*[(row, column) for row in labels for column in labels])\n"
        "weights = [count for row in matrix for count in row]\n"
    )
