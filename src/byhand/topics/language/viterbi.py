"""The Viterbi algorithm: the most probable states behind some observations."""

from typing import Any

from byhand.author import (
    Answers,
    Choice,
    Expr,
    InputError,
    Library,
    Math,
    Topic,
    Variable,
    Work,
    literal,
    maximum,
    position,
    sub,
    total,
)
from byhand.topics.language import _hmm


def extend(work: Work, hmm: _hmm.Model, t: int, before: list[Expr]) -> tuple[list[Expr], list[Choice]]:
    """The trellis at time t, and the state that the best path to each cell comes from."""
    work.begin(f"Time {t}: choose the best way into each state, then emit “{hmm.observations[t - 1]}”")
    column, pointers = [], []
    for j, (state, b) in enumerate(zip(hmm.states, hmm.b[t - 1], strict=True)):
        ways: dict[Any, Expr] = {
            source: v * row[j] for source, v, row in zip(hmm.states, before, hmm.a, strict=True)
        }
        place, small = f"[{t},{j + 1}]", hmm.is_small
        best = work.choose(f"back{place}", _hmm.cell(r"\psi", t, state), maximum, ways, spotlight=small)
        slips = {"added the ways in, as the forward algorithm does": total(ways.values()) * b}
        symbol = _hmm.cell("v", t, state)
        column.append(work.step(f"v{place}", symbol, ways[best.label] * b, slips=slips, spotlight=small))
        pointers.append(best)
    return column, pointers


def solve(work: Work, **given: Any) -> Answers:
    hmm = _hmm.model(work, given)
    trellis, back, last = [_hmm.first_column(work, hmm, "v", "v")], {}, len(hmm.observations)
    for t in range(2, last + 1):
        column, back[t] = extend(work, hmm, t, trellis[-1])
        trellis.append(column)
    if not any(v.value for v in trellis[-1]):
        raise InputError("No sequence of states can emit these observations: every path has probability 0.")

    work.begin("Choose the best last state")
    if not hmm.is_small:
        work.say("The other cells are filled in the same way. The whole trellis stands in the last step.")
    ends: dict[Any, Expr] = dict(zip(hmm.states, trellis[-1], strict=True))
    path = [work.choose("last_state", sub("q", last), maximum, ends)]
    places, followed = [position("state", path[0].label, hmm.states)], [path[0]]
    slips = {"added the last probabilities instead of taking the largest": total(trellis[-1])}
    probability = work.step("probability", "P^*", trellis[-1][places[0]], slips=slips)

    work.begin("Follow the back-pointers")
    if back:
        header = ["Time", *(Math(rf"\psi_t({literal(str(state))})") for state in hmm.states)]
        work.table("", header, [[t, *pointers] for t, pointers in back.items()])
        work.say(r"Start from $q_T$, and read each earlier state from the table: $q_{t-1}=\psi_t(q_t)$.")
    for t in range(last, 1, -1):
        followed.append(back[t][places[0]])
        path.insert(0, work.conclude(f"state[{t - 1}]", sub("q", t - 1), followed[-1].label))
        places.insert(0, position("state", path[0].label, hmm.states))
    _hmm.show_trellis(work, hmm, "v", trellis, places)
    work.avoid(len(set(places)) == 1 < min(last, len(hmm.states)))  # one state throughout is easy to guess
    if any(choice.step.tied for choice in followed):
        work.avoid(True)
        work.note("Another path is just as probable. The rule for ties decides between them.")
    return {"path": path, "probability": probability}


TOPIC = Topic(
    id="viterbi",
    area="language",
    title="The Viterbi algorithm",
    task="find the most probable hidden states",
    explanation="""
        A **hidden Markov model** moves from state to state, and each state emits a symbol. We see the symbols
        and want the states behind them, as when a tagger sees words and wants their parts of speech.

        The **Viterbi algorithm** fills a table, the **trellis**, one time after another. Each cell holds the
        probability of the best path that ends there, and a **back-pointer** to the state that this path came
        from. Following the back-pointers from the best last cell gives the best path of all.
    """,
    formulas=[
        r"v_1(j)=\pi_j\,b_j(o_1),\quad v_t(j)=\max_i\left(v_{t-1}(i)\,a_{i,j}\right)b_j(o_t)",
        r"\psi_t(j)=\operatorname{argmax}_i\left(v_{t-1}(i)\,a_{i,j}\right)",
        r"q_T=\operatorname{argmax}_j v_T(j),\quad P^*=v_T(q_T),\quad q_{t-1}=\psi_t(q_t)",
    ],
    symbols=_hmm.SYMBOLS
    | {
        "v_t(j)": "the probability of the best path that emits the first $t$ observations and ends in $j$",
        r"\psi_t(j)": "the back-pointer: the state before $j$ on that path",
        "q_t": "the state at time $t$ on the best path of all",
        "P^*": "the joint probability of that path and the observations",
    },
    why="The next state depends only on the present one, so of the paths that meet in a state, only the "
    "best can be part of the best path of all.",
    inputs=_hmm.INPUTS,
    rules=[*_hmm.RULES, "The path's state at time $t$ is $q_t$, and a tie goes to the state listed first."],
    answers={
        "path": "the most probable path",
        "probability": "the joint probability of path and observations",
    },
    variables={
        "v": Variable("the trellis", 0, 1),
        "back": Variable("the back-pointers"),
        "last_state": Variable("the best last state"),
        "state": Variable("the earlier states on the best path"),
        "probability": Variable(minimum=0, maximum=1),
    },
    settings=_hmm.SETTINGS,
    notes=[
        "The best path need not pass through the largest value at each time, so follow the back-pointers.",
        "Products of many probabilities are tiny, so programs add their logarithms instead.",
    ],
    prerequisites=["hmm-forward"],
    related=["edit-distance", "bigram-model"],
    solve=solve,
    draw=_hmm.draw,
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
)
