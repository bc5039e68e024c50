"""Every customer's message passes here on its way to Rasa. None is answered without being stored."""

from __future__ import annotations

import asyncio
import json
import logging
import time
from collections.abc import Coroutine
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from rasa.core.agent import Agent
from rasa.core.channels.channel import UserMessage

from rasa_ssa.components.desk import nesting, statuses
from rasa_ssa.components.desk.outputs import without_blocking
from rasa_ssa.components.desk.replies import OwnOutput, route_of, say_now
from rasa_ssa.components.desk.turns import events, transcript
from rasa_ssa.components.desk.turns.chat import Chat
from rasa_ssa.components.desk.turns.handoff import Turn
from rasa_ssa.components.desk.turns.locks import ConversationLocks, Hold
from rasa_ssa.components.desk.turns.trackers import Trackers
from rasa_ssa.desk.delivery import channels
from rasa_ssa.desk.delivery.channels import Route
from rasa_ssa.desk.languages import language_of
from rasa_ssa.desk.service import Desk, Unavailable
from rasa_ssa.desk.store import schema
from rasa_ssa.desk.store.chats.transcripts import Entry, Line, storable
from rasa_ssa.dialogues.events import SLOTS
from rasa_ssa.dialogues.turns import payload_parts

logger = logging.getLogger(__name__)

_LONGEST_SENDER = 255
_PATIENCE_SECONDS = 5  # for a store that is restarting
_CALLERS_PATIENCE_SECONDS = 25  # longer, for a turn that has run; within a proxy's usual timeout
_RETRY_SECONDS = 0.25


class Gate:
    def __init__(self, desk: Desk, locks: ConversationLocks) -> None:
        self._desk, self._locks = desk, locks
        self.tasks: set[asyncio.Task[Any]] = set()
        self.chats: set[Chat] = set()
        """The chats in which a turn is under way."""

    async def handle_message(self, trackers: Trackers, message: UserMessage) -> Any:
        """Stands in for `agent.handle_message`.

        Raises:
            Unavailable: Only to our own channels, which hold the message and send it again.
        """
        sender, route = message.sender_id, route_of(message, self._desk.settings.custom_channels)
        if channels.reserved_route(sender) and not isinstance(message.output_channel, OwnOutput):
            logger.warning("Refused a message on %s: its sender id is reserved for the desk.", route.channel)
            return None
        message.output_channel = without_blocking(message.output_channel)
        if nesting.is_too_deep([message.text, message.metadata]):  # no middleware sees a socket's messages
            logger.warning("Refused a message on %s. %s", route.channel, nesting.REFUSAL)
            await message.output_channel.send_text_message(sender, nesting.REFUSAL)
            return None
        _disarm(message)
        if not is_storable(sender):
            return await Agent.handle_message(trackers.agent, message)
        # Sanic cancels a request whose client has left, which must not stop a turn between its two writes.
        failure = await asyncio.shield(self._start(self._handle(trackers, message, route)))
        if failure and statuses.has_caller(message.output_channel):
            statuses.answer_with(failure)
        return getattr(message.output_channel, "messages", None)

    async def _handle(self, trackers: Trackers, message: UserMessage, route: Route) -> int | None:
        """Returns one of `statuses` if neither store has the message."""
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while True:
            try:
                turn = await self._take_turn(trackers, message, route)
                break
            except Unavailable:
                if await self._pass_to_person(message, route):
                    return None
                if isinstance(message.output_channel, OwnOutput):
                    raise
            if time.monotonic() > deadline or not trackers.agent.is_ready():
                return None if await self._set_aside(message, route) else statuses.NOT_TAKEN
            await asyncio.sleep(_RETRY_SECONDS)
        chat, output = turn.chat, message.output_channel
        if not chat.is_stored:
            if isinstance(output, OwnOutput):
                raise Unavailable("The assistant cannot store your message yet. Try again shortly.")
            return statuses.NOT_STORED_YET
        if turn.error:
            raise turn.error
        if isinstance(output, OwnOutput) and not (chat.is_on_desk and chat.is_saved):
            output.unstored += turn.lines
        return None

    async def _take_turn(self, trackers: Trackers, message: UserMessage, route: Route) -> Turn:
        agent, sender = trackers.agent, message.sender_id
        if not agent.is_ready():
            raise Unavailable("The assistant has no model loaded.")
        hold = await self._locks.acquire(
            agent.lock_store, sender, partial(self._on_long_wait, trackers, sender, route)
        )
        turn = Turn(Chat(self._desk, trackers, sender, route, hold), message, route)
        self.chats.add(turn.chat)
        try:
            await turn.take()
        except BaseException:
            self._end(turn.chat, hold)
            raise
        if turn.chat.is_stored:
            self._end(turn.chat, hold)
        else:
            storing = self._start(self._end_when_stored(turn.chat, hold))
            has_caller = statuses.has_caller(message.output_channel)
            await asyncio.wait(
                [storing], timeout=_CALLERS_PATIENCE_SECONDS if has_caller else _PATIENCE_SECONDS
            )
        return turn

    async def _end_when_stored(self, chat: Chat, hold: Hold) -> None:
        """Only this process has the turn, so it keeps the lock: the next turn would repeat its actions."""
        try:
            while not chat.is_stored:
                await asyncio.sleep(_RETRY_SECONDS)
                chat.is_on_desk = await self._desk.writer.flush()
                with suppress(Unavailable):
                    await chat.save(again=True)
        finally:
            self._end(chat, hold)

    def _end(self, chat: Chat, hold: Hold) -> None:
        self.chats.remove(chat)
        self._locks.release(hold)

    async def _on_long_wait(self, trackers: Trackers, sender: str, route: Route) -> None:
        """Stop waiting for the lock if the bot is not the one to answer, or if both stores are away."""
        try:
            is_pointless = (await self._desk.look_up(sender, route))[0].state in schema.OWNED
        except Exception:
            is_pointless = trackers.is_refusing_saves or trackers.is_unreadable
        if is_pointless:
            raise Unavailable("The assistant is busy. Try again shortly.")

    async def _pass_to_person(self, message: UserMessage, route: Route) -> bool:
        """If a person has the chat, they need no bot: the desk takes the message, and the tracker follows."""
        desk, entry = self._desk, _unanswered(message, route)
        try:
            status, _ = await desk.look_up(entry.sender, route, entry.lines[0].key)
            if status.state not in schema.OWNED:
                return False
            notices = (
                [] if status.is_repeat else await desk.change(entry.sender, desk.lifecycle.overhear, entry)
            )
        except Exception:
            return False
        if isinstance(message.output_channel, OwnOutput):
            message.output_channel.unstored += entry.lines
        await say_now(desk, message, route, notices)
        return True

    async def _set_aside(self, message: UserMessage, route: Route) -> bool:
        """Ask the customer to write again later. Returns whether the desk has stored the message."""
        desk, entry = self._desk, _unanswered(message, route)
        notice = Line(schema.NOTICE, desk.settings.wording.text("outage", language_of(message.text)))
        entry = replace(entry, lines=[*entry.lines, notice])
        # A caller who is refused sends the message again, so keeping it for later would double it.
        store = desk.store_now if statuses.has_caller(message.output_channel) else desk.writer.store
        is_stored = await store(entry)
        await say_now(desk, message, route, [notice])
        return is_stored

    def _start(self, work: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
        task = asyncio.create_task(work)
        self.tasks.add(task)
        task.add_done_callback(self._forget)
        return task

    def _forget(self, task: asyncio.Task[Any]) -> None:
        self.tasks.discard(task)
        if not task.cancelled():
            task.exception()  # or asyncio would log it, with the customer's words, once the client has left


def is_storable(sender: str) -> bool:
    return bool(sender) and storable(sender, _LONGEST_SENDER) == sender


def _unanswered(message: UserMessage, route: Route) -> Entry:
    key = transcript.message_key(message.message_id)
    line = Line(schema.CUSTOMER, message.text, key, data={"to_agent": True}, unmirrored=True)
    return Entry(message.sender_id, [line], route)


def _disarm(message: UserMessage) -> None:
    """Remove what would let a customer set their own scores, or hide a message from the agent."""
    if isinstance(message.metadata, dict):
        ours = ("is_external", events.RUNNING_KEY)
        message.metadata = {name: value for name, value in message.metadata.items() if name not in ours}
    message.text = message.text or ""
    intent, entities = payload_parts(message.text) or ("", {})
    if any(name in entities for name in SLOTS):
        kept = {name: value for name, value in entities.items() if name not in SLOTS}
        message.text = intent + (json.dumps(kept) if kept else "")
