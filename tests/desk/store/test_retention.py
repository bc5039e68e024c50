"""Erasing and purging without a running Rasa, and the writer's behaviour in an outage."""

import asyncio
import sqlite3
from contextlib import closing
from functools import partial
from types import SimpleNamespace

import pytest

from rasa_ssa.common.errors import SsaError
from rasa_ssa.desk.service import Desk
from rasa_ssa.desk.store.chats import retention
from rasa_ssa.desk.store.chats.journal import Journal, Record
from rasa_ssa.desk.store.chats.transcripts import Entry, Line
from rasa_ssa.dialogues.ids import shareable_id
from rasa_ssa.project import tracker_stores
from rasa_ssa.project.processes import free_port


@pytest.fixture(autouse=True)
def no_wait_for_rasa(monkeypatch):
    monkeypatch.setattr(retention, "_RASA_SECONDS", 0)


def said(sender, text="Hi", **more):
    return Entry(sender, [Line("customer", text)], **more)


def with_desk(store, work):
    async def run():
        desk = Desk(store.settings)
        try:
            return await work(desk)
        finally:
            await desk.stop()
            await desk.close()

    return asyncio.run(run())


@pytest.fixture
def erase_tracker(tmp_path):
    """For a SQLite tracker store that has ada and bo."""
    with closing(sqlite3.connect(tmp_path / "trackers.db")) as connection, connection:
        connection.execute("CREATE TABLE events (sender_id, data)")
        connection.executemany(
            "INSERT INTO events VALUES (?, ?)", [("ada", "ada's words"), ("bo", "bo's words")]
        )
    (tmp_path / "endpoints.yml").write_text("tracker_store: {type: SQL, dialect: sqlite, db: trackers.db}")
    return partial(tracker_stores.erase_by_endpoints, tmp_path / "endpoints.yml")


def test_a_reports_id_erases_the_chat_and_its_tracker(store, erase_tracker, tmp_path):
    store.lifecycle.record([said("ada"), said("room#2"), said("room")])
    assert retention.erase(store.database, "ada#3", erase_tracker).remaining == []
    left = (tmp_path / "trackers.db").read_bytes()
    assert b"ada's" not in left and b"bo's" in left
    retention.erase(store.database, "room#2")  # a sender id of that form goes first
    assert (store.heard("room#2"), store.heard("room")) == ([], ["Hi"])


def test_the_alias_that_a_report_shows_for_a_phone_number_erases_its_chat(store):
    store.lifecycle.record([said("+447911123456"), said("+447911123457")])
    shown = shareable_id("+447911123456#1")
    assert "7911" not in shown and retention.erase(store.database, shown).messages == 1
    assert (store.heard("+447911123456"), store.heard("+447911123457")) == ([], ["Hi"])


def test_a_tracker_is_erased_also_after_its_chat_was_purged(store, erase_tracker):
    assert retention.erase(store.database, "bo", erase_tracker).remaining == []
    with pytest.raises(SsaError, match="no chat with the sender id 'bo'"):
        retention.erase(store.database, "bo", erase_tracker)


def test_a_tracker_store_that_is_away_is_named_and_left_to_rasa(store, tmp_path):
    options = f"type: SQL, dialect: postgresql, url: '127.0.0.1:{free_port()}', password: hunter2"
    (tmp_path / "endpoints.yml").write_text(f"tracker_store: {{{options}}}")
    store.lifecycle.record([said("ada")])
    erased = retention.erase(
        store.database, "ada", partial(tracker_stores.erase_by_endpoints, tmp_path / "endpoints.yml")
    )
    assert "tracker store still has this conversation" in erased.summary and "endpoints.yml" in erased.summary
    assert "hunter2" not in erased.summary and retention.trackers_to_erase(store.database) == ["ada"]


def test_mongo_is_asked_to_delete_from_the_collection_that_rasa_uses(tmp_path, monkeypatch):
    pymongo, calls = pytest.importorskip("pymongo"), []

    def delete_many(collection, query):
        calls.append((collection.full_name, query))
        return SimpleNamespace(deleted_count=1)

    monkeypatch.setattr(pymongo.collection.Collection, "delete_many", delete_many)
    (tmp_path / "endpoints.yml").write_text(
        f"tracker_store: {{type: mongod, url: 'mongodb://127.0.0.1:{free_port()}', db: bot}}"
    )
    assert tracker_stores.erase_by_endpoints(tmp_path / "endpoints.yml", "ada")
    assert calls == [("bot.conversations", {"sender_id": "ada"})]


def test_a_chat_whose_action_is_running_is_not_erased(store):
    store.lifecycle.record([said("ada", record=Record("m1", "[]", 1, "action_book"))])
    with pytest.raises(SsaError, match="is answering this customer"):
        retention.erase(store.database, "ada")


def test_the_server_purges_by_itself_follow_ups_included(open_store, address, skip_ahead):
    store = open_store(address, retention_days=30)
    store.lifecycle.record([said("old")])
    store.escalate("follow-up")
    store.agent("Maya")
    store.escalate("waiting")
    skip_ahead(31 * 86_400)
    store.lifecycle.record([said("recent")])

    async def until_purged(desk):
        desk.start()
        while store.heard("old"):
            await asyncio.sleep(0.02)

    with_desk(store, lambda desk: asyncio.wait_for(until_purged(desk), 60))
    assert [bool(store.heard(sender)) for sender in ("follow-up", "waiting", "recent")] == [False, True, True]


def test_the_journal_forgets_a_chat_only_when_it_is_idle_and_all_saved(store, skip_ahead):
    journal, senders = Journal(store.database), ("idle", "unsaved", "active")
    store.lifecycle.record([said(sender, record=Record("m1", "[]", 1)) for sender in senders])
    journal.mark_saved([("idle", "m1"), ("active", "m1")])
    skip_ahead(2 * 3600)
    store.lifecycle.record([said("active", record=Record("m2", "[]", 2))])
    journal.tidy()
    assert [len(journal.turns_of(sender)) for sender in senders] == [0, 1, 2]


def test_an_answer_that_an_outage_kept_back_with_its_question_is_masked(store):
    answers = [Entry(sender, [Line("customer", "73914682", unmirrored=True)]) for sender in ("ada", "bo")]
    store.lifecycle.record([Entry("ada", [Line("bot", "What is your PIN?")]), *answers])
    assert (store.heard("ada")[-1], store.heard("bo")) == ("[password]", ["73914682"])


def test_one_turn_that_cannot_be_stored_holds_up_no_other(store):
    unfit = Entry("bad", [Line("customer", "Hi", data={"not json": object()})])

    async def store_together(desk):
        return await asyncio.gather(*map(desk.writer.store, (said("ada"), unfit, said("bo"))))

    with_desk(store, store_together)
    assert [store.heard(sender) for sender in ("ada", "bad", "bo")] == [["Hi"], [], ["Hi"]]
