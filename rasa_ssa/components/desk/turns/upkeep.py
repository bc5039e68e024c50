"""The work between turns: mirroring the desk, replaying the journal, and erasing trackers."""

from __future__ import annotations

import asyncio
import logging
import time
from contextlib import suppress
from itertools import islice

from rasa_ssa.components import metrics
from rasa_ssa.components.desk.turns import missed
from rasa_ssa.components.desk.turns.chat import Chat
from rasa_ssa.components.desk.turns.locks import LEASE_SECONDS, ConversationLocks
from rasa_ssa.components.desk.turns.mirror import mirror
from rasa_ssa.components.desk.turns.trackers import Trackers
from rasa_ssa.desk.logs import log_store_failure
from rasa_ssa.desk.service import Desk, Unavailable
from rasa_ssa.desk.store.chats import retention

logger = logging.getLogger(__name__)

_OTHER_REPLICAS_SECONDS = 2
_COPIED_AT_A_TIME = 50
_LISTS_SECONDS = 30
_POLL_SECONDS = 0.1


class Upkeep:
    """Each chat is tended on its own, so one whose lock is busy holds up no other."""

    def __init__(self, desk: Desk, locks: ConversationLocks) -> None:
        self._desk, self._locks = desk, locks
        self.tasks: dict[str, asyncio.Task[None]] = {}
        self._has_lost_data = False
        self._is_after_outage = True  # as it may be when a replica starts
        self._lists_due = 0.0

    async def mirror_changes(self, trackers: Trackers) -> None:
        """The replica that made a change goes first, so that replicas do not all reach for one lock."""
        ours = self._desk.take_changed()
        changed = await self._desk.read(self._desk.lifecycle.unmirrored)
        now = time.time()
        due = [one for one, at in changed.items() if one in ours or abs(now - at) > _OTHER_REPLICAS_SECONDS]
        self._tend(trackers, due, check_every_turn=False)

    async def repair(self, trackers: Trackers) -> None:
        desk, is_after_outage = self._desk, self._is_after_outage
        self._is_after_outage = True  # stays so if the desk's database fails below
        self._has_lost_data |= trackers.has_lost_data()
        if self._has_lost_data:
            await desk.run(desk.journal.doubt_all)
            self._has_lost_data = False
        senders = await desk.read(retention.trackers_to_erase, desk.database)
        senders += await desk.read(desk.journal.chats_in_doubt, LEASE_SECONDS)
        if not desk.writer.is_failing:
            senders += islice(desk.writer.left_to_trackers, _COPIED_AT_A_TIME)
        if is_after_outage and trackers.is_durable:
            # A replica that died in the outage may have left a message for an agent in the tracker alone.
            senders += await desk.read(desk.lifecycle.with_agents)
            if not trackers.is_unreadable:
                self._lists_due = 0.0
        self._is_after_outage = is_after_outage and trackers.is_unreadable
        self._tend(trackers, senders, check_every_turn=True)

    async def copy_missed(self, trackers: Trackers) -> None:
        """Copy the chats that any replica has listed as missed, in case it has died with their turns."""
        writer = self._desk.writer
        if not trackers.is_durable or writer.is_failing or time.monotonic() < self._lists_due:
            return
        self._lists_due = time.monotonic() + _LISTS_SECONDS
        with suppress(Unavailable):
            for name in missed.LISTS:
                if await missed.chats(trackers, name):
                    await self._copy_list(trackers, name)
                await asyncio.sleep(0)  # Rasa's stores block the event loop

    async def _copy_list(self, trackers: Trackers, name: str) -> None:
        writer = self._desk.writer
        hold = await self._locks.acquire(trackers.agent.lock_store, name)
        try:
            listed = await missed.chats(trackers, name)
            writer.left_to_trackers.update(listed)
            while listed.keys() & writer.left_to_trackers.keys():
                await asyncio.sleep(_POLL_SECONDS)  # `repair` copies them
            if await writer.flush() and hold.is_held:
                await missed.clear(trackers, name)
        finally:
            self._locks.release(hold)

    def _tend(self, trackers: Trackers, senders: list[str], *, check_every_turn: bool) -> None:
        senders = [sender for sender in dict.fromkeys(senders) if sender not in self.tasks]
        # Rasa's stores block the event loop, so one that is away is tried with one chat at a time.
        for sender in senders[:1] if trackers.is_unreadable or trackers.is_refusing_saves else senders:
            self.tasks[sender] = asyncio.create_task(self._tend_one(trackers, sender, check_every_turn))

    async def _tend_one(self, trackers: Trackers, sender: str, check_every_turn: bool) -> None:
        try:
            hold = await self._locks.acquire(trackers.agent.lock_store, sender)
            try:
                chat = Chat(self._desk, trackers, sender, None, hold)
                status = await chat.open(check_every_turn=check_every_turn)
                if status and status.unmirrored:
                    await mirror(chat, ask_again=True)
            finally:
                self._locks.release(hold)
        except Unavailable as error:  # its cause has been logged, once for the outage
            logger.debug("A tracker is still behind the desk: %s", error)
        except Exception as error:
            metrics.DESK_ERRORS.inc()
            log_store_failure(logger, "A tracker could not be brought in line with the desk yet", error)
        finally:
            del self.tasks[sender]
