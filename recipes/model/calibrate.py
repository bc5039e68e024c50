"""Temperature scaling, fitted on the corpus's dev part with the graph that ships."""

from __future__ import annotations

from pathlib import Path

import numpy as np
import torch

from rasa_ssa.dialogues import SATISFACTIONS, SENTIMENTS
from rasa_ssa.satisfaction import Model, score_turns
from rasa_ssa.training.trainable import Network
from recipes.corpus import read_corpus

_SHARPENINGS = np.geomspace(0.4, 2.5, 80)


def calibrate(network: Network, folder: Path) -> dict[str, float]:
    """Rescale `network`'s outputs by its export in `folder`. Satisfaction is fitted on every prefix."""
    model = Model(folder)
    sentiment, satisfaction = [], []
    for dialogue in read_corpus("dev", "dialogues/*"):
        for turn, score in zip(dialogue.turns, score_turns(model, dialogue.turns), strict=True):
            if score and score.read:
                sentiment.append((score.sentiment, SENTIMENTS.index(turn.sentiment)))
                if dialogue.satisfaction:
                    satisfaction.append((score.satisfaction, SATISFACTIONS.index(dialogue.satisfaction)))
    scales = {"sentiment": _best_scale(sentiment), "satisfaction": _best_scale(satisfaction)}
    camil = network.camil
    with torch.no_grad():
        for parameter in (camil.heads.weight[:3], camil.heads.bias[:3]):
            parameter *= scales["sentiment"]
        for parameter in camil.verdict.parameters():
            parameter *= scales["satisfaction"]
    return scales


def _best_scale(rows: list[tuple[tuple[float, ...], int]]) -> float:
    probabilities, labels = (np.array(column) for column in zip(*rows, strict=True))

    def likelihood(scale: float) -> float:
        scaled = probabilities**scale
        return float(np.log(scaled[np.arange(len(labels)), labels] / scaled.sum(1)).mean())

    return float(max(_SHARPENINGS, key=likelihood))
