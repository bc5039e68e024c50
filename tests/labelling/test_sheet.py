import csv
import shlex
import stat

import openpyxl
import pytest

from rasa_ssa.common.errors import SsaError
from rasa_ssa.dialogues.files import read_dialogues


def rows_of(path):
    if path.suffix == ".xlsx":
        header, *rows = openpyxl.load_workbook(path).active.values
        return [dict(zip(header, row, strict=True)) for row in rows]
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def fill(path, labels, **dialect):
    """Type into the sheet and save it. `labels` gives the cells for a row."""
    rows = [row | labels(row) for row in rows_of(path)]
    if path.suffix == ".xlsx":
        book = openpyxl.load_workbook(path)
        for cells, row in zip(book.active.iter_rows(min_row=2), rows, strict=True):
            for cell, value in zip(cells, row.values(), strict=True):
                if cell.value != value:
                    cell.value = value
        book.save(path)
        return
    with path.open("w", encoding=dialect.pop("encoding", "utf-8"), newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), **dialect)
        writer.writeheader()
        writer.writerows(rows[::-1])


def by_turn(row):
    return {"grade": 7, "anger": "x"} if int(row["turn"]) == 3 else {"grade": "p"}


@pytest.mark.parametrize(
    ("name", "dialect"),
    [("a.xlsx", {}), ("a.csv", {}), ("a.csv", {"delimiter": ";", "encoding": "gbk"})],
)
def test_a_filled_sheet_reads_back_with_its_source_or_alone(run, trackers, tmp_path, caplog, name, dialect):
    sheet = tmp_path / name
    run("label", trackers, "--out", sheet)
    fill(sheet, by_turn, **dialect)
    for sources in ([trackers, sheet], [sheet, trackers], [sheet]):
        chats = list(read_dialogues(sources))
        assert len(chats) == 5
        for first, reply, last in (chat.turns for chat in chats):
            assert (first.sentiment, first.anger, reply.is_labelled) == ("positive", False, False)
            assert (last.sentiment, last.grade, last.anger, last.request) == ("negative", 7, True, False)
            assert last.labelled_by == name
        assert "=1+1 is all you can do" in [chat.turns[2].text for chat in chats]
        assert sum(turn.at_random for chat in chats for turn in chat.customer_turns) == 2
    assert not caplog.text


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx", "a.jsonl"])
def test_the_sheet_is_private_and_holds_no_personal_data_or_formula(run, trackers, tmp_path, name):
    run("label", trackers, "--out", out := tmp_path / name)
    content = out.read_text("utf-8") if name == "a.jsonl" else str(rows_of(out))
    assert "[email]" in content and "jo@" not in content and "7911" not in content
    assert stat.S_IMODE(out.stat().st_mode) == 0o600
    if name == "a.xlsx":
        assert all(cell.data_type != "f" for row in openpyxl.load_workbook(out).active for cell in row)
    elif name == "a.csv":
        assert "'=1+1 is all you can do" in [row["text"] for row in rows_of(out)]


def test_labels_are_never_overwritten_and_never_asked_for_twice(run, trackers, tmp_path):
    first, second = tmp_path / "a.csv", tmp_path / "b.csv"
    run("label", trackers, "--out", first)
    run("label", trackers, "--out", first, "--limit", 4)
    with pytest.raises(SsaError, match="no labels yet"):
        list(read_dialogues([trackers, first]))
    for grade in ("12", "3"):
        fill(first, lambda row, grade=grade: {"grade": grade})
        assert "may hold someone's labels" in run("label", trackers, "--out", first, code=1)
    assert "one of the sources" in run("label", trackers, "--out", trackers, code=1)
    run("label", trackers, first, "--out", second)
    turns = [(row["conversation_id"], row["turn"]) for row in rows_of(first) + rows_of(second)]
    assert len(turns) == len(set(turns)) == 10


def test_a_slip_in_a_grade_is_named(run, trackers, tmp_path):
    run("label", trackers, "--out", sheet := tmp_path / "a.csv", "--limit", 1)
    fill(sheet, lambda row: {"grade": "10"})
    with pytest.raises(SsaError, match="line 2: the grade is '10'"):
        list(read_dialogues([trackers, sheet]))


@pytest.mark.parametrize(
    ("content", "options", "encoding"),
    [
        (
            "Vorgang,Wer,Was\n1,Ann,Grüß Gott",
            "--column conversation=Vorgang --column text=Was --column role=Wer "
            "--role Ann=customer --encoding cp1252",
            "cp1252",
        ),
        ("question,answer,topic\nGrüß Gott,Hello,a", "--column conversation=", "utf-8"),
        ("id,text\n1,Grüß Gott", "--column role=", "utf-8"),
    ],
)
def test_the_next_command_keeps_the_options_that_read_the_source(run, tmp_path, content, options, encoding):
    (chats := tmp_path / "chats.csv").write_text(content, encoding)
    printed = run("label", chats, "--out", sheet := tmp_path / "a.csv", *options.split())
    fill(sheet, lambda row: {"grade": 7}, encoding="utf-8-sig")
    arguments = shlex.split(printed.partition("rasa-ssa train")[2])[:-2]
    run("export", *arguments, "--out", out := tmp_path / "out.jsonl")
    [chat] = read_dialogues([out])
    assert (chat.turns[0].text, chat.turns[0].grade) == ("Grüß Gott", 7)
