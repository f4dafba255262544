"""A kernel slid over one channel, and max pooling."""

from byhand.author import (
    Board,
    Draw,
    Givens,
    InputError,
    Library,
    Matrix,
    Run,
    Size,
    Slips,
    Variable,
    topic_from,
)
from byhand.topics.networks._units import require_few_products


def windows(grid, height, width, step):
    # The cells under a window, row by row, at each position where it fits.
    return [
        [
            [cell for row in grid[top : top + height] for cell in row[left : left + width]]
            for left in range(0, len(grid[0]) - width + 1, step)
        ]
        for top in range(0, len(grid) - height + 1, step)
    ]


def convolution(input, kernel, stride, padding, pool):
    margin = [0] * padding
    border = [[0] * (len(input[0]) + 2 * padding)] * padding
    padded = border + [margin + row + margin for row in input] + border

    weights = [w for row in kernel for w in row]
    patches = windows(padded, len(kernel), len(kernel[0]), stride)
    output = [[sum(x * w for x, w in zip(patch, weights)) for patch in row] for row in patches]
    if pool is None:
        return output
    pooled = [[max(block) for block in row] for row in windows(output, pool, pool, pool)]
    return output, pooled


def unstrided(grid, height, width, step):
    right = windows(grid, height, width, step)
    return [row[: len(right[0])] for row in windows(grid, height, width, 1)[: len(right)]]


SLIPS: Slips = {
    "flipped": "weights = [w for row in kernel for w in row][::-1]",
    "transposed": "weights = [w for column in zip(*kernel) for w in column]",
    "no-weights": {"x * w": "x"},
    "no-stride": "patches = unstrided(padded, len(kernel), len(kernel[0]), stride)",
    "mean-pool": {"max(block)": "sum(block) / len(block)"},
}


def layout(board: Board, run: Run) -> None:
    down, across = len(run.output), len(run.output[0])
    if run.padding:
        board.stage("pad")
        board.matrix(r"\tilde{X}", run.padded)
    board.stage("slide")
    board.say("positions", stride=run.stride, down=down, across=across)
    board.spotlight([run.output[i][i] for i in range(min(2, down, across))])  # moved both ways
    board.matrix("Y", run.output)
    if run.pool:
        board.stage("pool")
        if down % run.pool or across % run.pool:
            board.say("dropped")
        board.matrix("M", run.pooled)


def prepare(given: Givens) -> Givens:
    grid, kernel, stride, pool = given["input"], given["kernel"], given["stride"], given.get("pool")
    rows, columns = len(grid) + 2 * given["padding"], len(grid[0]) + 2 * given["padding"]
    height, width = len(kernel), len(kernel[0])
    if height > rows or width > columns:
        raise InputError(
            f"The kernel ({height} × {width}) does not fit the padded input ({rows} × {columns}). "
            "Use a smaller kernel or more padding."
        )
    down, across = (rows - height) // stride + 1, (columns - width) // stride + 1
    require_few_products(down * across * height * width, "Use a smaller input.")
    if pool and pool > min(down, across):
        raise InputError(f"pool is {pool}, but the output is only {down} × {across}. Use a smaller pool.")
    return given


def draw(draw: Draw) -> Givens:
    fixed = draw.fixed
    stride, padding = fixed.get("stride", draw.level(1, 1, 2)), fixed.get("padding", draw.level(0, 0, 1))
    side = draw.level(2, 2, 3)
    if "input" in fixed:
        side = min(side, len(fixed["input"]) + 2 * padding, len(fixed["input"][0]) + 2 * padding)
    kernel = fixed.get("kernel") or draw.matrix(side, side, *draw.level((-2, 3), (-3, 3), (-2, 2)))
    positions = max(draw.level(2, 4, 4), fixed.get("pool", 1))
    sides = len(kernel), len(kernel[0])
    height, width = (max(2, (positions - 1) * stride + k - 2 * padding) for k in sides)
    grid = fixed.get("input") or draw.matrix(height, width, 0, 9)
    if "kernel" not in fixed and side > 1:  # a symmetric kernel would hide the slips
        draw.require(kernel[0][0] != kernel[-1][-1] and kernel[0][-1] != kernel[-1][0])
    can_pool = min(len(grid) - sides[0], len(grid[0]) - sides[1]) + 2 * padding >= stride
    drawn = {"input": grid, "kernel": kernel, "stride": stride, "padding": padding}
    return drawn | ({"pool": 2} if can_pool else {})


def library(given: Givens) -> Library:
    pooling = (
        "blocks = np.lib.stride_tricks.sliding_window_view(output, (pool, pool))[::pool, ::pool]\n"
        "pooled = blocks.max(axis=(2, 3))"
    )
    return Library(
        "SciPy",
        "SciPy calls this operation `correlate2d`. Its `convolve2d` flips the kernel first, which a neural "
        "network does not.",
        "import numpy as np\nfrom scipy import signal\n"
        "padded = np.pad(np.array(input, dtype=float), padding)\n"
        'output = signal.correlate2d(padded, np.array(kernel, dtype=float), "valid")[::stride, ::stride]\n'
        + pooling
        * (given["pool"] is not None),
    )


TOPIC = topic_from(
    convolution,
    area="networks",
    inputs={
        "input": Matrix("X", "the input; one channel", longest=100, most_rows=100),
        "kernel": Matrix("K", "the kernel", longest=15, most_rows=15),
        "stride": Size("s", "the stride", default=1),
        "padding": Size("p", "the padding; zeros on each side", default=0, minimum=0, maximum=15),
        "pool": Size("", "the side of a pooling block; by default, no pooling", optional=True),
    },
    variables={"output": Variable(symbol="Y"), "pooled": Variable(symbol="M")},
    answers={"output": "the output", "pooled": "the pooled output"},
    ask=["output[1,1]", "output[1,2]", "output[2,1]", "output[2,2]", "pooled[1,1]"],
    formulas=[r"Y_{i,j}=\sum_a\sum_b\tilde{X}_{(i-1)s+a,\,(j-1)s+b}\,K_{a,b}"],
    slips=SLIPS,
    slip_if={
        "transposed": lambda run: len(run.kernel) == len(run.kernel[0]) > 1,
        "no-stride": lambda run: run.stride > 1,
        "mean-pool": lambda run: run.pool != 1,
    },
    state_if={"padding": lambda run: run.padding, "pooling": lambda run: run.pool},
    layout=layout,
    draw=draw,
    library=library,
    prepare=prepare,
    prerequisites=["conv-size"],
    related=["backprop", "attention"],
)
