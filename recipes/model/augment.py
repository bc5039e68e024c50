"""Makes training chats as messy as real ones, in ways that keep their labels true."""

from __future__ import annotations

import math
import random
import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rasa_ssa.dialogues import CUSTOMER, SERVER
from recipes.model.chats import Chat, Line

_PUNCTUATION = re.compile(r"[.,!?'’，。！？、¿¡]")
_WORD = re.compile(r"[a-zà-ÿа-я]{4,}")
_LITTLE_WORD = re.compile(r"\b(?:the|a|an|is|are|am|to|do|have) ")
# The letters of each script, and its weight among the messages of random words.
_SCRIPTS = {"[a-zà-ÿ]": 12, "[а-яё]": 2, "[\u0621-\u064a]": 2, "[\u3040-\u9fff]": 3, "[\uac00-\ud7a3]": 1}
_CALM = 0.13
_LONGEST_JOINED = 260


class Variations:
    """Varies the chats of one language, with plain sentences and calm exchanges from those same chats."""

    def __init__(self, chats: Sequence[Chat], chance: random.Random) -> None:
        self.chance = chance
        self.plain = [line for chat in chats for line in chat.customers if _is_plain(line)]
        self.calm = [
            (asked, answer)
            for chat in chats
            for asked, answer, after in zip(chat.lines, chat.lines[1:], chat.lines[2:], strict=False)
            if answer.role == SERVER and _is_plain(asked) and after.negative < _CALM
        ]

    def of(self, chat: Chat) -> Chat:
        copies = {id(line): replace(line) for line in chat.lines}
        lines = list(copies.values())
        for line in lines:
            line.cause = copies.get(id(line.cause))
        lines = self._with_cause_further_back(self._joined(lines))
        if len(lines) == 1 and self.calm and self.chance.random() < 0.3:
            lines = [*self._unlabelled_exchange()[self.chance.randrange(2) :], *lines]
            lines[-1].cause_known = False
        elif self.chance.random() < 0.04 and not any(line.request > 0 for line in lines):
            # Some logs keep only the customer's side.
            lines = [replace(line, cause=None, cause_known=False) for line in lines if line.role == CUSTOMER]
        for line in lines:
            if line.role == CUSTOMER:
                self._lengthen(line)
                line.text = self._retyped(line.text)
        return replace(chat, lines=lines)

    def _joined(self, lines: list[Line]) -> list[Line]:
        """Some channels deliver several messages as one. It is as unhappy as the worst of them."""
        joined = lines[:1]
        for line in lines[1:]:
            last = joined[-1]
            fits = len(last.text) + len(line.text) < _LONGEST_JOINED
            if last.role == line.role == CUSTOMER and fits and self.chance.random() < 0.25:
                worst = last if last.negative > line.negative else line
                anger, request = np.fmax([last.anger, last.request], [line.anger, line.request])
                joined[-1] = replace(worst, text=f"{last.text} {line.text}", anger=anger, request=request)
            else:
                joined.append(line)
        return joined

    def _with_cause_further_back(self, lines: list[Line]) -> list[Line]:
        """Puts something harmless between a cause and the complaint, which moves the cause further back."""
        result: list[Line] = []
        for line in lines:
            if line.cause is not None and self.calm and self.chance.random() < 0.25:
                result += self._unlabelled_exchange()[self.chance.random() < 0.6 :]
            result.append(line)
        return result

    def _unlabelled_exchange(self) -> list[Line]:
        return [Line(line.role, line.text) for line in self.chance.choice(self.calm)]

    def _lengthen(self, line: Line) -> None:
        """Puts plain sentences around a message. They must not water it down."""
        telling = line.negative > 0.5 or line.request > 0
        # A short one may be a "yes" or a "no", which only the turn before it explains.
        if (
            len(line.text.encode()) < 16
            or not self.plain
            or self.chance.random() > (0.2 if telling else 0.04)
        ):
            return
        parts = [one.text for one in self.chance.choices(self.plain, k=self.chance.randint(1, 3))]
        parts.insert(self.chance.randint(0, len(parts)), line.text)
        line.text, line.hints = " ".join(parts), None

    def _retyped(self, text: str) -> str:
        roll = self.chance.random()
        if roll < 0.12:
            bare = _PUNCTUATION.sub("", text)
            return bare if re.search(r"\w", bare) else text
        if roll < 0.24:
            return text + ("." if text.isascii() else "") if text[-1:].isalnum() else text
        if roll < 0.28:  # second-language phrasing
            return _LITTLE_WORD.sub("", text) or text
        words = list(_WORD.finditer(text))
        if roll > 0.38 or not words:
            return text
        word = self.chance.choice(words)
        at = self.chance.randrange(word.start() + 1, word.end() - 1)
        one, two = text[at], text[at + 1]
        return text[:at] + self.chance.choice([two + one, two, one, one + one + two]) + text[at + 2 :]


def random_words(pieces: Sequence[str], count: int, chance: random.Random) -> list[Chat]:
    """Messages of a few random words in one script. They mean nothing, so they are neutral."""
    scripts = [list(filter(re.compile(f"▁?{letters}{{2,}}").fullmatch, pieces)) for letters in _SCRIPTS]
    chats = []
    for number, script in enumerate(chance.choices(scripts, list(_SCRIPTS.values()), k=count)):
        text = "".join(chance.choices(script, k=chance.randint(2, 8))).replace("▁", " ").strip()
        chats.append(Chat(f"written/random-{number}", [Line(CUSTOMER, text, 0.03, 0.0, 0.0, 0.0)]))
    return chats


def _is_plain(line: Line) -> bool:
    is_quiet = (
        line.negative < _CALM and line.positive < _CALM and (math.isnan(line.request) or not line.request)
    )
    return line.role == CUSTOMER and is_quiet and 12 < len(line.text.encode()) < 110
