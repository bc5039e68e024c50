"""The only module that uses Rasa's private names. Each has a test that fails if Rasa moves it."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING, Any

from rasa.core.tracker_store import AwaitableTrackerStore, FailSafeTrackerStore
from rasa.shared.core.events import Event

if TYPE_CHECKING:
    from rasa.core.agent import Agent
    from rasa.core.channels.botframework import BotFramework
    from rasa.core.channels.channel import CollectingOutputChannel, UserMessage
    from rasa.core.tracker_store import TrackerStore
    from rasa.shared.core.trackers import DialogueStateTracker


def remember_event_types() -> None:
    """Rasa searches all of `Event`'s subclasses for every event of every tracker that it loads.

    That is much of a turn's time. Remembering the answers pays for the slot events that monitoring adds.
    """
    Event.resolve_by_type = staticmethod(lru_cache(Event.resolve_by_type))


def strict_store(agent: Agent) -> TrackerStore:
    """The tracker store that endpoints.yml names, without the wrapper that hides its failures."""
    store = agent.tracker_store
    return store._tracker_store if isinstance(store, FailSafeTrackerStore) else store


def store_name(store: TrackerStore) -> str:
    """The store's class, also if Rasa has wrapped a custom one whose methods are not coroutines."""
    return type(store._tracker_store if isinstance(store, AwaitableTrackerStore) else store).__name__


async def log_message(agent: Agent, message: UserMessage, tracker: DialogueStateTracker) -> None:
    """Parse a message and add it to the tracker: no session start, no slot extraction and no policies."""
    await agent.processor._handle_message_with_tracker(message, tracker)


def has_session_expired(agent: Agent, tracker: DialogueStateTracker) -> bool:
    return bool(agent.processor._has_session_expired(tracker))


async def add_to_response(output: CollectingOutputChannel, message: dict[str, Any]) -> None:
    """Give a REST client one message exactly as it is. The public methods would split it by its parts."""
    await output._persist_message(message)


async def bot_framework_headers(output: BotFramework) -> dict[str, str] | None:
    """The headers with Rasa's cached token, or None if Microsoft refuses one. It can block."""
    headers: dict[str, str] | None = await output._get_headers()
    return headers
