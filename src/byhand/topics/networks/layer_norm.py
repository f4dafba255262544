"""Layer normalisation of one vector."""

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
    mean,
    numbered,
    sqrt,
    sub,
    total,
)
from byhand.topics.networks._units import Row, nonzero


def prepare(given: Givens) -> Givens:
    """One scale or shift stands for every feature."""
    features = len(given["x"])
    for name in ("gamma", "beta"):
        if len(given[name]) == 1:
            given[name] = given[name] * features
        elif len(given[name]) != features:
            raise InputError(
                f"x has {features} values but {name} has {len(given[name])}. Give one, or one for each."
            )
    return given


def solve(work: Work, x: Row, gamma: Row, beta: Row, eps: Expr) -> Answers:
    n = len(x)
    mu = work.step("mean", r"\mu", mean(x), title="The mean")

    work.begin("The variance")
    deviations = [work.step(f"deviation[{i}]", sub("d", i), value - mu) for i, value in enumerate(x, 1)]
    if n > 4:
        work.matrix("d", [deviations])
    squares = total(d**2 for d in deviations)
    slips = {"took absolute deviations in place of squares": mean(map(abs, deviations))}
    if n > 1:
        slips["divided by n − 1, as for a sample's variance"] = squares / (n - 1)
    variance = work.step("variance", r"\sigma^2", squares / n, slips=slips)
    if not (variance + eps).value:
        raise InputError("The values of x are all equal and eps is 0, so there is no spread to divide by.")

    work.begin("Normalise")
    spread = work.step(
        "spread", "s", sqrt(variance + eps), slips={"left out the square root": variance + eps}
    )
    is_plain = all(g.value == 1 for g in gamma) and not any(b.value for b in beta)
    name, symbol = ("output", "y") if is_plain else ("normalised", r"\hat{x}")
    if is_plain:
        work.say(r"Every $\gamma_i$ is 1 and every $\beta_i$ is 0, so the normalised values are the output.")
    output = normalised = [
        work.step(f"{name}[{i}]", sub(symbol, i), d / spread) for i, d in enumerate(deviations, 1)
    ]
    columns = {"x_i": x, "d_i": deviations, f"{symbol}_i": normalised}
    if not is_plain:
        if n > 4:
            work.matrix(symbol, [normalised])
        work.begin("Scale and shift")
        output = columns["y_i"] = [
            work.step(
                f"output[{i}]", sub("y", i), g * value + b, slips={"left out the scale and the shift": value}
            )
            for i, (g, value, b) in enumerate(zip(gamma, normalised, beta, strict=True), 1)
        ]
    work.table("", [Math("i"), *map(Math, columns)], numbered(*columns.values()))
    if not variance.value:
        work.note(
            r"All values are equal, so only $\epsilon$ prevents a division by 0, and the output is $\beta$."
        )
    return {"mean": mu, "variance": variance, "output": output}


def draw(draw: Draw) -> Givens:
    lengths = [len(draw.fixed[name]) for name in ("gamma", "beta") if len(draw.fixed.get(name, ())) > 1]
    n = draw.length("x", otherwise=lengths[0] if lengths else draw.level(4, 4, 5))
    x = draw.vector(n, *draw.level((0, 9, 0), (-6, 9, 0), (-3, 4, 1)))
    if draw.difficulty == "easy":
        x[-1] += -sum(x) % n  # a whole mean
    if "x" not in draw.fixed:
        draw.require(x[0] * n != sum(x) and x[1] * n != sum(x))
    if draw.difficulty == "easy":
        return {"x": x}
    scales = [draw.choice((0.5, 1.5, 2, 3)) for _ in range(draw.level(1, 1, n))]
    return {"x": x, "gamma": scales, "beta": nonzero(draw, len(scales), *draw.level((1, 0), (2, 0), (1, 1)))}


LIBRARY = Library(
    "NumPy",
    "`var` divides by $n$ unless it is told otherwise, as layer normalisation does.",
    """
    import numpy as np

    x = np.array(x, dtype=float)
    mean, variance = x.mean(), x.var()
    output = np.array(gamma) * (x - mean) / np.sqrt(variance + eps) + beta
    """,
)

TOPIC = Topic(
    id="layer-norm",
    area="networks",
    title="Layer normalisation",
    task="normalise a layer's activations",
    explanation=r"""
        **Layer normalisation** rescales the features of one example so that their mean is 0 and their
        variance is about 1. Each layer then gets inputs of a steady size, which makes a deep network easier
        to train. A learnt **scale** and **shift** follow, so that the network can still choose another size.

        The mean and the variance are taken across the features of a single example. Batch normalisation uses
        the same arithmetic, but takes them across the examples of a batch.
    """,
    formulas=[
        r"\mu=\frac{1}{n}\sum_i x_i,\quad d_i=x_i-\mu,\quad\sigma^2=\frac{1}{n}\sum_i d_i^2",
        r"s=\sqrt{\sigma^2+\epsilon},\quad\hat{x}_i=\frac{d_i}{s},\quad y_i=\gamma_i\,\hat{x}_i+\beta_i",
    ],
    symbols={
        "x_i,y_i": "feature $i$ of $n$, before and after",
        r"\mu,\sigma^2": "the mean and the variance of the features",
        r"d_i,\hat{x}_i": "the deviation from the mean, and the normalised value",
        r"s,\epsilon": "the spread, and a small constant that keeps it above 0",
        r"\gamma_i,\beta_i": "the learnt scale and shift",
    },
    why="Subtracting the mean centres the features, and dividing by their spread takes away their scale.",
    inputs={
        "x": Vector("x", "the features"),
        "gamma": Vector(r"\gamma", "the scales; one number, or one for each feature", default=1),
        "beta": Vector(r"\beta", "the shifts; one number, or one for each feature", default=0),
        "eps": Number(r"\epsilon", "the small constant", default=1e-5, minimum=0),
    },
    rules=[r"The variance divides by $n$, and $\epsilon$ goes inside the square root."],
    answers={"mean": "the mean", "variance": "the variance", "output": "the output"},
    variables={
        "deviation": Variable("the deviations from the mean"),
        "variance": Variable(minimum=0),
        "spread": Variable(r"the divisor $\sqrt{\sigma^2+\epsilon}$", minimum=0),
        "normalised": Variable("the normalised values, before the scale and the shift"),
    },
    ask=["mean", "variance", "output[1]", "output[2]"],
    settings=[
        "Layer normalisation turns the features $x$ into the output $y$.",
        "A transformer block applies layer normalisation to one token's vector $x$, giving $y$.",
        "A speech model applies layer normalisation to the features $x$ of one frame, giving $y$.",
        "A recurrent network applies layer normalisation to its summed inputs $x$, giving $y$.",
    ],
    notes=[
        "Check your work: the deviations sum to 0, and so do the normalised values.",
        "Adding one number to every feature changes the mean, but not the variance or the output.",
    ],
    prerequisites=["backprop"],
    related=["attention", "softmax"],
    solve=solve,
    draw=draw,
    library=LIBRARY,
    prepare=prepare,
)
