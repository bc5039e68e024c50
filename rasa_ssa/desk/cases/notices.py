"""What the desk itself says to customers, in their language."""

from __future__ import annotations

import re
from collections.abc import Mapping
from datetime import datetime
from typing import Any

from rasa_ssa.common.errors import SsaError
from rasa_ssa.common.settings import unknown_name
from rasa_ssa.desk.languages import LANGUAGES, wording_in

_BLANK = re.compile(r"\{(\w+)\}")


class Notices:
    """The default wording with a user's `changes`: `{language: {name: text}}`."""

    def __init__(self, changes: Mapping[str, Any], default_language: str, place: str) -> None:
        self._changes, self._default_language = changes, default_language
        self._texts = {language: dict(wording_in(language)["notices"]) for language in LANGUAGES}
        for language, texts in changes.items():
            if language not in LANGUAGES:
                raise unknown_name("language", language, LANGUAGES, place)
            if not isinstance(texts, Mapping):
                raise SsaError(f"{place}: `{language}` must hold `name: text` lines.")
            for name, text in texts.items():
                if name not in self._texts[language]:
                    raise unknown_name("notice", name, self._texts[language], place)
                if not (isinstance(text, str) and text.strip()):
                    raise SsaError(f"{place}: `{name}` is {text!r}, but must be text.")
                self._texts[language][name] = text

    def text(self, name: str, language: str | None, agent: str | None = None, **blanks: str) -> str:
        texts = self._texts[language or self._default_language]
        blanks |= {"back_word": texts["back_word"], "agent": agent or ""}
        return _BLANK.sub(lambda blank: blanks.get(blank[1], blank[0]), texts[name])

    def is_changed(self, name: str, language: str | None) -> bool:
        return name in self._changes.get(language or self._default_language, ())

    def moment(self, when: datetime, language: str | None) -> str:
        """Such as "Monday 09:00 (Europe/London)"."""
        weekday = wording_in(language or self._default_language)["weekdays"][when.weekday()]
        return f"{weekday} {when:%H:%M} ({when.tzinfo})"

    def is_back_word(self, text: str) -> bool:
        word = text.strip(" \"'“”„«»「」.!。！/").casefold()
        return any(word == texts["back_word"].casefold() for texts in self._texts.values())
