"""A turn through `Monitor`, on one thread, beside DistilBERT SST-2."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import median
from typing import Any

import onnxruntime
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic

from benchmarks.sentiment.peers import distilbert_pipeline
from rasa_ssa import Model, Monitor
from rasa_ssa.dialogues import Dialogue

_EXCHANGES = 300
_PIPELINE, _INT8 = "DistilBERT SST-2, transformers pipeline", "DistilBERT SST-2, int8 ONNX"


def _milliseconds(call: Callable[..., Any], *arguments: Any) -> float:
    start = time.perf_counter()
    call(*arguments)
    return (time.perf_counter() - start) * 1000


def _int8_distilbert(folder: Path) -> Callable[[str], Any]:
    pipeline, path = distilbert_pipeline(), folder / "distilbert.onnx"
    example = (torch.ones(1, 5, dtype=torch.int64),)
    axes = {"ids": {1: "tokens"}}
    torch.onnx.export(pipeline.model, example, path, input_names=["ids"], dynamic_axes=axes, dynamo=False)
    quantize_dynamic(path, path, per_channel=True, reduce_range=True, weight_type=QuantType.QInt8)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session, tokenizer = onnxruntime.InferenceSession(path, options), pipeline.tokenizer.backend_tokenizer
    return lambda text: session.run(None, {"ids": [tokenizer.encode(text).ids[:512]]})


def _exchanges(dialogues: Sequence[Dialogue]) -> list[tuple[str, str]]:
    pairs = [pair for one in dialogues for pair in zip(one.turns, one.turns[1:], strict=False)]
    return [
        (bot.text, customer.text)
        for bot, customer in pairs
        if (bot.role, customer.role) == ("server", "customer")
    ]


def turn_rows(dialogues: Sequence[Dialogue], folder: Path) -> Iterator[tuple[str, str]]:
    """The peers read only the customer's message.

    The scorers take each exchange in turn, so none finds its weights in the processor's cache, as in a server
    that does other work between messages.
    """
    torch.set_num_threads(1)
    model, int8, times = Model.load(), _int8_distilbert(folder), defaultdict(list)
    monitor = Monitor(model)
    seen: set[str] = set()
    for bot, customer in _exchanges(dialogues):
        if {bot, customer} & seen or len(times["bot"]) == _EXCHANGES:
            continue  # a repeated text would come from the model's cache
        seen |= {bot, customer}
        times["bot"].append(_milliseconds(monitor.server, bot))
        times[_PIPELINE].append(_milliseconds(distilbert_pipeline(), customer))
        times["message"].append(_milliseconds(monitor.customer, customer))
        times[_INT8].append(_milliseconds(int8, customer))
    pipeline, onnx = median(times[_PIPELINE]), median(times[_INT8])
    yield f"{_PIPELINE}, p50", f"{pipeline:.1f} ms"
    yield f"{_INT8}, p50", f"{onnx:.1f} ms"
    exchanges = list(map(sum, zip(times["bot"], times["message"], strict=True)))
    for case, values in (
        ("from a message to its score", times["message"]),
        ("the whole exchange", exchanges),
    ):
        ours = median(values)
        yield (
            f"`Monitor`, {case}, p50",
            f"{ours:.2f} ms: {pipeline / ours:.1f}x and {onnx / ours:.1f}x as fast",
        )


def depth_rows(dialogues: Sequence[Dialogue]) -> Iterator[tuple[str, str]]:
    """The same messages at turn 10 and past turn 1,000."""
    model, exchanges = Model.load(), _exchanges(dialogues)[:10]

    def monitor_after(turns: int) -> Monitor:
        monitor = Monitor(model)
        for turn in range(turns):
            monitor.customer(exchanges[turn % 10][1])
            monitor.server(exchanges[turn % 10][0])
        return monitor

    deep, times = monitor_after(999), defaultdict(list)
    for number, (bot, customer) in enumerate(_exchanges(dialogues)[:100]):
        monitors = [("early", monitor_after(9)), ("deep", deep)]
        for name, monitor in monitors[:: 1 if number % 2 else -1]:
            model.encode.cache_clear()  # for both alike, so each also encodes its context again
            model.in_context.cache_clear()
            times[name].append(_milliseconds(monitor.customer, customer))
        deep.server(bot)
    yield "`Monitor` at turn 1,000 over turn 10", f"{median(times['deep']) / median(times['early']):.2f}x"
