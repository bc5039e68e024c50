"""A new model's escalation thresholds, and what it would have escalated beside the bundled model."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import torch

from rasa_ssa.dialogues import Dialogue
from rasa_ssa.dialogues.scores import Satisfaction, Score, Sentiment
from rasa_ssa.escalation import Escalator
from rasa_ssa.escalation.tuning import THRESHOLDS, Peaks, Tuner, is_upset
from rasa_ssa.satisfaction.folder import ModelConfig
from rasa_ssa.training.judging.splits import FOLDS, for_judging_escalation
from rasa_ssa.training.judging.validation import Logits

FEWEST_OF_EACH = 15
"""Upset chats, and calm ones."""

_SPARE_ALARMS = 2
_LIFT, _MOST_LIFTS = 0.25, 12


class Scored(NamedTuple):
    dialogue: Dialogue
    scores: Sequence[Score | None]


@dataclass(frozen=True)
class Contrast:
    """A held-out chat as the bundled model scored it, and the new model's logits for it."""

    bundled: Scored
    logits: Logits

    def new(self, config: ModelConfig) -> Scored:
        """The chat as the new model scores it. Anger and requests are the bundled model's, as when served."""
        positions, sentiment, satisfaction = self.logits
        sentiments = (sentiment + torch.tensor(config.sentiment_offsets)).softmax(-1).tolist()
        satisfactions = (satisfaction + torch.tensor(config.satisfaction_offsets)).softmax(-1).tolist()
        read = dict(zip(positions, zip(sentiments, satisfactions, strict=True), strict=True))
        scores, so_far = list(self.bundled.scores), Satisfaction(*config.prior)
        for position, score in enumerate(scores):
            if score and position in read:
                mood, so_far = Sentiment(*read[position][0]), Satisfaction(*read[position][1])
                scores[position] = replace(score, sentiment=mood, satisfaction=so_far, read=True)
            elif score:
                scores[position] = replace(
                    score, sentiment=Sentiment(0, 1, 0), satisfaction=so_far, read=False
                )
        return Scored(self.bundled.dialogue, scores)


@dataclass(frozen=True)
class Escalations:
    """Which of the held-out chats that are known to be upset or calm each model would have escalated."""

    upset: np.ndarray
    escalated: dict[str, np.ndarray]
    """For "bundled", "bundled, tuned" and "new, tuned". Empty if there are too few chats to tune on."""
    budget: float | None = None
    """The share of calm chats that the tuning allowed to escalate."""


def with_thresholds(
    config: ModelConfig, chats: Sequence[Contrast], usual: dict[str, float], budget: float | None
) -> tuple[ModelConfig, Escalations]:
    """`config` with thresholds of its own, and how they do.

    With enough upset and calm chats, they catch the most within `budget`, which by default is the bundled
    model's own share of false alarms. With fewer, each rule fires in as many chats as it did before.

    Args:
        config: The new model's.
        chats: Held out from it.
        usual: The bundled model's thresholds.
        budget: The share of calm chats that may escalate.
    """
    rules = Escalator(thresholds=usual)
    before = Peaks([chat.bundled for chat in chats], rules)
    config, after = _sensitive_enough(config, chats, before, rules)
    matched = _matched(before, after)
    judged = [
        replace(chat, bundled=Scored(dialogue, chat.bundled.scores))
        for chat in chats
        if is_upset(dialogue := for_judging_escalation(chat.bundled.dialogue)) is not None
    ]
    upset = np.array([is_upset(chat.bundled.dialogue) for chat in judged], bool)
    if min(upset.sum(), (~upset).sum()) < FEWEST_OF_EACH:
        return replace(config, thresholds={**usual, **matched}), Escalations(upset, {})

    bundled = Tuner([chat.bundled for chat in judged], rules)
    new = Tuner([chat.new(config) for chat in judged], Escalator(thresholds=matched))
    budget = bundled.current().false_alarms if budget is None else budget
    escalated = {
        "bundled": bundled.peaks.escalated(before.usual),
        "bundled, tuned": _tuned_on_the_others(bundled, budget),
        "new, tuned": _tuned_on_the_others(new, budget),
    }
    thresholds = {**usual, **_within(new, budget)}
    return replace(config, thresholds=thresholds), Escalations(upset, escalated, budget)


def _sensitive_enough(
    config: ModelConfig, chats: Sequence[Contrast], before: Peaks, rules: Escalator
) -> tuple[ModelConfig, Peaks]:
    """Raise the offset of "negative" until some thresholds escalate as many chats as the bundled model does.

    The rules ignore a turn that is not called negative, however low their thresholds are.
    """
    wanted, loosest = before.escalated(before.usual).sum(), dict.fromkeys(before.usual, THRESHOLDS.min())
    negative, *others = config.sentiment_offsets
    for lifts in range(_MOST_LIFTS + 1):
        config = replace(config, sentiment_offsets=(round(negative + lifts * _LIFT, 3), *others))
        after = Peaks((chat.new(config) for chat in chats), rules)
        if after.escalated(loosest).sum() >= wanted:
            break
    return config, after


def _matched(before: Peaks, after: Peaks) -> dict[str, float]:
    """For each rule, the threshold nearest its usual one at which it fires most nearly as often as before."""
    thresholds = {}
    for column, (name, usual) in enumerate(before.usual.items()):
        choices = np.array([usual, *THRESHOLDS])
        counts = (after.strengths[:, column, None] >= choices).sum(0)
        misses = abs(counts - (before.strengths[:, column] >= usual).sum())
        thresholds[name] = float(choices[np.lexsort([abs(choices - usual), misses])[0]])
    return thresholds


def _within(tuner: Tuner, budget: float) -> dict[str, float]:
    """Tuned thresholds sit just above the calm chats that were seen, so new chats bring more false alarms."""
    return tuner.best(max(budget - _SPARE_ALARMS / tuner.calm_chats, 0)).thresholds


def _tuned_on_the_others(tuner: Tuner, budget: float) -> np.ndarray:
    """Whether each chat escalates under thresholds that were chosen without it."""
    folds = np.argsort(np.argsort(tuner.upset, kind="stable")) % FOLDS
    by_fold = [tuner.peaks.escalated(_within(tuner.without(folds == one), budget)) for one in range(FOLDS)]
    return np.asarray(np.choose(folds, by_fold))
