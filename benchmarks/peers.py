"""The same worked example by other means: `python benchmarks/peers.py NAME` prints examples a CPU second.

Imports are left out of the time. None of these checks what it prints.
"""

import random
import sys
import time


def baseline():
    """The obvious program: sympy substitutes and prints, and one jinja2 template lays the steps out."""
    import jinja2
    import sympy

    counts = tp, fp, fn, tn = sympy.symbols("TP FP FN TN")
    measures = {
        "P": tp / (tp + fp),
        "R": tp / (tp + fn),
        "F_1": 2 * tp / (2 * tp + fp + fn),
        "A": (tp + tn) / (tp + fp + fn + tn),
    }
    in_symbols = {name: sympy.latex(measure) for name, measure in measures.items()}
    page = jinja2.Template(
        "**Given** {{ numbers }}\n{% for name, formula, filled, result in lines %}"
        "#### Step {{ loop.index }}\n$${{ name }}={{ formula }}={{ filled }}={{ result }}$$\n{% endfor %}"
    )

    def write(*drawn):
        numbers = {count: sympy.Rational(number) for count, number in zip(counts, drawn, strict=True)}
        lines = []
        for name, measure in measures.items():
            result = float(measure.subs(numbers))
            with sympy.evaluate(False):
                filled = sympy.latex(measure.subs(numbers))
            lines.append((name, in_symbols[name], filled, f"{result:.6f}"))
        return page.render(numbers=numbers, lines=lines)

    return write


def handcalcs():
    from handcalcs.decorator import handcalc

    @handcalc(precision=6)
    def write(TP, FP, FN, TN):
        P = TP / (TP + FP)
        R = TP / (TP + FN)
        F_1 = 2 * TP / (2 * TP + FP + FN)
        A = (TP + TN) / (TP + FP + FN + TN)
        return P, R, F_1, A

    return write


def efficalc():
    from efficalc import Calculation, Input
    from efficalc.report_builder import ReportBuilder

    def write(*drawn):
        def calculation():
            tp, fp, fn, tn = map(Input, ("TP", "FP", "FN", "TN"), drawn)
            Calculation("P", tp / (tp + fp))
            Calculation("R", tp / (tp + fn))
            Calculation("F_1", 2 * tp / (2 * tp + fp + fn))
            Calculation("A", (tp + tn) / (tp + fp + fn + tn))

        return ReportBuilder(calculation).get_html_as_str()

    return write


def rate(write, seconds=2.0):
    numbers = random.Random(0)
    made, start = 0, time.process_time()
    while (spent := time.process_time() - start) < seconds:
        write(*(numbers.randint(1, 60) for _ in range(4)))
        made += 1
    return made / spent


if __name__ == "__main__":
    print(rate({"baseline": baseline, "handcalcs": handcalcs, "efficalc": efficalc}[sys.argv[1]]()))
