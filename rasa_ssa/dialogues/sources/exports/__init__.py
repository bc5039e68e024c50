"""Exports with a row for each message or each exchange, in any order."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, dropwhile, groupby, islice

from rasa_ssa.common.errors import SsaError
from rasa_ssa.dialogues.sources import speakers as who
from rasa_ssa.dialogues.sources.cells import whole_number
from rasa_ssa.dialogues.sources.exports.checks import check
from rasa_ssa.dialogues.sources.exports.messages import Export, Message
from rasa_ssa.dialogues.sources.exports.order import Placed, in_order, is_newest_first
from rasa_ssa.dialogues.sources.options import ReadOptions
from rasa_ssa.dialogues.sources.scratch import Groups, scratch_database
from rasa_ssa.dialogues.turns import AGENT, CUSTOMER, MAX_TURNS, SERVER, Dialogue, Turn, check_length
from rasa_ssa.tables import Row
from rasa_ssa.tables.cells import read_moment

logger = logging.getLogger(__name__)

_SAMPLED_ROWS = 200
_SAMPLED_TURNS = 5000
_SYSTEM_SHARE = 0.25


def read_export(rows: Iterable[Row], options: ReadOptions) -> Iterator[Dialogue]:
    """Yield the chats in the order of their first rows. Rows wait on disk, since a chat may end anywhere."""
    rows = iter(rows)
    if not (sample := list(islice(rows, _SAMPLED_ROWS))):
        return
    export = Export(sample, options)
    with scratch_database() as database:
        chats = Groups(database, export.messages(chain(sample, rows)))
        check(export, chats)
        yield from _dialogues(export, chats)


def _dialogues(export: Export, chats: Groups[Message]) -> Iterator[Dialogue]:
    order = export.dates.settled()
    silent = None if _system_speaks(export, chats) else who.SYSTEM
    placed = (_placed(export, rows, order, silent) for _, rows in _bounded(export, chats))
    newest_first = _is_newest_first(export, placed)
    repeats, example = 0, 0
    for name, rows in _bounded(export, chats):
        if lines := _repeated_lines(rows):
            repeats, example = repeats + len(lines), example or lines[0]
        verdict = _verdict(export, name, rows)
        if turns := in_order(_placed(export, rows, order, silent), newest_first):
            yield Dialogue(name, turns, verdict)
    if repeats:
        logger.warning(
            "%s: rows that repeat an earlier one, the first on line %d: %d. They were read as further "
            "messages. If two exports overlap, remove the duplicates.",
            export.path,
            example,
            repeats,
        )


def _bounded(export: Export, chats: Groups[Message]) -> Iterator[tuple[str, list[Message]]]:
    for key, messages in chats:
        rows = list(islice(messages, MAX_TURNS + 1))
        check_length(len(rows), f"{export.path}, line {rows[-1].line}")
        yield key.partition("\0")[2], rows


def _is_newest_first(export: Export, chats: Iterable[list[Placed]]) -> bool:
    """Whether the file's first chats run newest first. This orders a chat whose times are all equal."""
    sample, turns = [], 0
    for chat in chats:
        if len(chat) > 1:
            sample.append(chat)
            turns += len(chat)
        if turns > _SAMPLED_TURNS:
            break
    newest_first = is_newest_first(sample, ("number", "time", "serial"))
    column = export.columns.get("timestamp") or export.columns.get("date")
    if newest_first is None and sample and column and not export.is_nested:
        logger.warning(
            '%s: "%s" does not show the order within a chat, so rows were read from the top. '
            'If the newest is first, give each its date and time in a column "timestamp".',
            export.path,
            column,
        )
    return bool(newest_first)


def _verdict(export: Export, name: str, rows: Sequence[Message]) -> str | None:
    verdicts = {row.verdict: row.line for row in rows if row.verdict}
    if len(verdicts) > 1:
        (one, line), (other, other_line), *_ = verdicts.items()
        role = "satisfaction" if "satisfaction" in export.columns else "rating"
        raise SsaError(
            f'{export.path}, line {other_line}: chat "{name}" is rated {other} here and {one} on '
            f"line {line}. Keep one rating for each chat, or leave them unread with `--column {role}=`."
        )
    return next(iter(verdicts), None)


def _system_speaks(export: Export, chats: Groups[Message]) -> bool:
    """Whether "system" answers customers. If not, it writes a bot's prompt, or notices such as "Ann left"."""
    if who.SYSTEM not in export.sides or export.speakers.is_chosen(who.SYSTEM):
        return True
    servers = {side for name, side in export.sides.items() if name != who.SYSTEM and side != CUSTOMER}
    if who.BOT in servers or not (servers or export.is_nested):
        return not servers
    alone = answers = 0
    for _, rows in _bounded(export, chats):
        spoken = dropwhile(lambda row: row.side != CUSTOMER, (row for row in rows if row.side))
        runs = [{row.speaker for row in run} for _, run in groupby(spoken, lambda row: row.side == CUSTOMER)]
        # Beside agents only answers between two messages count, since a notice also ends a missed chat.
        replies = runs[1 : -1 if servers else None : 2]
        alone, answers = alone + replies.count({who.SYSTEM}), answers + len(replies)
    return alone > _SYSTEM_SHARE * answers


def _placed(export: Export, rows: Sequence[Message], order: str | None, silent: str | None) -> list[Placed]:
    has_bot = who.BOT in export.sides.values()
    placed = []
    for row in (row for row in rows if row.side and row.speaker != silent):
        details, time = dict(row.details), read_moment(row.time, order) if row.time else None
        # On its own, "agent" is also a common name for a bot.
        if row.side == AGENT and (has_bot or export.speakers.is_chosen(row.speaker)):
            details["tags"] = (AGENT,)
        reply = Turn(SERVER, row.reply, response=details.pop("response", None), timestamp=time)
        if row.side != CUSTOMER:
            details.pop("intent", None)
            turns = [replace(reply, text=row.text, **details)]
        elif row.reply:
            exchange = [Turn(CUSTOMER, row.text, timestamp=time, **details), reply]
            turns = [turn for turn in exchange[:: -1 if export.server_speaks_first else 1] if turn.text]
        else:
            turns = [Turn(CUSTOMER, row.text, timestamp=time, **details)]
        placed.append(Placed(turns, row.number, whole_number(row.id)))
    return placed


def _repeated_lines(rows: Sequence[Message]) -> list[int]:
    """The lines that duplicate a row. One with no time or id may be a real repeat, and is not counted."""
    first: dict[tuple[object, ...], int] = {}
    marked = (row for row in rows if row.side and (row.time or row.id))
    return [row.line for row in marked if first.setdefault(row[1:], row.line) != row.line]
