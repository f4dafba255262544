"""The site's script and `byhand mark` judge one table of typed answers, and must agree on every row."""

from collections import Counter
from fractions import Fraction

import pytest
from msgspec import json
from test_site_race import TOPIC as RACE

from byhand.catalogue import Catalogue
from byhand.chance import DIFFICULTIES
from byhand.checking.solution import checked
from byhand.marking.judging import judge
from byhand.maths.numerals import Style, make_style
from byhand.questions import written
from byhand.questions.accepted import Rounding
from byhand.questions.asking import asked_parts
from byhand.questions.compose import composed
from byhand.questions.scheme import Scheme
from byhand.sampling import Sampler
from byhand.website.practice import exercise
from byhand.writers.templating import in_use

TOPICS = Catalogue().all()
TINY = Fraction(1, 10**8)
NOT_ANSWERS = (
    "",
    " - ",
    "undefined",
    "0",
    "1",
    "0.5",
    "1,250",
    "4.640",
    "a half",
    "1 or 2",
    "2+3",
    "1/0",
    "inf",
)


def posed(topic, level, item, style):
    """A question, and the exercise that the site makes of it, without its HTML."""
    solution = checked(Sampler(topic, level, 1).draw(item), style)
    scheme = Scheme(solution.trace, asked_parts(solution.trace), Rounding(style.places))
    question = composed(solution, scheme, as_text=False)
    return question, exercise(question, solution, lambda blocks: "")


@pytest.fixture(scope="module")
def on_site(browser):
    page = browser.new_page()
    page.add_script_tag(content=f"const byhand = {{ reading: {json.encode(written.rules()).decode()} }};")
    for name in ("reading", "labels", "marking"):
        page.add_script_tag(path=in_use(None)[f"site/{name}.js"])
    script = """(sent) => {
      const [exercise, rows] = JSON.parse(sent);
      const judged = (row) => byhand.judge(exercise, exercise.boxes.map(({ name }) => row[name] ?? ""));
      return JSON.stringify(rows.map(judged));
    }"""

    def judged(one, rows):
        names = [box.name for box in one.boxes]
        found = json.decode(page.evaluate(script, json.encode([one, rows]).decode()))
        return [dict(zip(names, row, strict=True)) for row in found]

    return judged


def around(numbers):
    """Both ends of a range, and the numbers just either side of each."""
    for end in (Fraction(str(end)) for end in (numbers.low, numbers.high)) if numbers else ():
        yield f"{3 * end.numerator}/{3 * end.denominator}"
        yield from (f"{round(end * factor * 10**30)}e-30" for factor in (1 - TINY, 1, 1 + TINY))


def numbers_for(box):
    key = box.right.key
    yield from (*around(box.right.numbers), *around(box.near), *box.right.ends())
    if box.right.numbers:
        value = float(key)
        yield from (f"{value:.{places}f}" for places in range(4))
        yield from (f"{value:.{places}e}" for places in range(3))
        yield from (f"{100 * value:.1f} %", f"{value:,.3f}", f"{value:.3e}".replace("e", "×10^"))
        yield from (
            key.replace(".", ","),
            key.replace("-", "− "),
            f"P = {key}",
            f"{key} bits",
            f"sqrt({key})",
        )


def words_for(box):
    key, members = box.right.key, box.right.members
    yield from (key.swapcase(), f" “{key}” ", f"{key}.", f"{key}.0", f"{key}itive", "none", *box.choices)
    for items in (members, members[::-1], members[1:], members * 2) if members else ():
        yield from (mark.join(items) for mark in (", ", " ", "", ";", " → ", "-", " and "))
        yield from (f"({', '.join(items)})", "; ".join(item.strip("{}").lower() for item in items))


def slip_rows(question, style):
    """What a student who makes each slip, and no other mistake, types."""
    key = {box.name: box.right.key for part in question.parts for box in part.boxes}
    gives = ({name: one.key for name, one in slip.gives.items()} for slip in question.slips)
    return [{name: style.text(text) for name, text in (key | one).items()} for one in gives]


def table(question, style):
    boxes = [(part, box) for part in question.parts for box in part.boxes]
    key = {box.name: box.right.key for _, box in boxes}
    slipped = slip_rows(question, style)
    yield from (key, *slipped)
    for part, box in boxes:
        own = numbers_for(box) if part.kind == "number" else words_for(box)
        yield from (key | {box.name: text} for text in (*own, *NOT_ANSWERS))
        for row in slipped:
            yield from ({box.name: row[box.name]}, key | {box.name: row[box.name]}, row | {box.name: "7.77"})
            yield from (other | {box.name: row[box.name]} for other in slipped)
        for slip in (slip for slip in question.slips if box.name in slip.gives):
            yield from ({box.name: text} for text in around(slip.gives[box.name].numbers))


def compare(on_site, question, one, style):
    """Assert that both judges agree, and count what they found."""
    rows, found = list(table(question, style)), Counter()
    for row, told in zip(rows, on_site(one, rows), strict=True):
        for name, outcome in judge(question, row, style.decimal_comma, lambda: None).outcomes.items():
            slips = [outcome.slip, *outcome.other_slips] if outcome.slip else []
            verdict = "follows" if outcome.consistent else outcome.result  # the site has no marks to withhold
            expected = [verdict, slips, outcome.certain, outcome.near]
            assert [told[name][key] for key in ("verdict", "slips", "certain", "near")] == expected, (
                name,
                row,
            )
            found[outcome.near or ("certain" if outcome.certain else outcome.result)] += 1
    return found


def test_the_site_judges_every_topic_as_python_does(on_site):
    found = Counter()
    for place, topic in enumerate(TOPICS.values()):
        style = make_style(4 if place % 4 else 2, None, False, place % 5 == 0)
        found += compare(on_site, *posed(topic, DIFFICULTIES[place % 3], 0, style), style)
    assert set(found) == {
        "right",
        "wrong",
        "follows",
        "blank",
        "unreadable",
        "certain",
        "places",
        "rounding",
        "percent",
    }


@pytest.mark.parametrize("item", range(2))
def test_the_site_judges_rows_sequences_and_sets_as_python_does(on_site, item):
    question, one = posed(RACE, "easy", item, Style())
    assert {part.kind for part in question.parts} == {"number", "label", "sequence", "set"}
    assert [len(part.boxes) for part in question.parts if part.in_grid] == [3, 3, 3]
    compare(on_site, question, one, Style())


@pytest.mark.parametrize("topic", TOPICS.values(), ids=lambda topic: topic.id)
def test_no_slip_is_stated_under_anothers_name(on_site, topic):
    question, one = posed(topic, "medium", 1, Style())
    for slip, told in zip(question.slips, on_site(one, slip_rows(question, Style())), strict=True):
        stated = [box["slips"] for box in told.values() if box["certain"]]
        assert stated in ([], [[slip.wording]])
        assert any(slip.wording in box["slips"] or box["near"] for box in told.values())


def test_a_slip_is_a_fact_only_if_it_explains_every_box(on_site):
    question, one = posed(RACE, "easy", 0, Style())
    row = slip_rows(question, Style())[[slip.wording for slip in question.slips].index("left out the 7")]
    whole, spoilt = on_site(one, [row, row | {"far[2,3]": "0.123"}])
    assert whole["far[1,1]"]["message"] == "Not yet. You left out the 7."
    assert whole["far[2,1]"]["message"] == "Not yet. This follows from the same slip: you left out the 7."
    assert "Possibly you left out the 7" in spoilt["far[1,1]"]["message"]
    assert "would follow" in spoilt["far[2,1]"]["message"]


def test_case_counts_only_where_it_tells_labels_apart(on_site):
    question, one = posed(RACE, "easy", 0, Style())
    winner, order = (next(p.key for p in question.parts if p.name == name) for name in ("winner", "order"))
    others = [{"winner": label} for label in ("pos", "Neg", "neg") if label != winner]
    own, unknown, *wrong = on_site(
        one, [{"winner": winner, "order": order.upper()}, {"winner": "positive"}, *others]
    )
    assert own["winner"]["verdict"] == own["order"]["verdict"] == "right"
    assert unknown["winner"]["verdict"] == "unreadable"
    assert "(pos, Neg, neg)" in unknown["winner"]["message"]
    assert [row["winner"]["verdict"] for row in wrong] == ["wrong", "wrong"]
