import random

import pytest

from rasa_ssa.reports.sections.estimates import Tally, estimates
from rasa_ssa.reports.summary import summarise
from tests.reports.scored import CALM, UNEASY, UPSET, reply, says, scored_chat


def answered(responses, count, soured, before=CALM, **fields):
    replies = [reply(name) for name in responses.split()]
    return [
        scored_chat(says(before, **fields), *replies, says(UPSET if number < soured else CALM))
        for number in range(count)
    ]


def ranked(chats, kind="responses"):
    rows = summarise(chats, origin="")["ranking"][kind]["rows"]
    return {row["name"] or row["text"]: row for row in rows}


def culprits(rows):
    return [name for name, row in rows.items() if row["clear"]]


ORDINARY = answered("utter_a", 300, 15) + answered("utter_b", 300, 15)


def test_a_planted_response_beats_a_frequent_one_and_a_rare_unlucky_one():
    planted = answered("utter_planted", 40, 24, intent="refund")
    chats = (
        ORDINARY
        + answered("utter_frequent", 900, 45, intent="greet")
        + answered("utter_rare", 3, 1)
        + planted
    )
    rows = ranked(chats)
    name, top = next(iter(rows.items()))
    assert (name, top["soured"], top["calm"], culprits(rows)) == ("utter_planted", 24, 40, ["utter_planted"])
    assert top["usual"] < top["low"] < top["rate"] < 24 / 40 < top["high"]
    assert rows["utter_rare"]["rate"] < 1 / 4
    assert culprits(ranked(chats, "intents")) == ["refund"]


def test_an_apology_is_not_blamed_for_customers_who_were_already_unhappy():
    rows = ranked(ORDINARY + answered("utter_sorry", 200, 190, UPSET) + answered("utter_sorry", 20, 1))
    sorry = rows["utter_sorry"]
    assert (sorry["sent"], sorry["already_unhappy"], sorry["soured"], culprits(rows)) == (220, 200, 1, [])


def test_uneasy_customers_are_compared_with_uneasy_ones():
    uneasy = answered("utter_wait", 100, 40, UNEASY) + answered("utter_a", 50, 20, UNEASY)
    assert culprits(ranked(ORDINARY + uneasy + answered("utter_b", 50, 20, UNEASY))) == []


def test_a_response_cannot_hide_by_being_the_only_one_that_uneasy_customers_get():
    assert culprits(ranked(ORDINARY + answered("utter_planted", 40, 38, UNEASY))) == ["utter_planted"]


def test_a_response_is_not_blamed_for_the_company_it_keeps():
    shared = answered("utter_planted utter_more", 60, 50) + answered("utter_worse utter_more", 40, 38)
    rows = ranked(ORDINARY + shared + answered("utter_a utter_more", 100, 5))
    assert (culprits(rows), rows["utter_more"]["soured"]) == (["utter_planted", "utter_worse"], 5)


def test_one_customer_in_a_loop_is_one_piece_of_evidence():
    loop = scored_chat(*[says(CALM), reply("utter_a"), says(UPSET), reply("utter_b")] * 30)
    assert ranked([*ORDINARY, loop])["utter_a"]["soured"] == 16


def test_buttons_count_as_calm_but_leaving_and_a_persons_words_do_not_count():
    endings = [
        [says(CALM, "/affirm", read=False)],
        [says(CALM, "Grüß Gott", read=False)],
        [],
        [reply(tags=("agent",)), says(UPSET)],
        [says(CALM, sentiment="negative")],
    ]
    row = ranked([scored_chat(says(CALM), reply("utter_menu"), *end) for end in endings * 3])["utter_menu"]
    assert (row["sent"], row["calm"], row["soured"], row["ended"]) == (12, 6, 3, 3)


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("Order A{number}X can't be  changed{dots}", "can't be"),
        ("订单{number}无法修改{dots}", "无法修改"),
        ("Dear {name}, thanks for waiting. We do not give refunds.", "We do not give refunds."),
    ],
)
def test_replies_without_names_are_grouped_by_their_wording(template, expected):
    texts = [template.format(number=n, dots="." * (n % 3), name="o" * n) for n in range(20)]
    rows = ranked(ORDINARY + [scored_chat(says(CALM), reply(text=text), says(UPSET)) for text in texts])
    (text,) = culprits(rows)
    assert (expected in text, rows[text]["soured"]) == (True, 20)


def test_among_equally_good_responses_chance_rarely_makes_a_culprit():
    dice, alarms = random.Random(0), 0
    for _ in range(100):
        sizes = [dice.choice((3, 10, 30, 100)) for _ in range(40)]
        soured = [sum(dice.random() < 0.1 for _ in range(size)) for size in sizes]
        others = [sum(sizes) - size for size in sizes]
        tallies = [
            Tally(size, count, (sum(soured) - count) / rest, rest)
            for size, count, rest in zip(sizes, soured, others, strict=True)
        ]
        alarms += any(estimate.clear for estimate in estimates(tallies))
    assert alarms <= 5
