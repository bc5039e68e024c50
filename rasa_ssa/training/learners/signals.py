"""Learns from labellers' marks for anger and for requests for a person."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import torch
from scipy.stats import binomtest
from torch import Tensor
from torch.nn import functional

from rasa_ssa.escalation.rules import Requested, StrongNegative
from rasa_ssa.training.judging.splits import FOLDS
from rasa_ssa.training.learners.regression import minimise, standardised

_RULES: dict[str, type[Requested | StrongNegative]] = {"anger": StrongNegative, "request": Requested}
# An empty cell means no, so a labeller who ignored the column would teach that nobody is ever angry.
_FEWEST_CHATS = 5
_PENALTY = 0.1
_CHANCE = 0.05


@dataclass(frozen=True)
class Lesson:
    """What came of one kind of mark."""

    signal: str
    learned: bool
    summary: str


def learn_signal(
    signal: str,
    head: tuple[Tensor, Tensor],
    thresholds: Mapping[str, float],
    features: Tensor,
    scores: Tensor,
    marks: Tensor,
    chats: Tensor,
) -> Lesson:
    """Change `head` in place, if on held-out chats that mends clearly more mistakes than it makes.

    Args:
        signal: "anger" or "request".
        head: The weights and the bias of its output.
        thresholds: The model's, by rule. A mistake is a score on the wrong side of one.
        features: What the head is given, [turns, passes, features]. A turn gets its lowest pass's score.
        scores: The model's, [turns, passes].
        marks: True or False, for each turn.
        chats: The number of each turn's chat.
    """
    title = f"Marks for {signal}: {int(marks.sum()):,} yes and {int((~marks).sum()):,} no."
    if min(len(chats[side].unique()) for side in (marks, ~marks)) < _FEWEST_CHATS:
        return Lesson(signal, False, f"{title} Learning takes {_FEWEST_CHATS} chats with each.")
    (weight, bias), rule = head, _RULES[signal]
    logits = scores.float().logit(1e-6)
    scaled, centre, spread = standardised(features.flatten(0, 1))
    scaled = scaled.view_as(features)
    folds, held_out = chats.unique(return_inverse=True)[1] % FOLDS, logits.clone()
    for fold in (folds == one for one in range(FOLDS)):
        held_out[fold] += scaled[fold] @ _change(scaled[~fold], logits[~fold], marks[~fold])
    threshold = thresholds.get(rule.reason, rule.threshold)
    before, after = ((one.amin(1).sigmoid() >= threshold) != marks for one in (logits, held_out))
    mended, changed = int((before & ~after).sum()), int((before != after).sum())
    learned = bool(changed and binomtest(mended, changed, alternative="greater").pvalue < _CHANCE)
    if learned:
        added = _change(scaled, logits, marks) / spread
        weight += added
        bias -= added @ centre
    mistakes = f"Held-out mistakes: new {int(after.sum()):,}, bundled {int(before.sum()):,}."
    outcome = "They were learned." if learned else "That is no clear gain, so they were not learned."
    return Lesson(signal, learned, f"{title} {mistakes} {outcome}")


def _change(features: Tensor, logits: Tensor, marks: Tensor) -> Tensor:
    """Weights to add. There is no bias, so that kinds of message that nobody marked are not all moved."""
    weight = torch.zeros(features.shape[-1], requires_grad=True)

    def loss() -> Tensor:
        fit = functional.binary_cross_entropy_with_logits(
            logits + features @ weight, marks.float()[:, None].expand_as(logits), reduction="sum"
        )
        return fit + _PENALTY / 2 * weight.square().sum()

    minimise(loss, [weight])
    return weight.detach()
