"""Takes Rasa's conversation lock without Rasa's wait of a whole second whenever it is busy."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from weakref import WeakValueDictionary

from rasa.core.lock_store import LOCK_LIFETIME, LockStore, RedisLockStore
from redis.exceptions import LockNotOwnedError

_POLL_SECONDS = 0.02


class ConversationLocks:
    def __init__(self) -> None:
        self._queues: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    @asynccontextmanager
    async def held(self, store: LockStore, sender: str) -> AsyncIterator[None]:
        async with self._queues.setdefault(sender, asyncio.Lock()), _alone_among_replicas(store, sender):
            # Wait by reading only. Rasa's own wait rewrites the lock, which in Redis is not atomic: done
            # this often, it would bring back another replica's spent ticket and stall the chat for a minute.
            while (lock := store.get_lock(sender)) is not None:
                await asyncio.sleep(_POLL_SECONDS)
                lock.remove_expired_tickets()
                if not lock.is_someone_waiting():  # its holder has left, or died
                    break
            async with store.lock(sender):
                yield


@asynccontextmanager
async def _alone_among_replicas(store: LockStore, sender: str) -> AsyncIterator[None]:
    """Rasa takes its lock in Redis by a read and then a write, so two replicas can both get it."""
    if not isinstance(store, RedisLockStore):
        yield
        return
    guard = store.red.lock(f"ssa:{store.key_prefix}{sender}", timeout=LOCK_LIFETIME)
    while not guard.acquire(blocking=False):
        await asyncio.sleep(_POLL_SECONDS)
    try:
        yield
    finally:
        with suppress(LockNotOwnedError):  # the turn outlasted it
            guard.release()
