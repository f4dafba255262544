"""`export`."""

from collections.abc import Callable, Mapping
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from byhand.catalogue import Catalogue, TopicPaths
from byhand.errors import InputError, unknown
from byhand.exams.file import changed
from byhand.exams.sitting import Sitting
from byhand.exams.source import ExamSource, class_of, exam_from
from byhand.exports.pools import Quiz
from byhand.files import writing

EXTENSIONS = {"moodle": ".xml", "canvas": ".zip", "anki": ".apkg"}
USUAL_VARIANTS = 20
# A deck is for practice, and a fresh seed would add new cards to it at every import.
ANKI_SEED = 0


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

    Variant N holds the problems that `sheet` puts on paper N with the same seed. `given`, `count`,
    `difficulty` and `style` are for topics. The other settings replace an exam file's.
    """
    output, catalogue = Path(output), Catalogue(topics)
    to = _target(to, output)
    exam, _ = exam_from(
        source, catalogue, encoding, given=given or None, count=count, difficulty=difficulty, style=style
    )
    if seed is None and exam.seed is None and to == "anki":
        seed = ANKI_SEED
    settings = {"title": title, "variants": variants, "seed": seed, "places": places}
    exam = changed(
        exam, settings | {"step_places": step_places, "fractions": fractions, "decimal_comma": decimal_comma}
    )
    quiz = Quiz(Sitting(exam, class_of(exam, USUAL_VARIANTS, encoding), catalogue, None, False), progress)
    writer = import_module(f"byhand.exports.{to}")
    with writing(output) as stream:
        questions = writer.write(quiz, stream, Path(templates) if templates else None)
    return Exported(output, to, quiz.seed, questions, quiz.notices())
