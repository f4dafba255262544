"""The errors that byhand raises on purpose."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class ByhandError(Exception):
    """Something that byhand explains in a line or two, with no traceback."""


class InputError(ByhandError, ValueError):
    """A user's mistake. The message names the cause and, where it can, the mend."""


class CheckError(ByhandError):
    """A printed step is not true. This is a fault in byhand or in a topic, never in the input."""


class TopicError(ByhandError):
    """A mistake in the code of a topic. The message names the file and the line."""


def excerpt(value: object, width: int = 40) -> str:
    """A user's value, quoted, and short enough for a message."""
    text = str(value)
    return repr(text if len(text) <= width else text[: width - 1] + "…")


def unknown(what: str, name: object, known: Iterable[str]) -> InputError:
    """The error for a name that does not exist, with the nearest valid one."""
    from difflib import get_close_matches

    by_folded = {option.casefold(): option for option in known}
    typed = str(name).casefold()[:80]
    near = get_close_matches(typed, by_folded, n=1) or [key for key in by_folded if typed and typed in key]
    if near:
        mend = f"Did you mean {by_folded[near[0]]!r}?"
    else:
        mend = f"Choose from: {', '.join(list(by_folded.values())[:60])}."
    return InputError(f"Unknown {what} {excerpt(name)}. {mend}")


@contextmanager
def within(place: str) -> Iterator[None]:
    """Put the place of a user's mistake before its message."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
