"""Themes and the comparison of two periods, with a stand-in model whose vectors count words."""

import itertools
import json
import zlib
from datetime import datetime, timezone
from types import SimpleNamespace

import numpy as np
import pytest

from rasa_ssa.reports.sections import themes as themes_module
from rasa_ssa.reports.summary import summarise
from tests.reports.scored import CALM, UPSET, reply, says, scored_chat

MONDAY, DAY = 1706486400, 86_400  # 2024-01-29
REFUND = ["my refund never came", "my refund never arrived", "refund never came back"]
LOGIN = ["login page keeps crashing", "the login page keeps freezing"]
NAMES = ["alpha", "bravo", "charlie", "delta", "echo", "foxtrot"]


class WordCounts:
    blank_vector = np.zeros(512)

    def read(self, text, role):
        places = [zlib.crc32(word.encode()) % 512 for word in text.lower().split()]
        return None if "ᚠ" in text else SimpleNamespace(vector=np.bincount(places, minlength=512) / 1.0)


def chat(text, mood=UPSET, *, day=0, response="utter_policy", after=()):
    asked = says(CALM, f"hello {NAMES[day % 6]}", timestamp=MONDAY + day * DAY, intent="greet")
    return scored_chat(asked, reply(response), says(mood, text), *after)


def report_on(chats, **options):
    return summarise(chats, origin="", theme_model=WordCounts(), **options)


def test_alike_messages_make_one_theme_named_by_one_of_them():
    chats = [chat(text, day=day) for day in range(3) for text in REFUND]
    chats += [chat(text, day=day, response="utter_login") for day in (2, 3) for text in LOGIN]
    chats += [chat("something quite apart"), chat("ᚠᚢᚦ"), chat("my refund came", CALM)]
    unhappy = report_on(chats)["themes"]["unhappy"]
    refund, login = unhappy["rows"]
    assert (unhappy["messages"], refund["chats"], login["chats"]) == (15, 9, 4)
    assert refund["name"] in REFUND and login["name"] in LOGIN
    assert "login" in login["keywords"] and "refund" not in login["keywords"]
    assert login["response"] == {"name": "utter_login", "times": 4}
    assert sorted(example["text"] for example in refund["examples"]) == sorted(REFUND)
    assert [share for share in login["trend"] if share is not None] == [0, 0, 0.4, 1]


def test_a_complaint_with_no_topic_counts_under_what_the_customer_had_asked_about():
    def complaining(request, complaint):
        answer = says(CALM, "Priya"), reply()
        return scored_chat(says(CALM, request), reply(), *answer, says(UPSET, complaint))

    complaints = ["This is useless!", "That's not what I asked", "???", "答非所问", "Oh, brilliant."]
    chats = [complaining(REFUND[0], text) for text in complaints] + 3 * [complaining(LOGIN[0], complaints[0])]
    unhappy = report_on([*chats, *3 * [scored_chat(says(UPSET, "You are useless"))]])["themes"]["unhappy"]
    assert [(row["name"], row["chats"]) for row in unhappy["rows"]] == [(REFUND[0], 5), (LOGIN[0], 3)]
    (example,) = unhappy["rows"][1]["examples"]
    assert (unhappy["messages"], example["asked"], example["text"]) == (11, LOGIN[0], complaints[0])


def test_messages_with_nothing_in_common_make_no_theme():
    rare = ["".join(letters) for letters in itertools.permutations("qxzj")]
    chats = [chat(text) for text in (*rare, *REFUND, *REFUND)]
    assert [row["chats"] for row in report_on(chats)["themes"]["unhappy"]["rows"]] == [6]


def test_one_customer_who_repeats_themselves_is_no_theme():
    again = [turn for _ in range(9) for turn in (reply(), says(UPSET, REFUND[0]))]
    assert report_on([chat(REFUND[0], after=again)])["themes"]["unhappy"] == {"messages": 10, "rows": []}


def test_messages_beyond_the_sample_still_count(monkeypatch):
    monkeypatch.setattr(themes_module, "_SAMPLED", 2)
    chats = [chat(text) for text in (*2 * [REFUND[0], LOGIN[0]], *REFUND, *LOGIN, "something quite apart")]
    assert [row["chats"] for row in report_on(chats)["themes"]["unhappy"]["rows"]] == [5, 4]


@pytest.mark.parametrize(
    ("text", "answer", "counts"),
    [
        ("do you sell gift cards", reply("utter_default", "Hm."), True),
        ("do you sell gift cards", reply(None, "Sorry, I didn't understand that."), True),
        ("do you sell gift cards", reply("utter_gift_cards", "Yes."), False),
        ("do you sell gift cards", reply(None, "Sorry, I didn't understand that.", tags=("agent",)), False),
        ("ok thanks", reply("utter_default", "Hm."), False),
        ("/gift_cards", reply("utter_default", "Hm."), False),
    ],
)
def test_a_message_is_unanswered_when_the_bot_did_not_understand_it(text, answer, counts):
    rows = report_on(3 * [chat(text, CALM, after=[answer])])["themes"]["unanswered"]["rows"]
    assert [row["name"] for row in rows] == ([text] if counts else [])


def fortnight():
    """The refund reply is mended on day 10. The login reply sours one in four throughout."""
    for day in range(14):
        for number in range(4):
            yield chat(*((REFUND[number % 3], UPSET) if day < 10 else ("good", CALM)), day=day)
            yield chat(
                *((LOGIN[0], UPSET) if number == 0 else ("fine", CALM)), day=day, response="utter_login"
            )


def test_the_comparison_shows_which_fix_worked():
    periods = report_on(fortnight(), compare_at=datetime(2024, 2, 8, tzinfo=timezone.utc))["periods"]
    rows = {row["name"]: row for row in periods["rows"]}
    assert (periods["split"], periods["chats"]) == ("2024-02-08 00:00", [80, 32])
    assert [rows["utter_policy"][key] for key in ("before", "after", "change")] == [
        (40, 40),
        (0, 16),
        "better",
    ]
    assert [rows[LOGIN[0]][key] for key in ("before", "after", "change")] == [(10, 80), (4, 32), None]
    assert rows["Chats predicted unsatisfied"]["change"] == "better"


def test_a_rise_is_worse_and_a_handful_of_chats_shows_nothing():
    def change(chats_a_side):
        chats = chats_a_side * [chat("fine", CALM), chat(REFUND[0], day=6)]
        return report_on(chats)["periods"]["rows"][0]["change"]

    assert (change(2), change(20)) == (None, "worse")


def test_without_times_or_with_one_side_empty_nothing_is_compared():
    assert report_on([scored_chat(says(UPSET))])["periods"] is None
    periods = report_on(fortnight(), compare_at=datetime(2030, 1, 1, tzinfo=timezone.utc))["periods"]
    assert (periods["chats"], periods["rows"]) == ([112, 0], [])


def test_no_part_of_a_report_holds_personal_data():
    private = ["4111 1111 1111 1111", "jo@example.org", "7911 123456", "hunter22"]
    turns = [
        says(CALM, "My card is 4111 1111 1111 1111", intent="pay", timestamp=MONDAY),
        reply(None, "We wrote to jo@example.org."),
        says(UPSET, "Useless! Ring +44 7911 123456"),
        reply(None, "What is your password?"),
        says(UPSET, "hunter22"),
        reply("utter_default"),
    ]
    masked, plain = (json.dumps(report_on(3 * [scored_chat(*turns)], mask=mask)) for mask in (True, False))
    assert [text for text in private if text in plain] == private
    assert [text for text in private if text in masked] == []
