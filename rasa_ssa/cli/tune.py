"""`rasa-ssa tune`."""

from __future__ import annotations

from pathlib import Path

import click

from rasa_ssa.cli.options import model_option, sources_argument, with_progress

_BUDGETS = (1.0, 2.0, 5.0, 10.0, 20.0)
_CALM_CHATS_PER_ALARM = 3


@click.command()
@sources_argument
@model_option
@click.option(
    "--budget",
    type=click.FloatRange(0, 100),
    default=2.0,
    show_default=True,
    metavar="PERCENT",
    help="How many calm chats in a hundred may escalate.",
)
def tune(sources: tuple[str, ...], model_folder: Path | None, budget: float) -> None:
    """Find escalation thresholds for a false-alarm budget, from rated or labelled chats.

    Example: rasa-ssa tune chats.jsonl --budget 5
    """
    from rich.console import Console
    from rich.table import Table

    from rasa_ssa.dialogues.files import read_dialogues
    from rasa_ssa.escalation import Escalator
    from rasa_ssa.escalation.tuning import Tuner, is_upset
    from rasa_ssa.project.settings import POLICY
    from rasa_ssa.project.yaml_files import dump
    from rasa_ssa.reports.scoring import score_dialogues
    from rasa_ssa.satisfaction import Model

    labelled = (dialogue for dialogue in read_dialogues(sources) if is_upset(dialogue) is not None)
    tuner = Tuner(with_progress(score_dialogues(labelled, Model.load(model_folder))), Escalator())
    settings = {f"{percent:g}%": tuner.best(percent / 100) for percent in sorted({*_BUDGETS, budget})}
    chosen = settings[f"{budget:g}%"]
    table = Table(
        "Budget", "Calm escalated", "Upset caught", *(name.split("_")[0] for name in chosen.thresholds)
    )
    table.title = f"{tuner.calm_chats} calm and {tuner.upset_chats} upset chats"
    for name, setting in {"defaults": tuner.current(), **settings}.items():
        cells = [f"{setting.false_alarms:.1%}", f"{setting.caught:.1%}"]
        cells += [f"{value:.2f}" for value in setting.thresholds.values()]
        table.add_row(name, *cells, style="bold" if setting is chosen else None)
    Console().print(table)
    if chosen.false_alarms > budget / 100:
        click.echo(
            "Even the strictest thresholds are over this budget. See `rasa-ssa score` for the reasons."
        )
    if budget / 100 * tuner.calm_chats < _CALM_CHATS_PER_ALARM:
        click.echo(
            "There are too few calm chats to measure so small a budget: expect more false alarms live."
        )
    rules = {reason: {"threshold": value} for reason, value in chosen.thresholds.items()}
    click.echo(f"\nFor a budget of {budget:g}%, merge this into config.yml:\n")
    click.echo(dump({"policies": [{"name": POLICY, "rules": rules}]}))
