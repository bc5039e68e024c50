"""Which chats the teacher learns from and labels, and which the student learns from."""

from __future__ import annotations

import math
import random
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from recipes.model.augment import Variations, random_words
from recipes.model.chats import Chat
from recipes.model.sources import is_held_out, read_open, read_translations, read_written

_TELLING = 0.35  # a grade of 4 or more
# Most chats are calm throughout, and teach the teacher little. This share of them is enough.
_CALM_SHARES = {"star": 0.2, "ubuntu": 0.25, "convabuse": 0.6, "conture": 1, "multidogo": 0.5}
_TEACHERS_REVIEWS = 2500


def is_graded(chat: Chat) -> bool:
    return any(not math.isnan(line.negative) for line in chat.customers)


def for_teacher(data: Path) -> tuple[list[Chat], list[Chat]]:
    """Graded chats to learn from, and some to check on."""
    chance, train, dev = random.Random(0), [], []
    for name, calm_share in _CALM_SHARES.items():
        for chat in filter(is_graded, read_open(data, name)):
            if is_held_out(chat):
                dev.append(chat)
            elif chat.worst > _TELLING or chance.random() < calm_share:
                train.append(chat)
    return train + chance.sample(read_open(data, "dynasent"), _TEACHERS_REVIEWS), dev[::4]


# Sets that nobody graded much of, and how many of their chats the teacher labels.
_UNGRADED = {
    "banking77": 7000,
    "bitext": 2500,
    "clinc150": 3000,
    "dynasent": 8640,
    "goemotions": 12_000,
    "taskmaster": 400,
}
_RANDOM_MESSAGES = 8000
_OUR_FAULT = 0.25
# How many times a chat is in an epoch, on average, by the first pattern that its id matches.
_SHARES = {
    "written/zh-(chats|messages)|crosswoz": 0.45,
    "written/(.*-kinds|en-answers|en-context|en-emoji)": 3.0,  # real chats have almost nothing of these kinds
    "written/.*-everyday": 2.0,
    "written/.*-(support|causes)": 1.5,
    "(goemotions|dynasent|banking|clinc|bitext)-": 0.6,
}
_MOSTLY_CALM, _CALM_SHARE = ("star-", "ubuntu-", "multidogo-"), 0.3
_TEACHERS_SHARE = 0.5  # of a graded turn's target. It evens out the graders' noise.


class Curriculum:
    """All the training text. `teach` adds the teacher's labels, and `epoch` draws one pass from it."""

    def __init__(self, data: Path, *, all_text: bool = False, written: bool = True) -> None:
        chance = random.Random(0)
        english = {name: read_open(data, name) for name in (*_CALM_SHARES, *_UNGRADED)}
        self._originals = {chat.id: chat for chats in english.values() for chat in chats}
        self.dev = [chat for chat in english["ubuntu"] if is_held_out(chat) and is_graded(chat)]
        self.dev += read_open(data, "star", "dev")[::3]
        translated = {chat.id.partition("/")[2] for chat in read_translations(self._originals)}
        self.english: list[Chat] = []
        for name, chats in english.items():
            chats = [chat for chat in chats if not is_held_out(chat)]
            sample = {
                chat.id for chat in chance.sample(chats, _UNGRADED.get(name, len(chats) // 8))
            } | translated
            self.english += [
                chat
                for chat in chats
                if all_text or is_graded(chat) or chat.id in sample or chat.customers[0].request > 0
            ]
        self._chinese = read_open(data, "crosswoz")[:100]
        for line in (line for chat in self._chinese for line in chat.customers):
            line.negative = line.positive = line.anger = line.request = 0.0  # calm throughout
        self._epochs = 0
        self._english_share = self._translated_times = 1.0
        self._with_written = written
        self.written = self._read_written("*")

    def _read_written(self, pattern: str) -> list[Chat]:
        return [chat for chat in read_written(pattern) if self._with_written and not is_held_out(chat)]

    def teach(self, labels: Mapping[str, np.ndarray]) -> None:
        """Take the rows of `Teacher.label`, by chat."""
        for chat in self.english:
            for line, row in zip(chat.customers, labels.get(chat.id, ()), strict=False):
                negative, positive, anger = row[:3].tolist()
                line.negative, line.positive = (
                    _mixed(line.negative, negative),
                    _mixed(line.positive, positive),
                )
                line.anger, line.hints = _mixed(line.anger, anger), row[3:]

    def begin_second_round(self) -> None:
        """Add text for the kinds of mistake that the first round left, and sharpen what negative means.

        A grade does not tell a calm report of a problem from a correction of our mistake. Only the second
        is unhappiness with the service, and it is the one that has a server turn as its cause.
        """
        self.written += self._read_written("second-round/*")
        for chat in (*self.english, *self.written):
            for line in chat.customers:
                if line.cause is not None:
                    line.negative += _OUR_FAULT * (1 - line.negative - line.positive)

    def begin_third_round(self, pieces: Sequence[str]) -> None:
        """Shift the balance to the other languages, and to calm text in them. `pieces` is the vocabulary.

        Most of their text so far is unhappy, so the student has learned to take unfamiliar words for anger.
        Strings of random words undo that for the whole vocabulary.
        """
        self.written += self._read_written("third-round/*")
        self.written += random_words(pieces, _RANDOM_MESSAGES, random.Random(0))
        self._english_share, self._translated_times = 0.4, 2.0

    def by_language(self) -> dict[str, list[Chat]]:
        languages = defaultdict(list, en=list(self.english), zh=list(self._chinese))
        for chat in read_translations(self._originals):
            languages[chat.id.partition("/")[0]].append(chat)
        for chat in self.written:
            languages[chat.id.removeprefix("written/").partition("-")[0]].append(chat)
        return languages

    def epoch(self) -> list[Chat]:
        """Every chat with something to learn from, a share of the calm ones, and each varied anew."""
        chance, chosen = random.Random(self._epochs), []
        self._epochs += 1
        for chats in self.by_language().values():
            variations = Variations(chats, chance)
            times = (int(self._weight(chat) * _share(chat) + chance.random()) for chat in chats)
            chosen += [
                variations.of(chat) for chat, count in zip(chats, times, strict=True) for _ in range(count)
            ]
        return chosen

    def _weight(self, chat: Chat) -> float:
        if chat.id.startswith("written/"):
            return 1.0
        return self._translated_times if "/" in chat.id else self._english_share


def _mixed(graded: float, taught: float) -> float:
    return taught if math.isnan(graded) else graded + _TEACHERS_SHARE * (taught - graded)


def _share(chat: Chat) -> float:
    """How many times a chat is in an epoch, on average."""
    if not is_graded(chat):
        return 0.0
    if chat.id.startswith(_MOSTLY_CALM) and chat.worst <= _TELLING + 0.1:
        return _CALM_SHARE
    return next((share for pattern, share in _SHARES.items() if re.match(pattern, chat.id)), 1.0)
