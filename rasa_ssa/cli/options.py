"""Arguments and options that several commands share."""

from pathlib import Path

import click

existing_file = click.Path(exists=True, dir_okay=False, path_type=Path)

files_argument = click.argument("files", nargs=-1, required=True, type=existing_file)
# Not checked to exist here: a source of dialogues may be a database URL.
sources_argument = click.argument("sources", nargs=-1, required=True, metavar="FILE...")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, for programs.")
model_option = click.option(
    "--model",
    "model_folder",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="A model folder. Default: the bundled English and Chinese model.",
)
