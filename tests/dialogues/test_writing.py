import json

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from rasa_ssa.cli import main
from rasa_ssa.dialogues import Dialogue, Turn
from rasa_ssa.dialogues.files import read_dialogues
from rasa_ssa.dialogues.writing import write_dialogues
from rasa_ssa.tables.writing import inert, without_guards

LABELS = {"grade": 7, "anger": True, "request": False, "labelled_by": "Ann", "at_random": False}
CHATS = [
    Dialogue(
        "-100#1",
        (
            Turn("customer", '=SUM(1;+2) "两行",\n- <p>None</p>', intent="ask", timestamp=1706724000.25),
            Turn("server", "", response="utter_cards", timestamp=1706724001.0),
            Turn(
                "customer", "null", "negative", ("escalated",), escalation="bot_loop", slot="city", **LABELS
            ),
            Turn("server", "<p>Sam here</p>", tags=("agent",)),
        ),
        "unsatisfied",
    ),
    Dialogue("b", (Turn("customer", "'=great", "positive", grade=0),)),
]


@pytest.mark.parametrize("name", ["a.jsonl", "a.csv", "a.xlsx"])
def test_what_is_written_reads_back(tmp_path, name):
    assert write_dialogues(CHATS, tmp_path / name) == 2
    assert list(read_dialogues([tmp_path / name])) == CHATS


def test_two_chats_with_one_id_stay_two_in_a_table(tmp_path):
    write_dialogues(CHATS[1:] * 2, tmp_path / "a.csv")
    assert [chat.turns for chat in read_dialogues([tmp_path / "a.csv"])] == [CHATS[1].turns] * 2


@settings(derandomize=True)
@given(st.text("'=+-@;a \n\"", max_size=8).map(str.strip))
def test_a_guard_against_formulas_can_be_undone(text):
    assert without_guards(inert(text)) == text


def test_export_masks_unless_told_not_to_and_leaves_nothing_after_bad_input(tmp_path):
    source, out = tmp_path / "in.jsonl", tmp_path / "out.jsonl"
    record = json.dumps({"id": "jo@example.com", "turns": [{"role": "user", "text": "pin 4821"}]})

    def export(*options):
        return CliRunner().invoke(main, ["export", str(source), "--out", str(out), *options]).exit_code

    source.write_text(record + "\n{")
    assert export() == 1 and not out.exists()
    source.write_text(record)
    assert export() == 0 and "4821" not in out.read_text() and "jo@" not in out.read_text()
    (ratings := tmp_path / "ratings.csv").write_text("chat,rating\njo@example.com,1")
    assert [chat.satisfaction for chat in read_dialogues([out, ratings])] == ["unsatisfied"]
    assert export("--no-mask") == 0 and "pin 4821" in out.read_text()
