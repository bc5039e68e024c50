"""Run the filter, the parser, the extractor and the passage model over reviews, on any executor."""

from __future__ import annotations

import gc
import json
import threading
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future
from dataclasses import asdict
from functools import lru_cache
from typing import NamedTuple, TypeVar

from rasa_ssa.guide.aspects import Aspects
from rasa_ssa.guide.mining.extract import Extractor
from rasa_ssa.guide.mining.filter import Filter, Sentence, passages
from rasa_ssa.guide.mining.lexicon import Lexicon
from rasa_ssa.guide.mining.parse import Parser
from rasa_ssa.guide.mining.passage_model import PassageModel, Verdict
from rasa_ssa.guide.mining.phrase import Phrase

Key = TypeVar("Key")

BATCH_CHARACTERS = 40_000
# Enough to keep a large cluster busy, and few enough to keep memory flat.
BATCHES_IN_FLIGHT = 128


class Passage(NamedTuple):
    """What was found in a few neighbouring sentences. `verdicts` is None if no model read them."""

    phrases: list[Phrase]
    verdicts: list[Verdict] | None


def decode(mined: str) -> list[Passage] | None:
    """The passages in one of `mine`'s results, or None for a review that is not in English."""
    found = json.loads(mined)
    return found and [
        Passage([Phrase(*p) for p in phrases], verdicts and [Verdict(*v) for v in verdicts])
        for phrases, verdicts in found
    ]


class Miner:
    """Turns texts into unscored phrases. A text's result depends on no other text."""

    def __init__(
        self, lexicon: Lexicon, *, use_model: bool = True, extractor: type[Extractor] = Extractor
    ) -> None:
        self._lexicon, self._extractor = lexicon, extractor
        self._filter = Filter(lexicon)
        self._parser = Parser()
        self._model = PassageModel(lexicon) if use_model else None
        self._model_knows_domain = self._model and set(lexicon.aspects.names) <= set(self._model.aspects)

    def mine(self, texts: Sequence[str]) -> list[list[Passage] | None]:
        """The passages of each text, or None for one that is not in English."""
        cut = [list(passages(text)) if self._filter.is_english(text) else None for text in texts]
        to_read = [(text, run) for text, runs in zip(texts, cut, strict=True) for run in runs or ()]
        verdicts = iter(self._model.read(to_read) if self._model else ())
        results: list[list[Passage] | None] = []
        to_parse = []
        for runs in cut:
            figures = self._extractor.without_parse([s for run in runs or () for s in run], self._lexicon)
            found = []
            for sentences in runs or ():
                own = [p for p in figures if sentences[0].start <= p.sentence_span[0] < sentences[-1].end]
                passage = Passage(own, next(verdicts, None))
                to_parse += [(s, passage) for s in sentences if self._is_worth_parsing(s, passage.verdicts)]
                found.append(passage)
            results.append(None if runs is None else found)
        parses = list(self._parser.parse([sentence.text for sentence, _ in to_parse]))
        for (sentence, passage), words in zip(to_parse, parses, strict=True):
            for word in words:
                word.text = self._lexicon.respelled(word.text)
            passage.phrases.extend(self._extractor(sentence, words, self._lexicon).phrases())
        return results

    def _is_worth_parsing(self, sentence: Sentence, verdicts: list[Verdict] | None) -> bool:
        """Whether a sentence could give an opinion with an aspect. "We had a great time" could not."""
        own = [verdict for verdict in verdicts or () if verdict.sentence_span[0] == sentence.start]
        if any(verdict.is_named and verdict.is_likely for verdict in own):
            return True
        if not self._filter.has_opinion_word(sentence.text):
            return False
        is_judged = any(verdict.negative + verdict.positive > 0.5 for verdict in own)
        return is_judged or not self._model_knows_domain or self._filter.points_at_an_aspect(sentence.text)


# Dask runs tasks on threads, and a spaCy pipeline is not safe to share between them.
_one_at_a_time = threading.Lock()


@lru_cache(maxsize=2)
def _miner(aspects: str, use_model: bool) -> Miner:
    return Miner(Lexicon(Aspects(**json.loads(aspects))), use_model=use_model)


def _mine_batch(aspects: str, use_model: bool, texts: list[str]) -> list[str]:
    with _one_at_a_time:
        mined = [json.dumps(found, separators=(",", ":")) for found in _miner(aspects, use_model).mine(texts)]
    gc.collect(1)  # parses are cycles that hold large arrays, and a worker seldom collects by itself
    return mined


def _batches(items: Iterable[tuple[Key, str]]) -> Iterator[tuple[list[Key], list[str]]]:
    keys, texts, size = [], [], 0
    for key, text in items:
        keys.append(key)
        texts.append(text)
        size += len(text) + 20
        if size >= BATCH_CHARACTERS:
            yield keys, texts
            keys, texts, size = [], [], 0
    if keys:
        yield keys, texts


def mine(
    items: Iterable[tuple[Key, str]], aspects: Aspects, *, use_model: bool, executor: Executor | None = None
) -> Iterator[tuple[Key, str]]:
    """Mine (key, text) pairs, in order, into (key, JSON for `decode`). With no executor, in this process."""
    settings = json.dumps(asdict(aspects)), use_model
    pending: deque[tuple[list[Key], Future[list[str]]]] = deque()

    def oldest() -> Iterator[tuple[Key, str]]:
        keys, future = pending.popleft()
        return zip(keys, future.result(), strict=True)

    try:
        for keys, texts in _batches(items):
            if executor is None:
                yield from zip(keys, _mine_batch(*settings, texts), strict=True)
                continue
            pending.append((keys, executor.submit(_mine_batch, *settings, texts)))
            while pending and (len(pending) >= BATCHES_IN_FLIGHT or pending[0][1].done()):
                yield from oldest()
        while pending:
            yield from oldest()
    finally:
        for _, future in pending:
            future.cancel()
