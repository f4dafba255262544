"""One time step of a long short-term memory cell."""

from math import exp, tanh

from byhand.author import (
    Board,
    Draw,
    Exhibit,
    Givens,
    Library,
    Math,
    Matrix,
    Run,
    Slips,
    Variable,
    Vector,
    numbered,
    require_same_length,
    sub,
    topic_from,
)
from byhand.topics.networks._saturation import SHUT_GATE
from byhand.topics.networks._units import nonzero, require_shape, width

GATES = {"f": "forget gate", "i": "input gate", "g": "candidate", "o": "output gate"}
WEIGHTS, BIASES = [f"w{gate}" for gate in GATES], [f"b{gate}" for gate in GATES]
WIDEST_TABLE = 8


def sigmoid(z):
    return 1 / (1 + exp(-z))


def lstm_cell(x, h, c, wf, wi, wg, wo, bf, bi, bg, bo):
    def weighted_sums(weights, biases):
        return [sum(w * a for w, a in zip(row, h + x)) + b for row, b in zip(weights, biases)]

    sum_f = weighted_sums(wf, bf)
    f = [sigmoid(z) for z in sum_f]
    sum_i = weighted_sums(wi, bi)
    i = [sigmoid(z) for z in sum_i]
    sum_g = weighted_sums(wg, bg)
    g = [tanh(z) for z in sum_g]
    sum_o = weighted_sums(wo, bo)
    o = [sigmoid(z) for z in sum_o]

    new_c = [f[j] * c[j] + i[j] * g[j] for j in range(len(c))]
    new_h = [o[j] * tanh(new_c[j]) for j in range(len(c))]
    return {"c": new_c, "h": new_h}


SLIPS: Slips = {
    "no-biases": {"sum(w * a for w, a in zip(row, h + x)) + b": "sum(w * a for w, a in zip(row, h + x))"},
    "sigmoid-candidate": {"tanh(z)": "sigmoid(z)"},
    "swapped-gates": {"f[j] * c[j] + i[j] * g[j]": "i[j] * c[j] + f[j] * g[j]"},
    "no-tanh": {"tanh(new_c[j])": "new_c[j]"},
    "old-state": {"tanh(new_c[j])": "tanh(c[j])"},
}


def layout(board: Board, run: Run) -> None:
    for name, title in GATES.items():
        sums, values = getattr(run, f"sum_{name}"), getattr(run, name)
        board.stage("gate", values, gate=title)
        if len(values) > 4:
            board.table("", ["Unit", "Weighted sum", title.capitalize()], numbered(sums, values))
    board.stage("cell", run.new_c)
    board.stage("hidden", run.new_h)
    if len(run.h) > 4:
        board.table("", ["Unit", "New cell state", "New hidden state"], numbered(run.new_c, run.new_h))


def prepare(given: Givens) -> Givens:
    h, why = given["h"], "a row for each value in h, and a column for each value in h and then in x"
    require_same_length(h=h, c=given["c"])
    for weights, biases in zip(WEIGHTS, BIASES):
        require_same_length(h=h, **{biases: given[biases]})
        require_shape(weights, given[weights], len(h), len(h) + len(given["x"]), why)
    return given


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
    columns = width(draw, *WEIGHTS, otherwise=0)
    usual = columns - len(draw.fixed["x"]) if columns and "x" in draw.fixed else draw.level(1, 2, 2)
    units = draw.length("h", "c", *WEIGHTS, *BIASES, otherwise=usual)
    inputs = draw.length("x", otherwise=max(1, columns - units) if columns else draw.level(1, 1, 3))
    is_easy = draw.difficulty == "easy"
    return {
        "x": draw.vector(inputs, 2, 3) if is_easy else nonzero(draw, inputs, 1.5, 1),
        "h": draw.vector(units, 0.1, 0.8, 1) if is_easy else nonzero(draw, units, 0.8, 1),
        "c": nonzero(draw, units, *draw.level((4, 0), (1.5, 1), (1.5, 1))),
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

TOPIC = topic_from(
    lstm_cell,
    area="networks",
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
    variables={
        **{
            f"sum_{name}": Variable(f"the weighted sums of the {title}", symbol=f"z^{{{name}}}")
            for name, title in GATES.items()
        },
        **{name: Variable(f"the {title}", -1 if name == "g" else 0, 1) for name, title in GATES.items()},
        "new_c": Variable("the new cell state", symbol="c'"),
        "new_h": Variable("the new hidden state", -1, 1, symbol="h'"),
    },
    answers={"c": "the new cell state", "h": "the new hidden state"},
    ask=[f"{name}[1]" for name in (*GATES, "c", "h")],
    formulas=[
        r"z^{f}=W^{f}[h,x]+b^{f}\quad\text{and likewise for }i,g,o",
        r"f_j=\frac{1}{1+e^{-z^{f}_j}},\quad i_j=\frac{1}{1+e^{-z^{i}_j}},\quad g_j=\tanh(z^{g}_j),\quad "
        r"o_j=\frac{1}{1+e^{-z^{o}_j}}",
        r"c'_j=f_j\,c_j+i_j\,g_j,\quad h'_j=o_j\tanh(c'_j)",
    ],
    slips=SLIPS,
    special=[SHUT_GATE],
    layout=layout,
    draw=draw,
    library=LIBRARY,
    prepare=prepare,
    display=display,
    prerequisites=["backprop"],
    related=["attention"],
)
