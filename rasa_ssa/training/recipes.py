"""Each choice of `--encoder`: the network that it starts from, and the settings that it trains with."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from torch import nn

from rasa_ssa.dialogues import Dialogue
from rasa_ssa.satisfaction.folder import BUNDLED, EARLIER
from rasa_ssa.training import export
from rasa_ssa.training.network import CamilConfig
from rasa_ssa.training.trainable import Network
from rasa_ssa.training.variants.paper import PaperConfig
from rasa_ssa.training.variants.vocabulary import word_tokenizer
from rasa_ssa.training.variants.words import WideConfig

LONGEST_CHAT = 128
"""In turns. A longer one is trained on in pieces."""

_TUNED_LAYERS = 2


@dataclass(frozen=True)
class Schedule:
    rate: float
    encoder_rate: float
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
    head_schedule: Schedule | None = None
    """For a network that is already trained: a first stage that leaves the encoder alone."""
    prefixes: float = 0.0
    """The share of the rating's loss that is on the estimates made in mid-chat."""
    word_vector_length: float = 0.0
    """Word vectors are learned from the chats and scaled to this. 0 for an encoder that has its own."""
    calibrated: bool = True
    """False for the published method, which has no class offsets."""


def _pretrained(dialogues: Sequence[Dialogue]) -> Network:
    network = export.load(BUNDLED)
    # Ratings do not keep up anger and requests for a person, so the monitor takes them from the original.
    network.config = replace(network.config, signals=False)
    encoder = network.encoder.requires_grad_(False)
    nn.ModuleList([*encoder.customer.layers][-_TUNED_LAYERS:]).requires_grad_(True)
    return network


def _from_scratch(kind: str, embedding: int, camil: CamilConfig) -> Callable[[Sequence[Dialogue]], Network]:
    def start(dialogues: Sequence[Dialogue]) -> Network:
        tokenizer = word_tokenizer(turn.text for dialogue in dialogues for turn in dialogue.turns)
        sizes = {"vocabulary": tokenizer.get_vocab_size(), "embedding": embedding, "width": camil.width}
        return Network.create(tokenizer, {"kind": kind, **sizes}, camil)

    return start


def paper_recipe(clues: str) -> Recipe:
    """The published network and sizes, reading the server turns that `clues` names."""
    return Recipe(
        _from_scratch("lstm", 300, PaperConfig(128, span=LONGEST_CHAT, clues=clues)),
        Schedule(rate=3e-3, encoder_rate=3e-3, chats=32, steps=270, epochs=(2, 20)),
        word_vector_length=8,
        calibrated=False,
    )


RECIPES = {
    "pretrained": Recipe(
        _pretrained,
        Schedule(rate=5e-4, encoder_rate=1e-4, chats=8, steps=100, epochs=(1, 3)),
        head_schedule=Schedule(rate=2e-3, encoder_rate=0, chats=8, steps=400, epochs=(2, 8)),
        prefixes=0.5,
    ),
    "words": Recipe(
        _from_scratch("words", 64, WideConfig(128, hidden=64, dropout=0.3)),
        Schedule(rate=4e-3, encoder_rate=4e-3, chats=32, steps=360, epochs=(3, 20)),
        prefixes=0.3,
        word_vector_length=2,
    ),
    "lstm": paper_recipe(EARLIER),
}
