"""The data, and runs whose results are kept, so that a benchmark can be stopped and resumed."""

from __future__ import annotations

import json
import time
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from statistics import mean, stdev

from rasa_ssa.dialogues import Dialogue
from rasa_ssa.dialogues.files import read_dialogues
from rasa_ssa.reports.metrics import Confusion

PAPER_SETS = ("clothes", "makeup")

Figures = dict[str, float]
Judge = Callable[[Sequence[Dialogue]], Figures]
"""A trained model, as a function from labelled chats to its figures on them."""
Trainer = Callable[[list[Dialogue], list[Dialogue], int], Judge]
"""From the training chats, the dev chats and a seed to a model."""


def figures(**confusions: Confusion) -> Figures:
    return {
        f"{name} {measure}": value
        for name, confusion in confusions.items()
        for measure, value in (("F1", confusion.macro_f1), ("accuracy", confusion.accuracy))
        if confusion.total
    }


class Runs:
    def __init__(self, data: Path, results: Path, part: str) -> None:
        self.data, self.results, self.part = data, results, part
        results.mkdir(parents=True, exist_ok=True)
        self.chats = cache(self._read)

    def _read(self, dataset: str, part: str) -> list[Dialogue]:
        return list(read_dialogues([self.data / "dialogues" / "measure" / f"{dataset}.{part}.jsonl.gz"]))

    def run(
        self,
        name: str,
        dataset: str,
        seed: int,
        train: Trainer,
    ) -> Figures:
        """The figures of the model that `train` makes, which is trained only if they are not kept."""
        path = self.results / f"{name}.{dataset}.{self.part}.{seed}.json"
        if not path.exists():
            start = time.process_time()
            judge = train(self.chats(dataset, "train"), self.chats(dataset, "dev"), seed)
            cost = {"CPU seconds": time.process_time() - start}
            path.write_text(json.dumps(judge(self.chats(dataset, self.part)) | cost))
        return json.loads(path.read_text())


def cell(runs: Sequence[Figures], figure: str) -> str:
    """The mean of a figure over seeds, with its standard deviation if there are several."""
    values = [run[figure] for run in runs if figure in run]
    if not values:
        return ""
    digits = 0 if figure.endswith("seconds") else 3
    return f"{mean(values):.{digits}f}" + (f" ± {stdev(values):.{digits}f}" if len(values) > 1 else "")


def print_row(cells: Iterable[str]) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def print_header(names: Sequence[str]) -> None:
    print()
    print_row(names)
    print("|---" * len(names) + "|")
