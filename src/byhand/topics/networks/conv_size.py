"""The output size and the parameter count of a convolutional layer."""

from byhand.author import (
    Answers,
    Count,
    Draw,
    Expr,
    Givens,
    InputError,
    Library,
    Topic,
    Variable,
    Work,
    floor,
)

MOST = 50_000


def solve(
    work: Work, size: Expr, channels: Expr, kernel: Expr, stride: Expr, padding: Expr, filters: Expr
) -> Answers:
    room = size + 2 * padding - kernel
    if room.value < 0:
        padded = size.value + 2 * padding.value
        raise InputError(
            f"The kernel ({kernel.value}) is larger than the padded input ({padded}). "
            "Use a smaller kernel or more padding."
        )
    left_over = room.value % stride.value
    slips = {"left out the final + 1": floor(room / stride)}
    if padding.value:
        slips["padded only one side"] = floor((size + padding - kernel) / stride) + 1
        slips["left out the padding"] = floor((size - kernel) / stride) + 1
    if left_over:
        slips["rounded up in place of down"] = floor(room / stride) + 2
    if stride.value > 1:
        slips["ignored the stride"] = room + 1
    if stride.value == 1:
        slips["left out the kernel's width"] = size + 2 * padding
    work.begin("Count the positions of the kernel along one side")
    output_size = work.step("output_size", "o", floor(room / stride) + 1, slips=slips)
    work.say("The output is {o} × {o} × {filters}: one map for each filter.", o=output_size, filters=filters)

    work.begin("Count the parameters")
    slips = {"gave each filter only one channel": kernel**2} if channels.value > 1 else {}
    weights = work.step("filter_weights", "w", kernel**2 * channels, slips=slips)
    slips = {"left out the biases": weights * filters}
    if channels.value > 1:
        slips["gave a filter one bias for each channel"] = (weights + channels) * filters
    if output_size.value > 1:
        slips["gave each output value a bias of its own"] = (weights + output_size**2) * filters
        slips["gave each position weights of its own"] = (weights + 1) * filters * output_size**2
    if filters.value > 1:
        slips["counted one bias for the whole layer"] = weights * filters + 1
    parameters = work.step("parameters", "P", (weights + 1) * filters, slips=slips)

    if left_over:
        work.note(
            "The stride does not divide $n+2p-k$, so the kernel stops short of the padded input's far edge."
        )
    if output_size.value == size.value:
        work.note("The output is as wide as the input, which is what “same” padding is for.")
    return {"output_size": output_size, "parameters": parameters}


def draw(draw: Draw) -> Givens:
    kernel = draw.fixed.get("kernel") or draw.choice(draw.level((3, 5), (3, 5, 7), (3, 5, 7, 9, 11)))
    least = max(2 * kernel, draw.level(8, 24, 96))
    return {
        "size": draw.integer(least, least + draw.level(22, 104, 416)),
        "channels": draw.choice(draw.level((1, 3), (3, 4, 8, 16), (3, 16, 24, 32, 64, 96))),
        "kernel": kernel,
        "stride": draw.integer(*draw.level((1, 2), (2, 3), (2, 4))),
        "padding": draw.integer(draw.level(0, 1, 1), max(1, kernel // 2)),
        "filters": draw.choice(draw.level((2, 4, 5, 8, 10), (6, 12, 16, 20, 32, 64), (48, 64, 96, 128, 256))),
    }


LIBRARY = Library(
    "NumPy",
    "No formula is used: NumPy lists the windows along a padded side, and counts the entries of arrays "
    "that have the shapes of the weights and the biases.",
    """
    import numpy as np
    from numpy.lib.stride_tricks import sliding_window_view

    side = np.pad(np.ones(size), padding)
    output_size = len(sliding_window_view(side, kernel)[::stride])
    weights, biases = np.broadcast_to(False, (filters, channels, kernel, kernel)), np.zeros(filters)
    parameters = weights.size + biases.size
    """,
)

TOPIC = Topic(
    id="conv-size",
    area="networks",
    title="The size of a convolutional layer",
    task="size a convolutional layer",
    explanation="""
        A convolutional layer slides small **filters** over its input. **Padding** adds a border on every
        side, and the **stride** is how far a filter moves at a time. The output has one value for each
        position at which the filter fits, and one channel for each filter.

        A filter reaches through all the input's channels, and uses the same weights at every position. So the
        number of **parameters** does not depend on the size of the image, the stride or the padding.
    """,
    formulas=[r"o=\left\lfloor\frac{n+2p-k}{s}\right\rfloor+1", r"w=k^2C,\quad P=(w+1)F"],
    symbols={
        "n,o": "the side of the input, and of the output",
        "k,s,p": "the side of the kernel, the stride, and the padding on each side",
        "C,F": "the numbers of input channels and of filters",
        "w,P": "the weights in one filter, and the parameters in the layer",
    },
    why="After its first position, the kernel has $n+2p-k$ cells left to cross, and moves $s$ at a time.",
    inputs={
        "size": Count("n", "the input size; the side of a square input", minimum=1, maximum=MOST),
        "channels": Count("C", "the input channels", minimum=1, maximum=MOST),
        "kernel": Count("k", "the kernel size; the side of a square kernel", minimum=1, maximum=MOST),
        "stride": Count("s", "the stride", minimum=1, maximum=MOST),
        "padding": Count("p", "the padding; on each side", maximum=MOST),
        "filters": Count("F", "the filters", minimum=1, maximum=MOST),
    },
    rules=["Padding is added on every side, the output size is rounded down, and each filter has one bias."],
    answers={"output_size": "the output size", "parameters": "the number of parameters"},
    variables={
        "output_size": Variable(minimum=1),
        "filter_weights": Variable("the number of weights in one filter", minimum=1),
        "parameters": Variable(minimum=2),
    },
    settings=[
        "A convolutional layer with square kernels takes a square input, with {given}.",
        "A network for road signs slides square kernels over a square input, with {given}.",
        "A layer of a network for satellite images applies square kernels to a square input, with {given}.",
        "A model that reads X-rays slides square kernels over a square feature map, with {given}.",
    ],
    notes=[
        "With stride 1 and an odd kernel, the padding $p=(k-1)/2$ keeps the size unchanged.",
        "The same formula gives the output size of a pooling layer, which has no parameters.",
    ],
    related=["convolution"],
    solve=solve,
    draw=draw,
    library=LIBRARY,
)
