"""`list` and `show`."""

from typing import TYPE_CHECKING

from msgspec import Struct

from byhand.catalogue import Catalogue, TopicPaths
from byhand.trace.topic import Topic

if TYPE_CHECKING:
    from byhand.api.printable import Printable


class Summary(Struct, frozen=True):
    """A topic in a list."""

    id: str
    title: str
    area: str
    prerequisites: list[str]


def list_topics(*, topics: TopicPaths = ()) -> list[Summary]:
    """Every topic, by area, and each after its prerequisites."""
    found = Catalogue(topics).all().values()
    return [Summary(topic.id, topic.title, topic.area, list(topic.prerequisites)) for topic in found]


def show(topic: str | Topic, /, *, topics: TopicPaths = ()) -> "Printable":
    """A topic's inputs, conventions, answers and steps, with a command to try."""
    from byhand.api.printable import Printable
    from byhand.documents import reference
    from byhand.documents.blocks import Document, Heading

    catalogue = Catalogue(topics)
    found = catalogue.get(topic)
    options = [f"--topics={path}" for path in catalogue.paths if found.id in catalogue.own]
    return Printable(
        lambda: Document(found.title, (Heading(1, (found.title,)), *reference.entry(found, options))),
        lambda: reference.entry_data(found, options),
    )
