"""Step 1: cut a review into passages and sentences, and keep what is worth parsing."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from rasa_ssa.guide.english.forms import base_form
from rasa_ssa.guide.english.lists import word_list
from rasa_ssa.guide.mining.lexicon import Lexicon, by_first_word

# The passage model learned from texts of about this length.
PASSAGE_CHARACTERS = 240
MAX_SENTENCE_CHARACTERS = 360
MIN_ENGLISH_SHARE = 0.45

_ENGLISH, _FOREIGN = word_list("grammar", "english_words"), word_list("grammar", "foreign_words")
# "Try the pie" is advice, but these forms of the verb only tell what happened.
_ONLY_TELL = frozenset({"tried", "trying", "tries"})
_WORD = re.compile(r"[^\W\d_]+")
_SENTENCE_END = re.compile(
    r"""\n\s*
      | \.(?<!\bMr\.)(?<!\bMrs\.)(?<!\bDr\.)(?<!\bSt\.)(?<!\bvs\.)(?<!\b[A-Za-z]\.)
          \.*["”')]*(?:\s+|(?=[A-Z][a-z]))
      | [!?…][!?.]*["”')]*\s*""",
    re.VERBOSE,
)


class Sentence(NamedTuple):
    """A sentence and its offset in the review."""

    start: int
    text: str

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def span(self) -> tuple[int, int]:
        return self.start, self.end


def split_sentences(text: str) -> Iterator[Sentence]:
    """Sentences; one that runs on and on is cut at a comma or a space."""
    start = 0
    for end in [*(match.end() for match in _SENTENCE_END.finditer(text)), len(text)]:
        while start < end:
            stop, limit = end, start + MAX_SENTENCE_CHARACTERS
            if end > limit:
                stop = text.rfind(", ", start, limit) + 1 or text.rfind(" ", start + 1, limit) + 1 or limit
            piece = text[start:stop]
            if _WORD.search(piece):
                yield Sentence(start + len(piece) - len(piece.lstrip()), piece.strip())
            start = stop


class Filter:
    """Drops other languages, and sentences that have none of the lexicon's opinion words."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._judges = lru_cache(50_000)(lambda word: lexicon.may_judge(lexicon.respelled(word)))
        self._need_a_topic = lexicon.sense_words - lexicon.adjectives - set(lexicon.aspects.implies)
        self._points = lru_cache(50_000)(self._word_points)
        self._long_pointers = by_first_word([*lexicon.aspects.topics, *lexicon.aspects.implies])

    def is_english(self, text: str) -> bool:
        """Dishes are no evidence either way: "pizza" is the same word in most languages."""
        lexicon, words = self._lexicon, _WORD.findall(text.lower())
        english, foreign = (sum(map(known.__contains__, words)) for known in (_ENGLISH, _FOREIGN))
        if english >= 0.15 * len(words) and english > foreign:
            return True
        if foreign > max(english, 1):
            return False
        words = [
            word for word in words if len(word) > 1 and lexicon.topic(word) not in lexicon.aspects.dishes
        ]
        known = sum(
            bool(word in lexicon.common or self._judges(word) or lexicon.topic(word)) for word in words
        )
        return known >= MIN_ENGLISH_SHARE * len(words)

    def has_opinion_word(self, sentence: str) -> bool:
        """Whether the rules could find anything, and so whether to parse."""
        words = _WORD.findall(sentence.lower())
        judging = set(filter(self._judges, words)) - _ONLY_TELL
        # "Cold" and "long" judge nothing without a topic.
        if judging - self._need_a_topic or (judging and any(map(self._lexicon.topic, words))):
            return True
        return _has_term(words, self._lexicon.idioms)

    def points_at_an_aspect(self, sentence: str) -> bool:
        """Whether a sentence has a listed topic, or a word such as "tasty" that needs none."""
        words = _WORD.findall(sentence.lower())
        return any(map(self._points, words)) or _has_term(words, self._long_pointers)

    def _word_points(self, word: str) -> bool:
        word, implies = self._lexicon.respelled(word), self._lexicon.aspects.implies
        implied = base_form(word, "adjective", implies) or base_form(word, "verb", implies)
        return bool(implied or self._lexicon.topic(word))


def _has_term(words: list[str], terms: dict[str, list[list[str]]]) -> bool:
    return any(
        words[index : index + len(term)] == term
        for index, word in enumerate(words)
        for term in terms.get(word, ())
    )


def passages(text: str) -> Iterator[list[Sentence]]:
    """Runs of neighbouring sentences, each short enough for the passage model."""
    passage: list[Sentence] = []
    for sentence in split_sentences(text):
        if passage and sentence.end - passage[0].start > PASSAGE_CHARACTERS:
            yield passage
            passage = []
        passage.append(sentence)
    if passage:
        yield passage
