"""Cases whose customer is away, messages that cross with a case's end, and the report's counts."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from rasa_ssa.desk.cases.edits import Refused
from rasa_ssa.desk.delivery.outbox import Outbox
from rasa_ssa.desk.export import read_desk
from rasa_ssa.desk.store.access.accounts import Agent
from rasa_ssa.desk.store.chats import retention
from rasa_ssa.desk.store.chats.transcripts import Entry, Line
from rasa_ssa.desk.store.pages import search
from rasa_ssa.desk.store.pages.figures import case_figures
from rasa_ssa.desk.store.schema import CUSTOMER
from tests.desk.cases.test_cases import scored
from tests.desk.store.test_migration import RELEASED

SLACK = "http://127.0.0.1/never-called"


def answered_follow_up(store):
    store.escalate("ada")
    maya = store.agent("Maya")
    store.casework.claim("ada", maya)
    store.casework.reply("ada", maya, "r1", "Which order?")
    return maya


def write(store, sender, text):
    """As the gate does: a message is the bot's unless the desk says that a person must get it."""
    entry = Entry(sender, [Line(CUSTOMER, text)])
    if store.state(sender) in ("waiting", "claimed"):
        return [line.text for line in store.lifecycle.overhear(entry)]
    store.lifecycle.record([entry])
    return "the bot answers"


def cases_of(store, sender):
    return [(case["state"], case["agent"]) for case in store.views.chat(sender)["cases"]]


@pytest.mark.parametrize(
    ("step", "becomes"),
    [("resolve", ("claimed", "Maya")), ("hand_back", ("claimed", "Maya")), ("release", ("waiting", None))],
)
def test_the_answer_to_a_follow_up_reopens_its_case_however_the_agent_left_it(store, step, becomes):
    maya = answered_follow_up(store)
    getattr(store.casework, step)("ada", maya)
    write(store, "ada", "Order 4711")
    assert cases_of(store, "ada") == [becomes]


def test_an_answered_follow_up_lapses_in_silence_and_its_answer_alerts_the_team(
    open_store, address, skip_ahead
):
    store = open_store(address, slack_webhook_url=SLACK)
    maya = answered_follow_up(store)
    for _ in range(2):
        skip_ahead(400)
        store.lifecycle.sweep()
    assert store.heard("ada")[-1] == "Which order?"
    queue = store.views.queue(maya)
    assert (queue["follow_up"][0]["unanswered_since"], queue["arrivals"]) == (None, [])

    assert "your message has gone to our team" in write(store, "ada", "Order 4711")[0]
    queue = store.views.queue(maya)
    assert queue["follow_up"][0]["unanswered_since"] and len(queue["arrivals"]) == 1
    assert [count for _, _, count, _ in Outbox(store.database).backlog()] == [2]
    assert not store.lifecycle.tracker_update("ada").owned
    assert write(store, "ada", "When do you open?") == "the bot answers"


def test_a_reply_that_comes_late_is_answered_like_a_follow_up(store, skip_ahead):
    maya = store.agent("Maya")
    store.escalate("ada")
    store.casework.claim("ada", maya)
    skip_ahead(1800)
    store.casework.reply("ada", maya, "r1", "Sorry for the wait. Which order?")
    store.casework.resolve("ada", maya)
    assert write(store, "ada", "Order 4711") != "the bot answers"


@pytest.mark.parametrize("because", ["they talked", "it is much later", "they ended the chat"])
def test_a_message_after_resolve_is_otherwise_the_bots(store, skip_ahead, because):
    maya = answered_follow_up(store)
    if because == "they talked":
        write(store, "ada", "Order 4711")
        store.casework.reply("ada", maya, "r2", "Refunded.")
    store.casework.resolve("ada", maya)
    if because == "it is much later":
        skip_ahead(8 * 86_400)
    if because == "they ended the chat":
        store.lifecycle.leave("ada", for_good=True)
    assert write(store, "ada", "When do you open?") == "the bot answers"


def test_a_customer_who_had_a_reply_is_never_told_that_nobody_could_take_the_chat(store, skip_ahead):
    answered_follow_up(store)
    write(store, "ada", "Order 4711")
    for _ in range(2):
        skip_ahead(400)
        store.lifecycle.sweep()
    assert "had to step away" in store.heard("ada")[-1]


@pytest.mark.parametrize("step", ["resolve", "hand_back"])
def test_a_message_that_crosses_with_the_end_of_a_case_is_heard_in_either_order(store, step):
    maya, close = store.agent("Maya"), getattr(store.casework, step)
    store.escalate("ada")
    store.casework.claim("ada", maya)
    seen = store.views.chat("ada")["messages"][-1]["id"]
    write(store, "ada", "Wait")
    with pytest.raises(Refused, match="has just written"):
        close("ada", maya, seen)
    close("ada", maya, store.views.chat("ada")["messages"][-1]["id"])
    store.lifecycle.overhear(Entry("ada", [Line(CUSTOMER, "One more thing")]))  # the gate had read "claimed"
    (row,) = store.views.queue(maya)["mine"]
    assert row["unread"] and store.lifecycle.tracker_update("ada").owned
    assert not store.views.feed("ada", "page", 0)["status"]["rating_due"]


def test_undoing_resolve_restores_a_follow_up_without_disturbing_its_customer(store):
    store.escalate("ada")
    maya, heard = store.agent("Maya"), store.heard("ada")
    store.casework.resolve("ada", maya)
    store.casework.reopen("ada", maya)
    assert (cases_of(store, "ada"), store.heard("ada")) == ([("follow_up", None)], heard)
    with pytest.raises(Refused, match="not a resolved one"):
        store.casework.reopen("ada", maya)


def test_a_chat_is_passed_only_to_a_colleague_who_is_there(store):
    maya, _ = store.agent("Maya"), store.agent("Omar")
    store.accounts.add("Absent", None)
    store.escalate("ada")
    store.casework.claim("ada", maya)
    for name in ("Absent", "Nobody", "Maya"):
        with pytest.raises(Refused, match="not available"):
            store.casework.pass_to("ada", maya, name)
    store.casework.pass_to("ada", maya, "Omar")
    assert cases_of(store, "ada") == [("claimed", "Omar")]


def test_only_the_customers_own_words_make_a_chat_live(store, skip_ahead):
    sam = store.agent("Sam", supervisor=True)
    lines = {sender: scored("No.", 0.9) for sender in ("ended", "old")}
    store.lifecycle.record([Entry(sender, [line]) for sender, line in lines.items()])
    store.lifecycle.leave("ended", for_good=True)
    assert [chat["sender"] for chat in store.views.queue(sam)["at_risk"]] == ["old"]
    skip_ahead(3600)
    store.casework.correct("old", lines["old"].key, "neutral")
    store.casework.note("old", sam, "n1", "Looked at it")
    assert store.views.queue(sam)["at_risk"] == []


def test_one_address_cannot_fill_the_queue_or_the_alerts(open_store, address):
    store = open_store(address, cases_per_hour=2, slack_webhook_url=SLACK)
    maya = store.agent("Maya")
    for sender, origin in [*((f"flood {number}", "192.0.2.1") for number in range(5)), ("real", "192.0.2.2")]:
        store.lifecycle.admit(sender, origin)
        store.escalate(sender, urgent=True)
    store.accounts.set_available("Maya", False)
    store.escalate("later")
    queue = store.views.queue(maya)
    assert [case["sender"] for case in queue["waiting"]] == ["flood 0", "flood 1", "real"]
    assert [case["sender"] for case in queue["follow_up"]] == ["later", "flood 2", "flood 3", "flood 4"]
    assert len(queue["arrivals"]) == sum(count for _, _, count, _ in Outbox(store.database).backlog()) == 4
    assert "can't put you through" in store.heard("flood 4")[-1]
    assert store.casework.close_follow_ups("Maya", None) == 3


def test_old_follow_ups_close_in_bulk_and_can_then_be_purged(store, skip_ahead):
    store.escalate("old")
    skip_ahead(40 * 86_400)
    store.escalate("recent")
    assert store.casework.close_follow_ups("Sam", 30) == 1
    assert (retention.purge(store.database, 30).chats, store.state("recent")) == (1, "follow_up")


def test_a_second_escalation_keeps_the_first_and_is_judged_on_its_own(store):
    store.escalate("ada", "First", key="one")
    (case,) = store.views.chat("ada")["cases"]
    store.casework.mark_false_alarm("ada", case["id"], True)
    store.escalate("ada", "Second", key="two")
    (dialogue,) = read_desk(store.address)
    assert [turn.tags for turn in dialogue.turns] == [("escalated", "false_alarm"), ("escalated",)]


def test_a_rating_belongs_to_the_session_that_ended_and_to_no_older_case(store):
    maya = store.agent("Maya")
    store.escalate("ada")
    store.casework.claim("ada", maya)
    store.casework.resolve("ada", maya)
    store.lifecycle.record([Entry("ada", [scored("Me again", 0.1, opens_session=True)])])
    store.lifecycle.rate("ada", 5)
    store.lifecycle.leave("ada", for_good=True)
    store.lifecycle.rate("ada", 1)
    assert [one.satisfaction for one in read_desk(store.address)] == ["satisfied", "unsatisfied"]
    assert store.views.chat("ada")["cases"][0]["rating"] == 5


def test_the_teams_figures_count_what_happened(store, skip_ahead):
    maya = store.agent("Maya")
    for sender in ("quick", "slow", "gone", "forgotten"):
        store.escalate(sender)
    store.lifecycle.leave("gone")
    for sender, rating in [("quick", 5), ("slow", 2)]:
        skip_ahead(1000)
        store.casework.claim(sender, maya)
        store.casework.reply(sender, maya, "r1", "Hello")
        skip_ahead(500)
        store.casework.reply(sender, maya, "r2", "Done")
        store.casework.resolve(sender, maya)
        store.lifecycle.rate(sender, rating)
    store.casework.mark_false_alarm("quick", store.views.chat("quick")["cases"][0]["id"], True)
    store.lifecycle.sweep()
    store.casework.resolve("forgotten", Agent("Sam"))
    with store.database.read() as connection:
        figures = case_figures(connection, 0)
    times = [
        figures[name][part] for name in ("first_reply", "resolution") for part in ("median", "nine_in_ten")
    ]
    assert times == pytest.approx([1750, 2500, 2250, 3000], abs=200)
    assert [figures[name] for name in ("cases", "open", "abandoned", "timed_out")] == [4, 0, 1, 1]
    assert (figures["resolution"]["count"], figures["ratings"]) == (2, {"count": 2, "mean": 3.5})
    assert figures["rules"] == [{"reason": "requested", "escalations": 4, "false_alarms": 1}]


def test_a_released_database_keeps_its_false_alarms_and_gains_figures_and_search(open_store, tmp_path):
    path = shutil.copy(RELEASED, tmp_path)
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("UPDATE desk_cases SET false_alarm = 1 WHERE sender = 'closed'")
    database = open_store(path).database
    with database.read() as connection:
        figures = case_figures(connection, 0)
    assert [sum(rule[name] for rule in figures["rules"]) for name in ("escalations", "false_alarms")] == [
        4,
        1,
    ]
    assert (figures["first_reply"]["count"], figures["ratings"]) == (2, {"count": 1, "mean": 5})
    search.index_some(database)
    assert [chat["sender"] for chat in search.find(database, search.Query("its way"))["chats"]] == ["closed"]
