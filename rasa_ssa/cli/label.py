"""`rasa-ssa label`."""

from __future__ import annotations

import shlex
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from rasa_ssa.cli.options import model_option, out_option, source_options, sources_argument, with_progress

if TYPE_CHECKING:
    from rasa_ssa.dialogues.files import ReadOptions
    from rasa_ssa.labelling.choosing import Choice
    from rasa_ssa.labelling.judge import Judge

# Of an LLM's turns, this share are ones that people have labelled, where there are any.
_CHECKED_SHARE = 0.25


@click.command()
@sources_argument
@out_option("A .xlsx or .csv sheet with a row for each chosen turn, or a .jsonl file of their chats.")
@click.option(
    "--limit", type=click.IntRange(1), default=200, show_default=True, help="How many turns to choose."
)
@model_option
@click.option(
    "--llm",
    metavar="URL",
    help="Send the masked turns to this OpenAI-compatible server to be labelled. Its key is OPENAI_API_KEY.",
)
@click.option("--llm-model", metavar="NAME", help="The server's model.")
@click.option("--yes", is_flag=True, help="Send them without asking first.")
@click.option(
    "--dry-run", is_flag=True, help="Show the size of the job, and neither send nor write anything."
)
@source_options
def label(
    sources: tuple[str, ...],
    out: Path,
    limit: int,
    model_folder: Path | None,
    llm: str | None,
    llm_model: str | None,
    yes: bool,
    dry_run: bool,
    reading: ReadOptions,
) -> None:
    """Choose the turns that are most worth labelling, for people or for an LLM.

    Example: rasa-ssa label rasa.db --out labels.xlsx
    """
    from rasa_ssa.common.database_urls import public_name
    from rasa_ssa.dialogues.writing import check_destination
    from rasa_ssa.labelling.judge import Journal, Judge
    from rasa_ssa.labelling.sheet import refuse_to_overwrite_labels, write_choices

    if bool(llm) != bool(llm_model):
        raise click.UsageError("Give `--llm URL` and `--llm-model NAME` together.")
    check_destination(out, sources)
    journal = Journal(out)
    judge = Judge(llm, llm_model, journal) if llm and llm_model else None
    if not (judge and journal.wrote(out)):
        refuse_to_overwrite_labels(out)
    choices = _choose(sources, reading, model_folder, limit, is_for_llm=bool(judge))
    if judge:
        _show_size(judge, choices, ask=not (yes or dry_run))
    if dry_run:
        return
    if judge:
        write_choices(out, choices, _judged(judge, choices))
        journal.note_written(out)
        click.echo(f"Wrote {out}. Next:")
    else:
        write_choices(out, choices, [None] * len(choices))
        where = 'each turn that has "at_random"' if out.suffix.lower() == ".jsonl" else "each row"
        click.echo(f"Wrote {out}, with personal data masked. Give {where} a grade from 0 to 9, or P. Then:")
    named = [*map(public_name, sources), str(out), *reading.as_arguments()]
    click.echo(f"  rasa-ssa train {shlex.join(named)} --out my-model")


def _choose(
    sources: Sequence[str], reading: ReadOptions, model_folder: Path | None, limit: int, *, is_for_llm: bool
) -> list[Choice]:
    from rasa_ssa.dialogues.files import read_dialogues
    from rasa_ssa.escalation import Escalator
    from rasa_ssa.labelling.choosing import choose_turns
    from rasa_ssa.labelling.sheet import masked_choices
    from rasa_ssa.reports.scoring import score_dialogues
    from rasa_ssa.satisfaction import Model

    model = Model.load(model_folder)
    scored = with_progress(score_dialogues(read_dialogues(sources, reading), model))
    choices = choose_turns(
        ((chat.dialogue, chat.scores) for chat in scored),
        limit,
        Escalator(thresholds=model.config.thresholds),
        checks=max(1, int(_CHECKED_SHARE * limit)) if is_for_llm else 0,
    )
    if not choices:
        raise click.ClickException(
            "Every message that a customer typed has a label already. Name newer chats."
        )
    chats, drawn = len({id(one.dialogue) for one in choices}), sum(bool(one.at_random) for one in choices)
    click.echo(f"Turns chosen: {len(choices):,}, from {chats:,} chats. Drawn at random: {drawn:,}.")
    return masked_choices(choices)


def _show_size(judge: Judge, choices: Sequence[Choice], *, ask: bool) -> None:
    requests, tokens = judge.size(choices)
    click.echo(
        f"Requests to {judge.model} at {judge.server}: {requests:,}, with about {tokens:,} tokens, masked."
    )
    if requests and ask and sys.stdin.isatty():
        click.confirm("Send them?", abort=True)


def _judged(judge: Judge, choices: Sequence[Choice]) -> list[dict[str, Any] | None]:
    from rasa_ssa.labelling.agreement import agreements

    labels = list(with_progress(judge.labels(choices), "Labelling", len(choices)))
    missing = labels.count(None)
    again = f" No usable answer for {missing:,}: run this again to retry them." if missing else ""
    click.echo(f"Turns labelled: {len(labels) - missing:,}.{again}")
    found = agreements(choices, labels)
    for one in found:
        kappa = "" if one.kappa is None else f", kappa {one.kappa:.2f}"
        click.echo(f"Agreement with people on {one.label}: {one.same:.0%} of {one.turns:,} turns{kappa}.")
    if not found:
        click.echo("To measure its agreement with people, name a sheet of theirs as one more source.")
    return labels
