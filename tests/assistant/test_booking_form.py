"""The reference assistant's form validation."""

from pathlib import Path

import pytest
from rasa_sdk import Tracker
from rasa_sdk.executor import CollectingDispatcher

from actions.booking import ValidateBookingForm
from rasa_ssa import Guide


@pytest.fixture(scope="module")
def guide(tmp_path_factory):
    path = tmp_path_factory.mktemp("guide") / "guide.db"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RASA_SSA_GUIDE_DB", str(path))
        yield Guide.build([Path(__file__).parents[2] / "reviews.csv"], path)


@pytest.mark.parametrize(
    ("slot", "asked", "text", "value", "reply"),
    [
        ("place", True, "safron door", "Saffron Door", None),
        ("place", True, "there", "Trattoria Nonna Lúcia", None),
        ("place", True, "Zzyzx Grill", None, "full name"),
        ("place", False, "book a table for 2 at Saffron Door tomorrow at 7pm", "Saffron Door", None),
        ("place", False, "book a table", None, None),
        ("guests", False, "a table for two at 7", 2, None),
        ("guests", False, "a table for 7pm", None, None),
        ("guests", True, "we are 12", 12, None),
        ("guests", True, "lots", None, "1 to 20"),
        ("time", True, "Friday at 7", "Friday at 7", None),
        ("time", True, "is it expensive?", None, "Nonna Lúcia"),
    ],
)
def test_answers_are_read_and_questions_are_answered(guide, slot, asked, text, value, reply):
    slot, dispatcher = f"booking_{slot}", CollectingDispatcher()
    slots = {
        "requested_slot": slot if asked else None,
        "guide_context": guide.ask("tell me about Nonna Lucia").context,
    }
    tracker = Tracker.from_dict({"sender_id": "test", "slots": slots})
    assert getattr(ValidateBookingForm(), f"validate_{slot}")(text, dispatcher, tracker, {}) == {slot: value}
    assert [reply in message["text"] for message in dispatcher.messages] == [True] * bool(reply)
