"""`rasa-ssa train`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from rasa_ssa.cli.options import source_options, sources_argument

if TYPE_CHECKING:
    from rasa_ssa.dialogues.sources.options import ReadOptions


@click.command()
@sources_argument
@source_options
@click.option(
    "--out",
    required=True,
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="The model folder to write. A model that is already there is replaced.",
)
@click.option(
    "--dev",
    multiple=True,
    metavar="SOURCE",
    help="Chats to tune and compare on. Default: cross-validation on the training chats.",
)
@click.option(
    "--encoder",
    type=click.Choice(["pretrained", "words", "lstm"]),
    default="pretrained",
    show_default=True,
    help="pretrained adapts the bundled model. words starts from nothing, and takes any language. "
    "lstm is the paper's.",
)
@click.option(
    "--budget",
    type=click.FloatRange(0, 100),
    metavar="PERCENT",
    help="How many calm chats in a hundred may escalate. Default: as many as with the bundled model.",
)
@click.option("--no-turn-labels", is_flag=True, help="Learn from the chats' ratings alone.")
@click.option("--full-context", is_flag=True, help="Let lstm read later turns too. It then cannot run live.")
@click.option("--seed", type=click.IntRange(0, 2**32), default=0, show_default=True, metavar="N")
def train(
    sources: tuple[str, ...],
    out: Path,
    dev: tuple[str, ...],
    encoder: str,
    budget: float | None,
    no_turn_labels: bool,
    full_context: bool,
    seed: int,
    reading: ReadOptions,
) -> None:
    """Train a model on your own labels, tune its thresholds, and compare it with the bundled one.

    \b
    Example:
        rasa-ssa train rasa.db labels.xlsx --out satisfaction-model
    """
    from rasa_ssa.training.train import train_model

    trained = train_model(
        sources,
        out,
        dev=dev,
        encoder=encoder,
        turn_labels=not no_turn_labels,
        seed=seed,
        full_context=full_context,
        budget=None if budget is None else budget / 100,
        reading=reading,
    )
    click.echo(trained.summary)
    if full_context:
        click.echo(f"\nThe model scores finished chats only: rasa-ssa evaluate FILE --model {out}")
    else:
        click.echo("\nTo use the new model, name it in config.yml:\n")
        click.echo(f"  - name: rasa_ssa.components.SentimentScorer\n    model: {out}")
