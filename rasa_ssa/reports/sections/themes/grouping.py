"""Groups messages by meaning, and finds the words that set each group apart."""

from __future__ import annotations

import json
import math
import re
from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import files

import numpy as np
from scipy.cluster import hierarchy

from rasa_ssa.dialogues import CUSTOMER
from rasa_ssa.satisfaction import Model
from rasa_ssa.satisfaction.inputs import segmented
from rasa_ssa.satisfaction.model import Encoded

# The mean cosine between the messages of a group is at least this.
_ALIKE = 0.15
_WORD_WEIGHT = 0.85
_MOST_WORDS = 2000
_LENGTH_PENALTY = 10.0  # or among a few messages, one long theme would be taken for an effect of length
_MOST_KEYWORDS = 4
# A keyword is in this share of a group's messages, and this many times as common there as elsewhere.
_KEYWORD_SHARE, _KEYWORD_LIFT = 0.2, 4
# A group of this many wordings that have no word in common is made of leftovers, such as names and typos.
_FEWEST_WITH_SHARED_WORDS = 5
_MASK = re.compile(r"\[\w+\]")
_WORD = re.compile(r"[^\W\d_]{2,}(?:'[^\W\d_]+)?")


class Grouping:
    """Groups that are learned from a sample of messages, and that any other message can then join.

    A message's vector has two parts: the model's, which is alike across wordings and languages, and TF-IDF,
    which knows a company's own terms.

    Args:
        model: Its lower layers give the first part.
        sample: Distinct messages.
        ordinary: Other messages from the same chats. What all of them have in common is no theme.
    """

    def __init__(self, model: Model, sample: Sequence[str], ordinary: Sequence[str]) -> None:
        self._model = model
        read = {text: turn.vector for text in (*sample, *ordinary) if (turn := self._read(text))}
        self._words = Counter(word for text in read for word in topic_words(text))
        self._texts = len(read)
        shared = (word for word, count in self._words.most_common(_MOST_WORDS) if count > 1)
        self._columns = {word: column for column, word in enumerate(shared)}
        if read:
            # The model's vectors also tell long texts from short ones, which is no theme either.
            lengths = np.array([*map(_length, read)])
            penalty = np.diag([0, _LENGTH_PENALTY, _LENGTH_PENALTY])
            self._usual = np.linalg.solve(lengths.T @ lengths + penalty, lengths.T @ [*read.values()])
        texts = [text for text in sample if text in read]
        vectors = np.array([self._vector(text, read[text]) for text in texts])
        labels, means = _clusters(vectors), []
        self._members: list[list[str]] = []
        self._places: dict[str, tuple[int, float] | None] = dict.fromkeys(texts)
        for rows in (np.flatnonzero(labels == label) for label in np.unique(labels)):
            members = [texts[row] for row in rows]
            if len(members) < _FEWEST_WITH_SHARED_WORDS or _shared_words(members):
                means.append(vectors[rows].mean(0))
                for text, typical in zip(members, vectors[rows] @ means[-1], strict=True):
                    self._places[text] = len(self._members), float(typical)
                self._members.append(members)
        self._means = np.array(means)

    def place(self, text: str) -> tuple[int, float] | None:
        """A message's group, and how typical of that group it is. None if it is like no group."""
        if text in self._places:
            return self._places[text]
        if not self._members or not (turn := self._read(text)):
            return None
        likeness = self._means @ self._vector(text, turn.vector)
        return (int(likeness.argmax()), float(likeness.max())) if likeness.max() >= _ALIKE else None

    def keywords(self, group: int) -> list[str]:
        """The words that are common in a group's messages and rare in the others."""
        members, weights = self._members[group], {}
        for word, count in _shared_words(members).items():
            share = count / len(members)
            lift = share * (self._texts - len(members) + 1) / (self._words[word] - count + 1)
            if lift >= _KEYWORD_LIFT:
                weights[word] = share * math.log(lift)
        return sorted(weights, key=lambda word: (-weights[word], word))[:_MOST_KEYWORDS]

    def _read(self, text: str) -> Encoded | None:
        """Without filler words, or all that begin "I don't know how to" would be alike."""
        words = topic_words(text)
        return self._model.read(" ".join(words), CUSTOMER) if words else None

    def _vector(self, text: str, meaning: np.ndarray) -> np.ndarray:
        parts = _unit(meaning - _length(text) @ self._usual), _WORD_WEIGHT * self._tfidf(text)
        return np.concatenate(parts, dtype=np.float32) / math.hypot(1, _WORD_WEIGHT)

    def _tfidf(self, text: str) -> np.ndarray:
        # The last column holds the words that no other message has, so that they dilute the rest.
        squares = np.zeros(len(self._columns) + 1, np.float32)
        for word in topic_words(text):
            rarity = 1 + math.log((1 + self._texts) / (1 + self._words[word]))
            squares[self._columns.get(word, -1)] += rarity**2
        return _unit(np.sqrt(squares))[:-1]


def _shared_words(texts: Sequence[str]) -> dict[str, int]:
    counts = Counter(word for text in texts for word in topic_words(text))
    return {word: count for word, count in counts.items() if count >= max(2, _KEYWORD_SHARE * len(texts))}


def _length(text: str) -> np.ndarray:
    """What the usual vector for a text of this length is fitted on."""
    words = 1 + len(topic_words(text))
    return np.array([1, math.log(words), 4 / words])


def _unit(vector: np.ndarray) -> np.ndarray:
    return vector / max(float(np.linalg.norm(vector)), 1e-9)


def _clusters(vectors: np.ndarray) -> np.ndarray:
    """A number from 0 for each of some unit vectors, by average linkage."""
    if len(vectors) < 2:
        return np.zeros(len(vectors), int)
    distances = 1 - (vectors @ vectors.T)[np.triu_indices(len(vectors), 1)]
    tree = hierarchy.linkage(distances.clip(0), "average")
    numbers: np.ndarray = hierarchy.fcluster(tree, 1 - _ALIKE, "distance") - 1
    return numbers


@lru_cache(maxsize=4096)
def topic_words(text: str) -> list[str]:
    """The distinct words that say what a message is about, in order. "This is useless" has none."""
    words = _WORD.findall(segmented(_MASK.sub(" ", text)).casefold().replace("’", "'"))
    return [word for word in dict.fromkeys(words) if word not in _filler_words()]


@cache
def _filler_words() -> frozenset[str]:
    by_language = json.loads((files(__package__) / "filler_words.json").read_bytes())
    return frozenset(" ".join(by_language.values()).split())
