"""Opens an ONNX graph for running."""

from pathlib import Path

import onnxruntime


def inference_session(graph: Path) -> onnxruntime.InferenceSession:
    """On one thread: a message is too small to split, so callers run several messages at once instead."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # it would keep a plan for every input length
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
