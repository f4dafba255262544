"""The conformance suite, which every topic must pass: `check`."""

import os
import subprocess
import sys
import traceback
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from byhand import writers
from byhand.algorithm.solver import Finished
from byhand.catalogue import Catalogue, TopicPaths
from byhand.chance import DIFFICULTIES
from byhand.checking.solution import Solution, checked
from byhand.documents.data import encode, solution_data
from byhand.documents.page import single, study_page
from byhand.errors import ByhandError, CheckError, InputError, TopicError
from byhand.listings.library import run_library
from byhand.listings.program import listing
from byhand.maths.numbers import as_float
from byhand.maths.numerals import Style
from byhand.readback.effort import keystrokes
from byhand.readback.formulas import tried_formulas
from byhand.readback.numbers import read_answers, read_givens, read_lines
from byhand.sampling import Sampler, harmless_slips, slipped
from byhand.topic_errors import guarded
from byhand.trace.problem import pose
from byhand.trace.run import Trace
from byhand.trace.topic import Topic

MOST_DRAWS = 100_000
MOST_FAILURES = 5
_SLACK = 1e-9  # given probabilities need sum to 1 only as nearly as floats do
_BY_HAND = Style(4, 4)
_STYLES = (Style(), Style(2, 3, fractions=True, decimal_comma=True))


@dataclass
class Level:
    """What the draws at one difficulty were like."""

    draws: int = 0
    repeats: int = 0
    ranges: dict[str, tuple[float, float]] = field(default_factory=dict)  # each answer's least and greatest
    coinciding: Counter[str] = field(default_factory=Counter)  # draws in which each slip changed nothing
    keystrokes: list[int] = field(default_factory=list)  # the effort of each draw
    steps: Counter[int] = field(default_factory=Counter)  # draws with each number of steps


@dataclass
class Report:
    """How a topic fared. It passes if `failures` is empty. `skipped` names what could not be tried.

    `formulas` says of each general formula whether it could be evaluated against the working.
    """

    topic: str
    levels: dict[str, Level] = field(default_factory=dict)
    failures: list[str] = field(default_factory=list)
    skipped: set[str] = field(default_factory=set)
    formulas: dict[str, bool] = field(default_factory=dict)


def _require(condition: object, fault: str) -> None:
    if not condition:
        raise CheckError(fault)


@contextmanager
def _recorded(report: Report, occasion: str) -> Iterator[None]:
    try:
        yield
    except TopicError:
        raise
    except ByhandError as error:
        report.failures.append(f"{occasion}: {error}")
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        engine = Path(__file__).parents[1]
        own = [
            f for f in frames if "topics" in Path(f.filename).parts or engine not in Path(f.filename).parents
        ]
        frame = next(
            (f for f in reversed(own) if "lib" not in map(str.lower, Path(f.filename).parts)), frames[-1]
        )
        place = f"{Path(frame.filename).name}, line {frame.lineno}"
        report.failures.append(f"{occasion}: {type(error).__name__}: {error} ({place})")


def require_in_range(trace: Trace) -> None:
    """Marking takes a value outside its variable's range to be impossible, so no right value may be."""
    for step in trace.work.steps:
        variable = trace.problem.topic.variables.get(step.family)
        if variable is None or step.value is None or step.label is not None:
            continue
        value, least, most = as_float(step.value), variable.minimum, variable.maximum
        found = f"{step.key} is {value:.10g}, but `variables` gives it"
        _require(least is None or value >= least - _SLACK, f"{found} a minimum of {least}")
        _require(most is None or value <= most + _SLACK, f"{found} a maximum of {most}")


def _read_back(solution: Solution, report: Report) -> None:
    for read in (read_givens, read_lines, read_answers):
        read(solution)
    for formula, was_evaluated in tried_formulas(solution).items():
        report.formulas[formula] = was_evaluated or report.formulas.get(formula, False)


def _swap_inputs(first: Solution, second: Solution) -> None:
    """One problem's listing must solve another that is set in the same way, given only its inputs."""
    one, other = first.trace.work.review, second.trace.work.review
    if isinstance(one, Finished) and isinstance(other, Finished) and one.variant is other.variant:
        mine, theirs = listing(first), listing(second)
        if any(step.tied for solution in (first, second) for step in solution.trace.work.steps):
            return
        swapped = mine._replace(inputs=theirs.inputs)
        _require(swapped.gives(second), "a listing does not solve the problem whose inputs it is given")
        _require(
            first.style != second.style or swapped == theirs,
            "two listings differ in more than their inputs. Declare an answer that can be tiny as small",
        )


def _examine(trace: Trace, style: Style, report: Report) -> Solution:
    problem = trace.problem
    _require(trace.asked(), "there is nothing to ask")
    require_in_range(trace)
    solution = checked(trace, style)
    stored = msgspec.json.decode(encode(solution_data(solution)))
    again = pose(problem.topic, stored["given"] | stored["conventions"])
    _require(
        again.fingerprint == problem.fingerprint, "the inputs change when they are stored and read again"
    )
    _require(listing(solution).gives(solution), "the plain listing gives other answers")
    _read_back(solution, report)
    if run := run_library(solution):
        if run.stdout is None:
            report.skipped.add(f"the library listing, because {run.library.name} is not installed")
        _require(run.agrees is not False, f"{run.library.name} disagrees: {run.stdout} for {stored['given']}")
    for slip in trace.slips:
        slipped(problem, slip)
    writers.render(single(solution, all_steps=False, with_replay=False, with_library=False), "text")
    return solution


def _measure(level: Level, solution: Solution) -> None:
    trace = solution.trace
    level.keystrokes.append(keystrokes(checked(trace, _BY_HAND)))
    level.draws += 1
    level.steps[len(trace.work.steps)] += 1
    level.coinciding.update(harmless_slips(trace))
    for part in trace.targets().values():
        if part.value is not None:
            value = as_float(part.value)
            least, greatest = level.ranges.get(part.group, (value, value))
            level.ranges[part.group] = min(least, value), max(greatest, value)


def _write_every_format(solutions: Sequence[Solution], report: Report) -> None:
    from importlib.util import find_spec

    document = study_page(solutions, {}, subject=None, exam=None, all_steps=False)
    for format in writers.FORMATS:
        if format == "docx" and not find_spec("pypandoc"):
            report.skipped.add("Word, because the extra `word` is not installed")
            continue
        with _recorded(report, f"writing {format}"):
            writers.render(document, format)


def _check_topic(topic: Topic, draws: int, seed: int) -> Report:
    report = Report(topic.id)
    try:
        _try_draws(guarded(topic), draws, seed, report)
    except TopicError as error:  # every further draw would only say the same
        report.failures.append(str(error))
    return report


def _try_draws(topic: Topic, draws: int, seed: int, report: Report) -> None:
    samples: dict[object, Solution] = {}
    for difficulty in DIFFICULTIES:
        level = report.levels[difficulty] = Level()
        source, seen = Sampler(topic, difficulty, seed), set()
        for item in range(draws):
            with _recorded(report, f"{difficulty} draw {item}"):
                trace = source.draw(item)
                _require(not trace.work.divided_by_zero, "the draw divides by zero")
                solution = _examine(trace, _STYLES[item % 4 == 3], report)
                samples.setdefault(difficulty, solution)
                _swap_inputs(next(iter(samples.values())), solution)
                level.repeats += trace.problem.fingerprint in seen
                seen.add(trace.problem.fingerprint)
                _measure(level, solution)
            if len(report.failures) >= MOST_FAILURES:
                return
    for name, convention in topic.conventions.items():
        for option in list(convention.options)[1:]:
            with _recorded(report, f"{name}={option}"):
                source = Sampler(topic, "medium", seed, {name: option})
                for item in range(1 + draws // 4):
                    solution = _examine(source.draw(item), _STYLES[0], report)
                    _swap_inputs(samples.setdefault((name, option), solution), solution)
    if samples:
        with _recorded(report, "building the page"):
            _write_every_format(list(samples.values()), report)


def _compare_hash_seeds(reports: Sequence[Report], paths: Sequence[Path]) -> None:
    """Draws must not depend on the order of a set, which changes from one process to the next."""
    command = [sys.executable, "-P", "-m", "byhand", "generate", *(report.topic for report in reports)]
    command += ["--count=3", "--seed=1", "--format=jsonl", *(f"--topics={path}" for path in paths)]
    first, second = (
        subprocess.run(
            command, env=os.environ | {"PYTHONHASHSEED": hashing}, capture_output=True
        ).stdout.splitlines()
        for hashing in "12"
    )
    differing = {msgspec.json.decode(line)["topic"] for line in set(first) ^ set(second)}
    compared = {msgspec.json.decode(line)["topic"] for line in first}
    for report in reports:
        if report.topic not in compared:
            report.skipped.add("the comparison of separate runs, because `byhand generate` stopped short")
        elif report.topic in differing:
            report.failures.append(
                "one seed gives different problems in different runs: use only `draw`, and no sets"
            )


def _is_path(name: str) -> bool:
    return name.endswith((".py", ".")) or "/" in name or os.sep in name


def check(
    *names: str | Path | Topic,
    draws: int = 200,
    seed: int = 0,
    topics: TopicPaths = (),
    progress: Callable[[int, int], None] | None = None,
) -> list[Report]:
    """Test topics, named or in Python files and folders, on so many draws at each difficulty.

    With no names, it tests the topics in `topics` or, failing those, all of them.
    """
    if not 1 <= draws <= MOST_DRAWS:
        raise InputError(f"The number of draws runs from 1 to {MOST_DRAWS:,}, not {draws}.")
    wanted = [Path(name) if isinstance(name, str) and _is_path(name) else name for name in names]
    given = [topics] if isinstance(topics, str | Path) else topics
    catalogue = Catalogue([*given, *(name for name in wanted if isinstance(name, Path))])
    chosen = [
        topic
        for name in wanted
        for topic in (catalogue.topics_at(name) if isinstance(name, Path) else [catalogue.get(name)])
    ]
    chosen = list(dict.fromkeys(chosen or (catalogue.own or catalogue.all()).values()))
    reports = []
    for done, topic in enumerate(chosen, 1):
        reports.append(_check_topic(topic, draws, seed))
        if progress:
            progress(done, len(chosen))
    unloadable = {name.id for name in names if isinstance(name, Topic)}
    if sound := [report for report in reports if not report.failures and report.topic not in unloadable]:
        _compare_hash_seeds(sound, catalogue.paths)
    return reports
