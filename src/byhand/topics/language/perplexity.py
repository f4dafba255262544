"""Cross-entropy and perplexity, from the probability that a model gave each token."""

from byhand.author import (
    Answers,
    Draw,
    Expr,
    Givens,
    InputError,
    Library,
    Math,
    Topic,
    Variable,
    Vector,
    Work,
    exp,
    fraction,
    ln,
    log2,
    mean,
    numbered,
    sub,
    total,
)


def solve(work: Work, probabilities: list[Expr]) -> Answers:
    work.begin("The surprisal of each token, in bits")
    surprisals = []
    for i, p in enumerate(probabilities, 1):
        if not p.value:
            raise InputError(
                f"Probability {i} is 0, which has no logarithm: the perplexity would be infinite. "
                "Give every token a probability above 0."
            )
        slips = {
            "used the natural logarithm, which does not give bits": -ln(p),
            "dropped the minus sign": log2(p),
        }
        surprisals.append(work.step(f"surprisal[{i}]", sub("s", i), -log2(p), slips=slips))
    work.table("", ["Token", Math("p_i"), Math("s_i")], numbered(probabilities, surprisals))

    slips = {"did not divide by the number of tokens": total(surprisals)}
    h = work.step("cross_entropy", "H", mean(surprisals), title="Cross-entropy", slips=slips)
    slips = {"raised e, not 2, to the cross-entropy": exp(h)}
    perplexity = work.step("perplexity", r"\mathrm{PP}", 2**h, title="Perplexity", slips=slips)
    work.note(
        "On average the model was as unsure as if it had to pick among {choices} equally likely tokens.",
        choices=perplexity,
    )
    return {"cross_entropy": h, "perplexity": perplexity}


def draw(draw: Draw) -> Givens:
    if draw.difficulty == "easy":
        return {"probabilities": [fraction(1, 2 ** draw.integer(1, 4)) for _ in range(5)]}
    if draw.difficulty == "medium":
        return {"probabilities": [fraction(draw.integer(1, 18), 20) for _ in range(5)]}
    return {"probabilities": draw.vector(8, 0.01, 0.95, 2)}


TOPIC = Topic(
    id="perplexity",
    area="language",
    title="Perplexity and cross-entropy",
    task="evaluate a language model",
    explanation="""
        A good language model gives high probability to the tokens that really come next. A token's
        **surprisal** measures how unexpected it was: 1 bit for a probability of one half, 2 bits for a
        quarter, and so on. The mean surprisal over a text is the **cross-entropy**.

        **Perplexity** turns those bits back into a number of choices. A model with a perplexity of 8 is as
        unsure as one that always picks among 8 equally likely tokens. Lower is better, and 1 is perfect.
    """,
    formulas=[r"s_i=-\log_2 p_i,\quad H=\frac{1}{N}\sum_{i=1}^{N}s_i,\quad \mathrm{PP}=2^{H}"],
    symbols={
        "p_i": "the probability that the model gave to token $i$, knowing the tokens before it",
        "s_i": "the surprisal of token $i$",
        "N": "the number of tokens",
        r"H,\mathrm{PP}": "the cross-entropy and the perplexity",
    },
    why="Logarithms turn the product of the probabilities into a sum, and the mean makes texts of different "
    "lengths comparable.",
    inputs={"probabilities": Vector("p", "the probability of each token", minimum=0, maximum=1)},
    rules=["Cross-entropy is in bits per token."],
    answers={"cross_entropy": "the cross-entropy", "perplexity": "the perplexity"},
    variables={
        "surprisal": Variable("the surprisal of each token, in bits", minimum=0),
        "cross_entropy": Variable(minimum=0),
        "perplexity": Variable(minimum=1),
    },
    settings=[
        "A language model gave these probabilities to the tokens of a text, one after another.",
        "A phone's keyboard gave these probabilities to the words that its user went on to type.",
        "A code completion model gave these probabilities to the tokens of a line that it had never seen.",
    ],
    notes=[
        "The probabilities need not sum to 1, because each comes from a different prediction.",
        "Natural logarithms give the same perplexity, as long as $e$ is then raised to the mean.",
        "Perplexities can be compared only between models that split text into the same tokens.",
    ],
    prerequisites=["bigram-model"],
    related=["log-loss", "softmax"],
    solve=solve,
    draw=draw,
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
