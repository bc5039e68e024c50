"""Text, ratings, dates and times as exports and spreadsheets spell them."""

from __future__ import annotations

import html
import re
import unicodedata
from contextlib import suppress
from datetime import date, datetime, timedelta
from typing import Any

DAY_FIRST, MONTH_FIRST = "day-first", "month-first"
NOT_A_VALUE = {"nan", "null", "none", "n/a", "#n/a"}

_TAG = re.compile(r"</?([A-Za-z][A-Za-z0-9:]*)(?:\s+[\w:-]+=[^<>]*|\s*/?)>|<!--[^<>]*-->")
_BLOCK_TAG = re.compile(r"br|p|div|li|td|th|h[\dr]|blockquote|pre", re.IGNORECASE)
_RATING = re.compile(
    r"(?:rated |bubble_)?(\d+(?:[.,]\d+)?(?:e[+-]?\d+)?)(?:\s*(?:/|out of|of)\s*(5|10|100)(?:\.0)?)?"
    r"(?:\s*(?:stars?(?: rating)?|bubbles|★|\*))?"
)
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_YEAR_FIRST = re.compile(r"(?<!\d)(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)(?!\d)日?")
_COMPACT = re.compile(r"^(\d{4})(\d\d)(\d\d)(?!\d)")
_YEAR_LAST = re.compile(r"(?<![\d:])(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)(?!\d)")
_DAY_NUMBER = re.compile(r"^[3-6]\d{4}(?!\d)")  # a spreadsheet's count of days
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?"
# Only after a day can the year be short: 28-Jan-24 is clear, and Jan-24 is not.
_DAY_THEN_MONTH = re.compile(
    rf"(?<![\w:])(?<!\d\.){_DAY}(?: of |[ /-])?{_MONTH},?[ /-]?(?P<year>\d{{4}}|\d\d(?![\d:]|\.\d))"
)
_MONTH_THEN_DAY = re.compile(rf"\b{_MONTH},?[ /-](?:{_DAY}(?:, ?|[ /-]))?(?P<year>\d{{4}})")
_DATES = (_YEAR_FIRST, _COMPACT, _YEAR_LAST, _DAY_NUMBER, _DAY_THEN_MONTH, _MONTH_THEN_DAY)
_HALF = r"(?:上午|下午|[ap]\.? ?m\b\.?)"
_CLOCK = re.compile(
    rf"(?<![\d+])(?P<before>{_HALF})?\s*(?P<hour>\d\d?)(?:[:h时点]|\.(?=\d\d)|(?=\s*{_HALF}))(?P<minute>\d\d?)?"
    # Seconds follow a dot only if minutes did: Excel's 05:20.0 is minutes and seconds.
    r"(?:(?:[:分]|(?<=\.\d\d)\.)(?P<second>\d\d?(?:[.,]\d+)?)秒?|分)?"
    rf"\s*(?P<after>{_HALF})?\s*\(?(?:z|utc|gmt)?\s*(?:(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?\b)?"
)
# Left over beside a date and a clock, these would have changed the time.
_PART_OF_A_TIME = re.compile(r"[\d午晨晚夜点半刻十]|오후|noon|evening|night|\bp\.? ?m\b")
_EPOCH = date(1970, 1, 1)
_SPREADSHEET_EPOCH = date(1899, 12, 30)
_DAY_SECONDS = 86_400
_MOST_CHARACTERS = 200


def _text(value: Any) -> str:
    """A longer cell is no rating or date, and the patterns would take quadratic time over its spaces."""
    text = str(value).strip()
    if len(text) > _MOST_CHARACTERS:
        return ""
    return unicodedata.normalize("NFKC", re.sub(" ?½", ".5", text)).lower()


def without_html(text: str) -> str:
    """The words of HTML, with a line break for each block. "3 < 5 > 4" has no tag."""
    text = _TAG.sub(lambda tag: "\n" if _BLOCK_TAG.fullmatch(tag[1] or "") else "", text)
    with suppress(ValueError):  # an entity with more digits than int() takes
        text = html.unescape(text)
    return text


def read_rating(value: Any) -> tuple[float, int | None] | None:
    """The number in "4,5", "4 stars", "★★★★" or "8/10", and its scale if the cell says it."""
    text = _text(value)
    if text and not text.strip("★☆⭐\ufe0f"):
        return text.count("★") + text.count("⭐"), 5
    if not (match := _RATING.fullmatch(text)):
        return None
    return float(match[1].replace(",", ".")), int(match[2]) if match[2] else None


def _find_date(text: str) -> re.Match[str] | None:
    """One at the start wins, since a time such as 09.02.15 looks like a date too."""
    found = (find(pattern, text) for find in (re.Pattern.match, re.Pattern.search) for pattern in _DATES)
    return next(filter(None, found), None)


def date_order(value: Any) -> str | None:
    """What a cell shows of the order of day and month: one of the two, "" if it needs one, else None."""
    match = _find_date(_text(value))
    if not match or match.re is not _YEAR_LAST or int(match[1]) == int(match[3]):
        return None
    if int(match[3]) > 12:
        return MONTH_FIRST
    return DAY_FIRST if int(match[1]) > 12 or match[2] == "." else ""


def _year(digits: str) -> int:
    if len(digits) == 4:
        return int(digits)
    if (year := datetime.strptime(digits, "%y").year) > date.today().year:
        raise ValueError("a day, not a year: the date is written year first")
    return year


def read_date(value: Any, order: str | None) -> str | None:
    """An ISO date. None for "2 days ago", and for 01/02/2024 without an `order`."""
    text = _text(value)
    try:
        if not (match := _find_date(text)):  # Unix time, in seconds or milliseconds
            day = _EPOCH + timedelta(seconds=_seconds(float(text)))
        elif match.re is _YEAR_LAST:
            if (shown := date_order(text)) == "" and not order:
                return None
            first, second = int(match[1]), int(match[3])
            month_day = (second, first) if (shown or order) == DAY_FIRST else (first, second)
            day = date(_year(match[4]), *month_day)
        elif match.re is _DAY_NUMBER:
            day = _SPREADSHEET_EPOCH + timedelta(days=int(match[0]))
        elif match.re in (_YEAR_FIRST, _COMPACT):
            day = date(*map(int, match.groups()))
        else:
            day = date(_year(match["year"]), _MONTHS.index(match["month"]) + 1, int(match["day"] or 1))
    except (ValueError, OverflowError):
        return None
    return day.isoformat() if 1990 <= day.year <= 2100 else None


def _seconds(unix_time: float) -> float:
    return unix_time / 1000 if unix_time > 1e11 else unix_time


def joined_moment(day: str, time: str) -> str:
    """One cell from two columns. Empty for a time of day alone: it cannot order a chat past midnight."""
    if not _CLOCK.fullmatch(_text(time)) or (not day and _find_date(time)):
        return time or day
    found = _find_date(_text(day))  # without the midnight that spreadsheets add
    return f"{found[0]} {time}" if found else day


def read_moment(value: Any, order: str | None) -> float | None:
    """Unix time for a date and its time of day, or None if a part is unread. With no offset, it is UTC."""
    text = _text(value)
    if re.fullmatch(r"\d+([.,]\d+)?", text) and not _COMPACT.match(text):
        text = text.replace(",", ".")
        if not read_date(text, order):
            return None
        if (number := float(text)) < 70_000:
            return round((number - (_EPOCH - _SPREADSHEET_EPOCH).days) * _DAY_SECONDS, 3)
        return _seconds(number)
    found, day = _find_date(text), read_date(text, order)
    if found is None or day is None:  # also Excel's 1.7E+09, which has lost its minutes
        return None
    rest = text.replace(found[0], "|", 1)
    clock = _CLOCK.search(rest)
    if _PART_OF_A_TIME.search(rest.replace(clock[0], "|", 1) if clock else rest):
        return None
    midnight = float((date.fromisoformat(day) - _EPOCH).days * _DAY_SECONDS)
    if clock is None:
        return midnight
    hour, minute = int(clock["hour"]), int(clock["minute"] or 0)
    if hour > 24 or minute > 59:
        return None
    if (half := clock["before"] or clock["after"]) and hour <= 12:
        hour = hour % 12 + 12 * (half[0] in "p下")
    offset = int(f"{clock['sign'] or '+'}1") * (int(clock["hours"] or 0) * 60 + int(clock["minutes"] or 0))
    return midnight + (hour * 60 + minute - offset) * 60 + float((clock["second"] or "0").replace(",", "."))
