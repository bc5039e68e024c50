"""A third teacher, for English: plain polarity, which orders the turns that the others all call neutral."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import torch
from transformers import pipeline

POLARITY_MODEL = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
_TEMPERATURE = 3  # it is sure of everything


def negativity(texts: Sequence[str]) -> np.ndarray:
    """How negative each text's wording is, from 0 to 1."""
    options = {"truncation": True, "max_length": 96, "top_k": None, "function_to_apply": "none"}
    classifier = pipeline("sentiment-analysis", POLARITY_MODEL, dtype=torch.bfloat16, device="cpu", **options)
    ordered = sorted(set(texts), key=len)  # less padding
    margins = {
        text: sum(label["score"] * (1 if label["label"] == "NEGATIVE" else -1) for label in labels)
        for text, labels in zip(ordered, classifier(ordered, batch_size=64), strict=True)
    }
    return 1 / (1 + np.exp(-np.array([margins[text] for text in texts], np.float32) / _TEMPERATURE))
