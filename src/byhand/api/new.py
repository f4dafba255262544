"""`new`."""

import re
import sys
from pathlib import Path

import jinja2

from byhand.catalogue import Catalogue
from byhand.errors import InputError, excerpt
from byhand.files import create_file, safe_name
from byhand.topic_errors import ID
from byhand.writers.templating import built_in

LONGEST_NAME = 40
LIBRARIES = ("byhand", "click", "numpy", "scipy", "sympy")


def new(name: str, /, *, folder: str | Path = ".") -> Path:
    """Write a small working topic to start from, and return its path. No file is ever replaced.

    `new("simple interest")` writes `simple_interest.py`, whose topic has the id `simple-interest`, and its
    prose in `simple_interest.md`.
    """
    words = re.split(r"[\s_-]+", name.strip().removesuffix(".py"))
    topic_id = "-".join(words).lower()
    if not (name.isascii() and ID.fullmatch(topic_id) and len(topic_id) <= LONGEST_NAME):
        raise InputError(
            f"{excerpt(name)} cannot name a topic. Start with a letter, and use up to {LONGEST_NAME} letters "
            "(a to z), digits and hyphens. For another folder, add: -o DIR"
        )
    if topic_id in Catalogue().all():
        raise InputError(f"There is already a topic called {topic_id}. Choose another name.")
    stem = topic_id.replace("-", "_")
    if stem in sys.stdlib_module_names or stem in LIBRARIES or safe_name(stem) != stem:
        stem += "_topic"  # statistics.py would hide Python's own module, and Windows has no con.py
    path, title = Path(folder, f"{stem}.py"), " ".join(words)
    if path.exists() or path.with_suffix(".md").exists():
        taken = path if path.exists() else path.with_suffix(".md")
        raise InputError(f"{taken} exists already. Choose another name, or move it away.")
    for file, source in ((path.with_suffix(".md"), "topic/text.j2"), (path, "topic/new.j2")):
        template = jinja2.Template(built_in()[source].read_text(encoding="utf-8"), keep_trailing_newline=True)
        create_file(file, template.render(id=topic_id, title=title[0].upper() + title[1:], file=path.name))
    return path
