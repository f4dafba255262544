"""Bayes' rule for a hypothesis and a positive test."""

from byhand.author import (
    ZERO_DIVISION,
    Answers,
    Draw,
    Edge,
    Expr,
    Givens,
    Graph,
    Library,
    Node,
    Probability,
    Topic,
    Work,
    brief,
    compare,
    fraction,
    probability,
)


def solve(work: Work, prior: Expr, sensitivity: Expr, false_positive_rate: Expr) -> Answers:
    work.begin("The two ways to get a positive result")
    otherwise = work.step("complement", r"P(\neg H)", 1 - prior)
    true = work.step("true_positive", r"P(H\cap E)", prior * sensitivity)
    slips = {
        "did not weight the false positive rate by the chance that H is false": false_positive_rate,
        "used the specificity in place of the false positive rate": otherwise * (1 - false_positive_rate),
    }
    false = work.step("false_positive", r"P(\neg H\cap E)", otherwise * false_positive_rate, slips=slips)
    work.figure(lambda: tree(prior, sensitivity, false_positive_rate))

    evidence = work.step("evidence", "P(E)", true + false, title="Add them to get the evidence")

    work.begin("The share of positive results that are true")
    slips = {
        "gave the sensitivity, which is the conditional the other way round": sensitivity,
        "did not divide by the evidence": true,
    }
    posterior = work.step("posterior", r"P(H\mid E)", true / evidence, slips=slips)
    if compare(false, true) > 0:
        work.note(
            "False positives ({false}) are more likely than true ones ({true}), so even after a "
            "positive result $H$ is more likely to be false than true.",
            false=false,
            true=true,
        )
    return {"evidence": evidence, "posterior": posterior}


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
    if draw.difficulty == "easy":
        ranges = ((1, 10), (10, 19), (1, 9))
        prior, sensitivity, rate = (fraction(draw.integer(low, high), 20) for low, high in ranges)
    else:
        places = draw.level(2, 2, 3)
        prior = draw.decimal(*draw.level((0.01, 0.4), (0.01, 0.4), (0.001, 0.08)), places)
        sensitivity, rate = draw.decimal(0.7, 0.99, places), draw.decimal(0.01, 0.25, places)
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


TOPIC = Topic(
    id="bayes-rule",
    area="learning",
    title="Bayes' rule",
    task="update a probability after a test",
    explanation="""
        A test for a hypothesis $H$ comes back positive. How likely is $H$ now? That depends on the test, and
        also on how likely $H$ was beforehand, its **prior**.

        A positive result arises in two ways: $H$ is true and the test detects it, or $H$ is false and the
        test raises a false alarm. Together they make up the **evidence**. **Bayes' rule** says that the new
        probability of $H$, its **posterior**, is the first way's share of the evidence.
    """,
    formulas=[
        r"P(E)=P(H)\,P(E\mid H)+P(\neg H)\,P(E\mid\neg H)",
        r"P(H\mid E)=\frac{P(H\cap E)}{P(E)}=\frac{P(H)\,P(E\mid H)}{P(E)}",
    ],
    symbols={
        r"H,\neg H": "the hypothesis is true, or it is false",
        "E": "the test is positive",
        r"P(E\mid H)": "the sensitivity: how often the test is positive when $H$ is true",
        r"P(E\mid\neg H)": "the false positive rate: how often it is positive when $H$ is false",
        r"P(H\cap E)": "the probability that $H$ is true and the test is positive",
    },
    why="We know how likely the result is given the hypothesis, and want the reverse conditional.",
    inputs={
        "prior": Probability("P(H)", "the prior"),
        "sensitivity": Probability(r"P(E\mid H)", "the sensitivity"),
        "false_positive_rate": Probability(r"P(E\mid\neg H)", "the false positive rate"),
    },
    conventions={"zero_division": ZERO_DIVISION},
    answers={"evidence": "the evidence $P(E)$", "posterior": r"the posterior $P(H\mid E)$"},
    variables={
        "complement": probability(r"the probability $P(\neg H)$"),
        "true_positive": probability(r"the probability of a true positive, $P(H\cap E)$"),
        "false_positive": probability(r"the probability of a false positive, $P(\neg H\cap E)$"),
        "evidence": probability(),
        "posterior": probability(),
    },
    settings=[
        "A test for a hypothesis $H$ gives a positive result $E$, with {given}.",
        "Let $H$ mean that a patient has a disease, and $E$ that a screening test is positive, with {given}.",
        "Let $H$ mean that an e-mail is spam, and $E$ that a filter flags it, with {given}.",
        "Let $H$ mean that a part is faulty, and $E$ that a scanner rejects it, with {given}.",
    ],
    notes=[
        r"$P(H\mid E)$ and $P(E\mid H)$ answer different questions. When $H$ is rare, they can be far apart.",
        "In the language of classifiers, the sensitivity is recall and the posterior is precision.",
    ],
    related=["naive-bayes", "precision-recall-f1", "specificity-mcc"],
    solve=solve,
    draw=draw,
    library=library,
)
