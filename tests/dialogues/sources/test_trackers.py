import json
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing
from itertools import chain, zip_longest

import pytest

from rasa_ssa.common.errors import SsaError
from rasa_ssa.desk.cases.edits import Cause
from rasa_ssa.desk.cases.lifecycle import Lifecycle
from rasa_ssa.desk.delivery import channels
from rasa_ssa.desk.settings import DeskSettings
from rasa_ssa.desk.store import schema
from rasa_ssa.desk.store.access.accounts import Accounts
from rasa_ssa.desk.store.chats.transcripts import Entry, Line
from rasa_ssa.desk.store.database import opened
from rasa_ssa.dialogues.files import ReadOptions, read_dialogues
from rasa_ssa.dialogues.sources import databases
from rasa_ssa.project.processes import HOST

START = 1706709900.25


def user(text, intent, **more):
    return {"event": "user", "text": text, "parse_data": {"intent": {"name": intent}}, **more}


def action(name):
    return {"event": "action", "name": name}


def bot(text, **metadata):
    return {"event": "bot", "text": text, "metadata": metadata}


def slot(name, value, **metadata):
    return {"event": "slot", "name": name, "value": value, "metadata": metadata}


def timed(*events):
    return [{**event, "timestamp": START + number} for number, event in enumerate(events)]


SESSION = [action("action_session_start"), {"event": "session_started"}]
ESCALATION = slot("ssa_escalation", "requested", ssa={"reason": "requested", "shadow": False})
TRACKERS = {
    "ann": timed(
        *SESSION,
        user("/session_start", "session_start"),
        *SESSION,
        user("Where is my order?", "nlu_fallback", message_id="m1"),
        user("Where is my order?", "track", message_id="m1"),
        action("order_form"),
        bot("Which order?", utter_action="utter_ask_order"),
        user("EXTERNAL: remind", "remind", metadata={"is_external": True}),
        user("Get me a person", "request_human"),
        ESCALATION,
        {"event": "rewind"},
        {"event": "agent", "text": "Sam here."},
        slot("rating", "2"),
        *SESSION,
        ESCALATION,
        slot("rating", "2"),
        user("Hello again", "greet"),
    ),
    "bob": timed(user("你好", "greet"), action("action_hello"), bot("你好！"), slot("stars", 5)),
}
PUBLISHED = [
    event
    for event in chain(
        *zip_longest(
            *([{"sender_id": sender, **one} for one in events] for sender, events in TRACKERS.items())
        )
    )
    if event
]
EXPECTED = {
    ("ann#1", "unsatisfied"): [
        ("Where is my order?", "nlu_fallback", (), None),
        ("Which order?", "utter_ask_order", (), None),
        ("Get me a person", "request_human", ("escalated",), "requested"),
        ("Sam here.", None, ("agent",), None),
    ],
    ("ann#2", None): [("Hello again", "greet", (), None)],
    ("bob#1", None): [("你好", "greet", (), None), ("你好！", "action_hello", (), None)],
}


def outline(*sources):
    chats = list(read_dialogues(sources))
    shown = {
        (chat.id, chat.satisfaction): [
            (t.text, t.intent or t.response, t.tags, t.escalation) for t in chat.turns
        ]
        for chat in chats
    }
    assert len(shown) == len(chats)
    return shown


def json_lines(path, records):
    path.write_text("\n".join(map(json.dumps, records)))
    return path


def tracker_store(path):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("CREATE TABLE events (id INTEGER PRIMARY KEY, sender_id TEXT, data TEXT)")
        rows = [(event["sender_id"], json.dumps(event)) for event in PUBLISHED]
        database.executemany("INSERT INTO events (sender_id, data) VALUES (?, ?)", rows)
    return path


def desk_database(path):
    """Ann's first session as the desk keeps it, with a rating of its own."""
    with opened(path, create=True) as database:
        accounts = Accounts(database)
        accounts.add("Sam", None, supervisor=False)
        accounts.check_in("Sam")
        lifecycle = Lifecycle(database, DeskSettings.parse({"database": str(path)}))
        lines = [Line(schema.CUSTOMER, "Where is my order?", "m1", START + 5)]
        lifecycle.escalate(
            Entry("ann", lines, channels.Route(channels.PAGE)), Cause("bot_loop", "", "m1", False), None
        )
        lifecycle.rate("ann", 3)
    return path


def test_a_list_of_trackers_gives_a_dialogue_a_session(tmp_path):
    trackers = [{"sender_id": sender, "slots": {}, "events": events} for sender, events in TRACKERS.items()]
    (tmp_path / "dump.json").write_text(json.dumps(trackers, indent=2))
    assert outline(tmp_path / "dump.json") == EXPECTED


@pytest.mark.parametrize("name", ["events.jsonl", "rasa_event.log"])
def test_a_brokers_events_give_the_same_even_if_delivered_twice(tmp_path, name):
    assert outline(json_lines(tmp_path / name, PUBLISHED + PUBLISHED[3:20])) == EXPECTED


@pytest.mark.parametrize("prefix", ["", "sqlite:///"])
def test_a_tracker_store_gives_the_same_and_is_left_untouched(tmp_path, monkeypatch, prefix):
    monkeypatch.setattr(databases, "_ROWS_AT_A_TIME", 5)
    path = tracker_store(tmp_path / "rasa #1.store")
    before = path.read_bytes()
    assert outline(f"{prefix}{path}") == EXPECTED
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], before)


def test_the_newest_chat_may_come_first(tmp_path):
    events = [user("hi", None, sender_id=name, timestamp=START - age) for age, name in enumerate("abc")]
    assert len(outline(json_lines(tmp_path / "events.jsonl", events))) == 3


def test_shadow_mode_is_told_from_a_real_escalation(tmp_path):
    shadow = slot("ssa_escalation", None, ssa={"reason": "bot_loop", "shadow": True})
    path = json_lines(tmp_path / "one.jsonl", [{"sender_id": "x", "events": [user("hm", None), shadow]}])
    assert outline(path) == {("x#1", None): [("hm", None, ("shadow",), "bot_loop")]}


def test_a_rating_slot_off_the_scale_is_left_out_with_a_warning(tmp_path, caplog):
    path = json_lines(tmp_path / "one.jsonl", [{"events": [user("hm", None), slot("csat", 9)]}])
    assert [chat.satisfaction for chat in read_dialogues([path])] == [None]
    assert "line 1, event 2: the rating is 9" in caplog.text


@pytest.mark.parametrize(
    ("options", "verdict"),
    [
        ({}, "satisfied"),
        ({"scale": 10}, "unsatisfied"),
        ({"columns": {"rating": "Mood"}}, "met"),
        ({"columns": {"rating": ""}}, None),
    ],
)
def test_options_name_the_rating_slot_and_its_scale(tmp_path, options, verdict):
    events = [user("hm", None), slot("mood", 3), slot("rating", 4)]
    path = json_lines(tmp_path / "one.jsonl", [{"events": events}])
    assert [chat.satisfaction for chat in read_dialogues([path], ReadOptions(**options))] == [verdict]


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ({"sender_id": "x", "events": ["user"]}, "line 1, event 1: this is not an event"),
        ({"sender_id": "x", "events": None}, "include_events=ALL"),
        ({"sender_id": "x", "events": SESSION}, "no dialogues"),
        ({"sender_id": "x", "events": TRACKERS["bob"][::-1]}, "Export them oldest first"),
        ({"text": "hi"}, "`--column role= --column conversation=`"),
    ],
)
def test_a_bad_dump_is_named(tmp_path, record, cause):
    with pytest.raises(SsaError, match=cause):
        outline(json_lines(tmp_path / "bad.jsonl", [record]))


def test_the_desk_gives_its_rating_and_the_reason_for_a_case(tmp_path):
    expected = {("ann#1", "met"): [("Where is my order?", None, ("escalated",), "bot_loop")]}
    assert outline(desk_database(tmp_path / "desk.db")) == expected


@pytest.mark.parametrize("names", [("desk.db", "rasa.db"), ("both.db", "both.db")])
def test_a_chat_in_the_desk_and_the_tracker_store_counts_once(tmp_path, caplog, names):
    sources = dict.fromkeys([desk_database(tmp_path / names[0]), tracker_store(tmp_path / names[1])])
    assert list(outline(*sources)) == [("ann#1", "met"), ("ann#2", None), ("bob#1", None)]
    assert "already read: 1." in caplog.text


def test_only_the_same_chat_is_a_repeat(tmp_path, caplog):
    def chat(name, at, *texts, **more):
        return {
            "id": name,
            "timestamp": at,
            "turns": [{"role": "user", "text": text} for text in texts],
            **more,
        }

    first = json_lines(tmp_path / "a.jsonl", [chat("a", START, "hi"), chat("b", None, "hi", "bye")])
    others = [chat("a", START + 60, "hi"), chat("b", None, "hi", "help"), chat("c", START, "hi")]
    second = json_lines(tmp_path / "b.jsonl", [*others, chat("a", None, "hi", rating=5)])
    assert len(list(read_dialogues([first, second]))) == 5
    assert "Only this copy has a rating or labels for 1" in caplog.text
    assert len(list(read_dialogues([first, second], keep_repeats=True))) == 6


def test_labels_that_only_a_later_copy_has_are_pointed_out_though_both_are_rated(tmp_path, caplog):
    def copy(name, **labels):
        turns = [{"role": "user", "text": "hi", **labels}]
        return json_lines(tmp_path / name, [{"id": "a", "rating": 5, "turns": turns}])

    rated, labelled = copy("a.jsonl"), copy("b.jsonl", grade="0")
    list(read_dialogues([labelled, rated]))
    assert "name this source first" not in caplog.text
    list(read_dialogues([rated, labelled]))
    assert "name this source first" in caplog.text


def test_a_missing_or_foreign_database_is_named_and_not_created(tmp_path):
    with pytest.raises(SsaError, match="no such database file"):
        outline(f"sqlite:///{tmp_path}/typo.db")
    assert not list(tmp_path.iterdir())
    for content, cause in [(b"", "neither Rasa's"), (b"not SQLite" * 20, "not a database")]:
        (tmp_path / "other.db").write_bytes(content)
        with pytest.raises(SsaError, match=cause):
            outline(tmp_path / "other.db")


@pytest.mark.parametrize(
    "url",
    [
        "nosuchdriver://me:hunter2@{place}/rasa",
        "nosuchdriver://me:a?b=hunter2@{place}/rasa",
        "postgresql://me:a@hunter2@{place}/rasa",
        "postgresql://me:hunter2@{place}x/rasa",
        "postgresql://me:hunter2@{place}/rasa",
        "mysql://me@{place}/rasa?password=hunter2",
    ],
)
def test_a_password_is_never_shown(url):
    with socket.socket() as refusing, pytest.raises(SsaError) as error:
        refusing.bind((HOST, 0))
        outline(url.format(place=f"{HOST}:{refusing.getsockname()[1]}"))
    assert "hunter2" not in str(error.value)
    assert error.value.__cause__ is None


def test_a_json_lines_file_needs_no_slow_imports(tmp_path):
    code = (
        "import sys; from rasa_ssa.dialogues.files import read_dialogues; list(read_dialogues(sys.argv[1:]));"
        "print({'sqlalchemy', 'openpyxl', 'rasa'} & set(sys.modules))"
    )
    path = json_lines(tmp_path / "events.jsonl", PUBLISHED)
    assert subprocess.check_output([sys.executable, "-c", code, path], text=True) == "set()\n"
