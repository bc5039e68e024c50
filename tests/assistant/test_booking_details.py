"""How the reference assistant reads a party, a day and a time, and a report of illness."""

from datetime import date, datetime
from types import SimpleNamespace

import pytest

from actions.booking_details import read_details
from components.safety import IllAfterEating

NOW = datetime(2027, 1, 6, 14, 0)  # a Wednesday


@pytest.mark.parametrize(
    ("text", "asked", "guests", "day", "time"),
    [
        ("For 7.30 tonight", "guests", None, 6, "19:30"),
        ("a table for two at 7", "", 2, None, "19:00"),
        ("a table for 7pm", "", None, None, "19:00"),
        ("table for 4 tomorrow 8pm", "", 4, 7, "20:00"),
        ("book for 6 on the 15th at half seven", "", 6, 15, "19:30"),
        ("Friday 15 January, 12:15, party of eight", "", 8, 15, "12:15"),
        ("2 adults and 3 kids", "guests", 5, None, None),
        ("a table for two adults, one child and a baby", "", 4, None, None),
        ("6 people including 2 children", "guests", 6, None, None),
        ("table for 5, 2 of them kids", "", 5, None, None),
        ("for 4 plus a toddler", "guests", 5, None, None),
        ("me and my wife", "guests", 2, None, None),
        ("myself and three friends", "guests", 4, None, None),
        ("just me", "guests", 1, None, None),
        ("book me a table for my wife's 40th birthday", "", None, None, None),
        ("we are 12", "guests", 12, None, None),
        ("there will be 3", "guests", 3, None, None),
        ("twenty five", "guests", 25, None, None),
        ("lots", "guests", None, None, None),
        ("4 of us at quarter to 8 on sat", "guests", 4, 9, "19:45"),
        ("today", "day", None, 6, None),
        ("wednesday", "day", None, 6, None),
        ("next wednesday at noon", "day", None, 13, "12:00"),
        ("friday next week", "day", None, 15, None),
        ("the day after tomorrow, seven thirty", "day", None, 8, "19:30"),
        ("Jan 6", "day", None, 6, None),
        ("2027-01-20 19:00", "day", None, 20, "19:00"),
        ("12/1 at 9 in the morning", "day", None, 12, "09:00"),
        ("friday 7", "day", None, 8, "19:00"),
        ("8", "time", None, None, "20:00"),
        ("maybe 8ish", "time", None, None, "20:00"),
        ("1930", "time", None, None, "19:30"),
        ("whenever", "time", None, None, None),
        ("25:70", "time", None, None, None),
        ("actually make it 5 people", "time", 5, None, None),
        ("5 people not 4", "confirmed", 5, None, None),
        ("not friday, saturday", "confirmed", None, 9, None),
        ("8pm instead of 7pm", "confirmed", None, None, "20:00"),
        ("change it from 7pm to 6.30", "confirmed", None, None, "18:30"),
        ("one more person", "confirmed", 5, None, None),
        ("我想订明晚七点半，四个人", "", 4, 7, "19:30"),
        ("两个大人三个小孩", "guests", 5, None, None),
        ("下周五中午十二点", "day", None, 15, "12:00"),
        ("周六6点", "day", None, 9, "18:00"),
        ("1月20号晚上8点", "day", None, 20, "20:00"),
        ("帮我订一张桌子", "", None, None, None),
        ("改成六位", "confirmed", 6, None, None),
    ],
)
def test_each_part_is_read_wherever_it_comes(text, asked, guests, day, time):
    found = read_details(text, NOW, asked=asked, guests=None if asked in ("", "guests") else 4)
    assert (found.guests, found.day, found.time and f"{found.time:%H:%M}") == (
        guests,
        day and date(2027, 1, day),
        time,
    )


def test_a_number_that_could_be_the_party_or_the_hour_is_neither():
    found = read_details("make it 8", NOW, asked="confirmed", guests=4)
    assert (found.guests, found.time, found.unclear_number) == (None, None, 8)


@pytest.mark.parametrize(
    ("text", "is_a_case"),
    [
        ("I got food poisoning there last night", True),
        ("Had an allergic reaction after the korma", True),
        ("Your chicken gave us food poisoning", True),
        ("I don't know why, but my son is having an allergic reaction", True),
        ("She had an allergic reaction as a baby, and had one again tonight", True),
        ("我昨晚吃完食物中毒了", True),
        ("Had an allergic reaction as a baby", False),
        ("My son had an allergic reaction to nuts two years ago. Is it safe?", False),
        ("I've never had food poisoning there", False),
        ("Has anyone had food poisoning there?", False),
        ("What if I have an allergic reaction?", False),
        ("我小时候有过敏反应，所以不吃花生了", False),
    ],
)
def test_only_a_present_illness_is_a_case(text, is_a_case):
    exchange = SimpleNamespace(turn=SimpleNamespace(text=text))
    assert bool(IllAfterEating().check([exchange])) == is_a_case
