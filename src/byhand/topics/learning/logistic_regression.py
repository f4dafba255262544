"""One step of gradient descent for logistic regression, which is a network of one sigmoid unit."""

from math import exp, log

from byhand.author import (
    Board,
    Draw,
    Givens,
    InputError,
    Library,
    Number,
    Run,
    Slips,
    Special,
    Variable,
    Vector,
    numbered,
    require_same_length,
    topic_from,
)
from byhand.topics.networks._units import SATURATED, nonzero


def logistic_regression(x, y, weights, bias, learning_rate):
    score = sum(w * a for w, a in zip(weights, x)) + bias
    probability = 1 / (1 + exp(-score))
    loss = -log(probability) if y == 1 else -log(1 - probability)
    error = probability - y
    gradient = [error * a for a in x]
    weights = [w - learning_rate * g for w, g in zip(weights, gradient)]
    bias = bias - learning_rate * error
    return probability, loss, weights, bias


SLIPS: Slips = {
    "no-bias": "score = sum(w * a for w, a in zip(weights, x))",
    "no-minus": "probability = 1 / (1 + exp(score))",
    "other-class": {"log(probability)": "log(1 - probability)", "log(1 - probability)": "log(probability)"},
    "base-10": {
        "log(probability)": "log(probability, 10)",
        "log(1 - probability)": "log(1 - probability, 10)",
    },
    "no-feature": {"error * a": "error"},
    "uphill": {
        "w - learning_rate * g": "w + learning_rate * g",
        "bias - learning_rate * error": "bias + learning_rate * error",
    },
    "no-rate": {"learning_rate * g": "g", "learning_rate * error": "error"},
}


def is_saturated(run: Run) -> bool:
    given = run.given
    score = sum(w.value * a.value for w, a in zip(given["weights"], given["x"])) + given["bias"].value
    return bool(abs(score) > SATURATED)


def far_loss(score, y):
    odds = exp(-abs(score))
    rest, n = log(1 + odds) if odds >= 1e-9 else odds, 2
    while odds < 1e-9 and odds ** (n - 1) > 1e-32:  # too small to add to 1, so ln(1 + r) is its series
        rest, n = rest + odds**n / n if n % 2 else rest - odds**n / n, n + 1
    return rest if (score > 0) == (y == 1) else abs(score) + rest


SATURATION = """
probability = exp(score) / (1 + exp(score)) if score < 0 else 1 / (1 + exp(-score))
loss = far_loss(score, y)
error = -exp(-score) / (1 + exp(-score)) if y == 1 and score > 0 else probability - y
"""


def layout(board: Board, run: Run) -> None:
    board.stage("predict", run.probability)
    board.stage("loss")
    board.say("saturated" if is_saturated(run) else "one-term", y=run.y)
    board.steps(run.loss)
    board.stage("gradients")
    board.say("chain")
    board.steps(run.gradient)
    board.stage("update", run.bias)
    if len(run.x) > 4:
        header = ["Feature", "Value", "Weight", "Gradient", "New weight"]
        board.table("", header, numbered(run.x, run.given["weights"], run.gradient, run.weights))
    if run.score:
        board.note("right" if (run.score > 0) == (run.y == 1) else "wrong")


def prepare(given: Givens) -> Givens:
    require_same_length(x=given["x"], weights=given["weights"])
    if given["y"] not in (0, 1):
        raise InputError("y is the true class, and must be 0 or 1. Write a class of -1 as 0.")
    return given


def draw(draw: Draw) -> Givens:
    n = draw.length("x", "weights", otherwise=draw.level(2, 3, 4))
    x = nonzero(draw, n, *draw.level((3, 0), (2, 1), (3, 1)))
    weights, (bias,) = nonzero(draw, n, 1, draw.level(1, 1, 2)), nonzero(draw, 1, 1, 1)
    if not draw.fixed.keys() & {"x", "weights", "bias"}:
        draw.require(0 < abs(sum(w * value for w, value in zip(weights, x)) + bias) <= 3)
    rate = draw.choice(draw.level((0.1, 0.5), (0.1, 0.2, 0.5), (0.05, 0.1, 0.2, 0.3)))
    return {"x": x, "y": draw.integer(0, 1), "weights": weights, "bias": bias, "learning_rate": rate}


LIBRARY = Library(
    "scikit-learn",
    "With the log loss, no penalty and a constant rate, `partial_fit` takes this very step. SciPy's `expit` "
    "is the sigmoid, and `log_expit` its logarithm.",
    """
    import numpy as np
    from scipy.special import expit, log_expit
    from sklearn.linear_model import SGDClassifier

    model = SGDClassifier(loss="log_loss", penalty=None, learning_rate="constant", eta0=learning_rate)
    model.coef_, model.intercept_ = np.array([weights], dtype=float), np.array([bias], dtype=float)
    (z,) = model.decision_function([x])
    probability, loss = expit(z), -log_expit(z if y == 1 else -z)
    model.partial_fit([x], [y], classes=[0, 1])
    weights, bias = model.coef_[0], model.intercept_[0]
    """,
)

TOPIC = topic_from(
    logistic_regression,
    area="learning",
    inputs={
        "x": Vector("x", "the features; of one example"),
        "y": Number("y", "the true class; 0 or 1"),
        "weights": Vector("w", "the weights"),
        "bias": Number("b", "the bias"),
        "learning_rate": Number(r"\eta", "the learning rate", positive=True),
    },
    variables={
        "score": Variable("the score $z$", symbol="z"),
        "probability": Variable(minimum=0, maximum=1, symbol="p"),
        "odds": Variable("the odds of the less likely class, $e^{-|z|}$", 0, 1, symbol="r"),
        "loss": Variable(minimum=0, symbol="L"),
        "error": Variable("the error $p-y$", -1, 1, symbol="E"),
        "gradient": Variable("the gradient for each weight", symbol=r"\frac{\partial L}{\partial w_{#1}}"),
        "new_weights": Variable("the new weights", symbol=r"\text{new }w"),
        "new_bias": Variable("the new bias", symbol=r"\text{new }b"),
    },
    answers={
        "probability": "the probability of class 1",
        "loss": "the log loss",
        "weights": "the new weights",
        "bias": "the new bias",
    },
    ask=["score", "probability", "loss", "gradient", "weights", "bias"],
    formulas=[
        r"z=\sum_i w_i\,x_i+b,\quad p=\frac{1}{1+e^{-z}},\quad L=-y\ln p-(1-y)\ln(1-p)",
        r"E=p-y,\quad\frac{\partial L}{\partial w_i}=E\,x_i",
        r"\text{new }w_i=w_i-\eta\,\frac{\partial L}{\partial w_i},\quad\text{new }b=b-\eta\,E",
    ],
    slips=SLIPS,
    special=[Special(is_saturated, SATURATION, ahead=True)],
    layout=layout,
    draw=draw,
    library=LIBRARY,
    prepare=prepare,
    prerequisites=["log-loss", "least-squares"],
    related=["softmax", "backprop"],
)
