"""The learned reader: a small encoder that gives a question's kind, and each word's part in it."""

from __future__ import annotations

import json
import re
from functools import cache
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from rasa_ssa.common.inference import inference_session
from rasa_ssa.guide.aspects import DATA
from rasa_ssa.guide.english.forms import folded_words

BUNDLED_READER = DATA / "reader"
MAX_QUESTION_CHARACTERS = 300
# Stands for a restaurant whose name has been recognised, so that the name's words cannot mislead.
KNOWN_NAME = "#"
ROLES = OTHER, NAME, WHERE, SUBJECT, QUALITY, UNWANTED = (
    "other", "name", "where", "subject", "quality", "unwanted",
)  # fmt: skip
# The meaning of a subject that is no aspect or theme: a dish, a cuisine or any other thing.
TOPIC = "topic"


class Word(NamedTuple):
    """A word as folded for matching and as typed. A pause in the question is the word ","."""

    text: str
    typed: str


class Span(NamedTuple):
    """Words `start` to `end` have one role. `is_bad` is for the bad side of a subject: "noisy", "rude"."""

    start: int
    end: int
    role: str
    meaning: str
    confidence: float
    is_bad: bool


class Reading(NamedTuple):
    """`kinds` has each kind's probability, and `name_chances` each word's of being part of a name."""

    kinds: dict[str, float]
    spans: list[Span]
    name_chances: list[float]


def split_words(question: str) -> list[Word]:
    pieces = re.findall(r"(?:[^\W_]|[\u0300-\u036f'’`´])+|&|[,;:?!]+|\.+(?=\s)", question)
    return [
        Word(text, typed)
        for typed in pieces
        for text in ([","] if typed[0] in ",;:?!." else folded_words(typed))
    ]


def _softmax(logits: np.ndarray) -> np.ndarray:
    odds = np.exp(logits - logits.max(-1, keepdims=True))
    return odds / odds.sum(-1, keepdims=True)


class ReaderModel:
    def __init__(self) -> None:
        self._session = inference_session(BUNDLED_READER / "model.onnx")
        self._tokenizer = Tokenizer.from_file(str(BUNDLED_READER / "tokenizer.json"))
        config = json.loads((BUNDLED_READER / "config.json").read_text(encoding="utf-8"))
        self.kinds, self.meanings = config["kinds"], config["meanings"]

    def read(self, words: list[str]) -> Reading:
        encoding = self._tokenizer.encode(words, is_pretokenized=True)
        outputs = self._session.run(None, {"ids": np.array([encoding.ids], dtype=np.int64)})
        # A word is judged at its first token. One that was cut off has the first token of all, and no role.
        firsts = [(encoding.word_to_tokens(index) or (0,))[0] for index in range(len(words))]
        roles, meanings, flags = (output[0, firsts] for output in outputs[1:])
        roles, (begins, is_bad) = _softmax(roles), flags.T
        runs: list[list[int]] = []
        best = roles.argmax(1)
        for index, role in enumerate(best):
            if index and role == best[index - 1] and begins[index] < 0:
                runs[-1].append(index)
            else:
                runs.append([index])
        spans = []
        for run in runs:
            if (role := ROLES[best[run[0]]]) != OTHER and firsts[run[0]]:
                chances = _softmax(meanings[run].mean(0))
                meaning, confidence = self.meanings[chances.argmax()], float(chances.max())
                spans.append(
                    Span(run[0], run[-1] + 1, role, meaning, confidence, bool(is_bad[run].sum() > 0))
                )
        kinds = dict(zip(self.kinds, _softmax(outputs[0][0]).tolist(), strict=True))
        return Reading(kinds, spans, roles[:, ROLES.index(NAME)].tolist())


@cache
def bundled_reader() -> ReaderModel:
    return ReaderModel()
