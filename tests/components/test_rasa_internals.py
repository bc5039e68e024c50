"""Each private name of Rasa's that we use, against the real Rasa. One that moves fails here, by name."""

import ast
import asyncio
import datetime
import time
from pathlib import Path

import pytest
from rasa.core.agent import Agent
from rasa.core.channels.botframework import BotFramework
from rasa.core.channels.channel import CollectingOutputChannel, UserMessage
from rasa.core.channels.rest import QueueOutputChannel
from rasa.core.tracker_store import AwaitableTrackerStore, InMemoryTrackerStore
from rasa.shared.core.events import ConversationPaused, Event

import rasa_ssa
from rasa_ssa.components import rasa_internals
from tests.support.bots import Chat, load_agent
from tests.support.desk_servers import desk_bot


@pytest.fixture(scope="module")
def agent():
    return load_agent(desk_bot())


def test_loading_an_event_uses_the_remembered_type():
    Event.from_parameters({"event": "pause"})
    hits = Event.resolve_by_type.cache_info().hits
    assert type(Event.from_parameters({"event": "pause"})) is ConversationPaused
    assert Event.resolve_by_type.cache_info().hits > hits


def test_the_strict_store_is_the_one_that_the_agent_was_given():
    store = InMemoryTrackerStore(None)
    assert rasa_internals.strict_store(Agent(tracker_store=store)) is store
    assert rasa_internals.store_name(AwaitableTrackerStore(store)) == "InMemoryTrackerStore"


def test_logging_a_message_parses_it_and_does_nothing_else(agent):
    chat = Chat(agent)
    chat.say("book")
    tracker = chat.tracker
    before = len(tracker.events)
    asyncio.run(rasa_internals.log_message(agent, UserMessage("hello", sender_id=chat.sender), tracker))
    assert (len(tracker.events), tracker.get_slot("name")) == (before + 1, None)
    assert tracker.events[-1].intent_name == "greet" and tracker.events[-1].parse_data["ssa"]


def test_a_session_expires_by_the_domains_time(agent):
    chat = Chat(agent)
    chat.say("hello")
    tracker = chat.tracker
    assert not rasa_internals.has_session_expired(agent, tracker)
    tracker.latest_message.timestamp = time.time() - 2 * 3600
    assert rasa_internals.has_session_expired(agent, tracker)


def test_a_rest_client_gets_a_message_whole_also_when_it_streams():
    message, collected, streamed = (
        {"text": "One\n\nTwo", "custom": {}},
        CollectingOutputChannel(),
        QueueOutputChannel(),
    )
    for output in (collected, streamed):
        asyncio.run(rasa_internals.add_to_response(output, message))
    assert collected.messages == [streamed.messages.get_nowait()] == [message]


def test_bot_frameworks_headers_come_from_its_cached_token(monkeypatch):
    monkeypatch.setattr(BotFramework, "token_expiration_date", datetime.datetime.max)
    monkeypatch.setattr(BotFramework, "headers", {"Authorization": "Bearer cached"})
    output = BotFramework("id", "password", {}, "bot", "http://127.0.0.1")
    assert asyncio.run(rasa_internals.bot_framework_headers(output)) == {"Authorization": "Bearer cached"}


def test_no_other_component_reaches_into_another_objects_private_names():
    def is_private(node):
        if not (isinstance(node, ast.Attribute) and node.attr.startswith("_")) or node.attr.endswith("__"):
            return False
        return ast.unparse(node.value) not in ("self", "cls") and node.attr not in (
            "_fields",
            "_replace",
            "_asdict",
        )

    files = (Path(rasa_ssa.__file__).parent / "components").rglob("*.py")
    found = {path.name for path in files if any(map(is_private, ast.walk(ast.parse(path.read_bytes()))))}
    assert found == {"rasa_internals.py"}
