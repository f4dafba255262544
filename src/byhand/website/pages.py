"""Every file of a site. Pages lie side by side, so that one set of relative links serves any address."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from markupsafe import Markup
from msgspec import Struct, json

from byhand.chance import DIFFICULTIES
from byhand.checking.solution import checked
from byhand.documents import example, lesson
from byhand.documents.blocks import Document, Equation, Listing
from byhand.figures.kinds import Figure
from byhand.listings.library import run_library
from byhand.listings.replay import replay
from byhand.maths.numerals import Style
from byhand.prose import prose, text_of
from byhand.questions import written
from byhand.questions.accepted import Rounding
from byhand.trace.topic import Topic
from byhand.website import downloads, practice
from byhand.website.course import Chapter, Course
from byhand.website.markup import DIALECT, writer
from byhand.website.problems import share_out
from byhand.website.stepping import stepped
from byhand.writers.pictures import SideFiles
from byhand.writers.templating import in_use

File = tuple[str, bytes]

_STYLES = ("html/style.css", "site/frame.css", "site/topic.css", "site/home.css")


class PageSummary(Struct):
    """What the home page and the formula sheet say of a topic."""

    words: str
    formulas: Markup
    symbols: Markup


def _words(topic: Topic) -> str:
    """The words by which a search finds a topic, besides those of its title."""
    texts = [topic.task, topic.explanation, *topic.answers.values(), *topic.symbols.values(), *topic.notes]
    text = " ".join([*topic.symbols, *topic.answers, *(text_of(prose(text)) for text in texts)])
    return " ".join(dict.fromkeys(re.findall(r"[^\W_]{2,}", text.casefold())))


class Site:
    """A course's files."""

    def __init__(self, course: Course, style: Style, templates: Path | None) -> None:
        self.course, self.style, self.templates = course, style, templates
        self._figures = SideFiles("topic")
        self._write = writer(templates, self._image, self._link)
        self._macros = DIALECT.macros(templates)
        self._summaries: dict[str, PageSummary] = {}

    def files(self, progress: Callable[[int, int], None] | None) -> Iterator[File]:
        """Each file's name and content. `progress` is told how many topics are done, and of how many."""
        chapters = list(self.course.chapters.values())
        for done, chapter in enumerate(chapters):
            if progress:
                progress(done, len(chapters))
            yield from self._chapter(chapter, chapters[:done][-1:], chapters[done + 1 :][:1])
        yield self._page("index.html", "home.j2", self.course.title, summaries=self._summaries)
        yield self._page("formulas.html", "formulas.j2", "Formula sheet", summaries=self._summaries)
        if self.course.base_url:
            yield self._page("sitemap.xml", "sitemap.j2", "")
        yield from self._figures.files.items()
        yield from self._assets()
        if progress:
            progress(len(chapters), len(chapters))

    def _image(self, figure: Figure) -> str:
        return self._figures.add(figure, "svg")

    def _link(self, topic: str) -> str | None:
        return f"{self.course.chapters[topic].name}.html" if topic in self.course.chapters else None

    def _page(self, path: str, template: str, title: str, **variables: Any) -> File:
        text = self._macros.page(Document(title, ()), template, course=self.course, path=path, **variables)
        return path, text.encode()

    def _assets(self) -> Iterator[File]:
        paths = in_use(self.templates)
        yield "assets/style.css", b"\n".join(paths[name].read_bytes() for name in _STYLES)
        yield "assets/reading-rules.js", b"byhand.reading = %b;\n" % json.encode(written.rules())
        for name, path in paths.items():
            if name.startswith(("site/", "html/fonts/")) and path.suffix != ".j2" and name not in _STYLES:
                yield f"assets/{name.partition('/')[2]}", path.read_bytes()

    def _chapter(self, chapter: Chapter, before: list[Chapter], after: list[Chapter]) -> Iterator[File]:
        topic, write = chapter.topic, self._write
        problems = share_out(chapter, self.course.seed, Rounding(self.style.places))
        solutions = [checked(trace, self.style) for _, trace in problems.examples]
        first = solutions[0]
        formulas = write(map(Equation, example.formulas(first)))
        self._summaries[topic.id] = PageSummary(_words(topic), formulas, write(lesson.symbols(topic)))
        library = run_library(first)
        yield self._page(
            f"{chapter.name}.html",
            "topic.j2",
            topic.title,
            chapter=chapter,
            before=before,
            after=after,
            levels=DIFFICULTIES,
            style=self.style,
            explanation=write(lesson.explanation(first)),
            examples=[
                (level, stepped(s, write)) for (level, _), s in zip(problems.examples, solutions, strict=True)
            ],
            by_hand=lesson.calculator_lines(first),
            replay=replay(first),
            library=library and library.library.name,
            library_blocks=[
                block if isinstance(block, Listing) else write([block])
                for block in (lesson.library(library) if library else ())
            ],
            notes=write(lesson.notes(solutions)),
        )
        for level, schemes in problems.banks.items():
            yield f"practice/{chapter.name}-{level}.js", practice.bank(schemes, level, self.style, write)
        stem = f"downloads/{chapter.name}"
        yield f"{stem}.md", downloads.markdown(self.course, solutions, self.templates)
        yield f"{stem}.pdf", downloads.sheet(self.course, problems.sheet, self.style, self.templates)
