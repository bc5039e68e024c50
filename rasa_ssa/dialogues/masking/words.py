"""The words in words.yml, which show what a number or a string of letters is."""

from __future__ import annotations

import re
from functools import cache
from pathlib import Path

Span = tuple[int, int]

# Stands in for each character that an earlier finder has claimed.
HIDDEN = "\0"
# Chinese, Japanese and Korean, whose words touch the numbers and Latin words beside them.
UNSPACED = r"\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
SPACED_LETTER = rf"[^\W\d_{UNSPACED}]"
# A question comes at the end of a message, so only this much of the previous one is read.
QUESTION_CHARACTERS = 200

_IS_UNSPACED = re.compile(f"[{UNSPACED}]")


@cache
def _lists() -> dict[str, dict[str, str]]:
    from ruamel.yaml import YAML

    lists: dict[str, dict[str, str]] = YAML(typ="base").load(Path(__file__).with_name("words.yml"))
    return lists


@cache
def words(name: str) -> frozenset[str]:
    """One list, in all its languages."""
    return frozenset(word for line in _lists()[name].values() for word in line.split())


def is_unspaced(text: str) -> bool:
    return bool(_IS_UNSPACED.match(text))


@cache
def pattern(name: str) -> re.Pattern[str]:
    """Matches any word of a list, in any case. A word in a script with spaces must stand whole."""
    spaced, unspaced = [], []
    for word in sorted(words(name), key=lambda word: (-len(word), word)):
        source = re.escape(word).replace("_", "[ _-]?").replace(r"\*", f"{SPACED_LETTER}{{0,20}}")
        if is_unspaced(word):
            unspaced.append(source)
        else:
            spaced.append(source)
    whole = f"(?<!{SPACED_LETTER})(?:{'|'.join(spaced)})(?!{SPACED_LETTER})"
    return re.compile("|".join([whole, *unspaced]), re.IGNORECASE)


@cache
def _stems(name: str) -> re.Pattern[str]:
    stems = {max(re.split(r"[_*]", word), key=len) for word in words(name)}
    return re.compile("|".join(map(re.escape, sorted(stems))))


def may_mention(name: str, text: str) -> bool:
    """False if `pattern(name)` cannot match. Many times quicker than a search that ignores case."""
    return bool(_stems(name).search(text.lower()))
