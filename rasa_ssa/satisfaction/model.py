"""A trained model, loaded from its folder and run on ONNX Runtime."""

from __future__ import annotations

import os
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from rasa_ssa.common.inference import inference_session
from rasa_ssa.dialogues.turns import CUSTOMER
from rasa_ssa.satisfaction import folder as files
from rasa_ssa.satisfaction.inputs import CHINESE, EARLIER, UNKNOWN, chinese_segmenter, token_ids, words_of

_CACHED_VECTORS = 4096
_MOST_UNKNOWN_SHARE = 0.4


class Model:
    """The graphs and tokenizer of one model folder. It holds no chat's state: share it between threads."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = Path(folder)
        self.config, contents = files.read_folder(self.folder)
        self.span: int = self.config.network["span"]
        self._tokenizer = Tokenizer.from_buffer(contents[files.TOKENIZER])
        self._unknown = self._tokenizer.token_to_id(UNKNOWN)
        if self.config.whole_words and any(map(CHINESE.match, self._tokenizer.get_vocab())):
            chinese_segmenter()  # it takes a second to load, which no customer should wait for
        self._encoder = inference_session(contents[files.ENCODER_GRAPH])
        self._customer = (
            inference_session(contents[files.CUSTOMER_GRAPH]) if files.CUSTOMER_GRAPH in contents else None
        )
        self._step = inference_session(contents[files.STEP_GRAPH])
        shapes = {graph_input.name: graph_input.shape for graph_input in self._step.get_inputs()}
        self._step_inputs = tuple(shapes)  # the exporter drops those that a network does not use
        self.initial_state = np.zeros(shapes["state"], np.float32)
        self.blank_vector = np.zeros(shapes["customer"][-1], np.float32)
        # Bot texts repeat, and so do short answers.
        self.encode = lru_cache(maxsize=_CACHED_VECTORS)(self._encode)

    @classmethod
    def load(cls, folder: str | os.PathLike[str] | None = None) -> Model:
        """Load a model folder, or else the bundled English and Chinese model, which is loaded once.

        Raises:
            SsaError: The folder is missing, damaged, or from a newer release.
        """
        return _bundled() if folder is None else cls(folder)

    @property
    def causal(self) -> bool:
        """False for a model that reads later turns. It can score finished chats only, with `score_turns`."""
        return self.config.clues == EARLIER

    def vector(self, text: str, role: str) -> np.ndarray | None:
        """A turn's vector. None if it has no words, or if its script is not one that the model knows."""
        words = words_of(text)
        return self.encode(words, role) if words else None

    def _encode(self, words: str, role: str) -> np.ndarray | None:
        limit = self.config.customer_tokens if role == CUSTOMER else self.config.server_tokens
        ids = token_ids(self._tokenizer, words, limit, whole_words=self.config.whole_words)
        if not ids or (self.config.signals and self._mostly_unknown(ids)):
            return None
        # One utterance a call: int8 scales come from the whole input, so a batch would move the vectors.
        outputs = self._encoder.run(None, {"ids": np.array([ids], np.int64)})
        if role == CUSTOMER and self._customer:
            outputs = self._customer.run(None, {"tokens": outputs[1]})
        vector: np.ndarray = outputs[0][0]
        return vector

    def _mostly_unknown(self, ids: list[int]) -> bool:
        # Without the two marks around the utterance. An unknown word is a space token, then `<unk>`.
        return ids.count(self._unknown) > _MOST_UNKNOWN_SHARE * (len(ids) - 2)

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
