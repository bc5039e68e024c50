"""Read the values in an export's cells: text, ratings and dates."""

from __future__ import annotations

import html
import re
import unicodedata
from collections import Counter
from datetime import date, timedelta
from typing import Any

DAY_FIRST, MONTH_FIRST = "day-first", "month-first"

_NOT_A_VALUE = {"nan", "null", "none", "n/a", "#n/a"}
_LINE_BREAK_TAG = re.compile(r"<(?:br|/p|/div|/li)\s*/?>", re.IGNORECASE)
_TAG_OR_CONTROL = re.compile(
    r"</?[A-Za-z][A-Za-z0-9]*(?:\s+[\w-]+=[^<>]*)?/?>|\x1b\[[0-9;]*m"
    r"|[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\u202a-\u202e\ud800-\udfff]"
)
_TRANSLATED = re.compile(r"\(Translated by Google\)(.*?)(?:\(Original\)|$)", re.DOTALL)
_RATING = re.compile(
    r"(?:rated |bubble_)?(\d+(?:[.,]\d+)?(?:e[+-]?\d+)?)\s*(½)?(?:\s*(?:/|out of|of)\s*(5|10|100)(?:\.0)?)?"
    r"(?:\s*(?:stars?(?: rating)?|bubbles|★|\*))?"
)
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)\b")
_MONTH_NAMED = re.compile(
    rf"(?:\b(\d\d?)(?:st|nd|rd|th)?[ -])?({'|'.join(_MONTHS)})[a-z]*\.?[ -]"
    r"(?:(\d\d?)(?:st|nd|rd|th)?,? )?(\d{4})"
)


def clean_text(value: Any) -> str:
    """A cell as plain text: no HTML, no control characters, and single spaces."""
    if value is None or isinstance(value, dict):
        return ""
    text = "\n".join(map(clean_text, value)) if isinstance(value, list) else str(value)
    text = html.unescape(html.unescape(text))  # scrapers often escape twice
    text = _TAG_OR_CONTROL.sub("", _LINE_BREAK_TAG.sub("\n", text))
    if translated := _TRANSLATED.search(text):
        text = translated[1]
    lines = (" ".join(line.split()) for line in unicodedata.normalize("NFC", text).splitlines())
    text = "\n".join(filter(None, lines))
    return "" if text.lower() in _NOT_A_VALUE else text


def read_rating(value: Any) -> tuple[float, int | None] | None:
    """The number in "4,5", "4 stars", "★★★★" or "8/10", and its scale if the cell says it."""
    text = str(value).strip().lower()
    if text and not text.strip("★☆⭐\ufe0f"):
        return text.count("★") + text.count("⭐"), 5
    if not (match := _RATING.fullmatch(text)):
        return None
    return float(match[1].replace(",", ".")) + (0.5 if match[2] else 0), int(match[3]) if match[3] else None


def guess_scale(numbers: Counter[float]) -> int | None:
    """The top of the scale that a column's ratings are on, or None if they leave it open."""
    above = Counter({number: count for number, count in numbers.items() if 5 < number <= 100})
    if above.total() <= max(numbers.total() > 2, 0.02 * numbers.total()):
        return 5  # a stray 7 or 99 is junk
    if above.total() < 0.25 * numbers.total():
        return None
    if sum(count for number, count in above.items() if number <= 10) > above.total() / 2:
        return 10
    # TripAdvisor's pages write four bubbles as 40.
    return 50 if all(number <= 50 and number % 5 == 0 for number in above) else 100


def stars(value: Any, scale: int) -> float | None:
    """A rating from 1 to 5, or None for junk. Zero is how exports write "not rated"."""
    if not (rating := read_rating(value)):
        return None
    number, top = rating[0], rating[1] or scale
    return max(1.0, round(5 * number / top, 2)) if 0 < number <= top else None


def date_order(value: Any) -> str | None:
    """What a cell shows of the order of day and month: one of the two, "" if it needs one, else None."""
    match = _YEAR_LAST.match(str(value).strip())
    if not match or int(match[1]) == int(match[3]):
        return None
    if int(match[3]) > 12:
        return MONTH_FIRST
    return DAY_FIRST if int(match[1]) > 12 or match[2] == "." else ""


def read_date(value: Any, order: str | None) -> str | None:
    """An ISO date. "2 days ago" gives None: the day of the export is not known."""
    text = str(value).strip().lower()
    try:
        if match := _YEAR_FIRST.match(text):
            day = date(*map(int, match.groups()))
        elif match := _YEAR_LAST.match(text):
            first, second, year = int(match[1]), int(match[3]), int(match[4])
            month_day = (second, first) if (date_order(text) or order) == DAY_FIRST else (first, second)
            day = date(year if year > 99 else 2000 + year, *month_day)
        elif match := _MONTH_NAMED.search(text):
            day = date(int(match[4]), _MONTHS.index(match[2]) + 1, int(match[1] or match[3] or 1))
        elif 30_000 < (number := float(text)) < 70_000:  # a spreadsheet's count of days
            day = date(1899, 12, 30) + timedelta(days=number)
        else:  # Unix time, in seconds or milliseconds
            day = date(1970, 1, 1) + timedelta(seconds=number / 1000 if number > 1e11 else number)
    except (ValueError, OverflowError):
        return None
    return day.isoformat() if 1990 <= day.year <= 2100 else None
