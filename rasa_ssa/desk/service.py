"""The running desk: its store behind an asyncio interface, and its background work."""

from __future__ import annotations

import asyncio
import logging
import time
from collections import deque
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

from rasa_ssa.desk.cases.casework import Casework
from rasa_ssa.desk.cases.lifecycle import ChatStatus, Lifecycle
from rasa_ssa.desk.delivery.channels import Route
from rasa_ssa.desk.delivery.courier import Courier
from rasa_ssa.desk.delivery.outbox import Outbox
from rasa_ssa.desk.settings import DeskSettings
from rasa_ssa.desk.store import retention
from rasa_ssa.desk.store.accounts import Accounts
from rasa_ssa.desk.store.changes import ANY_CHAT, Changes, wait_for
from rasa_ssa.desk.store.database import Database
from rasa_ssa.desk.store.transcripts import Entry
from rasa_ssa.desk.store.views import Views

logger = logging.getLogger(__name__)

_Result = TypeVar("_Result")

_THREADS = 4
_STATUS_SECONDS = 2
_REPLICA_POLL_SECONDS = 0.2
_TICK_SECONDS = 1.0
_UNSTORED_TURNS = 10_000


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
        self.changes = Changes()
        self.courier = Courier(self.outbox, self.run, self._changed)
        self.courier.add_alerts(settings)
        self.stopping = False
        # Apart, so that writes queueing for a lock never hold up a read.
        self._writers = ThreadPoolExecutor(_THREADS, "desk-write")
        self._readers = ThreadPoolExecutor(_THREADS, "desk-read")
        self._unstored: deque[Entry] = deque(maxlen=_UNSTORED_TURNS)
        self._storing = asyncio.Lock()
        self._tasks: list[asyncio.Task[None]] = []
        self._wake_ups: list[asyncio.Event] = []
        self._changed_here: set[str] = set()
        self._reachable_since = self._awake_at = time.time()

    def start(self) -> None:
        self.repeat(self.courier.dispatch, _TICK_SECONDS, on_change=True)
        self.repeat(self.store_deferred, _TICK_SECONDS)
        self.repeat(self._sweep, _TICK_SECONDS)
        self.repeat(self._notice_other_replicas, _REPLICA_POLL_SECONDS)
        self.repeat(lambda: self.run(retention.tidy_outbox, self.database), 3600)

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
            await self.store_deferred()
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
                except Exception:
                    if not failing:  # once for an outage, not every second
                        logger.exception("The desk's background work failed. It keeps trying.")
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

    async def status(self, sender: str, route: Route, key: str) -> ChatStatus:
        if self.database.is_sqlite:  # its reads never wait, and this one takes less than a hop to a thread
            return self.lifecycle.status(sender, route, key)
        return await asyncio.wait_for(self.read(self.lifecycle.status, sender, route, key), _STATUS_SECONDS)

    async def store(self, entry: Entry) -> None:
        """Store an entry now. It changes no case, so the queue is not read again for it."""
        await self.run(self.lifecycle.record, [entry])
        (self._changed if any(line.via for line in entry.lines) else self.changes.announce)(entry.sender)

    def defer(self, entry: Entry) -> None:
        """Store an entry within a second, in one transaction with others. For what nobody is waiting on."""
        self._unstored.append(entry)

    async def catch_up(self, sender: str) -> None:
        """Store what an outage left of a chat, so that it stays ahead of what is said next."""
        if self._storing.locked() or any(entry.sender == sender for entry in self._unstored):
            with suppress(Exception):  # the outage goes on, which the background work reports
                await self.store_deferred()

    async def store_deferred(self) -> None:
        async with self._storing:
            entries = list(self._unstored)
            if not entries:
                return
            self._unstored.clear()
            try:
                await self.run(self.lifecycle.record, entries)
            except BaseException:
                self._unstored = deque([*entries, *self._unstored], maxlen=_UNSTORED_TURNS)
                raise
        for sender in {entry.sender for entry in entries}:
            self.changes.announce(sender)

    async def until(
        self,
        sender: str | None,
        look: Callable[[], _Result],
        is_news: Callable[[_Result], bool],
        seconds: float,
    ) -> _Result:
        """What `look` reads, as soon as it is news or the time is up. With no sender, any chat may matter."""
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
