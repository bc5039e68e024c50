"""Text, ratings, dates and times as exports and spreadsheets spell them."""

from __future__ import annotations

import html
import re
import unicodedata
from contextlib import suppress
from datetime import date, datetime, timedelta, timezone
from functools import lru_cache
from typing import Any

from dateutil.parser import isoparse, parse

DAY_FIRST, MONTH_FIRST = "day-first", "month-first"
NOT_A_VALUE = {"nan", "null", "none", "n/a", "#n/a"}

_TAG = re.compile(r"</?([A-Za-z][A-Za-z0-9:]*)(?:\s+[\w:-]+=[^<>]*|\s*/?)>|<!--[^<>]*-->")
_BLOCK_TAG = re.compile(r"br|p|div|li|td|th|h[\dr]|blockquote|pre", re.IGNORECASE)
_RATING = re.compile(
    r"(?:rated |bubble_)?(\d+(?:[.,]\d+)?(?:e[+-]?\d+)?)(?:\s*(?:/|out of|of)\s*(5|10|100)(?:\.0)?)?"
    r"(?:\s*(?:stars?(?: rating)?|bubbles|★|\*))?"
)
_YEAR_LAST = re.compile(r"(?<![\d:])(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)(?!\d)")
_DAY_NUMBER = re.compile(r"[3-6]\d{4}(?=\s|$)")  # a spreadsheet's count of days
_ISO = re.compile(r"\d{4}-\d\d-\d\d(t| |$)")
_CLOCK = re.compile(
    r"\d\d?(?:[:h]\d\d?(?::\d\d?(?:[.,]\d+)?)?|(?= ?[ap]))\s*(?:[ap]\.? ?m\.?)?[\sa-z]*(?:[+-][\d:]+)?"
)
# How nearly every export writes a time: 1/31/2024 2:05:09 pm, 2024-01-31t14:05:09z, jan 31, 2024 14:05.
_USUAL_MOMENT = re.compile(
    r"(?P<day>\d{1,4}[-/.]\d\d?[-/.]\d{1,4}|(?:[a-z]{3,9} \d\d?,?|\d\d? [a-z]{3,9}) \d{4})(?:,? |t)"
    r"(?P<minute>\d\d?:\d\d)(?::(?P<second>[0-5]\d(?:\.\d{1,6})?))?"
    r"(?P<suffix>(?: ?[ap]m)?(?:z| utc| ?[+-]\d\d:?\d\d)?)"
)
# What dateutil does not know, and how to write it so that it does.
_RESPELLINGS = [
    (re.compile(old), new)
    for old, new in (
        (r"\s*[年月년월]\s*", "-"),
        (r"(\d{4})\. ?(\d\d?)\. ?(\d\d?)\.?", r"\1-\2-\3"),
        (r"[日일秒초]", " "),
        (r"[时点時시分분]\s*(?=\d)", ":"),
        (r"[时点時시](?!\S)", ":00"),
        (r"[分분]", ""),
        (r"(?:上午|午前|오전)\s*([\d:]+)", r" \1 am"),
        (r"(?:下午|午後|오후)\s*([\d:]+)", r" \1 pm"),
        (r"(?<![\d:.])(\d\d?)\.(\d\d)\.(\d\d)(?!\d)", r"\1:\2:\3"),
        (r"(?<![\d:.])(\d\d?)\.(\d\d)(?![\d.])", r"\1:\2"),
        (r"\b(jan|feb|mar|apr|jun|jul|aug|sep|oct|nov|dec)[a-z]+", r"\1"),  # as in "Januar"
    )
]
# If dateutil skips one of these, the time that it returns is wrong.
_PART_OF_A_TIME = re.compile(r"[\d午晨晚夜点半刻十]|오후|noon|evening|night|\bp\.? ?m\b")
_EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)
_SOME_DAY = datetime(2000, 1, 1, tzinfo=timezone.utc)
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=timezone.utc)
_MOST_CHARACTERS = 200


def _text(value: Any) -> str:
    """A cell in lower case. Empty if it is too long for a rating or date: the patterns would be slow."""
    text = str(value).strip()
    if len(text) > _MOST_CHARACTERS:
        return ""
    if text.isascii():
        return text.lower()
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


def _numeric_date(text: str) -> re.Match[str] | None:
    """A date such as 01/02/2024. One at the start wins, since a time such as 09.02.15 looks like one too."""
    is_year_first = text[:4].isdecimal()
    return None if is_year_first else _YEAR_LAST.search(text)


def date_order(value: Any) -> str | None:
    """DAY_FIRST or MONTH_FIRST if the cell shows it, "" if it is ambiguous, None if order is irrelevant."""
    match = _numeric_date(_text(value))
    if not match or int(match[1]) == int(match[3]):
        return None
    if int(match[3]) > 12:
        return MONTH_FIRST
    return DAY_FIRST if int(match[1]) > 12 or match[2] == "." else ""


def _respelled(text: str) -> str:
    for old, new in _RESPELLINGS:
        text = old.sub(new, text)
    return text.strip(" -")


def _parsed(text: str, order: str | None) -> tuple[datetime, str]:
    """A moment, and the words that were left unread. Raises ValueError if the date is missing or unclear."""
    if re.fullmatch(r"(?!\d{8}$|20\d{12}$)\d+([.,]\d+)?", text):
        number = float(text.replace(",", "."))
        if 30_000 <= number < 70_000:
            return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400, 3)), ""
        return _EPOCH + timedelta(seconds=number / 1000 if number > 1e11 else number), ""
    if _ISO.match(text):
        with suppress(ValueError):  # ten times as quick
            return isoparse(text.upper()), ""
    day = _numeric_date(text)
    if day:
        if (shown := date_order(text)) == "" and not order:
            raise ValueError("the day or the month could come first")
        order = shown or order
        text = f"{day[0].replace('.', '/')} {text.replace(day[0], ' ', 1)}"
    elif days := _DAY_NUMBER.match(text):
        text = f"{_SPREADSHEET_EPOCH + timedelta(days=int(days[0])):%Y-%m-%d}{text[days.end() :]}"
    options = {"dayfirst": bool(day) and order == DAY_FIRST, "fuzzy_with_tokens": True}
    text = _respelled(text)
    moment, unread = parse(text, default=datetime(1, 1, 1), **options)
    # dateutil fills in what is missing, so a second default shows whether January was written.
    if moment.month == 1 and not day and parse(text, default=datetime(1, 3, 1), **options)[0].month != 1:
        raise ValueError("no month")
    if str(moment.year) not in text and moment.year > date.today().year:
        raise ValueError("a day, not a year: the date is written year first")
    return moment, "".join(unread)


@lru_cache(maxsize=4096)
def _read(text: str, order: str | None) -> tuple[datetime, str] | None:
    with suppress(ValueError, ArithmeticError, TypeError):
        moment, unread = _parsed(text, order)
        if 1990 <= moment.year <= 2100:
            return moment.replace(tzinfo=timezone(moment.utcoffset() or timedelta())), unread
    return None


def read_date(value: Any, order: str | None) -> str | None:
    """An ISO date. None for "2 days ago", and for 01/02/2024 without an `order`."""
    found = _read(_text(value), order)
    return found[0].date().isoformat() if found else None


def read_moment(value: Any, order: str | None) -> float | None:
    """Unix time for a date and its time of day, or None if a part is unread. With no offset, it is UTC."""
    text = _text(value)
    # dateutil is slow, so the day and the minute are parsed apart: those repeat, and can be cached.
    if usual := _USUAL_MOMENT.fullmatch(text):
        day, clock = _unix_time(usual["day"], order), _seconds_into_day(usual["minute"] + usual["suffix"])
        if day is not None and clock is not None:
            return day + clock + float(usual["second"] or 0)
    return _unix_time(text, order)


@lru_cache(maxsize=4096)
def _unix_time(text: str, order: str | None) -> float | None:
    found = _read(text, order)
    return found[0].timestamp() if found and not _PART_OF_A_TIME.search(found[1]) else None


@lru_cache(maxsize=8192)
def _seconds_into_day(clock: str) -> float | None:
    moment = _unix_time(f"{_SOME_DAY:%Y-%m-%d} {clock}", None)
    return None if moment is None else moment - _SOME_DAY.timestamp()


def joined_moment(day: str, time: str) -> str:
    """One cell from two columns. Empty for a time of day alone: it cannot order a chat past midnight."""
    text = _text(time)
    if _ISO.match(text) or (not day and _numeric_date(text)) or not _CLOCK.fullmatch(_respelled(text)):
        return time or day
    without_midnight = re.sub(r"[ T]+\d\d?:\d\d.*", "", day)  # spreadsheets add it
    return f"{without_midnight} {time}" if day else ""
