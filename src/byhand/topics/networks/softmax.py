"""Softmax, and the cross-entropy of its output."""

from byhand.author import (
    Answers,
    Draw,
    Expr,
    Givens,
    InputError,
    Library,
    Size,
    Topic,
    Variable,
    Vector,
    Work,
    ln,
    log10,
    numbered,
    probability,
    total,
)
from byhand.topics.networks import _softmax
from byhand.topics.networks._units import TINY, Row, ln_one_plus


def solve(work: Work, logits: Row, target: int | None) -> Answers:
    if target is not None and target > len(logits):
        raise InputError(f"target is {target}, but the last class is {len(logits)}. Classes count from 1.")
    exponents = logits
    if _softmax.is_large(logits):
        _softmax.begin_shift(work, "Find the largest logit, to subtract it from each")
        exponents = _softmax.shifted(work, logits)
    work.begin("Exponentiate each logit")
    powers = _softmax.exponentials(work, exponents)
    if len(powers) > 4:
        work.matrix("u", [powers])
    work.begin("Add the exponentials")
    whole = _softmax.added(work, powers)
    work.begin("Divide by the sum")
    probabilities = _softmax.shares(work, "probabilities", "p", logits, powers, whole)
    work.table("", ["Class", "Logit", "Exponential", "Probability"], numbered(logits, powers, probabilities))
    if target is None:
        return {"probabilities": probabilities}

    work.begin("Cross-entropy")
    p = probabilities[target - 1]
    loss = -ln(p)
    if p.value < TINY:
        work.say(
            r"The probability is next to 0, so use $-\ln p_t=\ln Z-\ln u_t$, and take the exponent of $u_t$."
        )
        loss = ln(whole) - exponents[target - 1]
    elif 0 <= 1 - p.value < TINY and len(logits) > 1:
        loss = nearly_certain(work, powers, target)
    slips = {"dropped the minus sign": ln(p), "used the base-10 logarithm": -log10(p)}
    cross_entropy = work.step("cross_entropy", "L", loss, slips=slips)
    if logits[target - 1].value < max(z.value for z in logits):
        work.note(
            "The true class has probability {p}, which is not the highest: the model is wrong here.", p=p
        )
    return {"probabilities": probabilities, "cross_entropy": cross_entropy}


def nearly_certain(work: Work, powers: Row, target: int) -> Expr:
    work.say(
        r"A calculator cannot tell $p_t$ from 1. Write it as $1/(1+r)$, where $r$ compares the other "
        r"exponentials with $u_t$. Then $L=\ln(1+r)=r-r^2/2+\dots$, and later terms change no figure shown."
    )
    others = total(power for i, power in enumerate(powers, 1) if i != target)
    return ln_one_plus(work.step("rest", "r", others / powers[target - 1]))


def draw(draw: Draw) -> Givens:
    classes = draw.length("logits", otherwise=max(draw.level(3, 4, 5), draw.fixed.get("target", 0)))
    logits = draw.vector(classes, *draw.level((-3, 5, 0), (-2, 3, 1), (-3, 3, 2)))
    draw.require(classes > 5 or len(set(logits)) == classes)
    return {"logits": logits, "target": draw.integer(1, classes)}


def library(given: Givens) -> Library:
    code = "import numpy as np\nfrom scipy import special\n"
    code += "z = np.array(logits, dtype=float)\nprobabilities = special.softmax(z)\n"
    if given["target"] is None:
        return Library("SciPy", "`softmax` subtracts the largest logit first, so it cannot overflow.", code)
    return Library(
        "SciPy",
        r"`softmax` cannot overflow. `logaddexp` gives the loss as $\ln\sum_j e^{z_j-z_t}$, which equals "
        r"$-\ln p_t$ and keeps its digits when $p_t$ is next to 0 or 1.",
        code + "cross_entropy = np.logaddexp.reduce(z - z[target - 1])",
    )


TOPIC = Topic(
    id="softmax",
    area="networks",
    title="Softmax and cross-entropy",
    task="turn scores into probabilities",
    explanation="""
        The last layer of a classifier gives each class a score, its **logit**, which can be any real number.
        **Softmax** turns the logits into probabilities: exponentials make them positive, and dividing by
        their sum makes them add up to 1.

        The **cross-entropy** loss looks only at the probability given to the true class. It is 0 when that
        probability is 1, and grows without limit as it falls towards 0.
    """,
    formulas=[r"u_i=e^{z_i},\quad Z=\sum_j u_j,\quad p_i=\frac{u_i}{Z}", r"L=-\ln p_t"],
    symbols={
        "z_i": "the logit of class $i$",
        "u_i,Z": "its exponential, and the sum of all the exponentials",
        "p_i": "the probability of class $i$",
        "L": "the cross-entropy, where $t$ is the true class",
    },
    why="The classes exclude each other, so their probabilities must be positive and share a total of 1.",
    inputs={
        "logits": Vector("z", "the logits", longest=1000),
        "target": Size("t", "the true class; counted from 1", optional=True, maximum=1000),
    },
    rules=["Logarithms are natural, and classes count from 1."],
    answers={"probabilities": "the probabilities", "cross_entropy": "the cross-entropy"},
    variables={
        "largest": Variable("the largest logit"),
        "power": Variable("the exponentials", minimum=0),
        "sum": Variable("the sum of the exponentials", minimum=0),
        "probabilities": probability(),
        "rest": Variable("the ratio of the other exponentials' sum to the true class's", minimum=0),
        "cross_entropy": Variable(minimum=0),
    },
    settings=[
        "A classifier gives one logit to each class, and softmax is applied.",
        "An image classifier gives one logit to each kind of animal, and softmax is applied.",
        "A language model scores each candidate for the next word, and softmax is applied to these logits.",
        "A voice assistant scores each possible intent of a request, and softmax is applied to the logits.",
    ],
    notes=[
        "Only the differences between logits matter: adding one number to all of them changes nothing.",
        "Check your work by adding the probabilities. They sum to 1, apart from rounding.",
    ],
    prerequisites=["logistic-regression"],
    related=["log-loss", "attention"],
    solve=solve,
    draw=draw,
    library=library,
)
