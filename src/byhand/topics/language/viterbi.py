"""The Viterbi algorithm: the most probable states behind some observations."""

from byhand.author import (
    Board,
    Draw,
    Givens,
    Library,
    Math,
    Run,
    Slips,
    Variable,
    literal,
    probability,
    topic_from,
)
from byhand.topics.language import _hmm


def viterbi(states, symbols, start, transition, emission, observations):
    pi = dict(zip(states, start))
    a = {s: dict(zip(states, row)) for s, row in zip(states, transition)}
    b = {s: dict(zip(symbols, row)) for s, row in zip(states, emission)}
    v, back, state = {}, {}, {}
    for s in states:
        v[1, s] = pi[s] * b[s][observations[0]]
    for t, seen in enumerate(observations[1:], 2):
        for s in states:
            r = back[t, s] = max(states, key=lambda r: v[t - 1, r] * a[r][s])
            v[t, s] = v[t - 1, r] * a[r][s] * b[s][seen]
    last = len(observations)
    state[last] = max(states, key=lambda s: v[last, s])
    probability = v[last, state[last]]
    for t in range(last, 1, -1):  # follow the back-pointers
        state[t - 1] = back[t, state[t]]
    path = [state[t] for t in sorted(state)]
    return path, probability


SLIPS: Slips = {
    "transposed": {"a[r][s]": "a[s][r]"},
    "no-start": "v[1, s] = b[s][observations[0]]",
    "no-first-emission": "v[1, s] = pi[s]",
    "summed-ways": "v[t, s] = sum(v[t - 1, r] * a[r][s] for r in states) * b[s][seen]",
    "summed-ends": "probability = sum(v[last, s] for s in states)",
    "greedy": "state[t - 1] = max(states, key=lambda s: v[t - 1, s])",
}


def is_tied(run: Run) -> bool:
    """Whether another path is just as probable."""
    return run.tied(run.state[run.last], [run.back[t, run.state[t]] for t in range(2, run.last + 1)])


def suits(run: Run) -> bool:
    return not run.tied() and len(set(run.path)) > 1  # one state throughout is easy to guess


def layout(board: Board, run: Run) -> None:
    states, times = run.states, range(1, run.last + 1)
    trellis = [[run.v[t, s] for s in states] for t in times]
    for t, seen in enumerate(run.observations, 1):
        board.stage("first" if t == 1 else "next", trellis[t - 1], t=t, seen=seen)
    if len(run.v) <= _hmm.SMALL_TRELLIS:
        board.spotlight(run.v, run.back)
    else:
        board.say("likewise")
    board.stage("last", run.probability)
    board.stage("back")
    if run.back:
        header = ["Time", *(Math(rf"\psi_t({literal(str(s))})") for s in states)]
        board.table("", header, [[t, *(run.back[t, s] for s in states)] for t in times[1:]])
        board.say("read-back")
    board.steps(run.path)
    _hmm.show_trellis(board, states, run.observations, "v", trellis, [states.index(s) for s in run.path])
    if is_tied(run):
        board.note("tie")


def draw(draw: Draw) -> Givens:
    """A model in which the largest value at each time does not give the path."""
    given = _hmm.draw(draw)
    if not draw.fixed:
        path, _ = viterbi(**given)
        seen = given["observations"]
        draw.require(
            path != [viterbi(**given | {"observations": seen[:t]})[0][-1] for t in range(1, len(seen) + 1)]
        )
    return given


TOPIC = topic_from(
    viterbi,
    area="language",
    shared=["_hmm.md"],
    inputs=_hmm.INPUTS,
    variables={
        "v": probability("the trellis", symbol="v_{#1}(#2)", asked=True),
        "back": Variable("the back-pointers", symbol=r"\psi_{#1}(#2)"),
        "state": Variable("the states on the best path", symbol="q"),
        "probability": probability(symbol="P^*", small=True),
    },
    answers={
        "path": "the most probable path",
        "probability": "the joint probability of that path and the observations",
    },
    formulas=[
        r"v_1(j)=\pi_j\,b_j(o_1)",
        r"\psi_t(j)=\operatorname{argmax}_i\left(v_{t-1}(i)\,a_{i,j}\right)",
        r"v_t(j)=\max_i\left(v_{t-1}(i)\,a_{i,j}\right)b_j(o_t)",
        r"q_T=\operatorname{argmax}_j v_T(j),\quad P^*=v_T(q_T),\quad q_{t-1}=\psi_t(q_t)",
    ],
    slips=SLIPS,
    refuse={"impossible": lambda run: not any(run.v[run.last, s] for s in run.states)},
    suits=suits,
    state_if={"ties": Run.tied},
    layout=layout,
    draw=draw,
    library=Library(
        "hmmlearn",
        "`decode` returns the natural logarithm of the best path's probability, and its states from 0.",
        _hmm.LIBRARY_MODEL
        + """
    log_probability, best = model.decode(sequence, algorithm="viterbi")
    path = [states[j] for j in best]
    probability = np.exp(log_probability)""",
    ),
    prepare=_hmm.prepare,
    display=_hmm.display,
    prerequisites=["hmm-forward"],
    related=["edit-distance", "bigram-model"],
)
