"""Compiles a plain function so that its assignments are recorded, as pytest rewrites `assert`.

`v[t, s] = x * y` becomes `_recorder.store("v", (), v, ((t, s),), x * y)`.
"""

import ast
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any

from byhand.algorithm.arithmetic import PLAIN, TRACED, exact
from byhand.algorithm.source import FunctionSource, cloned, names_in
from byhand.errors import InputError
from byhand.maths.expression import folded
from byhand.trace.topic import Variable

MOST_PASSES = 100_000  # of one loop


class _Filler(ast.NodeTransformer):
    def __init__(self, pieces: Mapping[str, ast.AST]) -> None:
        self.pieces = pieces

    def visit_Name(self, node: ast.Name) -> ast.AST:
        return self.pieces.get(node.id, node)


def code(template: str, at: ast.AST, **pieces: ast.AST) -> list[Any]:
    """Statements from a template whose capital names stand for pieces of syntax, on the line of `at`."""
    tree = ast.parse(template)
    for node in ast.walk(tree):
        ast.copy_location(node, at)
    return list((_Filler(pieces).visit(tree) if pieces else tree).body)


def _call(template: str, at: ast.AST, **pieces: ast.AST) -> Any:
    return code(template, at, **pieces)[0].value


def subscripted(target: ast.expr) -> tuple[str | None, list[ast.expr]]:
    """The name that `d[i][j]` starts with, and its subscripts."""
    indices: list[ast.expr] = []
    while isinstance(target, ast.Subscript) and not isinstance(target.slice, ast.Slice):
        indices.insert(0, target.slice)
        target = target.value
    return target.id if isinstance(target, ast.Name) else None, indices


def names_set(tree: ast.AST) -> Iterator[str]:
    """The names that some code assigns to, whole or in part, outside its comprehensions."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Assign | ast.AugAssign | ast.For):
            for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                yield from filter(None, (subscripted(part)[0] for part in getattr(target, "elts", [target])))


def returns_in(tree: ast.AST) -> Iterator[ast.Return]:
    """A function's own `return` statements, without those of the functions inside it."""
    for node in ast.iter_child_nodes(tree):
        if isinstance(node, ast.Return):
            yield node
        elif not isinstance(node, ast.FunctionDef):
            yield from returns_in(node)


def answers_in(returned: ast.expr) -> dict[str, ast.expr]:
    """What a `return` gives, by name: `return a, b`, or `return {"a": x}`."""
    if isinstance(returned, ast.Dict) and all(isinstance(key, ast.Constant) for key in returned.keys):
        return {
            str(vars(key)["value"]): item for key, item in zip(returned.keys, returned.values, strict=True)
        }
    items = returned.elts if isinstance(returned, ast.Tuple) else [returned]
    return {
        item.id if isinstance(item, ast.Name) else "result" + f"_{place}" * (len(items) > 1): item
        for place, item in enumerate(items, 1)
    }


def _endless() -> None:
    raise InputError(f"A loop has not ended after {MOST_PASSES:,} passes. Use a smaller problem.")


class _Bounded(ast.NodeTransformer):
    """Counts the passes of each loop in `_pass1`, `_pass2` and so on, by depth. A slip may never settle."""

    def __init__(self) -> None:
        self.loops: list[ast.For | ast.While] = []

    def visit_For(self, node: ast.For | ast.While) -> list[ast.stmt]:
        rest, node.orelse = node.orelse, []
        self.loops.append(node)
        counter = f"_pass{len(self.loops)}"
        self.generic_visit(node)
        self.loops.pop()
        node.orelse = self.generic_visit(ast.Module(rest, [])).body  # type: ignore[attr-defined]
        node.body[:0] = code(f"{counter} += 1\nif {counter} > {MOST_PASSES}: _endless()", node)
        return [*code(f"{counter} = 0", node), node]

    visit_While = visit_For

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        outer, self.loops = self.loops, []
        self.generic_visit(node)
        self.loops = outer
        return node


class _Exact(ast.NodeTransformer):
    """Keeps floats out: `0.1` is a tenth, and `len(a) / len(b)` is a fraction."""

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        return _call("_exact(X)", node, X=node) if isinstance(node.value, float) else node

    def visit_BinOp(self, node: ast.BinOp | ast.AugAssign) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.op, ast.Div | ast.Pow):
            side = "right" if isinstance(node, ast.BinOp) else "value"
            setattr(node, side, _call("_exact(X)", node, X=getattr(node, side)))
        return node

    visit_AugAssign = visit_BinOp

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if isinstance(node.func, ast.Name) and node.func.id in ("float", "int"):
            node.func.id = f"_{node.func.id}"
        return self.generic_visit(node)


def _with_folded(value: ast.expr, piece: str) -> Any:
    wanted = ast.unparse(ast.parse(piece))

    class Folder(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> Any:
            is_piece = isinstance(node, ast.expr) and ast.unparse(node) == wanted
            return _call("_folded(_exact(X))", node, X=node) if is_piece else self.generic_visit(node)

    return Folder().visit(cloned(value))


def _results(value: ast.expr, variable: Variable) -> ast.expr:
    """A value whose single results are ready to record. In a comprehension, they are its elements."""
    match value:
        case ast.ListComp() | ast.SetComp():
            value.elt = _results(value.elt, variable)
        case ast.DictComp():
            value.value = _results(value.value, variable)
        case ast.IfExp():
            value.body, value.orelse = _results(value.body, variable), _results(value.orelse, variable)
        case ast.Call(ast.Name("max" | "min" as best), [items], [ast.keyword("key", key)]):
            value = _call(f"_recorder.contest({best!r}, ITEMS, KEY)", value, ITEMS=items, KEY=key)
        case _ if variable.fold:
            value = _with_folded(value, variable.fold)
        case _ if variable.via and ast.dump(via := _with_folded(value, variable.via)) != ast.dump(value):
            value = _call("_recorder.by_way_of(X, VIA)", value, X=value, VIA=via)
    return value


class _Recording(_Bounded):
    def __init__(self, source: FunctionSource, variables: Mapping[str, Variable], watches: bool) -> None:
        super().__init__()
        self.main, self.variables, self.watches = source.function, variables, watches
        self.within: list[ast.FunctionDef] = []
        self.temporaries = 0

    def _family(self, name: str | None) -> str | None:
        return next((family for family in (f"new_{name}", name) if family in self.variables), None)

    def _passes(self, counted: Callable[[ast.For | ast.While], object]) -> str:
        """The start of a step's index: which pass this is, of each loop that would repeat its key."""
        passes = ""
        for depth, loop in enumerate(self.loops, 1):
            if counted(loop):
                target = getattr(loop, "target", None)
                name = target.id if isinstance(target, ast.Name) else None
                passes += f"_recorder.pass_name(_pass{depth}, {name}), "
        return f"({passes})"

    def _temporary(self) -> str:
        self.temporaries += 1
        return f"_value{self.temporaries}"

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        self.within.append(node)
        super().visit_FunctionDef(node)
        self.within.pop()
        return node

    def visit_For(self, node: ast.For | ast.While) -> list[ast.stmt]:
        names = tuple(dict.fromkeys(names_set(node)))
        statements = super().visit_For(node)
        if self.watches and not self.loops and self.within == [self.main]:
            (watched,) = code(f"try: pass\nfinally: _recorder.passed({names}, locals())", node)
            watched.body, node.body = node.body, [watched]
        return statements

    visit_While = visit_For

    def visit_Return(self, node: ast.Return) -> Any:
        if self.within != [self.main] or node.value is None:
            return node
        names = tuple(answers_in(node.value))
        is_several = isinstance(node.value, ast.Tuple) or list(answers_in(node.value).values()) != [
            node.value
        ]
        return code(f"return _recorder.returned(X, {names}, {is_several}, locals())", node, X=node.value)

    def visit_Expr(self, node: ast.Expr) -> Any:
        match node.value:
            case ast.Call(ast.Attribute(ast.Name(name), "append"), [item]) if family := self._family(name):
                passes = self._passes(lambda loop: name in names_in(loop, ast.Store))
                record = f"{name}.append(_recorder.record({family!r}, (*{passes}, len({name}) + 1), X))"
                return code(record, node, X=_results(item, self.variables[family]))
        return node

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        if not self._family(subscripted(node.target)[0]):
            return node
        return [node, *self._assigned([node.target], _call(ast.unparse(node.target), node), node)]

    def visit_Assign(self, node: ast.Assign) -> Any:
        if not any(self._family(name) for target in node.targets for name in names_in(target)):
            return node
        match node:
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(items)) if len(targets) == len(items):
                held = [self._temporary() for _ in items]
                pairs = list(zip(held, targets, items, strict=True))
                statements = [
                    code(f"{name} = X", node, X=self._prepared([target], item))[0]
                    for name, target, item in pairs
                ]
                for name, target, item in pairs:
                    statements += self._stored([target], name, item, node)
                return statements
        return self._assigned(node.targets, node.value, node)

    def _prepared(self, targets: list[ast.expr], value: ast.expr) -> ast.expr:
        families = [family for target in targets if (family := self._family(subscripted(target)[0]))]
        return _results(value, self.variables[families[0]]) if families else value

    def _assigned(self, targets: list[ast.expr], value: ast.expr, at: ast.stmt) -> list[ast.stmt]:
        held = self._temporary()
        return code(f"{held} = X", at, X=self._prepared(targets, value)) + self._stored(
            targets, held, value, at
        )

    def _stored(self, targets: list[ast.expr], held: str, value: ast.expr, at: ast.stmt) -> list[ast.stmt]:
        """Statements that record what `held` holds, and put it in the targets."""
        # A list under a second name, or one such as `[0] * n`, holds no new results.
        is_item = isinstance(value, ast.Subscript) and not isinstance(value.slice, ast.Slice)
        how = "single" if is_item or isinstance(value, ast.Name | ast.BinOp) else "record"
        recorded: list[ast.stmt] = []
        plain: list[ast.stmt] = []
        for target in targets:
            name, indices = subscripted(target)
            family = self._family(name)
            if isinstance(target, ast.Tuple) and not any(isinstance(t, ast.Starred) for t in target.elts):
                parts = [self._temporary() for _ in target.elts]
                plain += code(f"{', '.join(parts)}, = {held}", at)
                for part, inner in zip(parts, target.elts, strict=True):
                    plain += self._stored([inner], part, value, at)
            elif not family:
                plain += code(f"X = {held}", at, X=target)
            elif not indices:
                is_recursive = self.within[-1].name in names_in(self.within[-1])
                passes = f"(_recorder.turn({family!r}),)" if is_recursive else self._passes(lambda _: True)
                recorded += code(f"{name} = {held} = _recorder.{how}({family!r}, {passes}, {held})", at)
            else:
                passes = self._passes(lambda loop, at=indices: not _steers(loop, at))  # type: ignore[misc]
                store = f"_recorder.store(_recorder.{how}, {family!r}, {passes}, {name}, INDICES, {held})"
                recorded += code(f"{held} = {store}", at, INDICES=ast.Tuple(indices, ast.Load()))
        return recorded + plain


def _steers(loop: ast.For | ast.While, indices: Collection[ast.expr]) -> bool:
    """Whether a loop's own variable stands in these subscripts, and so tells its passes apart."""
    own = names_in(loop.target) if isinstance(loop, ast.For) else []
    return any(name in own for index in indices for name in names_in(index))


def _run(source: FunctionSource, statements: list[ast.stmt], builtins: Mapping[str, Any]) -> dict[str, Any]:
    module = ast.fix_missing_locations(ast.Module(statements, []))
    scope = {"__builtins__": builtins, "_exact": exact, "_folded": folded, "_endless": _endless}
    exec(compile(module, source.files[source.function.name], "exec"), scope)
    return scope


def plain(source: FunctionSource) -> Callable[..., Any]:
    """The function as it is written, for floats, but with no endless loop."""
    trees = cloned([*source.needed([source.function]), source.function])
    function: Callable[..., Any] = _run(source, list(map(_Bounded().visit, trees)), PLAIN)[
        source.function.name
    ]
    return function


def recording(
    source: FunctionSource, variables: Mapping[str, Variable], *, watches: bool, in_helpers: bool
) -> Callable[[Any], Callable[..., Any]]:
    """What makes the function for one recorder. With `watches`, it reports each pass of its outer loops."""
    source = cloned(source)
    needed, rewriter = source.needed([source.function]), _Recording(source, variables, watches)
    helpers = [
        (rewriter if in_helpers else _Bounded()).visit(n) for n in needed if isinstance(n, ast.FunctionDef)
    ]
    (maker,) = code(f"def _make(_recorder): return {source.function.name}", source.function)
    maker.body[:0] = [*helpers, rewriter.visit(source.function)]
    others = [node for node in needed if not isinstance(node, ast.FunctionDef)]
    scope = _run(source, list(map(_Exact().visit, [*others, maker])), TRACED)
    make: Callable[[Any], Callable[..., Any]] = scope["_make"]
    return make
