"""`--encoder pretrained`, with a tiny model in the bundled one's place."""

import random
from dataclasses import replace

import numpy as np
import pytest

pytest.importorskip("torch")

from rasa_ssa.dialogues import CUSTOMER, SERVER, Dialogue, Turn
from rasa_ssa.dialogues.files import read_dialogues
from rasa_ssa.dialogues.scores import Score
from rasa_ssa.reports.scoring import score_dialogues
from rasa_ssa.satisfaction import Model, score_turns
from rasa_ssa.training.judging.thresholds import Scored, ScoredByBoth
from rasa_ssa.training.learners.adapting import Adapted, FeatureModel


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
    assert not model.config.bundled_escalation and worst.bundled is None
    assert "20 upset and 40 calm chats, tuned for 5.0% false alarms" in printed


def test_anger_requests_and_the_encoder_stay_as_they_were_in_one_model(adapted, tiny_model):
    model, _ = adapted
    assert model.config.signals and model.config.causes
    for new, old in zip(last_scores(model), last_scores(tiny_model), strict=True):
        assert (new.anger, new.request) == pytest.approx((old.anger, old.request), abs=1e-6)
    assert model.config.checksums["encoder.onnx"] == tiny_model.config.checksums["encoder.onnx"]


def test_the_scores_that_are_judged_are_those_that_are_served(tiny_model, write, make_chats, tmp_path):
    base = FeatureModel(tiny_model.folder)
    model = Adapted(base, list(read_dialogues([write(make_chats(24, labelled=True))])))
    model.config = replace(model.config, sentiment_offsets=(0.4, 0, -1), satisfaction_offsets=(0, 0.5, 1))
    model.save(tmp_path)
    unread = Turn(CUSTOMER, "/affirm")
    chat = Dialogue("", (unread, *ending_in("blorp grank"), unread, *ending_in("zeep floon")))
    judged = ScoredByBoth(Scored(chat, base.reading(chat).scores), *model.predict([chat])).new(model.config)
    served = score_turns(Model(tmp_path), chat.turns)
    figures = [
        [(*one.sentiment, *one.satisfaction) for one in side if one] for side in (judged.scores, served)
    ]
    np.testing.assert_allclose(*figures, atol=1e-4)


@pytest.mark.parametrize("encoder", ["pretrained", "words"])
def test_a_model_that_is_not_shown_to_escalate_better_escalates_exactly_as_the_bundled_one(
    run, write, make_chats, tiny_model, tmp_path, encoder
):
    result = run("train", write(make_chats(24, labelled=True)), "--out", tmp_path / "m", "--encoder", encoder)
    assert "leaves that to the bundled one" in result.output
    dice, texts = random.Random(0), ["blorp grank", "bad", "useless", "thanks", "/affirm", "no", "a human"]
    chats = [
        Dialogue("", tuple(turn for text in dice.choices(texts, k=5) for turn in ending_in(text)[1:]))
        for _ in range(30)
    ]
    new, old = (list(score_dialogues(chats, model)) for model in (Model(tmp_path / "m"), tiny_model))
    assert [chat.escalations for chat in new] == [chat.escalations for chat in old]
    assert len({one.reason for chat in old for one in chat.escalations if one}) > 2
    for ours, theirs in zip(new, old, strict=True):
        for score, bundled in zip(ours.scores[1::2], theirs.scores[1::2], strict=True):
            stored = Score.from_dict(score.to_dict())
            np.testing.assert_allclose(stored.for_escalation, bundled.for_escalation, atol=2e-3)
    assert last_scores(Model(tmp_path / "m"))[0].sentiment.label == "negative"


@pytest.mark.parametrize("signal", ["anger", "request"])
@pytest.mark.parametrize(
    ("mark", "outcome"),
    [
        (lambda number, text: text == "blorp grank", "They were learned"),
        (lambda number, text: number % 7 == 0, "no clear gain"),
        (lambda number, text: False, "Learning takes 5 chats"),
    ],
)
def test_marks_are_learned_only_if_they_help_on_held_out_chats(
    write, make_chats, tiny_model, tmp_path, signal, mark, outcome
):
    chats = make_chats(60)
    for number, chat in enumerate(chats):
        for turn in chat["turns"][::2]:
            turn[signal] = mark(number, turn["text"])
    model = Adapted(FeatureModel(tiny_model.folder), [])
    (lesson,) = model.learn_signals(list(read_dialogues([write(chats)])))
    model.save(tmp_path)
    jargon, calm, known = (
        getattr(score_turns(Model(tmp_path), ending_in(text))[-1], signal)
        for text in ("blorp grank", "zeep floon", "useless, get me a human")
    )
    assert outcome in lesson.summary
    assert (jargon > 0.6) == lesson.learned and calm < 0.3 and known > 0.6


def test_ratings_alone_move_satisfaction_and_sentiment(tiny_model, write, make_chats, tmp_path):
    Adapted(FeatureModel(tiny_model.folder), list(read_dialogues([write(make_chats(90))]))).save(tmp_path)
    worst, best = last_scores(Model(tmp_path))
    assert worst.satisfaction.level + 0.2 < best.satisfaction.level
    assert worst.sentiment.negative > best.sentiment.negative + 0.1


def test_a_class_that_nobody_labelled_is_not_unlearned(tiny_model, write, make_chats, tmp_path):
    chats = [{**chat, "rating": None} for chat in make_chats(60, ratings=(1, 3), labelled=True)]
    Adapted(FeatureModel(tiny_model.folder), list(read_dialogues([write(chats)]))).save(tmp_path)
    assert (
        last_scores(Model(tmp_path))[1].sentiment.positive > last_scores(tiny_model)[1].sentiment.positive / 2
    )
