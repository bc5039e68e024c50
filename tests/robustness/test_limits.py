"""Past each limit in docs/limits.md, a file is refused before it is held in memory."""

import gzip
import json
import tracemalloc

import openpyxl
import pytest

from rasa_ssa.common.errors import SsaError
from rasa_ssa.dialogues import turns
from rasa_ssa.dialogues.files import read_dialogues
from rasa_ssa.dialogues.sources import exports
from rasa_ssa.tables.cells import read_moment, read_rating

CHAT = '{"turns": [{"role": "user", "text": "Hello"}]}\n'
HEADER = "chat_id,role,text\n"


@pytest.fixture(autouse=True)
def small_limits(monkeypatch):
    monkeypatch.setattr("rasa_ssa.tables.limits.MAX_LINE_CHARACTERS", 20_000)
    monkeypatch.setattr("rasa_ssa.tables.limits.MAX_JSON_CHARACTERS", 100_000)
    monkeypatch.setattr("rasa_ssa.tables.limits.MAX_EMPTY_LINES", 1000)
    monkeypatch.setattr("rasa_ssa.tables.limits.MAX_WORKBOOK_BYTES", 100_000)
    monkeypatch.setattr(turns, "MAX_TURNS", 50)
    monkeypatch.setattr(exports, "MAX_TURNS", 50)


@pytest.mark.parametrize(
    ("name", "start", "endless", "message"),
    [
        ("a.jsonl.gz", CHAT, "a", "line 2: longer than"),
        ("a.jsonl.gz", '{"turns": "', "a", "one JSON value of over"),
        ("a.jsonl.gz", "", "\n", "line 1: over 1,000 empty lines"),
        ("a.jsonl.gz", CHAT, "\n", "line 2: over 1,000 empty lines"),
        ("a.jsonl.gz", '{"turns": ' + "[" * 200 + "]" * 200 + "}\n", "\n", "nested over 100"),
        ("a.jsonl.gz", '{"turns": ' + "[" * 9000 + "]" * 9000 + "}\n", "\n", "nested over 100"),
        ("a.csv.gz", HEADER, "a", "line 2: longer than"),
        ("a.csv.gz", HEADER + '1,user,"', "a\n", "line 2: longer than"),
        ("a.csv.gz", HEADER, ",,\n", "line 2: over 1,000 empty lines"),
        ("a.csv.gz", HEADER + "," * 17_000, "\n", "16,384 columns"),
        ("a.log", "", "a", "line 1: longer than"),
    ],
    ids=lambda value: value[:20],
)
def test_an_endless_file_is_refused_in_little_memory(tmp_path, name, start, endless, message):
    content = (start + endless * 3_000_000).encode()
    (tmp_path / name).write_bytes(gzip.compress(content, 1) if name.endswith(".gz") else content)
    tracemalloc.start()
    try:
        with pytest.raises(SsaError, match=message):
            list(read_dialogues([tmp_path / name]))
        assert tracemalloc.get_traced_memory()[1] < 2_000_000
    finally:
        tracemalloc.stop()


def test_an_array_on_one_line_may_be_longer_than_a_line(tmp_path):
    (tmp_path / "a.json").write_text(json.dumps([json.loads(CHAT)] * 1000))
    assert len(list(read_dialogues([tmp_path / "a.json"]))) == 1000


@pytest.mark.parametrize(
    ("name", "chat"),
    [
        ("a.jsonl", lambda count: json.dumps({"turns": [{"role": "user", "text": "Hi"}] * count})),
        ("a.json", lambda count: json.dumps({"events": [{"event": "user", "text": "Hi"}] * count})),
        ("a.csv", lambda count: HEADER + "1,user,Hi\n" * count),
    ],
)
def test_a_chat_is_read_up_to_the_limit_and_no_further(tmp_path, name, chat):
    (tmp_path / name).write_text(chat(50))
    assert [len(one.turns) for one in read_dialogues([tmp_path / name])] == [50]
    (tmp_path / name).write_text(chat(51))
    with pytest.raises(SsaError, match="over 50 turns"):
        list(read_dialogues([tmp_path / name]))


def test_a_workbook_is_measured_unpacked(tmp_path):
    book = openpyxl.Workbook()
    book.active.append([letter * 30_000 for letter in "abcd"])
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(SsaError, match="unpacks to over"):
        list(read_dialogues([tmp_path / "a.xlsx"]))


def test_a_long_cell_is_no_time_or_rating():
    gap = " " * 20_000
    assert (read_moment(f"2024-01-31{gap}14:05", None), read_rating(f"4{gap}stars")) == (None, None)
