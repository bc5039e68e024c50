"""Times the desk on the real demo server, with many past cases: `python -m benchmarks.desk`."""

from __future__ import annotations

import json
import statistics
import tempfile
import time
import uuid
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import click

from rasa_ssa.desk.delivery import channels
from rasa_ssa.desk.settings import CHANNEL
from rasa_ssa.desk.store import schema
from rasa_ssa.desk.store.database import opened
from rasa_ssa.project.demo import Demo
from rasa_ssa.project.processes import free_port
from rasa_ssa.project.yaml_files import read_yaml
from tests.support.desk_clients import DeskUser, PageUser

_MESSAGES_PER_CASE = 10
_CASES_AT_A_TIME = 5000
_TURNS_PER_CHAT = 20  # under the page's rate limit
_SETTLE_SECONDS = 0.15  # for the long poll to be waiting, and the last step's work to be over


def fill(path: Path, count: int) -> None:
    """Past cases over a year, each with a chat of its own. One in a hundred is still a follow-up."""
    route, now = vars(channels.Route(channels.PAGE)), time.time()
    with opened(path, create=True) as database, database.write() as connection:
        for start in range(0, count, _CASES_AT_A_TIME):
            chats, cases, messages = [], [], []
            for number in range(start + 1, min(start + _CASES_AT_A_TIME, count) + 1):
                at, is_open = now - 365 * 86_400 * (1 - number / count), number % 100 == 0
                chat = {"sender": uuid.uuid4().hex, "route": route}
                chats.append(
                    {**chat, "revision": 1, "updated_at": at, "preview": "Where is my order?"}
                    | {"indexed": 1, "risk": 0.9, "case_id": number if is_open else None}
                )
                cases.append(
                    {**chat, "reason": "requested", "explanation": "They asked.", "urgent": False}
                    | {"state": schema.FOLLOW_UP if is_open else schema.CLOSED, "opened_at": at, "since": at}
                    | {"position": at if is_open else -at}
                )
                line = {"sender": chat["sender"], "role": schema.CUSTOMER, "at": at, "unmirrored": False}
                messages += [
                    {**line, "key": str(key), "text": "Hello? " * 8} for key in range(_MESSAGES_PER_CASE)
                ]
            for table, rows in ((schema.chats, chats), (schema.cases, cases), (schema.messages, messages)):
                connection.execute(table.insert(), rows)


def until_seen(
    send: Callable[[], Any], look: Callable[[Any], dict], is_there: Callable[[dict], bool]
) -> float:
    """Milliseconds from the start of `send` until a page that was already polling has the result."""

    def watch() -> float:
        view = look(None)
        while not is_there(view):
            view = look(view)
        return time.perf_counter()

    with ThreadPoolExecutor(1) as pool:
        seen = pool.submit(watch)
        time.sleep(_SETTLE_SECONDS)
        start = time.perf_counter()
        send()
        return (seen.result() - start) * 1000


def polling(agent: DeskUser, path: str, **query: str) -> Callable[[Any], dict]:
    return lambda last: agent.get(path, seen=last and last["digest"], **query)


def escalation(agent: DeskUser, customer: PageUser) -> float:
    return until_seen(
        lambda: customer.send("I got food poisoning, let me talk to a person"),
        polling(agent, "queue"),
        lambda queue: any(case["sender"] == customer.sender for case in queue["arrivals"]),
    )


def exchange(agent: DeskUser, customer: PageUser) -> tuple[float, float]:
    question, answer = (
        f"{text} {uuid.uuid4().hex[:6]}" for text in ("Where is my order?", "It is on its way")
    )

    def has(text: str) -> Callable[[dict], bool]:
        return lambda view: any(message["text"] == text for message in view["messages"])

    def feed(last: Any) -> dict:
        return customer.feed(after=last["messages"][-1]["id"], wait=25) if last else customer.feed()

    chat = polling(agent, "chat", sender=customer.sender)
    return (
        until_seen(lambda: customer.send(question), chat, has(question)),
        until_seen(lambda: agent.reply(customer.sender, answer), feed, has(answer)),
    )


def queue_page(agent: DeskUser) -> float:
    start = time.perf_counter()
    agent.http.get(f"{agent.url}/desk/").raise_for_status()
    agent.get("me")
    agent.get("queue")
    return (time.perf_counter() - start) * 1000


@click.command()
@click.option("--cases", default=100_000, show_default=True, help="Past cases in the database.")
@click.option("--samples", default=100, show_default=True, type=click.IntRange(min=2))
def main(cases: int, samples: int) -> None:
    """Print the table of docs/desk-admin.md. Run it on a quiet machine."""
    with tempfile.TemporaryDirectory() as folder:
        demo = Demo(Path(folder), lambda step: click.echo(step, err=True))
        demo.prepare()
        # All its customers come from one address.
        credentials = demo.folder / "credentials.yml"
        options = read_yaml(credentials)
        options[CHANNEL] = {**(options[CHANNEL] or {}), "new_chats_per_minute": 10**6}
        credentials.write_text(json.dumps(options))
        fill(demo.folder / "desk.db", cases)
        with demo.serve(free_port(), rest=False) as served:
            agent = DeskUser(served.url, demo.sign_in_token())
            customers = [PageUser(served.url) for _ in range(samples)]
            escalations = [escalation(agent, customer) for customer in customers]
            pages = [queue_page(agent) for _ in range(samples)]
            exchanges = []
            for number in range(samples):
                customer = customers[number // _TURNS_PER_CHAT]
                agent.get("queue")  # as an open page does, or the claim would lapse
                agent.do("claim", customer.sender)
                exchanges.append(exchange(agent, customer))
    to_agent, to_customer = zip(*exchanges, strict=True)
    rows = {
        "An escalating message, until the queue shows it": escalations,
        "A customer's message, until their agent has it": to_agent,
        "An agent's reply, until the customer has it": to_customer,
        "The queue page: its HTML and both API calls": pages,
    }
    click.echo(f"| With {cases:,} past cases | p50 | p95 |\n|---|---|---|")
    for name, times in rows.items():
        p95 = statistics.quantiles(times, n=20, method="inclusive")[-1]
        click.echo(f"| {name} | {statistics.median(times):.0f} ms | {p95:.0f} ms |")


if __name__ == "__main__":
    main()
