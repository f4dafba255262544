"""The forward algorithm: the probability of some observations under a hidden Markov model."""

from byhand.author import Board, Library, Run, Slips, probability, topic_from
from byhand.topics.language import _hmm


def forward(states, symbols, start, transition, emission, observations):
    n = len(states)
    b = [dict(zip(symbols, row)) for row in emission]
    alpha = [[start[j] * b[j][observations[0]] for j in range(n)]]
    for seen in observations[1:]:
        before = alpha[-1]
        alpha.append([sum(before[i] * transition[i][j] for i in range(n)) * b[j][seen] for j in range(n)])
    probability = sum(alpha[-1])
    return probability


WAYS_IN = "sum(before[i] * transition[i][j] for i in range(n))"
SLIPS: Slips = {
    "transposed": {"transition[i][j]": "transition[j][i]"},
    "no-start": {"start[j] * b[j][observations[0]]": "b[j][observations[0]]"},
    "no-first-emission": {"start[j] * b[j][observations[0]]": "start[j]"},
    "largest-way": {WAYS_IN: "max(before[i] * transition[i][j] for i in range(n))"},
    "largest-end": "probability = max(alpha[-1])",
}


def suits(run: Run) -> bool:
    """Whether the states differ in where they lead and in what they emit, so that the paths matter."""
    return bool(run.transition[0] != run.transition[-1] and run.emission[0] != run.emission[-1])


def layout(board: Board, run: Run) -> None:
    states = run.states
    for t, (seen, column) in enumerate(zip(run.observations, run.alpha, strict=True), 1):
        board.stage("first" if t == 1 else "next", column, t=t, seen=seen)
    if len(states) * len(run.alpha) <= _hmm.SMALL_TRELLIS:
        board.spotlight(run.alpha)
    else:
        board.spotlight([column[0] for column in run.alpha[:2]])
        board.say("likewise")
    board.stage("last")
    _hmm.show_trellis(board, states, run.observations, r"\alpha", run.alpha)
    board.steps(run.probability)
    if not run.probability:
        board.note("impossible")


TOPIC = topic_from(
    forward,
    area="language",
    shared=["_hmm.md"],
    inputs=_hmm.INPUTS,
    variables={
        "alpha": probability(
            "the trellis of forward probabilities",
            symbol=r"\alpha_{#1}(#2)",
            axes=(None, "states"),
            via=WAYS_IN,
            asked=True,
        ),
        "probability": probability(symbol="P(O)", small=True),
    },
    answers={"probability": "the probability of the observations"},
    formulas=[
        r"\alpha_1(j)=\pi_j\,b_j(o_1)",
        r"\alpha_t(j)=\left(\sum_i \alpha_{t-1}(i)\,a_{i,j}\right)b_j(o_t)",
        r"P(O)=\sum_j \alpha_T(j)",
    ],
    slips=SLIPS,
    suits=suits,
    layout=layout,
    draw=_hmm.draw,
    library=Library(
        "hmmlearn",
        "`score` runs the forward algorithm, and returns the natural logarithm of the probability.",
        _hmm.LIBRARY_MODEL + "\n    probability = np.exp(model.score(sequence))",
    ),
    prepare=_hmm.prepare,
    display=_hmm.display,
    prerequisites=["bayes-rule", "bigram-model"],
    related=["viterbi"],
)
