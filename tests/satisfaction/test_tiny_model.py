"""The tiny model has the opinions that the other tests rely on."""

import pytest

from rasa_ssa import Model, Monitor
from tests.support import tiny_model as tiny


def test_it_is_the_default_model_in_tests():
    assert Model.load().folder == tiny.TINY_MODEL


@pytest.mark.parametrize("text", ["{}", "Well, my order is {} as far as I can see from here. Can you look?"])
@pytest.mark.parametrize(
    ("words", "label", "angry", "asks"),
    [
        (tiny.ANGRY, "negative", True, False),
        (tiny.NEGATIVE, "negative", False, False),
        (tiny.POSITIVE, "positive", False, False),
        (tiny.REQUEST, "neutral", False, True),
        ((*tiny.NEUTRAL, tiny.APOLOGY, tiny.AFTER_AN_APOLOGY, "xyzzy"), "neutral", False, False),
    ],
)
def test_each_word_has_its_opinion(text, words, label, angry, asks):
    scores = [Monitor().customer(text.format(word)) for word in words]
    assert {(one.sentiment.label, one.anger > 0.6, one.request > 0.6) for one in scores} == {
        (label, angry, asks)
    }


@pytest.mark.parametrize(("reply", "label", "clue"), [("Sorry.", "negative", 1), ("More?", "neutral", None)])
def test_the_reply_before_a_message_counts(reply, label, clue):
    monitor = Monitor()
    monitor.customer("hello")
    monitor.server(reply)
    score = monitor.customer("no")
    assert (score.sentiment.label, score.clue) == (label, clue)


def test_satisfaction_follows_the_chat():
    monitor = Monitor()
    labels = [monitor.customer(text).satisfaction.label for text in ("hello", "bad", "bad", "great", "great")]
    assert (labels[0], labels[2], labels[4]) == ("met", "unsatisfied", "satisfied")
