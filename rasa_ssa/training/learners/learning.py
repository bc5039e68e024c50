"""Trains a network from nothing: the `words` and `lstm` choices of `--encoder`."""

from __future__ import annotations

import math
import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from rasa_ssa.dialogues import SATISFACTIONS, Dialogue
from rasa_ssa.training.judging.splits import LONGEST_CHAT
from rasa_ssa.training.judging.validation import Fitted, Logits
from rasa_ssa.training.learners.recipes import Recipe
from rasa_ssa.training.model import export
from rasa_ssa.training.model.batches import UNLABELLED, Example, group_by_length
from rasa_ssa.training.model.fitting import fit, reduced_precision
from rasa_ssa.training.model.trainable import Network, satisfaction_loss, sentiment_loss
from rasa_ssa.training.variants.ngrams import fit_wide
from rasa_ssa.training.variants.vocabulary import word_vectors
from rasa_ssa.training.variants.words import WideCamil

_FEWEST_BATCHES = 12
_TURN_WEIGHT = 3.0


class FromScratch(Fitted):
    """A network that `learn` has fitted."""

    def __init__(self, recipe: Recipe, train: Sequence[Dialogue], dev: Sequence[Dialogue], seed: int) -> None:
        self._network = learn(recipe, train, dev, seed)
        self.config, self.calibrated = self._network.config, recipe.calibrated
        ratings = torch.tensor([sum(chat.satisfaction == one for chat in train) for one in SATISFACTIONS])
        if (
            self.calibrated
        ):  # until held-out chats show better, the ratings that occur count as equally common
            offsets = torch.where(ratings > 0, (ratings.max() / ratings).log(), 0)
            self.config = replace(self.config, satisfaction_offsets=tuple(offsets.tolist()))

    def predict(self, chats: Sequence[Dialogue]) -> list[Logits]:
        examples = list(map(self._network.example, chats))
        outputs = iter(self._network.predict(example for example in examples if example.customers))
        unread = Logits([], torch.zeros(0, 3), torch.zeros(0, 3))
        return [
            Logits(list(one.customers), *next(outputs)[:2]) if one.customers else unread for one in examples
        ]

    def save(self, folder: Path) -> None:
        self._network.config = self.config
        export.save(self._network, folder, "", quantize=False)


def learn(recipe: Recipe, train: Sequence[Dialogue], dev: Sequence[Dialogue], seed: int) -> Network:
    """Fit a network to the labels in `train`. Those in `dev`, if there are any, choose the epoch."""
    torch.manual_seed(seed)
    network = recipe.start(train)
    examples = examples_of(network, train)
    _start_word_vectors(network, examples, recipe.word_vector_length)
    examples = [example for example in examples if _is_labelled(example)]
    rated = [example for example in examples if example.satisfaction != UNLABELLED]
    if rated and isinstance(network.camil, WideCamil):
        fit_wide(network.encoder, network.camil, rated)
    network.to("cuda" if torch.cuda.is_available() else "cpu")
    _fit(network, recipe, examples, list(filter(_is_labelled, examples_of(network, dev))), seed)
    return network


def examples_of(network: Network, dialogues: Iterable[Dialogue]) -> list[Example]:
    examples = (network.example(piece) for dialogue in dialogues for piece in _pieces(dialogue))
    return [example for example in examples if example.customers]


def _pieces(dialogue: Dialogue) -> Iterator[Dialogue]:
    """A batch grows with the square of a chat's length, so a long chat is cut. Its end keeps the rating."""
    for end in range(len(dialogue.turns), 0, -LONGEST_CHAT):
        satisfaction = dialogue.satisfaction if end == len(dialogue.turns) else None
        yield Dialogue(dialogue.id, dialogue.turns[max(end - LONGEST_CHAT, 0) : end], satisfaction)


def _is_labelled(example: Example) -> bool:
    return example.satisfaction != UNLABELLED or bool(example.sentiment.any())


def _start_word_vectors(network: Network, examples: Sequence[Example], length: float) -> None:
    turns = (turns for example in examples for turns in (example.customers, example.servers))
    utterances = dict.fromkeys(ids for side in turns for ids in side.values())
    words = network.encoder.words
    words.weight.data = length * word_vectors(utterances, *words.weight.shape)


class Predictions:
    """A network's logits for some examples, beside their labels, which are `UNLABELLED` where missing."""

    def __init__(self, network: Network, examples: Sequence[Example]) -> None:
        outputs = network.predict(examples)
        self.turns = torch.cat([output.sentiment for output in outputs])
        self.chats = torch.stack([output.satisfaction[-1] for output in outputs])
        self.turn_labels, self.ratings = _labels(examples)
        self.lengths = torch.tensor([len(example.customers) for example in examples])

    def labelled_turns(self) -> tuple[Tensor, Tensor]:
        return self.turns[self.turn_labels != UNLABELLED], self.turn_labels[self.turn_labels != UNLABELLED]

    def rated_chats(self) -> tuple[Tensor, Tensor]:
        return self.chats[self.ratings != UNLABELLED], self.ratings[self.ratings != UNLABELLED]


def _labels(examples: Sequence[Example]) -> tuple[Tensor, Tensor]:
    targets = torch.from_numpy(np.concatenate([example.sentiment for example in examples]))
    turn_labels = torch.where(targets.any(1), targets.argmax(1), UNLABELLED)
    return turn_labels, torch.tensor([example.satisfaction for example in examples])


def _fit(network: Network, recipe: Recipe, train: list[Example], dev: list[Example], seed: int) -> None:
    schedule, shuffler = recipe.schedule, random.Random(seed)
    chats = min(schedule.chats, math.ceil(len(train) / _FEWEST_BATCHES))
    # A handful of corrected turns should not outweigh all the ratings.
    turn_weight = _TURN_WEIGHT * math.sqrt((_labels(train)[0] != UNLABELLED).float().mean())

    def loss(examples: list[Example]) -> Tensor:
        batch = network.batch(examples)
        with reduced_precision(network.device):
            outputs = network(batch)
        on_ratings = satisfaction_loss(outputs, batch, prefixes=recipe.prefixes)
        return on_ratings + turn_weight * sentiment_loss(outputs, batch)

    def likelihood() -> float:
        """The typical probability that the network gives to a held-out label. It is steadier than F1."""
        held_out = Predictions(network, dev)
        parts = [(1.0, *held_out.rated_chats()), (turn_weight, *held_out.labelled_turns())]
        parts = [part for part in parts if len(part[1])]
        losses = [functional.cross_entropy(logits, labels).item() for _, logits, labels in parts]
        return math.exp(-np.average(losses, weights=[weight for weight, _, _ in parts]))

    fit(
        network,
        torch.optim.Adam(network.parameters(), schedule.rate, fused=True),
        epochs=int(np.clip(round(schedule.steps * chats / len(train)), *schedule.epochs)),
        groups=lambda _: group_by_length(train, chats, shuffler),
        loss=loss,
        validate=likelihood if dev else None,
    )
