"""The command that marks answers."""

from pathlib import Path
from textwrap import shorten
from typing import Any

import click

import byhand
from byhand.cli import options

MOST_LISTED = 20
LONGEST_NOTICE = 400


@click.command()
@click.argument("folder", type=options.PATH, metavar="DIR")
@click.argument("answers", type=options.PATH)
@click.option(
    "--format",
    default="html",
    metavar="FORMAT",
    help="Of feedback and report: html, pdf, docx, md, tex or text.",
)
@click.option("--feedback/--no-feedback", default=True, help="Whether each student gets a page of feedback.")
@options.own_files
def mark(folder: Path, answers: Path, **settings: Any) -> None:
    """Mark answers to the papers in DIR, with follow-through.

    ANSWERS is DIR/teacher/answers.csv filled in, as CSV or a workbook. The marks, a class report and
    feedback for each student go in DIR/teacher. Your own decisions go in DIR/teacher/adjustments.csv,
    with the columns paper, column, marks and comment.

    \b
    Examples:
      byhand mark midterm midterm/teacher/answers.csv
      byhand mark midterm answers.xlsx --format pdf
    """
    with options.progress_bar("Marking") as progress:
        result = byhand.mark(folder, answers, progress=progress, **settings)
    count = len(result.papers)
    options.tell(f"Marked {count:,} paper{'s' * (count != 1)}.")
    for what, path in (("Marks", result.marks), ("Report", result.report), ("Feedback", result.feedback)):
        if path:
            click.echo(f"{what}: {path}")
    for notice in result.notices:
        options.tell(shorten(notice, LONGEST_NOTICE, placeholder=" ... (the report has them all)"))
    unreadable = [(paper, part) for paper in result.papers for part in paper.unreadable]
    if unreadable:
        options.tell(
            f"Pending answers, with ? for their marks: {len(unreadable):,}. The report lists them all."
        )
    for paper, part in unreadable[:MOST_LISTED]:
        options.tell(f"  Row {paper.row}, paper {paper.paper}, {part.column}: {part.outcome.reason}")
    undecided = [part.outcome for paper in result.papers for part in paper.parts if not part.adjusted]
    if near := sum(bool(outcome.near) for outcome in undecided):
        options.tell(f"Near misses, such as too few places, which earned nothing: {near:,}. See the report.")
    if withheld := sum(outcome.consistent for outcome in undecided):
        options.tell(f"Answers whose follow-through is for you to decide: {withheld:,}. See the report.")
