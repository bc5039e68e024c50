"""The project's own format: a JSON object for each dialogue."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from rasa_ssa.common.errors import SsaError
from rasa_ssa.dialogues.sources.labels import (
    filled,
    keyword,
    read_grade,
    read_label,
    read_verdict,
)
from rasa_ssa.dialogues.sources.options import ReadOptions
from rasa_ssa.dialogues.sources.speakers import SKIP, Speakers, likely_sides, role_options, unknown_speakers
from rasa_ssa.dialogues.turns import (
    CUSTOMER,
    SATISFACTIONS,
    SENTIMENTS,
    SERVER,
    Dialogue,
    Turn,
    check_length,
    graded,
)
from rasa_ssa.tables import Row
from rasa_ssa.tables.cells import read_moment

EXAMPLE = '{"turns": [{"role": "customer", "text": "Hello"}]}'
_LABELS = ("rating", "satisfaction", "sentiment")


class UnknownRole(SsaError):
    def __init__(self, problem: str, options: str) -> None:
        super().__init__(f"{problem} Say who each is, as in `{options}`.")
        self.problem = problem


def is_dialogue(row: Row, options: ReadOptions) -> bool:
    """False also for "turns" with other fields, such as "speaker", or with people's names as their roles."""
    turns = row.values.get("turns")
    if not isinstance(turns, list) or not turns or not isinstance(turns[0], dict):
        return "turns" in row.values and not (isinstance(turns, dict) and len(turns) > 1)
    keys = {key.strip().lower() for key in turns[0]}
    is_renamed = any(keyword(name) in keys - {"role", "text"} for name in options.columns.values())
    # The reader of exports sees the whole file before it refuses, so it can suggest a side for every name.
    roles = (turn.get("role") for turn in turns if isinstance(turn, dict))
    is_named = len({str(role) for role in roles if role and not Speakers(options.roles).side(role)}) > 1
    return not (is_renamed or is_named) and ({"role", "text"} <= keys or not keys - {"role", "text"})


def dialogue_from_record(row: Row, options: ReadOptions | None = None) -> Dialogue:
    place, options = row.place, options or ReadOptions()
    values = _wanted(row.values, options)
    if not isinstance(values.get("turns"), list):
        raise SsaError(f'{place}: "turns" is missing or not a list. A dialogue looks like {EXAMPLE}.')
    check_length(len(values["turns"]), place)
    turns = _turns(values["turns"], place, options)
    if turns and turns[0].timestamp is None and (started := _moment(values.get("timestamp"))):
        turns[0] = replace(turns[0], timestamp=started)
    label = read_label(values.get("satisfaction"), SATISFACTIONS, "satisfaction", place)
    return Dialogue(
        f"{row.path.name}:{row.line}" if values.get("id") in (None, "") else str(values["id"]),
        tuple(turns),
        label or read_verdict(values.get("rating"), place, options.scale),
    )


def _wanted(fields: Mapping[str, Any], options: ReadOptions) -> dict[str, Any]:
    """Without the labels that `--column ROLE=` switches off."""
    return {
        key: value for key, value in fields.items() if key not in _LABELS or options.columns.get(key) != ""
    }


def _turns(items: list[Any], place: str, options: ReadOptions) -> list[Turn]:
    speakers = Speakers(options.roles)
    places = [f"{place}, turn {number}" for number in range(1, len(items) + 1)]
    for item, at in zip(items, places, strict=True):
        if not isinstance(item, dict):
            raise SsaError(f'{at}: a turn must be an object, like {{"role": "customer", "text": "Hello"}}.')
    items = [_wanted({key.strip().lower(): value for key, value in item.items()}, options) for item in items]
    sides = [speakers.side(item.get("role")) for item in items]
    if None in sides:
        likely = likely_sides(
            [{str(item.get("role")): side for item, side in zip(items, sides, strict=True)}]
        )
        raise UnknownRole(unknown_speakers(places[sides.index(None)], likely), role_options(likely))
    return [_turn(*turn) for turn in zip(items, sides, places, strict=True) if turn[1] != SKIP]


def _turn(data: dict[str, Any], side: str | None, place: str) -> Turn:
    if "text" not in data or isinstance(data["text"], dict | list):
        raise SsaError(f'{place}: "text" is missing or not text. Give "" for a turn with no words.')
    tags = data.get("tags")
    # Other tools' files may use the labels' keys for other things, so a value of another kind is ignored.
    labels = graded(grade) if "grade" in data and (grade := read_grade(data["grade"])) else {}
    return Turn(
        CUSTOMER if side == CUSTOMER else SERVER,
        "" if data["text"] is None else str(data["text"]),
        read_label(data.get("sentiment"), SENTIMENTS, "sentiment", place) or labels.get("sentiment"),
        tuple(map(str, tags)) if isinstance(tags, list) else (),
        intent=_name(data.get("intent")),
        response=_name(data.get("response")),
        timestamp=_moment(data.get("timestamp")),
        escalation=_name(data.get("escalation")),
        slot=_name(data.get("slot")),
        grade=labels.get("grade"),
        anger=_flag(data.get("anger")),
        request=_flag(data.get("request")),
        labelled_by=_name(data.get("labelled_by")),
        at_random=_flag(data.get("at_random")),
    )


def _name(value: Any) -> str | None:
    return filled(value) or None if isinstance(value, str) else None


def _flag(value: Any) -> bool | None:
    return value if isinstance(value, bool) else None


def _moment(value: Any) -> float | None:
    """Turns are already in order, so a time that is unreadable or ambiguous is only left out."""
    return None if value is None else read_moment(value, None)
