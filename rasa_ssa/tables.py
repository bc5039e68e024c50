"""Read the rows of a CSV, TSV, xlsx, JSON or JSON Lines file, gzipped or not.

Text is UTF-8, and the header is among the first 30 rows that are not empty. A JSON array is read whole; every
other format streams. The limits below are stated in docs/limits.md.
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
from typing import IO, Any, TypeVar

from rasa_ssa.errors import SsaError

FORMATS = (".csv", ".tsv", ".txt", ".xlsx", ".json", ".jsonl", ".ndjson")
HEADER_SEARCH_ROWS = 30
MAX_LINE_CHARACTERS = 16_000_000
MAX_JSON_CHARACTERS = 256_000_000
MAX_JSON_DEPTH = 100
MAX_WORKBOOK_BYTES = 512_000_000
MAX_COLUMNS = 16_384  # as in Excel
MAX_EMPTY_LINES = 1_100_000  # Excel can pad a sheet to its full 1,048,576 rows
_SAMPLE_CHARACTERS = 1_000_000
_SEPARATORS = ",;\t|"
_BETWEEN_JSON_ITEMS = re.compile(r"[\s,]*")

_Cells = tuple[int, list[str]]
_Content = TypeVar("_Content", str, list[str])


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


def numbered_lines(path: Path, text: IO[str], start: int = 1) -> Iterator[tuple[int, str]]:
    """A file's lines. One that is too long is refused before it fills the memory."""
    for number, line in enumerate(iter(lambda: text.readline(MAX_LINE_CHARACTERS + 1), ""), start):
        if len(line) > MAX_LINE_CHARACTERS:
            raise _too_long(path, number)
        yield number, line


def _too_long(path: Path, line: int) -> SsaError:
    return SsaError(
        f"{path}, line {line}: longer than the limit of {MAX_LINE_CHARACTERS:,} characters. "
        "Give each record its own line, and close any open quote."
    )


def _filled(
    path: Path, rows: Iterable[tuple[int, _Content]], last: int = 0
) -> Iterator[tuple[int, _Content]]:
    for line, content in rows:
        if any(content):
            last = line
            yield line, content
        elif line - last > MAX_EMPTY_LINES:
            raise SsaError(f"{path}, line {last + 1}: over {MAX_EMPTY_LINES:,} empty lines. Remove them.")


def _header_rank(cells: Sequence[str], known: frozenset[str]) -> tuple[int, int]:
    """How much a row looks like the header: by its known names or, with none, by its width."""
    keys = {column_key(cell) for cell in cells if cell}
    matches = len(keys & known)
    return matches, len(keys) if not matches else min(len(keys), 2)


def _best_rank(rows: Iterable[_Cells], known: frozenset[str]) -> tuple[int, int]:
    head = islice(rows, HEADER_SEARCH_ROWS)
    return max((_header_rank(cells, known) for _, cells in head), default=(0, 0))


def _under_header(path: Path, rows: Iterable[_Cells], known: frozenset[str]) -> Iterator[Row]:
    rows = _filled(path, rows)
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
    ended, size = False, 0

    def watched() -> Iterator[str]:
        nonlocal ended, size
        for text in lines:
            size += len(text)
            if size > MAX_LINE_CHARACTERS:  # quotes let one row span any number of lines
                raise _too_long(path, line)
            if not text.startswith("```"):
                yield text.replace("\0", "")
        ended = True

    reader = csv.reader(watched(), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            # The csv module lets an open quote swallow the rest of the file as one cell.
            if ended:
                raise csv.Error("a quote opens here and never closes")
            if len(cells) > MAX_COLUMNS:
                raise SsaError(
                    f"{path}, line {line}: over {MAX_COLUMNS:,} columns. Give each row its own line."
                )
            yield line, [cell.strip() for cell in cells]
            line, size = reader.line_num + 1, 0
    except csv.Error as error:
        raise SsaError(f"{path}, line {line}: {error}. Check the quotes in this row.") from error


def _delimited_rows(path: Path, text: IO[str], known: frozenset[str]) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))
    lines = (line for _, line in numbered_lines(path, text))
    head: list[str] = []
    for line in islice(lines, 10 * HEADER_SEARCH_ROWS):
        head.append(line)
        if sum(map(len, head)) > _SAMPLE_CHARACTERS:
            break

    def fit(separator: str) -> tuple[int, int]:
        # Line by line, so that a quote that is stray under the wrong separator does no harm.
        starts = (line[:_SAMPLE_CHARACTERS].replace("\0", "") for line in head)
        rows = (next(csv.reader([start], delimiter=separator), [])[:MAX_COLUMNS] for start in starts)
        filled = [[cell.strip() for cell in cells] for cells in rows if "".join(cells).strip()]
        matches, _ = _best_rank(enumerate(filled), known)
        return matches, len(filled[0]) if filled else 0

    yield from _under_header(path, _split(path, chain(head, lines), max(_SEPARATORS, key=fit)), known)


def _workbook_rows(path: Path, binary: IO[bytes], known: frozenset[str]) -> Iterator[Row]:
    import openpyxl

    def cells_of(sheet: Any) -> Iterator[_Cells]:
        sheet.reset_dimensions()  # some exporters declare a wrong size, which would cut the table short
        rows = sheet.iter_rows(values_only=True)
        return ((line, [_cell_text(value) for value in row]) for line, row in enumerate(rows, 1))

    try:
        with zipfile.ZipFile(binary) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_WORKBOOK_BYTES:
                raise SsaError(f"{path}: unpacks to over {MAX_WORKBOOK_BYTES:,} bytes. Save it as CSV.")
        sheets = openpyxl.load_workbook(binary, read_only=True, data_only=True).worksheets
        sheet = max(sheets, key=lambda sheet: _best_rank(_filled(path, cells_of(sheet)), known))
        yield from _under_header(path, cells_of(sheet), known)
    except (SsaError, MemoryError):
        raise
    except Exception as error:  # openpyxl lets through whatever a damaged part causes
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
    # A first line that is too long is not refused here: it may be the whole document.
    lines = enumerate(iter(lambda: text.readline(MAX_LINE_CHARACTERS + 1), ""), 1)
    filled = _filled(path, ((number, "" if line.isspace() else line) for number, line in lines))
    number, start = next(filled, (0, ""))
    if len(start) <= MAX_LINE_CHARACTERS and start.lstrip().startswith("{") and start.rstrip().endswith("}"):
        rest = ((at, line.rstrip()) for at, line in numbered_lines(path, text, number + 1))
        for at, line in chain([(number, start.rstrip())], _filled(path, rest, number)):
            yield from _decoded(path, line, at)
        return
    pieces = [start]
    while piece := text.read(MAX_LINE_CHARACTERS):
        pieces.append(piece)
        if sum(map(len, pieces)) > MAX_JSON_CHARACTERS:
            raise SsaError(
                f"{path}: one JSON value of over {MAX_JSON_CHARACTERS:,} characters. "
                "Save it as JSON Lines, with a record a line."
            )
    document = "".join(pieces).strip()
    pieces.clear()
    yield from _decoded(path, document, number)


def _is_too_deep(value: Any) -> bool:
    """Python parses deeper JSON than it can then print or walk."""
    level = [value]
    for _ in range(MAX_JSON_DEPTH):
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
            if isinstance(value, dict | list) and _is_too_deep(value):
                raise RecursionError
        except json.JSONDecodeError as error:
            place = f"{path}, line {first_line + error.lineno - 1}, column {error.colno}"
            raise SsaError(f"{place}: not valid JSON ({error.msg}). Fix or remove it.") from error
        except (RecursionError, ValueError) as error:
            raise SsaError(
                f"{path}, line {line}: nested over {MAX_JSON_DEPTH} deep, or a number is too long. Remove it."
            ) from error
        yield line, value
