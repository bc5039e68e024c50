"""Opening hours."""

from __future__ import annotations

import re
from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from rasa_ssa.common.errors import SsaError

_DAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_CLOCK = r"([01]?\d:[0-5]\d|2[0-3]:[0-5]\d|24:00)"
_SPAN = re.compile(rf"{_CLOCK} ?- ?{_CLOCK}")
_DAY = 24 * 60
_WEEK = 7 * _DAY


class OpeningHours:
    """Parsed from `{"timezone": "Europe/London", "mon-fri": "09:00-17:00", "sat": ["10:00-12:00", ...]}`.

    A span that ends before it starts runs past midnight.
    """

    def __init__(self, options: Mapping[str, Any], place: str) -> None:
        try:
            self._zone = ZoneInfo(str(options.get("timezone")))
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise SsaError(
                f"{place}: `timezone` is {options.get('timezone')!r}, but must be a name like Europe/London."
            ) from None
        self._spans = [
            (day * _DAY + start, length)
            for days, spans in options.items()
            if days != "timezone"
            for day in _days(days, place)
            for start, length in (
                _span(span, place) for span in (spans if isinstance(spans, list) else [spans])
            )
        ]
        if not self._spans:
            raise SsaError(f'{place}: no day is open. Add a line like `mon-fri: "09:00-17:00"`.')

    def is_open(self, timestamp: float) -> bool:
        minute = _minute_of_week(datetime.fromtimestamp(timestamp, self._zone))
        return any((minute - start) % _WEEK < length for start, length in self._spans)

    def next_opening(self, timestamp: float) -> datetime:
        """In the desk's own time zone."""
        local = datetime.fromtimestamp(timestamp, self._zone).replace(second=0, microsecond=0)
        minutes = min((start - _minute_of_week(local)) % _WEEK for start, _ in self._spans)
        return local + timedelta(minutes=minutes)


def _minute_of_week(local: datetime) -> int:
    return local.weekday() * _DAY + local.hour * 60 + local.minute


def _days(text: Any, place: str) -> list[int]:
    names = str(text).lower().split("-")
    if len(names) > 2 or not set(names) <= set(_DAYS):
        raise SsaError(f"{place}: `{text}` is not a day or a range like mon-fri. Days: {', '.join(_DAYS)}.")
    first, last = _DAYS.index(names[0]), _DAYS.index(names[-1])
    return [(first + offset) % 7 for offset in range((last - first) % 7 + 1)]


def _span(text: Any, place: str) -> tuple[int, int]:
    """Its start and its length, in minutes."""
    match = _SPAN.fullmatch(str(text).strip())
    if not match:
        raise SsaError(f'{place}: {text!r} is not a span of time like "09:00-17:30".')
    start, end = (int(clock[:-3]) * 60 + int(clock[-2:]) for clock in match.groups())
    return start, (end - start) % _DAY or _DAY
