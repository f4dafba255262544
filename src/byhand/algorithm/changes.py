"""Changes to a function's source: those that an author declares, and the dropping of idle branches."""

import ast
from collections.abc import Mapping
from typing import Any, TypeAlias

from byhand.algorithm.source import FunctionSource, cloned, names_in
from byhand.errors import TopicError

# Assignments that replace those with the same targets, or pieces of code with what replaces each.
Change: TypeAlias = str | Mapping[str, str]
Slips: TypeAlias = dict[str, Change]  # by id

PRESENT = object()  # stands for an input that is given, whatever its value
_UNKNOWN = object()


def names_used(change: Change) -> list[str]:
    """The names in a change."""
    pieces = [change] if isinstance(change, str) else [*change, *change.values()]
    return [name for piece in pieces for name in names_in(ast.parse(piece))]


def _piece(code: str) -> ast.AST:
    statement = ast.parse(code).body[0]
    return statement.value if isinstance(statement, ast.Expr) else statement


def _targets(node: ast.AST) -> str:
    return " = ".join(map(ast.unparse, node.targets)) + " =" if isinstance(node, ast.Assign) else ""


class _Replacer(ast.NodeTransformer):
    def __init__(self, change: Change) -> None:
        self.found: set[str] = set()
        self.new: dict[str, ast.AST]
        if isinstance(change, str):
            self.new = {_targets(statement): statement for statement in ast.parse(change).body}
        else:
            self.new = {ast.unparse(_piece(old)): _piece(new) for old, new in change.items()}
        self.kinds = set() if isinstance(change, str) else {type(_piece(old)) for old in change}

    def visit(self, node: ast.AST) -> Any:
        is_read = isinstance(node, ast.expr) and isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        if is_read or (isinstance(node, ast.stmt) and not isinstance(node, ast.Expr)):
            for old in (ast.unparse(node) if type(node) in self.kinds else "", _targets(node)):
                if old in self.new:
                    self.found.add(old)
                    new = cloned(self.new[old])
                    for part in ast.walk(new):
                        ast.copy_location(part, node)
                    return new
        return self.generic_visit(node)


def changed(source: FunctionSource, change: Change, name: str) -> FunctionSource:
    """The source with a change made wherever it fits, in the function and in the helpers that it calls."""
    source, replacer = cloned(source), _Replacer(change)
    for tree in (source.function, *source.needed([source.function])):
        replacer.generic_visit(tree)
    for old in replacer.new.keys() - replacer.found:
        function = source.function
        raise TopicError(
            f"{source.files[function.name]}, line {function.lineno}: {name} changes `{old}`, which "
            f"{function.name} does not hold. Name a whole expression, or the target of an assignment."
        )
    return source


def _decided(test: ast.expr, known: Mapping[str, object]) -> bool | ast.expr:
    """Whether a test holds or, if that depends on the numbers, what is left of it."""
    match test:
        case ast.BoolOp(operator, parts):
            settles = isinstance(operator, ast.Or)
            results = [_decided(part, known) for part in parts]
            left = [result for result in results if not isinstance(result, bool)]
            if settles in results or not left:
                return settles if settles in results else not settles
            return ast.copy_location(ast.BoolOp(operator, left), test) if len(left) > 1 else left[0]
        case ast.UnaryOp(ast.Not(), operand) if isinstance(result := _decided(operand, known), bool):
            return not result
        case ast.Name(name) if known.get(name, PRESENT) is not PRESENT:
            return bool(known[name])
        case ast.Compare(ast.Name(name), [ast.Is() | ast.IsNot() as how], [ast.Constant(None)]) if (
            name in known
        ):
            return (known[name] is None) == isinstance(how, ast.Is)
        case ast.Compare(ast.Name(name), [how], [other]) if known.get(name, PRESENT) is not PRESENT:
            value = _literal(other)
            if value is not _UNKNOWN and isinstance(how, ast.Eq | ast.NotEq):
                return bool(known[name] == value) == isinstance(how, ast.Eq)
            if value is not _UNKNOWN and isinstance(how, ast.In | ast.NotIn):
                return (known[name] in value) == isinstance(how, ast.In)
    return test


def _literal(node: ast.expr) -> Any:
    try:
        return ast.literal_eval(node)
    except ValueError:
        return _UNKNOWN


class _Pruner(ast.NodeTransformer):
    def __init__(self, known: Mapping[str, object]) -> None:
        self.known = dict(known)

    def block(self, statements: list[ast.stmt]) -> list[ast.stmt]:
        kept: list[ast.stmt] = []
        for node in statements:
            if isinstance(node, ast.If) and isinstance(holds := _decided(node.test, self.known), bool):
                kept += self.block(node.body if holds else node.orelse)
            elif isinstance(node, ast.If | ast.For | ast.While | ast.FunctionDef):
                kept.append(self._compound(node))
            else:
                kept.append(self.visit(node))
                for name in self.known.keys() & names_in(node, ast.Store):
                    self.known[name] = PRESENT
            if kept and isinstance(kept[-1], ast.Return | ast.Break | ast.Continue):
                break
        return kept

    def _compound(self, node: Any) -> Any:
        if isinstance(node, ast.If):
            node.test = self.visit(_decided(node.test, self.known))  # type: ignore[arg-type]
        elif isinstance(node, ast.For):
            node.iter = self.visit(node.iter)
        for name in names_in(node, ast.Store):  # it may or may not be set, so nothing is known of it
            self.known.pop(name, None)
        node.body = self.block(node.body) or [ast.copy_location(ast.Pass(), node)]
        if hasattr(node, "orelse"):
            node.orelse = self.block(node.orelse)
        return node

    def visit_IfExp(self, node: ast.IfExp) -> Any:
        holds = _decided(node.test, self.known)
        if isinstance(holds, bool):
            return self.visit(node.body if holds else node.orelse)
        node.test = holds
        return self.generic_visit(node)


def specialised(source: FunctionSource, known: Mapping[str, object]) -> FunctionSource:
    """The source without the branches that the conventions, and the inputs that are left out, rule out."""
    source = cloned(source)
    source.function.body = _Pruner(known).block(source.function.body)
    return source
