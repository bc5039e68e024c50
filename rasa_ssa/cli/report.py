"""`rasa-ssa report`."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import datetime, timezone
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from rasa_ssa.cli.options import model_option, source_options, sources_argument, with_progress
from rasa_ssa.cli.score import config_option

if TYPE_CHECKING:
    from rasa_ssa.dialogues.sources.options import ReadOptions

_FILE = click.Path(dir_okay=False, path_type=Path)
_NAMED_IN_TERMINAL = 3


@click.command()
@sources_argument
@source_options
@click.option("--out", required=True, type=_FILE, metavar="FILE.html", help="The page to write.")
@click.option("--csv", type=_FILE, metavar="FILE.csv", help="Also write a row for each chat.")
@click.option(
    "--compare",
    type=click.DateTime(["%Y-%m-%d", "%Y-%m-%d %H:%M", "%Y-%m-%dT%H:%M"]),
    metavar="DATE",
    help='Compare the chats before and after this moment in UTC, such as 2025-03-01 or "2025-03-01 14:30". '
    "Default: the middle of the period.",
)
@click.option("--mask/--no-mask", default=True, help="Mask personal data, which is the default.")
@model_option
@config_option
def report(
    sources: tuple[str, ...],
    out: Path,
    csv: Path | None,
    compare: datetime | None,
    mask: bool,
    model_folder: Path | None,
    config: Path | None,
    reading: ReadOptions,
) -> None:
    """Write one HTML page on how chats went, what sours customers, and what they are unhappy about.

    A SOURCE is a file of dialogues, a CSV or xlsx export, a tracker dump, or the file or URL of a SQL tracker
    store or of the desk's database.

    Example: rasa-ssa report rasa.db --out report.html
    """
    from rasa_ssa.common.database_urls import public_name
    from rasa_ssa.dialogues.files import read_dialogues
    from rasa_ssa.project.monitoring import Monitoring
    from rasa_ssa.reports.output.writing import check_outputs, write_report
    from rasa_ssa.reports.scoring import score_dialogues

    check_outputs(out, csv, sources)
    used = Monitoring.load(config, model_folder)
    chats = with_progress(score_dialogues(read_dialogues(sources, reading), used.model, used.escalator))
    names = ", ".join(Path(public_name(source)).name for source in sources)
    origin, moment = (
        f"{names}, scored by {used.description}",
        compare and compare.replace(tzinfo=timezone.utc),
    )
    data = write_report(chats, out, origin=origin, csv=csv, mask=mask, compare_at=moment)
    click.echo(f"Scored by {used.description}.")
    click.echo("\n".join([*_findings(data), *(_changes(data["periods"]) if compare else ())]))
    click.echo(
        f"Wrote {out}{f' and {csv}' if csv else ''}. Personal data is {'masked' if mask else 'not masked'}."
    )


def _quoted(text: str) -> str:
    return repr(text[:70])  # it escapes the control characters with which a text could rewrite the terminal


def _findings(data: dict[str, Any]) -> Iterator[str]:
    yield f"Chats: {data['totals']['chats']:,}. Predicted unsatisfied: {data['satisfaction'][0]:,}."
    culprits = [row for row in data["ranking"]["responses"]["rows"] if row["clear"]]
    yield "Fix first:" if culprits else "No response is clearly worse than the rest."
    for row in culprits[:_NAMED_IN_TERMINAL]:
        yield f"  {_quoted(row['name'] or row['text'])} soured {row['soured']:,} of {row['calm']:,} customers"
    for kind in ("unhappy", "unanswered"):
        if themes := data["themes"][kind]["rows"][:_NAMED_IN_TERMINAL]:
            yield f"The largest themes of {kind} messages:"
            yield from (f"  {_quoted(row['name'])} and the like, in {row['chats']:,} chats" for row in themes)


def _changes(periods: dict[str, Any] | None) -> Iterator[str]:
    if not periods:
        yield "No periods were compared: no chat has a time. Name its column with --column timestamp=NAME."
        return
    before, after = periods["chats"]
    yield f"Chats before {periods['split']} UTC: {before:,}. After: {after:,}."
    changed = [row for row in periods["rows"] if row["change"]]
    for row in changed:
        shares = " to ".join(f"{times / total:.0%}" for times, total in (row["before"], row["after"]))
        yield f"  {row['change'].capitalize()}: {_quoted(row['name'])}, from {shares}"
    if not changed:
        yield (
            "  Nothing changed beyond chance." if before and after else "  One side has no chats to compare."
        )
