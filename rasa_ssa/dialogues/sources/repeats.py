"""Recognises a chat that an earlier source already gave."""

from __future__ import annotations

import hashlib
import logging
import re
import sqlite3
from collections.abc import Iterable, Iterator

from rasa_ssa.dialogues.turns import Dialogue

logger = logging.getLogger(__name__)

_SAME_TIME_SECONDS = 1  # exports drop the fraction
# Sources number a sender's sessions differently, because not all of them keep every session.
_SESSION_NUMBER = re.compile(r"#\d+$")


class Repeats:
    """Two chats are one if they share a sender and a first message, and either its time or all later ones."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database, self._sources = database, 0
        database.execute("CREATE TABLE seen (opening BLOB, at REAL, words BLOB, source INT, rated INT)")
        database.execute("CREATE INDEX by_opening ON seen (opening, source)")

    def only_new(self, dialogues: Iterable[Dialogue], name: str) -> Iterator[Dialogue]:
        """The chats of one more source, less those seen in others. A warning counts what was left out."""
        self._sources += 1
        repeated = lost_ratings = 0
        for dialogue in dialogues:
            messages = dialogue.customer_turns
            texts = [" ".join(turn.text.split()) for turn in messages]
            chat = {
                "opening": _digest([_SESSION_NUMBER.sub("", dialogue.id), *texts[:1]]),
                "at": messages[0].timestamp if messages else None,
                "words": _digest(texts),
                "source": self._sources,
                "rated": dialogue.satisfaction is not None,
            }
            earlier = self._database.execute(
                "SELECT rated FROM seen WHERE opening = :opening AND source < :source "
                f"AND coalesce(abs(at - :at) <= {_SAME_TIME_SECONDS}, words = :words)",
                chat,
            ).fetchone()
            if earlier:
                repeated += 1
                lost_ratings += dialogue.satisfaction is not None and not earlier[0]
            else:
                self._database.execute(
                    "INSERT INTO seen VALUES (:opening, :at, :words, :source, :rated)", chat
                )
                yield dialogue
        if repeated:
            advice = f" Only this copy has a rating for {lost_ratings}: name this source first to use them."
            logger.warning(
                "%s: chats left out because they were already read: %d.%s",
                name,
                repeated,
                advice * bool(lost_ratings),
            )


def _digest(texts: Iterable[str]) -> bytes:
    return hashlib.blake2b("\0".join(texts).encode(errors="replace"), digest_size=12).digest()
