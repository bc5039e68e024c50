"""The rule that a team writes as a list of words."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

from rasa_ssa.dialogues.turns import payload_intent
from rasa_ssa.escalation.history import Exchange
from rasa_ssa.escalation.rules import Rule

Words = Annotated[
    tuple[str, ...],
    "a list of one or more words or phrases, with quotes around any number",
    lambda words: words and all(_folded(word).replace("*", "").strip() for word in words),
]

# Thai, Japanese and Chinese have no spaces between words, and Korean joins particles to them.
_UNSPACED = r"\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_WORD_CHARACTER = rf"[^\W_{_UNSPACED}]"
# What people often leave out or cannot see: accents, Hebrew and Arabic vowel marks, and invisible characters.
_OPTIONAL = re.compile(r"[\u0300-\u036f\u05b0-\u05bd\u0640\u064b-\u0655\u00ad\u200b-\u200f\u2060\ufe0f]")


@dataclass(frozen=True)
class Keywords(Rule):
    """The message holds one of some words. The rule's name in the config is its reason."""

    reason = "keywords"
    keywords: Words
    """Whole words or phrases, in any case and with or without accents. A `*` allows more letters."""

    @cached_property
    def _patterns(self) -> dict[str, re.Pattern[str]]:
        return {keyword: _pattern(keyword) for keyword in self.keywords}

    def check(self, exchanges: Sequence[Exchange]) -> str | None:
        if payload_intent(exchanges[-1].turn.text):
            return None
        text = _folded(exchanges[-1].turn.text)
        found = next((keyword for keyword, pattern in self._patterns.items() if pattern.search(text)), None)
        return found and f'The message matches the keyword "{found}".'


def _folded(text: str) -> str:
    bare = _OPTIONAL.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", bare).replace("’", "'")


def _pattern(keyword: str) -> re.Pattern[str]:
    keyword = _folded(keyword).strip()
    start = f"(?<!{_WORD_CHARACTER})" if re.match(_WORD_CHARACTER, keyword[0]) else ""
    end = f"(?!{_WORD_CHARACTER})" if re.match(_WORD_CHARACTER, keyword[-1]) else ""
    words = re.split(r"(?<=[\w*])-(?=\w)|\s+", keyword.strip("* "))
    phrase = r"[\s-]+".join(re.escape(word).replace(r"\*", r"\w{0,20}") for word in words)
    return re.compile(start + phrase + end)
