"""Breaks a deployment under load, then checks that nothing acknowledged is missing or doubled.

Two `rasa run` replicas share PostgreSQL and Redis. Customers write in waves, and a fault strikes partway
through each wave. The seed fixes the customers, their replicas and the faults, but not the threads' timing.
"""

from __future__ import annotations

import json
import os
import random
import sys
import tempfile
import time
import uuid
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, redirect_stdout, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import click
import requests
import sqlalchemy as sa

from rasa_ssa.desk.settings import CHANNEL
from rasa_ssa.desk.store import bookkeeping, schema
from rasa_ssa.desk.store.access.accounts import Accounts
from rasa_ssa.desk.store.database import Database
from rasa_ssa.project.processes import HOST, free_port, started
from rasa_ssa.project.yaml_files import dump
from tests.support.databases import running_postgres, running_redis, stopped
from tests.support.desk_clients import DeskUser, PageUser, new_session
from tests.support.desk_servers import PATIENT, desk_bot
from tests.support.receivers import ActionServer, eventually

_LOCK_SECONDS = 10
_RESEND_SECONDS = 6  # a page gives up on a request well within an action's hang
_OUTAGE_SECONDS = 3
_LONG_OUTAGE_SECONDS = 8  # a message on REST waits five seconds for a store
_AT_ONCE = 40
_BOOKING = ("hello", "book a table", "Ada", "Friday", "thanks, see you at 7")
_HANDOFF = ("/request_human", "claim", "Is it confirmed?", "reply", "hand_back", "when do you open?")
_AGENT_STEPS = ("claim", "reply", "hand_back")
_REPLY = "Yes, it is."
_FAULTS = (
    *[("kill",), ("postgresql",), ("redis",), ("hang",)] * 2,
    ("hang", "kill"),
    ("hang", "redis"),
    ("hang", "postgresql"),
    ("postgresql", "redis"),
    ("postgresql", "kill"),
)


class Replica:
    def __init__(self, folder: Path) -> None:
        self.port, self._folder, self._running = free_port(), folder, ExitStack()
        self.url = f"http://{HOST}:{self.port}"

    def start(self) -> None:
        command = ["rasa", "run", "--model", str(desk_bot()), "--interface", HOST, "--port", str(self.port)]
        environment = {
            "TICKET_LOCK_LIFETIME": str(_LOCK_SECONDS),
            "PYTHONPATH": str(Path(__file__).parents[1]),
        }
        log = self._folder / f"rasa-{time.time():.0f}-{self.port}.log"
        self.process = self._running.enter_context(started("Rasa", command, self._folder, log, environment))

    def stop(self) -> None:
        self.process.popen.kill()
        self._running.close()


@dataclass
class Customer:
    steps: list[str]
    first_wave: int
    chance: random.Random
    page: PageUser | None
    """None for a customer on REST, who cannot tell whether a failed request arrived, and so moves on."""
    sender: str
    acknowledged: list[str] = field(default_factory=list)
    answers: list[str] = field(default_factory=list)
    replies: list[str] = field(default_factory=list)
    resent: int = 0
    refused: int = 0
    cut_off: int = 0

    def take_step(self, step: str, urls: list[str], agent: DeskUser) -> None:
        key = uuid.uuid4().hex
        if step in _AGENT_STEPS:
            body = {"sender": self.sender, "id": key, "text": _REPLY}
            if self._post(agent.http, urls, f"/desk/api/{step}", body) == 200 and step == "reply":
                self.replies.append(_REPLY)
        elif self.page:
            status = self._post(self.page.http, urls, "/chat/api/messages", {"id": key, "text": step})
            if status not in (200, 202):
                raise RuntimeError(f"The page's message got {status}")
            self.acknowledged.append(step)
        else:
            self._send_on_rest(step, urls)

    def _send_on_rest(self, text: str, urls: list[str]) -> None:
        """Only a 503 says that the message was not taken, so only then is it sent again."""
        url = f"{self.chance.choice(urls)}/webhooks/rest/webhook"
        try:
            answer = new_session().post(url, json={"sender": self.sender, "message": text}, timeout=300)
        except requests.RequestException:
            self.cut_off += 1
            return
        if answer.status_code == 503:
            self.refused += 1
            self._send_on_rest(text, urls)
        elif answer.ok:
            self.acknowledged.append(text)
            self.answers += [message["text"] for message in answer.json()]
        else:
            self.cut_off += 1

    def _post(self, http: requests.Session, urls: list[str], path: str, body: dict[str, str]) -> int:
        """As the pages do, behind a load balancer: again, with the same id, until there is an answer."""
        while True:
            with suppress(requests.RequestException):
                answer = http.post(self.chance.choice(urls) + path, json=body, timeout=_RESEND_SECONDS)
                if answer.status_code != 503:
                    return answer.status_code
            self.resent += 1
            time.sleep(0.5)


@dataclass
class Deployment:
    postgres: Any
    redis: Any
    actions: ActionServer
    replicas: list[Replica]

    def strike(self, faults: tuple[str, ...], chance: random.Random) -> None:
        """Actions have hung since the wave began, if they are to."""
        with ExitStack() as outage:
            for name, server in (("postgresql", self.postgres), ("redis", self.redis)):
                if name in faults:
                    outage.enter_context(stopped(server))
            if "hang" in faults and "postgresql" in faults:
                self.actions.open.set()  # so that their turns end with no store to take them
            if "kill" in faults:
                if "postgresql" in faults:  # so that the replica dies with whatever it holds in memory
                    time.sleep(_LONG_OUTAGE_SECONDS)
                victim = chance.choice(self.replicas)
                victim.stop()
                victim.start()
            time.sleep(_OUTAGE_SECONDS)
        if not self.actions.open.is_set():
            time.sleep(_LOCK_SECONDS)
            self.actions.open.set()

    def wait_until_serving(self) -> None:
        for replica in self.replicas:
            replica.process.wait_until_serving(replica.port)


def _deploy(stack: ExitStack, folder: Path) -> tuple[Deployment, Database]:
    postgres, redis, actions = (
        stack.enter_context(one) for one in (running_postgres(), running_redis(), ActionServer())
    )
    address = postgres.new_database()
    endpoints = {
        "lock_store": {"type": "redis", "url": HOST, "port": redis.port},
        "tracker_store": {"type": "SQL", "url": address},
        "action_endpoint": {"url": actions.url},
    }
    (folder / "endpoints.yml").write_text(dump(endpoints))
    (folder / "credentials.yml").write_text(dump({"rest": None, CHANNEL: {"database": address, **PATIENT}}))
    deployment = Deployment(postgres, redis, actions, [Replica(folder), Replica(folder)])
    for replica in deployment.replicas:
        replica.start()
        stack.callback(replica.stop)
    deployment.wait_until_serving()
    database = Database(address)
    stack.callback(database.close)
    return deployment, database


def _customer(number: int, url: str, chance: random.Random) -> Customer:
    """A quarter are on REST, and a quarter ask for a person after booking."""
    steps = [*_BOOKING, *(_HANDOFF if number % 4 == 1 else ())]
    page = None if number % 4 == 0 else PageUser(url)
    first_wave = chance.randrange(-3, len(_FAULTS) - 3)  # so that some form ends in every wave
    return Customer(
        steps, first_wave, random.Random(chance.random()), page, page.sender if page else f"rest-{number}"
    )


def _load(deployment: Deployment, customers: list[Customer], agent: DeskUser, chance: random.Random) -> None:
    urls, faults = [replica.url for replica in deployment.replicas], chance.sample(_FAULTS, len(_FAULTS))
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        for wave in range(-3, max(one.first_wave + len(one.steps) for one in customers)):
            fault = faults[wave] if 0 <= wave < len(faults) else ()
            due = [one for one in customers if 0 <= wave - one.first_wave < len(one.steps)]
            if "hang" in fault:
                deployment.actions.open.clear()
            chance.shuffle(due)
            jobs = [pool.submit(one.take_step, one.steps[wave - one.first_wave], urls, agent) for one in due]
            if fault:
                _wait_for_share(jobs, chance.uniform(0.1, 0.5))
                deployment.strike(fault, chance)
            for job in jobs:
                job.result()
            deployment.wait_until_serving()
            click.echo(f"{len(due)} steps, with {' and '.join(fault) or 'no fault'}", err=True)


def _wait_for_share(jobs: list[Future[None]], share: float) -> None:
    deadline = time.monotonic() + _RESEND_SECONDS  # most of a small wave may be hanging
    eventually(lambda: sum(job.done() for job in jobs) >= share * len(jobs) or time.monotonic() > deadline)


def _rows(database: Database, query: Any) -> list[Any]:
    with database.read() as connection:
        return list(connection.execute(query))


def _is_settled(database: Database) -> bool:
    unsaved = sa.select(bookkeeping.turns.c.id).where(bookkeeping.turns.c.state != bookkeeping.SAVED)
    unmirrored = sa.select(schema.chats.c.sender).where(schema.chats.c.unmirrored > 0)
    return not (_rows(database, unsaved) or _rows(database, unmirrored))


def _reconcile(customer: Customer, database: Database, calls: list[Any]) -> Iterator[tuple[str, int]]:
    """Each measure's count for one customer. A customer never says the same thing twice."""
    theirs = sa.select(schema.messages).where(schema.messages.c.sender == customer.sender)
    desk = _rows(database, theirs.order_by(schema.messages.c.at, schema.messages.c.id))
    stored = sa.text("SELECT data FROM events WHERE sender_id = :id ORDER BY id").bindparams(
        id=customer.sender
    )
    events = [json.loads(row.data) for row in _rows(database, stored)]
    views: dict[str, Callable[[str], list[str]]] = {
        "desk": lambda role: [row.text for row in desk if row.role == role],
        "tracker": lambda role: [
            one["text"] for one in events if one["event"] == role.replace("customer", "user")
        ],
        **({"page": customer.page.texts} if customer.page else {}),
    }
    yield "Customers' messages acknowledged", len(customer.acknowledged)
    yield "Agents' replies acknowledged", len(customer.replies)
    yield "Requests that a page sent again", customer.resent
    yield "REST requests refused with 503, and sent again", customer.refused
    yield "REST requests cut off, so never acknowledged", customer.cut_off
    yield "Calls to the action server", len(calls)
    yield (
        "Actions cut off by a kill, each flagged for a person",
        sum("interrupted" in row.text for row in desk if row.role == schema.NOTICE),
    )
    for name, view in views.items():
        held = Counter(view("customer") + view("agent"))
        yield (
            f"Missing from the {name}",
            sum(not held[text] for text in customer.acknowledged + customer.replies),
        )
        yield f"Doubled in the {name}", held.total() - len(held)
    in_order = [
        [text for text in view("customer") if text in customer.acknowledged] for view in views.values()
    ]
    yield "Chats out of order anywhere", any(texts != customer.acknowledged for texts in in_order)
    yield (
        "Chats whose bot messages differ between them",
        len({tuple(view("bot")) for view in views.values()}) > 1,
    )
    said = Counter(views["desk"]("bot") + views["desk"]("notice"))
    yield "Answers on REST that the desk lacks", (Counter(customer.answers) - said).total()
    booked = sum(one["event"] == "action" and one["name"] == "action_book" for one in events)
    yield "Bookings made twice", max(0, len(calls) - 1)
    yield "Bookings that the tracker lacks", max(0, len(calls) - booked)
    owned = sa.select(schema.cases.c.id).where(
        schema.cases.c.sender == customer.sender, schema.cases.c.state.in_(schema.OWNED)
    )
    switches = [one["event"] for one in events if one["event"] in ("pause", "resume")]
    yield (
        "Chats whose pause disagrees with their case",
        (switches[-1:] == ["pause"]) != bool(_rows(database, owned)),
    )


@click.command()
@click.option("--customers", "count", default=200, show_default=True)
@click.option("--seed", default=0, show_default=True)
@click.option(
    "--logs", type=click.Path(file_okay=False, path_type=Path), help="Keep the replicas' logs here."
)
def main(count: int, seed: int, logs: Path | None) -> None:
    """Print the counts of docs/reliability.md, as Markdown. It needs PostgreSQL and Redis installed."""
    os.environ["RASA_TELEMETRY_ENABLED"] = "false"
    chance = random.Random(seed)
    with ExitStack() as stack:
        folder = logs or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        folder.mkdir(parents=True, exist_ok=True)
        with redirect_stdout(sys.stderr):  # Rasa's training prints much
            desk_bot()
        deployment, database = _deploy(stack, folder)
        url, accounts = deployment.replicas[0].url, Accounts(database)
        accounts.add("Maya", None, supervisor=True)
        agent = DeskUser(url, accounts.issue_link("Maya"))
        customers = [_customer(number, url, chance) for number in range(count)]
        _load(deployment, customers, agent, chance)
        eventually(lambda: _is_settled(database), seconds=120)
        totals: dict[str, int] = {}
        for customer in customers:
            calls = [call for call in deployment.actions.arrivals if call["sender_id"] == customer.sender]
            for measure, number in _reconcile(customer, database, calls):
                totals[measure] = totals.get(measure, 0) + number
    click.echo("| Measure | Count |\n|---|---|")
    for measure, total in totals.items():
        click.echo(f"| {measure} | {total:,} |")


if __name__ == "__main__":
    main()
