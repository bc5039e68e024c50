"""The rules, on scores written out here, so that no model is involved."""

from dataclasses import dataclass

import pytest

from rasa_ssa.common.errors import SsaError
from rasa_ssa.dialogues import CUSTOMER, SERVER, Dialogue, Turn
from rasa_ssa.dialogues.scores import Satisfaction, Score, Sentiment
from rasa_ssa.escalation import Escalator, History, Rule
from rasa_ssa.reports.scoring import escalations

SORRY = "Sorry, I didn't understand that."


def said(text="", *, negative=0.0, positive=0.0, unsatisfied=0.2, satisfied=0.2, intent=None, **signals):
    sentiment = Sentiment(negative, 1 - negative - positive, positive)
    satisfaction = Satisfaction(unsatisfied, 1 - unsatisfied - satisfied, satisfied)
    return Turn(CUSTOMER, text, intent=intent), Score(sentiment, satisfaction, **signals)


def bot(text, response=None):
    return Turn(SERVER, text, response=response), None


def reasons(*entries, rules=None, **options):
    """The reason, or None, at each customer turn."""
    turns, scores = zip(*entries, strict=True)
    decisions = escalations(Dialogue("test", turns), scores, Escalator(rules, **options))
    return [decision and decision.reason for decision, score in zip(decisions, scores, strict=True) if score]


def test_one_unhappy_turn_is_not_enough_but_one_angry_turn_is():
    assert reasons(said(negative=0.99, anger=0.1), said()) == [None, None]
    assert reasons(said(negative=0.99, anger=0.99)) == ["strong_negative"]


def test_unhappy_turns_add_up_only_while_they_are_recent_and_the_last_is_one():
    unhappy = said(negative=0.99)
    assert reasons(unhappy, said(), unhappy) == [None, None, "sustained_negative"]
    assert not any(reasons(unhappy, *[said()] * 11, unhappy))
    assert not any(reasons(unhappy, unhappy, said(positive=1.0), rules={"sustained_negative": {"turns": 3}}))


def test_low_satisfaction_waits_some_turns_and_spares_a_customer_who_has_calmed_down():
    low = said(negative=0.5, unsatisfied=0.995, satisfied=0.0)
    rules = {"sustained_negative": False}
    assert reasons(low, low, low, rules=rules) == [None, None, "low_satisfaction"]
    assert not any(reasons(low, low, said(unsatisfied=0.995, satisfied=0.0), rules=rules))


def test_a_steep_fall_in_satisfaction_escalates():
    happy, fallen = said(unsatisfied=0.0, satisfied=1.0), said(negative=0.9, unsatisfied=1.0, satisfied=0.0)
    assert reasons(happy, fallen) == [None, "falling_satisfaction"]
    assert reasons(said(), fallen) == [None, None]


def test_a_person_is_requested_by_words_intent_or_payload():
    for entry in (said(request=0.99), said(intent="request_human"), said("/request_human", read=False)):
        assert reasons(entry) == ["requested"]
    assert reasons(said(intent="agent"), rules={"requested": {"intents": ["agent"]}}) == ["requested"]


@pytest.mark.parametrize(
    "reply",
    [bot(SORRY), bot("Could you rephrase?"), bot("抱歉，我没有听懂"), bot("Wie bitte?", "utter_default")],
)
def test_three_failures_to_understand_are_a_loop(reply):
    assert reasons(said("a"), reply, said("b"), reply, said("c"), reply, said("d")) == [
        None,
        None,
        None,
        "bot_loop",
    ]


def test_a_loop_is_over_once_the_bot_understands():
    failed = [said("a", intent="nlu_fallback"), bot(SORRY)] * 2
    assert reasons(*failed, said("b", intent="nlu_fallback"))[-1] == "bot_loop"
    assert reasons(*failed, said("b"), bot(SORRY), said("hours", intent="hours"))[-1] is None


def test_form_answers_that_nlu_calls_fallbacks_are_no_loop():
    entries = [
        entry
        for slot in ("name", "street", "city", "email")
        for entry in (said(slot, intent="nlu_fallback"), bot(f"And after {slot}?", f"utter_ask_{slot}"))
    ]
    assert not any(reasons(*entries))


def test_a_form_that_has_asked_three_times_still_gets_the_fourth_answer():
    asked = bot("For how many?", "utter_ask_guests")
    tries = [
        entry for text in ("some", "a few", "lots") for entry in (said(text, intent="nlu_fallback"), asked)
    ]
    assert reasons(*tries, said("2", intent="nlu_fallback"))[-1] is None
    assert reasons(*tries, said("I just told you", negative=0.6, intent="nlu_fallback"))[-1] == "bot_loop"


def test_the_same_reply_is_a_loop_only_when_it_is_unwelcome():
    def shopping(last):
        entries = [
            entry for item in ("milk", "eggs", "rye bread") for entry in (said(item), bot("Added. More?"))
        ]
        return reasons(*entries, last)[-1]

    assert shopping(said("tea")) is None
    assert shopping(said("that is not what I meant", negative=0.6)) == "bot_loop"


def test_the_same_question_with_the_same_answer_is_a_loop():
    def asking(*texts):
        return reasons(*(entry for text in texts for entry in (said(text), bot("See our website."))))[-1]

    assert asking("Where is my parcel?", "where is my parcel", "WHERE IS MY PARCEL?") == "bot_loop"
    assert asking("yes", "yes", "yes") is None
    assert asking(*(f"please cancel order number {number}" for number in (1041, 1042, 1043))) is None


def test_the_cooldown_holds_and_old_evidence_is_not_used_twice():
    angry, unhappy = said(negative=1.0, anger=1.0), said(negative=0.99)
    assert reasons(*[angry] * 4, cooldown=2) == ["strong_negative", None, None, "strong_negative"]
    assert reasons(*[unhappy] * 4, cooldown=0) == [None, "sustained_negative"] * 2


def test_a_hand_back_ends_the_cooldown():
    history, escalator = History(), Escalator()
    history.escalated()
    history.add(*said(request=1.0))
    assert (escalator.decide(history), escalator.is_asked_again(history)) == (None, True)
    history.handed_back()
    history.add(*said(request=1.0))
    assert (escalator.decide(history).reason, escalator.is_asked_again(history)) == ("requested", False)


@dataclass
class Mentions(Rule):
    reason = "mention"
    word: str

    def check(self, exchanges):
        if exchanges[-1].turn.text == "crash":
            raise RuntimeError
        return f"Says {self.word}." if self.word in exchanges[-1].turn.text else None


def test_a_users_rule_takes_settings_and_its_failure_spares_the_others():
    rules = {f"{__name__}.Mentions": {"word": "lawyer"}}
    assert reasons(said("hello"), said("my lawyer"), rules=rules) == [None, "mention"]
    assert reasons(said("crash", request=1.0), rules=rules) == ["requested"]


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"sustained_negativ": {}}, "Did you mean `sustained_negative`"),
        ({"requested": {"treshold": 0.4}}, "Did you mean `threshold`"),
        ({"requested": {"threshold": 80}}, "must be a number from 0 to 1"),
        ({"requested": {"intents": "agent"}}, "must be a list"),
        ({"requested": 0.5}, "expected settings"),
        ({"no.such.Rule": {}}, "cannot import it"),
        ({"json.JSONDecoder": {}}, "must be a subclass"),
        ({f"{__name__}.Mentions": {}}, "`word` is missing"),
    ],
)
def test_a_wrong_setting_names_its_cause(rules, message):
    with pytest.raises(SsaError, match=message):
        Escalator(rules)
