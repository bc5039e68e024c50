"""The ids, texts and times in the cells of an export or a file of labels."""

from __future__ import annotations

import re
import unicodedata
from typing import Any

from rasa_ssa.common.errors import SsaError
from rasa_ssa.tables.cells import DAY_FIRST, MONTH_FIRST, date_order, read_moment, without_html
from rasa_ssa.tables.writing import without_guards

_ROUNDED_NUMBER = re.compile(r"\d([.,]\d+)?E\+\d\d")
_WHOLE_NUMBER = re.compile(r"(\d{1,18})([.,]0+)?")
_HTML = re.compile(r"<(p|div)[ >]")


def whole_number(cell: str) -> int | None:
    if re.fullmatch(r"\d[.,]?\d{0,9}[eE]\+?0?\d", cell):  # Excel's scientific format
        cell = str(float(cell.replace(",", ".")))
    match = _WHOLE_NUMBER.fullmatch(cell)
    return int(match[1]) if match else None


def chat_name(cell: str, column: str, place: str) -> str:
    if not cell:
        raise SsaError(
            f'{place}: "{column}" is empty. Fill it in on every row, '
            "or add `--column conversation=` if the file is one chat."
        )
    if _ROUNDED_NUMBER.fullmatch(cell):
        raise SsaError(
            f'{place}: a spreadsheet has rounded "{column}" to {cell}, so chats would run together. '
            "Use the original export, or open that column as text."
        )
    number = re.fullmatch(r"(\d+)([.,]0)?", cell)  # pandas writes 12 as 12.0, and a Chinese keyboard as １２
    return unicodedata.normalize("NFKC", number[1]) if number else without_guards(cell)


def message_text(cell: Any, place: str) -> str:
    if isinstance(cell, dict | list):
        raise SsaError(f"{place}: the text is a list or an object. Give the message's words alone.")
    text = "" if cell is None else str(cell)
    # Help desks keep messages as their editors wrote them.
    return " ".join(without_html(text).split()) if _HTML.match(text) else text


class DateOrder:
    """Whether days or months come first in a file. One date such as 31/01/2024 settles it."""

    def __init__(self, chosen: str | None) -> None:
        self._chosen = chosen
        self._examples: dict[str | None, str] = {}

    def check(self, time: str, place: str) -> None:
        """Take note of a row's time, and refuse one that cannot be read."""
        if time and read_moment(time, DAY_FIRST) is None:
            raise SsaError(
                f'{place}: cannot read the time "{time[:40]}". Write it like 2024-01-31 14:05:00, or '
                "read the rows from the top with `--column timestamp= --column date=`."
            )
        self._examples.setdefault(date_order(time), f'{place}: "{time}"')

    @property
    def is_ambiguous(self) -> bool:
        return "" in self._examples and not (self._chosen or self._examples.keys() & {DAY_FIRST, MONTH_FIRST})

    def settled(self) -> str | None:
        shown = [order for order in (DAY_FIRST, MONTH_FIRST) if order in self._examples]
        if len(shown) == 2:
            raise SsaError(
                f"{self._examples[MONTH_FIRST]} has its month first, but other rows do not. "
                "Format the column as yyyy-mm-dd hh:mm:ss."
            )
        if self.is_ambiguous:
            raise SsaError(
                f"{self._examples['']} could be day or month first. "
                f"Add `--dates {DAY_FIRST}` or `--dates {MONTH_FIRST}`."
            )
        return self._chosen or next(iter(shown), None)
