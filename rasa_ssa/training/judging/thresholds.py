"""A new model's escalation thresholds, and what it would have escalated beside the bundled model."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import torch
from scipy.special import expit, logit

from rasa_ssa.dialogues import Dialogue
from rasa_ssa.dialogues.scores import Satisfaction, Score, Sentiment
from rasa_ssa.escalation import Escalator
from rasa_ssa.escalation.rules import StrongNegative
from rasa_ssa.escalation.tuning import Peaks, Tuner, is_upset
from rasa_ssa.labelling.fairness import for_judging_escalation
from rasa_ssa.satisfaction.folder import ModelConfig
from rasa_ssa.training.judging.splits import FOLDS
from rasa_ssa.training.judging.validation import Logits

FEWEST_OF_EACH = 15
"""Upset chats, and calm ones."""

# With fewer upset or calm chats than this, tuning each rule apart fits their noise.
_ENOUGH_FOR_EACH_RULE = 100
# What may be added to the log-odds of every threshold, the smallest changes first.
_MOVES = sorted(np.arange(-20, 71) / 10, key=abs)
_LIFT, _MOST_LIFTS = 0.25, 12

Thresholds = dict[str, float]


class Scored(NamedTuple):
    dialogue: Dialogue
    scores: Sequence[Score | None]


@dataclass(frozen=True)
class ScoredByBoth:
    """A held-out chat as the bundled model scored it, and the new model's logits for it."""

    bundled: Scored
    logits: Logits

    def new(self, config: ModelConfig) -> Scored:
        """The chat as the new model scores it. Anger and requests are the bundled model's."""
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


class Tuned(NamedTuple):
    """The new model's config for either outcome of the comparison."""

    own: ModelConfig
    """If it escalates by its own scores."""
    bundled: ModelConfig
    """If it leaves escalation to the bundled model."""
    escalations: Escalations


def tune(
    config: ModelConfig, chats: Sequence[ScoredByBoth], usual: Thresholds, budget: float | None
) -> Tuned:
    """Find thresholds for a new model, and see how they do.

    With enough upset and calm chats, they catch the most within `budget`, which by default is the bundled
    model's own share of false alarms. With fewer, they escalate no more of the chats that may be calm.

    Args:
        config: The new model's.
        chats: Held out from it.
        usual: The bundled model's thresholds.
        budget: The share of calm chats that may escalate.
    """
    rules = Escalator(thresholds=usual)
    chats = [
        replace(chat, bundled=Scored(for_judging_escalation(chat.bundled.dialogue), chat.bundled.scores))
        for chat in chats
    ]
    before = Peaks((chat.bundled for chat in chats), rules)
    escalated_before = before.escalated(before.usual)
    lifted, after = _sensitive_enough(config, chats, escalated_before.sum(), rules)
    kept = replace(config, thresholds=usual, bundled_escalation=True)
    verdicts = [is_upset(chat.bundled.dialogue) for chat in chats]
    upset = np.array([verdict for verdict in verdicts if verdict is not None], bool)
    if min(upset.sum(), (~upset).sum()) < FEWEST_OF_EACH:
        known = np.array([bool(verdict) for verdict in verdicts], bool)
        thresholds = _moved_alike(after, known, ~known, escalated_before[~known].sum())
        return Tuned(replace(lifted, thresholds=usual | thresholds), kept, Escalations(upset, {}))

    bundled = Tuner((chat.bundled for chat in chats), rules)
    new = Tuner((chat.new(lifted) for chat in chats), rules)
    if budget is None:
        budget = bundled.current().false_alarms
    else:
        kept = replace(kept, thresholds=usual | _within(bundled, budget))
    escalated = {
        "bundled": bundled.peaks.escalated(before.usual),
        "bundled, tuned": _tuned_on_the_others(bundled, budget),
        "new, tuned": _tuned_on_the_others(new, budget),
    }
    own = replace(lifted, thresholds=usual | _within(new, budget))
    return Tuned(own, kept, Escalations(upset, escalated, budget))


def _sensitive_enough(
    config: ModelConfig, chats: Sequence[ScoredByBoth], wanted: int, rules: Escalator
) -> tuple[ModelConfig, Peaks]:
    """Raise the offset of "negative" until the usual thresholds escalate `wanted` chats.

    Lower thresholds would not do, since the rules ignore a turn that is not called negative.
    """
    negative, *others = config.sentiment_offsets
    for lifts in range(_MOST_LIFTS + 1):
        config = replace(config, sentiment_offsets=(round(negative + lifts * _LIFT, 3), *others))
        peaks = Peaks((chat.new(config) for chat in chats), rules)
        if peaks.escalated(peaks.usual).sum() >= wanted:
            break
    return config, peaks


def _moved_alike(peaks: Peaks, upset: np.ndarray, others: np.ndarray, alarms: float) -> Thresholds:
    """The least move of all thresholds that catches most `upset` chats, and at most `alarms` of the `others`.

    The rule for anger stays as it is, because a few chats hold too few angry messages to judge it by.
    """
    movable = {name: usual for name, usual in peaks.usual.items() if name != StrongNegative.reason}
    choices = [
        peaks.usual | {name: round(float(expit(logit(usual) + move)), 4) for name, usual in movable.items()}
        for move in _MOVES
    ]

    def merit(thresholds: Thresholds) -> tuple[float, int]:
        escalated = peaks.escalated(thresholds)
        return min(np.floor(alarms + 1e-9) - escalated[others].sum(), 0), escalated[upset].sum()

    return max(choices, key=merit)


def _within(tuner: Tuner, budget: float) -> Thresholds:
    """Thresholds for `budget`, with false alarms to spare.

    Each tuned threshold sits just above the calm chats that were seen, so new chats bring more false alarms.
    """
    if min(tuner.upset_chats, tuner.calm_chats) < _ENOUGH_FOR_EACH_RULE:
        return _moved_alike(tuner.peaks, tuner.upset, tuner.calm, max(budget * tuner.calm_chats - 1, 0))
    return tuner.best(max(budget - 2 / tuner.calm_chats, 0)).thresholds


def _tuned_on_the_others(tuner: Tuner, budget: float) -> np.ndarray:
    """Whether each chat escalates under thresholds that were chosen without it."""
    folds = np.argsort(np.argsort(tuner.upset, kind="stable")) % FOLDS
    by_fold = [tuner.peaks.escalated(_within(tuner.without(folds == one), budget)) for one in range(FOLDS)]
    return np.asarray(np.choose(folds, by_fold))
