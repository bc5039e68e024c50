"""From labelled dialogues to a fitted network."""

from __future__ import annotations

import math
import random
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from rasa_ssa.dialogues import Dialogue
from rasa_ssa.training.batches import UNLABELLED, Example, Utterance, group_by_length
from rasa_ssa.training.calibration import offsets_for_f1, offsets_from_ratings
from rasa_ssa.training.fitting import fit, reduced_precision
from rasa_ssa.training.recipes import LONGEST_CHAT, Recipe, Schedule
from rasa_ssa.training.trainable import Network, satisfaction_loss, sentiment_loss
from rasa_ssa.training.variants.ngrams import fit_wide
from rasa_ssa.training.variants.vocabulary import word_vectors
from rasa_ssa.training.variants.words import WideCamil

_FEWEST_BATCHES = 12
_TURN_WEIGHT = 3.0
_REMEMBERED_WEIGHT = 0.1
_ENOUGH_TURN_LABELS = 0.2
_SAMPLED_CHATS = 1000


def learn(recipe: Recipe, train: Sequence[Dialogue], dev: Sequence[Dialogue], seed: int) -> Network:
    """Fit a network to the labels in `train`. Those in `dev` choose the epoch and the class offsets."""
    torch.manual_seed(seed)
    network = recipe.start(train)
    examples = examples_of(network, train)
    if recipe.word_vector_length:
        _start_word_vectors(network, examples, recipe.word_vector_length)
    examples = [example for example in examples if _is_labelled(example)]
    rated = [example for example in examples if example.satisfaction != UNLABELLED]
    if rated and isinstance(network.camil, WideCamil):
        fit_wide(network.encoder, network.camil, rated)
    network.to("cuda" if torch.cuda.is_available() else "cpu")
    lesson = _Lesson(network, recipe, examples, list(filter(_is_labelled, examples_of(network, dev))))
    lesson.fit(random.Random(seed))
    if recipe.calibrated:
        lesson.calibrate()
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


class _HeldEncoder(nn.Module):
    """Stands in for an encoder that is not being trained, so that each text is encoded only once."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self._encode, self._device = network.encoder.encode, network.device
        self._vectors: dict[tuple[int, Utterance], Tensor] = {}  # by side and utterance

    def encode(self, *sides: Sequence[Utterance]) -> Tensor:
        keys = [(side, ids) for side, utterances in enumerate(sides) for ids in utterances]
        if new := [key for key in keys if key not in self._vectors]:
            with torch.no_grad(), reduced_precision(self._device):
                vectors = self._encode(*([ids for side, ids in new if side == one] for one in (0, 1)))
            self._vectors.update(zip(new, vectors, strict=True))
        return torch.stack([self._vectors[key] for key in keys])


@contextmanager
def _encoder_held(network: Network) -> Iterator[None]:
    encoder, network.encoder = network.encoder, _HeldEncoder(network)
    yield
    network.encoder = encoder


class _Lesson:
    """One network's training on one set of examples."""

    def __init__(self, network: Network, recipe: Recipe, train: list[Example], dev: list[Example]) -> None:
        self.network, self.recipe, self.train, self.dev = network, recipe, train, dev
        turn_labels, ratings = _labels(train)
        self.turn_counts = turn_labels[turn_labels != UNLABELLED].bincount(minlength=3)
        self.rating_counts = ratings[ratings != UNLABELLED].bincount(minlength=3)
        self.labelled_share = int(self.turn_counts.sum()) / len(turn_labels)
        self.knows_sentiment = recipe.head_schedule is not None
        # A handful of corrected turns should not outweigh all the ratings.
        self.turn_weight = _TURN_WEIGHT * math.sqrt(self.labelled_share)

    def fit(self, shuffler: random.Random) -> None:
        network, examples, best = self.network, self.train, -math.inf
        if self.recipe.head_schedule:
            with _encoder_held(network):
                examples = self._with_remembered_sentiment()
                best = self._stage(self.recipe.head_schedule, examples, shuffler, best)
        self._stage(self.recipe.schedule, examples, shuffler, best)
        if self.rating_counts.any():
            shares = (self.rating_counts + 1) / (self.rating_counts.sum() + 3)
            network.config = replace(network.config, prior=tuple(shares.tolist()))

    def calibrate(self) -> None:
        held_out, config = Predictions(self.network, self.dev), self.network.config
        if self.rating_counts.any():
            offsets = offsets_for_f1(*held_out.rated_chats(), self.rating_counts)
            config = replace(config, satisfaction_offsets=offsets)
        # Corrections alone are no fair sample of the turns.
        if self.labelled_share >= _ENOUGH_TURN_LABELS:
            offsets = offsets_for_f1(*held_out.labelled_turns(), self.turn_counts)
            config = replace(config, sentiment_offsets=offsets)
        elif not self.knows_sentiment:
            seen = Predictions(self.network, self.train[:: 1 + len(self.train) // _SAMPLED_CHATS])
            offsets = offsets_from_ratings(seen.turns, seen.ratings.repeat_interleave(seen.lengths))
            config = replace(config, sentiment_offsets=offsets)
        self.network.config = config

    def _stage(
        self, schedule: Schedule, examples: list[Example], shuffler: random.Random, best: float
    ) -> float:
        chats = min(schedule.chats, math.ceil(len(examples) / _FEWEST_BATCHES))
        rates = [
            {"params": self.network.camil.parameters(), "lr": schedule.rate},
            {"params": self.network.encoder.parameters(), "lr": schedule.encoder_rate},
        ]
        return fit(
            self.network,
            torch.optim.Adam(rates, fused=True),
            epochs=int(np.clip(round(schedule.steps * chats / len(examples)), *schedule.epochs)),
            groups=lambda _: group_by_length(examples, chats, shuffler),
            loss=self._loss,
            validate=self._likelihood,
            to_beat=best,
        )

    def _with_remembered_sentiment(self) -> list[Example]:
        """Unlabelled turns get the network's own opinion as a weak label, or ratings would wear it away."""
        complete = [example for example in self.train if example.sentiment.any(1).all()]
        partial = [example for example in self.train if not example.sentiment.any(1).all()]
        for example, output in zip(partial, self.network.predict(partial), strict=True):
            opinion = _REMEMBERED_WEIGHT * output.sentiment.softmax(-1).numpy()
            sentiment = np.where(example.sentiment.any(1, keepdims=True), example.sentiment, opinion)
            complete.append(replace(example, sentiment=sentiment))
        return complete

    def _loss(self, examples: list[Example]) -> Tensor:
        batch = self.network.batch(examples)
        with reduced_precision(self.network.device):
            outputs = self.network(batch)
        turn_weight = _TURN_WEIGHT if self.knows_sentiment else self.turn_weight
        on_ratings = satisfaction_loss(outputs, batch, prefixes=self.recipe.prefixes)
        return on_ratings + turn_weight * sentiment_loss(outputs, batch)

    def _likelihood(self) -> float:
        """The typical probability that the network gives to a held-out label. It is steadier than F1."""
        held_out = Predictions(self.network, self.dev)
        parts = [(1.0, *held_out.rated_chats()), (self.turn_weight, *held_out.labelled_turns())]
        parts = [part for part in parts if len(part[1])]
        losses = [functional.cross_entropy(logits, labels).item() for _, logits, labels in parts]
        return math.exp(-np.average(losses, weights=[weight for weight, _, _ in parts]))
