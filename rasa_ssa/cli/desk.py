"""`rasa-ssa desk`."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable
from functools import partial, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from rasa_ssa.common.errors import SsaError

if TYPE_CHECKING:
    from rasa_ssa.desk.settings import DeskSettings
    from rasa_ssa.desk.store.database import Database

_Command = Callable[..., None]
_password_option = click.option(
    "--password-stdin", is_flag=True, help="Read the password from standard input, for scripts."
)


def _with_database(*, create: bool = False) -> Callable[[_Command], _Command]:
    """Give a command the desk's `database` and `settings`, from --db or from credentials.yml."""

    def decorate(command: _Command) -> _Command:
        @click.option("--db", metavar="PATH|URL", help="The desk's database. Default: as in the credentials.")
        @click.option(
            "--credentials",
            type=click.Path(path_type=Path),
            help="Default: credentials.yml, or the demo's while `rasa-ssa demo` runs in this folder.",
        )
        @wraps(command)
        def run(db: str | None, credentials: Path | None, **options: Any) -> None:
            from rasa_ssa.desk.store.database import opened
            from rasa_ssa.project.desks import find_desk

            settings = find_desk(db, credentials)
            with opened(settings.database, create=create) as database:
                command(database, settings, **options)

        return run

    return decorate


def _read_password(from_stdin: bool) -> str:
    if from_stdin:
        return sys.stdin.readline().rstrip("\r\n")
    return str(click.prompt("Password", hide_input=True, confirmation_prompt=True))


@click.group()
def desk() -> None:
    """Manage the agent desk: its agents, its stored chats and its deliveries."""


@desk.command("add-agent")
@click.argument("name")
@click.option("--supervisor", is_flag=True, help="Can see chats at risk, take any chat over, and erase one.")
@click.option("--display-name", default="", metavar="TEXT", help="What customers see. Default: NAME.")
@_password_option
@_with_database(create=True)
def add_agent(database: Database, _: DeskSettings, name: str, password_stdin: bool, **options: Any) -> None:
    """Add an agent, who signs in as NAME.

    Example: rasa-ssa desk add-agent maya.k --display-name Maya --supervisor
    """
    from rasa_ssa.desk.store.access.accounts import Accounts

    accounts = Accounts(database)
    accounts.add(name, _read_password(password_stdin), **options)
    place = f"{url.rstrip('/')}/desk/" if (url := accounts.last_url()) else "/desk/ on the Rasa server"
    click.echo(f"Added {name} to {database.name}. They can sign in at {place}")


@desk.command("set-display-name")
@click.argument("name")
@click.argument("display_name")
@_with_database()
def set_display_name(database: Database, _: DeskSettings, name: str, display_name: str) -> None:
    """Change the name that customers see. Agents can also do this on the desk."""
    from rasa_ssa.desk.store.access.accounts import Accounts

    Accounts(database).set_display_name(name, display_name)
    click.echo(f"Customers now see {name} as {display_name.strip() or name}.")


@desk.command("remove-agent")
@click.argument("name")
@_with_database()
def remove_agent(database: Database, _: DeskSettings, name: str) -> None:
    """Remove an agent, and end their sessions."""
    from rasa_ssa.desk.store.access.accounts import Accounts

    Accounts(database).remove(name)
    click.echo(f"Removed {name}. Any chats that they had go back to the queue.")


@desk.command("set-password")
@click.argument("name")
@_password_option
@_with_database()
def set_password(database: Database, _: DeskSettings, name: str, password_stdin: bool) -> None:
    """Change an agent's password, and end their sessions."""
    from rasa_ssa.desk.store.access.accounts import Accounts

    Accounts(database).set_password(name, _read_password(password_stdin))
    click.echo(f"Changed the password of {name}.")


@desk.command()
@click.argument("name")
@_with_database()
def link(database: Database, settings: DeskSettings, name: str) -> None:
    """Print a link that signs an agent in once, within an hour."""
    from rasa_ssa.desk.store.access.accounts import Accounts, link_url

    accounts = Accounts(database)
    url = settings.public_url or accounts.last_url() or "http://127.0.0.1:5005"
    click.echo(link_url(url, accounts.issue_link(name)))


@desk.command()
@_with_database()
def agents(database: Database, settings: DeskSettings) -> None:
    """List the agents."""
    from rasa_ssa.desk.store.access.accounts import Accounts

    everyone = Accounts(database).everyone()
    for agent in everyone:
        present = time.time() - agent.seen_at < settings.agent_timeout_seconds
        status = ("online" if agent.available else "away") if present else "offline"
        click.echo(f"{agent.name:<24} {'supervisor' if agent.supervisor else 'agent':<11} {status}")
    if not everyone:
        click.echo("There are no agents. Add one with `rasa-ssa desk add-agent NAME`.")


@desk.command()
@click.argument("sender")
@click.option(
    "--endpoints",
    type=click.Path(path_type=Path),
    default="endpoints.yml",
    show_default=True,
    help="The file that names Rasa's tracker store.",
)
@_with_database()
def erase(database: Database, _: DeskSettings, sender: str, endpoints: Path) -> None:
    """Erase a customer's chat from the desk and from Rasa's tracker store.

    SENDER is a sender id, or the id that a report or a webhook shows.
    """
    from rasa_ssa.desk.store.chats import retention
    from rasa_ssa.project.tracker_stores import erase_by_endpoints

    click.echo(retention.erase(database, sender, partial(erase_by_endpoints, endpoints)).summary)


@desk.command("close-follow-ups")
@click.option("--older-than", "days", type=click.FloatRange(min=0), metavar="DAYS", help="Idle this long.")
@click.option("--crowded", is_flag=True, help="Those from addresses that opened too many cases.")
@_with_database()
def close_follow_ups(database: Database, settings: DeskSettings, days: float | None, crowded: bool) -> None:
    """Close follow-ups in bulk. Their customers are not told.

    Example: rasa-ssa desk close-follow-ups --older-than 30
    """
    from rasa_ssa.desk.cases.casework import Casework

    if crowded == (days is not None):
        raise SsaError("Give either --older-than DAYS or --crowded.")
    click.echo(f"Follow-ups closed: {Casework(database, settings).close_follow_ups('rasa-ssa', days)}.")


@desk.command()
@click.option("--older-than", "days", type=click.FloatRange(min=0), required=True, metavar="DAYS")
@click.option("--follow-ups", is_flag=True, help="Also erase idle chats whose case is still a follow-up.")
@_with_database()
def purge(database: Database, _: DeskSettings, days: float, follow_ups: bool) -> None:
    """Erase the chats that have been idle this long, unless a case or a delivery is still open.

    Example: rasa-ssa desk purge --older-than 90
    """
    from rasa_ssa.desk.store.chats import retention

    removed = retention.purge(database, days, follow_ups)
    click.echo(f"Chats erased: {removed.chats}. Messages: {removed.messages}. Cases: {removed.cases}.")
    click.echo("Rasa's tracker store is untouched.")


@desk.command()
@click.option("--retry", is_flag=True, help="Queue the failed webhook and Slack alerts again.")
@_with_database()
def outbox(database: Database, _: DeskSettings, retry: bool) -> None:
    """Show the deliveries that are pending or have failed."""
    from rasa_ssa.desk.delivery.alerts import is_alert
    from rasa_ssa.desk.delivery.outbox import Outbox

    deliveries = Outbox(database)
    if retry:
        destinations = [row.destination for row in deliveries.backlog() if is_alert(row.destination)]
        click.echo(f"Alerts queued again: {deliveries.retry_failed(destinations)}.")
    backlog = deliveries.backlog()
    for destination, state, count, error in backlog:
        click.echo(f"{destination:<18} {count:>6} {state:<8} {error or ''}".rstrip())
    if not backlog:
        click.echo("Everything has been delivered.")
