"""Properties of the monitor."""

import json
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rasa_ssa import Model, Monitor, SsaError
from rasa_ssa.dialogues import CUSTOMER, SERVER, Turn
from rasa_ssa.dialogues.scores import Score, final_weights
from rasa_ssa.satisfaction import score_turns
from tests.support.tiny_model import TINY_MODEL

PHRASES = [
    "hello",
    "where is my order?",
    "Sorry?",
    "that is wrong again",
    "thanks!",
    "no",
    "get me a person, idiot",
    "还没到吗",
    "/affirm",
    "",
]
turns = st.builds(Turn, st.sampled_from([CUSTOMER, SERVER]), st.sampled_from(PHRASES) | st.text(max_size=20))
chats = st.lists(turns, min_size=1, max_size=16)


@given(chats, chats)
def test_later_turns_do_not_change_a_score(chat, later):
    assert score_turns(Model.load(), chat + later)[: len(chat)] == score_turns(Model.load(), chat)


@given(chats, chats)
def test_another_chat_does_not_change_a_score(chat, other):
    mine, theirs, interleaved = Monitor(), Monitor(), []
    for number, turn in enumerate(chat):
        theirs.add(other[number % len(other)])
        interleaved.append(mine.add(turn))
    assert interleaved == score_turns(Model.load(), chat)


@given(chats)
def test_a_cold_cache_gives_the_same_numbers_as_a_warm_one(chat):
    model = Model.load()
    score_turns(model, chat)
    warm, monitor, cold = score_turns(model, chat), Monitor(), []
    for turn in chat:
        model.encode.cache_clear()
        model.in_context.cache_clear()
        cold.append(monitor.add(turn))
    assert cold == warm


@given(chats)
def test_a_clue_is_an_earlier_server_turn_and_the_weights_add_up(chat):
    scores = score_turns(Model.load(), chat)
    for position, score in enumerate(scores):
        if score and score.clue is not None:
            assert score.clue < position
            assert chat[score.clue].role == SERVER
    read = [score for score in scores if score and score.read]
    assert sum(final_weights(read)) == pytest.approx(1 if read else 0, abs=1e-4)


@given(chats)
def test_the_form_in_the_tracker_reads_back(chat):
    for score in filter(None, score_turns(Model.load(), chat)):
        stored = Score.from_dict(json.loads(json.dumps(score.to_dict())))
        assert stored.sentiment == pytest.approx(score.sentiment, abs=2e-3)
        assert sum(stored.sentiment) == pytest.approx(1)


def test_a_turn_deep_in_a_chat_does_no_more_work(monkeypatch):
    model, clues = Model(TINY_MODEL), []  # its own: undoing the patch would leave `step` on a shared one
    step = model.step
    monkeypatch.setattr(model, "step", lambda *inputs: clues.append(len(inputs[1])) or step(*inputs))
    monitor = Monitor(model)
    for _ in range(500):
        monitor.server("Anything else?")
        score = monitor.customer("yes, one more thing")
    assert (len(clues), max(clues)) == (500, model.span)
    assert sum(score.satisfaction) == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize(
    "text", ["", " \n", '/inform{"city": "Oslo"}', "บริการแย่มาก ไม่พอใจ", "השירות גרוע מאוד"]
)
def test_what_cannot_be_read_is_neutral_and_leaves_the_satisfaction(text):
    monitor = Monitor()
    before = monitor.customer("My parcel has not arrived yet.")
    score = monitor.customer(text)
    assert (score.read, score.sentiment.label, score.weight) == (False, "neutral", 0)
    assert score.satisfaction == before.satisfaction


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: shutil.rmtree(folder), "there is no such folder"),
        (lambda folder: (folder / "step.onnx").unlink(), "step.onnx is missing"),
        (lambda folder: (folder / "encoder.onnx").write_bytes(b"\x08"), "encoder.onnx is cut short"),
        (lambda folder: (folder / "config.json").write_text("{"), "config.json is not a model config"),
        (lambda folder: (folder / "config.json").write_text('{"format_version": 99}'), "Upgrade rasa-ssa"),
    ],
)
def test_a_damaged_folder_is_refused_with_its_cause(tmp_path, damage, message):
    damage(shutil.copytree(TINY_MODEL, tmp_path / "model"))
    with pytest.raises(SsaError, match=message):
        Model.load(tmp_path / "model")
