"""A turn through `Monitor`, on one thread, beside DistilBERT SST-2."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import starmap
from pathlib import Path
from statistics import median
from typing import Any

import onnxruntime
import torch

from benchmarks.sentiment.peers import distilbert_pipeline
from rasa_ssa import Model, Monitor
from rasa_ssa.dialogues import Dialogue
from rasa_ssa.training.quantization import quantize

_EXCHANGES, _ROUND = 300, 30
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
    quantize(path)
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

    All take rounds of exchanges in turn, so that noise hits them alike and each has the processor's cache
    to itself, as it would in a server.
    """
    torch.set_num_threads(1)
    model, int8, times = Model.load(), _int8_distilbert(folder), defaultdict(list)
    monitor, exchanges = Monitor(model), _exchanges(dialogues)[:_EXCHANGES]

    def exchange(bot: str, customer: str) -> None:
        monitor.server(bot)
        monitor.customer(customer)

    def ours(bot: str, customer: str, *, seen: bool) -> float:
        model.encode.cache_clear()
        if seen:
            Monitor(model).server(bot)
        return _milliseconds(exchange, bot, customer)

    timers: dict[str, Callable[[str, str], float]] = {
        _PIPELINE: lambda _, customer: _milliseconds(distilbert_pipeline(), customer),
        _INT8: lambda _, customer: _milliseconds(int8, customer),
        "a bot text that is new": partial(ours, seen=False),
        "a bot text seen before": partial(ours, seen=True),
    }
    for start in range(0, _EXCHANGES, _ROUND):
        for name, timer in timers.items():
            times[name] += starmap(timer, exchanges[start : start + _ROUND])
    pipeline, onnx = median(times.pop(_PIPELINE)), median(times.pop(_INT8))
    yield f"{_PIPELINE}, p50", f"{pipeline:.1f} ms"
    yield f"{_INT8}, p50", f"{onnx:.1f} ms"
    for case, values in times.items():
        ours = median(values)
        yield (
            f"`Monitor`, a turn after {case}, p50",
            f"{ours:.2f} ms: {pipeline / ours:.1f}x and {onnx / ours:.1f}x faster",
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
            model.encode.cache_clear()
            times[name].append(_milliseconds(monitor.customer, customer))
        deep.server(bot)
    yield "`Monitor` at turn 1,000 over turn 10", f"{median(times['deep']) / median(times['early']):.2f}x"
