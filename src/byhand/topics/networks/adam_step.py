"""The Adam optimiser, on one parameter."""

from byhand.author import (
    Answers,
    Draw,
    Expr,
    Givens,
    InputError,
    Library,
    Math,
    Number,
    Topic,
    Variable,
    Vector,
    Work,
    compare,
    sqrt,
    sub,
)
from byhand.topics.networks._units import Row, nonzero

UNCORRECTED, STUCK = "skipped the bias correction", "kept t = 1 in the bias correction"
MOST_STAGES = 4  # more updates than this share one stage and its table


def corrected(work: Work, name: str, t: int, average: Expr, decay: Expr) -> Expr:
    slips = {UNCORRECTED: average} | ({STUCK: average / (1 - decay)} if t > 1 else {})
    symbol = sub(rf"\hat{{{name}}}", t)
    return work.step(
        f"{name}_hat[{t}]", symbol, average / (1 - decay**t), slips=slips if decay.value else None
    )


def solve(
    work: Work, theta: Expr, gradients: Row, learning_rate: Expr, beta1: Expr, beta2: Expr, eps: Expr
) -> Answers:
    for name, decay in (("beta1", beta1), ("beta2", beta2)):
        if decay.value >= 1:
            raise InputError(f"{name} must be below 1, or the bias correction divides by zero.")
    work.begin("Start both averages at 0")
    m, v = work.count("first_m", "m_0", 0), work.count("first_v", "v_0", 0)
    rows, against = [], []
    for t, g in enumerate(gradients, 1):
        if len(gradients) <= MOST_STAGES:
            work.begin(f"Update {t}")
        elif t == 1:
            work.begin("Make the same update for each gradient")
        m = work.step(f"m[{t}]", sub("m", t), beta1 * m + (1 - beta1) * g)
        v = work.step(f"v[{t}]", sub("v", t), beta2 * v + (1 - beta2) * g**2)
        m_hat, v_hat = corrected(work, "m", t, m, beta1), corrected(work, "v", t, v, beta2)
        if not (v_hat.value or eps.value):
            raise InputError(f"Update {t} divides by zero: its gradient and eps are 0. Use an eps above 0.")
        move = learning_rate * m_hat / (sqrt(v_hat) + eps)
        slips = {
            "added the step in place of subtracting it": theta + move,
            "left out the square root": theta - learning_rate * m_hat / (v_hat + eps),
        }
        theta = work.step(f"new_theta[{t}]", sub(r"\theta", t), theta - move, slips=slips)
        rows.append([t, g, m, v, m_hat, v_hat, theta])
        if compare(m, 0) * compare(g, 0) < 0:
            against.append(t)
    if len(gradients) > 1:
        work.table(
            "", [*map(Math, ("t", "g_t", "m_t", "v_t", r"\hat{m}_t", r"\hat{v}_t", r"\theta_t"))], rows
        )
    if against:
        work.note(
            "At update {t}, $m_t$ and the gradient differ in sign: momentum carries the parameter uphill.",
            t=against[0],
        )
    return {"theta": theta}


def draw(draw: Draw) -> Givens:
    gradients = nonzero(draw, draw.level(2, 3, 4), *draw.level((5, 0), (2, 1), (2, 2)))
    # Equal gradients give equal steps, and a gradient of 1 hides a missing square root.
    draw.require(abs(gradients[0]) != abs(gradients[1]) and abs(gradients[0]) != 1)
    return {
        "theta": draw.decimal(*draw.level((1, 9, 0), (-2, 2, 1), (-2, 2, 2))),
        "gradients": gradients,
        "learning_rate": draw.choice(draw.level((0.1, 0.2, 0.5), (0.05, 0.1, 0.2), (0.01, 0.02, 0.05))),
    }


LIBRARY = Library(
    "SciPy",
    "A moving average is a linear filter, so `lfilter` gives every $m_t$ and $v_t$ at once. The steps do not "
    "depend on the parameter, and can be added up at the end.",
    """
    import numpy as np
    from scipy.signal import lfilter

    g, t = np.array(gradients, dtype=float), np.arange(1, len(gradients) + 1)
    m_hat = lfilter([1 - beta1], [1, -beta1], g) / (1 - beta1**t)
    v_hat = lfilter([1 - beta2], [1, -beta2], g**2) / (1 - beta2**t)
    theta = theta - learning_rate * np.sum(m_hat / (np.sqrt(v_hat) + eps))
    """,
)

TOPIC = Topic(
    id="adam-step",
    area="networks",
    title="The Adam optimiser",
    task="update a parameter with Adam",
    explanation="""
        **Adam** keeps two moving averages for each parameter: one of its gradients, which gives it
        **momentum**, and one of their squares, which measures their usual size. It steps by the first over
        the square root of the second, so the step hardly depends on the scale of the gradients.

        Both averages start at 0, so at first they are too small. **Bias correction** divides each by the
        total weight that it has given to gradients so far.
    """,
    formulas=[
        r"m_t=\beta_1m_{t-1}+(1-\beta_1)g_t,\quad v_t=\beta_2v_{t-1}+(1-\beta_2)g_t^2",
        r"\hat{m}_t=\frac{m_t}{1-\beta_1^t},\quad\hat{v}_t=\frac{v_t}{1-\beta_2^t},\quad"
        r"\theta_t=\theta_{t-1}-\frac{\eta\,\hat{m}_t}{\sqrt{\hat{v}_t}+\epsilon}",
    ],
    symbols={
        r"g_t,\theta_t": "the gradient at update $t$, and the parameter after it",
        "m_t,v_t": "the moving averages of the gradient and of its square",
        r"\hat{m}_t,\hat{v}_t": "the same after bias correction",
        r"\beta_1,\beta_2": "the share of each average that is kept at an update",
        r"\eta,\epsilon": "the learning rate, and a small constant that prevents division by 0",
    },
    why=r"After $t$ updates, the weights in a moving average add up to $1-\beta^t$, so we divide by that.",
    inputs={
        "theta": Number(r"\theta_0", "the starting parameter"),
        "gradients": Vector("g", "the gradients, in order"),
        "learning_rate": Number(r"\eta", "the learning rate", positive=True),
        "beta1": Number(r"\beta_1", "the first decay rate", default=0.9, minimum=0),
        "beta2": Number(r"\beta_2", "the second decay rate", default=0.999, minimum=0),
        "eps": Number(r"\epsilon", "the small constant", default=1e-8, minimum=0),
    },
    rules=[r"Both averages start at 0 and are bias-corrected, and $\epsilon$ goes outside the square root."],
    answers={"theta": "the final parameter"},
    variables={
        "first_m": Variable("the starting average of the gradients", 0, 0),
        "first_v": Variable("the starting average of the squared gradients", 0, 0),
        "m": Variable("the moving average of the gradients at each update"),
        "v": Variable("the moving average of the squared gradients at each update", minimum=0),
        "m_hat": Variable("the bias-corrected average of the gradients at each update"),
        "v_hat": Variable("the bias-corrected average of the squared gradients at each update", minimum=0),
        "new_theta": Variable("the parameter after each update"),
    },
    settings=[
        "Adam updates one parameter, once for each gradient below.",
        "An image classifier is trained with Adam. These are the first gradients of one of its weights.",
        "A language model is fine-tuned with Adam. These are the first gradients of one of its biases.",
        "A recommender is trained with Adam. These are the first gradients of one of its weights.",
    ],
    notes=[
        r"At the first update $\hat{m}_1=g_1$ and $\hat{v}_1=g_1^2$, so the parameter moves by very nearly "
        r"$\eta$, unless the gradient is as small as $\epsilon$.",
        "The next update continues from the uncorrected averages, not from the corrected ones.",
    ],
    prerequisites=["backprop"],
    related=["logistic-regression", "layer-norm"],
    solve=solve,
    draw=draw,
    library=LIBRARY,
)
