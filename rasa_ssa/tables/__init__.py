"""Read the rows of a CSV, TSV, xlsx, JSON or JSON Lines file, gzipped or not.

Text is UTF-8. A JSON array is read whole; every other format streams.
"""

from __future__ import annotations

import gzip
import zlib
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from rasa_ssa.common.errors import SsaError
from rasa_ssa.tables.delimited import delimited_rows
from rasa_ssa.tables.json_values import json_rows
from rasa_ssa.tables.limits import numbered_lines
from rasa_ssa.tables.rows import Row, column_key
from rasa_ssa.tables.workbook import workbook_rows

__all__ = ["Row", "column_key", "numbered_lines", "read_rows"]

FORMATS = (".csv", ".tsv", ".txt", ".xlsx", ".json", ".jsonl", ".ndjson")


def read_rows(path: Path | str, *, expected: Collection[str] = ()) -> Iterator[Row]:
    """Yield a file's records, leaving out empty rows and anything above the header.

    Args:
        path: A file whose name ends in one of `FORMATS`, with or without a further ".gz".
        expected: Column keys that the caller knows. None is required; they tell the header from a title,
            the data sheet from a sheet of notes, and a JSON record from a wrapper around a list of them.

    Raises:
        SsaError: The file cannot be read. The message names the place and the fix.
    """
    path = Path(path)
    name = path.name.lower()
    suffix = Path(name.removesuffix(".gz")).suffix
    if suffix not in FORMATS:
        raise SsaError(f"{path}: cannot read this kind of file. Save it as one of {', '.join(FORMATS)}.")
    opener: Any = gzip.open if name.endswith(".gz") else open
    known = frozenset(expected)
    try:
        if suffix == ".xlsx":
            with opener(path, "rb") as binary:
                yield from workbook_rows(path, binary, known)
        else:
            read = json_rows if "json" in suffix else delimited_rows
            with opener(path, "rt", encoding="utf-8-sig") as text:
                yield from read(path, text, known)
    except UnicodeDecodeError as error:
        raise SsaError(f'{path}: not UTF-8 text. Save it as UTF-8 (in Excel, "CSV UTF-8").') from error
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise SsaError(f"{path}: damaged or not gzipped ({error}). Copy or export it again.") from error
    except OSError as error:
        raise SsaError(f"{path}: {error.strerror or error}.") from error
