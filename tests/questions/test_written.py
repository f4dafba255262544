from fractions import Fraction
from math import inf, sqrt

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import json

from byhand.errors import InputError
from byhand.maths.numbers import as_float, is_exact
from byhand.questions.written import Written, read_written, rules
from byhand.writers.templating import in_use

# The value, the unit of the last place, and ways to write it, parted by |. A float stands for a real.
READ = [
    ("0.75", "0.01", "0.75|.75|0,75|+0.75|75%|75 %|7.5e-1|= 0.75|≈0.75|~0.75|'0.75|\xa00.75 |0·75|%75"),
    ("0.75", "0.01", '０．７５|٠٫٧٥|०.७५|𝟎.𝟕𝟓|\u200e0.75|="0.75"|“0.75”|$0.75$|75\\%|0{,}75|[0.75]|0.75?'),
    ("0.75", "0.01", "75 percent|75 Per Cent|0.75 (approx)|0.75 (approx.)|0.75.|approx. 0.75|about .75"),
    ("0.75", "0.01", "0.75 (2 d.p.)|0.75 to 2 decimal places|0.75 (2sf)|precision 0.75|Answer: 0.75"),
    ("0.75", "0.001", "0,750|7,50E-01|75.0%"),
    ("0.75", None, "3/4|6 / 8|¾|3⁄4|3÷4|-3/-4|1.5/2|3 out of 4|(3/4)|\\frac{3}{4}|(3)/(4)|3/4 bits"),
    ("0.286", "0.001", "0.286|28.6%|28,6 %"),
    ("0.5", "0.1", "(0.5)|P=0.5|≈ 0.5|P(y=1, x=2) = 0.5|P(a) ≈ 0.5|F1: 0.5|the F1 score is 0.5|(P = 0.5)"),
    ("0.5", "0.1", "σ = 0.5|w[1] = 0.5|2/(2+2) = 0.5|P = 2 x 0.25 = 0.5|1/2 -> 0.5|F1 score = 0.5"),
    ("0.6667", "0.0001", "F1 = 2/3 = 0.6667|F1 = 2PR/(P+R) ≈ 0.6667|0.666 7|2/3 (≈ 0.6667)"),
    ("0.25", "0.01", "P(x > 1) = 0.25|P(not a or b) = 0.25|2/(8)=0.25"),
    ("0.666", "0.001", "0.666...|0.666…|0,666…|66.6...%"),
    ("0.666666667", "1e-9", "0.666 666 667|0,666\u2009666\u202f667"),
    ("1.5", "0.1", "1.5 bits|1.5bits|+1.5|1.5 bits/symbol|1.5 bits per word.|(1.5 nats)|H = 1.5 bits"),
    ("1.5", None, "1 1/2|1½|1 ½|1 and 1/2|1\\frac{1}{2}|sqrt(2.25)|√(9/4)"),
    ("-1.5", "0.1", "- 1.5|−1.5|–1.5|—1.5|‐1.5|‑1.5|‒1.5|﹣1.5|－1.5|minus 1.5|(-1.5)|-(1.5)|-£1.5|£-1.5"),
    ("-1.5", None, "-1 1/2|−1½|3/-2|-(3/2)"),
    ("0.5", None, "½|√¼"),
    ("1/3", None, "33 1/3 %|33⅓%"),
    ("3", None, "0.3/0.1"),
    ("3", "1", "3 edits|3 apples|3 marks|3 decisions|3 times|3.|3,|03|3 false negatives|3 cm²|3°"),
    ("12", "1", "12|12 €|USD 12|12 in total"),
    ("12.5", "0.01", "£12.50|$.1250e2|12,50 €"),
    ("1234.5", "0.1", "1.234,5|1,234.5|1'234.5|1’234.5|1 234,5|1\xa0234.5"),
    ("1234567", "1", "1,234,567|1.234.567|1 234 567|12,34,567|1_234_567|1234567"),
    ("1.099e-4", "1e-7", "1.099×10^-4|1.099 x 10^(-4)|1.099·10⁻⁴|1.099 E-4|1,099e−4|1.099*10**-4"),
    ("1.099e-4", "1e-7", "1.099*10**{-4}|1.099 \\times 10^{-4}|1.099X10^ - 4|1.099×10^(-4|0.000 109 9"),
    ("1e-4", "1e-4", "10^-4|10⁻⁴|1e-4"),
    ("1e-12", "1e-12", "10⁻¹²"),
    ("0", "1", "0|-0"),
    ("0", "1e30", "0e999999999"),
    (sqrt(8), None, "sqrt(8)|√8|2√2|2 √2|2*sqrt(2)|SQRT 8|√(8)|\\sqrt{8}|root 8|(sqrt(8))|d = √8 units"),
    (sqrt(0.5), None, "1/√2|√2/2|sqrt(1/2)|√½|2/(2√2)|\\frac{\\sqrt{2}}{2}"),
    (-sqrt(0.9), None, "-3/sqrt(10)"),
    (inf, None, "inf|Infinity|∞|+∞"),
    (-inf, None, "-inf|−∞|minus infinity"),
    (None, None, "undefined|UNDEF|Not  defined.|F1 = 0/0 = undefined|F1 is undefined"),
]
# What was typed, the right answer, whether the paper has decimal commas, the value and the unit.
BY_SIZE = [
    ("4.640", 4640, True, "4640", "1"),
    ("4.640", 5, True, "4.64", "0.001"),
    ("4.640", 4640, False, "4.64", "0.001"),
    ("-4.640 €", -4000, True, "-4640", "1"),
    ("0.640", 640, True, "0.64", "0.001"),
    ("4.640e3", 4640000, True, "4640", "1"),
    ("1,250", 40, False, "1250", "1"),
    ("1,250", 39, False, "1.25", "0.001"),
    ("1,250", 1250, True, "1250", "1"),
    ("1,250", None, True, "1.25", "0.001"),
    ("1,250%", 12, False, "0.0125", "1e-5"),
    ("1 250", 1, False, "1250", "1"),
    ("1/1,000", 0.001, False, "0.001", None),
    ("1/1,000", 1, False, "1", None),
    ("46085", 46000, False, "46085", "1"),
]
REFUSED = {
    "is a date": "04-Mar|2026-03-04|3/4/2026|4 mars|Mar 4|3.4.26|12:30:00",
    "may be a date": "46085|46085.0",
    "more than one": "0.75 or 0.6|1 2|0.75 0.6|0.75, 0.6|1; 2|P=0.5, R=0.6|P=0.5 R=0.6|P=0.5 or P=0.6"
    "|0.5 for k=3|3 edits 4|1 in 4|0.750 0.6|12 34|P=0.5 and R=0.6",
    "not worked out": "6/(6+2)|2*0.3|1-0.25|2^3|3²|2(3)|(2)(3)|1/2/3|ln(2)|e^-1|5!|√(4+4)|1.5×10-4|2·3"
    "|1-1/2|P = 6/(6+2)|1 (250)",
    "may change": "5k|5 M|2 million|2 millions|2 pi|2π|2e|3 squared|2x|2 thirds|3 tenths|5 kB|50 cents"
    "|a half|TRUE|0.6 recurring|5 per thousand|3 dozen|2 lakhs|5 minus|nan|5 million bits",
    "bound or a range": "<0.5|P >= 0.5|0.5 ± 0.1|P != 0.5|0.5 +/- 0.1",
    "divides by zero": "3/0|0/0|1/√0",
    "out of range": "1e999999|1e30|1e-301|1e29/0.01",
    "digits": "0." + "3" * 41,
    "too long": "7" * 1001,
    "minus sign": "Answer - 0.5",
    "not below 1": "1 3/2",
    "Use brackets": "1/2√2",
    "is not a number": "|-|.|0.7.5|3:4|3/4%|--1|√-4|5万|0.5~0.6|not 0.5|1,23,4|0.5 =|√2×10^3|5‰",
    "": "#DIV/0!|__import__('os')|1.099 10^-4|0.5 (n=10)|3/4 (0.75)|1 250/3 000|0.5 to 0.6|bits|1/2 and 1/4"
    "|0.(6)|√(1/2)3|2×10^(3)5",
}
CASES = [
    *(
        (typed, 1, comma, value, unit)
        for value, unit, forms in READ
        for typed in forms.split("|")
        for comma in (False, True)
    ),
    *BY_SIZE,
]
UNREADABLE = [(typed, cause) for cause, forms in REFUSED.items() for typed in forms.split("|")]

PIECES = [*"0123456789.,,/ %-+e()√=^'£½⁻²−٣x…", "000", "250", " 333", "×10^", " bits", "sqrt", "inf", "P="]
FORMS = st.lists(st.sampled_from(PIECES), max_size=7).map("".join) | st.from_regex(
    r"-?[0-9]{1,4}([., ][0-9]{3}){0,2}([.,][0-9]{1,20})?(e-?[0-9]{1,3}|%|/[0-9.]{1,4}|√[0-9]{1,3})?",
    fullmatch=True,
)


@pytest.fixture(scope="module")
def script(browser):
    """Reads each of some (typed, right, decimal comma) in the browser."""
    page = browser.new_page()
    page.add_script_tag(content=f"const byhand = {{ reading: {json.encode(rules()).decode()} }};")
    page.add_script_tag(path=in_use(None)["site/reading.js"])
    return lambda cases: page.evaluate("cases => cases.map((one) => byhand.readNumber(...one))", cases)


def exact(expected):
    return Fraction(expected) if isinstance(expected, str) else expected


def as_in_a_browser(typed, right, comma):
    try:
        written = read_written(typed, right, comma)
    except InputError as error:
        return {"unreadable": str(error)}
    value, unit = (None if number is None else as_float(number) for number in (written.value, written.unit))
    return {"value": value, "unit": unit}


@pytest.mark.parametrize(("typed", "right", "comma", "value", "unit"), CASES)
def test_a_number_is_read_as_it_was_meant(typed, right, comma, value, unit):
    written = read_written(typed, right, comma)
    if isinstance(value, float):
        assert as_float(written.value) == pytest.approx(value, rel=1e-15)
    else:
        assert written.value == exact(value)
        assert is_exact(written.value)
    assert written.unit == exact(unit)


@pytest.mark.parametrize(("typed", "cause"), UNREADABLE, ids=lambda text: text[:20])
def test_a_refusal_names_its_cause(typed, cause):
    with pytest.raises(InputError, match=cause or None):
        read_written(typed, 1, False)


def test_the_script_reads_the_same_table(script):
    for (typed, *_, value, unit), read in zip(CASES, script([list(case[:3]) for case in CASES]), strict=True):
        expected = [float(exact(number)) if isinstance(number, str) else number for number in (value, unit)]
        if isinstance(value, float):
            expected[0] = pytest.approx(value, rel=1e-15)
        assert read == {"value": expected[0], "unit": expected[1]}, typed
    refusals = script([[typed, 1, False] for typed, _ in UNREADABLE])
    for (typed, cause), read in zip(UNREADABLE, refusals, strict=True):
        assert cause in read["unreadable"], typed


@given(st.text() | FORMS, st.none() | st.integers(), st.booleans())
def test_any_text_is_read_or_refused(typed, right, comma):
    try:
        assert isinstance(read_written(typed, right, comma), Written)
    except InputError as error:
        assert str(error).endswith(".")


@given(st.from_regex(r"-?[0-9]{1,5}([.,][0-9]{1,5})?", fullmatch=True), st.integers(0, 9999), st.booleans())
def test_the_short_cut_for_plain_decimals_changes_nothing(typed, right, comma):
    quick, slow = (as_in_a_browser(text, right, comma) for text in (typed, f"= {typed}"))
    assert quick == slow or quick.keys() == slow.keys() == {"unreadable"}


@given(st.lists(st.tuples(FORMS, st.sampled_from([None, 1, 5000]), st.booleans()), min_size=10, max_size=20))
def test_python_and_the_script_agree(script, cases):
    for case, read in zip(cases, script([list(case) for case in cases]), strict=True):
        ours = as_in_a_browser(*case)
        if "unreadable" in read:
            assert ours["unreadable"].endswith(read["unreadable"].removeprefix("That")), case
        else:
            assert ours == read, case
