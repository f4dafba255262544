import math
import operator
import re
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from latex_reader import rounds_to

from byhand.checking import check
from byhand.checking.lines import checked_lines
from byhand.errors import InputError
from byhand.inputs.values import read_label, read_list, read_number
from byhand.maths import expression as ex
from byhand.maths.numbers import fraction, rounded
from byhand.maths.numerals import Style
from byhand.maths.printing import python
from byhand.trace.work import Work


def line_of(expr, style=None):
    work = Work()
    work.step("x", "x", expr)
    return checked_lines(work.steps, style or Style())["x"]


@pytest.mark.parametrize(
    ("top", "bottom", "places", "expected"),
    [
        (5, 8, 2, "0.63"),
        (201, 200, 2, "1.01"),
        (1, 32, 4, "0.0313"),
        (-5, 8, 2, "-0.63"),
        (-1, 4, 4, "-0.2500"),
        (-1, 100000, 4, "-1.000e-5"),
        (-1, 400, 2, "-0.0025"),
        (-1, 40, 1, "0.0"),
        (49, 31250, 4, "0.001568"),
        (99999, 10**9, 4, "1.000e-4"),
        (5, 2, 0, "3"),
    ],
)
def test_rounding(top, bottom, places, expected):
    assert rounded(fraction(top, bottom), places) == expected


@given(st.integers(-(10**9), 10**9), st.integers(2, 10**14), st.integers(1, 10))
def test_rounding_agrees_with_decimal(top, bottom, places):
    assume(top % bottom)
    exact = Context(prec=80).divide(top, bottom)
    if abs(exact) < Decimal("0.01"):
        expected = Context(prec=places, rounding=ROUND_HALF_UP).plus(exact)
    else:
        expected = exact.quantize(Decimal(10) ** -places, ROUND_HALF_UP)
    assert Decimal(rounded(fraction(top, bottom), places)) == expected


@pytest.mark.parametrize(
    ("expr", "text", "latex"),
    [
        (ex.folded(ex.lift(1) - 4) ** 2, "(-3)^2", "(-3)^{2}"),
        (ex.lift(5) - -3, "5-(-3)", "5-(-3)"),
        (ex.exp(-1.5), "exp(-1.5)", "e^{-1.5}"),
        (ex.lift(6) / (ex.lift(6) + 2), "6/(6+2)", r"\frac{6}{6+2}"),
        (ex.lift(1) - (ex.lift(2) - 3), "1-(2-3)", "1-(2-3)"),
        (-(ex.lift(2) ** 2), "-2^2", "-2^{2}"),
        ((ex.lift(2) / 3) ** 2, "(2/3)^2", r"\left(\frac{2}{3}\right)^{2}"),
    ],
)
def test_expressions_print_as_written(expr, text, latex):
    substitution = line_of(expr).substitution
    assert (substitution.text, substitution.latex) == (text, latex)


def test_small_value_is_a_power_of_ten():
    line = line_of(ex.lift(0.02) * 0.03 * 0.05)
    assert line.shown == "3.00000e-5"
    assert line.latex().endswith(r"=3.00000\times10^{-5}")
    assert line.text() == "x = 0.02*0.03*0.05 = 3e-5"


def test_decimal_comma_has_no_space_and_lists_use_semicolons():
    line = line_of(ex.minimum([0.375, 0.5]), Style(step_places=3, decimal_comma=True))
    assert line.latex() == r"x=\min(0{,}375;0{,}5)=0{,}375"


@pytest.mark.parametrize(
    "expr", [ex.sqrt(2) * ex.sqrt(2) - 2, ex.ln(ex.exp(0.3)) - 0.3, ex.ln(ex.sqrt(3) ** 2 / 3)]
)
def test_noise_is_not_a_value(expr):
    assert line_of(expr).shown == "0.000000"


def test_roots_and_logarithms_stay_exact_where_they_are():
    values = [ex.sqrt(2.25), ex.log2(0.125), ex.log10(0.01), ex.lift(8) ** (ex.lift(2) / 3), ex.exp(0)]
    assert [str(expr.value) for expr in values] == ["3/2", "-3", "-2", "4", "1"]


@pytest.mark.parametrize("escape", [float, math.exp, lambda x: [0][x / 4]])
def test_nothing_escapes_the_trace(escape):
    with pytest.raises(TypeError, match="not a plain number"):
        escape(ex.lift(1) + 1)


def test_an_expression_compares_as_its_value_and_rounding_error_breaks_no_tie():
    two = ex.sqrt(2) * ex.sqrt(2)
    assert two == 2 and not two < 2 and 1.5 < two < math.inf
    assert {ex.lift(1) + 1: "two"}[2] == "two"
    assert two + math.inf == math.inf


NUMBERS = st.builds(fraction, st.integers(-60, 60), st.sampled_from([1, 1, 1, 2, 3, 7, 10, 10**5]))
BINARY = [operator.add, operator.sub, operator.mul, operator.truediv]
UNARY = [operator.neg, abs, ex.sqrt, ex.ln, ex.log2, ex.log10, lambda x: ex.exp(ex.tanh(x / 99))]


def trees(leaves, unary):
    return st.recursive(
        leaves,
        lambda inner: (
            st.builds(lambda f, a, b: f(a, b), st.sampled_from(BINARY), inner, inner)
            | st.builds(lambda f, a: f(a), st.sampled_from(unary), inner)
            | st.builds(operator.pow, inner, st.integers(-2, 3))
            | st.builds(
                lambda f, items: f(items),
                st.sampled_from([ex.total, ex.product, ex.minimum, ex.maximum]),
                st.lists(inner, min_size=2, max_size=4),
            )
        ),
        max_leaves=12,
    )


@given(trees(NUMBERS.map(ex.lift), UNARY), st.sampled_from(BINARY), st.integers(0, 8))
def test_any_line_read_back_from_latex_gives_its_printed_value(expr, combine, places):
    assume(expr.value)
    work = Work()
    first = work.step("a", "a", expr)
    work.step("b", "b", combine(ex.sqrt(abs(first)) + 1, first))
    for line in checked_lines(work.steps, Style(step_places=places)).values():
        assert rounds_to(line.substitution.latex, line.shown), line.latex()


@given(trees(NUMBERS.map(ex.lift), UNARY[:2]))
def test_python_text_has_the_same_value(expr):
    assume(expr.value is not None)
    code = re.sub(r"\d+(\.\d+)?(e-?\d+)?", r'Fraction("\g<0>")', python(expr, str))
    assert eval(code, {"Fraction": Fraction}) == Fraction(str(expr.value))


@pytest.mark.parametrize(
    ("text", "shown", "expected"),
    [
        ("6/(6+2)", "0.750000", True),
        ("6/6+2", "0.750000", False),
        ("4/(4+6)", "1.000000", False),
        ("5/8", "0.63", True),
        ("5/8", "0.62", False),
        ("-2^2", "-4", True),
        ("2^3^2", "512", True),
        ("8/4/2", "1", True),
        ("8-4-2", "2", True),
        ("1/3e4", "3.33e-5", True),
        ("log10(1000)+log2(8)", "6.0", True),
        ("0/(0+0)", "0.0", False),
        ("sqrt(-1)", "1.0", False),
        ("(1+2", "3", False),
        ("__import__(1)", "1", False),
    ],
)
def test_the_check_reads_text_as_a_calculator_does(text, shown, expected):
    assert check.holds(text, shown) is expected


def test_a_long_sum_is_checked():
    assert line_of(ex.total(range(5000))).shown == str(4999 * 5000 // 2)


@pytest.mark.parametrize("typed", ["0.75", ".75", "0,75", "3/4", "75%", "7.5e-1", " 3 / 4 ", 0.75])
def test_spellings_of_a_number(typed):
    assert read_number(typed) == fraction(3, 4)


@pytest.mark.parametrize(
    "typed", ["1e999999", "1,000", "nan", "inf", "1/0", "", "2**3", True, 10**5000 - 1], ids=range(9)
)
def test_what_is_not_a_number_is_refused(typed):
    with pytest.raises(InputError):
        read_number(typed)


@pytest.mark.parametrize("typed", ["1,0,1", "[1, 0, 1]", "1; 0; 1", "1 0 1", "(1.0, 0.0, 1.0)", "1,0,1,"])
def test_spellings_of_a_list(typed):
    assert [read_label(item) for item in read_list(typed)] == [1, 0, 1]


@given(st.text(max_size=30) | st.text('0123456789.,;/%e-+[]()" ', max_size=20))
def test_readers_give_a_result_or_a_refusal(typed):
    for read, kinds in (
        (read_number, (int, type(fraction(1, 2)))),
        (read_label, (int, str)),
        (read_list, list),
    ):
        try:
            assert isinstance(read(typed), kinds)
        except InputError as error:
            assert str(error)
