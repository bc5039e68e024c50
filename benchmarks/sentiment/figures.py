"""The measures, and bootstrap intervals that resample whole chats."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np
from sklearn.metrics import roc_auc_score

from rasa_ssa.dialogues import SENTIMENTS
from rasa_ssa.reports.metrics import Confusion

_RESAMPLES = 300


def macro_f1(labels: np.ndarray, predicted: np.ndarray) -> float:
    """Over the classes that the set has: zh-chat has no neutral turns."""
    return Confusion.of_indexes(SENTIMENTS, labels, predicted).labelled_macro_f1


def negative_auc(labels: np.ndarray, negativity: np.ndarray) -> float:
    return float(roc_auc_score(labels == 0, negativity))


def with_interval(
    measure: Callable[..., float], chats: np.ndarray, *columns: np.ndarray, style: str = ".2f"
) -> str:
    """`measure(*columns)` and its 95% interval. `chats` says which chat each row is from."""
    chats = np.unique(chats, return_inverse=True)[1]
    random, count = np.random.default_rng(0), chats.max() + 1
    figures = []
    for _ in range(_RESAMPLES):
        rows = np.repeat(
            np.arange(len(chats)), np.bincount(random.integers(count, size=count), minlength=count)[chats]
        )
        figures.append(measure(*(column[rows] for column in columns)))
    low, high = np.percentile(figures, [2.5, 97.5])
    return f"{measure(*columns):{style}} ({low:{style}}-{high:{style}})"


def share(flags: Sequence[bool]) -> str:
    return with_interval(np.mean, np.arange(len(flags)), np.array(flags), style=".1%")
