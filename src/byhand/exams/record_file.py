"""Writing `exam.json`, and reading it as any release wrote it."""

import re
from decimal import Decimal
from fractions import Fraction
from hashlib import sha256
from pathlib import Path
from typing import Any

from gmpy2 import mpq
from msgspec import MsgspecError, Raw, Struct, json, structs

from byhand.errors import ByhandError, InputError
from byhand.exams import version_1
from byhand.exams.record import RECORD, VERSION, Paper, Record
from byhand.maths.numbers import as_decimal

_LISTS = ("recipes", "papers", "withdrawn")
_FORMS = {
    Fraction: re.compile(r"\d{1,20}(/[1-9]\d{0,19})?"),
    mpq: re.compile(r"-?\d+(\.\d+)?(e-?\d{1,5})?"),
}


class _Head(Struct):
    version: int
    checksum: str = ""


def _as_text(number: object) -> str:
    if type(number) not in _FORMS:
        raise TypeError(f"{type(number).__name__} cannot be stored")
    return str(as_decimal(number) if type(number) is mpq else number)


def _from_text(kind: type, text: object) -> object:
    if not (isinstance(text, str) and _FORMS[kind].fullmatch(text)):
        raise ValueError("Expected a number in quotes")
    return kind(text)


_encode = json.Encoder(enc_hook=_as_text, decimal_format="number").encode
_parse = json.Decoder(float_hook=Decimal).decode
_decode_paper = json.Decoder(Paper, dec_hook=_from_text, float_hook=Decimal).decode


def _checksum(content: bytes) -> str:
    """Of the parsed JSON, so that it outlives any change to the structs, or to the file's white space."""

    def tidied(raw: Raw) -> Raw:
        return Raw(_encode(_parse(raw)))

    fields = {  # a paper at a time, as the whole would take many times its size
        name: list(map(tidied, json.decode(raw, type=list[Raw]))) if name in _LISTS else tidied(raw)
        for name, raw in json.decode(content, type=dict[str, Raw]).items()
    }
    return sha256(_encode(fields | {"checksum": ""})).hexdigest()


def _stored(paper: Paper) -> bytes:
    try:
        _decode_paper(content := _encode(paper))
    except (MsgspecError, TypeError) as error:  # a record that cannot be read back would be no record
        raise ByhandError(
            f"Paper {paper.code} cannot be recorded, through a fault in a topic: {error}."
        ) from None
    return content


def encode_record(record: Record) -> bytes:
    """The content of `exam.json`, with a line for each field and for each paper."""
    lines = []
    for name, value in structs.asdict(record).items():
        if name in _LISTS:
            items = (_stored(item) if isinstance(item, Paper) else _encode(item) for item in value)
            lines.append(b'"%s": [\n%s\n]' % (name.encode(), b",\n".join(items)))
        else:
            lines.append(b'"%s": %s' % (name.encode(), _encode(value)))
    start = b"{\n%s,\n" % b",\n".join(lines)
    return start + b'"checksum": "%s"\n}\n' % _checksum(start + b'"checksum": ""}').encode()


def read_record(folder: str | Path) -> Record:
    """The record in a folder that `byhand sheet` wrote."""
    path = Path(folder, RECORD)
    damaged = f"{path} is damaged or was edited ({{}}). Restore it from a copy: it says what was printed."
    try:
        content = path.read_bytes().removeprefix(b"\xef\xbb\xbf")
        head = json.decode(content, type=_Head)
        if head.version > VERSION:
            raise InputError(f"{path} is a record of version {head.version}. Upgrade byhand to read it.")
        if head.checksum != _checksum(content):
            raise InputError(damaged.format("its checksum does not match"))
        kind = version_1.Record if head.version == 1 else Record
        record: Any = json.Decoder(kind, dec_hook=_from_text, float_hook=Decimal).decode(content)
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(f"There is no {path}. Name the folder that byhand sheet wrote.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except (MsgspecError, UnicodeError, RecursionError, ArithmeticError) as error:
        raise InputError(damaged.format(str(error)[:100])) from None
    return record if isinstance(record, Record) else version_1.upgraded(record)
