"""Reads a booking's party, day and time. Patterns find each part, and libraries read its value."""

from __future__ import annotations

import re
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Any

import dateparser
from dateutil import parser, rrule

from actions.booking_words import DAY, LEAVES, in_plain_english

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t?(?:ember)?|ober)?"
_ORDINAL = r"\d\d?(?:st|nd|rd|th)"
_DATE = re.compile(
    rf"""\b(?:\d{{4}}-\d\d-\d\d | \d\d?/\d\d?(?:/\d{{2,4}})?
      | (?:{_ORDINAL}|\d\d?)\ (?:of\ )?{_MONTH}(?:\ 20\d\d)?
      | {_MONTH}\ (?:the\ )?(?:{_ORDINAL}|\d\d?)(?:,?\ 20\d\d)?
      | (?P<of_the_month>{_ORDINAL})(?!\ (?:birthday|anniversary|wedding|floor|place|time|visit))
      | today | tomorrow | yesterday | last\ (?:night|week) | in\ \d\d?\ (?:day|week)s?)\b""",
    re.VERBOSE,
)
_WEEKDAY = re.compile(rf"\b(?:(?P<next>next )|(?P<last>last ))?(?P<name>{DAY})\b(?!'s)")
_NTH_WEEKDAY = re.compile(
    rf"\b(?P<nth>first|second|third|4th|last) (?P<name>{DAY}) (?:in|of) (?P<month>{_MONTH}|next month)\b"
)
_NTH = {"first": 1, "second": 2, "third": 3, "4th": 4, "last": -1}
_CLOCK = re.compile(
    r"""\b(?P<hour>\d\d?)
        (?:[:.h](?P<minute>\d\d)(?:\ ?(?P<half>[ap])\.?m|ish)?
          | \ ?(?P<bare_half>[ap])\.?m | \ ?(?:o'?clock|ish))\b
      | \b(?:at|around|about|by|after|before)\ (?P<bare_hour>\d\d?)\b
        (?![:.]\d|\ [ap]\.?m\b|\ people|\ adults)""",
    re.VERBOSE,
)
_SHIFT = re.compile(r"\bshift ([+-]\d+) minutes\b")
_SOON = re.compile(r"\bin (\d{1,3}) ?(?:min|minute|(hour|hr))s?\b")
_MEALS = {"breakfast": "morning|breakfast|brunch", "lunch": "lunch", "dinner": "evening|night|dinner|supper"}
_JOINS = re.compile(r"\b(?:also|plus|add|bring\w*|join\w*|coming|too(?! \w)|as well)\b|^(?:oh,? )?and\b")
_PERSON = r"(?:\d+ (?:people|adults|others)|me)"
_PARTY = re.compile(
    rf"(?:{_PERSON}|(?<![\d:.])\b\d+(?= (?:and|plus) {_PERSON}))(?:(?:,| and| plus| with)* {_PERSON})*\b"
)
_MORE_OR_FEWER = re.compile(r"\b(\d+) (?:people )?(more|extra|fewer|less)\b(?: people| adults| others)?")
_SIZE = re.compile(
    r"\b(?:table for|(?:party|group|family) of|we(?:'re| are|(?:'ll| will)(?: \w+)? be)(?: now| only)?)"
    r" (\d+)\b(?! min)"
)
_NUMBER = re.compile(
    r"(?:\b(?P<lead>for|it|that|to|do|actually|sorry|no|be|wait|the|evening|night),? )?(?<![\w:./-])"
    r"(?P<number>\d{1,3})\b(?! (?:of (?:them|whom)|min|high|\w{3,}(?<!thank|cheer)s\b))"
)
# What a correction replaces, as in "8pm instead of 7" and "not Friday, Saturday".
_REPLACED = re.compile(
    r"\b(?:not|cancel|otherwise|instead of|rather than|don'?t want|can'?t (?:do|make it|make|come)"
    r"|from(?= \S+ (?:\S+ )?to )) (?:at |on |for )?(?:\d[\d:.]*(?: ?[ap]m| people)?|\w+day|tomorrow)"
    r"|\b(?:\w+day|tomorrow|\d[\d:.]*(?: ?[ap]m)?) "
    r"(?:is no good|is (?:a bit|too) (?:early|late)|(?:doesn'?t|won'?t) work)"
)


@dataclass
class Details:
    """What one message says. `rest` is its other words, among which a restaurant's name may be."""

    guests: int | None = None
    day: date | None = None
    time: time | None = None
    unclear_number: int | None = None
    """The 8 of "make it 8", which could be the party or the hour."""
    has_unclear_day: bool = False
    """There is no such day, as with 31 February, or the date is not on the weekday given with it."""
    shift: timedelta | None = None
    """How far to move the booking, as in "an hour later"."""
    meal: str | None = None
    rest: str = ""

    @property
    def is_empty(self) -> bool:
        return self == Details(meal=self.meal, rest=self.rest)


def read_details(
    message: str,
    now: datetime,
    *,
    asked: str = "",
    guests: int | None = None,
    hour: int | None = None,
    meal: str | None = None,
) -> Details:
    """Each part is cut out once it is read, so that the 7 of "for 7.30" cannot also be the party.

    Args:
        message: In English or Chinese.
        now: The time at the restaurant.
        asked: What the bot has just asked for: "guests", "day", "time" or anything else.
        guests: The party so far, for "one more".
        hour: The hour so far, for "8, not 7".
        meal: The meal so far, for a time with no am or pm.
    """
    if asked == "guests":  # elsewhere, "10 to 12" is a time
        message = re.sub(r"\b\d\d? ?(?:to|or|-) ?(\d\d?)\W*$", r"\1 people", message)
    whole = in_plain_english(message)
    if asked == "day":
        whole = re.sub(r"^(\d\d?)\.(0[1-9]|1[0-2])\b", r"\1/\2", whole)  # elsewhere, 14.02 is a time
    details, text = Details(), _REPLACED.sub(" ", whole)
    details.meal = next((name for name, words in _MEALS.items() if re.search(words, whole)), meal)

    def take(pattern: re.Pattern[str]) -> re.Match[str] | None:
        nonlocal text
        matches = list(pattern.finditer(text))
        text = " ".join(pattern.sub(" ", text).split())
        return matches[-1] if matches else None

    if shift := take(_SHIFT):
        details.shift = timedelta(minutes=int(shift[1]))
    if soon := take(_SOON):
        moment = now + timedelta(minutes=int(soon[1]) * (60 if soon[2] else 1))
        moment += timedelta(minutes=-moment.minute % 5)
        details.day, details.time = moment.date(), time(moment.hour, moment.minute)
    nth, clock, written, weekday = take(_NTH_WEEKDAY), take(_CLOCK), take(_DATE), take(_WEEKDAY)
    if nth:
        details.day = _nth_weekday(nth, now)
    elif written:
        day = _date(written, now)
        details.has_unclear_day = not day or bool(weekday and weekday["name"] != f"{day:%A}".lower())
        details.day = None if details.has_unclear_day else day
    elif weekday:
        details.day = _weekday(weekday, now)
    if clock:
        hours, half = clock["hour"] or clock["bare_hour"], clock["half"] or clock["bare_half"]
        details.time = _time(hours, clock["minute"], half, details.meal)

    if change := take(_MORE_OR_FEWER):
        step = int(change[1]) if change[2] in ("more", "extra") else -int(change[1])
        details.guests = guests and guests + step
    else:
        parties = [party for party in _PARTY.findall(text) if party != "me"]
        size = take(_SIZE) if not parties or "," in text or "includ" in text else None
        take(_PARTY)
        details.guests = _guests(size, parties, whole, guests)

    # Outside the form, a number with nothing before it can be anything, as in "top 3 places".
    replaced = {int(found) for part in _REPLACED.findall(whole) for found in re.findall(r"\d+", part)[:1]}
    if (number := take(_NUMBER)) and (asked or number["lead"] or replaced):
        # "5, not 4" corrects whichever part is 4.
        was_party, was_hour = guests in replaced, bool(hour and replaced & {hour, hour % 12})
        names_the_time = re.search(r"\btime\b|\bat \d", whole) or (was_hour and not was_party)
        if names_the_time and guests and not clock:  # "not at 7, make it 8"
            details.time = _time(number["number"], None, None, details.meal)
        elif was_party and not was_hour and details.guests is None:
            details.guests = int(number["number"])
        else:
            _place_number(details, number, asked, guests, now)
    details.rest = text
    return details


def _next_day_numbered(number: int, now: datetime) -> date | None:
    days = (now.date() + timedelta(ahead) for ahead in range(62))
    return next((day for day in days if day.day == number), None)


def _next_month(now: datetime) -> datetime:
    return (now.replace(day=28) + timedelta(4)).replace(day=1)


def _nth_weekday(written: re.Match[str], now: datetime) -> date | None:
    """ "The first Friday in February"."""
    month = (
        _next_month(now)
        if written["month"] == "next month"
        else dateparser.parse(written["month"], languages=["en"])
    )
    weekday = getattr(rrule, written["name"][:2].upper())(_NTH[written["nth"]])
    return month and rrule.rrule(rrule.YEARLY, now, bymonth=month.month, byweekday=weekday)[0].date()


def _date(written: re.Match[str], now: datetime) -> date | None:
    settings: dict[str, Any] = {"RELATIVE_BASE": datetime.combine(now, time()), "PREFER_DATES_FROM": "future"}
    if written["of_the_month"]:
        start = _next_month(now) if "next month" in written.string else now
        return _next_day_numbered(int(written[0][:-2]), start)
    if written[0].startswith("last"):
        return now.date() - timedelta(1)
    if numbers := re.match(r"\d+/(\d+)", written[0]):
        settings["DATE_ORDER"] = "DMY" if int(numbers[1]) <= 12 else "MDY"  # the confirmation spells it out
    if re.search(rf"{_MONTH}|/", written[0]):
        settings["RELATIVE_BASE"] -= timedelta(seconds=1)  # or today's date would be next year's
    found = dateparser.parse(written[0], languages=["en"], settings=settings)
    return found.date() if found else None


def _weekday(written: re.Match[str], now: datetime) -> date:
    """On a Friday, "Friday" is today, and "next Friday" is a week ahead."""
    settings = {"RELATIVE_BASE": now - timedelta(0 if written["next"] else 1), "PREFER_DATES_FROM": "future"}
    day = dateparser.parse(written["name"], languages=["en"], settings=settings).date()
    if written["last"]:
        return day - timedelta(weeks=1)
    is_this_week = day.isocalendar().week == now.isocalendar().week
    return day + timedelta(weeks=1) if is_this_week and "next week" in written.string else day


def _time(hour: str, minute: str | None, half: str | None, meal: str | None) -> time | None:
    """With no am or pm, a table at 1 to 10 is in the afternoon or evening."""
    hours = int(hour)
    if not half and (meal == "breakfast" or hour.startswith("0")):
        half = "a" if 5 < hours < 12 else "p"
    elif not half:
        half = "a" if hours == 11 and meal != "dinner" else "p"
    try:
        return parser.parse(f"{hours}:{minute or '00'}" + (f" {half}m" if 1 <= hours <= 12 else "")).time()
    except parser.ParserError:
        return None


def _guests(size: re.Match[str] | None, parties: list[str], text: str, guests: int | None) -> int | None:
    """ "2 adults and 3 kids" add up. In "5 people, 3 of them kids", the first number is the whole party."""
    if not parties:
        return int(size[1]) if size else 1 if re.search(r"\b(?:just|only|for) me\b", text) else None
    party = next((one for one in reversed(parties) if "people" in one), parties[0])
    counts = [1 if count == "me" else int(count) for count in re.findall(r"\d+|\bme\b", party)]
    if not size and not re.search(r"people|adults|me\b", party):
        return _with_others(sum(counts), text, guests)
    if total := re.match(r"(\d+) people(?:,| with)", party):
        return int(total[1])
    return max(sum(counts), int(size[1]) if size else 0)


def _with_others(others: int, text: str, guests: int | None) -> int | None:
    """ "My son is coming too" changes the party, and "my son is vegan" does not."""
    if guests and re.search(LEAVES, text):
        return guests - others
    if guests and _JOINS.search(text):
        return guests + others
    if guests:
        return None
    return others + 1 if re.search(r"\b(?:with|taking|bringing) \d", text) else others if others > 1 else None


def _place_number(
    details: Details, match: re.Match[str], asked: str, guests: int | None, now: datetime
) -> None:
    """A number with no unit answers the question that was asked, or else fills the part that is missing."""
    number = int(match["number"])
    is_correction = match["lead"] in ("it", "that", "actually", "sorry", "no", "be", "wait")
    could_be_hour = details.time is None and 1 <= number < 24
    is_bare = details.guests is None and not details.day
    if asked == "day" and is_bare and match["lead"] in (None, "the"):
        details.day = _next_day_numbered(number, now)
    elif match["lead"] == "the":
        return
    elif details.guests is None and (not guests or asked == "guests" or not could_be_hour):
        details.guests = number
    elif could_be_hour and is_bare and (is_correction or asked != "time"):
        details.unclear_number = number
    elif could_be_hour:
        details.time = _time(match["number"], None, None, details.meal)
