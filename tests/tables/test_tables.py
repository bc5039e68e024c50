import gzip
import json
from datetime import datetime

import openpyxl
import pytest

from rasa_ssa.common.errors import SsaError
from rasa_ssa.tables import read_rows

EXPECTED = {"name", "note"}
RECORDS = [{"name": "Café", "note": "one, two"}, {"name": "Bar", "note": "three"}]


def read(path, content=None):
    if content is not None:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return list(read_rows(path, expected=EXPECTED))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'name,note\nCafé,"one, two"\nBar,three\n'),
        ("a.CSV", '\ufeffNAME ,Note\r\nCafé, "one, two"\r\n,\r\n\r\nBar,three'),
        ("a.csv", "sep=;\nname;note;\nCafé;one, two;\nBar;three;\n"),
        ("a.csv", "Export of March, April, May\nName: mine\n\nname|note\nCafé|one, two\nBar|three\n"),
        ("a.tsv", "name\tnote\rCafé\tone, two\rname\tnote\rBar\tthree\r"),
        ("a.csv", 'name,note\nCafé,"one, two"\n\ufeffNote,Name\nthree,Bar\n'),
        ("a.json", json.dumps(RECORDS)),
        ("a.json", json.dumps({"count": 2, "data": RECORDS}, indent=2)),
        ("a.json", "\n\n".join(map(json.dumps, RECORDS))),
        ("a.jsonl", json.dumps(RECORDS, indent=1)),
        ("a.jsonl.gz", gzip.compress("\n".join(map(json.dumps, RECORDS)).encode())),
    ],
)
def test_every_way_of_saving_gives_the_same_rows(tmp_path, name, content):
    assert [row.values for row in read(tmp_path / name, content)] == RECORDS


def test_a_row_knows_the_line_it_starts_on(tmp_path):
    assert [row.line for row in read(tmp_path / "a.csv", 'name,note\na,"x\ny"\n\nb,z\n')] == [2, 5]
    assert [row.line for row in read(tmp_path / "a.json", json.dumps(RECORDS, indent=1))] == [2, 6]


def test_a_code_fence_is_dropped_around_a_table_and_kept_in_a_cell(tmp_path):
    rows = read(tmp_path / "a.csv", '```csv\nname,note\na,"See\n```\nx\n```"\nb,z\n```\n')
    assert [(row.line, row.values["note"]) for row in rows] == [(3, "See\n```\nx\n```"), (7, "z")]


def test_nested_json_is_left_as_it_is(tmp_path):
    record = {"name": "a", "turns": [{"Note": "x"}]}
    assert read(tmp_path / "a.jsonl", json.dumps(record))[0].values == record


def test_a_single_column_keeps_its_text(tmp_path):
    rows = read(tmp_path / "a.csv", 'note\n"one, two"\nthree; four\n')
    assert [row.values["note"] for row in rows] == ["one, two", "three; four"]


def test_the_data_sheet_is_found_behind_notes(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read", "this", "first", "please"])
    sheet = book.create_sheet()
    for cells in [["Title"], [], [None, "Name", "Note"], [None, 4.0, datetime(2024, 1, 31)]]:
        sheet.append(cells)
    book.save(tmp_path / "a.xlsx")
    [row] = read(tmp_path / "a.xlsx")
    assert (row.line, row.values) == (4, {"name": "4", "note": "2024-01-31T00:00:00"})


def test_a_second_sheet_of_data_is_refused_unless_it_is_hidden(tmp_path):
    book = openpyxl.Workbook()
    for title in ("January", "February"):
        sheet = book.create_sheet(title)
        sheet.append(["Name", "Note"])
        sheet.append([title, "one_x000D_\ntwo"])
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(SsaError, match='"January" and "February"'):
        read(tmp_path / "a.xlsx")
    book["January"].sheet_state = "hidden"
    book.save(tmp_path / "a.xlsx")
    assert [row.values for row in read(tmp_path / "a.xlsx")] == [{"name": "February", "note": "one\ntwo"}]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.pdf", "x", "Save it as one of"),
        ("a.csv", "name,note\nCafé,x\n".encode("cp1252"), "not UTF-8"),
        ("a.csv", 'name,note\na,b\nc,"d\ne,f\n', "line 3: a quote opens"),
        ("a.csv", 'name,note\na,"b\nc,"d"\n', "line 2: .* Check the quotes"),
        ("a.csv", "name,note\na,b,c\n", "line 2: 3 cells"),
        ("a.csv", "name,Name\na,b\n", 'two columns are called "name"'),
        ("a.csv.gz", gzip.compress(b"name,note\n" * 99)[:-9], "damaged"),
        ("a.jsonl", '{"name": 1}\n\n{"name": \n', "line 3"),
        ("a.json", '[{"name": 1},\n 7]', "line 2: expected an object"),
        ("a.xlsx", "name,note", "not a readable workbook"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, name, content, message):
    with pytest.raises(SsaError, match=message):
        read(tmp_path / name, content)
