"""Figures as data. All text is plain Unicode, and `alt` says in a sentence what a reader would see."""

from typing import Literal, TypeAlias

from msgspec import Struct


class Series(Struct, frozen=True, omit_defaults=True):
    """Points of a plot, as dots, as larger crosses, or joined by a line. An empty name has no legend entry.

    `labels` holds one text for each point, or none at all. Series of the same `group` share a colour.
    """

    name: str
    points: tuple[tuple[float, float], ...]
    style: Literal["dots", "crosses", "line", "dashed", "line-dots"] = "dots"
    labels: tuple[str, ...] = ()
    group: int | None = None


class Plot(Struct, frozen=True, tag=True, omit_defaults=True):
    """Series on two axes. `same_scale` keeps distances true; `unit` fixes both axes to 0 to 1."""

    caption: str
    alt: str
    x_label: str
    y_label: str
    series: tuple[Series, ...]
    same_scale: bool = False
    unit: bool = False


class HeatMap(Struct, frozen=True, tag=True, omit_defaults=True):
    """A matrix shaded by value, with each value written in its cell."""

    caption: str
    alt: str
    row_title: str
    column_title: str
    rows: tuple[str, ...]
    columns: tuple[str, ...]
    values: tuple[tuple[float, ...], ...]


class Node(Struct, frozen=True, omit_defaults=True):
    """A node of a graph. `note` is a second, smaller line."""

    id: str
    label: str
    note: str = ""
    marked: bool = False


class Edge(Struct, frozen=True, omit_defaults=True):
    """An arrow from one node's id to another's."""

    source: str
    target: str
    label: str = ""
    marked: bool = False


class Graph(Struct, frozen=True, tag=True, omit_defaults=True):
    """Nodes in layers from left to right: a tree, a trellis or a network. `titles` head the layers."""

    caption: str
    alt: str
    layers: tuple[tuple[Node, ...], ...]
    edges: tuple[Edge, ...]
    titles: tuple[str, ...] = ()


class Network(Struct, frozen=True, tag=True, omit_defaults=True):
    """A small graph, with its nodes in columns from left to right. An edge may join any two."""

    caption: str
    alt: str
    layers: tuple[tuple[Node, ...], ...]
    edges: tuple[Edge, ...]
    directed: bool = True


class Bars(Struct, frozen=True, tag=True, omit_defaults=True):
    """A bar for each label, with its value written at its end, or its entry in `texts` if those are given.

    Bars lie across the page, which suits long labels; `upright` ones suit a histogram. Values start at 0,
    and the axis reaches at least `maximum`.
    """

    caption: str
    alt: str
    label_title: str
    value_title: str
    labels: tuple[str, ...]
    values: tuple[float, ...]
    texts: tuple[str, ...] = ()
    upright: bool = False
    maximum: float = 0


Figure: TypeAlias = Plot | HeatMap | Graph | Network | Bars
