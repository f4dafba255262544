"""Minimum edit distance, by dynamic programming."""

from byhand.author import Board, Draw, Givens, Library, Run, Slips, Text, Variable, options, topic_from
from byhand.topics.language._alignment import LONGEST, show_alignment
from byhand.topics.language._ngrams import differ_in_case
from byhand.topics.language._words import similar_word, some_word


def edit_distance(source, target, substitution_cost):
    d = {(0, j): j for j in range(len(target) + 1)}
    for i, old in enumerate(source, 1):
        d[i, 0] = i
        for j, new in enumerate(target, 1):
            change = 0 if old == new else substitution_cost
            d[i, j] = min(d[i - 1, j] + 1, d[i, j - 1] + 1, d[i - 1, j - 1] + change)
    distance = d[len(source), len(target)]
    return distance


SLIPS: Slips = {
    "charged-2": {"substitution_cost": "2 if substitution_cost == 1 else substitution_cost"},
    "charged-1": {"substitution_cost": "1 if substitution_cost == 2 else substitution_cost"},
    "by-position": "distance = abs(len(source) - len(target)) "
    "+ sum(substitution_cost for old, new in zip(source, target) if old != new)",
    "no-matches": "change = substitution_cost",
    "lengths": "distance = abs(len(source) - len(target))",
}


def layout(board: Board, run: Run) -> None:
    show_alignment(board, run.d, run.source, run.target, run.substitution_cost, ("Source", "Target"))
    board.stage("last", run.distance)


def draw(draw: Draw) -> Givens:
    sizes = draw.level(((3, 4), (3, 5), (4, 4)), ((4, 6), (4, 7), (5, 5), (5, 6)), ((6, 8), (7, 7), (7, 8)))
    lengths = draw.shuffled(draw.choice(sizes))
    word = draw.fixed.get("source") or draw.fixed.get("target") or some_word(draw, lengths[0])
    other = similar_word(draw, word, lengths[1])
    return {"source": other, "target": word} if "target" in draw.fixed else {"source": word, "target": other}


TOPIC = topic_from(
    edit_distance,
    area="language",
    shared=["_alignment.md"],
    inputs={
        name: Text("", f"the {name}", longest=LONGEST, may_be_empty=True) for name in ("source", "target")
    },
    conventions={"substitution_cost": options(1, 2)},
    variables={
        "d": Variable("the table of distances between prefixes", minimum=0, symbol="D", asked=True),
        "distance": Variable(minimum=0, symbol="d"),
    },
    answers={"distance": "the edit distance"},
    formulas=[
        r"D_{i,0}=i,\quad D_{0,j}=j",
        r"D_{i,j}=\min(D_{i-1,j}+1,\ D_{i,j-1}+1,\ D_{i-1,j-1}+c_{i,j})",
        "d=D_{m,n}",
    ],
    slips=SLIPS,
    refuse={"empty": lambda run: not run.source and not run.target},
    state_if={"case": lambda run: differ_in_case(run.source, run.target)},
    layout=layout,
    draw=draw,
    library=Library(
        "NLTK",
        "`edit_distance` fills in the same table, and returns its last cell.",
        """
        from nltk import edit_distance

        distance = edit_distance(source, target, substitution_cost=substitution_cost)
        """,
    ),
    related=["word-error-rate", "rouge", "viterbi"],
)
