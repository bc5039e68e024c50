"""The words that mining knows: the bundled tables, joined with one domain's aspects."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from rapidfuzz import process
from rapidfuzz.distance import OSA

from rasa_ssa.guide.aspects import DATA, Aspects
from rasa_ssa.guide.english.forms import base_form

BUNDLED_TABLES = DATA / "lexicon.json"
MIN_RESPELLED_LETTERS = 7
# A word this long that differs from a listed one by a letter is taken for a typo, even if it is common.
SURELY_RESPELLED_LETTERS = 11
_DRAWN_OUT = re.compile(r"([a-z])\1{2,}")


class Lexicon:
    """What the filter and the extractor look words up in. No build changes it.

    Args:
        aspects: The domain.
        tables: What recipes/guide/learn.py writes. By default, the bundled tables.
    """

    def __init__(self, aspects: Aspects, tables: dict[str, Any] | None = None) -> None:
        self.aspects = aspects
        self.tables = tables = tables or json.loads(BUNDLED_TABLES.read_text(encoding="utf-8"))
        self.verbs_of_object = frozenset(tables["verbs_of_object"])
        self.verbs = self.verbs_of_object | frozenset(tables["verbs_of_subject"])
        self.nouns = frozenset(tables["nouns"])
        self.adverbs = frozenset(tables["adverbs"])
        self.common = frozenset(tables["common"])
        self.adjectives = frozenset(tables["scores"]) - self.verbs - self.nouns
        # "Cold" is an opinion when said of soup, but not when said of the weather.
        self.sense_words = frozenset(word for senses in aspects.senses.values() for word in senses)
        self.opinion_words = self.adjectives | self.sense_words
        self.idioms = by_first_word(self.opinion_words)
        self._spellings = defaultdict(list)
        for word in sorted(self.adjectives | self.verbs | self.nouns | set(aspects.topics)):
            if " " not in word:
                self._spellings[word[0]].append(word)
        self.topic = lru_cache(50_000)(self._topic)
        self.may_judge = lru_cache(50_000)(self._may_judge)
        self.respelled = lru_cache(50_000)(self._respelled)
        self.long_topics = by_first_word(aspects.topics)

    def _topic(self, noun: str) -> str | None:
        """The listed topic that a noun is a form of."""
        return base_form(noun, "noun", self.aspects.topics)

    def _respelled(self, word: str) -> str:
        """The listed word that a long, unknown one is a slip for, or else the word itself."""
        if word == "&":
            return "and"
        if _DRAWN_OUT.search(word):  # "sooo goooood"
            shorter = _DRAWN_OUT.sub(r"\1\1", word), _DRAWN_OUT.sub(r"\1", word)
            return next((one for one in shorter if one in self.adverbs or self.may_judge(one)), word)
        is_common = word in self.common and len(word) < SURELY_RESPELLED_LETTERS
        if len(word) < MIN_RESPELLED_LETTERS or is_common or self.may_judge(word) or self.topic(word):
            return word
        near = process.extractOne(word, self._spellings.get(word[0], ()), scorer=OSA.distance, score_cutoff=1)
        return near[0] if near else word

    def _may_judge(self, word: str) -> bool:
        """Whether a word, in some reading, carries an opinion."""
        return bool(
            base_form(word, "adjective", self.opinion_words)
            or base_form(word, "verb", self.verbs)
            or base_form(word, "noun", self.nouns)
        )


def by_first_word(entries: Iterable[str]) -> dict[str, list[list[str]]]:
    """Terms of several words, longest first."""
    index = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: (-len(entry), entry)):
        if " " in entry:
            index[entry.split()[0]].append(entry.split())
    return dict(index)
