"""Whether a new model is better than the bundled one, on chats that it was not trained on."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from rasa_ssa.dialogues import Dialogue
from rasa_ssa.reports.evaluation import Quality, evaluate
from rasa_ssa.reports.metrics import Confusion
from rasa_ssa.satisfaction import Model

_MOST_TURNS = 10_000
_RESAMPLES = 1000
_FEWEST_CHATS = 10
_TAIL_PERCENT = 5


@dataclass(frozen=True)
class Contest:
    """The macro-F1 of both models on one kind of label."""

    subject: str
    count: int
    new: float
    bundled: float
    winner: str | None
    """ "new" or "bundled". None if another sample of as many chats could well put the other one ahead."""


@dataclass(frozen=True)
class Comparison:
    chats: int
    contests: tuple[Contest, ...]

    @property
    def verdict(self) -> str:
        won, lost = (
            " and ".join(contest.subject for contest in self.contests if contest.winner == winner)
            for winner in ("new", "bundled")
        )
        if won and lost:
            return f"The new model is better at {won}, and the bundled model is better at {lost}."
        if won:
            return f"The new model is better than the bundled one at {won}. Use it."
        if lost:
            return f"The bundled model is better than the new one at {lost}. Keep using the bundled model."
        return (
            f"Neither model is clearly better on {self.chats} held-out chats. Keep the bundled model for now."
        )


def compare(new: Model, bundled: Model, chats: Sequence[Dialogue]) -> Comparison:
    """Score labelled `chats`, or a sample if there are many, with both models."""
    sample = list(_sample(chats))
    scored = [[evaluate(model, [chat]).overall for chat in sample] for model in (new, bundled)]
    kinds = {"satisfaction": "satisfaction", "sentiment": "turn sentiment"}
    contests = (_contest(subject, kind, scored) for kind, subject in kinds.items())
    return Comparison(len(sample), tuple(filter(None, contests)))


def _sample(chats: Sequence[Dialogue]) -> Iterator[Dialogue]:
    turns = 0
    for number, chat in enumerate(random.Random(0).sample(chats, len(chats))):
        if turns >= _MOST_TURNS and number >= _FEWEST_CHATS:
            return
        turns += len(chat.turns)
        yield chat


def _contest(subject: str, kind: str, scored: list[list[Quality]]) -> Contest | None:
    counts = np.array([[getattr(chat, kind).counts for chat in chats] for chats in scored])
    counts = counts[:, counts[0].any(axis=(1, 2))]  # [model, chat with such labels, actual, predicted]
    chats = counts.shape[1]
    if not chats:
        return None
    # Whole chats are resampled, since the turns of one are not independent.
    draws = np.random.default_rng(0).multinomial(chats, [1 / chats] * chats, _RESAMPLES)
    leads = [
        _macro_f1(new) - _macro_f1(bundled) for new, bundled in np.einsum("dc,mcap->dmap", draws, counts)
    ]
    low, high = np.percentile(leads, [_TAIL_PERCENT, 100 - _TAIL_PERCENT])
    winner = None if chats < _FEWEST_CHATS or low <= 0 <= high else "new" if low > 0 else "bundled"
    new, bundled = map(_macro_f1, counts.sum(1))
    return Contest(subject, int(counts[0].sum()), new, bundled, winner)


def _macro_f1(counts: np.ndarray) -> float:
    confusion = Confusion("123")
    confusion.counts = counts
    return confusion.macro_f1
