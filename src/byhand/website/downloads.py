"""What a student can take away from a topic's page."""

from pathlib import Path

from msgspec import structs

from byhand import writers
from byhand.documents.blocks import Document
from byhand.documents.page import study_page
from byhand.exams.build import first_paper
from byhand.exams.file import Exam, Question
from byhand.exams.roster import Student
from byhand.exams.sitting import Sitting
from byhand.maths.numerals import Style
from byhand.trace.chance import Difficulty
from byhand.trace.run import Trace
from byhand.trace.solution import Solution
from byhand.website.course import Course


def _file(document: Document, format: str, templates: Path | None) -> bytes:
    content = writers.render(document, format, templates=templates)
    return content.encode() if isinstance(content, str) else content


def markdown(course: Course, solutions: list[Solution], templates: Path | None) -> bytes:
    """The study page, with its figures inside it."""
    titles = {name: chapter.topic.title for name, chapter in course.chapters.items()}
    page = study_page(solutions, titles, subject=course.subject, exam=course.exam, all_steps=False)
    return _file(page, "md", templates)


def sheet(course: Course, traces: dict[Difficulty, Trace], style: Style, templates: Path | None) -> bytes:
    """A PDF of these problems, with their solutions at the back."""
    problems = {level: trace.problem for level, trace in traces.items()}
    topic = next(iter(problems.values())).topic
    exam = Exam(
        title=f"Practice: {topic.title}",
        course=course.subject or course.title,
        seed=course.seed,
        back="solutions",
        questions=tuple(
            Question(topic=topic.id, difficulty=level, given=problem.stored() | problem.conventions)
            for level, problem in problems.items()
        ),
        **structs.asdict(style),
    )
    sitting = Sitting(exam, [Student("", "")], course.catalogue, None, False)
    return _file(first_paper(sitting), "pdf", templates)
