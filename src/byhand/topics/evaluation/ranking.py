"""Precision and recall at k, MAP and MRR."""

from itertools import cycle

from byhand.author import (
    ZERO_DIVISION,
    Board,
    Draw,
    Exhibit,
    Givens,
    InputError,
    Library,
    Math,
    Matrix,
    Run,
    Size,
    Slips,
    Variable,
    Vector,
    numbered,
    probability,
    topic_from,
)
from byhand.topics.evaluation import _binary, _items

MOST_RESULTS, MOST_QUERIES = 200, 200
WIDEST_TABLE = 20


def ranking(rankings, k, total_relevant):
    ranks = [[rank for rank, result in enumerate(results, 1) if result] for results in rankings]
    hits = [len([rank for rank in found if rank <= k]) for found in ranks]
    if total_relevant is None:
        relevant = [len(found) for found in ranks]
        totals = relevant
    else:
        totals = total_relevant

    precision = [h / k for h in hits]
    recall = [h / n for h, n in zip(hits, totals)]
    ap = [sum(j / rank for j, rank in enumerate(found, 1)) / n for found, n in zip(ranks, totals)]
    rr = [1 / found[0] if found else 0 for found in ranks]

    queries = len(rankings)
    precision_at_k = sum(precision) / queries
    recall_at_k = sum(recall) / queries
    map = sum(ap) / queries
    mrr = sum(rr) / queries
    return precision_at_k, recall_at_k, map, mrr


SLIPS: Slips = {
    "whole-list": "precision = [h / len(results) for h, results in zip(hits, rankings)]",
    "recall-over-k": {"h / n": "h / k"},
    "stopped-at-k": {"enumerate(found, 1)": "enumerate([rank for rank in found if rank <= k], 1)"},
    "reciprocal-ranks": {"j / rank": "1 / rank"},
    "only-found": {"totals = total_relevant": "totals = [len(found) for found in ranks]"},
    "mean-rank": "mrr = len([found for found in ranks if found]) / sum(found[0] for found in ranks if found)",
}


def layout(board: Board, run: Run) -> None:
    board.stage("find")
    header = ["Query", "Relevant at ranks", f"In the top {run.k} (h)", "Relevant in all (n)"]
    board.table("", header, numbered([found or "none" for found in run.ranks], run.hits, run.totals))
    board.stage("at-k", run.recall)
    board.stage("ap")
    board.say("precisions")
    for ap in run.ap:
        _items.write_sum(board, ap)
    board.stage("rr")
    if not all(run.ranks):
        board.say("none")
    board.steps(run.rr)
    board.stage("means")
    rows = numbered(run.precision, run.recall, run.ap, run.rr)
    board.table("", ["Query", *map(Math, ("P", "R", "AP", "RR"))], rows)
    for mean in (run.precision_at_k, run.recall_at_k, run.map, run.mrr):
        _items.write_sum(board, mean)


def prepare(given: Givens) -> Givens:
    rankings, totals = given["rankings"], given.get("total_relevant")
    if given["k"] > (longest := max(map(len, rankings))):
        raise InputError(
            f"k is {given['k']}, but no ranking is longer than {longest}. "
            "Use a smaller k, or type each query's results as a row: 1,0,1;0,1,1."
        )
    if totals and len(totals) != len(rankings):
        raise InputError(
            f"total_relevant needs one number for each query: {len(rankings)}, not {len(totals)}."
        )
    for q, (results, relevant) in enumerate(zip(rankings, totals or (), strict=False), 1):
        if sum(results) > relevant:
            raise InputError(
                f"total_relevant is {relevant} for query {q}, but its ranking holds {sum(results)} relevant."
            )
    return given


def display(given: Givens) -> list[Exhibit]:
    rankings = given["rankings"]
    width = max(map(len, rankings))
    if width > WIDEST_TABLE:
        return []
    rows = [[q, *results, *[None] * (width - len(results))] for q, results in enumerate(rankings, 1)]
    header = ["Query", *range(1, width + 1)]
    return [Exhibit(("rankings",), "The result at each rank: 1 if it is relevant, 0 if not", header, rows)]


def draw(draw: Draw) -> Givens:
    queries, length, most = draw.level((2, 8, 3), (3, 8, 3), (4, 10, 4))
    length = max(length, draw.fixed.get("k", 0) + 2)
    limits = draw.fixed.get("total_relevant") or [most] * queries
    rankings = []
    for limit, first in zip(limits, cycle(draw.shuffled(range(1, 6)))):  # so that reciprocal ranks vary
        ranks = [first, *draw.sample(range(first + 1, length + 1), draw.integer(1, most - 1))][: int(limit)]
        rankings.append([int(rank in ranks) for rank in range(1, length + 1)])
    rankings = draw.fixed.get("rankings", rankings)
    longest = max(map(len, rankings))
    given = {"rankings": rankings, "k": draw.integer(min(3, longest), max(min(3, longest), longest - 2))}
    if "rankings" not in draw.fixed or draw.difficulty != "easy":
        given["total_relevant"] = [sum(results) + draw.integer(0, 2) for results in rankings]
    return given


def library(given: Givens) -> Library:
    totals = "[sum(results) for results in rankings]" if given["total_relevant"] is None else "total_relevant"
    zero = _binary.sklearn_zero_division(given)
    return Library(
        "scikit-learn",
        "`average_precision_score` divides by the relevant results in the list, so the listing scales it to "
        "all the relevant documents.",
        f"""
        import numpy as np
        from sklearn import metrics
        scores = []
        for results, relevant in zip(rankings, {totals}):
            top, found = sum(results[:k]), sum(results)
            ap = metrics.average_precision_score(results, -np.arange(len(results))) * found
            recall, ap = (top / relevant, ap / relevant) if relevant else ({zero}, {zero})
            scores.append([top / k, recall, ap, 1 / (np.argmax(results) + 1) if found else 0])
        precision_at_k, recall_at_k, map, mrr = np.mean(scores, axis=0)
        """,
    )


TOPIC = topic_from(
    ranking,
    area="evaluation",
    shared=["_items.md"],
    inputs={
        "rankings": Matrix(
            "x",
            "the rankings; a row for each query, with 1 for a relevant result and 0 for another",
            whole=True,
            minimum=0,
            maximum=1,
            ragged=True,
            longest=MOST_RESULTS,
            most_rows=MOST_QUERIES,
        ),
        "k": Size("k", "the cut-off", maximum=MOST_RESULTS),
        "total_relevant": Vector(
            "n",
            "the number of relevant documents for each query; retrieved or not",
            optional=True,
            whole=True,
            minimum=0,
            longest=MOST_QUERIES,
        ),
    },
    conventions={"zero_division": ZERO_DIVISION},
    variables={
        "hits": Variable("the number of relevant results in each query's top $k$", 0, symbol="h"),
        "relevant": Variable("the number of relevant results for each query", 0, symbol="n"),
        "precision": probability("the precision at $k$ of each query", symbol="P"),
        "recall": probability("the recall at $k$ of each query", symbol="R"),
        "ap": probability("the average precision of each query", symbol="AP"),
        "rr": probability("the reciprocal rank of each query", symbol="RR"),
        "precision_at_k": probability(symbol=r"\bar{P}"),
        "recall_at_k": probability(symbol=r"\bar{R}"),
        "map": probability(symbol="MAP"),
        "mrr": probability(symbol="MRR"),
    }
    | _items.SUBTOTALS,
    answers={
        "precision_at_k": "mean precision at $k$",
        "recall_at_k": "mean recall at $k$",
        "map": "MAP",
        "mrr": "MRR",
    },
    ask=["precision_at_k", "recall_at_k", "ap[1]", "ap[2]", "map", "mrr"],
    formulas=[
        r"P_q=\frac{h_q}{k},\quad R_q=\frac{h_q}{n_q}",
        r"AP_q=\frac{1}{n_q}\sum_j\frac{j}{r_j},\quad RR_q=\frac{1}{r_1}",
        r"\bar{P}=\operatorname{mean}_q P_q,\quad\bar{R}=\operatorname{mean}_q R_q",
        r"MAP=\operatorname{mean}_q AP_q,\quad MRR=\operatorname{mean}_q RR_q",
    ],
    slips=SLIPS,
    special=[_items.in_blocks(lambda run: max(run.queries, *map(len, run.ranks)))],
    state_if={
        "listed": lambda run: run.total_relevant is None,
        "missed": lambda run: any(n > len(found) for n, found in zip(run.totals, run.ranks)),
    },
    layout=layout,
    draw=draw,
    library=library,
    prepare=prepare,
    display=display,
    prerequisites=["precision-recall-f1", "average-precision"],
    related=["ndcg", "tf-idf"],
)
