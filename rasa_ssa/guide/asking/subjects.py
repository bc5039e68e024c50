"""What a question is about, in the terms of one guide: an aspect, a theme, or a dish or other topic."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from rasa_ssa.guide.asking.themes import OCCASION, load_themes
from rasa_ssa.guide.asking.words import ARTICLES, CUISINES, FUNCTION_WORDS, VERDICTS, has_cue
from rasa_ssa.guide.english.forms import base_form, folded, singular
from rasa_ssa.guide.store import Store

# How sure the reader must be of a meaning: of a theme that has all of the diner's words, some, or none.
_SURE_OF_OWN_WORDS, _SURE, _SURE_OF_STRAY_WORDS = 0.4, 0.6, 0.85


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

    def is_listed(self, term: str) -> bool:
        """Whether the guide's own lists make this something to ask about, whatever the reader thinks."""
        is_named = singular(term) in self.dishes or (term in self.aspects and term not in FUNCTION_WORDS)
        is_cuisine = term.removesuffix("s") in self.cuisines or term in CUISINES
        return is_named or is_cuisine or term in self.themes

    def listed_in(self, words: list[str]) -> list[str]:
        """The listed terms among words, the longest first."""
        words, found = list(words), []
        for size in (3, 2, 1):
            for start in range(len(words) - size + 1):
                if self.is_listed(term := " ".join(words[start : start + size])):
                    found.append(term)
                    words[start : start + size] = [""] * size
        return found

    def is_clear(self, subject: Subject) -> bool:
        return bool(subject.aspect or subject.theme or self.is_listed(subject.typed))

    def is_guess(self, subject: Subject, words: list[str]) -> bool:
        """Whether none of a diner's words is one that the guide knows for the subject."""
        if subject.theme:
            return not load_themes()[subject.theme].has_a_word_of(subject.typed)
        return bool(subject) and subject.is_aspect and subject.aspect not in self.aspects_named(words)

    def aspects_named(self, words: list[str]) -> set[str]:
        nouns = {self.topics.get(base_form(word, "noun", self.topics) or "", "") for word in words}
        adjectives = {base_form(word, "adjective", self.opinions) or word for word in words}
        return nouns | {self.implies[word] for word in adjectives if word in self.implies}

    def has_direction(self, subject: Subject, words: list[str]) -> bool:
        """Whether it is certain what "Yes" would say about the subject, in a question of these words."""
        others = [
            word for word in words if not (subject.is_bad and word in (subject.word, *subject.typed.split()))
        ]
        if has_cue(others, "negations", "doubting"):
            return False
        if subject.theme:
            return load_themes()[subject.theme].kind != OCCASION or has_cue(words, "suiting")
        # An idiom is given the word "good", which the diner did not use.
        return subject.word != "good" or not VERDICTS.isdisjoint(words)

    def serving(self, subject: Subject) -> set[int]:
        """The restaurants of the cuisine that a subject names, if it names one."""
        return self.cuisines.get(subject.typed) or self.cuisines.get(subject.topic) or set()

    def is_cuisine(self, subject: Subject) -> bool:
        """Pizza is a cuisine in some exports, but "best pizza" asks for the dish."""
        is_missing = bool(self.cuisines) and subject.typed in CUISINES
        return (
            (is_missing or bool(self.serving(subject)))
            and not subject.theme
            and subject.topic not in self.dishes
        )

    def subjects(self, words: list[str], meaning: str, confidence: float, is_bad: bool) -> list[Subject]:
        """What a span of a question asks about. It can hold two things, or be a piece of an idiom."""
        subject = self.subject(words, meaning, confidence, is_bad)
        if not subject.theme and re.fullmatch(r"[2-9]0th|18th|21st", words[-1]):
            return [self.subject(["birthday"])]
        if subject.is_aspect and words[1:] and singular(words[-1]) in self.dishes:  # "cheap pizza"
            return [self.subject(words[-1:]), subject]
        typed = subject.typed.split()
        little = FUNCTION_WORDS.intersection(typed) - {"and", "of"}
        if not little or subject.theme or subject.topic in self.topics:
            return [subject]
        # "Toad in the hole" is worth searching the reviews for, but "turn us away" and "share a" are not.
        is_noun = little <= {"in", "on", "with", "the", "a"} and typed[-1] not in little
        inside = [self.subject(term.split()) for term in self.listed_in(typed)]
        return inside or ([subject] if is_noun else [])

    def subject(
        self, words: list[str], meaning: str = "", confidence: float = 0, is_bad: bool = False
    ) -> Subject:
        """What words refer to: by the guide's lists where those settle it, and else by their `meaning`."""
        words = [
            self._respelled(word) for word in (words[1:] if words[0] in ARTICLES and words[1:] else words)
        ]
        while words[1:] and words[0] in FUNCTION_WORDS and " ".join(words) not in self.themes:
            words = words[1:]
        typed, themes = " ".join(words), load_themes()
        noun, head = (base_form(text, "noun", self.topics) or "" for text in (typed, words[-1]))
        adjective = base_form(typed, "adjective", self.opinions) or ""
        if confidence < _confidence_needed(meaning, words):
            meaning = ""
        if noun in self.aspects:
            return Subject(noun, is_bad=is_bad)
        if head in self.aspects and meaning in self.aspects and confidence < _SURE_OF_STRAY_WORDS:
            meaning = head
        if meaning in self.aspects and noun not in self.dishes and (typed not in self.themes or adjective):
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
        elif not verdict and not FUNCTION_WORDS.isdisjoint(words) and words[-1] not in self.opinions:
            verdict = "good"  # an idiom, such as "on the ball"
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
        return near[0] + word[len(singular(word)) :] if near and near[0][0] == word[0] else word


def _confidence_needed(meaning: str, words: list[str]) -> float:
    if not (theme := load_themes().get(meaning)):
        return _SURE
    own = [theme.has_a_word_of(word) for word in words if word not in FUNCTION_WORDS and len(word) > 2]
    return _SURE_OF_STRAY_WORDS if not any(own) else _SURE_OF_OWN_WORDS if all(own) and own[1:] else _SURE
