import csv
import datetime
import io
import subprocess

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from byhand.errors import InputError
from byhand.inputs.tables import SavedTable, looks_like_date, read_headers

ROSTER = [("0071", "Étudiante Müller"), ("0072", "O'Neil, B; C")]
CLEAN = 'id,name\n0071,Étudiante Müller\n0072,"O\'Neil, B; C"\n'
SEMICOLONS = 'id;name\n0071;Étudiante Müller\n0072;"O\'Neil, B; C"\n'
TABS = "id\tname\n0071\tÉtudiante Müller\n0072\tO'Neil, B; C\n"


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "hidden" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        (CLEAN, [2, 3]),
        (SEMICOLONS, [2, 3]),
        (TABS, [2, 3]),
        (TABS.replace("\t", " | "), [2, 3]),
        (CLEAN.replace("\n", "\r"), [2, 3]),
        (CLEAN.replace("\n", "\r\n").rstrip(), [2, 3]),
        (CLEAN.replace("\n", ",,\n"), [2, 3]),
        (CLEAN.replace("\n", "\n , \n"), [3, 5]),
        (CLEAN.replace("id,name", ' "ID" , Name ').replace("0071", '="0071"'), [2, 3]),
        (CLEAN.replace("id,", "# id,"), [2, 3]),
        (CLEAN.replace("\n0072", "\nid,name\n0072"), [2, 4]),
        (CLEAN.replace("id,", ",id,").replace("\n0", "\n9,0"), [2, 3]),
        ("sep=:\n" + TABS.replace("\t", ":"), [2, 3]),
        ("Class list, autumn\n# exported\n\n" + SEMICOLONS, [5, 6]),
        ("Name,\n" + CLEAN, [3, 4]),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_table_as_people_save_it(saved, text, numbers, encoding):
    path = saved(text, encoding)
    assert list(SavedTable(path, ["id", "name"])) == list(zip(numbers, ROSTER, strict=True))
    assert [name.lower().removeprefix("# ") for name in read_headers(path)] == ["id", "name"]


def test_the_encoding_can_be_named(saved):
    path = saved("name\nΑλφα\n", "cp1253")
    assert [row.cells for row in SavedTable(path, ["name"], encoding="cp1253")] == [("Αλφα",)]
    with pytest.raises(InputError, match="as utf-8"):
        SavedTable(path, ["name"], encoding="utf-8")
    with pytest.raises(InputError, match="Unknown encoding"):
        SavedTable(path, ["name"], encoding="hex")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_the_only_accent_may_come_late(saved, encoding):
    path = saved("name\n" + ("plain" * 200 + "\n") * 2500 + "crème brûlée\n", encoding)
    assert list(SavedTable(path, ["name"]))[-1] == (2502, ("crème brûlée",))


def test_optional_columns(saved):
    path = saved("Notes,Paper,2.recall,X,x\nlate,1,0.5,big,small\n,2\n")
    table = SavedTable(path, ["paper", "x"], ["student", "1.recall", "Notes", "2.recall", "X"])
    assert table.columns == ("paper", "x", "Notes", "2.recall", "X")
    assert [row.cells for row in table] == [("1", "small", "late", "0.5", "big"), ("2", "", "", "", "")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,name\n1,2\n3,0,75\n", "row 3: 3 cells, but the header has 2. Write decimals with a point"),
        ("id,name,b\n1,2,3\n3,0,75,\n", "row 3: 4 cells"),
        ("id,name,Id,id\n1,2,3,4\n", "2 columns are named 'id'"),
        ("Title\nidd,name\n1,2\n", "row 2: Unknown column 'id'. Did you mean 'idd'"),
        ("id,nmae\n1,2\n", "Unknown column 'nmae'. Did you mean 'name'"),
        ('id,name\n1,a\n2,"b\n3,c\n', "row 3: a quote"),
        pytest.param('id,name\n1,"' + "b\n" * 70_000, "row 2: a cell is longer", id="long cell"),
        pytest.param("a" * 2**21, "longer than 1 MB", id="long row"),
        ("\n ,\n", "is empty|Unknown column"),
        ("", "is empty"),
        (b"PK\x03\x04 cut short", "damaged"),
    ],
)
def test_refusals_name_the_cause(saved, content, message):
    with pytest.raises(InputError, match=message):
        list(SavedTable(saved(content), ["id"], ["name"]))


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        SavedTable(tmp_path / "absent.csv")


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_workbooks(tmp_path, program, kind):
    values = [71.0, "0071", 0.1 + 0.2, 3e-5, -2, datetime.date(2027, 3, 4), 0.75]
    data = [[], [None, "Answers"], [], [None, "ID", "Value"], *([None, 1, value] for value in values)]
    path = workbook(tmp_path / "a.xlsx", notes=[["Read me"]], hidden=[["id", "value"], [0, 0]], data=data)
    book = openpyxl.load_workbook(path)
    book["data"]["C11"].number_format = "0%"
    book.save(path)
    if kind != "xlsx":
        profile = f"-env:UserInstallation={(tmp_path.parent / 'office').as_uri()}"
        command = [program("soffice"), profile, "--headless", "--convert-to", kind, path.name]
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    path = path.with_suffix(f".{kind}")
    rows = list(SavedTable(path, ["value", "id"]))
    assert [row.cells[0] for row in rows] == ["71", "0071", "0.3", "3e-05", "-2", "2027-03-04", "0.75"]
    assert [row.number for row in rows if looks_like_date(row.cells[0])] == [10]
    assert read_headers(path) == ["ID", "Value"]


def test_two_sheets_with_the_columns_are_refused(tmp_path):
    path = workbook(tmp_path / "a.xlsx", first=[["id"], [1]], second=[["id"], [2]])
    with pytest.raises(InputError, match="sheet 'first' and sheet 'second' both"):
        SavedTable(path, ["id"])


def test_booleans_and_errors_read_as_shown(tmp_path):
    path = workbook(tmp_path / "a.xlsx", data=[["id"], [True], ["#N/A"]])
    assert [row.cells for row in SavedTable(path, ["id"])] == [("TRUE",), ("#N/A",)]


def test_a_distant_cell_is_refused_unless_it_is_only_formatted(tmp_path):
    path = workbook(tmp_path / "a.xlsx", data=[["id"], [1]])
    book = openpyxl.load_workbook(path)
    book["data"]["CZ900000"].number_format = "0%"
    book.save(path)
    assert list(SavedTable(path, ["id"])) == [(2, ("1",))]
    book["data"]["CZ900000"] = "stray"
    book.save(path)
    with pytest.raises(InputError, match="spans 900,000 rows by 104 columns"):
        SavedTable(path, ["id"])


def test_dates_are_told_from_numbers():
    dates = ["2027-03-04", "2027-03-04 10:00:00", "3/4/2027", "04.03.27", "4-Mar", "Mar-04", "03. Apr"]
    others = ["3/4", "0.75", "1.234.567", "3e-5", "1-2", "may", "1/2/3"]
    assert [cell for cell in dates + others if looks_like_date(cell)] == dates


@given(
    st.lists(st.tuples(*[st.text("aé1 ,;|\t\"'\n", min_size=1).map(str.strip).filter(bool)] * 2), max_size=6),
    st.sampled_from(",;\t|"),
)
def test_what_the_csv_module_writes_is_read_back(saved, rows, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("id", "name"), *rows])
    assert [row.cells for row in SavedTable(saved(text.getvalue()), ["id", "name"])] == rows
