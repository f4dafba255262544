"""`export`."""

from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from byhand.catalogue import Catalogue, TopicPaths
from byhand.errors import InputError, unknown
from byhand.exams.file import changed, exam_of_topics, exam_path, read_exam
from byhand.exams.roster import Student, read_roster
from byhand.exams.sitting import Sitting
from byhand.exports.pools import Quiz
from byhand.files import writing
from byhand.trace.topic import Topic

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
    source: str | Path | Topic | Sequence[str | Topic],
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
    names = [source] if isinstance(source, str | Path | Topic) else list(source)
    for_topics = {"given": given or None, "count": count, "difficulty": difficulty, "style": style}
    if path := exam_path(names, for_topics):
        exam = read_exam(path, encoding)
    else:
        found = [catalogue.get(name if isinstance(name, Topic) else str(name)) for name in names]
        typed: dict[str, Any] = {name: value for name, value in for_topics.items() if value is not None}
        exam = exam_of_topics(found, **typed)
    if seed is None and exam.seed is None and to == "anki":
        seed = ANKI_SEED
    settings = {"title": title, "variants": variants, "seed": seed, "places": places}
    exam = changed(
        exam, settings | {"step_places": step_places, "fractions": fractions, "decimal_comma": decimal_comma}
    )
    papers = len(read_roster(exam.roster, encoding)) if exam.roster else exam.variants or USUAL_VARIANTS
    quiz = Quiz(Sitting(exam, [Student("", "")] * papers, catalogue, None, False), progress)
    writer = import_module(f"byhand.exports.{to}")
    with writing(output) as stream:
        questions = writer.write(quiz, stream, Path(templates) if templates else None)
    return Exported(output, to, quiz.seed, questions, quiz.notices())
