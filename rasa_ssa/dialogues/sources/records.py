"""The project's own format: a JSON object for each dialogue."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from rasa_ssa.common.errors import SsaError
from rasa_ssa.dialogues.sources.labels import filled, read_label, read_role, read_verdict
from rasa_ssa.dialogues.turns import SATISFACTIONS, SENTIMENTS, Dialogue, Turn, check_length
from rasa_ssa.tables import Row
from rasa_ssa.tables.cells import read_moment

EXAMPLE = '{"turns": [{"role": "customer", "text": "Hello"}]}'


def dialogue_from_record(row: Row) -> Dialogue:
    values, place = row.values, row.place
    if not isinstance(values.get("turns"), list):
        raise SsaError(f'{place}: "turns" is missing or not a list. A dialogue looks like {EXAMPLE}.')
    check_length(len(values["turns"]), place)
    turns = [_turn(turn, f"{place}, turn {number}") for number, turn in enumerate(values["turns"], 1)]
    if turns and turns[0].timestamp is None and (started := _moment(values.get("timestamp"))):
        turns[0] = replace(turns[0], timestamp=started)
    label = read_label(values.get("satisfaction"), SATISFACTIONS, "satisfaction", place)
    return Dialogue(
        f"{row.path.name}:{row.line}" if values.get("id") in (None, "") else str(values["id"]),
        tuple(turns),
        label or read_verdict(values.get("rating"), place),
    )


def _turn(data: Any, place: str) -> Turn:
    if not isinstance(data, dict):
        raise SsaError(f'{place}: a turn must be an object, like {{"role": "customer", "text": "Hello"}}.')
    data = {key.strip().lower(): value for key, value in data.items()}
    role = read_role(data.get("role"), place)
    if "text" not in data or isinstance(data["text"], dict | list):
        raise SsaError(f'{place}: "text" is missing or not text. Give "" for a turn with no words.')
    tags = data.get("tags")
    return Turn(
        role,
        "" if data["text"] is None else str(data["text"]),
        read_label(data.get("sentiment"), SENTIMENTS, "sentiment", place),
        tuple(map(str, tags)) if isinstance(tags, list) else (),
        intent=_name(data.get("intent")),
        response=_name(data.get("response")),
        timestamp=_moment(data.get("timestamp")),
        slot=_name(data.get("slot")),
    )


def _name(value: Any) -> str | None:
    return filled(value) or None if isinstance(value, str) else None


def _moment(value: Any) -> float | None:
    """Turns are already in order, so a time that is unreadable or ambiguous is only left out."""
    return None if value is None else read_moment(value, None)
