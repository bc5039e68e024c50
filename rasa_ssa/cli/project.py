"""`rasa-ssa init` and `rasa-ssa doctor`."""

from __future__ import annotations

from pathlib import Path

import click

from rasa_ssa.cli.options import existing_file

_folder = click.argument(
    "folder", default=".", type=click.Path(file_okay=False, path_type=Path), metavar="[DIR]"
)
_config = click.option("--config", type=existing_file, help="The config file. Default: DIR/config.yml.")
_domain = click.option(
    "--domain",
    type=click.Path(exists=True, path_type=Path),
    help="The domain file or folder. Default: DIR/domain.yml or DIR/domain.",
)
_ADDED = """
Monitoring is added. The bot answers as before, and escalations are only recorded until you give them an
`action` or add the agent desk. Next: {train}"""
_DIFF_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


@click.command()
@_folder
@_config
@_domain
@click.option("--dry-run", is_flag=True, help="Show the changes, and make none.")
def init(folder: Path, config: Path | None, domain: Path | None, dry_run: bool) -> None:
    """Add monitoring to the assistant in DIR, or start a new one there.

    Comments and layout are kept, and a second run changes nothing.

    Example: rasa-ssa init my-bot
    """
    from rasa_ssa.project.handoffs import handoff_advice
    from rasa_ssa.project.init import apply_edits, create_assistant, monitoring_edits
    from rasa_ssa.project.layout import Project

    project = Project(folder, config=config, domain=domain)
    if not project.exists and dry_run:
        click.echo(f"There is no assistant in {folder}. The reference assistant would be copied there.")
    elif not project.exists:
        written, kept = create_assistant(project)
        for verb, paths in (("Wrote", written), ("Kept your", kept)):
            for path in paths:
                click.echo(f"{verb} {folder / path}")
        click.echo(
            f"\nNext, in {folder.resolve()}:\n  rasa-ssa guide build reviews.csv --db guide.db\n  rasa train"
        )
        click.echo("  SANIC_HOST=127.0.0.1 rasa run actions &\n  rasa run --interface 127.0.0.1")
    elif edits := monitoring_edits(project):
        advice = handoff_advice(project)  # before any write, so that an error here leaves the files unchanged
        if not dry_run:
            apply_edits(edits)
        for edit in edits:
            for line in edit.diff():
                click.secho(line, fg=_DIFF_COLOURS.get(line[:1]))
        if advice:
            click.secho(f"\n{advice}", fg="yellow")
        click.echo("\nNothing was changed." if dry_run else _ADDED.format(train=project.train_command))
    else:
        click.echo("This assistant is monitored already. Nothing was changed.")


@click.command()
@_folder
@_config
@_domain
def doctor(folder: Path, config: Path | None, domain: Path | None) -> None:
    """Check the set-up of the assistant in DIR, and name each fix.

    It exits with 1 if it finds an error; warnings alone do not fail.

    Example: rasa-ssa doctor my-bot
    """
    from rasa_ssa.project.doctor import diagnose
    from rasa_ssa.project.layout import Project

    findings = diagnose(Project(folder, config=config, domain=domain))
    for finding in findings:
        label = click.style("error  ", fg="red") if finding.is_error else click.style("warning", fg="yellow")
        click.echo(f"{label} {finding.message}")
    if any(finding.is_error for finding in findings):
        raise SystemExit(1)
    click.secho("No errors found.", fg="green")
