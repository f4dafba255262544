"""The commands that write worked examples."""

import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click

import byhand
from byhand.cli import options

_own_inputs = options.together(
    options.topic,
    click.argument("inputs", nargs=-1, metavar="[NAME=VALUE]..."),
    click.option(
        "--data", type=options.PATH, metavar="TABLE", help="Inputs from a CSV, TSV, xlsx or ods file."
    ),
    click.option(
        "--column", "columns", multiple=True, metavar="INPUT=HEADER", help="Where an input is in --data."
    ),
    options.encoding,
)
_writing = options.together(
    options.output,
    options.seed,
    options.difficulty,
    options.numbers,
    options.all_steps,
    options.topics,
    options.templates,
)


def _keywords(inputs: tuple[str, ...]) -> dict[str, Any]:
    """Inputs as keywords. The space, which names may have round them, keeps `seed=1` apart from `--seed`."""
    return {f"{name} ": value for name, value in options.assignments(inputs).items()}


@click.command()
@_own_inputs
@click.option("--given", type=options.PATH, metavar="FILE", help="Inputs and conventions from JSON or TOML.")
@click.option("--replay", is_flag=True, help="Add the working as Python, with a traced run.")
@click.option("--library", is_flag=True, help="Add the same problem solved by a library.")
@click.option(
    "--answer",
    "answers",
    multiple=True,
    metavar="PART=VALUE",
    help="Say if your answer is right, and why not.",
)
@options.any_format
@_writing
def solve(
    topic: str,
    inputs: tuple[str, ...],
    columns: tuple[str, ...],
    answers: tuple[str, ...],
    format: str | None,
    output: Path | None,
    templates: Path | None,
    **settings: Any,
) -> None:
    """Work one example. With no inputs, one is drawn.

    \b
    Examples:
      byhand solve precision-recall-f1 tp=6 fp=2 fn=4 tn=8
      byhand solve precision-recall-f1 tp=6 fp=2 fn=4 --answer f1=0.675
      byhand solve softmax logits=1,-2,0 target=1 -o softmax.pdf
      byhand solve accuracy --data results.csv --column y_true=truth --column y_pred=guess
    """
    settings |= {"columns": options.assignments(columns), "answers": options.assignments(answers)}
    example = byhand.solve(topic, **settings, **_keywords(inputs))
    options.deliver(example, format, output, templates)
    options.tell_seed(settings["seed"], example.seed)


@click.command()
@_own_inputs
@click.option(
    "--given", type=options.PATH, multiple=True, metavar="FILE", help="Your examples, as JSON or TOML."
)
@click.option("--examples", type=int, metavar="N", help="How many examples in all. By default yours, or 3.")
@click.option("--subject", help="The subject, under the title.")
@click.option("--exam", help="A label for the exam that the page prepares for.")
@options.any_format
@_writing
def page(
    topic: str,
    inputs: tuple[str, ...],
    columns: tuple[str, ...],
    format: str | None,
    output: Path | None,
    templates: Path | None,
    **settings: Any,
) -> None:
    """Write a topic's study page. It has an explanation, examples, listings and notes.

    \b
    Examples:
      byhand page precision-recall-f1 -o page.pdf
      byhand page k-means --examples 2 --difficulty easy --exam Midterm -o k-means.html
    """
    document = byhand.page(topic, columns=options.assignments(columns), **settings, **_keywords(inputs))
    options.deliver(document, format, output, templates)
    options.tell_seed(settings["seed"], document.seed)


@click.command()
@click.argument("words", nargs=-1, metavar="TOPIC... [NAME=VALUE]...", shell_complete=options.complete_topic)
@click.option("--count", type=int, default=10, metavar="N", help="How many examples of each topic (10).")
@click.option("--format", metavar="jsonl|md|text", help="By default, the extension of -o, else text.")
@click.option("--jobs", type=int, default=1, metavar="N", help="How many processes to use (1).")
@_writing
def generate(
    words: tuple[str, ...], format: str | None, output: Path | None, seed: int | None, **settings: Any
) -> None:
    """Write many distinct examples, as a stream. NAME=VALUE fixes an input.

    \b
    Examples:
      byhand generate precision-recall-f1 --count 1000 --difficulty hard -o examples.md
      byhand generate softmax k-means --count 50 --format jsonl --seed 1
    """
    from byhand.files import writing
    from byhand.sampling import fresh_seed
    from byhand.writers import format_for

    names, given = options.names_and_assignments(words)
    used = fresh_seed() if seed is None else seed
    output = None if str(output) == "-" else output
    format = format_for(format, output, also=["jsonl"])
    examples = byhand.generate(names, given=given, format=format, seed=used, **settings)
    total = settings["count"] * len(names)
    with (
        writing(output) if output else nullcontext(sys.stdout.buffer) as stream,
        options.progress_bar("Examples") if output else nullcontext() as progress,
    ):
        for done, example in enumerate(examples, 1):
            stream.write(example.encode())
            if progress:
                progress(done, total)
    options.tell_seed(seed, used)
