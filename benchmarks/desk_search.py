"""Times the desk's search over many chats, on SQLite and PostgreSQL: `python -m benchmarks.desk_search`."""

from __future__ import annotations

import random
import re
import statistics
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable

import click

from rasa_ssa.desk.store import schema
from rasa_ssa.desk.store.database import Database, opened
from rasa_ssa.desk.store.pages import search
from rasa_ssa.desk.store.pages.search import Query
from recipes.model.sources import read_written
from tests.support.databases import running_postgres

_MESSAGES_PER_CHAT = 10
_CHATS_AT_A_TIME = 5000
_DAY = 86_400
_YEAR = 365 * _DAY
_REASONS = ("requested", "bot_loop", "strong_negative", "low_satisfaction", "illness")


def corpus_lines() -> list[str]:
    """The messages of the model-written dialogues, most of which are in English or Chinese."""
    return [line.text for chat in read_written() for line in chat.lines]


def fill(database: Database, count: int, lines: list[str]) -> list[str]:
    """Chats over a year, each an order number and nine lines of the corpus. A fifth have a case."""
    chance, now, route = random.Random(1), time.time(), {"channel": "page", "reachable": True}
    senders = [f"ssa-page-{chance.getrandbits(128):032x}" for _ in range(count)]
    for start in range(0, count, _CHATS_AT_A_TIME):
        rows = defaultdict(list)
        for number in range(start, min(start + _CHATS_AT_A_TIME, count)):
            chat, at = {"sender": senders[number]}, now - _YEAR * (1 - number / count)
            first = chance.randrange(len(lines) - _MESSAGES_PER_CHAT)
            texts = [f"Order {10**6 + number}", *lines[first : first + _MESSAGES_PER_CHAT - 1]]
            rows[schema.chats].append(
                chat | {"route": route, "revision": 1, "updated_at": at, "preview": texts[-1]}
            )
            rows[schema.messages] += [
                chat
                | {
                    "key": str(key),
                    "role": schema.CUSTOMER,
                    "text": text,
                    "at": at + key,
                    "unmirrored": False,
                }
                for key, text in enumerate(texts)
            ]
            if number % 5 == 0:
                cause = {
                    "reason": chance.choice(_REASONS),
                    "explanation": "",
                    "urgent": False,
                    "route": route,
                }
                times = {"opened_at": at, "since": at, "position": -at}
                rows[schema.cases].append(chat | cause | times | {"state": schema.CLOSED})
        with database.write() as connection:
            for table, some in rows.items():
                connection.execute(table.insert(), some)
    return senders


def kinds_of_query(lines: list[str], senders: list[str]) -> dict[str, Callable[[], Query]]:
    chance, now = random.Random(2), time.time()
    counts = Counter(term for line in lines for term in search.terms_in(line, of_query=True))
    common = [term for term, _ in counts.most_common() if term.isascii()][:30]
    english = [line.split() for line in lines if line.isascii() and len(line.split()) > 3]
    chinese = [line for line in lines if re.match("[\u4e00-\u9fff]{4}", line)]

    def days(length: int) -> dict[str, float]:
        since = now - chance.uniform(0, _YEAR)
        return {"since": since, "until": since + length * _DAY}

    return {
        "One of the 30 commonest words": lambda: Query(chance.choice(common)),
        "Four of those together": lambda: Query(" ".join(chance.sample(common, 4))),
        "Two words of a message": lambda: Query(" ".join(chance.sample(chance.choice(english), 2))),
        "Chinese, four characters": lambda: Query(chance.choice(chinese)[:4]),
        "An order number": lambda: Query(str(10**6 + chance.randrange(len(senders)))),
        "A word that no chat has": lambda: Query(f"{chance.choice(common)} zq{chance.getrandbits(20)}"),
        "A sender id": lambda: Query(chance.choice(senders)),
        "A case's number": lambda: Query(f"#{chance.randrange(1, len(senders) // 5)}"),
        "One day": lambda: Query(**days(1)),
        "A common word, up to a date": lambda: Query(chance.choice(common), until=days(0)["until"]),
        "A word, a reason and a month": lambda: Query(
            chance.choice(common), chance.choice(_REASONS), **days(30)
        ),
        "A common word, far down its pages": lambda: Query(
            chance.choice(common), before=chance.randrange(1, len(senders))
        ),
    }


def measure(address: str, chats: int, samples: int) -> dict[str, list[float]]:
    """Milliseconds for each search, with its excerpts and the check for unindexed chats, as the API does."""
    lines = corpus_lines()
    with opened(address, create=True) as database:
        senders = fill(database, chats, lines)
        analyse(database)
        start = time.perf_counter()
        while search.index_some(database):
            pass
        click.echo(f"Indexed {chats:,} chats in {time.perf_counter() - start:.0f} s.", err=True)
        analyse(database)
        times = defaultdict(list)
        for name, make in kinds_of_query(lines, senders).items():
            for query in (make() for _ in range(samples)):
                start = time.perf_counter()
                search.index_some(database)
                search.find(database, query)
                times[name].append((time.perf_counter() - start) * 1000)
    return {**times, "All of these": [one for some in times.values() for one in some]}


def analyse(database: Database) -> None:
    """PostgreSQL's autovacuum does this as a desk grows, but has had no time to here."""
    if not database.is_sqlite:
        with database.engine.execution_options(isolation_level="AUTOCOMMIT").connect() as connection:
            connection.exec_driver_sql("VACUUM ANALYZE")


def spread(times: list[float]) -> str:
    return (
        f"{statistics.median(times):.0f} / {statistics.quantiles(times, n=20, method='inclusive')[-1]:.0f} ms"
    )


@click.command()
@click.option("--chats", default=100_000, show_default=True, type=click.IntRange(min=100))
@click.option("--samples", default=50, show_default=True, type=click.IntRange(min=2), help="Of each kind.")
def main(chats: int, samples: int) -> None:
    """Print the search table of docs/desk-admin.md. Run it on a quiet machine."""
    with tempfile.TemporaryDirectory() as folder:
        on_sqlite = measure(f"{folder}/desk.db", chats, samples)
    with running_postgres() as postgres:
        on_postgres = measure(postgres.new_database(), chats, samples)
    click.echo(f"| Search in {chats:,} chats, p50 / p95 | SQLite | PostgreSQL |\n|---|---|---|")
    for name, times in on_sqlite.items():
        click.echo(f"| {name} | {spread(times)} | {spread(on_postgres[name])} |")


if __name__ == "__main__":
    main()
