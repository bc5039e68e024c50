"""Clean an export's text, and bring its ratings to five stars."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from typing import Any

from rasa_ssa.guide.english.lists import entries
from rasa_ssa.tables.cells import NOT_A_VALUE, read_rating, without_html

_CONTROL = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\u202a-\u202e\ud800-\udfff]")
_TRANSLATED = re.compile(r"\(Translated by Google\)(.*?)(?:\(Original\)|$)", re.DOTALL)
# What a scraper leaves of Tripadvisor's rating, and of the link to the rest of a long review.
_BUBBLES = re.compile(r"\bbubble_([1-4][05]|50)$")
_READ_MORE = re.compile(r"(?<=[.…]) ?(?:More|Read [mM]ore|Show less)$")


def clean_text(value: Any) -> str:
    """A cell as plain text: no HTML, no control characters, and single spaces."""
    if value is None or isinstance(value, dict):
        return ""
    text = "\n".join(map(clean_text, value)) if isinstance(value, list) else str(value)
    for _ in range(3):  # scrapers often escape it, even twice
        text = without_html(text)
    text = _CONTROL.sub("", text)
    if translated := _TRANSLATED.search(text):
        text = translated[1]
    lines = (" ".join(line.split()) for line in unicodedata.normalize("NFC", text).splitlines())
    text = _READ_MORE.sub("", "\n".join(filter(None, lines)))
    return "" if text.lower() in NOT_A_VALUE else text


def guess_scale(numbers: Counter[float]) -> int | None:
    """The top of the scale that a column's ratings are on, or None if they leave it open."""
    above = Counter({number: count for number, count in numbers.items() if 5 < number <= 100})
    if above.total() <= max(1 if numbers.total() > 2 else 0, 0.02 * numbers.total()):
        return 5  # a stray 7 or 99 is junk
    if above.total() < 0.25 * numbers.total():
        return None
    if sum(count for number, count in above.items() if number <= 10) > above.total() / 2:
        return 10
    if sum(count for number, count in numbers.items() if 0 < number <= 5) > 0.25 * numbers.total():
        return None  # more likely a count, such as votes
    # TripAdvisor's pages write four bubbles as 40.
    return 50 if all(number <= 50 and number % 5 == 0 for number in above) else 100


def stars(value: Any, scale: int) -> float | None:
    """A rating from 1 to 5, or None for junk. Zero is how exports write "not rated"."""
    text = str(value).strip().lower()
    if text in entries("exports")["rating_words"]:
        return float(entries("exports")["rating_words"][text])
    if bubbles := _BUBBLES.search(text):
        return int(bubbles[1]) / 10
    if not (rating := read_rating(value)):
        return None
    number, top = rating[0], rating[1] or scale
    return max(1.0, round(5 * number / top, 2)) if 0 < number <= top else None
