"""Minimum edit distance, by dynamic programming."""

from byhand.author import Answers, Convention, Draw, Givens, InputError, Library, Text, Topic, Variable, Work
from byhand.topics.language import _alignment
from byhand.topics.language._words import BY_LENGTH

_OTHER_COST = {1: "charged 2 for a substitution", 2: "charged only 1 for a substitution"}


def solve(work: Work, source: str, target: str, substitution_cost: int) -> Answers:
    if not source and not target:
        raise InputError("source and target are both empty. Give at least one of them some text.")
    cost = 3 - substitution_cost if work.slip(_OTHER_COST[substitution_cost]) else substitution_cost
    corner, edits = _alignment.align(work, source, target, cost)
    _alignment.show_alignment(work, edits, "Source", "Target")

    shorter, longer = sorted((len(source), len(target)))
    slips = {
        _alignment.BY_POSITION: _alignment.cost_by_position(source, target, cost),
        "charged for the diagonal step even where the letters match": longer + (cost - 1) * shorter,
        "took only the difference between the lengths": longer - shorter,
    }
    return {"distance": work.step("distance", "d", corner, title="Read off the last cell", slips=slips)}


def _similar_word(draw: Draw, word: str, length: int) -> str:
    """A word that has two neighbouring letters of this one in another place, so that aligning them pays."""
    pairs = [(word[start : start + 2], start) for start in range(len(word) - 1)]
    words = BY_LENGTH[length]
    similar = [
        other for pair, start in pairs for other in words if pair in other and other.find(pair) != start
    ]
    return draw.choice(similar or words)


def draw(draw: Draw) -> Givens:
    lengths = draw.shuffled(draw.level((4, 5), (5, 6), (7, 8)))
    word = draw.fixed.get("source") or draw.fixed.get("target") or draw.choice(BY_LENGTH[lengths[0]])
    other = _similar_word(draw, word, lengths[1])
    return {"source": other, "target": word} if "target" in draw.fixed else {"source": word, "target": other}


TOPIC = Topic(
    id="edit-distance",
    area="language",
    title="Minimum edit distance",
    task="find the distance between two words",
    explanation="""
        The **edit distance** between two texts is the least total cost of turning one into the other by
        inserting, deleting and substituting single characters. With every edit costing 1, it is called the
        **Levenshtein distance**.

        There are far too many sequences of edits to try them all. But the last edit of a cheapest sequence
        can only be one of three, and what comes before it is a smaller problem of the same kind. So a table
        of the distances between all the beginnings of the two texts can be filled in one cell at a time.
        This is **dynamic programming**.
    """,
    formulas=[r"D_{i,0}=i,\quad D_{0,j}=j,\quad d=D_{m,n}", _alignment.RECURRENCE],
    symbols={
        "D_{i,j}": "the distance from the first $i$ characters of the source to the first $j$ of the target",
        "c_{i,j}": "0 if character $i$ of the source is character $j$ of the target, else the cost of a "
        "substitution",
        "m,n": "the lengths of the source and the target",
        "d": "the edit distance",
    },
    why="A cheapest way to reach a cell ends with a deletion, an insertion, or a substitution or match, so "
    "each cell needs only three of its neighbours.",
    inputs={
        name: Text("", f"the {name}", longest=_alignment.LONGEST, may_be_empty=True)
        for name in ("source", "target")
    },
    conventions={
        "substitution_cost": Convention(
            {
                1: "An insertion, a deletion and a substitution each cost 1.",
                2: "An insertion or a deletion costs 1, and a substitution costs 2.",
            }
        )
    },
    rules=["Letter case matters."],
    answers={"distance": "the edit distance"},
    variables={
        "d": Variable("the table of distances between prefixes", minimum=0),
        "distance": Variable(minimum=0),
    },
    settings=[
        "The source is to be turned into the target, one character at a time.",
        "A spelling checker measures how far a typed word, the source, is from a dictionary word, the "
        "target.",
        "A search box ranks each suggestion, the target, by its distance from the typed word, the source.",
        "In a word game, you pay for every edit that you need to turn the source into the target.",
    ],
    notes=[
        "Several alignments may share the least cost, but there is only one distance.",
        "At a cost of 2, a substitution is no cheaper than a deletion followed by an insertion.",
    ],
    related=["word-error-rate", "rouge", "viterbi"],
    solve=solve,
    draw=draw,
    library=Library(
        "NLTK",
        "`edit_distance` fills in the same table, and returns its last cell.",
        """
        from nltk import edit_distance

        distance = edit_distance(source, target, substitution_cost=substitution_cost)
        """,
    ),
)
