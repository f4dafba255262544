"""Grids to fill in and links to files, read back by real consumers."""

import re
from urllib.parse import unquote

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pypdf import PdfReader
from shared import fragment
from test_writers import MARKDOWN, MARKUP, run, squeezed, written

from byhand.documents.blocks import AnswerGrid, AnswerSpace, Cell, Document, GridCell, Paragraph, Table
from byhand.prose import Link, Math
from byhand.writers import FORMATS, render
from byhand.writers.grids import grid_panels

BOX = GridCell((), blank=True)
PAGED = ["pdf", "tex", "docx"]
NAME = "feedback/Žofie 猫_#1 50% (a)&b?~.html"


def grid(rows, columns, caption="Fill"):
    body = tuple((GridCell((f"r{r}x",)), *[BOX] * columns) for r in range(rows))
    return AnswerGrid((caption,), ((), *((f"c{c}x",) for c in range(columns))), body)


def distances(source="intentionals", target="executioners"):
    first = (GridCell(("#",)), *(GridCell((Math(str(n)),)) for n in range(len(target) + 1)))
    rows = (
        (GridCell((letter,)), GridCell((Math(str(n)),)), *[BOX] * len(target))
        for n, letter in enumerate(source, 1)
    )
    return AnswerGrid(("Distances",), ((), *((letter,) for letter in "#" + target)), (first, *rows))


def paper(*blocks):
    return Document("Title", blocks, footer="Paper")


@pytest.fixture(scope="module")
def profile(tmp_path_factory):
    return f"-env:UserInstallation={tmp_path_factory.mktemp('profile').as_uri()}"


@pytest.fixture
def as_pdf(program, tmp_path, profile):
    def make(document, format):
        path = written(document, format, tmp_path)
        if format == "tex":
            log = run(program("pdflatex"), "-interaction=nonstopmode", path.name, cwd=tmp_path)
            assert "Overfull" not in log
        if format == "docx":
            run(program("soffice"), profile, "--headless", "--convert-to", "pdf", path.name, cwd=tmp_path)
        return path.with_suffix(".pdf")

    return make


@given(st.integers(1, 60), st.integers(1, 40))
def test_panels_hold_each_box_once_and_fit_the_page(rows, columns):
    panels = grid_panels(grid(rows, columns))
    boxes = [(row[0].text, text) for panel in panels for row in panel.rows for text in panel.header[1:]]
    assert sorted(boxes) == sorted(((f"r{r}x",), (f"c{c}x",)) for r in range(rows) for c in range(columns))
    for panel in panels:
        assert 25 <= panel.cell_width * 11 <= 76
        assert (panel.heading_width + panel.cell_width * (len(panel.header) - 1)) * 11 < 453
        assert panel.height * 11 < 650


def test_a_large_table_of_distances_is_one_panel():
    assert len(grid_panels(distances())) == 1


@pytest.mark.parametrize("format", PAGED)
def test_a_grid_keeps_to_its_page_with_its_caption(format, as_pdf, program):
    blocks = []
    for n in range(6):
        blocks += [Paragraph(("Text",)), AnswerSpace(7 * n, (), 1), grid(5, 20, f"Grid{n}")]
    marked_up = AnswerGrid((MARKUP,), ((), (MARKUP,)), ((GridCell((MARKUP,)), GridCell((MARKUP,), True)),))
    pdf = as_pdf(paper(*blocks, grid(45, 2), marked_up), format)
    pages = run(program("pdftotext"), "-raw", pdf, "-").split("\f")[:-1]
    for text in pages:
        captions = re.findall(r"Grid\d", text)
        assert all(captions.count(caption) == 2 for caption in captions)
        if "Fill" not in text:
            assert text.count("r0x") == text.count("r4x") == len(captions) == 2 * text.count("c19x")
        assert ("c1x" in text) == bool(re.search(r"r\d+x", text))
    assert all(part in "".join(pages) for part in ("Grid5 (continued)", "r44x"))
    assert squeezed("".join(pages)).count(squeezed(MARKUP)) == 4
    boxes = run(program("pdftotext"), "-bbox", pdf, "-")
    assert max(map(float, re.findall(r'xMax="([\d.]+)"', boxes))) < 595 - 65


@pytest.mark.parametrize("format", PAGED)
def test_empty_cells_keep_their_place(format, as_pdf, program):
    row = (GridCell(()), GridCell(()), BOX, GridCell(("under",)))
    pdf = as_pdf(paper(AnswerGrid((), ((), ("a",), ("b",), ("over",)), (row,))), format)
    words = re.findall(
        r'xMin="(\S+)".*xMax="(\S+)".*>(?:over|under)<', run(program("pdftotext"), "-bbox", pdf, "-")
    )
    over, under = ((float(left) + float(right)) / 2 for left, right in words)
    assert over == pytest.approx(under, abs=1)


def test_boxes_in_a_browser(browser):
    page = browser.new_page()
    page.set_content(render(paper(AnswerSpace(3, (), 1), distances(), grid(2, 4)), "html"))
    sizes = (
        "boxes => boxes.map(box => [box.offsetWidth, box.offsetHeight, getComputedStyle(box).borderTopStyle])"
    )
    for width in (1000, 360):
        page.set_viewport_size({"width": width, "height": 640})
        boxes = page.eval_on_selector_all(".box", sizes)
        assert len(boxes) == 12 * 12 + 8
        assert all(across >= 36 and down >= 32 and rule == "solid" for across, down, rule in boxes)
        assert page.evaluate("document.documentElement.scrollWidth") == width


def test_text_and_markdown_tell_a_box_from_an_empty_cell():
    rows = ((GridCell(("a|b",)), GridCell(("7",)), BOX), (GridCell(("c",)), GridCell(("(i)",), True)))
    blocks = [AnswerSpace(5, (), 1), AnswerGrid((), (), rows)]
    assert fragment(blocks, "text") == "  a|b      7      [          ]\n  c   [(i)       ]\n"
    cells = re.findall(r"<td[^>]*>(.*)</td>", MARKDOWN.render(fragment(blocks, "md")))
    assert cells == ["<strong>a|b</strong>", "7", "______", "<strong>c</strong>", "(i) ______", ""]
    assert "Your answer" not in fragment(blocks, "md")


@pytest.mark.parametrize("format", FORMATS)
def test_empty_grids_and_spaces_are_harmless(format):
    empty = (AnswerGrid((), (), ()), AnswerGrid((), (), ((),)), grid(0, 2), grid(2, 0), AnswerSpace(0, (), 0))
    assert render(paper(*empty), format) == render(paper(*empty), format)


def linked():
    link = Link(MARKUP, address=NAME)
    return Document(
        "Title", (Paragraph(("See!", link, ".")), Table((), (("a",),), ((Cell((link,), True),),)))
    )


@pytest.mark.parametrize("format", PAGED)
def test_a_link_on_paper_leads_to_the_file(format, as_pdf):
    (page,) = PdfReader(as_pdf(linked(), format)).pages
    addresses = [note.get_object()["/A"]["/URI"] for note in page["/Annots"]]
    assert len(addresses) >= 2
    assert all(unquote(address).endswith(NAME) and "#" not in address for address in addresses)


@pytest.mark.parametrize("format", ["html", "md"])
def test_a_link_in_a_browser_opens_the_file(format, browser, tmp_path):
    (tmp_path / "feedback").mkdir()
    (tmp_path / NAME).write_text("<title>Found</title>", encoding="utf-8")
    source = render(linked(), format)
    (tmp_path / "report.html").write_text(MARKDOWN.render(source) if format == "md" else source, "utf-8")
    page = browser.new_page()
    page.goto((tmp_path / "report.html").as_uri())
    assert page.locator("a").all_text_contents() == [MARKUP] * 2
    page.locator("a").first.click()
    page.wait_for_url("**/feedback/*")
    assert page.title() == "Found"


def test_a_link_in_plain_text_is_its_text():
    assert f"See!{MARKUP}." in render(linked(), "text")
