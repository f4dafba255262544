from contextlib import suppress
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from byhand.errors import InputError
from byhand.inputs.structured import read_structured
from byhand.inputs.text import read_text


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("structured")

    def save_and_read(suffix, text, encoding="utf-8"):
        (folder / f"given.{suffix}").write_bytes(text.encode(encoding))
        return read_structured(folder / f"given.{suffix}")

    return save_and_read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        ("JSON", '{"title": "Examen de février",\r\n"q": [{"x": [0.1, 2]}]}'),
        ("toml", 'title = "Examen de février"\r\n[[q]]\rx = [0.1, 2]'),
    ],
)
def test_both_formats_in_any_encoding(read, suffix, text, encoding):
    assert read(suffix, text, encoding) == {"title": "Examen de février", "q": [{"x": [Decimal("0.1"), 2]}]}


@pytest.mark.parametrize(
    ("text", "encoding"), [("Экзамен по машинному обучению", "cp1251"), ("自然语言处理期中考试", "gb18030")]
)
def test_text_in_other_scripts(tmp_path, text, encoding):
    (tmp_path / "a").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "a") == text


def test_a_named_encoding_wins(tmp_path):
    (tmp_path / "a").write_bytes("é".encode())
    assert read_text(tmp_path / "a", "cp1252") == "Ã©"


REFUSALS = [
    ("json", '{"q": [{}, {"a": 1, "a": 2}]}', r"'q\[2\].a' is given twice"),
    ("toml", "a = 1\na = 2\n", "line 2: This name is given twice, in 'a = 2'"),
    ("json", '{"x": [1, NaN]}', r"'x\[2\]' is NaN"),
    ("toml", "[t]\nx = -inf", "'t.x' is -Infinity"),
    ("toml", "a = 1\nx = 0,5\n", "line 2: .* decimals with a point"),
    ("toml", "title = “Exam”", "straight quotes"),
    ("json", '{"a":\n1,}', "line 2: .* Remove the comma"),
    ("toml", "```toml\na = 1\n```", "Remove the lines of backticks"),
    ("json", "[1]", "names with their values"),
    ("json", '{"a": "\\ud800"}', "half of a character"),
    ("json", '{"a":' * 30 + "1" + "}" * 30, "nested"),
    ("json", "[" * 100_000, "nested"),
    ("toml", "a = " + "[" * 100_000, "nested"),
    ("toml", "a." * 100_000 + "a = 1", "nested"),
    ("json", '{"a": ' + "9" * 5000 + "}", "too many digits"),
    ("toml", "a = 0x" + "f" * 5000, "too many digits"),
    ("toml", "a = 1e" + "9" * 30, "too many digits"),
    ("json", " " * 2_000_001, "limit of 2 MB"),
    ("toml", "\n", "is empty"),
    ("yaml", "a: 1", "must end in .json or .toml"),
]


@pytest.mark.parametrize(("suffix", "text", "message"), REFUSALS, ids=range(len(REFUSALS)))
def test_refusals_say_what_and_where(read, suffix, text, message):
    with pytest.raises(InputError, match=message):
        read(suffix, text)


PIECES = [*"{}[]=:,.\"'\n\r\\ a1e-", '"a"', "a = ", "nan", "1979-05-27", "T25:00:00", '"""', "\\u"]


@given(st.sampled_from(["json", "toml"]), st.lists(st.sampled_from(PIECES) | st.text(max_size=2)))
def test_any_text_gives_a_result_or_a_refusal(read, suffix, pieces):
    with suppress(InputError):
        assert isinstance(read(suffix, "".join(pieces)), dict)
