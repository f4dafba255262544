"""Normalised discounted cumulative gain."""

from collections import Counter
from math import log, log2  # noqa: F401 (a slip takes log)

from byhand.author import (
    ZERO_DIVISION,
    Board,
    Draw,
    Givens,
    InputError,
    Library,
    Only,
    Run,
    Size,
    Slips,
    Variable,
    Vector,
    numbered,
    options,
    probability,
    topic_from,
)
from byhand.topics.evaluation import _binary, _items

MOST_RESULTS, HIGHEST_GRADE = 1000, 100


def normalised_dcg(relevance, k, judged, gain):
    def discounted(grade, rank):
        if gain == "linear":
            return grade / log2(rank + 1)
        return (2**grade - 1) / log2(rank + 1)

    dcg_term = [discounted(grade, rank) for rank, grade in enumerate(relevance[:k], 1)]
    dcg = sum(dcg_term)
    ideal = sorted(judged or relevance, reverse=True)[:k]
    idcg_term = [discounted(grade, rank) for rank, grade in enumerate(ideal, 1)]
    idcg = sum(idcg_term)
    ndcg = dcg / idcg
    return dcg, idcg, ndcg


SLIPS: Slips = {
    "no-logarithm": {"log2(rank + 1)": "rank"},
    "natural-logarithm": {"log2(rank + 1)": "log(rank + 1)"},
    "exponential-gain": {"grade / log2(rank + 1)": "(2**grade - 1) / log2(rank + 1)"},
    "linear-gain": {"2**grade - 1": "grade"},
    "early-cut": {"judged or relevance": "relevance[:k]"},
    "inverted": "ndcg = idcg / dcg",
}


def layout(board: Board, run: Run) -> None:
    header = ["Rank", "Grade", "Discounted gain"]
    board.stage("discount")
    board.table("", header, numbered(run.relevance[: run.k], run.dcg_term))
    _items.write_sum(board, run.dcg)
    board.stage("ideal")
    board.say("sort", k=len(run.ideal))
    board.table("", header, numbered(run.ideal, run.idcg_term))
    _items.write_sum(board, run.idcg)
    board.stage("normalise", run.ndcg)
    if run.idcg and run.dcg == run.idcg:
        board.note("perfect")


def prepare(given: Givens) -> Givens:
    relevance, judged = given["relevance"], given.get("judged")
    if judged and (lacking := Counter(filter(None, relevance)) - Counter(judged)):
        rank = max(rank for rank, grade in enumerate(relevance, 1) if grade in lacking)
        raise InputError(
            f"judged lacks the grade at rank {rank} of relevance. It must hold the grades of all the judged "
            "documents, the ranked ones too."
        )
    if given["k"] > (documents := max(len(relevance), len(judged or ()))):
        raise InputError(f"k is {given['k']}, but the grades stop at rank {documents}. Use a smaller k.")
    return given


def draw(draw: Draw) -> Givens:
    k, unranked, highest = draw.level((4, 0, 5), (5, 0, 5), (6, 2, 5))
    length = max(k, draw.fixed.get("k", 0)) + 2
    if judged := draw.fixed.get("judged"):
        relevance = draw.fixed.get("relevance") or draw.sample(judged, min(length, len(judged)))
    else:
        relevance = draw.fixed.get("relevance") or draw.vector(length, 0, highest)
    given = {"relevance": relevance, "k": min(k, len(relevance))}
    if unranked:
        given["judged"] = draw.shuffled([*relevance, *draw.vector(unranked, 1, highest)])
    return given


def library(given: Givens) -> Library:
    gain = "grade" if given["gain"] == "linear" else "2**grade - 1"
    return Library(
        "scikit-learn",
        "`dcg_score` takes the gains, and scores that put them in order. It needs at least two results, so "
        "the listing adds one of grade 0 at the end.",
        f"""
        from sklearn import metrics
        ranked = [{gain} for grade in relevance + [0]]
        pool = [{gain} for grade in {"relevance" if given["judged"] is None else "judged"} + [0]]
        dcg = metrics.dcg_score([ranked], [list(range(len(ranked), 0, -1))], k=k)
        idcg = metrics.dcg_score([pool], [pool], k=k)
        ndcg = dcg / idcg if idcg else {_binary.sklearn_zero_division(given)}
        """,
    )


TOPIC = topic_from(
    normalised_dcg,
    area="evaluation",
    shared=["_items.md"],
    inputs={
        "relevance": Vector(
            "g", "the grades in ranked order", minimum=0, maximum=HIGHEST_GRADE, longest=MOST_RESULTS
        ),
        "k": Size("k", "the cut-off", maximum=MOST_RESULTS),
        "judged": Vector(
            "J",
            "the grades of all the judged documents; ranked or not",
            optional=True,
            minimum=0,
            maximum=HIGHEST_GRADE,
        ),
    },
    conventions={"gain": options("linear", "exponential"), "zero_division": ZERO_DIVISION},
    variables={
        "dcg_term": Variable("the discounted gain at each rank", 0, symbol="d"),
        "dcg": Variable(minimum=0, symbol="DCG"),
        "idcg_term": Variable("the discounted gain at each rank of the ideal ranking", 0, symbol="u"),
        "idcg": Variable(minimum=0, symbol="IDCG"),
        "ndcg": probability(symbol="nDCG"),
    }
    | _items.SUBTOTALS,
    answers={"dcg": "DCG", "idcg": "IDCG", "ndcg": "nDCG"},
    formulas=[
        Only("gain", "linear", r"d_i=\frac{g_i}{\log_2(i+1)},\quad DCG=\sum_i d_i"),
        Only("gain", "exponential", r"d_i=\frac{2^{g_i}-1}{\log_2(i+1)},\quad DCG=\sum_i d_i"),
        r"IDCG=\sum_i u_i,\quad nDCG=\frac{DCG}{IDCG}",
    ],
    slips=SLIPS,
    special=[_items.in_blocks(lambda run: run.k)],
    suits=lambda run: 0 < run.dcg < run.idcg,
    layout=layout,
    draw=draw,
    library=library,
    prepare=prepare,
    prerequisites=["ranking"],
    related=["average-precision"],
)
