"""A case's life in the store, on SQLite and on PostgreSQL."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
import sqlalchemy as sa

from rasa_ssa.desk.cases.edits import Refused
from rasa_ssa.desk.delivery import channels
from rasa_ssa.desk.delivery.channels import Route
from rasa_ssa.desk.export import read_desk
from rasa_ssa.desk.service import Desk
from rasa_ssa.desk.store.chats.transcripts import Entry, Line
from rasa_ssa.desk.store.schema import BOT, CUSTOMER
from rasa_ssa.dialogues.scores import Satisfaction, Score, Sentiment


def scored(text, negative, weight=1.0, **data):
    score = Score(Sentiment(negative, 1 - negative, 0), Satisfaction(negative, 1 - negative, 0), weight)
    return Line(CUSTOMER, text, data={"score": score.to_dict(), **data})


def together(calls):
    barrier = Barrier(len(calls))

    def run(call):
        barrier.wait()
        try:
            return call()
        except Refused as refusal:
            return refusal

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(run, calls))


def test_a_race_to_claim_has_one_winner(store):
    agents = [store.agent(f"Agent {number}") for number in range(8)]
    store.escalate("ada")
    results = together([lambda agent=agent: store.casework.claim("ada", agent) for agent in agents])
    (winner,) = (agent for agent, result in zip(agents, results, strict=True) if result is None)
    assert {str(result) for result in results if result} == {f"{winner.name} has already claimed this chat."}
    assert store.heard("ada").count(f"{winner.name} has joined the chat.") == 1


def test_an_escalation_written_twice_at_once_opens_one_case(store):
    store.agent("Maya")
    together([lambda: store.escalate("ada", key="one")] * 4)
    assert len(store.views.chat("ada")["cases"]) == 1
    assert len(store.heard("ada")) == 2


def test_only_the_agent_who_has_the_chat_can_answer_or_end_it(store):
    maya, omar = store.agent("Maya"), store.agent("Omar")
    store.escalate("ada")
    store.casework.claim("ada", maya)
    for step in (
        store.casework.release,
        store.casework.hand_back,
        store.casework.resolve,
        store.casework.take_over,
    ):
        with pytest.raises(Refused):
            step("ada", omar)
    with pytest.raises(Refused, match="Claim it first"):
        store.casework.reply("ada", omar, "r1", "Hello")
    store.casework.release("ada", maya)
    store.casework.claim("ada", omar)
    assert store.views.chat("ada")["cases"][0]["agent"] == "Omar"


def test_a_repeated_reply_shows_once_and_a_note_never(store):
    maya = store.agent("Maya")
    store.escalate("ada")
    store.casework.claim("ada", maya)
    for _ in range(2):
        store.casework.reply("ada", maya, "r1", "您好\0")
        store.casework.note("ada", maya, "n1", "A difficult one")
    assert store.heard("ada")[3:] == ["您好\ufffd"]
    assert [one["text"] for one in store.views.chat("ada")["messages"]].count("A difficult one") == 1


def test_urgent_cases_go_first_but_not_ahead_of_a_long_wait(store, skip_ahead):
    maya = store.agent("Maya")
    store.escalate("patient")
    skip_ahead(200)
    store.accounts.check_in("Maya")
    store.escalate("recent")
    store.escalate("angry", urgent=True)
    assert [case["sender"] for case in store.views.queue(maya)["waiting"]] == ["patient", "angry", "recent"]


def test_with_nobody_available_the_case_is_a_follow_up_and_can_join_the_queue_later(store):
    store.agent("Maya")
    store.accounts.set_available("Maya", False)
    owned, (notice,) = store.escalate("ada", "我要找人工客服")
    assert (owned, store.state("ada"), notice.text[:8]) == (False, "follow_up", "目前没有客服在线")
    store.accounts.set_available("Maya", True)
    assert store.escalate("ada")[0]
    assert [case["state"] for case in store.views.chat("ada")["cases"]] == ["waiting"]


def test_outside_opening_hours_the_customer_is_told_in_the_configured_words(open_store, tmp_path):
    far_day = time.strftime("%a", time.gmtime(time.time() + 3 * 86_400)).lower()
    hours, notices = {"timezone": "UTC", far_day: "09:00-17:00"}, {"en": {"closed": "Back at {9}."}}
    store = open_store(tmp_path / "desk.db", opening_hours=hours, notices=notices)
    store.agent("Maya")
    store.escalate("ada")
    assert (store.state("ada"), store.heard("ada")[-1]) == ("follow_up", "Back at {9}.")


def test_a_claim_lapses_and_then_the_wait_runs_out(store, skip_ahead):
    maya, _ = store.agent("Maya"), store.agent("Omar")
    store.escalate("ada")
    store.casework.claim("ada", maya)
    assert store.lifecycle.sweep() == []
    for seconds, state, words in [
        (46, "waiting", "back in the queue"),
        (301, "follow_up", "nobody could take"),
    ]:
        skip_ahead(seconds)
        store.accounts.check_in("Omar")
        assert store.lifecycle.sweep() == ["ada"]
        assert store.state("ada") == state
        assert words in store.heard("ada")[-1]
    assert not store.lifecycle.tracker_update("ada").owned


def test_a_wait_ends_when_the_last_agent_has_gone(store, skip_ahead):
    store.agent("Maya")
    store.escalate("ada")
    skip_ahead(46)
    store.lifecycle.sweep()
    assert (store.state("ada"), store.heard("ada")[-1][:13]) == ("follow_up", "Sorry, nobody")


def test_no_claim_lapses_for_the_time_that_rasa_spends_loading_a_model(store, skip_ahead):
    maya = store.agent("Maya")
    store.escalate("ada")
    store.casework.claim("ada", maya)

    async def states_after(*stalls):
        desk, states = Desk(store.settings), []
        for seconds in stalls:
            skip_ahead(seconds)
            await desk._sweep()
            states.append(store.state("ada"))
        await desk.stop()
        await desk.close()
        return states

    first, *_, last = asyncio.run(states_after(100, *[5] * 12))
    assert (first, last) == ("claimed", "follow_up")


def test_a_channel_that_cannot_reach_one_customer_never_waits_for_an_agent(store):
    maya = store.agent("Maya")
    assert not store.escalate("room", route=Route("mattermost", reachable=False))[0]
    with pytest.raises(Refused, match="cannot reach this customer alone on mattermost"):
        store.casework.claim("room", maya)


def test_a_customer_who_asks_again_in_a_direct_chat_can_be_claimed_there(store):
    maya = store.agent("Maya")
    store.escalate("U1", route=Route("slack", False, {"channel": "C1"}))
    assert store.escalate("U1", route=Route("slack", True, {"channel": "D1"}))[0]
    store.casework.claim("U1", maya)
    assert store.lifecycle.tracker_update("U1").route.address == {"channel": "D1"}


def test_a_case_keeps_the_route_that_it_opened_with(store):
    maya = store.agent("Maya")
    store.escalate("ada", route=Route("twilio"))
    store.lifecycle.overhear(Entry("ada", [Line(CUSTOMER, "It's me")], Route(channels.REST)))
    store.casework.claim("ada", maya)
    store.casework.reply("ada", maya, "r1", "Your address is…")
    assert store.views.chat("ada")["channel"] == "twilio"
    assert store.views.feed("ada", channels.REST, 0)["messages"] == []


def test_a_change_made_while_the_tracker_catches_up_is_not_forgotten(store):
    maya = store.agent("Maya")
    store.escalate("ada")
    store.casework.claim("ada", maya)
    update = store.lifecycle.tracker_update("ada")
    store.casework.reply("ada", maya, "r1", "Hello")
    store.lifecycle.mirrored("ada", update)
    assert list(store.lifecycle.unmirrored()) == ["ada"]
    store.mirror("ada")
    assert list(store.lifecycle.unmirrored()) == []


def test_the_tracker_never_learns_that_a_case_has_ended_without_learning_how(store):
    maya = store.agent("Maya")
    store.escalate("ada")
    store.casework.claim("ada", maya)
    pending = [store.casework.resolve]

    @sa.event.listens_for(store.database.engine, "before_execute")
    def resolve_in_mid_read(_, statement, *__):
        if pending and "desk_cases" in str(statement):
            pending.pop()("ada", maya)

    update = store.lifecycle.tracker_update("ada")
    assert (update.owned, update.ending) == (False, "resolved")


def test_only_a_supervisor_sees_chats_at_risk_and_only_while_they_are_live(store, skip_ahead):
    maya, sam = store.agent("Maya"), store.agent("Sam", supervisor=True)
    store.lifecycle.record([Entry("sour", [scored("No.", 0.7)]), Entry("calm", [scored("Hi", 0.1)])])
    assert [chat["sender"] for chat in store.views.queue(sam)["at_risk"]] == ["sour"]
    assert store.views.queue(maya)["at_risk"] == []
    skip_ahead(3600)
    assert store.views.queue(sam)["at_risk"] == []


def test_the_transcript_gives_each_turn_its_final_weight(store):
    store.lifecycle.record([Entry("ada", [scored("Hi", 0.1), scored("No.", 0.9, weight=0.75)])])
    shown = store.views.chat("ada")["messages"]
    assert [(one["sentiment"], one["weight"]) for one in shown] == [("neutral", 0.25), ("negative", 0.75)]


def test_the_export_has_ratings_and_corrections_by_session_and_nothing_private(store):
    maya = store.agent("Maya")
    first = [
        scored("Hi", 0.9, intent="greet", opens_session=True),
        Line(BOT, "Hello", data={"response": "utter_hi"}),
    ]
    store.lifecycle.record([Entry("ada", first)])
    store.escalate("ada", "Get me someone", key="angry")
    store.casework.claim("ada", maya)
    store.casework.reply("ada", maya, "r1", "Here I am")
    store.casework.note("ada", maya, "n1", "Private")
    store.casework.correct("ada", "angry", "neutral")
    store.casework.mark_false_alarm("ada", store.views.chat("ada")["cases"][0]["id"], True)
    store.lifecycle.rate("ada", 5)
    store.lifecycle.record([Entry("ada", [scored("Me again", 0.1, opens_session=True)])])

    rated, later = read_desk(store.address)
    assert [(turn.role, turn.text, turn.sentiment, turn.tags) for turn in rated.turns] == [
        ("customer", "Hi", None, ()),
        ("server", "Hello", None, ()),
        ("customer", "Get me someone", "neutral", ("escalated", "false_alarm")),
        ("server", "Here I am", None, ("agent",)),
    ]
    assert (rated.turns[0].intent, rated.turns[1].response) == ("greet", "utter_hi")
    assert rated.turns[0].timestamp == first[0].at
    assert (rated.id, rated.satisfaction, later.id, later.satisfaction) == (
        "ada#1",
        "satisfied",
        "ada#2",
        None,
    )
