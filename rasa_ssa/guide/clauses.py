"""The learned backing for the rules: a small encoder's verdict on each aspect, and the clause it rests on."""

from __future__ import annotations

import json
import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from rasa_ssa.guide.aspects import DATA
from rasa_ssa.guide.english import base_form
from rasa_ssa.guide.filter import Sentence
from rasa_ssa.guide.lexicon import Lexicon

BUNDLED_MODEL = DATA / "passages"
# A verdict with less chance than this of any opinion is not kept.
MIN_PRESENCE = 0.02
_MIN_CLAUSE_WORDS, _MAX_CLAUSE_WORDS = 3, 12
_CLAUSE_END = re.compile(r"[,;:()]| [-–—]+ |\.{2,}|(?= (?:but|although|though|however|while|whereas|yet) )")
_LOOSE_ENDS = re.compile(r"^\W*(?:(?:and|but|although|though|however|while|yet|so) )?|[^\w%]+$", re.I)


class Verdict(NamedTuple):
    """How likely a passage is to blame or praise an aspect, and where. Offsets are into the review."""

    aspect: str
    negative: float
    positive: float
    text: str
    topic: str
    clause_span: tuple[int, int]
    sentence_span: tuple[int, int]


class PassageModel:
    """Reads one passage a call, so that no other text can move a score."""

    def __init__(self, lexicon: Lexicon, folder: Path = BUNDLED_MODEL) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # mining runs one process a core
        self._session = onnxruntime.InferenceSession(str(folder / "model.onnx"), options)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._lexicon = lexicon
        self.aspects: list[str] = json.loads((folder / "config.json").read_text(encoding="utf-8"))["aspects"]

    def read(self, review: str, passage: list[Sentence]) -> list[Verdict]:
        start = passage[0].start
        encoding = self._tokenizer.encode(review[start : passage[-1].end])
        logits, attention = self._session.run(None, {"ids": np.array([encoding.ids], dtype=np.int64)})
        odds = np.exp(logits[0] - logits[0].max(1, keepdims=True))  # [aspects, absent | negative | positive]
        chances = (odds / odds.sum(1, keepdims=True)).tolist()
        present = [
            index for index, row in enumerate(chances[: len(self.aspects)]) if 1 - row[0] >= MIN_PRESENCE
        ]
        if not present or len(encoding.ids) < 3:
            return []

        clauses = [(span, sentence) for sentence in passage for span in _clauses(sentence)]
        offsets = np.array(encoding.offsets[1:-1])[:, 0] + start
        weights = attention[0, 1:-1]
        owners = np.searchsorted([span[0] for span, _ in clauses], offsets, side="right") - 1
        best = ((owners == np.arange(len(clauses))[:, None]) @ weights).argmax(0).tolist()
        verdicts = []
        for index in present:
            (first, last), sentence = clauses[best[index]]
            focus = int(offsets[(weights[:, index] * (owners == best[index])).argmax()])
            text = _shortened(review[first:last], focus - first)
            aspect, (_, negative, positive) = self.aspects[index], chances[index]
            topic = self._topic(text, aspect)
            where = (sentence.start, sentence.end)
            verdicts.append(
                Verdict(aspect, round(negative, 3), round(positive, 3), text, topic, (first, last), where)
            )
        return verdicts

    def _topic(self, clause: str, aspect: str) -> str:
        """The clause's dish, if it names just one."""
        dishes = self._lexicon.aspects.dishes
        named = {base_form(word, "noun", dishes) for word in re.findall(r"\w+", clause)}
        found = [dish for dish in named if dish and dishes[dish] == aspect]
        return found[0] if len(found) == 1 else ""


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
    return _LOOSE_ENDS.sub("", " ".join(words[first : first + _MAX_CLAUSE_WORDS])).lower()
