"""Bugs that change only what is printed. Each is planted, and must be caught."""

import dataclasses

import pytest

import byhand
from byhand.catalogue import Catalogue
from byhand.checking import lines
from byhand.documents import values
from byhand.maths import operators, printing
from byhand.trace.work import Work


def failure(topic, **changes):
    (report,) = byhand.check(dataclasses.replace(Catalogue().get(topic), **changes), draws=2)
    return report.failures[0]


def with_formula(topic, old, new):
    formulas = Catalogue().get(topic).formulas
    assert any(old in formula for formula in formulas if isinstance(formula, str))
    return failure(topic, formulas=[f.replace(old, new) if isinstance(f, str) else f for f in formulas])


@pytest.mark.parametrize(
    ("topic", "old", "new"),
    [
        ("bayes-rule", r"\frac{P(H)\,P(E\mid H)}", r"\frac{P(H)\,P(E\mid\neg H)}"),
        ("precision-recall-f1", "TP+FP", "TP+FN"),
        ("viterbi", "a_{i,j}", "a_{j,i}"),
        ("k-means", ")^2", ")"),
        ("backprop", r"-\eta", r"+\eta"),
    ],
)
def test_a_wrong_general_formula(topic, old, new):
    assert "does not give the value of" in with_formula(topic, old, new)


@pytest.mark.parametrize("topic", ["viterbi", "hmm-forward"])
def test_a_transposed_table(topic):
    display = Catalogue().get(topic).display

    def transposed(given):
        return display(given | {"transition": list(zip(*given["transition"], strict=True))})

    assert "transition is not printed as it was given" in failure(topic, display=transposed)


def test_a_table_with_its_headings_reversed():
    display = Catalogue().get("viterbi").display
    reversed_ = failure("viterbi", display=lambda given: display(given | {"symbols": given["symbols"][::-1]}))
    assert "emission is not printed as it was given" in reversed_


@pytest.mark.parametrize("topic", ["backprop", "attention"])
def test_matrices_with_their_rows_reversed(topic, monkeypatch):
    matrix = values.matrix
    monkeypatch.setattr(values, "matrix", lambda rows, *more: matrix(rows[::-1], *more))
    assert "is not printed" in failure(topic)


def test_a_sign_that_is_wrong_only_when_typeset(monkeypatch):
    plus = operators.OPERATORS["+"]
    monkeypatch.setitem(operators.OPERATORS, "+", plus._replace(latex=plus.latex._replace(between="-")))
    monkeypatch.setattr(lines, "layouts", printing.layouts.__wrapped__)
    with pytest.raises(byhand.CheckError, match=r"\\frac\{\d+\}\{\d+-2.* is not 0\."):
        byhand.solve("precision-recall-f1", tp=6, fp=2, fn=4)


def test_a_count_that_is_printed_one_too_high(monkeypatch):
    line = lines._Printer.__wrapped__.line

    def miscounted(self, step, *more):
        found = line(self, step, *more)
        if step.expr is None and step.value is not None:
            found.shown = str(step.value + 1)
        return found

    monkeypatch.setattr(lines._Printer.__wrapped__, "line", miscounted)
    assert "is typeset as" in failure("apriori")


def test_a_choice_that_names_the_wrong_candidate(monkeypatch):
    choose = Work.choose

    def misnamed(self, key, symbol, best, candidates):
        choice = choose(self, key, symbol, best, candidates)
        choice.step.label = next(name for name in candidates if name != choice.label)
        return type(choice)(choice.step.label, choice.step)

    monkeypatch.setattr(Work, "choose", misnamed)
    assert "the best candidate is" in failure("bpe")


def test_a_final_answer_that_is_rounded_down(monkeypatch):
    rounded = lines.rounded
    monkeypatch.setattr(lines, "rounded", lambda value, places: rounded(value, 6)[: places + 2])
    with pytest.raises(byhand.CheckError, match=r"does not round to 0\.1"):
        byhand.solve("precision-recall-f1", tp=3, fp=17, fn=4, tn=8, places=1)


def test_an_answer_that_is_printed_from_another_value(monkeypatch):
    rounded = values.rounded
    monkeypatch.setattr(values, "rounded", lambda value, places: rounded(value * 1.001, places))
    assert "is not printed in its place" in failure("k-means")


def test_a_tie_does_not_excuse_a_library_that_disagrees():
    topic = Catalogue().get("k-means")
    wrong = topic.library._replace(code=topic.library.code.replace("labels + 1", "labels + 2"))
    inputs = {"points": "0;1;2", "centres": "0;2", "library": True}
    assert '"agrees":false' in byhand.solve(dataclasses.replace(topic, library=wrong), **inputs).render(
        "json"
    )
