"""Every format, read back by a real consumer."""

import re
import subprocess
from io import BytesIO
from xml.etree.ElementTree import fromstring
from zipfile import ZipFile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pypdf import PdfReader
from shared import fragment

from byhand.documents.blocks import (
    Bullets,
    Cell,
    Document,
    Equation,
    Event,
    Heading,
    Label,
    Listing,
    Paragraph,
    Picture,
    Replay,
    Table,
)
from byhand.errors import InputError
from byhand.figures.kinds import Plot, Series
from byhand.maths.latex import literal
from byhand.prose import Code, Link, Math, Strong
from byhand.writers import FORMATS, files, render, typesetter
from byhand.writers.wrapping import LINE, lines, maths_width

MARKUP = r"""<s>R&D_1 50% $x$ #a \b{c}^~|*d*`e`--'"[f](g)&lt;"""
FIELDS = 14  # Showings of the text in every_field, outside maths and alt text.
LONG_SUM = "+".join(rf"0.{n}25\times{n}" for n in range(1, 40))
MARKDOWN = (
    MarkdownIt("commonmark").enable(["table", "strikethrough"]).use(dollarmath_plugin, allow_digits=False)
)


def picture(caption="A line", alt="It rises"):
    return Picture(Plot(caption, alt, "x", "y", (Series("", ((0, 0), (1, 1)), "line"),)))


def page(*blocks):
    return Document("Title", blocks)


def every_field(text):
    maths = Math(literal(text), key=text)
    return Document(
        text,
        (
            Heading(2, (text,)),
            Label(text),
            *(Paragraph((span,)) for span in (text, Strong(text), Code(text), Link(text, text), maths)),
            Bullets(((text,),)),
            Equation(maths.latex, key=text),
            Table((text,), ((text,),), ((Cell((text,), marked=True),), (Cell((maths,)),))),
            picture(text, text),
            Listing(text),
            Replay(text, (Event(1, "name", text),)),
        ),
    )


def too_wide():
    def table(rows, columns):
        body = tuple(tuple(Cell((Math(f"{r}.{c:03}7"),)) for c in range(columns)) for r in range(rows))
        return Table(("Numbers",), tuple((f"head{c}",) for c in range(columns)), body)

    matrix = r"\begin{bmatrix}" + "&".join(["0.123456"] * 25) + r"\end{bmatrix}"
    return page(
        Equation(f"s={LONG_SUM}=98765"),
        Equation(rf"s=\frac{{{LONG_SUM}}}{{2}}+\sqrt{{{LONG_SUM}}}+\left({LONG_SUM}\right)"),
        Equation(f"W={matrix}"),
        Equation(literal("word " * 50)),
        Paragraph(("x" * 300, " ", Math(LONG_SUM), " ", Math(matrix))),
        Listing("y" * 300),
        Table((), (("a",), ("b",)), ((Cell(("some words " * 40,)), Cell((Math(matrix),))),)),
        table(3, 30),
        table(90, 3),
    )


def squeezed(text):
    return re.sub(r"[\s\u200b\u2060]", "", text)


def written(document, format, folder):
    for name, content in files(document, format, f"my notes.{format}").items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content)
    return folder / f"my notes.{format}"


def run(*command, cwd=None):
    done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", errors="replace")
    assert done.returncode == 0, done.stdout[-1500:] + done.stderr
    return done.stdout


@pytest.fixture
def as_pdf(program, tmp_path):
    def make(document, format):
        path = written(document, format, tmp_path)
        if format == "tex":
            run(program("pdflatex"), "-interaction=nonstopmode", "-halt-on-error", path.name, cwd=tmp_path)
        return path.with_suffix(".pdf")

    return make


def markdown_text(source):
    pieces = []
    for token in MARKDOWN.parse(source):
        assert token.type != "html_block"
        for part in token.children or [token]:
            assert part.type not in ("html_inline", "link_open", "em_open", "s_open")
            pieces.append({"math_inline": "∎", "math_block": "∎", "image": ""}.get(part.type, part.content))
    return "".join(pieces)


def test_markdown_has_the_study_page_shape():
    blocks = (
        Heading(3, ("Example 1 · evaluate a classifier",)),
        Label("Given"),
        Paragraph(("TP=6; FP=2; FN=4; TN=8.",)),
        Heading(4, ("Step 1. Precision",)),
        Equation(r"P=\frac{6}{6+2}=0.750000"),
        Paragraph(("Precision ", Math("0.7500"), "; ", Math("F_1"), " ", Math("0{,}375"), ".")),
    )
    assert fragment(blocks, "md") == (
        "### Example 1 · evaluate a classifier\n\n**Given**\n\nTP=6; FP=2; FN=4; TN=8.\n\n"
        "#### Step 1. Precision\n\n$$\nP=\\frac{6}{6+2}=0.750000\n$$\n\nPrecision 0.7500; $F_1$ 0,375.\n"
    )


def test_markup_stays_literal_in_text_and_markdown():
    assert render(every_field(MARKUP), "text").count(MARKUP) == FIELDS + 4
    shown = markdown_text(render(every_field(MARKUP), "md"))
    assert (shown.count(MARKUP), shown.count("∎")) == (FIELDS, 3)


marks = st.text(st.sampled_from("a1 .)(#>-+=*_`~$|\\[]<&;!:"), min_size=1, max_size=6)
spans = st.one_of(marks, st.builds(Strong, marks), st.builds(Code, marks), st.just(Math("x")))


@given(st.lists(spans, min_size=1, max_size=4).map(tuple))
def test_any_prose_survives_markdown(prose):
    expected = "".join(s if isinstance(s, str) else getattr(s, "text", "∎") for s in prose)
    for block in (Paragraph(prose), Heading(2, prose), Bullets((prose,)), Table((), (prose,), ())):
        shown = squeezed(markdown_text(fragment([block], "md")))
        assert re.sub("∎+", "∎", shown) == re.sub("∎+", "∎", squeezed(expected))


@pytest.mark.parametrize("format", ["pdf", "tex"])
def test_markup_stays_literal_on_paper(format, as_pdf, program):
    pdf = as_pdf(every_field(MARKUP), format)
    assert squeezed(run(program("pdftotext"), "-raw", pdf, "-")).count(squeezed(MARKUP)) == FIELDS + 3


def test_markup_stays_literal_in_word():
    package = ZipFile(BytesIO(render(every_field(MARKUP), "docx")))
    parts = {name: fromstring(package.read(name)) for name in package.namelist() if "media" not in name}
    body = parts["word/document.xml"]
    assert "".join(body.itertext()).replace("ʺ", '"').count(MARKUP) == FIELDS + 3
    assert len(body.findall(".//{*}oMath")) == 3
    assert body.find(".//{*}docPr").get("descr") == MARKUP
    assert package.read("word/media/figure1.png").startswith(b"\x89PNG")


def test_libreoffice_reads_every_equation(program, tmp_path):
    formulas = [
        rf"P({literal(MARKUP)}\mid{literal(chr(92))})=101",
        r"[0,1)+\lvert x\rvert+|y|+\sqrt[3]{(x)}=102",
        r"0{,}375,\quad\lfloor x\rfloor=103",
        f"s={LONG_SUM}=104",
    ]
    path = written(page(*map(Equation, formulas)), "docx", tmp_path)
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    run(program("soffice"), profile, "--headless", "--convert-to", "pdf", path.name, cwd=tmp_path)
    text = run(program("pdftotext"), path.with_suffix(".pdf"), "-")
    assert "¿" not in text
    assert all(part in text for part in ("101", "102", "103", "104", "0,375", "R&D_1"))


def test_html_in_a_browser(browser):
    browser_page = browser.new_page()
    browser_page.set_content(render(every_field(MARKUP), "html"))
    assert browser_page.title() == MARKUP
    assert browser_page.text_content("main").replace("\xa0", " ").count(MARKUP) == FIELDS + 3
    assert browser_page.get_attribute(".equation", "data-key") == MARKUP
    assert browser_page.get_attribute("img", "alt") == MARKUP
    assert browser_page.evaluate("document.images[0].naturalWidth") > 0
    fonts = "document.fonts.ready.then(fonts => [...fonts].map(font => font.status))"
    assert browser_page.evaluate(fonts) == ["loaded"]

    browser_page.set_viewport_size({"width": 360, "height": 640})
    browser_page.set_content(render(too_wide(), "html"))
    assert browser_page.evaluate("document.documentElement.scrollWidth") == 360


def test_html_aligns_at_the_equals_sign_and_cuts_nothing_on_a_phone(browser):
    fraction = r"m=\frac{" + "+".join(["1.2345"] * 7) + "}{7}"
    table = Table((), (("Value",),) * 6, ((Cell((Math("0.123456"),)),) * 6,))
    browser_page = browser.new_page()
    blocks = (Equation(f"total={LONG_SUM}=98765"), Equation(fraction), table)
    browser_page.set_content(render(page(*blocks), "html"))
    browser_page.evaluate("document.fonts.ready")
    starts = "runs => runs.map(run => Math.round(run.getBoundingClientRect().x))"
    first_runs = ".equation .left + span, .equation > div > :first-child:not(.left)"
    places = browser_page.eval_on_selector_all(first_runs, starts)
    assert len(places) > 2
    assert len(set(places)) == 1

    browser_page.set_viewport_size({"width": 360, "height": 640})
    hidden = "boxes => boxes.map(box => box.scrollWidth - box.clientWidth)"
    assert browser_page.eval_on_selector_all(".equation, .table", hidden) == [0, 0, 0]


def test_word_sets_each_side_of_an_equation_in_its_own_column():
    package = ZipFile(BytesIO(render(page(Equation(f"s={LONG_SUM}=98765")), "docx")))
    rows = fromstring(package.read("word/document.xml")).findall(".//{*}tr")
    sides = [["".join(cell.itertext()).strip("\n\u200b") for cell in row.findall("{*}tc")] for row in rows]
    assert [left for left, _ in sides] == ["s", *[""] * (len(rows) - 1)]
    assert [right[0] for _, right in sides[:2]] == ["=", "+"]


def test_a_number_is_not_broken_from_its_power_of_ten():
    rows = lines("p=" + r"\times ".join([r"1.234567\times10^{-5}"] * 12), 15)
    assert all(row.latex.endswith("^{-5}") for row in rows)


def test_html_without_maths_holds_no_font():
    assert "@font-face" not in render(page(Paragraph(("<math>",))), "html")


def test_a_caller_chooses_addresses_and_maths_in_html():
    html = fragment(
        [picture(), Paragraph((Link("Recall", "recall"), Math("x")))],
        "html",
        image=lambda figure: "@@PLUGINFILE@@/a.svg",
        link=lambda topic: f"{topic}.html",
        maths=lambda latex, display: rf"\({latex}\)",
    )
    assert all(part in html for part in ('src="@@PLUGINFILE@@/a.svg"', 'href="recall.html"', r"\(x\)"))
    assert isinstance(html, Markup)  # so that a template does not escape it again


@pytest.mark.parametrize("format", ["pdf", "tex"])
def test_nothing_runs_off_the_page(format, as_pdf, program):
    pdf = as_pdf(too_wide(), format)
    boxes = run(program("pdftotext"), "-bbox", pdf, "-")
    assert max(map(float, re.findall(r'xMax="([\d.]+)"', boxes))) < 595 - 65
    assert min(map(float, re.findall(r'xMin="(-?[\d.]+)"', boxes))) > 65
    pages = run(program("pdftotext"), pdf, "-").split("\f")[:-1]
    assert all(value in "".join(pages) for value in ("98765", "2.0297", "89.0027"))
    assert all("head1" in text for text in pages[-2:])


@pytest.mark.parametrize("format", ["pdf", "tex"])
def test_no_heading_or_label_is_stranded(format, as_pdf, program):
    blocks = []
    for n in range(70):
        blocks += [Heading(3, ("Heading",)), Label("Given"), Equation(rf"\frac{{{n}}}{{2}}")]
        blocks += [Paragraph(("Text",))] * (n % 4)
    for text in run(program("pdftotext"), "-layout", as_pdf(page(*blocks), format), "-").split("\f")[:-1]:
        *_, last, number = text.split()
        assert number.isdigit()
        assert last not in ("Heading", "Given")


def test_wrapping_loses_nothing_and_keeps_signs_with_their_numbers():
    latex = "s=" + "+".join(rf"{n}\times-{n}" for n in range(60))
    rows = [line.latex for line in lines(latex)]
    assert "".join(row.removeprefix("{}") for row in rows) == latex
    assert len(rows) > 1
    assert all(row.startswith("{}+") and maths_width(row) <= LINE for row in rows[1:])


def test_pdf_is_tagged_with_alt_text():
    def alts(node):
        node = node.get_object()
        if isinstance(node, list):
            return [alt for child in node for alt in alts(child)]
        if not isinstance(node, dict):
            return []
        return [node["/Alt"]] if "/Alt" in node else alts(node["/K"]) if "/K" in node else []

    reader = PdfReader(BytesIO(render(page(Equation(r"P=\frac{6}{6+2}"), picture()), "pdf")))
    assert alts(reader.root_object["/StructTreeRoot"]) == ["P", "= 6/(6+2)", "It rises"]


@pytest.mark.parametrize("text", ["猫", "हिंदी", "\U0010fffd"])
@pytest.mark.parametrize("block", [Label, lambda text: Equation(literal(text)), picture])
def test_text_that_no_font_covers_is_refused(text, block, monkeypatch):
    monkeypatch.setattr(typesetter, "_fonts", lambda system, fonts=typesetter._fonts: fonts(False))
    monkeypatch.setattr(typesetter, "_compiler", typesetter._compiler.__wrapped__)
    monkeypatch.setattr(typesetter, "_choose_fonts", typesetter._choose_fonts.__wrapped__)
    with pytest.raises(InputError, match=r"No installed font has .* Install"):
        render(page(block(text)), "pdf")


def test_latex_alone_compiles_and_owns_up_to_missing_letters(program, tmp_path):
    source = render(page(picture(), Paragraph(("猫 é α ≤", Math(literal("Ж"))))), "tex")
    (tmp_path / "alone.tex").write_text(source, encoding="utf-8")
    run(program("pdflatex"), "-interaction=nonstopmode", "alone.tex", cwd=tmp_path)
    text = run(program("pdftotext"), tmp_path / "alone.pdf", "-")
    assert all(part in text for part in ("It rises", "A line", "U+732B", "é", "lualatex"))
    assert "猫" in source


def test_markdown_figures_are_side_files_or_data(tmp_path):
    source = written(page(picture()), "md", tmp_path).read_text(encoding="utf-8")
    address = MARKDOWN.parse(source)[1].children[0].attrs["src"]
    assert fromstring((tmp_path / address).read_bytes()).tag.endswith("svg")
    assert '<img src="data:image/png;base64,' in MARKDOWN.render(render(page(picture()), "md"))


@pytest.mark.parametrize("format", FORMATS)
def test_bytes_repeat_and_empty_blocks_are_harmless(format):
    document = page(*every_field("").blocks, Bullets(()), Table((), (("a",),), ()), *too_wide().blocks[:2])
    assert render(document, format) == render(document, format)
