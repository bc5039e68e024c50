"""Guesses the columns that an export needs from their values. A guess is only ever suggested to the user."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import pairwise

from rasa_ssa.dialogues.sources.exports.columns import (
    EXCHANGE,
    MESSAGE,
    are_replies,
    is_prose,
    rows_by_chat,
    unread,
)
from rasa_ssa.dialogues.sources.labels import keyword
from rasa_ssa.dialogues.sources.speakers import usual_side
from rasa_ssa.dialogues.sources.words import hints_at
from rasa_ssa.dialogues.turns import CUSTOMER
from rasa_ssa.tables.cells import DAY_FIRST, read_moment
from rasa_ssa.tables.columns import Records, columns_in, values_in

# Speakers take turns, so the speaker changes on at least this share of a chat's rows.
_TAKING_TURNS = 0.3
_SETTLED = ("conversation", "timestamp", "date", "rating", *MESSAGE, *EXCHANGE)


def missing_roles(sample: Records, columns: Mapping[str, str], chosen: Mapping[str, str]) -> list[str]:
    """The roles without which the export cannot be read."""
    shape = EXCHANGE if any(role in columns or role in chosen for role in EXCHANGE) else MESSAGE
    is_only_pairs = shape == EXCHANGE and len(columns) == len(columns_in(sample))
    needed = [*([] if is_only_pairs else ["conversation"]), *shape]
    has_text = bool(values_in(sample, columns.get("text", "")))
    return [
        role
        for role in needed
        if (role not in columns and role not in chosen) or (role == "text" and not has_text)
    ]


def guess_columns(sample: Records, columns: Mapping[str, str], missing: list[str]) -> dict[str, str] | None:
    """A column, or "" for none, for each missing role. None if there is no text, or no header."""
    settled = {role: columns[role] for role in _SETTLED if role in columns and role not in missing}
    free, guesses = unread(sample, settled), {}
    texts = _by_amount_of_text({**free, **_values_of(sample, settled.get("text"))})
    for role in ("text", *EXCHANGE):
        if role in missing:
            guesses[role] = next((key for key in texts if key in free), "")
            if not free.pop(guesses[role], None):
                return None
    if "role" in missing:
        guesses["role"] = _speaker(sample, free, settled.get("conversation"))
        free.pop(guesses["role"], None)
        text = guesses.get("text") or settled["text"]
        replies = (key for key in texts if key in free and are_replies(free[key]))
        if not guesses["role"] and (reply := next(replies, None)):
            pair = sorted(
                (text, reply), key=lambda key: (_sounds_like_a_reply(key), columns_in(sample).index(key))
            )
            guesses = dict(zip(EXCHANGE, pair, strict=True))
            del free[reply]
    role = guesses.get("role") or settled.get("role", "")
    if role in map(keyword, values_in(sample, role)) and guesses.get("text", "").count("_") > 1:
        return None  # the first message was taken for the header
    if "conversation" in missing:
        guesses["conversation"] = guess_conversation(sample, {**settled, **guesses})
    return guesses


def _values_of(sample: Records, column: str | None) -> dict[str, list[str]]:
    return {column: values_in(sample, column)} if column else {}


def _by_amount_of_text(columns: Mapping[str, list[str]]) -> list[str]:
    """The columns that have letters, those with the most words first. Of two alike, only the first."""
    distinct = {tuple(values): key for key, values in reversed([*columns.items()])}
    amounts = {
        key: (is_prose(values), sum(sum(map(str.isalpha, one)) + 5 * one.count(" ") for one in set(values)))
        for values, key in distinct.items()
        if any(character.isalpha() for value in values for character in value)
    }
    return sorted(amounts, key=amounts.__getitem__, reverse=True)


def _sounds_like_a_reply(key: str) -> int:
    """Above 0 for "bot_says" or "answer", and below for "query". A speaker's name counts most."""
    sides = [side for word in key.split("_") if (side := usual_side(word))]
    if sides:
        return -2 if sides[0] == CUSTOMER else 2
    return hints_at("server", key) - hints_at("customer", key)


def _is_time(values: list[str]) -> bool:
    return any(":" in value and read_moment(value, DAY_FIRST) for value in values[:3])


def _speaker(sample: Records, free: Mapping[str, list[str]], conversation: str | None) -> str:
    """A column with few values, which take turns within a chat."""
    chats = rows_by_chat(sample, conversation)
    neighbours = [pair for rows in chats for pair in pairwise(rows)] or list(pairwise(sample))
    has_replies = any(map(are_replies, free.values()))

    def fit(key: str) -> tuple[bool, bool, float, int]:
        kinds = len({str(row.get(key)) for row in sample})
        changes = sum(one.get(key) != other.get(key) for one, other in neighbours) / max(len(neighbours), 1)
        is_hinted = hints_at("role", key) or any(map(usual_side, free[key]))
        takes_turns = changes >= _TAKING_TURNS and (kinds < len(sample) or (is_hinted and not has_replies))
        is_other = is_prose(free[key]) or _is_time(free[key]) or (has_replies and not is_hinted)
        is_other |= hints_at("counter", key) and not is_hinted
        return takes_turns and not is_other, is_hinted, changes, -kinds

    best = max(free, key=fit, default="")
    return best if best and fit(best)[0] else ""


def guess_conversation(sample: Records, columns: Mapping[str, str]) -> str:
    """A column whose values come in runs, or "" if there is none."""
    free = unread(sample, columns)

    def fit(key: str) -> tuple[bool, bool, bool, int, int]:
        values = free[key]
        kinds, stays = len(set(values)), sum(one == other for one, other in pairwise(values))
        is_hinted = hints_at("conversation", key)
        if columns.get("role"):
            is_likely = stays > 0 or (is_hinted and kinds < len(values))
            is_likely &= is_hinted or kinds > 1 or any(map(str.isdigit, values[0]))
        else:  # a row is a chat already, and a run may be only a topic
            is_likely = is_hinted or (stays > 0 and any(map(str.isdigit, values[0])))
        is_other = is_prose(values) or _is_time(values) or len(values) < len(sample) / 2
        return is_likely and not is_other, is_hinted, kinds > 1, stays, kinds

    best = max(free, key=fit, default="")
    return best if best and fit(best)[0] else ""
