"""A kernel slid over one channel, and max pooling."""

from byhand.author import (
    Answers,
    Draw,
    Expr,
    Givens,
    InputError,
    Library,
    Matrix,
    Size,
    Topic,
    Variable,
    Work,
    dot,
    lift,
    maximum,
    mean,
    sub,
    total,
)
from byhand.topics.networks._units import Row, require_few_products


def window(grid: list[Row], top: int, left: int, height: int, width: int) -> Row:
    return [cell for row in grid[top : top + height] for cell in row[left : left + width]]


def padded(work: Work, grid: list[Row], padding: int) -> list[Row]:
    margin = [lift(0)] * padding
    border = [[lift(0)] * (len(grid[0]) + 2 * padding)] * padding
    grid = [*border, *([*margin, *row, *margin] for row in grid), *border]
    work.begin("Pad the input with zeros")
    work.matrix(r"\tilde{X}", grid)
    return grid


def slide(work: Work, grid: list[Row], kernel: list[Row], stride: int) -> list[Row]:
    height, width = len(kernel), len(kernel[0])
    tops, lefts = range(0, len(grid) - height + 1, stride), range(0, len(grid[0]) - width + 1, stride)
    if not (tops and lefts):
        raise InputError(
            f"The kernel ({height} × {width}) does not fit the padded input ({len(grid)} × {len(grid[0])}). "
            "Use a smaller kernel or more padding."
        )
    require_few_products(len(tops) * len(lefts) * height * width, "Use a smaller input.")
    work.begin("Slide the kernel, multiply and add")
    work.say(
        "With stride {stride}, the kernel fits in {down} × {across} positions. At each, multiply the cells "
        "under it by its own, row by row, and add.",
        stride=stride,
        down=len(tops),
        across=len(lefts),
    )
    weights = window(kernel, 0, 0, height, width)
    misread = {"flipped the kernel": weights[::-1]}
    if height == width:
        misread["read the kernel down its columns"] = [
            w for column in zip(*kernel, strict=True) for w in column
        ]
    values = [weight.value for weight in weights]
    misread = {name: wrong for name, wrong in misread.items() if [w.value for w in wrong] != values}

    def cell(i: int, j: int, top: int, left: int) -> Expr:
        under = window(grid, top, left, height, width)
        slips = {name: dot(under, wrong) for name, wrong in misread.items()}
        slips["added the cells without the kernel's weights"] = total(under)
        if stride > 1 and top + left:
            slips["ignored the stride"] = dot(window(grid, i - 1, j - 1, height, width), weights)
        on_diagonal = i == j <= 2  # the second shows the kernel moved both ways
        return work.step(
            f"output[{i},{j}]", sub("Y", i, j), dot(under, weights), slips=slips, spotlight=on_diagonal
        )

    output = [[cell(i, j, top, left) for j, left in enumerate(lefts, 1)] for i, top in enumerate(tops, 1)]
    work.matrix("Y", output)
    return output


def max_pool(work: Work, output: list[Row], pool: int) -> list[Row]:
    height, width = len(output), len(output[0])
    if pool > min(height, width):
        raise InputError(f"pool is {pool}, but the output is only {height} × {width}. Use a smaller pool.")
    work.begin("Take the largest value in each block")
    if height % pool or width % pool:
        work.say("The cells at the right or the bottom that fill no whole block are dropped.")
    pooled = [
        [
            work.step(
                f"pooled[{i + 1},{j + 1}]",
                sub("M", i + 1, j + 1),
                maximum(block),
                slips={"pooled by the mean": mean(block)} if pool > 1 else None,
            )
            for j in range(width // pool)
            for block in [window(output, i * pool, j * pool, pool, pool)]
        ]
        for i in range(height // pool)
    ]
    work.matrix("M", pooled)
    return pooled


def solve(
    work: Work, input: list[Row], kernel: list[Row], stride: int, padding: int, pool: int | None
) -> Answers:
    output = slide(work, padded(work, input, padding) if padding else input, kernel, stride)
    return {"output": output} | ({"pooled": max_pool(work, output, pool)} if pool else {})


def draw(draw: Draw) -> Givens:
    fixed = draw.fixed
    stride, padding = fixed.get("stride", draw.level(1, 1, 2)), fixed.get("padding", draw.level(0, 0, 1))
    side = draw.level(2, 2, 3)
    if "input" in fixed:
        side = min(side, len(fixed["input"]) + 2 * padding, len(fixed["input"][0]) + 2 * padding)
    kernel = fixed.get("kernel") or draw.matrix(side, side, *draw.level((-1, 2), (-2, 3), (-2, 2)))
    positions = max(draw.level(2, 4, 4), fixed.get("pool", 1))
    sides = len(kernel), len(kernel[0])
    height, width = (max(2, (positions - 1) * stride + k - 2 * padding) for k in sides)
    grid = fixed.get("input") or draw.matrix(height, width, 0, draw.level(4, 5, 5))
    if "kernel" not in fixed and side > 1:  # a symmetric kernel would hide the slips
        draw.require(kernel[0][0] != kernel[-1][-1] and kernel[0][-1] != kernel[-1][0])
    can_pool = min(len(grid) - sides[0], len(grid[0]) - sides[1]) + 2 * padding >= stride
    drawn = {"input": grid, "kernel": kernel, "stride": stride, "padding": padding}
    return drawn | ({"pool": 2} if can_pool and draw.difficulty != "easy" else {})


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


TOPIC = Topic(
    id="convolution",
    area="networks",
    title="Convolution and max pooling",
    task="slide a kernel over an image",
    explanation="""
        A **convolution** lays a small grid of weights, the **kernel**, over one patch of the input,
        multiplies the cells that meet and adds the products. It then moves on by the **stride** and does the
        same again. The output is large wherever the input looks like the kernel.

        **Padding** puts zeros round the input, so that the kernel can be centred on its edges. **Max
        pooling** then shrinks the output: it cuts it into blocks and keeps the largest value of each.
    """,
    formulas=[r"Y_{i,j}=\sum_a\sum_b\tilde{X}_{(i-1)s+a,\,(j-1)s+b}\,K_{a,b}"],
    symbols={
        r"X,\tilde{X}": "the input, and the input with any padding",
        "K_{a,b}": "the weight in row $a$ and column $b$ of the kernel",
        "s,p": "the stride, and the width of the padding",
        "Y_{i,j}": "the output in row $i$ and column $j$",
        "M_{i,j}": "the largest output in the block in row $i$ and column $j$",
    },
    why="The same weights are used at every position, so a pattern gets the same response wherever it lies.",
    inputs={
        "input": Matrix("X", "the input; one channel", longest=100, most_rows=100),
        "kernel": Matrix("K", "the kernel", longest=15, most_rows=15),
        "stride": Size("s", "the stride", default=1),
        "padding": Size("p", "the padding; zeros on each side", default=0, minimum=0, maximum=15),
        "pool": Size("", "the side of a pooling block; by default, no pooling", optional=True),
    },
    rules=[
        "The kernel is not flipped, padding is with zeros, and there is no bias.",
        "Any pooling takes the maximum $M$ of each whole block of the output $Y$, and blocks do not overlap.",
    ],
    answers={"output": "the output", "pooled": "the pooled output"},
    variables={"output": Variable(), "pooled": Variable()},
    ask=["output[1,1]", "output[1,2]", "output[2,1]", "output[2,2]", "pooled[1,1]"],
    settings=[
        "A convolutional layer applies one kernel to the input below.",
        "A filter from an image classifier is applied to this patch of a greyscale picture.",
        "A keyword spotter slides one kernel over this piece of a spectrogram.",
        "One kernel of a handwriting recogniser is applied to this feature map.",
    ],
    notes=[
        "In signal processing, convolution flips the kernel, and this operation is called cross-correlation. "
        "A network learns its weights, so the flip would make no difference to what it can do.",
        "With several input channels, each has its own grid of weights, and their results are added.",
    ],
    prerequisites=["conv-size"],
    related=["backprop", "attention"],
    solve=solve,
    draw=draw,
    library=library,
)
