"""Patterns from the word lists in data/phrases.json."""

from __future__ import annotations

import json
import re
from pathlib import Path

_PHRASES = json.loads((Path(__file__).parent / "data/phrases.json").read_bytes())


def any_of(kind: str) -> str:
    """A pattern for any phrase of that kind, in any language."""
    return f"(?:{'|'.join(re.escape(phrase) for phrases in _PHRASES[kind].values() for phrase in phrases)})"
