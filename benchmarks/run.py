"""Times every command and its function: `python benchmarks/run.py [SECTION...]` prints Markdown tables.

Figures are ratios within one run. S is the CPU time of `python -c "import sympy"`, and the baseline is the
plain sympy and jinja2 program in peers.py.
"""

import compileall
import filecmp
import json
import random
import shlex
import statistics
import subprocess
import sys
import tempfile
from collections import deque
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from measure import call, process, table

import byhand

PRF = "precision-recall-f1"
EXAM_TOPICS = [PRF, "edit-distance", "naive-bayes", "softmax", "k-means"]
EXAMS = {f"questions on {PRF}": f"{PRF} --count 5", "mixed questions": " ".join(EXAM_TOPICS)}
FORMATS = ["text", "md", "tex", "html", "pdf", "docx"]
SCRATCH = tempfile.TemporaryDirectory()
HERE = Path(SCRATCH.name)


@cache
def unit():
    return process("-c", "import sympy", repeats=7).cpu


@cache
def peer(name):
    script = Path(__file__).with_name("peers.py")
    return max(float(subprocess.check_output([sys.executable, script, name])) for _ in range(2))


def command(line, *more, **options):
    return process("-m", "byhand", *shlex.split(line), *more, folder=HERE, **options)


def in_s(seconds):
    return f"{seconds / unit():.3g} S"


def with_memory(cost):
    return f"{in_s(cost.cpu)}, {cost.megabytes:.0f} MB"


def sheet(papers, output, format="pdf", exam=EXAMS["mixed questions"]):
    return f"sheet {exam} --variants {papers} --seed 1 --format {format} -o {output}"


def labels(rows):
    path, numbers = HERE / f"labels{rows}.csv", random.Random(0)
    block = "".join(f"{numbers.randint(0, 1)},{numbers.randint(0, 1)}\n" for _ in range(10_000))
    with path.open("w", encoding="utf-8") as file:
        file.writelines(["y_true,y_pred\n", *[block] * (rows // 10_000)])
    return path.name


def answers(folder):
    """The key with a third of its answers spoilt."""
    header, *rows = (HERE / folder / "teacher/key.csv").read_text(encoding="utf-8-sig").splitlines()
    numbers = random.Random(0)
    cells = [row.split(",") for row in rows]
    spoilt = [row[:2] + [cell if numbers.randrange(3) else "0.42" for cell in row[2:]] for row in cells]
    (HERE / f"{folder}.csv").write_text("\n".join([header, *map(",".join, spoilt)]), encoding="utf-8")
    return f"{folder}.csv"


def targets():
    def rows():
        bulk = f"generate {PRF} --difficulty hard --format md --count 100000 --seed 1"
        one, two = (command(f"{bulk} --jobs {jobs} -o bulk{jobs}.md") for jobs in (1, 2))
        rate = 100_000 / one.cpu / peer("baseline")
        yield "100,000 examples as Markdown", "40 × baseline, 150 MB", f"{rate:.1f} ×, {one.megabytes:.0f} MB"
        same = "same bytes" if filecmp.cmp(HERE / "bulk1.md", HERE / "bulk2.md", False) else "OTHER BYTES"
        yield (
            "The same with `--jobs 2`, by the clock",
            "1.7 × one job",
            f"{one.wall / two.wall:.2f} ×, {same}",
        )
        for name in filter(find_spec, ("handcalcs", "efficalc")):
            yield f"The same example by {name}", "", f"{peer(name) / peer('baseline'):.2f} × baseline"
        yield "One example", "1.5 S", in_s(command(f"solve {PRF} tp=6 fp=2 fn=4 tn=8", repeats=7).cpu)
        for line in ("--help", "list"):
            yield f"`{line}`", "0.5 S", in_s(command(line, repeats=7).cpu)
        for number, (name, exam) in enumerate(EXAMS.items()):
            class_, year = (command(sheet(n, f"exam{number}-{n}-{{run}}", exam=exam)) for n in (30, 1000))
            yield f"30 papers of 5 {name}, as PDF", "5 S", with_memory(class_)
            yield "1,000 such papers", "linear, 1 GB", with_memory(year)
            marking = command(f"mark exam{number}-1000-0 {answers(f'exam{number}-1000-0')}")
            yield "Marking them, with feedback", "30 S", with_memory(marking)
        moodle = command(f"export {PRF} --to moodle --variants 1000 --seed 1 -o pool.xml")
        yield "1,000 Moodle questions", "4 S", with_memory(moodle)
        yield "The site of all topics", "40 S", with_memory(command("site -o site{run}"))
        counting = command(f"solve confusion-matrix --data {labels(10_000_000)}")
        yield "Counts from 10 million rows", "25 S, 300 MB", with_memory(counting)

    table("Targets", ["Job", "Target", "Measured"], rows())


def jobs():
    """Each job as a command line and as a call."""
    for format in [*FORMATS, "json"]:
        yield (
            f"solve softmax --seed 1 --format {format}",
            lambda run, f=format: byhand.solve("softmax", seed=run).render(f),
        )
        yield (
            f"page k-means --seed 1 --format {format}",
            lambda run, f=format: byhand.page("k-means", seed=run).render(f),
        )
    for format in ("jsonl", "md", "text"):
        yield (
            f"generate bleu --count 1000 --seed 1 --format {format}",
            lambda run, f=format: deque(byhand.generate("bleu", count=1000, seed=run, format=f), 0),
        )
    for format in FORMATS:
        yield (
            sheet(30, f"{format}{{run}}", format),
            lambda run, f=format: byhand.sheet(
                EXAM_TOPICS, output=HERE / f"api-{f}{run}", count=1, variants=30, seed=run, format=f
            ),
        )
    for format in ("html", "pdf"):
        yield (
            f"mark pdf0 {answers('pdf0')} --format {format}",
            lambda _, f=format: byhand.mark(HERE / "pdf0", HERE / "pdf0.csv", format=f),
        )
    for system, file in (("moodle", "pool.xml"), ("canvas", "pool.zip"), ("anki", "pool.apkg")):
        yield (
            f"export {' '.join(EXAM_TOPICS)} --to {system} --variants 30 --seed 1 -o {file}",
            lambda _, name=file: byhand.export(EXAM_TOPICS, HERE / name, variants=30, seed=1),
        )
    yield "list", lambda _: byhand.list_topics()
    yield "show viterbi", lambda _: str(byhand.show("viterbi"))
    yield "new loan -o new{run}", lambda run: byhand.new("loan", folder=HERE / f"api-new{run}")
    yield "check new0/loan.py", lambda _: byhand.check(HERE / "new0/loan.py")
    yield "site -o every{run}", lambda run: byhand.site(output=HERE / f"api-site{run}")


def commands():
    def name(line):
        words = line.replace(" ".join(EXAM_TOPICS), "FIVE TOPICS").replace(" --seed 1", "")
        return f"`{words.partition(' -o ')[0]}`"

    rows = ((name(line), in_s(command(line).cpu), in_s(call(function))) for line, function in jobs())
    table("Commands and functions", ["Job", "Whole process", "Call, after imports"], rows)


def topics(count=200):
    def seconds(topic, difficulty):
        def make(run):
            deque(byhand.generate(topic, count=count, format="md", difficulty=difficulty, seed=run), 0)

        return call(make) / count

    times = {topic.id: [seconds(topic.id, d) for d in ("medium", "hard")] for topic in byhand.list_topics()}
    times["median"] = list(map(statistics.median, zip(*times.values(), strict=True)))
    rows = (
        (
            name,
            f"{1 / medium:.0f}",
            f"{1 / medium / peer('baseline'):.1f}",
            f"{medium * 1e3:.2f}",
            f"{hard * 1e3:.2f}",
        )
        for name, (medium, hard) in times.items()
    )
    table("Topics", ["Topic", "Examples a second", "× baseline", "ms at medium", "ms at hard"], rows)


def growth():
    numbers = random.Random(1)

    def decimals(count):
        return [numbers.randint(1, 999) / 1000 for _ in range(count)]

    def words(count):
        return " ".join(f"w{numbers.randrange(50)}" for _ in range(count))

    problems = {
        ("edit-distance", "cells", 1000): lambda n: {"source": "ab" * 50, "target": "ba" * (n // 200)},
        ("softmax", "logits", 100): lambda n: {"logits": decimals(n)},
        ("regression-errors", "rows", 200): lambda n: {"y_true": decimals(n), "y_pred": decimals(n)},
        ("roc-auc", "rows", 200): lambda n: {"y_true": [0, 1] * (n // 2), "scores": decimals(n)},
        ("bleu", "words", 20): lambda n: {"candidate": words(n), "references": [words(n)]},
        ("k-means", "points", 50): lambda n: {
            "points": [decimals(2) for _ in range(n)],
            "centres": [[0, 0], [1, 1]],
            "iterations": 2,
        },
        ("adam-step", "steps", 10): lambda n: {"theta": 1, "gradients": decimals(n), "learning_rate": 0.1},
    }

    def rows():
        for (topic, what, size), given in problems.items():
            cells = []
            for n in (size, 10 * size):
                (HERE / "given.json").write_text(json.dumps(given(n)), encoding="utf-8")
                cells.append(with_memory(command(f"solve {topic} --given given.json --format md")))
            yield f"{topic}, {size:,} {what}", *cells
        yield "sheet, 30 papers", *(with_memory(command(sheet(n, f"grow{n}-{{run}}"))) for n in (30, 300))

    table("Growth", ["Job", "At this size", "At ten times the size"], rows())


def refusals():
    lines = {
        "Two words of 20,000 letters": f"solve edit-distance source={'a' * 20_000} target={'b' * 20_000}",
        "`1e999999`": "solve softmax logits=1e999999,1",
        "A billion merges": "solve bpe words=hug:10 merges=1000000000",
        "A million places": "solve softmax --places 1000000",
        "A million papers": "sheet softmax --variants 1000000 -o refused",
        "Brackets 50,000 deep": f"solve softmax logits={'[' * 50_000}1{']' * 50_000}",
    }
    rows = ((name, with_memory(command(line, status=2))) for name, line in lines.items())
    table("Refusals", ["Input", "Refused in"], rows)


# A child's peak memory starts at its parent's, so the sections that report it come before those that call.
SECTIONS = {section.__name__: section for section in (targets, growth, refusals, topics, commands)}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - SECTIONS.keys():
        sys.exit(f"No section is called {unknown.pop()}. Choose from: {', '.join(SECTIONS)}")
    compileall.compile_dir(Path(byhand.__file__).parent, quiet=1)  # as pip does for an installed package
    print(f"S is {unit():.3f} s, and the baseline makes {peer('baseline'):.0f} examples a second.")
    for name in sys.argv[1:] or SECTIONS:
        SECTIONS[name]()
