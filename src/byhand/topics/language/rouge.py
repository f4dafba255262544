"""ROUGE-1, ROUGE-2 and ROUGE-L."""

from byhand.author import (
    ZERO_DIVISION,
    Answers,
    Draw,
    Expr,
    Givens,
    Library,
    Text,
    Topic,
    Variable,
    Work,
    maximum,
    probability,
    sub,
    total,
)
from byhand.topics.language import _alignment, _sentences
from byhand.topics.language._ngrams import ngrams


def f1(work: Work, variant: str, overlap: Expr, in_candidate: int, in_reference: int) -> Expr:
    name = variant.lower()
    p = work.step(f"precision_{name}", f"P_{variant}", overlap / in_candidate)
    r = work.step(f"recall_{name}", f"R_{variant}", overlap / in_reference)
    if overlap.value:
        harmonic = 2 * p * r / (p + r)
    else:
        work.say("With nothing shared, F1 comes from the counts.")
        harmonic = 2 * overlap / total([in_candidate, in_reference])
    slips = {"gave the recall in place of F1": r, "gave the precision in place of F1": p}
    slips["took the arithmetic mean of precision and recall"] = (p + r) / 2
    return work.step(f"rouge_{name}", rf"\text{{ROUGE-{variant}}}", harmonic, slips=slips)


def rouge_n(work: Work, n: int, candidate: list[str], reference: list[str]) -> Expr:
    unit = "words" if n == 1 else "pairs of words"
    work.begin(f"ROUGE-{n}: shared {unit}")
    found, wanted = ngrams(candidate, n), ngrams(reference, n)
    shared = found & wanted
    work.say(
        f"Count the {unit}: the candidate has {{c}} and the reference has {{r}}.",
        c=found.total(),
        r=wanted.total(),
    )
    if shared:
        rows = [[" ".join(ngram), found[ngram], wanted[ngram], count] for ngram, count in shared.items()]
        work.table("", ["In both", "In the candidate", "In the reference", "Shared"], rows)
    overlap = work.step(f"overlap_{n}", sub("M", n), total(shared.values()))
    return f1(work, str(n), overlap, found.total(), wanted.total())


def rouge_l(work: Work, candidate: list[str], reference: list[str]) -> Expr:
    work.begin("ROUGE-L: the longest common subsequence")
    work.say(
        "The candidate runs down the table and the reference across it, each after the empty text "
        r"$\varepsilon$. "
        "Where the words match, add 1 to the cell above and to the left. Elsewhere take the larger of the "
        "cell above and the cell to the left. For example:"
    )
    table: _alignment.Table = {}
    # One cell of each kind is written out.
    examples = {a == b: (i, j) for i, a in enumerate(candidate, 1) for j, b in enumerate(reference, 1)}
    for i in range(len(candidate) + 1):
        for j in range(len(reference) + 1):
            key, symbol = f"common[{i},{j}]", sub("L", i, j)
            in_full = (i, j) in examples.values()
            if not (i and j):
                table[i, j] = work.count(key, symbol, 0)
            elif candidate[i - 1] == reference[j - 1]:
                table[i, j] = work.step(key, symbol, table[i - 1, j - 1] + 1, spotlight=in_full)
            else:
                table[i, j] = work.step(
                    key, symbol, maximum([table[i - 1, j], table[i, j - 1]]), spotlight=in_full
                )

    matches = _matches(candidate, reference, table)
    _alignment.show_table(work, candidate, reference, table, matches)
    if matches:
        words = " ".join(candidate[i - 1] for i, _ in matches)
        work.say("The marked cells spell a longest common subsequence: “{words}”.", words=words)
    overlap = work.step("overlap_l", "M_L", table[len(candidate), len(reference)])
    return f1(work, "L", overlap, len(candidate), len(reference))


def _matches(candidate: list[str], reference: list[str], table: _alignment.Table) -> list[_alignment.Cell]:
    """The cells at which a longest common subsequence grows, found by walking back from the last."""
    i, j, cells = len(candidate), len(reference), []
    while i and j:
        if candidate[i - 1] == reference[j - 1]:
            cells.append((i, j))
            i, j = i - 1, j - 1
        elif table[i - 1, j].value >= table[i, j - 1].value:
            i -= 1
        else:
            j -= 1
    return cells[::-1]


def solve(work: Work, candidate: str, reference: str) -> Answers:
    texts = candidate.lower().split(), reference.lower().split()
    one, two, longest = rouge_n(work, 1, *texts), rouge_n(work, 2, *texts), rouge_l(work, *texts)
    if longest.value < one.value:
        work.note("ROUGE-L is below ROUGE-1, because some of the shared words come in a different order.")
    return {"rouge_1": one, "rouge_2": two, "rouge_l": longest}


def draw(draw: Draw) -> Givens:
    names = ("reference", "candidate")
    words = _sentences.fixed_words(draw, *names) or _sentences.sentence(draw, draw.level(6, 8, 11))
    other = _sentences.shortened(draw, words, draw.level(1, 2, 2))
    other = _sentences.changed(draw, _sentences.reordered(other), draw.integer(1, draw.level(2, 3, 4)))
    return _sentences.pair(draw, names, words, other)


LIBRARY = Library(
    "NLTK",
    "NLTK has no ROUGE, but it has the parts. When a substitution costs 2, the edit distance counts the "
    "words of both texts that lie outside their longest common subsequence.",
    """
    from nltk import FreqDist, edit_distance, ngrams

    words, wanted = candidate.lower().split(), reference.lower().split()

    def rouge_n(n):
        ours, theirs = FreqDist(ngrams(words, n)), FreqDist(ngrams(wanted, n))
        size = ours.N() + theirs.N()
        return 2 * (ours & theirs).N() / size if size else float(if_empty)

    if_empty = "nan" if zero_division == "undefined" else zero_division
    rouge_1, rouge_2 = rouge_n(1), rouge_n(2)
    rouge_l = 1 - edit_distance(words, wanted, substitution_cost=2) / len(words + wanted)
    """,
)

TOPIC = Topic(
    id="rouge",
    area="language",
    title="ROUGE",
    task="score a summary",
    explanation="""
        **ROUGE** scores a **candidate** summary by its overlap with a **reference** that a person wrote.
        **ROUGE-1** counts shared words, and **ROUGE-2** shared pairs of neighbouring words. **ROUGE-L**
        takes the **longest common subsequence**: the most words that come in the same order in both texts,
        with gaps allowed.

        Each overlap gives a precision, its share of the candidate, and a recall, its share of the
        reference. The score is their harmonic mean, F1, so neither padding a summary nor cutting it short
        pays.
    """,
    formulas=[r"P=\frac{M}{c},\quad R=\frac{M}{r},\quad \text{ROUGE}=\frac{2PR}{P+R}"],
    symbols={
        "M": "the overlap: the shared words, the shared pairs, or the length of the longest common "
        "subsequence",
        "c,r": "the numbers of words (for ROUGE-2, of pairs) in the candidate and in the reference",
        "P,R": "precision and recall",
        "L_{i,j}": "the length of the longest common subsequence of the candidate's first $i$ words and the "
        "reference's first $j$",
    },
    why="The three scores differ only in the overlap $M$, which is divided by the size $c$ of the candidate "
    "and $r$ of the reference. A repeated word or pair counts as often as it occurs in both texts.",
    inputs={
        name: Text("", f"the {name}", most_words=_alignment.LONGEST) for name in ("candidate", "reference")
    },
    conventions={"zero_division": ZERO_DIVISION},
    rules=["Each score is an F1. The texts are lower-cased and split at spaces, with no stemming."],
    answers={"rouge_1": "ROUGE-1", "rouge_2": "ROUGE-2", "rouge_l": "ROUGE-L"},
    variables={
        "overlap_1": Variable("the number of shared words", minimum=0),
        "precision_1": probability("the precision of ROUGE-1"),
        "recall_1": probability("the recall of ROUGE-1"),
        "overlap_2": Variable("the number of shared pairs of words", minimum=0),
        "precision_2": probability("the precision of ROUGE-2"),
        "recall_2": probability("the recall of ROUGE-2"),
        "common": Variable("the table of longest common subsequence lengths", minimum=0),
        "overlap_l": Variable("the length of the longest common subsequence", minimum=0),
        "precision_l": probability("the precision of ROUGE-L"),
        "recall_l": probability("the recall of ROUGE-L"),
        **dict.fromkeys(("rouge_1", "rouge_2", "rouge_l"), probability()),
    },
    settings=[
        "A candidate text is to be scored against a reference.",
        "A model has summed up a story in one line, the candidate. An editor wrote the reference.",
        "A system has written a candidate caption for a video, and a viewer has written the reference.",
    ],
    notes=[
        "ROUGE was first defined as a recall, and some books still give it so. Most software reports F1.",
        "Some software also drops punctuation or stems the words, which can change the scores.",
    ],
    prerequisites=["precision-recall-f1", "bleu", "edit-distance"],
    related=["word-error-rate"],
    solve=solve,
    draw=draw,
    library=LIBRARY,
)
