"""Finds the columns of an export that has a row for each message, or for each exchange."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from rasa_ssa.dialogues.sources.labels import TURN_LABELS, filled, keyword
from rasa_ssa.dialogues.sources.speakers import SKIP, Speakers, flagged_speaker, side_of_yes, usual_side
from rasa_ssa.dialogues.sources.words import WORDS, hints_at
from rasa_ssa.dialogues.turns import CUSTOMER
from rasa_ssa.tables.cells import DAY_FIRST, read_moment
from rasa_ssa.tables.columns import ColumnMatcher, Records, bare_name, columns_in, values_in

MESSAGE, EXCHANGE = ("role", "text"), ("customer", "server")
# Written by `rasa-ssa export`. In other files, a "grade" or a "request" is mostly something else.
OWN_COLUMNS = (*TURN_LABELS[1:], "tags", "escalation", "slot")
# Where each row says who it is from and to, a chat is named after its customer.
ADDRESSEES = {"from": "to", "sender": "recipient"}

# Two names from one of the "equals" clash. The "others" are in order of preference.
_GROUPS = {
    role: [*names.get("equals", ()), *names["others"].split()] for role, names in WORDS["columns"].items()
}
MATCHER = ColumnMatcher(
    {
        **_GROUPS,
        "conversation": [*_GROUPS["conversation"], *WORDS["ids_of_anything"].split()],
        **{name: [name] for name in (*TURN_LABELS, *OWN_COLUMNS)},
    },
    unique=("conversation", "role", "text", "rating"),
)
_NAMES = {
    role: frozenset(" ".join(groups).replace("_", "").split())
    for role, groups in {**MATCHER.names, "chat": _GROUPS["conversation"]}.items()
}
_SURE_ROLES = frozenset(" ".join([*WORDS["columns"]["role"]["equals"], "author"]).replace("_", "").split())
_MOSTLY = 0.8
_FULL_TIME = re.compile(r":|\d{10}")  # a clock, or Unix time


@lru_cache(maxsize=4096)
def is_named(role: str, key: str) -> bool:
    """Whether a key is a usual name for a role. The role "chat" is an id that only a conversation has."""
    return bare_name(key) in _NAMES[role]


def named(role: str, keys: Collection[str], chosen: Mapping[str, str]) -> list[str]:
    """The keys that could have a role, by their names alone, or else the one that the user chose."""
    if choice := chosen.get("conversation" if role == "chat" else role):
        return [key for key in keys if key == keyword(choice)]
    return [key for key in keys if is_named(role, key)]


def header_names(chosen: Mapping[str, str]) -> frozenset[str]:
    """The names that tell a header from other rows. "user" and "bot" are as likely in a row's role."""
    return frozenset(name for name in MATCHER.known(chosen) if not usual_side(name))


def has_message_columns(keys: Collection[str], chosen: Mapping[str, str]) -> bool:
    return any(all(named(role, keys, chosen) for role in shape) for shape in (MESSAGE, EXCHANGE))


def is_prose(values: Collection[str]) -> bool:
    """Whether a column has sentences, and not names, codes or times."""
    for value in values:
        words = [word for word in value.split() if word[0].isalpha()]
        is_unspaced = sum(letter >= "\u3040" for letter in value[:20]) > 4
        is_long = len(words) > 2 and sum(not word.istitle() for word in words) > 1
        if (is_long or is_unspaced) and read_moment(value, DAY_FIRST) is None:
            return True
        if words and value.endswith(tuple("?!？！。")):
            return True
    return False


def are_replies(values: Collection[str]) -> bool:
    """Whether a column has sentences that differ from row to row, as a chat's subject does not."""
    return is_prose(values) and len(set(values)) > 0.6 * len(values)


def rows_by_chat(sample: Records, conversation: str | None) -> list[Records]:
    chats = defaultdict(list)
    for row in sample:
        chats[str(row.get(conversation or ""))].append(row)
    return list(chats.values())


def unread(sample: Records, columns: Mapping[str, str]) -> dict[str, list[str]]:
    """The values of each column that has some, and has no role."""
    keys = (key for key in columns_in(sample) if key not in columns.values())
    return {key: values for key in keys if (values := values_in(sample, key))}


def find_columns(
    path: Path, sample: Records, chosen: Mapping[str, str], speakers: Speakers
) -> dict[str, str]:
    """The column for each role that the names or the values leave no doubt about. Some may be missing.

    Raises:
        SsaError: A chosen column is not there, or two could be the same thing.
    """
    wants_exchanges = not chosen.keys().isdisjoint(EXCHANGE)
    if (
        not wants_exchanges
        and "role" not in chosen
        and (role := _role_column(path, sample, chosen, speakers))
    ):
        chosen = {**chosen, "role": role}
    if wants_exchanges or "role" not in chosen:
        columns = _match(path, _without_names(sample, chosen), chosen, EXCHANGE)
        if wants_exchanges or columns.keys() >= set(EXCHANGE):
            return _with_time(sample, columns, chosen)
    columns = _match(path, sample, chosen, MESSAGE)
    if "role" in columns and "conversation" not in chosen:
        ids = values_in(sample, name := columns.get("conversation", ""))
        if name in ("id", "uuid") and len(set(ids)) == len(ids) > 1:
            columns = _match(path, sample, {"message_id": name, **chosen}, MESSAGE)
        free = unread(sample, columns)
        for sender, addressee in ADDRESSEES.items():
            if sender in free and addressee in free:
                columns.setdefault("conversation", sender)
    return _with_time(sample, columns, chosen)


def _match(path: Path, sample: Records, chosen: Mapping[str, str], shape: tuple[str, str]) -> dict[str, str]:
    left_out = {*MESSAGE, *EXCHANGE} - set(shape)
    if "labelled_by" not in columns_in(sample):
        left_out.update(OWN_COLUMNS)
    return MATCHER.match(path, sample, chosen, [role for role in MATCHER.names if role not in left_out])


def _without_names(sample: Records, chosen: Mapping[str, str]) -> Records:
    """The rows without a column such as "Agent" or "Bot" that holds their names, and not their words."""
    free = unread(sample, {role: keyword(name) for role, name in chosen.items()})
    names = {key for key, values in free.items() if usual_side(key) and not is_prose(values)}
    return [{key: cell for key, cell in row.items() if key not in names} for row in sample]


def _role_column(path: Path, sample: Records, chosen: Mapping[str, str], speakers: Speakers) -> str | None:
    """A column that is plainly the speaker's, by its name or because its values name the sides."""
    matcher = replace(MATCHER, fits={"role": lambda values: any(map(speakers.named_side, values))})
    by_name = matcher.match(path, sample, chosen, ["role"]).get("role")
    if by_name and bare_name(by_name) in _SURE_ROLES and values_in(sample, by_name):
        return by_name
    free = unread(sample, {role: keyword(name) for role, name in chosen.items()})
    sure = next((key for key in free if bare_name(key) in _SURE_ROLES), by_name)
    if any(is_prose(free[key]) for key in named("server", free, chosen)):
        return sure  # beside a column of replies, "bot" or "guest" says who had the chat
    # A log has rows for other events too, and those have no text.
    texts = named("text", free, chosen)
    spoken = [row for row in sample if any(filled(row.get(key)) for key in texts)] or sample
    sides = {key: _sides_in(spoken, key, speakers) for key in free if not hints_at("addressee", key)}
    with_both = [key for key in sides if CUSTOMER in sides[key] and sides[key] - {CUSTOMER, SKIP}]
    if with_both:
        return max(with_both, key=lambda key: hints_at("role", key) or _is_kind_of_row(key))
    if named("role", free, chosen):
        return sure
    return next((key for key in sides if sides[key] and _is_kind_of_row(key)), None)


def _sides_in(rows: Records, key: str, speakers: Speakers) -> set[str]:
    """The sides that a column's values name. Empty unless most of the values name one."""
    values = values_in(rows, key)
    sides = [side for value in values if (side := speakers.named_side(flagged_speaker(key, value)))]
    return set(sides) if len(sides) >= _MOSTLY * len(values) else set()


def _is_kind_of_row(key: str) -> bool:
    return key.endswith(("type", "direction")) or bool(side_of_yes(key))


def _with_time(sample: Records, columns: dict[str, str], chosen: Mapping[str, str]) -> dict[str, str]:
    if "timestamp" not in columns and "timestamp" not in chosen:
        chats = rows_by_chat(sample, columns.get("conversation"))
        if time := next((key for key in unread(sample, columns) if _are_times_sent(key, chats)), None):
            columns["timestamp"] = time
    return columns


def _are_times_sent(key: str, chats: Iterable[Records]) -> bool:
    """Whether a column has full dates and times, which run one way through each chat."""
    if not hints_at("timestamp", key) or hints_at("other_time", key):
        return False
    for rows in chats:
        cells = values_in(rows, key)
        times = [time for cell in cells if _FULL_TIME.search(cell) and (time := read_moment(cell, DAY_FIRST))]
        if len(times) < len(cells) or sorted(times) not in (times, times[::-1]):
            return False
    return True


def overlooked(
    sample: Records, columns: Mapping[str, str], chosen: Mapping[str, str]
) -> Iterator[tuple[str, str]]:
    """Each column that was not read and whose name suggests a role that is missing, with that role.

    Chats can be read without these, so nothing else would show that a name was not known.
    """
    settled = {*columns, *chosen, *(["rating"] if "satisfaction" in columns else [])}
    for key, values in unread(sample, columns).items():
        if key in chosen:
            continue
        if "timestamp" not in settled and hints_at("timestamp", key) and any(map(str.isdigit, values[0])):
            yield key, "timestamp"
        elif "rating" not in settled and hints_at("rating", key):
            yield key, "rating"
        elif key == "grade" and key not in settled:
            yield key, key
