"""The options that commands share, and how they report."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click
from click.core import ParameterSource

from byhand.errors import ByhandError, InputError, excerpt

if TYPE_CHECKING:
    from byhand.api.printable import Printable

Command = TypeVar("Command", bound=Callable[..., Any])
PATH = click.Path(path_type=Path, readable=False)


def together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    """Several options as one decorator."""

    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def complete_topic(context: click.Context, _: click.Parameter, typed: str) -> list[str]:
    """The topics that the shell can complete. It never runs a user's topic files."""
    import byhand

    try:
        return [topic.id for topic in byhand.list_topics() if topic.id.startswith(typed)]
    except ByhandError:
        return []


topic = click.argument("topic", shell_complete=complete_topic)
seed = click.option(
    "--seed", type=int, help="The same seed gives the same problems. By default, a fresh one."
)
difficulty = click.option(
    "--difficulty", default="medium", metavar="easy|medium|hard", help="By default, medium."
)
topics = click.option(
    "--topics", type=PATH, multiple=True, help="A Python file or folder with topics of your own."
)
templates = click.option(
    "--templates", type=PATH, metavar="DIR", help="Templates that replace built-in ones."
)
encoding = click.option("--encoding", metavar="NAME", help="The encoding of your files, if it is misjudged.")
all_steps = click.option(
    "--all-steps", is_flag=True, help="Write out every step, even where a table shows it."
)
output = click.option("-o", "--output", type=PATH, metavar="FILE", help="Write to this file.")
any_format = click.option(
    "--format",
    metavar="FORMAT",
    help="text, md, tex, json, html, pdf or docx. By default, the extension of -o, else text.",
)
own_files = together(topics, templates, encoding)
questions = together(
    click.argument(
        "words", nargs=-1, metavar="EXAM.toml | TOPIC... [NAME=VALUE]...", shell_complete=complete_topic
    ),
    click.option("--count", type=int, metavar="N", help="How many questions on each topic (1)."),
    click.option("--style", metavar="written|multiple-choice|faded", help="By default, written."),
    difficulty,
)
numbers = together(
    click.option("--places", type=int, default=4, metavar="N", help="Decimal places in answers (4)."),
    click.option("--step-places", type=int, metavar="N", help="Decimal places in the working (6)."),
    click.option("--fractions", is_flag=True, help="Also show exact values."),
    click.option("--decimal-comma", is_flag=True, help="Write 0,75 for 0.75."),
)


def assignments(words: Iterable[str]) -> dict[str, str]:
    """`NAME=VALUE` words as a dict."""
    named: dict[str, str] = {}
    for word in words:
        name, equals, value = word.partition("=")
        if not (equals and name.strip()):
            raise InputError(f"{excerpt(word)} is not NAME=VALUE. Put quotes round a value that has spaces.")
        if name.strip().casefold() in map(str.casefold, named):
            raise InputError(f"{name} is given twice.")
        named[name.strip()] = value
    return named


def names_and_assignments(words: Sequence[str]) -> tuple[list[str], dict[str, str]]:
    """The plain words among a command's arguments, and the `NAME=VALUE` ones."""
    names = [word for word in words if "=" not in word]
    if not names:
        raise InputError("Name a topic. See: byhand list")
    return names, assignments(word for word in words if "=" in word)


def typed(settings: dict[str, Any]) -> dict[str, Any]:
    """The options that were typed. Only those replace a setting of an exam file."""
    source = click.get_current_context().get_parameter_source
    return {name: value for name, value in settings.items() if source(name) is not ParameterSource.DEFAULT}


def tell(message: str) -> None:
    """A message for the user, apart from the results."""
    click.echo(message, err=True)


def tell_seed(asked: int | None, used: int | None) -> None:
    """Say how to get a fresh draw again."""
    if asked is None and used is not None:
        tell(f"Drawn with --seed {used}")


def deliver(
    document: "Printable", format: str | None, output: Path | None, templates: Path | None = None
) -> None:
    """Write a document to its file, or to standard output."""
    if output and str(output) != "-":
        document.save(output, format, templates=templates)
        return
    content = document.render(format or "text", templates=templates)
    if isinstance(content, bytes) and sys.stdout.isatty():
        raise InputError(f"A terminal cannot show {format}. Name a file, as in: -o example.{format}")
    sys.stdout.buffer.write(content.encode() if isinstance(content, str) else content)


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None] | None]:
    """What to call with (done, total) to move a bar. It is None unless standard error is a terminal."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
