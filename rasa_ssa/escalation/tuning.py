"""Escalation thresholds for a false-alarm budget, from labelled chats."""

from __future__ import annotations

import copy
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from rasa_ssa.common.errors import SsaError
from rasa_ssa.dialogues import Dialogue
from rasa_ssa.dialogues.scores import Score
from rasa_ssa.escalation import Escalator, History
from rasa_ssa.escalation.rules import Requested, ThresholdRule

FEWEST_CHATS = 10
# Below a half, a rule would fire on a turn that the model itself calls fine.
THRESHOLDS = np.arange(99, 49, -1) / 100


class ScoredChat(Protocol):
    @property
    def dialogue(self) -> Dialogue: ...

    @property
    def scores(self) -> Sequence[Score | None]: ...


@dataclass(frozen=True)
class Setting:
    """Thresholds by rule, and the shares of calm and of upset chats that they escalate."""

    thresholds: dict[str, float]
    false_alarms: float
    caught: float


def is_upset(dialogue: Dialogue) -> bool | None:
    """Whether a chat is upset, by its turn labels or else its rating. None if they do not show it."""
    labels = [turn.sentiment for turn in dialogue.customer_turns if turn.sentiment]
    negative = labels.count("negative")
    if dialogue.satisfaction == "unsatisfied" or negative >= 2:
        return True
    return False if not negative and (labels or dialogue.satisfaction) else None


class Peaks:
    """The highest strength that each rule reached in each chat, so that any thresholds are quick to try."""

    def __init__(self, chats: Iterable[ScoredChat], escalator: Escalator) -> None:
        self._tuned = [(one, one.rule) for one in escalator.rules if isinstance(one.rule, ThresholdRule)]
        self.usual = {one.name: rule.threshold for one, rule in self._tuned}
        # A request for a person counts neither as a false alarm nor as a catch.
        self._fixed = [one for one in escalator.rules if not isinstance(one.rule, ThresholdRule | Requested)]
        self.strengths = np.array([*map(self._of, chats)]).reshape(-1, len(self._tuned) + 1)
        """A row for each chat: the strengths of the rules in `usual`, then 1 if any other rule fired."""

    def _of(self, chat: ScoredChat) -> np.ndarray:
        history, peaks = History(), np.zeros(len(self._tuned) + 1)
        for turn, score in zip(chat.dialogue.turns, chat.scores, strict=True):
            history.add(turn, score)
            if score:
                fired = any(one.decide(history.exchanges) for one in self._fixed)
                strengths = [
                    rule.strength(evidence) if (evidence := one.evidence(history.exchanges)) else 0.0
                    for one, rule in self._tuned
                ]
                peaks = np.maximum(peaks, [*strengths, fired])
        return peaks

    def escalated(self, thresholds: dict[str, float]) -> np.ndarray:
        """Whether each chat escalates."""
        return np.asarray((self.strengths >= [*map(thresholds.get, self.usual), 1]).any(1))


class Tuner:
    """Finds thresholds on the chats that `is_upset` settles."""

    def __init__(self, chats: Iterable[ScoredChat], escalator: Escalator) -> None:
        verdicts: list[bool] = []

        def settled() -> Iterator[ScoredChat]:
            for chat in chats:
                if (upset := is_upset(chat.dialogue)) is not None:
                    verdicts.append(upset)
                    yield chat

        self.peaks = Peaks(settled(), escalator)
        self._usual = self.peaks.usual
        self.upset = np.array(verdicts, bool)
        self.calm = ~self.upset
        if min(self.upset_chats, self.calm_chats) < FEWEST_CHATS:
            raise SsaError(
                f"Tuning needs at least {FEWEST_CHATS} upset and {FEWEST_CHATS} calm chats, and these have "
                f"{self.upset_chats} and {self.calm_chats}. Upset is a rating of 1 or 2, or two turns "
                "labelled negative; calm is any other rated or labelled chat with no negative turn."
            )

    @property
    def upset_chats(self) -> int:
        return int(self.upset.sum())

    @property
    def calm_chats(self) -> int:
        return int(self.calm.sum())

    def without(self, held_out: np.ndarray) -> Tuner:
        """A tuner that ignores some of the chats, given as a mask."""
        other = copy.copy(self)
        other.upset, other.calm = self.upset & ~held_out, self.calm & ~held_out
        return other

    def current(self) -> Setting:
        return self._setting(self._usual)

    def _setting(self, thresholds: dict[str, float]) -> Setting:
        escalated = self.peaks.escalated(thresholds)
        return Setting(thresholds, float(escalated[self.calm].mean()), float(escalated[self.upset].mean()))

    def best(self, budget: float) -> Setting:
        """The setting that catches most within `budget`; or the strictest, if even that is over it.

        From the strictest, it keeps lowering whichever threshold buys most upset chats per false alarm. That
        fits far less noise than trying every combination.
        """
        best = self._setting(dict.fromkeys(self._usual, float(THRESHOLDS[0])))
        while True:
            moves = [
                self._setting({**best.thresholds, name: float(lower)})
                for name, threshold in best.thresholds.items()
                for lower in THRESHOLDS[threshold > THRESHOLDS]
            ]
            moves = [move for move in moves if move.caught > best.caught and move.false_alarms <= budget]
            if not moves:
                return self._relaxed(best)
            # One is added to the false alarms, so that a move that adds none does not divide by zero.
            caught, alarms = best.caught, best.false_alarms - 1 / self.calm_chats
            best = max(moves, key=lambda move: (move.caught - caught) / (move.false_alarms - alarms))

    def _relaxed(self, setting: Setting) -> Setting:
        """A rule that these chats did not need keeps its usual threshold, if that costs no false alarm."""
        for name, usual in self._usual.items():
            relaxed = self._setting({**setting.thresholds, name: min(usual, setting.thresholds[name])})
            if relaxed.false_alarms == setting.false_alarms:
                setting = relaxed
        return setting
