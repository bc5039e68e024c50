"""Exports with a row for each message, in any order."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise
from typing import NamedTuple

from rasa_ssa.cells import DAY_FIRST, MONTH_FIRST, date_order, read_moment
from rasa_ssa.dialogues.columns import find_columns
from rasa_ssa.dialogues.labels import (
    BOT_NAMES,
    PERSON_NAMES,
    filled,
    keyword,
    read_label,
    read_role,
    read_verdict,
)
from rasa_ssa.dialogues.scratch import Groups, scratch_database
from rasa_ssa.dialogues.turns import AGENT, CUSTOMER, MAX_TURNS, SENTIMENTS, Dialogue, Turn, check_length
from rasa_ssa.errors import SsaError
from rasa_ssa.tables import Row

_ROUNDED_NUMBER = re.compile(r"\d([.,]\d+)?E\+\d\d")
_CLOCK_ONLY = re.compile(r"\d\d?:\d\d(:\d\d([.,]\d+)?)?\s*([ap]m)?", re.IGNORECASE)
_WHOLE_NUMBER = re.compile(r"(\d{1,18})([.,]0)?")
_TOTALS = {"total", "totals", "grand_total", "sum", "average", "合计", "总计"}


class _Message(NamedTuple):
    """A row. One that only carries the chat's rating has no role."""

    line: int
    role: str | None
    by_person: bool
    text: str
    sentiment: str | None
    name: str | None
    number: int | None
    time: str
    verdict: str | None


def read_export(first: Row, rest: Iterable[Row]) -> Iterator[Dialogue]:
    """Yield the chats in the order of their first rows. Rows wait on disk, since a chat may end anywhere."""
    export = _Export(first)
    with scratch_database() as database:
        chats = Groups(database, filter(None, map(export.message, chain([first], rest))))
        export.check_columns(chats)
        order = export.date_order()
        for name, messages in chats:
            rows = list(islice(messages, MAX_TURNS + 1))
            check_length(len(rows), f"{first.path}, line {rows[-1].line}")
            if (dialogue := export.dialogue(name, rows, order)).turns:
                yield dialogue


class _Export:
    """One file's columns, and what its rows have shown so far."""

    def __init__(self, first: Row) -> None:
        self._path, self._columns = first.path, find_columns(first)
        self._roles: set[str] = set()
        self._has_bot = self._has_text = False
        self._date_examples: dict[str | None, tuple[int, str]] = {}

    def message(self, row: Row) -> tuple[str, _Message] | None:
        raw = {field: row.values.get(column) for field, column in self._columns.items()}
        cells = {field: filled(value) for field, value in raw.items()}
        text, place = "" if raw["text"] is None else str(raw["text"]), row.place
        rating, is_message = cells.get("satisfaction") or cells.get("rating"), cells["role"] or cells["text"]
        if not is_message and (not rating or _TOTALS & set(map(keyword, row.values.values()))):
            return None
        verdict = read_verdict(rating, place)
        role = read_role(cells["role"], place) if is_message else None
        if role:
            self._roles.add(role)
        self._has_text |= bool(text)
        speaker = keyword(cells["role"])
        self._has_bot |= speaker in BOT_NAMES
        time = _time(cells.get("date", ""), cells.get("timestamp", ""))
        if time and read_moment(time, DAY_FIRST) is None:
            raise SsaError(f'{place}: cannot read the time "{time[:40]}". Write it like 2024-01-31 14:05:00.')
        self._date_examples.setdefault(date_order(time), (row.line, time))
        number = _WHOLE_NUMBER.fullmatch(cells.get("turn", ""))
        return self._chat_name(cells["conversation"], place), _Message(
            row.line,
            # Many exports give the rating a row of its own, with a role and no words.
            None if verdict and not text else role,
            speaker in PERSON_NAMES,
            text,
            read_label(cells.get("sentiment"), SENTIMENTS, "sentiment", place),
            cells.get("intent" if role == CUSTOMER else "response") or None,
            int(number[1]) if number else None,
            time,
            verdict,
        )

    def _chat_name(self, cell: str, place: str) -> str:
        column = self._columns["conversation"]
        if not cell:
            raise SsaError(f'{place}: "{column}" is empty. Fill it in on every row, and unmerge its cells.')
        if _ROUNDED_NUMBER.fullmatch(cell):
            raise SsaError(
                f'{place}: a spreadsheet has rounded "{column}" to {cell}, so chats would run together. '
                "Use the original export, or open that column as text."
            )
        number = _WHOLE_NUMBER.fullmatch(cell)  # pandas writes 12 as 12.0
        return number[1] if number else cell

    def check_columns(self, chats: Groups[_Message]) -> None:
        if not self._has_text:
            raise SsaError(
                f'{self._path}: "{self._columns["text"]}" is empty. Name the messages\' column "text".'
            )
        has_both_sides = (len({one.role for one in messages if one.role}) > 1 for _, messages in chats)
        if len(self._roles) > 1 and not any(has_both_sides):
            raise SsaError(
                f'{self._path}: no value of "{self._columns["conversation"]}" has both sides, '
                'so it does not identify chats. Name the column that does "conversation_id".'
            )

    def date_order(self) -> str | None:
        """Whether days or months come first. One date such as 31/01/2024 settles it for the file."""
        shown = [order for order in (DAY_FIRST, MONTH_FIRST) if order in self._date_examples]
        if len(shown) == 2:
            problem, (line, time) = (
                "has its month first, but other rows do not",
                self._date_examples[MONTH_FIRST],
            )
        elif not shown and "" in self._date_examples:
            problem, (line, time) = "could be day or month first", self._date_examples[""]
        else:
            return shown[0] if shown else None
        raise SsaError(
            f'{self._path}, line {line}: "{time}" {problem}. Format the column as yyyy-mm-dd hh:mm:ss.'
        )

    def dialogue(self, name: str, rows: Sequence[_Message], order: str | None) -> Dialogue:
        verdicts = {row.verdict: row.line for row in rows if row.verdict}
        if len(verdicts) > 1:
            (one, line), (other, other_line), *_ = verdicts.items()
            raise SsaError(
                f'{self._path}, line {other_line}: chat "{name}" is rated {other} here '
                f"and {one} on line {line}. Keep one rating for each chat."
            )
        numbered = [(row.number, self._turn(row, row.role, order)) for row in rows if row.role]
        return Dialogue(name, _in_order(numbered), next(iter(verdicts), None))

    def _turn(self, row: _Message, role: str, order: str | None) -> Turn:
        return Turn(
            role,
            row.text,
            row.sentiment,
            # On its own, "agent" is also a common name for a bot.
            (AGENT,) if row.by_person and self._has_bot else (),
            intent=row.name if role == CUSTOMER else None,
            response=None if role == CUSTOMER else row.name,
            timestamp=read_moment(row.time, order) if row.time else None,
        )


def _time(date: str, time: str) -> str:
    """One text from the two columns. A time of day alone cannot order a chat that passes midnight."""
    if _CLOCK_ONLY.fullmatch(time):
        return date and f"{re.sub(r'[T ]0?0:00(:00)?$', '', date)} {time}"
    return time or date


def _in_order(numbered: Sequence[tuple[int | None, Turn]]) -> tuple[Turn, ...]:
    """By number, then time, where every turn has one. Ties keep the file's direction."""
    by_number = all(number is not None for number, _ in numbered)
    by_time = all(turn.timestamp is not None for _, turn in numbered)
    keys = [((number or 0) * by_number, (turn.timestamp or 0) * by_time) for number, turn in numbered]
    indexes = list(range(len(keys)))
    if keys and keys[0] > keys[-1] and all(one >= following for one, following in pairwise(keys)):
        indexes.reverse()  # the export lists the newest first
    return tuple(numbered[index][1] for index in sorted(indexes, key=keys.__getitem__))
