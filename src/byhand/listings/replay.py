"""A real run of a listing, with what each of its lines changed."""

import ast
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from byhand.algorithm.rewriting import code, subscripted
from byhand.checking.solution import Solution
from byhand.listings.events import Event, Replay
from byhand.listings.program import listing
from byhand.listings.running import execute

MOST_EVENTS = 2000  # of one loop; of a longer run, only the start is kept
LONGEST_VALUE = 200  # characters
ON_PAPER, OF_A_LOOP = 10, 5  # events
_CHANGING = {"append", "add", "extend", "insert", "update", "setdefault", "sort", "reverse", "clear"}
_CHANGING |= {"pop", "popleft", "appendleft", "remove", "discard"}


def _pieces(value: Any) -> Iterator[str]:
    if isinstance(value, float):
        yield repr(float(f"{value:.6g}"))
    elif isinstance(value, dict | list | tuple | set | frozenset) and value:
        opening, closing = "[]" if isinstance(value, list) else "()" if isinstance(value, tuple) else "{}"
        is_set = isinstance(value, set | frozenset)
        for place, item in enumerate(sorted(value, key=tidy) if is_set else value):
            yield ", " if place else opening
            yield from _pieces(item)
            if isinstance(value, dict):
                yield ": "
                yield from _pieces(value[item])
        yield closing
    else:
        text = repr(value)
        yield getattr(value, "__name__", type(value).__name__) if " at 0x" in text else text


def tidy(value: Any) -> str:
    """A value with six figures to each float, its sets in order, and no more than a line or two of it."""
    text = ""
    for piece in _pieces(value):
        text += piece
        if len(text) > LONGEST_VALUE:
            return text[:LONGEST_VALUE] + "…"
    return text


class _Reporting(ast.NodeTransformer):
    """After each statement, reports what it has set or changed."""

    def __init__(self, main: str) -> None:
        self.main = main
        self.loop = 0

    def _reports(self, targets: list[ast.expr], at: ast.stmt) -> list[ast.stmt]:
        reports: list[ast.stmt] = []
        for target in targets:
            name, indices = subscripted(target)
            if isinstance(target, ast.Tuple | ast.List):
                reports += self._reports(target.elts, at)
            elif name and name != "_":
                if any(isinstance(node, ast.Call) for index in indices for node in ast.walk(index)):
                    indices = []  # a call might not give the same twice
                subscripts = [f"({ast.unparse(index)})" for index in indices]
                value = name + "".join(f"[{subscript}]" for subscript in subscripts)
                reports += code(
                    f"_report({at.lineno}, {self.loop}, {name!r}, [{', '.join(subscripts)}], {value})", at
                )
        return reports

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.FunctionDef):
            return self.generic_visit(node) if node.name == self.main else node
        if isinstance(node, ast.For | ast.While):
            outer, self.loop = self.loop, self.loop or node.lineno
            self.generic_visit(node)
            node.body[:0] = self._reports([node.target], node) if isinstance(node, ast.For) else []
            self.loop = outer
            return node
        if not isinstance(node, ast.Assign | ast.AugAssign | ast.Expr | ast.Delete):
            return node if isinstance(node, ast.expr) else self.generic_visit(node)
        match node:
            case ast.Assign(targets):
                found = list(targets)
            case ast.AugAssign(target):
                found = [target]
            case ast.Delete(targets):
                found = [target.value for target in targets if isinstance(target, ast.Subscript)]
            case _:
                found = []
        match getattr(node, "value", None):
            case ast.Call(
                ast.Attribute(ast.Call(ast.Attribute(owner, method))) | ast.Attribute(owner, method)
            ):
                found += [owner] * (method in _CHANGING)
        return [node, *self._reports(found, node)]


def replay(solution: Solution) -> Replay:
    """Run the solution's listing. Values are Python's own, digit for digit, unless it has loops or lists."""
    written = listing(solution)
    tree = ast.parse(written.code)
    is_brief = any(isinstance(node, ast.For | ast.While | ast.comprehension) for node in ast.walk(tree))
    events: list[Event] = []
    counts: dict[int, int] = {}

    def report(line: int, loop: int, name: str, subscripts: list[Any], value: Any) -> None:
        counts[loop] = counts.get(loop, 0) + 1
        if not loop or counts[loop] <= MOST_EVENTS:
            name += "".join(f"[{tidy(s)[1:-1] if isinstance(s, tuple) else tidy(s)}]" for s in subscripts)
            events.append(Event(line, name, tidy(value) if is_brief else repr(value), loop))
        elif counts[loop] == MOST_EVENTS + 1:
            events.append(Event(loop, "…", "the loop runs on to its end", loop))

    reporting = ast.fix_missing_locations(_Reporting(solution.topic.solve.__name__).visit(tree))
    _, stdout = execute(reporting, _report=report)
    return Replay(written.code, (*events, Event(written.code.count("\n") + 1, "stdout", stdout)))


def abridged(run: Replay) -> Replay:
    """A replay for paper: the start of each loop, and no line that only types in or steps on a value."""
    lines, (*events, printed) = run.code.split("\n"), run.events
    if len(events) < ON_PAPER and not any(event.loop for event in events):
        return run
    worked = [
        event
        for event in events
        if not (line := lines[event.line - 1].strip()).startswith(("for ", "rounded = "))
        and line != f"{event.name} = {event.value}"
        and event.value not in ("{}", "[]", "set()", "None")
    ]
    kept: list[Event] = []
    for loop, group in groupby(worked, lambda event: event.loop):
        some, room = list(group), max(0, ON_PAPER - len(kept))
        room = min(room, OF_A_LOOP) if loop else room
        kept += some[:room]
        if len(some) > room and loop and room:
            kept.append(Event(loop, "…", "the rest of this loop", loop))
        elif len(some) > room and kept[-1].value != "and so on":
            kept.append(Event(some[room].line, "…", "and so on", loop))
    return Replay(run.code, (*kept, printed))
