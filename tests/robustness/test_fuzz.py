"""Whatever a file holds, reading it gives a result or an SsaError."""

import csv
import gzip
import io
import json
import zipfile
from collections import Counter
from contextlib import suppress

import openpyxl
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from rasa_ssa.common.errors import SsaError
from rasa_ssa.dialogues.files import read_dialogues
from rasa_ssa.dialogues.writing import shareable, write_dialogues
from rasa_ssa.guide.aspects import Aspects
from rasa_ssa.guide.importing.reviews import ImportOptions, Source, read_reviews
from rasa_ssa.reports.output.writing import write_report
from rasa_ssa.reports.scoring import score_dialogues
from rasa_ssa.satisfaction import Model

AWKWARD = [None, True, 0, 5, -1e300, 1e300, 10**400, float("nan"), float("inf"), "", " ", "\ud800", "\0", '"']
AWKWARD += ["²", "½", "1e999", "4/0", "٣", "31/02/2024", "01/02/2024 25:61", "9999-12-31 24:00+99", "/a{"]
AWKWARD += ["&#" + "9" * 5000 + ";", "user", "bot", "slot", "rating", [], {}, [[]], [{}], {"name": []}]
VALUES = st.sampled_from(AWKWARD) | st.text(max_size=5)

TURN = {"role": "user", "text": "Awful", "sentiment": "negative", "intent": "a", "tags": ["escalated"]}
REPLY = {"role": "bot", "text": "No", "response": "utter_no", "timestamp": 1.7e9}
MESSAGE = {"chat_id": 1, "role": "user", "text": "Awful", "rating": 1, "time": "2024-01-31 14:05", "turn": 1}
REVIEW = {"restaurant": "Rosa", "text": "Good pie", "stars": 4, "date": "2024-01-31", "cuisine": "Thai"}
EVENTS = [
    {"event": "action", "name": "utter_no"},
    {"event": "bot", "text": "No", "timestamp": 1.7e9, "metadata": {"utter_action": "utter_no"}},
    {"event": "user", "text": "Awful", "message_id": "m", "parse_data": {"intent": {"name": "a"}}},
    {"event": "slot", "name": "ssa_escalation", "metadata": {"ssa": {"reason": "angry", "shadow": False}}},
    {"event": "slot", "name": "rating", "value": 1},
]
RECORDS = {
    "dialogue": {"id": "a", "rating": 1, "timestamp": 1.7e9, "turns": [REPLY, TURN, REPLY, TURN]},
    "tracker": {"sender_id": "a", "events": EVENTS},
    "message": MESSAGE,
    "labelled": {"turns": [REPLY, TURN | {"grade": "7", "anger": True, "at_random": True}]},
    "nested": {
        "data": {"chats": [{"id": 1, "rating": 1, "messages": [{"from": "human", "parts": ["Awful"]}]}]}
    },
    "columns": {"id": 1, "turns": {"speaker": ["user", "bot"], "text": ["Awful", "No"]}},
    "frame": {"columns": ["chat", "role", "text"], "data": [[1, "user", "Awful"]]},
    "history": {
        "history": [["Awful", "No"]],
        "question": "Why",
        "answer": "So",
        "response": {"choices": [{}]},
    },
    "people": {"users": [{"id": 1, "type": "user"}], "events": [{"author_id": 1, "text": "Awful"}]},
    "stored event": {"sender_id": "a", "data": EVENTS[2]},
    "review": REVIEW,
    "place": {"name": "Rosa", "city": "York", "reviews": [{"text": "Good pie", "rating": {"overall": 4}}]},
}


def spoiled(value):
    """The value with one part, at any depth, replaced."""
    if isinstance(value, dict):
        return (
            st.one_of([spoiled(v).map(lambda new, k=k: value | {k: new}) for k, v in value.items()]) | VALUES
        )
    if isinstance(value, list):
        parts = [
            spoiled(v).map(lambda new, i=i: [*value[:i], new, *value[i + 1 :]]) for i, v in enumerate(value)
        ]
        return st.one_of(parts) | VALUES
    return VALUES


def as_csv(*rows):
    text = io.StringIO()
    csv.writer(text).writerows([str(cell).replace("\0", "") for cell in row] for row in rows)
    return text.getvalue().encode(errors="replace")


def workbook_parts():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in (REVIEW.keys(), REVIEW.values()):
        book.active.append(list(row))
    book.save(file)
    with zipfile.ZipFile(file) as archive:
        return {name: archive.read(name) for name in archive.namelist() if "docProps" not in name}


PARTS = workbook_parts()
FILES = {
    "a.jsonl": json.dumps(RECORDS["dialogue"]).encode(),
    "a.json": json.dumps([RECORDS["place"]], indent=1).encode(),
    "a.log": "\n".join(json.dumps(event | {"sender_id": "a"}) for event in EVENTS).encode(),
    "a.csv": as_csv(MESSAGE.keys(), MESSAGE.values()),
    "a.csv.gz": gzip.compress(as_csv(REVIEW.keys(), REVIEW.values()), mtime=0),
}


@st.composite
def spliced(draw, content):
    start = draw(st.integers(0, len(content)))
    junk = draw(st.binary(max_size=6) | st.text('"\n\r,;:[]{}<>&*!-9e', max_size=4).map(str.encode))
    return content[:start] + junk + content[start + draw(st.sampled_from([0, 1, 4, len(content)])) :]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    """Take a file as far as its text goes unchecked: into a report, and into SQLite's UTF-8."""
    folder = tmp_path_factory.mktemp("fuzz")

    def read(name, content):
        path = folder / name
        path.write_bytes(content)
        results = 0
        with suppress(SsaError):
            chats = score_dialogues(read_dialogues([path]), Model.load())
            write_report(chats, folder / "out.html", origin="", csv=folder / "out.csv")
            results += 1
        with suppress(SsaError):
            write_dialogues(map(shareable, read_dialogues([path, path])), folder / "rows.csv")
        with suppress(SsaError):
            for review in read_reviews([Source(path, ImportOptions())], Counter(), food_only=True):
                "".join([review.text, *review.listing[:3]]).encode()
                assert review.rating is None or 1 <= review.rating <= 5
                results += 1
        return results

    return read


def test_the_seeds_are_readable_until_they_are_spoiled(read):
    seeds = FILES | {f"{kind}.jsonl": json.dumps(record).encode() for kind, record in RECORDS.items()}
    assert [name for name, content in seeds.items() if not read(name, content)] == []


def test_half_a_surrogate_pair_reaches_the_report(read):
    assert read("a.jsonl", json.dumps(RECORDS["dialogue"] | {"id": "\ud800"}).encode())


@pytest.mark.parametrize("kind", RECORDS)
@given(data=st.data())
def test_any_structure(read, kind, data):
    read("a.jsonl", json.dumps(data.draw(spoiled(RECORDS[kind]))).encode())


@given(st.sampled_from([MESSAGE, REVIEW]), st.integers(0, 4), VALUES)
@example(REVIEW, 1, "&#" + "9" * 5000 + ";")
def test_any_cell(read, record, column, value):
    cells = list(record.values())
    cells[column] = value
    read("a.csv", as_csv(record.keys(), record.values(), cells))


@pytest.mark.parametrize("name", FILES)
@given(data=st.data())
def test_any_bytes(read, name, data):
    read(name, data.draw(spliced(FILES[name]) | st.binary()))


@given(st.data())
def test_any_damage_to_a_workbook(read, data):
    damaged, file = data.draw(st.sampled_from(sorted(PARTS))), io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in PARTS.items():
            archive.writestr(name, data.draw(spliced(content)) if name == damaged else content)
    read("a.xlsx", file.getvalue())


@given(spliced(b"room:\n  topics: [bed]\n  senses: {1.8: [hard]}\nwifi: net\n"))
@example(b"room: 2024-13-45")
@example(b"room: " + b"[" * 600)
def test_any_file_of_aspects(tmp_path_factory, content):
    path = tmp_path_factory.getbasetemp() / "aspects.yml"
    path.write_bytes(content)
    with suppress(SsaError):
        assert Aspects.load(path).names
