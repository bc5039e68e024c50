"""Refuses an export that could be misread, with the options that would read it."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Mapping
from itertools import islice

from rasa_ssa.common.errors import SsaError
from rasa_ssa.dialogues.masking import mask
from rasa_ssa.dialogues.sources import speakers as who
from rasa_ssa.dialogues.sources.exports.columns import overlooked
from rasa_ssa.dialogues.sources.exports.guessing import guess_conversation
from rasa_ssa.dialogues.sources.exports.messages import UNKNOWN, Export, Message
from rasa_ssa.dialogues.sources.scratch import Groups
from rasa_ssa.dialogues.turns import CUSTOMER, MAX_TURNS
from rasa_ssa.tables.cells import DAY_FIRST, read_moment
from rasa_ssa.tables.columns import as_options

logger = logging.getLogger(__name__)

_QUOTED_ROWS, _QUOTED_CHARACTERS = 200, 50


def check(export: Export, chats: Groups[Message]) -> None:
    """Call this once every row has been read. It also warns of columns that may have been overlooked."""
    if export.guesses or export.first_unknown:
        raise _refusal(export, chats)
    export.speakers.check_ambiguity(export.sides, f'{export.path}: "{export.columns.get("role")}"')
    if "conversation" in export.columns.keys() - export.options.columns.keys() and not export.is_nested:
        _check_that_ids_are_of_chats(export, chats)
    for column, role in overlooked(export.sample, export.columns, export.options.columns):
        option = as_options("--column", {role: column})
        logger.warning('%s: "%s" was not read. If it is the %s, add `%s`.', export.path, column, role, option)


def _check_that_ids_are_of_chats(export: Export, chats: Groups[Message]) -> None:
    def has_both(sides: Iterable[str | None]) -> bool:
        return len({side == CUSTOMER for side in sides if side}) > 1

    if has_both(export.sides.values()) and not any(has_both(one.side for one in rows) for _, rows in chats):
        option = as_options("--column", {"conversation": guess_conversation(export.sample, export.columns)})
        raise SsaError(
            f'{export.path}: no value of "{export.columns["conversation"]}" has both sides, so it does not '
            f"identify chats. Name the column that does, or none if the file is one chat: `{option}`."
        )


def _refusal(export: Export, chats: Groups[Message]) -> SsaError:
    """Name the options that read the file, and say what they would give."""
    sides = who.likely_sides(
        {one.speaker: None if one.side == UNKNOWN else one.side for one in _by_time(rows) if one.side}
        for _, rows in chats
    )
    options = [as_options("--column", export.guesses), who.role_options(sides)]
    effects = _first_words((row for _, rows in chats for row in _by_time(rows)), sides)
    if export.guesses.get("role") == "":
        effects.append("every message is a customer's")
    if export.guesses.get("conversation") == "":
        effects.append("the file is one chat" if "role" in export.columns else "each row is a chat")
    if export.dates.is_ambiguous:
        options.append(f"--dates {DAY_FIRST}")
        effects.append("01/02 is 1 February")
    problem = (
        export.missing_columns() if export.guesses else who.unknown_speakers(export.first_unknown, sides)
    )
    result = f" Then {', and '.join(effects)}." if effects else ""
    return SsaError(f"{problem} If this guess is right, add `{' '.join(filter(None, options))}`.{result}")


def _by_time(rows: Iterable[Message]) -> list[Message]:
    """A chat's first rows, oldest first."""
    return sorted(islice(rows, MAX_TURNS), key=lambda row: read_moment(row.time, DAY_FIRST) or 0)


def _first_words(rows: Iterable[Message], sides: Mapping[str, str]) -> list[str]:
    """What each side says first, so that the user can tell whether a guess is right."""
    said: dict[str, str] = {}
    for row in islice(rows, _QUOTED_ROWS):
        speaker = "a customer" if sides.get(row.speaker, row.side) == CUSTOMER else "the server"
        for name, text in ((speaker, row.text), ("the server", row.reply)):
            if row.side and text and name not in said:
                said[name] = mask(text)[:_QUOTED_CHARACTERS]
    return [f"{name} says {text!r}" for name, text in said.items()]
