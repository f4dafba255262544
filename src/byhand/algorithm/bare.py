"""Anyone's function as a topic, with nothing declared: each name that it sets is a variable."""

import ast
import inspect
import math
import re
import traceback
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from numbers import Real
from typing import Any, NoReturn

from byhand.algorithm.rewriting import answers_in, returns_in, subscripted
from byhand.algorithm.solver import Algorithm
from byhand.algorithm.source import FunctionSource, names_in, read
from byhand.algorithm.topics import solver, symbol_for
from byhand.errors import InputError, TopicError, excerpt, unknown, within
from byhand.inputs import kinds
from byhand.inputs.values import read_number
from byhand.trace.problem import Problem
from byhand.trace.run import Trace, run
from byhand.trace.topic import Topic, Variable


@dataclass(frozen=True)
class _AsItIs(kinds.Input):
    kind = "a value"
    traced = True


def _exact(raw: Any) -> kinds.Data:
    """An argument as it is, but with exact numbers, and with lists for arrays."""
    raw = raw.tolist() if hasattr(raw, "tolist") else raw
    if raw is None or isinstance(raw, bool | str) or (isinstance(raw, float) and math.isinf(raw)):
        return raw
    if isinstance(raw, Real | Decimal):
        return read_number(raw)
    if isinstance(raw, Mapping):
        return {name: _exact(item) for name, item in raw.items()}
    if isinstance(raw, set | frozenset):
        return type(raw)(map(_exact, raw))
    if isinstance(raw, list | tuple | range):
        return (tuple if isinstance(raw, tuple) else list)(map(_exact, raw))
    raise InputError(f"a {type(raw).__name__} cannot be traced. Give numbers, texts, lists, sets or dicts.")


def _is_number(data: kinds.Data) -> bool:
    return isinstance(data, Real) and not isinstance(data, bool | float)


def _is_vector(data: kinds.Data) -> bool:
    return isinstance(data, list) and bool(data) and all(map(_is_number, data))


def _kind(name: str, data: kinds.Data) -> kinds.Input:
    """The kind of input by which a value is best shown."""
    is_matrix = isinstance(data, list) and all(map(_is_vector, data)) and len(set(map(len, data))) == 1
    kind = kinds.Number if _is_number(data) else kinds.Vector if _is_vector(data) else _AsItIs
    return (kinds.Matrix if is_matrix else kind)(symbol_for(name), "")


def _is_literal(node: ast.expr) -> bool:
    return not names_in(node)


def _variables(source: FunctionSource) -> dict[str, Variable]:
    """The names that are worked out. One that only ever holds a typed value stays a constant."""
    found = {}
    for node in ast.walk(source.function):
        match node:
            case ast.Assign(targets, value) if not _is_literal(value):
                leaves = [part for target in targets for part in getattr(target, "elts", [target])]
            case ast.AugAssign(target) | ast.Expr(ast.Call(ast.Attribute(target, "append"))):
                leaves = [target]
            case _:
                continue
        for name in filter(None, (subscripted(leaf)[0] for leaf in leaves)):
            if name != "_":
                found[f"new_{name}" if name in source.parameters else name] = Variable(
                    symbol=symbol_for(name)
                )
    return found


def _nothing_to_draw(_: object) -> NoReturn:
    raise InputError("A function has no problems of its own. Give its inputs.")


def _fault(error: Exception, source: FunctionSource) -> TopicError:
    """An error at the last line of the user's own that it passed through."""
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.name in source.files]
    frames = [f for f in frames if f.filename == source.files[source.function.name]]
    name, line = (
        (frames[-1].name, frames[-1].lineno) if frames else (source.function.name, source.function.lineno)
    )
    cause = str(error).rstrip(".")
    if not isinstance(error, InputError | TypeError):
        cause = f"{type(error).__name__}: {cause}"
    return TopicError(f"{source.files[name]}, line {line}: {cause}.")


def _words(names: Iterable[str]) -> dict[str, str]:
    """What each name is called in a sentence: its symbol, unless that is only the same words."""
    return {
        name: name.replace("_", " ").strip()
        if symbol_for(name).startswith(r"\text")
        else f"${symbol_for(name)}$"
        for name in names
    }


def traced_call(function: Callable[..., Any], arguments: Mapping[str, object]) -> Trace:
    """The working of one call."""
    source = read(function)
    tree, parameters = source.function, inspect.signature(function).parameters
    place = f"{source.files[tree.name]}, line {tree.lineno}"
    if tree.args.vararg or tree.args.kwarg or tree.args.posonlyargs:
        raise TopicError(f"{place}: each argument needs a name of its own, so *, ** and / cannot be traced.")
    answers = _words(name for node in returns_in(tree) if node.value for name in answers_in(node.value))
    if not answers:
        raise TopicError(f"{place}: {tree.name} returns nothing, so there is no answer to work out.")
    for name in arguments.keys() - parameters.keys():
        raise unknown(f"argument of {tree.name}", name, parameters)
    given = {}
    for name, parameter in parameters.items():
        if name not in arguments and parameter.default is parameter.empty:
            raise InputError(f"{tree.name} also needs {excerpt(name)}.")
        with within(name):
            given[name] = _exact(arguments.get(name, parameter.default))

    returned = {name: Variable(symbol=symbol_for(name)) for name in answers}
    algorithm = Algorithm(function, _variables(source), returned, declared=False)
    title = tree.name.replace("_", " ").strip() or "function"
    about = " ".join((inspect.getdoc(function) or "").partition("\n\n")[0].split())
    topic = Topic(
        id=title.replace(" ", "-").lower(),
        title=title[0].upper() + title[1:],
        inputs={name: _kind(name, data) for name, data in given.items()},
        answers=answers,
        variables=algorithm.variables,
        settings=[re.sub(r"\{(\w+)\}", r"(\1)", about.replace("$", r"\$"))],
        solve=solver(algorithm),
        draw=_nothing_to_draw,
    )
    try:
        return run(Problem(topic, given, {}))
    except TopicError:
        raise
    except Exception as error:
        raise _fault(error, source) from error
