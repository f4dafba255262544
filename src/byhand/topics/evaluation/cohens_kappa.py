"""Agreement between two raters, beyond what chance would give."""

from typing import Any

from byhand.author import (
    ZERO_DIVISION,
    Answers,
    Convention,
    Draw,
    Exhibit,
    Givens,
    Labels,
    Library,
    Only,
    Topic,
    Variable,
    Work,
    compare,
    dot,
    lift,
    probability,
    sub,
    total,
)
from byhand.topics.evaluation import _classes, _items

_CORNER = "Rater A ↓ Rater B →"


def solve(work: Work, marginals: str, **data: Any) -> Answers:
    classes, matrix = _classes.cells(work, data, _CORNER)
    work.begin("How often each rater uses each class")
    a, b = (
        [
            work.step(f"rater_{rater}[{i}]", sub(rater, name), total(line))
            for i, (name, line) in enumerate(zip(classes, lines, strict=True), 1)
        ]
        for rater, lines in (("a", matrix), ("b", zip(*matrix, strict=True)))
    )
    work.table("", ["Class", "Rater A", "Rater B"], list(zip(map(str, classes), a, b, strict=True)))
    n = work.step("items", "N", total(a))

    agreed = total(row[i] for i, row in enumerate(matrix))
    slips = {"counted agreement on the first class only": matrix[0][0] / n}
    observed = work.step("observed", "p_o", agreed / n, title="Observed agreement", slips=slips)

    per_rater = dot(a, b) / n**2
    pooled = total(((by_a + by_b) / (2 * n)) ** 2 for by_a, by_b in zip(a, b, strict=True))
    chance, other = (per_rater, pooled) if marginals == "per-rater" else (pooled, per_rater)
    slips = {
        "took every class to be equally likely by chance": lift(1) / len(classes),
        _OTHER_MARGINALS[marginals]: other,
    }
    expected = work.step("expected", "p_e", chance, title="Agreement expected by chance", slips=slips)

    slips = {
        "did not divide by the room left above chance": observed - expected,
        "put the observed agreement in the denominator": (observed - expected) / (1 - observed),
    }
    kappa = work.step("kappa", r"\kappa", (observed - expected) / (1 - expected), title="Kappa", slips=slips)
    if expected.value != 1:
        work.note(_VERDICTS[compare(observed, expected)], observed=observed, expected=expected)
    return {"observed": observed, "expected": expected, "kappa": kappa}


_OTHER_MARGINALS = {
    "per-rater": "pooled the two raters' labels for the chance agreement",
    "pooled": "used each rater's own shares for the chance agreement",
}
_VERDICTS = {
    1: "The raters agree on {observed} of the items, but chance alone would give {expected}. "
    "Kappa credits only the rest.",
    0: "The raters agree exactly as often as chance would have them agree, so kappa is 0.",
    -1: "The raters agree less often ({observed}) than chance would have them agree ({expected}), "
    "so kappa is negative.",
}


def display(given: Givens) -> list[Exhibit]:
    if "matrix" in given:
        return [_classes.exhibit(given, _CORNER)]
    return [_items.exhibit(given, y_true="Rater A", y_pred="Rater B")]


_NAMES = (
    ("X", "Y", "Z"),
    ("positive", "negative", "neutral"),
    ("normal", "abnormal", "unclear"),
    ("pass", "fail", "resit"),
)


def draw(draw: Draw) -> Givens:
    size, agreeing, differing = draw.level(
        (2, range(3, 26), range(1, 9)), (2, range(10, 91), range(2, 26)), (3, range(15, 91), range(1, 16))
    )
    given = _classes.draw_givens(draw, _NAMES[draw.setting], size, agreeing, differing)
    if draw.difficulty == "easy" and len(given.get("matrix", ())) == 2:
        (both, only_a), (only_b, _) = given["matrix"]
        neither = draw.choice((20, 25, 40, 50)) - both - only_a - only_b
        draw.require(neither > 2)
        given["matrix"][1][1] = neither
    return given


def library(given: Givens) -> Library:
    pooling = (
        "# Counting each item both ways round pools the raters' shares.\n"
        "first, second, weights = first + second, second + first, weights and weights * 2\n"
    )
    if given["matrix"] is None:
        one_class = len({*given["y_true"], *given["y_pred"]}) == 1
    else:
        one_class = sum(map(sum, given["matrix"])) in (row[i] for i, row in enumerate(given["matrix"]))
    return Library(
        "scikit-learn",
        "`cohen_kappa_score` uses each rater's own shares of the classes.",
        "from sklearn import metrics\n"
        + _classes.as_labels(given)
        + pooling * (given["marginals"] == "pooled")
        + "options = dict(labels=classes, sample_weight=weights)\n"
        "shares = metrics.confusion_matrix(first, second, normalize='all', **options)\n"
        "observed, expected = shares.trace(), shares.sum(axis=0) @ shares.sum(axis=1)\n"
        "kappa = metrics.cohen_kappa_score(first, second, **options)",
        "When both raters use one and the same class, scikit-learn leaves kappa undefined." * one_class,
    )


TOPIC = Topic(
    id="cohens-kappa",
    area="evaluation",
    title="Cohen's kappa",
    task="measure how well two raters agree",
    explanation="""
        Two people who label the same items will often agree by luck, above all when one label is common.
        **Cohen's kappa** takes that luck away. It compares the **observed agreement** with the agreement
        **expected by chance**, if the raters used the labels as often as they do but at random.

        Kappa is 1 when the raters always agree, 0 when they agree no more than chance would have it, and
        negative when they agree less.
    """,
    formulas=[
        Only("marginals", "per-rater", r"p_o=\frac{\sum_c n_{c,c}}{N},\quad p_e=\frac{\sum_c a_cb_c}{N^2}"),
        Only(
            "marginals",
            "pooled",
            r"p_o=\frac{\sum_c n_{c,c}}{N},\quad p_e=\sum_c\left(\frac{a_c+b_c}{2N}\right)^2",
        ),
        r"\kappa=\frac{p_o-p_e}{1-p_e}",
    ],
    symbols={
        "n_{i,j}": "the items that rater A put in class $i$ and rater B in class $j$",
        "a_c,b_c": "how many items each rater put in class $c$",
        "N": "the number of items",
        "p_o,p_e": "the observed agreement, and the agreement expected by chance",
    },
    why="The numerator is how far the raters get above chance, and the denominator how far they could get.",
    inputs={
        "y_true": Labels("", "rater A's labels", optional=True),
        "y_pred": Labels("", "rater B's labels", optional=True),
        "matrix": _classes.matrix_input("the counts; rater A in the rows, in place of the two lists"),
        "labels": _classes.LABELS,
    },
    conventions={
        "marginals": Convention(
            {
                "per-rater": "Chance agreement uses each rater's own shares of the classes.",
                "pooled": "Chance agreement uses the shares of the classes in both raters' labels, pooled.",
            }
        ),
        "zero_division": ZERO_DIVISION,
    },
    answers={
        "observed": "the observed agreement",
        "expected": "the agreement expected by chance",
        "kappa": "kappa",
    },
    variables={
        "cell": Variable("the table of counts for each pair of labels", minimum=0),
        "rater_a": Variable("rater A's total for each class", minimum=0),
        "rater_b": Variable("rater B's total for each class", minimum=0),
        "items": Variable("the number of items", minimum=1),
        "observed": probability(),
        "expected": probability(),
        "kappa": Variable(minimum=-1, maximum=1),
    },
    settings=[
        "Two raters, A and B, label the same items, with the results below.",
        "Two annotators, A and B, label the sentiment of the same reviews, with the results below.",
        "Two radiologists, A and B, read the same scans, with the results below.",
        "Two examiners, A and B, grade the same essays, with the results below.",
    ],
    notes=[
        "With pooled shares the measure is also known as Scott's pi. It is never above Cohen's own version.",
        "Kappa depends on how common the classes are, so compare kappas only between similar data sets.",
    ],
    prerequisites=["confusion-matrix", "accuracy"],
    related=["specificity-mcc", "multiclass-f1"],
    solve=solve,
    draw=draw,
    library=library,
    prepare=_classes.prepare,
    tally=_classes.tally,
    display=display,
)
