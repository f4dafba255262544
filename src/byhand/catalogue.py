"""Finding topics: the built-in ones, installed ones, and those in a user's files."""

import importlib
import importlib.util
import pkgutil
import sys
import traceback
from collections.abc import Iterable, Iterator
from functools import cache
from hashlib import blake2b
from pathlib import Path
from types import ModuleType
from typing import TypeAlias

from byhand import topics as built_in
from byhand.errors import InputError, unknown
from byhand.trace.topic import Topic

ENTRY_POINTS = "byhand.topics"
AREAS = ("evaluation", "language", "learning", "networks")

# Files of topics, or folders of such files.
TopicPaths: TypeAlias = str | Path | Iterable[str | Path]


def _topics_in(module: ModuleType) -> list[Topic]:
    return [value for value in vars(module).values() if isinstance(value, Topic)]


@cache
def _built_in_modules() -> dict[str, str]:
    """Each topic's module by its id, so that one topic can be loaded without the others."""
    return {
        module.name.replace("_", "-"): f"{built_in.__name__}.{area}.{module.name}"
        for area in AREAS
        for module in pkgutil.iter_modules([str(Path(built_in.__path__[0], area))])
        if not module.name.startswith("_")
    }


def _built_in(name: str) -> Topic:
    topic: Topic = importlib.import_module(_built_in_modules()[name]).TOPIC
    return topic


def _installed() -> Iterator[Topic]:
    from importlib.metadata import entry_points

    for entry in entry_points(group=ENTRY_POINTS):
        try:
            loaded = entry.load()
        except Exception as error:
            raise InputError(f"The installed topic {entry.name!r} cannot be loaded: {error}") from None
        yield from [loaded] if isinstance(loaded, Topic) else _topics_in(loaded)


def load_file(path: Path) -> list[Topic]:
    """Run a Python file that the user named, and return its topics."""
    name = f"byhand_topic_{blake2b(bytes(path.resolve()), digest_size=6).hexdigest()}"
    spec = importlib.util.spec_from_file_location(name, path)
    if not path.is_file() or spec is None or spec.loader is None:
        raise InputError(f"{path} is not a Python file or a folder. Write a topic with: byhand new NAME")
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except Exception as error:
        frames = [
            frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == spec.origin
        ]
        line = f", line {frames[-1].lineno}" if frames else ""
        raise InputError(f"{path}{line}: {type(error).__name__}: {error}") from None
    return _topics_in(module)


class Catalogue:
    """The topics on offer. Code is loaded only from `paths`, and from installed packages."""

    def __init__(self, paths: TopicPaths = ()) -> None:
        self.paths = tuple(map(Path, [paths] if isinstance(paths, str | Path) else paths))
        self.own: dict[str, Topic] = {}
        for path in self.paths:
            files = sorted(path.glob("[!_.]*.py")) if path.is_dir() else [path]
            found = [topic for file in files for topic in load_file(file)]
            if not found:
                raise InputError(f"{path} defines no Topic. Write one with: byhand new NAME")
            for topic in found:
                if topic.id in self.own or topic.id in _built_in_modules():
                    raise InputError(f"{path}: another topic already has the id {topic.id!r}. Change it.")
                self.own[topic.id] = topic

    def all(self) -> dict[str, Topic]:
        """Every topic by its id: by area, and each after its prerequisites in that area."""
        topics = {name: _built_in(name) for name in _built_in_modules()}
        topics |= {topic.id: topic for topic in _installed() if topic.id not in topics} | self.own
        areas = list(dict.fromkeys(topic.area for topic in topics.values()))

        def depth(topic: Topic, path: tuple[str, ...] = ()) -> int:
            before = [topics[name] for name in topic.prerequisites if name in topics and name not in path]
            return max(
                (1 + depth(other, (*path, topic.id)) for other in before if other.area == topic.area),
                default=0,
            )

        ordered = sorted(topics.values(), key=lambda topic: (areas.index(topic.area), depth(topic)))
        return {topic.id: topic for topic in ordered}

    def get(self, name: str | Topic) -> Topic:
        """The topic with this id, in any letter case."""
        if isinstance(name, Topic):
            return name
        wanted = "-".join(name.casefold().replace("_", " ").split())
        if wanted in _built_in_modules():
            return _built_in(wanted)
        topics = self.own if wanted in self.own else self.all()
        if wanted not in topics:
            raise unknown("topic", name, topics)
        return topics[wanted]

    def titles(self, names: Iterable[str]) -> dict[str, str]:
        """The titles of those of these topics that exist."""
        wanted = list(names)
        known = _built_in_modules() if set(wanted) <= _built_in_modules().keys() else self.all()
        return {name: self.get(name).title for name in wanted if name in known}
