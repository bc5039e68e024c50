"""python -m benchmarks.camil TABLE DATA"""

from __future__ import annotations

from pathlib import Path

import click
import torch

from benchmarks.camil import adapting, live, paper
from benchmarks.camil.runs import Runs

_TABLES = {
    "paper": paper.report,
    "words": live.report_words,
    "curve": live.report_curve,
    "chats": adapting.report_chats,
    "turns": adapting.report_turns,
    "pretrained": live.report_pretrained,
}
_FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command()
@click.argument("table", type=click.Choice(list(_TABLES)))
@click.argument("data", type=_FOLDER)
@click.option("--part", type=click.Choice(["dev", "test"]), default="dev", show_default=True)
@click.option("--seeds", type=click.IntRange(1), default=3, show_default=True)
@click.option(
    "--results", type=_FOLDER, default="results/camil", show_default=True, help="Delete it to rerun."
)
def main(table: str, data: Path, part: str, seeds: int, results: Path) -> None:
    """Train on the sets in DATA/dialogues/measure, on one thread, and print a table in Markdown."""
    torch.set_num_threads(1)
    _TABLES[table](Runs(data, results, part), seeds)


if __name__ == "__main__":
    main()
