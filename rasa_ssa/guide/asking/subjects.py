"""What a question is about, in the terms of one guide: an aspect, a theme, or a dish or other topic."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from rasa_ssa.guide.asking.themes import load_themes
from rasa_ssa.guide.asking.words import ARTICLES, VERDICTS
from rasa_ssa.guide.english.forms import base_form, folded, singular
from rasa_ssa.guide.store import Store

# How sure the reader must be of a meaning. It must be surer if none of the theme's own words is used.
_SURE, _SURE_OF_STRAY_WORDS = 0.6, 0.85


@dataclass(frozen=True)
class Subject:
    """One thing that is asked about. With none of the first three fields, it is the restaurant as a whole.

    Attributes:
        aspect: The aspect itself, or the one that the theme or topic belongs to.
        theme: A key of data/themes.yml.
        topic: A dish or another noun, spelled as in the summaries.
        typed: The diner's words for the theme or topic.
        word: What it is asked to be, as in "is the pizza crispy?".
        is_bad: The question is about its bad side, as "noisy" and "worst" are.
    """

    aspect: str = ""
    theme: str = ""
    topic: str = ""
    typed: str = ""
    word: str = ""
    is_bad: bool = False

    def __bool__(self) -> bool:
        return bool(self.key)

    @property
    def key(self) -> str:
        return self.theme or self.topic or self.aspect

    @property
    def is_aspect(self) -> bool:
        return not (self.theme or self.topic)


class Vocabulary:
    """The words that one guide knows."""

    def __init__(self, store: Store) -> None:
        stored = store.vocabulary
        self.aspects: list[str] = stored["aspects"]
        self.topics: dict[str, str] = stored["topics"]
        self.dishes = frozenset(stored["dishes"]) - {"dish", "plate"}
        self.implies: dict[str, str] = stored["implies"]
        self.opinions = frozenset(stored["scores"]).union(self.implies, *stored["senses"].values())
        self.common = frozenset(stored["common"])
        self.cuisines: dict[str, set[int]] = defaultdict(set)
        fold = cache(folded)
        for key, restaurant in store.restaurants.items():
            for cuisine in restaurant.cuisines.split(", "):
                if (words := fold(cuisine)) not in ("", "restaurants", "food"):
                    self.cuisines[words].add(key)
        self.themes = {phrase: name for name, theme in load_themes().items() for phrase in theme.phrases}
        self._spellings = sorted({*self.topics, *self.implies, *self.themes, *self.cuisines})

    def is_subject(self, word: str) -> bool:
        is_topic = base_form(word, "noun", self.topics) or word in self.themes or word in self.cuisines
        return bool(is_topic or base_form(word, "adjective", self.opinions))

    def serving(self, subject: Subject) -> set[int]:
        """The restaurants of the cuisine that a subject names, if it names one."""
        return self.cuisines.get(subject.typed) or self.cuisines.get(subject.topic) or set()

    def is_cuisine(self, subject: Subject) -> bool:
        """Pizza is a cuisine in some exports, but "best pizza" asks for the dish."""
        return bool(self.serving(subject)) and not subject.theme and subject.topic not in self.dishes

    def subject(
        self, words: list[str], meaning: str = "", confidence: float = 0, is_bad: bool = False
    ) -> Subject:
        """What words refer to: by the guide's lists where those settle it, and else by their `meaning`."""
        words = [
            self._respelled(word) for word in (words[1:] if words[0] in ARTICLES and words[1:] else words)
        ]
        typed, themes = " ".join(words), load_themes()
        noun, head = (base_form(text, "noun", self.topics) or "" for text in (typed, words[-1]))
        adjective = base_form(typed, "adjective", self.opinions) or ""
        is_stray = meaning in themes and not themes[meaning].has_a_word_of(typed)
        if confidence < (_SURE_OF_STRAY_WORDS if is_stray else _SURE):
            meaning = ""
        if noun in self.aspects:
            return Subject(noun, is_bad=is_bad)
        if meaning in self.aspects and noun not in self.dishes:
            # "Break the bank" is a claim about the price, though no word that reviews are likely to use.
            word = adjective or ("" if head else typed if len(words) == 1 else "good")
            return Subject(meaning, word=word, is_bad=is_bad)
        if typed in self.themes and not (meaning in themes and typed in themes[meaning].phrases):
            meaning = self.themes[typed]
        if meaning in themes:
            aspect = themes[meaning].aspect if themes[meaning].aspect in self.aspects else ""
            return Subject(
                aspect, meaning, noun if self.topics.get(noun) == aspect else "", typed, "", is_bad
            )
        if adjective in self.implies:
            return Subject(self.implies[adjective], word=adjective, is_bad=is_bad)
        topic = noun or " ".join([*words[:-1], head or singular(words[-1])])
        return Subject(self.topics.get(noun or head, ""), "", topic, typed, "", is_bad)

    def qualified(self, subject: Subject | None, words: list[str], is_bad: bool) -> Subject:
        """A subject with the word for how it is. The word can bring its own subject, as "rude" does."""
        verdict = next((word for word in words if word in VERDICTS), "")
        if len(words[-1]) < 5 and words[-1] not in self.common and words[-1] not in self.opinions:
            verdict = "good"  # slang, such as "gud" or "naff", which `is_bad` tells apart
        word = verdict or " ".join(map(self._respelled, words))
        if subject is None:
            is_telling = not verdict and (word in self.opinions or word in self.themes)
            return self.subject(words, is_bad=is_bad) if is_telling else Subject(word="good", is_bad=is_bad)
        return replace(subject, word=word, is_bad=is_bad or subject.is_bad)

    def distinct(self, subjects: list[Subject]) -> list[Subject]:
        """Drop repeated subjects, and everyday words such as "my wife" if there is a real subject too."""
        merged: dict[str, Subject] = {}
        for subject in subjects:
            first = merged.setdefault(subject.key, subject)
            merged[subject.key] = replace(
                first, word=first.word or subject.word, is_bad=first.is_bad or subject.is_bad
            )
        real = [subject for subject in merged.values() if not self._is_incidental(subject)]
        return real if any(real) else list(merged.values())

    def _is_incidental(self, subject: Subject) -> bool:
        is_listed = subject.topic in self.topics or subject.topic.rpartition(" ")[2] in self.dishes
        is_plain = not (subject.is_aspect or subject.theme or is_listed or self.serving(subject))
        return is_plain and self.common.issuperset(subject.typed.split())

    def _respelled(self, word: str) -> str:
        if word == "n":
            return "and"
        if len(word) < 6 or word in self.common or self.is_subject(word):
            return word
        near = process.extractOne(singular(word), self._spellings, scorer=OSA.distance, score_cutoff=1)
        return near[0] + word[len(singular(word)) :] if near else word
