"""One time step of a long short-term memory cell."""

from collections.abc import Callable
from typing import Any

from byhand.author import (
    Answers,
    Draw,
    Exhibit,
    Expr,
    Givens,
    Library,
    Math,
    Matrix,
    Topic,
    Variable,
    Vector,
    Work,
    dot,
    numbered,
    require_same_length,
    sub,
    tanh,
)
from byhand.topics.networks import _units
from byhand.topics.networks._units import Row, nonzero, sigmoid

GATES = {"f": "forget gate", "i": "input gate", "g": "candidate", "o": "output gate"}
WEIGHTS, BIASES = [f"w{gate}" for gate in GATES], [f"b{gate}" for gate in GATES]
WIDEST_TABLE = 8


def gate(work: Work, name: str, weights: list[Row], biases: Row, h: Row, x: Row) -> Row:
    require_same_length(h=h, **{f"b{name}": biases})
    why = "a row for each value in h, and a column for each value in h and then in x"
    _units.require_shape(f"w{name}", weights, len(h), len(h) + len(x), why)
    work.begin(f"The {GATES[name]}")
    squash: Callable[[Expr], Expr] = tanh if name == "g" else sigmoid
    sums, values = [], []
    for j, (row, bias) in enumerate(zip(weights, biases, strict=True), 1):
        weighted = dot(row, h + x)
        slips = {_units.BIAS_SLIP: weighted}
        z = work.step(f"sum_{name}[{j}]", sub(f"z^{{{name}}}", j), weighted + bias, slips=slips)
        slips = {"used the sigmoid for the candidate": sigmoid(z)} if name == "g" else {}
        sums.append(z)
        values.append(work.step(f"{name}[{j}]", sub(name, j), squash(z), slips=slips))
    if len(h) > 4:
        work.table("", ["Unit", "Weighted sum", GATES[name].capitalize()], numbered(sums, values))
    return values


def solve(work: Work, x: Row, h: Row, c: Row, **parameters: Any) -> Answers:
    require_same_length(h=h, c=c)
    f, i, g, o = (gate(work, name, parameters[f"w{name}"], parameters[f"b{name}"], h, x) for name in GATES)

    work.begin("The new cell state")
    new_c = [
        work.step(
            f"new_c[{j + 1}]",
            sub("c'", j + 1),
            f[j] * c[j] + i[j] * g[j],
            slips={"swapped the forget and input gates": i[j] * c[j] + f[j] * g[j]},
        )
        for j in range(len(h))
    ]
    work.begin("The new hidden state")
    new_h = [
        work.step(
            f"new_h[{j + 1}]",
            sub("h'", j + 1),
            o[j] * tanh(new_c[j]),
            slips={
                "left the tanh out of the hidden state": o[j] * new_c[j],
                "used the old cell state for the hidden state": o[j] * tanh(c[j]),
            },
        )
        for j in range(len(h))
    ]
    if len(h) > 4:
        work.table("", ["Unit", "New cell state", "New hidden state"], numbered(new_c, new_h))
    return {"c": new_c, "h": new_h}


def display(given: Givens) -> list[Exhibit]:
    columns = [Math(sub(name, n)) for name in "hx" for n in range(1, len(given[name]) + 1)]
    if len(columns) > WIDEST_TABLE:
        return []
    rows = [
        [f"{title.capitalize()} ({name})", unit, *row, bias]
        for name, title in GATES.items()
        for unit, (row, bias) in enumerate(zip(given[f"w{name}"], given[f"b{name}"], strict=True), 1)
    ]
    caption = "Each unit's weight on each value, and its bias"
    return [Exhibit([*WEIGHTS, *BIASES], caption, ["", "Unit", *columns, "Bias"], rows)]


def draw(draw: Draw) -> Givens:
    columns = _units.width(draw, *WEIGHTS, otherwise=0)
    usual = columns - len(draw.fixed["x"]) if columns and "x" in draw.fixed else draw.level(1, 2, 2)
    units = draw.length("h", "c", *WEIGHTS, *BIASES, otherwise=usual)
    inputs = draw.length("x", otherwise=max(1, columns - units) if columns else draw.level(1, 1, 3))
    return {
        "x": nonzero(draw, inputs, *draw.level((2, 0), (1.5, 1), (1.5, 1))),
        "h": nonzero(draw, units, 0.8, 1),
        "c": nonzero(draw, units, *draw.level((2, 0), (1.5, 1), (1.5, 1))),
        **{name: [nonzero(draw, units + inputs, 1, 1) for _ in range(units)] for name in WEIGHTS},
        **{
            name: draw.vector(units, *draw.level((-1, 1, 0), (-0.9, 0.9, 1), (-0.9, 0.9, 1)))
            for name in BIASES
        },
    }


LIBRARY = Library(
    "NumPy",
    "`@` multiplies a matrix by a vector, `*` works unit by unit, and SciPy's `expit` is the sigmoid.",
    """
    import numpy as np
    from scipy.special import expit

    joined = np.array(h + x, dtype=float)
    f = expit(np.array(wf, dtype=float) @ joined + bf)
    i = expit(np.array(wi, dtype=float) @ joined + bi)
    g = np.tanh(np.array(wg, dtype=float) @ joined + bg)
    o = expit(np.array(wo, dtype=float) @ joined + bo)
    c = f * c + i * g
    h = o * np.tanh(c)
    """,
)

TOPIC = Topic(
    id="lstm-cell",
    area="networks",
    title="An LSTM cell",
    task="work one time step of an LSTM",
    explanation="""
        A **long short-term memory** cell reads a sequence one item at a time, and carries two vectors along:
        the **cell state**, its memory, and the **hidden state**, its output. Three **gates**, each between 0
        and 1, control them. The forget gate says how much of the old memory to keep, the input gate how much
        of a new **candidate** to add, and the output gate how much of the memory to show.

        The memory is only scaled and added to. While the forget gate stays near 1, information and gradients
        can therefore last for many steps.
    """,
    formulas=[
        r"z^{f}=W^{f}[h,x]+b^{f}\quad\text{and likewise for }i,g,o",
        r"f=\sigma(z^{f}),\quad i=\sigma(z^{i}),\quad g=\tanh(z^{g}),\quad o=\sigma(z^{o}),\quad"
        r"\sigma(z)=\frac{1}{1+e^{-z}}",
        r"c'_j=f_j\,c_j+i_j\,g_j,\quad h'_j=o_j\tanh(c'_j)",
    ],
    symbols={
        "[h,x]": "the previous hidden state followed by the input, as one vector",
        "W,b,z": "the weights, the biases and the weighted sums; the raised letter names the gate",
        "f,i,o": "the forget, input and output gates",
        "g": "the candidate for the memory",
        "c,c'": "the cell state before and after this step",
        "h,h'": "the hidden state before and after this step",
    },
    why="A gate is a share, so it uses the sigmoid. The candidate may add to the memory or take away, so it "
    "uses tanh.",
    inputs={
        "x": Vector("x", "the input", longest=50),
        "h": Vector("h", "the previous hidden state", longest=50),
        "c": Vector("c", "the previous cell state", longest=50),
        **{
            f"w{name}": Matrix(
                f"W^{{{name}}}", f"the {title}'s weights; a row a unit, on h, then x", longest=100
            )
            for name, title in GATES.items()
        },
        **{
            f"b{name}": Vector(f"b^{{{name}}}", f"the {title}'s biases", longest=50)
            for name, title in GATES.items()
        },
    },
    rules=["Each row of weights multiplies $h$, then $x$. Gates use the sigmoid, and the candidate tanh."],
    answers={"c": "the new cell state", "h": "the new hidden state"},
    variables={
        "sum_f": Variable("the weighted sums of the forget gate"),
        "f": Variable("the forget gate", 0, 1),
        "sum_i": Variable("the weighted sums of the input gate"),
        "i": Variable("the input gate", 0, 1),
        "sum_g": Variable("the weighted sums of the candidate"),
        "g": Variable("the candidate", -1, 1),
        "sum_o": Variable("the weighted sums of the output gate"),
        "o": Variable("the output gate", 0, 1),
        "new_c": Variable("the new cell state"),
        "new_h": Variable("the new hidden state", -1, 1),
    },
    ask=["c[1]", "h[1]", "c[2]", "h[2]"],
    settings=[
        "An LSTM cell takes one time step, from the old states $c$ and $h$ to the new states $c'$ and $h'$.",
        "An LSTM reads a word of a review, embedded as $x$, and moves to the new states $c'$ and $h'$.",
        "An LSTM that forecasts the weather reads one more hour's data, $x$, and moves to the new "
        "states $c'$ and $h'$.",
    ],
    notes=[
        "Every gate is worked from the old hidden state, but the new hidden state uses the new cell state.",
        "The new hidden state always lies between −1 and 1. The cell state has no such bound.",
    ],
    prerequisites=["backprop"],
    related=["attention"],
    solve=solve,
    draw=draw,
    library=LIBRARY,
    display=display,
)
