"""Labels that are made on the desk, as `train` reads them."""

import pytest

from rasa_ssa.desk.cases.edits import Cause, Refused
from rasa_ssa.desk.delivery import channels
from rasa_ssa.desk.store import schema
from rasa_ssa.desk.store.chats.transcripts import Entry, Line
from rasa_ssa.dialogues.files import read_dialogues
from rasa_ssa.labelling.rubric import read_answer
from rasa_ssa.labelling.stored import save_labels, turns_to_label


def turns_of(store):
    return [turn for chat in read_dialogues([store.address]) for turn in chat.customer_turns]


def test_a_grade_is_kept_until_an_agent_corrects_it(store):
    store.escalate("ann", "this is useless", key="m1")
    [offered] = turns_to_label(store.database, "sam", 10)
    assert (offered["sender"], offered["key"], offered["turns"][-1]["text"]) == (
        "ann",
        "m1",
        "this is useless",
    )
    labels = read_answer({"grade": "8", "anger": True, "request": False}) | {"labelled_by": "sam"}
    save_labels(store.database, "ann", "m1", labels)
    assert turns_to_label(store.database, "sam", 10) == []
    [turn] = turns_of(store)
    assert (turn.sentiment, turn.grade, turn.labelled_by) == ("negative", 8, "sam")
    store.casework.correct("ann", "m1", "neutral")
    [turn] = turns_of(store)
    assert (turn.sentiment, turn.grade, turn.labelled_by) == ("neutral", None, "desk")
    with pytest.raises(Refused):
        save_labels(store.database, "bob", "m1", labels)


@pytest.mark.parametrize(
    ("reason", "labels"),
    [
        ("requested", (None, None, False)),
        ("strong_negative", ("neutral", False, None)),
        ("bot_loop", (None, None, None)),
    ],
)
def test_a_false_alarm_denies_what_its_rule_saw(open_store, tmp_path, reason, labels):
    store, route = open_store(tmp_path / "desk.db"), channels.Route(channels.PAGE)
    entry = Entry("ann", [Line(schema.CUSTOMER, "Lufthansa please", "m1")], route)
    store.lifecycle.escalate(entry, Cause(reason, "Why.", "m1", False), None)
    assert not turns_of(store)[0].is_labelled
    store.casework.mark_false_alarm("ann", 1, True)
    [turn] = turns_of(store)
    assert (turn.sentiment, turn.anger, turn.request) == labels
