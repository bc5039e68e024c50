"""What a labeller is asked and shown, whether a person or a language model."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from rasa_ssa.dialogues.turns import GRADES, Dialogue, Turn, graded

RUBRIC: dict[str, Any] = json.loads(Path(__file__).with_name("rubric.json").read_text("utf-8"))

_CONTEXT_TURNS = 6
_CONTEXT_CHARACTERS, _TURN_CHARACTERS = 500, 2000


def excerpt(dialogue: Dialogue, index: int) -> dict[int, Turn]:
    """A turn and the few before it, by index, with long texts cut. Later turns would give the answer away."""
    shown = {}
    for position in range(max(0, index - _CONTEXT_TURNS), index + 1):
        turn = dialogue.turns[position]
        most = _TURN_CHARACTERS if position == index else _CONTEXT_CHARACTERS
        text = (
            turn.text if len(turn.text) <= most else f"{turn.text[: most // 2]} … {turn.text[-most // 2 :]}"
        )
        shown[position] = Turn(turn.role, text)
    return shown


def read_answer(answer: Any) -> dict[str, Any] | None:
    """A `Turn`'s fields for {"grade": "7", "anger": true, "request": false}. None for anything else."""
    if not isinstance(answer, dict) or str(answer.get("grade")) not in GRADES:
        return None
    marks = {name: answer.get(name) for name in ("anger", "request")}
    return (
        graded(str(answer["grade"])) | marks if all(type(mark) is bool for mark in marks.values()) else None
    )
