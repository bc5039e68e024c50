"""Puts the messages of an export's chat in order, by their numbers and times and the way the file runs."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from rasa_ssa.dialogues.turns import Turn


class Placed(NamedTuple):
    """A row's message, or its exchange of two, with what the row says about its place."""

    turns: Sequence[Turn]
    number: int | None
    serial: int | None
    """A message's id that is a number. It may be random, so it only shows which way a whole file runs."""

    @property
    def time(self) -> float | None:
        return self.turns[0].timestamp


def is_newest_first(chats: Sequence[Sequence[Placed]], clues: Iterable[str]) -> bool | None:
    """Whether the first of `clues` that changes within a chat nearly always falls. None if none changes."""
    for clue in clues:
        columns = ([value for one in chat if (value := getattr(one, clue)) is not None] for chat in chats)
        if falls := [a > b for values in columns for a, b in pairwise(values) if a != b]:
            return sum(falls) > 0.9 * len(falls)  # the two sides' clocks can differ a little
    return None


def in_order(chat: Sequence[Placed], newest_first: bool) -> tuple[Turn, ...]:
    """Sort by number, then time. Ties follow the chat's direction or, if it has none, `newest_first`."""
    falls, rises = (is_newest_first([rows], ("number", "time")) for rows in (chat, chat[::-1]))
    if falls or (newest_first and not rises):
        chat = chat[::-1]
    # Numbers that start again, as in a customer's second session, would shuffle the two together.
    by_number = len({(one.number, one.turns[0].role) for one in chat if one.number is not None}) == len(chat)
    keys, time = [], 0.0
    for one in chat:
        time = one.time or time  # a row without one stays behind the row before it
        keys.append((one.number if by_number else 0, time))
    return tuple(
        turn for index in sorted(range(len(chat)), key=keys.__getitem__) for turn in chat[index].turns
    )
