"""Turns the student's grades into probabilities of the three labels, and gives it its thresholds.

The student predicts a mean grade, which stays low unless it is sure. These figures were chosen on the dev
sets with the graph that ships: `python -m benchmarks.sentiment DATA` shows what they give.
"""

from __future__ import annotations

from dataclasses import replace

from rasa_ssa.training.model.trainable import Network

_OFFSETS = (0.4, 0.0, 0.9)  # added to the logits of negative, neutral and positive
_CALM_ALONE = 0.3
_THRESHOLDS = {
    "requested": 0.4,
    "strong_negative": 0.3,
    "sustained_negative": 0.57,
    "low_satisfaction": 0.9,
    "falling_satisfaction": 0.7,
}


def calibrate(network: Network) -> None:
    network.config = replace(
        network.config, sentiment_offsets=_OFFSETS, calm_alone=_CALM_ALONE, thresholds=_THRESHOLDS
    )
