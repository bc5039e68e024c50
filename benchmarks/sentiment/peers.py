"""The usual choices, each as a function from messages to a score that rises with negativity."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from itertools import combinations_with_replacement
from typing import Any

import numpy as np

from benchmarks.sentiment.figures import macro_f1

DISTILBERT = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"


def best_bands(labels: np.ndarray, negativity: np.ndarray) -> np.ndarray:
    """Labels from the two thresholds that give the best macro-F1 on these very turns, in its favour."""
    cuts = np.unique(np.quantile(negativity, np.linspace(0, 1, 41)))
    choices = (
        (negativity < high).astype(int) + (negativity < low)
        for low, high in combinations_with_replacement(cuts, 2)
    )
    return max(choices, key=lambda predicted: macro_f1(labels, predicted))


def caught_at(chats: Sequence[np.ndarray], upset: np.ndarray, calm: np.ndarray, false_alarms: float) -> float:
    """The share of upset chats caught by their two worst turns, at that rate of false alarms."""
    strengths = np.array([np.sort(negativity)[-2:].mean() for negativity in chats])
    return float((strengths[upset] > np.quantile(strengths[calm], 1 - false_alarms, method="lower")).mean())


def vader(texts: Sequence[str]) -> np.ndarray:
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    analyzer = SentimentIntensityAnalyzer()
    return -np.array([analyzer.polarity_scores(text)["compound"] for text in texts])


@cache
def distilbert_pipeline() -> Any:
    from transformers import pipeline

    return pipeline("sentiment-analysis", DISTILBERT, framework="pt", device="cpu", truncation=True)


def distilbert(texts: Sequence[str]) -> np.ndarray:
    import torch

    from rasa_ssa.training.model.fitting import reduced_precision

    ordered = sorted(set(texts), key=len)  # less padding
    with reduced_precision(torch.device("cpu")):  # logits, since its probabilities are nearly all 0 or 1
        results = distilbert_pipeline()(ordered, batch_size=32, top_k=None, function_to_apply="none")
    logits = {
        text: {one["label"]: one["score"] for one in result}
        for text, result in zip(ordered, results, strict=True)
    }
    return np.array([logits[text]["NEGATIVE"] - logits[text]["POSITIVE"] for text in texts])


def snownlp(texts: Sequence[str]) -> np.ndarray:
    from snownlp import SnowNLP

    return -np.array([SnowNLP(text or " ").sentiments for text in texts])


PEERS: dict[str, dict[str, Callable[[Sequence[str]], np.ndarray]]] = {
    "en": {"VADER": vader, "DistilBERT SST-2": distilbert},
    "zh": {"SnowNLP": snownlp},
}
