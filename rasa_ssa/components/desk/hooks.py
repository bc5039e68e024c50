"""Where the desk joins Rasa: a few public methods of each agent are replaced, on that agent alone.

`handle_message` goes to the gate. The tracker store's `retrieve` and `save` use the tracker that the gate
holds during a turn, and reach the desk outside one. The action endpoint's `request` stores the turn first.
"""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any

from rasa.core.agent import Agent
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.utils.endpoints import EndpointConfig

from rasa_ssa.components.desk.turns.chat import Chat
from rasa_ssa.components.desk.turns.gate import Gate, is_storable
from rasa_ssa.components.desk.turns.handoff import current_turn
from rasa_ssa.components.desk.turns.locks import ConversationLocks
from rasa_ssa.components.desk.turns.trackers import Trackers
from rasa_ssa.components.desk.turns.upkeep import Upkeep
from rasa_ssa.desk.delivery import channels
from rasa_ssa.desk.logs import log_store_failure
from rasa_ssa.desk.service import Desk, Unavailable

logger = logging.getLogger(__name__)

_TICK_SECONDS = 1
_FINISH_SECONDS = 5
_STORED = "_ssa_stored_events"  # on a tracker: how many of its events came from the store
_PROBE = "ssa-health"


class Hooks:
    def __init__(self, desk: Desk) -> None:
        self._desk, self._locks = desk, ConversationLocks()
        self._gate, self._upkeep = Gate(desk, self._locks), Upkeep(desk, self._locks)
        self._trackers: Trackers | None = None

    def install(self, agent: Agent) -> None:
        trackers = self._trackers = Trackers(agent)
        agent.handle_message = partial(self._gate.handle_message, trackers)
        agent.tracker_store.retrieve = partial(_retrieve, trackers)
        agent.tracker_store.retrieve_full_tracker = partial(trackers.find, all_sessions=True)
        agent.tracker_store.save = partial(self._save, trackers)
        trackers.publish_once()
        if agent.action_endpoint:
            agent.action_endpoint.request = partial(_call_action, agent.action_endpoint)

    def start(self) -> None:
        self._desk.repeat(
            partial(self._when_ready, self._upkeep.mirror_changes), _TICK_SECONDS, on_change=True
        )
        self._desk.repeat(partial(self._when_ready, self._upkeep.repair), _TICK_SECONDS)
        self._desk.repeat(partial(self._when_ready, self._upkeep.copy_missed), _TICK_SECONDS)
        # Separate jobs, so that an outage of one store does not stop renewals in the other.
        self._desk.repeat(self._renew_locks, _TICK_SECONDS)
        self._desk.repeat(self._renew_running_turns, _TICK_SECONDS)

    async def finish(self) -> None:
        """Let work that holds a conversation's lock end, or the chat would stall until the lock expires."""
        if tasks := [*self._upkeep.tasks.values(), *self._gate.tasks]:
            await asyncio.wait(tasks, timeout=_FINISH_SECONDS)

    async def check(self) -> None:
        """Raises `Unavailable` unless Rasa could take a turn and keep it."""
        trackers = self._trackers
        if not (trackers and trackers.agent.is_ready()):
            raise Unavailable("The assistant has no model loaded.")
        await trackers.find(_PROBE)
        if trackers.is_refusing_saves:
            raise Unavailable("Rasa's tracker store is failing to save. Check that its disk has room.")
        try:
            trackers.agent.lock_store.get_lock(_PROBE)
        except Exception as error:
            raise Unavailable("Rasa's lock store is unavailable.") from error

    async def _when_ready(self, job: Callable[[Trackers], Awaitable[None]]) -> None:
        if self._trackers and self._trackers.agent.is_ready():
            await job(self._trackers)

    async def _renew_locks(self) -> None:
        self._locks.renew()

    async def _renew_running_turns(self) -> None:
        if running := [(chat.sender, chat.running_key) for chat in self._gate.chats if chat.running_key]:
            await self._desk.run(self._desk.journal.renew, running)

    async def _save(self, trackers: Trackers, tracker: DialogueStateTracker) -> None:
        """In a turn, the gate saves when Rasa has finished. This is for reminders and Rasa's HTTP API."""
        sender, turn, store = tracker.sender_id, current_turn(), trackers.agent.tracker_store
        if turn and turn.chat.tracker is tracker:
            return
        stored = getattr(tracker, _STORED, None)
        setattr(tracker, _STORED, len(tracker.events))
        try:
            if stored is not None and stored < len(tracker.events) and is_storable(sender):
                chat = Chat(self._desk, trackers, sender, channels.reserved_route(sender), None)
                chat.begin(tracker, stored)
                await chat.store(chat.take_entry())
                with suppress(Unavailable):  # it is replayed from the journal
                    await chat.save()
                return
            if stored is None and len(tracker.events) > 1:  # replaced whole, so nothing in it is missing
                await self._desk.run(self._desk.journal.forget, sender)
        except Exception as error:  # anything raised here would lose the events
            log_store_failure(logger, "The desk could not follow a change to a tracker", error)
        await type(store).save(store, tracker)


class WatchedContext:
    """Stands in for Sanic's `app.ctx`, and hooks each agent as it is put there: no message slips past."""

    def __init__(self, values: dict[str, Any], hooks: Hooks) -> None:
        vars(self)["hooks"] = hooks
        for name, value in values.items():
            setattr(self, name, value)

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "agent" and value is not None:
            vars(self)["hooks"].install(value)
        vars(self)[name] = value


async def _retrieve(trackers: Trackers, sender_id: str) -> DialogueStateTracker | None:
    """Raises `Unavailable` where Rasa would go on with an empty tracker, and then store it."""
    turn = current_turn()
    if turn and turn.chat.sender == sender_id:
        return turn.chat.tracker
    if tracker := await trackers.find(sender_id):
        setattr(tracker, _STORED, len(tracker.events))
    return tracker


async def _call_action(endpoint: EndpointConfig, *arguments: Any, **options: Any) -> Any:
    if turn := current_turn():
        await turn.before_action(options["json"]["next_action"])
    return await type(endpoint).request(endpoint, *arguments, **options)
