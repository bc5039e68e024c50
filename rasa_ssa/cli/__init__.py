"""The `rasa-ssa` command. Each command imports what it needs when it runs, so `--help` is instant."""

from __future__ import annotations

import errno
import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import click

from rasa_ssa.cli import (
    demo,
    desk,
    evaluate,
    export,
    guide,
    label,
    project,
    report,
    score,
    serve,
    train,
    tune,
)
from rasa_ssa.common.errors import SsaError


@contextmanager
def _explained() -> Iterator[None]:
    if isinstance(sys.stdout, io.TextIOWrapper):  # its encoding may lack a customer's script
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        yield
    except SsaError as error:
        raise click.ClickException(str(error)) from error
    except OSError as error:
        if error.errno == errno.EPIPE:  # click ends quietly when the reader, such as `head`, has left
            raise
        _drop_unwritable_output()
        message = f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror or error}."
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            message += " Make room, and run this again."
        raise click.ClickException(message) from error
    except MemoryError as error:
        raise click.ClickException("Out of memory. Split the input into smaller files.") from error


class _OneLineErrors(click.Group):
    parse_args = _explained()(click.Group.parse_args)  # where --help prints
    invoke = _explained()(click.Group.invoke)


def _drop_unwritable_output() -> None:
    """Close a stdout that cannot be flushed, or Python would try again at exit and print a second error."""
    try:
        sys.stdout.flush()
    except OSError:
        with suppress(OSError):
            sys.stdout.close()


@click.group(cls=_OneLineErrors, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="rasa-ssa")
def main() -> None:
    """Sentiment, satisfaction and escalation for Rasa assistants, and a restaurant guide."""


for command in (
    demo.demo,
    desk.desk,
    project.init,
    project.doctor,
    score.score,
    export.export,
    label.label,
    tune.tune,
    serve.serve,
    train.train,
    evaluate.evaluate,
    report.report,
    guide.guide,
):
    main.add_command(command)
