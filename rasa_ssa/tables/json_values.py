"""JSON and JSON Lines, with the line that each record starts on."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import IO, Any

from rasa_ssa.common.errors import SsaError
from rasa_ssa.tables import limits
from rasa_ssa.tables.rows import Row, column_key

# A record that is a list of objects comes under this key.
LIST_KEY = "list"

_BETWEEN_JSON_ITEMS = re.compile(r"[\s,]*")


def json_rows(path: Path, text: IO[str], known: frozenset[str]) -> Iterator[Row]:
    for line, value in _json_values(path, text):
        for record in _unwrapped(value, known):
            if isinstance(record, list) and record and isinstance(record[0], dict):
                record = {LIST_KEY: record}
            if not isinstance(record, dict):
                raise SsaError(
                    f"{path}, line {line}: expected an object such as {{...}}, "
                    f"found {json.dumps(record)[:40]}. Write each record as an object."
                )
            yield Row(path, line, {column_key(key): item for key, item in record.items()})


def _unwrapped(value: Any, known: frozenset[str]) -> list[Any]:
    """The records in a wrapper such as {"count": 2, "data": [...]}, or else the value itself."""
    if isinstance(value, dict) and known and not known & {column_key(key) for key in value}:
        lists = [item for item in value.values() if isinstance(item, list) and item]
        lists = [items for items in lists if isinstance(items[0], dict)]
        if len(lists) == 1 and known & {column_key(key) for key in lists[0][0]}:
            return lists[0]
    return [value]


def _json_values(path: Path, text: IO[str]) -> Iterator[tuple[int, Any]]:
    """Go by content, not name: Yelp's .json files have a value a line, and some .jsonl hold an array."""
    # A first line that is too long is not refused here: it may be the whole document.
    lines = enumerate(iter(lambda: text.readline(limits.MAX_LINE_CHARACTERS + 1), ""), 1)
    filled = limits.filled(path, ((number, "" if line.isspace() else line) for number, line in lines))
    number, start = next(filled, (0, ""))
    if (
        len(start) <= limits.MAX_LINE_CHARACTERS
        and start.lstrip().startswith("{")
        and start.rstrip().endswith("}")
    ):
        for at, line in chain([(number, start.rstrip())], _later_lines(path, text, number)):
            yield from _decoded(path, line, at)
        return
    pieces = [start]
    if start.lstrip().startswith("[{") and start.rstrip().endswith("}]") and start.endswith("\n"):
        lists = _later_lines(path, text, number)
        if second := next(lists, None):  # a list a line
            for at, line in chain([(number, start.strip()), second], lists):
                yield from _decoded(path, f"[{line}]", at)
            return
    while piece := text.read(limits.MAX_LINE_CHARACTERS):
        pieces.append(piece)
        if sum(map(len, pieces)) > limits.MAX_JSON_CHARACTERS:
            raise SsaError(
                f"{path}: one JSON value of over {limits.MAX_JSON_CHARACTERS:,} characters. "
                "Save it as JSON Lines, with a record a line."
            )
    document = "".join(pieces).strip()
    pieces.clear()
    yield from _decoded(path, document, number)


def _later_lines(path: Path, text: IO[str], after: int) -> Iterator[tuple[int, str]]:
    lines = ((number, line.rstrip()) for number, line in limits.numbered_lines(path, text, after + 1))
    return limits.filled(path, lines, after)


def is_too_deep(value: Any) -> bool:
    """Python parses deeper JSON than it can then print or walk."""
    level = [value]
    for _ in range(limits.MAX_JSON_DEPTH):
        level = [
            item
            for outer in level
            for item in (outer.values() if isinstance(outer, dict) else outer)
            if isinstance(item, dict | list)
        ]
        if not level:
            return False
    return True


def _decoded(path: Path, document: str, first_line: int) -> Iterator[tuple[int, Any]]:
    """The values in a piece of JSON, or the items of its array, each with its line."""
    decoder = json.JSONDecoder(strict=False)
    is_array = document.startswith("[") and document.endswith("]")
    position, end = (1, len(document) - 1) if is_array else (0, len(document))
    line, counted = first_line, 0
    while (gap := _BETWEEN_JSON_ITEMS.match(document, position)) and gap.end() < end:
        line += document.count("\n", counted, gap.end())
        counted = gap.end()
        try:
            value, position = decoder.raw_decode(document, counted)
            if isinstance(value, dict | list) and is_too_deep(value):
                raise RecursionError
        except json.JSONDecodeError as error:
            place = f"{path}, line {first_line + error.lineno - 1}, column {error.colno}"
            raise SsaError(f"{place}: not valid JSON ({error.msg}). Fix or remove it.") from error
        except (RecursionError, ValueError) as error:
            raise SsaError(
                f"{path}, line {line}: nested over {limits.MAX_JSON_DEPTH} deep, "
                "or a number is too long. Remove it."
            ) from error
        yield line, value
