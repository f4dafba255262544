"""Finding topics: the built-in ones, installed ones, and those in a user's files."""

import ast
import importlib
import os
import pkgutil
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from hashlib import blake2b
from pathlib import Path
from types import ModuleType
from typing import TypeAlias

from byhand import topics as built_in
from byhand.errors import InputError, TopicError, unknown
from byhand.trace.topic import Topic

ENTRY_POINTS = "byhand.topics"
AREAS = ("evaluation", "language", "learning", "networks", "reasoning")

# Files of topics, or folders of such files.
TopicPaths: TypeAlias = str | Path | Iterable[str | Path]


def _topics_in(module: object) -> list[Topic]:
    values = getattr(module, "__dict__", {}).values()
    return list(dict.fromkeys(value for value in values if isinstance(value, Topic)))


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
        from byhand.topic_errors import guarded

        try:
            loaded = entry.load()
        except Exception as error:
            raise TopicError(
                f"The installed topic {entry.name!r} ({entry.value}) cannot be loaded: {error}"
            ) from error
        found = [loaded] if isinstance(loaded, Topic) else _topics_in(loaded)
        if not found:
            raise TopicError(f"The installed topic {entry.name!r} ({entry.value}) holds no Topic.")
        yield from map(guarded, found)


def load_file(path: Path) -> list[Topic]:
    """Run a Python file that the user named, and return its topics."""
    from byhand import topic_errors

    if not (path.is_file() and path.suffix == ".py"):
        raise InputError(f"{path} is not a Python file or a folder. Write a topic with: byhand new NAME")
    name = f"byhand_topic_{blake2b(bytes(path.resolve()), digest_size=6).hexdigest()}"
    module = sys.modules[name] = ModuleType(name)
    file = module.__file__ = str(path)
    sys.path.append(folder := str(path.resolve().parent))  # for its helpers; last, so that it hides nothing
    try:
        # Not imported, as cached bytecode can miss an edit that was made within the second.
        tree = ast.parse(path.read_bytes(), file)
        topic_errors.refuse_randomness(tree, file)
        exec(compile(tree, file, "exec"), vars(module))
    except TopicError:
        raise
    except Exception as error:
        raise TopicError(topic_errors.explained(error, file)) from error
    finally:
        sys.path.remove(folder)
    return [topic_errors.guarded(topic) for topic in _topics_in(module)]


class Catalogue:
    """The topics on offer. Code is loaded only from `paths`, and from installed packages."""

    def __init__(self, paths: TopicPaths = ()) -> None:
        self.paths = tuple(map(Path, [paths] if isinstance(paths, str | Path) else paths))
        self.own: dict[str, Topic] = {}
        self._by_file: dict[Path, list[Topic]] = {}
        for path in self.paths:
            for topic in self.topics_at(path):
                if self.own.setdefault(topic.id, topic) is not topic or topic.id in _built_in_modules():
                    raise InputError(f"{path}: another topic already has the id {topic.id!r}. Change it.")

    def topics_at(self, path: Path) -> list[Topic]:
        """The topics in a file or a folder. Each file is run once, however often it is named."""
        found = []
        for file in sorted(path.glob("[!_.]*.py")) if path.is_dir() else [path]:
            if file.resolve() not in self._by_file:
                self._by_file[file.resolve()] = load_file(file)
            found += self._by_file[file.resolve()]
        if not found:
            raise InputError(f"{path} defines no Topic. Write one with: byhand new NAME")
        return found

    def all(self) -> dict[str, Topic]:
        """Every topic by its id: by area, and each after its prerequisites in that area."""
        topics = {name: _built_in(name) for name in _built_in_modules()}
        topics |= {topic.id: topic for topic in _installed() if topic.id not in topics} | self.own
        areas = list(dict.fromkeys(topic.area for topic in topics.values()))

        def route(topic: Topic, after: tuple[str, ...] = ()) -> list[str]:
            """The chain of prerequisites that leads to a topic. Sorted by it, a topic follows them all."""
            before = [topics[name] for name in topic.prerequisites if name in topics and name not in after]
            routes = [route(other, (*after, topic.id)) for other in before if other.area == topic.area]
            return [*max(routes, default=[]), topic.id]

        ordered = sorted(topics.values(), key=lambda topic: (areas.index(topic.area), route(topic)))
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
            file = name if name.endswith(".py") else f"{wanted.replace('-', '_')}.py"
            if os.path.isfile(file) and not self.own:  # noqa: PTH113 (Path raises on a name that is too long)
                raise InputError(f"To use the topic in {file}, give its id and add: --topics {file}")
            raise unknown("topic", name, topics)
        return topics[wanted]

    def titles(self, names: Iterable[str]) -> dict[str, str]:
        """The titles of those of these topics that exist."""
        wanted = list(names)
        known = _built_in_modules() if set(wanted) <= _built_in_modules().keys() else self.all()
        return {name: self.get(name).title for name in wanted if name in known}
