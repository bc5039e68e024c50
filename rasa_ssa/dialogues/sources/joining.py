"""Labels and ratings in files of their own, which join their chats by conversation id."""

from __future__ import annotations

import logging
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any, NamedTuple

from rasa_ssa.common.errors import SsaError
from rasa_ssa.dialogues.ids import alias_advice, sender_of, shareable_id
from rasa_ssa.dialogues.masking import mask_dialogue
from rasa_ssa.dialogues.sources.cells import DateOrder, chat_name, whole_number
from rasa_ssa.dialogues.sources.exports.columns import MATCHER, find_columns
from rasa_ssa.dialogues.sources.exports.nested import NestedRow, message_rows
from rasa_ssa.dialogues.sources.labels import (
    NO,
    TURN_LABELS,
    YES,
    filled,
    is_total,
    read_labels,
    read_verdict,
)
from rasa_ssa.dialogues.sources.options import ReadOptions
from rasa_ssa.dialogues.sources.speakers import Speakers
from rasa_ssa.dialogues.turns import CUSTOMER, LLM_PREFIX, SERVER, Dialogue, Turn
from rasa_ssa.tables import Row, column_key
from rasa_ssa.tables.cells import read_moment
from rasa_ssa.tables.columns import columns_in, scale_in_name, values_in
from rasa_ssa.tables.writing import without_guards

logger = logging.getLogger(__name__)

_MATCHER = replace(
    MATCHER,
    names={
        **MATCHER.names,
        "rating": [*MATCHER.names["rating"], "score"],
        "sentiment": ["sentiment", "label"],
        "timestamp": ["rated_at", "submitted_at", *MATCHER.names["timestamp"]],
        "context": ["context"],
    },
)
_ROLES = ("conversation", "turn", "text", "context", "rating", "satisfaction", "timestamp", *TURN_LABELS)
_CONTEXT_LINE = re.compile(rf"(\d{{1,6}}) ({CUSTOMER}|{SERVER}): ?(.*)")
_COMPARED_LETTERS = 60


class NoLabelsError(SsaError):
    """A sheet that nobody has filled in."""


class _TurnLabels(NamedTuple):
    position: int
    text: str
    """As the labeller saw it, or empty if the file has no texts."""
    context: str
    labels: dict[str, Any]
    place: str


class _Rating(NamedTuple):
    verdict: str
    time: float | None
    place: str


def context_line(index: int, turn: Turn) -> str:
    """A turn as a line in the `context` cell of a sheet."""
    return f"{index + 1} {turn.role}: {' '.join(turn.text.split())}"


def holds_labels(sample: Sequence[Row], options: ReadOptions) -> bool:
    """Whether a file with these first rows has labels or ratings, but not the chats themselves."""
    records = [row.values for row in sample]
    keys = columns_in(records)
    chosen = _chosen(options, keys)
    is_nested = any(isinstance(value, list) for value in records[0].values())
    if is_nested or any(name and column_key(name) not in keys for name in chosen.values()):
        return False
    found = find_columns(sample[0].path, records, chosen, Speakers(options.roles))
    if {"role", "text"} <= found.keys() or "server" in found:
        return False
    columns = _MATCHER.match(sample[0].path, records, chosen, _ROLES)
    if "conversation" not in columns:
        return False
    # In a bot's log, "request" is what was sent to it.
    has_marks = {value.lower() for value in values_in(records, columns.get("request", ""))} & (YES | NO)
    if "turn" in columns and (has_marks or not columns.keys().isdisjoint(("grade", "sentiment", "anger"))):
        return True
    # Many rows for each chat mean that the rows are messages, even if no text column was recognised.
    chats = values_in(records, columns["conversation"])
    has_messages = "text" in columns or len(chats) > 2 * len(set(chats))
    is_rated = "rating" in columns or "satisfaction" in columns
    if not is_rated or not options.has_other_files or has_messages:
        return False
    return not any(isinstance(row, NestedRow) for row in message_rows(sample, chosen, is_json=False))


def _chosen(options: ReadOptions, keys: Sequence[str]) -> dict[str, str]:
    """What `--column` says of a file of labels. That needs its ids, even if the chats' source has none."""
    chosen = options.for_columns(keys).columns
    return {role: name for role, name in chosen.items() if name or role != "conversation"}


def holds_chosen_turns(row: Row) -> bool:
    """Whether this is one of the copies of chats that `rasa-ssa label` writes as JSON Lines."""
    turns = row.values.get("turns")
    return isinstance(turns, list) and any(isinstance(turn, dict) and "at_random" in turn for turn in turns)


class Labels:
    """What some files say about chats. It is held in memory, while the chats stream past."""

    def __init__(self) -> None:
        self._turns: dict[str, list[_TurnLabels]] = defaultdict(list)
        self._ratings: dict[str, list[_Rating]] = defaultdict(list)
        self._files: dict[str, dict[str, str]] = {}
        """For each file, the place of each labelled row, and the id in it."""
        self._copies: dict[str, list[Dialogue]] = defaultdict(list)
        self._used: set[str] = set()
        self._doubts: Counter[str] = Counter()

    def read(self, rows: Sequence[Row], options: ReadOptions) -> None:
        path, sample = rows[0].path, [row.values for row in rows]
        columns = _MATCHER.match(path, sample, _chosen(options, columns_in(sample)), _ROLES)
        if "text" not in columns and is_total(rows[-1]):
            rows = rows[:-1]
        scale = options.scale or scale_in_name(columns.get("rating", ""))
        cells_by_row = [{role: filled(row.values.get(key)) for role, key in columns.items()} for row in rows]
        dates = DateOrder(options.dates)
        for row, cells in zip(rows, cells_by_row, strict=True):
            dates.check(cells.get("timestamp", ""), row.place)
        order, places = dates.settled(), self._files.setdefault(str(path), {})
        for row, cells in zip(rows, cells_by_row, strict=True):
            verdict = read_verdict(cells.get("satisfaction") or cells.get("rating"), row.place, scale)
            labels = read_labels(cells, row.place, marks_are_complete="context" in cells)
            if not (verdict or labels):
                continue
            name = chat_name(cells["conversation"], columns["conversation"], row.place)
            place = f"{row.place}, chat {name!r}"
            places[place] = name
            name = shareable_id(name)  # so that it also finds the chat in an export
            if verdict:
                self._ratings[name].append(
                    _Rating(verdict, read_moment(cells.get("timestamp", ""), order), place)
                )
            if labels:
                if not (number := whole_number(cells.get("turn", ""))):
                    raise SsaError(
                        f"{row.place}: a turn's label needs that turn's number in a column \"turn\". "
                        "Count the turns of both sides, from 1."
                    )
                labels.setdefault("labelled_by", path.name)
                text = without_guards(str(row.values.get(columns.get("text", "")) or ""))
                context = without_guards(cells.get("context", ""))
                self._turns[name].append(_TurnLabels(number - 1, text, context, labels, place))
        if not places:
            raise NoLabelsError(f"{path}: it has no labels yet. Fill in its grades or ratings, and save it.")

    def read_copies(self, dialogues: Iterable[Dialogue]) -> None:
        """Take the labels in copies of chats. A copy stands in for its chat only if no source has that."""
        for dialogue in dialogues:
            self._copies[dialogue.id].append(dialogue)
            for position, turn in enumerate(dialogue.turns):
                if turn.is_labelled:
                    labels = {
                        name: value for name in TURN_LABELS if (value := getattr(turn, name)) is not None
                    }
                    self._turns[dialogue.id].append(_TurnLabels(position, turn.text, "", labels, ""))

    def _with_copies(self, dialogues: Iterable[Dialogue]) -> Iterator[Dialogue]:
        def drop_copies_of(dialogue: Dialogue) -> None:
            for name in self._copies.keys() & _names_of(dialogue.id):
                self._copies[name] = [
                    one for one in self._copies[name] if _opening(one) != _opening(dialogue)
                ]

        for dialogue in dialogues:
            if self._copies:
                drop_copies_of(dialogue)
            yield dialogue
        for name in self._copies:
            while self._copies[name]:
                yield (copy := self._copies[name].pop(0))
                drop_copies_of(copy)

    def joined(self, dialogues: Iterable[Dialogue]) -> Iterator[Dialogue]:
        """The chats with their labels and ratings. A warning counts what found no chat."""
        for sender, group in groupby(self._with_copies(dialogues), lambda dialogue: sender_of(dialogue.id)):
            sessions = list(group)
            verdicts = self._verdicts(sender, sessions)
            for number, dialogue in enumerate(sessions):
                names = {dialogue.id, *([sender] if len(sessions) == 1 else [])}
                turns = self._labelled_turns(dialogue, _under(self._turns, names))
                yield replace(dialogue, turns=turns, satisfaction=verdicts.get(number, dialogue.satisfaction))
        for file, places in self._files.items():
            if not (unused := [place for place in places if place not in self._used]):
                continue
            advice = alias_advice(places[unused[0]])
            if len(unused) == len(places):
                raise SsaError(
                    f"{unused[0]}: no row of this file matches a turn or a chat in the other sources. "
                    "Name the source that it was made from, or its ids with `--column conversation=NAME`."
                    f"{advice}"
                )
            message = "%s: rows that match no chat or turn: %d. The first is %s.%s"
            logger.warning(message, file, len(unused), unused[0], advice)
        for doubt, count in self._doubts.items():
            logger.warning("%s: %d.", doubt, count)

    def _verdicts(self, sender: str, sessions: Sequence[Dialogue]) -> dict[int, str]:
        """By session. A rating that names only the sender is for the last session that began before it."""
        ratings: dict[int, list[_Rating]] = defaultdict(list)
        for number, dialogue in enumerate(sessions):
            if dialogue.id != sender:
                ratings[number] += _under(self._ratings, [dialogue.id])
        for rating in _under(self._ratings, [sender]):
            begun = [
                n for n, one in enumerate(sessions) if not rating.time or (one.started or 0) <= rating.time
            ]
            ratings[begun[-1] if begun else 0].append(rating)
            if len(sessions) > 1 and not rating.time:
                self._doubts["Ratings without a time that went to the last of a sender's several chats"] += 1
        verdicts = {}
        for number, found in ratings.items():
            self._used.update(rating.place for rating in found)
            if len({rating.verdict for rating in found}) > 1:
                self._doubts["Chats with ratings that disagree, of which the last was used"] += 1
            if found:
                verdicts[number] = sorted(found, key=lambda rating: rating.time or 0)[-1].verdict
        return verdicts

    def _labelled_turns(self, dialogue: Dialogue, rows: Sequence[_TurnLabels]) -> tuple[Turn, ...]:
        if not rows:
            return dialogue.turns
        turns = list(dialogue.turns)
        spellings = [
            {_letters(turn.text), _letters(masked.text)}
            for turn, masked in zip(turns, mask_dialogue(dialogue).turns, strict=True)
        ]
        for row in rows:
            # Matched by its text, since another source may number the turns differently.
            fitting = [
                index
                for index, turn in enumerate(turns)
                if turn.role == CUSTOMER
                and (_letters(row.text) in spellings[index] if _letters(row.text) else index == row.position)
            ]
            if fitting:
                index = min(fitting, key=lambda index: abs(index - row.position))
                turns[index] = relabelled(turns[index], row.labels)
                self._used.add(row.place)
        return tuple(turns)

    def excerpts(self) -> Iterator[Dialogue]:
        """What a sheet shows of its chats, for when no source has the chats themselves."""
        for name, rows in self._turns.items():
            turns: dict[int, Turn] = {}
            for row in rows:
                for line in filter(None, map(_CONTEXT_LINE.fullmatch, row.context.splitlines())):
                    turns.setdefault(int(line[1]) - 1, Turn(line[2], line[3]))
            for row in rows:
                if row.text:
                    known = turns.get(row.position, Turn(CUSTOMER, ""))
                    turns[row.position] = relabelled(replace(known, role=CUSTOMER, text=row.text), row.labels)
            if kept := tuple(turns[index] for index in sorted(turns)):
                ratings = self._ratings.get(name)
                yield Dialogue(name, kept, ratings[-1].verdict if ratings else None)


def relabelled(turn: Turn, labels: Mapping[str, Any]) -> Turn:
    """The turn with new labels in place of its old ones. A model's labels never replace a person's."""
    if turn.is_labelled_by_a_person and str(labels.get("labelled_by")).startswith(LLM_PREFIX):
        return turn
    fields: dict[str, Any] = {name: labels.get(name) for name in TURN_LABELS}
    return replace(turn, **fields)


def _names_of(chat_id: str) -> tuple[str, ...]:
    """The id, and its alias if an export would give it one."""
    return tuple(dict.fromkeys((chat_id, shareable_id(chat_id))))


def _under(found: Mapping[str, list[Any]], names: Iterable[str]) -> list[Any]:
    """What is filed under some ids or their aliases, in the order in which it was read."""
    if not found:
        return []
    return [item for name in sorted(names) for key in _names_of(name) for item in found.get(key, ())]


def _opening(dialogue: Dialogue) -> list[str]:
    return [_letters(turn.text) for turn in mask_dialogue(dialogue).customer_turns[:1]]


def _letters(text: str) -> str:
    """A text's letters alone, because a spreadsheet rewrites numbers, dates and spaces."""
    composed = unicodedata.normalize("NFC", text[:1000])
    return "".join(filter(str.isalpha, composed.casefold()))[:_COMPARED_LETTERS]
