"""How much work a problem is: the keys that are pressed to reach what a paper asks for."""

from byhand.checking.solution import Solution
from byhand.maths.expression import named_leaves


def keystrokes(solution: Solution) -> int:
    """One for each character that is typed into a calculator, and one for each `=`. A choice costs only the
    candidates that are still to be worked out, and a count costs its digits.
    """
    trace = solution.trace
    needed = {part.quantity.key for part in trace.asked()}
    pressed = 0
    for step in reversed(trace.work.steps):
        line = solution.lines[step.key]
        if step.key not in needed and step.expr is not None and step.label is None:
            continue
        if step.expr is None:
            pressed += len(line.shown or "")
            continue
        needed.update(quantity.key for quantity in named_leaves(step.expr))
        is_read_off = all(expr.shape is None for expr in (step.candidates or {"": step.expr}).values())
        if line.substitution and not is_read_off:
            pressed += (
                len(line.substitution.text.replace(" ", "").removeprefix("max").removeprefix("min")) + 1
            )
    return pressed
