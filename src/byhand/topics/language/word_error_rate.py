"""Word error rate: the edit distance in words, over the length of the reference."""

from byhand.author import Board, Draw, Givens, Library, Run, Slips, Text, Variable, topic_from
from byhand.topics.language import _sentences
from byhand.topics.language._alignment import LONGEST, align, show_alignment
from byhand.topics.language._ngrams import differ_in_case, has_punctuation


def edit_table(said, heard, cost):
    """The edit distances between all the beginnings of two texts, if a substitution has this cost."""
    d = {(0, j): j for j in range(len(heard) + 1)}
    for i, old in enumerate(said, 1):
        d[i, 0] = i
        for j, new in enumerate(heard, 1):
            change = 0 if old == new else cost
            d[i, j] = min(d[i - 1, j] + 1, d[i, j - 1] + 1, d[i - 1, j - 1] + change)
    return d


def word_error_rate(reference, hypothesis):
    said, heard = reference.split(), hypothesis.split()
    table = edit_table(said, heard, 1)
    kinds = [kind for kind, i, j in align(table, said, heard, 1)]
    substitutions = kinds.count("S")
    deletions = kinds.count("D")
    insertions = kinds.count("I")
    length = len(said)
    wer = (substitutions + deletions + insertions) / length
    return wer


SLIPS: Slips = {
    "by-hypothesis": "wer = (substitutions + deletions + insertions) / max(len(heard), 1)",
    "only-substitutions": "wer = substitutions / length",
    "by-position": "kinds = ['S' for old, new in zip(said, heard) if old != new] "
    "+ ['D'] * (len(said) - len(heard)) + ['I'] * (len(heard) - len(said))",
}


def is_tied(run: Run) -> bool:
    """Whether an equally cheap alignment has another number of substitutions."""
    # A nudge to the cost of a substitution picks out the alignment with the most, or with the fewest.
    nudge, last = 2**-10, (len(run.said), len(run.heard))
    low, high = (edit_table(run.said, run.heard, cost)[last] for cost in (1 - nudge, 1 + nudge))
    return bool(low + high != 2 * run.table[last].value)


def layout(board: Board, run: Run) -> None:
    show_alignment(board, run.table, run.said, run.heard, 1, ("Reference", "Hypothesis"))
    board.stage("divide")
    counts = [run.substitutions, run.deletions, run.insertions, run.length]
    board.table("", ["Substitutions", "Deletions", "Insertions", "Reference words"], [counts])
    board.steps(run.wer)
    if run.wer > 1:
        board.note("above-1")


def draw(draw: Draw) -> Givens:
    names = ("reference", "hypothesis")
    own = _sentences.fixed_words(draw, *names)
    words = own or _sentences.sentence(draw, draw.integer(*draw.level((6, 8), (8, 10), (10, 11))))
    other = _sentences.shortened(draw, words, draw.integer(0, _sentences.spare(words) or 1))
    other = _sentences.changed(draw, other, draw.integer(1, draw.level(3, 4, 4)))
    other = _sentences.padded(draw, other, draw.integer(draw.level(0, 1, 1), 2))
    draw.require(len(other) != len(words))
    return _sentences.pair(draw, names if own else draw.shuffled(names), words, other)


TOPIC = topic_from(
    word_error_rate,
    area="language",
    shared=["_alignment.md"],
    inputs={
        "reference": Text("", "the reference", most_words=LONGEST),
        "hypothesis": Text("", "the hypothesis", most_words=LONGEST, may_be_empty=True),
    },
    variables={
        "d": Variable("the table of distances between prefixes", minimum=0, symbol="E"),
        "substitutions": Variable("the number of substitutions", minimum=0, symbol="S", asked=True),
        "deletions": Variable("the number of deletions", minimum=0, symbol="D", asked=True),
        "insertions": Variable("the number of insertions", minimum=0, symbol="I", asked=True),
        "length": Variable("the number of words in the reference", minimum=1, symbol="N"),
        "wer": Variable(minimum=0, symbol=r"\mathrm{WER}"),
    },
    answers={"wer": "the word error rate"},
    formulas=[
        r"E_{i,j}=\min(E_{i-1,j}+1,\ E_{i,j-1}+1,\ E_{i-1,j-1}+c_{i,j})",
        r"\mathrm{WER}=\frac{S+D+I}{N}",
    ],
    slips=SLIPS,
    suits=lambda run: not is_tied(run),
    state_if={
        "case": lambda run: differ_in_case(run.said, run.heard),
        "punctuation": lambda run: has_punctuation(run.said, run.heard),
        "ties": is_tied,
    },
    layout=layout,
    draw=draw,
    library=Library(
        "jiwer",
        "`wer` takes the reference first, splits both texts into words and aligns them.",
        """
        import jiwer

        wer = jiwer.wer(reference, hypothesis)
        """,
    ),
    prerequisites=["edit-distance"],
    related=["bleu", "rouge"],
)
