"""How much of a page things take, in lines of text. These are estimates, and err on the tall side."""

from collections.abc import Iterable, Sequence
from math import ceil

from byhand.documents import blocks
from byhand.documents.blocks import AnswerSpace, Beside, Block, Label, Table, Together
from byhand.prose import Math, Prose
from byhand.writers.grids import grid_panels
from byhand.writers.pictures import size
from byhand.writers.tables import panels
from byhand.writers.wrapping import LINE, lines, maths_width, text_width

PAGE = {"a4": 47, "letter": 44}
LEAST_SPACE, MOST_SPACE = 4, 15
HANDWRITING = 0.55  # lines of space for a line of the printed solution, which also has labels and words
BOX_HEIGHT = 2
BOX_WIDTH, LONGEST_LABEL = 8.0, 12.0  # ems; a longer label takes two lines
MASTHEAD = 8
LINE_POINTS = 14.5
SHORT_TABLE = 12  # rows; a longer one may run over a page
OVERESTIMATE = 3  # lines by which a full page's estimate is too tall, at least

COVER: tuple[Block, ...] = (
    blocks.Paragraph(("The questions start on the next page. Use the rest of this one for rough work.",)),
    blocks.NewPage(),
)


def _width(text: Prose) -> float:
    return sum(
        maths_width(span.latex) if isinstance(span, Math) else text_width(getattr(span, "text", str(span)))
        for span in text
    )


def _running(text: Prose) -> float:
    return ceil(_width(text) / (LINE + 6)) + 0.3


def _height(block: Block) -> float:
    match block:
        case blocks.Paragraph(text):
            return _running(text)
        case blocks.Bullets(items):
            return sum(map(_running, items))
        case blocks.Options(items):
            return sum(_running(text) for _, text in items)
        case blocks.Equation(latex):
            return (1.4 + ("\\frac" in latex)) * len(lines(latex)) + 1.2 * latex.count("\\\\")
        case Table():
            return sum((len(panel.rows) + 1) * (2.4 if panel.wraps else 1.2) + 2 for panel in panels(block))
        case blocks.AnswerGrid():
            return sum(panel.height for panel in grid_panels(block)) * 11 / LINE_POINTS  # an em is 11 points
        case blocks.Picture(figure):
            return size(figure)[1] / LINE_POINTS + 3
        case Beside(inside):
            return max(map(_height, inside))
        case blocks.Masthead():
            return MASTHEAD
        case Label():
            return 1.4
    return 2


def height(content: Iterable[Block]) -> float:
    """About how many lines the blocks take."""
    return sum(map(_height, content))


def working_lines(working: Iterable[Block]) -> float:
    """The room that a student needs for this working. Nobody is asked to draw its figures."""
    written = (block for block in working if not isinstance(block, blocks.Picture))
    return max(LEAST_SPACE, HANDWRITING * height(written))


def _share(block: Block) -> float:
    """How much of a line a block needs to itself."""
    if not isinstance(block, Table) or len(block.rows) > SHORT_TABLE:
        return LINE
    columns = sum(width for panel in panels(block) for width in panel.widths)
    return round(max(columns, 0.8 * _width(block.caption)) + 1, 1)


def side_by_side(content: Iterable[Block]) -> list[Block]:
    """The blocks, with small tables that follow each other in one row."""
    rows: list[list[tuple[Block, float]]] = []
    for block in content:
        share = _share(block)
        if not rows or share + sum(width for _, width in rows[-1]) > LINE + 3:
            rows.append([])
        rows[-1].append((block, share))
    return [Beside(*zip(*row, strict=True)) if len(row) > 1 else row[0][0] for row in rows]


def together(content: Sequence[Block]) -> Together:
    """Blocks that stay on one page with the next block."""
    return Together(tuple(content), long=height(content) > 0.6 * min(PAGE.values()))


def with_space(
    statement: Sequence[Block],
    start: Sequence[Block],
    grids: Sequence[Block],
    boxes: Sequence[Prose],
    wanted: float,
    page: float,
    used: float,
) -> list[Block]:
    """A question with its `start` of working, grids, space and boxes: on one page, if there is room to work.

    `used` is how much of the first page the masthead takes. If too little is left, that page is a cover.
    """
    widest = min(max(map(_width, boxes), default=0), LONGEST_LABEL)
    across = max(1, min(3, int((LINE + 3) / (widest + BOX_WIDTH))))
    rows = ceil(len(boxes) / across)
    across = ceil(len(boxes) / rows) if rows > 1 else across  # four boxes make a square
    is_grid_room = grids and not start  # a grid is itself room to work
    start = (*start, *grids)
    space, left = min(wanted, MOST_SPACE), page - height((*statement, *start)) - BOX_HEIGHT * rows
    if left >= (-OVERESTIMATE if is_grid_room else min(space, LEAST_SPACE + space / 8)):
        is_overleaf = bool(used) and left - used + OVERESTIMATE < space / 2
        space = min(space, max(1, left if is_overleaf else left - used))
        above: list[Block] = [together([*statement, *start])]
    else:
        is_overleaf = bool(used) and height(statement) + used > page
        space = max(0, min(space, page - BOX_HEIGHT * rows - 4))
        above = [together(statement), *start]
    return [*(COVER if is_overleaf else ()), *above, AnswerSpace(int(space), tuple(boxes), across)]
