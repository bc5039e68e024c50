"""Who gets a customer's message, the bot or a person, and what the customer is told about it."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import replace

from rasa.core.channels.channel import UserMessage
from rasa.shared.core.events import ConversationResumed

from rasa_ssa.components import metrics
from rasa_ssa.components.desk.replies import say_now
from rasa_ssa.components.desk.turns import events, transcript
from rasa_ssa.components.desk.turns.chat import Chat
from rasa_ssa.components.desk.turns.mirror import mirror
from rasa_ssa.components.offers import Offer, offering
from rasa_ssa.desk.cases.edits import Cause
from rasa_ssa.desk.cases.lifecycle import ChatStatus
from rasa_ssa.desk.delivery import channels
from rasa_ssa.desk.delivery.channels import Route
from rasa_ssa.desk.languages import language_of
from rasa_ssa.desk.logs import log_store_failure
from rasa_ssa.desk.service import Unavailable
from rasa_ssa.desk.store import schema
from rasa_ssa.desk.store.chats.transcripts import Entry, Line

logger = logging.getLogger(__name__)

_RETRY_SECONDS = 0.25

_current: ContextVar[dict[str, Turn]] = ContextVar("desk_turns")


def current_turn() -> Turn | None:
    """The turn in which Rasa's processor is working, if any."""
    return _current.get({}).get("turn")


class Turn:
    """A customer's message in a locked chat."""

    def __init__(self, chat: Chat, message: UserMessage, route: Route) -> None:
        self.chat, self._message, self._route = chat, message, route
        self._key = transcript.message_key(message.message_id)
        self.lines: list[Line] = []
        """All that was said."""
        self.error: Exception | None = None
        """What Rasa raised, for the channel to report once the turn is stored."""

    async def take(self) -> None:
        """Afterwards `chat` says which stores have the turn.

        Raises:
            Unavailable: The turn has not begun, and can be tried again.
        """
        chat = self.chat
        # Only our own channels promise that a message's id is unique.
        key = self._key if self._route.channel in channels.PREFIXES else ""
        status = await self._open(key)
        is_known = status is not None
        if status is None:  # so the tracker decides
            status = ChatStatus(schema.CLAIMED if events.is_paused_by_desk(chat.tracker) else None)
        if status.is_repeat or (key and events.has_message(chat.tracker, key)):
            if not chat.is_on_desk:  # the page would not show it, since only the tracker has it
                raise Unavailable("The desk's database is unavailable. Try again shortly.")
            return
        offer = Offer(status.obstacle is None, can_flag=is_known, has_open_case=status.state is not None)
        with offering(chat.sender, offer):
            has_notices = await (self._overhear() if status.state in schema.OWNED else self._answer(status))
        with suppress(Unavailable):
            await chat.save()
            if has_notices:  # one of them may be that the customer is back with the bot
                await chat.go_on()
                await mirror(chat, ask_again=True, say=self._say)

    async def before_action(self, action: str) -> None:
        """Store the turn so far: an agent then sees the message, and no replica will run the action again."""
        chat = self.chat
        await chat.store(self._entry(action=action))
        # The action waits until either store has the turn, or a crash would leave no record that it ran.
        while not chat.is_on_desk:
            with suppress(Unavailable):
                await chat.save_running(self._key, action)
                return
            await asyncio.sleep(_RETRY_SECONDS)
            chat.is_on_desk = await chat.desk.writer.flush()

    async def _open(self, key: str) -> ChatStatus | None:
        """As `Chat.open`, and then give the tracker what agents have done."""
        try:
            status = await self.chat.open(key)
            if status and status.unmirrored:
                await mirror(self.chat, ask_again=False)
        except Unavailable:
            raise
        except Exception as error:  # Rasa's channels would swallow it, and acknowledge a lost message
            log_store_failure(logger, "A tracker could not be brought in line with the desk", error)
            raise Unavailable("The desk's database is unavailable. Try again shortly.") from error
        return status

    async def _answer(self, status: ChatStatus) -> bool:
        chat = self.chat
        if events.is_paused_by_desk(chat.tracker):  # as after restoring a backup of the desk
            logger.warning("A conversation was paused without a case. The bot resumes.")
            chat.tracker.update(ConversationResumed())
        try:
            with self._as_current():
                await chat.agent.processor.handle_message(self._message)
        except Exception as error:  # as when a channel refuses a reply. Rasa would forget the whole turn.
            self.error = error
            events.end_failed_turn(chat.tracker, self._message)
        cause, entry = transcript.cause_in(chat.new_events), self._entry()
        self.lines += entry.lines
        await (self._escalate(entry, cause, status.obstacle) if cause else chat.store(entry))
        return False

    async def _escalate(self, entry: Entry, cause: Cause, obstacle: str | None) -> None:
        chat, desk = self.chat, self.chat.desk
        metrics.ESCALATIONS.labels(cause.reason).inc()
        try:
            owned, notices = await desk.change(chat.sender, desk.lifecycle.escalate, entry, cause, obstacle)
        except Exception as error:
            log_store_failure(logger, "A case could not be opened yet, so the bot carries on", error)
            owned, notices = False, await self._apologise(entry, cause)
        if owned:
            events.pause(chat.tracker)
        elif obstacle is None:  # the policy expected a hand-over, so the bot never took the message
            events.repeat_question(chat.tracker)
        rest = chat.take_entry()
        await chat.store(rest)
        await self._say([*notices, *rest.lines])

    async def _overhear(self) -> bool:
        """Score and log a message for a person. Returns whether the desk had something to say."""
        chat, desk = self.chat, self.chat.desk
        events.pause(chat.tracker)
        await chat.log(self._message)
        entry = self._entry(to_agent=True)
        self.lines += entry.lines
        try:
            notices = await desk.change(chat.sender, desk.lifecycle.overhear, entry)
        except Exception as error:
            log_store_failure(logger, "A message for an agent could not be stored yet", error)
            await self._say(await self._apologise(entry, None))
            return False
        await self._say(notices)
        return bool(notices)

    async def _apologise(self, entry: Entry, cause: Cause | None) -> list[Line]:
        """Keep the entry, and any case, for when the database is back. Returns the notice that it is away."""
        via = self._route if self._route.channel == channels.CHATWOOT else None
        language = language_of(self._message.text) or entry.language
        # With the key that the case's own notice will have, so that the customer gets only this one.
        notice = self.chat.notice("unavailable", language, key=f"notice:{self._key}", via=via)
        self.chat.desk.writer.add(replace(entry, lines=[*entry.lines, notice]), cause)
        self.chat.is_on_desk = False
        metrics.DESK_ERRORS.inc()
        return [notice]

    async def _say(self, lines: Sequence[Line]) -> None:
        self.lines += lines
        await say_now(self.chat.desk, self._message, self._route, lines)

    def _entry(self, *, action: str | None = None, to_agent: bool = False) -> Entry:
        entry = self.chat.take_entry(self._key, action=action, to_agent=to_agent)
        return replace(entry, language=getattr(self._message.output_channel, "language", None))

    @contextmanager
    def _as_current(self) -> Iterator[None]:
        holder = {"turn": self}
        token = _current.set(holder)
        try:
            yield
        finally:
            holder.clear()  # a reminder inherits the context of the turn that set it
            _current.reset(token)
