"""`--encoder pretrained`, with a tiny model in the bundled one's place."""

from dataclasses import replace

import numpy as np
import pytest

pytest.importorskip("torch")

from rasa_ssa.dialogues import CUSTOMER, SERVER, Dialogue, Turn
from rasa_ssa.dialogues.files import read_dialogues
from rasa_ssa.satisfaction import Model, score_turns
from rasa_ssa.training.judging.thresholds import Contrast, Scored
from rasa_ssa.training.learners.adapting import Adapted, Reader


def ending_in(text):
    return Turn(CUSTOMER, "do you ship abroad"), Turn(SERVER, "one moment please"), Turn(CUSTOMER, text)


def last_scores(model):
    return [score_turns(model, ending_in(text))[-1] for text in ("blorp grank", "zeep floon")]


@pytest.fixture(scope="module")
def adapted(torch, run, write, make_chats, tmp_path_factory):
    out = tmp_path_factory.mktemp("out") / "model"
    result = run("train", write(make_chats(60, labelled=True)), "--out", out, "--budget", 5)
    assert result.exit_code == 0, result.output
    return Model(out), result.output


def test_it_learns_the_labels_and_carries_its_thresholds(adapted):
    model, printed = adapted
    worst, best = last_scores(model)
    assert (worst.sentiment.label, best.sentiment.label) == ("negative", "positive")
    assert (worst.satisfaction.label, best.satisfaction.label) == ("unsatisfied", "satisfied")
    assert model.config.thresholds["requested"] == 0.6 and "sustained_negative" in model.config.thresholds
    assert "20 upset and 40 calm chats, tuned for 5.0% false alarms" in printed


def test_anger_requests_and_the_encoder_stay_as_they_were_in_one_model(adapted, tiny_model):
    model, _ = adapted
    assert model.config.signals and model.config.causes
    for new, old in zip(last_scores(model), last_scores(tiny_model), strict=True):
        assert (new.anger, new.request) == pytest.approx((old.anger, old.request), abs=1e-6)
    assert model.config.checksums["encoder.onnx"] == tiny_model.config.checksums["encoder.onnx"]


def test_the_scores_that_are_judged_are_those_that_are_served(tiny_model, write, make_chats, tmp_path):
    reader = Reader(tiny_model.folder)
    model = Adapted(reader, list(read_dialogues([write(make_chats(24, labelled=True))])))
    model.config = replace(model.config, sentiment_offsets=(0.4, 0, -1), satisfaction_offsets=(0, 0.5, 1))
    model.save(tmp_path)
    unread = Turn(CUSTOMER, "/affirm")
    chat = Dialogue("", (unread, *ending_in("blorp grank"), unread, *ending_in("zeep floon")))
    judged = Contrast(Scored(chat, reader.reading(chat).scores), *model.predict([chat])).new(model.config)
    served = score_turns(Model(tmp_path), chat.turns)
    figures = [
        [(*one.sentiment, *one.satisfaction) for one in side if one] for side in (judged.scores, served)
    ]
    np.testing.assert_allclose(*figures, atol=1e-4)


def test_ratings_alone_move_satisfaction_and_sentiment(tiny_model, write, make_chats, tmp_path):
    Adapted(Reader(tiny_model.folder), list(read_dialogues([write(make_chats(90))]))).save(tmp_path)
    worst, best = last_scores(Model(tmp_path))
    assert worst.satisfaction.level + 0.2 < best.satisfaction.level
    assert worst.sentiment.negative > best.sentiment.negative + 0.1


def test_a_class_that_nobody_labelled_is_not_unlearned(tiny_model, write, make_chats, tmp_path):
    chats = [{**chat, "rating": None} for chat in make_chats(60, ratings=(1, 3), labelled=True)]
    Adapted(Reader(tiny_model.folder), list(read_dialogues([write(chats)]))).save(tmp_path)
    assert (
        last_scores(Model(tmp_path))[1].sentiment.positive > last_scores(tiny_model)[1].sentiment.positive / 2
    )
