"""Read the rows of a CSV, TSV, xlsx, JSON or JSON Lines file, gzipped or not.

Limits: text is UTF-8. The header is among the first 30 rows that are not empty. A CSV cell holds at most
16 million characters. A JSON array is read whole and may have 256 million; every other format streams.
Of a workbook, one sheet is read: the first with the most expected columns.
"""

from __future__ import annotations

import csv
import gzip
import json
import re
import zipfile
import zlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, time
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

from rasa_ssa.errors import SsaError

FORMATS = (".csv", ".tsv", ".txt", ".xlsx", ".json", ".jsonl", ".ndjson")
HEADER_SEARCH_ROWS = 30
MAX_CELL_CHARACTERS = 16_000_000
MAX_JSON_CHARACTERS = 256_000_000
_SEPARATORS = ",;\t|"
_BETWEEN_JSON_ITEMS = re.compile(r"[\s,]*")

_Cells = tuple[int, list[str]]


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
    return re.sub(r"[\W_]+", "_", name.casefold()).strip("_")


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
                yield from _workbook_rows(path, binary, known)
        else:
            read = _json_rows if "json" in suffix else _delimited_rows
            with opener(path, "rt", encoding="utf-8-sig") as text:
                yield from read(path, text, known)
    except UnicodeDecodeError as error:
        raise SsaError(f'{path}: not UTF-8 text. Save it as UTF-8 (in Excel, "CSV UTF-8").') from error
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise SsaError(f"{path}: damaged or not gzipped ({error}). Copy or export it again.") from error
    except OSError as error:
        raise SsaError(f"{path}: {error.strerror or error}.") from error


def _filled(rows: Iterable[_Cells]) -> Iterator[_Cells]:
    return (row for row in rows if any(row[1]))


def _header_rank(cells: Sequence[str], known: frozenset[str]) -> tuple[int, int]:
    """How much a row looks like the header: by its known names or, with none, by its width."""
    keys = {column_key(cell) for cell in cells if cell}
    matches = len(keys & known)
    return matches, len(keys) if not matches else min(len(keys), 2)


def _best_rank(rows: Iterable[_Cells], known: frozenset[str]) -> tuple[int, int]:
    head = islice(_filled(rows), HEADER_SEARCH_ROWS)
    return max((_header_rank(cells, known) for _, cells in head), default=(0, 0))


def _under_header(path: Path, rows: Iterable[_Cells], known: frozenset[str]) -> Iterator[Row]:
    rows = _filled(rows)
    head = list(islice(rows, HEADER_SEARCH_ROWS))
    if not head:
        return
    start = max(range(len(head)), key=lambda index: _header_rank(head[index][1], known))
    header_line, header = head[start]
    keys = [column_key(cell) for cell in header]
    for key in keys:
        if key in known and keys.count(key) > 1:
            raise SsaError(f'{path}, line {header_line}: two columns are called "{key}". Rename one.')
    for line, cells in chain(head[start + 1 :], rows):
        if cells == header:  # files joined end to end repeat it
            continue
        if any(cells[len(keys) :]):
            raise SsaError(
                f"{path}, line {line}: {len(cells)} cells, but the header on line {header_line} has "
                f"{len(keys)}. Put quotes around text that contains the separator."
            )
        cells = cells + [""] * (len(keys) - len(cells))
        yield Row(path, line, {key: cell for key, cell in zip(keys, cells, strict=False) if key})


def _split(path: Path, lines: Iterable[str], separator: str) -> Iterator[_Cells]:
    ended = False

    def watched() -> Iterator[str]:
        nonlocal ended
        yield from (line.replace("\0", "") for line in lines if not line.startswith("```"))
        ended = True

    reader = csv.reader(watched(), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            # The csv module lets an open quote swallow the rest of the file as one cell.
            if ended:
                raise csv.Error("a quote opens here and never closes")
            yield line, [cell.strip() for cell in cells]
            line = reader.line_num + 1
    except csv.Error as error:
        raise SsaError(f"{path}, line {line}: {error}. Check the quotes in this row.") from error


def _delimited_rows(path: Path, text: IO[str], known: frozenset[str]) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_CHARACTERS))
    head = list(islice(text, 10 * HEADER_SEARCH_ROWS))

    def fit(separator: str) -> tuple[int, int]:
        # Line by line, so that a quote that is stray under the wrong separator does no harm.
        rows = (next(csv.reader([line.replace("\0", "")], delimiter=separator), []) for line in head)
        filled = [[cell.strip() for cell in cells] for cells in rows if "".join(cells).strip()]
        matches, _ = _best_rank(enumerate(filled), known)
        return matches, len(filled[0]) if filled else 0

    yield from _under_header(path, _split(path, chain(head, text), max(_SEPARATORS, key=fit)), known)


def _workbook_rows(path: Path, binary: IO[bytes], known: frozenset[str]) -> Iterator[Row]:
    import openpyxl

    def cells_of(sheet: Any) -> Iterator[_Cells]:
        sheet.reset_dimensions()  # some exporters declare a wrong size, which would cut the table short
        rows = sheet.iter_rows(values_only=True)
        return ((line, [_cell_text(value) for value in row]) for line, row in enumerate(rows, 1))

    try:
        sheets = openpyxl.load_workbook(binary, read_only=True, data_only=True).worksheets
        sheet = max(sheets, key=lambda sheet: _best_rank(cells_of(sheet), known))
        yield from _under_header(path, cells_of(sheet), known)
    except (zipfile.BadZipFile, KeyError, SyntaxError, ValueError) as error:
        raise SsaError(f"{path}: not a readable workbook ({error}). Save it again as .xlsx.") from error


def _cell_text(value: Any) -> str:
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value).strip()


def _json_rows(path: Path, text: IO[str], known: frozenset[str]) -> Iterator[Row]:
    for line, value in _json_values(path, text):
        for record in _unwrapped(value, known):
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
    lines = ((number, line) for number, line in enumerate(text, 1) if line.strip())
    first = next(lines, None)
    if first is None:
        return
    if first[1].lstrip().startswith("{") and first[1].rstrip().endswith("}"):
        for number, line in chain([first], lines):
            yield from _decoded(path, line.rstrip(), number)
        return
    document = first[1] + text.read(MAX_JSON_CHARACTERS)
    if len(document) > MAX_JSON_CHARACTERS:
        raise SsaError(f"{path}: too large to read as one JSON value. Save it as JSON Lines.")
    yield from _decoded(path, document.strip(), first[0])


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
        except json.JSONDecodeError as error:
            place = f"{path}, line {first_line + error.lineno - 1}, column {error.colno}"
            raise SsaError(f"{place}: not valid JSON ({error.msg}). Fix or remove it.") from error
        except (RecursionError, ValueError) as error:
            raise SsaError(f"{path}, line {line}: too deep or too long to read. Remove it.") from error
        yield line, value
