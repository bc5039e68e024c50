"""An export's rows as flat records, one for each review."""

from __future__ import annotations

import ast
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from rasa_ssa.guide.english.lists import entries
from rasa_ssa.tables import Row, column_key, read_rows

# Python reads a nested value slowly, and with much memory.
_MAX_NESTED_CHARACTERS, _MAX_LISTED_CHARACTERS = 5_000, 2_000_000
# Google's APIs put a path where others put a name.
_GOOGLE_PATH = re.compile(r"(?:accounts/\d+/locations|places)/(?P<id>[\w-]+)(?:/reviews/\S+)?")


def read_records(path: Path, expected: Collection[str], encoding: str | None) -> Iterator[Row]:
    """{"place": {"name": ...}} gives the column place_name, and a list of reviews gives a row for each."""
    for row in read_rows(path, expected=expected, encoding=encoding):
        values = _unwrapped(row.values)
        if (reviews := _take_reviews(values)) is None:
            yield Row(path, row.line, _flat(values))
            continue
        place = {
            key if key.startswith(("restaurant", "business", "place")) else f"place_{key}": value
            for key, value in _flat(values).items()
        }
        for review in reviews:
            yield Row(path, row.line, place | _flat(_unwrapped(_as_record(review))))


def _unwrapped(values: Mapping[str, Any]) -> dict[str, Any]:
    """A copy, with the content of a wrapper such as {"result": {...}} moved up."""
    moved: dict[str, Any] = {}
    for key, cell in values.items():
        moved |= cell if key in entries("exports")["wrappers"] and isinstance(cell, dict) else {key: cell}
    return moved


def _take_reviews(values: dict[str, Any]) -> list[Any] | None:
    """Remove and return the list of reviews, if the record has one."""
    for name in entries("exports")["review_lists"]:
        reviews = _literal(values.get(name), _MAX_LISTED_CHARACTERS)
        if isinstance(reviews, list) and (name != "features" or values.get("type") == "FeatureCollection"):
            del values[name]
            if len(reviews) == 2 and all(isinstance(part, list) for part in reviews):
                return [{"text": text, "date": date} for text, date in zip(*reviews, strict=False)]
            return reviews
    return None


def _as_record(review: Any) -> Mapping[str, Any]:
    if isinstance(review, tuple) and len(review) == 2:  # Zomato's ("Rated 4.0", "RATED\n Lovely.")
        return {"rating": review[0], "text": str(review[1]).removeprefix("RATED")}
    return review if isinstance(review, dict) else {"text": review}


def _flat(values: Mapping[str, Any]) -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, cell in values.items():
        value = _literal(cell, _MAX_NESTED_CHARACTERS)
        if isinstance(value, dict):
            flat |= {column_key(f"{key} {name}"): inner for name, inner in value.items()}
        elif isinstance(value, list):  # Yelp's categories are objects with a title
            flat[column_key(key)] = [
                item.get("title") or item.get("name") if isinstance(item, dict) else item for item in value
            ]
        elif key == "name" and (google := _GOOGLE_PATH.fullmatch(str(value))):
            flat["location_id"] = google["id"]
        else:
            flat[column_key(key)] = value
    return flat


def _literal(cell: Any, most_characters: int) -> Any:
    """pandas saves a nested value to CSV as Python writes it."""
    is_nested = isinstance(cell, str) and cell.startswith(("{'", '{"', "[{", "[(", "[[", "[]", "['"))
    if is_nested and len(cell) < most_characters:
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return ast.literal_eval(cell)
    return cell
