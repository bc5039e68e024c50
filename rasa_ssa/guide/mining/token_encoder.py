"""spaCy's token encoder with its own weights and results, in less time.

A word's first vector depends on nothing around it, so it is cached. The four convolutions after it
run in ONNX Runtime. tests/guide/scoring/test_method.py checks the parses against stock spaCy's.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from rasa_ssa.common.inference import inference_session
from rasa_ssa.guide.aspects import DATA

CONVOLUTION = DATA / "convolution.onnx"
_MAX_CACHED_WORDS = 60_000


class Encoder:
    """Stands in for the `tok2vec` component of en_core_web_sm."""

    def __init__(self, tok2vec: Any) -> None:
        extractor, _, tables, mixer, _ = tok2vec.get_ref("embed").layers
        self._columns = extractor.attrs["columns"]
        self._tables, self._mixer = tables.layers[0], mixer.layers[0]
        self._width = tok2vec.get_dim("nO")
        self._rows: dict[bytes, int] = {}
        self._vectors = np.empty((_MAX_CACHED_WORDS, self._width), np.float32)
        nodes = list(tok2vec.get_ref("encode").walk(order="dfs_pre"))
        maxouts, norms = ([node for node in nodes if node.name == name] for name in ("maxout", "layernorm"))
        self._convolution = inference_session(CONVOLUTION)
        self._layers = [
            {
                # [width, pieces, inputs] becomes [inputs, pieces * width], so that each piece is one block.
                "weights": maxout.get_param("W").transpose(2, 1, 0).reshape(3 * self._width, -1).copy(),
                "bias": maxout.get_param("b").T.ravel(),
                "gain": norm.get_param("G"),
                "shift": norm.get_param("b"),
            }
            for maxout, norm in zip(maxouts, norms, strict=True)
        ]

    def _embed(self, features: np.ndarray) -> np.ndarray:
        if len(self._rows) + len(features) > _MAX_CACHED_WORDS:
            self._rows.clear()
        known = len(self._rows)
        keys = features.view(f"V{features[0].nbytes}").ravel().tolist()
        rows = np.array([self._rows.setdefault(key, len(self._rows)) for key in keys])
        if (new := rows >= known).any():
            self._vectors[rows[new]] = self._mixer.predict(self._tables.predict(features[new]))
        return self._vectors[rows]

    def annotate(self, docs: Sequence[Any]) -> np.ndarray:
        """Set each doc's tensor, which the parser reads, and return them all as one array."""
        gap = len(self._layers)
        lengths = [len(doc) for doc in docs]
        # Rows of zeros between sentences stop the convolutions from mixing them.
        places = np.arange(sum(lengths)) + np.repeat(gap * np.arange(1, len(docs) + 1), lengths)
        states = np.zeros((places[-1] + gap + 1, self._width), np.float32)
        states[places] = self._embed(np.concatenate([doc.to_array(self._columns) for doc in docs]))
        for layer in self._layers:
            [states] = self._convolution.run(None, {"states": states, **layer})
        vectors = states[places]
        for doc, tensor in zip(docs, np.split(vectors, np.cumsum(lengths)[:-1]), strict=True):
            doc.tensor = tensor
        return vectors
