"""The command that writes question pools."""

from pathlib import Path
from typing import Any

import click

import byhand
from byhand.cli import options

_NEXT = {
    "moodle": "Import it in the question bank, as Moodle XML format.",
    "canvas": "Import it under Settings, Import Course Content, as a QTI .zip file.",
    "anki": "Open it in Anki, or use File, Import.",
}


@click.command()
@options.questions
@click.option("--to", metavar="moodle|canvas|anki", help="By default, from -o: .xml, .zip or .apkg.")
@click.option("-o", "--output", type=options.PATH, metavar="FILE", required=True, help="Write to this file.")
@click.option("--variants", type=int, metavar="N", help="Versions of each question: the exam's, or 20.")
@click.option("--title", help="The name of the category, quiz or deck.")
@click.option(
    "--seed",
    type=int,
    help="The same seed gives the same problems. By default the exam's, or fresh. Without it, an Anki deck "
    "holds none of the exam's own.",
)
@options.numbers
@options.own_files
def export(words: tuple[str, ...], output: Path, **settings: Any) -> None:
    """Write question pools for Moodle or Canvas, or an Anki deck. NAME=VALUE fixes an input.

    Each question carries its worked solution.

    \b
    Examples:
      byhand export examples/nlp-midterm.toml --to moodle -o midterm.xml
      byhand export precision-recall-f1 softmax --to canvas --variants 50 -o quiz.zip
      byhand export k-means --difficulty easy --to anki -o k-means.apkg
    """
    names, given = options.names_and_assignments(words)
    with options.progress_bar("Variants") as progress:
        done = byhand.export(names, output, given=given, progress=progress, **options.typed(settings))
    for notice in done.notices:
        options.tell(notice)
    unit = ("card" if done.to == "anki" else "question") + "s" * (done.questions != 1)
    options.tell(f"Wrote {done.questions:,} {unit} to {done.path}. {_NEXT[done.to]}")
    if done.to != "anki":  # a deck is repeated without a seed, and typing one lets the exam's problems in
        options.tell_seed(settings["seed"], done.seed)
