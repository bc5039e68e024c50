"""Turns counts of soured customers into rates that can be compared, and tells a change from chance."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import special

_INTERVAL = (0.025, 0.975)
_FALSE_DISCOVERY_RATE = 0.05
# The prior counts as this many exchanges. The cap lets one bad reply among many good ones keep its rate.
_PRIOR_WEIGHTS = np.geomspace(2, 30, 12)
_EDGE = 1e-3

Count = tuple[int, int]
"""How often something happened, and out of how many."""


class Tally(NamedTuple):
    """Of `calm` customers who answered, `soured` turned negative."""

    calm: int
    soured: int
    usual: float
    """The rate after other replies, among customers in the same mood."""
    others: float
    """How many exchanges `usual` rests on."""


class Estimate(NamedTuple):
    rate: float
    low: float
    high: float
    usual: float
    excess: float
    """How many customers more than usual it soured."""
    clear: bool
    """Whether it is worse than usual beyond chance, given how many were compared."""


def estimates(tallies: Sequence[Tally]) -> list[Estimate]:
    """Shrink each rate towards its usual one, by a beta prior whose weight is fitted to all the tallies."""
    if not tallies:
        return []
    calm, soured, usual, others = np.array(tallies, float).T
    usual = np.clip(usual, _EDGE, 1 - _EDGE)

    def log_likelihood(weight: float) -> float:
        sour, sweet = weight * usual, weight * (1 - usual)
        return float(
            (special.betaln(sour + soured, sweet + calm - soured) - special.betaln(sour, sweet)).sum()
        )

    weight = max(_PRIOR_WEIGHTS, key=log_likelihood)
    sour, sweet = weight * usual + soured, weight * (1 - usual) + calm - soured
    rate = sour / (sour + sweet)
    low, high = (special.betaincinv(sour, sweet, tail) for tail in _INTERVAL)
    # The binomial chance of this many soured or more. The counts are scaled down for the doubt in `usual`.
    scale = others / (others + calm)
    chance = special.betainc(np.maximum(scale * soured, _EDGE), scale * (calm - soured) + 1, usual)
    clear = _discoveries(chance) & (low > usual)
    # With almost no soured customers the mean can lie beyond the upper quantile.
    columns = (rate, low, np.maximum(high, rate), usual, calm * (rate - usual), clear)
    return [Estimate(*row) for row in zip(*(column.tolist() for column in columns), strict=True)]


def changes(pairs: Sequence[tuple[Count, Count]]) -> list[str | None]:
    """For each count of a bad thing before and after, "better", "worse", or None if it could be chance."""
    chances = np.array([_fisher_exact(*pair) for pair in pairs])
    return [
        None if not clear else "better" if after * before_total < before * after_total else "worse"
        for ((before, before_total), (after, after_total)), clear in zip(
            pairs, _discoveries(chances), strict=True
        )
    ]


def _fisher_exact(before: Count, after: Count) -> float:
    from scipy import stats  # slow to import, and a report without times never needs it

    return float(stats.fisher_exact([[times, total - times] for times, total in (before, after)])[1])


def _discoveries(chances: np.ndarray) -> np.ndarray:
    """Benjamini and Hochberg's procedure."""
    ordered = np.sort(chances)
    passing = ordered[ordered <= _FALSE_DISCOVERY_RATE * np.arange(1, len(ordered) + 1) / len(ordered)]
    return chances <= passing.max(initial=-1)
