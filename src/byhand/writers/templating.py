"""Finds templates, and runs a format's macros: the macro `answer_box` writes the block `AnswerBox`."""

import re
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, lru_cache
from importlib import import_module
from pathlib import Path
from typing import Any, TypeAlias

import jinja2

from byhand.documents.blocks import Block, Document, Event, Replay
from byhand.errors import ByhandError, InputError, unknown
from byhand.maths.latex import one_line, plain
from byhand.prose import text_of
from byhand.writers.grids import grid_panels
from byhand.writers.tables import alignments

BUILT_IN = Path(import_module("byhand_templates").__path__[0])

# A user's templates: each one's name, path and time of change, so that a cache sees an edit.
Overrides: TypeAlias = tuple[tuple[str, Path, int], ...]


def _files_in(folder: Path) -> Iterator[tuple[str, Path]]:
    for path in folder.rglob("*"):
        name = path.relative_to(folder).as_posix()
        if not re.search(r"(^|/)(\.|__)|~$", name) and path.is_file():
            yield name, path


def built_in() -> dict[str, Path]:
    """The templates that ship with byhand, by name."""
    return dict(sorted(_files_in(BUILT_IN)))


def overrides(folder: Path | None) -> Overrides:
    """The templates in a user's folder. Other files there, such as a logo, are theirs to use."""
    if folder is None:
        return ()
    if not Path(folder).is_dir():
        raise InputError(f"The templates folder {folder} does not exist.")
    found = sorted(_files_in(Path(folder)))
    for name, path in found:
        if name not in built_in() and path.suffix in (".j2", ".jinja", ".typ") and path.name[0] != "_":
            raise unknown("template", name, built_in())
    if not any(name in built_in() for name, _ in found):
        if found:
            raise unknown("template", found[0][0], built_in())
        raise InputError(f"The folder {folder} holds no template, such as html/page.j2 or pdf/page.typ.")
    return tuple((name, path, path.stat().st_mtime_ns) for name, path in found)


def in_use(folder: Path | None) -> dict[str, Path]:
    """Every template by name: the user's where there is one, else the built-in one."""
    return built_in() | {name: path for name, path, _ in overrides(folder)}


@cache
def macro_name(class_name: str) -> str:
    """`answer_box` for `AnswerBox`."""
    return re.sub(r"(?<=.)(?=[A-Z])", "_", class_name).lower()


def code_lines(code: str) -> list[str]:
    """The lines of a listing, as Python counts them."""
    return [one_line(line.expandtabs(4)) for line in re.split(r"\r\n?|\n", code.rstrip("\r\n"))]


def moments(replay: Replay) -> list[tuple[Event, list[tuple[str, str, bool]]]]:
    """Each event, with its line and neighbours as (aligned number, code, whether it is the current one)."""
    lines = code_lines(replay.code)
    digits = len(str(len(lines)))
    return [
        (
            event,
            [
                (str(number).rjust(digits), lines[number - 1], number == event.line)
                for number in range(max(1, event.line - 1), min(len(lines), event.line + 1) + 1)
            ],
        )
        for event in replay.events
    ]


_SHARED_FILTERS: dict[str, Callable[..., Any]] = {
    "alignments": alignments,
    "code_lines": code_lines,
    "grid_panels": grid_panels,
    "kind": lambda value: "str" if isinstance(value, str) else macro_name(type(value).__name__),
    "moments": moments,
    "one_line": one_line,
    "plain": plain,
    "text_of": text_of,
}


class Dialect:
    """A format that jinja2 writes: its templates' folder, its filters, and the defaults of its hooks."""

    def __init__(
        self,
        folder: str,
        filters: Mapping[str, Callable[..., Any]],
        hooks: Mapping[str, Any] | None = None,
        *,
        separator: str = "\n\n",
        **settings: Any,
    ) -> None:
        self.folder, self.filters, self.hooks = folder, filters, hooks or {}
        self.separator, self.settings = separator, settings

    def macros(self, templates: Path | None, **hooks: Any) -> "Macros":
        """The macro set. Templates see each hook as a variable."""
        changed = overrides(templates)
        return Macros(self, changed, hooks) if hooks else _usual_macros(self, changed)


@lru_cache(maxsize=16)
def _environment(dialect: Dialect, changed: Overrides) -> jinja2.Environment:
    shipped = jinja2.FileSystemLoader(BUILT_IN)
    folders = {path.parents[name.count("/")] for name, path, _ in changed}
    loaders = [jinja2.FileSystemLoader(list(folders)), shipped, jinja2.PrefixLoader({"byhand": shipped})]
    kind = jinja2.Environment
    if changed:
        from jinja2.sandbox import SandboxedEnvironment

        kind = SandboxedEnvironment
    environment = kind(
        loader=jinja2.ChoiceLoader(loaders),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        **dialect.settings,
    )
    environment.filters.update(_SHARED_FILTERS | dict(dialect.filters))
    return environment


class Macros:
    """A format's macros, ready to run. A user's `blocks.j2` needs only the macros that it changes."""

    def __init__(self, dialect: Dialect, changed: Overrides, hooks: Mapping[str, Any]) -> None:
        self._dialect, self._changed = dialect, changed
        self._environment = _environment(dialect, changed)
        self._variables = {**dialect.hooks, **hooks, "blocks": self.blocks, "remembered": lru_cache(8192)}
        self._macros: dict[str, Callable[[Block], str]] = {}
        self._block = lru_cache(maxsize=2048)(self._write_block)
        name = f"{dialect.folder}/blocks.j2"
        try:
            shipped = self._load(f"byhand/{name}")
            own = self._load(name) if any(name == other for other, _, _ in changed) else {}
        except Exception as error:
            raise self._explained(error) from None
        for macro in own.keys() - shipped.keys():
            raise unknown(f"macro in the template {name}:", macro, shipped)
        self._macros = shipped | own

    def _load(self, name: str) -> dict[str, Callable[[Block], str]]:
        module = self._environment.get_template(name).make_module(self._variables)
        return {key: value for key, value in vars(module).items() if isinstance(value, jinja2.runtime.Macro)}

    def _write_block(self, block: Block) -> str:
        return self._macros[macro_name(type(block).__name__)](block).strip("\n")

    def blocks(self, blocks: Iterable[Block]) -> str:
        """Blocks, one after another. Macros call this as `blocks(...)` for blocks that hold others."""
        try:
            return self._dialect.separator.join(filter(None, map(self._block, blocks)))
        except Exception as error:
            raise self._explained(error) from None

    def page(self, document: Document, name: str = "page.j2", **variables: Any) -> str:
        """The page shell, or another template of this format, with `document` and its written `body`."""
        if "body" not in variables:
            variables["body"] = self.blocks(document.blocks)
        try:
            template = self._environment.get_template(f"{self._dialect.folder}/{name}")
            return template.render(self._variables, document=document, **variables).rstrip("\n") + "\n"
        except Exception as error:
            raise self._explained(error) from None

    def _explained(self, error: Exception) -> Exception:
        """A fault in a user's template as their mistake, with its place. Any other error is unchanged."""
        if isinstance(error, ByhandError) or not self._changed:
            return error
        theirs = {path.resolve() for _, path, _ in self._changed}
        frames = [
            f for f in traceback.extract_tb(error.__traceback__) if Path(f.filename).resolve() in theirs
        ]
        if frames:
            place = f"The template {frames[-1].filename}, line {frames[-1].lineno},"
        else:
            place = f"A template for {self._dialect.folder}"
        cause = "save it as UTF-8" if isinstance(error, UnicodeError) else str(error)
        return InputError(f"{place} is broken: {cause}")


@lru_cache(maxsize=16)
def _usual_macros(dialect: Dialect, changed: Overrides) -> Macros:
    return Macros(dialect, changed, {})
