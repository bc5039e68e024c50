"""The long jobs, at a usual size and at ten times it."""

from __future__ import annotations

import gzip
import random
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.processes import run
from rasa_ssa.project.demo import Demo
from rasa_ssa.project.processes import free_port

_REVIEWS = "reviews/measure/tripadvisor-london.jsonl.gz"
_CHATS = "dialogues/measure/{}.jsonl.gz"
# A title, the file, the usual number of its lines, and the command, which ends in the option for its result.
_JOBS = (
    ("`guide build` on {} reviews", _REVIEWS, 1500, "guide build --db"),
    ("`train` on {} chats", _CHATS.format("uss-sgd.train"), 80, "train --out"),
    (
        "`train --encoder words` on {} chats",
        _CHATS.format("clothes.train"),
        800,
        "train --encoder words --out",
    ),
    ("`report` on {} chats", _CHATS.format("emowoz.test"), 90, "report --out"),
)
_DEMO_REVIEWS = 300


def _sample(count: int, source: Path, folder: Path) -> Path:
    """Lines from all over a file, since some are sorted by label."""
    path = folder / f"{count}-{source.stem}"
    with gzip.open(source) as file:
        path.write_bytes(b"".join(random.Random(0).sample(list(file), count)))
    return path


def _demo_seconds(folder: Path, reviews: Path) -> float:
    start, demo = time.perf_counter(), Demo(folder, lambda _: None)
    demo.prepare(reviews)
    with demo.serve(free_port(), rest=False):
        return time.perf_counter() - start


def growth_rows(data: Path, folder: Path) -> Iterator[tuple[str, str]]:
    for number, (title, source, usual, command) in enumerate(_JOBS):
        small, large = (
            run(*command.split(), folder / f"{number}-{size}.html", _sample(size, data / source, folder))
            for size in (usual, 10 * usual)
        )
        yield title.format(f"{usual:,} and {10 * usual:,}"), f"{small} and {large}"
    sizes = _DEMO_REVIEWS, 10 * _DEMO_REVIEWS
    demos = [(folder / f"demo-{size}", _sample(size, data / _REVIEWS, folder)) for size in sizes]
    for start in ("first", "second"):
        seconds = " and ".join(f"{_demo_seconds(*demo):.0f} s" for demo in demos)
        yield f"The demo's {start} start, with {sizes[0]:,} and {sizes[1]:,} reviews", seconds
