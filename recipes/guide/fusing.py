"""Replace the exported graph's attention by ONNX Runtime's own operator, which is quicker."""

from __future__ import annotations

from pathlib import Path

import onnx
from onnx import helper


def fuse_attention(path: Path, heads: int) -> None:
    """Rewrite a graph that `network.export` wrote, in place. Each layer has this many heads."""
    model = onnx.load(path)
    writer = {output: node.op_type for node in model.graph.node for output in node.output}
    nodes, projected = [], ""
    for node in model.graph.node:
        if node.name.endswith("/qkv/Add"):
            projected = node.output[0]
        elif projected and node.op_type == "DynamicQuantizeLinear" and writer[node.input[0]] == "Reshape":
            parts = [f"{projected}/{name}" for name in ("query", "key", "value")]
            node.input[0] = attended = f"{projected}/attended"
            nodes += [
                helper.make_node("Split", [projected], parts, axis=2),
                helper.make_node(
                    "MultiHeadAttention", parts, [attended], domain="com.microsoft", num_heads=heads
                ),
            ]
        nodes.append(node)

    needed, kept = {output.name for output in model.graph.output}, []
    for node in reversed(nodes):
        if needed & set(node.output):
            kept.append(node)
            needed |= set(node.input)
    graph = model.graph
    fused = helper.make_graph(kept[::-1], graph.name, graph.input, graph.output, graph.initializer)
    opsets = [*model.opset_import, helper.make_opsetid("com.microsoft", 1)]
    onnx.save(helper.make_model(fused, opset_imports=opsets, ir_version=model.ir_version), path)
