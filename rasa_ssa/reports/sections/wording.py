"""Bounds and groups the texts that go into a report."""

from __future__ import annotations

import re
import unicodedata

LONGEST_TEXT = 280

_VARIABLE = re.compile(r"https?://\S+|[\w.+-]+@[\w.-]+|[a-z]*\d[a-z\d]*(?:[.,:/-]\d[a-z\d]*)*")
_NOT_A_WORD = re.compile(r"[^\w#]+")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？\n])")
_SHORTEST_SENTENCE_BYTES = 10  # "Sure." or "好的。" says nothing about a reply


def clipped(text: str, limit: int = LONGEST_TEXT) -> str:
    """Short, and without the halves of surrogate pairs that JSON can carry and UTF-8 cannot."""
    return (text if len(text) <= limit else f"{text[: limit - 1]}…").encode(errors="replace").decode()


def normalised(text: str) -> str:
    """The same for replies that differ only in case, punctuation, numbers, codes, links and addresses."""
    folded = unicodedata.normalize("NFKC", text).casefold()
    return _NOT_A_WORD.sub("", _VARIABLE.sub("#", folded)) or folded.strip()


def sentences(text: str) -> list[str]:
    parts = (part.strip() for part in _SENTENCE_END.split(text))
    return [part for part in parts if len(part.encode()) >= _SHORTEST_SENTENCE_BYTES]
