"""Wakes requests that wait for a chat to change."""

from __future__ import annotations

import asyncio
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

ANY_CHAT = None


class Changes:
    def __init__(self) -> None:
        self._waiters: dict[str | None, set[asyncio.Event]] = {}
        self._revisions: Mapping[str, int] = {}

    @property
    def watched(self) -> list[str]:
        return [sender for sender in self._waiters if sender is not ANY_CHAT]

    @contextmanager
    def watching(self, sender: str | None) -> Iterator[asyncio.Event]:
        event = asyncio.Event()
        self._waiters.setdefault(sender, set()).add(event)
        try:
            yield event
        finally:
            self._waiters[sender].discard(event)
            if not self._waiters[sender]:
                del self._waiters[sender]

    def announce(self, sender: str | None) -> None:
        for event in self._waiters.get(sender, ()):
            event.set()

    def announce_all(self) -> None:
        for sender in self._waiters:
            self.announce(sender)

    def compare(self, revisions: Mapping[str, int]) -> None:
        """Announce the chats that another replica, or a command, has changed since the last comparison."""
        for sender in self.watched:
            if revisions.get(sender) != self._revisions.get(sender):
                self.announce(sender)
        self._revisions = revisions


async def wait_for(event: asyncio.Event, seconds: float) -> None:
    """Return when the event is set or the time is up, and clear the event."""
    timer = asyncio.get_running_loop().call_later(seconds, event.set)
    try:
        await event.wait()
    finally:
        timer.cancel()
    event.clear()
