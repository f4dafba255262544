"""The command that builds the study site."""

from pathlib import Path
from typing import Any

import click

import byhand
from byhand.cli import options


@click.command()
@click.argument("course", type=options.PATH, required=False, metavar="[COURSE.toml]")
@click.option("-o", "--output", type=options.PATH, required=True, metavar="DIR", help="Build in this folder.")
@click.option(
    "--base-url", metavar="URL", help="Where it will be published, for canonical links and a sitemap."
)
@click.option("--seed", type=int, help="Another seed gives other problems. By default the course's, else 1.")
@options.numbers
@options.own_files
def site(course: Path | None, **settings: Any) -> None:
    """Build a study site, to read, step through and practise on. With no course file, it has every topic.

    \b
    Examples:
      byhand site -o site
      byhand site course.toml -o site --base-url https://example.org/nlp/
    """
    with options.progress_bar("Topics") as progress:
        home = byhand.site(course, progress=progress, **settings)
    options.tell(f"Built. Open {home} in a browser, or copy its folder to any static host.")
