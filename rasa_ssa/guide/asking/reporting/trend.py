"""Whether a restaurant's scores have moved: its latest reviews against the earlier ones."""

from __future__ import annotations

from math import sqrt
from typing import NamedTuple

import numpy as np

MIN_REVIEWS_A_SIDE = 3
_RECENT_MONTHS, _ENOUGH_RECENT_REVIEWS = 12, 20
# A few identical scores show no spread, though the next review may well differ.
_MIN_VARIANCE = 0.25


class Period(NamedTuple):
    """Months are written "2024-01"."""

    first: str
    last: str
    reviews: int
    score: float


class Trend(NamedTuple):
    """`margin` is half the width of the 95% interval around the change, by Welch's t-test."""

    earlier: Period
    recent: Period
    margin: float

    @property
    def change(self) -> float:
        return self.recent.score - self.earlier.score

    @property
    def is_clear(self) -> bool:
        return abs(self.change) > self.margin


def find_trend(history: dict[str, list[float]]) -> Trend | None:
    """Recent means the latest third of the reviews, or just the last year's if those are enough."""
    from scipy.special import stdtrit

    months = sorted(history)
    counts = np.cumsum([len(history[month]) for month in months])
    cuts = [
        i + 1
        for i, count in enumerate(counts)
        if MIN_REVIEWS_A_SIDE <= count <= counts[-1] - MIN_REVIEWS_A_SIDE
    ]
    if not cuts:
        return None
    cut = min(cuts, key=lambda i: abs(counts[i - 1] - counts[-1] * 2 / 3))
    year = int(
        np.searchsorted(np.array(months, "M8[M]"), np.datetime64(months[-1]) - _RECENT_MONTHS, "right")
    )
    if year > cut and counts[-1] - counts[year - 1] >= _ENOUGH_RECENT_REVIEWS:
        cut = year

    periods, errors = [], []
    for side in (months[:cut], months[cut:]):
        scores = np.concatenate([history[month] for month in side])
        periods.append(Period(side[0], side[-1], len(scores), float(scores.mean())))
        errors.append(max(scores.var(ddof=1), _MIN_VARIANCE) / len(scores))
    freedom = sum(errors) ** 2 / sum(e**2 / (p.reviews - 1) for e, p in zip(errors, periods, strict=True))
    return Trend(periods[0], periods[1], float(stdtrit(freedom, 0.975)) * sqrt(sum(errors)))
