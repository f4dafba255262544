"""Steps as printed lines. No line leaves this module unless sympy has found it true."""

from functools import lru_cache

from msgspec import Struct

from byhand.errors import CheckError
from byhand.maths.expression import Expr
from byhand.maths.latex import literal, plain
from byhand.maths.numbers import Value, is_exact, rounded, trimmed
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
_FRACTIONS = frozenset((Form.FRACTION, Form.NEGATIVE_FRACTION))


class Substitution(Struct, frozen=True):
    """An expression with numbers for its symbols. `layout` is the LaTeX with `%s` for each numeral."""

    text: str
    latex: str
    layout: str
    numerals: list[Numeral]
    exact: bool
    has_fractions: bool


class Line(Struct):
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
        if self.shown is not None and not step.convention:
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


def _numeral(value: Value, places: int, in_full: bool) -> Numeral:
    if in_full and is_exact(value):
        return exact_numeral(value)
    numeral = rounded_numeral(value, places)
    return fraction_numeral(value) if not numeral.exact and is_short_fraction(value) else numeral


def _substituted(expr: Expr, places: int, in_full: bool = False) -> Substitution:
    numerals = [
        _numeral(quantity.value, places, in_full) if quantity.derived else exact_numeral(quantity.value)
        for quantity in expr.leaves
    ]
    texts, typeset_texts, forms, exact = zip(*numerals, strict=True)
    has_fractions = not _FRACTIONS.isdisjoint(forms)
    if has_fractions:  # 2/3 + 1/2 reads better than 2/3 + 0.5
        numerals = [
            fraction_numeral(quantity.value)
            if quantity.derived and is_short_fraction(quantity.value)
            else numeral
            for quantity, numeral in zip(expr.leaves, numerals, strict=True)
        ]
        texts, typeset_texts, forms, exact = zip(*numerals, strict=True)
    text, latex = layouts(expr.shape, forms)
    return Substitution(text % texts, latex % typeset_texts, latex, numerals, all(exact), has_fractions)


@lru_cache(maxsize=16)
class _Printer:
    def __init__(self, style: Style) -> None:
        from byhand.trace import check  # sympy is slow to import, and only the check needs it

        self.check = check
        self.style = style

    def line(self, step: Step) -> Line:
        places = self.style.step_places
        line = Line(step, self.style, None if step.value is None else rounded(step.value, places))
        expr = step.expr
        if expr is None:
            return line
        if step.convention:
            if all(quantity.value is not None for quantity in expr.leaves):
                line.substitution = self._undefined(step, expr)
            return line
        assert line.shown is not None
        substitution = line.substitution = self._true(step, expr, line.shown)
        if step.via is not None:
            line.via = self._true(step, step.via, line.shown)
        if substitution.exact and (self.style.fractions or substitution.has_fractions):
            line.shows_fraction = is_short_fraction(step.value) or (
                self.style.fractions and is_exact(step.value) and step.value.denominator > 1
            )
        return line

    def _true(self, step: Step, expr: Expr, shown: str) -> Substitution:
        """The substitution with the fewest digits from which a calculator gives the result shown."""
        exact = (int(step.value.numerator), int(step.value.denominator)) if is_exact(step.value) else None
        for extra in EXTRA_DIGITS:
            # Digits may never settle an exact tie, so long fractions are tried before very long decimals.
            substitution = _substituted(expr, self.style.step_places + extra, in_full=extra == 14)
            if self.check.holds(substitution.text, shown, exact if substitution.exact else None):
                return substitution
        raise self._failure(step, f"{_substituted(expr, self.style.step_places).text} is not {shown}")

    def _undefined(self, step: Step, expr: Expr) -> Substitution:
        substitution = _substituted(expr, self.style.step_places, in_full=True)
        if not self.check.is_undefined(substitution.text):
            raise self._failure(step, f"{substitution.text} is not undefined")
        return substitution

    @staticmethod
    def _failure(step: Step, reason: str) -> CheckError:
        return CheckError(f"Step {step.key!r} failed the check, so nothing was written: {reason[-300:]}.")


def checked_lines(steps: list[Step], style: Style) -> dict[str, Line]:
    """The line for each step, by its key. Raises `CheckError` if one is not true."""
    printer = _Printer(style)
    lines: dict[str, Line] = {}
    for step in steps:
        if step.key in lines:
            raise CheckError(f"Two steps have the key {step.key!r}.")
        line = lines[step.key] = printer.line(step)
        if line.substitution and line.substitution.has_fractions and step.expr is not None:
            for quantity in step.expr.leaves:  # a reader must be able to see where each fraction came from
                source = lines.get(quantity.key)
                if (
                    source
                    and source.substitution
                    and source.substitution.exact
                    and not source.step.convention
                ):
                    source.shows_fraction |= is_short_fraction(quantity.value)
    return lines
