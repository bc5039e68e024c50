"""On a real Rasa server: secrets stay out of the desk and the log, and erased words out of every file."""

import contextlib
import sqlite3
import uuid
from types import SimpleNamespace

import pytest

from rasa_ssa.desk.store.chats import retention
from tests.support.desk_clients import PageUser, RestUser
from tests.support.receivers import eventually
from tests.support.sqlite_stores import disk_full, long_text, server_on_sqlite

CARD = "4111 1111 1111 1111"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with server_on_sqlite(tmp_path_factory) as server:
        yield server


@pytest.fixture
def agent(server):
    with server.staffed(supervisor=True) as agent:
        yield agent


def holds(folder, text):
    return any(text.encode() in path.read_bytes() for path in folder.iterdir())


def test_a_password_that_an_agent_asked_for_is_masked_also_when_the_bot_is_away(server, agent, monkeypatch):
    customer = RestUser(server.url)
    customer.say("/request_human")
    agent.do("claim", customer.sender)
    with monkeypatch.context() as unloaded:
        unloaded.setattr(server.app.ctx.agent, "processor", None)
        for question, answer in (("What is your PIN?", "73914682"), ("And your order?", "10482733")):
            agent.reply(customer.sender, question)
            customer.say(answer)
    assert agent.said(customer.sender, "customer")[1:] == ["[password]", "10482733"]
    assert not holds(server.desk_folder, "73914682")


def test_secrets_reach_the_bot_but_neither_the_desk_nor_our_log(server, agent, caplog):
    customer = RestUser(server.url)
    customer.say("book")
    customer.say("My password is Tr0ub4dor&3")
    with disk_full(server.store.engine):  # the store's error quotes the events
        (booked,) = customer.say(f"{CARD} {long_text('')}")
    assert CARD in booked and "Tr0ub4dor&3" in booked
    customer.say("/request_human")
    agent.do("claim", customer.sender)
    customer.say(f"我的卡号是{CARD}，订单号 10482733")
    agent.reply(customer.sender, f"Their card is {CARD}", "note")
    agent.reply(customer.sender, "The wifi password is guest-2291")
    assert agent.said(customer.sender, "customer")[-1] == "我的卡号是[card]，订单号 10482733"
    assert agent.said(customer.sender, "agent") == ["The wifi password is guest-2291"]
    ours = " ".join(record.getMessage() for record in caplog.records if record.name.startswith("rasa_ssa"))
    assert "disk is full" in ours
    for secret in (CARD, "Tr0ub4dor"):
        assert not holds(server.desk_folder, secret) and secret not in ours


def test_a_pin_that_an_action_gives_out_reaches_the_customer(server, monkeypatch):
    events = [{"event": "slot", "name": "door_pin", "value": "482913"}]
    answer = {"events": events, "responses": [{"text": "The door opens with 482913."}]}
    monkeypatch.setattr(server.actions, "answer", lambda *_: (200, {}, answer))
    customer = PageUser(server.url)
    customer.say("book")
    customer.say("Ada")
    assert "The door opens with 482913." in customer.say("Friday")


def test_erased_words_leave_every_file_and_never_come_back(server, agent):
    customer, word = RestUser(server.url), uuid.uuid4().hex
    customer.say(f"hello {word}")
    assert holds(server.desk_folder, word) and holds(server.tracker_folder, word)
    erased = server.run(server.desk.erase(f"{customer.sender}#1"))
    assert (erased.messages, erased.remaining) == (2, [])
    for folder in (server.desk_folder, server.tracker_folder):
        assert not holds(folder, word) and not holds(folder, customer.sender)
    customer.say("/request_human")
    assert agent.said(customer.sender, "customer") == server.said(customer.sender) == ["/request_human"]


@pytest.mark.parametrize("how", ["erase", "purge"])
def test_a_tracker_that_stays_is_named_and_is_not_copied_back(server, agent, monkeypatch, how):
    customer = RestUser(server.url)
    customer.say("hello, I am Ada Quill")
    if how == "erase":
        monkeypatch.setattr("rasa_ssa.components.desk.turns.trackers.SQLTrackerStore", SimpleNamespace)
        (left,) = server.run(server.desk.erase(customer.sender)).remaining
        assert "SQLTrackerStore is a custom store" in left
    else:
        eventually(
            lambda: retention.purge(server.desk.database, 0) and not server.desk.views.chat(customer.sender)
        )
    customer.say("/request_human")
    assert agent.said(customer.sender, "customer") == ["/request_human"]
    assert server.said(customer.sender)[0] == "hello, I am Ada Quill"


def test_erasing_during_a_report_blocks_no_turn_and_says_that_the_text_is_not_gone_yet(server, monkeypatch):
    monkeypatch.setattr(retention, "_READERS_SECONDS", 0.2)
    customer, word = RestUser(server.url), uuid.uuid4().hex
    customer.say(f"hello {word}")
    with contextlib.closing(sqlite3.connect(server.desk.database.name)) as report:
        report.execute("BEGIN")
        report.execute("SELECT * FROM desk_messages").fetchone()
        erased = server.run(server.desk.erase(customer.sender))
        assert "still reading" in erased.summary and "not everywhere" in erased.summary
        assert PageUser(server.url).say("hello") == ["Hello!"]
        assert holds(server.desk_folder, word)
    eventually(lambda: not holds(server.desk_folder, word))
