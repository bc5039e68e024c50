"""Takes Rasa's conversation lock without Rasa's wait of a whole second whenever it is busy."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from weakref import WeakValueDictionary

from rasa.core.lock_store import LockStore

_POLL_SECONDS = 0.02


class ConversationLocks:
    def __init__(self) -> None:
        self._queues: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    @asynccontextmanager
    async def held(self, store: LockStore, sender: str) -> AsyncIterator[None]:
        async with self._queues.setdefault(sender, asyncio.Lock()):
            # Wait by reading only. Rasa's own wait rewrites the lock, which in Redis is not atomic: done
            # this often, it would bring back another replica's spent ticket and stall the chat for a minute.
            while (lock := store.get_lock(sender)) is not None:
                await asyncio.sleep(_POLL_SECONDS)
                lock.remove_expired_tickets()
                if not lock.is_someone_waiting():  # its holder has left, or died
                    break
            async with store.lock(sender):
                yield
