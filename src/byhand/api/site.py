"""`site`."""

from collections.abc import Callable
from pathlib import Path

from msgspec import structs

from byhand.catalogue import Catalogue, TopicPaths
from byhand.folders import write_folder
from byhand.maths.numerals import make_style
from byhand.website.course import base_address, read_course
from byhand.website.pages import Site

MANIFEST = ".byhand-site.json"


def site(
    course: str | Path | None = None,
    /,
    *,
    output: str | Path,
    seed: int | None = None,
    base_url: str | None = None,
    places: int = 4,
    step_places: int | None = None,
    fractions: bool = False,
    decimal_comma: bool = False,
    topics: TopicPaths = (),
    templates: str | Path | None = None,
    encoding: str | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Path:
    """Build the study site of a course file, or of every topic, and return the path of its home page.

    `seed` and `base_url` win over the file's. `progress` is told how many topics are done, and of how many.
    """
    style = make_style(places, step_places, fractions, decimal_comma)
    read = read_course(course, Catalogue(topics), encoding)
    read = structs.replace(
        read,
        seed=read.seed if seed is None else seed,
        base_url=base_address(base_url) if base_url else read.base_url,
    )
    files = Site(read, style, Path(templates) if templates else None).files(progress)
    write_folder(output, files, manifest=MANIFEST)
    return Path(output, "index.html")
