"""Gives a row for each message in records that hold whole chats, such as OpenAI's or a help desk's."""

from __future__ import annotations

import logging
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

from rasa_ssa.dialogues.sources.exports.columns import is_named, named
from rasa_ssa.dialogues.sources.exports.finding import TABLE_KEYS, Finder, MessageList, is_chat_key
from rasa_ssa.dialogues.sources.exports.flat import (
    Record,
    flat,
    unpacked,
    words_in,
)
from rasa_ssa.dialogues.sources.exports.transcripts import is_transcript, messages_in
from rasa_ssa.dialogues.sources.speakers import usual_side
from rasa_ssa.dialogues.sources.words import hints_at
from rasa_ssa.dialogues.turns import CUSTOMER
from rasa_ssa.tables import Row, column_key, numbered_lines, open_text
from rasa_ssa.tables.cells import DAY_FIRST, read_moment
from rasa_ssa.tables.columns import columns_in, values_in

logger = logging.getLogger(__name__)

_AUTHOR_IDS = ("author_id", "sender_id", "user_id", "actor_id", "participant_id")
_SAMPLED_RECORDS, _SAMPLED_ROWS = 20, 200
_SAMPLED_LINES, _LONGEST_START = 200, 200


@dataclass(frozen=True)
class NestedRow(Row):
    """A message from a list that is one chat."""

    chat: int
    """Tells the chat from the file's others, which may have the same id."""


def message_rows(records: Iterable[Row], chosen: Mapping[str, str], *, is_json: bool) -> Iterator[Row]:
    """A row for each message in some records, with the id and the rating of the record around it.

    A table that has a row for each message already comes back as it is.
    """
    records = iter(records)
    sample = list(islice(records, _SAMPLED_RECORDS))
    finder = Finder([row.values for row in sample], chosen)
    packed = _packed_columns([row.values for row in sample])

    def searched(row: Row) -> tuple[Row, list[MessageList]]:
        if packed:
            cells = {key: unpacked(row.values[key]) for key in packed & row.values.keys()}
            row = replace(row, values=row.values | cells)
        return row, finder.lists(row.values)

    first = list(map(searched, sample))
    counts = [len(lists) for _, lists in first]
    if is_json or packed or counts.count(0) < len(counts) / 2:
        yield from _rows(chain(first, map(searched, records)), chosen, sum(counts))
    else:
        yield from chain(sample, records)


def _rows(
    records: Iterable[tuple[Row, list[MessageList]]], chosen: Mapping[str, str], sampled_lists: int
) -> Iterator[Row]:
    number, last_line, empty = 0, 0, []
    for record, lists in records:
        path, line = record.path, record.line
        if not lists:
            cells = flat(record.values)
            if not sampled_lists or named("text", cells, chosen) or named("customer", cells, chosen):
                yield Row(path, line, cells)
            else:
                empty.append(line)
        for around, key, messages in lists:
            outer, rows = flat(around, lists=False), _with_roles(list(map(flat, messages)), around)
            ids = [one for one in named("conversation", outer, chosen) if outer[one] not in (None, "")]
            is_chat = ids or is_chat_key(key) or (sampled_lists > 1 and key not in TABLE_KEYS)
            if not is_chat or _has_chat_ids(rows[:_SAMPLED_ROWS], chosen):
                yield from (Row(path, line, one) for one in rows)
                continue
            number += 1
            place = f"{path.name}:{line}.{number}" if line == last_line else f"{path.name}:{line}"
            name, last_line = outer[(named("chat", ids, chosen) or ids)[0]] if ids else place, line
            yield from (NestedRow(path, line, one, number) for one in _in_chat(rows, name, outer, chosen))
    if empty:
        logger.warning("%s: records without messages, the first on line %d: %d.", path, empty[0], len(empty))


def _has_chat_ids(rows: list[Record], chosen: Mapping[str, str]) -> bool:
    """Whether rows say which chat they are in, under a usual name or one that only suggests it."""
    keys = columns_in(rows)
    likely = (key for key in keys if key.endswith("id") and hints_at("conversation", key))
    return bool(named("chat", keys, chosen)) or any(
        1 < len(set(values_in(rows, key))) < len(rows) for key in likely
    )


def _in_chat(rows: list[Record], name: Any, outer: Record, chosen: Mapping[str, str]) -> list[Record]:
    """The rows with their chat's id and rating. The first gets the chat's time, if it has none."""
    shared = {column_key(chosen.get("conversation") or "conversation_id"): name}
    shared |= {key: outer[key] for key in outer if _is_rating(key, chosen)}
    rows = [row | shared for row in rows]
    own_times = (
        cell for key, cell in rows[0].items() if hints_at("timestamp", key) or is_named("timestamp", key)
    )
    if not any(read_moment(cell, DAY_FIRST) for cell in own_times):
        times = (key for role in ("timestamp", "date") for key in named(role, outer, chosen))
        if started := next(filter(None, (read_moment(outer[key], None) for key in times)), None):
            rows[0].setdefault("timestamp", started)
    return rows


def transcript_rows(path: Path, encoding: str | None) -> Iterator[Row] | None:
    """The messages of a text file in which lines start with their speakers. None for any other file."""

    def lines() -> Iterator[str]:
        with open_text(path, encoding) as text:
            yield from (line for _, line in numbered_lines(path, text))

    first = [line[:_LONGEST_START] for line in islice(lines(), _SAMPLED_LINES)] if path.is_file() else []
    header = re.split("[,;\t|]", first[0]) if first else []
    is_table = len(header) > 1 and any(is_named("conversation", column_key(cell)) for cell in header)
    if is_table or not is_transcript(first):
        return None
    return (
        NestedRow(path, line, message | {"conversation_id": f"{path.name}:{chat}"}, chat)
        for chat, line, message in messages_in(lines(), first)
    )


def _packed_columns(sample: Sequence[Record]) -> set[str]:
    """The columns whose cells are objects or lists, written as text."""
    packed, has_speaker = set(), any(hints_at("role", key) for key in columns_in(sample))
    for key in () if "labelled_by" in columns_in(sample) else columns_in(sample):
        cells = [record[key] for record in sample if isinstance(record.get(key), str) and record[key]]
        values = list(map(unpacked, cells))
        left = sum(isinstance(value, str) for value in values)
        if is_named("text", key):  # a customer may have pasted some JSON
            is_packed = cells and not left and (any(map(words_in, values)) or not has_speaker)
        else:  # a spreadsheet cuts a long cell short
            is_packed = cells and left <= len(cells) / 2
        if is_packed:
            packed.add(key)
    return packed


def _is_rating(key: str, chosen: Mapping[str, str]) -> bool:
    is_named_so = any(named(role, [key], chosen) for role in ("rating", "satisfaction"))
    return is_named_so or (hints_at("rating", key) and "_" not in key)


def _with_roles(rows: list[Record], around: Record) -> list[Record]:
    """Give a `role` to messages that have only their author's id, if the chat says who its people are."""
    author = next((key for key in _AUTHOR_IDS if any(key in row for row in rows)), None)
    if not author or any(usual_side(str(row[key])) for row in rows for key in row if hints_at("role", key)):
        return rows
    people = {}
    for key, value in around.items():
        if key.endswith("_id") and usual_side(key.removesuffix("_id")) == CUSTOMER:
            people[str(value)] = CUSTOMER
        for person in value if isinstance(value, list) else [value]:
            if isinstance(person, dict) and usual_side(role := str(person.get("role") or person.get("type"))):
                people[str(person.get("id"))] = role
    if not any(str(row.get(author)) in people for row in rows):
        return rows
    return [{"role": people.get(str(row.get(author)), row.get(author))} | row for row in rows]
