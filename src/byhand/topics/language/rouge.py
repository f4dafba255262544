"""ROUGE-1, ROUGE-2 and ROUGE-L."""

from byhand.author import (
    ZERO_DIVISION,
    Board,
    Draw,
    Givens,
    Library,
    Run,
    Slips,
    Special,
    Text,
    Variable,
    probability,
    topic_from,
)
from byhand.topics.language import _sentences
from byhand.topics.language._alignment import LONGEST, Cell, show_table
from byhand.topics.language._ngrams import has_punctuation, ngrams


def f1(precision, recall):
    return 2 * precision * recall / (precision + recall)


def rouge(candidate, reference):
    words, wanted = candidate.lower().split(), reference.lower().split()
    c, r = len(words), len(wanted)

    # Of two counts, & keeps the smaller.
    overlap_1 = sum((ngrams(words, 1) & ngrams(wanted, 1)).values())
    precision_1, recall_1 = overlap_1 / c, overlap_1 / r
    rouge_1 = f1(precision_1, recall_1)

    overlap_2 = sum((ngrams(words, 2) & ngrams(wanted, 2)).values())
    precision_2, recall_2 = overlap_2 / (c - 1), overlap_2 / (r - 1)
    rouge_2 = f1(precision_2, recall_2)

    common = {(0, j): 0 for j in range(len(wanted) + 1)}
    for i, word in enumerate(words, 1):
        common[i, 0] = 0
        for j, other in enumerate(wanted, 1):
            if word == other:
                common[i, j] = common[i - 1, j - 1] + 1
            else:
                common[i, j] = max(common[i - 1, j], common[i, j - 1])
    overlap_l = common[len(words), len(wanted)]
    precision_l, recall_l = overlap_l / c, overlap_l / r
    rouge_l = f1(precision_l, recall_l)
    return rouge_1, rouge_2, rouge_l


F1 = "2 * precision * recall / (precision + recall)"
SLIPS: Slips = {
    "recall": {F1: "recall"},
    "precision": {F1: "precision"},
    "arithmetic-mean": {F1: "(precision + recall) / 2"},
    "any-order": "overlap_l = overlap_1",
}
NOTHING_SHARED = [
    Special(lambda run: not run.overlap_1, "rouge_1 = 2 * overlap_1 / (c + r)"),
    Special(lambda run: not run.overlap_2, "rouge_2 = 2 * overlap_2 / (c + r - 2)"),
    Special(lambda run: not run.overlap_l, "rouge_l = 2 * overlap_l / (c + r)"),
]


def subsequence(run: Run) -> list[Cell]:
    """The cells at which a longest common subsequence grows, found by walking back from the last."""
    i, j, cells = len(run.words), len(run.wanted), []
    while i and j:
        if run.words[i - 1] == run.wanted[j - 1]:
            cells.append((i, j))
            i, j = i - 1, j - 1
        elif run.common[i - 1, j] >= run.common[i, j - 1]:
            i -= 1
        else:
            j -= 1
    return cells[::-1]


def layout(board: Board, run: Run) -> None:
    def score(overlap, recall, result):
        board.steps(recall)
        if not overlap:
            board.say("from-counts")
        board.steps(result)

    scores = [(run.overlap_1, run.recall_1, run.rouge_1), (run.overlap_2, run.recall_2, run.rouge_2)]
    for n, (overlap, recall, result) in enumerate(scores, 1):
        board.stage(f"rouge-{n}")
        board.say(f"sizes-{n}", c=run.c, r=run.r)
        found, wanted = ngrams(run.words, n), ngrams(run.wanted, n)
        if rows := [
            [" ".join(one), found[one], wanted[one], count] for one, count in (found & wanted).items()
        ]:
            header = ["Pair" if n > 1 else "Word", "In the candidate", "In the reference", "Shared"]
            board.table("", header, [*rows, ["Total", "", "", overlap]])
        score(overlap, recall, result)
    board.stage("rouge-l")
    board.say("lengths")
    cells = subsequence(run)
    show_table(board, run.common, run.words, run.wanted, cells)
    if cells:
        board.say("spelt", words=" ".join(run.words[i - 1] for i, _ in cells))
    score(run.overlap_l, run.recall_l, run.rouge_l)
    if run.overlap_l < run.overlap_1:
        board.say("reordered")


def draw(draw: Draw) -> Givens:
    """A sentence, and a version whose ending has moved to the front, so that ROUGE-L is below ROUGE-1."""
    names = ("reference", "candidate")
    own = _sentences.fixed_words(draw, *names)
    words = own or _sentences.sentence(draw, draw.choice(draw.level((7, 8), (7, 8), (10, 11))), timed=True)
    if not own and draw.difficulty == "easy":  # as in a headline
        words = [word for word in words if word not in ("the", "a")]
    *most, last = words
    other = [*_sentences.shortened(draw, most, draw.integer(1, _sentences.spare(most) or 1)), last]
    other = _sentences.changed(draw, _sentences.reordered(other), draw.integer(0, draw.level(2, 3, 4)))
    return _sentences.pair(draw, names if own else draw.shuffled(names), words, other)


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

TOPIC = topic_from(
    rouge,
    area="language",
    shared=["_alignment.md"],
    inputs={name: Text("", f"the {name}", most_words=LONGEST) for name in ("candidate", "reference")},
    conventions={"zero_division": ZERO_DIVISION},
    variables={
        "c": Variable("the length of the candidate", minimum=1),
        "r": Variable("the length of the reference", minimum=1),
        "overlap_1": Variable("the number of shared words", minimum=0, symbol="M_1"),
        "overlap_2": Variable("the number of shared pairs of words", minimum=0, symbol="M_2"),
        "common": Variable("the table of longest common subsequence lengths", minimum=0, symbol="L"),
        "overlap_l": Variable("the length of the longest common subsequence", minimum=0, symbol="M_L"),
    }
    | {
        f"{name}_{kind.lower()}": probability(meaning, symbol=symbol)
        for kind in "12L"
        for name, meaning, symbol in (
            ("precision", f"the precision of ROUGE-{kind}", f"P_{kind}"),
            ("recall", f"the recall of ROUGE-{kind}", f"R_{kind}"),
            ("rouge", "", rf"\text{{ROUGE-{kind}}}"),
        )
    },
    answers={"rouge_1": "ROUGE-1", "rouge_2": "ROUGE-2", "rouge_l": "ROUGE-L"},
    ask=["rouge_1", "rouge_2", "rouge_l", "recall_1", "recall_2", "recall_l"],
    formulas=[
        r"P_1=\frac{M_1}{c},\quad R_1=\frac{M_1}{r},\quad \text{ROUGE-1}=\frac{2P_1R_1}{P_1+R_1}",
        r"P_2=\frac{M_2}{c-1},\quad R_2=\frac{M_2}{r-1},\quad \text{ROUGE-2}=\frac{2P_2R_2}{P_2+R_2}",
        r"P_L=\frac{M_L}{c},\quad R_L=\frac{M_L}{r},\quad \text{ROUGE-L}=\frac{2P_LR_L}{P_L+R_L}",
    ],
    slips=SLIPS,
    special=NOTHING_SHARED,
    suits=lambda run: run.overlap_2,
    state_if={
        "case": lambda run: (text := run.candidate + run.reference) != text.lower(),
        "punctuation": lambda run: has_punctuation(run.words, run.wanted),
    },
    layout=layout,
    draw=draw,
    library=LIBRARY,
    prerequisites=["precision-recall-f1", "bleu", "edit-distance"],
    related=["word-error-rate"],
)
