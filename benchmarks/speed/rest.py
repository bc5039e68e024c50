"""The reference assistant over REST with scoring, policy and desk, beside the same bot without them.

Both have the plugin's saving on Rasa's event types and its settings of the interpreter, so the difference is
all that the plugin costs.
"""

from __future__ import annotations

import itertools
import json
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from statistics import median

import psutil

from rasa_ssa.desk.settings import CHANNEL
from rasa_ssa.project.processes import HOST, free_port, started
from rasa_ssa.project.reference import reference_files, write_files
from rasa_ssa.project.yaml_files import dump, read_yaml

# Answered without the action server, which would only add the same time to both.
_MESSAGES = (
    "hello there, good morning",
    "what can you do for me?",
    "great, thank you so much",
    "are you a bot?",
)
# The baseline's entry point: Rasa's own, after the savings.
_WITH_THE_SAVINGS = """
import gc, sys
from functools import lru_cache
from rasa.__main__ import main
from rasa.shared.core.events import Event

Event.resolve_by_type = staticmethod(lru_cache(Event.resolve_by_type))
gc.set_threshold(50_000)
sys.setswitchinterval(0.0002)
main()
"""
_SHOWN_TURNS = (1, 20, 100)
_serial = itertools.count()


@dataclass(frozen=True)
class Server:
    port: int
    pid: int

    def chat(self, turns: int) -> Iterator[float]:
        """Hold a new conversation, and yield each turn's milliseconds."""
        connection, sender = HTTPConnection(HOST, self.port), f"customer-{next(_serial)}"
        for turn in range(turns):
            # The number makes each message new, so that no cached vector helps.
            body = json.dumps({"sender": sender, "message": f"{_MESSAGES[turn % 4]} {next(_serial)}"})
            connection.close()  # a chat that waits its turn would outlast the keep-alive
            start = time.perf_counter()
            connection.request("POST", "/webhooks/rest/webhook", body)
            if not json.load(connection.getresponse()):
                raise RuntimeError(f"No reply to {body}")
            yield (time.perf_counter() - start) * 1000

    def rate(self, chats: int, turns: int) -> float:
        """Messages a second, with 20 conversations at a time."""
        start = time.perf_counter()
        with ThreadPoolExecutor(20) as pool:
            sent = sum(pool.map(lambda _: len(list(self.chat(turns))), range(chats)))
        return sent / (time.perf_counter() - start)

    def cpu_milliseconds(self, chats: int, turns: int) -> float:
        process = psutil.Process(self.pid)
        before = sum(process.cpu_times()[:2])
        self.rate(chats, turns)
        return float(sum(process.cpu_times()[:2]) - before) * 1000 / (chats * turns)


@contextmanager
def _served(folder: Path, *, monitored: bool) -> Iterator[Server]:
    write_files(folder, reference_files())
    config, port = read_yaml(folder / "config.yml"), free_port()
    for section in () if monitored else ("pipeline", "policies"):
        config[section] = [entry for entry in config[section] if "rasa_ssa" not in entry["name"]]
    (folder / "config.yml").write_text(dump(config))
    (folder / "endpoints.yml").write_text("{}")  # trackers in memory: stock Rasa at its fastest
    (folder / "credentials.yml").write_text(dump({"rest": None, **({CHANNEL: None} if monitored else {})}))
    with started("Training", ["rasa", "train"], folder, folder / "train.log") as training:
        training.wait_until_done()
    (folder / "baseline.py").write_text(_WITH_THE_SAVINGS)
    command = ["rasa" if monitored else "baseline", "run", "--interface", HOST, "--port", str(port)]
    with started("Rasa", command, folder, folder / "rasa.log") as server:
        server.wait_until_serving(port)
        yield Server(port, server.popen.pid)


def rest_rows(folder: Path, conversations: int) -> Iterator[tuple[str, str]]:
    with ExitStack() as stack:
        servers = [stack.enter_context(_served(folder / str(flag), monitored=flag)) for flag in (False, True)]
        times = defaultdict(list)
        for turns in [4] + [1] * 60 + [22] * 4 + [102] * 3:
            for turn, pair in enumerate(zip(*(server.chat(turns) for server in servers), strict=True), 1):
                times[turn].append(pair)
        for turn in _SHOWN_TURNS:
            near = [turn] if turn == 1 else range(turn - 2, turn + 3)
            stock, ours = map(median, zip(*(pair for one in near for pair in times[one]), strict=True))
            change = f"{ours - stock:+.1f} ms, {ours / stock - 1:+.0%}"
            yield f"REST, p50 at turn {turn}", f"{ours:.1f} ms against {stock:.1f} ms: {change}"
        stock, ours = map(
            median, zip(*([server.rate(20, 20) for server in servers] for _ in range(3)), strict=True)
        )
        yield (
            "REST, messages a second over 20 conversations",
            f"{ours:.0f} against {stock:.0f}: {ours / stock:.0%}",
        )
        stock, ours = (server.cpu_milliseconds(20, 20) for server in servers)
        yield "REST, processor time a message, on all threads", f"{ours:.1f} ms against {stock:.1f} ms"
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(lambda server: server.rate(conversations, 1), servers))
        stock, ours = (psutil.Process(server.pid).memory_info().rss / 1e6 for server in servers)
        yield (
            f"Rasa's memory after {conversations:,} conversations",
            f"{ours:.0f} MB against {stock:.0f} MB: {ours - stock:+.0f} MB",
        )
