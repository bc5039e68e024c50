"""Finds the short numbers that are secret although nobody calls them a password."""

from __future__ import annotations

import re
from collections.abc import Iterator

from rasa_ssa.dialogues.masking.words import HIDDEN, QUESTION_CHARACTERS, Span, may_mention, pattern

SPACED_CODE = r"(?<!\d )(?:\d(?: \d){3,7}|\d\d(?: \d\d){1,2}|\d{3} \d{3})(?!\w|[ .,:/-]\d)"  # "482 913"

_NEAR_CHARACTERS = 30
_CODE = re.compile(
    rf"(?<![A-Za-z\d#+$€£¥/.-])(?:{SPACED_CODE}|\d{{3}}-\d{{3}}|\d{{4,8}})(?![A-Za-z\d]|[ .,:/-]\d)"
)
_AFTER_CARD_AND_EXPIRY = re.compile(
    rf"{HIDDEN}[\s,;|/]{{1,3}}(?:exp\w*[.:]? ?)?(?:[01]?\d ?[/|-] ?|[01]\d)(?:20)?\d\d"
    r"[\s,;|/]{1,3}(\d{3,4})(?![\w.,]?\d)"
)


def _is_about_a_sent_code(text: str) -> bool:
    return may_mention("code", text) and all(
        bool(pattern(name).search(text)) == is_wanted
        for name, is_wanted in (("code", True), ("texted", True), ("public_code", False))
    )


def codes(text: str, previous: str) -> Iterator[Span]:
    """A security code after a card and its expiry date, and a one-time code, as in "SMS code 4821"."""
    if HIDDEN in text:
        yield from (match.span(1) for match in _AFTER_CARD_AND_EXPIRY.finditer(text))
    is_asked = len(text) <= _NEAR_CHARACTERS and _is_about_a_sent_code(previous[-QUESTION_CHARACTERS:])
    if is_asked or _is_about_a_sent_code(text):
        for match in _CODE.finditer(text):
            before = text[max(0, match.start() - _NEAR_CHARACTERS) : match.start()]
            near = before + match[0] + text[match.end() : match.end() + _NEAR_CHARACTERS]
            is_another = pattern("other_detail").search(pattern("code").split(before)[-1])
            if (is_asked or pattern("code").search(near)) and not is_another:
                yield match.span()
