"""Running a listing, and writing one for a topic that has no plain function to show."""

import ast
import builtins
import keyword
import re
import unicodedata
from typing import Any

from byhand.checking.solution import Solution
from byhand.inputs.kinds import Data
from byhand.maths.expression import Quantity, named_leaves
from byhand.maths.numbers import SMALL, is_whole
from byhand.maths.numerals import exact_numeral
from byhand.maths.printing import python
from byhand.trace.answers import flattened, mapped
from byhand.trace.steps import Given, Step, label_of

_RESERVED = {*keyword.kwlist, "math", "abs", "float", "max", "min", "print", "round", "sum", "stdout"}


def _collection(sources: list[str] | dict[Any, str]) -> str:
    if isinstance(sources, dict):
        return "{" + ", ".join(f"{name!r}: {source}" for name, source in sources.items()) + "}"
    return f"[{', '.join(sources)}]"


def python_literal(data: Data) -> str:
    """An input as Python source. Users' text passes through `repr`, so it can only ever be a string."""
    if isinstance(data, list):
        return _collection([python_literal(item) for item in data])
    if isinstance(data, dict):
        return _collection({name: python_literal(item) for name, item in data.items()})
    if isinstance(data, tuple):
        return f"({', '.join(map(python_literal, data))}{',' * (len(data) == 1)})"
    if isinstance(data, set | frozenset):
        return f"{type(data).__name__}({_collection(sorted(map(python_literal, data)))})"
    if isinstance(data, float):
        return f"float('{data}')"
    if data is None or isinstance(data, str | bool):
        return repr(data)
    return exact_numeral(data).text.replace("/", " / ")


def rounding(variable: str, places: int, *, small: bool) -> str:
    """Python for a value as an answer shows it: to so many places or, if it is small, significant figures."""
    return f"float(f'{{{variable}:.{max(places, 1)}g}}')" if small else f"round({variable}, {places})"


def is_small(quantity: Quantity) -> bool:
    """Whether a value is given in significant figures."""
    return bool(quantity.value and abs(quantity.value) < SMALL)


def result_line(results: list[str]) -> str:
    """The last line of a listing."""
    return f"print('RESULT:', {results[0] if len(results) == 1 else '(' + ', '.join(results) + ')'})"


def execute(code: str | ast.Module, **names: object) -> tuple[dict[str, Any], str]:
    """Run a listing that byhand wrote, and return its variables and what it printed."""
    printed: list[str] = []
    own_builtins = vars(builtins) | {"print": lambda *items, **_: printed.append(" ".join(map(str, items)))}
    variables: dict[str, Any] = {"__builtins__": own_builtins, "__name__": "__main__", **names}
    program = compile(code, "<listing>", "exec")
    try:
        exec(program, variables)
    except (ArithmeticError, ValueError) as error:  # floats have limits that exact numbers do not
        printed.append(f"{type(error).__name__}: {error}")
    return variables, "\n".join(printed)


class _Program:
    def __init__(self, solution: Solution) -> None:
        self.variables: dict[str, str] = {}
        self.taken = _RESERVED | set(solution.problem.given)
        steps = solution.trace.work.steps
        used = [quantity for step in steps if step.expr is not None for quantity in named_leaves(step.expr)]
        used += [quantity for _, quantity in flattened(solution.trace.answers)]
        needed = {quantity.name for quantity in used if isinstance(quantity, Given)}
        self.inputs = {
            name: name + "_" * (name in _RESERVED) for name in solution.problem.given if name in needed
        }
        self.assignments = [
            (variable, python_literal(solution.problem.given[name])) for name, variable in self.inputs.items()
        ]
        for step in steps:
            source = self._source(step)
            self.assignments.append((self._declare(step.key), source))

    def lines(self) -> list[str]:
        return [f"{variable} = {source}" for variable, source in self.assignments]

    def _declare(self, key: str) -> str:
        words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", key))
        stem = "_".join(word for word in words if f"_{word}".isidentifier())
        variable = stem if stem.isidentifier() else f"step_{stem}"
        if variable in self.taken:
            variable = f"{variable}_{len(self.variables) + 1}"
        while variable in self.taken:
            variable += "_"
        self.taken.add(variable)
        self.variables[key] = variable
        return variable

    def _name(self, quantity: Quantity) -> str:
        if isinstance(quantity, Given):
            return self.inputs[quantity.name] + "".join(f"[{index!r}]" for index in quantity.place)
        return self.variables[quantity.key]

    def _source(self, step: Step) -> str:
        if step.label is not None:
            return self._choice(step, step.label)
        if step.expr is not None and not step.convention:
            return python(step.expr, self._name)
        if step.value is None:
            return "math.nan  # undefined"
        if step.expr is not None:
            return f"{float(step.value)}  # by convention: {python(step.expr, self._name)} divides by zero"
        return python_literal(step.value) + ("  # by convention" if step.convention else "")

    def _choice(self, step: Step, label: int | str) -> str:
        if step.candidates is None or step.expr is None or step.expr.shape is None:
            return repr(label)
        if step.tied:  # floats could break the tie either way
            return f"{label!r}  # a tie, which goes to the first"
        pairs = ", ".join(f"({python(expr, self._name)}, {name!r})" for name, expr in step.candidates.items())
        return f"{step.expr.shape[0]}({pairs})[1]"

    def result(self, answer: Any, places: int | None) -> str:
        def single(quantity: Quantity) -> str:
            variable = self._name(quantity)
            if places is None or label_of(quantity) is not None or is_whole(quantity.value):
                return variable
            return rounding(variable, places, small=is_small(quantity))

        return mapped(answer, single, _collection)


def transcript(solution: Solution) -> tuple[str, str, str, str]:
    """The steps as straight-line Python: its imports, its inputs, the rest, and the unrounded answers."""
    program, answers = _Program(solution), solution.trace.answers
    lines = [
        *program.lines(),
        result_line([program.result(a, solution.style.places) for a in answers.values()]),
    ]
    imports = "import math" * any("math." in line for line in lines)
    inputs = len(program.inputs)
    return imports, "\n".join(lines[:inputs]), "\n".join(lines[inputs:]), program.result(answers, None)
