"""Frequent sets of items, level by level."""

from itertools import combinations, groupby

from byhand.author import (
    Board,
    Draw,
    Exhibit,
    Givens,
    InputError,
    Library,
    Run,
    Size,
    Slips,
    Texts,
    Variable,
    numbered,
    topic_from,
)

MOST_ITEMS = 60


def apriori(transactions, min_count):
    baskets = [set(text.split()) for text in transactions]
    candidates = [frozenset([item]) for item in sorted(set.union(*baskets))]
    frequent = set()
    while candidates:
        size = len(candidates)
        count = {c: sum(c <= basket for basket in baskets) for c in candidates}
        level = [c for c in candidates if count[c] >= min_count]
        frequent.update(level)
        # Join the sets that differ only in their last item, then prune.
        alike = groupby(level, lambda c: sorted(c)[:-1])
        joined = [a | b for _, group in alike for a, b in combinations(group, 2)]
        candidates = [c for c in joined if all(c - {item} in frequent for item in c)]
    return frequent


SLIPS: Slips = {
    "above-minimum": {"count[c] >= min_count": "count[c] > min_count"},
    "stopped-at-pairs": {"c - {item} in frequent": "len(c) < 3"},
}


def suits(run: Run) -> bool:
    """Both the counting and the pruning have something to throw out."""
    return len(run.passes("count")) > 2 and any(
        len(now.joined) > len(now.candidates) for now in run.passes("count")
    )


def layout(board: Board, run: Run) -> None:
    for k, now in enumerate(run.passes("count"), 1):
        board.stage("count", k=k)
        board.say("size", number=now.size)
        rows = [
            [c, [n for n, basket in enumerate(run.baskets, 1) if c <= basket], count]
            for c, count in now.count.items()
        ]
        marked = [(row, 2) for row, count in enumerate(now.count.values()) if count >= run.min_count]
        board.table("", ["Candidate", "In transactions", "Count"], rows, marked)
        board.say("frequent" if now.level else "none", sets=now.level, minimum=run.min_count)
        if now.level:
            board.stage("join", k=k + 1)
            board.say(
                "pairs" if k == 1 and now.joined else "joined" if now.joined else "no-join", sets=now.joined
            )
        for c in now.joined:
            if rare := [c - {item} for item in sorted(c) if c - {item} not in now.frequent]:
                board.say("pruned", candidate=c, subset=rare[0])


def prepare(given: Givens) -> Givens:
    """Commas part items as spaces do, and letter case does not tell them apart."""
    spelt: dict[str, str] = {}
    baskets = [
        dict.fromkeys(spelt.setdefault(item.casefold(), item) for item in text.replace(",", " ").split())
        for text in given["transactions"]
    ]
    if not all(baskets):
        raise InputError("A transaction holds no item.")
    if len(spelt) > MOST_ITEMS:
        raise InputError(f"There are {len(spelt):,} different items, and the limit is {MOST_ITEMS}.")
    return given | {"transactions": list(map(" ".join, baskets))}


def display(given: Givens) -> list[Exhibit]:
    items = [text.split() for text in given["transactions"]]
    return [Exhibit(["transactions"], "", ["Transaction", "Items"], numbered(items))]


_ITEMS = {
    "plain": "A B C D E F",
    "shop": "bread cheese eggs jam milk tea",
    "courses": "art biology drama history maths physics",
    "pizzas": "basil chilli ham olives onion tuna",
}


def draw(draw: Draw) -> Givens:
    items = _ITEMS[draw.story].split()[: draw.level(4, 5, 6)]
    baskets = [
        sorted(draw.sample(items, draw.integer(2, draw.level(3, 4, 4)))) for _ in range(draw.level(5, 7, 10))
    ]
    return {"transactions": list(map(" ".join, baskets)), "min_count": draw.level(2, 3, 3)}


LIBRARY = Library(
    "mlxtend",
    "`apriori` takes a table with a column for each item, and the minimum as a share of the transactions.",
    """
    import pandas as pd
    from mlxtend.frequent_patterns import apriori

    table = pd.Series(transactions).str.get_dummies(" ").astype(bool)
    frequent = apriori(table, (min_count - 0.5) / len(table), use_colnames=True).itemsets
    """,
)

TOPIC = topic_from(
    apriori,
    area="learning",
    inputs={
        "transactions": Texts("", "the transactions; each is its items, with spaces between", most_words=30),
        "min_count": Size("", "the least count of a frequent set", maximum=10_000),
    },
    variables={
        "size": Variable("the number of candidates of each size, after pruning", 0, symbol="|C_{#1}|"),
        "count": Variable("the count of each candidate", 0, symbol="n(#2)"),
        "level": Variable("the frequent sets of each size", symbol="L"),
    },
    answers={"frequent": "all the frequent sets of items"},
    ask=["count[1]", "frequent"],
    formulas=[r"n(X)=\left|\{T:X\subseteq T\}\right|,\quad X\subseteq Y\;\Rightarrow\;n(X)\ge n(Y)"],
    slips=SLIPS,
    refuse={"nothing": lambda run: not run.frequent},
    suits=suits,
    layout=layout,
    draw=draw,
    library=LIBRARY,
    prepare=prepare,
    display=display,
    related=["k-means", "information-gain"],
)
