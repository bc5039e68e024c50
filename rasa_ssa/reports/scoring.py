"""Scores finished chats as they would have been scored live, escalations included."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from rasa_ssa.common.errors import SsaError
from rasa_ssa.dialogues import Dialogue, Turn
from rasa_ssa.dialogues.scores import Satisfaction, Score
from rasa_ssa.escalation import Decision, Escalator, History
from rasa_ssa.satisfaction import Model, score_turns

_MOST_THREADS = 4  # beyond this, the part of a turn that holds Python's lock is the limit
_CHUNK_TURNS = 64


@dataclass(frozen=True)
class ScoredDialogue:
    """A dialogue with an entry in `scores` and in `escalations` for each turn. A server turn's are None."""

    dialogue: Dialogue
    scores: list[Score | None]
    escalations: list[Decision | None]
    satisfaction: Satisfaction

    @property
    def was_read(self) -> bool:
        """If the model read no turn, `satisfaction` is only its starting guess."""
        return any(score and score.read for score in self.scores)

    def to_dict(self) -> dict[str, Any]:
        turns: list[dict[str, Any]] = []
        satisfaction = self.satisfaction._asdict()
        for turn, score, decision in zip(self.dialogue.turns, self.scores, self.escalations, strict=True):
            turns.append(turn_record(turn, score, decision))
            satisfaction = turns[-1].get("satisfaction", satisfaction)
        return {"id": self.dialogue.id, "satisfaction": satisfaction, "turns": turns}


def turn_record(turn: Turn, score: Score | None = None, decision: Decision | None = None) -> dict[str, Any]:
    """A turn's entry in `score --json`, and in the service's answer."""
    if score is None:
        return {"role": turn.role}
    return {"role": turn.role, **score.to_dict(), "escalation": decision and decision.to_dict()}


def _scored(dialogue: Dialogue, model: Model, escalator: Escalator) -> ScoredDialogue:
    scores = score_turns(model, dialogue.turns)
    last = next(filter(None, reversed(scores)), None)
    satisfaction = last.satisfaction if last else Satisfaction(*model.config.prior)
    return ScoredDialogue(dialogue, scores, escalations(dialogue, scores, escalator), satisfaction)


def escalations(
    dialogue: Dialogue, scores: Iterable[Score | None], escalator: Escalator
) -> list[Decision | None]:
    """What the rules decide at each turn."""
    history = History()
    return [escalator.follow(history, *scored) for scored in zip(dialogue.turns, scores, strict=True)]


def default_threads() -> int:
    return min(os.cpu_count() or 1, _MOST_THREADS)


def score_dialogues(
    dialogues: Iterable[Dialogue], model: Model, escalator: Escalator | None = None
) -> Iterator[ScoredDialogue]:
    """Score many dialogues on several cores, in order, holding only a few at a time.

    Without an `escalator`, the default rules apply, with the model's thresholds.
    """
    rules = escalator or Escalator(thresholds=model.config.thresholds)
    threads = default_threads()
    pending: deque[Future[list[ScoredDialogue]]] = deque()
    with ThreadPoolExecutor(threads) as pool:

        def submit(chunk: list[Dialogue]) -> None:
            pending.append(pool.submit(lambda: [_scored(one, model, rules) for one in chunk]))

        chunk: list[Dialogue] = []
        bad_input = None
        try:
            for dialogue in dialogues:
                chunk.append(dialogue)
                if sum(len(one.turns) + 1 for one in chunk) >= _CHUNK_TURNS:
                    submit(chunk)
                    chunk = []
                if len(pending) > 2 * threads:
                    yield from pending.popleft().result()
        except SsaError as error:  # the dialogues before a bad line still get their results
            bad_input = error
        submit(chunk)
        for future in pending:
            yield from future.result()
        if bad_input:
            raise bad_input
