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


@pytest.mark.parametrize(
    ("encoding", "note"),
    [
        ("cp1252", "It’s late – £5 for crème brûlée, Herr Müller"),
        ("cp1252", "merci à vous"),
        ("cp1252", "Qual è il prezzo? Arriverà oggi?"),
        ("cp1256", "أين طلبي؟ لم يصل بعد"),
        ("gbk", "我的快递怎么还没到"),
        ("utf-16", "我的快递 😡"),
        ("cp932", "注文した商品がまだ届きません"),
        ("cp1251", "Где мой заказ, почему так долго"),
        ("utf-8", "¯\\_(ツ)_/¯ cafÃ© ░▒▓"),
    ],
)
@pytest.mark.parametrize(("plain_rows", "other_rows"), [(0, 1), (20_000, 1), (0, 9000)])
def test_text_is_decoded_as_excel_saved_it(tmp_path, encoding, note, plain_rows, other_rows):
    text = "name\tnote\r\n" + "a\tb\r\n" * plain_rows + f"a\t{note}\r\n" * other_rows
    assert read(tmp_path / "a.txt", text.encode(encoding))[-1].values["note"] == note


def test_a_named_encoding_overrules_the_guess(tmp_path):
    (tmp_path / "a.csv").write_bytes("name\nŁódź".encode("cp1250"))
    assert next(read_rows(tmp_path / "a.csv", encoding="cp1250")).values == {"name": "Łódź"}
    with pytest.raises(SsaError, match='"klingon" is unknown'):
        next(read_rows(tmp_path / "a.csv", encoding="klingon"))


@pytest.mark.parametrize(
    ("cells", "notes"),
    [
        (['"Great" service', '"never closed', 'a 12"'], None),
        (['"hello"', "bye"], None),
        (['"never closed', "plain", 'a 12"'], None),
        (['"""Great"" service"', '"two\nlines"'], ['"Great" service', "two\nlines"]),
        (['"one, two"', "three"], ["one, two", "three"]),
    ],
)
def test_a_tsv_keeps_its_quotes_unless_a_spreadsheet_added_them(tmp_path, cells, notes):
    text = "name\tnote\n" + "a\tb\n" * 500 + "".join(f"a\t{cell}\n" for cell in cells)
    assert [row.values["note"] for row in read(tmp_path / "a.tsv", text)[500:]] == (notes or cells)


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
        ("a.csv", "name,note\n小店,没有到\n".encode() * 9000 + b"\xff", "`--encoding cp1252`"),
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
