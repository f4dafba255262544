"""What goes with backpropagation's working: the figure, the draws and the library listing."""

from itertools import pairwise

from byhand.author import Draw, Edge, Givens, Graph, Library, Node, as_float, require_same_length
from byhand.topics.networks import _units
from byhand.topics.networks._units import SATURATED, nonzero

MOST_DRAWN_EDGES = 24


def prepare(given: Givens) -> Givens:
    require_same_length(targets=given["targets"], b2=given["b2"])
    inputs, hidden, outputs = len(given["x"]), len(given["b1"]), len(given["b2"])
    why = "a row for each bias in b1, and a column for each value in x"
    _units.require_shape("w1", given["w1"], hidden, inputs, why)
    why = "a row for each target, and a column for each hidden unit"
    _units.require_shape("w2", given["w2"], outputs, hidden, why)
    return given


def display(given: Givens) -> list[Graph]:
    sizes = len(given["x"]), len(given["b1"]), len(given["b2"])
    if sizes[1] * (sizes[0] + sizes[2]) > MOST_DRAWN_EDGES:
        return []
    layers = tuple(
        tuple(Node(f"{letter}{n}", f"{letter}{n}") for n in range(1, size + 1))
        for letter, size in zip("xhy", sizes, strict=True)
    )
    edges = tuple(Edge(a.id, b.id) for before, after in pairwise(layers) for a in before for b in after)
    alt = "A fully connected network whose input, hidden and output layers have {}, {} and {} units."
    return [Graph("The network.", alt.format(*sizes), layers, edges, ("Input", "Hidden", "Output"))]


def draw(draw: Draw) -> Givens:
    inputs = draw.length("x", otherwise=_units.width(draw, "w1", otherwise=draw.level(1, 2, 2)))
    hidden = draw.length("w1", "b1", otherwise=_units.width(draw, "w2", otherwise=draw.level(1, 2, 2)))
    outputs = draw.length("targets", "w2", "b2", otherwise=draw.level(1, 1, 2))
    return {
        "x": nonzero(draw, inputs, *draw.level((3, 0), (2.5, 1), (2.5, 1))),
        "targets": draw.vector(outputs, 0, 1),
        "w1": [nonzero(draw, inputs, draw.level(0.5, 0.7, 0.7), 1) for _ in range(hidden)],
        "b1": nonzero(draw, hidden, 0.5, 1),
        "w2": [nonzero(draw, hidden, 1.5, 1) for _ in range(outputs)],
        "b2": nonzero(draw, outputs, 0.5, 1),
        "learning_rate": draw.choice(draw.level((1,), (0.5, 0.8, 1), (0.4, 0.5, 0.6, 0.8))),
    }


_IN_NUMPY = {
    "sigmoid": "f, slope = special.expit, lambda z: special.expit(z) * special.expit(-z)",
    "tanh": "f, slope = np.tanh, lambda z: np.cosh(z) ** -2",
    "relu": "f, slope = lambda z: np.maximum(z, 0), lambda z: z.round(12) > 0  # 1e-17 is a rounded 0",
}


def library(given: Givens) -> Library:
    # A sigmoid or a tanh can saturate only if the weights into it are large enough.
    reach = max(sum(map(abs, row)) + abs(bias) for row, bias in zip(given["w2"], given["b2"], strict=True))
    can_saturate = given["activation"] != "relu" and as_float(reach) > SATURATED
    return Library(
        "NumPy",
        "The same step in matrix form: `@` does the sums, and `outer` gives a layer's gradients at once.",
        "import numpy as np\n"
        + "from scipy import special\n" * (given["activation"] == "sigmoid")
        + f"{_IN_NUMPY[given['activation']]}\n"
        "x, w1, b1, w2, b2 = (np.array(a, dtype=float) for a in (x, w1, b1, w2, b2))\n"
        "z1 = w1 @ x + b1\n"
        "z2 = w2 @ f(z1) + b2\n"
        "outputs = f(z2)\n"
        "loss = np.sum((outputs - targets) ** 2) / 2\n"
        "delta2 = (outputs - targets) * slope(z2)\n"
        "delta1 = (w2.T @ delta2) * slope(z1)\n"
        "w2, b2 = w2 - learning_rate * np.outer(delta2, f(z1)), b2 - learning_rate * delta2\n"
        "w1, b1 = w1 - learning_rate * np.outer(delta1, x), b1 - learning_rate * delta1",
        "Floats cannot tell a saturated output from its target, so NumPy loses the tiny error."
        * can_saturate,
    )
