"""Pointwise mutual information of a word and a context, and its positive part."""

from itertools import pairwise

from byhand.author import (
    Answers,
    Draw,
    Exhibit,
    Expr,
    Givens,
    InputError,
    Label,
    Labels,
    Library,
    Matrix,
    Topic,
    Variable,
    Work,
    compare,
    excerpt,
    folded,
    ln,
    log2,
    maximum,
    position,
    probability,
    renamed,
    sub,
    total,
)

FEW_WORDS = 6  # the totals of more rows go in a table
LARGEST_PMI = 113  # no PMI exceeds log2 N in size, and 100 by 100 counts below 1e30 keep N below 2**113
VOCABULARIES = [  # words and their contexts, for each setting
    (["tea", "soup", "bread", "juice"], ["hot", "fresh", "sweet", "cheap"]),
    (["bank", "market", "council", "union"], ["local", "report", "money", "plan"]),
    (["film", "plot", "cast", "music"], ["great", "dull", "strange", "clever"]),
    (["cell", "gene", "virus", "protein"], ["human", "study", "structure", "growth"]),
]
READINGS = {
    1: "The PMI is positive: {word} and {context} occur together more often than chance would have it.",
    0: "The PMI is 0: {word} and {context} occur together exactly as often as chance would have it.",
    -1: "The PMI is negative: {word} and {context} occur together less often than chance would have it.",
}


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


def solve(
    work: Work, counts: list[list[Expr]], words: list[str], contexts: list[str], word: str, context: str
) -> Answers:
    i, j = words.index(word), contexts.index(context)
    f = [
        [renamed(count, sub("f", w, c)) for count, c in zip(row, contexts, strict=True)]
        for row, w in zip(counts, words, strict=True)
    ]
    work.begin("Add up each row, the context's column and the whole table")
    row_totals = [
        work.step(f"row_total[{k}]", sub("R", w), total(row))
        for k, (w, row) in enumerate(zip(words, f, strict=True), 1)
    ]
    if len(words) > FEW_WORDS:
        work.table("", ["Word", "Row total"], list(zip(words, row_totals, strict=True)))
    column_total = work.step("column_total", sub("C", context), total(row[j] for row in f))
    n = work.step("total", "N", total(row_totals))

    work.begin("Turn the counts into probabilities")
    slips = {"divided the pair's count by its row total, not by the grand total": f[i][j] / row_totals[i]}
    joint = work.step("p_joint", "P(w,c)", f[i][j] / n, slips=slips)
    p_word = work.step("p_word", "P(w)", row_totals[i] / n)
    p_context = work.step("p_context", "P(c)", column_total / n)

    work.begin("PMI")
    if not joint.value:
        work.avoid(True)
        pmi = work.assume("pmi", r"\mathrm{PMI}", None, "The pair never occurs, and 0 has no logarithm.")
        work.begin("PPMI")
        reason = "PMI falls without limit as a pair gets rarer, so a pair that never occurs has a PPMI of 0."
        return {"pmi": pmi, "ppmi": work.assume("ppmi", r"\mathrm{PPMI}", 0.0, reason)}
    ratio = joint / (p_word * p_context)
    slips = {
        "used the natural logarithm": ln(ratio),
        "left out the logarithm": ratio,
        "turned the ratio upside down": -log2(ratio),
    }
    pmi = work.step("pmi", r"\mathrm{PMI}", log2(ratio), via=log2(folded(ratio)), slips=slips)
    slips = {"kept a negative PMI instead of replacing it by 0": pmi} if pmi.value < 0 else {}
    ppmi = work.step("ppmi", r"\mathrm{PPMI}", maximum([pmi, 0.0]), title="PPMI", slips=slips)
    work.note(READINGS[compare(pmi, 0)], word=f"“{word}”", context=f"“{context}”")
    return {"pmi": pmi, "ppmi": ppmi}


def display(given: Givens) -> list[Exhibit]:
    rows = [[word, *row] for word, row in zip(given["words"], given["counts"], strict=True)]
    caption = "How often each word (a row) occurs with each context (a column)"
    return [Exhibit(["counts", "words", "contexts"], caption, ["Word", *given["contexts"]], rows)]


def names(draw: Draw, what: str, usual: list[str], size: int) -> list[str]:
    """The words or the contexts, which include the one that is asked about if that is fixed."""
    chosen = usual[:size] if size <= len(usual) else [f"{what}{k}" for k in range(1, size + 1)]
    if what in draw.fixed and str(draw.fixed[what]).casefold() not in chosen:
        chosen[0] = draw.fixed[what]
    return list(draw.fixed.get(f"{what}s", chosen))


def draw(draw: Draw) -> Givens:
    counts = draw.fixed.get("counts")
    height = draw.length("words", "counts", otherwise=draw.level(2, 3, 4))
    width = draw.length("contexts", otherwise=len(counts[0]) if counts else draw.level(3, 3, 4))
    if not counts and draw.difficulty == "easy" and height * width <= 10:
        # A total of 20 is easy to divide by.
        cuts = [0, *sorted(draw.sample(range(1, 20), height * width - 1)), 20]
        cells = [high - low for low, high in pairwise(cuts)]
        counts = [cells[start : start + width] for start in range(0, len(cells), width)]
    counts = counts or draw.matrix(height, width, 1, draw.level(9, 12, 60))
    usual_words, usual_contexts = VOCABULARIES[draw.setting]
    words, contexts = names(draw, "word", usual_words, height), names(draw, "context", usual_contexts, width)
    # Most pairs are drawn above chance, or the PPMI could be guessed to be 0.
    pairs = [(draw.integer(0, len(counts) - 1), draw.integer(0, len(counts[0]) - 1)) for _ in range(3)]
    i, j = max(pairs, key=lambda pair: counts[pair[0]][pair[1]])
    draw.require(i < len(words) and j < len(contexts))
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

TOPIC = Topic(
    id="ppmi",
    area="language",
    title="Positive pointwise mutual information",
    task="measure how strongly two words are associated",
    explanation="""
        A raw count is a poor measure of association, because a frequent word occurs with everything.
        **Pointwise mutual information** (PMI) compares how often a word and a context occur together with how
        often they would if they were independent. A PMI of 1 bit means twice as often as chance, and 0 means
        exactly as often.

        A negative PMI says that a pair is rarer than chance, which takes a huge corpus to establish.
        **Positive PMI** (PPMI) therefore replaces negative values by 0.
    """,
    formulas=[
        r"P(w,c)=\frac{f_{w,c}}{N},\quad P(w)=\frac{R_w}{N},\quad P(c)=\frac{C_c}{N}",
        r"\mathrm{PMI}=\log_2\frac{P(w,c)}{P(w)\,P(c)},\quad \mathrm{PPMI}=\max(\mathrm{PMI},0)",
    ],
    symbols={
        "f_{w,c}": "how often the word $w$ occurs with the context $c$",
        "R_w,C_c": "the totals of the word's row and of the context's column",
        "N": "the total of the whole table",
    },
    why="If the word and the context were independent, $P(w,c)$ would equal $P(w)P(c)$, for a PMI of 0.",
    inputs={
        "counts": Matrix(
            "f",
            "the counts; a row a word, a column a context",
            minimum=0,
            whole=True,
            longest=100,
            most_rows=100,
        ),
        "words": Labels("", "the words", family="word", distinct=True),
        "contexts": Labels("", "the contexts", family="context", distinct=True),
        "word": Label("w", "the word $w$", family="word"),
        "context": Label("c", "the context $c$", family="context"),
    },
    rules=["Logarithms are to base 2, so PMI is in bits."],
    answers={"pmi": "the PMI", "ppmi": "the PPMI"},
    variables={
        "row_total": Variable("the total of each word's row", minimum=0),
        "column_total": Variable("the total of the context's column", minimum=1),
        "total": Variable("the total of all the counts", minimum=1),
        "p_joint": probability("the joint probability $P(w,c)$"),
        "p_word": probability("the word's probability $P(w)$"),
        "p_context": probability("the context's probability $P(c)$"),
        "pmi": Variable(minimum=-LARGEST_PMI, maximum=LARGEST_PMI),
        "ppmi": Variable(minimum=0, maximum=LARGEST_PMI),
    },
    settings=[
        f"The table counts words and their contexts in {corpus}. "
        "Consider the word “{word}” with the context “{context}”."
        for corpus in ("a corpus", "some news reports", "some film reviews", "some biology abstracts")
    ],
    notes=[
        "PMI is symmetric: swapping the roles of word and context gives the same value.",
        "PMI favours rare events: two words that occur once each, and together, get the highest value.",
    ],
    prerequisites=["bayes-rule", "cosine-similarity"],
    related=["tf-idf", "information-gain"],
    solve=solve,
    draw=draw,
    library=LIBRARY,
    prepare=prepare,
    display=display,
)
