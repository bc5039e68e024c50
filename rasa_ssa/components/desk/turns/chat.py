"""One chat while its lock is held: its tracker, and the two stores that must agree on it.

What a turn adds goes to the desk first, and then to the tracker store. If either misses it, the next holder
of the lock copies it from the other.
"""

from __future__ import annotations

import json
import logging
import time
import uuid
from dataclasses import replace
from typing import Any

from rasa.core.channels.channel import UserMessage
from rasa.shared.core.events import ActionExecuted, Event, SessionStarted, deserialise_events
from rasa.shared.core.trackers import DialogueStateTracker

from rasa_ssa.common.errors import SsaError
from rasa_ssa.common.logs import log_failure
from rasa_ssa.components import metrics, rasa_internals
from rasa_ssa.components.desk.turns import events, locks, missed, transcript
from rasa_ssa.components.desk.turns.trackers import Refusal, Trackers
from rasa_ssa.desk.cases.edits import Cause
from rasa_ssa.desk.cases.lifecycle import ChatStatus
from rasa_ssa.desk.delivery.channels import NOWHERE, Route
from rasa_ssa.desk.languages import language_of
from rasa_ssa.desk.logs import log_store_failure
from rasa_ssa.desk.service import Desk, Unavailable
from rasa_ssa.desk.store import schema
from rasa_ssa.desk.store.bookkeeping import RUNNING, SAVED
from rasa_ssa.desk.store.chats import retention
from rasa_ssa.desk.store.chats.journal import Position, Record
from rasa_ssa.desk.store.chats.transcripts import Entry, Line

logger = logging.getLogger(__name__)

_EVENTS_COPIED = 1000


class Chat:
    """`hold` is None if Rasa itself holds the lock, as it does for a reminder."""

    def __init__(
        self, desk: Desk, trackers: Trackers, sender: str, route: Route | None, hold: locks.Hold | None
    ) -> None:
        self.desk, self.trackers, self.agent = desk, trackers, trackers.agent
        self.sender, self.route, self._hold = sender, route, hold
        self.is_on_desk = True
        """Whether the desk has all that was added. If not, it waits in memory."""
        self.running_key: str | None = None
        """The turn that the desk shows as waiting for an action."""
        self._keys: list[str] = []

    def begin(self, tracker: DialogueStateTracker, stored: int) -> None:
        """Work on a tracker whose first `stored` events came from the store."""
        self.tracker = tracker
        self._loaded = self._saved = self._recorded = stored
        self._is_saved_in_part = False

    @property
    def new_events(self) -> list[Event]:
        """The tracker's events that the desk does not have yet."""
        return events.since(self.tracker, self._recorded)

    @property
    def is_saved(self) -> bool:
        return self._saved == len(self.tracker.events)

    @property
    def is_stored(self) -> bool:
        """Whether either store has all that was added."""
        return self.is_on_desk or self.is_saved

    async def open(self, key: str = "", *, check_every_turn: bool = False) -> ChatStatus | None:
        """Load the tracker, and repair either store from the other.

        Returns how the chat stands for the message with this `key`, or None if the desk cannot be read.

        Raises:
            Unavailable: The tracker cannot be trusted just now.
        """
        await self.reload()
        if (found := await self._ask_desk(key)) is None:
            # One database server may hold both, and have just stopped or just come back.
            await self.reload()
            if (found := await self._ask_desk(key)) is None:
                if events.running(self.tracker):  # the next message would run the action again
                    raise Unavailable("The desk's database is unavailable. Try again shortly.")
                self.is_on_desk = False
                return None
        status, position = found
        if position.must_erase_tracker:
            await self._erase_tracker()
        is_behind = position.until is not None and not events.has_event_at(self.tracker, position.until)
        if is_behind or position.is_running or check_every_turn:
            await self._replay()
            status, position = await self._ask_desk(key) or found
        has_gap = not position.has_latest_line or self.sender in self.desk.writer.left_to_trackers
        if has_gap and self._copy_to_desk(position, key):
            status, position = await self._ask_desk(key) or found
        if running := events.running(self.tracker):
            await self._close_interrupted(running["key"], running["action"])
            await self.save()
            await self.go_on()
            status, position = await self._ask_desk(key) or found
        return status

    async def reload(self) -> None:
        tracker = await self.trackers.load(self.sender)
        self.begin(tracker, len(tracker.events))

    async def go_on(self) -> None:
        """Call it after `save`, before adding more events.

        Rasa's stores find new events by counting from the session's start, so a new session needs a reload.
        """
        if any(type(event) is SessionStarted for event in events.since(self.tracker, self._loaded)):
            await self.reload()

    def take_entry(
        self, key: str | None = None, *, action: str | None = None, to_agent: bool = False
    ) -> Entry:
        """The new events, for the desk. With `action`, the turn goes on, and is taken again when it ends."""
        events.put_in_order(self.tracker, self._recorded)
        new, key, record = self.new_events, key or uuid.uuid4().hex, None
        excerpt = transcript.Excerpt(self.tracker, new)
        # Trackers in memory end with the process, as their owner chose, so they are never rebuilt.
        if new and (self.trackers.is_durable or action or self.running_key):
            record = Record(
                key, excerpt.as_json() if self.trackers.is_durable else "[]", new[-1].timestamp, action
            )
        if action:
            self.running_key = key
        else:
            self._recorded = len(self.tracker.events)
            self._keys += [key] if record else []
        return Entry(self.sender, excerpt.lines(self.route, to_agent=to_agent), self.route, record=record)

    async def store(self, entry: Entry, cause: Cause | None = None) -> None:
        """Give the desk an entry. With a `cause`, a follow-up opens once it is stored."""
        if entry.lines or entry.record:
            self.is_on_desk = await self.desk.writer.store(entry, cause)
            if not self.is_on_desk:
                metrics.DESK_ERRORS.inc()

    async def save(self, *, again: bool = False) -> None:
        """Give the tracker store what the desk has been given.

        Raises:
            Unavailable: It failed, or the lock was lost. The events are then replayed from the journal.
        """
        if not self.is_saved:
            if self._hold and not self._hold.is_held:
                raise Unavailable("Rasa's lock store is unavailable. Try again shortly.")
            new = events.since(self.tracker, self._saved)
            try:
                await self.trackers.save(self.tracker, new, again=again or self._is_saved_in_part)
            except Refusal as refusal:
                log_store_failure(logger, "Rasa's tracker store refused a turn", refusal.__cause__ or refusal)
                await self.desk.run(self.desk.journal.forget, self.sender)
            self._saved = len(self.tracker.events)
        self.desk.saved_turns.update((self.sender, key) for key in self._keys)
        self._keys.clear()
        if not self.is_on_desk:
            self.desk.writer.make_room(self.sender, self.route)
            if self.trackers.is_durable:
                await missed.add(self.trackers, self.sender, self.route)

    async def save_running(self, key: str, action: str) -> None:
        """As `save`, for a turn that is about to call an action while the desk is away."""
        if self.trackers.is_durable and not self.is_saved:
            events.note_running(self.tracker, key, action)
            await self.save()
            self._is_saved_in_part = True

    async def log(self, message: UserMessage) -> None:
        """Add a message that the bot is not to answer. It is kept even if it cannot be parsed."""
        try:
            await rasa_internals.log_message(self.agent, message, self.tracker)
        except Exception:
            log_failure(logger, "A message could not be parsed, so it is kept without an intent.")
            self.tracker.update(events.unparsed(message))

    def notice(self, name: str, language: str | None = None, **fields: Any) -> Line:
        return Line(schema.NOTICE, self.desk.settings.wording.text(name, language), **fields)

    async def _ask_desk(self, key: str) -> tuple[ChatStatus, Position] | None:
        if self.desk.writer.holds(self.sender):
            self.is_on_desk = await self.desk.writer.flush()
        try:
            line = transcript.latest_key(self.tracker)
            return await self.desk.look_up(self.sender, self.route or NOWHERE, key, line)
        except Exception as error:
            metrics.DESK_ERRORS.inc()
            log_store_failure(logger, "The desk's database cannot say who has a chat", error)
            return None

    async def _erase_tracker(self) -> None:
        problem = None
        try:
            await self.trackers.erase(self.sender)
        except SsaError as error:
            problem = str(error)
            logger.warning("A chat was erased, but not its tracker: %s.", problem)
        await self.desk.run(retention.finish_erasure, self.desk.database, self.sender, problem)
        await self.reload()

    def _copy_to_desk(self, position: Position, key: str) -> bool:
        """Queue the lines that the desk missed, in an outage or before it was set up. Never erased ones."""
        route = self.desk.writer.left_to_trackers.pop(self.sender, None) or self.route
        oldest = max(position.erased_at or 0, time.time() - retention.COPY_BACK_SECONDS)
        recent = events.since(self.tracker, max(0, len(self.tracker.events) - _EVENTS_COPIED))
        recent = [event for event in recent if event.timestamp > oldest]
        lines = transcript.Excerpt(self.tracker, recent).lines(route, to_agent=self.tracker.is_paused())
        # Only the answers to a message that is being sent again may still be owed to the customer.
        owed = next((index for index, line in enumerate(lines) if line.key == key), len(lines))
        lines[:owed] = [replace(line, via=None) for line in lines[:owed]]
        if lines:
            self.desk.writer.add(Entry(self.sender, lines, route), transcript.cause_in(recent))
        return bool(lines)

    async def _replay(self) -> None:
        """Add the journal's turns that the tracker lacks. Their actions are not run again."""
        turns = await self.desk.read(self.desk.journal.turns_of, self.sender)
        if all(turn.state == SAVED and time.time() - turn.at > self.trackers.kept_seconds for turn in turns):
            return
        missing = events.missing_from(self.tracker, (turn.until for turn in turns))
        for turn in turns:
            is_cut_off = turn.state == RUNNING and (turn.until in missing or events.running(self.tracker))
            if is_cut_off and time.time() - turn.at < locks.LEASE_SECONDS:
                # Its replica is alive, so it has lost its lock to a restart of Redis.
                raise Unavailable("The assistant is still answering an earlier message. Try again shortly.")
            if turn.until in missing:
                events.add_turn(self.tracker, deserialise_events(json.loads(turn.events)))
            if is_cut_off:
                await self._close_interrupted(turn.key, turn.action)
                continue
            self._recorded = len(self.tracker.events)
            if turn.state == RUNNING:  # it ended while the desk was away
                await self.desk.run(self.desk.journal.mark_saved, [(self.sender, turn.key)], RUNNING)
            elif turn.state != SAVED:
                self._keys.append(turn.key)
        await self.save()
        await self.go_on()

    async def _close_interrupted(self, key: str, action: str) -> None:
        """End a turn whose replica died during an action. Nobody knows its result, so a person checks."""
        tracker = self.tracker
        until = tracker.events[-1].timestamp if tracker.events else 0.0
        language = language_of(tracker.latest_message.text or "")
        if tracker.active_loop_name and self.trackers.is_durable:  # the answer was never validated
            events.rewind(tracker)
            events.repeat_question(tracker)
        elif self.trackers.is_durable:
            tracker.update(ActionExecuted(action))
            events.start_afresh(tracker)
        entry = self.take_entry(key)
        route = (await self.desk.read(self.desk.lifecycle.tracker_update, self.sender)).route
        notice = self.notice("interrupted", language, key=f"notice:{key}", via=route)
        question = [replace(line, via=route) for line in entry.lines if line.at > until]
        explanation = f"The server stopped during {action}. Check whether it took effect."
        closed = Entry(self.sender, [notice, *question], record=entry.record or Record(key, "[]", until))
        self._keys.append(key)
        await self.store(closed, Cause("interrupted", explanation, key))
