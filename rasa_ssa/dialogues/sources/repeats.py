"""Recognises a chat that an earlier source already gave."""

from __future__ import annotations

import hashlib
import logging
import sqlite3
from collections.abc import Iterable, Iterator

from rasa_ssa.common.errors import SsaError
from rasa_ssa.dialogues.ids import sender_of, shareable_id
from rasa_ssa.dialogues.masking import mask_dialogue
from rasa_ssa.dialogues.turns import Dialogue

logger = logging.getLogger(__name__)

_SAME_TIME_SECONDS = 1  # exports drop the fraction
_RATED, _LABELLED = 1, 2  # bits


class Repeats:
    """Chats are the same if the sender and first message match, and so do its time or all later messages.

    They are compared as an export would show them, so that a masked copy matches its source.
    """

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database, self._sources = database, 0
        database.execute("CREATE TABLE seen (opening BLOB, at REAL, words BLOB, source INT, known INT)")
        database.execute("CREATE INDEX by_opening ON seen (opening, source)")

    def only_new(self, dialogues: Iterable[Dialogue], name: str) -> Iterator[Dialogue]:
        """The chats of one more source, less those seen in others. A warning counts what was left out."""
        self._sources += 1
        repeated = lost_ratings = 0
        for dialogue in dialogues:
            messages = mask_dialogue(dialogue).customer_turns
            texts = [" ".join(turn.text.split()) for turn in messages]
            chat = {
                "opening": _digest([_shown_sender(dialogue), *texts[:1]]),
                "at": messages[0].timestamp if messages else None,
                "words": _digest(texts),
                "source": self._sources,
                "known": _RATED * bool(dialogue.satisfaction)
                + _LABELLED * any(turn.is_labelled for turn in messages),
            }
            earlier = self._database.execute(
                "SELECT known FROM seen WHERE opening = :opening AND source < :source "
                f"AND coalesce(abs(at - :at) <= {_SAME_TIME_SECONDS}, words = :words)",
                chat,
            ).fetchone()
            if earlier:
                repeated += 1
                if chat["known"] & ~earlier[0]:
                    lost_ratings += 1
            else:
                self._database.execute(
                    "INSERT INTO seen VALUES (:opening, :at, :words, :source, :known)", chat
                )
                yield dialogue
        if repeated:
            advice = f" Only this copy has a rating or labels for {lost_ratings}: name this source first."
            logger.warning(
                "%s: chats left out because they were already read: %d.%s",
                name,
                repeated,
                advice if lost_ratings else "",
            )


def _shown_sender(dialogue: Dialogue) -> str:
    sender = sender_of(dialogue.id)
    try:
        return shareable_id(sender)
    except SsaError:  # without a key, no alias can be matched
        return sender


def _digest(texts: Iterable[str]) -> bytes:
    return hashlib.blake2b("\0".join(texts).encode(errors="replace"), digest_size=12).digest()
