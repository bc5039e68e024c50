"""How the reference assistant reads a party, a day and a time, and a report of illness."""

from datetime import date, datetime, timedelta
from types import SimpleNamespace

import pytest

from actions.booking_details import read_details
from actions.booking_message import Message, is_agreement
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
        ("twenty-two of us on the fifteenth at seven forty five", "", 22, 15, "19:45"),
        ("the twenty first, eight fifteen", "day", None, 21, "20:15"),
        ("it's our first time, table for sixty", "", 60, None, None),
        ("first of all, four people", "guests", 4, None, None),
        ("the second place, for three", "", 3, None, None),
        ("our fifth visit, one thirty, for one", "", 1, None, "13:30"),
        ("the fourth friday in january", "day", None, 22, None),
        ("at 7:75", "time", None, None, None),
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
        ("4 or 5 people on saterday, between 7 and 8", "", 5, 9, "19:00"),
        ("2 grownups and 2 kids aged 3 and 5", "guests", 4, None, None),
        ("for 2 in an hour, my number is 07700 900123", "", 2, 6, "15:00"),
        ("book that one for 1/15", "", None, 15, None),
        ("the 15", "day", None, 15, None),
        ("last friday", "day", None, 1, None),
        ("Friday 16 January", "day", None, None, None),
        ("5.30pm if possible, otherwise 6", "time", None, None, "17:30"),
        ("I can't make it at 7, can we do 8?", "confirmed", None, None, "20:00"),
        ("we will now be six", "confirmed", 6, None, None),
        ("my mum can't come", "confirmed", 3, None, None),
        ("my wife is vegetarian", "confirmed", None, None, None),
        ("we might be 10 mins late", "confirmed", None, None, None),
        ("禮拜五七點，五六個人", "", 6, 8, "19:00"),
        ("晚一点", "confirmed", None, None, None),
        ("我想订明晚七点半，四个人", "", 4, 7, "19:30"),
        ("两个大人三个小孩", "guests", 5, None, None),
        ("下周五中午十二点", "day", None, 15, "12:00"),
        ("周六6点", "day", None, 9, "18:00"),
        ("1月20号晚上8点", "day", None, 20, "20:00"),
        ("帮我订一张桌子", "", None, None, None),
        ("改成六位", "confirmed", 6, None, None),
        ("ten past eight", "time", None, None, "20:10"),
        ("twenty five to 7", "time", None, None, "18:35"),
        ("5 to 6 people", "guests", 6, None, None),
        ("6.45pm - 9pm", "time", None, None, "18:45"),
        ("at 6, our train is at 9.15", "time", None, None, "18:00"),
        ("7pm, we need to leave by 9", "time", None, None, "19:00"),
        ("the third Friday in January", "day", None, 15, None),
        ("3 + 2 kids", "guests", 5, None, None),
        ("four plus grandad", "guests", 5, None, None),
        ("I'm on my own", "guests", 1, None, None),
        ("sorry, Priya can't come", "confirmed", 3, None, None),
        ("my husband says it's too far", "confirmed", None, None, None),
        ("我和我父母，差十分七点", "guests", 3, None, "18:50"),
        ("10 to 12", "guests", 12, None, None),
        ("between 6 and 8 people", "guests", 8, None, None),
        ("party size 3, in a fortnight, 7,30", "", 3, 20, "19:30"),
        ("could you squeeze 2 in tonight?", "", 2, 6, None),
        ("from 7 to 9", "time", None, None, "19:00"),
        ("7, no 8", "time", None, None, "20:00"),
        ("7 is too early, 8.30 please", "confirmed", None, None, "20:30"),
        ("add my brother and his wife", "confirmed", 6, None, None),
        ("minus one", "confirmed", 3, None, None),
        ("我老婆不来了", "confirmed", 3, None, None),
        ("第二家", "place", None, None, None),
        ("八点十分", "time", None, None, "20:10"),
        ("Good morning, a table for 2 at 8", "", 2, None, "20:00"),
        ("morning, at 8", "time", None, None, "08:00"),
        ("早上好，订明天八点", "", None, 7, "20:00"),
        ("帮我订一下周六", "", None, 9, None),
        ("帮我订一下下周六", "", None, 16, None),
        ("周一下午三点", "day", None, 11, "15:00"),
        ("my aunt's joining us", "confirmed", 5, None, None),
        ("two have pulled out", "confirmed", 2, None, None),
        ("Friday's no good, Sunday", "confirmed", None, 10, None),
        ("on the 23rd, for my mum's 60th", "day", None, 23, None),
        ("3 of us are vegan", "confirmed", None, None, None),
        ("3 of us are coming", "confirmed", 3, None, None),
        ("one of the children needs a booster", "confirmed", None, None, None),
        ("six of us, possibly seven", "guests", 7, None, None),
        ("my daughter is 6", "time", None, None, None),
        ("we have a code for 15% off", "time", None, None, None),
    ],
)
def test_each_part_is_read_wherever_it_comes(text, asked, guests, day, time):
    found = read_details(text, NOW, asked=asked, guests=None if asked in ("", "guests") else 4)
    assert (found.guests, found.day, found.time and f"{found.time:%H:%M}") == (
        guests,
        day and date(2027, 1, day),
        time,
    )


@pytest.mark.parametrize(
    ("text", "minutes"),
    [("an hour later", 60), ("push it back 30 mins", 30), ("the day before", -1440), ("提前半小时", -30)],
)
def test_a_booking_can_be_moved_by_an_amount(text, minutes):
    assert read_details(text, NOW, asked="confirmed", guests=4).shift == timedelta(minutes=minutes)


@pytest.mark.parametrize(
    ("text", "statement"),
    [
        ("4 of us, is it noisy?", "4 of us,"),
        ("can I bring my dog on Friday?", ""),
        ("do I need to book?", ""),
        ("what about parking?", ""),
        ("what about Friday?", "what about Friday?"),
        ("how's Monday?", "how's Monday?"),
        ("how's the naan?", ""),
        ("is it ok if we are 6", "is it ok if we are 6"),
        ("could we make it Sunday, say one o'clock?", "could we make it Sunday, say one o'clock?"),
        ("吵不吵？改成五位", "改成五位"),
    ],
)
def test_a_question_is_kept_apart_from_what_is_said_of_the_booking(text, statement):
    assert Message.split(text).statement == statement


def test_only_a_plain_yes_is_one():
    assert all(map(is_agreement, ["Yes, do", "sounds good thanks", "fine by me", "👍", "好的谢谢"]))
    assert all(map(is_agreement, ["That is quite correct", "yh that's the one", "fab", "那好，就这么定了"]))
    assert not any(
        map(
            is_agreement,
            [
                "ok?",
                "yes but later",
                "not good",
                "ok book Pizza Hut",
                "thanks",
                "not quite right",
                "好贵",
                "不对",
                "",
            ],
        )
    )


@pytest.mark.parametrize(
    ("text", "has_booking", "intent"),
    [
        ("hiya, 4 people tomorrow at 7", False, "book_table"),
        ("somewhere quiet for 2 on Friday", False, "guess"),
        ("we went yesterday at 7 with 4 people", True, "guess"),
        ("top 3 places on a Friday", False, "guess"),
        ("do I need to book?", False, "ask_guide"),
        ("sorry, Saturday", True, "change_booking"),
        ("book another table for Saturday", True, "book_table"),
        ("don't cancel", True, "check_booking"),
        ("帮我取消预订", True, "cancel"),
        ("可以预定位子吗", False, "book_table"),
        ("any chance of a table?", False, "book_table"),
        ("明天还有没有位置", False, "book_table"),
        ("有停车位吗", False, "guess"),
        ("book us a cab for 7", False, "help"),
        ("book a table, we'll book a cab", False, "book_table"),
        ("great, see you on Friday", True, "guess"),
    ],
)
def test_nlus_guess_is_corrected_only_for_a_message_about_a_booking(text, has_booking, intent):
    assert Message.split(text).intent("guess", has_booking=has_booking, has_just_booked=has_booking) == intent


@pytest.mark.parametrize(
    ("text", "party", "expected"),
    [
        ("5 not 4", 4, (5, None, None)),
        ("not 7, 6", 4, (None, 18, None)),
        ("6 instead of 7", 7, (None, None, 6)),
    ],
)
def test_the_number_that_is_replaced_says_which_part_is_meant(text, party, expected):
    found = read_details(text, NOW, asked="confirmed", guests=party, hour=19)
    assert (found.guests, found.time and found.time.hour, found.unclear_number) == expected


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
        ("We were all sick after eating there", True),
        ("The oysters made my wife ill", True),
        ("His lips are swelling", True),
        ("I'm sick of waiting after dinner", False),
        ("I get an allergic reaction to prawns", False),
        ("I heard somebody had food poisoning there", False),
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
