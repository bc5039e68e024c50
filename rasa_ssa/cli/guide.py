"""`rasa-ssa guide`: build a restaurant guide from reviews, and ask it questions."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from rasa_ssa.cli.options import column_option, dates_option, encoding_option, existing_file, json_option

if TYPE_CHECKING:
    from concurrent.futures import Executor

MAX_DEFAULT_WORKERS = 8


db_option = click.option(
    "--db", required=True, type=click.Path(dir_okay=False, path_type=Path), help="The guide's database."
)
columns_option = column_option(
    "text, rating, date, restaurant, headline, pros, cons, id, address, url, city or cuisine"
)
aspects_option = click.option(
    "--aspects", type=existing_file, help="Aspects for another domain, such as hotels."
)
rules_option = click.option(
    "--rules-only", is_flag=True, help="Leave out the learned model: faster, finds less."
)
workers_option = click.option(
    "--workers",
    type=click.IntRange(min=1),
    help=f"Processes to mine with. Default: one a core, up to {MAX_DEFAULT_WORKERS}.",
)


def _executor(workers: int | None, scheduler: str | None = None) -> AbstractContextManager[Executor]:
    from rasa_ssa.guide.mining.executors import dask_cluster, local_pool

    if scheduler:
        return dask_cluster(scheduler)
    return local_pool(workers or min(os.cpu_count() or 1, MAX_DEFAULT_WORKERS))


def _print_json(records: Iterable[dict[str, Any]]) -> None:
    for record in records:
        click.echo(json.dumps(record))


@click.group()
def guide() -> None:
    """Build a restaurant guide from reviews, and ask it questions."""


@guide.command()
@click.argument("files", nargs=-1, type=existing_file)
@db_option
@columns_option
@encoding_option
@click.option("--restaurant", metavar="NAME", help="The one restaurant that all these reviews are about.")
@click.option("--scale", type=click.IntRange(min=2), help="The best possible rating. Default: worked out.")
@dates_option
@aspects_option
@rules_option
@workers_option
@click.option("--scheduler", metavar="ADDRESS", help="Mine on the workers of this Dask scheduler.")
@json_option
def build(
    files: tuple[Path, ...],
    db: Path,
    aspects: Path | None,
    rules_only: bool,
    workers: int | None,
    scheduler: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Add the new reviews in FILES to a guide. With no FILES, upgrade a guide from its stored reviews.

    \b
    rasa-ssa guide build reviews.csv --db guide.db
    """
    from rich.console import Console
    from rich.progress import Progress

    from rasa_ssa.cli.guide_tables import print_summary
    from rasa_ssa.guide.aspects import Aspects
    from rasa_ssa.guide.build import build as build_guide
    from rasa_ssa.guide.importing.reviews import ImportOptions, Source

    if not files and not (db.is_file() and db.stat().st_size):
        raise click.UsageError(f"Give the files of reviews to build {db} from.")
    domain = Aspects.load(aspects) if aspects else None
    sources = [Source(file, ImportOptions(**options)) for file in files]
    for source in sources:
        mapping = ", ".join(f"{role} = {column}" for role, column in source.describe().items())
        click.echo(f"{source.path}: {mapping}", err=as_json)
    stderr = Console(stderr=True)
    with (
        _executor(workers, scheduler) as executor,
        Progress(console=stderr, transient=True, disable=not stderr.is_terminal) as bar,
    ):
        task = bar.add_task("Reading reviews", total=None)
        counts = build_guide(
            sources,
            db,
            aspects=domain,
            use_model=not rules_only,
            executor=executor,
            progress=lambda done, total: bar.update(task, completed=done, total=total),
        )
    if as_json:
        _print_json([counts])
    else:
        print_summary(f"Built {db}", counts)


@guide.command()
@db_option
@click.argument("question")
@click.option("--then", "follow_ups", multiple=True, metavar="QUESTION", help="A follow-up question.")
@json_option
def ask(db: Path, question: str, follow_ups: tuple[str, ...], as_json: bool) -> None:
    """Answer a question, as the assistant would.

    \b
    rasa-ssa guide ask --db guide.db "how is the food at Saffron Door?" --then "why?"
    """
    from rasa_ssa.guide import Guide

    opened, context = Guide(db), None
    for text in (question, *follow_ups):
        answer = opened.ask(text, context)
        context = answer.context
        if as_json:
            record = {"answer": answer.text, "restaurants": answer.restaurants, "aspect": answer.aspect}
            _print_json([record | {"choices": [choice.label for choice in answer.choices]}])
        else:
            click.echo(answer.text)


@guide.command()
@db_option
@click.argument("restaurant", required=False)
@json_option
def show(db: Path, restaurant: str | None, as_json: bool) -> None:
    """Show every restaurant's scores, or one restaurant's scores and phrases.

    \b
    rasa-ssa guide show --db guide.db "Saffron Door"
    """
    from rasa_ssa.cli.guide_tables import print_restaurant, print_scores
    from rasa_ssa.guide import Guide

    opened = Guide(db)
    entries = opened.show(restaurant)
    if as_json:
        _print_json(entries)
    elif restaurant:
        for entry in entries:
            print_restaurant(entry)
    else:
        print_scores(entries, opened.aspects)


@guide.command()
@click.argument("file", type=existing_file)
@columns_option
@encoding_option
@aspects_option
@rules_option
@workers_option
@json_option
def analyze(
    file: Path,
    columns: dict[str, str],
    encoding: str | None,
    aspects: Path | None,
    rules_only: bool,
    workers: int | None,
    as_json: bool,
) -> None:
    """Show the phrases and aspect scores of each review in FILE, with the bundled scores.

    \b
    rasa-ssa guide analyze reviews.csv --json
    """
    from rasa_ssa.cli.guide_tables import print_analyses
    from rasa_ssa.guide import Guide
    from rasa_ssa.guide.importing.reviews import ImportOptions, Source

    texts = Source(file, ImportOptions(columns, encoding=encoding), text_only=True).texts()
    with _executor(workers) as executor:
        results = Guide.analyze(texts, aspects=aspects, rules_only=rules_only, executor=executor)
        (_print_json if as_json else print_analyses)(results)
