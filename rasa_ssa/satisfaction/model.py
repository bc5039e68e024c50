"""A trained model, loaded from its folder and run on ONNX Runtime."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np
from tokenizers import Tokenizer

from rasa_ssa.common.inference import inference_session
from rasa_ssa.dialogues.turns import CUSTOMER, SERVER
from rasa_ssa.satisfaction import folder as files
from rasa_ssa.satisfaction.folder import EARLIER
from rasa_ssa.satisfaction.inputs import (
    CHINESE,
    UNKNOWN,
    chinese_segmenter,
    context_tokens,
    token_ids,
    words_of,
)

_CACHED_TEXTS = 1024  # about 30 MB
_MOST_UNKNOWN_SHARE = 0.4


class Encoded(NamedTuple):
    """One turn, as the encoder reads it by itself."""

    words: str
    vector: np.ndarray
    tokens: Any
    """[1, tokens, width], for the upper layers. None if the encoder has none."""


class Model:
    """The graphs and tokenizer of one model folder. It holds no chat's state: share it between threads."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = Path(folder)
        self.config = files.checked_config(self.folder)
        self.span: int = self.config.network["span"]
        self._tokenizer = Tokenizer.from_buffer((self.folder / files.TOKENIZER).read_bytes())
        self._unknown = self._tokenizer.token_to_id(UNKNOWN)
        if self.config.whole_words and any(map(CHINESE.match, self._tokenizer.get_vocab())):
            chinese_segmenter()  # it takes a second to load, which no customer should wait for
        self._encoder = inference_session(self.folder / files.ENCODER_GRAPH)
        has_upper_layers = files.CUSTOMER_GRAPH in self.config.files
        self._customer = inference_session(self.folder / files.CUSTOMER_GRAPH) if has_upper_layers else None
        self._step = inference_session(self.folder / files.STEP_GRAPH)
        shapes = {graph_input.name: graph_input.shape for graph_input in self._step.get_inputs()}
        self._step_inputs = tuple(shapes)  # the exporter drops those that a network does not use
        self.initial_state = np.zeros(shapes["state"], np.float32)
        self.blank_vector = np.zeros(shapes["servers"][-1], np.float32)
        # Bot texts repeat, and each turn is needed again as the context of the next.
        self.encode = lru_cache(maxsize=_CACHED_TEXTS)(self._encode)
        # So do whole exchanges, such as a "yes" to the bot's usual question.
        self.in_context = lru_cache(maxsize=_CACHED_TEXTS)(self._in_context)

    @classmethod
    def load(cls, folder: str | os.PathLike[str] | None = None) -> Model:
        """Load a model folder, or else the bundled model, which is loaded once.

        Raises:
            SsaError: The folder is missing, damaged, or from a newer release.
        """
        return _bundled() if folder is None else cls(folder)

    @property
    def causal(self) -> bool:
        """False for a model that reads later turns. It can score finished chats only, with `score_turns`."""
        return self.config.clues == EARLIER

    def read(self, text: str, role: str) -> Encoded | None:
        """None for a turn that has no words, or whose script is not one that the model knows."""
        words = words_of(text)
        return self.encode(words, role) if words else None

    def _encode(self, words: str, role: str) -> Encoded | None:
        ids = token_ids(self._tokenizer, self.config, words, role)
        if not ids or (self.config.signals and self._mostly_unknown(ids)):
            return None
        # One text a call, so that no other chat's words can move its numbers.
        vector, *tokens = self._encoder.run(None, {"ids": np.array([ids], np.int64)})
        return Encoded(words, vector[0], tokens[0] if tokens else None)

    def _mostly_unknown(self, ids: list[int]) -> bool:
        # Without the two marks around the text. An unknown word is a space token, then `<unk>`.
        return ids.count(self._unknown) > _MOST_UNKNOWN_SHARE * (len(ids) - 2)

    def _in_context(self, words: str, earlier: tuple[str, ...], replies: tuple[str, ...]) -> np.ndarray:
        """The vector of a message that `read` could read. Each text is a turn's `words`."""
        message = cast(Encoded, self.encode(words, CUSTOMER))
        if self._customer is None:
            return message.vector
        feed = {"tokens": message.tokens}
        if self.config.joint:
            sides = [self._tokens(earlier, CUSTOMER), self._tokens(replies, SERVER)]
            states = np.concatenate([message.tokens, *sides[0], *sides[1]], 1)
            ends = accumulate(turn.shape[1] for turn in (message.tokens, *sides[0], *sides[1]))
            places = [range(*pair) for pair in pairwise(ends)]
            kept = context_tokens(places[: len(earlier)], places[len(earlier) :])
            feed |= {"earlier": states[:, kept[0]], "replies": states[:, kept[1]]}
        vector: np.ndarray = self._customer.run(None, feed)[0][0]
        return vector

    def _tokens(self, texts: Sequence[str], role: str) -> list[Any]:
        return [turn.tokens for words in texts if (turn := self.encode(words, role))]

    def step(
        self,
        customer: np.ndarray,
        servers: np.ndarray,
        closeness: np.ndarray,
        replies: np.ndarray,
        state: np.ndarray,
    ) -> tuple[list[float], np.ndarray, np.ndarray]:
        """One customer turn through the network: its scores, its attention over `servers`, the next state."""
        feed = {
            "customer": customer[None, None],
            "servers": servers[None],
            "closeness": closeness[None],
            "replies": replies[None],
            "state": state,
        }
        scores, attention, next_state = self._step.run(None, {name: feed[name] for name in self._step_inputs})
        return scores.tolist(), attention, next_state


@cache
def _bundled() -> Model:
    return Model(files.BUNDLED)
