"""Worked examples in which every printed line is true on a calculator.

Each command is a function here. Topics are written with `byhand.author`.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from byhand.errors import ByhandError as ByhandError
from byhand.errors import CheckError as CheckError
from byhand.errors import InputError as InputError
from byhand.errors import TopicError as TopicError

if TYPE_CHECKING:
    from byhand.api.bulk import generate as generate
    from byhand.api.conformance import check as check
    from byhand.api.examples import Example as Example
    from byhand.api.examples import page as page
    from byhand.api.examples import solve as solve
    from byhand.api.export import export as export
    from byhand.api.mark import mark as mark
    from byhand.api.new import new as new
    from byhand.api.printable import Printable as Printable
    from byhand.api.sheet import sheet as sheet
    from byhand.api.site import site as site
    from byhand.api.topics import list_topics as list_topics
    from byhand.api.topics import show as show

# Imported on first use, so that no command pays for the libraries of another.
_MODULES = {
    "Example": "examples",
    "Printable": "printable",
    "check": "conformance",
    "export": "export",
    "generate": "bulk",
    "list_topics": "topics",
    "mark": "mark",
    "new": "new",
    "page": "examples",
    "sheet": "sheet",
    "show": "topics",
    "site": "site",
    "solve": "examples",
}

__all__ = ["ByhandError", "CheckError", "InputError", "TopicError"]
__all__ += _MODULES

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'byhand' has no attribute {name!r}")
        return getattr(import_module(f"byhand.api.{_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
