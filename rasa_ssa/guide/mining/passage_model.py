"""The learned backing for the rules: a small encoder's verdict on each aspect, and the clause it rests on."""

from __future__ import annotations

import json
import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from rasa_ssa.common.inference import inference_session
from rasa_ssa.guide.aspects import DATA
from rasa_ssa.guide.english.lists import word_list
from rasa_ssa.guide.mining.filter import Sentence
from rasa_ssa.guide.mining.lexicon import Lexicon
from rasa_ssa.guide.mining.waits import tells_of_preparation

BUNDLED_MODEL = DATA / "passages"
# A verdict with less chance than this of any opinion is not kept.
MIN_PRESENCE = 0.02
_MIN_CLAUSE_WORDS, _MAX_CLAUSE_WORDS = 3, 14
_BETWEEN_SPACES = re.compile(r"[^ \n]+")
_LETTERS = re.compile("[A-Za-z]+")
_SET_IDIOMS = "|".join(sorted(word_list("grammar", "set_idioms"))).replace(" ", "[ -]")
# Google Maps adds such lines to a review.
_FORM_FACTS = (
    r"(?:(?:Price per person|Meal type|Order type|Group size|Seating type)\W[^\n|]{1,20}"
    r"|Service\W+(?:Dine in|Take out|Takeaway|Delivery))(?=$|\n| ?\|)"
)
_UNREAD = re.compile(rf"\b(?:(?i:{_SET_IDIOMS})|{_FORM_FACTS})")
_CONTRASTS = "|".join(sorted(word_list("grammar", "contrasts")))
_CLAUSE_END = re.compile(rf"[,;:()]| [-–—]+ |\.{{2,}}|(?= (?:{_CONTRASTS}|and (?:the|we|they|our|it|I)) )")
# A clause without its leading conjunction, and without punctuation at either end.
_TRIMMED = re.compile(rf"[^\w$£€]*(?:(?:and|so|{_CONTRASTS}) )?(.*[\w%])?")


class Verdict(NamedTuple):
    """How likely a passage is to blame or praise an aspect, and where. Offsets are into the review."""

    aspect: str
    negative: float
    positive: float
    is_named: bool
    text: str
    topic: str
    clause_span: tuple[int, int]
    sentence_span: tuple[int, int]
    # The chances that the passage as a whole is blame, and that it is praise.
    tone: tuple[float, float]

    @property
    def is_likely(self) -> bool:
        return self.negative + self.positive > 0.9


class _Input(NamedTuple):
    """A passage as the model sees it. `offsets` are its tokens' in the review."""

    text: str
    ids: np.ndarray
    offsets: list[int]


class PassageModel:
    """Runs its graph on one passage at a time, so that no other text can move a score."""

    def __init__(self, lexicon: Lexicon, folder: Path = BUNDLED_MODEL) -> None:
        self._session = inference_session(folder / "model.onnx")
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._ends = self._tokenizer.encode("").ids
        self._most_pieces = self._tokenizer.truncation["max_length"] - len(self._ends)
        self._pieces = lru_cache(50_000)(self._word_pieces)
        self._lexicon = lexicon
        self._aspects_with_dishes = set(lexicon.aspects.dishes.values())
        self.aspects: list[str] = json.loads((folder / "config.json").read_text(encoding="utf-8"))["aspects"]

    def _word_pieces(self, word: str) -> list[tuple[int, int]]:
        """The id and offset of each token. No token crosses a space, so a word is tokenised only once."""
        # The model takes a misspelt word, such as "impecable", for blame.
        spelt = _LETTERS.sub(lambda letters: self._lexicon.respelled(letters[0].lower()), word)
        encoding = self._tokenizer.encode(spelt, add_special_tokens=False)
        return [
            (piece, min(first, len(word) - 1))
            for piece, (first, _) in zip(encoding.ids, encoding.offsets, strict=True)
        ]

    def read(self, passages: Sequence[tuple[str, list[Sentence]]]) -> list[list[Verdict]]:
        """The verdicts on each (review, passage).

        The graph's runs follow each other directly, which keeps its weights in the processor's cache.
        """
        inputs = [self._input(*passage) for passage in passages]
        outputs = [self._session.run(None, {"ids": each.ids}) for each in inputs]
        return [
            self._verdicts(*passage, each, *output) if each.offsets else []
            for passage, each, output in zip(passages, inputs, outputs, strict=True)
        ]

    def _input(self, review: str, passage: list[Sentence]) -> _Input:
        start = passage[0].start
        # The model would take "slow cooked" for slow service, and a form's price range for praise.
        text = _UNREAD.sub(lambda found: " " * len(found[0]), review[start : passage[-1].end])
        ids, offsets = [], []
        for word in _BETWEEN_SPACES.finditer(text):
            for piece, offset in self._pieces(word[0]):
                ids.append(piece)
                offsets.append(start + word.start() + offset)
        del ids[self._most_pieces :], offsets[self._most_pieces :]
        return _Input(text, np.array([[self._ends[0], *ids, self._ends[1]]], dtype=np.int64), offsets)

    def _verdicts(
        self, review: str, passage: list[Sentence], read: _Input, logits: np.ndarray, attention: np.ndarray
    ) -> list[Verdict]:
        text, _, offsets = read
        odds = np.exp(logits[0] - logits[0].max(1, keepdims=True))  # [aspects, absent | negative | positive]
        chances = (odds / odds.sum(1, keepdims=True)).tolist()
        present = [
            index for index, row in enumerate(chances[: len(self.aspects)]) if 1 - row[0] >= MIN_PRESENCE
        ]
        if not present:
            return []

        tone = round(chances[-1][1], 3), round(chances[-1][2], 3)  # the last head reads the whole passage
        clauses = [(span, sentence) for sentence in passage for span in _clauses(sentence)]
        bounds = [*(bisect_left(offsets, first) for (first, _), _ in clauses), len(offsets)]
        verdicts, named = [], _named_aspects(text, self._lexicon)
        for index, weights in zip(present, attention[0, 1:-1].T[present].tolist(), strict=True):
            shares = [sum(weights[low:high]) for low, high in pairwise(bounds)]
            best = shares.index(max(shares))
            (first, last), sentence = clauses[best]
            if self.aspects[index] == "service" and tells_of_preparation(review[first:last]):
                continue
            low, high = bounds[best : best + 2]
            focus = offsets[weights.index(max(weights[low:high]), low) if low < high else 0]
            text = _shortened(review[first:last], focus - first)
            aspect, (_, negative, positive) = self.aspects[index], chances[index]
            sides = round(negative, 4), round(positive, 4)
            spans = (first, last), (sentence.start, sentence.end)
            verdicts.append(
                Verdict(aspect, *sides, aspect in named, text, self._topic(text, aspect), *spans, tone)
            )
        return verdicts

    def _topic(self, clause: str, aspect: str) -> str:
        """The clause's dish, if it names just one."""
        dishes = self._lexicon.aspects.dishes
        if aspect not in self._aspects_with_dishes:
            return ""
        named = set(map(self._lexicon.topic, re.findall(r"\w+", clause)))
        found = [dish for dish in named if dish and dishes.get(dish) == aspect]
        return found[0] if len(found) == 1 else ""


def _named_aspects(text: str, lexicon: Lexicon) -> set[str]:
    """The aspects whose words a text uses. An amount of money names the price."""
    words = set(re.findall(r"\w+", re.sub(r"[$£€]", " price ", text.lower())))
    topics = set(map(lexicon.topic, words)) - word_list("grammar", "not_only_price")
    named = {lexicon.aspects.topics[topic] for topic in topics if topic}
    named |= {lexicon.aspects.implies[word] for word in words & lexicon.aspects.implies.keys()}
    could_talk = words & {"conversation", "conversations"} and words & word_list("grammar", "ease_of_talking")
    return named | {"noise"} if could_talk or words & word_list("grammar", "about_hearing") else named


def _clauses(sentence: Sentence) -> list[tuple[int, int]]:
    starts = [0]
    for match in _CLAUSE_END.finditer(sentence.text):
        sides = sentence.text[starts[-1] : match.start()], sentence.text[match.end() :]
        if min(len(side.split()) for side in sides) >= _MIN_CLAUSE_WORDS:
            starts.append(match.end())
    ends = [*starts[1:], len(sentence.text)]
    return [(sentence.start + start, sentence.start + end) for start, end in zip(starts, ends, strict=True)]


def _shortened(clause: str, focus: int) -> str:
    """The clause in lower case or, if it is long, the words around the one at `focus`."""
    words = clause.split()
    middle = len(clause[: max(focus, 0)].split())
    first = max(0, min(middle - _MAX_CLAUSE_WORDS // 2, len(words) - _MAX_CLAUSE_WORDS))
    trimmed = _TRIMMED.match(" ".join(words[first : first + _MAX_CLAUSE_WORDS]).lower())
    kept = (trimmed and trimmed[1]) or ""
    if first:
        kept = f"… {kept}"
    return f"{kept} …" if first + _MAX_CLAUSE_WORDS < len(words) else kept
