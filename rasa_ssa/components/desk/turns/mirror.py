"""Brings a tracker in line with what agents and timers have done on the desk."""

from __future__ import annotations

import logging
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from typing import Any

from rasa.core.channels.channel import UserMessage
from rasa.shared.core.events import AgentUttered, ConversationResumed

from rasa_ssa.components import rasa_internals
from rasa_ssa.components.desk.turns import events
from rasa_ssa.components.desk.turns.chat import Chat
from rasa_ssa.desk.cases.lifecycle import TrackerUpdate
from rasa_ssa.desk.logs import log_store_failure
from rasa_ssa.desk.service import Unavailable
from rasa_ssa.desk.store import schema
from rasa_ssa.desk.store.chats.transcripts import Line
from rasa_ssa.dialogues.events import COOLDOWN_KEY

logger = logging.getLogger(__name__)


async def mirror(
    chat: Chat, *, ask_again: bool, say: Callable[[Sequence[Line]], Awaitable[None]] | None = None
) -> None:
    """With `ask_again`, a form repeats its question when the bot resumes: by `say`, or else by the outbox.

    Raises:
        Unavailable: A store is away. The desk still shows the chat as unmirrored, so it is tried again.
    """
    desk, tracker = chat.desk, chat.tracker
    try:
        update = await desk.read(desk.lifecycle.tracker_update, chat.sender)
    except Exception as error:
        raise Unavailable("The desk's database is unavailable. Try again shortly.") from error
    if not update.count:
        return
    if update.owned and not tracker.is_paused():
        events.restore_form(tracker)  # after Undo resolve
        events.pause(tracker)
    for line in update.replies:
        await _add_line(chat, line, update)
    is_resuming = tracker.is_paused() and not update.owned
    if is_resuming:
        nobody_helped = update.ending in (schema.LEFT, schema.UNANSWERED)
        tracker.update(ConversationResumed(metadata={COOLDOWN_KEY: nobody_helped}))
    # `update.ending` may be left from an earlier case. It is new if the bot resumes now, or if the desk has
    # counted more changes than it has lines for the tracker.
    has_ended = is_resuming or (not update.owned and update.count > len(update.replies))
    if has_ended and update.ending == schema.RESOLVED and tracker.active_loop_name:
        events.start_afresh(tracker)  # or a "thanks" would answer the form
    if ask_again and is_resuming and not rasa_internals.has_session_expired(chat.agent, tracker):
        events.repeat_question(tracker)
    entry = chat.take_entry(to_agent=True)
    question = [line for line in entry.lines if line.role == schema.BOT]
    # The desk has the other lines already, but not the scores of the customer's.
    scored = [line for line in entry.lines if line.role == schema.CUSTOMER]
    sent = question if say else [replace(line, via=update.route) for line in question]
    await chat.store(replace(entry, lines=[*scored, *sent], route=None))
    if say:
        await say(question)
    await chat.save()
    await chat.go_on()
    try:
        await desk.change(chat.sender, desk.lifecycle.mirrored, chat.sender, update)
    except Exception as error:
        log_store_failure(logger, "The desk could not note that a tracker is up to date", error)


async def _add_line(chat: Chat, line: Any, update: TrackerUpdate) -> None:
    """An agent's reply, or a customer's message that the desk took while the bot could not."""
    tracker = chat.tracker
    if line.role == schema.AGENT:
        replies = (event for event in reversed(tracker.events) if type(event) is AgentUttered)
        if not any(reply.metadata.get(events.KEY) == line.key for reply in replies):
            tracker.update(AgentUttered(line.text, metadata={events.KEY: line.key}))
    elif not events.has_message(tracker, line.key):
        message = UserMessage(line.text, None, chat.sender, None, update.route.channel, line.key)
        await chat.log(message)
        if not tracker.is_paused():
            events.rewind(tracker)
