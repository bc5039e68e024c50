"""`rasa-ssa report`."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from rasa_ssa.cli.options import model_option, sources_argument, with_progress

_FILE = click.Path(dir_okay=False, path_type=Path)
_NAMED_IN_TERMINAL = 3


@click.command()
@sources_argument
@click.option("--out", required=True, type=_FILE, metavar="FILE.html", help="The page to write.")
@click.option("--csv", type=_FILE, metavar="FILE.csv", help="Also write a row for each chat.")
@model_option
def report(sources: tuple[str, ...], out: Path, csv: Path | None, model_folder: Path | None) -> None:
    """Write one HTML page on how chats went, and which responses and intents sour customers.

    A SOURCE is a file of dialogues, a CSV or xlsx export, a tracker dump, or the file or URL of a SQL tracker
    store or of the desk's database.

    Example: rasa-ssa report rasa.db --out report.html
    """
    from rasa_ssa.common.database_urls import public_name
    from rasa_ssa.dialogues.files import read_dialogues
    from rasa_ssa.reports.scoring import score_dialogues
    from rasa_ssa.reports.writing import check_outputs, write_report
    from rasa_ssa.satisfaction import Model

    check_outputs(out, csv, sources)
    chats = with_progress(score_dialogues(read_dialogues(sources), Model.load(model_folder)))
    names = ", ".join(Path(public_name(source)).name for source in sources)
    scorer = f"the model {model_folder.resolve().name}" if model_folder else "the bundled model"
    data = write_report(chats, out, origin=f"{names}, scored by {scorer}", csv=csv)
    click.echo(_findings(data))
    click.echo(f"Wrote {out}{f' and {csv}' if csv else ''}.")


def _findings(data: dict[str, Any]) -> str:
    lines = [f"Chats: {data['totals']['chats']:,}. Predicted unsatisfied: {data['satisfaction'][0]:,}."]
    culprits = [row for row in data["ranking"]["responses"]["rows"] if row["clear"]]
    lines.append("Fix first:" if culprits else "No response is clearly worse than the rest.")
    for row in culprits[:_NAMED_IN_TERMINAL]:
        # repr() escapes the control characters with which a text could rewrite the terminal.
        lines.append(
            f"  {row['name'] or row['text'][:70]!r} soured {row['soured']:,} of {row['calm']:,} customers"
        )
    return "\n".join(lines)
