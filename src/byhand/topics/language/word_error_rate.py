"""Word error rate: the edit distance in words, over the length of the reference."""

from collections import Counter

from byhand.author import Answers, Draw, Givens, Library, Text, Topic, Variable, Work, total
from byhand.topics.language import _alignment, _sentences

_ERRORS = {"S": "substitutions", "D": "deletions", "I": "insertions"}


def solve(work: Work, reference: str, hypothesis: str) -> Answers:
    said, heard = reference.split(), hypothesis.split()
    _, edits = _alignment.align(work, said, heard)
    _alignment.show_alignment(work, edits, "Reference", "Hypothesis")

    work.begin("Divide the errors by the length of the reference")
    tally = Counter(edit.kind for edit in edits)
    counts = [work.count(name, kind, tally[kind]) for kind, name in _ERRORS.items()]
    n = work.count("length", "N", len(said))
    work.table("", ["Substitutions", "Deletions", "Insertions", "Reference words"], [[*counts, n]])
    errors = total(counts)
    slips = {
        "divided by the length of the hypothesis": errors / max(len(heard), 1),
        "counted only the substitutions": counts[0] / n,
        _alignment.BY_POSITION: _alignment.cost_by_position(said, heard) / n,
    }
    wer = work.step("wer", r"\mathrm{WER}", errors / n, slips=slips)
    if wer.value > 1:
        work.note("The rate is above 1, because the errors outnumber the words of the reference.")
    return {"wer": wer}


def draw(draw: Draw) -> Givens:
    names = ("reference", "hypothesis")
    own = _sentences.fixed_words(draw, *names)
    words = own or _sentences.sentence(draw, draw.level(6, 8, 11))
    other = _sentences.shortened(draw, words, draw.level(1, 2, 2))
    other = _sentences.changed(draw, other, draw.integer(1, draw.level(3, 3, 4)))
    if draw.difficulty != "easy":
        other = _sentences.padded(draw, other)
    return _sentences.pair(draw, names if own else draw.shuffled(names), words, other)


TOPIC = Topic(
    id="word-error-rate",
    area="language",
    title="Word error rate",
    task="score a transcript",
    explanation="""
        A speech recogniser is scored by comparing its output, the **hypothesis**, with what was really
        said, the **reference**. It can go wrong in three ways: it can **substitute** one word for another,
        **delete** a word, or **insert** one.

        One missing word shifts all the words after it, so the two texts must first be aligned with as few
        edits as possible. That is the edit distance, with words in place of letters. The **word error
        rate** is the number of edits for each word of the reference. Lower is better.
    """,
    formulas=[_alignment.RECURRENCE, r"\mathrm{WER}=\frac{S+D+I}{N}"],
    symbols={
        "D_{i,j}": "the fewest edits from the first $i$ words of the reference to the first $j$ of the "
        "hypothesis",
        "c_{i,j}": "0 if word $i$ of the reference is word $j$ of the hypothesis, else 1",
        "S,D,I": "the numbers of substitutions, deletions and insertions in a cheapest alignment",
        "N": "the number of words in the reference",
    },
    why="The table finds the fewest edits. Dividing by the length of the reference makes long and short "
    "transcripts comparable.",
    inputs={
        "reference": Text("", "the reference", most_words=_alignment.LONGEST),
        "hypothesis": Text("", "the hypothesis", most_words=_alignment.LONGEST, may_be_empty=True),
    },
    rules=["Words are split at spaces, and letter case and punctuation matter."],
    answers={"wer": "the word error rate"},
    variables={
        "d": Variable("the table of distances between prefixes", minimum=0),
        "substitutions": Variable("the number of substitutions", minimum=0),
        "deletions": Variable("the number of deletions", minimum=0),
        "insertions": Variable("the number of insertions", minimum=0),
        "length": Variable("the number of words in the reference", minimum=1),
        "wer": Variable(minimum=0),
    },
    settings=[
        "A system's output, the hypothesis, is compared with a correct reference.",
        "A speech recogniser heard the reference, and wrote down the hypothesis.",
        "Automatic subtitles showed the hypothesis when a presenter said the reference.",
        "A handwriting reader turned a note, the reference, into the hypothesis.",
    ],
    notes=[
        "Insertions count as errors but add nothing to $N$, so the rate can exceed 1.",
        "Equally cheap alignments may split the errors differently among $S$, $D$ and $I$. The total is the "
        "same.",
    ],
    prerequisites=["edit-distance"],
    related=["bleu", "rouge"],
    solve=solve,
    draw=draw,
    library=Library(
        "jiwer",
        "`wer` takes the reference first, splits both texts into words and aligns them.",
        """
        import jiwer

        wer = jiwer.wer(reference, hypothesis)
        """,
    ),
)
