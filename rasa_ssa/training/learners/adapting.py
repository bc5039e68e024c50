"""Adapts the bundled model to a team's labels: the `pretrained` choice of `--encoder`.

Only two small layers change: the one that gives a turn's sentiment, anger and request, and the one that turns
the running mean into satisfaction. So clues and languages stay as they were, each chat is read once however
many models are fitted, and a hundred labels cannot undo what the model knew.
"""

from __future__ import annotations

import copy
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import safetensors.torch
import torch
from torch import Tensor, nn
from torch.nn import functional

from rasa_ssa.dialogues import SATISFACTIONS, SENTIMENTS, Dialogue, Turn
from rasa_ssa.dialogues.scores import Score, final_weights
from rasa_ssa.dialogues.turns import DESK_AGENTS
from rasa_ssa.satisfaction import Model, Monitor
from rasa_ssa.satisfaction import folder as files
from rasa_ssa.satisfaction.assent import agreed_to
from rasa_ssa.training.judging.splits import is_labelled
from rasa_ssa.training.judging.validation import Fitted, Logits
from rasa_ssa.training.learners.regression import minimise, standardised
from rasa_ssa.training.learners.signals import Lesson, learn_signal
from rasa_ssa.training.model import export
from rasa_ssa.training.model.network import Camil, CamilConfig

# The penalties on moving away from the bundled weights. The data's loss is a sum, so more labels move more.
_WEIGHT_PENALTY, _BIAS_PENALTY, _SCALE_PENALTY, _VERDICT_PENALTY = 2.0, 0.5, 10.0, 2.0
_REMEMBERED_WEIGHT = 0.2
_SUREST_GRADE = 9.5
_IMPOSSIBLE = -1e4


class ReadChat(NamedTuple):
    """The bundled model's scores and features for one chat."""

    scores: list[Score | None]
    positions: list[int]
    """The indexes of the customer turns that it read."""
    features: np.ndarray
    """[read turns, hidden + width]: what its last layer was given."""


class FeatureModel(Model):
    """A model that scores each chat once, as it is served, and keeps the inputs of its last layer."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.sizes = CamilConfig(**self.config.network)
        self.camil = Camil(self.sizes).eval().requires_grad_(False)
        self.camil.load_state_dict(safetensors.torch.load_file(folder / files.STEP_WEIGHTS))
        self.readings: dict[tuple[tuple[str, str], ...], ReadChat] = {}

    def reading(self, chat: Dialogue) -> ReadChat:
        key = tuple((turn.role, turn.text) for turn in chat.turns)
        if key not in self.readings:
            monitor, scores, positions, rows = Monitor(self), [], [], []
            for position, turn in enumerate(chat.turns):
                scores.append(score := monitor.add(turn))
                if score and score.read and (last := monitor.reading):
                    positions.append(position)
                    rows.append(np.r_[last.state[0, : self.sizes.hidden], last.vector[: self.sizes.width]])
            features = np.array(rows, np.float32).reshape(-1, self.sizes.hidden + self.sizes.width)
            self.readings[key] = ReadChat(scores, positions, features)
        return self.readings[key]


class Adapted(Fitted):
    """The model of `base`, fitted to the labels in `chats`."""

    knows_sentiment = True

    def __init__(self, base: FeatureModel, chats: Sequence[Dialogue]) -> None:
        self._base, self.config = base, base.config
        self._camil = copy.deepcopy(base.camil)
        if read := [chat for chat in chats if is_labelled(chat) and base.reading(chat).positions]:
            _Change(self._camil, read, [base.reading(chat) for chat in read]).fit_and_apply()

    def learn_signals(self, chats: Sequence[Dialogue]) -> list[Lesson]:
        """Learn from the marks for anger and for requests, each only if that helps on held-out chats."""
        lessons = []
        for row, signal in enumerate(files.SIGNALS, len(SENTIMENTS)):
            marked = [
                (*one, number) for number, chat in enumerate(chats) for one in self._marked(chat, signal)
            ]
            if marked:
                columns = (torch.from_numpy(np.array(column)) for column in zip(*marked, strict=True))
                head = self._camil.heads.weight[row], self._camil.heads.bias[row]
                lessons.append(learn_signal(signal, head, self.config.thresholds, *columns))
        return lessons

    def _marked(self, chat: Dialogue, signal: str) -> Iterator[tuple[list[np.ndarray], list[float], bool]]:
        """Each marked turn's features and scores, for each pass that `Monitor` gives it, and its mark."""
        for position, turn in enumerate(chat.turns):
            if (mark := getattr(turn, signal)) is None or position not in self._base.reading(chat).positions:
                continue
            passes = [(self._base.reading(chat), position)]
            if signal == "request":  # it must also be found in the message alone, unless that is a yes
                alone = self._base.reading(Dialogue("", (turn,))), 0
                passes.append(passes[0] if agreed_to(turn.text, "?") else alone)
            features = [read.features[read.positions.index(at)] for read, at in passes]
            yield features, [getattr(read.scores[at], signal) for read, at in passes], mark

    def predict(self, chats: Sequence[Dialogue]) -> list[Logits]:
        return [self._logits(self._base.reading(chat)) for chat in chats]

    def _logits(self, reading: ReadChat) -> Logits:
        sentiment = self._camil.heads(torch.from_numpy(reading.features))[:, :3]
        # A turn's share of the running mean comes from layers that did not change.
        means = sentiment.softmax(-1).numpy()
        for turn, score in enumerate(_read_scores(reading)[1:], 1):
            means[turn] += (1 - score.weight) * (means[turn - 1] - means[turn])
        return Logits(reading.positions, sentiment, self._camil.satisfaction_of(torch.from_numpy(means)))

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for name in (files.TOKENIZER, files.ENCODER_GRAPH, files.CUSTOMER_GRAPH):
            shutil.copyfile(self._base.folder / name, folder / name)
        width = self._base.sizes.width
        bundled = (self._base.camil, self._base.config) if self.config.bundled_escalation else None
        export.save_step(self._camil, self.config, folder, 2 * width, width, bundled)


class _Change(nn.Module):
    """What is added to the two layers. It is fitted as a logistic regression is, on all chats at once."""

    def __init__(self, camil: Camil, chats: Sequence[Dialogue], readings: Sequence[ReadChat]) -> None:
        super().__init__()
        self.camil = camil
        features = torch.from_numpy(np.concatenate([reading.features for reading in readings]))
        self.original = camil.heads(features)[:, :3]
        self.features, self.centre, self.spread = standardised(features)

        turns = [chat.turns[at] for chat, one in zip(chats, readings, strict=True) for at in one.positions]
        self.targets = _targets(turns, self.original.softmax(-1))
        self.shares = torch.tensor([share for one in readings for share in final_weights(_read_scores(one))])
        self.owners = torch.repeat_interleave(torch.tensor([len(one.positions) for one in readings]))
        self.ratings = torch.tensor(
            [[chat.satisfaction == one for one in SATISFACTIONS] for chat in chats]
        ).float()

        self.weight, self.bias = nn.Parameter(torch.zeros(3, len(self.spread))), nn.Parameter(torch.zeros(3))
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
        minimise(self.loss, [parameter for parameter in self.parameters() if parameter.requires_grad])
        with torch.no_grad():
            heads, scale, added = self.camil.heads, self.log_scale.exp(), self.weight / self.spread
            heads.weight[:3] = scale * heads.weight[:3] + added
            heads.bias[:3] = scale * heads.bias[:3] + self.bias - added @ self.centre
        self.camil.requires_grad_(False)


def _read_scores(reading: ReadChat) -> list[Score]:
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
