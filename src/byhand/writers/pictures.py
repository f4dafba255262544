"""Figures in the forms that formats take them: SVG, a data address, PDF, PNG, and files beside the page."""

import re
from base64 import b64encode
from functools import lru_cache
from pathlib import PurePath
from typing import Literal

from byhand.figures.kinds import Figure


@lru_cache(maxsize=64)
def drawing(figure: Figure) -> str:
    """A figure as SVG."""
    from byhand.figures.svg import svg

    return svg(figure)


def size(figure: Figure) -> tuple[float, float]:
    """A figure's width and height in points."""
    width, height = (re.findall(rf'\s{side}="([\d.]+)', drawing(figure))[0] for side in ("width", "height"))
    return float(width), float(height)


def content(figure: Figure, kind: Literal["svg", "pdf", "png"]) -> bytes:
    """A figure as a file."""
    if kind == "svg":
        return drawing(figure).encode("utf-8")
    from byhand.writers.typesetter import convert

    return convert(drawing(figure), kind)


def data_uri(figure: Figure, kind: Literal["svg", "png"] = "svg") -> str:
    """A figure as an address that holds it."""
    media = "svg+xml" if kind == "svg" else kind
    return f"data:image/{media};base64,{b64encode(content(figure, kind)).decode('ascii')}"


class SideFiles:
    """Collects the figures of the file `name`, in a folder beside it. A web page may link its font too."""

    def __init__(self, name: str, *, links_font: bool = False) -> None:
        self.links_font = links_font
        stem = PurePath(name).stem
        # TeX and Markdown both stumble over other characters in a path.
        self._folder = re.sub(r"[^A-Za-z0-9-]+", "-", stem) + "-figures"
        self.files: dict[str, bytes] = {}

    def add(self, figure: Figure, kind: Literal["svg", "pdf", "png"]) -> str:
        """Keep a figure, and give its path. It is named by its content, so it never replaces another."""
        from hashlib import sha256

        path = f"{self._folder}/{sha256(content(figure, 'svg')).hexdigest()[:12]}.{kind}"
        self.files[path] = content(figure, kind)
        return path
