"""The guide as Python users and the adapters see it. Mining is imported only when it is asked for."""

from __future__ import annotations

import logging
import threading
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rasa_ssa.common.errors import SsaError
from rasa_ssa.guide.asking.answer import Answer, Answerer
from rasa_ssa.guide.asking.wording import Wording
from rasa_ssa.guide.store import Restaurant, Store, file_identity, readable

if TYPE_CHECKING:
    from concurrent.futures import Executor

logger = logging.getLogger(__name__)


class Guide:
    """Answers questions from a guide database, and moves to a new build as soon as there is one.

    One instance can be shared between threads. See docs/guide.md.

    Raises:
        SsaError: The file is missing, damaged or from a newer version.
    """

    def __init__(self, path: Path | str, *, wording: Wording | None = None) -> None:
        self.path, self._wording = Path(path), wording or Wording()
        self._lock = threading.Lock()
        self._store, self._answerer = self._open()

    def _open(self) -> tuple[Store, Answerer]:
        with readable(self.path):
            store = Store(self.path)
        return store, Answerer(store, self._wording)

    def _refresh(self) -> None:
        identity = file_identity(self.path)
        if identity not in (None, self._store.identity):
            old = self._store
            try:
                self._store, self._answerer = self._open()
                old.close()
            except SsaError as error:
                old.identity = identity
                logger.warning("Still answering from the previous guide. %s", error)

    @property
    def aspects(self) -> list[str]:
        """The aspects that this guide was built with."""
        return list(self._store.vocabulary["aspects"])

    def ask(
        self, question: str, context: dict[str, Any] | None = None, *, choice: str | None = None
    ) -> Answer:
        """Answer a question.

        Args:
            question: As the user typed it.
            context: The previous answer's, so that "and the service?" makes sense.
            choice: The key of one of the previous answer's choices or suggestions, in place of a question.
        """
        with self._lock, readable(self.path):
            self._refresh()
            return self._answerer.answer(question, context, choice)

    def restaurants_in(self, text: str) -> dict[str, list[str]]:
        """The known restaurants that any sentence names: the words as typed, and the labels that they fit."""
        with self._lock, readable(self.path):
            self._refresh()
            return self._answerer.restaurants_in(text)

    def show(self, restaurant: str | None = None) -> Iterator[dict[str, Any]]:
        """The scores of every restaurant, or of those that a name fits, as in `guide show --json`."""
        with self._lock, readable(self.path):
            self._refresh()
            chosen = (
                self._answerer.named(restaurant) if restaurant else list(self._store.restaurants.values())
            )
        return map(self._scores, chosen)

    def _scores(self, restaurant: Restaurant) -> dict[str, Any]:
        with self._lock, readable(self.path):
            found = self._store.aspects(restaurant.id)
        aspects = {s.subject: {"score": s.score, "mentions": s.mentions, "phrases": s.phrases} for s in found}
        return {"restaurant": restaurant.label, "reviews": restaurant.reviews, "aspects": aspects}

    @classmethod
    def build(
        cls,
        files: Iterable[Path | str],
        path: Path | str,
        *,
        aspects: Path | str | None = None,
        rules_only: bool = False,
        executor: Executor | None = None,
        **options: Any,
    ) -> Guide:
        """Add the files' new reviews to the guide at `path`, and open it.

        Args:
            files: Exports of reviews.
            path: The database, which need not exist.
            aspects: A file of aspects for another domain. The database remembers it.
            rules_only: Leave out the passage model: faster, and finds less.
            executor: Where to mine. By default, in this process.
            **options: Fields of `rasa_ssa.guide.importing.reviews.ImportOptions`.
        """
        from rasa_ssa.guide.aspects import Aspects
        from rasa_ssa.guide.build import build
        from rasa_ssa.guide.importing.reviews import ImportOptions, Source

        sources = [Source(Path(file), ImportOptions(**options)) for file in files]
        domain = Aspects.load(aspects) if aspects else None
        build(sources, Path(path), aspects=domain, use_model=not rules_only, executor=executor)
        return cls(path)

    @staticmethod
    def analyze(
        texts: Iterable[str],
        *,
        aspects: Path | str | None = None,
        rules_only: bool = False,
        executor: Executor | None = None,
    ) -> Iterator[dict[str, Any]]:
        """Each text's phrases and aspect scores, by the bundled tables, as in `guide analyze --json`."""
        from rasa_ssa.guide.aspects import Aspects
        from rasa_ssa.guide.mining.lexicon import Lexicon
        from rasa_ssa.guide.mining.mine import decode, mine
        from rasa_ssa.guide.scoring.opinions import Judge

        domain = Aspects.load(aspects)
        judge = Judge.bundled(Lexicon(domain))
        for _, mined in mine(enumerate(texts), domain, use_model=not rules_only, executor=executor):
            passages = decode(mined)
            opinions, scores = judge.analyze(passages or [])
            phrases = [{"text": o.text, "aspect": o.aspect, "score": o.score} for o in opinions]
            yield {"phrases": phrases, "aspects": scores} | (
                {"skipped": "not English"} if passages is None else {}
            )
