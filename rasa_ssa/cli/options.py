"""Arguments, options and the progress bar that several commands share."""

import functools
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

import click

_Chat = TypeVar("_Chat")
_Command = TypeVar("_Command", bound=Callable[..., Any])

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
    help="A model folder. Default: the bundled model.",
)


def out_option(text: str) -> Callable[[_Command], _Command]:
    return click.option("--out", required=True, type=click.Path(dir_okay=False, path_type=Path), help=text)


def _pairs(context: click.Context, option: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
    for value in values:
        if "=" not in value:
            raise click.BadParameter(f'"{value}" has no "=". Write it as {option.metavar}.')
    return {key.strip(): name.strip() for key, _, name in (value.partition("=") for value in values)}


def column_option(roles: str) -> Callable[[_Command], _Command]:
    """`--column`, which gives `columns`: the name of a column for each role. `roles` is for the help."""
    text = f"Which column holds what. ROLE is {roles}. With no NAME, that role is not read."
    return click.option("--column", "columns", multiple=True, callback=_pairs, metavar="ROLE=NAME", help=text)


encoding_option = click.option(
    "--encoding", metavar="NAME", help="The files' encoding, such as cp1252 or gbk. Default: detected."
)
dates_option = click.option(
    "--dates",
    type=click.Choice(["day-first", "month-first"]),
    help="How to read a date such as 01/02/2024, where no other date shows it.",
)
_READING_OPTIONS = (
    column_option(
        "conversation, role, text, timestamp, rating and the others in docs/dialogues.md; "
        "customer and server if each row has a message and its reply"
    ),
    click.option(
        "--role",
        "roles",
        multiple=True,
        callback=_pairs,
        metavar="VALUE=SIDE",
        help="Who a speaker is: customer, server, bot, agent or skip. The VALUE * means every other speaker.",
    ),
    encoding_option,
    dates_option,
    click.option("--scale", type=click.IntRange(1, 100), metavar="N", help="The best rating. Default: 5."),
)


def source_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the options for reading chats. The command gets them as `reading`, for `read_dialogues`."""

    @functools.wraps(command)
    def with_reading(*arguments: Any, **options: Any) -> None:
        from rasa_ssa.dialogues.sources.options import ReadOptions

        reading = {name: options.pop(name) for name in ("columns", "roles", "encoding", "dates", "scale")}
        command(*arguments, **options, reading=ReadOptions(**reading))

    for option in reversed(_READING_OPTIONS):
        option(with_reading)
    return with_reading


def with_progress(
    chats: Iterable[_Chat], title: str = "Scoring", total: int | None = None
) -> Iterable[_Chat]:
    from rich.console import Console
    from rich.progress import track

    console = Console(stderr=True)
    return track(chats, title, total, console=console, transient=True, disable=not console.is_terminal)
