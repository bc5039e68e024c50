"""The choices of `--encoder` that start from nothing: their networks and training settings."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from rasa_ssa.dialogues import Dialogue
from rasa_ssa.satisfaction.folder import EARLIER
from rasa_ssa.training.judging.splits import LONGEST_CHAT
from rasa_ssa.training.model.network import CamilConfig
from rasa_ssa.training.model.trainable import Network
from rasa_ssa.training.variants.paper import PaperConfig
from rasa_ssa.training.variants.vocabulary import word_tokenizer
from rasa_ssa.training.variants.words import WideConfig


@dataclass(frozen=True)
class Schedule:
    rate: float
    chats: int
    """In a batch."""
    steps: int
    """About how many batches it takes to learn. The number of epochs follows, within `epochs`."""
    epochs: tuple[int, int]


@dataclass(frozen=True)
class Recipe:
    start: Callable[[Sequence[Dialogue]], Network]
    """The network before training, given the training chats."""
    schedule: Schedule
    word_vector_length: float
    """Word vectors are learned from the chats and scaled to this."""
    prefixes: float = 0.0
    """The share of the rating's loss that is on the estimates made in mid-chat."""
    calibrated: bool = True
    """False for the published method, which has no class offsets."""


def _from_scratch(kind: str, embedding: int, camil: CamilConfig) -> Callable[[Sequence[Dialogue]], Network]:
    def start(dialogues: Sequence[Dialogue]) -> Network:
        tokenizer = word_tokenizer(turn.text for dialogue in dialogues for turn in dialogue.turns)
        sizes = {"vocabulary": tokenizer.get_vocab_size(), "embedding": embedding, "width": camil.width}
        ratings = sum(bool(dialogue.satisfaction) for dialogue in dialogues)
        settings = camil.for_ratings(ratings) if isinstance(camil, WideConfig) else camil
        return Network.create(tokenizer, {"kind": kind, **sizes}, settings)

    return start


def paper_recipe(clues: str) -> Recipe:
    """The published network and sizes, reading the server turns that `clues` names."""
    return Recipe(
        _from_scratch("lstm", 300, PaperConfig(128, span=LONGEST_CHAT, clues=clues)),
        Schedule(rate=3e-3, chats=32, steps=270, epochs=(2, 8)),
        word_vector_length=8,
        calibrated=False,
    )


RECIPES = {
    "words": Recipe(
        _from_scratch("words", 64, WideConfig(128, hidden=64, dropout=0.3)),
        Schedule(rate=4e-3, chats=32, steps=360, epochs=(3, 6)),
        prefixes=0.3,
        word_vector_length=2,
    ),
    "lstm": paper_recipe(EARLIER),
}
