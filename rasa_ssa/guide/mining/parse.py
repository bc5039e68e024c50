"""Dependency parses from spaCy's small English model, as plain objects that are quick to walk."""

from __future__ import annotations

import asyncio
import importlib.util
import logging
import tempfile
from collections.abc import Iterator, Sequence
from functools import lru_cache
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from rasa_ssa.common.errors import SsaError
from rasa_ssa.guide.mining.token_encoder import Encoder

logger = logging.getLogger(__name__)

MODEL = "en_core_web_sm"
MODEL_VERSION = "3.8.0"
_BATCH_SENTENCES = 96
_CACHED_WORDS = 100_000
_FETCH_SECONDS = 300


class Word:
    """A token. `text` is spaCy's norm: lower case, with "n't" as "not". A root is its own head."""

    __slots__ = ("children", "dep", "end", "head", "index", "start", "tag", "text")

    def __init__(self, index: int, text: str, tag: str, dep: str, start: int, end: int) -> None:
        self.index, self.text, self.tag, self.dep, self.start, self.end = index, text, tag, dep, start, end
        self.head = self
        self.children: list[Word] = []

    def child(self, *deps: str) -> Word | None:
        """The first child with one of these relations."""
        for child in self.children:
            if child.dep in deps:
                return child
        return None

    @property
    def is_noun(self) -> bool:
        return self.tag.startswith("NN")

    @property
    def is_verb(self) -> bool:
        return self.tag.startswith("VB")


def find_model() -> str:
    """What to give `spacy.load`: the installed model, or else a copy fetched once from conda-forge."""
    if importlib.util.find_spec(MODEL):
        return MODEL
    folder = user_cache_path("rasa-ssa") / f"{MODEL}-{MODEL_VERSION}"
    if not folder.is_dir():
        logger.warning("Fetching spaCy's English model (13 MB) into %s. This happens once.", folder)
        try:
            # On its own thread, because the caller's may already run an event loop, as Jupyter's does.
            with ThreadPool(1) as pool:
                pool.apply(asyncio.run, [asyncio.wait_for(_fetch(folder), _FETCH_SECONDS)])
        except Exception as error:  # rattler's network errors share no narrower base class
            if not folder.is_dir():  # another process may have got there first
                raise SsaError(
                    f"Could not fetch spaCy's English model ({str(error) or 'timed out'}). Try again online, "
                    f"run `python -m spacy download {MODEL}`, or copy {folder} from a machine that has it."
                ) from error
    return str(folder)


async def _fetch(folder: Path) -> None:
    from rattler import Client, Gateway
    from rattler.package_streaming import download_and_extract

    spec = f"spacy-model-{MODEL} =={MODEL_VERSION}"
    [[record, *_]] = await Gateway().query(["conda-forge"], ["noarch"], [spec], recursive=False)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        await download_and_extract(Client(), record.url, Path(scratch), record.sha256)
        Path(scratch, "site-packages", MODEL, folder.name).rename(folder)


class Parser:
    """Tags and parses sentences. Entities, lemmas and coarse tags, half of spaCy's time, are left out."""

    def __init__(self) -> None:
        import spacy
        from thinc.api import NumpyOps

        model = find_model()
        try:
            self._nlp: Any = spacy.load(model, exclude=["ner", "lemmatizer", "attribute_ruler", "senter"])
        except (OSError, ValueError, EOFError) as error:
            raise SsaError(
                f"spaCy's model {model} is damaged. Remove it, and it is fetched again."
            ) from error
        self._nlp.tokenizer.max_cache_size = _CACHED_WORDS
        # NumPy's matrix product is faster than the one that thinc brings.
        ops = NumpyOps(use_blis=False)
        for _, component in self._nlp.pipeline:
            for layer in component.model.walk():
                layer.ops = ops
        self._encoder = Encoder(self._nlp.get_pipe("tok2vec").model)
        self._string = lru_cache(50_000)(self._nlp.vocab.strings.__getitem__)
        tagger = self._nlp.get_pipe("tagger")
        self._tags, self._tagger = tagger.labels, tagger.model.get_ref("softmax")

    def _docs(self, sentences: Sequence[str]) -> Iterator[tuple[Any, Iterator[int]]]:
        """Each parsed doc, and an iterator whose next items are its tags. The tagger is a single matrix."""
        parser = self._nlp.get_pipe("parser")
        for start in range(0, len(sentences), _BATCH_SENTENCES):
            docs = [self._nlp.tokenizer(sentence) for sentence in sentences[start : start + _BATCH_SENTENCES]]
            vectors = self._encoder.annotate(docs)
            scores = vectors @ self._tagger.get_param("W").T + self._tagger.get_param("b")
            tags = iter(scores.argmax(1).tolist())
            # `parser.predict` runs this loop in C, with a matrix product that is slower than NumPy's.
            unfinished = states = parser.moves.init_batch(docs)
            network = parser.model.predict(docs)
            while unfinished:
                unfinished = parser.transition_states(unfinished, network.predict(unfinished))
            parser.set_annotations(docs, states)
            yield from ((doc, tags) for doc in docs)

    def parse(self, sentences: Sequence[str]) -> Iterator[list[Word]]:
        """The words of each sentence, with offsets into it."""
        string = self._string
        for doc, tags in self._docs(sentences):
            rows = doc.to_array(["NORM", "DEP", "IDX", "LENGTH"]).tolist()
            words = [
                Word(index, string(norm), self._tags[next(tags)], string(dep), start, start + length)
                for index, (norm, dep, start, length) in enumerate(rows)
            ]
            for word, offset in zip(words, doc.to_array("HEAD").astype("int64").tolist(), strict=True):
                if offset:
                    word.head = words[word.index + offset]
                    word.head.children.append(word)
            yield words
