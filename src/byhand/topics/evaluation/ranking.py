"""Precision and recall at k, MAP and MRR."""

from byhand.author import (
    ZERO_DIVISION,
    Answers,
    Draw,
    Exhibit,
    Expr,
    Givens,
    InputError,
    Library,
    Math,
    Matrix,
    Size,
    Topic,
    Variable,
    Vector,
    Work,
    lift,
    mean,
    numbered,
    probability,
    sub,
    total,
)
from byhand.topics.evaluation import _binary, _items

MOST_RESULTS, MOST_QUERIES = 200, 200
WIDEST_TABLE = 20


def solve(work: Work, rankings: list[list[Expr]], k: int, total_relevant: list[Expr] | None) -> Answers:
    ranks = {
        q: [rank for rank, result in enumerate(results, 1) if result.value]
        for q, results in enumerate(rankings, 1)
    }
    work.begin("Find the relevant results")
    hits = [work.count(f"hits[{q}]", sub("h", q), sum(rank <= k for rank in ranks[q])) for q in ranks]
    totals = total_relevant or [work.count(f"relevant[{q}]", sub("n", q), len(ranks[q])) for q in ranks]
    header = ["Query", "Relevant at ranks", f"In the top {k} (h)", "Relevant in all (n)"]
    work.table("", header, numbered([found or "none" for found in ranks.values()], hits, totals))

    work.begin("Precision and recall at k")
    p, r = [], []
    for q, h, n in zip(ranks, hits, totals, strict=True):
        slips = {"divided by the length of the list in place of k": h / len(rankings[q - 1])}
        p.append(work.step(f"precision[{q}]", sub("P", q), h / k, slips=slips))
        slips = {"divided by k for recall, which gives precision": h / k}
        r.append(work.step(f"recall[{q}]", sub("R", q), h / n, slips=slips))

    work.begin("Average precision")
    work.say("Take the precision at each relevant result: the relevant results so far, over the rank.")
    ap = [_average_precision(work, q, ranks[q], n, k) for q, n in zip(ranks, totals, strict=True)]

    work.begin("Reciprocal rank")
    rr = [
        work.step(f"rr[{q}]", sub("RR", q), lift(1) / found[0])
        if found
        else work.assume(f"rr[{q}]", sub("RR", q), 0, "No result is relevant, so the reciprocal rank is 0.")
        for q, found in ranks.items()
    ]

    work.begin("Means over the queries")
    work.table("", ["Query", *map(Math, ("P", "R", "AP", "RR"))], numbered(p, r, ap, rr))

    def over_queries(key: str, symbol: str, scores: list[Expr], slips: dict[str, Expr] | None = None) -> Expr:
        return work.step(key, symbol, _items.long_total(work, key, scores) / len(scores), slips=slips)

    firsts = [found[0] for found in ranks.values() if found]
    slips = {"took the reciprocal of the mean rank": 1 / mean(firsts)} if len(firsts) > 1 else {}
    precision = over_queries("precision_at_k", rf"\text{{P@}}{k}", p)
    recall = over_queries("recall_at_k", rf"\text{{R@}}{k}", r)
    work.avoid(precision.value == recall.value)
    return {
        "precision_at_k": precision,
        "recall_at_k": recall,
        "map": over_queries("map", "MAP", ap),
        "mrr": over_queries("mrr", "MRR", rr, slips),
    }


def _average_precision(work: Work, q: int, ranks: list[int], n: Expr, k: int) -> Expr:
    precisions = [lift(so_far) / rank for so_far, rank in enumerate(ranks, 1)]
    slips = {
        "stopped at rank k for the average precision": total(precisions[: sum(r <= k for r in ranks)]) / n,
        "added reciprocal ranks in place of precisions": total(lift(1) / rank for rank in ranks) / n,
    }
    if 0 < len(ranks) < n.value:
        slips["divided by the relevant results that were found, not by all"] = mean(precisions)
    return work.step(f"ap[{q}]", sub("AP", q), total(precisions) / n, slips=slips)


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
    queries, length, found, missed = draw.level((2, 6, 3, 0), (3, 7, 3, 2), (4, 10, 4, 3))
    length = max(length, draw.fixed.get("k", 0) + 2)
    most = draw.fixed.get("total_relevant") or [found] * queries
    rankings = draw.fixed.get("rankings") or [
        draw.shuffled([1] * count + [0] * (length - count))
        for count in (min(int(limit), draw.integer(found - 1, found)) for limit in most)
    ]
    longest = max(map(len, rankings))
    given = {"rankings": rankings, "k": draw.integer(min(2, longest), max(min(2, longest), longest - 2))}
    if missed:
        given["total_relevant"] = [sum(results) + draw.integer(0, missed) for results in rankings]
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


TOPIC = Topic(
    id="ranking",
    area="evaluation",
    title="Ranking: precision at k, MAP and MRR",
    task="evaluate ranked results",
    explanation="""
        A search engine returns a ranked list for each query, and people read it from the top. **Precision at
        k** is the share of the top $k$ results that are relevant, and **recall at k** is the share of all the
        relevant documents that they include.

        Two measures reward putting relevant results early. **Average precision** averages the precision at
        each relevant document, and its mean over the queries is **MAP**. The **reciprocal rank** is 1 over
        the rank of the first relevant result, and its mean is **MRR**.
    """,
    formulas=[
        r"P_q=\frac{h_q}{k},\quad R_q=\frac{h_q}{n_q}",
        r"AP_q=\frac{1}{n_q}\sum_j\frac{j}{r_j},\quad RR_q=\frac{1}{r_1}",
    ],
    symbols={
        "h_q": "the relevant results in the top $k$ for query $q$",
        "n_q": "all its relevant documents: those in its list, unless a total is given",
        "r_j": "the rank of its $j$th relevant result",
        "P_q,R_q": "its precision and recall at $k$",
        "AP_q,RR_q": "its average precision and reciprocal rank",
    },
    why="Each query is scored by itself, and then each measure is averaged, so all queries count the same.",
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
    rules=[
        "MAP and MRR use the whole list. Recall and average precision divide by all of a query's relevant "
        "documents, which are those in its list unless their number is given."
    ],
    answers={
        "precision_at_k": "mean precision at $k$",
        "recall_at_k": "mean recall at $k$",
        "map": "MAP",
        "mrr": "MRR",
    },
    variables={
        "hits": Variable("the number of relevant results in each query's top $k$", minimum=0),
        "relevant": Variable("the number of relevant results for each query", minimum=0),
        "precision": probability("the precision at $k$ of each query"),
        "recall": probability("the recall at $k$ of each query"),
        "ap": probability("the average precision of each query"),
        "rr": probability("the reciprocal rank of each query"),
        "precision_at_k_subtotal": Variable("the subtotals of the precisions", minimum=0),
        "recall_at_k_subtotal": Variable("the subtotals of the recalls", minimum=0),
        "map_subtotal": Variable("the subtotals of the average precisions", minimum=0),
        "mrr_subtotal": Variable("the subtotals of the reciprocal ranks", minimum=0),
        **dict.fromkeys(("precision_at_k", "recall_at_k", "map", "mrr"), probability()),
    },
    settings=[
        "A retrieval system returns a ranked list for each query.",
        "A library catalogue returns a ranked list of books for each query.",
        "A question-answering system retrieves a ranked list of passages for each query.",
        "An online shop returns a ranked list of products for each query.",
    ],
    notes=[
        "Precision at $k$ ignores the order within the top $k$. It divides by $k$ even for a shorter list.",
        "A relevant document that is never retrieved adds 0 to the sum in average precision, but still "
        "counts in its denominator.",
    ],
    prerequisites=["precision-recall-f1", "average-precision"],
    related=["ndcg", "tf-idf"],
    solve=solve,
    draw=draw,
    library=library,
    prepare=prepare,
    display=display,
)
