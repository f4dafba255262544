"""A function's source, with all that it needs to run by itself, and the same as text again."""

import ast
import inspect
import re
import sys
import textwrap
import tokenize
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple, TypeVar

from byhand.errors import TopicError

_UNTRACEABLE = {
    ast.Yield: "yield",
    ast.YieldFrom: "yield",
    ast.Global: "global",
    ast.ClassDef: "a class",
    ast.AsyncFunctionDef: "async",
}
_CHANCY = ("random", "secrets", "time")
T = TypeVar("T")


class FunctionSource(NamedTuple):
    """`needs` holds the import, constant or function behind each name from outside, in order of need."""

    function: ast.FunctionDef
    needs: dict[str, ast.stmt]
    files: dict[str, str]  # where each function is written

    @property
    def parameters(self) -> list[str]:
        """The names of the function's arguments."""
        return [argument.arg for argument in (*self.function.args.args, *self.function.args.kwonlyargs)]

    def needed(self, statements: Iterable[ast.stmt]) -> list[ast.stmt]:
        """What these statements use from outside, directly or not."""
        used: set[str] = set()
        waiting = list(statements)
        while waiting and len(used) < len(self.needs):
            for name in names_in(waiting.pop(), ast.Load):
                if name in self.needs and name not in used:
                    used.add(name)
                    waiting.append(self.needs[name])
        return [statement for name, statement in self.needs.items() if name in used]


def cloned(syntax: T) -> T:
    """A copy of some syntax, to be changed. It is made several times faster than `deepcopy` makes one."""
    import pickle  # not needed until a function is first run

    clone: T = pickle.loads(pickle.dumps(syntax))
    return clone


def names_in(tree: ast.AST, context: type = ast.expr_context) -> list[str]:
    """The names that are read (`ast.Load`) or set (`ast.Store`) in some code."""
    return [
        node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, context)
    ]


class _Written(NamedTuple):
    """How a statement was typed. `text` serves for as long as the statement still has this `dump`."""

    above: list[str]
    text: str
    comment: str
    dump: str


def _remember_text(tree: ast.AST, lines: list[str]) -> None:
    tokens = tokenize.generate_tokens(iter(lines).__next__)
    comments = {token.start[0]: token.string for token in tokens if token.type == tokenize.COMMENT}
    code = "".join(lines)
    for node in ast.walk(tree):
        if isinstance(node, ast.stmt):
            first = node.lineno - 1
            while first and lines[first - 1].strip() in ("", comments.get(first)):
                first -= 1
            above = [line.strip() for line in lines[first : node.lineno - 1]]
            if hasattr(node, "body"):  # it is printed afresh, round the statements that it holds
                text, dump, comment = "", "", comments.get(node.lineno, "")
            else:
                text = textwrap.dedent(ast.get_source_segment(code, node, padded=True) or "")
                dump, comment = ast.dump(node), comments.get(node.end_lineno or 0, "")
            vars(node)["written"] = _Written(above, text, comment and f"  {comment}", dump)


class _Unannotated(ast.NodeTransformer):
    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.returns = None
        if ast.get_docstring(node) is not None and len(node.body) > 1:
            del node.body[0]
        return self.generic_visit(node)

    def visit_arg(self, node: ast.arg) -> ast.AST:
        node.annotation = None
        return node

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST | None:
        return node.value and ast.copy_location(ast.Assign([node.target], node.value), node)


def _parsed(function: FunctionType) -> ast.FunctionDef:
    file = function.__code__.co_filename
    try:
        lines, first = inspect.getsourcelines(function.__code__)
    except OSError:
        raise TopicError(
            f"The source of {function.__name__} cannot be found. Define it in a file, or in Jupyter."
        ) from None
    if function.__name__ == "<lambda>" or inspect.iscoroutinefunction(function):
        raise TopicError(f"{file}, line {first}: only a function that is written with def can be traced.")
    if not re.search(rf"def\s+{re.escape(function.__code__.co_name)}\b", "".join(lines)):
        raise TopicError(f"{file} has changed since {function.__name__} was defined. Load it again.")
    is_indented = lines[0][0].isspace()
    lines = ["if True:\n"] * is_indented + lines
    tree: Any = ast.parse("".join(lines))
    _remember_text(tree, lines)
    ast.increment_lineno(tree, first - 1 - is_indented)
    found: ast.FunctionDef = _Unannotated().visit(tree.body[0].body[0] if is_indented else tree.body[0])
    for node in ast.walk(found):
        if type(node) in _UNTRACEABLE:
            raise TopicError(
                f"{file}, line {vars(node)['lineno']}: {_UNTRACEABLE[type(node)]} cannot be traced."
            )
        if isinstance(node, ast.Import | ast.ImportFrom):
            _require_standard(
                getattr(node, "module", None) or node.names[0].name, f"{file}, line {node.lineno}"
            )
    return found


def _require_standard(module: str, place: str) -> None:
    package = module.partition(".")[0]
    if package in _CHANCY:
        raise TopicError(f"{place}: with `{package}`, the working would not always be the same.")
    if package not in sys.stdlib_module_names:
        raise TopicError(f"{place}: {package} cannot be traced. Use lists, loops and the module math.")


def _globals_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _globals_in(inner)


def _is_own(value: object) -> bool:
    """Whether this is a function of the author's, whose source can stand in the listing."""
    if not isinstance(value, FunctionType):
        return False
    package = (value.__module__ or "").partition(".")[0]
    return package not in sys.stdlib_module_names and package not in ("numpy", "scipy", "sklearn", "torch")


def _definition(name: str, value: Any, place: str) -> str:
    """The import or the assignment that gives a name its value."""
    if isinstance(value, ModuleType):
        _require_standard(value.__name__, place)
        return f"import {value.__name__}" + f" as {name}" * (name != value.__name__)
    if callable(value):
        module = (
            getattr(value, "__module__", None) or type(getattr(value, "__self__", value)).__module__
        ).lstrip("_")
        _require_standard(module, place)
        own = getattr(value, "__name__", name)
        return f"from {module} import {own}" + f" as {name}" * (name != own)
    if isinstance(value, float) and repr(getattr(sys.modules["math"], name, None)) == repr(value):
        return f"from math import {name}"
    text = f"float('{value}')" if isinstance(value, float) and value - value else repr(value)
    try:
        ast.literal_eval(re.sub(r"^float\(", "(", text))
    except (ValueError, SyntaxError):
        raise TopicError(f"{place}: {name} is a {type(value).__name__}, which cannot be traced.") from None
    return f"{name} = {text}"


def read(function: Callable[..., Any], also: Mapping[str, Any] | None = None) -> FunctionSource:
    """The source of a function. `also` holds what it uses only after a change."""
    needs: dict[str, ast.stmt] = {}
    files: dict[str, str] = {}

    def gather(current: FunctionType, known_as: str, more: Mapping[str, Any]) -> ast.FunctionDef:
        current = inspect.unwrap(current)
        tree, code = _parsed(current), current.__code__
        tree.name, tree.decorator_list, files[known_as] = known_as, [], code.co_filename
        cells = zip(code.co_freevars, current.__closure__ or (), strict=True)
        scope = dict(more) | current.__globals__ | {name: cell.cell_contents for name, cell in cells}
        outside = {*_globals_in(code), *code.co_freevars, *names_in(tree.args)} - {
            *code.co_varnames,
            *code.co_cellvars,
        }
        used = [node for node in ast.walk(tree) if isinstance(node, ast.Name) and node.id in outside]
        lines = {node.id: node.lineno for node in reversed(used)}
        lines |= dict.fromkeys(more.keys() - {*code.co_varnames, *code.co_cellvars, *lines}, tree.lineno)
        for name in sorted(lines.keys() & scope.keys(), key=lambda name: (lines[name], name)):
            if name in needs or name in files:
                continue
            if _is_own(inspect.unwrap(scope[name]) if callable(scope[name]) else None):
                needs[name] = gather(scope[name], name, {})
            else:
                text = _definition(name, scope[name], f"{code.co_filename}, line {lines[name]}")
                needs[name] = ast.parse(text).body[0]
        return tree

    if not isinstance(inspect.unwrap(function), FunctionType):
        raise TopicError(f"{function!r} is not a function that is written with def, so it cannot be traced.")
    return FunctionSource(gather(function, function.__name__, also or {}), needs, files)  # type: ignore[arg-type]


def _lines(node: ast.stmt, keyword: str = "") -> list[str]:
    written = vars(node).get("written") or _Written([], "", "", "")
    if written.dump == ast.dump(node):
        return (written.text + written.comment).splitlines()
    if not isinstance(node, ast.If | ast.For | ast.While | ast.FunctionDef):
        return (ast.unparse(node) + written.comment).splitlines()
    head = keyword + ast.unparse(node).partition("\n")[0]
    if isinstance(node, ast.For) and isinstance(node.target, ast.Tuple):
        head = head.replace(ast.unparse(node.target), ast.unparse(node.target)[1:-1], 1)
    lines = [head + written.comment, *_indented(node.body)]
    rest = getattr(node, "orelse", [])
    if isinstance(node, ast.If) and len(rest) == 1 and isinstance(rest[0], ast.If):
        return lines + _lines(rest[0], "el")
    return lines + (["else:", *_indented(rest)] if rest else [])


def _indented(statements: Sequence[ast.stmt]) -> list[str]:
    return [line and f"    {line}" for line in text_of(statements).split("\n")]


def text_of(statements: Sequence[ast.stmt]) -> str:
    """Statements as Python. They keep their comments and, if no change has touched them, their layout."""
    lines: list[str] = []
    for node in statements:
        lines += [*(vars(node)["written"].above if "written" in vars(node) else ()), *_lines(node)]
    return "\n".join(lines).strip("\n")
