"""`rasa-ssa desk`."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable
from functools import wraps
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
            "--credentials", type=click.Path(path_type=Path), default="credentials.yml", show_default=True
        )
        @wraps(command)
        def run(db: str | None, credentials: Path, **options: Any) -> None:
            from rasa_ssa.desk.store.database import opened

            settings = _settings(db, credentials)
            with opened(settings.database, create=create) as database:
                command(database, settings, **options)

        return run

    return decorate


def _settings(db: str | None, credentials: Path) -> DeskSettings:
    from rasa_ssa.desk.settings import CHANNEL, DeskSettings
    from rasa_ssa.project.yaml_files import read_yaml

    if db:
        return DeskSettings.parse({"database": db})
    channels = read_yaml(credentials)
    if CHANNEL not in channels:
        raise SsaError(
            f"{credentials} has no `{CHANNEL}:` line. Add it, go to the assistant's folder, or pass --db."
        )
    return DeskSettings.parse(channels[CHANNEL])


def _read_password(from_stdin: bool) -> str:
    if from_stdin:
        return sys.stdin.readline().rstrip("\r\n")
    return str(click.prompt("Password", hide_input=True, confirmation_prompt=True))


@click.group()
def desk() -> None:
    """Manage the agent desk: its agents, its stored chats and its deliveries."""


@desk.command("add-agent")
@click.argument("name")
@click.option("--supervisor", is_flag=True, help="Can see live chats at risk, and take any chat over.")
@_password_option
@_with_database(create=True)
def add_agent(database: Database, _: DeskSettings, name: str, supervisor: bool, password_stdin: bool) -> None:
    """Add an agent. Customers see NAME.

    Example: rasa-ssa desk add-agent Maya --supervisor
    """
    from rasa_ssa.desk.store.accounts import Accounts

    Accounts(database).add(name, _read_password(password_stdin), supervisor=supervisor)
    click.echo(f"Added {name}, who can sign in at /desk/ on the Rasa server.")


@desk.command("remove-agent")
@click.argument("name")
@_with_database()
def remove_agent(database: Database, _: DeskSettings, name: str) -> None:
    """Remove an agent, and end their sessions."""
    from rasa_ssa.desk.store.accounts import Accounts

    Accounts(database).remove(name)
    click.echo(f"Removed {name}. Any chats that they had go back to the queue.")


@desk.command("set-password")
@click.argument("name")
@_password_option
@_with_database()
def set_password(database: Database, _: DeskSettings, name: str, password_stdin: bool) -> None:
    """Change an agent's password, and end their sessions."""
    from rasa_ssa.desk.store.accounts import Accounts

    Accounts(database).set_password(name, _read_password(password_stdin))
    click.echo(f"Changed the password of {name}.")


@desk.command()
@click.argument("name")
@_with_database()
def link(database: Database, settings: DeskSettings, name: str) -> None:
    """Print a link that signs an agent in once, within an hour."""
    from rasa_ssa.desk.store.accounts import Accounts, link_url

    click.echo(link_url(settings.public_url or "http://127.0.0.1:5005", Accounts(database).issue_link(name)))


@desk.command()
@_with_database()
def agents(database: Database, settings: DeskSettings) -> None:
    """List the agents."""
    from rasa_ssa.desk.store.accounts import Accounts

    everyone = Accounts(database).everyone()
    for agent in everyone:
        present = time.time() - agent.seen_at < settings.agent_timeout_seconds
        status = ("online" if agent.available else "away") if present else "offline"
        click.echo(f"{agent.name:<24} {'supervisor' if agent.supervisor else 'agent':<11} {status}")
    if not everyone:
        click.echo("There are no agents. Add one with `rasa-ssa desk add-agent NAME`.")


@desk.command()
@click.argument("sender")
@_with_database()
def erase(database: Database, _: DeskSettings, sender: str) -> None:
    """Erase all that the desk holds on the customer with this sender id."""
    from rasa_ssa.desk.store import retention

    removed = retention.erase(database, sender)
    click.echo(f"Erased the chat. Messages: {removed.messages}. Cases: {removed.cases}.")
    click.echo(
        "Rasa's tracker store still has this conversation, with its scores and the agents' replies.\n"
        "Rasa cannot delete one. In a SQL store, delete the rows of `events` with this sender_id.\n"
        "Your event broker, webhook receivers, Slack, Chatwoot, logs and backups keep their copies too."
    )


@desk.command()
@click.option("--older-than", "days", type=click.FloatRange(min=0), required=True, metavar="DAYS")
@_with_database()
def purge(database: Database, _: DeskSettings, days: float) -> None:
    """Erase the chats that have been idle this long, unless a case or a delivery is still open.

    Example: rasa-ssa desk purge --older-than 90
    """
    from rasa_ssa.desk.store import retention

    removed = retention.purge(database, days)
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
