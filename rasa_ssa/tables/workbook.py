"""The sheet of an xlsx workbook that holds the data."""

from __future__ import annotations

import zipfile
from collections.abc import Iterator
from datetime import date, time
from pathlib import Path
from typing import IO, Any

from rasa_ssa.common.errors import SsaError
from rasa_ssa.tables import limits
from rasa_ssa.tables.rows import Cells, Row, column_key, find_header, header_rank, under_header


def workbook_rows(path: Path, binary: IO[bytes], known: frozenset[str]) -> Iterator[Row]:
    import openpyxl

    try:
        with zipfile.ZipFile(binary) as archive:
            if sum(part.file_size for part in archive.infolist()) > limits.MAX_WORKBOOK_BYTES:
                raise SsaError(
                    f"{path}: unpacks to over {limits.MAX_WORKBOOK_BYTES:,} bytes. Save it as CSV."
                )
        sheets = openpyxl.load_workbook(binary, read_only=True, data_only=True).worksheets
        visible = [sheet for sheet in sheets if sheet.sheet_state == "visible"]
        yield from under_header(path, _cells(_data_sheet(path, visible, known)), known)
    except (SsaError, MemoryError):
        raise
    except Exception as error:  # openpyxl lets through whatever a damaged part causes
        raise SsaError(f"{path}: not a readable workbook ({error}). Save it again as .xlsx.") from error


def _data_sheet(path: Path, sheets: list[Any], known: frozenset[str]) -> Any:
    """The sheet with the best header. A second such sheet is refused, so that its data is not lost."""
    headers = {sheet: find_header(limits.filled(path, _cells(sheet)), known)[1] for sheet in sheets}
    best = max(sheets, key=lambda sheet: header_rank(headers[sheet], known))
    keys = known.intersection(map(column_key, headers.pop(best)))
    for sheet, header in headers.items():
        if len(keys.intersection(map(column_key, header))) > len(keys) / 2:
            raise SsaError(
                f'{path}: the sheets "{best.title}" and "{sheet.title}" both look like data. '
                "Save each as its own file, or hide the one that is not."
            )
    return best


def _cells(sheet: Any) -> Iterator[Cells]:
    sheet.reset_dimensions()  # some exporters declare a wrong size, which would cut the table short
    rows = sheet.iter_rows(values_only=True)
    return ((line, [_cell_text(value) for value in row]) for line, row in enumerate(rows, 1))


def _cell_text(value: Any) -> str:
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value).replace("_x000D_", "").strip()  # Excel's escaped CR
