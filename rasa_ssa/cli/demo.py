"""`rasa-ssa demo`."""

from __future__ import annotations

import signal
import sys
import time
from contextlib import suppress
from pathlib import Path

import click

from rasa_ssa.cli.options import existing_file


@click.command()
@click.option(
    "--port", type=click.IntRange(1, 65535), default=5005, show_default=True, help="The port, on loopback."
)
@click.option("--reviews", type=existing_file, help="Build the guide from this file, not the demo's reviews.")
@click.option("--rest", is_flag=True, help="Also open Rasa's REST channel, which trusts its caller.")
@click.option(
    "--folder",
    type=click.Path(file_okay=False, path_type=Path),
    default=".demo",
    show_default=True,
    help="Where the demo keeps its copy of the assistant, its model and its chats.",
)
def demo(port: int, reviews: Path | None, rest: bool, folder: Path) -> None:
    """Train and serve the reference assistant, with its chat page and agent desk. Ctrl-C stops it.

    Example: rasa-ssa demo --port 5050
    """
    from rasa_ssa.desk.store.access.accounts import link_url
    from rasa_ssa.project.demo import Demo
    from rasa_ssa.project.processes import free_port

    for stop in (signal.SIGINT, signal.SIGTERM):  # a background job starts with SIGINT ignored
        signal.signal(stop, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        assistant = Demo(folder, lambda step: click.echo(step, err=True))
        free_port(port)  # before the wait for training, not after
        assistant.prepare(reviews)
        with assistant.serve(port, rest=rest) as served:
            click.echo(f"Chat: {served.url}/demo/")
            click.echo(f"Desk: {link_url(served.url, assistant.sign_in_token())}  (signs you in, once)")
            if rest:
                click.echo(f"REST: {served.url}/webhooks/rest/webhook")
            click.echo(f"Ctrl-C stops it. Its logs are in {folder / 'logs'}.", err=True)
            if sys.stdin.isatty() and sys.stdout.isatty():
                click.launch(f"{served.url}/demo/#link={assistant.sign_in_token()}")
            while True:
                time.sleep(0.5)
                for process in served.processes:
                    process.check_running()
