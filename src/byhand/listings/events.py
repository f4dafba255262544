"""The record of a listing's run."""

from msgspec import Struct


class Event(Struct, frozen=True, omit_defaults=True):
    """One moment of a replay: the line that ran, counted from 1, and the value that it set.

    `loop` is the line of the outermost loop that it lies in, if any.
    """

    line: int
    name: str
    value: str
    loop: int = 0


class Replay(Struct, frozen=True, tag=True, tag_field="block"):
    """A listing, and what happened as it ran."""

    code: str
    events: tuple[Event, ...]

    @property
    def stdout(self) -> str:
        """What the listing printed, which is its last event."""
        return self.events[-1].value
