"""Exports with a row for each message or each exchange, in any order."""

from __future__ import annotations

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any, NamedTuple

from rasa_ssa.common.errors import SsaError
from rasa_ssa.dialogues.sources import speakers as who
from rasa_ssa.dialogues.sources.cells import DateOrder, chat_name, message_text, whole_number
from rasa_ssa.dialogues.sources.columns import MATCHER, find_columns, overlooked, unfit_conversation
from rasa_ssa.dialogues.sources.labels import (
    NO,
    YES,
    checked_clues,
    filled,
    is_total,
    keyword,
    read_labels,
    read_verdict,
)
from rasa_ssa.dialogues.sources.nested import NestedRow
from rasa_ssa.dialogues.sources.options import ReadOptions
from rasa_ssa.dialogues.sources.order import Placed, in_order, is_newest_first
from rasa_ssa.dialogues.sources.scratch import Groups, scratch_database
from rasa_ssa.dialogues.turns import AGENT, CUSTOMER, MAX_TURNS, SERVER, Dialogue, Turn, check_length
from rasa_ssa.tables import Row
from rasa_ssa.tables.cells import joined_moment, read_moment
from rasa_ssa.tables.columns import as_options, columns_in, scale_in_name
from rasa_ssa.tables.writing import without_guards

logger = logging.getLogger(__name__)

_SAMPLED_ROWS = 200
_SAMPLED_TURNS = 5000


class _Message(NamedTuple):
    """A row. One that only carries the chat's rating has no side."""

    line: int
    side: str | None
    speaker: str
    text: str
    reply: str
    details: tuple[tuple[str, Any], ...]
    """Further fields of its `Turn`."""
    number: int | None
    id: str
    time: str
    verdict: str | None


def read_export(rows: Iterable[Row], options: ReadOptions) -> Iterator[Dialogue]:
    """Yield the chats in the order of their first rows. Rows wait on disk, since a chat may end anywhere."""
    rows = iter(rows)
    if not (sample := list(islice(rows, _SAMPLED_ROWS))):
        return
    export = _Export(sample, options)
    with scratch_database() as database:
        chats = Groups(database, filter(None, map(export.message, chain(sample, rows))))
        export.check(chats)
        yield from export.dialogues(chats)


class _Export:
    """One file's columns, and what its rows have shown so far."""

    def __init__(self, sample: Sequence[Row], options: ReadOptions) -> None:
        self._path, self._sample = sample[0].path, [row.values for row in sample]
        self._keys = set(columns_in(self._sample))
        self._options = options.for_columns(self._keys)
        self._speakers = who.Speakers(options.roles)
        self._columns = self._find_columns()
        self._known = MATCHER.known()
        self._is_nested = isinstance(sample[0], NestedRow)
        self._dates = DateOrder(options.dates)
        self._sides: dict[str, str] = {}
        self._unknown: Counter[str] = Counter()
        self._first_unknown = ""
        self._has_text = False

    def _find_columns(self) -> dict[str, str]:
        return find_columns(self._path, self._sample, self._options.columns, self._speakers)

    def message(self, row: Row) -> tuple[str, _Message] | None:
        if (row.values.keys() - self._keys) & self._known:  # JSON may leave out empty keys
            self._sample.append(row.values)
            self._keys |= row.values.keys()
            self._columns = self._find_columns() | self._columns
        raw = {role: row.values.get(column) for role, column in self._columns.items()}
        cells, place = {role: filled(value) for role, value in raw.items()}, row.place
        text, reply = (
            self._text(raw.get("text", raw.get("customer")), place),
            self._text(raw.get("server"), place),
        )
        speaker, side = self._speaker(row, cells)
        rating = cells.get("satisfaction") or cells.get("rating")
        if not side and (not rating or is_total(row)):
            return None
        scale = self._options.scale or scale_in_name(self._columns.get("rating", ""))
        verdict = read_verdict(rating, place, scale)
        self._has_text |= bool(text or reply)
        time = joined_moment(cells.get("date", ""), cells.get("timestamp", ""))
        self._dates.check(time, place)
        details = read_labels(cells, place)
        details |= {name: cells.get(name) for name in ("intent", "response", "slot", "escalation")}
        details["tags"] = tuple(cells.get("tags", "").split())
        return self._chat_key(row, cells), _Message(
            row.line,
            # Many exports give the rating a row of its own, with a role and no words.
            None if verdict and not (text or reply or self._is_nested) else side,
            speaker,
            text,
            reply if cells.get("server") else "",
            tuple((name, value) for name, value in details.items() if value not in (None, "", ())),
            whole_number(cells.get("turn", "")),
            cells.get("message_id", ""),
            time,
            verdict,
        )

    def _text(self, cell: Any, place: str) -> str:
        if "labelled_by" in self._columns and isinstance(cell, str):  # `rasa-ssa export` wrote it
            return cell if self._path.suffix.lower() == ".xlsx" else without_guards(cell)
        return message_text(cell, place)

    def _speaker(self, row: Row, cells: dict[str, str]) -> tuple[str, str | None]:
        """The name and side of whoever wrote a row. No side if it is no message that the customer saw."""
        has_text = any(cells.get(role) for role in ("text", "customer", "server"))
        if "role" not in cells:
            return CUSTOMER, CUSTOMER if has_text else None
        value = who.flagged_speaker(self._columns["role"], cells["role"])
        if not self._speakers.is_chosen(keyword(value)):
            value = who.chatwoot_speaker(row.values) or value
        speaker, side = keyword(value), self._speakers.side(value)
        is_private = cells.get("private", "").lower() in YES or cells.get("public", "").lower() in NO
        if is_private and side == CUSTOMER:
            flag = "private" if cells.get("private", "").lower() in YES else "public"
            raise SsaError(
                f"{row.place}: a customer's message is marked private, which is taken to mean an agent's "
                f"note. If the column means something else, add `--column {flag}=`."
            )
        # A language model's call to a tool has no words.
        is_silent = not has_text and (side is None or not value or self._is_nested) and side != CUSTOMER
        if is_private or is_silent or side == who.SKIP:
            return speaker, None
        if who.is_unseen(keyword(cells.get("kind", "")), has_text=has_text):
            return speaker, None
        if side:
            self._sides[speaker] = side
        else:
            self._unknown[value] += 1
            self._first_unknown = self._first_unknown or row.place
        return speaker, side

    def _chat_key(self, row: Row, cells: dict[str, str]) -> str:
        """A key for the chat: a prefix that separates chats of the same name, a NUL, and the name."""
        if "conversation" not in cells:
            return f"\0{row.path.name}:{row.line}" if "server" in cells else f"\0{row.path.name}"
        name = chat_name(cells["conversation"], self._columns["conversation"], row.place)
        return f"{row.chat if isinstance(row, NestedRow) else ''}\0{name}"

    def check(self, chats: Groups[_Message]) -> None:
        if self._unknown:
            raise who.unknown_speakers(self._first_unknown, self._unknown, self._sides.values())
        if not self._has_text:
            column = self._columns.get("text") or self._columns.get("customer")
            raise SsaError(
                f'{self._path}: "{column}" is empty. Name the messages\' column with `--column text=NAME`. '
                f"It has {', '.join(columns_in(self._sample))[:300]}."
            )
        self._speakers.check_ambiguity(self._sides, f'{self._path}: "{self._columns.get("role")}"')
        has_both_sides = (len({one.side == CUSTOMER for one in rows if one.side}) > 1 for _, rows in chats)
        is_guessed = "conversation" not in self._options.columns and not self._is_nested
        if (
            is_guessed
            and len({side == CUSTOMER for side in self._sides.values()}) > 1
            and not any(has_both_sides)
        ):
            raise unfit_conversation(self._path, self._sample, self._columns, self._speakers)
        for column, role in overlooked(self._sample, self._columns, self._options.columns):
            option = as_options("--column", {role: column})
            logger.warning(
                '%s: "%s" was not read. If it is the %s, add `%s`.', self._path, column, role, option
            )

    def dialogues(self, chats: Groups[_Message]) -> Iterator[Dialogue]:
        order = self._dates.settled()
        newest_first = self._is_newest_first(self._placed(rows, order) for _, rows in self._bounded(chats))
        repeats, example = 0, 0
        for name, rows in self._bounded(chats):
            if lines := _repeated_lines(rows):
                repeats, example = repeats + len(lines), example or lines[0]
            verdict = self._verdict(name, rows)
            if turns := in_order(self._placed(rows, order), newest_first):
                yield Dialogue(name, checked_clues(turns), verdict)
        if repeats:
            logger.warning(
                "%s: rows that repeat an earlier one, the first on line %d: %d. They were read as further "
                "messages. If two exports overlap, remove the duplicates.",
                self._path,
                example,
                repeats,
            )

    def _bounded(self, chats: Groups[_Message]) -> Iterator[tuple[str, list[_Message]]]:
        for key, messages in chats:
            rows = list(islice(messages, MAX_TURNS + 1))
            check_length(len(rows), f"{self._path}, line {rows[-1].line}")
            yield key.partition("\0")[2], rows

    def _is_newest_first(self, chats: Iterable[list[Placed]]) -> bool:
        """Whether the file's first chats run newest first. This orders a chat whose times are all equal."""
        sample, turns = [], 0
        for chat in chats:
            if len(chat) > 1:
                sample.append(chat)
                turns += len(chat)
            if turns > _SAMPLED_TURNS:
                break
        newest_first = is_newest_first(sample, ("number", "time", "serial"))
        column = self._columns.get("timestamp") or self._columns.get("date")
        if newest_first is None and sample and column and not self._is_nested:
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
            role = "satisfaction" if "satisfaction" in self._columns else "rating"
            raise SsaError(
                f'{self._path}, line {other_line}: chat "{name}" is rated {other} here and {one} on '
                f"line {line}. Keep one rating for each chat, or leave them unread with `--column {role}=`."
            )
        return next(iter(verdicts), None)

    def _without_prompts(self, rows: Sequence[_Message]) -> list[_Message]:
        """The spoken rows. In a language model's chat, what "system" says is an instruction to the model."""
        spoken = [row for row in rows if row.side]
        if self._speakers.is_chosen("system"):
            return spoken
        has_model = not who.LANGUAGE_MODELS.isdisjoint(self._sides)
        is_only_first = self._is_nested and all(row.speaker != "system" for row in spoken[1:])
        return [row for row in spoken if row.speaker != "system"] if has_model or is_only_first else spoken

    def _placed(self, rows: Sequence[_Message], order: str | None) -> list[Placed]:
        has_bot = who.BOT in self._sides.values()
        placed = []
        for row in self._without_prompts(rows):
            details, time = dict(row.details), read_moment(row.time, order) if row.time else None
            # On its own, "agent" is also a common name for a bot.
            if row.side == AGENT and (has_bot or self._speakers.is_chosen(row.speaker)):
                details["tags"] = (AGENT,)
            reply = Turn(SERVER, row.reply, response=details.pop("response", None), timestamp=time)
            if row.side != CUSTOMER:
                details.pop("intent", None)
                turns = [replace(reply, text=row.text, **details)]
            else:
                turns = (
                    [Turn(CUSTOMER, row.text, timestamp=time, **details)] if row.text or not row.reply else []
                )
                turns += [reply] if row.reply else []
            placed.append(Placed(turns, row.number, whole_number(row.id)))
        return placed


def _repeated_lines(rows: Sequence[_Message]) -> list[int]:
    """The lines that duplicate a row. One with no time or id may be a real repeat, and is not counted."""
    first: dict[tuple[object, ...], int] = {}
    marked = (row for row in rows if row.side and (row.time or row.id))
    return [row.line for row in marked if first.setdefault(row[1:], row.line) != row.line]
