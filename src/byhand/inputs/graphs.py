"""The kinds of input that describe a graph: its edges, and a number for each node."""

from dataclasses import dataclass

from byhand.errors import InputError, excerpt
from byhand.inputs import values
from byhand.inputs.kinds import Data, Input, Number, _each


@dataclass(frozen=True, kw_only=True)
class Edges(Input):
    """Edges as `[from, to, cost]`, or typed `A-B:3, B-C:1`. A cost that is left out is 1. Nodes are texts."""

    most_edges: int = 500

    kind = "a list of edges"
    traced = True

    def read(self, raw: object) -> Data:
        edges = _each(values.read_list(raw, "\n;, "), self._edge, self.most_edges, "edge")
        spelt = values.spellings(node for edge in edges for node in edge[:2])
        return [[spelt[source], spelt[target], cost] for source, target, cost in edges]

    @staticmethod
    def _edge(raw: object) -> list[Data]:
        if isinstance(raw, str) and "," not in raw:
            ends, colon, cost = raw.partition(":")
            mark = next((mark for mark in ("->", "→", "–") if mark in ends), "-")
            parts: list[object] = [*ends.split(mark), *[cost] * bool(colon)]
            is_sound = ends.count(mark) == 1
        else:
            parts = values.read_list(raw)
            is_sound = len(parts) in (2, 3)
        if not is_sound:
            raise InputError(f"{excerpt(raw)} is not an edge. Type A-B, or A-B:3 with its cost.")
        nodes = [str(values.read_label(node)) for node in parts[:2]]
        return [*nodes, Number("", "", minimum=0).read(parts[2]) if parts[2:] else 1]


@dataclass(frozen=True, kw_only=True)
class ByName(Input):
    """A number for each of some names, typed `A:3,B:1` or as JSON."""

    minimum: float | None = None
    most_names: int = 1000

    kind = "numbers by name"
    traced = True

    def read(self, raw: object) -> Data:
        named = values.read_mapping(raw)
        numbers = _each(list(named.values()), Number("", "", minimum=self.minimum).read, self.most_names)
        return dict(zip(named, numbers, strict=True))
