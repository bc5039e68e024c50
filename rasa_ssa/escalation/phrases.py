"""Recognises a bot's "I didn't understand" and a customer's "ok", in the languages of data/phrases.json."""

from __future__ import annotations

import json
import re
import unicodedata
from functools import cache, lru_cache
from importlib.resources import files

_READ_CHARACTERS = 300
_LONGEST_ACKNOWLEDGEMENT = 60


def says_not_understood(reply: str) -> bool:
    return _starts_not_understood(reply[:_READ_CHARACTERS])


@lru_cache(maxsize=1024)  # a bot repeats itself, and the rule looks at each reply on several turns
def _starts_not_understood(start: str) -> bool:
    return bool(_not_understood().search(start.replace("’", "'")))


def is_acknowledgement(message: str) -> bool:
    """Whether a message holds phrases such as "ok" and "thanks", and only padding such as "mate" besides."""
    if len(message) > _LONGEST_ACKNOWLEDGEMENT or message.rstrip().endswith(("?", "？", "؟")):
        return False
    readings = (_bare(message), _bare(_padding().sub(" ", message.replace("’", "'"))))
    return any(bare and not _acknowledgements().sub("", bare) for bare in readings)


def _bare(text: str) -> str:
    """Letters, digits and emoji alone, without accents, and with "okkk" cut to "ok"."""
    kept = (
        character
        for character in unicodedata.normalize("NFKD", text).casefold()
        if character.isalnum() or unicodedata.category(character) == "So"
    )
    return re.sub(r"(.)\1{2,}", r"\1", "".join(kept))


def _listed(kind: str) -> list[str]:
    by_language = json.loads((files(__package__) / "data/phrases.json").read_bytes())[kind]
    return [phrase for phrases in by_language.values() for phrase in phrases]


@cache
def _not_understood() -> re.Pattern[str]:
    return re.compile("|".join(_listed("not_understood")), re.IGNORECASE)


@cache
def _padding() -> re.Pattern[str]:
    longest_first = sorted(_listed("padding"), key=len, reverse=True)
    return re.compile(rf"(?<![\w'])(?:{'|'.join(map(re.escape, longest_first))})(?![\w'])", re.IGNORECASE)


@cache
def _acknowledgements() -> re.Pattern[str]:
    longest_first = sorted(map(_bare, _listed("acknowledgements")), key=len, reverse=True)
    return re.compile("|".join(map(re.escape, longest_first)))
