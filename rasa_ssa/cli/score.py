"""`rasa-ssa score`."""

from __future__ import annotations

import json
import shutil
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import click

from rasa_ssa.cli.options import existing_file, json_option, model_option, source_options, sources_argument

if TYPE_CHECKING:
    from rasa_ssa.dialogues.sources.options import ReadOptions
    from rasa_ssa.reports.scoring import ScoredDialogue

_COLOURS = {"negative": "red", "unsatisfied": "red", "positive": "green", "satisfied": "green"}
_HEADINGS = f"{'turn':>4}  {'sentiment':<13} {'satisfaction':<16} {'weight':>6} {'clue':>4}  "

config_option = click.option(
    "--config",
    type=existing_file,
    metavar="FILE",
    help="An assistant's config.yml, whose rules and model to use. Default: the default rules.",
)


@click.command()
@sources_argument
@source_options
@model_option
@config_option
@json_option
def score(
    sources: tuple[str, ...],
    model_folder: Path | None,
    config: Path | None,
    as_json: bool,
    reading: ReadOptions,
) -> None:
    """Score each customer turn in some files, and show where the rules would escalate.

    Example: rasa-ssa score chats.jsonl
    """
    from rasa_ssa.dialogues.files import read_dialogues
    from rasa_ssa.project.monitoring import Monitoring
    from rasa_ssa.reports.scoring import score_dialogues

    used = Monitoring.load(config, model_folder)
    verdicts: Counter[str] = Counter()
    escalated = watched = 0
    for scored in score_dialogues(
        read_dialogues(sources, reading, keep_repeats=True), used.model, used.escalator
    ):
        click.echo(json.dumps(scored.to_dict()) if as_json else _table(scored))
        verdicts[scored.satisfaction.label] += 1
        shadows = {decision.shadow for decision in scored.escalations if decision}
        if False in shadows:
            escalated += 1
        elif shadows:
            watched += 1
    if not as_json:
        counts = ", ".join(f"{count} {label}" for label, count in verdicts.most_common())
        in_shadow = f" In shadow mode only: {watched}." if watched else ""
        click.echo(f"Chats: {sum(verdicts.values())} ({counts}). Escalated: {escalated}.{in_shadow}")
    if config or not as_json:
        click.echo(f"Scored by {used.description}.", err=as_json)


def _table(scored: ScoredDialogue) -> str:
    """One chat. Plain lines, because laying out a table would take longer than scoring it."""
    from rasa_ssa.dialogues.scores import final_weights

    width = max(shutil.get_terminal_size((120, 0)).columns - len(_HEADINGS) - 2, 30)
    weights = iter(final_weights([score for score in scored.scores if score]))
    lines = [
        click.style(_one_line(scored.dialogue.id, width), bold=True),
        click.style(f"{_HEADINGS}text", dim=True),
    ]
    turns = zip(scored.dialogue.turns, scored.scores, scored.escalations, strict=True)
    for number, (turn, score, decision) in enumerate(turns, 1):
        text = _one_line(turn.text, width)
        if score is None:
            lines.append(click.style(f"{number:>4}".ljust(len(_HEADINGS) + 2) + text, dim=True))
            continue
        sentiment = (
            _cell(score.sentiment.label, max(score.sentiment), 13) if score.read else "not read".ljust(13)
        )
        satisfaction = _cell(score.satisfaction.label, max(score.satisfaction), 16)
        clue = "" if score.clue is None else score.clue + 1
        lines.append(f"{number:>4}  {sentiment} {satisfaction} {next(weights):>6.0%} {clue:>4}  {text}")
        if decision:
            verb = "WOULD ESCALATE" if decision.shadow else "ESCALATE"
            line = f"      {verb} ({decision.reason}): {_one_line(decision.explanation, 300)}"
            lines.append(click.style(line, fg="yellow"))
    return "\n".join(lines) + "\n"


def _cell(label: str, probability: float, width: int) -> str:
    return click.style(f"{label} {probability:.0%}".ljust(width), fg=_COLOURS.get(label))


def _one_line(text: str, width: int) -> str:
    """Shorten a text, and remove the control characters that could rewrite the terminal."""
    shown = "".join(character if character.isprintable() else " " for character in text[:width])
    return f"{shown}…" if len(text) > width else shown
