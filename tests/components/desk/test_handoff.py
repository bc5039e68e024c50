"""A chat's way to a person and back, on Rasa's own server."""

import sqlite3
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest
import sqlalchemy as sa
from rasa.core.channels.rest import RestInput
from rasa.shared.core.events import AgentUttered

from rasa_ssa.components.rasa_internals import strict_store
from rasa_ssa.desk.cases.lifecycle import Lifecycle
from rasa_ssa.desk.store import schema
from rasa_ssa.satisfaction import Monitor
from tests.support.bots import ASK_DAY, ASK_NAME, FALLBACK, FLAGGED, HANDOFF, load_agent, train_bot
from tests.support.desk_clients import Collector, PageUser, RestUser, new_session
from tests.support.desk_servers import URGENT, Server, desk_bot
from tests.support.receivers import WEBHOOK_SECRET, Receiver, eventually

FURIOUS = "You useless piece of junk, this is the worst service I have ever had!"
HOURS = "We open at nine."
QUEUED = 'You\'re in the queue. Send "bot" if you would rather go back to the assistant.'
BACK = "You're back with the assistant."
UNAVAILABLE = "Sorry, I can't reach our team just now. Please ask again in a few minutes."


@pytest.fixture(scope="module")
def receiver():
    with Receiver() as receiver:
        yield receiver


@pytest.fixture(scope="module")
def server(tmp_path_factory, receiver):
    settings = {
        "database": str(tmp_path_factory.mktemp("desk") / "desk.db"),
        "webhooks": [{"url": receiver.url, "secret": WEBHOOK_SECRET}],
    }
    with Server(load_agent(desk_bot()), settings, [RestInput()], enable_api=True) as server:
        yield server


@pytest.fixture
def agent(server):
    with server.staffed(supervisor=True) as agent:
        yield agent


@pytest.fixture
def customer(server):
    return PageUser(server.url)


def hand_over(customer, agent, text="/request_human"):
    assert customer.say(text) == [HANDOFF, QUEUED]
    agent.do("claim", customer.sender)


def settle(server, customer):
    eventually(lambda: customer.sender not in server.desk.lifecycle.unmirrored())
    return server.tracker(customer.sender)


def broken(*_):
    raise sa.exc.OperationalError("", None, sqlite3.OperationalError("database or disk is full"))


def test_a_chat_goes_to_a_person_and_back_twice(server, customer, agent):
    assert customer.say("when do you open?") == [HOURS]
    hand_over(customer, agent, URGENT)
    agent.reply(customer.sender, "Sorry about that. How can I help?")
    assert customer.say("when do you open?") == []
    assert customer.feed()["status"]["agent"] == agent.name
    agent.do("hand_back", customer.sender)
    assert not settle(server, customer).is_paused()
    assert customer.texts()[-2:] == ["when do you open?", BACK]  # the backlog goes unanswered

    # A fallback rewinds the tracker, which must not bring the pause back.
    assert [customer.say("xyzzy"), customer.say("when do you open?")] == [[FALLBACK], [HOURS]]
    hand_over(customer, agent)
    agent.do("resolve", customer.sender)
    assert customer.feed()["status"]["rating_due"]
    assert customer.post("rating", rating=4).ok
    chat = agent.chat(customer.sender)
    assert [(case["outcome"], case["urgent"]) for case in chat["cases"]] == [
        ("resolved", False),
        ("handed_back", True),
    ]
    assert chat["rating"] == 4


def test_scoring_goes_on_with_the_agents_reply_as_context(server, customer, agent):
    hand_over(customer, agent)
    agent.reply(customer.sender, "We will not refund you.")
    customer.say(FURIOUS)
    messages = agent.chat(customer.sender)["messages"]
    assert messages[-1]["sentiment"] == "negative"
    clue, turns = (
        messages[-1]["score"]["clue"],
        [one for one in messages if one["role"] in schema.PUBLIC_ROLES[:3]],
    )
    assert messages[-1].get("clue") == (None if clue is None else turns[clue]["key"])
    turns = [event for event in settle(server, customer).events if hasattr(event, "text")]
    assert [(type(event) is AgentUttered, event.text) for event in turns[-2:]] == [
        (True, "We will not refund you."),
        (False, FURIOUS),
    ]


def test_the_bot_stays_silent_across_restart_and_session_expiry(server, customer, agent):
    hand_over(customer, agent)
    assert customer.say("/restart") == customer.say("/session_start") == []
    tracker = settle(server, customer)
    for event in tracker.events:
        event.timestamp -= 2 * 3600
    server.run(server.app.ctx.agent.tracker_store.save(tracker))
    assert customer.say("hello") == []
    assert server.tracker(customer.sender).is_paused()


def test_nothing_said_to_the_agent_fills_a_slot_and_the_form_asks_again(server, customer, agent):
    assert [customer.say("book"), customer.say("Ada Quill")] == [[ASK_NAME], [ASK_DAY]]
    hand_over(customer, agent, URGENT)
    customer.say("My card number is 1234")
    agent.do("hand_back", customer.sender)
    assert settle(server, customer).get_slot("day") is None
    assert customer.texts()[-2:] == [BACK, ASK_DAY]
    assert customer.say("Friday") == ["Booked for Ada Quill on Friday."]


def test_resolving_drops_the_form(server, customer, agent):
    customer.say("book")
    hand_over(customer, agent)
    agent.do("resolve", customer.sender)
    assert [customer.say("thanks"), customer.say("hello")] == [[FALLBACK], ["Hello!"]]
    assert server.tracker(customer.sender).get_slot("name") is None


def test_undoing_the_resolve_brings_the_form_back(server, customer, agent):
    assert [customer.say("book"), customer.say("Ada Quill")] == [[ASK_NAME], [ASK_DAY]]
    hand_over(customer, agent)
    for step, form in (("resolve", None), ("reopen", "booking_form"), ("hand_back", "booking_form")):
        agent.do(step, customer.sender)
        assert settle(server, customer).active_loop_name == form
    assert customer.texts()[-2:] == [BACK, ASK_DAY]
    assert customer.say("Friday") == ["Booked for Ada Quill on Friday."]


@pytest.mark.parametrize(("end", "last_words"), [(False, [BACK, ASK_NAME]), (True, [HANDOFF, QUEUED])])
def test_the_pages_buttons_leave_the_queue_or_end_the_chat(server, customer, agent, end, last_words):
    customer.say("book")
    customer.say("/request_human")
    assert customer.post("leave", end=end).ok
    assert not settle(server, customer).is_paused()
    assert (customer.texts()[-2:], customer.feed()["status"]["rating_due"]) == (last_words, end)
    assert agent.states(customer.sender) == ["closed"]


def test_with_nobody_online_the_bot_carries_on_until_someone_is(server, customer):
    customer.say("book")
    flagged, answer, notice = customer.say(URGENT)
    assert (flagged, answer) == (FLAGGED, ASK_DAY) and notice.startswith("Nobody")
    assert customer.say("Friday") == [f"Booked for {URGENT} on Friday."]
    with server.staffed() as agent:
        assert agent.states(customer.sender) == ["follow_up"]
        assert customer.say("/request_human") == [HANDOFF, QUEUED]  # although it is cooling down
        assert agent.states(customer.sender) == ["waiting"]


def test_a_waiting_customer_is_acknowledged_once_and_can_go_back(server, agent):
    customer = RestUser(server.url)
    customer.say("book")
    assert customer.say("/request_human") == [HANDOFF, QUEUED]
    assert "while you wait" in customer.say("Anyone?")[0]
    assert customer.say("Hello?") == []
    assert customer.say("Bot") == [BACK, ASK_NAME]
    assert customer.say(URGENT) == [ASK_DAY]  # they chose the bot, so it is not escalated again at once
    assert agent.chat(customer.sender)["cases"][0]["outcome"] == "left"


def test_an_agent_who_has_gone_loses_the_chat_and_the_bot_takes_over(server, customer, agent, monkeypatch):
    hand_over(customer, agent)
    monkeypatch.setattr(server.desk, "_reachable_since", 0)  # as if it had been up for long
    with server.desk.database.write() as connection:
        connection.execute(schema.agents.update().values(seen_at=0))
    eventually(lambda: "nobody could take your chat" in customer.texts()[-1])
    assert "back in the queue" in customer.texts()[-2]
    assert customer.say("when do you open?") == [HOURS]


def test_a_supervisor_takes_over_a_rest_chat_whose_client_then_collects_replies(server, agent):
    customer = RestUser(server.url)
    customer.say("This is not good, I am disappointed. I still have no refund.")
    eventually(lambda: customer.sender in [chat["sender"] for chat in agent.get("queue")["at_risk"]])
    agent.do("take_over", customer.sender)
    (notice,) = customer.send("hello").json()
    collector = Collector(server.url, notice["custom"]["ssa_chat_token"])
    agent.reply(customer.sender, "I can refund you now.")
    reply = collector.feed()["messages"][-1]
    assert (reply["text"], reply["author"]) == ("I can refund you now.", agent.name)
    assert agent.said(customer.sender, "agent", "delivery") == ["unconfirmed"]
    assert collector.feed(after=reply["id"])["messages"] == []
    assert agent.said(customer.sender, "agent", "delivery") == ["delivered"]


def test_messages_sent_together_and_sent_again_are_each_handled_once(server, customer, agent):
    ids = [uuid.uuid4().hex for _ in range(3)]
    with ThreadPoolExecutor(6) as pool:
        assert all(response.ok for response in pool.map(customer.send, ["/request_human"] * 6, ids * 2))
    assert (len(customer.texts("customer")), customer.texts("bot")) == (3, [HANDOFF])
    assert sum(event.type_name == "user" for event in server.tracker(customer.sender).events) == 3
    assert agent.states(customer.sender) == ["waiting"]


def test_a_receiver_that_hangs_delays_no_turn(customer, agent, receiver):
    receiver.open.clear()
    try:
        hand_over(customer, agent)
        assert customer.say("Are you there?") == []
    finally:
        receiver.open.set()
    eventually(lambda: [call for call in receiver.calls if call.json["data"]["sender"] == customer.sender])


def test_an_escalation_in_an_outage_is_not_paused_and_opens_its_case_afterwards(server, agent, monkeypatch):
    customer = RestUser(server.url)
    monkeypatch.setattr(Lifecycle, "escalate", broken)
    assert customer.say("/request_human") == [HANDOFF, UNAVAILABLE]
    assert customer.say("when do you open?") == [HOURS]
    monkeypatch.undo()
    eventually(lambda: agent.states(customer.sender) == ["follow_up"])
    assert agent.said(customer.sender, "notice") == [UNAVAILABLE]
    assert customer.say("/request_human") == [HANDOFF, QUEUED]


def test_without_its_database_the_bot_answers_but_never_over_an_agent(server, customer, agent, monkeypatch):
    hand_over(customer, agent)
    settle(server, customer)
    for method in ("status", "record", "overhear"):
        monkeypatch.setattr(Lifecycle, method, broken)
    other = PageUser(server.url)
    for who, answer in ((other, HOURS), (customer, UNAVAILABLE)):
        response = who.send("when do you open?")
        assert (response.status_code, response.json()["unstored"][-1]["text"]) == (202, answer)
    monkeypatch.undo()
    eventually(lambda: other.texts() == ["when do you open?", HOURS])
    assert "when do you open?" in agent.said(customer.sender, "customer")


def test_a_resume_that_the_tracker_store_loses_is_made_again(server, customer, agent, monkeypatch):
    hand_over(customer, agent)
    settle(server, customer)
    store, failures = strict_store(server.app.ctx.agent), []
    monkeypatch.setattr(store, "save", lambda tracker: failures.append(tracker) or broken())
    agent.do("hand_back", customer.sender)
    eventually(lambda: failures)
    monkeypatch.undo()
    assert not settle(server, customer).is_paused()


def test_a_chat_whose_case_is_lost_is_not_left_paused(server, customer, agent):
    hand_over(customer, agent)
    settle(server, customer)
    with server.desk.database.write() as connection:
        for table in (schema.chats, schema.cases):
            connection.execute(table.delete().where(table.c.sender == customer.sender))
    assert customer.say("when do you open?") == [HOURS]
    assert [getattr(event, "text", "") for event in settle(server, customer).events].count(
        "when do you open?"
    ) == 1


def test_the_gate_survives_a_model_reload_and_shadow_mode_opens_no_case(server, customer, agent, tmp_path):
    hand_over(customer, agent)
    before, shadow = server.app.ctx.agent, train_bot(tmp_path, policy={"shadow": True})
    assert new_session().put(f"{server.url}/model", json={"model_file": str(shadow)}).status_code == 204
    try:
        assert server.tracker(customer.sender) is None  # so only the desk knows that it is paused
        assert customer.say("hello") == []
        agent.do("hand_back", customer.sender)
        assert customer.say("when do you open?") == [HOURS]
        other = PageUser(server.url)
        assert other.say("/request_human") == [FALLBACK]
        assert agent.states(other.sender) == []
    finally:
        server.app.ctx.agent = before


def test_a_message_is_scored_once_and_off_the_event_loop_and_afresh_once_its_session_has_expired(
    server, customer, agent, monkeypatch
):
    threads, score = [], Monitor.customer
    monkeypatch.setattr(
        Monitor, "customer", lambda *given: threads.append(threading.current_thread().name) or score(*given)
    )
    for text in ("hello", "I am still waiting for my refund"):
        customer.say(text)
    assert [name.partition("_")[0] for name in threads] == ["ssa-scorer"] * 2
    customer.post("leave")
    tracker = settle(server, customer)
    for event in tracker.events:
        event.timestamp -= 2 * 3600
    server.run(server.app.ctx.agent.tracker_store.save(tracker))
    customer.say("hello")
    first, _, last = agent.said(customer.sender, "customer", "score")
    assert last == first


def test_a_turn_that_an_outage_kept_back_stays_ahead_of_the_next(customer, monkeypatch):
    with monkeypatch.context() as outage:
        outage.setattr(Lifecycle, "record", broken)
        assert customer.send("hello").status_code == 202
    assert customer.send("when do you open?").status_code == 200
    assert customer.texts() == ["hello", "Hello!", "when do you open?", HOURS]
