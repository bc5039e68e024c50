"""Writes a CSV or xlsx file that opens in Excel, and in which no cell can be a formula."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from rasa_ssa.common.errors import SsaError

TABLE_FORMATS = (".csv", ".xlsx")

# Also after a semicolon, tab or line break: a spreadsheet set to another separator starts a cell there.
_FORMULA = r"""[\s\x00-\x1f\u200b\ufeff"]{0,1000}[=+\-@＝＋－＠]"""
_FORMULA_START = re.compile(rf"(^|[;\t\r\n])(?='*{_FORMULA})|^(?=[\t\r\n])")
_GUARD = re.compile(rf"(^|[;\t\r\n])'(?='*{_FORMULA})")
_UNWRITABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_WORKBOOK_ROWS, _CELL_CHARACTERS = 1_048_576, 32_767


def inert(text: str) -> str:
    """Text for a CSV cell, with an apostrophe wherever a spreadsheet could see the start of a formula."""
    return _FORMULA_START.sub(r"\1'", _UNWRITABLE.sub("", text))


def without_guards(text: str) -> str:
    """Undo `inert`."""
    return _GUARD.sub(r"\1", text) if "'" in text else text


def write_table(
    path: Path,
    header: Sequence[str],
    rows: Iterable[Sequence[Any]],
    *,
    widths: Mapping[str, int] | None = None,
    choices: Mapping[str, Sequence[str]] | None = None,
    notes: Sequence[Sequence[str]] = (),
) -> None:
    """Write rows in the format that the path's suffix names. A CSV file has no place for the rest.

    Args:
        path: Ends in one of `TABLE_FORMATS`.
        header: The columns' names.
        rows: Text, numbers or None.
        widths: Characters, for the columns that should be wide and wrap.
        choices: The values that a column offers in a drop-down list.
        notes: The rows of a second sheet.
    """
    if path.suffix.lower() == ".xlsx":
        _write_workbook(path, header, rows, widths or {}, choices or {}, notes)
        return
    with path.open("w", encoding="utf-8-sig", newline="") as file:  # without the mark, Excel garbles Chinese
        writer = csv.writer(file)
        writer.writerow(header)
        writer.writerows([inert(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)


def _write_workbook(
    path: Path,
    header: Sequence[str],
    rows: Iterable[Sequence[Any]],
    widths: Mapping[str, int],
    choices: Mapping[str, Sequence[str]],
    notes: Sequence[Sequence[str]],
) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    book = Workbook(write_only=True)
    sheet, wrapped = book.create_sheet("Rows"), Alignment(wrap_text=True, vertical="top")
    sheet.freeze_panes = "A2"
    for number, name in enumerate(header, 1):
        letter = get_column_letter(number)
        sheet.column_dimensions[letter].width = widths.get(name, len(name) + 4)
        if name in choices:
            cells, offered = f"{letter}2:{letter}{_WORKBOOK_ROWS}", f'"{",".join(choices[name])}"'
            sheet.data_validations.append(DataValidation("list", offered, allow_blank=True, sqref=cells))

    def cell(value: Any, line: int) -> Any:
        if not isinstance(value, str):
            return value
        if len(value) > _CELL_CHARACTERS or line > _WORKBOOK_ROWS:
            raise SsaError(
                f"{path.name}, row {line}: a workbook holds {_WORKBOOK_ROWS:,} rows, and "
                f"{_CELL_CHARACTERS:,} characters in a cell. Write a .csv file instead."
            )
        text = WriteOnlyCell(sheet, _UNWRITABLE.sub("", value))
        text.data_type = "s"  # openpyxl takes a leading = for a formula
        if widths:
            text.alignment = wrapped
        return text

    try:
        sheet.append(header)
        for line, row in enumerate(rows, 2):
            sheet.append([cell(value, line) for value in row])
    finally:
        sheet.close()
    if notes:
        second = book.create_sheet("Notes")
        for note in notes:
            second.append(note)
    book.save(path)
