"""The tables of an exam or a course file as typed structs, with a plain message for each mistake."""

import re
from collections.abc import Callable, Mapping
from typing import Annotated, Any, TypeAlias, TypeVar

from msgspec import Meta, Struct, ValidationError, convert

from byhand.errors import InputError, excerpt, unknown

ShortText: TypeAlias = Annotated[str, Meta(max_length=200)]
T = TypeVar("T", bound=Struct)


def field_key(typed: str) -> str:
    """What is compared of a key: `Paper size` and `paper-size` are both `paper_size`."""
    return re.sub(r"[-\s]+", "_", typed.strip().casefold())


def by_field(kind: type[Struct], values: Mapping[str, object]) -> dict[str, Any]:
    """The values under the names that `kind` has for them."""
    named: dict[str, Any] = {}
    for typed, value in values.items():
        name = field_key(typed)
        if name not in kind.__struct_encode_fields__:
            raise unknown("key", typed, kind.__struct_encode_fields__)
        if name in named:
            raise InputError(f"{name} is given twice.")
        named[name] = value
    return named


def as_struct(
    kind: type[T],
    values: Mapping[str, object],
    expected: Mapping[str, str],
    tidy: Callable[[str, object], object] = lambda _, value: value,
) -> T:
    """`expected` says in words what each field takes, unless it is `ShortText`. `tidy` sees values first."""
    tidied = {name: tidy(name, value) for name, value in values.items()}
    try:
        return convert(tidied, kind)
    except ValidationError as error:
        name = re.findall(r"at `\$\.(\w+)", str(error))[-1]
        wanted = expected.get(name, "a text in quotes, of at most 200 characters")
        raise InputError(f"{name} must be {wanted}, not {refused(values[name])}.") from None


def refused(value: object) -> str:
    """A value for a message. Any is shown in quotes, so where its own quotes are the fault, this says so."""
    is_quoted = isinstance(value, str) and re.fullmatch(r"-?\d+(\.\d+)?|true|false", value)
    return excerpt(value) + (". Leave out the quotes" if is_quoted else "")
