"""The manual's examples of JSON and CSV."""

import json

import pytest

from rasa_ssa import Monitor
from rasa_ssa.dialogues.files import read_dialogues
from tests.support.manual import ROOT, blocks

DOCS = ROOT / "docs"


def json_block(page, containing):
    (block,) = (block for block in blocks("json", pages=[DOCS / page]) if containing in block.text)
    return block.text


def test_the_example_files_are_read(tmp_path):
    page = [DOCS / "dialogues.md"]
    *tables, ratings = (block.text for block in blocks("csv", pages=page))
    lines = [line for block in blocks("json", pages=page) for line in block.text.splitlines()]
    assert tables and lines
    for suffix, examples in ((".jsonl", lines), (".csv", tables)):
        for number, example in enumerate(examples):
            (path := tmp_path / f"{number}{suffix}").write_text(example, encoding="utf-8")
            (chat,) = read_dialogues([path])
            assert chat.customer_turns and all(turn.text in example for turn in chat.turns)
    (tmp_path / "ratings.csv").write_text(ratings, encoding="utf-8")
    (chat,) = read_dialogues([tmp_path / "0.csv", tmp_path / "ratings.csv"])
    assert chat.satisfaction == "unsatisfied"


def test_the_example_score_has_the_fields_of_a_real_one():
    shown = json.loads("{" + json_block("rasa.md", '"ssa"') + "}")["ssa"]
    assert shown.keys() == Monitor().customer("Hello").to_dict().keys()


def test_rasa_accepts_the_hand_back_and_a_later_fallback_does_not_undo_it():
    pytest.importorskip("rasa")
    import jsonschema
    from rasa.shared.core.events import (
        ActionExecuted,
        ConversationPaused,
        Event,
        UserUtteranceReverted,
        UserUttered,
    )
    from rasa.shared.core.trackers import DialogueStateTracker
    from rasa.shared.utils.schemas.events import EVENTS_SCHEMA

    posted = json.loads(json_block("escalation.md", '"resume"'))
    jsonschema.validate(posted, EVENTS_SCHEMA)  # as Rasa's route does
    listen = ActionExecuted("action_listen")
    handoff = [
        listen,
        UserUttered("A person!"),
        ActionExecuted("action_ticket"),
        ConversationPaused(),
        listen,
    ]
    tracker = DialogueStateTracker.from_events("ada", handoff)
    assert tracker.is_paused()
    for event in map(Event.from_parameters, posted):
        tracker.update(event)
    assert not tracker.is_paused() and tracker.latest_action_name == "action_listen"
    for event in (UserUttered("Blorp"), ActionExecuted("action_default_fallback"), UserUtteranceReverted()):
        tracker.update(event)
    assert not tracker.is_paused()
