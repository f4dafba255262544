"""The forward algorithm: the probability of some observations under a hidden Markov model."""

from typing import Any

from byhand.author import Answers, Library, Topic, Variable, Work, folded, maximum, total
from byhand.topics.language import _hmm


def solve(work: Work, **given: Any) -> Answers:
    hmm = _hmm.model(work, given)
    trellis = [_hmm.first_column(work, hmm, "alpha", r"\alpha")]
    for t, (seen, emissions) in enumerate(zip(hmm.observations[1:], hmm.b[1:], strict=True), 2):
        work.begin(f"Time {t}: add the ways into each state, then emit “{seen}”")
        before, column = trellis[-1], []
        for j, (state, b) in enumerate(zip(hmm.states, emissions, strict=True)):
            ways = [alpha * row[j] for alpha, row in zip(before, hmm.a, strict=True)]
            slips = {"took the largest way in, as Viterbi does, instead of the sum": maximum(ways) * b}
            key, symbol, arriving = f"alpha[{t},{j + 1}]", _hmm.cell(r"\alpha", t, state), total(ways)
            column.append(
                work.step(
                    key, symbol, arriving * b, via=folded(arriving) * b, slips=slips, spotlight=hmm.is_small
                )
            )
        trellis.append(column)

    work.begin("Add the probabilities at the last time")
    _hmm.show_trellis(work, hmm.states, hmm.observations, r"\alpha", trellis)
    slips = {"took the largest of the last probabilities instead of their sum": maximum(trellis[-1])}
    probability = work.step("probability", "P(O)", total(trellis[-1]), slips=slips)
    if not probability.value:
        work.note("The probability is 0: no sequence of states can emit these observations.")
    return {"probability": probability}


TOPIC = Topic(
    id="hmm-forward",
    area="language",
    title="The forward algorithm",
    task="find the probability of a sequence",
    explanation="""
        A **hidden Markov model** moves from state to state, and each state emits a symbol. We see the symbols
        but not the states, so the probability of the observations is a sum over every sequence of states.
        With $N$ states and $T$ observations there are $N^T$ such sequences.

        The **forward algorithm** finds that sum without listing them. It fills a table, the **trellis**, one
        time after another. Each cell holds the total probability of all the paths that end there, and needs
        only the cells of the time before.
    """,
    formulas=[
        r"\alpha_1(j)=\pi_j\,b_j(o_1),\quad \alpha_t(j)=\left(\sum_i \alpha_{t-1}(i)\,a_{i,j}\right)b_j(o_t)",
        r"P(O)=\sum_j \alpha_T(j)",
    ],
    symbols=_hmm.SYMBOLS
    | {
        r"\alpha_t(j)": "the probability of emitting the first $t$ observations and being in state $j$",
        "P(O)": "the probability of all the observations",
    },
    why="Different paths exclude each other, so their probabilities add. The next state depends only on the "
    "present one, so paths that meet in a state can be added there.",
    inputs=_hmm.INPUTS,
    rules=_hmm.RULES,
    answers={"probability": "the probability of the observations"},
    variables={
        "alpha": Variable("the trellis of forward probabilities", 0, 1),
        "probability": Variable(minimum=0, maximum=1),
    },
    settings=_hmm.SETTINGS,
    notes=[
        r"The values of $\alpha_t$ add up to the probability of the first $t$ observations, so their total "
        "can never grow from one time to the next.",
        "Replace each sum by a maximum, and this becomes the Viterbi algorithm.",
    ],
    prerequisites=["bayes-rule", "bigram-model"],
    related=["viterbi"],
    solve=solve,
    draw=_hmm.draw,
    library=Library(
        "hmmlearn",
        "`score` runs the forward algorithm, and returns the natural logarithm of the probability.",
        _hmm.LIBRARY_MODEL + "\n    probability = np.exp(model.score(sequence))",
    ),
    prepare=_hmm.prepare,
    display=_hmm.display,
)
