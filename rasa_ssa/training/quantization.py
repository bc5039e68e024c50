"""An encoder's graph to 8-bit integers, and its weights back to torch."""

from __future__ import annotations

import logging
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from onnxruntime.quantization import QuantType, quantize_dynamic


def quantize(path: Path) -> None:
    """Rewrite the graph at `path` with integer weights."""
    logging.disable(logging.WARNING)  # it advises a preparation step that these graphs do not need
    try:
        # `reduce_range` keeps sums from overflowing on processors without VNNI.
        quantize_dynamic(path, path, per_channel=True, reduce_range=True, weight_type=QuantType.QInt8)
    finally:
        logging.disable(logging.NOTSET)


def read_weights(serialized: bytes, names: Iterable[str]) -> dict[str, torch.Tensor]:
    """The named weights of a graph, quantised or not, as floats."""
    graph = onnx.load_from_string(serialized).graph
    stored = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    # The exporter keeps one of several equal weights, and aliases the others to it.
    for node in graph.node:
        if node.op_type == "Identity" and node.input[0] in stored:
            stored[node.output[0]] = stored[node.input[0]]

    def weight(name: str) -> np.ndarray:
        if name in stored:
            return stored[name]
        steps = stored[f"{name}_quantized"].astype(np.float32) - stored[f"{name}_zero_point"]
        return steps * stored[f"{name}_scale"]

    return {name: torch.tensor(weight(name)) for name in names}
