"""The parts of training that decide something: the split, the offsets and the verdict."""

import pytest

pytest.importorskip("torch")

import torch

from rasa_ssa.dialogues import CUSTOMER, SATISFACTIONS, Dialogue, Turn
from rasa_ssa.satisfaction import Model
from rasa_ssa.training.calibration import offsets_for_f1
from rasa_ssa.training.comparison import Comparison, Contest, compare
from rasa_ssa.training.splits import split


def rated(count):
    return [Dialogue(str(n), (Turn(CUSTOMER, f"order {n}"),), SATISFACTIONS[n % 3]) for n in range(count)]


def test_held_out_chats_are_apart_and_have_every_rating():
    splits = split(rated(60), None, turn_labels=True, seed=0)
    parts = [splits.train, splits.dev, splits.test]
    assert sorted(int(chat.id) for part in parts for chat in part) == list(range(60))
    assert all({chat.satisfaction for chat in part} == set(SATISFACTIONS) for part in parts)


def test_offsets_undo_a_bias_and_leave_an_unseen_class_alone():
    torch.manual_seed(0)
    labels = torch.randint(2, (2000,))
    logits = 2 * torch.eye(3)[labels] + torch.randn(2000, 3) + torch.tensor([-2.0, 0, -9])
    offsets = torch.tensor(offsets_for_f1(logits, labels, torch.tensor([50, 50, 0])))
    assert offsets[0] == pytest.approx(2, abs=0.4)
    assert ((logits + offsets).argmax(1) != 2).all()


def test_equal_models_are_too_close_to_call():
    assert compare(Model.load(), Model.load(), rated(15)).verdict.startswith(
        "Neither model is clearly better"
    )


@pytest.mark.parametrize(
    ("winners", "verdict"),
    [
        (("bundled", None), "The bundled model is better than the new one at satisfaction."),
        (
            ("new", "bundled"),
            "The new model is better at satisfaction, and the bundled model is better at turns.",
        ),
    ],
)
def test_the_verdict_does_not_hide_a_loss(winners, verdict):
    contests = (
        Contest(subject, 50, 0.5, 0.5, winner)
        for subject, winner in zip(("satisfaction", "turns"), winners, strict=True)
    )
    assert Comparison(50, tuple(contests)).verdict.startswith(verdict)
