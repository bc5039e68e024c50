"""The training text, and how far each source's own labels are trusted against a teacher's."""

from __future__ import annotations

import random
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from rasa_ssa.dialogues import SENTIMENTS, Dialogue, Turn
from rasa_ssa.dialogues.files import read_dialogues
from recipes.corpus import ANGER, PROBLEM, REQUEST, read_corpus

OTHER = "other"
# Neutral, but someone with a problem is likelier to be unhappy than someone who gives an order number.
_CALM_PROBLEM = [0.27, 0.73, 0.0]
_POLARITY_SHARE = 0.17
_ANGRY_TAGS = {"abusive": 0.85, "anger": 0.5}  # the second may be anger at anyone


@dataclass(frozen=True)
class Source:
    name: str
    language: str
    trust: float
    """The share of a sentiment target that comes from the source's own label. The rest is the teacher's."""
    size: int | None = None
    """How many items are used, where not all are."""
    per_epoch: float = 0.5
    calm: bool = False
    """Whether it holds ordinary requests, so that a turn with no label is neutral."""
    split: bool = False
    """Whether its turns are used one by one."""

    @property
    def is_corpus(self) -> bool:
        return self.name == "corpus"

    def read(self, data: Path) -> list[Dialogue]:
        if self.is_corpus:
            return read_corpus("train", f"*/{self.language}-*")
        dialogues = list(read_dialogues([data / "dialogues" / "open" / f"{self.name}.train.jsonl.gz"]))
        if self.split:
            dialogues = [
                replace(dialogue, turns=(turn,)) for dialogue in dialogues for turn in dialogue.turns
            ]
        random.Random(0).shuffle(dialogues)
        dialogues.sort(
            key=lambda dialogue: "contact_human_agent" not in dialogue.turns[0].tags
        )  # keep all these
        return dialogues[: self.size]

    def targets(self, dialogue: Dialogue, taught: np.ndarray | None) -> np.ndarray:
        """[customer turns, 6], from the source's labels and the teachers'. NaN is unknown.

        A row of `taught` starts with a teacher's five probabilities, then the wording's negativity.
        """
        own = np.array([self._own(turn) for turn in dialogue.customer_turns], np.float32)
        if taught is None:
            return own
        trust = np.array([self.trust] * 3 + [self.trust if self.is_corpus else 1] * 2)
        mixed = trust * own[:, :5] + (1 - trust) * taught[:, :5]
        own[:, :5] = np.where(np.isnan(mixed), taught[:, :5], mixed)
        negativity = taught[:, 5:6]
        if not np.isnan(negativity).any():
            rest = own[:, 1:3] + [0.1, 0]  # what is not negative stays as neutral or positive as it was
            polarity = np.hstack([negativity, (1 - negativity) * rest / rest.sum(1, keepdims=True)])
            own[:, :3] += _POLARITY_SHARE * (polarity - own[:, :3])
        return own

    def _own(self, turn: Turn) -> list[float]:
        if self.is_corpus:
            return [*corpus_targets(turn), self.language == OTHER]
        label = turn.sentiment or ("neutral" if self.calm else None)
        sentiment = [float(label == name) for name in SENTIMENTS] if label else [np.nan] * 3
        # Some of these ask for a person, and some for the opening hours.
        request = np.nan if "contact_customer_service" in turn.tags else "contact_human_agent" in turn.tags
        anger = next(
            (_ANGRY_TAGS[tag] for tag in turn.tags if tag in _ANGRY_TAGS), 0 if self.calm else np.nan
        )
        return [*sentiment, anger, request, 0]


def corpus_targets(turn: Turn) -> list[float]:
    """A corpus turn as probabilities: three sentiments, anger and request."""
    sentiment = (
        _CALM_PROBLEM if PROBLEM in turn.tags else [float(turn.sentiment == name) for name in SENTIMENTS]
    )
    return [*sentiment, float(ANGER in turn.tags), float(REQUEST in turn.tags)]


SOURCES = (
    Source("corpus", "en", trust=0.8, per_epoch=1),
    Source("corpus", "zh", trust=0.85, per_epoch=1),
    Source("corpus", OTHER, trust=1, per_epoch=1),
    Source("banking77", "en", trust=0.3, size=4000, calm=True, per_epoch=0.4),
    Source("clinc150", "en", trust=0.5, size=3500, calm=True, per_epoch=0.4),
    Source("bitext", "en", trust=0.6, size=2000, calm=True),
    Source("crosswoz", "zh", trust=0.9, size=60, calm=True, per_epoch=0.35),
    Source("convabuse", "en", trust=0.7, size=1200, calm=True, per_epoch=0.35),
    # These label any feeling, not only feeling about a service, so the teacher has an equal say.
    Source("goemotions", "en", trust=0.5, size=7000, per_epoch=0.35),
    Source("dynasent", "en", trust=0.5, size=6000, per_epoch=0.35),
    Source("cped", "zh", trust=0.5, size=12000, split=True, per_epoch=0.35),
)
