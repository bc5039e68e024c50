"""Patterns from the word lists in data/phrases.json."""

from __future__ import annotations

import json
import re
from pathlib import Path

_PHRASES = json.loads((Path(__file__).parent / "data/phrases.json").read_bytes())


def any_of(kind: str) -> str:
    """A pattern for any phrase of that kind, in any language. It prefers the longest."""
    phrases = (phrase for listed in _PHRASES[kind].values() for phrase in listed)
    return f"(?:{'|'.join(map(re.escape, sorted(phrases, key=len, reverse=True)))})"


_IN_FULL = {short: word for word, shorts in _PHRASES["shortened"].items() for short in shorts}
_SHORTENED = re.compile(rf"(?<![a-z]){any_of('shortened')}\b", re.IGNORECASE | re.ASCII)


def spelled_out(text: str) -> str:
    """The text with "pls", "ppl" and the like in full."""
    return _SHORTENED.sub(lambda short: _IN_FULL[short[0].lower()], text)
