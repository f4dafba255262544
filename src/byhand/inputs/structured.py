"""JSON and TOML files: givens, exams and courses."""

import json
import re
import tomllib
from decimal import Decimal
from pathlib import Path

from byhand.errors import InputError, excerpt
from byhand.inputs.text import read_text

MOST_LEVELS = 20

_TOO_DEEP = f"is nested more than {MOST_LEVELS} deep"
# tomllib's time and memory grow with the square of a dotted key's length, so such a key never reaches it.
_LONG_DOTTED_KEY = re.compile(
    r"""(?:^[ \t]*+\[{0,2}|[{,])(?:[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\.){100}""",
    re.MULTILINE,
)
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")
_TOML_PLACE = re.compile(r"(.*) \(at (?:line (\d+), column \d+|end of document)\)", re.DOTALL)
_MENDS = {
    "\u00a0": "Type an ordinary space for the no-break space.",
    r"^//": "JSON has no comments.",
    r"^```": "Remove the lines of backticks that were copied with it.",
    r"[“”‘’„]": "Use straight quotes.",
    r"[=:]\s*-?\d+,\d": "Write decimals with a point.",
    r"[A-Za-z]:\\": "Write paths with /.",
    r",\s*[]}]": "Remove the comma before the closing bracket.",
}


class _Pairs(list[tuple[str, object]]):
    """A JSON object as written, with any repeated keys."""


def read_structured(path: str | Path, encoding: str | None = None) -> dict[str, object]:
    """The names and values in a .json or .toml file. Decimals are `Decimal`s, so 0.1 is one tenth."""
    suffix = Path(path).suffix.lower()
    if suffix not in (".json", ".toml"):
        raise InputError(f"The name of {path} must end in .json or .toml, to say which it is.")
    text = read_text(path, encoding)
    if not text.strip():
        raise InputError(f"{path} is empty.")
    try:
        parsed = _parse(text, suffix)
    except json.JSONDecodeError as error:
        raise _syntax_error(path, text, error.lineno, error.msg.removesuffix(" at")) from None
    except tomllib.TOMLDecodeError as error:
        place = _TOML_PLACE.fullmatch(str(error))
        line = int(place[2]) if place and place[2] else text.rstrip().count("\n") + 1
        cause = place[1] if place else str(error)
        cause = "This name is given twice" if cause == "Cannot overwrite a value" else cause
        raise _syntax_error(path, text, line, cause) from None
    except RecursionError:
        raise InputError(f"{path} {_TOO_DEEP}.") from None
    except (ValueError, ArithmeticError):
        raise InputError(f"{path} holds a number with too many digits.") from None
    values = _checked(parsed, path, ())
    if not isinstance(values, dict):
        raise InputError(f'{path} must hold names with their values, such as {{"tp": 6, "fp": 2}}.')
    return values


def _parse(text: str, suffix: str) -> object:
    if suffix == ".json":
        return json.loads(text, parse_float=Decimal, parse_constant=Decimal, object_pairs_hook=_Pairs)
    if _LONG_DOTTED_KEY.search(text):
        raise RecursionError
    return tomllib.loads(text, parse_float=Decimal)


def _syntax_error(path: str | Path, text: str, line: int, cause: str) -> InputError:
    written = text.split("\n")[line - 1].strip()
    mend = next((f" {mend}" for sign, mend in _MENDS.items() if re.search(sign, written[:500])), "")
    return InputError(f"{path}, line {line}: {cause[:120]}, in {excerpt(written, 60)}.{mend}")


def _checked(value: object, path: str | Path, trail: tuple[str | int, ...]) -> object:
    """`value` with its objects as dicts. `trail` holds the keys and positions that lead to it."""
    if len(trail) > MOST_LEVELS:
        raise _refusal(path, trail, _TOO_DEEP)
    if isinstance(value, dict | _Pairs):
        table: dict[str, object] = {}
        for key, item in value.items() if isinstance(value, dict) else value:
            if key in table:
                raise _refusal(path, (*trail, key), "is given twice")
            _checked(key, path, (*trail, key))
            table[key] = _checked(item, path, (*trail, key))
        return table
    if isinstance(value, list):
        return [_checked(item, path, (*trail, position)) for position, item in enumerate(value, 1)]
    if isinstance(value, Decimal) and not value.is_finite():
        raise _refusal(path, trail, f"is {value}, and a finite number is needed")
    if isinstance(value, int) and value.bit_length() > 14_000:  # Python will not print a longer one.
        raise _refusal(path, trail, "has too many digits")
    if isinstance(value, str) and _HALF_CHARACTER.search(value):
        raise _refusal(path, trail, "holds a \\u escape that is only half of a character")
    return value


def _refusal(path: str | Path, trail: tuple[str | int, ...], fault: str) -> InputError:
    place = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in trail).removeprefix(".")
    return InputError(f"{path}: {excerpt(place, 60) if trail else 'the value'} {fault}.")
