"""Empties the outbox, in order and with backoff, away from any customer's turn."""

from __future__ import annotations

import asyncio
import logging
import random
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Any

import aiohttp

from rasa_ssa.desk.delivery import alerts
from rasa_ssa.desk.delivery.outbox import Outbox
from rasa_ssa.desk.logs import log_store_failure
from rasa_ssa.desk.settings import DeskSettings
from rasa_ssa.desk.store.schema import DELIVERED, FAILED

logger = logging.getLogger(__name__)

TIMEOUT_SECONDS = 15
_LEASE_SECONDS = 2 * TIMEOUT_SECONDS
_LONGEST_BACKOFF_SECONDS = 600
_LONGEST_RETRY_AFTER_SECONDS = 3600
_LONGEST_ANSWER_BYTES = 2**20


class Undelivered(Exception):
    """An attempt failed. Its message is logged and stored, so it holds no URL or secret."""

    def __init__(self, message: str, *, retry: bool = True, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry, self.retry_after = retry, retry_after


@dataclass(frozen=True)
class Destination:
    deliver: Callable[[Any], Awaitable[str]]
    """Takes a row of the outbox. Returns DELIVERED or UNCONFIRMED, or raises."""
    patience_seconds: float = 3 * 86_400
    at_once: int = 4
    is_ours: Callable[[Any], bool] = lambda row: True
    """False leaves a row to another replica, such as the one that holds the customer's socket."""


class Courier:
    """`run` calls a blocking function in a thread; `on_change` hears of each chat whose row is done."""

    def __init__(
        self, outbox: Outbox, run: Callable[..., Awaitable[Any]], on_change: Callable[[str], None]
    ) -> None:
        self._outbox, self._run, self._on_change = outbox, run, on_change
        self.destinations: dict[str, Destination] = {}
        self._session = aiohttp.ClientSession(
            timeout=aiohttp.ClientTimeout(total=TIMEOUT_SECONDS), cookie_jar=aiohttp.DummyCookieJar()
        )
        self._under_way: dict[int, tuple[str, asyncio.Task[None]]] = {}
        self._held_until: dict[str, float] = {}

    def add_alerts(self, settings: DeskSettings) -> None:
        def webhook(url: str, key: bytes) -> Destination:
            async def deliver(row: Any) -> str:
                if await self._run(self._outbox.is_disabled, row.destination):
                    raise Undelivered("HTTP 410", retry=False)
                body, headers = alerts.signed(key, row.key, row.payload)
                try:
                    await self.post(url, lambda status: status != 410, data=body, headers=headers)
                except Undelivered as failure:
                    if not failure.retry:  # by Standard Webhooks, 410 asks to hear no more
                        await self._run(self._outbox.disable, row.destination)
                    raise
                return DELIVERED

            return Destination(deliver)

        async def to_slack(row: Any) -> str:
            if row.lane != alerts.FOLDED:
                await self.post(settings.slack_webhook_url, is_temporary, json=row.payload)
            elif rows := await self._run(self._outbox.lane_of, row):
                message = alerts.folded_message(settings, [one.payload for one in rows])
                await self.post(settings.slack_webhook_url, is_temporary, json=message)
                await self._run(self._outbox.finish_lane, rows)
            return DELIVERED

        self.destinations |= {hook.destination: webhook(hook.url, hook.key) for hook in settings.receivers}
        if settings.slack_webhook_url:
            self.destinations[alerts.SLACK] = Destination(to_slack)

    async def post(self, url: str, is_worth_retrying: Callable[[int], bool], **request: Any) -> bytes:
        """The body of a 2xx answer. Any other raises `Undelivered`."""
        async with self._session.post(url, allow_redirects=False, **request) as response:
            if 200 <= response.status < 300:
                try:  # `read` would return only the first piece to arrive
                    return await response.content.readexactly(_LONGEST_ANSWER_BYTES)
                except asyncio.IncompleteReadError as end:
                    return end.partial
            raise Undelivered(
                f"HTTP {response.status}",
                retry=is_worth_retrying(response.status),
                retry_after=_retry_after(response.status, response.headers),
            )

    async def dispatch(self) -> None:
        """Start an attempt for each row that is due. A slow destination holds up only itself."""
        ready = [name for name in self.destinations if self._held_until.get(name, 0) <= time.time()]
        rows = await self._run(self._outbox.due, ready)
        busy = Counter(name for name, _ in self._under_way.values())
        for row in rows:
            destination = self.destinations[row.destination]
            if row.id in self._under_way or busy[row.destination] >= destination.at_once:
                continue
            if destination.is_ours(row) or _is_stale(row, destination):
                busy[row.destination] += 1
                self._under_way[row.id] = (
                    row.destination,
                    asyncio.create_task(self._attempt(row, destination)),
                )

    async def close(self) -> None:
        tasks = [task for _, task in self._under_way.values()]
        if tasks:
            _, unfinished = await asyncio.wait(tasks, timeout=2)
            for task in unfinished:
                task.cancel()  # its lease runs out, and it is tried again
        await self._session.close()

    async def _attempt(self, row: Any, destination: Destination) -> None:
        try:
            if await self._run(self._outbox.lease, row, _LEASE_SECONDS):
                await self._deliver(row, destination)
                self._on_change(row.sender)
        except Exception as error:
            log_store_failure(
                logger, "The outbox could not record an attempt, which will be made again", error
            )
        finally:
            del self._under_way[row.id]

    async def _deliver(self, row: Any, destination: Destination) -> None:
        try:
            result = await destination.deliver(row)
        except Exception as error:
            # Only the type of any other error: its text may hold the URL, and Slack's URL is its secret.
            failure = error if isinstance(error, Undelivered) else Undelivered(type(error).__name__)
        else:
            await self._run(self._outbox.finish, row, result)
            return
        if not failure.retry or _is_stale(row, destination):
            logger.error(
                "Gave up delivering to %s: %s. See `rasa-ssa desk outbox`.", row.destination, failure
            )
            await self._run(self._outbox.finish, row, FAILED, str(failure))
            return
        delay = min(2.0 ** min(row.attempts, 20), _LONGEST_BACKOFF_SECONDS) * random.uniform(0.5, 1)
        if failure.retry_after is not None:
            delay = max(delay, failure.retry_after)
            self._held_until[row.destination] = time.time() + failure.retry_after
        logger.warning("Delivery to %s failed: %s. Next attempt in %.0f s.", row.destination, failure, delay)
        await self._run(self._outbox.postpone, row, delay, str(failure))


def is_temporary(status: int) -> bool:
    return status == 429 or status >= 500


def _is_stale(row: Any, destination: Destination) -> bool:
    return bool(time.time() - row.created_at > destination.patience_seconds)


def _retry_after(status: int, headers: Mapping[str, str]) -> float | None:
    """How long the whole destination should be left alone."""
    value = headers.get("Retry-After", "")
    with suppress(ValueError, TypeError):
        seconds = int(value) if value.isdecimal() else parsedate_to_datetime(value).timestamp() - time.time()
        return min(max(seconds, 0), _LONGEST_RETRY_AFTER_SECONDS)
    return 1 if status in (429, 502, 504) else None
