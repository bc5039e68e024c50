"""`rasa-ssa export`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from rasa_ssa.cli.options import out_option, source_options, sources_argument

if TYPE_CHECKING:
    from rasa_ssa.dialogues.files import ReadOptions


@click.command()
@sources_argument
@out_option("A .jsonl file has a line for each chat. A .csv or .xlsx file has a row for each message.")
@click.option("--mask/--no-mask", default=True, help="Mask personal data, which is the default.")
@source_options
def export(sources: tuple[str, ...], out: Path, mask: bool, reading: ReadOptions) -> None:
    """Write the chats in any sources to one file, with their labels and ratings.

    Example: rasa-ssa export rasa.db ratings.csv --out chats.xlsx
    """
    from rasa_ssa.dialogues.files import read_dialogues
    from rasa_ssa.dialogues.writing import check_destination, shareable, write_dialogues

    check_destination(out, sources)
    dialogues = read_dialogues(sources, reading)
    count = write_dialogues(map(shareable, dialogues) if mask else dialogues, out)
    click.echo(f"Chats written to {out}: {count:,}. Personal data is {'masked' if mask else 'not masked'}.")
