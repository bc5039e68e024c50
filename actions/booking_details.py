"""Reads a booking's party, day and time. Patterns find each part, and dateparser resolves the dates."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Any

import dateparser

from actions.booking_words import in_plain_english

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t?(?:ember)?|ober)?"
_ORDINAL = r"\d\d?(?:st|nd|rd|th)"
_DATE = re.compile(
    rf"""\b(?:\d{{4}}-\d\d-\d\d | \d\d?/\d\d?(?:/\d{{2,4}})?
      | (?:{_ORDINAL}|\d\d?)\ (?:of\ )?{_MONTH}(?:\ 20\d\d)?
      | {_MONTH}\ (?:the\ )?(?:{_ORDINAL}|\d\d?)(?:,?\ 20\d\d)?
      | (?P<of_the_month>{_ORDINAL})(?!\ (?:birthday|anniversary|wedding|floor))
      | today | tomorrow | yesterday | in\ \d\d?\ (?:day|week)s?)\b""",
    re.VERBOSE,
)
_WEEKDAY = re.compile(r"\b(?P<next>next )?(?P<name>(?:mon|tues|wednes|thurs|fri|satur|sun)day)\b(?!'s)")
_CLOCK = re.compile(
    r"""\b(?P<hour>\d\d?)
        (?:[:.h](?P<minute>\d\d)(?:\ ?(?P<half>[ap])\.?m)?
          | \ ?(?P<bare_half>[ap])\.?m | \ ?(?:o'?clock|ish))\b
      | \b(?:at|around|about|by)\ (?P<bare_hour>\d\d?)\b(?![:.]\d|\ [ap]\.?m\b|\ people|\ adults)""",
    re.VERBOSE,
)
_PERSON = r"(?:\d+ (?:people|adults|others)|me)"
_PARTY = re.compile(
    rf"(?:{_PERSON}|(?<=for )\d+(?= (?:and|plus) {_PERSON}))(?:(?:,| and| plus| with)* {_PERSON})*\b"
)
_MORE_OR_FEWER = re.compile(r"\b(\d+) (?:people )?(more|extra|fewer|less)\b(?: people| adults| others)?")
_SIZE = re.compile(r"\b(?:table for|party of|group of|family of|we are|we're|we'll be) (\d+)\b")
_NUMBER = re.compile(
    r"(?:^|\b(?P<lead>for|it|that|to|actually|sorry|no|just|say|be|maybe),? )(?P<number>\d+)\b"
)
# What a correction replaces, as in "8pm instead of 7" and "not Friday, Saturday".
_REPLACED = re.compile(
    r"\b(?:not|instead of|rather than|can't do|can't make|from(?= \S+ (?:\S+ )?to )) (?:at |on |for )?"
    r"(?:\d[\d:.]*(?: ?[ap]m| people)?|\w+day|tomorrow)"
)


@dataclass
class Details:
    """What one message says. `rest` is its other words, among which a restaurant's name may be."""

    guests: int | None = None
    day: date | None = None
    time: time | None = None
    unclear_number: int | None = None
    """The 8 of "make it 8", which could be the party or the hour."""
    has_unreadable_day: bool = False
    rest: str = ""

    @property
    def is_empty(self) -> bool:
        return self == Details(rest=self.rest)


def read_details(message: str, now: datetime, *, asked: str | None, guests: int | None) -> Details:
    """Each part is cut out once it is read, so that the 7 of "for 7.30" cannot also be the party.

    Args:
        message: In English or Chinese.
        now: The time at the restaurant.
        asked: What the bot has just asked for: "guests", "day", "time" or anything else.
        guests: The party so far, for "one more".
    """
    whole = in_plain_english(unicodedata.normalize("NFKC", message).lower().replace("’", "'"))
    details, text = Details(), _REPLACED.sub(" ", whole)

    def take(pattern: re.Pattern[str]) -> re.Match[str] | None:
        nonlocal text
        matches = list(pattern.finditer(text))
        text = " ".join(pattern.sub(" ", text).split())
        return matches[-1] if matches else None

    clock, written, weekday = take(_CLOCK), take(_DATE), take(_WEEKDAY)
    if written:
        details.day = _date(written, now)
        details.has_unreadable_day = details.day is None
    elif weekday:
        details.day = _weekday(weekday, now)
    if clock:
        hour, half = clock["hour"] or clock["bare_hour"], clock["half"] or clock["bare_half"]
        details.time = _time(hour, clock["minute"], half, whole)

    if change := take(_MORE_OR_FEWER):
        step = int(change[1]) if change[2] in ("more", "extra") else -int(change[1])
        details.guests = guests and guests + step
    else:
        parties = [party for party in _PARTY.findall(text) if party != "me"]
        size = take(_SIZE) if not parties or "," in text or "includ" in text else None
        take(_PARTY)
        details.guests = _guests(size, parties, whole)

    if number := take(_NUMBER):
        _place_number(details, number, asked, guests, whole)
    details.rest = text
    return details


def _date(written: re.Match[str], now: datetime) -> date | None:
    settings: dict[str, Any] = {"RELATIVE_BASE": datetime.combine(now, time()), "PREFER_DATES_FROM": "future"}
    if written["of_the_month"]:
        days = (now.date() + timedelta(ahead) for ahead in range(62))
        return next((day for day in days if day.day == int(written[0][:-2])), None)
    if "/" in written[0]:
        settings["DATE_ORDER"] = "DMY"  # the confirmation spells the month out
    if re.search(rf"{_MONTH}|/", written[0]):
        settings["RELATIVE_BASE"] -= timedelta(seconds=1)  # or today's date would be next year's
    found = dateparser.parse(written[0], languages=["en"], settings=settings)
    return found.date() if found else None


def _weekday(written: re.Match[str], now: datetime) -> date:
    """On a Friday, "Friday" is today, and "next Friday" is a week ahead."""
    settings = {"RELATIVE_BASE": now - timedelta(0 if written["next"] else 1), "PREFER_DATES_FROM": "future"}
    day = dateparser.parse(written["name"], languages=["en"], settings=settings).date()
    is_this_week = day.isocalendar().week == now.isocalendar().week
    return day + timedelta(weeks=1) if is_this_week and "next week" in written.string else day


def _time(hour: str, minute: str | None, half: str | None, text: str) -> time | None:
    """With no am or pm, a table at 1 to 10 is in the afternoon or evening."""
    hours, minutes = int(hour), int(minute or 0)
    if not half and (re.search("morning|breakfast|brunch", text) or hour.startswith("0")):
        half = "a" if 5 < hours < 12 else "p"
    elif not half:
        half = "a" if hours == 11 and not re.search("evening|night|dinner", text) else "p"
    if 1 <= hours <= 12:
        hours = hours % 12 + (12 if half == "p" else 0)
    return time(hours, minutes) if hours < 24 and minutes < 60 else None


def _guests(size: re.Match[str] | None, parties: list[str], text: str) -> int | None:
    """ "2 adults and 3 kids" add up. In "5 people, 3 of them kids", the first number is the whole party."""
    if not parties:
        return int(size[1]) if size else 1 if re.search(r"\b(?:just|only|for) me\b", text) else None
    party = next((one for one in reversed(parties) if "people" in one), parties[0])
    counts = [1 if count == "me" else int(count) for count in re.findall(r"\d+|\bme\b", party)]
    if total := re.match(r"(\d+) people(?:,| with)", party):
        return int(total[1])
    return max(sum(counts), int(size[1]) if size else 0)


def _place_number(
    details: Details, match: re.Match[str], asked: str | None, guests: int | None, text: str
) -> None:
    """A number with no unit answers the question that was asked, or else fills the part that is missing."""
    number = int(match["number"])
    is_correction = match["lead"] not in (None, "for")
    could_be_hour = details.time is None and 1 <= number < 24
    if details.guests is None and (asked == "guests" or not guests or not could_be_hour):
        details.guests = number
    elif (
        could_be_hour
        and details.guests is None
        and not details.day
        and (is_correction or asked not in ("day", "time"))
    ):
        details.unclear_number = number
    elif could_be_hour:
        details.time = _time(match["number"], None, None, text)
