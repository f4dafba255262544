"""Choosing the column that a decision tree splits on."""

from collections import Counter, defaultdict
from typing import Any, TypeAlias

from byhand.author import (
    Answers,
    Columns,
    Convention,
    Draw,
    Edge,
    Expr,
    Givens,
    Graph,
    InputError,
    Library,
    Math,
    Node,
    Only,
    Text,
    Topic,
    Variable,
    Work,
    dot,
    excerpt,
    lift,
    ln,
    log2,
    maximum,
    mean,
    position,
    sub,
    total,
)

Branches: TypeAlias = dict[str, Counter[str]]  # the classes of the rows with each value

MOST_CLASSES = 30
MOST_BRANCHES = 8  # in the figure, and written out in full
LETTERS = {"entropy": "H", "gini": "G"}
TABLES = [  # for each setting: three columns, then the target; earlier values favour the first class
    {"level": "low high", "colour": "red green blue", "switch": "on off", "class": "yes no"},
    {"wind": "calm strong", "sky": "sunny cloudy rainy", "air": "warm cold", "picnic": "yes no"},
    {"owner": "yes no", "income": "high medium low", "job": "steady casual", "repaid": "yes no"},
    {"link": "yes no", "length": "short medium long", "sender": "new known", "spam": "yes no"},
]


def impurity(work: Work, key: str, symbol: str, classes: Counter[str], measure: str) -> Expr:
    shares = [lift(count) / classes.total() for _, count in sorted(classes.items())]
    if measure == "gini":
        squares = total(p**2 for p in shares)
        value, slips = 1 - squares, {"did not subtract the sum of squares from 1": squares}
    else:
        value = -total(p * log2(p) for p in shares)
        slips = {"used the natural logarithm": -total(p * ln(p) for p in shares)}
    return work.step(key, symbol, value, slips=slips)


def split(values: list[str], classes: list[str]) -> Branches:
    branches: Branches = defaultdict(Counter)
    for value, label in zip(values, classes, strict=True):
        branches[value][label] += 1
    return branches


def solve(work: Work, table: dict[str, list[str]], target: str, measure: str) -> Answers:
    letter, everyone = LETTERS[measure], Counter(table[target])
    classes = sorted(everyone)
    work.begin("Impurity before any split")
    work.table("", [target, "Rows"], [[str(label), everyone[label]] for label in classes])
    before = impurity(work, "impurity", letter, everyone, measure)

    splits = {name: split(values, table[target]) for name, values in table.items() if name != target}
    gains: dict[Any, Expr] = {}
    for c, (name, branches) in enumerate(splits.items(), 1):
        work.begin(f"Split on “{name}”")
        shown = len(branches) <= MOST_BRANCHES and (c == 1 or len(splits) <= 3)
        header = [name, "Rows", *(f"{target}: {label}" for label in classes)]
        rows = [
            [str(v), branch.total(), *(branch[label] for label in classes)] for v, branch in branches.items()
        ]
        if shown:
            work.table("", header, rows)
        parts = [
            impurity(work, f"branch[{c},{v}]", sub(letter, value), branch, measure)
            for v, (value, branch) in enumerate(branches.items(), 1)
        ]
        if not shown:
            rows = [[*row, part] for row, part in zip(rows, parts, strict=True)]
            work.table("", [*header, Math(f"{letter}_v")], rows)
        shares = [lift(branch.total()) / everyone.total() for branch in branches.values()]
        slips = {
            "averaged the branches without weighting them by size": mean(parts),
            "added up the branches' impurities without their weights": total(parts),
        }
        after = work.step(f"after[{c}]", sub("R", name), dot(shares, parts), slips=slips)
        slips = {"gave the impurity that remains, not the gain": after}
        gains[name] = work.step(f"gain[{c}]", sub(r"\mathrm{Gain}", name), before - after, slips=slips)
        work.avoid(len(branches) == 1)

    work.begin("Choose the largest gain")
    best = work.choose("best", r"\text{best}", maximum, gains)
    work.avoid(best.step.tied)
    chosen = str(best.step.label)
    if len(classes) == 1:
        work.note("Every row is in the same class, so there is nothing for a split to gain.")
    elif all(len(branch) == 1 for branch in splits[chosen].values()):
        work.note(
            "Every branch of {best} holds one class only, so the tree needs no more splits.", best=chosen
        )
    if len(splits[chosen]) <= MOST_BRANCHES:
        work.figure(lambda: stump(chosen, splits[chosen], everyone))
    return {"impurity": before, "gains": gains, "best": best}


def stump(name: str, branches: Branches, everyone: Counter[str]) -> Graph:
    def tally(classes: Counter[str]) -> str:
        return ", ".join(f"{label}: {count}" for label, count in sorted(classes.items()))

    root = Node("root", f"{name}?", tally(everyone), marked=True)
    leaves = [Node(str(v), str(value), tally(branch)) for v, (value, branch) in enumerate(branches.items())]
    alt = f"The rows split by {name}: " + "; ".join(f"{leaf.label} ({leaf.note})" for leaf in leaves) + "."
    edges = tuple(Edge(root.id, leaf.id) for leaf in leaves)
    return Graph("The best split, with the classes in each branch.", alt, ((root,), tuple(leaves)), edges)


def prepare(given: Givens) -> Givens:
    table = given["table"]
    target = list(table)[position("target column", given["target"], list(table))]
    if len(table) == 1:
        raise InputError("The table holds only the target. Add a column to split on.")
    if (classes := len(set(table[target]))) > MOST_CLASSES:
        raise InputError(
            f"The target {excerpt(target)} has {classes} classes, and the limit is {MOST_CLASSES}."
        )
    return given | {"target": target}


def draw(draw: Draw) -> Givens:
    if "table" in draw.fixed:
        return {"target": list(draw.fixed["table"])[-1]}
    *columns, (usual, classes) = TABLES[draw.setting].items()
    target, size = draw.fixed.get("target", usual), draw.level(6, 10, 14)
    columns = draw.level([columns[0], columns[2]], columns[:2], columns)
    table, leanings = {}, [draw.integer(0, 6) for _ in range(size)]
    for name, words in draw.shuffled(columns):
        values, weight = words.split(), draw.integer(0, 4)
        column = draw.shuffled(2 * values + [draw.choice(values) for _ in range(size - 2 * len(values))])
        table[name if name != target else f"other {name}"] = column
        leanings = [lean + weight * values.index(value) for lean, value in zip(leanings, column, strict=True)]
    first, second = classes.split()
    favoured = sorted(range(size), key=leanings.__getitem__)[: draw.integer(size // 3, size - size // 3)]
    table[target] = [first if row in favoured else second for row in range(size)]
    return {"table": table, "target": target}


def library(given: Givens) -> Library:
    if given["measure"] == "entropy":
        about = "Information gain is the mutual information of a column and the target, which comes in nats."
        code = """
        import numpy as np
        from sklearn.metrics import mutual_info_score

        def gain(column):
            return mutual_info_score(column, table[target]) / np.log(2)
        """
    else:
        about = "`contingency_matrix` counts the classes for each value of a column, a row a value."
        code = """
        import numpy as np
        from sklearn.metrics.cluster import contingency_matrix

        def gain(column):
            counts = contingency_matrix(column, table[target]) / len(column)
            return np.sum(counts**2 / counts.sum(axis=1, keepdims=True)) - np.sum(counts.sum(axis=0) ** 2)
        """
    answers = """
        impurity = gain(table[target])  # splitting on the target itself removes all the impurity
        gains = {name: gain(column) for name, column in table.items() if name != target}
        best = max(gains, key=lambda name: round(gains[name], 12))
        """
    return Library("scikit-learn", about, code + answers)


TOPIC = Topic(
    id="information-gain",
    area="learning",
    title="Information gain",
    task="choose the split for a decision tree",
    explanation="""
        A **decision tree** splits its rows by the value of one column, and looks for branches in which the
        classes are less mixed. **Impurity** measures the mixing: it is 0 when all the rows share one class,
        and greatest when the classes are equally common. **Entropy** and the **Gini index** are two such
        measures.

        A column's **gain** is the impurity before the split, less the average impurity of its branches. The
        tree splits on the column with the largest gain, then does the same within each branch.
    """,
    formulas=[
        Only("measure", "entropy", r"H=-\sum_c p_c\log_2 p_c"),
        Only("measure", "entropy", r"R_A=\sum_v\frac{n_v}{n}H_v,\quad \mathrm{Gain}_A=H-R_A"),
        Only("measure", "gini", r"G=1-\sum_c p_c^2"),
        Only("measure", "gini", r"R_A=\sum_v\frac{n_v}{n}G_v,\quad \mathrm{Gain}_A=G-R_A"),
    ],
    symbols={
        "p_c": "the share of the rows that are in class $c$; a class with no rows adds nothing",
        "H,G": "the impurity of all the rows, as entropy or as the Gini index",
        "H_v,G_v": "the same for the branch in which column $A$ has the value $v$",
        "n_v,n": "the number of rows in that branch, and in all",
        "R_A": "the impurity that remains after splitting on $A$",
    },
    why="A large branch matters more than a small one, so each is weighted by its share of the rows.",
    inputs={
        "table": Columns("", "the table; each column's name with its values", most_columns=50),
        "target": Text("", "the target; the name of the column that holds the classes"),
    },
    conventions={
        "measure": Convention(
            {"entropy": "Impurity is entropy, in bits.", "gini": "Impurity is the Gini index."}
        )
    },
    rules=["Each value of a column gets its own branch, and a tie goes to the earlier column."],
    answers={
        "impurity": "the impurity before splitting",
        "gains": "the gain of each column",
        "best": "the best column",
    },
    variables={
        "impurity": Variable(minimum=0),
        "branch": Variable("the impurity of each branch of each column", minimum=0),
        "after": Variable("the impurity that remains after each split", minimum=0),
        "gain": Variable("the gain of each column", minimum=0),
    },
    settings=[
        "A decision tree is to predict “{target}” from the other columns of the table.",
        "A decision tree is to predict from the weather whether a picnic goes ahead.",
        "A bank trains a decision tree to predict whether a loan is repaid.",
        "A mail service trains a decision tree to predict whether a message is spam.",
    ],
    notes=[
        "A gain is never negative, and never more than the impurity before the split.",
        "Gain favours columns with many values: row numbers gain the most, yet predict nothing.",
    ],
    related=["naive-bayes", "perplexity", "ppmi"],
    solve=solve,
    draw=draw,
    library=library,
    prepare=prepare,
)
