"""Choosing a format, and changing its templates."""

import sys
from io import BytesIO
from pathlib import Path

import pytest
from pypdf import PdfReader

from byhand.documents.blocks import Document, Equation, Label, Paragraph
from byhand.errors import InputError
from byhand.writers import format_for, render

PAGE = Document("Title", (Label("Given"), Paragraph(("Kept",))))


def test_format_comes_from_the_option_then_the_extension():
    assert format_for("PDF", Path("a.md")) == "pdf"
    assert format_for(None, Path("a.Markdown")) == "md"
    assert format_for(None, Path("a.json"), also=["json"]) == "json"
    assert format_for(None, Path("folder")) == "text"
    with pytest.raises(InputError, match="Did you mean 'html'"):
        format_for("htlm", None)
    with pytest.raises(InputError, match=r"\.xyz"):
        format_for(None, Path("a.xyz"))


def templates(folder, name, content):
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_text(content, encoding="utf-8")
    return folder


def test_a_user_changes_single_macros(tmp_path):
    templates(tmp_path, "md/blocks.j2", "\ufeff{% macro label(block) %}Our {{ block.text }}{% endmacro %}")
    templates(tmp_path, "pdf/blocks.typ", "#let label(it, write) = [Our #it.text]")
    assert render(PAGE, "md", templates=tmp_path) == "Our Given\n\nKept\n"
    text = PdfReader(BytesIO(render(PAGE, "pdf", templates=tmp_path))).pages[0].extract_text()
    assert text.split()[:3] == ["Our", "Given", "Kept"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("html/pgae.j2", "", "Did you mean 'html/page.j2'"),
        ("html/page.html", "", "Did you mean 'html/page.j2'"),
        ("html/page.j2", "\n{% if %}", r"page\.j2, line 2"),
        ("html/page.j2", "{{ nothing }}", r"page\.j2, line 1.*'nothing' is undefined"),
        ("md/blocks.j2", "{% macro labell(block) %}{% endmacro %}", "Did you mean 'label'"),
        ("md/blocks.j2", "{% macro label(block) %}{{ block.txt }}{% endmacro %}", r"blocks\.j2, line 1.*txt"),
        ("pdf/page.typ", "\n#let shell(data, body) = nothing", r"pdf/page\.typ, line 2.*nothing"),
    ],
)
def test_a_bad_template_is_explained(name, content, message, tmp_path):
    with pytest.raises(InputError, match=message):
        render(PAGE, name.partition("/")[0], templates=templates(tmp_path, name, content))


def test_word_without_pandoc_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "pypandoc", None)
    with pytest.raises(InputError, match=r"pip install .*\[word\]"):
        render(Document("Title", (Equation("x"),)), "docx")
