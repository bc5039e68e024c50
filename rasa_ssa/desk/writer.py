"""Stores turns in order, those that arrive together in one transaction, and keeps them through an outage."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, NamedTuple

from rasa_ssa.desk.cases.edits import Cause
from rasa_ssa.desk.cases.lifecycle import Lifecycle
from rasa_ssa.desk.delivery.channels import Route
from rasa_ssa.desk.logs import log_store_failure
from rasa_ssa.desk.store.chats.transcripts import Entry
from rasa_ssa.desk.store.database import is_bad_data

logger = logging.getLogger(__name__)

_MOST_WAITING = 10_000
_PATIENCE_SECONDS = 10
_OUTAGE_PATIENCE_SECONDS = 2


class _Waiting(NamedTuple):
    entry: Entry
    cause: Cause | None


class Writer:
    """`run` calls a blocking function in a thread. `on_stored` gets each entry and whether it had a cause."""

    def __init__(
        self,
        lifecycle: Lifecycle,
        run: Callable[..., Awaitable[Any]],
        on_stored: Callable[[Entry, bool], None],
    ) -> None:
        self._lifecycle, self._run, self._on_stored = lifecycle, run, on_stored
        self._waiting: list[_Waiting] = []
        self._being_written: list[_Waiting] = []
        self._attempt: asyncio.Task[bool] | None = None
        self._is_next_planned = False
        self.is_failing = False
        self.left_to_trackers: dict[str, Route | None] = {}
        """The chats whose turns no longer wait here, and must be copied from their trackers."""

    def add(self, entry: Entry, cause: Cause | None = None) -> None:
        """Keep an entry until it is stored. With a `cause`, a follow-up case then opens."""
        self._waiting.append(_Waiting(entry, cause))

    def make_room(self, sender: str, route: Route | None) -> None:
        """Call it when the tracker has all of a chat, so that a long outage cannot fill the memory."""
        if len(self._waiting) > _MOST_WAITING or sender in self.left_to_trackers:
            self._waiting = [
                one for one in self._waiting if one.entry.sender != sender or _is_owed(one.entry)
            ]
            self.left_to_trackers[sender] = route or self.left_to_trackers.get(sender)

    def holds(self, sender: str) -> bool:
        return any(one.entry.sender == sender for one in (*self._being_written, *self._waiting))

    async def store(self, entry: Entry, cause: Cause | None = None) -> bool:
        """Whether the entry is stored by now. If not, it will be when the database is back."""
        self.add(entry, cause)
        return await self.flush()

    async def flush(self) -> bool:
        """Whether everything that was added before this call is stored."""
        if not (self._waiting or self._being_written):
            self.is_failing = False
            return True
        if self._attempt is None or (self._waiting and not self._is_next_planned):
            self._attempt, self._is_next_planned = asyncio.create_task(self._write_after(self._attempt)), True
        attempt = self._attempt
        await asyncio.wait(
            [attempt], timeout=_OUTAGE_PATIENCE_SECONDS if self.is_failing else _PATIENCE_SECONDS
        )
        self.is_failing |= not attempt.done()
        return attempt.done() and attempt.result()

    async def _write_after(self, earlier: asyncio.Task[bool] | None) -> bool:
        if earlier:
            await earlier
        batch = self._being_written = list(self._waiting)
        self._waiting.clear()
        self._is_next_planned = False
        try:
            await self._run(self._write, batch)
        except Exception as error:
            if not self.is_failing:  # once for an outage, not for every turn
                log_store_failure(logger, "The desk's database failed, so turns wait in memory", error)
            self._waiting = [*batch, *self._waiting]
            self.is_failing = True
        else:
            self.is_failing = False
            for entry, cause in batch:
                self._on_stored(entry, cause is not None)
        finally:
            self._being_written = []
        return not self.is_failing

    def _write(self, batch: Sequence[_Waiting]) -> None:
        try:
            self._lifecycle.record([one.entry for one in batch])
            for entry, cause in batch:
                if cause:
                    self._lifecycle.escalate(Entry(entry.sender, route=entry.route), cause, "unavailable")
        except Exception as error:
            if not is_bad_data(error):
                raise
            if len(batch) == 1:
                log_store_failure(logger, "The desk's database refused a turn", error)
                return
            for one in batch:  # so that one turn that can never be stored holds up no other
                self._write([one])


def _is_owed(entry: Entry) -> bool:
    """Whether the customer or the tracker has yet to get one of its lines."""
    return any(line.via or line.unmirrored for line in entry.lines)
