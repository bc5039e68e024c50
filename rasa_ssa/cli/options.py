"""Arguments, options and the progress bar that several commands share."""

from collections.abc import Iterable
from pathlib import Path
from typing import TypeVar

import click

_Chat = TypeVar("_Chat")

existing_file = click.Path(exists=True, dir_okay=False, path_type=Path)

files_argument = click.argument("files", nargs=-1, required=True, type=existing_file)
# Not checked to exist here: a source of dialogues may be a database URL.
sources_argument = click.argument("sources", nargs=-1, required=True, metavar="SOURCE...")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, for programs.")
model_option = click.option(
    "--model",
    "model_folder",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="A model folder. Default: the bundled English and Chinese model.",
)


def with_progress(chats: Iterable[_Chat]) -> Iterable[_Chat]:
    from rich.console import Console
    from rich.progress import track

    console = Console(stderr=True)
    return track(chats, "Scoring", console=console, transient=True, disable=not console.is_terminal)
