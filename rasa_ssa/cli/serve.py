"""`rasa-ssa serve`."""

from __future__ import annotations

import os
from pathlib import Path

import click

from rasa_ssa.cli.options import model_option
from rasa_ssa.cli.score import config_option


@click.command()
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8642, show_default=True, help="0 takes any free port."
)
@click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    metavar="ADDRESS",
    help="Any address but loopback needs a token, in the environment variable RASA_SSA_TOKEN.",
)
@model_option
@config_option
@click.option(
    "--workers",
    type=click.IntRange(1, 64),
    metavar="N",
    help="How many requests are scored at once. Default: one for each core, up to 4.",
)
def serve(port: int, host: str, model_folder: Path | None, config: Path | None, workers: int | None) -> None:
    """Serve scores and the escalation decision over HTTP, without Rasa.

    POST a dialogue to /v1/score. /openapi.json describes the interface.

    Example: rasa-ssa serve --config config.yml
    """
    from rasa_ssa.project.monitoring import Monitoring
    from rasa_ssa.reports.scoring import default_threads
    from rasa_ssa.service import TOKEN_VARIABLE
    from rasa_ssa.service.scorer import DialogueScorer
    from rasa_ssa.service.server import Service, listening_socket

    token = os.environ.get(TOKEN_VARIABLE, "").strip()
    with listening_socket(host, port, token) as listener:
        used = Monitoring.load(config, model_folder)
        service = Service(DialogueScorer(used).steps, workers=workers or default_threads(), token=token)
        service.run(listener, lambda url: click.echo(f"Serving {used.description} at {url}"))
