"""Normalised discounted cumulative gain."""

from collections import Counter

from byhand.author import (
    ZERO_DIVISION,
    Answers,
    Convention,
    Draw,
    Expr,
    Givens,
    InputError,
    Library,
    Only,
    Size,
    Topic,
    Variable,
    Vector,
    Work,
    compare,
    ln,
    log2,
    numbered,
    probability,
    sub,
)
from byhand.topics.evaluation import _binary, _items

MOST_RESULTS, HIGHEST_GRADE = 1000, 100


def solve(work: Work, relevance: list[Expr], k: int, judged: list[Expr] | None, gain: str) -> Answers:
    work.begin("Discount each gain by its rank")
    dcg = _discounted(work, "dcg", "d", relevance[:k], gain)

    work.begin("Do the same for the ideal ranking")
    best = sorted(judged or relevance, key=lambda grade: -grade.value)[:k]
    work.say("Sort all the grades from the highest down, and keep the top {k}.", k=len(best))
    idcg = _discounted(work, "idcg", "u", best, gain)

    slips = {"divided the wrong way round": idcg / dcg}
    ndcg = work.step("ndcg", "nDCG", dcg / idcg, title="Normalise", slips=slips)
    is_ideal = idcg.value and compare(dcg, idcg) == 0
    work.avoid(is_ideal or not dcg.value)
    if is_ideal:
        work.note("No order of these grades has a higher DCG, so nDCG is 1.")
    return {"dcg": dcg, "idcg": idcg, "ndcg": ndcg}


def _discounted(work: Work, key: str, symbol: str, grades: list[Expr], gain: str) -> Expr:
    terms = []
    for rank, grade in enumerate(grades, 1):
        worth, other = (grade, 2**grade - 1) if gain == "linear" else (2**grade - 1, grade)
        slips = {
            "divided by the rank in place of its logarithm": worth / rank,
            "used the natural logarithm": worth / ln(rank + 1),
            _OTHER_GAIN[gain]: other / log2(rank + 1),
        }
        terms.append(work.step(f"{key}_term[{rank}]", sub(symbol, rank), worth / log2(rank + 1), slips=slips))
    work.table("", ["Rank", "Grade", "Discounted gain"], numbered(grades, terms))
    return work.step(key, key.upper(), _items.long_total(work, key, terms))


_OTHER_GAIN = {"linear": "used the exponential gain", "exponential": "used the grade itself as the gain"}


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
    k, unranked, highest = draw.level((3, 0, 4), (4, 0, 5), (6, 2, 5))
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


TOPIC = Topic(
    id="ndcg",
    area="evaluation",
    title="Normalised discounted cumulative gain",
    task="evaluate a ranking with graded relevance",
    explanation="""
        Some results are more relevant than others, so each gets a grade, and a grade brings a **gain**.
        People seldom read far down a list, so each gain is **discounted** by the logarithm of its rank. The
        sum over the top $k$ results is the **discounted cumulative gain** (DCG).

        A query with many good documents has a high DCG whatever the system does. So DCG is divided by that
        of the **ideal** ranking (IDCG). The result, **nDCG**, runs from 0 to 1.
    """,
    formulas=[
        Only("gain", "linear", r"d_i=\frac{g_i}{\log_2(i+1)},\quad DCG=\sum_{i=1}^k d_i"),
        Only("gain", "exponential", r"d_i=\frac{2^{g_i}-1}{\log_2(i+1)},\quad DCG=\sum_{i=1}^k d_i"),
        r"IDCG=\sum_{i=1}^k u_i,\quad nDCG=\frac{DCG}{IDCG}",
    ],
    symbols={
        "g_i": "the grade of the result at rank $i$",
        "J_i": "the grades of all the judged documents, if the ranking leaves some out",
        "d_i": "the discounted gain at rank $i$",
        "u_i": "the same in the ideal ranking",
        "k": "the last rank that counts",
    },
    why="The ideal ranking puts the highest grades first, so no ranking has a greater DCG.",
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
    conventions={
        "gain": Convention(
            {"linear": "The gain is the grade itself.", "exponential": "The gain of grade $g$ is $2^g-1$."}
        ),
        "zero_division": ZERO_DIVISION,
    },
    rules=[r"The gain at rank $i$ is divided by $\log_2(i+1)$. The ideal ranking sorts all the grades."],
    answers={"dcg": "DCG", "idcg": "IDCG", "ndcg": "nDCG"},
    variables={
        "dcg_term": Variable("the discounted gain at each rank", minimum=0),
        "dcg_subtotal": Variable("the subtotals of the discounted gains", minimum=0),
        "dcg": Variable(minimum=0),
        "idcg_term": Variable("the discounted gain at each rank of the ideal ranking", minimum=0),
        "idcg_subtotal": Variable("the subtotals of the ideal ranking's discounted gains", minimum=0),
        "idcg": Variable(minimum=0),
        "ndcg": probability(),
    },
    settings=[
        "A system ranks results for one query, and each is graded for relevance. Only ranks up to {k} count.",
        "A search engine ranks web pages for a query, and assessors grade them. Only ranks up to {k} count.",
        "A streaming service ranks films for a viewer, who grades each one. Only ranks up to {k} count.",
        "A job site ranks vacancies for an applicant, who grades each one. Only ranks up to {k} count.",
    ],
    notes=[
        r"The first result is not discounted, because $\log_2 2=1$.",
        "Sort all the grades before you cut at $k$: a good document from lower down belongs in the ideal "
        "ranking.",
    ],
    prerequisites=["ranking"],
    related=["average-precision"],
    solve=solve,
    draw=draw,
    library=library,
    prepare=prepare,
)
