"""The names and words that people's files use. They are in words.json, with spaces between them."""

from __future__ import annotations

import json
from functools import lru_cache
from pathlib import Path
from typing import Any

WORDS: dict[str, Any] = json.loads(Path(__file__).with_name("words.json").read_bytes())

_LONGEST_WHOLE_WORD = 4


def word_set(name: str) -> frozenset[str]:
    return frozenset(WORDS[name].split())


@lru_cache(maxsize=4096)
def hints_at(meaning: str, key: str) -> bool:
    """Whether a column's key suggests one of the meanings under "hints", as "conv_no" does a conversation.

    A hint may lie anywhere in the key, since "createdAt" has become "createdat". A short one, such as "to",
    must start or end a word.
    """
    words = key.split("_")
    return any(
        hint in key
        if len(hint) > _LONGEST_WHOLE_WORD or not hint.isascii()
        else any(
            word == hint or (len(hint) > 2 and (word.startswith(hint) or word.endswith(hint)))
            for word in words
        )
        for hint in WORDS["hints"][meaning].split()
    )
