"""Pointwise mutual information of a word and a context, and its positive part."""

from math import log, log2, nan  # noqa: F401 (a slip uses log)

from byhand.author import (
    Board,
    Draw,
    Exhibit,
    Givens,
    InputError,
    Label,
    Labels,
    Library,
    Matrix,
    Run,
    Slips,
    Variable,
    excerpt,
    position,
    probability,
    topic_from,
)

FEW_WORDS = 6  # the totals of more rows go in a table
LARGEST_PMI = 113  # no PMI exceeds log2 N in size, and 100 by 100 counts below 1e30 keep N below 2**113


def positive_pmi(counts, words, contexts, word, context):
    i, j = words.index(word), contexts.index(context)
    row_total = [sum(row) for row in counts]
    column_total = sum(row[j] for row in counts)
    total = sum(row_total)
    p_joint = counts[i][j] / total
    p_word = row_total[i] / total
    p_context = column_total / total
    if counts[i][j] > 0:
        pmi = log2(p_joint / (p_word * p_context))
        ppmi = max(pmi, 0.0)
    else:
        pmi, ppmi = nan, 0.0
    return pmi, ppmi


RATIO = "p_joint / (p_word * p_context)"
SLIPS: Slips = {
    "row-total": "p_joint = counts[i][j] / row_total[i]",
    "natural-logarithm": {"log2": "log"},
    "no-logarithm": {f"log2({RATIO})": RATIO},
    "upside-down": {RATIO: "p_word * p_context / p_joint"},
}


def layout(board: Board, run: Run) -> None:
    board.stage("totals")
    if len(run.words) > FEW_WORDS:
        board.table("", ["Word", "Row total"], list(zip(run.words, run.row_total)))
    board.steps(run.total)
    board.stage("probabilities", run.p_context)
    board.stage("pmi")
    if not run.p_joint:
        board.say("never")
    board.steps(run.pmi)
    board.stage("ppmi", run.ppmi)
    reading = "above" if run.pmi > 0 else "chance" if run.pmi == 0 else "below" if run.p_joint else "limit"
    board.note(reading, word=run.word, context=run.context)


def prepare(given: Givens) -> Givens:
    counts, words, contexts = given["counts"], given["words"], given["contexts"]
    if (len(counts), len(counts[0])) != (len(words), len(contexts)):
        raise InputError(
            f"counts is {len(counts)} by {len(counts[0])}, but needs a row for each word and a column for "
            f"each context: {len(words)} by {len(contexts)}."
        )
    i, j = position("word", given["word"], words), position("context", given["context"], contexts)
    for name, line in (("word", counts[i]), ("context", [row[j] for row in counts])):
        if not any(line):
            raise InputError(
                f"The {name} {excerpt(given[name])} never occurs: its probability is 0, so it has no PMI."
            )
    return given


def display(given: Givens) -> list[Exhibit]:
    rows = [[word, *row] for word, row in zip(given["words"], given["counts"], strict=True)]
    caption = "How often each word (a row) occurs with each context (a column)"
    return [Exhibit(["counts", "words", "contexts"], caption, ["Word", *given["contexts"]], rows)]


# Each word goes with the context in the same place, and seldom with the others.
_VOCABULARIES = {
    "plain": ("tea bread apple pepper", "cup slice tree salt"),
    "news": ("bank election storm football", "money vote rain goal"),
    "films": ("plot music actor camera", "twist song role angle"),
    "biology": ("cell gene virus enzyme", "membrane mutation vaccine reaction"),
}


def names(draw: Draw, what: str, usual: list[str], size: int) -> list[str]:
    """The words or the contexts, which include the one that is asked about if that is fixed."""
    chosen = usual[:size] if size <= len(usual) else [f"{what}{k}" for k in range(1, size + 1)]
    if what in draw.fixed and str(draw.fixed[what]).casefold() not in chosen:
        chosen[0] = draw.fixed[what]
    return list(draw.fixed.get(f"{what}s", chosen))


def draw(draw: Draw) -> Givens:
    counts = draw.fixed.get("counts")
    height = draw.length("words", "counts", otherwise=draw.level(2, 3, 4))
    width = draw.length("contexts", otherwise=len(counts[0]) if counts else draw.level(2, 3, 4))
    usual_words, usual_contexts = map(str.split, _VOCABULARIES[draw.story])
    words, contexts = names(draw, "word", usual_words, height), names(draw, "context", usual_contexts, width)
    if not counts:
        few = draw.level(7, 9, 30)
        counts = draw.matrix(height, width, 1, few)
        for place in range(min(height, width)):
            counts[place][place] += draw.integer(few, 3 * few)
        if draw.difficulty == "easy":  # a round total is easy to divide by
            counts[0][0] += -sum(map(sum, counts)) % 10
    i = draw.integer(0, height - 1)
    # Most pairs are drawn above chance, or the PPMI could be guessed to be 0.
    j = i % width if draw.integer(0, 2) else draw.integer(0, width - 1)
    return {"counts": counts, "words": words, "contexts": contexts, "word": words[i], "context": contexts[j]}


LIBRARY = Library(
    "NLTK",
    "`pmi` takes the pair's count, its row and column totals and the grand total. It refuses a count of 0.",
    """
    from nltk.metrics import BigramAssocMeasures

    i, j = words.index(word), contexts.index(context)
    totals, n = (sum(counts[i]), sum(row[j] for row in counts)), sum(map(sum, counts))
    pmi = BigramAssocMeasures.pmi(counts[i][j], totals, n) if counts[i][j] else float("nan")
    ppmi = pmi if pmi > 0 else 0
    """,
)

TOPIC = topic_from(
    positive_pmi,
    area="language",
    inputs={
        "counts": Matrix(
            "f",
            "the counts; a row a word, a column a context",
            minimum=0,
            whole=True,
            longest=100,
            most_rows=100,
            axes=("words", "contexts"),
        ),
        "words": Labels("", "the words", family="word", distinct=True),
        "contexts": Labels("", "the contexts", family="context", distinct=True),
        "word": Label("w", "the word $w$", family="word"),
        "context": Label("c", "the context $c$", family="context"),
    },
    variables={
        "row_total": Variable("the total of each word's row", 0, symbol="R", axes=("words",)),
        "column_total": Variable("the total of the context's column", 1, symbol="C_c"),
        "total": Variable("the total of all the counts", 1, symbol="N"),
        "p_joint": probability("the joint probability $P(w,c)$", symbol="P(w,c)", asked=True),
        "p_word": probability("the word's probability $P(w)$", symbol="P(w)", asked=True),
        "p_context": probability("the context's probability $P(c)$", symbol="P(c)", asked=True),
        "pmi": Variable("", -LARGEST_PMI, LARGEST_PMI, symbol=r"\mathrm{PMI}", via=RATIO),
        "ppmi": Variable("", 0, LARGEST_PMI, symbol=r"\mathrm{PPMI}"),
    },
    answers={"pmi": "the PMI", "ppmi": "the PPMI"},
    formulas=[
        r"P(w,c)=\frac{f_{w,c}}{N},\quad P(w)=\frac{R_w}{N},\quad P(c)=\frac{C_c}{N}",
        r"\mathrm{PMI}=\log_2\frac{P(w,c)}{P(w)\,P(c)},\quad \mathrm{PPMI}=\max(\mathrm{PMI},0)",
    ],
    slips=SLIPS,
    suits=lambda run: run.p_joint and run.pmi,
    layout=layout,
    draw=draw,
    library=LIBRARY,
    prepare=prepare,
    display=display,
    prerequisites=["bayes-rule", "cosine-similarity"],
    related=["tf-idf", "information-gain"],
)
