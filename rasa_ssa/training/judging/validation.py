"""Cross-validation: every chat trains the final model, and is judged by a model that did not see it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor

from rasa_ssa.dialogues import SATISFACTIONS, SENTIMENTS, Dialogue
from rasa_ssa.labelling.fairness import is_fairly_labelled
from rasa_ssa.satisfaction.folder import ModelConfig
from rasa_ssa.training.judging.calibration import Offsets, offsets_for_f1, offsets_from_ratings
from rasa_ssa.training.judging.splits import Splits, last_piece

_ENOUGH_TURN_LABELS, _ENOUGH_LABELLED_SHARE = 300, 0.2
_SAMPLED_CHATS = 1000


class Logits(NamedTuple):
    """A model's outputs for the customer turns that it read in one chat, before any class offsets."""

    positions: list[int]
    sentiment: Tensor  # [turns, 3]
    satisfaction: Tensor  # [turns, 3]


class Fitted(ABC):
    """A model that has been fitted but not yet saved. Its `config` may be changed until then."""

    config: ModelConfig
    knows_sentiment = False
    """Whether it could tell a turn's sentiment before it saw any of these chats."""
    calibrated = True
    """False for the published method, which has no class offsets."""

    @abstractmethod
    def predict(self, chats: Sequence[Dialogue]) -> list[Logits]: ...

    @abstractmethod
    def save(self, folder: Path) -> None: ...


Learner = Callable[[Sequence[Dialogue]], Fitted]
Predicted = list[tuple[Dialogue, Logits]]


def cross_validate(learner: Learner, splits: Splits) -> tuple[Fitted, Predicted]:
    """The model of all the training chats, with its class offsets, and the held-out chats' logits."""
    final = learner(splits.train)
    held_out: Predicted = []
    for fold in splits.folds:
        model = learner(splits.without(fold)) if splits.cross_validated else final
        chats = list(map(last_piece, fold))
        held_out += zip(chats, model.predict(chats), strict=True)
    if ratings := [chat.satisfaction for chat in splits.train if chat.satisfaction]:
        unsatisfied, met, satisfied = ((ratings.count(one) + 1) / (len(ratings) + 3) for one in SATISFACTIONS)
        final.config = replace(final.config, prior=(unsatisfied, met, satisfied))
    if final.calibrated:
        _calibrate(final, splits.train, [(splits.taught(chat), logits) for chat, logits in held_out])
    return final, held_out


def _calibrate(model: Fitted, train: Sequence[Dialogue], held_out: Predicted) -> None:
    ratings, labels, read = [], [], 0
    for chat, logits in held_out:
        read += len(logits.positions)
        if chat.satisfaction and logits.positions:
            ratings.append((logits.satisfaction[-1], SATISFACTIONS.index(chat.satisfaction)))
        for position, sentiment in zip(logits.positions, logits.sentiment, strict=True):
            if is_fairly_labelled(turn := chat.turns[position]):
                labels.append((sentiment, SENTIMENTS.index(str(turn.sentiment))))
    if ratings:
        model.config = replace(
            model.config, satisfaction_offsets=_offsets(ratings, model.config.satisfaction_offsets)
        )
    rated = [last_piece(chat) for chat in train if chat.satisfaction]
    if labels and len(labels) >= min(_ENOUGH_TURN_LABELS, _ENOUGH_LABELLED_SHARE * read):
        model.config = replace(
            model.config, sentiment_offsets=_offsets(labels, model.config.sentiment_offsets)
        )
    elif rated and not model.knows_sentiment:
        rated = rated[:: 1 + len(rated) // _SAMPLED_CHATS]
        turns = [logits.sentiment for logits in model.predict(rated)]
        stars = torch.tensor([SATISFACTIONS.index(str(chat.satisfaction)) for chat in rated])
        offsets = offsets_from_ratings(
            torch.cat(turns), stars.repeat_interleave(torch.tensor([*map(len, turns)]))
        )
        model.config = replace(model.config, sentiment_offsets=offsets)


def _offsets(rows: Sequence[tuple[Tensor, int]], usual: Offsets) -> Offsets:
    logits, labels = zip(*rows, strict=True)
    return offsets_for_f1(torch.stack(logits), torch.tensor(labels), usual)
