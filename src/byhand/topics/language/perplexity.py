"""Cross-entropy and perplexity, from the probability that a model gave each token."""

from math import exp, log, log2  # noqa: F401 (the slips use exp and log)
from statistics import mean

from byhand.author import (
    Board,
    Draw,
    Givens,
    InputError,
    Library,
    Math,
    Run,
    Slips,
    Variable,
    Vector,
    fraction,
    numbered,
    topic_from,
)


def perplexity_of(probabilities):
    surprisal = [-log2(p) for p in probabilities]
    cross_entropy = mean(surprisal)
    perplexity = 2**cross_entropy
    return cross_entropy, perplexity


SLIPS: Slips = {
    "natural-logarithm": {"log2(p)": "log(p)"},
    "no-minus": {"-log2(p)": "log2(p)"},
    "no-mean": "cross_entropy = sum(surprisal)",
    "power-of-e": "perplexity = exp(cross_entropy)",
}


def layout(board: Board, run: Run) -> None:
    board.stage("surprisal")
    board.table("", ["Token", Math("p_i"), Math("s_i")], numbered(run.probabilities, run.surprisal))
    board.stage("mean", run.cross_entropy)
    board.stage("power", run.perplexity)
    board.note("choices", choices=run.perplexity)


def prepare(given: Givens) -> Givens:
    if 0 in given["probabilities"]:
        raise InputError(
            f"Probability {given['probabilities'].index(0) + 1} is 0, which has no logarithm: the perplexity "
            "would be infinite. Give every token a probability above 0."
        )
    return given


def draw(draw: Draw) -> Givens:
    hundredths = draw.level(range(5, 95, 5), range(2, 91), range(1, 96))
    return {"probabilities": [fraction(n, 100) for n in draw.sample(hundredths, draw.level(3, 5, 8))]}


TOPIC = topic_from(
    perplexity_of,
    area="language",
    inputs={"probabilities": Vector("p", "the probability of each token", minimum=0, maximum=1)},
    variables={
        "surprisal": Variable("the surprisal of each token, in bits", 0, symbol="s", asked=True),
        "cross_entropy": Variable(minimum=0, symbol="H"),
        "perplexity": Variable(minimum=1, symbol=r"\mathrm{PP}"),
    },
    answers={"cross_entropy": "the cross-entropy", "perplexity": "the perplexity"},
    formulas=[r"s_i=-\log_2 p_i,\quad H=\frac{1}{N}\sum_{i=1}^{N}s_i,\quad \mathrm{PP}=2^{H}"],
    slips=SLIPS,
    layout=layout,
    draw=draw,
    prepare=prepare,
    prerequisites=["bigram-model"],
    related=["log-loss", "softmax"],
    library=Library(
        "SciPy",
        "Perplexity is also 1 over the geometric mean of the probabilities, which `gmean` finds.",
        """
        import numpy as np
        from scipy.stats import gmean

        perplexity = 1 / gmean(probabilities)
        cross_entropy = np.log2(perplexity)
        """,
    ),
)
