"""The output size and the parameter count of a convolutional layer."""

from byhand.author import Board, Count, Draw, Givens, InputError, Library, Run, Slips, Variable, topic_from

MOST = 50_000


def conv_size(size, channels, kernel, stride, padding, filters):
    output_size = (size + 2 * padding - kernel) // stride + 1
    filter_weights = kernel**2 * channels
    parameters = (filter_weights + 1) * filters
    return output_size, parameters


SLIPS: Slips = {
    "no-plus-one": "output_size = (size + 2 * padding - kernel) // stride",
    "one-side": {"2 * padding": "padding"},
    "no-padding": {"size + 2 * padding": "size"},
    "rounded-up": "output_size = (size + 2 * padding - kernel) // stride + 2",
    "no-stride": "output_size = size + 2 * padding - kernel + 1",
    "no-kernel": "output_size = size + 2 * padding",
    "one-channel": "filter_weights = kernel**2",
    "no-biases": "parameters = filter_weights * filters",
    "channel-biases": "parameters = (filter_weights + channels) * filters",
    "output-biases": "parameters = (filter_weights + output_size**2) * filters",
    "unshared": "parameters = (filter_weights + 1) * filters * output_size**2",
    "one-bias": "parameters = filter_weights * filters + 1",
}


def stops_short(run: Run) -> bool:
    return bool((run.size.value + 2 * run.padding.value - run.kernel.value) % run.stride.value)


def layout(board: Board, run: Run) -> None:
    board.stage("positions", run.output_size)
    board.say("shape", o=run.output_size, filters=run.filters)
    board.stage("parameters", run.parameters)
    if stops_short(run):
        board.note("short")
    if run.output_size == run.size:
        board.note("same")


def prepare(given: Givens) -> Givens:
    if given["kernel"] > (padded := given["size"] + 2 * given["padding"]):
        raise InputError(
            f"The kernel ({given['kernel']}) is larger than the padded input ({padded}). "
            "Use a smaller kernel or more padding."
        )
    return given


def draw(draw: Draw) -> Givens:
    kernel = draw.fixed.get("kernel") or draw.choice(draw.level((3, 4, 5), (3, 5, 7), (3, 5, 7, 9, 11)))
    least = max(2 * kernel, draw.level(8, 24, 96))
    return {
        "size": draw.integer(least, least + draw.level(32, 104, 416)),
        "channels": draw.choice(draw.level((1, 2, 3, 4), (3, 4, 8, 12, 16), (3, 16, 24, 32, 64, 96))),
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

TOPIC = topic_from(
    conv_size,
    area="networks",
    inputs={
        "size": Count("n", "the input size; the side of a square input", minimum=1, maximum=MOST),
        "channels": Count("C", "the input channels", minimum=1, maximum=MOST),
        "kernel": Count("k", "the kernel size; the side of a square kernel", minimum=1, maximum=MOST),
        "stride": Count("s", "the stride", minimum=1, maximum=MOST),
        "padding": Count("p", "the padding; on each side", maximum=MOST),
        "filters": Count("F", "the filters", minimum=1, maximum=MOST),
    },
    variables={
        "output_size": Variable(minimum=1, symbol="o"),
        "filter_weights": Variable("the number of weights in one filter", minimum=1, symbol="w"),
        "parameters": Variable(minimum=2, symbol="P"),
    },
    answers={"output_size": "the output width", "parameters": "the number of parameters"},
    ask=["output_size", "filter_weights", "parameters"],
    formulas=[r"o=\left\lfloor\frac{n+2p-k}{s}\right\rfloor+1", r"w=k^2C,\quad P=(w+1)F"],
    slips=SLIPS,
    slip_if={
        **dict.fromkeys(("one-side", "no-padding"), lambda run: run.padding),
        **dict.fromkeys(("one-channel", "channel-biases"), lambda run: run.channels > 1),
        **dict.fromkeys(("output-biases", "unshared"), lambda run: run.output_size > 1),
        "rounded-up": stops_short,
        "no-stride": lambda run: run.stride > 1,
        "no-kernel": lambda run: run.stride == 1,
        "one-bias": lambda run: run.filters > 1,
    },
    state_if={"padding": lambda run: run.padding, "rounding": stops_short},
    layout=layout,
    draw=draw,
    library=LIBRARY,
    prepare=prepare,
    related=["convolution"],
)
