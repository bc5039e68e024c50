"""What a question is about, in the terms of one guide: an aspect, a theme, or a dish or other topic."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import islice

from rapidfuzz import process
from rapidfuzz.distance import OSA

from rasa_ssa.guide.asking.model import bundled_reader
from rasa_ssa.guide.asking.themes import load_themes
from rasa_ssa.guide.asking.words import CUISINES, FILLERS, FUNCTION_WORDS, SERVINGS, SLANG, SYNONYMS, VERDICTS
from rasa_ssa.guide.english.forms import base_form, folded, singular
from rasa_ssa.guide.store import Store

# The words that the reader's training questions use most make up a question's frame, not its subject.
_FRAME_WORDS = 700
# Any word for one of these asks for its score.
_SCALES = ("price", "noise", "portion")


@dataclass(frozen=True)
class Subject:
    """One thing that is asked about. With none of the first three fields, it is the restaurant as a whole.

    Attributes:
        aspect: The aspect itself, or the one that the theme or topic belongs to.
        theme: A key of data/themes.yml.
        topic: A dish or another noun, spelled as in the summaries.
        typed: The diner's words for the theme or topic.
        word: What it is asked to be, as in "is the pizza crispy?".
        hints: The question's less usual words. Sentences that have them are quoted first.
        is_bad: The question is about its bad side, as "noisy" and "worst" are.
    """

    aspect: str = ""
    theme: str = ""
    topic: str = ""
    typed: str = ""
    word: str = ""
    hints: str = ""
    is_bad: bool = False

    def __bool__(self) -> bool:
        return bool(self.key)

    @property
    def key(self) -> str:
        return self.theme or self.topic or self.aspect

    @property
    def kind(self) -> str:
        """Its theme's kind."""
        return load_themes()[self.theme].kind if self.theme else ""

    @property
    def caution(self) -> str:
        return load_themes()[self.theme].caution if self.theme else ""

    @property
    def is_aspect(self) -> bool:
        return not (self.theme or self.topic)

    @property
    def is_topic(self) -> bool:
        return bool(self.topic and not self.theme)

    @property
    def is_quality(self) -> bool:
        """Whether its word asks for more than the score. "Lively" and "relaxed" are both good, but differ."""
        return bool(self.word) and self.word not in VERDICTS and not self.theme and self.key not in _SCALES

    @property
    def is_measure(self) -> bool:
        """Whether it is something that can be asked of one dish."""
        return self.is_aspect and self.aspect in ("price", "portion")


class Vocabulary:
    """The words that one guide knows."""

    def __init__(self, store: Store) -> None:
        self._store, stored = store, store.vocabulary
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

    @cached_property
    def _spellings(self) -> dict[str, list[str]]:
        """What a slip may stand for, by first letter, and with the words that diners use most first."""
        spellings = defaultdict(list)
        for word in dict.fromkeys([*bundled_reader().words, *sorted({*self.topics, *self.cuisines})]):
            spellings[word[:1]].append(word)
        return spellings

    @cached_property
    def _frame(self) -> frozenset[str]:
        return FUNCTION_WORDS.union(VERDICTS, islice(bundled_reader().words, _FRAME_WORDS))

    def telling(self, words: list[str]) -> list[str]:
        """The words that are worth looking for in reviews."""
        return [w for w in words if w[1:] and (w not in self._frame or self.is_listed(w))]

    def is_word(self, word: str) -> bool:
        """Whether the guide or the reader knows it, so that it is unlikely to be a slip."""
        return bundled_reader().knows(word) or singular(word) in self.common or self.is_subject(word)

    def respelled(self, word: str) -> str:
        """The plain word for slang, and the likeliest for a slip."""
        if word in SLANG or len(word) < 4 or not word.isalpha() or self.is_word(word):
            return SLANG.get(word, word)
        near = process.extract(
            word, self._spellings[word[0]], scorer=OSA.distance, score_cutoff=1 if len(word) < 9 else 2
        )
        # A slip is most often in the word that the question is about: "piza" is pizza, and not pita.
        return min(near, key=lambda each: (each[1], not self.is_subject(each[0])))[0] if near else word

    def is_subject(self, word: str) -> bool:
        is_topic = base_form(word, "noun", self.topics) or word in self.themes or word in self.cuisines
        return bool(is_topic or base_form(word, "adjective", self.opinions))

    def is_listed(self, term: str) -> bool:
        """Whether the guide's own lists make this something to ask about, whatever the reader thinks."""
        is_named = singular(term) in self.dishes or (term in self.aspects and term not in FUNCTION_WORDS)
        is_cuisine = term.removesuffix("s") in self.cuisines or term in CUISINES
        return is_named or is_cuisine or term in self.themes

    def is_guess(self, subject: Subject, words: list[str]) -> bool:
        """Whether none of a diner's words is one that the guide knows for the subject."""
        if subject.theme:
            return not load_themes()[subject.theme].has_a_word_of(subject.typed)
        return bool(subject) and subject.is_aspect and subject.aspect not in self.aspects_named(words)

    def is_named_by(self, subject: Subject, words: list[str]) -> bool:
        """Whether the guide's lists, too, take these words for the subject."""
        if subject.theme:
            return not load_themes()[subject.theme].phrases.isdisjoint([" ".join(words), *words])
        return subject.topic in self.topics if subject.topic else subject.aspect in self.aspects_named(words)

    def scale_of(self, word: str) -> str:
        """The aspect that a word such as "loud" or "pricier" measures."""
        aspect = self.implies.get(base_form(word, "adjective", self.implies) or "", "")
        return aspect if aspect in _SCALES else ""

    def aspects_named(self, words: list[str]) -> set[str]:
        nouns = {self.topics.get(base_form(word, "noun", self.topics) or "", "") for word in words}
        adjectives = {base_form(word, "adjective", self.opinions) or word for word in words}
        return nouns | {self.implies[word] for word in adjectives if word in self.implies}

    def serving(self, subject: Subject) -> set[int]:
        """The restaurants of the cuisine that a subject names, if it names one."""
        return self.cuisines.get(subject.topic) or self.cuisines.get(subject.typed) or set()

    def serves(self, place: str, subject: Subject) -> bool:
        return self._store.ids[place] in self.serving(subject)

    def is_cuisine(self, subject: Subject) -> bool:
        """Pizza is a cuisine in some exports, but "best pizza" asks for the dish."""
        is_missing = bool(self.cuisines) and subject.typed in CUISINES
        return (
            (is_missing or bool(self.serving(subject)))
            and not subject.theme
            and subject.topic not in self.dishes
        )

    def cuisines_of(self, place: str) -> list[Subject]:
        """The cuisines that a place shares with another: a nation's first, and of those the rarest."""
        shared = [name for name, ids in self.cuisines.items() if {self._store.ids[place]} < ids]
        shared.sort(key=lambda name: (name not in CUISINES, len(self.cuisines[name]), name))
        return [self.subject(name.split()) for name in shared]

    def subject(self, words: list[str], label: str = "") -> Subject:
        """What words refer to: by the guide's lists where those settle it, and else by the reader's label."""
        while words[1:] and words[0] in FILLERS and " ".join(words) not in self.themes:
            words = words[1:]
        if len(words) > 2 and words[1] == "of" and singular(words[0]) in SERVINGS:
            words = words[2:]
        words = SLANG.get(" ".join(words), " ".join(words)).split()
        typed, themes = " ".join("and" if word == "n" else word for word in words), load_themes()
        noun, head = (base_form(text, "noun", self.topics) or "" for text in (typed, words[-1]))
        adjective = base_form(typed, "adjective", self.opinions) or ""
        if noun in self.aspects and typed not in FUNCTION_WORDS:
            return Subject(noun)
        if label in self.aspects and noun not in self.dishes and (typed not in self.themes or adjective):
            return Subject(label, word=adjective)
        if typed in self.themes and not (label in themes and typed in themes[label].phrases):
            label = self.themes[typed]
        if label in themes and (typed in themes[label].phrases or not self.scale_of(typed)):
            aspect = themes[label].aspect if themes[label].aspect in self.aspects else ""
            return Subject(aspect, label, noun if self.topics.get(noun) == aspect else "", typed)
        if adjective in self.implies:
            return Subject(self.implies[adjective], word=adjective)
        if FUNCTION_WORDS.union(VERDICTS).issuperset(words) or (
            adjective and not self.is_listed(typed) and not noun
        ):
            return Subject()
        topic = noun or " ".join([*typed.split()[:-1], head or singular(words[-1])])
        return Subject(self.topics.get(noun or head, ""), "", topic, typed)

    def qualified(self, subject: Subject, words: list[str]) -> Subject:
        """A subject with the word for how it is. An aspect keeps only a word that the guide knows."""
        if not (word := base_form(words[-1], "adjective", self.opinions)):
            return (
                replace(subject, word=" ".join(words))
                if subject.is_topic and self.telling(words)
                else subject
            )
        return replace(subject, word=word) if subject or word not in self.implies else self.subject([word])

    def widened(self, subject: Subject) -> list[Subject]:
        """Failing "crispy pork dumplings", there may be something on pork dumplings, or on dumplings."""
        words = subject.typed.split() if subject.is_topic else []
        wider = [self.subject(words[start:]) for start in range(1, len(words))]
        return [each for each in wider if each.is_topic and each.topic.split()[-1] in self.dishes]

    def distinct(self, subjects: list[Subject]) -> list[Subject]:
        merged: dict[str, Subject] = {}
        for subject in subjects:
            key = SYNONYMS.get(subject.key, [subject.key])[0]
            first = merged.setdefault(key, subject)
            merged[key] = replace(first, word=first.word or subject.word)
        return [subject for subject in merged.values() if subject or len(merged) == 1]
