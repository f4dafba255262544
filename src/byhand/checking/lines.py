"""Steps as printed lines. No line leaves this module unless sympy has found it true."""

from collections.abc import Iterable
from functools import lru_cache

from gmpy2 import mpq
from msgspec import Struct

from byhand.checking.typeset import calculator_text, items_of
from byhand.errors import CheckError
from byhand.maths.expression import Expr, Quantity
from byhand.maths.latex import literal, plain
from byhand.maths.numbers import is_exact, rounded, trimmed
from byhand.maths.numerals import (
    Form,
    Numeral,
    Style,
    exact_numeral,
    fraction_numeral,
    is_short_fraction,
    rounded_numeral,
    typeset,
)
from byhand.maths.printing import formula, layouts
from byhand.trace.steps import Step

EXTRA_DIGITS = (*range(12), 14, 17, 20, 25, 30, 40, 50, 65, 80, 100)
LONGEST_FRACTION = 40  # characters
MOST_LAYOUTS = 4096  # that are remembered as checked
_FRACTIONS = frozenset((Form.FRACTION, Form.NEGATIVE_FRACTION))


class Substitution(Struct, gc=False):
    """An expression with numbers for its symbols. `layout` is the LaTeX with `%s` for each numeral."""

    text: str
    latex: str
    layout: str
    numerals: list[Numeral]
    exact: bool
    has_fractions: bool
    has_more_digits: bool = False


class Line(Struct, gc=False):
    """A checked step. `shown` is its rounded value, or None if it has none."""

    step: Step
    style: Style
    shown: str | None
    substitution: Substitution | None = None
    via: Substitution | None = None
    shows_fraction: bool = False

    def formula(self) -> str | None:
        """The step in symbols, as LaTeX."""
        expr = self.step.expr
        return None if expr is None else f"{self.step.symbol}={formula(expr)}"

    def latex(self, *, with_formula: bool = False) -> str:
        """The step with its numbers, as LaTeX."""
        step, style = self.step, self.style
        stages = [stage.latex for stage in self._stages()]
        if self.shown is not None and not step.convention and not (step.candidates and self.via):
            if stages and stages[-1] == typeset(trimmed(self.shown)):  # not 0.25 = 0.250000
                stages.pop()
            stages.append(typeset(self.shown))
        numbers = style.latex("=".join(dict.fromkeys(stages)))
        if step.label is not None:
            label = literal(step.label) if isinstance(step.label, str) else step.label
            return rf"{numbers}\;\Rightarrow\;{step.symbol}={label}" if numbers else f"{step.symbol}={label}"
        head = (with_formula and self.formula()) or step.symbol
        if not step.convention:
            return f"{head}={numbers}"
        result = r"\text{undefined}" if self.shown is None else style.latex(typeset(self.shown))
        return rf"{head}={numbers}\;\to\;{result}" if numbers else f"{head}={result}"

    def text(self) -> str:
        """The step with its numbers, as plain text. An exact value loses its trailing zeros."""
        step, style = self.step, self.style
        symbol = plain(step.symbol)
        result = "undefined" if self.shown is None else rounded_numeral(step.value, style.step_places).text
        stages = [stage.text for stage in self._stages()]
        if step.convention:
            return f"{symbol} = " + style.text(" → ".join([*stages, result]))
        numbers = style.text(" = ".join(dict.fromkeys([*stages, result])))
        if step.label is None:
            return f"{symbol} = {numbers}"
        return f"{numbers}, so {symbol} = {step.label}" if stages else f"{symbol} = {step.label}"

    def _stages(self) -> list[Substitution | Numeral]:
        stages: list[Substitution | Numeral] = list(filter(None, (self.substitution, self.via)))
        if (
            self.shows_fraction
            and len((fraction := fraction_numeral(self.step.value)).text) <= LONGEST_FRACTION
        ):
            stages.append(fraction)
        return stages


def _substituted(
    expr: Expr, places: int, style: Style, as_fractions: bool | None = None, in_full: bool = False
) -> Substitution:
    """Worked values are all decimals or all fractions. Left to itself, this takes fractions if they make the
    line exact.
    """
    numerals = [
        rounded_numeral(quantity.value, places)
        if quantity.derived and not (in_full and is_exact(quantity.value))
        else exact_numeral(quantity.value)
        for quantity in expr.leaves
    ]
    texts, typeset_texts, forms, exact = zip(*numerals, strict=True)
    has_fractions = not _FRACTIONS.isdisjoint(forms)
    if as_fractions or (as_fractions is None and (has_fractions or not all(exact))):
        fractions = [
            fraction_numeral(quantity.value)
            if quantity.derived and is_short_fraction(quantity.value, style)
            else numeral
            for quantity, numeral in zip(expr.leaves, numerals, strict=True)
        ]
        if all(numeral.exact for numeral in fractions):
            numerals = fractions
            texts, typeset_texts, forms, exact = zip(*numerals, strict=True)
            has_fractions = not _FRACTIONS.isdisjoint(forms)
    text, latex = layouts(expr.shape, forms)
    return Substitution(text % texts, latex % typeset_texts, latex, numerals, all(exact), has_fractions)


@lru_cache(maxsize=16)
class _Printer:
    def __init__(self, style: Style) -> None:
        from byhand.checking import check  # sympy is slow to import, and only the check needs it

        self.check = check
        self.style = style
        self.read_back: set[str] = set()

    def line(self, step: Step, as_fractions: bool | None = None) -> Line:
        style = self.style
        line = Line(step, style, None if step.value is None else rounded(step.value, style.step_places))
        expr = step.expr
        if expr is None:
            return line
        if step.convention:
            if all(quantity.value is not None for quantity in expr.leaves):
                line.substitution = self._undefined(step, expr)
            return line
        assert line.shown is not None
        substitution = line.substitution = self._true(step, expr, line.shown, as_fractions)
        if step.via is not None:
            like_the_rest = None if substitution.has_fractions else False
            line.via = self._true(step, step.via, line.shown, like_the_rest)
        if substitution.exact and (style.fractions or substitution.has_fractions):
            line.shows_fraction = is_short_fraction(step.value, style) or (
                style.fractions and is_exact(step.value) and step.value.denominator > 1
            )
        return line

    def _true(self, step: Step, expr: Expr, shown: str, as_fractions: bool | None) -> Substitution:
        """The substitution with the fewest digits from which a calculator gives the result shown."""
        style = self.style
        exact = (int(step.value.numerator), int(step.value.denominator)) if is_exact(step.value) else None
        for extra in EXTRA_DIGITS:
            # Digits may never settle an exact tie, so long fractions are tried before very long decimals.
            substitution = _substituted(expr, style.step_places + extra, style, as_fractions, extra == 14)
            if self.check.holds(substitution.text, shown, exact if substitution.exact else None):
                if substitution.layout not in self.read_back:
                    self._read_back(step, substitution, shown)
                substitution.has_more_digits = extra > 0
                return substitution
        raise _failure(step, f"{_substituted(expr, style.step_places, style).text} is not {shown}")

    def _read_back(self, step: Step, substitution: Substitution, shown: str) -> None:
        """Check the typeset line too. Others of the same layout differ only in their numerals."""
        if not self.check.holds(calculator_text(items_of(substitution.latex)), shown):
            raise _failure(step, f"{substitution.latex} is not {shown}")
        if len(self.read_back) == MOST_LAYOUTS:
            self.read_back.clear()
        self.read_back.add(substitution.layout)

    def _undefined(self, step: Step, expr: Expr) -> Substitution:
        substitution = _substituted(expr, self.style.step_places, self.style, in_full=True)
        if not self.check.is_undefined(substitution.text):
            raise _failure(step, f"{substitution.text} is not undefined")
        return substitution


def _failure(step: Quantity, reason: str) -> CheckError:
    return CheckError(f"Step {step.key!r} failed the check, so nothing was written: {reason[-300:]}.")


def _in_one_style(printer: _Printer, lines: dict[str, Line]) -> None:
    """Lines of one family are all in fractions or, if any cannot be, all in decimals."""
    families: dict[str, list[Line]] = {}
    for line in lines.values():
        if line.substitution and not line.step.convention and "[" in line.step.key:
            families.setdefault(line.step.family, []).append(line)
    for family in families.values():
        substitutions = [line.substitution for line in family if line.substitution]
        if len({substitution.has_fractions for substitution in substitutions}) > 1:
            as_fractions = all(substitution.exact for substitution in substitutions)
            for line, substitution in zip(family, substitutions, strict=True):
                if substitution.has_fractions != as_fractions:
                    lines[line.step.key] = printer.line(line.step, as_fractions)


def _show_sources(lines: dict[str, Line], style: Style) -> None:
    """A reader must be able to see where each fraction came from."""
    for line in lines.values():
        if line.substitution and line.substitution.has_fractions and line.step.expr is not None:
            for quantity in line.step.expr.leaves:
                source = lines.get(quantity.key)
                if (
                    source
                    and source.substitution
                    and source.substitution.exact
                    and not source.step.convention
                ):
                    source.shows_fraction |= is_short_fraction(quantity.value, style)


def checked_lines(steps: list[Step], style: Style) -> dict[str, Line]:
    """The line for each step, by its key. Raises `CheckError` if one is not true."""
    printer = _Printer(style)
    lines: dict[str, Line] = {}
    has_fractions = False
    for step in steps:
        if step.key in lines:
            raise CheckError(f"Two steps have the key {step.key!r}.")
        line = lines[step.key] = printer.line(step)
        if line.substitution and line.substitution.has_fractions:
            has_fractions = True
    if has_fractions:
        _in_one_style(printer, lines)
        _show_sources(lines, style)
    return lines


def checked_answers(answers: Iterable[Quantity], style: Style) -> dict[str, str]:
    """The rounding of each answer that is a number, by its key. Raises `CheckError` if one is false."""
    rounds_to, found = _Printer(style).check.rounds_to, {}
    for answer in answers:
        if (value := answer.value) is not None:
            shown = found[answer.key] = rounded(value, style.places)
            if not (rounds_to(value, shown) if is_exact(value) else rounds_to(mpq(value), shown, True)):
                raise _failure(answer, f"its value does not round to {shown}")
    return found
