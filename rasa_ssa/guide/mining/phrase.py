"""What the rules find in a sentence."""

from __future__ import annotations

from typing import NamedTuple

# The lexicon's entry for a wait that a review gives in minutes or hours.
LONG_WAIT = "kept waiting"


class Phrase(NamedTuple):
    """One opinion, not yet scored. Offsets are into the review."""

    text: str
    word: str
    adverbs: tuple[str, ...]
    mood: str
    topic: str
    word_span: tuple[int, int]
    topic_span: tuple[int, int]
    sentence_span: tuple[int, int]
    # The reviewer's own score, as in "Service: 2/5", from 1 to 5. Such a phrase has no opinion word.
    mark: float | None = None
