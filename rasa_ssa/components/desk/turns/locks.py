"""Takes Rasa's conversation lock without Rasa's wait of a whole second, and keeps it for a long turn."""

from __future__ import annotations

import asyncio
import time
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress

from rasa.core.lock_store import LOCK_LIFETIME, LockStore, RedisLockStore
from redis.exceptions import LockNotOwnedError

from rasa_ssa.desk.service import Unavailable

LEASE_SECONDS = LOCK_LIFETIME
"""How long a lock, or a turn that waits for an action, outlives the last sign of life from its replica."""

_FIRST_POLL_SECONDS = 0.005
_LONGEST_POLL_SECONDS = 0.2
_LONG_WAIT_SECONDS = 2
_RENEW_SECONDS = 0.5


class Hold:
    """One taker's claim on a conversation's lock."""

    def __init__(self, store: LockStore, sender: str) -> None:
        self.sender, self._store = sender, store
        self.taken_at: float | None = None
        self._ticket, self._is_lost = 0, False
        # Rasa takes its lock in Redis by a read and then a write, so two replicas could both get it.
        is_shared = isinstance(store, RedisLockStore)
        self._guard = is_shared and store.red.lock(f"ssa:{store.key_prefix}{sender}", timeout=LEASE_SECONDS)

    @property
    def is_held(self) -> bool:
        """False once Redis has restarted or the lock has expired: another replica may have the chat now."""
        with suppress(Exception):
            return not self._is_lost and (not self._guard or bool(self._guard.owned()))
        return False

    def take(self) -> bool:
        if self._guard and not self._guard.acquire(blocking=False):
            return False
        # Take a ticket only when the lock is free. Waiting in Rasa's queue would rewrite the lock again and
        # again, which in Redis is not atomic.
        if (lock := self._store.get_lock(self.sender)) is not None:
            lock.remove_expired_tickets()
        if lock is None or not lock.is_someone_waiting():
            self._ticket = self._store.issue_ticket(self.sender, LEASE_SECONDS)
            if self._ticket == 0:
                self.taken_at = time.monotonic()
                return True
            self._store.cleanup(self.sender, self._ticket)
        if self._guard:
            self._guard.release()
        return False

    def renew(self) -> None:
        try:
            if self._guard:
                self._guard.reacquire()
        except LockNotOwnedError:
            self._is_lost = True
            return
        lock = self._store.get_lock(self.sender)
        for ticket in lock.tickets if lock else ():
            if ticket.number == self._ticket:
                ticket.expires = time.time() + LEASE_SECONDS
                self._store.save_lock(lock)

    def release(self) -> None:
        with suppress(Exception):  # the turn is over whatever the lock store does, and the lock expires
            if self.taken_at is not None and self.is_held:
                self._store.cleanup(self.sender, self._ticket)
                if self._guard:
                    self._guard.release()


class ConversationLocks:
    """This process's takers, who get each chat's lock in the order in which they came."""

    def __init__(self) -> None:
        self._queues: dict[str, deque[Hold]] = {}

    async def acquire(
        self, store: LockStore, sender: str, on_long_wait: Callable[[], Awaitable[None]] | None = None
    ) -> Hold:
        """Wait for the lock. `on_long_wait` is called every two seconds, and may raise to stop waiting."""
        hold, queue = Hold(store, sender), self._queues.setdefault(sender, deque())
        queue.append(hold)
        pause, asked_at = _FIRST_POLL_SECONDS, time.monotonic()
        try:
            while not (queue[0] is hold and _take(hold)):
                await asyncio.sleep(pause)
                pause = min(pause * 1.2, _LONGEST_POLL_SECONDS)
                if on_long_wait and time.monotonic() - asked_at > _LONG_WAIT_SECONDS:
                    await on_long_wait()
                    asked_at = time.monotonic()
        except BaseException:
            self.release(hold)
            raise
        return hold

    def release(self, hold: Hold) -> None:
        hold.release()
        self._queues[hold.sender].remove(hold)
        if not self._queues[hold.sender]:
            del self._queues[hold.sender]

    def renew(self) -> None:
        """Call it every second. Rasa never renews a lock, so a slow action would outlast it."""
        for hold in (queue[0] for queue in self._queues.values()):
            if hold.taken_at is not None and time.monotonic() - hold.taken_at > _RENEW_SECONDS:
                hold.renew()


def _take(hold: Hold) -> bool:
    try:
        return hold.take()
    except Exception as error:
        raise Unavailable("Rasa's lock store is unavailable. Try again shortly.") from error
