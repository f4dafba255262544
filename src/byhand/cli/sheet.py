"""The command that writes papers."""

from pathlib import Path
from typing import Any

import click

import byhand
from byhand.cli import options


@click.command()
@options.questions
@click.option(
    "-o", "--output", type=options.PATH, metavar="DIR", help="By default the exam file's name, or practice."
)
@click.option("--format", metavar="FORMAT", help="pdf (the default), tex, md, html, docx or text.")
@click.option("--variants", type=int, metavar="N", help="How many different papers (1).")
@click.option("--roster", type=options.PATH, metavar="TABLE", help="A paper for each id and name in a table.")
@click.option("--title", help="The title on each paper.")
@click.option("--answers", is_flag=True, help="Print the answers at the back of each paper.")
@click.option("--solutions", is_flag=True, help="Print worked solutions at the back of each paper.")
@click.option("--formula-sheet", is_flag=True, help="Add a page of the topics' formulas.")
@click.option("--paper-size", metavar="a4|letter", help="By default, a4.")
@click.option("--force", is_flag=True, help="Let a changed exam file replace questions and their key.")
@click.option("--jobs", type=int, metavar="N", help="How many processes set the pages (1).")
@options.seed
@options.numbers
@options.own_files
def sheet(
    words: tuple[str, ...], output: Path | None, answers: bool, solutions: bool, **settings: Any
) -> None:
    """Write an exam's papers, solutions and key, or a practice sheet. NAME=VALUE fixes an input.

    DIR/students is safe to hand out, and its all.pdf is ready to print. DIR/teacher holds the answers.

    \b
    Examples:
      byhand sheet examples/nlp-midterm.toml -o midterm
      byhand sheet softmax k-means --count 2 --solutions -o practice
      byhand sheet precision-recall-f1 tn=50 --style multiple-choice --roster class.csv -o quiz
    """
    names, given = options.names_and_assignments(words)
    back = "solutions" if solutions else "answers" if answers else None
    with options.progress_bar("Papers") as progress:
        built = byhand.sheet(
            names, output, given=given, back=back, progress=progress, **options.typed(settings)
        )
    for notice in built.notices:
        options.tell(notice)
    papers = len(built.record.papers)
    options.tell(f"Wrote {papers:,} paper{'s' * (papers != 1)} in {built.folder / 'students'}")
    options.tell(f"The key and the solutions are in {built.folder / 'teacher'}")
