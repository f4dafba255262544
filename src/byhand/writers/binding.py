"""Joins PDFs that Typst wrote, without setting them again, and keeps their tags.

Objects are copied as they stand, with new numbers. A general PDF library would hold them all as a graph,
which for 1,000 papers of 16 pages takes over 2 GB.
"""

import re
from collections.abc import Iterator
from io import BytesIO
from itertools import pairwise

_CATALOG, _PAGES, _TAGS, _DOCUMENT, _INFO = range(1, 6)

# Brackets are followed so that nothing inside a string, which may be a user's text, is changed.
_TOKEN = re.compile(
    rb"\\.|[()]|(?P<reference>\d+) 0 R|(?P<key>/StructParents? )(?P<parent>\d+)"
    rb"|(?P<cell>/ID\(\w+\)|/Headers\[(?:\(\w+\) ?)*\])",
    re.DOTALL,
)


def _objects(pdf: bytes) -> dict[int, bytes]:
    """What stands between `obj` and `endobj`, by number."""
    table = int(pdf.rpartition(b"startxref")[2].split()[0])
    starts = sorted(map(int, re.findall(rb"(\d{10}) 00000 n", pdf[table:])))
    found = (pdf[start:end].partition(b" 0 obj") for start, end in pairwise([*starts, table]))
    return {int(number): body.rpartition(b"endobj")[0].strip(b"\n") for number, _, body in found}


def _entry(pattern: bytes, dictionary: bytes) -> bytes:
    found: list[bytes] = re.findall(pattern, dictionary)
    return found[0] if found else b""


def _references(numbers: list[int]) -> bytes:
    return b" ".join(b"%d 0 R" % number for number in numbers)


class Binder:
    """Collects PDFs into one. With `whole_leaves`, each has an even number of pages."""

    def __init__(self, title: str, *, whole_leaves: bool) -> None:
        self._title, self._whole_leaves = title, whole_leaves
        self._output = BytesIO()
        self._output.write(b"%PDF-1.7\n%\x80\x80\x80\x80\n")
        self._offsets = [0] * (_INFO + 1)
        self._branches: list[int] = []  # of the tree of pages
        self._parts: list[int] = []  # of the tree of tags
        self._parents: list[bytes] = []  # the tags on each page, by its key
        self._pages = 0
        self._language = self._roles = b""

    def add(self, pdf: bytes) -> None:
        """Append a PDF."""
        objects, trailer = _objects(pdf), pdf.rpartition(b"trailer")[2]
        shift, first_key = len(self._offsets) - 1, len(self._parents)
        self._offsets += [0] * max(objects)
        root = int(_entry(rb"/Root (\d+)", trailer))
        catalog = objects[root]
        pages = int(_entry(rb"/Pages (\d+)", catalog))
        tags = int(_entry(rb"/StructTreeRoot (\d+)", catalog))
        part = int(_entry(rb"/K\[(\d+)", objects[tags]))
        count = int(_entry(rb"/Count (\d+)", objects[pages]))
        self._language = _entry(rb"/Lang\([\w-]*\)", catalog)
        self._roles = _entry(rb"/RoleMap<<.*?>>", objects[tags])
        parents = re.findall(rb"\d+ (\d+) 0 R", _entry(rb"/Nums\[(.*?)\]", objects[tags]))
        self._parents += (b"%d %d 0 R" % (key, int(n) + shift) for key, n in enumerate(parents, first_key))

        objects[root] = objects[tags] = b"null"
        objects[part] = objects[part].replace(b"/S/Document", b"/S/Part", 1)
        for number, body in objects.items():
            dictionary, mark, stream = body.partition(b"\nstream\n")
            dictionary = b"".join(_renumbered(dictionary, shift, first_key, tags))
            if number == pages:
                dictionary = b"<</Parent %d 0 R" % _PAGES + dictionary[2:]
            self._write(number + shift, dictionary + mark + stream)
        self._branches.append(pages + shift)
        self._parts.append(part + shift)
        self._pages += count
        if self._whole_leaves and count % 2:
            last = int(_entry(rb"(\d+) 0 R\]", objects[pages]))
            self._add_blank_page(_entry(rb"/MediaBox\[.*?\]", objects[last]))

    def bound(self) -> bytes:
        """The whole file."""
        self._write(
            _CATALOG,
            b"<</Type/Catalog/Pages %d 0 R/StructTreeRoot %d 0 R/MarkInfo<</Marked true>>%b"
            b"/ViewerPreferences<</DisplayDocTitle true>>>>" % (_PAGES, _TAGS, self._language),
        )
        self._write(_PAGES, b"<</Type/Pages/Count %d/Kids[%b]>>" % (self._pages, _references(self._branches)))
        self._write(
            _TAGS,
            b"<</Type/StructTreeRoot%b/K[%d 0 R]/ParentTree<</Nums[%b]>>/ParentTreeNextKey %d>>"
            % (self._roles, _DOCUMENT, b" ".join(self._parents), len(self._parents)),
        )
        self._write(
            _DOCUMENT, b"<</Type/StructElem/S/Document/P %d 0 R/K[%b]>>" % (_TAGS, _references(self._parts))
        )
        self._write(_INFO, b"<</Title<FEFF%b>>>" % self._title.encode("utf-16-be").hex().encode("ascii"))
        output, size = self._output, len(self._offsets)
        table = output.tell()
        output.write(b"xref\n0 %d\n0000000000 65535 f \n" % size)
        output.writelines(b"%010d 00000 n \n" % offset for offset in self._offsets[1:])
        output.write(b"trailer\n<</Size %d/Root %d 0 R/Info %d 0 R>>\n" % (size, _CATALOG, _INFO))
        output.write(b"startxref\n%d\n%%%%EOF\n" % table)
        return output.getvalue()

    def _add_blank_page(self, size: bytes) -> None:
        self._branches.append(len(self._offsets))
        self._offsets.append(0)
        self._write(self._branches[-1], b"<</Type/Page/Parent %d 0 R/Resources<<>>%b>>" % (_PAGES, size))
        self._pages += 1

    def _write(self, number: int, body: bytes) -> None:
        self._offsets[number] = self._output.tell()
        self._output.write(b"%d 0 obj\n%b\nendobj\n" % (number, body))


def _renumbered(dictionary: bytes, shift: int, first_key: int, tags: int) -> Iterator[bytes]:
    """An object's pieces, with its references moved.

    The ids of table cells are dropped, as they repeat from paper to paper. Each header keeps its scope.
    """
    depth = done = 0
    for token in _TOKEN.finditer(dictionary):
        if token.lastgroup is None:
            depth += (token[0] == b"(") - (token[0] == b")")
        elif not depth:
            yield dictionary[done : token.start()]
            done = token.end()
            if token.lastgroup == "reference":
                number = int(token["reference"])
                yield b"%d 0 R" % (_DOCUMENT if number == tags else number + shift)
            elif token.lastgroup == "parent":
                yield b"%b%d" % (token["key"], int(token["parent"]) + first_key)
    yield dictionary[done:]
