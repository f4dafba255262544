"""What the topics on hidden Markov models share: the model, its draws and the trellis."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from byhand.author import (
    Board,
    Draw,
    Edge,
    Exhibit,
    Expr,
    Givens,
    Graph,
    InputError,
    Labels,
    Math,
    Matrix,
    Node,
    Vector,
    brief,
    literal,
    position,
)

MOST_STATES, MOST_SYMBOLS = 30, 200
SMALL_TRELLIS = 12  # cells; the working of so few is written out in full
LARGEST_FIGURE = (6, 8)  # states, and observations

_PROBABILITIES: dict[str, Any] = {"minimum": 0, "maximum": 1, "sums_to_one": True}
INPUTS = {
    "states": Labels("", "the hidden states", family="state", distinct=True, longest=MOST_STATES),
    "symbols": Labels(
        "", "the symbols that can be seen", family="symbol", distinct=True, longest=MOST_SYMBOLS
    ),
    "start": Vector(r"\pi", "the start probabilities; one a state", axes=("states",), **_PROBABILITIES),
    "transition": Matrix(
        "a",
        "the transition probabilities; a row for each from-state",
        axes=("states", "states"),
        **_PROBABILITIES,
    ),
    "emission": Matrix(
        "b",
        "the emission probabilities; a row a state, a column a symbol",
        longest=MOST_SYMBOLS,
        axes=("states", "symbols"),
        entry="b_{#1}(#2)",
        **_PROBABILITIES,
    ),
    "observations": Labels("o", "the observations", family="symbol", longest=200),
}
_NAMES = {  # each story's states and symbols
    "plain": ("A B C", "x y z"),
    "weather": ("Sunny Rainy Windy", "bike bus car"),
    "machine": ("Good Worn Faulty", "hum rattle squeal"),
    "watch": ("Resting Walking Running", "low raised high"),
}

LIBRARY_MODEL = """
    import numpy as np
    from hmmlearn.hmm import CategoricalHMM

    model = CategoricalHMM(n_components=len(states), n_features=len(symbols))
    model.startprob_ = np.array(start, dtype=float)
    model.transmat_ = np.array(transition, dtype=float)
    model.emissionprob_ = np.array(emission, dtype=float)
    sequence = [[symbols.index(symbol)] for symbol in observations]"""


def show_trellis(
    board: Board,
    states: list[str],
    seen: list[str],
    symbol: str,
    trellis: list[list[Expr]],
    path: Sequence[int] = (),
) -> None:
    """The trellis as a table and, if it is small enough to read, as a figure. `path` is marked in both."""
    header = ["Time", "Observation", *(Math(f"{symbol}_t({literal(str(state))})") for state in states)]
    rows = [[t + 1, seen[t], *column] for t, column in enumerate(trellis)]
    board.table("", header, rows, [(t, 2 + j) for t, j in enumerate(path)])
    if len(states) <= LARGEST_FIGURE[0] and len(trellis) <= LARGEST_FIGURE[1]:
        board.figure(lambda: _figure(states, seen, trellis, path))


def _figure(
    states: list[str], observations: list[str], trellis: list[list[Expr]], path: Sequence[int]
) -> Graph:
    marked = {f"{t},{j}" for t, j in enumerate(path)}
    layers = tuple(
        tuple(
            Node(f"{t},{j}", str(state), brief(column[j].value), f"{t},{j}" in marked)
            for j, state in enumerate(states)
        )
        for t, column in enumerate(trellis)
    )
    edges = tuple(
        Edge(source.id, target.id, marked=source.marked and target.marked)
        for before, after in pairwise(layers)
        for source in before
        for target in after
    )
    alt = (
        "A column of states for each observation, with an arrow from every state to each in the next column."
    )
    if path:
        alt += f" The path {', '.join(str(states[j]) for j in path)} is marked."
    titles = tuple(f"{t}: {seen}" for t, seen in enumerate(observations, 1))
    return Graph(f"The trellis{', with the best path' if path else ''}.", alt, layers, edges, titles)


def prepare(given: Givens) -> Givens:
    n, m = len(given["states"]), len(given["symbols"])
    if len(given["start"]) != n:
        raise InputError(f"start has {len(given['start'])} probabilities, but needs one for each state: {n}.")
    for name, width, column in (("transition", n, "state"), ("emission", m, "symbol")):
        rows = given[name]
        if (len(rows), len(rows[0])) != (n, width):
            raise InputError(
                f"{name} is {len(rows)} by {len(rows[0])}, but needs a row for each state and a column for "
                f"each {column}: {n} by {width}."
            )
    for seen in given["observations"]:
        position("observed symbol", seen, given["symbols"])
    return given


def display(given: Givens) -> list[Exhibit]:
    states = given["states"]

    def by_state(rows: list[list[Any]]) -> list[list[Any]]:
        return [[state, *row] for state, row in zip(states, rows, strict=True)]

    starts, moves = by_state([[p] for p in given["start"]]), by_state(given["transition"])
    return [
        Exhibit(["states", "start"], r"Start probabilities $\pi$", ["State", "Probability"], starts),
        Exhibit(
            ["transition"], "Transition probabilities $a$", ["From", *(f"To {s}" for s in states)], moves
        ),
        Exhibit(
            ["symbols", "emission"],
            "Emission probabilities $b$",
            ["State", *given["symbols"]],
            by_state(given["emission"]),
        ),
    ]


def draw(draw: Draw) -> Givens:
    fixed = draw.fixed
    n = draw.length("states", "start", "transition", "emission", otherwise=draw.level(2, 2, 3))
    seen = list({str(symbol).casefold(): symbol for symbol in fixed.get("observations", ())}.values())
    m = len(fixed["emission"][0]) if "emission" in fixed else max(len(seen), draw.level(2, 3, 3))
    states, symbols = (words.split() for words in _NAMES[draw.story])
    if max(n, m) > len(states):
        draw.story = "plain"
        states, symbols = [f"S{j + 1}" for j in range(n)], [f"x{k + 1}" for k in range(m)]
    unseen = [symbol for symbol in symbols if symbol not in {str(other).casefold() for other in seen}]
    symbols = fixed.get("symbols") or [*seen, *unseen][:m]
    observations = [draw.choice(symbols) for _ in range(draw.level(3, 4, 4))]
    draw.require(len(set(observations)) > 1 or len(symbols) == 1)

    def distribution(size: int, usual: int | None = None) -> list[Any]:
        row = draw.distribution(size, max(draw.level(1, 1, 2), len(str(2 * size - 1))))
        if (
            draw.story != "plain" and usual is not None
        ):  # in a story, states persist and favour their own symbol
            row.insert(usual, row.pop(row.index(max(row))))
        return row

    return {
        "states": states[:n],
        "symbols": symbols,
        "start": distribution(n),
        "transition": [distribution(n, j) for j in range(n)],
        "emission": [distribution(len(symbols), j) for j in range(n)],
        "observations": observations,
    }
