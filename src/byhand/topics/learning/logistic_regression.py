"""One step of gradient descent for logistic regression, which is a network of one sigmoid unit."""

from byhand.author import (
    Answers,
    Draw,
    Expr,
    Givens,
    InputError,
    Library,
    Number,
    Topic,
    Variable,
    Vector,
    Work,
    compare,
    dot,
    exp,
    ln,
    log10,
    numbered,
    require_same_length,
    sub,
)
from byhand.topics.networks._units import SATURATED, Row, below_one, descend, ln_one_plus, nonzero, sigmoid


def saturated_loss(work: Work, z: Expr, is_right: bool) -> Expr:
    work.say(
        r"This near 0 or 1, $p$ loses digits, so work from $r=e^{-|z|}$. The loss is $\ln(1+r)$ if the "
        r"true class is favoured, and $|z|$ more if it is not. For a tiny $r$, $\ln(1+r)=r-r^2/2+\dots$"
    )
    rest = ln_one_plus(work.step("odds", "r", exp(-abs(z))))
    return rest if is_right else abs(z) + rest


def solve(work: Work, x: Row, y: Expr, weights: Row, bias: Expr, learning_rate: Expr) -> Answers:
    require_same_length(x=x, weights=weights)
    if y.value not in (0, 1):
        raise InputError("y is the true class, and must be 0 or 1. Write a class of -1 as 0.")
    weighted = dot(weights, x)
    z = work.step("score", "z", weighted + bias, title="The score", slips={"left out the bias": weighted})
    slips = {"dropped the minus sign in the sigmoid": sigmoid(-z)}
    p = work.step("probability", "p", sigmoid(z), title="The probability of class 1", slips=slips)

    work.begin("The loss")
    work.say("The true class is {y}, so only one term of the loss remains.", y=y)
    right, wrong = (p, 1 - p) if y.value else (1 - p, p)
    is_right = compare(z, 0) == (1 if y.value else -1)
    slips = {"took the loss of the other class": -ln(wrong), "used the base-10 logarithm": -log10(right)}
    exact = saturated_loss(work, z, is_right) if abs(z.value) > SATURATED else -ln(right)
    loss = work.step("loss", "L", exact, slips=slips)

    work.begin("The gradients")
    error = work.step("error", "E", -below_one(z) if y.value and z.value > SATURATED else p - y)
    gradients = [
        work.step(f"gradient[{i}]", sub("g", i), error * value, slips={"left x out of the gradient": error})
        for i, value in enumerate(x, 1)
    ]

    def update(key: str, old: Expr, gradient: Expr) -> Expr:
        slips = {"left out the learning rate": old - gradient}
        return descend(work, key, old, learning_rate * gradient, slips)

    work.begin("Step against the gradients")
    new = [
        update(f"new_weights[{i}]", *pair) for i, pair in enumerate(zip(weights, gradients, strict=True), 1)
    ]
    new_bias = update("new_bias", bias, error)
    if len(x) > 4:
        header = ["Feature", "Value", "Weight", "Gradient", "New weight"]
        work.table("", header, numbered(x, weights, gradients, new))

    if is_right:
        work.note("The model already favours the true class. The update still makes it surer.")
    elif z.value:
        work.note("The model favours the wrong class, so the error is more than 0.5 in size.")
    return {"probability": p, "loss": loss, "weights": new, "bias": new_bias}


def draw(draw: Draw) -> Givens:
    n = draw.length("x", "weights", otherwise=draw.level(2, 3, 4))
    x = nonzero(draw, n, *draw.level((3, 0), (2, 1), (3, 1)))
    weights, (bias,) = nonzero(draw, n, 1, draw.level(1, 1, 2)), nonzero(draw, 1, 1, 1)
    if not draw.fixed.keys() & {"x", "weights", "bias"}:
        draw.require(0 < abs(sum(w * value for w, value in zip(weights, x, strict=True)) + bias) <= 3)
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

TOPIC = Topic(
    id="logistic-regression",
    area="learning",
    title="Logistic regression",
    task="take one step of gradient descent",
    explanation="""
        **Logistic regression** gives an example a score, a weighted sum of its features, and the **sigmoid**
        turns the score into the probability of class 1. The **log loss** is small when the true class gets a
        high probability.

        **Gradient descent** improves the model by moving each weight a small step in the direction that
        lowers the loss. The gradient is simple: the error of the probability, times the weight's feature.
    """,
    formulas=[
        r"z=\sum_i w_i\,x_i+b,\quad p=\frac{1}{1+e^{-z}},\quad L=-y\ln p-(1-y)\ln(1-p)",
        r"E=p-y,\quad g_i=E\,x_i,\quad\text{new }w_i=w_i-\eta\,g_i,\quad\text{new }b=b-\eta\,E",
    ],
    symbols={
        "x_i,w_i,b": "feature $i$, its weight, and the bias",
        "z,p": "the score, and the probability of class 1",
        "y,L": "the true class, 0 or 1, and the loss",
        "E": "the error, which is also the derivative of the loss by the bias",
        "g_i": "the derivative of the loss by $w_i$",
        r"\eta": "the learning rate",
    },
    why="By the chain rule, the slope $p(1-p)$ of the sigmoid cancels against the logarithm, leaving $p-y$.",
    inputs={
        "x": Vector("x", "the features; of one example"),
        "y": Number("y", "the true class; 0 or 1"),
        "weights": Vector("w", "the weights"),
        "bias": Number("b", "the bias"),
        "learning_rate": Number(r"\eta", "the learning rate", positive=True),
    },
    rules=[
        "The probability is that of class 1, and the log loss uses natural logarithms.",
        "Both are taken before the step.",
    ],
    answers={
        "probability": "the probability",
        "loss": "the loss",
        "weights": "the new weights",
        "bias": "the new bias",
    },
    variables={
        "score": Variable("the score $z$"),
        "probability": Variable(minimum=0, maximum=1),
        "odds": Variable("the odds of the less likely class, $e^{-|z|}$", 0, 1),
        "loss": Variable(minimum=0),
        "error": Variable("the error $p-y$", -1, 1),
        "gradient": Variable("the gradient for each weight"),
        "new_weights": Variable("the new weights"),
        "new_bias": Variable("the new bias"),
    },
    ask=["probability", "loss", "weights[1]", "bias"],
    settings=[
        "A logistic regression takes one step of gradient descent on the example below.",
        "A logistic regression learns to flag spam (class 1). It takes one step of gradient descent on an "
        "e-mail with these standardised features.",
        "A bank's logistic regression predicts whether a loan is repaid (class 1). It takes one step of "
        "gradient descent on a loan with these standardised features.",
        "A logistic regression learns to recognise positive reviews (class 1). It takes one step of gradient "
        "descent on a review with these standardised features.",
    ],
    notes=[
        "A score of 0 gives the probability 0.5, so the model predicts class 1 where the score is positive.",
        "With several examples in a batch, their gradients are averaged before the step.",
    ],
    prerequisites=["log-loss", "least-squares"],
    related=["softmax", "backprop"],
    solve=solve,
    draw=draw,
    library=LIBRARY,
)
