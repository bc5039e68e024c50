"""One Rasa server with its trackers and its desk in SQLite files: no turn is lost or doubled."""

import decimal
import itertools
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace
from unittest.mock import AsyncMock, Mock

import pytest
import sqlalchemy as sa
from botocore.exceptions import ClientError
from pymongo.errors import DocumentTooLarge, WriteError
from rasa.core import utils
from rasa.core.channels.channel import CollectingOutputChannel
from rasa.shared.core.events import ActionExecuted, BotUttered, UserUttered
from rasa.shared.core.trackers import DialogueStateTracker

from rasa_ssa.components.desk.turns import missed, transcript
from rasa_ssa.components.desk.turns.events import RUNNING_KEY, running
from rasa_ssa.components.desk.turns.trackers import Trackers
from rasa_ssa.components.rasa_internals import strict_store
from rasa_ssa.desk import writer
from rasa_ssa.desk.cases.lifecycle import Lifecycle
from rasa_ssa.desk.store.chats import retention
from rasa_ssa.desk.store.chats.journal import Journal
from rasa_ssa.dialogues.files import read_dialogues
from tests.support.bots import ASK_DAY, FALLBACK
from tests.support.desk_clients import PageUser, RestUser, new_session
from tests.support.desk_servers import URGENT
from tests.support.receivers import eventually
from tests.support.sqlite_stores import disk_full, long_text, server_on_sqlite

HOURS = "We open at nine."


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with server_on_sqlite(tmp_path_factory) as server:
        yield server


@pytest.fixture
def agent(server):
    with server.staffed(supervisor=True) as agent:
        yield agent


def health(server):
    return new_session().get(f"{server.url}/desk/health", timeout=60).status_code


def test_a_full_disk_shows_in_health_and_the_turn_is_replayed_without_its_action(server, monkeypatch):
    customer, published = PageUser(server.url), []
    monkeypatch.setattr(server.store, "event_broker", SimpleNamespace(publish=published.append))
    customer.say("book")
    customer.say("Ada")
    with disk_full(server.store.engine):
        assert customer.send(long_text("Friday")).status_code == 202
        assert (customer.send("thanks").status_code, health(server)) == (503, 503)
    assert customer.say("thanks") == [FALLBACK]
    assert server.said(customer.sender) == customer.texts("customer")
    assert (server.actions.runs_for(customer.sender), health(server)) == (1, 200)
    assert [one["text"] for one in published if one["event"] == "user"] == customer.texts("customer")


def test_a_full_disk_under_the_desk_costs_no_turn_and_shows_in_health(server):
    customer = PageUser(server.url)
    with disk_full(server.desk.database.engine):
        eventually(lambda: customer.send(long_text("hello")).status_code in (202, 503))
        rest = RestUser(server.url)
        assert rest.say(long_text("open")) == [HOURS]
        assert health(server) == 503
    eventually(lambda: health(server) == 200 and server.desk.views.chat(rest.sender))


def test_a_turn_on_rest_waits_for_the_disk(server):
    modes = []

    def note_mode(connection):
        modes.append(connection.exec_driver_sql("PRAGMA synchronous").scalar())

    sa.event.listen(server.desk.database.engine, "commit", note_mode)
    assert RestUser(server.url).say("when do you open?") == [HOURS]
    sa.event.remove(server.desk.database.engine, "commit", note_mode)
    assert set(modes) == {2}  # FULL


def test_turns_that_a_killed_server_never_gave_the_desk_are_copied_from_the_tracker(
    server, agent, monkeypatch
):
    customer = RestUser(server.url)
    with monkeypatch.context() as lost:
        lost.setattr(Lifecycle, "record", lambda *_: None)
        lost.setattr(Lifecycle, "escalate", lambda *_: (False, []))
        customer.say("hello")
        customer.say(URGENT)
    customer.say("when do you open?")
    assert agent.said(customer.sender, "customer") == ["hello", URGENT, "when do you open?"]
    assert agent.states(customer.sender) == ["follow_up"]


def test_after_an_outage_an_agent_gets_the_message_that_only_the_tracker_had(server, agent, monkeypatch):
    customer, reads = RestUser(server.url), []
    customer.say("/request_human")
    agent.do("claim", customer.sender)
    with monkeypatch.context() as outage:
        outage.setattr(Lifecycle, "overhear", lambda *_: [])  # as if the replica had died with it
        customer.say("Are you there?")
        outage.setattr(retention, "trackers_to_erase", lambda _: reads.append(1) or 1 / 0)
        eventually(lambda: reads)
    eventually(lambda: agent.said(customer.sender, "customer")[-1] == "Are you there?")


@pytest.mark.parametrize(
    "failing", [["record", "escalate"], ["record", "escalate", "status"]], ids=["full", "away"]
)
def test_an_outage_with_more_turns_than_memory_holds_loses_none(server, agent, monkeypatch, failing):
    customers, texts = [RestUser(server.url) for _ in range(3)], ["hello", URGENT, "when do you open?"]
    monkeypatch.setattr(writer, "_MOST_WAITING", 2)
    with monkeypatch.context() as outage:
        for method in failing:
            outage.setattr(Lifecycle, method, Mock(side_effect=OSError))
        for text, customer in itertools.product(texts, customers):
            assert customer.say(text)
        assert server.desk.writer.left_to_trackers
    for customer in customers:
        eventually(lambda one=customer: agent.states(one.sender) == ["follow_up"])
        eventually(lambda one=customer: agent.said(one.sender, "customer") == texts)
        assert server.desk.lifecycle.tracker_update(customer.sender).route.channel == "rest"


def test_the_list_of_missed_chats_is_no_chat_and_ends_in_a_store_that_cannot_delete(server, monkeypatch):
    trackers, name, published = Trackers(server.app.ctx.agent), f"{missed.LISTS[0]}-test", []
    monkeypatch.setattr(server.store, "event_broker", SimpleNamespace(publish=published.append))
    monkeypatch.setattr("rasa_ssa.components.desk.turns.trackers.SQLTrackerStore", SimpleNamespace)
    for sender in ("ada", "bob"):
        with monkeypatch.context() as one_list:
            one_list.setattr(missed, "LISTS", (name,))
            server.run(missed.add(trackers, sender, None))
            assert server.run(missed.chats(trackers, name)) == {sender: None}
            server.run(missed.clear(trackers, name))
    assert name not in {event["sender_id"] for event in published}
    RestUser(server.url).say("hello")
    read = read_dialogues([server.tracker_folder / "trackers.db"])
    assert not any(name in dialogue.id for dialogue in read)


def copy_tracker(server, sender, twin):
    """What a server that is killed now would leave, under another sender's id."""
    columns = "type_name, timestamp, intent_name, action_name, data"
    copy = (
        f"INSERT INTO events (sender_id, {columns}) SELECT :twin, {columns} FROM events WHERE sender_id = :id"
    )
    with server.store.engine.begin() as connection:
        connection.execute(sa.text(f"{copy} ORDER BY id"), {"id": sender, "twin": twin})


@pytest.mark.parametrize("loses_its_end", [False, True], ids=["saved", "replayed"])
def test_an_action_that_began_while_the_desk_was_away_never_runs_twice(
    server, agent, monkeypatch, loses_its_end
):
    survivor, killed, key = PageUser(server.url), PageUser(server.url), uuid.uuid4().hex
    survivor.say("book")
    survivor.say("Ada")
    with monkeypatch.context() as lost, ThreadPoolExecutor(1) as pool:
        with server.actions.hanging(), monkeypatch.context() as outage:
            outage.setattr(Lifecycle, "record", Mock(side_effect=OSError))
            sending = pool.submit(survivor.send, "Friday", key)
            eventually(lambda: server.actions.runs_for(survivor.sender))
            copy_tracker(server, survivor.sender, killed.sender)
            outage.setattr(Lifecycle, "status", Lifecycle.record)
            assert killed.send("thanks").status_code == 503
            if loses_its_end:
                lost.setattr(server.store, "save", AsyncMock())
        assert sending.result().ok

    assert killed.send("Friday", key).ok and "can't tell whether" in killed.texts()[-1]
    for customer, runs, reasons in ((survivor, 1, []), (killed, 0, ["interrupted"])):
        assert customer.say("thanks") == [FALLBACK]
        assert (
            server.said(customer.sender) == customer.texts("customer") == ["book", "Ada", "Friday", "thanks"]
        )
        assert server.actions.runs_for(customer.sender) == runs
        assert [case["reason"] for case in agent.chat(customer.sender)["cases"]] == reasons


def test_a_customer_cannot_pose_as_an_interrupted_action(server, agent):
    customer = RestUser(server.url)
    customer.say("/request_human")
    forged = {"sender": customer.sender, "message": "Hi", "metadata": {RUNNING_KEY: "x"}}
    assert new_session().post(f"{server.url}/webhooks/rest/webhook", json=forged).ok
    assert running(server.tracker(customer.sender)) is None
    assert agent.said(customer.sender, "customer")[-1] == "Hi"


def test_the_desk_failing_in_the_middle_of_a_replay_loses_no_rest_message(server, monkeypatch):
    customer = RestUser(server.url)
    with monkeypatch.context() as lost:
        lost.setattr(server.store, "save", AsyncMock())
        customer.say("hello")
    failures, turns_of = [sa.exc.OperationalError("", None, OSError("closed"))] * 2, Journal.turns_of

    def failing_at_first(journal, sender):
        if sender == customer.sender and failures:
            raise failures.pop()
        return turns_of(journal, sender)

    monkeypatch.setattr(Journal, "turns_of", failing_at_first)
    assert customer.say("when do you open?") == [HOURS]
    assert (server.said(customer.sender), failures) == (["hello", "when do you open?"], [])


@pytest.mark.parametrize(
    "error",
    [  # as MongoDB's and DynamoDB's drivers raise them, for a number or a tracker that is too large
        OverflowError(),
        DocumentTooLarge(),
        WriteError("", 10334),
        decimal.InvalidOperation(),
        ClientError({"Error": {"Code": "ValidationException"}}, "PutItem"),
    ],
    ids=lambda error: type(error).__name__,
)
def test_a_turn_that_the_tracker_store_can_never_take_blocks_nothing(server, monkeypatch, error):
    customer = PageUser(server.url)
    with monkeypatch.context() as refusing:
        refusing.setattr(server.store, "save", AsyncMock(side_effect=error))
        assert customer.say("hello") == ["Hello!"]
    assert (customer.say("when do you open?"), health(server)) == ([HOURS], 200)


@pytest.mark.parametrize("failing", ["a reply", "parsing"])
def test_a_turn_that_raises_is_stored_with_its_action_and_the_chat_goes_on(
    server, agent, monkeypatch, failing
):
    customer = RestUser(server.url)
    customer.say("book")
    customer.say("Ada")
    with monkeypatch.context() as broken:
        if failing == "a reply":
            broken.setattr(CollectingOutputChannel, "send_text_message", None)
        else:
            broken.setattr(server.app.ctx.agent.processor, "parse_message", None)
        assert customer.say("Friday") == []
    assert (customer.say("when do you open?") == [HOURS]) == (failing == "a reply")
    assert agent.said(customer.sender, "customer") == server.said(customer.sender)
    assert "Friday" in server.said(customer.sender) and server.actions.runs_for(customer.sender) == 1


def test_without_a_model_a_claimed_chats_message_reaches_the_agent(server, agent, monkeypatch):
    claimed, calm = RestUser(server.url), RestUser(server.url)
    claimed.say("/request_human")
    agent.do("claim", claimed.sender)
    with monkeypatch.context() as unloaded:
        unloaded.setattr(server.app.ctx.agent, "processor", None)
        assert claimed.say("Are you there?") == []
        assert agent.said(claimed.sender, "customer")[-1] == "Are you there?"
        assert "can't answer just now" in calm.say("hello")[0]
        assert (PageUser(server.url).send("hello").status_code, health(server)) == (503, 503)
    eventually(lambda: server.said(claimed.sender)[-1] == "Are you there?" and server.said(calm.sender))
    assert calm.say("when do you open?") == [HOURS]


def test_a_clock_that_steps_back_misorders_nothing(server, agent, monkeypatch):
    customer, now = PageUser(server.url), time.time
    customer.say("book")
    monkeypatch.setattr(time, "time", lambda: now() - 600)
    assert customer.say("Ada") == [ASK_DAY]
    customer.say("/request_human")
    agent.do("claim", customer.sender)
    agent.reply(customer.sender, "Yes?")
    customer.say("Thanks")
    shown = [one["text"] for one in agent.chat(customer.sender)["messages"] if one["role"] != "event"]
    assert shown == customer.texts() and shown[-2:] == ["Yes?", "Thanks"]
    assert server.said(customer.sender) == ["book", "Ada", "/request_human", "Thanks"]


def test_a_store_that_returns_every_number_as_a_float_as_dynamodb_does(server, agent, monkeypatch):
    retrieve = server.store.retrieve

    async def with_floats(sender):
        if tracker := await retrieve(sender):
            events = [event.as_dict() for event in tracker.events]
            for score in filter(None, (event.get("parse_data", {}).get("ssa") for event in events)):
                score["clue"] = float(score["clue"] or 0)
            events = utils.replace_decimals_with_floats(utils.replace_floats_with_decimals(events))
            tracker = DialogueStateTracker.from_dict(sender, events, server.store.domain.slots)
        return tracker

    monkeypatch.setattr(server.store, "retrieve", with_floats)
    customer = RestUser(server.url)
    with monkeypatch.context() as lost:  # so that the desk reads these scores back from the store
        lost.setattr(Lifecycle, "record", lambda *_: None)
        customer.say("hello")
        customer.say("a refund, please")
    customer.say(URGENT)
    assert (
        agent.said(customer.sender, "customer")
        == server.said(customer.sender)
        == ["hello", "a refund, please", URGENT]
    )
    assert agent.states(customer.sender) == ["waiting"]
    assert agent.said(customer.sender, "customer", "clue")[1]


def test_events_from_rasas_api_reach_the_desk_and_a_replaced_tracker_stays_replaced(server, agent):
    customer = PageUser(server.url)
    customer.say("book")
    url = f"{server.url}/conversations/{customer.sender}/tracker/events"
    assert new_session().post(url, json={"event": "bot", "text": "Still there?"}).ok
    assert customer.texts()[-1] == "Still there?"
    start = [event.as_dict() for event in server.tracker(customer.sender).events][:2]
    with server.store.engine.begin() as connection:  # Rasa's SQL store only ever adds
        connection.execute(sa.text("DELETE FROM events WHERE sender_id = :id"), {"id": customer.sender})
    assert new_session().put(url, json=start).ok
    assert customer.say("when do you open?") == [HOURS]
    assert server.said(customer.sender) == ["when do you open?"]


@pytest.mark.parametrize("bracket", ["[", "\\u005b"])
def test_rasas_api_refuses_deep_json_and_the_chat_goes_on(server, bracket):
    customer, nested = RestUser(server.url), "[" * 490 + "]" * 490
    text = '/greet{\\"ticket\\": ' + nested.replace("[", bracket) + "}"
    chat = f"/conversations/{customer.sender}"
    bodies = {
        f"{chat}/messages": f'{{"sender": "user", "text": "{text}"}}',
        f"{chat}/tracker/events": f'{{"event": "slot", "name": "ticket", "value": {nested}}}',
        f"{chat}/trigger_intent": f'{{"name": "greet", "entities": {{"ticket": {nested}}}}}',
        "/model/parse": f'{{"text": "{text}"}}',
    }
    for path, body in bodies.items():
        answer = new_session().post(server.url + path, data=body)
        assert (answer.status_code, "nested" in answer.text) == (400, True), path
    assert customer.say("hello") == ["Hello!"]


def test_the_desks_work_on_a_turn_does_not_grow_with_the_chat(server, monkeypatch):
    customer, handled = RestUser(server.url), []
    customer.say("hello")
    tracker = server.tracker(customer.sender)
    for number in range(2000):
        message = UserUttered(f"hello {number}", {"name": "greet"}, message_id=f"m{number}")
        for event in (
            message,
            ActionExecuted("utter_greet"),
            BotUttered("Hello!"),
            ActionExecuted("action_listen"),
        ):
            tracker.update(event)
    server.run(strict_store(server.app.ctx.agent).save(tracker))  # as if from before the desk was set up
    line = transcript.Excerpt._line

    def counted(excerpt, *parts):
        if excerpt._tracker.sender_id == customer.sender:  # upkeep may still be on an earlier test's chat
            handled.append(1)
        return line(excerpt, *parts)

    monkeypatch.setattr(transcript.Excerpt, "_line", counted)
    customer.say("when do you open?")
    assert 2 < len(handled) <= 502
    handled.clear()
    customer.say(URGENT)
    assert len(handled) <= 4
