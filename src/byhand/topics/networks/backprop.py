"""One step of gradient descent in a network with one hidden layer."""

from collections.abc import Callable

from byhand.author import (
    Answers,
    Convention,
    Expr,
    Matrix,
    Number,
    Only,
    Topic,
    Variable,
    Vector,
    Work,
    compare,
    dot,
    exp,
    maximum,
    numbered,
    require_same_length,
    sub,
    tanh,
    total,
)
from byhand.topics.networks import _backprop, _units
from byhand.topics.networks._units import SATURATED, Row, below_one, descend, sigmoid

ACTIVATIONS: dict[str, Callable[[Expr], Expr]] = {
    "sigmoid": sigmoid,
    "tanh": tanh,
    "relu": lambda z: maximum([0, z]),
}


def forward(
    work: Work, layer: int, inputs: Row, weights: list[Row], biases: Row, activation: str
) -> tuple[Row, Row]:
    """A layer's weighted sums, and its activations."""
    name, symbol = ("hidden", "h") if layer == 1 else ("outputs", "y")
    sums, activations = [], []
    for j, (row, bias) in enumerate(zip(weights, biases, strict=True), 1):
        weighted = dot(row, inputs)
        slips = {_units.BIAS_SLIP: weighted}
        sums.append(work.step(f"z{layer}[{j}]", sub(f"z^{{({layer})}}", j), weighted + bias, slips=slips))
        activations.append(work.step(f"{name}[{j}]", sub(symbol, j), ACTIVATIONS[activation](sums[-1])))
    if len(sums) > 4:
        work.table("", ["Unit", "Weighted sum", "Activation"], numbered(sums, activations))
    return sums, activations


def is_saturated(z: Expr, activation: str) -> bool:
    """Whether the activation is so near 1 or -1 that the difference would lose its digits."""
    if activation == "tanh":
        return bool(abs(z.value) > SATURATED / 2)
    return activation == "sigmoid" and z.value > SATURATED


def error(z: Expr, y: Expr, target: Expr, activation: str) -> Expr:
    """y - t. Where a saturated output all but equals its target, it comes from z, to keep its digits."""
    if not (is_saturated(z, activation) and target.value == compare(z, 0)):
        return y - target
    return -below_one(z) if activation == "sigmoid" else -2 * target * below_one(2 * abs(z))


def delta(work: Work, layer: int, j: int, blame: Expr, z: Expr, a: Expr, activation: str) -> Expr:
    """The derivative of the loss by a unit's weighted sum. `blame` is the derivative by its activation."""
    if activation == "relu":
        through = blame * work.count(
            f"slope{layer}[{j}]", f"f'({z.leaves[0].symbol})", int(compare(z, 0) > 0)
        )
    elif activation == "sigmoid":
        through = blame * a * (below_one(z) if is_saturated(z, activation) else 1 - a)
    elif is_saturated(z, activation):
        through = blame * 4 * exp(-2 * abs(z)) / (1 + exp(-2 * abs(z))) ** 2
    else:
        through = blame * (1 - a**2)
    slips = {} if activation == "relu" else {"left out the slope of the activation": blame}
    return work.step(f"delta{layer}[{j}]", sub(rf"\delta^{{({layer})}}", j), through, slips=slips)


def update(
    work: Work, layer: int, inputs: Row, weights: list[Row], biases: Row, deltas: Row, rate: Expr
) -> Answers:
    new_weights = [
        [
            descend(work, f"new_w{layer}[{j},{i}]", w, rate * d * a)
            for i, (w, a) in enumerate(zip(row, inputs, strict=True), 1)
        ]
        for j, (row, d) in enumerate(zip(weights, deltas, strict=True), 1)
    ]
    new_biases = [
        descend(work, f"new_b{layer}[{j}]", b, rate * d)
        for j, (b, d) in enumerate(zip(biases, deltas, strict=True), 1)
    ]
    if len(weights) * len(inputs) > 2:
        work.matrix(rf"\text{{new }}W^{{({layer})}}", new_weights)
    if len(biases) > 4:
        work.matrix(rf"\text{{new }}b^{{({layer})}}", [new_biases])
    return {f"w{layer}": new_weights, f"b{layer}": new_biases}


def solve(
    work: Work,
    x: Row,
    targets: Row,
    w1: list[Row],
    b1: Row,
    w2: list[Row],
    b2: Row,
    learning_rate: Expr,
    activation: str,
) -> Answers:
    require_same_length(targets=targets, b2=b2)
    _units.require_shape(
        "w1", w1, len(b1), len(x), "a row for each bias in b1, and a column for each value in x"
    )
    _units.require_shape(
        "w2", w2, len(b2), len(b1), "a row for each target, and a column for each hidden unit"
    )

    work.begin("Forward pass: the hidden layer")
    z1, hidden = forward(work, 1, x, w1, b1, activation)
    work.begin("Forward pass: the output layer")
    z2, outputs = forward(work, 2, hidden, w2, b2, activation)

    work.begin("The loss")
    saturated = any(is_saturated(z, activation) for z in (*z1, *z2))
    if saturated:
        work.say(
            "Some activations are too near their limit to be subtracted from it on a calculator. Those "
            "differences and slopes are worked from exponentials of $z$, which give the same values."
        )
    errors = [
        work.step(f"error[{k}]", sub("E", k), error(*unit, activation))
        for k, unit in enumerate(zip(z2, outputs, targets, strict=True), 1)
    ]
    squares = total(e**2 for e in errors)
    loss = work.step("loss", "L", squares / 2, slips={"left the half out of the loss": squares})

    work.begin("Backward pass: the output layer")
    delta2 = [
        delta(work, 2, k, *unit, activation)
        for k, unit in enumerate(zip(errors, z2, outputs, strict=True), 1)
    ]
    work.begin("Backward pass: the hidden layer, through the old weights")
    blames = [dot(column, delta2) for column in zip(*w2, strict=True)]
    delta1 = [
        delta(work, 1, j, *unit, activation) for j, unit in enumerate(zip(blames, z1, hidden, strict=True), 1)
    ]

    work.begin("Update the output layer")
    second = update(work, 2, hidden, w2, b2, delta2, learning_rate)
    work.begin("Update the hidden layer")
    first = update(work, 1, x, w1, b1, delta1, learning_rate)

    if activation == "relu" and any(z.value <= 0 for z in (*z1, *z2)):
        work.note(
            "A ReLU unit whose weighted sum is not above 0 has slope 0, so the weights into it stay put."
        )
    elif saturated:
        work.note(
            "A unit with so large a weighted sum is saturated: its slope is near 0, so it learns slowly."
        )
    return {"outputs": outputs, "loss": loss} | first | second


TOPIC = Topic(
    id="backprop",
    area="networks",
    title="Backpropagation",
    task="train a small network for one step",
    explanation=r"""
        **Backpropagation** finds how the loss depends on every weight of a network, by the chain rule. The
        **forward pass** works out each unit's weighted sum and activation. The **backward pass** then gives
        each unit a $\delta$, the derivative of the loss by its weighted sum, starting from the outputs.

        The gradient of a weight is the $\delta$ of the unit that it feeds, times the value that it carries.
        **Gradient descent** moves every weight a small step against its gradient.
    """,
    formulas=[
        r"z^{(1)}=W^{(1)}x+b^{(1)},\quad h=f(z^{(1)}),\quad z^{(2)}=W^{(2)}h+b^{(2)},\quad y=f(z^{(2)})",
        Only("activation", "sigmoid", r"f(z)=\frac{1}{1+e^{-z}},\quad f'(z)=f(z)(1-f(z))"),
        Only("activation", "tanh", r"f(z)=\tanh(z),\quad f'(z)=1-f(z)^2"),
        Only("activation", "relu", r"f(z)=\max(0,z),\quad f'(z)=1\text{ if }z>0\text{, else }0"),
        r"E_k=y_k-t_k,\quad L=\frac{1}{2}\sum_k E_k^2",
        r"\delta^{(2)}_k=E_k\,f'(z^{(2)}_k),\quad"
        r"\delta^{(1)}_j=f'(z^{(1)}_j)\sum_k W^{(2)}_{k,j}\,\delta^{(2)}_k",
        r"\text{new }W_{j,i}=W_{j,i}-\eta\,\delta_j\,a_i,\quad\text{new }b_j=b_j-\eta\,\delta_j",
    ],
    symbols={
        "x,h,y,t": "the inputs, the hidden activations, the outputs and the targets",
        "W^{(1)},b^{(1)}": "the hidden layer's weights and biases; those marked (2) are the output layer's",
        "z,f": "a unit's weighted sum, and the activation function",
        "E_k,L": "the error of output $k$, and the loss",
        r"\delta": "the derivative of the loss by a unit's weighted sum",
        "a_i": "what a weight multiplies: $x_i$ in the hidden layer, and $h_i$ in the output layer",
        r"\eta": "the learning rate",
    },
    why="A weight affects the loss only through the sum that it feeds, so its gradient is that unit's "
    r"$\delta$ times the value $a_i$ that it multiplies.",
    inputs={
        "x": Vector("x", "the inputs", longest=50),
        "targets": Vector("t", "the targets", longest=50),
        "w1": Matrix("W^{(1)}", "the hidden weights, a row for each unit"),
        "b1": Vector("b^{(1)}", "the hidden biases", longest=50),
        "w2": Matrix("W^{(2)}", "the output weights, a row for each unit"),
        "b2": Vector("b^{(2)}", "the output biases", longest=50),
        "learning_rate": Number(r"\eta", "the learning rate", positive=True),
    },
    conventions={
        "activation": Convention(
            {
                "sigmoid": "Both layers use the sigmoid.",
                "tanh": "Both layers use tanh.",
                "relu": "Both layers use ReLU, whose slope at 0 counts as 0.",
            }
        )
    },
    rules=["The loss is half the sum of squared errors. Find it and the outputs $y$ before the update."],
    answers={
        "outputs": "the outputs",
        "loss": "the loss",
        "w1": "the new hidden weights",
        "b1": "the new hidden biases",
        "w2": "the new output weights",
        "b2": "the new output biases",
    },
    variables={
        "z1": Variable("the weighted sums of the hidden units"),
        "hidden": Variable("the activations of the hidden units", minimum=-1),
        "z2": Variable("the weighted sums of the output units"),
        "outputs": Variable(minimum=-1),
        "error": Variable("the error $y-t$ of each output"),
        "loss": Variable(minimum=0),
        "slope2": Variable("the slope of the activation at each output unit", 0, 1),
        "delta2": Variable("the deltas of the output units"),
        "slope1": Variable("the slope of the activation at each hidden unit", 0, 1),
        "delta1": Variable("the deltas of the hidden units"),
        "new_w2": Variable("the new output weights"),
        "new_b2": Variable("the new output biases"),
        "new_w1": Variable("the new hidden weights"),
        "new_b1": Variable("the new hidden biases"),
    },
    ask=["outputs[1]", "loss", "w2[1,1]", "w1[1,1]"],
    settings=[
        "A network with one hidden layer takes one step of gradient descent on the example below.",
        "A small network learns to spot faulty machines from sensor readings. It takes one step of gradient "
        "descent on this example.",
        "A small network learns to forecast rain from standardised measurements. It takes one step of "
        "gradient descent on this example.",
    ],
    notes=[
        r"Find every $\delta$ before you change any weight: the backward pass uses the old weights.",
        "A bias is a weight whose input is always 1, so its gradient is just its unit's delta.",
    ],
    prerequisites=["logistic-regression"],
    related=["adam-step", "softmax", "lstm-cell"],
    solve=solve,
    draw=_backprop.draw,
    library=_backprop.library,
    display=_backprop.display,
)
