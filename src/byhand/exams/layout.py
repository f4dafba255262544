"""How much of a page things take, in lines of text. These are estimates, and err on the tall side."""

from collections.abc import Iterable
from math import ceil

from byhand.documents import blocks
from byhand.documents.blocks import AnswerSpace, Block, Label, Together
from byhand.documents.working import Stage
from byhand.prose import Math, Prose
from byhand.writers.tables import panels
from byhand.writers.wrapping import LINE, lines, maths_width, text_width

PAGE = 43  # on Letter, the shorter size
LEAST_SPACE, MOST_SPACE = 4, 30
HANDWRITING = 0.8  # lines of space for a line of the printed solution, which also has headings and words
BOX_HEIGHT, BOX_WIDTH = 2, 8.0  # lines, ems
FIGURE = 18


def _width(text: Prose) -> float:
    return sum(
        maths_width(span.latex) if isinstance(span, Math) else text_width(getattr(span, "text", str(span)))
        for span in text
    )


def _running(text: Prose) -> float:
    return ceil(_width(text) / LINE) + 0.4


def _height(block: Block) -> float:
    match block:
        case blocks.Paragraph(text):
            return _running(text)
        case blocks.Bullets(items):
            return sum(map(_running, items))
        case blocks.Options(items):
            return sum(_running(text) for _, text in items)
        case blocks.Equation(latex):
            return (1.6 + ("\\frac" in latex)) * len(lines(latex)) + 1.2 * latex.count("\\\\")
        case blocks.Table():
            return sum((len(panel.rows) + 1) * (2.4 if panel.wraps else 1.2) + 2 for panel in panels(block))
        case blocks.Picture():
            return FIGURE
    return 2


def height(content: Iterable[Block]) -> float:
    """About how many lines the blocks take."""
    return sum(map(_height, content))


def stepwise(stages: Iterable[Stage]) -> list[Block]:
    """Working under labels, which leave the headings to the questions."""
    return [
        block
        for number, stage in enumerate(stages, 1)
        for block in (Label(f"Step {number}. {stage.title}"), *stage.blocks)
    ]


def working_lines(working: Iterable[Block]) -> float:
    """The room that a student needs for this working. Nobody is asked to draw its figures."""
    return HANDWRITING * height(block for block in working if not isinstance(block, blocks.Picture))


def with_space(statement: list[Block], wanted: float, boxes: list[Prose]) -> list[Block]:
    """A question with its working space and boxes, on one page if they leave the space any room."""
    across = max(1, min(3, int((LINE + 3) / (max(map(_width, boxes)) + BOX_WIDTH))))
    rows = ceil(len(boxes) / across)
    across = ceil(len(boxes) / rows) if rows > 1 else across  # four boxes make a square
    above, below = height(statement), BOX_HEIGHT * rows
    space = min(max(wanted, LEAST_SPACE), MOST_SPACE)
    left = PAGE - above - below
    space = min(space, left if left >= min(space, 2 * LEAST_SPACE) else max(LEAST_SPACE, PAGE - below))
    return [
        Together(tuple(statement), long=above > 0.6 * PAGE),
        AnswerSpace(int(space), tuple(boxes), across),
    ]
