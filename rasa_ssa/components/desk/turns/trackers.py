"""An agent's tracker store, with the failures that Rasa would hide."""

from __future__ import annotations

import asyncio
import logging
import math
import time
from collections import deque
from collections.abc import Sequence

from botocore.exceptions import ClientError
from pymongo.errors import InvalidDocument, WriteError
from rasa.core.agent import Agent
from rasa.core.tracker_store import (
    DynamoTrackerStore,
    InMemoryTrackerStore,
    MongoTrackerStore,
    RedisTrackerStore,
    SQLTrackerStore,
)
from rasa.shared.core.events import Event
from rasa.shared.core.trackers import DialogueStateTracker

from rasa_ssa.common.errors import SsaError
from rasa_ssa.components import rasa_internals
from rasa_ssa.components.desk.turns.events import has_event_at
from rasa_ssa.desk.delivery import channels
from rasa_ssa.desk.logs import log_store_failure
from rasa_ssa.desk.service import Unavailable
from rasa_ssa.desk.store.chats.journal import KEPT_SECONDS
from rasa_ssa.desk.store.database import is_bad_data
from rasa_ssa.project import tracker_stores

logger = logging.getLogger(__name__)

OURS = f"{channels.PREFIXES[channels.PAGE]}desk-"
"""The start of the ids of trackers that are no chat. No channel can use one, and the page makes none."""

_FAILING_SECONDS = 10  # a save that failed is tried again every second
_PUBLISHED_TURNS = 1000
_MONGO_TOO_LARGE = (10334, 17419, 17420)


class Trackers:
    def __init__(self, agent: Agent) -> None:
        self.agent = agent
        self._store = rasa_internals.strict_store(agent)
        self.is_durable = not isinstance(self._store, InMemoryTrackerStore)
        self.kept_seconds = min(getattr(self._store, "record_exp", None) or KEPT_SECONDS, KEPT_SECONDS)
        """A tracker that goes missing sooner than this after a turn was lost. Later, it may have expired."""
        self.is_unreadable = False
        self._save_failed_at = -math.inf
        self._heartbeats = 0
        self._published: deque[tuple[str, float]] = deque(maxlen=_PUBLISHED_TURNS)

    @property
    def is_refusing_saves(self) -> bool:
        return time.monotonic() - self._save_failed_at < _FAILING_SECONDS

    async def find(self, sender: str, *, all_sessions: bool = False) -> DialogueStateTracker | None:
        retrieve = self._store.retrieve_full_tracker if all_sessions else self._store.retrieve
        try:
            try:
                tracker = await retrieve(sender)
            except Exception:  # after a database restarts, Rasa's pool hands out one dead connection
                tracker = await retrieve(sender)
        except Exception as error:
            if not self.is_unreadable:
                log_store_failure(logger, "Rasa's tracker store cannot be read, so turns are held", error)
            self.is_unreadable = True
            raise _unavailable() from error
        self.is_unreadable = False
        return tracker

    async def load(self, sender: str) -> DialogueStateTracker:
        """The chat's tracker, which is empty if the store has none."""
        return await self.find(sender) or self._store.init_tracker(sender)

    async def save(self, tracker: DialogueStateTracker, new: Sequence[Event], *, again: bool = False) -> None:
        """Save a tracker that ends in the `new` events.

        Rasa's stores decide what is new by counting, so a second try starts from what they have by then.
        """
        try:
            if again:
                tracker = await self.load(tracker.sender_id)
                if not has_event_at(tracker, new[-1].timestamp):
                    tracker.update_with_events(list(new), self.agent.domain, override_timestamp=False)
                    await self._store.save(tracker)
            else:
                await self._store.save(tracker)
        except Exception as error:
            if _is_unfit(error):  # as without the desk, the chat goes on without this turn
                raise Refusal from error
            if not again:
                await self.save(tracker, new, again=True)
                return
            if not (self.is_refusing_saves or self.is_unreadable):
                log_store_failure(
                    logger, "Rasa's tracker store failed to save a turn, which is kept for it", error
                )
            self._save_failed_at = time.monotonic()
            raise _unavailable() from error
        self._save_failed_at = -math.inf

    def publish_once(self) -> None:
        """Rasa gives events to the broker before it saves them, so each try at a save would repeat them."""
        store = self._store

        async def stream_events(tracker: DialogueStateTracker) -> None:
            if store.event_broker and tracker.events and not tracker.sender_id.startswith(OURS):
                turn = (tracker.sender_id, tracker.events[-1].timestamp)
                if turn not in self._published:
                    await type(store).stream_events(store, tracker)
                    self._published.append(turn)

        store.stream_events = stream_events

    async def erase(self, sender: str, *, rewrite: bool = True) -> None:
        """Raises SsaError for a kind of store that has no way to delete. `rewrite` is for SQLite's file."""
        store = self._store
        try:
            if isinstance(store, InMemoryTrackerStore):
                store.store.pop(sender, None)
            elif isinstance(store, SQLTrackerStore):
                await asyncio.to_thread(tracker_stores.erase_in_sql, store.engine, sender, rewrite=rewrite)
            elif isinstance(store, RedisTrackerStore):
                tracker_stores.erase_in_redis(store.red, store.key_prefix, sender)
            elif isinstance(store, MongoTrackerStore):
                tracker_stores.erase_in_mongo(store.conversations, sender)
            elif isinstance(store, DynamoTrackerStore):
                store.db.delete_item(Key={"sender_id": sender})
            else:
                raise SsaError(f"{rasa_internals.store_name(store)} is a custom store, so delete it there")
        except SsaError:
            raise
        except Exception as error:
            raise _unavailable() from error

    def has_lost_data(self) -> bool:
        """Whether Redis has gone back to a snapshot, or to nothing, since the last call."""
        if not isinstance(self._store, RedisTrackerStore):
            return False
        before = self._heartbeats
        self._heartbeats = self._store.red.incr(f"ssa:count:{self._store.key_prefix}")
        return self._heartbeats <= before


class Refusal(Exception):
    """The tracker store will never take these events, as when MongoDB meets a number that is too large."""


def _is_unfit(error: Exception) -> bool:
    """A tracker that outgrows MongoDB's 16 MB or DynamoDB's 400 KB must not pass for an outage."""
    if isinstance(error, ClientError):
        return bool(error.response["Error"]["Code"] == "ValidationException")
    if isinstance(error, WriteError):
        return error.code in _MONGO_TOO_LARGE
    return isinstance(error, InvalidDocument) or is_bad_data(error)


def _unavailable() -> Unavailable:
    return Unavailable("Rasa's tracker store is unavailable. Try again shortly.")
