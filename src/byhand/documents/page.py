"""Whole documents: a single example, and a study page."""

from collections.abc import Mapping, Sequence

from byhand.checking.solution import Solution
from byhand.documents import lesson
from byhand.documents.blocks import Block, Bullets, Document, Heading, Listing, Paragraph
from byhand.documents.example import example
from byhand.listings.library import run_library
from byhand.listings.program import listing
from byhand.listings.replay import abridged, replay

_SUBJECTS = {
    "evaluation": "Evaluating models",
    "language": "Natural language processing",
    "learning": "Machine learning",
    "networks": "Neural networks",
    "reasoning": "Search and reasoning",
}


def subject_of(area: str) -> str:
    """An area's name in full."""
    return _SUBJECTS.get(area, area[:1].upper() + area[1:])


def _section(title: str, blocks: Sequence[Block]) -> list[Block]:
    return [Heading(2, (title,)), *blocks] if blocks else []


def _in_python(solution: Solution) -> list[Block]:
    return _section("In plain Python", [Listing(listing(solution).code)])


def _replayed(solution: Solution) -> list[Block]:
    return _section("Replay", [abridged(replay(solution))])


def _with_library(solution: Solution) -> list[Block]:
    run = run_library(solution)
    return _section(f"With {run.library.name}", lesson.library(run)) if run else []


def single(solution: Solution, *, all_steps: bool, with_replay: bool, with_library: bool) -> Document:
    """One example, with the remarks on its numbers."""
    remarks = tuple(lesson.remarks(solution))
    blocks = [
        Heading(1, (solution.topic.title,)),
        *example(solution, all_steps=all_steps),
        *([*_section("By hand", lesson.by_hand(solution)), *_in_python(solution)] if with_replay else []),
        *(_with_library(solution) if with_library else []),
        *_section("Notes", [Bullets(remarks)] if remarks else []),
        *(_replayed(solution) if with_replay else []),
    ]
    return Document(solution.topic.title, tuple(blocks))


def study_page(
    solutions: Sequence[Solution],
    titles: Mapping[str, str],
    *,
    subject: str | None,
    exam: str | None,
    all_steps: bool,
) -> Document:
    """A topic explained through its examples. The listings solve the first of them."""
    first, topic = solutions[0], solutions[0].topic
    lead = [Paragraph(("Example 1 in short, as it is typed into a calculator:",))]
    blocks = [
        Heading(1, (topic.title,)),
        Paragraph((f"Subject: {subject or subject_of(topic.area)}",)),
        *([Paragraph((f"Exam: {exam}",))] if exam else []),
        *lesson.explanation(first),
        *(
            block
            for n, solution in enumerate(solutions, 1)
            for block in example(solution, n, all_steps=all_steps)
        ),
        *_section("By hand", [*lead, *lesson.by_hand(first)]),
        *_in_python(first),
        *_with_library(first),
        *_section("Notes", lesson.notes(solutions)),
        *_replayed(first),
        *_section("Learning path", lesson.learning_path(topic, titles)),
    ]
    return Document(topic.title, tuple(blocks))
