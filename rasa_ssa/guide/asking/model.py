"""The learned reader: a small encoder that gives a question's kind, and a label for each of its words."""

from __future__ import annotations

import json
import re
from functools import cache
from itertools import groupby
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from rasa_ssa.common.inference import inference_session
from rasa_ssa.guide.aspects import DATA
from rasa_ssa.guide.english.forms import folded_words

BUNDLED_READER = DATA / "reader"
# Stands for a restaurant whose name has been recognised, so that the name's words cannot mislead.
KNOWN_NAME = "#"
# The first word that the reader sees says what the last answer was about.
AFTER = {"": "=", "place": "@", "search": "*", "compare": "%"}
# The labels, beside the aspects and themes. A topic is a dish, a cuisine or any other thing.
PLAIN, NAME, WHERE, QUALITY, TOPIC = "plain", "name", "where", "quality", "topic"
POSITIONS = {"first": 0, "second": 1, "third": 2, "fourth": 3, "fifth": 4, "last": -1}
OTHER, ALL, REST = "other", "all", "rest"
POINTERS = (*POSITIONS, OTHER, ALL, REST)
# A label that no word was given still counts if the question as a whole has it with this probability.
_POSSIBLE = 0.3


class Word(NamedTuple):
    """A word as folded for matching and as typed. A pause in the question is the word ","."""

    text: str
    typed: str


class Span(NamedTuple):
    """Words `start` to `end` have one label. `is_unwanted` is for what the diner rules out."""

    start: int
    end: int
    label: str
    confidence: float
    is_unwanted: bool


class Reading(NamedTuple):
    """Probabilities, and the labelled words.

    Attributes:
        kinds: Of each kind of question.
        continues: That the subject or the wishes of the last question still apply.
        is_bad: That it asks about the bad side: "noisy", "rude".
        has_no_subject: That it names no subject, as "is it any good?" does not.
        name_chances: That each word is part of a restaurant's name.
    """

    kinds: dict[str, float]
    continues: float
    is_bad: float
    has_no_subject: float
    name_chances: list[float]
    spans: list[Span]


def split_words(question: str) -> list[Word]:
    pieces = re.findall(r"(?:[^\W_]|[\u0300-\u036f'’`´])+|&|[,;:?!]+|\.+(?=\s)", question)
    return [
        Word(text, typed)
        for typed in pieces
        for text in ([","] if typed[0] in ",;:?!." else folded_words(typed))
    ]


class ReaderModel:
    """`words` are those that its training questions use, the commonest first."""

    def __init__(self) -> None:
        self._session = inference_session(BUNDLED_READER / "model.onnx")
        self._tokenizer = Tokenizer.from_file(str(BUNDLED_READER / "tokenizer.json"))
        config = json.loads((BUNDLED_READER / "config.json").read_text(encoding="utf-8"))
        self.kinds, self.labels = config["kinds"], config["labels"]
        self.words = dict.fromkeys(config["words"].split())

    def knows(self, word: str) -> bool:
        return word in self.words or self._tokenizer.token_to_id(word) is not None

    def read(self, words: list[str], after: str = "") -> Reading:
        """`after` is a key of AFTER."""
        encoding = self._tokenizer.encode([AFTER[after], *words], is_pretokenized=True)
        outputs = self._session.run(None, {"ids": np.array([encoding.ids], dtype=np.int64)})
        kinds, flags, present, labels, unwanted = (output[0] for output in outputs)
        # A word is judged at its first token. One that was cut off gets the token before all words.
        firsts = [(encoding.word_to_tokens(index + 1) or (1,))[0] for index in range(len(words))]
        continues, is_bad, has_no_subject = flags.tolist()
        return Reading(
            dict(zip(self.kinds, kinds.tolist(), strict=True)),
            continues,
            is_bad,
            has_no_subject,
            labels[firsts, self.labels.index(NAME)].tolist(),
            self._spans(present, labels[firsts], unwanted[firsts]) if words else [],
        )

    def _spans(self, present: np.ndarray, chances: np.ndarray, unwanted: np.ndarray) -> list[Span]:
        """Confidence is the mean of two opinions: that a word has the label, and that the question has."""
        # An idiom's words can each look plain, though the question as a whole is clear.
        best = np.where(chances[:, 0] < 0.5, 1 + (chances * (1 + present))[:, 1:].argmax(1), 0)
        for label in np.flatnonzero(present > _POSSIBLE):
            if label not in best and not best[word := chances[:, label].argmax()]:
                best[word] = label
        spans = []
        for label, group in groupby(range(len(best)), best.__getitem__):
            run = list(group)
            if label:
                confidence = float(chances[run, label].max() + present[label]) / 2
                is_unwanted = bool(unwanted[run].mean() > 0.5)
                spans.append(Span(run[0], run[-1] + 1, self.labels[label], confidence, is_unwanted))
        return spans


@cache
def bundled_reader() -> ReaderModel:
    return ReaderModel()
