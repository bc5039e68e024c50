"""How well predicted labels match the true ones."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np


class Confusion:
    """Counts of true labels (rows) against predicted ones (columns), and the figures that follow from them.

    Example:
        >>> Confusion.of(("no", "yes"), ["no", "yes", "yes"], ["no", "no", "yes"]).f1
        {'no': 0.6666666666666666, 'yes': 0.6666666666666666}
    """

    def __init__(self, labels: Sequence[str]) -> None:
        self.labels = tuple(labels)
        self.counts = np.zeros((len(labels), len(labels)), np.int64)

    @classmethod
    def of(cls, labels: Sequence[str], actual: Iterable[str], predicted: Iterable[str]) -> Confusion:
        confusion = cls(labels)
        for pair in zip(actual, predicted, strict=True):
            confusion.add(*pair)
        return confusion

    @classmethod
    def of_indexes(
        cls, labels: Sequence[str], actual: np.ndarray, predicted: np.ndarray, times: np.ndarray | int = 1
    ) -> Confusion:
        """Like `of`, from positions in `labels`. Each item counts `times` times."""
        confusion = cls(labels)
        np.add.at(confusion.counts, (actual, predicted), times)
        return confusion

    def add(self, actual: str, predicted: str) -> None:
        self.counts[self.labels.index(actual), self.labels.index(predicted)] += 1

    @property
    def total(self) -> int:
        return int(self.counts.sum())

    @property
    def accuracy(self) -> float:
        return int(self.counts.trace()) / max(self.total, 1)

    @property
    def f1(self) -> dict[str, float]:
        """The F1 of each label that occurs, as the truth or as a prediction."""
        mentions = self.counts.sum(0) + self.counts.sum(1)
        return {
            label: float(2 * right / count)
            for label, right, count in zip(self.labels, self.counts.diagonal(), mentions, strict=True)
            if count
        }

    @property
    def macro_f1(self) -> float:
        """The mean of `f1`, as scikit-learn computes it."""
        scores = self.f1
        return sum(scores.values()) / max(len(scores), 1)

    @property
    def labelled_macro_f1(self) -> float:
        """The mean over the true labels alone, so that no model gains by forgetting one that nobody used."""
        scores = self.f1
        return float(np.mean([scores[self.labels[row]] for row in np.flatnonzero(self.counts.sum(1))]))

    def to_dict(self) -> dict[str, Any]:
        rows = (dict(zip(self.labels, row, strict=True)) for row in self.counts.tolist())
        return {
            "count": self.total,
            "macro_f1": self.macro_f1,
            "accuracy": self.accuracy,
            "f1": self.f1,
            "confusion": dict(zip(self.labels, rows, strict=True)),
        }


def area_under_curve(actual: np.ndarray, scores: np.ndarray, times: np.ndarray | None = None) -> float:
    """ROC AUC: the chance that a true item scores above a false one. Each item counts `times` times."""
    times = np.ones(len(actual)) if times is None else times
    ranks = np.unique(scores, return_inverse=True)[1]
    true, false = (np.bincount(ranks, times * side) for side in (actual, ~actual))
    pairs = true.sum() * false.sum()
    return float(true @ (false.cumsum() - false / 2) / pairs) if pairs else 0.5
