"""The reference assistant's action, driven as the action server drives it."""

import asyncio

import pytest

pytest.importorskip("rasa_sdk")

from rasa_sdk import Tracker
from rasa_sdk.events import FollowupAction
from rasa_sdk.executor import CollectingDispatcher

from actions.guide import RestaurantGuide


@pytest.fixture
def send(demo_db, monkeypatch):
    monkeypatch.setenv("RASA_SSA_GUIDE_DB", str(demo_db))
    action, slots = RestaurantGuide(), {}

    def send_message(text, intent="ask_guide"):
        message = {"text": text, "intent": {"name": intent}}
        tracker = Tracker.from_dict({"sender_id": "a", "slots": slots, "latest_message": message})
        dispatcher = CollectingDispatcher()
        events = asyncio.run(action.run(dispatcher, tracker, {}))
        slots.update({event["name"]: event["value"] for event in events if event["event"] == "slot"})
        return dispatcher.messages[0] if dispatcher.messages else events

    return send_message


def test_a_follow_up_keeps_the_restaurant(send):
    assert "/5 from" in send("how is the food at Saffron Door?")["text"]
    assert "the service at Saffron Door" in send("and the service?")["text"]


def test_a_buttons_payload_resumes_the_question(send):
    button = send("how is the service at Lantern?")["buttons"][1]
    assert f"the service at {button['title']}" in send(button["payload"])["text"]


def test_a_bare_name_answers_the_question_back(send):
    assert "Which restaurant" in send("how is the food?")["text"]
    assert "the food at Kōji Counter" in send("koji", "nlu_fallback")["text"]


@pytest.mark.parametrize(
    "text",
    [
        "asdf qwer",
        "",
        "this is the worst service ever",
        "why is your service so slow?",
        "what is the weather?",
    ],
)
def test_other_text_goes_on_to_the_fallback(send, text):
    send("how is Saffron Door?")
    assert send(text, "nlu_fallback") == [FollowupAction("utter_default")]


def test_a_missing_database_costs_no_turn_and_is_found_later(send, demo_db, monkeypatch, caplog):
    monkeypatch.setenv("RASA_SSA_GUIDE_DB", str(demo_db.with_name("missing.db")))
    assert send("how is Saffron Door?")["text"].startswith("Sorry")
    assert "no such guide" in caplog.text
    monkeypatch.setenv("RASA_SSA_GUIDE_DB", str(demo_db))
    assert "overall" in send("how is Saffron Door?")["text"]
