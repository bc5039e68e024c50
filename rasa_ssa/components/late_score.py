"""Lets the model score a message on a thread while the NLU components after the scorer do their work.

The model releases the GIL, so the two overlap. This module wraps the processor's public method
`parse_message`, to wait for the score there without holding up other chats.
"""

from __future__ import annotations

import asyncio
import os
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from functools import cached_property, wraps
from typing import Any

from rasa.core.processor import MessageProcessor

from rasa_ssa.dialogues.scores import PARSE_DATA_KEY, Score

_MOST_THREADS = 4
# One core is left to the event loop, which every turn waits for.
_threads = ThreadPoolExecutor(min((os.cpu_count() or 1) - 1, _MOST_THREADS) or 1, "ssa-scorer")
_started: ContextVar[list[LateScore]] = ContextVar("late_scores")


class LateScore(Mapping[str, Any]):
    """A message's `ssa` field during parsing. A component that reads it waits for it."""

    def __init__(self, work: Callable[[], Score | None]) -> None:
        self.future = _threads.submit(work)
        _started.get([]).append(self)

    @cached_property
    def fields(self) -> dict[str, Any]:
        """Empty if scoring failed."""
        score = self.future.result()
        return score.to_dict() if score else {}

    def __getitem__(self, name: str) -> Any:
        return self.fields[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.fields)

    def __len__(self) -> int:
        return len(self.fields)

    def __reduce__(self) -> tuple[type, tuple[dict[str, Any]]]:
        """A copy is a plain dictionary, because a future cannot be copied."""
        return dict, (self.fields,)


_rasas_parse = MessageProcessor.parse_message


@wraps(_rasas_parse)
async def _parse(*args: Any, **kwargs: Any) -> Any:
    started: list[LateScore] = []
    token = _started.set(started)
    try:
        parse_data = await _rasas_parse(*args, **kwargs)
    finally:
        _started.reset(token)
    for late in started:  # also for a button's payload, whose field Rasa drops
        if not late.future.done():
            await asyncio.wrap_future(late.future)
        if parse_data.get(PARSE_DATA_KEY) is late and parse_data.pop(PARSE_DATA_KEY):
            parse_data[PARSE_DATA_KEY] = late.fields
    return parse_data


MessageProcessor.parse_message = _parse
