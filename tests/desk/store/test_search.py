"""Search gives the same answers on SQLite and on PostgreSQL."""

import time

from rasa_ssa.desk.store.chats.transcripts import Entry, Line
from rasa_ssa.desk.store.pages import search
from rasa_ssa.desk.store.pages.search import Query
from rasa_ssa.desk.store.schema import BOT, CUSTOMER

DAY = 86_400


def say(store, sender, text, days_ago=0, role=CUSTOMER):
    store.lifecycle.record([Entry(sender, [Line(role, text, at=time.time() - days_ago * DAY)])])


def found(store, text="", **filters):
    search.index_some(store.database)
    return [chat["sender"] for chat in search.find(store.database, Query(text, **filters))["chats"]]


def test_words_are_found_in_any_order_case_or_script_and_the_query_is_only_text(store):
    say(store, "ada", "My REFUNDS for the Crème brûlée, order A-4711")
    say(store, "bo", "我要退款，订单还没到")
    say(store, "cy", "注文が届かない 환불해 주세요 возврат")
    assert found(store, "refund") == ["ada"]
    say(store, "ada", "We are closed on Mondays", role=BOT)
    for text, senders in {
        "monday creme refund": ["ada"],
        "a-4711": ["ada"],
        "471": [],
        "refund pizza": [],
        "退款": ["bo"],
        "款": ["bo"],
        "退订": [],
        "届かない": ["cy"],
        "환불": ["cy"],
        "ВОЗВРАТ": ["cy"],
        '"refund" (order*': ["ada"],
        "refund OR 退款": [],
        "' & !:* %_\\": [],
        "": ["ada", "cy", "bo"],
    }.items():
        assert found(store, text) == senders, text
    (chat,) = search.find(store.database, Query("creme"))["chats"]
    assert "Crème brûlée" in chat["preview"]


def test_chats_are_found_by_id_case_number_and_reason(store):
    sender = "ssa-page-3fa85f6457174562b3fc2c963f66afa6"
    say(store, "+44 7911 123456", "Table 1 please")
    assert found(store, reason="requested") == []
    store.escalate(sender)
    for text in (sender, f"{sender}#2", "3fa85f", "#1"):
        assert found(store, text) == [sender], text
    assert found(store, "1") == [sender, "+44 7911 123456"]
    assert found(store, "+44 7911 123456") == ["+44 7911 123456"]
    assert (found(store, reason="requested"), found(store, reason="bot_loop")) == ([sender], [])
    assert search.reasons(store.database) == ["requested"]


def test_a_date_finds_the_chats_in_which_something_was_said_then(store):
    for sender, days_ago in [("regular", 400), ("once", 200), ("regular", 0)]:
        say(store, sender, "hello", days_ago)

    def between(first, last):
        return found(store, "hello", since=time.time() - first * DAY, until=time.time() - last * DAY)

    assert [between(401, 399), between(201, 199), between(199.9, 199), between(-5, -9)] == [
        ["regular"],
        ["once"],
        [],
        [],
    ]
    assert found(store, since=time.time() - DAY) == found(store, until=time.time() - 300 * DAY) == ["regular"]


def test_pages_cover_every_match_once_and_a_backlog_is_admitted(store):
    store.lifecycle.record([Entry(f"chat-{number}", [Line(CUSTOMER, "hello")]) for number in range(210)])
    search.index_some(store.database)
    assert search.find(store.database, Query("hello"))["incomplete"]
    while search.index_some(store.database):
        pass
    pages = [search.find(store.database, Query("hello"))]
    while pages[-1]["next"]:
        pages.append(search.find(store.database, Query("hello", before=pages[-1]["next"])))
    senders = [chat["sender"] for page in pages for chat in page["chats"]]
    assert (len(senders), len(set(senders)), pages[0]["incomplete"]) == (210, 210, False)
