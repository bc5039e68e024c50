"""How well a model's scores match the labels of some dialogues."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from rasa_ssa.common.errors import SsaError
from rasa_ssa.dialogues import SATISFACTIONS, SENTIMENTS, Dialogue
from rasa_ssa.dialogues.scores import Satisfaction
from rasa_ssa.labelling.fairness import is_fairly_labelled
from rasa_ssa.reports.metrics import Confusion
from rasa_ssa.satisfaction import Model, score_turns

# Customer turns are counted in bands that start at these numbers, since late turns are few.
_STARTS = (1, 2, 3, 4, 5, 6, 11, 21)
_BANDS = (*(str(a) if b == a + 1 else f"{a}-{b - 1}" for a, b in pairwise(_STARTS)), f"{_STARTS[-1]}+")


@dataclass
class Quality:
    sentiment: Confusion = field(default_factory=lambda: Confusion(SENTIMENTS))
    satisfaction: Confusion = field(default_factory=lambda: Confusion(SATISFACTIONS))

    def to_dict(self) -> dict[str, Any]:
        return {
            name: confusion.to_dict() if confusion.total else None for name, confusion in vars(self).items()
        }


class Evaluation:
    """Running counts for one model. They take the same memory however many dialogues are added."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.overall = Quality()
        """Labelled turns, and the satisfaction after each rated dialogue's last customer turn."""
        self.left_out = 0
        """Labelled turns that are no fair sample: those chosen as hard, and agents' corrections."""
        self._bands = {band: Quality() for band in _BANDS}

    @property
    def by_turn(self) -> dict[str, Quality]:
        """By the number of the customer turn: its sentiment, and the satisfaction then against the rating."""
        return {band: q for band, q in self._bands.items() if q.sentiment.total or q.satisfaction.total}

    def add(self, dialogue: Dialogue) -> None:
        turns, rating = dialogue.customer_turns, dialogue.satisfaction
        self.left_out += sum(bool(turn.sentiment) and not is_fairly_labelled(turn) for turn in turns)
        if not rating and not any(map(is_fairly_labelled, turns)):
            return
        satisfaction = Satisfaction(*self.model.config.prior)
        scores = filter(None, score_turns(self.model, dialogue.turns, signals=False))
        for number, (turn, score) in enumerate(zip(turns, scores, strict=True), 1):
            band, satisfaction = self._bands[_BANDS[bisect_right(_STARTS, number) - 1]], score.satisfaction
            if turn.sentiment and is_fairly_labelled(turn):
                self.overall.sentiment.add(turn.sentiment, score.sentiment.label)
                band.sentiment.add(turn.sentiment, score.sentiment.label)
            if rating:
                band.satisfaction.add(rating, satisfaction.label)
        if rating:
            self.overall.satisfaction.add(rating, satisfaction.label)

    def to_dict(self) -> dict[str, Any]:
        by_turn = [{"turn": band, **quality.to_dict()} for band, quality in self.by_turn.items()]
        return {**self.overall.to_dict(), "left_out": self.left_out, "by_turn": by_turn}


def evaluate(model: Model, dialogues: Iterable[Dialogue]) -> Evaluation:
    """Score the labelled ones of `dialogues`, and count the model's hits and misses.

    Raises:
        SsaError: None of them has a label to judge by.
    """
    evaluation = Evaluation(model)
    for dialogue in dialogues:
        evaluation.add(dialogue)
    if not evaluation.overall.sentiment.total and not evaluation.overall.satisfaction.total:
        cause = (
            "the only labels are on turns that were chosen as hard, or that agents corrected"
            if evaluation.left_out
            else 'no chat has a "rating" or a "satisfaction", and no customer turn has a "sentiment"'
        )
        raise SsaError(
            f"There is nothing to evaluate against: {cause}. Run `rasa-ssa label` on the chats and name its "
            "sheet beside them. To score chats without labels, use `rasa-ssa score`."
        )
    return evaluation
