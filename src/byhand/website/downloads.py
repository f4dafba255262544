"""What a student can take away from a topic's page."""

from pathlib import Path

from msgspec import structs

from byhand import writers
from byhand.checking.solution import Solution, checked
from byhand.documents.blocks import Document
from byhand.documents.page import study_page
from byhand.exams.file import Exam
from byhand.exams.paper import paper_document, working_space
from byhand.exams.record import Paper
from byhand.exams.teacher import back_pages
from byhand.maths.numerals import Style
from byhand.questions.compose import composed
from byhand.questions.scheme import Scheme
from byhand.website.course import Course


def _file(document: Document, format: str, templates: Path | None) -> bytes:
    content = writers.render(document, format, templates=templates)
    return content.encode() if isinstance(content, str) else content


def markdown(course: Course, solutions: list[Solution], templates: Path | None) -> bytes:
    """The study page, with its figures inside it."""
    titles = {name: chapter.topic.title for name, chapter in course.chapters.items()}
    page = study_page(solutions, titles, subject=course.subject, exam=course.exam, all_steps=False)
    return _file(page, "md", templates)


def sheet(course: Course, schemes: list[Scheme], style: Style, templates: Path | None) -> bytes:
    """A PDF of these problems, with their solutions at the back."""
    questions = tuple(
        composed(checked(scheme.trace, style), scheme, number=number, as_text=False)
        for number, scheme in enumerate(schemes, 1)
    )
    exam = Exam(
        title=f"Practice: {questions[0].title}",
        course=course.subject or course.title,
        back="solutions",
        **structs.asdict(style),
    )
    paper, spaces = Paper("", "", "", questions), list(map(working_space, questions))
    document = paper_document(exam, paper, "", spaces, back_pages(exam, questions), has_pages=True)
    return _file(document, "pdf", templates)
