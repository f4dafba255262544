"""The course file. It is data: topics are only named in it, and nothing in it is run."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, TypeVar
from urllib.parse import urlsplit

from msgspec import Meta, Struct

from byhand.catalogue import Catalogue
from byhand.documents.page import subject_of
from byhand.errors import InputError, excerpt, unknown, within
from byhand.files import safe_name
from byhand.inputs.fields import ShortText, as_struct, by_field
from byhand.inputs.structured import read_structured
from byhand.trace.problem import input_name, pose, read_inputs
from byhand.trace.run import Trace, run
from byhand.trace.topic import Topic

MOST_EXAMPLES = 20  # for one topic
OWN_PAGES = ("index", "formulas")

T = TypeVar("T", bound=Struct)

_EXPECTED = {
    "seed": "a whole number",
    "section": "a list of tables, each of which starts with a line [[section]]",
    "topic": "a table for each topic, which starts with a line such as [topic.softmax]",
    "topics": 'a list of topics, such as ["softmax", "attention"]',
    "conventions": 'a table, such as { f1_from = "pr" }',
    "examples": f"a list of at most {MOST_EXAMPLES} tables, such as [{{ tp = 6, fp = 2, fn = 4 }}]",
}


class _File(Struct):
    title: ShortText = "Worked by hand"
    subject: ShortText = ""
    exam: ShortText = ""
    base_url: ShortText = ""
    seed: int = 1
    section: list[dict[str, Any]] = []
    topic: dict[str, dict[str, Any]] = {}


class _SectionTable(Struct):
    title: ShortText = ""
    topics: list[str] = []


class _TopicTable(Struct):
    conventions: dict[str, Any] = {}
    examples: Annotated[list[dict[str, Any]], Meta(max_length=MOST_EXAMPLES)] = []


class Chapter(Struct, frozen=True):
    """A topic as a course teaches it: with these conventions, and these examples of its own."""

    topic: Topic
    section: str
    conventions: dict[str, Any]
    examples: list[Trace]

    @property
    def name(self) -> str:
        """The stem of its files."""
        stem = safe_name(self.topic.id)
        return f"{stem}-topic" if stem.casefold() in OWN_PAGES else stem


class Course(Struct, frozen=True):
    """`chapters` are in reading order, by topic id. `base_url` is empty or ends with a slash."""

    title: str
    subject: str
    exam: str
    base_url: str
    seed: int
    chapters: dict[str, Chapter]
    catalogue: Catalogue

    def sections(self) -> dict[str, list[Chapter]]:
        """The chapters under each section's title."""
        found: dict[str, list[Chapter]] = {}
        for chapter in self.chapters.values():
            found.setdefault(chapter.section, []).append(chapter)
        return found


def read_course(path: str | Path | None, catalogue: Catalogue, encoding: str | None = None) -> Course:
    """The course in a TOML or JSON file. Without a file, or without sections, it has every topic."""
    if path is None:
        return _course({}, catalogue)
    values = read_structured(path, encoding)
    with within(str(path)):
        return _course(values, catalogue)


def base_address(typed: str) -> str:
    """The address of a site's folder, with its last slash."""
    address = typed.strip().removesuffix("index.html")
    try:
        parts = urlsplit(address)
    except ValueError:
        parts = urlsplit("")
    if parts.scheme not in ("http", "https") or not parts.netloc or set(address) & set('?# \t\n<>"'):
        raise InputError(f"A base address looks like https://example.org/course/, not {excerpt(typed)}.")
    return address.rstrip("/") + "/"


def _table(kind: type[T], values: Mapping[str, object]) -> T:
    if kind is not _File and (misplaced := values.keys() & {"subject", "exam", "base_url", "seed"}):
        raise InputError(f"{min(misplaced)} is for the whole course. Move it to the top of the file.")
    return as_struct(kind, by_field(kind, values), _EXPECTED)


def _course(values: Mapping[str, object], catalogue: Catalogue) -> Course:
    file = _table(_File, values)
    placed = _placed(file.section, catalogue)
    chapters = {topic.id: Chapter(topic, section, {}, []) for topic, section in placed.items()}
    seen = set()
    for name, table in file.topic.items():
        with within(f"[topic.{name}]"):
            topic = catalogue.get(name)
            if topic.id not in chapters:
                raise InputError("It is in no section. Add it to the topics of one.")
            if topic.id in seen:
                raise InputError(f"{topic.id} has two tables. Join them.")
            seen.add(topic.id)
            chapters[topic.id] = _chapter(topic, chapters[topic.id].section, _table(_TopicTable, table))
    base_url = file.base_url and base_address(file.base_url)
    title = file.title.strip() or _File().title
    return Course(title, file.subject, file.exam, base_url, file.seed, chapters, catalogue)


def _reading_order(topics: Mapping[str, Topic]) -> list[Topic]:
    """The topics by area. An area waits for those that it builds on, unless they also build on it."""
    needs: dict[str, set[str]] = {topic.area: set() for topic in topics.values()}
    for topic in topics.values():
        needs[topic.area] |= {topics[name].area for name in topic.prerequisites if name in topics}
    areas: list[str] = []
    while waiting := [area for area in needs if area not in areas]:
        areas.append(next((area for area in waiting if needs[area] <= {area, *areas}), waiting[0]))
    return sorted(topics.values(), key=lambda topic: areas.index(topic.area))


def _placed(tables: list[dict[str, Any]], catalogue: Catalogue) -> dict[Topic, str]:
    """Each topic's section."""
    if not tables:
        return {topic: subject_of(topic.area) for topic in _reading_order(catalogue.all())}
    placed: dict[Topic, str] = {}
    for number, table in enumerate(tables, 1):
        with within(f"[[section]] {number}"):
            section = _table(_SectionTable, table)
            if not (section.title.strip() and section.topics):
                raise InputError('It needs a title and topics, as in title = "Week 1" and topics = ["knn"].')
            if section.title in placed.values():
                raise InputError(f"Another section has the title {excerpt(section.title)}.")
            for topic in map(catalogue.get, section.topics):
                if topic in placed:
                    raise InputError(f"{topic.id} is already in {excerpt(placed[topic])}. List it once.")
                placed[topic] = section.title
    return placed


def _chapter(topic: Topic, section: str, table: _TopicTable) -> Chapter:
    conventions = {input_name(topic, name): option for name, option in table.conventions.items()}
    for name in conventions.keys() - topic.conventions.keys():
        if not topic.conventions:
            raise InputError(f"{topic.id} has no conventions. Inputs such as {name} go in examples.")
        raise unknown("convention", name, topic.conventions)
    read_inputs(topic, conventions)
    examples = []
    for number, inputs in enumerate(table.examples, 1):
        with within(f"example {number}"):
            own = {input_name(topic, name) for name in inputs}
            shared = {name: option for name, option in conventions.items() if name not in own}
            examples.append(run(pose(topic, shared | inputs)))
    return Chapter(topic, section, conventions, examples)
