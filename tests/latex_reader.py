"""An independent reader of printed LaTeX: a lark grammar, evaluated with mpmath."""

from decimal import ROUND_HALF_UP, Context, Decimal
from itertools import takewhile

import mpmath
from lark import Lark, Transformer, v_args

MP = mpmath.mp.clone()
MP.dps = 150

GRAMMAR = r"""
?sum: product | "-" product -> negative | sum "+" product -> add | sum "-" product -> subtract
?product: power | product "\\times" power -> multiply | product "/" power -> divide
?power: atom | atom "^" "{" sum "}" -> raised | "e" "^" "{" sum "}" -> exp
?atom: NUMBER -> number
    | _open sum _close
    | "\\frac" "{" sum "}" "{" sum "}" -> divide
    | "\\sqrt" "{" sum "}" -> sqrt
    | "\\left|" sum "\\right|" -> absolute
    | "\\left\\lfloor" sum "\\right\\rfloor" -> floor
    | FUNCTION _open sum ("," sum)* _close -> call
_open: "(" | "\\left("
_close: ")" | "\\right)"
FUNCTION: /\\(ln|log_\{2\}|log_\{10\}|tanh|exp|min|max)/
NUMBER: /\d+(\.\d+)?/
%ignore " "
"""
FUNCTIONS = {
    r"\ln": MP.log,
    r"\log_{2}": lambda x: MP.log(x, 2),
    r"\log_{10}": MP.log10,
    r"\tanh": MP.tanh,
    r"\exp": MP.exp,
    r"\min": min,
    r"\max": max,
}
NUDGE = 1 + MP.mpf(10) ** -120  # binary reals cannot hold a decimal tie


@v_args(inline=True)
class Calculator(Transformer):
    from operator import abs as absolute
    from operator import add
    from operator import mul as multiply
    from operator import neg as negative
    from operator import pow as raised
    from operator import sub as subtract
    from operator import truediv as divide

    def number(self, digits):
        return MP.mpf(str(digits))

    def exp(self, x):
        return MP.exp(x)

    def sqrt(self, x):
        return MP.sqrt(x)

    def floor(self, x):
        return MP.floor(x + abs(x) * (NUDGE - 1))

    def call(self, name, *arguments):
        return FUNCTIONS[name](*arguments)


calculate = Lark(GRAMMAR, start="sum", parser="lalr", transformer=Calculator()).parse


def rounds_to(latex, shown):
    """Whether the LaTeX, rounded to the last place of `shown`, is `shown`."""
    value = Decimal(MP.nstr(MP.chop(calculate(latex) * NUDGE, MP.mpf("1e-20000")), 140))
    return value.quantize(Decimal(shown), ROUND_HALF_UP, Context(prec=2000)) == Decimal(shown)


def is_whole_piece(latex):
    return latex.count("{") == latex.count("}") and latex.count("(") == latex.count(")")


def assert_true_as_printed(step):
    """Each stage of a step's typeset line gives its printed result."""
    pieces = step.latex.partition(r"\;\Rightarrow")[0].split("=")
    # All that follows the symbol, which may have an equals sign of its own.
    stages = pieces if step.choice is not None else list(takewhile(is_whole_piece, pieces[:0:-1]))
    assert stages, step.latex
    for stage in stages:
        assert rounds_to(stage, step.shown), step.latex
