"""What the model says about one customer turn, and the small form of it that trackers keep."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

PARSE_DATA_KEY = "ssa"
_DIGITS = 3


class Sentiment(NamedTuple):
    """How the customer feels about the service in one turn, as probabilities."""

    negative: float
    neutral: float
    positive: float

    @property
    def label(self) -> str:
        return self._fields[self.index(max(self))]


class Satisfaction(NamedTuple):
    """How the customer would rate the chat so far, as probabilities."""

    unsatisfied: float
    met: float
    satisfied: float

    @property
    def label(self) -> str:
        return self._fields[self.index(max(self))]

    @property
    def level(self) -> float:
        """One number, from 0 (surely unsatisfied) to 1 (surely satisfied)."""
        return self.satisfied + self.met / 2


class Opinion(NamedTuple):
    """One model's view of a turn, and of the chat up to it."""

    sentiment: Sentiment
    satisfaction: Satisfaction

    def to_dict(self) -> dict[str, Any]:
        return {"sentiment": _rounded(self.sentiment), "satisfaction": _rounded(self.satisfaction)}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Opinion:
        return cls(Sentiment(**data["sentiment"]), Satisfaction(**data["satisfaction"]))


@dataclass(frozen=True, slots=True)
class Score:
    """The scores of one customer turn. They use nothing that was said after it."""

    sentiment: Sentiment
    satisfaction: Satisfaction
    weight: float = 0.0
    """This turn's share of `satisfaction`. Later turns dilute it: see `final_weights`."""
    clue: int | None = None
    """The index, among all turns of the chat, of the server turn that set the customer off, if any."""
    clue_weight: float = 0.0
    """The probability that it was that turn."""
    anger: float = 0.0
    """The probability of insults, threats or the like, as against mild displeasure."""
    request: float = 0.0
    """The probability that the turn asks for a person."""
    read: bool = True
    """False for an empty turn, a button's payload or an unknown script. It is neutral and has no weight."""
    bundled: Opinion | None = None
    """The bundled model's opinion, from a model of your own that leaves escalation to it."""

    @property
    def for_escalation(self) -> Opinion:
        """What the escalation rules read."""
        return self.bundled or Opinion(self.sentiment, self.satisfaction)

    def to_dict(self) -> dict[str, Any]:
        record = {
            **Opinion(self.sentiment, self.satisfaction).to_dict(),
            "weight": round(self.weight, _DIGITS),
            "clue": self.clue,
            "clue_weight": round(self.clue_weight, _DIGITS),
            "anger": round(self.anger, _DIGITS),
            "request": round(self.request, _DIGITS),
            "read": self.read,
        }
        return {**record, "bundled": self.bundled.to_dict()} if self.bundled else record

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Score:
        bundled = Opinion.from_dict(data["bundled"]) if data.get("bundled") else None
        # Rasa's DynamoDB store gives every number back as a float.
        clue = None if data.get("clue") is None else int(data["clue"])
        return cls(**{**data, **Opinion.from_dict(data)._asdict(), "clue": clue, "bundled": bundled})

    @classmethod
    def from_parse_data(cls, parse_data: Mapping[str, Any] | None) -> Score | None:
        """The score that a Rasa message carries, if it has one."""
        data = (parse_data or {}).get(PARSE_DATA_KEY)
        return cls.from_dict(data) if data else None


def _rounded(probabilities: Sentiment | Satisfaction) -> dict[str, float]:
    """Round so that the three still add up to 1."""
    values = [round(value, _DIGITS) for value in probabilities]
    largest = probabilities.index(max(probabilities))
    values[largest] = round(values[largest] + 1 - sum(values), _DIGITS)
    return dict(zip(probabilities._fields, values, strict=True))


def final_weights(scores: Sequence[Score]) -> list[float]:
    """Each turn's share of the last satisfaction in `scores`."""
    weights, remaining = [], 1.0
    for score in reversed(scores):
        weights.append(score.weight * remaining)
        remaining *= 1 - score.weight
    return weights[::-1]
