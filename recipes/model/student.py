"""Trains the small network that ships."""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from rasa_ssa.dialogues import CUSTOMER
from rasa_ssa.training.model.batches import Batch, Example, group, stacked
from rasa_ssa.training.model.fitting import fit, reduced_precision
from rasa_ssa.training.model.network import Outputs
from rasa_ssa.training.model.trainable import Network, satisfaction_loss, sentiment_loss, signal_loss
from recipes.model.chats import Chat
from recipes.model.teacher import HINTS

_STEP_TOKENS = 1500
# Each layer learns this much more slowly than the one above. The lowest hold what the languages share.
_LAYER_DECAY = 0.75


@dataclass
class Lesson(Example):
    """An example with what only this recipe teaches."""

    causes: np.ndarray | None = None
    """[customers, 1 + servers]: 1 at the cause, or in the first column for none. A row of 0 is unknown."""
    hints: np.ndarray | None = None
    """[customers, HINTS], NaN where the teacher did not read the turn."""


class Student(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network
        self.hint_head = nn.Linear(network.camil.config.width, HINTS).to(network.device)

    def lesson(self, chat: Chat) -> Lesson:
        lesson = Lesson(**vars(self.network.example(chat.dialogue())))
        lines = [chat.lines[index] for index in lesson.customers]
        targets = [[line.negative, 1 - line.negative - line.positive, line.positive] for line in lines]
        lesson.sentiment = np.nan_to_num(np.array(targets, np.float32).reshape(-1, 3))
        lesson.signals = np.array([[line.anger, line.request] for line in lines], np.float32).reshape(-1, 2)
        hints = [np.full(HINTS, np.nan) if line.hints is None else line.hints for line in lines]
        lesson.hints = np.array(hints, np.float32).reshape(-1, HINTS)
        choices = [None, *(chat.lines[index] for index in lesson.servers)]
        causes = [[line.cause_known and line.cause is choice for choice in choices] for line in lines]
        lesson.causes = np.array(causes, np.float32).reshape(-1, len(choices))
        return lesson

    def loss(self, lessons: list[Lesson]) -> Tensor:
        batch = self.network.batch(lessons)
        with reduced_precision(self.network.device):
            vectors = self.network.encoder.encode(*batch.utterances)
        outputs = self.network(batch, vectors)
        return (
            sentiment_loss(outputs, batch)
            + signal_loss(outputs, batch)
            + 0.1 * satisfaction_loss(outputs, batch)
            + _cause_loss(outputs, batch, lessons)
            + 0.3 * self._hint_loss(vectors[batch.customers], lessons)
        )

    def _hint_loss(self, vectors: Tensor, lessons: list[Lesson]) -> Tensor:
        hints = torch.from_numpy(stacked([lesson.hints for lesson in lessons], np.nan)).to(vectors.device)
        known = ~hints[..., 0].isnan()
        guesses = self.hint_head(vectors[known][:, : self.hint_head.in_features])
        return (guesses - hints[known]).square().sum() / HINTS / known.sum().clamp(min=1)

    def learn(self, epoch: Callable[[], list[Chat]], epochs: int, rate: float, dev: Sequence[Chat]) -> None:
        """`epoch()` gives the next pass's chats."""
        shuffler, held_out = random.Random(0), self._steps(dev, None)
        encoder = self.network.encoder
        layers = [*encoder.layers, *encoder.customer.layers]
        new = [
            *self.network.camil.parameters(),
            *self.hint_head.parameters(),
            encoder.capitals,
            encoder.customer.speakers,
        ]
        rates = [{"params": new, "lr": 8 * rate}] + [
            {"params": layer.parameters(), "lr": rate * _LAYER_DECAY**depth}
            for depth, layer in enumerate(reversed(layers))
        ]
        encoder.positions.requires_grad_(False)
        encoder.norm.requires_grad_(False)

        @torch.no_grad()
        def validate() -> float:
            with reduced_precision(self.network.device):
                batches = map(self.network.batch, held_out)
                return -float(
                    np.mean([sentiment_loss(self.network(batch), batch).item() for batch in batches])
                )

        fit(
            self,
            torch.optim.AdamW(rates, weight_decay=0.02, fused=True),
            epochs=epochs,
            groups=lambda _: self._steps(epoch(), shuffler),
            loss=self.loss,
            validate=validate,
            patience=None,
        )

    def _steps(self, chats: Sequence[Chat], shuffler: random.Random | None) -> list[list[Lesson]]:
        lessons = [self.lesson(chat) for chat in chats if any(line.role == CUSTOMER for line in chat.lines)]
        return group([lesson for lesson in lessons if lesson.customers], _STEP_TOKENS, shuffler)


def _cause_loss(outputs: Outputs, batch: Batch, lessons: list[Lesson]) -> Tensor:
    """The attention learns the server turn that the graders named, or none. Nothing else pushes it."""
    chances = torch.cat([1 - outputs.attention.sum(-1, keepdim=True), outputs.attention], -1)
    causes = torch.from_numpy(stacked([lesson.causes for lesson in lessons], 0)).to(chances.device)
    causes = functional.pad(causes, (0, chances.shape[-1] - causes.shape[-1]))
    in_reach = functional.pad(batch.closeness > 0, (1, 0), value=True)
    return -(causes * in_reach * chances.clamp(min=1e-6).log()).sum() / batch.lengths.sum()
