import math
import random
import re
from io import BytesIO
from itertools import combinations, pairwise
from xml.etree import ElementTree

import pytest
import typst
from hypothesis import given
from hypothesis import strategies as st
from pypdf import PdfReader

from byhand.figures.axes import around, power_for
from byhand.figures.kinds import Bars, Edge, Graph, HeatMap, Node, Plot, Series
from byhand.figures.lettering import number
from byhand.figures.svg import svg

MARKUP = "<s> R&D $x$ #a"
LONG = "used the false negatives in the denominator, which gives recall rather than precision"


def plot(*series, **options):
    return Plot("Caption", "Alt", "First feature", "Second feature", series, **options)


def heat_map(labels, values):
    return HeatMap("Caption", "Alt", "True class", "Predicted class", tuple(labels), tuple(labels), values)


def joined(sizes, label, note, edge_label, titles):
    """Layers in which each node leads to all of the next, with one path marked."""
    layers = tuple(
        tuple(Node(f"{t}.{s}", label(t, s), note, s == t * t % size) for s in range(size))
        for t, size in enumerate(sizes)
    )
    edges = tuple(
        Edge(a.id, b.id, edge_label, a.marked and b.marked)
        for here, there in pairwise(layers)
        for a in here
        for b in there
    )
    return Graph("Caption", "Alt", layers, edges, titles)


def gallery():
    draw = random.Random(1).random
    cloud = tuple((draw() * 10, draw() * 10) for _ in range(500))
    roc = ((0, 0), (0, 0.25), (0, 0.5), (0.25, 0.5), (0.5, 0.75), (0.5, 1), (1, 1))
    leaves = ("Positive", "Negative") * 2
    return {
        "roc": plot(
            Series("ROC curve", roc, "line-dots", ("", "0.9", "0.8", "0.65", "0.5", "0.3", "0.1")),
            Series("Chance", ((0, 0), (1, 1)), "dashed"),
            unit=True,
        ),
        "k-means": plot(
            Series("Cluster 1", ((1, 1), (1.2, 1.1), (2, 1), (1, 1)), "dots", tuple("ABCD"), 0),
            Series("Cluster 2", ((5, 4), (6, 5), (4, 5)), "dots", tuple("EFG"), 1),
            Series("Cluster 3", ((8, 1), (7, -1)), "dots", tuple("HI"), 2),
            Series("Centre 1", ((1.3, 1.03),), "crosses", ("c₁",), 0),
            Series("Centre 2", ((5, 4.67),), "crosses", ("c₂",), 1),
            Series("Centre 3", ((7.5, 0),), "crosses", ("c₃",), 2),
            same_scale=True,
        ),
        "fit": plot(Series("Data", ((1, 20), (2, 41), (4, 75))), Series(LONG, ((0, 3), (5, 94)), "line")),
        "one point": plot(Series(MARKUP, ((3, 0),), "line", (MARKUP,))),
        "extremes": plot(Series("", ((1e300, 1e-12), (-1.7e308, 3e-12), (math.nan, 1)))),
        "close": plot(Series("", ((100000.001, 5), (100000.002, 5)))),
        "cloud": plot(Series("", cloud)),
        "crowd": plot(Series("", cloud[:40], labels=tuple(f"P{n}" for n in range(40)))),
        "confusion": heat_map(("cat", "dog"), ((227, 31), (50, 192))),
        "attention": heat_map((MARKUP, LONG, "run"), ((1, 0, 0), (0.3302, 0.6698, 0), (3e-5, 0.25, 0.7499))),
        "large": heat_map(
            [f"class {n}" for n in range(20)],
            tuple(tuple(round(draw(), 2) for _ in range(20)) for _ in range(20)),
        ),
        "tree": Graph(
            "Caption",
            "Alt",
            (
                (Node("r", "Everyone"),),
                (Node("0", "Ill", marked=True), Node("1", "Healthy")),
                tuple(Node(f"leaf{n}", name, "0.0095", n == 0) for n, name in enumerate(leaves)),
            ),
            (
                Edge("r", "0", "0.01", True),
                Edge("r", "1", "0.99"),
                *(Edge(str(n // 2), f"leaf{n}", "0.95", n == 0) for n in range(4)),
            ),
        ),
        "split": Graph(
            "Caption",
            "Alt",
            ((Node("r", "Outlook", "9 yes, 5 no"),), tuple(Node(n, "2 yes, 3 no", LONG) for n in "abc")),
            (Edge("r", "a", "sunny"), Edge("r", "b", MARKUP), Edge("r", "c", LONG)),
        ),
        "trellis": joined(
            [3] * 5,
            lambda t, s: ("Rainy", "Sunny", "Fog")[s],
            "0.01344",
            "0.35",
            ("walk", "shop") * 2 + ("clean",),
        ),
        "network": joined(
            [2, 2, 2], lambda t, s: "xhy"[t] + "₁₂"[s], "", "−0.15", ("Input layer", "Hidden", "Output layer")
        ),
        "slips": Bars("Caption", "Alt", "Slip", "Students", (LONG, MARKUP, "none"), (12, 3, 0)),
        "rates": Bars(
            "Caption", "Alt", "", "Right", ("1.f1", "2.f1"), (100, 62.5), ("100%", "63%"), maximum=100
        ),
        "marks": Bars(
            "Caption",
            "Alt",
            "Total",
            "Students",
            ("0–4", "5–9", "10–14", "15–20"),
            (1, 3, 0, 2),
            upright=True,
        ),
    }


GALLERY = gallery()


def texts(figure):
    return [element.text for element in ElementTree.fromstring(svg(figure)).findall(".//{*}text")]


@pytest.mark.parametrize("name", GALLERY)
def test_typst_sets_every_text_with_its_own_fonts(name, tmp_path):
    (tmp_path / "figure.svg").write_text(svg(GALLERY[name]), encoding="utf-8")
    (tmp_path / "main.typ").write_text('#image("figure.svg")', encoding="utf-8")
    pdf = typst.compile(str(tmp_path / "main.typ"), ignore_system_fonts=True)
    printed = "".join(PdfReader(BytesIO(pdf)).pages[0].extract_text().split())
    assert [words for words in texts(GALLERY[name]) if "".join(words.split()) not in printed] == []


def test_in_chromium_no_text_overlaps_another_or_leaves_the_figure(browser):
    measure = """figures => figures.map(figure => [figure, ...figure.querySelectorAll('text')].map(
        element => ({...element.getBoundingClientRect().toJSON(), text: element.textContent})))"""
    page = browser.new_page()
    page.set_content("".join(map(svg, GALLERY.values())))
    measured = page.eval_on_selector_all("svg", measure)
    for name, (frame, *boxes) in zip(GALLERY, measured, strict=True):
        for box in boxes:
            assert frame["left"] <= box["left"] < box["right"] <= frame["right"], (name, box)
            assert frame["top"] <= box["top"] < box["bottom"] <= frame["bottom"], (name, box)
        for a, b in combinations(boxes, 2):
            across = min(a["right"], b["right"]) - max(a["left"], b["left"])
            down = min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])
            # A box includes the blank space above and below its letters.
            assert across < 1 or down < 2.5, (name, a["text"], b["text"])


def test_every_label_is_shown_and_coinciding_points_share_one():
    assert {"A, D", *"BCEFGHI", "c₁", "c₂", "c₃"} <= set(texts(GALLERY["k-means"]))
    assert texts(GALLERY["trellis"]).count("0.35") == 36
    assert MARKUP in texts(GALLERY["slips"])


def test_same_scale_keeps_distances_true():
    figure = plot(Series("", ((0, 0), (30, 0), (30, 4)), "line"), same_scale=True)
    line = ElementTree.fromstring(svg(figure)).findall(".//{*}path")[-1].get("d")
    x0, _, x1, y1, _, y2 = map(float, line[1:].split())
    assert (x1 - x0) / (y1 - y2) == pytest.approx(30 / 4, rel=0.01)


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        (0.03125, "0.0313"),
        (-0.0, "0"),
        (1200.0, "1200"),
        (12345.6, "12346"),
        (3e-5, "3e−5"),
        (0.9999, "1.00"),
    ],
)
def test_numbers(value, shown):
    assert number(value) == shown


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1, max_size=4))
def test_each_tick_stands_where_its_label_says(values):
    axis = around(values, 200, power_for(values))
    ticks = axis.ticks()
    assert all(0 <= axis.place(value) <= 200 for value in values)
    assert 1 <= len(ticks) <= 8
    for place, label in ticks:
        along = (float(label.replace("−", "-")) - axis.low) / (axis.high - axis.low)
        assert place == pytest.approx(200 * along, abs=0.01)


@given(st.lists(st.tuples(st.text(), st.floats(), st.floats()), max_size=5), st.text(), st.booleans())
def test_any_data_gives_well_formed_svg_that_fits_a_page(rows, words, flag):
    labels, xs, ys = (tuple(row[n] for row in rows) for n in range(3))
    nodes = tuple(Node(str(n), label, words) for n, label in enumerate(labels))
    series = Series(words, tuple(zip(xs, ys, strict=True)), "line-dots", labels)
    for figure in (
        Plot(words, words, words, words, (series,), same_scale=flag),
        HeatMap(words, words, words, words, ("x", "y"), labels, (xs, ys)),
        Bars(words, words, words, words, labels, xs, upright=flag),
        Graph(words, words, (nodes[:1], nodes[1:]), tuple(Edge("0", n.id, words) for n in nodes[1:]), labels),
    ):
        root = ElementTree.fromstring(svg(figure).encode("utf-8"))
        assert 0 < float(root.get("width").removesuffix("pt")) <= 400
        assert not re.search("nan|inf", " ".join(v for node in root.iter() for v in node.attrib.values()))
