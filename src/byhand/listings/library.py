"""The same problem given to a library, whose result is compared with ours."""

import ast
import math
import textwrap
import warnings
from collections import deque
from contextlib import suppress
from typing import Any

from msgspec import Struct

from byhand.checking.solution import Solution
from byhand.errors import InputError, TopicError
from byhand.inputs.values import identity, read_label
from byhand.listings.running import execute, is_small, python_literal, result_line, rounding
from byhand.maths.expression import Expr, is_infinite
from byhand.maths.numbers import as_float, is_whole
from byhand.trace.answers import AnyOrder
from byhand.trace.labels import spelt
from byhand.trace.run import run
from byhand.trace.steps import Choice
from byhand.trace.topic import Library

MOST_TIE_BREAKS = 200
_TIE = "The working has an exact tie. A library may break it another way, and so reach another result."


class LibraryRun(Struct, frozen=True):
    """`stdout` is None if the library is not installed. `agrees` is None if there is nothing to compare."""

    library: Library
    code: str
    stdout: str | None
    agrees: bool | None


def matches(answer: Any, other: Any) -> bool:
    """Whether a result in floats is our answer, to within what floats can hold."""
    if isinstance(answer, AnyOrder):
        members = (
            sorted(item) if isinstance(item, set | frozenset | list | tuple) else item for item in other
        )
        return matches(list(answer), sorted(members))
    if isinstance(answer, Choice):
        if answer.step.members is not None:
            return list(answer.step.members) == sorted(other)
        if other is None or isinstance(other, bool | tuple) or is_infinite(other):
            other = spelt(other)
        return identity(read_label(other)) == identity(read_label(answer.label)) or other == answer.label
    if isinstance(answer, Expr):
        if answer.value is None:
            return other is None or math.isnan(other)
        noise = 1e-300 if is_small(answer.leaves[0]) and abs(answer.value) < 1e-20 else 1e-12
        return math.isclose(as_float(answer.value), other, rel_tol=1e-7, abs_tol=noise)
    if isinstance(answer, dict):
        others = {
            str(spelt(name) if isinstance(name, tuple | frozenset) else name): item
            for name, item in other.items()
        }
        return len(others) == len(answer) and all(
            str(name) in others and matches(item, others[str(name)]) for name, item in answer.items()
        )
    return len(answer) == len(other) and all(map(matches, answer, other))


def _printed(variable: str, answers: list[Any], places: int, depth: int = 0) -> str:
    """Python that shows a library's result as the plain listing shows ours. `answers` are alike in shape."""
    first, item = answers[0] if answers else None, ("item", "value", "entry")[depth]
    if isinstance(first, AnyOrder):
        of_sets = any(isinstance(member, Choice) and member.step.members for member in first)
        return f"sorted(map(sorted, {variable}))" if of_sets else f"sorted({variable})"
    if isinstance(first, Choice):
        return f"{type(first.label).__name__}({variable})"
    if isinstance(first, Expr):
        if all(is_whole(answer.value) for answer in answers):
            return f"int({variable})"
        return rounding(
            f"float({variable})", places, small=any(is_small(answer.leaves[0]) for answer in answers)
        )
    if isinstance(first, dict):
        inner = _printed(
            item, [member for answer in answers for member in answer.values()], places, depth + 1
        )
        return f"{{str(name): {inner} for name, {item} in {variable}.items()}}"
    if first is None:
        return variable
    inner = _printed(item, [member for answer in answers for member in answer], places, depth + 1)
    return f"[{inner} for {item} in {variable}]"


def run_library(solution: Solution) -> LibraryRun | None:
    """Run the topic's library listing on this problem's data, if the topic has one."""
    problem = solution.problem
    known = dict.fromkeys(problem.topic.inputs) | problem.given | problem.conventions
    library = problem.topic.library
    if library is None:
        return None
    if not isinstance(library, Library):
        library = library(known)
    try:
        return _run(library, known, solution)
    except (AttributeError, LookupError, NameError, SyntaxError, TypeError) as error:
        raise _fault(library, solution, f"{type(error).__name__}: {error}") from error


def _is_from_a_tie(solution: Solution, compared: dict[str, Any], variables: dict[str, Any]) -> bool:
    """Whether breaking some of the ties another way gives the library's result."""
    if not compared.keys() <= variables.keys():
        return False
    waiting: deque[dict[str, Any]] = deque([{}])
    for _ in range(MOST_TIE_BREAKS):
        if not waiting:
            return False
        chosen = waiting.popleft()
        with suppress(InputError):
            trace = run(solution.problem, carried=chosen)
            if chosen and all(matches(trace.answers[name], variables[name]) for name in compared):
                return True
            steps = trace.work.steps
            later = steps[max((n for n, step in enumerate(steps, 1) if step.key in chosen), default=0) :]
            waiting += [chosen | {step.key: label} for step in later for label in step.tied[1:]]
    return True  # there are too many ways to try them all


def _fault(library: Library, solution: Solution, cause: str) -> TopicError:
    return TopicError(f"The {library.name} listing of {solution.topic.id} cannot be used: {cause}.")


def _run(library: Library, known: dict[str, Any], solution: Solution) -> LibraryRun:
    answers = solution.trace.answers
    source = textwrap.dedent(library.code).strip().splitlines()
    names = [node for node in ast.walk(ast.parse("\n".join(source))) if isinstance(node, ast.Name)]
    read = {node.id for node in names if isinstance(node.ctx, ast.Load)}
    written = {node.id for node in names if isinstance(node.ctx, ast.Store)}
    compared = {name: answer for name, answer in answers.items() if name in written}
    if not (compared or library.differs):
        raise _fault(library, solution, f"it must set a variable named as an answer: {', '.join(answers)}")
    imports = [line for line in source if line.startswith(("import ", "from "))]
    data = [
        f"{name} = {python_literal(value)}"
        for name, value in known.items()
        if name in read and (value is not None or name not in written)
    ]
    body = "\n".join(line for line in source if line not in imports).strip()
    places = solution.style.places
    results = [_printed(name, [answer], places) for name, answer in compared.items()]
    code = "\n".join([*imports, "", *data, body, result_line(results)]).strip()
    try:
        with warnings.catch_warnings(action="ignore"):
            variables, stdout = execute(code)
    except ImportError:
        return LibraryRun(library, code, None, None)
    agrees = "RESULT:" in stdout and all(
        matches(answer, variables[name]) for name, answer in compared.items()
    )
    if not (agrees or library.differs) and _is_from_a_tie(solution, compared, variables):
        library = library._replace(differs=_TIE)
    return LibraryRun(library, code, stdout, None if library.differs and not agrees else agrees)
