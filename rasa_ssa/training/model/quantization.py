"""Rewrites an encoder's graph to store and multiply its weights as 8-bit integers.

ONNX Runtime's own tool gives all of a text's tokens one scale, so a single large value coarsens the rest.
Releases of the runtime then disagree by up to 0.1 on a score. Here each token has a scale of its own.
"""

from __future__ import annotations

from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper

_RUNTIME = "com.microsoft"
# Seven bits for a matrix, or its sums overflow on processors without VNNI.
_LARGEST_WEIGHT, _LARGEST_EMBEDDING = 63, 127
_TINY = 1e-12


def quantize(path: Path) -> None:
    """Rewrite the graph at `path` in place."""
    model = onnx.load(path)
    stored = {tensor.name: numpy_helper.to_array(tensor) for tensor in model.graph.initializer}
    stored["last_axis"] = np.array([-1])
    nodes = []
    for node in model.graph.node:
        if node.op_type == "MatMul" and node.input[1] in stored:
            nodes += _product(node, stored)
        elif node.op_type == "Gather" and node.input[0] in stored:
            nodes += _look_up(node, stored)
        else:
            nodes.append(node)
    used = {name for node in nodes for name in node.input}
    del model.graph.node[:], model.graph.initializer[:]
    model.graph.node.extend(nodes)
    model.graph.initializer.extend(
        numpy_helper.from_array(stored[name], name) for name in stored if name in used
    )
    model.opset_import.append(helper.make_opsetid(_RUNTIME, 1))
    path.write_bytes(model.SerializeToString())


def _integers(name: str, stored: dict[str, np.ndarray], axis: int, largest: int) -> tuple[str, str]:
    """Store a matrix as integers, with a scale for each line along `axis`. Returns the names of both."""
    scales = np.abs(stored[name]).max(axis, keepdims=True) / largest + _TINY
    stored[f"{name}.integers"] = np.round(stored[name] / scales).astype(np.int8)
    stored[f"{name}.scales"] = scales.astype(np.float32) if axis else scales[0].astype(np.float32)
    return f"{name}.integers", f"{name}.scales"


def _product(node: onnx.NodeProto, stored: dict[str, np.ndarray]) -> list[onnx.NodeProto]:
    tokens, weights = node.input[0], _integers(node.input[1], stored, 0, _LARGEST_WEIGHT)
    sizes, peaks, scaled, product = (
        f"{node.name}.{step}" for step in ("sizes", "peaks", "scaled", "product")
    )
    return [
        helper.make_node("Abs", [tokens], [sizes]),
        helper.make_node("ReduceMax", [sizes, "last_axis"], [peaks]),
        helper.make_node("Div", [tokens, peaks], [scaled]),
        helper.make_node("DynamicQuantizeMatMul", [scaled, *weights], [product], domain=_RUNTIME),
        helper.make_node("Mul", [product, peaks], node.output),
    ]


def _look_up(node: onnx.NodeProto, stored: dict[str, np.ndarray]) -> list[onnx.NodeProto]:
    integers, scales = _integers(node.input[0], stored, 1, _LARGEST_EMBEDDING)
    rows, floats, sizes = (f"{node.name}.{step}" for step in ("rows", "floats", "sizes"))
    return [
        helper.make_node("Gather", [integers, node.input[1]], [rows]),
        helper.make_node("Cast", [rows], [floats], to=onnx.TensorProto.FLOAT),
        helper.make_node("Gather", [scales, node.input[1]], [sizes]),
        helper.make_node("Mul", [floats, sizes], node.output),
    ]
