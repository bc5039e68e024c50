"""An export's rows as flat records, one for each review."""

from __future__ import annotations

import ast
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from rasa_ssa.tables import Row, column_key, read_rows

_MAX_NESTED_CHARACTERS = 5_000


def read_records(path: Path, expected: Collection[str], encoding: str | None) -> Iterator[Row]:
    """{"place": {"name": ...}} gives the column place_name, and a list of reviews gives a row for each."""
    for row in read_rows(path, expected=expected, encoding=encoding):
        nested = row.values.get("reviews")
        if not isinstance(nested, list):
            yield Row(path, row.line, _flat(row.values))
            continue
        outer = {
            key if key.startswith(("restaurant", "business", "place")) else f"place_{key}": value
            for key, value in _flat(row.values).items()
            if key != "reviews"
        }
        for review in nested:
            yield Row(path, row.line, outer | _flat(review if isinstance(review, dict) else {"text": review}))


def _flat(values: Mapping[str, Any]) -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, cell in values.items():
        value = _unpacked(cell)
        inner = value if isinstance(value, dict) else {"": value}
        flat |= {column_key(f"{key} {name}") if name else column_key(key): v for name, v in inner.items()}
    return flat


def _unpacked(cell: Any) -> Any:
    """pandas saves a nested value to CSV as Python writes it. Yelp's categories are objects with a title."""
    if isinstance(cell, str) and cell.startswith(("{'", '{"', "[{")) and len(cell) < _MAX_NESTED_CHARACTERS:
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            cell = ast.literal_eval(cell)
    if isinstance(cell, list):
        return [item.get("title") or item.get("name") if isinstance(item, dict) else item for item in cell]
    return cell
