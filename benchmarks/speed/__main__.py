"""Prints the table of docs/speed.md, as Markdown."""

from __future__ import annotations

import tempfile
from pathlib import Path

import click

from benchmarks.speed import commands, growth, python, rest
from rasa_ssa.dialogues.files import read_dialogues

_PARTS = ("turn", "depth", "start-up", "large-file", "rest", "growth")


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--only", type=click.Choice(_PARTS), multiple=True, help="Default: all.")
@click.option(
    "--conversations", default=50_000, show_default=True, help="How many the memory figure follows."
)
def main(data: Path, only: tuple[str, ...], conversations: int) -> None:
    """Time each interface on the public sets under DATA. Run it on a quiet machine."""
    dialogues = list(read_dialogues([data / "dialogues/measure/emowoz.test.jsonl.gz"]))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        parts = (
            python.turn_rows(dialogues, folder),
            python.depth_rows(dialogues),
            commands.start_up_rows(dialogues, folder),
            commands.large_file_rows(dialogues, folder),
            rest.rest_rows(folder, conversations),
            growth.growth_rows(data, folder),
        )
        click.echo("| Measure | Figure |\n|---|---|")
        for part, rows in zip(_PARTS, parts, strict=True):
            for measure, figure in rows if part in (only or _PARTS) else ():
                click.echo(f"| {measure} | {figure} |")


main()
