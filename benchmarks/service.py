"""`rasa-ssa serve` beside the same server wrapped around the DistilBERT pipeline. Prints Markdown.

Both get the same requests: real chats that grow by a customer turn at a time, each sent whole. The pipeline
reads only the last message. Each measurement starts new servers, so that no cache is warm.
"""

from __future__ import annotations

import json
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from itertools import chain, islice, pairwise
from pathlib import Path
from queue import SimpleQueue
from statistics import median, quantiles
from typing import Any

import click

from rasa_ssa.dialogues import CUSTOMER, SERVER, Dialogue, Turn
from rasa_ssa.dialogues.files import read_dialogues
from rasa_ssa.project.processes import HOST, free_port, started
from rasa_ssa.reports.scoring import default_threads
from rasa_ssa.service import SCORE_PATH
from rasa_ssa.service.scorer import Steps
from rasa_ssa.service.server import Service, listening_socket

_OURS, _PEER = "`rasa-ssa serve`", "DistilBERT pipeline"
_COMMANDS = {_OURS: ["rasa_ssa", "serve"], _PEER: ["benchmarks.service", "peer"]}
_EARLY, _LATE = 5, 200
_ROUNDS = 4


@contextmanager
def _served(name: str) -> Iterator[int]:
    port = free_port()
    with (
        tempfile.TemporaryDirectory() as folder,
        started(name, [*_COMMANDS[name], "--port", str(port)], Path.cwd(), Path(folder, "log")) as server,
    ):
        server.wait_until_serving(port)
        yield port


def _bodies(turns: Sequence[Turn]) -> list[bytes]:
    """A request for each customer turn: the chat up to there."""
    sent = [{"role": turn.role, "text": turn.text} for turn in turns]
    ends = (end for end, turn in enumerate(turns, 1) if turn.role == CUSTOMER)
    return [json.dumps({"turns": sent[:end]}).encode() for end in ends]


def _milliseconds(port: int, bodies: Iterable[bytes]) -> list[float]:
    times = []
    with closing(HTTPConnection(HOST, port)) as connection:
        for body in bodies:
            start = time.perf_counter()
            connection.request("POST", SCORE_PATH, body)
            response = connection.getresponse()
            answer = response.read()
            times.append((time.perf_counter() - start) * 1000)
            if response.status != 200:
                raise RuntimeError(answer)
    return times


def _load_rows(dialogues: Sequence[Dialogue], clients: int) -> Iterator[tuple[str, str]]:
    chats = [_bodies(dialogue.turns) for dialogue in dialogues]
    times, seconds = defaultdict(list), defaultdict(float)
    with _served(_OURS) as ours, _served(_PEER) as peer, ThreadPoolExecutor(clients) as pool:
        for first in range(_ROUNDS):  # in alternation, so that noise hits both alike
            for name, port in ((_OURS, ours), (_PEER, peer)):
                share, start = chats[first::_ROUNDS], time.perf_counter()
                for chat in pool.map(_milliseconds, [port] * len(share), share):
                    times[name] += chat
                seconds[name] += time.perf_counter() - start
    rates = {name: len(times[name]) / seconds[name] for name in times}
    for name, rate in rates.items():
        p95 = quantiles(times[name], n=20)[-1]
        yield (
            f"{name}, {clients} at once",
            f"{rate:.0f} a second, p50 {median(times[name]):.1f} ms, p95 {p95:.1f} ms",
        )
    yield f"Requests a second over the pipeline's, {clients} at once", f"{rates[_OURS] / rates[_PEER]:.1f}x"


def _depth_row(dialogues: Sequence[Dialogue], chats: int) -> tuple[str, str]:
    """Long chats, made by joining real ones. Every text is numbered, so that none is in the model's cache."""
    pairs = (pair for dialogue in dialogues for pair in pairwise(dialogue.turns))
    exchanges = (pair for pair in pairs if (pair[0].role, pair[1].role) == (SERVER, CUSTOMER))
    around_early, around_late = slice(_EARLY - 3, _EARLY + 2), slice(_LATE - 3, _LATE + 2)
    early, late = [], []
    with _served(_OURS) as port:
        for number in range(chats):
            real = list(islice(exchanges, _LATE + 2))
            real[around_late] = real[around_early]  # so that both have the same texts to read
            turns = [Turn(one.role, f"{one.text} {number}{at:03}") for at, one in enumerate(chain(*real))]
            times = _milliseconds(port, _bodies(turns))
            early += times[around_early]
            late += times[around_late]
    figure = f"{median(late):.1f} ms against {median(early):.1f} ms: {median(late) / median(early):.2f}x"
    return f"Customer turn {_LATE} against turn {_EARLY}, p50", figure


@click.group()
def main() -> None:
    pass


@main.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--chats", default=160, show_default=True, help="How many chats each server gets under load.")
@click.option("--long-chats", default=10, show_default=True, help="How many chats of 200 customer turns.")
def run(data: Path, chats: int, long_chats: int) -> None:
    """Measure both on EmoWOZ's test dialogues, under DATA. Run it on a quiet machine."""
    dialogues = list(read_dialogues([data / "dialogues/measure/emowoz.test.jsonl.gz"]))
    click.echo("| Measure | Figure |\n|---|---|")
    for rows in (_load_rows(dialogues[:chats], 8), _load_rows(dialogues[: chats // 4], 1)):
        for measure, figure in rows:
            click.echo(f"| {measure} | {figure} |")
    click.echo("| {} | {} |".format(*_depth_row(dialogues, long_chats)))


@main.command(hidden=True)
@click.option("--port", type=int, required=True)
def peer(port: int) -> None:
    """The same server, with the same number of workers, each with a pipeline on one thread."""
    import torch

    from benchmarks.sentiment.peers import distilbert_pipeline

    torch.set_num_threads(1)
    workers = default_threads()
    # A pipeline's tokenizer cannot be used from two threads at once.
    pipelines: SimpleQueue[Any] = SimpleQueue()
    for _ in range(workers):
        pipeline = distilbert_pipeline.__wrapped__()
        pipeline("Hello")
        pipelines.put(pipeline)

    def steps(body: bytes) -> Steps:
        yield from ()  # it is all one step
        pipeline = pipelines.get()
        try:
            return json.dumps(pipeline(json.loads(body)["turns"][-1]["text"])).encode()
        finally:
            pipelines.put(pipeline)

    Service(steps, workers=workers).run(listening_socket(HOST, port, ""), click.echo)


main()
