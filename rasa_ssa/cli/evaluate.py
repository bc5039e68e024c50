"""`rasa-ssa evaluate`."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

from rasa_ssa.cli.options import json_option, model_option, source_options, sources_argument, with_progress

if TYPE_CHECKING:
    from rich.table import Table

    from rasa_ssa.dialogues.sources.options import ReadOptions
    from rasa_ssa.reports.evaluation import Quality
    from rasa_ssa.reports.metrics import Confusion


@click.command()
@sources_argument
@source_options
@model_option
@json_option
def evaluate(
    sources: tuple[str, ...], model_folder: Path | None, as_json: bool, reading: ReadOptions
) -> None:
    """Measure a model against the ratings and turn labels of some chats.

    \b
    Example:
        rasa-ssa evaluate last-month.jsonl --model satisfaction-model
    """
    from rich.console import Console

    from rasa_ssa.dialogues.files import read_dialogues
    from rasa_ssa.reports import evaluation
    from rasa_ssa.satisfaction import Model

    result = evaluation.evaluate(Model.load(model_folder), with_progress(read_dialogues(sources, reading)))
    if as_json:
        click.echo(json.dumps(result.to_dict()))
        return
    console = Console(highlight=False)
    for title, confusion in (
        ("Turn sentiment", result.overall.sentiment),
        ("Dialogue satisfaction", result.overall.satisfaction),
    ):
        if confusion.total:
            figures = f"macro-F1 {confusion.macro_f1:.3f}, accuracy {confusion.accuracy:.3f}"
            console.print(f"[bold]{title}[/]: {figures}, {confusion.total:,} labels", _classes(confusion), "")
    console.print("[bold]By customer turn[/]: satisfaction is the estimate then, against the final rating")
    console.print(_by_turn(result.by_turn))
    if result.left_out:
        click.echo(
            f"Turns left out because they were chosen as hard, or corrected by agents: {result.left_out:,}."
        )


def _table(first: str, *figures: str) -> Table:
    from rich.table import Column, Table

    return Table(first, *(Column(name, justify="right") for name in figures))


def _classes(confusion: Confusion) -> Table:
    table = _table("Actual", *(f"Predicted\n{label}" for label in confusion.labels), "F1")
    for label, row in zip(confusion.labels, confusion.counts, strict=True):
        f1 = confusion.f1.get(label)
        table.add_row(label, *(f"{count:,}" for count in row), "-" if f1 is None else f"{f1:.3f}")
    return table


def _by_turn(bands: dict[str, Quality]) -> Table:
    table = _table(
        "Turn", "Sentiment\nmacro-F1", "Accuracy", "Turns", "Satisfaction\nmacro-F1", "Accuracy", "Turns"
    )
    for band, quality in bands.items():
        table.add_row(band, *_cells(quality.sentiment), *_cells(quality.satisfaction))
    return table


def _cells(confusion: Confusion) -> list[str]:
    if not confusion.total:
        return ["-"] * 3
    return [f"{confusion.macro_f1:.3f}", f"{confusion.accuracy:.3f}", f"{confusion.total:,}"]
