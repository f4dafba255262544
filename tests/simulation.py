"""Simulated students, who sit real papers and are marked by `byhand.mark`.

Run this file for the figures in docs/marking.md. The students do their own arithmetic, in `decimal`.
"""

import csv
import math
import random
import sys
from collections import Counter, defaultdict
from decimal import ROUND_HALF_UP, Context, Decimal, localcontext
from functools import reduce
from pathlib import Path
from tempfile import TemporaryDirectory

import byhand
from byhand.catalogue import Catalogue
from byhand.exams.record import code_column
from byhand.maths.expression import Folded
from byhand.maths.numbers import is_whole
from byhand.questions.again import reproduced
from byhand.questions.results import exact_result, reworked

CATALOGUE = Catalogue()
FUNCTIONS = {
    "+": lambda *terms: sum(terms),
    "-": lambda a, b: a - b,
    "*": lambda *factors: reduce(lambda a, b: a * b, factors),
    "/": lambda a, b: a / b,
    "^": lambda a, b: a**b if b else Decimal(1),
    "negative": lambda a: -a,
    "sqrt": Decimal.sqrt,
    "exp": Decimal.exp,
    "ln": Decimal.ln,
    "log2": lambda a: a.ln() / Decimal(2).ln(),
    "log10": Decimal.log10,
    "tanh": lambda a: ((2 * a).exp() - 1) / ((2 * a).exp() + 1),
    "abs": abs,
    "floor": lambda a: Decimal(math.floor(a)),
    "min": lambda *values: min(values),
    "max": lambda *values: max(values),
}


def decimal(value):
    top, bottom = value.as_integer_ratio()
    return Decimal(int(top)) / Decimal(int(bottom))


def rounded(number, places):
    """As the paper's instruction says."""
    number = Context(30).plus(number)  # a calculator's own last digits
    if 0 < abs(number) < Decimal("0.01"):
        return Context(places, ROUND_HALF_UP).plus(number)
    return number.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)


def reworked_by_hand(trace, chance, places):
    """Each step's value, for a student who rounds each operation's result with some probability."""
    share, kept = chance.choice([0.3, 0.6, 1]), places + chance.choice([0, 0, 0, 1, 2])
    found, used = {}, {}

    def perhaps_rounded(number):
        return rounded(number, kept) if chance.random() < share else number

    def evaluated(shape, leaves):
        if shape is not None:
            operands = [evaluated(one, leaves) for one in shape[1:]]
            pairs = zip(shape[1:], operands, strict=True)
            return FUNCTIONS[shape[0]](*(x if one is None else perhaps_rounded(x) for one, x in pairs))
        leaf = next(leaves)
        if isinstance(leaf, Folded):
            return perhaps_rounded(evaluated(leaf.source.shape, iter(leaf.source.leaves)))
        return used[leaf.key] if leaf.key in used else decimal(leaf.value)

    for step in trace.work.steps:
        if step.expr is not None and step.label is None and not step.convention and math.isfinite(step.value):
            found[step.key] = evaluated(step.expr.shape, iter(step.expr.leaves))
            used[step.key] = perhaps_rounded(found[step.key])
    return found


def answers_from(question, trace, chance=None):
    """A row of answers from a working. With a `chance`, the student rounds on the way."""
    places = question.rounding.places

    def written(name):
        target = trace.target(name)
        if target is None or target.value is None:
            return result.key if (result := exact_result(trace, name, question.rounding)) else ""
        if is_whole(target.value) or not math.isfinite(target.value):
            return str(target.value)
        return f"{rounded(values.get(target.quantity.key, decimal(target.value)), places):f}"

    with localcontext(prec=60):
        values = reworked_by_hand(trace, chance, places) if chance else {}
        return {
            question.column(part): "; ".join(written(box.name) for box in part.boxes)
            for part in question.parts
        }


def guessed(question, chance):
    """Any label, and any number of about the right size."""

    def guess(box):
        if not box.right.numbers:
            return chance.choice(box.choices or "abcde")
        size = 10 ** math.ceil(math.log10(abs(float(box.right.key)) or 1))
        return (
            f"{chance.uniform(0, size):.4g}"
            if "." in box.right.key
            else str(chance.randint(0, max(9, int(size))))
        )

    return {question.column(part): "; ".join(map(guess, part.boxes)) for part in question.parts}


def marked(sheet, rows, **settings):
    """The marks of rows of answers, each with its paper's code, in the order of the rows."""
    header = [*sheet.record.columns(), code_column(sheet.record.code)]
    with (path := sheet.folder / "simulated.csv").open("w", newline="", encoding="utf-8") as stream:
        writer = csv.DictWriter(stream, header)
        writer.writeheader()
        writer.writerows({"paper": code, "student": f"s{n}", **row} for n, (code, row) in enumerate(rows))
    result = byhand.mark(sheet.folder, path, feedback=False, format="text", **settings)
    return sorted(result.papers, key=lambda paper: paper.row), result.notices


def lost(paper):
    return sum(part.marks != part.out_of for part in paper.parts)


def sit(topic, folder, papers, difficulty="medium", seed=1):
    """Each kind of student's marked papers, on an exam of one question. They are (what was done, marks)."""
    sheet = byhand.sheet(topic, folder, format="text", seed=seed, variants=papers, difficulty=difficulty)
    chance, rows = random.Random(seed), []
    for paper, neighbour in zip(
        sheet.record.papers, (*sheet.record.papers[1:], sheet.record.papers[0]), strict=True
    ):
        (question,) = paper.questions
        trace = reproduced(question, CATALOGUE.get(topic))
        rows += [("faultless", None, paper.code, answers_from(question, trace, chance)) for _ in range(5)]
        for slip in question.slips:
            mistaken = reworked(trace.problem, slip=slip.id)
            rows.append(("slip", slip.wording, paper.code, answers_from(question, mistaken, chance)))
        rows += [("guesser", None, paper.code, guessed(question, chance)) for _ in range(3)]
        rows.append(("copier", None, paper.code, neighbour.key()))
    results, _ = marked(sheet, [(code, row) for *_, code, row in rows])
    by_kind = defaultdict(list)
    for (kind, slip, *_), result in zip(rows, results, strict=True):
        by_kind[kind].append((slip, result))
    return by_kind, sheet


def number_parts(sheet, results):
    """The marked parts whose answers are numbers. A label can be guessed as often as it has few rivals."""
    questions = sheet.record.papers[0].questions
    columns = {one.column(part) for one in questions for part in one.parts if part.kind == "number"}
    return [part for _, paper in results for part in paper.parts if part.column in columns]


def share(parts):
    return float(sum(part.marks or 0 for part in parts) / (sum(part.out_of for part in parts) or 1))


def misnamed(slip, paper):
    """Whether the student is told as a fact of a slip that they did not make."""
    return any(part.outcome.certain and part.outcome.slip != slip for part in paper.parts)


def copied_share(exam, folder, seed):
    """The share of the written marks that a neighbour's key earns, and how many such scripts are reported."""
    sheet = byhand.sheet(exam, folder, format="text", seed=seed)
    papers = sheet.record.papers
    results, notices = marked(sheet, [(paper.code, papers[n - 1].key()) for n, paper in enumerate(papers)])
    written = {one.column(part) for one in papers[0].questions for part in one.parts if not part.options}
    parts = [part for paper in results for part in paper.parts if part.column in written]
    return share(parts), "".join(notices).count(" fits "), len(papers)


def main(papers=10):
    counts, parts = Counter(), defaultdict(list)
    for topic in sys.argv[1:] or CATALOGUE.all():
        for difficulty in ("easy", "medium", "hard"):
            with TemporaryDirectory() as folder:
                students, sheet = sit(topic, Path(folder), papers, difficulty)
            own = Counter(
                {
                    "faultless students": len(students["faultless"]),
                    "  who lose a mark": sum(lost(paper) > 0 for _, paper in students["faultless"]),
                    "students with one slip": len(students["slip"]),
                    "  who lose more than one part": sum(lost(paper) > 1 for _, paper in students["slip"]),
                    "  who lose nothing": sum(not lost(paper) for _, paper in students["slip"]),
                    "  who are told of another as a fact": sum(misnamed(*pair) for pair in students["slip"]),
                    "exams with a poor problem": any("Rounding" in notice for notice in sheet.notices),
                }
            )
            counts.update(own)
            if faults := {what.strip(): n for what, n in own.items() if n and what[0] in " e"}:
                print(topic, difficulty, faults, file=sys.stderr)
            for kind in ("guesser", "copier"):
                parts[kind] += number_parts(sheet, students[kind])
    for what, count in counts.items():
        print(f"{what}: {count:,}")
    for kind, some in parts.items():
        print(f"a {kind}'s share of the marks for numbers: {share(some):.1%}")
    for name in () if sys.argv[1:] else ("nlp-midterm", "ml-final"):
        with TemporaryDirectory() as folder:
            earned, reported, size = copied_share(
                Path(__file__).parents[1] / f"examples/{name}.toml", folder, 1
            )
        print(f"{name}: a neighbour's key earns {earned:.1%} of written marks; {reported} of {size} reported")


if __name__ == "__main__":
    main()
