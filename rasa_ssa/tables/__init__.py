"""Read the rows of a CSV, TSV, xlsx, JSON or JSON Lines file, gzipped or not.

A JSON array is read whole; every other format streams.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from pathlib import Path

from rasa_ssa.common.errors import SsaError
from rasa_ssa.tables.delimited import delimited_rows
from rasa_ssa.tables.json_values import json_rows
from rasa_ssa.tables.limits import numbered_lines
from rasa_ssa.tables.rows import Row, column_key
from rasa_ssa.tables.text import open_binary, open_text
from rasa_ssa.tables.workbook import workbook_rows

__all__ = ["Row", "column_key", "format_of", "numbered_lines", "open_text", "read_rows"]

FORMATS = (".csv", ".tsv", ".txt", ".xlsx", ".json", ".jsonl", ".ndjson")


def read_rows(
    path: Path | str, *, expected: Collection[str] = (), encoding: str | None = None
) -> Iterator[Row]:
    """Yield a file's records, leaving out empty rows and anything above the header.

    Args:
        path: A file whose name ends in one of `FORMATS`, with or without a further ".gz".
        expected: Column keys that the caller knows. None is required; they tell the header from a title,
            the data sheet from a sheet of notes, and a JSON record from a wrapper around a list of them.
        encoding: The text's encoding, from `--encoding`. By default it is detected.

    Raises:
        SsaError: The file cannot be read. The message names the place and the fix.
    """
    path = Path(path)
    suffix = format_of(path)
    if suffix not in FORMATS:
        raise SsaError(f"{path}: cannot read this kind of file. Save it as one of {', '.join(FORMATS)}.")
    known = frozenset(expected)
    if suffix == ".xlsx":
        with open_binary(path) as binary:
            yield from workbook_rows(path, binary, known)
    else:
        with open_text(path, encoding) as text:
            yield from (json_rows if "json" in suffix else delimited_rows)(path, text, known)


def format_of(path: Path) -> str:
    """A file's suffix, without any ".gz"."""
    return Path(path.name.lower().removesuffix(".gz")).suffix
