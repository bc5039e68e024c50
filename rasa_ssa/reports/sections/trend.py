"""Satisfaction over time or, for chats without times, in the order of their source."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from datetime import datetime, timedelta, timezone
from typing import Any

import numpy as np

from rasa_ssa.dialogues import SATISFACTIONS

_MOST_BARS = 62
_MOST_BATCHES = 24
_HOUR = 3600
_PLAUSIBLE_TIMES = (631_152_000, 4_102_444_800)  # 1990 to 2100

# Each period, its length in hours, and the label of the one that a moment is in.
_PERIODS: tuple[tuple[str, int, Callable[[datetime], str]], ...] = (
    ("hour", 1, lambda moment: f"{moment:%Y-%m-%d %H}:00"),
    ("day", 24, lambda moment: f"{moment:%Y-%m-%d}"),
    ("week", 7 * 24, lambda moment: f"{moment - timedelta(moment.weekday()):%Y-%m-%d}"),
    ("month", 28 * 24, lambda moment: f"{moment:%Y-%m}"),
)


def plausible(timestamp: float | None) -> datetime | None:
    is_plausible = timestamp is not None and _PLAUSIBLE_TIMES[0] <= timestamp < _PLAUSIBLE_TIMES[1]
    return datetime.fromtimestamp(timestamp or 0, timezone.utc) if is_plausible else None


def _no_chats() -> np.ndarray:
    return np.zeros(len(SATISFACTIONS), np.int64)


class Trend:
    """Counts of each satisfaction. Memory grows with the hours covered, not with the chats."""

    def __init__(self) -> None:
        self._hours: defaultdict[int, np.ndarray] = defaultdict(_no_chats)
        self._batches: list[np.ndarray] = []
        self._batch_size, self._chats = 1, 0

    def add(self, started: float | None, satisfaction: str) -> None:
        index = SATISFACTIONS.index(satisfaction)
        if moment := plausible(started):
            self._hours[int(moment.timestamp()) // _HOUR][index] += 1
        if self._chats == _MOST_BATCHES * self._batch_size:
            self._batches = [
                one + two for one, two in zip(self._batches[::2], self._batches[1::2], strict=True)
            ]
            self._batch_size *= 2
        if self._chats % self._batch_size == 0:
            self._batches.append(_no_chats())
        self._batches[-1][index] += 1
        self._chats += 1

    def to_dict(self) -> dict[str, Any]:
        if not self._hours:
            starts = range(0, self._chats, self._batch_size)
            labels = [f"{start + 1}–{min(start + self._batch_size, self._chats)}" for start in starts]
            return {"period": None, "labels": labels, "counts": [one.tolist() for one in self._batches]}
        first, last = min(self._hours), max(self._hours)
        period, hours, label_of = next(
            (one for one in _PERIODS if last - first < one[1] * _MOST_BARS), _PERIODS[-1]
        )
        bars: defaultdict[str, np.ndarray] = defaultdict(_no_chats)
        for hour in sorted({*range(first, last, hours), *self._hours}):  # a period without chats stays a gap
            bars[label_of(_moment(hour))] += self._hours.get(hour, 0)
        return {
            "period": period,
            "labels": list(bars),
            "counts": [one.tolist() for one in bars.values()],
            "days": [f"{_moment(hour):%Y-%m-%d}" for hour in (first, last)],
            "undated": self._chats - int(sum(one.sum() for one in bars.values())),
        }


def _moment(hour: int) -> datetime:
    return datetime.fromtimestamp(hour * _HOUR, timezone.utc)
