"""A record, and how the cells under a header become one."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import Any

from rasa_ssa.common.errors import SsaError
from rasa_ssa.tables import limits

HEADER_SEARCH_ROWS = 30
_LONGEST_NAME = 500

# A line's number and its cells.
Cells = tuple[int, list[str]]


@dataclass(frozen=True)
class Row:
    """One record and where it starts.

    `values` is keyed by `column_key`. Cells of a table are stripped strings, with "" for an empty one.
    Values from JSON are as parsed, nested ones included.
    """

    path: Path
    line: int
    values: dict[str, Any]

    @property
    def place(self) -> str:
        """The file and line, to begin an error message with."""
        return f"{self.path}, line {self.line}"


def column_key(name: str) -> str:
    """Spell a column name one way: "Review Text " and "review-text" both give "review_text"."""
    return _key(name[:_LONGEST_NAME])


@lru_cache(maxsize=4096)  # JSON repeats its keys in every record
def _key(name: str) -> str:
    return re.sub(r"[\W_]+", "_", name.casefold()).strip("_")


def header_rank(cells: list[str], known: frozenset[str]) -> tuple[int, int]:
    """How much a row looks like the header: by its known names or, with none, by its width."""
    keys = {column_key(cell) for cell in cells if cell}
    matches = len(keys & known)
    return matches, len(keys) if not matches else min(len(keys), 2)


def find_header(rows: Iterable[Cells], known: frozenset[str]) -> Cells:
    """The likeliest header among the first rows."""
    return max(islice(rows, HEADER_SEARCH_ROWS), key=lambda row: header_rank(row[1], known), default=(0, []))


def under_header(path: Path, rows: Iterable[Cells], known: frozenset[str]) -> Iterator[Row]:
    """The rows below the header, by its columns."""
    rows = limits.filled(path, rows)
    head = list(islice(rows, HEADER_SEARCH_ROWS))
    if not head:
        return
    header_line, header = find_header(head, known)
    keys = [column_key(cell) for cell in header]
    for key in keys:
        if key in known and keys.count(key) > 1:
            raise SsaError(f'{path}, line {header_line}: two columns are called "{key}". Rename one.')
    for line, cells in chain((row for row in head if row[0] > header_line), rows):
        # Files joined end to end repeat the header, perhaps in another order.
        if column_key(cells[0]) in keys and {"", *map(column_key, cells)} == {"", *keys}:
            header_line, keys = line, [column_key(cell) for cell in cells]
            continue
        if any(cells[len(keys) :]):
            raise SsaError(
                f"{path}, line {line}: {len(cells)} cells, but the header on line {header_line} has "
                f"{len(keys)}. Put quotes around text that contains the separator."
            )
        cells = cells + [""] * (len(keys) - len(cells))
        yield Row(path, line, {key: cell for key, cell in zip(keys, cells, strict=False) if key})
