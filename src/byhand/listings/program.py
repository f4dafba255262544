"""A solution as a program: the inputs under their own names, the algorithm, and the RESULT line."""

import ast
from copy import deepcopy
from typing import Any, NamedTuple

from byhand.algorithm.rewriting import answers_in, code, names_set, returns_in
from byhand.algorithm.solver import Finished
from byhand.algorithm.source import FunctionSource, names_in, text_of
from byhand.checking.solution import Solution
from byhand.listings.library import matches
from byhand.listings.running import execute, is_small, python_literal, result_line, rounding, transcript
from byhand.maths.numbers import as_float
from byhand.trace.answers import AnyOrder, flattened
from byhand.trace.steps import label_of

LONGEST_LINE = 100


class Program(NamedTuple):
    """`answers` is Python for a dict of the answers, before they are rounded."""

    imports: str
    inputs: str
    algorithm: str
    answers: str

    @property
    def code(self) -> str:
        """The whole program."""
        gap = "\n\n" if "\n " in self.algorithm else "\n"
        return f"{self.imports}\n\n{self.inputs}{gap}{self.algorithm}".strip("\n")

    def gives(self, solution: Solution) -> bool:
        """Whether a run of it, in floats, reaches this solution's answers."""
        variables, _ = execute(f"{self.code}\n_answers = {self.answers}")
        return "_answers" in variables and matches(solution.trace.answers, variables["_answers"])


class _Guarded(ast.NodeTransformer):
    """Writes out the convention for a zero denominator."""

    def __init__(self, convention: object) -> None:
        self.otherwise = "float('nan')" if convention == "undefined" else f"{convention}.0"

    def visit_BinOp(self, node: ast.BinOp) -> Any:
        self.generic_visit(node)
        if not isinstance(node.op, ast.Div) or isinstance(node.right, ast.Constant):
            return node
        return code(f"X if BOTTOM else {self.otherwise}", node, X=node, BOTTOM=node.right)[0].value


class _Tied(ast.NodeTransformer):
    """Rounds what a choice compares, so that the error in a float does not break an exact tie."""

    def visit_keyword(self, node: ast.keyword) -> Any:
        if node.arg == "key" and isinstance(node.value, ast.Lambda):
            node.value.body = code("float(format(X, '.12g'))", node, X=node.value.body)[0].value
        elif node.arg == "key":
            node.value = code("lambda item: float(format(KEY(item), '.12g'))", node, KEY=node.value)[0].value
        return node

    def visit_Call(self, node: ast.Call) -> Any:
        if isinstance(node.func, ast.Name) and node.func.id in ("max", "min"):
            node.keywords = list(map(self.visit_keyword, node.keywords))
        for child in (node.func, *node.args):
            self.visit(child)
        return node


def _rounded(variable: str, answers: list[Any], places: int, small: bool, depth: int = 0) -> str:
    """Python that rounds each number in an answer, however long that is. `answers` are alike in shape."""
    first, item = answers[0], ("x", "y", "z", "w")[min(depth, 3)]
    steps = [step for _, step in flattened(answers)]
    if isinstance(first, AnyOrder):
        of_sets = any(getattr(step, "members", None) is not None for step in steps)
        return f"sorted(map(sorted, {variable}))" if of_sets else f"sorted({variable})"
    if all(label_of(step) is not None for step in steps):
        return variable
    if not isinstance(first, list | dict):
        return (
            variable
            if any(label_of(step) is not None for step in steps)
            else rounding(variable, places, small=small)
        )
    members = [m for answer in answers for m in (answer.values() if isinstance(answer, dict) else answer)]
    if len({type(member) for member in members}) > 1:
        return variable
    inner = _rounded(item, members, places, small, depth + 1)
    if isinstance(first, dict):
        return f"{{name: {inner} for name, {item} in {variable}.items()}}"
    return f"[{inner} for {item} in {variable}]"


def _result(name: str, variable: str, solution: Solution) -> str:
    answer, places = solution.trace.answers[name], solution.style.places
    steps = [step for _, step in flattened(answer) if label_of(step) is None and is_small(step)]
    if isinstance(answer, list | dict):  # one small entry is no reason to show the others differently
        steps = [step for step in steps if not round(as_float(step.value), places)]
    declared = solution.topic.variables.get(name) or solution.topic.variables.get(f"new_{name}")
    return _rounded(variable, [answer], places, bool(steps or (declared and declared.small)))


def _set_before_use(function: ast.FunctionDef) -> set[str]:
    """The names that the function sets without having read them."""
    seen: set[str] = set()
    found: set[str] = set()
    for statement in function.body:
        seen.update(names_in(statement, ast.Load))
        if isinstance(statement, ast.Assign):
            found.update(set(names_set(statement)) - seen)
    return found


def _inlined(function: ast.FunctionDef) -> tuple[str, dict[str, str]] | None:
    """A function's body without its `def`, and the variable that holds each answer, if it can stand so."""
    *body, last = function.body
    is_bound = any(isinstance(node, ast.Nonlocal) for node in ast.walk(function))
    if list(returns_in(function)) != [last] or is_bound or function.name in names_in(function):
        return None
    lines, variables = [text_of(body)] * bool(body), {}
    for name, item in answers_in(vars(last)["value"]).items():
        variables[name] = item.id if isinstance(item, ast.Name) else name
        lines += [] if isinstance(item, ast.Name) else [f"{name} = {ast.unparse(item)}"]
    return "\n".join(lines), variables


def _called(source: FunctionSource, finished: Finished) -> tuple[str, dict[str, str]]:
    """The same for a function that keeps its `def`, and is called."""
    function, names = source.function, list(finished.answers)
    arguments = [a.arg for a in function.args.args] + [f"{a.arg}={a.arg}" for a in function.args.kwonlyargs]
    is_dict = len(names) > 1 and any(isinstance(node.value, ast.Dict) for node in returns_in(function))
    call = f"{function.name}({', '.join(arguments)})" + ".values()" * is_dict
    return f"{text_of([function])}\n\n{', '.join(names)} = {call}", {name: name for name in names}


def _imports(statements: list[ast.stmt]) -> str:
    by_module: dict[str, list[str]] = {}
    for node in statements:
        if isinstance(node, ast.ImportFrom):
            by_module.setdefault(node.module or "", []).append(ast.unparse(node.names[0]))
    lines = sorted(ast.unparse(node) for node in statements if isinstance(node, ast.Import))
    lines += [f"from {module} import {', '.join(sorted(by_module[module]))}" for module in sorted(by_module)]
    return "\n".join(lines)


def _ending(results: list[str]) -> str:
    if len(line := result_line(results)) <= LONGEST_LINE or len(results) == 1:
        return line
    return "\n".join(
        ["rounded = (", *(f"    {result}," for result in results), ")", result_line(["rounded"])]
    )


def _written(solution: Solution, finished: Finished, *changes: ast.NodeTransformer) -> Program:
    source, problem = deepcopy(finished.variant.source), solution.problem
    function = source.function
    needed = source.needed([function])
    for change in changes:
        for tree in (function, *needed):
            change.visit(tree)
    inlined = _inlined(function)
    main, variables = inlined or _called(source, finished)
    read = set(names_in(function, ast.Load)) - _set_before_use(function) if inlined else source.parameters
    known = dict.fromkeys(problem.topic.inputs) | problem.given | problem.conventions
    helpers = [text_of([node]) for node in needed if not isinstance(node, ast.Import | ast.ImportFrom)]
    ending = _ending([_result(name, variable, solution) for name, variable in variables.items()])
    return Program(
        _imports(needed),
        "\n".join(f"{name} = {python_literal(known[name])}" for name in source.parameters if name in read),
        "\n\n".join([*helpers, f"{main}\n{ending}".lstrip("\n")]),
        "{" + ", ".join(f"{name!r}: {variable}" for name, variable in variables.items()) + "}",
    )


def listing(solution: Solution) -> Program:
    """The topic's own function, under this problem's conventions. A `work.step` topic gets a transcript."""
    work = solution.trace.work
    if not isinstance(work.review, Finished):
        return Program(*transcript(solution))
    changes = [_Guarded(solution.problem.conventions.get("zero_division"))] * work.divided_by_zero
    written = _written(solution, work.review, *changes)
    if any(step.tied for step in work.steps) and not written.gives(solution):
        return _written(solution, work.review, *changes, _Tied())
    return written
