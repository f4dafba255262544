"""Choosing the column that a decision tree splits on."""

from collections import Counter
from math import log, log2
from typing import Any

from byhand.author import (
    Board,
    Columns,
    Draw,
    Edge,
    Givens,
    Graph,
    InputError,
    Library,
    Math,
    Node,
    Only,
    Run,
    Slips,
    Text,
    Variable,
    excerpt,
    options,
    position,
    topic_from,
)

MOST_CLASSES = 30
MOST_BRANCHES = 8  # in the figure, and written out in full
TABLES = [  # for each story: three columns, then the target; earlier values favour the first class
    {"level": "low high", "colour": "red green blue", "switch": "on off", "class": "yes no"},
    {"wind": "calm strong", "sky": "sunny cloudy rainy", "air": "warm cold", "picnic": "yes no"},
    {"owner": "yes no", "income": "high medium low", "job": "steady casual", "repaid": "yes no"},
    {"link": "yes no", "length": "short medium long", "sender": "new known", "spam": "yes no"},
]


def split(column, classes):
    groups = {}
    for value, label in zip(column, classes):
        groups.setdefault(value, []).append(label)
    return groups


def information_gain(table, target, measure):
    def impurity_of(labels):
        shares = [n / len(labels) for _, n in sorted(Counter(labels).items())]
        if len(shares) == 1:
            return 0.0
        return -sum(p * log2(p) for p in shares) if measure == "entropy" else 1 - sum(p**2 for p in shares)

    classes = table[target]
    impurity = impurity_of(classes)
    gains = {}
    for name in [name for name in table if name != target]:
        groups = split(table[name], classes)
        branch = {value: impurity_of(group) for value, group in groups.items()}
        after = sum(len(group) / len(classes) * branch[value] for value, group in groups.items())
        gains[name] = impurity - after
    best = max(gains, key=gains.get)
    return impurity, gains, best


def nats(shares):
    return -sum(p * log(p) for p in shares)


SLIPS: Slips = {
    "natural-log": {"-sum(p * log2(p) for p in shares)": "nats(shares)"},
    "not-from-1": {"1 - sum(p**2 for p in shares)": "sum(p**2 for p in shares)"},
    "plain-mean": "after = sum(branch.values()) / len(branch)",
    "no-weights": "after = sum(branch.values())",
    "remainder": {"impurity - after": "after"},
}


def layout(board: Board, run: Run) -> None:
    everyone = sorted(Counter(run.classes).items())
    board.stage("before")
    board.table("", [run.target, "Rows"], [[str(label), count] for label, count in everyone])
    board.steps(run.impurity)
    for n, now in enumerate(run.passes("after")):
        board.stage("split", name=now.name)
        header = [now.name, "Rows", *(f"{run.target}: {label}" for label, _ in everyone)]
        rows = [
            [str(value), len(group), *(group.count(label) for label, _ in everyone)]
            for value, group in now.groups.items()
        ]
        if len(rows) <= MOST_BRANCHES and (n == 0 or len(run.gains) <= 3):
            board.table("", header, rows)
        else:
            board.table(
                "", [*header, Math("I_{A,v}")], [[*row, i] for row, i in zip(rows, now.branch.values())]
            )
        if not all(now.branch.values()):
            board.say("pure-branch")
        board.steps(run.gains[now.name])
        if now.name == run.best:
            chosen = now.groups
    board.stage("choose", run.best)
    if len(everyone) == 1:
        board.note("one-class")
    elif all(len(set(group)) == 1 for group in chosen.values()):
        board.note("pure", best=run.best)
    if len(chosen) <= MOST_BRANCHES:
        board.figure(lambda: stump(str(run.best), chosen, run.classes))


def stump(name: str, branches: dict[Any, list[Any]], everyone: list[Any]) -> Graph:
    def tally(classes: list[Any]) -> str:
        return ", ".join(f"{label}: {count}" for label, count in sorted(Counter(classes).items()))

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
    target, size = draw.fixed.get("target", usual), draw.integer(*draw.level((7, 9), (10, 13), (14, 16)))
    columns = draw.level([columns[0], columns[2]], columns[:2], columns)
    table, leanings = {}, [draw.integer(0, 6) for _ in range(size)]
    for name, words in draw.shuffled(columns):
        values, weight = words.split(), draw.integer(0, 4)
        column = draw.shuffled(2 * values + [draw.choice(values) for _ in range(size - 2 * len(values))])
        table[name if name != target else f"other {name}"] = column
        leanings = [lean + weight * values.index(value) for lean, value in zip(leanings, column, strict=True)]
    first, second = classes.split()
    favoured = sorted(range(size), key=leanings.__getitem__)[
        : draw.integer(size // 4 + 1, size - size // 4 - 1)
    ]
    table[target] = [first if row in favoured else second for row in range(size)]
    if draw.difficulty == "easy":  # a branch with one class needs no arithmetic
        groups = [group for name in list(table)[:-1] for group in split(table[name], table[target]).values()]
        draw.require(any(len(set(group)) == 1 for group in groups))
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


TOPIC = topic_from(
    information_gain,
    area="learning",
    inputs={
        "table": Columns("", "the training data; each column's name with its values", most_columns=50),
        "target": Text("", "the target; the name of the column that holds the classes"),
    },
    conventions={"measure": options("entropy", "gini")},
    variables={
        "impurity": Variable(minimum=0, symbol="I"),
        "branch": Variable("the impurity of each branch of each column", minimum=0, symbol="I"),
        "after": Variable("the impurity that remains after each split", minimum=0, symbol="R"),
        "gains": Variable(minimum=0, symbol=r"\mathrm{Gain}"),
        "best": Variable(symbol=r"\text{best}"),
    },
    answers={
        "impurity": "the impurity before splitting",
        "gains": "the gain of each column",
        "best": "the best column",
    },
    formulas=[
        Only("measure", "entropy", r"I=-\sum_c p_c\log_2 p_c"),
        Only("measure", "gini", r"I=1-\sum_c p_c^2"),
        r"R_A=\sum_v\frac{n_v}{n}I_{A,v},\quad \mathrm{Gain}_A=I-R_A",
    ],
    slips=SLIPS,
    suits=lambda run: (
        not run.tied() and all(run.gains.values()) and all(now.after for now in run.passes("after"))
    ),
    state_if={"ties": Run.tied},
    layout=layout,
    draw=draw,
    library=library,
    prepare=prepare,
    related=["naive-bayes", "perplexity", "ppmi"],
)
