"""Tiny model folders of format 1, with the scores that release 0.1.0 gave."""

import json
from pathlib import Path

import numpy as np
import pytest

from rasa_ssa.dialogues import Turn
from rasa_ssa.satisfaction import Model, score_turns

MODELS = Path(__file__).parents[1] / "released" / "models"
RECORDED = json.loads((MODELS / "scores.json").read_text())


@pytest.mark.parametrize("encoder", ["pretrained", "words", "lstm"])
def test_a_released_folder_gives_the_same_scores_and_no_clue(encoder):
    turns = [Turn(*turn) for turn in RECORDED["chat"]]
    scores = list(filter(None, score_turns(Model(MODELS / encoder), turns, signals=False)))
    numbers = [[*one.sentiment, *one.satisfaction, one.weight, one.anger, one.request] for one in scores]
    np.testing.assert_allclose(numbers, RECORDED["scores"][encoder], atol=2e-4)
    assert [score.clue for score in scores] == [None] * 3
