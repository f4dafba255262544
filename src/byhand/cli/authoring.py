"""The commands for writing topics of your own."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING

import click

import byhand
from byhand.cli import options

if TYPE_CHECKING:
    from byhand.api.conformance import Report


def _describe(report: "Report") -> list[str]:
    lines = [f"{report.topic}: {'FAILED' if report.failures else 'passed'}"]
    for difficulty, level in report.levels.items():
        if not level.draws:
            continue
        steps = "-".join(map(str, sorted({min(level.steps), max(level.steps)})))
        ranges = "".join(f"; {name} {low:.6g} to {high:.6g}" for name, (low, high) in level.ranges.items())
        effort = f"{steps} steps, about {sum(level.keystrokes) // len(level.keystrokes)} keystrokes"
        lines.append(f"  {difficulty}: {level.draws} draws, {level.repeats} repeats, {effort}{ranges}")
        lines += [
            f"    slip coincides with the answer in {n} draws: {slip}" for slip, n in level.coinciding.items()
        ]
    lines += [f"  not evaluated: {formula}" for formula, tried in report.formulas.items() if not tried]
    lines += [f"  skipped {what}" for what in sorted(report.skipped)]
    return lines + [f"  failure: {failure}" for failure in report.failures]


@click.command()
@click.argument("name")
@click.option("-o", "--output", type=options.PATH, default=".", metavar="DIR", help="The folder to write in.")
def new(name: str, output: Path) -> None:
    """Write a small working topic, to change into your own.

    \b
    Examples:
      byhand new compound-interest
      byhand new "Ohms law" -o topics
    """
    from byhand.catalogue import load_file

    path = byhand.new(name, folder=output)
    (topic,) = load_file(path)
    file = shlex.quote(path.as_posix())
    click.echo(path)
    options.tell(f"Try it:   byhand solve {topic.id} --topics {file}\nTest it:  byhand check {file}")


@click.command()
@click.argument("names", nargs=-1, metavar="[TOPIC|FILE|DIR/]...", shell_complete=options.complete_topic)
@click.option("--draws", type=int, default=200, metavar="N", help="Draws at each difficulty (200).")
@click.option("--seed", type=int, default=0, help="Try other draws.")
@options.topics
def check(names: tuple[str, ...], draws: int, seed: int, topics: tuple[Path, ...]) -> None:
    """Test topics on many draws. It tries every step, listing, slip and format, and exits 1 on a failure.

    \b
    Examples:
      byhand check compound_interest.py
      byhand check softmax --draws 20
    """
    with options.progress_bar("Topics") as progress:
        reports = byhand.check(*names, draws=draws, seed=seed, topics=topics, progress=progress)
    click.echo("\n".join(line for report in reports for line in _describe(report)))
    if any(report.failures for report in reports):
        raise click.exceptions.Exit(1)
