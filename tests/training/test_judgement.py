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
from rasa_ssa.labelling.fairness import for_judging_escalation
from rasa_ssa.reports.scoring import escalations
from rasa_ssa.satisfaction.folder import ModelConfig
from rasa_ssa.training.judging.calibration import offsets_for_f1
from rasa_ssa.training.judging.comparison import compare
from rasa_ssa.training.judging.splits import split
from rasa_ssa.training.judging.thresholds import Scored, ScoredByBoth, tune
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
        chats.append(ScoredByBoth(Scored(Dialogue(str(number), (turn, turn)), [score, score]), logits))
    return chats


def escalated(chats, config):
    """Whether each chat escalates when a model with this config is served."""
    rules = Escalator(thresholds=config.thresholds)
    scored = (chat.bundled if config.bundled_escalation else chat.new(config) for chat in chats)
    return np.array([any(escalations(*chat, rules)) for chat in scored])


def as_bundled(chats):
    return escalated(chats, replace(CONFIG, bundled_escalation=True))


@pytest.mark.parametrize("count", [24, 100, 240])
@pytest.mark.parametrize("new", [lambda bad, _: bad - 2, lambda bad, _: bad / 3, lambda bad, _: bad + 2])
def test_thresholds_make_a_model_on_another_scale_escalate_as_the_bundled_one_did(count, new):
    chats = contrasts(count, new)
    new, bundled = escalated(chats, tune(CONFIG, chats, {}, None).own), as_bundled(chats)
    assert bundled[1::2].mean() > 0.7
    assert new[1::2].mean() >= bundled[1::2].mean() - 0.09
    assert new[::2].mean() <= bundled[::2].mean()


@pytest.mark.parametrize("count", [100, 240])
@pytest.mark.parametrize("new", [lambda bad, _: bad, lambda bad, upset: bad / 2 + 3 * upset])
def test_a_budget_bounds_the_false_alarms_whichever_model_escalates(count, new):
    chats = contrasts(count, new)
    new = escalated(chats, compare(CONFIG, chats, {}, 0.04)[0])
    assert new[::2].mean() <= 0.04 < as_bundled(chats)[::2].mean() and new[1::2].any()


@pytest.mark.parametrize(
    ("count", "new", "labels", "verdict", "own"),
    [
        (200, lambda bad, upset: bad + 3 * upset - 2, {}, "negative turns and escalation. Use it.", True),
        (200, lambda bad, upset: bad - 1.5 * upset + 1, {}, "Keep using the bundled model.", False),
        (200, lambda bad, _: bad + 1, {}, "Neither model is clearly better", False),
        (24, lambda _, upset: 6 * upset - 3, {}, "Use it.", False),
        (12, lambda _, upset: 6 * upset - 3, {}, "not enough data to tell", False),
        (200, lambda _, upset: 6 * upset - 3, {"labelled_by": "desk"}, "not enough data to tell", False),
    ],
)
def test_the_verdict_and_that_escalation_changes_only_if_shown_better(count, new, labels, verdict, own):
    chats = contrasts(count, new, **labels)
    config, comparison = compare(CONFIG, chats, {}, None)
    assert verdict in comparison.verdict
    assert (escalated(chats, config) != as_bundled(chats)).any() == own == comparison.own_escalation
    assert ("leaves that to the bundled one" in "\n".join(comparison.lines())) != own


def test_a_model_that_sees_what_the_bundled_one_is_blind_to_escalates_though_few_chats_are_labelled():
    chats = contrasts(28, lambda _, upset: 6 * upset - 3)
    blind = [Score(Sentiment(0.1, 0.9, 0), Satisfaction(0, 1, 0))] * 2
    chats = [replace(chat, bundled=chat.bundled._replace(scores=blind)) for chat in chats]
    config, comparison = compare(CONFIG, chats, {}, None)
    assert escalated(chats, config).tolist() == 14 * [False, True]
    assert "Escalation: not enough data" in "\n".join(comparison.lines())


def test_turns_chosen_as_hard_are_left_out_of_the_figures():
    comparison = compare(CONFIG, contrasts(24, lambda bad, _: bad, at_random=False), {}, None)[1]
    assert comparison.contests == ()


def test_one_picked_calm_turn_does_not_make_a_calm_chat():
    calm, unknown = Turn(CUSTOMER, "fine", "neutral", at_random=True), Turn(CUSTOMER, "who knows")
    whole = (replace(calm, at_random=None), unknown, unknown)
    for turns, kept in (((calm, unknown, unknown), 0), ((calm, calm, unknown), 2), (whole, 1)):
        assert sum(turn.is_labelled for turn in for_judging_escalation(Dialogue("", turns)).turns) == kept
