"""Exports with a row for each message, in any order."""

from __future__ import annotations

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any, NamedTuple

from rasa_ssa.common.errors import SsaError
from rasa_ssa.dialogues.sources.columns import KNOWN, find_columns, overlooked
from rasa_ssa.dialogues.sources.labels import (
    BOT_NAMES,
    PERSON_NAMES,
    ROLES,
    filled,
    keyword,
    read_label,
    read_role,
    read_verdict,
)
from rasa_ssa.dialogues.sources.order import Placed, in_order, is_newest_first
from rasa_ssa.dialogues.sources.scratch import Groups, scratch_database
from rasa_ssa.dialogues.turns import AGENT, CUSTOMER, MAX_TURNS, SENTIMENTS, Dialogue, Turn, check_length
from rasa_ssa.tables import Row
from rasa_ssa.tables.cells import DAY_FIRST, MONTH_FIRST, date_order, joined_moment, read_moment, without_html

logger = logging.getLogger(__name__)

_ROUNDED_NUMBER = re.compile(r"\d([.,]\d+)?E\+\d\d")
_WHOLE_NUMBER = re.compile(r"(\d{1,18})([.,]0)?")
_TOTALS = {"total", "totals", "grand_total", "sum", "average", "合计", "总计"}
_HTML = re.compile(r"<(p|div)[ >]")
_NOTE_ROLES = {"note", "private_note", "internal_note", "activity"}
_YES, _NO = {"true", "t", "yes", "1"}, {"false", "f", "no", "0"}
_SAMPLED_TURNS = 5000


class _Message(NamedTuple):
    """A row. One that only carries the chat's rating has no role."""

    line: int
    role: str | None
    by_person: bool
    text: str
    sentiment: str | None
    name: str | None
    number: int | None
    id: str
    time: str
    verdict: str | None


def read_export(first: Row, rest: Iterable[Row]) -> Iterator[Dialogue]:
    """Yield the chats in the order of their first rows. Rows wait on disk, since a chat may end anywhere."""
    export = _Export(first)
    with scratch_database() as database:
        chats = Groups(database, filter(None, map(export.message, chain([first], rest))))
        export.check_columns(chats)
        yield from export.dialogues(chats)


class _Export:
    """One file's columns, and what its rows have shown so far."""

    def __init__(self, first: Row) -> None:
        self._path, self._sample, self._columns = first.path, first, find_columns(first)
        self._roles: dict[str, str] = {}
        self._has_text = False
        self._date_examples: dict[str | None, tuple[int, str]] = {}

    def message(self, row: Row) -> tuple[str, _Message] | None:
        if (row.values.keys() - self._sample.values.keys()) & KNOWN:  # JSON may leave out empty keys
            self._sample = replace(row, values=row.values | self._sample.values)
            self._columns = find_columns(self._sample) | self._columns
        raw = {field: row.values.get(column) for field, column in self._columns.items()}
        cells = {field: filled(value) for field, value in raw.items()}
        speaker, place = keyword(cells["role"]), row.place
        text = _text(raw["text"], place)
        is_message = (cells["role"] or cells["text"]) and not _is_note(cells, speaker, place)
        rating = cells.get("satisfaction") or cells.get("rating")
        if not is_message and (not rating or _TOTALS & set(map(keyword, row.values.values()))):
            return None
        verdict = read_verdict(rating, place)
        role = read_role(cells["role"], place) if is_message else None
        if role:
            self._roles[speaker] = role
        self._has_text |= bool(text)
        time = joined_moment(cells.get("date", ""), cells.get("timestamp", ""))
        if time and read_moment(time, DAY_FIRST) is None:
            raise SsaError(f'{place}: cannot read the time "{time[:40]}". Write it like 2024-01-31 14:05:00.')
        self._date_examples.setdefault(date_order(time), (row.line, time))
        return self._chat_name(cells["conversation"], place), _Message(
            row.line,
            # Many exports give the rating a row of its own, with a role and no words.
            None if verdict and not text else role,
            speaker in PERSON_NAMES,
            text,
            read_label(cells.get("sentiment"), SENTIMENTS, "sentiment", place),
            cells.get("intent" if role == CUSTOMER else "response") or None,
            _whole_number(cells.get("turn", "")),
            cells.get("message_id", ""),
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
        if {"contact", "user"} <= self._roles.keys():  # as in Chatwoot, whose users are its agents
            raise SsaError(
                f'{self._path}: "{self._columns["role"]}" has both Contact and User, so User could be either '
                'side. Replace it with "customer" or "agent".'
            )
        has_both_sides = (len({one.role for one in messages if one.role}) > 1 for _, messages in chats)
        if len(set(self._roles.values())) > 1 and not any(has_both_sides):
            raise SsaError(
                f'{self._path}: no value of "{self._columns["conversation"]}" has both sides, '
                'so it does not identify chats. Name the column that does "conversation_id".'
            )
        for column, field in overlooked(self._sample, self._columns):
            logger.warning(
                '%s: "%s" was not read. If it is the %s, name it "%s".', self._path, column, field, field
            )

    def _date_order(self) -> str | None:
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

    def dialogues(self, chats: Groups[_Message]) -> Iterator[Dialogue]:
        order = self._date_order()
        newest_first = self._is_newest_first(self._placed(rows, order) for _, rows in self._bounded(chats))
        repeats, example = 0, 0
        for name, rows in self._bounded(chats):
            if lines := _repeated_lines(rows):
                repeats, example = repeats + len(lines), example or lines[0]
            verdict = self._verdict(name, rows)
            if turns := in_order(self._placed(rows, order), newest_first):
                yield Dialogue(name, turns, verdict)
        if repeats:
            logger.warning(
                "%s: rows that repeat an earlier one, the first on line %d: %d. They were read as further "
                "messages. If two exports overlap, remove the duplicates.",
                self._path,
                example,
                repeats,
            )

    def _bounded(self, chats: Groups[_Message]) -> Iterator[tuple[str, list[_Message]]]:
        for name, messages in chats:
            rows = list(islice(messages, MAX_TURNS + 1))
            check_length(len(rows), f"{self._path}, line {rows[-1].line}")
            yield name, rows

    def _is_newest_first(self, chats: Iterable[list[Placed]]) -> bool:
        """Which way the file runs, by its first chats. That settles a chat that took less than a minute."""
        sample, turns = [], 0
        for chat in chats:
            if len(chat) > 1:
                sample.append(chat)
                turns += len(chat)
            if turns > _SAMPLED_TURNS:
                break
        newest_first = is_newest_first(sample, ("number", "time", "serial"))
        column = self._columns.get("timestamp") or self._columns.get("date")
        if newest_first is None and sample and column:
            logger.warning(
                '%s: "%s" does not show the order within a chat, so rows were read from the top. '
                'If the newest is first, give each its date and time in a column "timestamp".',
                self._path,
                column,
            )
        return bool(newest_first)

    def _verdict(self, name: str, rows: Sequence[_Message]) -> str | None:
        verdicts = {row.verdict: row.line for row in rows if row.verdict}
        if len(verdicts) > 1:
            (one, line), (other, other_line), *_ = verdicts.items()
            raise SsaError(
                f'{self._path}, line {other_line}: chat "{name}" is rated {other} here '
                f"and {one} on line {line}. Keep one rating for each chat."
            )
        return next(iter(verdicts), None)

    def _placed(self, rows: Sequence[_Message], order: str | None) -> list[Placed]:
        # On its own, "agent" is also a common name for a bot.
        has_bot = not BOT_NAMES.isdisjoint(self._roles)
        return [
            Placed(
                Turn(
                    row.role,
                    row.text,
                    row.sentiment,
                    (AGENT,) if row.by_person and has_bot else (),
                    intent=row.name if row.role == CUSTOMER else None,
                    response=None if row.role == CUSTOMER else row.name,
                    timestamp=read_moment(row.time, order) if row.time else None,
                ),
                row.number,
                _whole_number(row.id),
            )
            for row in rows
            if row.role
        ]


def _is_note(cells: dict[str, str], speaker: str, place: str) -> bool:
    """Whether a row is one that the customer never saw."""
    is_private = cells.get("private", "").lower() in _YES or cells.get("public", "").lower() in _NO
    if is_private and ROLES.get(speaker) == CUSTOMER:
        raise SsaError(
            f"{place}: a customer's message is marked private, which is taken to mean an agent's note. "
            "Remove the row or, if the column means something else, rename it."
        )
    return is_private or speaker in _NOTE_ROLES


def _text(cell: Any, place: str) -> str:
    if isinstance(cell, dict | list):
        raise SsaError(f"{place}: the text is a list or an object. Give the message's words alone.")
    text = "" if cell is None else str(cell)
    # Help desks keep messages as their editors wrote them.
    return " ".join(without_html(text).split()) if _HTML.match(text) else text


def _whole_number(cell: str) -> int | None:
    match = _WHOLE_NUMBER.fullmatch(cell)
    return int(match[1]) if match else None


def _repeated_lines(rows: Sequence[_Message]) -> list[int]:
    """Without a time or an id, the same words twice are only a customer or a bot repeating themselves."""
    first: dict[tuple[object, ...], int] = {}
    marked = (row for row in rows if row.role and (row.time or row.id))
    return [row.line for row in marked if first.setdefault(row[1:], row.line) != row.line]
