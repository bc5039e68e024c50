"""The languages in which the desk speaks to customers. Each is a JSON file in this folder."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

import py3langid

from rasa_ssa.dialogues.turns import payload_intent

_FOLDER = Path(__file__).parent
LANGUAGES = tuple(sorted(path.stem for path in _FOLDER.glob("*.json")))

# Japanese comes before Chinese, because it is written with Chinese characters too.
_SCRIPTS = {
    "ja": re.compile("[\u3041-\u30fa]"),
    "zh": re.compile("[\u4e00-\u9fff]"),
    "ko": re.compile("[\uac00-\ud7a3]"),
    "ru": re.compile("[\u0400-\u04ff]+"),
    "ar": re.compile("[\u0621-\u064a]+"),
}
_LATIN_WORD = re.compile("[A-Za-z\u00c0-\u024f]{2,}")
_LONGEST_SAMPLE = 1000
_FEWEST_WORDS = 3
_CLEAR_LEAD = 5.0  # in log-probability; a few words often fit several related languages


@cache
def wording_in(language: str) -> dict[str, Any]:
    """A language's `notices`, the chat `page`'s words, its `weekdays` and its `direction` of writing."""
    return dict(json.loads((_FOLDER / f"{language}.json").read_text(encoding="utf-8")))


def first_known(tags: Iterable[str]) -> str | None:
    """The first of these tags, such as `pt-BR`, whose language the desk speaks."""
    codes = (re.split("[-_]", tag.strip().lower())[0] for tag in tags)
    return next((code for code in codes if code in LANGUAGES), None)


def language_of(text: str) -> str | None:
    """The language that a customer's text clearly shows, if any. An order number or "ok" shows none."""
    if payload_intent(text):
        return None
    text = text[:_LONGEST_SAMPLE]
    words = _LATIN_WORD.findall(text)
    counts = {language: len(script.findall(text)) for language, script in _SCRIPTS.items()}
    if counts["ja"]:
        counts["ja"] += counts["zh"]
    likeliest = max(counts, key=counts.__getitem__)
    if counts[likeliest] > len(words):
        return likeliest
    # The names of dishes, places and people are often foreign, and say nothing about the writer.
    plain = words[:1] + [word for word in words[1:] if not word.istitle()]
    return _latin_language(" ".join(plain).lower()) if len(plain) >= _FEWEST_WORDS else None


def _latin_language(text: str) -> str | None:
    ranked = py3langid.rank(text)
    (language, fit), (_, next_fit), *_ = (pair for pair in ranked if pair[0] in LANGUAGES)
    is_clear = fit - next_fit >= _CLEAR_LEAD and ranked[0][1] - fit < _CLEAR_LEAD
    return str(language) if is_clear else None
