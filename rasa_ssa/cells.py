"""Ratings, dates and times as exports and spreadsheets spell them."""

from __future__ import annotations

import re
import unicodedata
from datetime import date, datetime, timedelta
from typing import Any

DAY_FIRST, MONTH_FIRST = "day-first", "month-first"
NOT_A_VALUE = {"nan", "null", "none", "n/a", "#n/a"}

_RATING = re.compile(
    r"(?:rated |bubble_)?(\d+(?:[.,]\d+)?(?:e[+-]?\d+)?)(?:\s*(?:/|out of|of)\s*(5|10|100)(?:\.0)?)?"
    r"(?:\s*(?:stars?(?: rating)?|bubbles|★|\*))?"
)
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_YEAR_FIRST = re.compile(r"(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)")
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)\b")
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?"
# Only after a day can the year be short: 28-Jan-24 is clear, and Jan-24 is not.
_DAY_THEN_MONTH = re.compile(
    rf"(?<![\w:]){_DAY}(?: of |[ /-])?{_MONTH},?[ /-]?(?P<year>\d{{4}}|\d\d(?![\d:]))"
)
_MONTH_THEN_DAY = re.compile(rf"\b{_MONTH},?[ /-](?:{_DAY}(?:, ?|[ /-]))?(?P<year>\d{{4}})")
_CLOCK = re.compile(
    r"(?<![\d:])(?P<before>上午|下午)?\s*(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:[.,]\d+)?))?"
    r"\s*(?P<after>[ap]\.?m\.?)?\s*(?:z|utc|gmt)?\s*(?:(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?\b)?"
)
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


def read_rating(value: Any) -> tuple[float, int | None] | None:
    """The number in "4,5", "4 stars", "★★★★" or "8/10", and its scale if the cell says it."""
    text = _text(value)
    if text and not text.strip("★☆⭐\ufe0f"):
        return text.count("★") + text.count("⭐"), 5
    if not (match := _RATING.fullmatch(text)):
        return None
    return float(match[1].replace(",", ".")), int(match[2]) if match[2] else None


def date_order(value: Any) -> str | None:
    """What a cell shows of the order of day and month: one of the two, "" if it needs one, else None."""
    match = _YEAR_LAST.match(_text(value))
    if not match or int(match[1]) == int(match[3]):
        return None
    if int(match[3]) > 12:
        return MONTH_FIRST
    return DAY_FIRST if int(match[1]) > 12 or match[2] == "." else ""


def _year(digits: str) -> int:
    return int(digits) if len(digits) == 4 else datetime.strptime(digits, "%y").year


def read_date(value: Any, order: str | None) -> str | None:
    """An ISO date. "2 days ago" gives None: the day of the export is not known."""
    text = _text(value)
    try:
        if match := _YEAR_FIRST.match(text) or _COMPACT.fullmatch(text):
            day = date(*map(int, match.groups()))
        elif match := _YEAR_LAST.match(text):
            first, second = int(match[1]), int(match[3])
            month_day = (second, first) if (date_order(text) or order) == DAY_FIRST else (first, second)
            day = date(_year(match[4]), *month_day)
        elif match := _DAY_THEN_MONTH.search(text) or _MONTH_THEN_DAY.search(text):
            day = date(_year(match["year"]), _MONTHS.index(match["month"]) + 1, int(match["day"] or 1))
        elif 30_000 < (number := float(text)) < 70_000:  # a spreadsheet's count of days
            day = _SPREADSHEET_EPOCH + timedelta(days=number)
        else:  # Unix time, in seconds or milliseconds
            day = _EPOCH + timedelta(seconds=number / 1000 if number > 1e11 else number)
    except (ValueError, OverflowError):
        return None
    return day.isoformat() if 1990 <= day.year <= 2100 else None


def read_moment(value: Any, order: str | None) -> float | None:
    """Unix time for a date, with its time of day if it has one. A time without an offset is taken as UTC."""
    text = _text(value)
    if re.fullmatch(r"\d+([.,]\d+)?", text) and not _COMPACT.fullmatch(text):
        text = text.replace(",", ".")
        if not read_date(text, order):
            return None
        if (number := float(text)) < 70_000:
            return round((number - (_EPOCH - _SPREADSHEET_EPOCH).days) * _DAY_SECONDS, 3)
        return number / 1000 if number > 1e11 else number
    clock = _CLOCK.search(text)
    day = read_date(text.replace(clock[0], " ") if clock else text, order)
    # Excel shortens a large number to 1.7E+09, which has lost its minutes.
    if day is None or "e+" in text:
        return None
    midnight = float((date.fromisoformat(day) - _EPOCH).days * _DAY_SECONDS)
    if clock is None:
        return midnight
    hour, minute = int(clock["hour"]), int(clock["minute"])
    if hour > 24 or minute > 59:
        return None
    if half := clock["before"] or clock["after"]:
        hour = hour % 12 + 12 * (half[0] in "p下")
    offset = int(f"{clock['sign'] or '+'}1") * (int(clock["hours"] or 0) * 60 + int(clock["minutes"] or 0))
    return midnight + (hour * 60 + minute - offset) * 60 + float((clock["second"] or "0").replace(",", "."))
