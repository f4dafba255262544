"""Bayes' rule for a hypothesis and a positive test."""

from byhand.author import (
    ZERO_DIVISION,
    Board,
    Draw,
    Edge,
    Expr,
    Givens,
    Graph,
    Library,
    Node,
    Probability,
    Run,
    Slips,
    brief,
    fraction,
    probability,
    topic_from,
)

PRIORS = {"plain": (5, 60), "disease": (1, 15), "spam": (20, 60), "faults": (2, 20)}  # per cent, by story


def bayes_rule(prior, sensitivity, false_positive_rate):
    complement = 1 - prior
    true_positive = prior * sensitivity
    false_positive = complement * false_positive_rate
    evidence = true_positive + false_positive
    posterior = true_positive / evidence
    return evidence, posterior


SLIPS: Slips = {
    "unweighted": "false_positive = false_positive_rate",
    "specificity": "false_positive = complement * (1 - false_positive_rate)",
    "reversed": "posterior = sensitivity",
    "no-division": "posterior = true_positive",
}


def layout(board: Board, run: Run) -> None:
    board.stage("ways", run.false_positive)
    board.figure(lambda: tree(run.prior, run.sensitivity, run.false_positive_rate))
    board.stage("evidence", run.evidence)
    board.stage("posterior", run.posterior)
    if run.false_positive > run.true_positive:
        board.note("mostly-false", false=run.false_positive, true=run.true_positive)


def tree(prior: Expr, sensitivity: Expr, false_positive_rate: Expr) -> Graph:
    causes, results, edges = [], [], []
    for cause, p, positive in (("H", prior, sensitivity), ("not H", 1 - prior, false_positive_rate)):
        causes.append(Node(cause, cause))
        edges.append(Edge("start", cause, brief(p.value)))
        for result, q in (("E", positive), ("not E", 1 - positive)):
            name = f"{cause} and {result}"
            results.append(Node(name, name, brief((p * q).value), marked=result == "E"))
            edges.append(Edge(cause, name, brief(q.value), marked=result == "E"))
    return Graph(
        "The probability tree. Multiply along each branch; the marked ends make up the evidence.",
        "A tree splits into H and not H, and each of those into E and not E. The two ends with E are marked.",
        ((Node("start", "Start"),), tuple(causes), tuple(results)),
        tuple(edges),
    )


def draw(draw: Draw) -> Givens:
    if draw.fixed.keys() - {"zero_division"}:  # the other stories need numbers like those drawn here
        draw.story = "plain"
    (low, high), places = PRIORS[draw.story], draw.level(2, 2, 3)
    prior = draw.decimal(low / 100, high / 100, places)
    if draw.difficulty == "easy":
        sensitivity, rate = fraction(draw.integer(14, 19), 20), fraction(draw.integer(1, 5), 20)
    else:
        sensitivity, rate = draw.decimal(0.7, 0.99, places), draw.decimal(0.01, 0.2, places)
    return {"prior": prior, "sensitivity": sensitivity, "false_positive_rate": rate}


def library(given: Givens) -> Library:
    fallback = "np.nan" if given["zero_division"] == "undefined" else given["zero_division"]
    return Library(
        "NumPy",
        "The table holds the joint probabilities: a row for $H$ and one for its opposite, a column a result.",
        f"""
        import numpy as np

        likelihoods = [[sensitivity, 1 - sensitivity], [false_positive_rate, 1 - false_positive_rate]]
        joint = np.diag([prior, 1 - prior]) @ likelihoods
        evidence = joint[:, 0].sum()
        posterior = joint[0, 0] / evidence if evidence else {fallback}
        """,
    )


TOPIC = topic_from(
    bayes_rule,
    area="learning",
    inputs={
        "prior": Probability("P(H)", "the prior"),
        "sensitivity": Probability(r"P(E\mid H)", "the sensitivity"),
        "false_positive_rate": Probability(r"P(E\mid\neg H)", "the false positive rate"),
    },
    conventions={"zero_division": ZERO_DIVISION},
    answers={"evidence": "the evidence $P(E)$", "posterior": r"the posterior $P(H\mid E)$"},
    variables={
        "complement": probability(r"the probability $P(\neg H)$", symbol=r"P(\neg H)"),
        "true_positive": probability(
            r"the probability of a true positive $P(H\cap E)$", symbol=r"P(H\cap E)"
        ),
        "false_positive": probability(
            r"the probability of a false positive $P(\neg H\cap E)$", symbol=r"P(\neg H\cap E)"
        ),
        "evidence": probability(symbol="P(E)"),
        "posterior": probability(symbol=r"P(H\mid E)"),
    },
    ask=["true_positive", "false_positive", "evidence", "posterior"],
    formulas=[
        r"P(E)=P(H)\,P(E\mid H)+P(\neg H)\,P(E\mid\neg H)",
        r"P(H\mid E)=\frac{P(H\cap E)}{P(E)}=\frac{P(H)\,P(E\mid H)}{P(E)}",
    ],
    slips=SLIPS,
    layout=layout,
    draw=draw,
    library=library,
    related=["naive-bayes", "precision-recall-f1", "specificity-mcc"],
)
