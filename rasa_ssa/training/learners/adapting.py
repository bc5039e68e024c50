"""Adapts the bundled model to a team's labels: the `pretrained` choice of `--encoder`.

Only two small layers change: the one that gives a turn's sentiment, and the one that turns the running mean
into satisfaction. So anger, requests, clues and languages stay as they were, each chat is read once however
many models are fitted, and a hundred labels cannot undo what the model knew.
"""

from __future__ import annotations

import copy
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import safetensors.torch
import torch
from torch import Tensor, nn
from torch.nn import functional

from rasa_ssa.dialogues import SATISFACTIONS, SENTIMENTS, Dialogue, Turn
from rasa_ssa.dialogues.scores import Score, final_weights
from rasa_ssa.dialogues.turns import DESK_AGENTS
from rasa_ssa.satisfaction import Model, score_turns
from rasa_ssa.satisfaction import folder as files
from rasa_ssa.training.judging.splits import is_labelled
from rasa_ssa.training.judging.validation import Fitted, Logits
from rasa_ssa.training.model import export
from rasa_ssa.training.model.network import Camil, CamilConfig

# The penalties on moving away from the bundled weights. The data's loss is a sum, so more labels move more.
_WEIGHT_PENALTY, _BIAS_PENALTY, _SCALE_PENALTY, _VERDICT_PENALTY = 2.0, 0.5, 10.0, 2.0
_ITERATIONS = 40
_REMEMBERED_WEIGHT = 0.2
_SUREST_GRADE = 9.5
_IMPOSSIBLE = -1e4


class Reading(NamedTuple):
    """The bundled model's scores and features for one chat."""

    scores: list[Score | None]
    positions: list[int]
    """The indexes of the customer turns that it read."""
    features: np.ndarray
    """[read turns, hidden + width]: what its last layer was given."""


class Reader(Model):
    """A model that scores each chat once, as it is served, and keeps the inputs of its last layer."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.sizes = CamilConfig(**self.config.network)
        self.readings: dict[tuple[tuple[str, str], ...], Reading] = {}
        self._rows: list[np.ndarray] = []

    def reading(self, chat: Dialogue) -> Reading:
        key = tuple((turn.role, turn.text) for turn in chat.turns)
        if key not in self.readings:
            self._rows = []
            scores = score_turns(self, chat.turns)
            positions = [index for index, score in enumerate(scores) if score and score.read]
            features = np.array(self._rows, np.float32).reshape(-1, self.sizes.hidden + self.sizes.width)
            self.readings[key] = Reading(scores, positions, features)
        return self.readings[key]

    def step(self, customer: np.ndarray, *others: Any) -> tuple[list[float], np.ndarray, np.ndarray]:
        scores, attention, state = super().step(customer, *others)
        self._rows.append(np.concatenate([state[0, : self.sizes.hidden], customer[: self.sizes.width]]))
        return scores, attention, state


class Adapted(Fitted):
    """The model of `reader`, fitted to the labels in `chats`."""

    knows_sentiment = True

    def __init__(self, reader: Reader, chats: Sequence[Dialogue]) -> None:
        self._reader, self.config = reader, reader.config
        self._camil = Camil(reader.sizes).eval().requires_grad_(False)
        self._camil.load_state_dict(safetensors.torch.load_file(reader.folder / files.STEP_WEIGHTS))
        if read := [chat for chat in chats if is_labelled(chat) and reader.reading(chat).positions]:
            _Change(self._camil, read, [reader.reading(chat) for chat in read]).fit_and_apply()

    def predict(self, chats: Sequence[Dialogue]) -> list[Logits]:
        return [self._logits(self._reader.reading(chat)) for chat in chats]

    def _logits(self, reading: Reading) -> Logits:
        sentiment = self._camil.heads(torch.from_numpy(reading.features))[:, :3]
        # A turn's share of the running mean comes from layers that did not change.
        means = sentiment.softmax(-1).numpy()
        for turn, score in enumerate(_read_scores(reading)[1:], 1):
            means[turn] += (1 - score.weight) * (means[turn - 1] - means[turn])
        return Logits(reading.positions, sentiment, self._camil.satisfaction_of(torch.from_numpy(means)))

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for name in (files.TOKENIZER, files.ENCODER_GRAPH, files.CUSTOMER_GRAPH):
            shutil.copyfile(self._reader.folder / name, folder / name)
        width = self._reader.sizes.width
        export.save_step(self._camil, self.config, folder, customer_width=2 * width, server_width=width)


class _Change(nn.Module):
    """What is added to the two layers. It is fitted as a logistic regression is, on all chats at once."""

    def __init__(self, camil: Camil, chats: Sequence[Dialogue], readings: Sequence[Reading]) -> None:
        super().__init__()
        self.camil = camil
        features = torch.from_numpy(np.concatenate([reading.features for reading in readings]))
        self.original = camil.heads(features)[:, :3]
        # A feature that hardly varies in these chats may vary in others, so it is not blown up.
        variances = features.var(0, correction=0)
        self.centre, self.spread = (
            features.mean(0),
            ((variances + variances.mean()) * len(variances) / 2).sqrt(),
        )
        self.spread = self.spread.clamp(min=1e-3)
        self.features = (features - self.centre) / self.spread

        turns = [chat.turns[at] for chat, one in zip(chats, readings, strict=True) for at in one.positions]
        self.targets = _targets(turns, self.original.softmax(-1))
        self.shares = torch.tensor([share for one in readings for share in final_weights(_read_scores(one))])
        self.owners = torch.repeat_interleave(torch.tensor([len(one.positions) for one in readings]))
        self.ratings = torch.tensor(
            [[chat.satisfaction == one for one in SATISFACTIONS] for chat in chats]
        ).float()

        self.weight, self.bias = nn.Parameter(torch.zeros(3, len(variances))), nn.Parameter(torch.zeros(3))
        self.log_scale = nn.Parameter(torch.zeros(()))
        self.original_verdict = copy.deepcopy(camil.verdict)
        camil.verdict.requires_grad_(True)

    def loss(self) -> Tensor:
        logits = self.original * self.log_scale.exp() + functional.linear(
            self.features, self.weight, self.bias
        )
        means = torch.zeros_like(self.ratings).index_add(
            0, self.owners, self.shares[:, None] * logits.softmax(-1)
        )
        moved = zip(self.camil.verdict.parameters(), self.original_verdict.parameters(), strict=True)
        penalty = (
            _WEIGHT_PENALTY * self.weight.square().sum()
            + _BIAS_PENALTY * self.bias.square().sum()
            + _SCALE_PENALTY * self.log_scale.square()
            + _VERDICT_PENALTY * sum((new - old).square().sum() for new, old in moved)
        )
        on_ratings = _cross_entropy(self.camil.satisfaction_of(means), self.ratings)
        return _cross_entropy(logits, self.targets) + on_ratings + penalty / 2

    def fit_and_apply(self) -> None:
        trained = [parameter for parameter in self.parameters() if parameter.requires_grad]
        optimizer = torch.optim.LBFGS(
            trained, max_iter=_ITERATIONS, history_size=8, line_search_fn="strong_wolfe"
        )

        def objective() -> Tensor:
            optimizer.zero_grad()
            (loss := self.loss()).backward()
            return loss.detach()

        optimizer.step(objective)
        with torch.no_grad():
            heads, scale, added = self.camil.heads, self.log_scale.exp(), self.weight / self.spread
            heads.weight[:3] = scale * heads.weight[:3] + added
            heads.bias[:3] = scale * heads.bias[:3] + self.bias - added @ self.centre
        self.camil.requires_grad_(False)


def _read_scores(reading: Reading) -> list[Score]:
    return [score for score in reading.scores if score and score.read]


def _targets(turns: Sequence[Turn], opinions: Tensor) -> Tensor:
    """[turns, 3] probabilities. A row's sum is its weight, so 0 is unlabelled."""
    targets = torch.tensor([_target(turn) for turn in turns])
    if any(turn.sentiment and turn.labelled_by != DESK_AGENTS for turn in turns):
        return targets
    # Ratings say little about a turn, and agents correct only the model's mistakes. With no other labels,
    # the unlabelled turns keep the model's own opinion as a weak one.
    return torch.where(targets.any(1, keepdim=True), targets, _REMEMBERED_WEIGHT * opinions)


def _target(turn: Turn) -> list[float]:
    if turn.grade is None or turn.sentiment == "positive":
        return [float(turn.sentiment == label) for label in SENTIMENTS]
    return [turn.grade / _SUREST_GRADE, 1 - turn.grade / _SUREST_GRADE, 0.0]


def _cross_entropy(logits: Tensor, targets: Tensor) -> Tensor:
    """Summed, with rare classes weighted up. A class that nobody used is left out, and so left as it was."""
    counts = targets.sum(0)
    weights = (counts + 1).rsqrt()
    weights *= counts.sum() / (weights * counts).sum().clamp(min=1e-6)
    return -(targets * weights * torch.where(counts > 0, logits, _IMPOSSIBLE).log_softmax(-1)).sum()
