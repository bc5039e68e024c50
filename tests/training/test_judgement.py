"""The parts of training that decide something: the folds, the offsets, the thresholds and the verdict."""

import random
from dataclasses import replace

import numpy as np
import pytest

pytest.importorskip("torch")

import torch

from rasa_ssa.dialogues import CUSTOMER, SATISFACTIONS, Dialogue, Turn
from rasa_ssa.dialogues.scores import Satisfaction, Score, Sentiment
from rasa_ssa.escalation import Escalator
from rasa_ssa.reports.scoring import escalations
from rasa_ssa.satisfaction.folder import ModelConfig
from rasa_ssa.training.judging.calibration import offsets_for_f1
from rasa_ssa.training.judging.comparison import Comparison, Contest, compare
from rasa_ssa.training.judging.splits import for_judging_escalation, split
from rasa_ssa.training.judging.thresholds import Contrast, Escalations, Scored, with_thresholds
from rasa_ssa.training.judging.validation import Fitted, Logits, cross_validate

CONFIG = ModelConfig({}, {})


def rated(count):
    return [Dialogue(str(n), (Turn(CUSTOMER, f"order {n}"),), SATISFACTIONS[n % 3]) for n in range(count)]


def test_each_chat_is_judged_by_a_model_that_saw_no_copy_of_it_and_the_last_model_sees_all():
    class Remembering(Fitted):
        config = CONFIG

        def __init__(self, chats):
            self.seen = [chat.turns for chat in chats]

        def predict(self, chats):
            return [Logits([0], *torch.full((2, 1, 3), float(chat.turns in self.seen))) for chat in chats]

        def save(self, folder):
            raise NotImplementedError

    chats = [*rated(60), *(replace(chat, id=f"copy {chat.id}") for chat in rated(30))]
    splits = split(chats, None, turn_labels=True, seed=0)
    final, held_out = cross_validate(Remembering, splits)
    assert len(final.seen) == 90
    assert sorted(chat.id for chat, _ in held_out) == sorted(chat.id for chat in chats)
    assert not any(logits.sentiment.any() for _, logits in held_out)
    assert all({chat.satisfaction for chat in fold} == set(SATISFACTIONS) for fold in splits.folds)


@pytest.mark.parametrize(("chats", "sizes"), [(1000, [200] * 5), (2500, [500] * 2), (20_000, [1000])])
def test_of_many_chats_about_a_thousand_are_held_out(chats, sizes):
    assert [len(fold) for fold in split(rated(chats), None, turn_labels=True, seed=0).folds] == sizes


def test_offsets_undo_a_bias_and_leave_an_unseen_class_alone():
    torch.manual_seed(0)
    labels = torch.randint(2, (2000,))
    logits = 2 * torch.eye(3)[labels] + torch.randn(2000, 3) + torch.tensor([-2.0, 0, -9])
    assert offsets_for_f1(logits, labels) == pytest.approx((2, 0, 0), abs=0.4)


def contrasts(count, new, *, labelled=True, **labels):
    """Chats of two turns, half of them upset. `new` maps how bad a turn is to the new model's logit."""
    dice, chats = random.Random(0), []
    for number in range(count):
        upset = number % 2
        badness = dice.gauss(2 * upset, 1)
        turn = Turn(CUSTOMER, "words", ("neutral", "negative")[upset] if labelled else None, **labels)
        score = Score(
            Sentiment(*torch.tensor([badness + 1, 0, -9]).softmax(0).tolist()), Satisfaction(0, 1, 0)
        )
        logits = Logits(
            [0, 1], torch.tensor(2 * [[new(badness, upset), 0, -9.0]]), torch.tensor(2 * [[-9.0, 0, -9]])
        )
        chats.append(Contrast(Scored(Dialogue(str(number), (turn, turn)), [score, score]), logits))
    return chats


def judged(chats, budget=None):
    config, escalated = with_thresholds(CONFIG, chats, {}, budget)
    pairs = [(chat.new(config), chat.bundled) for chat in chats]
    new, bundled = (
        np.array([any(escalations(*chat, Escalator(thresholds=thresholds))) for chat in side])
        for side, thresholds in zip(zip(*pairs, strict=True), (config.thresholds, {}), strict=True)
    )
    return new, bundled, compare(pairs, escalated, same_budget=budget is None)


@pytest.mark.parametrize("count", [24, 200])
@pytest.mark.parametrize("new", [lambda bad, _: bad - 2.5, lambda bad, _: bad / 3, lambda bad, _: bad + 2])
def test_a_model_on_another_scale_escalates_as_the_bundled_one_did(count, new):
    new, bundled, comparison = judged(contrasts(count, new))
    assert bundled[1::2].mean() > 0.7
    assert new[1::2].mean() >= bundled[1::2].mean() - 0.09
    assert new[::2].mean() <= bundled[::2].mean() + 0.09
    assert ("Escalation: not enough data" in "\n".join(comparison.lines())) == (count == 24)


def test_a_budget_bounds_the_false_alarms():
    new, bundled, _ = judged(contrasts(200, lambda bad, _: bad), budget=0.02)
    assert new[::2].mean() <= 0.02 < bundled[::2].mean() and new[1::2].any()


@pytest.mark.parametrize(
    ("count", "new", "labels", "verdict"),
    [
        (200, lambda bad, upset: bad + 3 * upset - 2, {}, "negative turns and escalation. Use it."),
        (200, lambda bad, upset: bad - 1.5 * upset + 1, {}, "Keep using the bundled model."),
        (200, lambda bad, _: bad + 1, {}, "Neither model is clearly better"),
        (24, lambda _, upset: 6 * upset - 3, {}, "not enough data to compare escalations"),
        (12, lambda _, upset: 6 * upset - 3, {}, "not enough data to tell"),
        (200, lambda _, upset: 6 * upset - 3, {"labelled_by": "desk"}, "not enough data to tell"),
    ],
)
def test_the_verdict(count, new, labels, verdict):
    assert verdict in judged(contrasts(count, new, **labels))[2].verdict


def test_turns_chosen_as_hard_are_left_out_of_the_figures():
    comparison = judged(contrasts(24, lambda bad, _: bad, at_random=False))[2]
    assert comparison.contests == ()


def test_one_picked_calm_turn_does_not_make_a_calm_chat():
    calm, unknown = Turn(CUSTOMER, "fine", "neutral", at_random=True), Turn(CUSTOMER, "who knows")
    whole = (replace(calm, at_random=None), unknown, unknown)
    for turns, kept in (((calm, unknown, unknown), 0), ((calm, calm, unknown), 2), (whole, 1)):
        assert sum(turn.is_labelled for turn in for_judging_escalation(Dialogue("", turns)).turns) == kept


@pytest.mark.parametrize(
    ("new", "winner", "verdict"),
    [
        (0.3, "bundled", "and the bundled model is better at escalation."),
        (0.5, None, "But it escalated less well"),
    ],
)
def test_a_gain_on_turns_does_not_hide_a_loss_in_escalation(new, winner, verdict):
    contests = Contest("turns", 50, 0.8, 0.7, "new"), Contest("escalation", 50, new, 0.6, winner)
    said = Comparison(50, contests, Escalations(np.array([]), {})).verdict
    assert verdict in said and "Use it" not in said
