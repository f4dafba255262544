"""Precision, recall and F1 for each class, and their averages."""

from collections.abc import Sequence
from typing import Any

from byhand.author import (
    ZERO_DIVISION,
    Answers,
    Convention,
    Draw,
    Exhibit,
    Expr,
    Givens,
    Labels,
    Library,
    Math,
    Only,
    Topic,
    Variable,
    Work,
    dot,
    mean,
    probability,
    sub,
    total,
)
from byhand.topics.evaluation import _binary, _classes, _items

_CORNERS = {"true": "True ↓ Predicted →", "predicted": "Predicted ↓ True →"}
_SWAPPED = "swapped the rows and the columns"


def solve(work: Work, rows: str, macro: str, **data: Any) -> Answers:
    classes, matrix = _classes.cells(work, data, _CORNERS[rows], transposed=rows == "predicted")
    lines = {"row": matrix, "column": [list(column) for column in zip(*matrix, strict=True)]}
    of_true, of_predicted = ("row", "column") if rows == "true" else ("column", "row")
    right = [row[i] for i, row in enumerate(matrix)]

    def each(key: str, symbol: str, exprs: list[Expr], swapped: Sequence[Expr] = ()) -> list[Expr]:
        slips = [{_SWAPPED: wrong} for wrong in swapped] or [{}] * len(exprs)
        return [
            work.step(f"{key}[{i + 1}]", sub(symbol, name), expr, slips=slips[i])
            for i, (name, expr) in enumerate(zip(classes, exprs, strict=True))
        ]

    work.begin("Totals for each class")
    work.figure(lambda: _classes.heat_map(classes, matrix, transposed=rows == "predicted"))
    work.say(
        "A class's {true} adds up to its true items, $t$, and its {predicted} to its predictions, $m$. "
        "Its right predictions lie on the diagonal: $TP_c=n_{c,c}$.",
        true=of_true,
        predicted=of_predicted,
    )
    by_true, by_predicted = (list(map(total, lines[line])) for line in (of_true, of_predicted))
    t = each("support", "t", by_true, by_predicted)
    m = each("predictions", "m", by_predicted, by_true)

    work.begin("Precision, recall and F1 for each class")
    p = each("precision", "P", [tp / count for tp, count in zip(right, m, strict=True)])
    r = each("recall", "R", [tp / count for tp, count in zip(right, t, strict=True)])
    if not all(tp.value for tp in right):
        work.say(r"For a class with no right predictions, F1 comes from the counts, as $\frac{2TP}{t+m}$.")
    harmonic = [
        2 * p[i] * r[i] / (p[i] + r[i]) if tp.value else 2 * tp / (t[i] + m[i]) for i, tp in enumerate(right)
    ]
    f = each("f1", "F", harmonic)
    header = ["Class", *map(Math, ("TP", "t", "m")), "Precision", "Recall", "F1"]
    work.table("", header, list(zip(map(str, classes), right, t, m, p, r, f, strict=True)))

    by_class = {"precision": p, "recall": r, "f1": f}
    answers = {name: dict(zip(classes, scores, strict=True)) for name, scores in by_class.items()}
    return answers | _averages(work, macro, right, t, p, r, f)


def _averages(
    work: Work, macro: str, right: list[Expr], t: list[Expr], p: list[Expr], r: list[Expr], f: list[Expr]
) -> Answers:
    work.begin("Macro averages")
    n = total(t)
    by_size = "weighted the classes by their size in a macro average"
    macro_p = work.step("macro_precision", r"P_\text{macro}", mean(p), slips={by_size: dot(t, p) / n})
    macro_r = work.step("macro_recall", r"R_\text{macro}", mean(r), slips={by_size: dot(t, r) / n})
    of_means = 2 * macro_p * macro_r / (macro_p + macro_r)
    slips = {
        by_size: dot(t, f) / n,
        "took the arithmetic mean of precision and recall": mean([macro_p, macro_r]),
        "left the factor 2 out of F1": (mean(f) if macro == "mean-of-f1" else of_means) / 2,
    }
    symbol = r"F_\text{macro}"
    if macro == "mean-of-f1":
        slips["took F1 of the macro precision and the macro recall"] = of_means
        macro_f = work.step("macro_f1", symbol, mean(f), slips=slips)
    elif macro_p.value == macro_r.value == 0:
        macro_f = work.assume("macro_f1", symbol, 0.0, "Both means are 0, so their harmonic mean is 0.")
    else:
        macro_f = work.step("macro_f1", symbol, of_means, slips=slips | {"averaged the classes' F1": mean(f)})

    work.begin("Micro F1")
    work.say(
        "Pool the classes. Each mistake is a false positive for one class and a false negative for another, "
        "so pooled precision, recall and F1 all equal the share of items on the diagonal."
    )
    n = work.step("items", "N", n)
    slips = {"averaged the classes' F1 in place of pooling their counts": mean(f)}
    micro = work.step("micro_f1", r"F_\text{micro}", total(right) / n, slips=slips)

    weighted = total(size * score for size, score in zip(t, f, strict=True) if size.value) / n
    slips = {"gave every class the same weight in the weighted F1": mean(f)}
    weighted = work.step("weighted_f1", r"F_\text{weighted}", weighted, title="Weighted F1", slips=slips)
    return {
        "macro_precision": macro_p,
        "macro_recall": macro_r,
        "macro_f1": macro_f,
        "micro_f1": micro,
        "weighted_f1": weighted,
    }


def display(given: Givens) -> list[Exhibit]:
    if "matrix" in given:
        return [_classes.exhibit(given, _CORNERS[given["rows"]])]
    return [_items.exhibit(given, y_true="True", y_pred="Predicted")]


_NAMES = (
    ("A", "B", "C", "D", "E", "F"),
    ("cat", "dog", "fox", "owl", "hare", "deer"),
    ("sport", "politics", "science", "arts", "travel", "business"),
    ("noun", "verb", "adjective", "adverb", "pronoun", "numeral"),
)


def draw(draw: Draw) -> Givens:
    size, right, wrong = draw.level(
        (3, range(2, 7), range(3)), (3, range(8, 41), range(10)), (4, range(20, 121), range(25))
    )
    return _classes.draw_givens(draw, _NAMES[draw.setting], size, right, wrong)


def library(given: Givens) -> Library:
    of_means = given["macro"] == "f1-of-means"
    return Library(
        "scikit-learn",
        "`precision_recall_fscore_support` gives the scores of each class. Its own `average='macro'` is "
        "always the mean of the classes' F1 scores.",
        "from sklearn import metrics\n"
        + "from scipy import stats\n" * of_means
        + _classes.as_labels(given)
        + "options = dict(labels=classes, sample_weight=weights, "
        f"zero_division={_binary.sklearn_zero_division(given)})\n"
        "*scores, _ = metrics.precision_recall_fscore_support(first, second, **options)\n"
        "precision, recall, f1 = (dict(zip(classes, values)) for values in scores)\n"
        "macro_precision, macro_recall, macro_f1 = (values.mean() for values in scores)\n"
        + "macro_f1 = stats.hmean([macro_precision, macro_recall])\n"
        * of_means
        + "micro_f1 = metrics.f1_score(first, second, average='micro', **options)\n"
        "weighted_f1 = metrics.f1_score(first, second, average='weighted', **options)",
    )


TOPIC = Topic(
    id="multiclass-f1",
    area="evaluation",
    title="Macro, micro and weighted F1",
    task="evaluate a classifier with several classes",
    explanation="""
        With more than two classes, take each class in turn as the positive one and all the others as
        negative. That gives a precision, a recall and an F1 for every class.

        There are three usual ways to join them. The **macro** average treats all classes alike, so a rare
        class matters as much as a common one. The **micro** average pools the counts first, so it treats all
        items alike. The **weighted** average gives each class's F1 a weight equal to its number of items.
    """,
    formulas=[
        r"P_c=\frac{TP_c}{m_c},\quad R_c=\frac{TP_c}{t_c},\quad F_c=\frac{2P_cR_c}{P_c+R_c}",
        r"P_\text{macro}=\frac{1}{K}\sum_c P_c,\quad R_\text{macro}=\frac{1}{K}\sum_c R_c",
        Only("macro", "mean-of-f1", r"F_\text{macro}=\frac{1}{K}\sum_c F_c"),
        Only(
            "macro",
            "f1-of-means",
            r"F_\text{macro}=\frac{2P_\text{macro}R_\text{macro}}{P_\text{macro}+R_\text{macro}}",
        ),
        r"F_\text{micro}=\frac{1}{N}\sum_c TP_c,\quad F_\text{weighted}=\frac{1}{N}\sum_c t_cF_c",
    ],
    symbols={
        "n_{i,j}": "the count in row $i$ and column $j$ of the confusion matrix",
        "TP_c": "the items of class $c$ that were predicted as $c$",
        "t_c,m_c": "the items that truly are class $c$ (its support), and those predicted as $c$",
        "P_c,R_c,F_c": "the precision, recall and F1 of class $c$",
        "K,N": "the numbers of classes and of items",
    },
    why="Each class is scored against all the others together, and the scores are then averaged.",
    inputs={
        "y_true": Labels("", "the true labels", optional=True),
        "y_pred": Labels("", "the predicted labels", optional=True),
        "matrix": _classes.matrix_input("the confusion matrix; in place of the two lists"),
        "labels": _classes.LABELS,
    },
    conventions={
        "rows": Convention(
            {
                "true": "Rows of the confusion matrix are the true classes, and columns the predicted ones.",
                "predicted": "Rows of the confusion matrix are the predicted classes, and columns the true "
                "ones.",
            }
        ),
        "macro": Convention(
            {
                "mean-of-f1": "Macro F1 is the mean of the classes' F1 scores.",
                "f1-of-means": "Macro F1 is the F1 of macro precision and macro recall.",
            }
        ),
        "zero_division": ZERO_DIVISION,
    },
    answers={
        "precision": "precision by class",
        "recall": "recall by class",
        "f1": "F1 by class",
        "macro_precision": "macro precision",
        "macro_recall": "macro recall",
        "macro_f1": "macro F1",
        "micro_f1": "micro F1",
        "weighted_f1": "weighted F1",
    },
    variables={
        "cell": Variable("the confusion matrix", minimum=0),
        "support": Variable("the number of true items in each class", minimum=0),
        "predictions": Variable("the number of predictions of each class", minimum=0),
        "items": Variable("the number of items", minimum=1),
        **dict.fromkeys(("precision", "recall", "f1"), probability()),
        **dict.fromkeys(("macro_precision", "macro_recall", "macro_f1"), probability()),
        **dict.fromkeys(("micro_f1", "weighted_f1"), probability()),
    },
    ask=["macro_precision", "macro_recall", "macro_f1", "micro_f1", "weighted_f1"],
    settings=[
        "A classifier puts each item in one class, with the results below.",
        "A wildlife camera names the animal in each photograph, with the results below.",
        "A news site sorts each article into one section, with the results below.",
        "A tagger gives each word one part of speech, with the results below.",
    ],
    notes=[
        "When every item has exactly one label, micro F1 is the same as accuracy.",
        "Two different numbers go by the name macro F1: the mean of the F1 scores, and the F1 of the mean "
        "precision and recall. The second is never the smaller, so say which you use.",
    ],
    prerequisites=["confusion-matrix", "precision-recall-f1"],
    related=["accuracy", "cohens-kappa"],
    solve=solve,
    draw=draw,
    library=library,
    prepare=_classes.prepare,
    tally=_classes.tally,
    display=display,
)
