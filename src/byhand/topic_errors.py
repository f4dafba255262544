"""An author's mistakes, found early and reported with their file and line."""

import ast
import inspect
import linecache
import re
import traceback
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial, wraps
from numbers import Real
from pathlib import Path
from typing import Any

from byhand import author
from byhand.chance import Draw, Unsuitable
from byhand.errors import InputError, TopicError, excerpt, unknown
from byhand.figures.kinds import Figure
from byhand.inputs.kinds import Input
from byhand.maths.expression import Expr
from byhand.maths.latex import mathml
from byhand.prose import Span, prose
from byhand.trace.answers import flattened
from byhand.trace.steps import Choice, FigureEntry, MatrixEntry, Remark, Step, TableEntry
from byhand.trace.topic import Answers, Convention, Givens, Library, Only, Topic, Variable
from byhand.trace.work import Work

ID = re.compile(r"[a-z][a-z0-9]*(-[a-z0-9]+)*")
# What Python makes of \alpha, \beta, \frac, \rho, \times and \vec in a string that is not raw.
_EATEN_BACKSLASHES = {
    ord(eaten): "\\" + letter for eaten, letter in zip("\a\b\f\r\t\v", "abfrtv", strict=True)
}
_SHOWN = "a step, a number, a string, or a list of those"
_CHANCY = ("random", "secrets")


class _Mistake(Exception):
    """What is wrong, and a piece of the source text by which its line can be found."""

    def __init__(self, message: object, clue: str) -> None:
        super().__init__(message)
        self.clue = clue


def explained(error: BaseException, file: str) -> str:
    """A Python error, at the last line of the author's file that it passed through."""
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
    message = str(error).rstrip(".")
    if isinstance(error, SyntaxError) and error.filename == file:
        lines, message = [error.lineno], error.msg
    if isinstance(error, NameError):
        message += ". Import it from byhand.author" * (error.name in author.__all__)
    return f"{file}{f', line {lines[-1]}' if lines else ''}: {type(error).__name__}: {message}."


def refuse_randomness(tree: ast.AST, file: str) -> None:
    """Refuse a file that takes its chances from anything but `draw`."""
    for node in ast.walk(tree):
        names = [getattr(node, field, None) or "" for field in ("module", "attr")]
        names += [node.name] if isinstance(node, ast.alias) else []
        if any(part in _CHANCY for name in names for part in name.split(".")):
            raise TopicError(
                f"{file}, line {getattr(node, 'lineno', 1)}: with `random`, a seed would not always give the "
                "same problems. Use draw.integer, draw.decimal or draw.choice."
            )


def _home(function: Callable[..., Any]) -> tuple[str, int]:
    code = getattr(inspect.unwrap(function), "__code__", None)
    return (code.co_filename, code.co_firstlineno) if code else (repr(function), 1)


def _located(mistake: _Mistake, function: Callable[..., Any], *, within: bool) -> TopicError:
    """The mistake at a line that holds its clue: the first `within` the function, or the file's last."""
    file, first = _home(function)
    clue = mistake.clue.replace("'", '"')
    for path in (file, str(Path(file).with_suffix(".md"))):  # a plain function's prose is beside it
        linecache.checkcache(path)
        lines = [n for n, text in enumerate(linecache.getlines(path), 1) if clue in text.replace("'", '"')]
        if lines:
            line = next((n for n in lines if n >= first or path != file), first) if within else lines[-1]
            return TopicError(f"{path}, line {line}: {mistake}")
    return TopicError(f"{file}, line {first}: {mistake}")


def _require(condition: object, message: str, clue: str) -> None:
    if not condition:
        raise _Mistake(message, clue)


def _require_known(what: str, name: str, known: Collection[str], clue: str = "") -> None:
    if name not in known:
        message = unknown(what, name, known) if known else f"There is no {what} {excerpt(name)} here."
        raise _Mistake(message, clue or f'"{name}"')


@lru_cache(maxsize=4096)
def _check_maths(latex: str) -> None:
    clue = latex.translate(_EATEN_BACKSLASHES)
    _require(clue == latex, f'Python has eaten a backslash in {clue}. Put r before the string: r"...".', clue)
    try:
        mathml(latex)
    except InputError as error:
        raise _Mistake(error, clue) from None


def _check_markup(markup: str, slots: Collection[str] = ()) -> None:
    for maths in re.findall(r"(?<!\\)\$(.+?)\$", markup, re.DOTALL):
        for name in re.findall(r"(?<![\w^}\]])\{(\w+)\}", maths):
            message = rf"The slot {{{name}}} is between $ signs. Move it out, or write \$ for a dollar sign."
            _require(name not in slots, message, f"{{{name}}}")
        _check_maths(maths)
    try:
        prose(markup, dict.fromkeys(slots, ()))
    except KeyError as error:
        _require_known("slot", error.args[0], slots, f"{{{error.args[0]}}}")


def _check_fields(topic: Topic) -> None:
    _require(
        ID.fullmatch(str(topic.id)), "An id is lower-case words joined by hyphens, as in my-topic.", "id="
    )
    for name in ("settings", "formulas", "rules", "ask", "notes", "prerequisites", "related"):
        _require(isinstance(getattr(topic, name), list | tuple), f"{name} must be a list: [...].", f"{name}=")
    kinds = {
        "inputs": Input,
        "answers": str,
        "symbols": str,
        "variables": Variable,
        "conventions": Convention,
    }
    for name, kind in kinds.items():
        entries = getattr(topic, name)
        is_sound = isinstance(entries, Mapping) and all(isinstance(item, kind) for item in entries.values())
        wanted = {Input: "kinds of input, such as Number(...)", str: "words"}.get(
            kind, f"{kind.__name__}(...)"
        )
        _require(is_sound, f"{name} must be a dict from names to {wanted}.", f"{name}=")
    for name in ("title", "area", "task", "explanation", "why"):
        _require(isinstance(getattr(topic, name), str), f"{name} must be a string.", f"{name}=")
    for name in ("solve", "draw"):
        _require(callable(getattr(topic, name)), f"{name} must be a function.", f"{name}=")
    for name in ("title", "settings", "inputs", "answers"):
        _require(getattr(topic, name), f"{name} cannot be empty.", f"{name}=")
    for name in topic.ask:
        _require_known("answer", name.partition("[")[0], {**topic.answers, **topic.variables}, "ask=")
    arguments = [name for name in (*topic.inputs, *topic.conventions) if name != "zero_division"]
    try:
        inspect.signature(topic.solve, follow_wrapped=False).bind(None, **dict.fromkeys(arguments))
    except TypeError as error:
        expected = ", ".join(["work", *arguments])
        raise _Mistake(f"solve must take ({expected}): {error}.", f"def {topic.solve.__name__}") from None


def _check_wording(topic: Topic) -> None:
    for setting in topic.settings:
        _check_markup(setting, [*topic.inputs, "given"])
    sentences = [text for choice in topic.conventions.values() for text in choice.options.values()]
    sentences += [topic.explanation, topic.why, *topic.rules, *topic.notes, *topic.symbols.values()]
    sentences += [variable.meaning for variable in topic.variables.values()]
    for markup in (*sentences, *topic.answers.values(), *(kind.about for kind in topic.inputs.values())):
        _check_markup(markup)
    for formula in (*topic.formulas, *topic.symbols, *(kind.symbol for kind in topic.inputs.values())):
        if isinstance(formula, Only):
            _require_known("convention", formula.convention, topic.conventions)
        _check_maths(formula.latex if isinstance(formula, Only) else formula)


def _check_draw(topic: Topic, drawn: Givens, draw: Draw) -> None:
    _require(isinstance(drawn, dict), "draw must return a dict from the inputs' names to values.", "return")
    for name, value in drawn.items():
        _require_known("input", name, topic.inputs)
        try:
            topic.inputs[name].read(value)
        except InputError as error:
            # What the user fixed may be to blame, and then the draw is only refused.
            _require(draw.fixed.keys() & topic.inputs.keys(), f"draw gave a bad {name}: {error}", f'"{name}"')
    for name, kind in topic.inputs.items():
        is_set = name in drawn or name in draw.fixed or kind.optional or kind.default is not None
        _require(is_set, f"draw gives no value for the input {name!r}.", "return")


def _check_solution(topic: Topic, answers: Answers, work: Work, /, **inputs: object) -> None:
    _require(
        isinstance(answers, dict) and answers,
        "solve must return a dict from the answers' names to steps.",
        "return",
    )
    for name, answer in answers.items():
        _require_known("answer", name, topic.answers, f'"{name}":')
        try:
            is_recorded = not isinstance(answer, str) and all(step.key for _, step in flattened(answer))
        except (TypeError, RecursionError):
            is_recorded = False
        _require(
            is_recorded, f"The answer {name!r} must be what work.step or work.choose returned.", f'"{name}":'
        )
    keys: set[str] = set()
    given = {name for name in topic.inputs if inputs[name] is not None}
    _check_markup(topic.settings[0], [*given, "given"])  # it must not name an input that was left out
    for step in work.steps:
        _check_step(step, keys, given)
        keys.add(step.key)
    for entry in (*work.entries, *work.notes):
        if isinstance(remark := entry.caption if isinstance(entry, TableEntry) else entry, Remark):
            _check_markup(remark.markup, remark.slots)
            _require(_is_shown([*remark.slots.values()]), f"A slot holds {_SHOWN}.", remark.markup[:30])
        if isinstance(entry, TableEntry):
            _check_rows([entry.header, *entry.rows], ".table(")
        elif isinstance(entry, MatrixEntry):
            _check_maths(entry.symbol)
            _check_rows(entry.rows, ".matrix(")
        elif isinstance(entry, FigureEntry):
            _require(callable(entry.draw), "Give work.figure a function: lambda: Plot(...).", ".figure(")
            entry.draw = _guard(entry.draw, _check_figure)
    for step, slips in work.step_slips:
        is_sound = isinstance(slips, Mapping) and all(
            isinstance(v, Expr | int | float) for v in slips.values()
        )
        _require(is_sound, "slips must be a dict from each mistake's name to what it gives.", f'"{step.key}"')


def _is_shown(value: object) -> bool:
    if isinstance(value, list | tuple):
        return all(map(_is_shown, value))
    return value is None or isinstance(value, Expr | Choice | Span | Real)


def _check_rows(rows: Sequence[Any], clue: str) -> None:
    is_grid = all(isinstance(row, list | tuple) for row in rows) and len(set(map(len, rows))) == 1
    _require(is_grid, "Give the rows as a list of lists, all of one length.", clue)
    _require(_is_shown(list(rows)), f"A cell holds {_SHOWN}.", clue)


def _check_figure(figure: object) -> None:
    _require(
        isinstance(figure, Figure), "A figure is a Plot, a HeatMap, a Graph, a Network or Bars.", ".figure("
    )


def _check_step(step: Step, taken: set[str], given: Collection[str]) -> None:
    clue = f'"{step.family}'
    _require(step.key not in taken, f"Two steps have the key {step.key!r}. Number them, as in x[1].", clue)
    _require(step.family not in given, f"The step {step.key!r} has the name of an input. Rename it.", clue)
    _check_maths(step.symbol)


def _guard(function: Callable[..., Any], check: Callable[..., None] | None = None) -> Callable[..., Any]:
    """The function, with its errors explained. `check` gets its result, and then its arguments."""

    @wraps(function)
    def run(*arguments: Any, **named: Any) -> Any:
        try:
            result = function(*arguments, **named)
            if check:
                check(result, *arguments, **named)
        except (InputError, TopicError, Unsuitable):
            raise
        except _Mistake as mistake:
            raise _located(mistake, function, within=True) from None
        except Exception as error:
            raise TopicError(explained(error, _home(function)[0])) from error
        return result

    return run


@lru_cache(maxsize=256)
def guarded(topic: Topic) -> Topic:
    """The same topic, which raises `TopicError` for its author's mistakes, now or as they show."""
    try:
        _check_fields(topic)
        _check_wording(topic)
    except _Mistake as mistake:
        raise _located(mistake, topic.solve, within=False) from None
    except (TypeError, AttributeError) as error:
        raise TopicError(f"{_home(topic.solve)[0]}: a field of Topic has the wrong type: {error}.") from None
    hooks: dict[str, Any] = {
        name: _guard(hook)
        for name in ("library", "prepare", "tally", "display")
        if (hook := getattr(topic, name)) and not isinstance(hook, Library)
    }
    solve, draw = (
        _guard(topic.solve, partial(_check_solution, topic)),
        _guard(topic.draw, partial(_check_draw, topic)),
    )
    return replace(topic, solve=solve, draw=draw, **hooks)
