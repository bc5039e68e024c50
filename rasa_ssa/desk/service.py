"""The running desk: its store behind an asyncio interface, and its background work."""

from __future__ import annotations

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from rasa_ssa.desk.cases.casework import Casework
from rasa_ssa.desk.cases.lifecycle import ChatStatus, Lifecycle
from rasa_ssa.desk.changes import ANY_CHAT, Changes, wait_for
from rasa_ssa.desk.delivery.channels import Route
from rasa_ssa.desk.delivery.courier import Courier
from rasa_ssa.desk.delivery.outbox import Outbox
from rasa_ssa.desk.logs import log_store_failure
from rasa_ssa.desk.settings import DeskSettings
from rasa_ssa.desk.store.access.accounts import Accounts
from rasa_ssa.desk.store.chats import retention
from rasa_ssa.desk.store.chats.journal import Journal, Position
from rasa_ssa.desk.store.chats.transcripts import Entry
from rasa_ssa.desk.store.database import Database
from rasa_ssa.desk.store.pages import search
from rasa_ssa.desk.store.pages.views import Views
from rasa_ssa.desk.writer import Writer
from rasa_ssa.dialogues.masking import mask

logger = logging.getLogger(__name__)

_Result = TypeVar("_Result")

_THREADS = 4
_STATUS_SECONDS = 2
_REPLICA_POLL_SECONDS = 0.2
_TICK_SECONDS = 1.0
_INDEX_SECONDS = 10
_TIDY_SECONDS = 600


class Unavailable(Exception):
    """A message cannot be taken just now, and can safely be sent again. Customers may see the text."""


class Desk:
    """Create it inside the running event loop, `start` it, and `stop` it."""

    def __init__(self, settings: DeskSettings) -> None:
        self.settings = settings
        self.database = Database(settings.database)
        self.accounts = Accounts(self.database)
        self.lifecycle = Lifecycle(self.database, settings)
        self.casework = Casework(self.database, settings)
        self.views = Views(self.database, settings)
        self.outbox = Outbox(self.database)
        self.journal = Journal(self.database)
        self.writer = Writer(self.lifecycle, self.run, self._stored)
        self.saved_turns: set[tuple[str, str]] = set()
        """The journal's turns that the tracker store has taken. The journal is told once a second."""
        self.changes = Changes()
        self.courier = Courier(self.outbox, self.run, self._changed)
        self.courier.add_alerts(settings)
        self.stopping = False
        # Apart, so that writes queueing for a lock never hold up a read.
        self._writers = ThreadPoolExecutor(_THREADS, "desk-write")
        self._readers = ThreadPoolExecutor(_THREADS, "desk-read")
        self._tasks: list[asyncio.Task[None]] = []
        self._wake_ups: list[asyncio.Event] = []
        self._changed_here: set[str] = set()
        self._reachable_since = self._awake_at = time.time()

    def start(self) -> None:
        mask("password +44 7911 123456")  # loads its word lists now, not in a customer's turn
        self.repeat(self.courier.dispatch, _TICK_SECONDS, on_change=True)
        self.repeat(self._catch_up, _TICK_SECONDS)
        self.repeat(self._sweep, _TICK_SECONDS)
        self.repeat(self._notice_other_replicas, _REPLICA_POLL_SECONDS)
        self.repeat(lambda: self.run(retention.scrub, self.database), _TICK_SECONDS)
        self.repeat(self._index, _INDEX_SECONDS)
        self.repeat(lambda: asyncio.to_thread(self._tidy), _TIDY_SECONDS)

    async def stop(self) -> None:
        self.stopping = True
        self.changes.announce_all()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await self.courier.close()

    async def close(self) -> None:
        """After `stop`, once the last turn has ended."""
        try:
            await self._catch_up()
        finally:
            self._writers.shutdown()
            self._readers.shutdown()
            self.database.close()

    def repeat(self, job: Callable[[], Awaitable[Any]], seconds: float, *, on_change: bool = False) -> None:
        """Run a job every so often and, with `on_change`, at once when this process changes a chat."""
        wake_up = asyncio.Event()
        if on_change:
            self._wake_ups.append(wake_up)

        async def loop() -> None:
            failing = False
            while True:
                try:
                    await job()
                    failing = False
                except Exception as error:
                    if not failing:  # once for an outage, not every second
                        log_store_failure(
                            logger, "The desk's background work failed, and keeps trying", error
                        )
                    failing, self._reachable_since = True, time.time()
                await wait_for(wake_up, seconds)

        self._tasks.append(asyncio.create_task(loop()))

    async def run(self, function: Callable[..., _Result], *arguments: Any) -> _Result:
        return await asyncio.get_running_loop().run_in_executor(self._writers, function, *arguments)

    async def read(self, function: Callable[..., _Result], *arguments: Any) -> _Result:
        return await asyncio.get_running_loop().run_in_executor(self._readers, function, *arguments)

    async def change(self, sender: str, function: Callable[..., _Result], *arguments: Any) -> _Result:
        """Run a write to one chat, and wake whatever waits on it."""
        try:
            return await self.run(function, *arguments)
        finally:
            self._changed(sender)

    async def store_now(self, entry: Entry) -> bool:
        """Whether the entry is stored. Unlike the writer, this never tries again."""
        try:
            if is_working := await self.writer.flush():
                await self.change(entry.sender, self.lifecycle.record, [entry])
        except Exception as error:
            log_store_failure(logger, "The desk's database could not store a message", error)
            return False
        return is_working

    async def look_up(
        self, sender: str, route: Route, key: str = "", latest_line: str = ""
    ) -> tuple[ChatStatus, Position]:
        """All that a turn needs to know before it begins."""

        def read() -> tuple[ChatStatus, Position]:
            return self.lifecycle.status(sender, route, key), self.journal.position(sender, latest_line)

        # SQLite's reads never wait, and these are quicker than switching to a thread.
        if self.database.is_sqlite:
            return read()
        return await asyncio.wait_for(self.read(read), _STATUS_SECONDS)

    async def erase(self, chat_id: str) -> retention.Erased:
        """As `retention.erase`. The tracker goes in the background work, which this waits for."""
        await self.writer.flush()
        erased = await asyncio.to_thread(retention.erase, self.database, chat_id)
        self._changed(chat_id)
        return erased

    async def until(
        self,
        sender: str | None,
        look: Callable[[], _Result],
        is_news: Callable[[_Result], bool],
        seconds: float,
    ) -> _Result:
        """Wait until `look` returns news, or the time is up. With no sender, any chat may matter."""
        deadline = time.monotonic() + seconds
        with self.changes.watching(sender) as changed:
            while True:
                seen = await self.read(look)
                remaining = deadline - time.monotonic()
                if is_news(seen) or remaining <= 0 or self.stopping:
                    return seen
                # Other replicas announce only the chats that are watched by name.
                await wait_for(changed, min(remaining, _TICK_SECONDS) if sender is ANY_CHAT else remaining)

    def take_changed(self) -> set[str]:
        """The chats that this process has changed since the last call."""
        changed, self._changed_here = self._changed_here, set()
        return changed

    def _changed(self, sender: str) -> None:
        self._changed_here.add(sender)
        self.changes.announce(sender)
        self.changes.announce(ANY_CHAT)
        for wake_up in self._wake_ups:
            wake_up.set()

    def _stored(self, entry: Entry, has_case: bool) -> None:
        if has_case or any(line.via or line.unmirrored for line in entry.lines):
            self._changed(entry.sender)
        else:  # so the queue is not read again for it
            self.changes.announce(entry.sender)

    async def _catch_up(self) -> None:
        if await self.writer.flush() and self.saved_turns:
            saved, self.saved_turns = self.saved_turns, set()  # if this fails, `Upkeep` finds them saved
            await self.run(self.journal.mark_saved, saved)

    async def _index(self) -> None:
        while await self.run(search.index_some, self.database) == search.CHATS_AT_A_TIME:
            await asyncio.sleep(_REPLICA_POLL_SECONDS)  # a backlog must leave room for customers' turns

    def _tidy(self) -> None:
        self.journal.tidy()
        retention.tidy(self.database)
        if self.settings.retention_days:
            retention.purge(self.database, self.settings.retention_days, follow_ups=True)

    async def _notice_other_replicas(self) -> None:
        watched = self.changes.watched
        self.changes.compare(await self.read(self.views.revisions, watched) if watched else {})

    async def _sweep(self) -> None:
        now, timeout = time.time(), self.settings.agent_timeout_seconds
        if now - self._awake_at > timeout / 2:  # Rasa answers nothing while it loads a model
            self._reachable_since = now
        self._awake_at = now
        # After a restart or an outage every agent looks absent, until they have had time to check in.
        if now - self._reachable_since > timeout:
            for sender in await self.run(self.lifecycle.sweep):
                self._changed(sender)
