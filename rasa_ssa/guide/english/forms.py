"""Word forms and spelling: the little morphology that mining and questions share."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Container

_ENDINGS = {
    "noun": [("s", ""), ("es", ""), ("ies", "y"), ("ves", "f")],
    "verb": [("s", ""), ("es", ""), ("d", ""), ("ed", ""), ("ing", ""), ("ing", "e"), ("ied", "y")],
    "adjective": [("r", ""), ("er", ""), ("ier", "y"), ("st", ""), ("est", ""), ("iest", "y")],
}
_IRREGULAR = {"forgot": "forget", "forgotten": "forget", "shone": "shine", "stank": "stink"}
_APOSTROPHES = dict.fromkeys(map(ord, "'’`´"))
# Letters that Unicode does not take apart into a base and an accent.
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "&": " and "})


def base_form(word: str, kind: str, known: Container[str]) -> str | None:
    """The entry of `known` that a "noun", "verb" or "adjective" is a form of: friendlier gives friendly."""
    word = _IRREGULAR.get(word, word)
    if word in known:
        return word
    for ending, replacement in _ENDINGS[kind]:
        if word.endswith(ending) and len(stem := word[: -len(ending)] + replacement) > 2:
            if stem in known:
                return stem
            if kind != "noun" and stem[-1] == stem[-2] and stem[:-1] in known:
                return stem[:-1]
    return None


def singular(noun: str, known: Container[str] = ()) -> str:
    """A noun's singular: its entry in `known` or, failing that, a guess."""
    return base_form(noun, "noun", known) or re.sub(r"(?<=\w\w[^su'])s$", "", noun)


def folded_words(text: str) -> list[str]:
    """The words of a text without case, accents or apostrophes: "Zoë's Café" gives zoes, cafe."""
    text = unicodedata.normalize("NFKD", text.translate(_APOSTROPHES).casefold()).translate(_PLAIN_LETTERS)
    if not text.isascii():
        text = "".join(letter for letter in text if not unicodedata.combining(letter))
    return re.findall(r"[^\W_]+", text)


def folded(text: str) -> str:
    return " ".join(folded_words(text))


def terms(text: str) -> list[str]:
    """Split a word list in which _ stands for the space inside a term."""
    return [term.replace("_", " ") for term in text.lower().split()]
