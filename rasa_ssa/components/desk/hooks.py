"""The desk's two hooks into Rasa: a gate on `agent.handle_message`, and one on the tracker store's `save`.

This module and `locks` are the only ones that lean on Rasa's internals.
"""

from __future__ import annotations

import asyncio
import json
import logging
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

from rasa.core.agent import Agent
from rasa.core.channels.channel import UserMessage
from rasa.shared.core.events import BotUttered, ConversationResumed, Event
from rasa.shared.core.trackers import DialogueStateTracker

from rasa_ssa.components import metrics
from rasa_ssa.components.desk import transcript
from rasa_ssa.components.desk.locks import ConversationLocks
from rasa_ssa.components.desk.replies import OwnOutput, route_of
from rasa_ssa.components.desk.turn import DeskTurn, current_turn, taking
from rasa_ssa.components.scorer import SentimentScorer
from rasa_ssa.desk.cases.edits import Cause
from rasa_ssa.desk.cases.lifecycle import ChatStatus
from rasa_ssa.desk.cases.notices import language_of
from rasa_ssa.desk.delivery import channels
from rasa_ssa.desk.service import Desk
from rasa_ssa.desk.store import schema
from rasa_ssa.desk.store.chat_tokens import rest_token
from rasa_ssa.desk.store.transcripts import Entry, Line, outgoing_parts, storable
from rasa_ssa.dialogues.events import SLOTS
from rasa_ssa.dialogues.turns import payload_parts

logger = logging.getLogger(__name__)

_OTHER_REPLICAS_SECONDS = 2
_FINISH_SECONDS = 5
_RECENT_SECONDS = 60
_LONGEST_SENDER = 255
_ENCODING_THREADS = 4

# Rasa searches all of `Event`'s subclasses for every event of every tracker that it loads, which is much
# of a turn's time. Remembering the answers pays for the slot events that monitoring adds.
Event.resolve_by_type = staticmethod(lru_cache(Event.resolve_by_type))


class Hooks:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._agent: Agent | None = None
        self._mirroring: dict[str, asyncio.Task[None]] = {}
        self._turns: set[asyncio.Task[Any]] = set()
        self._locks = ConversationLocks()
        self._encoders = ThreadPoolExecutor(_ENCODING_THREADS, "ssa-read-ahead")

    def install(self, agent: Agent) -> None:
        self._agent = agent
        agent.handle_message = partial(self._gate, agent)
        agent.tracker_store.save = partial(self._on_save, agent)

    async def mirror_changes(self) -> None:
        """Bring trackers in line with what agents and timers have done, each chat on its own.

        The replica that made a change goes first, so that replicas do not all reach for one lock.
        """
        ours = self._desk.take_changed()
        for sender, changed_at in (await self._desk.read(self._desk.lifecycle.unmirrored)).items():
            is_due = sender in ours or time.time() - changed_at > _OTHER_REPLICAS_SECONDS
            if is_due and sender not in self._mirroring and self._agent and self._agent.is_ready():
                self._mirroring[sender] = asyncio.create_task(self._lock_and_mirror(self._agent, sender))

    async def finish(self) -> None:
        """Let work that holds a conversation's lock end, or the chat would stall until the lock expires."""
        if tasks := [*self._mirroring.values(), *self._turns]:
            await asyncio.wait(tasks, timeout=_FINISH_SECONDS)

    async def _gate(self, agent: Agent, message: UserMessage) -> Any:
        sender, route = message.sender_id, route_of(message, self._desk.settings.custom_channels)
        if channels.reserved_route(sender) and not isinstance(message.output_channel, OwnOutput):
            logger.warning("Refused a message on %s: its sender id is reserved for the desk.", route.channel)
            return None
        _disarm(message)
        if not agent.is_ready():
            return await Agent.handle_message(agent, message)
        # Sanic cancels a request whose client has left, which must not stop a turn between its two writes.
        turn = asyncio.create_task(self._take_turn(agent, message, route))
        self._turns.add(turn)
        turn.add_done_callback(self._turns.discard)
        return await asyncio.shield(turn)

    async def _take_turn(self, agent: Agent, message: UserMessage, route: channels.Route) -> Any:
        sender = message.sender_id
        async with self._locks.held(agent.lock_store, sender):
            if not _is_storable(sender):
                return await agent.processor.handle_message(message)
            # The encoder frees the interpreter, so other chats go on meanwhile.
            reading = self._encoders.submit(_read_ahead, agent, message.text)
            if channels.reserved_route(sender):  # other chats are always stored late, in order
                await self._desk.catch_up(sender)
            status = await self._status(agent, message, route)
            if status.is_repeat:
                return None
            if status.unmirrored:
                await self._mirror(agent, sender, ask_again=False)
            turn = DeskTurn(message, route, status)
            turn.read_ahead_seconds = await asyncio.wrap_future(reading)
            with taking(turn):
                if status.state not in schema.OWNED:
                    return await self._answer(agent, turn)
                await self._overhear(agent, turn)
                return getattr(message.output_channel, "messages", None)

    async def _status(self, agent: Agent, message: UserMessage, route: channels.Route) -> ChatStatus:
        # Only our own channels promise that a message's id is unique.
        key = transcript.message_key(message.message_id) if route.channel in channels.PREFIXES else ""
        try:
            return await self._desk.status(message.sender_id, route, key)
        except Exception:
            _log_failure("Who owns the chat could not be read, so its tracker decides.")
            # If that is away too, our own channels send the message again rather than talk over an agent.
            store = agent.tracker_store._tracker_store if key else agent.tracker_store
            tracker = await store.retrieve(message.sender_id)
            return ChatStatus(schema.CLAIMED if tracker and tracker.is_paused() else None)

    async def _answer(self, agent: Agent, turn: DeskTurn) -> Any:
        replies = await agent.processor.handle_message(turn.message)
        if not turn.met_stale_pause:
            return replies
        logger.warning("Conversation %r was paused without a case. The bot resumes.", turn.message.sender_id)
        tracker = await agent.processor.get_tracker(turn.message.sender_id)
        tracker.update(ConversationResumed())
        await _save(agent, tracker)
        return await agent.processor.handle_message(turn.message)

    async def _overhear(self, agent: Agent, turn: DeskTurn) -> None:
        """Score and log a message for a person: no session start, no slot extraction and no policies."""
        message, sender = turn.message, turn.message.sender_id
        tracker = await agent.tracker_store.get_or_create_tracker(sender)
        if not tracker.is_paused():
            tracker.update(transcript.pause())
        await agent.processor._handle_message_with_tracker(message, tracker)
        entry = _entry(turn, tracker, turn.started)
        try:
            notices = await self._desk.change(sender, self._desk.lifecycle.overhear, entry)
        except Exception:
            _log_failure("A message for an agent could not be stored yet.")
            notices = self._apologise(turn, entry)
        await _save(agent, tracker)
        await self._say(turn, notices)
        if notices:  # one of them may be that the customer is back with the bot
            await self._mirror(agent, sender, ask_again=True)

    async def _on_save(self, agent: Agent, tracker: DialogueStateTracker) -> None:
        try:
            turn = current_turn(tracker.sender_id)
            if turn and transcript.is_paused_by_desk(tracker):
                turn.met_stale_pause = True
                return  # the bot has said nothing, and `_answer` takes the turn again
            if turn and (cause := transcript.cause_in(tracker, turn.message.message_id, turn.started)):
                await self._escalate(turn, tracker, cause)
            elif turn:
                await self._keep(_entry(turn, tracker, turn.started), turn)
            elif _is_storable(tracker.sender_id):  # a reminder, or Rasa's HTTP API
                route = channels.reserved_route(tracker.sender_id)
                lines = transcript.lines_since(tracker, time.time() - _RECENT_SECONDS, route)
                await self._keep(Entry(tracker.sender_id, lines, route))
        except Exception:  # anything raised here would lose the customer's turn
            _log_failure("The desk could not follow a turn.")
        await _save(agent, tracker)

    async def _escalate(self, turn: DeskTurn, tracker: DialogueStateTracker, cause: Cause) -> None:
        now = _entry(turn, tracker, turn.started)
        # The whole session, in case some of it is older than the desk or has not been stored yet.
        earlier = [line for line in transcript.lines_since(tracker, 0, None) if line.at < turn.started]
        entry = replace(now, lines=[*earlier, *now.lines])
        try:
            escalate = self._desk.lifecycle.escalate
            owned, notices = await self._desk.change(now.sender, escalate, entry, cause, turn.status.obstacle)
            metrics.ESCALATIONS.labels(cause.reason).inc()
        except Exception:
            _log_failure("A case could not be opened, so the bot carries on.")
            owned, notices = False, self._apologise(turn, now)
        if owned:
            # After the turn's `action_listen`, so that a later rewind cannot undo the resume and keep this.
            tracker.update(transcript.pause())
        await self._say(turn, notices)
        if not owned and (question := transcript.open_question(tracker)):
            tracker.update(question)
            await self._ask(question, tracker, turn.route)

    async def _lock_and_mirror(self, agent: Agent, sender: str) -> None:
        try:
            async with self._locks.held(agent.lock_store, sender):
                await self._mirror(agent, sender, ask_again=True)
        except Exception:
            logger.exception("A conversation could not be locked. The desk will try again.")
        finally:
            del self._mirroring[sender]

    async def _mirror(self, agent: Agent, sender: str, *, ask_again: bool) -> None:
        """Under the conversation's lock. It is marked as done only once the tracker store shows it."""
        desk = self._desk
        try:
            update = await desk.read(desk.lifecycle.tracker_update, sender)
            if not update.count:
                return
            tracker, question = await agent.tracker_store.get_or_create_tracker(sender), None
            resuming = tracker.is_paused() and not update.owned
            if events := transcript.missing_events(tracker, update):
                tracker.update_with_events(events, agent.domain, override_timestamp=False)
                asks = ask_again and resuming and not agent.processor._has_session_expired(tracker)
                if asks and (question := transcript.open_question(tracker)):
                    tracker.update(question)
                await _save(agent, tracker)
            saved = await agent.tracker_store.retrieve(sender)  # Rasa hides a failure to save
            if saved is None or saved.events[-1].timestamp != tracker.events[-1].timestamp:
                return
            if question:
                await self._ask(question, tracker, update.route)
            await desk.change(sender, desk.lifecycle.mirrored, sender, update)
        except Exception:
            _log_failure("A tracker could not be brought in line with the desk yet.")

    async def _ask(self, question: BotUttered, tracker: DialogueStateTracker, route: channels.Route) -> None:
        turn = current_turn(tracker.sender_id)
        lines = transcript.lines_since(tracker, question.timestamp, route)
        if turn:
            await self._say(turn, lines)
        else:
            lines = [replace(line, via=route) for line in lines]
        await self._keep(Entry(tracker.sender_id, lines), turn)

    async def _keep(self, entry: Entry, turn: DeskTurn | None = None) -> None:
        """Store lines: at once if their delivery depends on it, else a moment later, off the turn."""
        if not entry.lines:
            return
        if channels.reserved_route(entry.sender) or any(line.via for line in entry.lines):
            try:
                await self._desk.store(entry)
                return
            except Exception:
                _log_failure("A turn could not be stored yet.")
        self._defer(entry, turn)

    def _defer(self, entry: Entry, turn: DeskTurn | None) -> None:
        self._desk.defer(entry)
        if turn and isinstance(turn.message.output_channel, OwnOutput):
            turn.message.output_channel.unstored += entry.lines

    def _apologise(self, turn: DeskTurn, entry: Entry) -> list[Line]:
        """Keep the entry for when the database is back, and return the notice that it is away."""
        text = self._desk.settings.wording.text(
            "unavailable", language_of(turn.message.text) or entry.language
        )
        notice = Line(
            schema.NOTICE, text, via=turn.route if turn.route.channel == channels.CHATWOOT else None
        )
        self._defer(replace(entry, lines=[*entry.lines, notice]), turn)
        return [notice]

    async def _say(self, turn: DeskTurn, lines: Sequence[Line]) -> None:
        output, sender = turn.message.output_channel, turn.message.sender_id
        for line in lines:
            if line.role == schema.NOTICE and turn.route.channel == channels.REST:
                # One message, not two, for clients that expect text in each.
                custom = {"ssa_chat_token": rest_token(self._desk.database, sender)}
                await output._persist_message({"recipient_id": sender, "text": line.text, "custom": custom})
            else:
                await output.send_response(sender, {"text": line.text, **outgoing_parts(line.data)})


class WatchedContext:
    """Stands in for Sanic's `app.ctx`, and hooks each agent as it is put there: no message slips past."""

    def __init__(self, values: dict[str, Any], hooks: Hooks) -> None:
        vars(self)["_hooks"] = hooks
        for name, value in values.items():
            setattr(self, name, value)

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "agent" and value is not None:
            vars(self)["_hooks"].install(value)
        vars(self)[name] = value


def _read_ahead(agent: Agent, text: str) -> float:
    start = time.perf_counter()
    with suppress(Exception):  # the scorer meets it again, and reports it
        for node in agent.processor.graph_runner._instantiated_nodes.values():
            if isinstance(node._component, SentimentScorer):
                node._component.read_ahead(text)
    return time.perf_counter() - start


async def _save(agent: Agent, tracker: DialogueStateTracker) -> None:
    """The store's own `save`, without the hook."""
    await type(agent.tracker_store).save(agent.tracker_store, tracker)


def _entry(turn: DeskTurn, tracker: DialogueStateTracker, since: float) -> Entry:
    language = getattr(turn.message.output_channel, "language", None)
    return Entry(tracker.sender_id, transcript.lines_since(tracker, since, turn.route), turn.route, language)


def _is_storable(sender: str) -> bool:
    return bool(sender) and storable(sender, _LONGEST_SENDER) == sender


def _disarm(message: UserMessage) -> None:
    """Remove what would let a customer set their own scores, or hide a message from the agent."""
    if isinstance(message.metadata, dict):
        message.metadata = {name: value for name, value in message.metadata.items() if name != "is_external"}
    message.text = message.text or ""
    intent, entities = payload_parts(message.text) or ("", {})
    if any(name in entities for name in SLOTS):
        kept = {name: value for name, value in entities.items() if name not in SLOTS}
        message.text = intent + (json.dumps(kept) if kept else "")


def _log_failure(consequence: str) -> None:
    metrics.DESK_ERRORS.inc()
    logger.exception(consequence)
