"""The command line, as whole processes."""

from __future__ import annotations

import json
import os
import time
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from statistics import median

import torch

from benchmarks.processes import run
from benchmarks.sentiment.peers import distilbert
from rasa_ssa.dialogues import Dialogue
from rasa_ssa.project.reference import reference_files

_PEER_MESSAGES = 2000


def _write(path: Path, dialogues: Sequence[Dialogue]) -> Path:
    path.write_text("".join(json.dumps(asdict(dialogue)) + "\n" for dialogue in dialogues), encoding="utf-8")
    return path


def start_up_rows(dialogues: Sequence[Dialogue], folder: Path) -> Iterator[tuple[str, str]]:
    reviews, database = folder / "reviews.csv", folder / "guide.db"
    reviews.write_bytes(reference_files()[Path(reviews.name)])
    run("guide", "build", reviews, "--db", database)
    commands = {
        "`rasa-ssa --help`": ["--help"],
        "`rasa-ssa guide ask`": ["guide", "ask", "--db", database, "which place has the best food?"],
        "`rasa-ssa score` on one chat": ["score", _write(folder / "one.jsonl", dialogues[:1])],
    }
    for name, arguments in commands.items():
        yield f"{name}, p50", f"{median(run(*arguments).wall for _ in range(7)):.2f} s"


def large_file_rows(dialogues: Sequence[Dialogue], folder: Path) -> Iterator[tuple[str, str]]:
    """Ours includes start-up and reads the server's turns too. The peer is warm, sorted and batched."""
    texts = [turn.text for dialogue in dialogues for turn in dialogue.customer_turns]
    torch.set_num_threads(os.cpu_count() or 1)
    distilbert(texts[:32])
    start = time.perf_counter()
    distilbert(texts[:_PEER_MESSAGES])
    peer = len(texts[:_PEER_MESSAGES]) / (time.perf_counter() - start)
    small = run("score", _write(folder / "tenth.jsonl", dialogues[: len(dialogues) // 10]), "--json")
    large = run("score", _write(folder / "all.jsonl", dialogues), "--json")
    ours = len(texts) / large.wall
    yield (
        f"`score` on {len(texts):,} customer turns",
        f"{ours:.0f} a second: {ours / peer:.1f}x the pipeline's {peer:.0f}",
    )
    yield (
        "`score`, peak memory on a tenth of the file and on all",
        f"{small.megabytes:.0f} MB and {large.megabytes:.0f} MB",
    )
