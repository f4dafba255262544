"""The Adam optimiser, on one parameter."""

from math import sqrt

from byhand.author import (
    Board,
    Draw,
    Givens,
    InputError,
    Library,
    Math,
    Number,
    Run,
    Slips,
    Variable,
    Vector,
    topic_from,
)
from byhand.topics.networks._units import nonzero

MOST_STAGES = 4  # more updates than this share one stage and its table


def adam(theta, gradients, learning_rate, beta1, beta2, eps):
    last_m = last_v = 0
    for t, g in enumerate(gradients, 1):
        m = beta1 * last_m + (1 - beta1) * g
        v = beta2 * last_v + (1 - beta2) * g**2
        m_hat = m / (1 - beta1**t)
        v_hat = v / (1 - beta2**t)
        theta = theta - learning_rate * m_hat / (sqrt(v_hat) + eps)
        last_m, last_v = m, v
    return theta


SLIPS: Slips = {
    "uncorrected": "m_hat = m\nv_hat = v",
    "first-correction": {"beta1**t": "beta1", "beta2**t": "beta2"},
    "uphill": "theta = theta + learning_rate * m_hat / (sqrt(v_hat) + eps)",
    "no-root": {"sqrt(v_hat)": "v_hat"},
}


def layout(board: Board, run: Run) -> None:
    updates = run.passes("m")
    if len(updates) > MOST_STAGES:
        board.stage("all")
    else:
        for now in updates:
            board.stage("update", now.theta, t=now.t)
    if len(updates) > 1:
        header = [*map(Math, ("t", "g_t", "m_t", "v_t", r"\hat{m}_t", r"\hat{v}_t", r"\theta_t"))]
        board.table("", header, [[u.t, u.g, u.m, u.v, u.m_hat, u.v_hat, u.theta] for u in updates])
    if against := [now.t for now in updates if now.m * now.g < 0]:
        board.note("against", t=against[0])


def prepare(given: Givens) -> Givens:
    for name in ("beta1", "beta2"):
        if given[name] >= 1:
            raise InputError(f"{name} must be below 1, or the bias correction divides by zero.")
    for t, g in enumerate(given["gradients"], 1):
        if not (g or given["eps"]) and (t == 1 or not given["beta2"]):
            raise InputError(f"Update {t} divides by zero: its gradient and eps are 0. Use an eps above 0.")
    return given


def draw(draw: Draw) -> Givens:
    gradients = nonzero(draw, draw.level(2, 3, 4), *draw.level((9, 0), (2, 1), (2, 2)))
    # Equal gradients give equal steps, and a gradient of 1 hides a missing square root.
    draw.require(abs(gradients[0]) != abs(gradients[1]) and abs(gradients[0]) != 1)
    return {
        "theta": draw.decimal(*draw.level((1, 9, 1), (-2, 2, 1), (-2, 2, 2))),
        "gradients": gradients,
        "learning_rate": draw.choice(draw.level((0.1, 0.2, 0.5), (0.05, 0.1, 0.2), (0.01, 0.02, 0.05))),
        "beta1": draw.choice([0.5, 0.6, 0.8]) if draw.difficulty == "easy" else 0.9,
        "beta2": draw.level(0.9, 0.99, 0.99),  # rounding a power of 0.999 would spoil the bias correction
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

TOPIC = topic_from(
    adam,
    area="networks",
    inputs={
        "theta": Number(r"\theta_0", "the starting parameter"),
        "gradients": Vector("g", "the gradients, in order"),
        "learning_rate": Number(r"\eta", "the learning rate", positive=True),
        "beta1": Number(r"\beta_1", "the first decay rate", default=0.9, minimum=0),
        "beta2": Number(r"\beta_2", "the second decay rate", default=0.999, minimum=0),
        "eps": Number(r"\epsilon", "the small constant", default=1e-8, minimum=0),
    },
    variables={
        "m": Variable("each average $m_t$ of the gradients"),
        "v": Variable("each average $v_t$ of the squared gradients", minimum=0),
        "m_hat": Variable(r"each bias-corrected $\hat{m}_t$", symbol=r"\hat{m}"),
        "v_hat": Variable(r"each bias-corrected $\hat{v}_t$", 0, symbol=r"\hat{v}"),
        "new_theta": Variable("the parameter after each update", symbol=r"\theta"),
    },
    answers={"theta": "the final parameter"},
    ask=["m", "v", "m_hat", "v_hat", "theta"],
    formulas=[
        r"m_t=\beta_1m_{t-1}+(1-\beta_1)g_t,\quad v_t=\beta_2v_{t-1}+(1-\beta_2)g_t^2",
        r"\hat{m}_t=\frac{m_t}{1-\beta_1^t},\quad\hat{v}_t=\frac{v_t}{1-\beta_2^t},\quad"
        r"\theta_t=\theta_{t-1}-\frac{\eta\,\hat{m}_t}{\sqrt{\hat{v}_t}+\epsilon}",
    ],
    slips=SLIPS,
    layout=layout,
    draw=draw,
    library=LIBRARY,
    prepare=prepare,
    prerequisites=["backprop"],
    related=["logistic-regression", "layer-norm"],
)
