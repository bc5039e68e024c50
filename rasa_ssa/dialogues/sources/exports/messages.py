"""Reads each row of an export as a message."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from rasa_ssa.common.errors import SsaError
from rasa_ssa.dialogues.sources import speakers as who
from rasa_ssa.dialogues.sources.cells import DateOrder, chat_name, message_text, whole_number
from rasa_ssa.dialogues.sources.exports.columns import ADDRESSEES, MATCHER, find_columns
from rasa_ssa.dialogues.sources.exports.guessing import guess_columns, missing_roles
from rasa_ssa.dialogues.sources.exports.nested import NestedRow
from rasa_ssa.dialogues.sources.labels import NO, YES, filled, is_total, keyword, read_labels, read_verdict
from rasa_ssa.dialogues.sources.options import ReadOptions
from rasa_ssa.dialogues.sources.records import EXAMPLE
from rasa_ssa.dialogues.sources.words import hints_at, word_set
from rasa_ssa.dialogues.turns import CUSTOMER
from rasa_ssa.tables import Row
from rasa_ssa.tables.cells import joined_moment
from rasa_ssa.tables.columns import columns_in, scale_in_name, values_in
from rasa_ssa.tables.writing import without_guards

_PRIVATE = YES | word_set("private")
_KNOWN_COLUMNS = MATCHER.known()
UNKNOWN = "unknown"


class Message(NamedTuple):
    """A row. One that only carries the chat's rating has no side, and an unknown speaker's has `UNKNOWN`."""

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


class Export:
    """One file's columns, and what its rows have shown so far.

    Where columns are missing, the file is still read, with a guess at them. The refusal can then name every
    option that it needs, and show what they would give.
    """

    def __init__(self, sample: Sequence[Row], options: ReadOptions) -> None:
        self.path, self.sample = sample[0].path, [row.values for row in sample]
        self._keys = set(columns_in(self.sample))
        self.options = options.for_columns(self._keys)
        self.speakers = who.Speakers(options.roles)
        self.columns = self._find_columns({})
        self._missing = missing_roles(self.sample, self.columns, self.options.columns)
        self.guesses = self._guess() if self._missing else {}
        if self.guesses:
            self.columns = self._find_columns(self.guesses)
        self.is_nested = isinstance(sample[0], NestedRow)
        self.dates = DateOrder(options.dates)
        self.sides: dict[str, str] = {}
        """The side of each known speaker so far."""
        self.first_unknown = ""
        """The place of the first row whose speaker is unknown."""
        self._last_name = ""
        # As merged cells leave it, or someone who typed each chat's id once.
        names = values_in(self.sample, self.columns.get("conversation", ""))
        self._fills_down = len(set(names)) == len(names) and "json" not in self.path.name

    def _find_columns(self, guesses: dict[str, str]) -> dict[str, str]:
        return find_columns(self.path, self.sample, {**self.options.columns, **guesses}, self.speakers)

    def _guess(self) -> dict[str, str]:
        if guesses := guess_columns(self.sample, self.columns, self._missing):
            return guesses
        ratings = " If it has only ratings, name the chats' source too." if "rating" in self.columns else ""
        raise SsaError(
            f"{self.missing_columns()} It needs a header, then a row for each message, with the columns "
            f"conversation_id, role and text. In JSON, a dialogue looks like {EXAMPLE}.{ratings}"
        )

    @cached_property
    def server_speaks_first(self) -> bool:
        """Whether an exchange starts with the server, as under "Bot message" and then "User reply"."""
        keys, customer = columns_in(self.sample), self.columns["customer"]
        return hints_at("server", customer) and keys.index(self.columns["server"]) < keys.index(customer)

    def missing_columns(self) -> str:
        """The start of a refusal."""
        has = ", ".join(columns_in(self.sample))[:300]
        return f"{self.path}: no column gives each message's {' or '.join(self._missing)}. It has {has}."

    def messages(self, rows: Iterable[Row]) -> Iterator[tuple[str, Message]]:
        """Each row that is a message or a rating, after a key for its chat."""
        try:
            yield from filter(None, map(self._message, rows))
        except SsaError:
            if not self.guesses:  # otherwise the guess may be to blame, and `check` speaks of that
                raise

    def _message(self, row: Row) -> tuple[str, Message] | None:
        if (row.values.keys() - self._keys) & _KNOWN_COLUMNS:  # JSON may leave out empty keys
            self.sample.append(row.values)
            self._keys |= row.values.keys()
            self.columns = self._find_columns(self.guesses) | self.columns
        raw = {role: row.values.get(column) for role, column in self.columns.items()}
        cells, place = {role: filled(value) for role, value in raw.items()}, row.place
        text, reply = (
            self._text(raw.get("text", raw.get("customer")), place),
            self._text(raw.get("server"), place),
        )
        if self._fills_down and "conversation" in cells:
            cells["conversation"] = self._last_name = cells["conversation"] or self._last_name
        speaker, side = self._speaker(row, cells)
        rating = cells.get(rated_by := "satisfaction" if cells.get("satisfaction") else "rating")
        if not side and (not rating or is_total(row)):
            return None
        scale = self.options.scale or scale_in_name(self.columns.get("rating", ""))
        verdict = read_verdict(rating, place, scale, rated_by)
        time = joined_moment(cells.get("date", ""), cells.get("timestamp", ""))
        self.dates.check(time, place)
        details = read_labels(cells, place)
        details |= {name: cells.get(name) for name in ("intent", "response", "slot", "escalation")}
        details["tags"] = tuple(cells.get("tags", "").split())
        return self._chat_key(row, cells, side), Message(
            row.line,
            # Many exports give the rating a row of its own, with a role and no words.
            None if verdict and not (text or reply or self.is_nested) else side,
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
        if "labelled_by" in self.columns and isinstance(cell, str):  # `rasa-ssa export` wrote it
            return cell if self.path.suffix.lower() == ".xlsx" else without_guards(cell)
        return message_text(cell, place)

    def _speaker(self, row: Row, cells: dict[str, str]) -> tuple[str, str | None]:
        """The name and side of whoever wrote a row. No side if it is no message that the customer saw."""
        has_text = any(cells.get(role) for role in ("text", "customer", "server"))
        if "role" not in cells:
            return CUSTOMER, CUSTOMER if has_text else None
        value = who.flagged_speaker(self.columns["role"], cells["role"])
        if not self.speakers.is_chosen(keyword(value)):
            value = who.chatwoot_speaker(row.values) or value
        speaker, side = keyword(value), self.speakers.side(value)
        is_private = cells.get("private", "").lower() in _PRIVATE or cells.get("public", "").lower() in NO
        if is_private and side == CUSTOMER:
            flag = "private" if cells.get("private", "").lower() in _PRIVATE else "public"
            raise SsaError(
                f"{row.place}: a customer's message is marked private, which is taken to mean an agent's "
                f"note. If the column means something else, add `--column {flag}=`."
            )
        # A language model's call to a tool has no words.
        is_silent = not has_text and (side is None or not value or self.is_nested) and side != CUSTOMER
        if is_private or is_silent or side == who.SKIP:
            return speaker, None
        if who.is_unseen(keyword(cells.get("kind", "")), has_text=has_text):
            return speaker, None
        if not side:
            self.first_unknown = self.first_unknown or row.place
            return value, UNKNOWN
        self.sides[speaker] = side
        return speaker, side

    def _chat_key(self, row: Row, cells: dict[str, str], side: str | None) -> str:
        """A key for the chat: a prefix that separates chats of the same name, a NUL, and the name."""
        if "conversation" not in cells:
            return f"\0{row.path.name}" if "role" in cells else f"\0{row.path.name}:{row.line}"
        column = self.columns["conversation"]
        if side != CUSTOMER and ADDRESSEES.get(column) in row.values:
            column = ADDRESSEES[column]
            cells["conversation"] = filled(row.values[column])
        name = chat_name(cells["conversation"], column, row.place)
        return f"{row.chat if isinstance(row, NestedRow) else ''}\0{name}"
