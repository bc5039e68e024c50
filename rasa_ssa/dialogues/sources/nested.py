"""Gives a row for each message in JSON of any shape, such as OpenAI's, ShareGPT's or a help desk's."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from rasa_ssa.dialogues.sources.columns import has_message_columns, named
from rasa_ssa.dialogues.sources.labels import keyword
from rasa_ssa.tables import Row, column_key
from rasa_ssa.tables.cells import read_moment
from rasa_ssa.tables.json_values import LIST_KEY

_Record = dict[str, Any]

# A list under one of these keys is one chat, unless its rows say otherwise. One under "data" is a table.
_CHAT_KEYS = frozenset(
    ("messages", "conversations", "conversation", "turns", "dialogue", "dialog", "chat", "history")
) | {
    "utterances",
    "transcript",
    "comments",
    "conversation_parts",
    "chat_history",
    "log",
    "contents",
    "events",
    LIST_KEY,
}
_DEEPEST = 4


@dataclass(frozen=True)
class NestedRow(Row):
    """A message from a list that is one chat."""

    chat: int
    """Tells the chat from the file's others, which may have the same id."""


def message_rows(records: Iterable[Row], chosen: Mapping[str, str]) -> Iterator[Row]:
    """A row for each message in some JSON records, with the id and the rating of the record around it."""
    number, last_line = 0, 0
    for record in records:
        for outer, key, messages in _lists(record.values, "", chosen, _DEEPEST):
            rows = [_flat(message) for message in messages]
            ids = named("conversation", outer, chosen)
            has_own_id = any(named("chat", row, chosen) for row in rows[:3])
            if has_own_id or not (ids or key in _CHAT_KEYS):
                yield from (Row(record.path, record.line, row) for row in rows)
                continue
            number += 1
            place = f"{record.path.name}:{record.line}" + (f".{number}" if record.line == last_line else "")
            last_line = record.line
            name = next(
                (outer[one] for one in named("chat", ids, chosen) + ids if outer[one] is not None), ""
            )
            shared = {
                column_key(chosen.get("conversation") or "conversation_id"): name if name != "" else place
            }
            ratings = (one for role in ("rating", "satisfaction") for one in named(role, outer, chosen))
            shared |= {one: outer[one] for one in ratings}
            started = (read_moment(outer[one], None) for one in named("timestamp", outer, chosen))
            if not named("timestamp", rows[0], chosen) and (time := next(filter(None, started), None)):
                rows[0]["timestamp"] = time
            yield from (NestedRow(record.path, record.line, row | shared, number) for row in rows)


def _lists(
    record: _Record, key: str, chosen: Mapping[str, str], depth: int
) -> Iterator[tuple[_Record, str, list[_Record]]]:
    """Each list of messages, after the fields of the record around it and the key that it is under."""
    children = dict(_children(record, depth))
    if not children or (_is_message(record, chosen) and _CHAT_KEYS.isdisjoint(children)):
        yield {}, key, [record]
        return
    with_text = [name for name, items in children.items() if _holds_text(items[0], chosen, depth)]
    if len(with_text) == len(record) > 1 and _CHAT_KEYS.isdisjoint(
        record
    ):  # {"an id": [...], "another": ...}
        for name, chat in record.items():
            fields = _keyed(chat) if isinstance(chat, dict) else {"messages": chat}
            yield from _lists({"conversation_id": name} | fields, name, chosen, depth - 1)
        return
    key = max(children, key=lambda name: (name in with_text, name in _CHAT_KEYS, len(children[name])))
    outer = {name: value for name, value in _flat(record).items() if not isinstance(value, list | dict)}
    messages = []
    for item in children[key]:
        for found in _lists(item, key, chosen, depth - 1):
            if found[2][0] is item:
                messages.append(item)
            else:
                yield found
    if messages:
        opening = record.get("source")  # Intercom keeps the first message apart
        if isinstance(opening, dict) and _is_message(_keyed(opening), chosen):
            messages.insert(0, _keyed(opening) | {"created_at": record.get("created_at")})
        yield outer, key, messages


def _children(record: _Record, depth: int) -> Iterator[tuple[str, list[_Record]]]:
    """The list of objects under each key, directly or within an object."""
    for key, value in record.items() if depth > 0 else ():
        if isinstance(value, list) and value and all(isinstance(item, dict) for item in value):
            yield key, [_keyed(item) for item in value]
        elif isinstance(value, dict) and (inner := dict(_children(_keyed(value), depth - 1))):
            yield key, inner[max(inner, key=lambda name: (name in _CHAT_KEYS, len(inner[name])))]


def _keyed(record: _Record) -> _Record:
    return {column_key(key): value for key, value in record.items()}


def _is_message(record: _Record, chosen: Mapping[str, str]) -> bool:
    keys = _flat(record).keys()
    is_tool_call = keyword(record.get("role")) in ("assistant", "tool")
    return (
        is_tool_call
        or has_message_columns(keys, chosen)
        or bool(named("text", keys, chosen) and "id" in keys)
    )


def _holds_text(record: _Record, chosen: Mapping[str, str], depth: int) -> bool:
    if any(named(role, _flat(record), chosen) for role in ("text", "customer")):
        return True
    return any(_holds_text(items[0], chosen, depth - 1) for _, items in _children(record, depth - 1))


def _flat(record: _Record) -> _Record:
    """{"author": {"type": "user"}} gives author_type. A list of text parts gives their words."""
    flat: _Record = {}
    for key, value in record.items():
        if isinstance(value, dict):
            flat |= {column_key(f"{key} {name}"): _words(item) for name, item in value.items()}
        else:
            flat[key] = _words(value) if named("text", [key], {}) else value
    return flat


def _words(value: Any) -> Any:
    if not isinstance(value, list):
        return value
    parts = (part.get("text") if isinstance(part, dict) else part for part in value)
    return "\n".join(part for part in parts if isinstance(part, str))
