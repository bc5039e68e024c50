"""The chats that went worst, with the attention that explains each verdict."""

from __future__ import annotations

import heapq
from typing import Any

from rasa_ssa.dialogues.scores import final_weights
from rasa_ssa.dialogues.turns import AGENT
from rasa_ssa.reports.scoring import ScoredDialogue
from rasa_ssa.reports.sections.moods import mood_of
from rasa_ssa.reports.sections.trend import plausible
from rasa_ssa.reports.sections.wording import clipped

_MOST_CHATS = 25
_MOST_TURNS = 40
_LONGEST_NAME = 60


class WorstChats:
    """Keeps the chats most likely to be rated unsatisfied. Of identical chats, it keeps the first."""

    def __init__(self) -> None:
        self._heap: list[tuple[float, int, int, dict[str, Any]]] = []
        self._seen = 0

    def add(self, chat: ScoredDialogue) -> None:
        self._seen += 1
        rank = (chat.satisfaction.unsatisfied, -self._seen)
        if len(self._heap) == _MOST_CHATS and rank < self._heap[0][:2]:
            return
        words = hash(tuple(turn.text for turn in chat.dialogue.turns))
        if all(words != kept[2] for kept in self._heap):
            push: Any = heapq.heappush if len(self._heap) < _MOST_CHATS else heapq.heapreplace
            push(self._heap, (*rank, words, _described(chat)))

    def to_list(self) -> list[dict[str, Any]]:
        return [chat for *_, chat in sorted(self._heap, reverse=True)]


def _described(chat: ScoredDialogue) -> dict[str, Any]:
    """A long chat is cut to the turns around the one that weighed most."""
    scored = {index: score for index, score in enumerate(chat.scores) if score}
    weights = dict(zip(scored, final_weights(list(scored.values())), strict=True))
    heaviest, length = max(weights, key=weights.__getitem__), len(chat.scores)
    start = max(0, min(heaviest - _MOST_TURNS * 3 // 4, length - _MOST_TURNS))
    started = plausible(chat.dialogue.started)
    return {
        "id": clipped(chat.dialogue.id),
        "started": started and f"{started:%Y-%m-%d %H:%M}",
        "unsatisfied": chat.satisfaction.unsatisfied,
        "rated": chat.dialogue.satisfaction,
        "length": length,
        "turns": [
            _turn(chat, index, weights.get(index)) for index in range(length)[start : start + _MOST_TURNS]
        ],
    }


def _turn(chat: ScoredDialogue, index: int, weight: float | None) -> dict[str, Any]:
    turn, score, decision = chat.dialogue.turns[index], chat.scores[index], chat.escalations[index]
    mood = mood_of(turn, score)
    names = {
        "name": turn.intent or turn.response,
        "recorded": turn.escalation,
        "replayed": decision and decision.reason,
    }
    return {
        "number": index + 1,
        "role": AGENT if AGENT in turn.tags else turn.role,
        "text": clipped(turn.text),
        "sentiment": mood and mood.label,
        "weight": weight,
        "clue": score.clue + 1 if score and score.clue is not None else None,
        "clue_weight": score and score.clue_weight,
        **{field: clipped(name, _LONGEST_NAME) for field, name in names.items() if name},
    }
