"""Limits how often a customer can write."""

from __future__ import annotations

import time
from collections import Counter

_WINDOW_SECONDS = 60


class RateLimit:
    """At most `per_minute` for each key in each minute, in this process."""

    def __init__(self, per_minute: int) -> None:
        self._limit, self._since = per_minute, time.monotonic()
        self._counts: Counter[str] = Counter()

    def allows(self, key: str) -> bool:
        if time.monotonic() - self._since >= _WINDOW_SECONDS:
            self._since, self._counts = time.monotonic(), Counter()
        self._counts[key] += 1
        return self._counts[key] <= self._limit
