from xml.etree.ElementTree import fromstring

import pytest
from hypothesis import given
from hypothesis import strategies as st

from byhand.errors import InputError
from byhand.maths.latex import literal, mathml, plain, portable, respell

texts = st.text(st.sampled_from("ab1 \\{}$&#%_^~|<>'\"`-*[],é猫"), min_size=1)


@pytest.mark.parametrize(
    ("latex", "reading"),
    [
        ("F_1", "F1"),
        (r"\hat{y}_{1}", "ŷ1"),
        ("w_{2,1}", "w[2,1]"),
        (r"P_{\text{cat}}", "P[cat]"),
        (r"P=\frac{TP}{TP+FP}", "P = TP/(TP+FP)"),
        ("0.7500", "0.7500"),
        ("-3", "-3"),
        ("x=0{,}375", "x = 0,375"),
        (r"3.28\times10^{-5}", "3.28e-5"),
        (r"\begin{bmatrix}1&2\\3&4\end{bmatrix}", "[[1, 2], [3, 4]]"),
        (r"\frac{a}{2b}", "a/(2b)"),
        (r"\frac{1}{2}x", "(1/2)x"),
        (r"\frac{1}{\frac{a}{b}}", "1/(a/b)"),
        (r"e^{-1.5}+(-3)^2", "e^(-1.5)+(-3)^2"),
        (r"\log_2\frac{1}{2}", "log2(1/2)"),
        (r"\ln 2", "ln 2"),
        (r"\sqrt{\frac{3}{4}}", "sqrt(3/4)"),
        (r"P(a\mid b),\quad\mathbf{x}", "P(a | b), x"),
        (r"\sum_{i=1}^{n}x_i", "∑[i=1..n] x[i]"),
    ],
)
def test_plain_reading(latex, reading):
    assert plain(latex) == reading


def _combined(left, right, operator):
    shapes = {
        "+": r"\left({}+{}\right)",
        "*": r"{}\times {}",
        "/": r"\frac{{{}}}{{{}}}",
        "+/": r"\frac{{1+{}}}{{2+{}}}",
    }
    a, b = left[1], right[1]
    value = {"+": a + b, "*": a * b, "/": a / b, "+/": (1 + a) / (2 + b)}[operator]
    return shapes[operator].format(left[0], right[0]), value


@given(
    st.recursive(
        st.sampled_from([("2.5", 2.5), ("7.3", 7.3), ("3^2", 9), (r"1.7\times10^{-2}", 0.017)]),
        lambda part: st.builds(_combined, part, part, st.sampled_from(["+", "*", "/", "+/"])),
        max_leaves=8,
    )
)
def test_a_plain_reading_keeps_its_value(expression):
    latex, value = expression
    assert eval(plain(latex).replace("×", "*").replace("^", "**")) == pytest.approx(value)


@given(texts)
def test_literal_text_survives_mathml(text):
    assert "".join(fromstring(mathml(literal(text))).itertext()).replace("\xa0", " ") == text
    assert plain(literal(text)) == text
    assert respell(literal(text), str) == text


@given(texts)
def test_portable_text_holds_no_markdown_or_html(text):
    spelt = portable(literal(text))
    assert not set(spelt) & set("|*`~")
    assert "<" not in spelt.replace("{<}", "")
    assert mathml(spelt).startswith("<math")


def test_line_breaks_become_spaces():
    assert plain(literal("a\r\nb\n\nc\x1b")) == "a b  c "


def test_unreadable_maths_is_named():
    with pytest.raises(InputError, match="nosuchcommand"):
        mathml(r"\nosuchcommand")
