"""One step of gradient descent in a network with one hidden layer."""

from math import exp, tanh

from byhand.author import (
    Board,
    Matrix,
    Number,
    Only,
    Run,
    Slips,
    Variable,
    Vector,
    numbered,
    options,
    topic_from,
)
from byhand.topics.networks import _backprop
from byhand.topics.networks._saturation import SATURATION, is_saturated


def dot(u, v):
    return sum(a * b for a, b in zip(u, v))


def backprop(x, targets, w1, b1, w2, b2, learning_rate, activation):
    def f(z):
        return (
            1 / (1 + exp(-z)) if activation == "sigmoid" else tanh(z) if activation == "tanh" else max(0, z)
        )

    def slope(a):  # of f, where its value is a
        return a * (1 - a) if activation == "sigmoid" else 1 - a**2 if activation == "tanh" else int(a > 0)

    # Forward.
    z1 = [dot(row, x) + b for row, b in zip(w1, b1)]
    hidden = [f(z) for z in z1]
    z2 = [dot(row, hidden) + b for row, b in zip(w2, b2)]
    outputs = [f(z) for z in z2]
    error = [y - t for y, t in zip(outputs, targets)]
    loss = sum(e**2 for e in error) / 2

    # Backward, by the chain rule.
    slope2 = [slope(y) for y in outputs]
    delta2 = [e * s for e, s in zip(error, slope2)]
    gradient2 = [[d * h for h in hidden] for d in delta2]
    slope1 = [slope(h) for h in hidden]
    delta1 = [dot(column, delta2) * s for column, s in zip(zip(*w2), slope1)]
    gradient1 = [[d * a for a in x] for d in delta1]

    # A step against the gradient.
    w2 = [[w - learning_rate * g for w, g in zip(*rows)] for rows in zip(w2, gradient2)]
    b2 = [b - learning_rate * d for b, d in zip(b2, delta2)]
    w1 = [[w - learning_rate * g for w, g in zip(*rows)] for rows in zip(w1, gradient1)]
    b1 = [b - learning_rate * d for b, d in zip(b1, delta1)]
    return outputs, loss, w1, b1, w2, b2


SLIPS: Slips = {
    "no-biases": {"dot(row, x) + b": "dot(row, x)", "dot(row, hidden) + b": "dot(row, hidden)"},
    "no-half": "loss = sum(e**2 for e in error)",
    "no-slope": {"a * (1 - a)": "1", "1 - a**2": "1"},
    "uphill": {
        "w - learning_rate * g": "w + learning_rate * g",
        "b - learning_rate * d": "b + learning_rate * d",
    },
}


def layout(board: Board, run: Run) -> None:
    for stage, sums, activations in (("hidden", run.z1, run.hidden), ("output", run.z2, run.outputs)):
        board.stage(stage, activations)
        if len(sums) > 4:
            board.table("", ["Unit", "Weighted sum", "Activation"], numbered(sums, activations))
    board.stage("loss")
    if is_saturated(run):
        board.say("exponentials")
        board.note("saturated")
    board.steps(run.loss)
    for layer, gradient in ((2, run.gradient2), (1, run.gradient1)):
        board.stage(f"back-{layer}")
        board.say(f"chain-{layer}")
        board.steps(gradient)
        if len(gradient) * len(gradient[0]) > 4:
            board.matrix(rf"\frac{{\partial L}}{{\partial W^{{({layer})}}}}", gradient)
    for layer, weights, biases in ((2, run.w2, run.b2), (1, run.w1, run.b1)):
        board.stage(f"update-{layer}", biases)
        if len(weights) * len(weights[0]) > 4:
            board.matrix(rf"\text{{new }}W^{{({layer})}}", weights)
        if len(biases) > 4:
            board.matrix(rf"\text{{new }}b^{{({layer})}}", [biases])
    if run.activation == "relu" and not all([*run.slope1, *run.slope2]):
        board.note("dead")


TOPIC = topic_from(
    backprop,
    area="networks",
    inputs={
        "x": Vector("x", "the inputs", longest=50),
        "targets": Vector("t", "the targets", longest=50),
        "w1": Matrix("W^{(1)}", "the hidden weights, a row for each unit"),
        "b1": Vector("b^{(1)}", "the hidden biases", longest=50),
        "w2": Matrix("W^{(2)}", "the output weights, a row for each unit"),
        "b2": Vector("b^{(2)}", "the output biases", longest=50),
        "learning_rate": Number(r"\eta", "the learning rate", positive=True),
    },
    conventions={"activation": options("sigmoid", "tanh", "relu")},
    variables={
        "z1": Variable("the weighted sums of the hidden units", symbol="z^{(1)}"),
        "hidden": Variable("the hidden activations", -1, symbol="h"),
        "z2": Variable("the weighted sums of the output units", symbol="z^{(2)}"),
        "outputs": Variable(minimum=-1, symbol="y"),
        "error": Variable("the errors", symbol="E"),
        "loss": Variable(minimum=0, symbol="L", small=True),
        "slope2": Variable("the slopes of the output units", 0, 1, symbol="f'(z^{(2)}_{#1})"),
        "delta2": Variable("the deltas of the output units", symbol=r"\delta^{(2)}"),
        "gradient2": Variable(
            "the gradients of the output weights", symbol=r"\frac{\partial L}{\partial W^{(2)}_{#1,#2}}"
        ),
        "slope1": Variable("the slopes of the hidden units", 0, 1, symbol="f'(z^{(1)}_{#1})"),
        "delta1": Variable("the deltas of the hidden units", symbol=r"\delta^{(1)}"),
        "gradient1": Variable(
            "the gradients of the hidden weights", symbol=r"\frac{\partial L}{\partial W^{(1)}_{#1,#2}}"
        ),
        "new_w2": Variable("the new output weights", symbol=r"\text{new }W^{(2)}"),
        "new_b2": Variable("the new output biases", symbol=r"\text{new }b^{(2)}"),
        "new_w1": Variable("the new hidden weights", symbol=r"\text{new }W^{(1)}"),
        "new_b1": Variable("the new hidden biases", symbol=r"\text{new }b^{(1)}"),
    },
    answers={
        "outputs": "the outputs",
        "loss": "the loss",
        "w1": "the new hidden weights",
        "b1": "the new hidden biases",
        "w2": "the new output weights",
        "b2": "the new output biases",
    },
    ask=["outputs[1]", "loss", "gradient2[1,1]", "gradient1[1,1]", "w2[1,1]", "w1[1,1]"],
    formulas=[
        r"z^{(1)}_j=\sum_i W^{(1)}_{j,i}\,x_i+b^{(1)}_j,\quad z^{(2)}_k=\sum_j W^{(2)}_{k,j}\,h_j+b^{(2)}_k",
        Only("activation", "sigmoid", r"h_j=\frac{1}{1+e^{-z^{(1)}_j}},\quad y_k=\frac{1}{1+e^{-z^{(2)}_k}}"),
        Only("activation", "sigmoid", r"f'(z^{(1)}_j)=h_j(1-h_j),\quad f'(z^{(2)}_k)=y_k(1-y_k)"),
        Only("activation", "tanh", r"h_j=\tanh(z^{(1)}_j),\quad y_k=\tanh(z^{(2)}_k)"),
        Only("activation", "tanh", r"f'(z^{(1)}_j)=1-h_j^2,\quad f'(z^{(2)}_k)=1-y_k^2"),
        Only("activation", "relu", r"h_j=\max(0,z^{(1)}_j),\quad y_k=\max(0,z^{(2)}_k)"),
        Only("activation", "relu", r"f'(z)=1\text{ if }z>0\text{, else }0"),
        r"E_k=y_k-t_k,\quad L=\frac{1}{2}\sum_k E_k^2",
        r"\delta^{(2)}_k=E_k\,f'(z^{(2)}_k),\quad"
        r"\frac{\partial L}{\partial W^{(2)}_{k,j}}=\delta^{(2)}_k\,h_j",
        r"\delta^{(1)}_j=f'(z^{(1)}_j)\sum_k W^{(2)}_{k,j}\,\delta^{(2)}_k,\quad"
        r"\frac{\partial L}{\partial W^{(1)}_{j,i}}=\delta^{(1)}_j\,x_i",
        r"\text{new }W^{(n)}_{j,i}=W^{(n)}_{j,i}-\eta\,\frac{\partial L}{\partial W^{(n)}_{j,i}},\quad"
        r"\text{new }b^{(n)}_j=b^{(n)}_j-\eta\,\delta^{(n)}_j",
    ],
    slips=SLIPS,
    special=SATURATION,
    suits=lambda run: min(abs(run.gradient1[0][0]), abs(run.gradient2[0][0])) * run.learning_rate >= 0.01,
    state_if={"kink": lambda run: run.activation == "relu" and not all([*run.z1, *run.z2])},
    layout=layout,
    draw=_backprop.draw,
    library=_backprop.library,
    prepare=_backprop.prepare,
    display=_backprop.display,
    prerequisites=["logistic-regression"],
    related=["adam-step", "softmax", "lstm-cell"],
)
