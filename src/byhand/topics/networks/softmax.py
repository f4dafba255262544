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
    Vector,
    Work,
    exp,
    ln,
    log10,
    maximum,
    sub,
    total,
)

LARGE_LOGIT = 20  # beyond this, the exponentials are awkward on a calculator
TINY = 1e-9


def solve(work: Work, logits: list[Expr], target: int | None) -> Answers:
    if target is not None and target > len(logits):
        raise InputError(
            f"target is {target}, but there are only {len(logits)} logits. Classes count from 1."
        )
    exponents = logits
    if max(abs(z.value) for z in logits) > LARGE_LOGIT:
        work.begin("Subtract the largest logit")
        work.say(
            "Shifting every logit by the same amount leaves the probabilities as they are, and avoids overflow."
        )
        m = work.step("largest", "m", maximum(logits))
        exponents = [z - m for z in logits]

    work.begin("Exponentiate each logit")
    powers = [
        work.step(f"power[{i}]", sub("u", i), exp(z), slips={"used powers of 2 in place of e": 2**z})
        for i, z in enumerate(exponents, 1)
    ]
    s = work.step("sum", "S", total(powers), title="Add the exponentials")

    work.begin("Divide by the sum")
    logit_sum = total(logits)
    probabilities = [
        work.step(
            f"probabilities[{i}]", sub("p", i), u / s, slips={"normalised the raw logits": z / logit_sum}
        )
        for i, (z, u) in enumerate(zip(logits, powers, strict=True), 1)
    ]
    rows = [[i, *row] for i, row in enumerate(zip(logits, powers, probabilities, strict=True), 1)]
    work.table("", ["Class", "Logit", "Exponential", "Probability"], rows)
    if target is None:
        return {"probabilities": probabilities}

    work.begin("Cross-entropy")
    p = probabilities[target - 1]
    # A probability next to 0 keeps more of its digits as a logit.
    loss = -ln(p) if p.value > TINY else ln(s) - exponents[target - 1]
    slips = {"dropped the minus sign": ln(p), "used the base-10 logarithm": -log10(p)}
    cross_entropy = work.step("cross_entropy", "L", loss, slips=slips)
    if logits[target - 1].value < max(z.value for z in logits):
        work.note(
            "The true class has probability {p}, which is not the highest: the model gets this item wrong.",
            p=p,
        )
    return {"probabilities": probabilities, "cross_entropy": cross_entropy}


def draw(draw: Draw) -> Givens:
    classes = draw.length("logits", otherwise=max(draw.level(3, 4, 5), draw.fixed.get("target", 0)))
    logits = draw.vector(classes, *draw.level((-3, 4, 0), (-2, 3, 1), (-3, 3, 2)))
    draw.require(classes > 5 or len(set(logits)) == classes)
    return {"logits": logits, "target": draw.integer(1, classes)}


def library(given: Givens) -> Library:
    return Library(
        "SciPy",
        "`softmax` subtracts the largest logit first, and `log_softmax` gives the logarithms without underflow.",
        "from scipy import special\nprobabilities = special.softmax(logits)\n"
        + "cross_entropy = -special.log_softmax(logits)[target - 1]" * (given["target"] is not None),
    )


TOPIC = Topic(
    id="softmax",
    area="networks",
    title="Softmax and cross-entropy",
    task="turn scores into probabilities",
    explanation="""
        The last layer of a classifier gives each class a score, its **logit**, which can be any real number.
        **Softmax** turns the logits into probabilities: exponentials make them positive, and dividing by their sum
        makes them add up to 1.

        The **cross-entropy** loss looks only at the probability given to the true class. It is 0 when that
        probability is 1, and grows without limit as it falls towards 0.
    """,
    formulas=[r"u_i=e^{z_i},\quad S=\sum_j u_j,\quad p_i=\frac{u_i}{S}", r"L=-\ln p_t"],
    symbols={
        "z_i": "the logit of class $i$",
        "u_i,S": "its exponential, and the sum of all the exponentials",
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
    settings=[
        "A classifier gives one logit to each class, and softmax is applied.",
        "An image classifier gives one logit to each kind of animal, and softmax is applied.",
        "A language model scores each candidate for the next word, and softmax is applied to these logits.",
        "A voice assistant scores each possible intent of a request, and softmax is applied to these logits.",
    ],
    notes=[
        "Only the differences between logits matter: adding one number to all of them changes nothing.",
        "Check your work by adding the probabilities. They sum to 1, apart from rounding.",
    ],
    related=["log-loss", "attention", "logistic-regression"],
    solve=solve,
    draw=draw,
    library=library,
)
