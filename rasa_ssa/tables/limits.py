"""The limits on a file, as stated in docs/limits.md, and the iterators that keep to them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, TypeVar

from rasa_ssa.common.errors import SsaError

MAX_LINE_CHARACTERS = 16_000_000
MAX_JSON_CHARACTERS = 256_000_000
MAX_JSON_DEPTH = 100
MAX_WORKBOOK_BYTES = 512_000_000
MAX_COLUMNS = 16_384  # as in Excel
MAX_EMPTY_LINES = 1_100_000  # Excel can pad a sheet to its full 1,048,576 rows

_Content = TypeVar("_Content", str, list[str])


def numbered_lines(path: Path, text: IO[str], start: int = 1) -> Iterator[tuple[int, str]]:
    """A file's lines. One that is too long is refused before it fills the memory."""
    for number, line in enumerate(iter(lambda: text.readline(MAX_LINE_CHARACTERS + 1), ""), start):
        if len(line) > MAX_LINE_CHARACTERS:
            raise too_long(path, number)
        yield number, line


def too_long(path: Path, line: int) -> SsaError:
    return SsaError(
        f"{path}, line {line}: longer than the limit of {MAX_LINE_CHARACTERS:,} characters. "
        "Give each record its own line, and close any open quote."
    )


def filled(path: Path, rows: Iterable[tuple[int, _Content]], last: int = 0) -> Iterator[tuple[int, _Content]]:
    for line, content in rows:
        if any(content):
            last = line
            yield line, content
        elif line - last > MAX_EMPTY_LINES:
            raise SsaError(f"{path}, line {last + 1}: over {MAX_EMPTY_LINES:,} empty lines. Remove them.")
