"""`export`."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from byhand.catalogue import Catalogue, TopicPaths
from byhand.errors import InputError, unknown
from byhand.exams.file import Exam, changed
from byhand.exams.pool import Identity
from byhand.exams.record import Paper
from byhand.exams.roster import Student
from byhand.exams.setting import QuestionSetter
from byhand.exams.sitting import Sitting
from byhand.exams.source import ExamSource, class_of, exam_from
from byhand.exports.pools import Quiz, problem_of
from byhand.files import writing

EXTENSIONS = {"moodle": ".xml", "canvas": ".zip", "anki": ".apkg"}
USUAL_VARIANTS = 20
# A deck is for practice, and a fresh seed would add new cards to it at every import.
ANKI_SEED = 0
# For an exam that has a seed, which may well be 0. One derived from the exam's could be traced back to it.
OTHER_ANKI_SEED = 4_816_230_597


class Exported(NamedTuple):
    """What was written. `questions` counts cards for Anki, and each part by itself for Canvas."""

    path: Path
    to: str
    seed: int
    questions: int
    notices: list[str]


def _target(to: str | None, output: Path) -> str:
    by_extension = next(
        (name for name, suffix in EXTENSIONS.items() if suffix == output.suffix.lower()), None
    )
    if to is None:
        if by_extension is None:
            raise InputError("Say what the file is for: --to moodle, --to canvas or --to anki.")
        return by_extension
    if (name := to.strip().casefold()) not in EXTENSIONS:
        raise unknown("program to export to", to, EXTENSIONS)
    if output.suffix and by_extension != name:
        raise InputError(
            f"{name.title()} imports a {EXTENSIONS[name]} file. Name it {output.stem}{EXTENSIONS[name]}."
        )
    return name


def _own_problems(exam: Exam, catalogue: Catalogue, encoding: str | None, usual_size: int) -> set[Identity]:
    """The problems that an exam file puts on its papers. Without a seed, only the fixed ones are known."""
    if exam.seed is not None:
        papers = Sitting(exam, class_of(exam, usual_size, encoding), catalogue).papers(for_export=True)
        return {problem_of(question) for paper in papers for question in paper.questions}
    (paper,) = Sitting(changed(exam, {"seed": 0}), [Student("", "")], catalogue).papers(for_export=True)
    are_fixed: list[bool] = []
    for position, recipe in enumerate(exam.questions):
        setter = QuestionSetter(exam, position, catalogue.get(recipe.topic), 0, Counter())
        are_fixed += [setter.is_fixed] * recipe.count
    return {problem_of(question) for question in paper.questions if are_fixed[question.number - 1]}


def _papers(sitting: Sitting, progress: Callable[[int, int], None] | None) -> Iterator[Paper]:
    for done, paper in enumerate(sitting.papers(for_export=True), 1):
        yield paper
        if progress:
            progress(done, len(sitting.students))


def export(
    source: ExamSource,
    /,
    output: str | Path,
    *,
    to: str | None = None,
    title: str | None = None,
    variants: int | None = None,
    seed: int | None = None,
    given: Mapping[str, object] | None = None,
    count: int | None = None,
    difficulty: str | None = None,
    style: str | None = None,
    places: int | None = None,
    step_places: int | None = None,
    fractions: bool | None = None,
    decimal_comma: bool | None = None,
    encoding: str | None = None,
    topics: TopicPaths = (),
    templates: str | Path | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Exported:
    """Write question pools for `moodle`, `canvas` or `anki`, from an exam file or from topics.

    Variant N holds the problems that `sheet` puts on paper N with the same seed. But without `seed`, an
    Anki deck holds none of an exam file's own problems. `given`, `count`, `difficulty` and `style` are for
    topics. The other settings replace an exam file's.
    """
    output, catalogue = Path(output), Catalogue(topics)
    to = _target(to, output)
    as_written, file = exam_from(
        source, catalogue, encoding, given=given or None, count=count, difficulty=difficulty, style=style
    )
    is_practice = to == "anki" and seed is None
    if is_practice:
        seed = ANKI_SEED if as_written.seed is None else OTHER_ANKI_SEED
    settings = {"title": title, "variants": variants, "seed": seed, "places": places}
    exam = changed(
        as_written,
        settings | {"step_places": step_places, "fractions": fractions, "decimal_comma": decimal_comma},
    )
    sitting = Sitting(exam, class_of(exam, USUAL_VARIANTS, encoding), catalogue)
    size = len(sitting.students)
    withheld = _own_problems(as_written, catalogue, encoding, size) if is_practice and file else set()
    usual = {
        topic.id: {name: convention.default for name, convention in topic.conventions.items()}
        for topic in (catalogue.get(recipe.topic) for recipe in exam.questions)
    }
    quiz = Quiz(exam, sitting.seed, _papers(sitting, progress), size, withheld, usual)
    writer = import_module(f"byhand.exports.{to}")
    with writing(output) as stream:
        questions = writer.write(quiz, stream, Path(templates) if templates else None)
    # The quiz counts repeated problems itself, and a deck is not marked.
    poor = sitting.poor_problems() if to != "anki" else []
    return Exported(output, to, quiz.seed, questions, [*quiz.notices(), *poor])
