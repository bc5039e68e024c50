"""A training chat, and the notation that its labels are stored in. README.md gives the notation."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass, field

import numpy as np

from rasa_ssa.dialogues import CUSTOMER, SATISFACTIONS, SENTIMENTS, Dialogue, Turn

LABEL = re.compile(r"(?P<grade>[0-9P])(?P<anger>A?)(?P<request>H?)(?:>(?P<cause>\d+))?")
TOP_GRADE = 9.5
"""A grade over this is the probability of negative, so that even a 9 leaves a little doubt."""
LOWEST_WITH_CAUSE = 4
_PLEASED = 0.9


@dataclass
class Line:
    """A turn with what is known of it. NaN is unknown."""

    role: str
    text: str
    negative: float = math.nan
    positive: float = math.nan
    anger: float = math.nan
    request: float = math.nan
    cause: Line | None = None
    """The server turn that set this one off."""
    cause_known: bool = False
    """True if a reader looked for the cause, so that None means that no server turn is to blame."""
    hints: np.ndarray | None = None
    """A summary of the teacher's own vector for this turn."""


@dataclass
class Chat:
    id: str
    lines: list[Line] = field(default_factory=list)
    satisfaction: str | None = None

    @property
    def customers(self) -> list[Line]:
        return [line for line in self.lines if line.role == CUSTOMER]

    @property
    def worst(self) -> float:
        """The highest known probability of negative."""
        return max((line.negative for line in self.customers if not math.isnan(line.negative)), default=0.0)

    def dialogue(self) -> Dialogue:
        """With each graded turn's likeliest sentiment as its label."""
        turns = (Turn(line.role, line.text, _sentiment(line)) for line in self.lines)
        return Dialogue(
            self.id, tuple(turns), self.satisfaction if self.satisfaction in SATISFACTIONS else None
        )


def _sentiment(line: Line) -> str | None:
    if math.isnan(line.negative):
        return None
    return SENTIMENTS[int(np.argmax([line.negative, 1 - line.negative - line.positive, line.positive]))]


def set_grade(line: Line, grade: str) -> None:
    """Give a turn a grade. If it has one already, it gets the mean of the two readers' opinions."""
    negative, positive = (0.0, _PLEASED) if grade == "P" else (int(grade) / TOP_GRADE, 0.0)
    if not math.isnan(line.negative):
        negative, positive = (negative + line.negative) / 2, (positive + line.positive) / 2
    line.negative, line.positive = negative, positive


def set_label(chat: Chat, index: int, label: str) -> None:
    """Give a turn a label such as `8AH>3`."""
    match, line = LABEL.fullmatch(label), chat.lines[index]
    cause = int(match["cause"]) if match and match["cause"] else None
    if not match or (cause is not None and (cause >= index or chat.lines[cause].role == CUSTOMER)):
        raise ValueError(f"{chat.id}, turn {index}: {label!r} is no label, or names no earlier server turn.")
    set_grade(line, match["grade"])
    line.anger, line.request = float(bool(match["anger"])), float(bool(match["request"]))
    line.cause = None if cause is None else chat.lines[cause]
    line.cause_known = match["grade"] != "P" and int(match["grade"]) >= LOWEST_WITH_CAUSE
