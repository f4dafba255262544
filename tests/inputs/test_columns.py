import random
from collections import Counter
from contextlib import suppress

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from byhand.errors import InputError
from byhand.inputs.columns import count_rows, find_row, read_columns, with_decimal_points
from byhand.inputs.tables import read_headers

LABELS = ["truth", "predicted"]
LONG = "n,truth,predicted\n" + "1,yes,no\n" * 810


def whole(path, headers):
    return read_columns(path, headers, limit=10**5)


@pytest.mark.parametrize("ending", ["\n", ",\n", "\n\n"])
def test_counts_agree_with_the_rows_written(saved, ending):
    draw = random.Random(0)
    rows = [(draw.choice("abc"), draw.choice("ab")) for _ in range(3000)] + [("late", "a")]
    forms = ["{},0,{}"] * 600 + ["{} ,0, {}", '"{}",,{}\n,,', "{},0,{},,"]
    text = "truth,n,predicted\n" + "".join(draw.choice(forms).format(*row) + ending for row in rows)
    assert list(count_rows(saved(text), LABELS).items()) == list(Counter(rows).items())
    assert count_rows(saved(text), ["truth"]) == Counter(row[:1] for row in rows)
    assert list(zip(*whole(saved(text), LABELS), strict=True)) == rows


@pytest.mark.parametrize("read", [whole, count_rows])
@pytest.mark.parametrize(
    ("text", "message"),
    [
        (LONG + "1,,no\n1,yes,no\n", "row 812: the cell in column 'truth' is missing"),
        (LONG + "1,,\n", "row 812: the cell in column 'truth' is missing"),
        (LONG + "1,yes,NaN\n", "row 812: the cell in column 'predicted' is missing .it holds 'NaN'"),
        (LONG + "1,yes\n1,no,\n", "unequal length. From row 812, column 'predicted' is empty"),
        (LONG + "1,yes,no,5\n", "row 812: 4 cells"),
        (LONG.replace("no\n", "no,\n") + "1,yes,no,5\n", "row 812: 4 cells"),
        ("truth,predicted\n", "no rows below"),
    ],
    ids=range(7),
)
def test_faults_name_their_row(saved, read, text, message):
    with pytest.raises(InputError, match=message):
        read(saved(text), LABELS)


def test_limits(saved):
    assert len(read_columns(saved(LONG), LABELS, limit=810)[0]) == 810
    with pytest.raises(InputError, match="limit of 809 rows"):
        read_columns(saved(LONG), LABELS, limit=809)
    with pytest.raises(InputError, match="different rows"):
        count_rows(saved("truth\n" + "\n".join(map(str, range(30_000)))), ["truth"])


def test_the_first_row_with_a_cell_is_found(saved):
    path = saved(LONG + "other,no,maybe \n1,maybe,no\n")
    assert [find_row(path, LABELS, cell) for cell in ("yes", "maybe", "other")] == [2, 812, None]


def test_one_column_of_decimal_commas(saved):
    assert whole(saved("score\n0,5\n1,25\n"), ["score"]) == [["0,5", "1,25"]]
    assert read_headers(saved("score\n0,5\n1,25\n")) == ["score"]


def test_thousands_beside_decimal_commas_are_refused(saved):
    with pytest.raises(InputError, match="could be a decimal or 3000"):
        whole(saved("x;y\n1;0,5\n3.000;2\n"), ["x"])
    assert whole(saved("x;y\n1;0.5\n3.125;2\n"), ["x"]) == [["1", "3.125"]]


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["0,5", "1,234", "-2", "1,5e-3"], ["0.5", "1.234", "-2", "1.5e-3"]),
        (["0,125", "1.234,5", "2 000"], ["0.125", "1234.5", "2000"]),
        (["1,234.5", "2,000"], ["1234.5", "2000"]),
        (["1.234", "3/4", "a,b"], ["1.234", "3/4", "a,b"]),
    ],
)
def test_decimal_commas(cells, numbers):
    assert with_decimal_points(cells, "x") == numbers


@pytest.mark.parametrize(
    "cells", [["1,234"], ["1,234", "0.5"], ["0,5", "1.234"], ["0,5", "0.5", "1,234"], ["2027-03-04"]]
)
def test_ambiguous_numbers_are_refused(cells):
    with pytest.raises(InputError, match="olumn 'x'"):
        with_decimal_points(cells, "x")


def read_every_way(path):
    with suppress(InputError):
        assert all(read_headers(path))
    with suppress(InputError):
        columns = whole(path, LABELS)
        assert count_rows(path, LABELS) == Counter(zip(*columns, strict=True))
        assert len(with_decimal_points(columns[0], "truth")) == len(columns[0])
    with suppress(InputError):
        assert count_rows(path, LABELS).total() == len(whole(path, LABELS)[0])


PIECES = [b"truth", b"predicted", b"sep=", b"\xff\xfe", b"\xef\xbb\xbf", b"\n1,0", b"\na,b,"]
PIECES += [bytes([byte]) for byte in b',;\t|"\n\r\0 1a\xe9']


@given(
    st.sampled_from([b"", b"truth,predicted\n"]), st.lists(st.sampled_from(PIECES) | st.binary(max_size=3))
)
def test_any_bytes_give_a_result_or_a_refusal(saved, start, pieces):
    read_every_way(saved(start + b"".join(pieces)))


@given(st.floats(0, 1), st.binary(min_size=1, max_size=4))
def test_a_damaged_workbook_gives_a_result_or_a_refusal(saved, where, damage):
    book, path = openpyxl.Workbook(), saved("")
    for row in (LABELS, [1, 0]):
        book.active.append(row)
    book.save(path)
    data = path.read_bytes()
    start = int(where * len(data))
    read_every_way(saved(data[:start] + damage + data[start + len(damage) :]))
