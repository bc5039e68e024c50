"""Turns the objects and lists within one record into cells, and the ways of writing a list into records."""

from __future__ import annotations

import ast
import json
import re
import warnings
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from rasa_ssa.dialogues.sources.exports.columns import is_named, named
from rasa_ssa.dialogues.sources.speakers import usual_side
from rasa_ssa.dialogues.sources.words import hints_at
from rasa_ssa.dialogues.turns import CUSTOMER, SERVER
from rasa_ssa.tables import column_key
from rasa_ssa.tables.json_values import LIST_KEY, is_too_deep

Record = dict[str, Any]

_LONGEST_PYTHON_VALUE = 1_000_000
_UNSEEN_PARTS = ("tool", "reasoning", "thinking")
_NUMBERED = re.compile(r"(\D+?)_?(\d{1,3})")


def keyed(record: Mapping[str, Any]) -> Record:
    return {column_key(str(key)): value for key, value in record.items()}


def unpacked(cell: Any) -> Any:
    """The object or list that a cell holds as JSON, or as Python prints it. Any other cell stays."""
    if not isinstance(cell, str) or not cell.startswith(("{", "[")):
        return cell
    value = cell
    try:
        value = json.loads(cell)
    except (ValueError, RecursionError):
        if len(cell) < _LONGEST_PYTHON_VALUE:
            with (
                suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError),
                warnings.catch_warnings(),
            ):
                warnings.simplefilter("ignore")
                value = ast.literal_eval(cell.replace("}\n {", "}, {"))  # NumPy prints no commas
    return value if isinstance(value, dict | list) and not is_too_deep(value) else cell


def flat(record: Record, *, lists: bool = True) -> Record:
    """A record as a row: {"author": {"type": "user"}} gives author_type. A text in parts gives its words.

    With `lists`, a list gives its items' cells, a line each.
    """
    row: Record = {}
    for key, value in record.items():
        if isinstance(value, dict) and len(value) == 1 and str(next(iter(value))).startswith("$"):
            (value,) = value.values()  # MongoDB's {"$date": ...}
        if not isinstance(value, dict | list):
            row[key] = value
            continue
        is_text, inner = is_named("text", key), {}
        if isinstance(value, dict):
            inner = flat(keyed(value), lists=lists)
        elif lists and not is_text:
            inner = _joined(value)
        for name, cell in inner.items():
            if not (is_text and is_named("text", name)):
                row.setdefault(f"{key}_{name}".strip("_"), cell)
        if is_text:
            row[key] = words_in(value)
    if _is_only_for_tools(record.get("content")):
        row["role"] = "tool"
    return row


def _joined(items: list[Any]) -> Record:
    cells = defaultdict(list)
    for item in items:
        for name, cell in (flat(keyed(item)) if isinstance(item, dict) else {"": item}).items():
            if cell is not None and not isinstance(cell, list):
                cells[name].append(str(cell))
    return {name: "\n".join(lines) for name, lines in cells.items()}


def words_in(value: Any) -> str:
    """The text in a message's parts, such as [{"text": {"value": "Hello"}}, {"image": ...}]."""
    if isinstance(value, dict):
        texts = (words_in(item) for key, item in keyed(value).items() if _holds_words(key, item))
        return "" if str(value.get("type")).startswith(_UNSEEN_PARTS) else next(filter(None, texts), "")
    if isinstance(value, list):
        is_one_line = len(set(map(type, value))) > 1  # plain text with bold parts or links in it
        return ("" if is_one_line else "\n").join(filter(None, map(words_in, value)))
    return value if isinstance(value, str) else ""


def _holds_words(key: str, value: Any) -> bool:
    return is_named("text", key) or (key == "data" and isinstance(value, dict))  # as LangChain stores them


def _is_only_for_tools(parts: Any) -> bool:
    """A tool's result goes to a language model in the user's name."""
    kinds = (
        [part.get("type") if isinstance(part, dict) else None for part in parts]
        if isinstance(parts, list)
        else []
    )
    return bool(kinds) and all(str(kind).startswith("tool_") for kind in kinds)


def records_in(value: Any, *, is_chat: bool) -> list[Record]:
    """A list's items as records. Bare texts, and pairs of them, count only in a list that `is_chat`."""
    if not isinstance(value, list) or not value:
        return []
    if all(isinstance(item, dict) for item in value):
        records = list(map(keyed, value))
        if not (is_chat and len(value) > 1 and all(flat(one).keys() == {"text"} for one in records[:2])):
            return records
        value = [words_in(one.get("text")) for one in records]
    if all(isinstance(item, list) for item in value):
        if all(item and isinstance(item[0], dict) for item in value):
            return [{LIST_KEY: item} for item in value]
        if all(len(pair) == 2 for pair in value):
            if any(usual_side(first) for first, _ in value if isinstance(first, str)):
                return [{"role": role, "text": text} for role, text in value]
            turns = (turn for pair in value for turn in zip((CUSTOMER, SERVER), pair, strict=True))
            return [{"role": role, "text": text} for role, text in turns if text and is_chat]
    if is_chat and all(isinstance(item, str) for item in value):  # the user is asked who speaks first
        return [{"role": ("first", "second")[number % 2], "text": text} for number, text in enumerate(value)]
    return []


def rows_in_columns(record: Record, chosen: Mapping[str, str]) -> list[Record]:
    """The messages of a record that has a list for each column, or numbered cells such as user_1."""
    header, rows = record.get("columns"), record.get("data")
    if isinstance(header, list) and isinstance(rows, list) and all(isinstance(row, list) for row in rows):
        return [keyed(dict(zip(map(str, header), row, strict=False))) for row in rows]
    for text in named("text", record, chosen):
        if places := _places(record[text]):
            columns = {key: value for key, value in record.items() if _places(value) == places}
            if any(hints_at("role", key) for key in columns):
                return [{key: value[place] for key, value in columns.items()} for place in places]
    numbered = [(match, text) for key, text in record.items() if (match := _NUMBERED.fullmatch(key))]
    spoken = [{"role": match[1], "text": text} for match, text in numbered if usual_side(match[1])]
    return (
        [one for one in spoken if one["text"]]
        if len(spoken) > 2 and not named("text", record, chosen)
        else []
    )


def _places(column: Any) -> list[Any]:
    if isinstance(column, dict):
        return list(column)
    return list(range(len(column))) if isinstance(column, list) else []
