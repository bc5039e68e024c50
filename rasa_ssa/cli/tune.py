"""`rasa-ssa tune`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from rasa_ssa.cli.options import model_option, source_options, sources_argument, with_progress
from rasa_ssa.cli.score import config_option
from rasa_ssa.common.errors import SsaError

if TYPE_CHECKING:
    from rasa_ssa.dialogues import Dialogue
    from rasa_ssa.dialogues.sources.options import ReadOptions
    from rasa_ssa.project.monitoring import Monitoring

_BUDGETS = (1.0, 2.0, 5.0, 10.0, 20.0)
_CALM_CHATS_PER_ALARM = 3


@click.command()
@sources_argument
@source_options
@model_option
@config_option
@click.option(
    "--budget",
    type=click.FloatRange(0, 100),
    default=2.0,
    show_default=True,
    metavar="PERCENT",
    help="How many calm chats in a hundred may escalate.",
)
@click.option("--write", is_flag=True, help="Store the thresholds in your own model's folder.")
def tune(
    sources: tuple[str, ...],
    model_folder: Path | None,
    config: Path | None,
    budget: float,
    write: bool,
    reading: ReadOptions,
) -> None:
    """Find escalation thresholds for a false-alarm budget, from rated or labelled chats.

    Example: rasa-ssa tune chats.jsonl --budget 5
    """
    from rich.console import Console
    from rich.table import Table

    from rasa_ssa.dialogues.files import read_dialogues
    from rasa_ssa.escalation.tuning import Tuner
    from rasa_ssa.project.monitoring import Monitoring
    from rasa_ssa.project.settings import POLICY
    from rasa_ssa.project.yaml_files import dump
    from rasa_ssa.reports.scoring import score_dialogues
    from rasa_ssa.satisfaction.folder import BUNDLED

    used = Monitoring.load(config, model_folder)
    if write and used.model.folder.resolve() == BUNDLED.resolve():
        raise SsaError(
            "--write needs a model of your own, named with --model. For the bundled one, leave it out and "
            "put the thresholds in config.yml."
        )
    labelled = _upset_or_calm(read_dialogues(sources, reading))
    tuner = Tuner(with_progress(score_dialogues(labelled, used.model)), used.escalator)
    click.echo(f"Tuning {used.description}.")
    settings = {f"{percent:g}%": tuner.best(percent / 100) for percent in sorted({*_BUDGETS, budget})}
    chosen = settings[f"{budget:g}%"]
    table = Table(
        "Budget",
        "Calm escalated",
        "Upset caught",
        *(name.rpartition(".")[2].split("_")[0] for name in chosen.thresholds),
    )
    table.title = f"{tuner.calm_chats} calm and {tuner.upset_chats} upset chats"
    for name, setting in {"now": tuner.current(), **settings}.items():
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
    if write:
        _write(used, chosen.thresholds)
        return
    rules = {name: {"threshold": value} for name, value in chosen.thresholds.items()}
    click.echo(f"\nFor a budget of {budget:g}%, merge this into config.yml:\n")
    click.echo(dump({"policies": [{"name": POLICY, "rules": rules}]}))


def _upset_or_calm(dialogues: Iterable[Dialogue]) -> Iterator[Dialogue]:
    from rasa_ssa.escalation.tuning import is_upset
    from rasa_ssa.labelling.fairness import for_judging_escalation

    sampled = 0
    for dialogue in dialogues:
        if is_upset(fair := for_judging_escalation(dialogue)) is not None:
            yield fair
        elif is_upset(dialogue) is not None:
            sampled += 1
    if sampled:
        click.echo(
            f"Chats left out because only a few of their turns were picked for labels: {sampled:,}. "
            "Add their ratings, or label whole chats in a sheet from `rasa-ssa export`.",
            err=True,
        )


def _write(used: Monitoring, thresholds: dict[str, float]) -> None:
    from rasa_ssa.escalation.escalator import BUILT_IN_RULES
    from rasa_ssa.satisfaction.folder import write_config

    model, built_in = used.model, {name: thresholds[name] for name in thresholds if name in BUILT_IN_RULES}
    write_config(model.folder, replace(model.config, thresholds={**model.config.thresholds, **built_in}))
    click.echo(
        f"\nStored the built-in rules' thresholds in {model.folder}. A `threshold` in config.yml overrides "
        "them. Run `rasa train` to use them."
    )
