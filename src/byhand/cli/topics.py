"""The commands that describe topics."""

from itertools import groupby
from pathlib import Path

import click

import byhand
from byhand.cli import options


@click.command("list")
@click.option("--format", type=click.Choice(["text", "json"], case_sensitive=False), default="text")
@options.topics
def list_topics(format: str, topics: tuple[Path, ...]) -> None:
    """List the topics by area.

    \b
    Examples:
      byhand list
      byhand list --format json --topics my_topics
    """
    found = byhand.list_topics(topics=topics)
    if format == "json":
        import msgspec

        click.echo(msgspec.json.encode(found).decode())
        return
    width = max(len(topic.id) for topic in found)
    areas = [
        "\n".join([area.capitalize(), *(f"  {topic.id:{width}}  {topic.title}" for topic in members)])
        for area, members in groupby(found, lambda topic: topic.area)
    ]
    click.echo("\n\n".join(areas))


@click.command()
@options.topic
@options.any_format
@options.output
@options.topics
def show(topic: str, format: str | None, output: Path | None, topics: tuple[Path, ...]) -> None:
    """Show a topic's inputs, and a command to try.

    \b
    Example:
      byhand show edit-distance
    """
    options.deliver(byhand.show(topic, topics=topics), format, output)
