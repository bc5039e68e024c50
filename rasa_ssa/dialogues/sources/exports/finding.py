"""Searches a record of any shape for its lists of messages."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from rasa_ssa.dialogues.sources.exports.columns import has_message_columns, is_prose, named
from rasa_ssa.dialogues.sources.exports.flat import (
    Record,
    flat,
    keyed,
    records_in,
    rows_in_columns,
)
from rasa_ssa.dialogues.sources.exports.transcripts import is_transcript, messages_in
from rasa_ssa.dialogues.sources.speakers import side_of_yes, usual_side
from rasa_ssa.dialogues.sources.words import hints_at, word_set
from rasa_ssa.dialogues.turns import CUSTOMER, SERVER
from rasa_ssa.tables.columns import columns_in, values_in
from rasa_ssa.tables.json_values import LIST_KEY

TABLE_KEYS = word_set("lists_of_rows")
_CHAT_KEYS = word_set("lists_of_one_chat") | {LIST_KEY}
_SAMPLED_ITEMS = 20
_DEEPEST = 6
_LONGEST_ROLE = 30

_Test = Callable[[list[Record]], bool]


class MessageList(NamedTuple):
    around: Record
    """The record that the messages are in."""
    key: str
    messages: list[Record]


def is_chat_key(key: str) -> bool:
    """Whether a list under this key, such as "chat_messages", is one chat unless its rows say otherwise."""
    return key in _CHAT_KEYS or key.rpartition("_")[2] in _CHAT_KEYS


class Finder:
    """Searches one file's records. `sample` is the first of them, and `chosen` is what `--column` says."""

    def __init__(self, sample: Sequence[Record], chosen: Mapping[str, str]) -> None:
        self._chosen = chosen
        # In these columns, a cell that is too short to tell is a transcript too.
        self._transcripts = {
            key
            for record in sample
            for key, cell in record.items()
            if isinstance(cell, str) and is_transcript(cell.splitlines())
        }

    def lists(self, record: Record) -> list[MessageList]:
        """Lists whose items have known names or, failing those, any list that has sentences in it."""
        found = self._search(record, lambda items: any(map(self._is_message, items)), _DEEPEST)
        if found or self._is_message(record):
            return found
        return self._search(record, _has_sentences, _DEEPEST)

    def _is_message(self, record: Record) -> bool:
        """Whether a record has a text and a speaker, or a text for each side."""
        row, chosen = flat(record, lists=False), self._chosen
        if has_message_columns(row, chosen):
            return True
        texts = named("text", row, chosen)
        if texts and chosen.get("role") == "":
            return True
        if set(texts) - {"value"} and any(hints_at("role", key) or side_of_yes(key) for key in row):
            return True
        short = (cell for cell in row.values() if isinstance(cell, str) and len(cell) < _LONGEST_ROLE)
        return bool(texts) and any(map(usual_side, short))

    def _search(self, record: Record, is_wanted: _Test, depth: int) -> list[MessageList]:
        if rows := rows_in_columns(record, self._chosen):
            around = {key: cell for key, cell in record.items() if key not in rows[0]}
            return [MessageList(around, LIST_KEY, rows)]
        inside = {key: value for key, value in record.items() if depth and _may_hold_messages(value)}
        if inside and self._is_message(record):
            inside = {key: value for key, value in inside.items() if _may_follow_a_message(key, value)}
        elif is_wanted(rows := _items_under_ids(record)):
            return [MessageList({}, LIST_KEY, rows)]
        found = {key: lists for key in inside if (lists := self._under(record, key, is_wanted, depth - 1))}
        is_one_chat = any(is_chat_key(key) or isinstance(record[key], str) for key in found)
        if len(found) > 1 and not is_one_chat and not named("conversation", record, self._chosen):
            return [one for key, lists in found.items() for one in _named_after(key, lists)]
        best = max(found, key=lambda key: (is_chat_key(key), len(found[key][0].messages)), default="")
        return self._with_outer_messages(record, found.get(best, []))

    def _under(self, record: Record, key: str, is_wanted: _Test, depth: int) -> list[MessageList]:
        value = record[key]
        if isinstance(value, str):
            lines = value.splitlines()
            is_chat = key in self._transcripts or is_transcript(lines)
            messages = [one for *_, one in messages_in(lines, lines)] if is_chat else []
            return [MessageList(record, LIST_KEY, messages)] if messages else []
        if isinstance(value, dict):
            inner = self._search(keyed(value), is_wanted, depth)
            # A list within an object still belongs to this record, but each of many chats has its own.
            return [one._replace(around=record | one.around) for one in inner] if len(inner) == 1 else inner
        items = records_in(value, is_chat=is_chat_key(key) or key == "data")
        within = [(item, self._search(item, is_wanted, depth)) for item in items]
        if not is_wanted([item for item, lists in within if not lists]):
            return [one for _, lists in within for one in lists]
        messages = []
        for item, threads in within:
            messages += [item, *(reply for thread in threads for reply in thread.messages)]
        return [MessageList(record, key, messages)]

    def _with_outer_messages(self, record: Record, found: list[MessageList]) -> list[MessageList]:
        """Add the messages that some formats keep beside the list: the first, or the latest."""
        if len(found) > 1:
            return found
        around, key, messages = found[0] if found else (record, LIST_KEY, [])
        source, response = record.get("source"), record.get("response")
        if isinstance(source, dict) and self._is_message(first := keyed(source)):
            messages = [first | {"created_at": record.get("created_at")}, *messages]
        if messages and isinstance(response, dict):
            choices = records_in(response.get("choices"), is_chat=False)[:1]
            messages += [keyed(one["message"]) for one in choices if isinstance(one.get("message"), dict)]
        if key.endswith("history"):
            messages += self._own_exchange(record, like=messages[0])
        return [MessageList(around, key, messages)] if messages else []

    def _own_exchange(self, record: Record, *, like: Record) -> list[Record]:
        """A record's question and answer as two messages, with the keys of the message `like`."""
        texts = [named(side, record, self._chosen) for side in (CUSTOMER, SERVER)]
        role, text = (named(one, like, self._chosen) for one in ("role", "text"))
        if not all([*texts, role, text]):
            return []
        said = zip((CUSTOMER, SERVER), (record[keys[0]] for keys in texts), strict=True)
        return [{role[0]: side, text[0]: words} for side, words in said if isinstance(words, str)]


def _may_hold_messages(value: Any) -> bool:
    return isinstance(value, list | dict) or (isinstance(value, str) and (":" in value or "：" in value))


def _may_follow_a_message(key: str, value: Any) -> bool:
    """Replies may, and so may the rows in a wrapper that looks like one, with its "message": "ok"."""
    return (is_chat_key(key) and not isinstance(value, str)) or (key == "data" and isinstance(value, list))


def _named_after(key: str, lists: list[MessageList]) -> list[MessageList]:
    """A chat that lies alone under a key, beside others, has that key as its id."""
    if len(lists) > 1 or key in TABLE_KEYS:
        return lists
    return [lists[0]._replace(around={"id": key} | lists[0].around)]


def _items_under_ids(record: Record) -> list[Record]:
    """The items of an object that is used as a list, such as {"m1": {...}, "m2": {...}}."""
    if not record or not all(isinstance(value, dict) for value in record.values()):
        return []
    items = list(map(keyed, record.values()))
    if items[0].keys() != items[-1].keys() or any(map(is_chat_key, items[0])):
        return []
    return items if len(items) > 1 or any(map(str.isdigit, "".join(record))) else []


def _has_sentences(items: list[Record]) -> bool:
    """Whether a list has a column of sentences, and another that varies, which may be the speaker."""
    rows = list(map(flat, items[:_SAMPLED_ITEMS]))
    columns = [values_in(rows, key) for key in columns_in(rows)]
    varying = [values for values in columns if len(set(values)) > 1]
    return len(varying) > 1 and any(map(is_prose, varying))
