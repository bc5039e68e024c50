"""Reads dialogues from files."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from rasa_ssa.dialogues.turns import (
    CUSTOMER,
    SATISFACTIONS,
    SENTIMENTS,
    SERVER,
    Dialogue,
    Turn,
    satisfaction_of,
)
from rasa_ssa.errors import SsaError
from rasa_ssa.tables import Row, read_rows

_ROLES = {
    **dict.fromkeys((CUSTOMER, "user", "client", "visitor", "guest", "caller", "客户", "用户"), CUSTOMER),
    **dict.fromkeys((SERVER, "bot", "agent", "assistant", "system", "operator", "support", "客服"), SERVER),
}
_EXAMPLE = '{"turns": [{"role": "customer", "text": "Hello"}]}'


def read_dialogues(paths: Iterable[Path | str]) -> Iterator[Dialogue]:
    """Yield the dialogues in some files, in order, without holding a file in memory.

    Raises:
        SsaError: A file has no dialogues, or a bad one. The message names the line and the fix.
    """
    for path in paths:
        empty = True
        for row in read_rows(path, expected=("turns",)):
            empty = False
            yield _dialogue(row)
        if empty:
            raise SsaError(f"{path}: there are no dialogues in it. Write one a line, like {_EXAMPLE}.")


def _dialogue(row: Row) -> Dialogue:
    turns = row.values.get("turns")
    if not isinstance(turns, list):
        raise SsaError(f'{row.place}: "turns" is missing or not a list. A dialogue looks like {_EXAMPLE}.')
    given_id = row.values.get("id")
    return Dialogue(
        f"{row.path.name}:{row.line}" if given_id in (None, "") else str(given_id),
        tuple(_turn(turn, f"{row.place}, turn {number}") for number, turn in enumerate(turns, 1)),
        _satisfaction(row.values, row.place),
    )


def _turn(data: Any, place: str) -> Turn:
    if not isinstance(data, dict):
        raise SsaError(f'{place}: a turn must be an object, like {{"role": "customer", "text": "Hello"}}.')
    data = {key.strip().lower(): value for key, value in data.items()}
    role = _ROLES.get(str(data.get("role")).strip().lower())
    if role is None:
        raise SsaError(f'{place}: the role is {data.get("role")!r}. Use "customer" or "server".')
    if "text" not in data or isinstance(data["text"], dict | list):
        raise SsaError(f'{place}: "text" is missing or not text. Give "" for a turn with no words.')
    tags = data.get("tags")
    return Turn(
        role,
        "" if data["text"] is None else str(data["text"]),
        _label(data.get("sentiment"), SENTIMENTS, "sentiment", place),
        tuple(map(str, tags)) if isinstance(tags, list) else (),
    )


def _satisfaction(values: Mapping[str, Any], place: str) -> str | None:
    label, rating = (
        _label(values.get("satisfaction"), SATISFACTIONS, "satisfaction", place),
        values.get("rating"),
    )
    if label or rating in (None, ""):
        return label
    try:
        stars = float(str(rating).replace(",", "."))
    except ValueError:
        stars = 0
    if not 1 <= stars <= 5:
        raise SsaError(f"{place}: the rating is {rating!r}. Use a number from 1 to 5, or leave it out.")
    return satisfaction_of(stars)


def _label(value: Any, choices: tuple[str, ...], name: str, place: str) -> str | None:
    label = "" if value is None else str(value).strip().lower()
    if label and label not in choices:
        raise SsaError(f"{place}: the {name} is {value!r}. Use one of {', '.join(choices)}, or leave it out.")
    return label or None
