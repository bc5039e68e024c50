"""The usual choices, each as a function from messages to labels and a score that rises with negativity."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np

DISTILBERT = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"

Predictions = tuple[np.ndarray, np.ndarray]  # indexes into SENTIMENTS, negativity


def _banded(positivity: Sequence[float], low: float, high: float) -> Predictions:
    """These tools have no neutral class, so a middle band stands for it."""
    values = np.array(positivity)
    return (values > low).astype(int) + (values >= high), -values


def vader(texts: Sequence[str]) -> Predictions:
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    analyzer = SentimentIntensityAnalyzer()
    return _banded([analyzer.polarity_scores(text)["compound"] for text in texts], -0.05, 0.05)


@cache
def distilbert_pipeline() -> Any:
    from transformers import pipeline

    return pipeline("sentiment-analysis", DISTILBERT, framework="pt", device="cpu", truncation=True)


def distilbert(texts: Sequence[str]) -> Predictions:
    ordered = sorted(set(texts), key=len)  # less padding
    results = dict(zip(ordered, distilbert_pipeline()(ordered, batch_size=32), strict=True))
    ones = [results[text] for text in texts]
    return _banded(
        [one["score"] if one["label"] == "POSITIVE" else 1 - one["score"] for one in ones], 0.05, 0.95
    )


def snownlp(texts: Sequence[str]) -> Predictions:
    from snownlp import SnowNLP

    return _banded([SnowNLP(text or " ").sentiments for text in texts], 0.4, 0.6)


PEERS: dict[str, dict[str, Callable[[Sequence[str]], Predictions]]] = {
    "en": {"VADER": vader, "DistilBERT SST-2": distilbert},
    "zh": {"SnowNLP": snownlp},
}
