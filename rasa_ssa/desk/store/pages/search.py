"""Search over all chats, on SQLite's FTS5 or PostgreSQL's GIN.

Each chat has one row of terms. The text is cut into terms here, so that both databases agree, also on
languages without spaces. A chat's cases, reasons and weeks are terms too, so one index serves every filter.
The rows are written in the background, which keeps the work off the customer's turn.
"""

from __future__ import annotations

import math
import re
import time
import unicodedata
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import sqlalchemy as sa

from rasa_ssa.desk.store import schema
from rasa_ssa.desk.store.database import Database
from rasa_ssa.desk.store.pages.views import dicts
from rasa_ssa.desk.store.schema import cases, chats, escalations, messages, search

PAGE_SIZE = 25
CHATS_AT_A_TIME = 100  # short transactions, so that a running desk is not held up

_SEARCHED_ROLES = (schema.CUSTOMER, schema.BOT, schema.AGENT, schema.NOTE)
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3"  # Thai, Japanese, Chinese, Korean
_RUN = re.compile(f"([{_UNSPACED}]+)|([^\\W_{_UNSPACED}]+)")
_ACCENTS = re.compile("[\u0300-\u036f\u064b-\u0652]")
_CASE_NUMBER = re.compile(r"(#?)([0-9]{1,15})")
# Every chat of the page has this prefix, and a report adds the session's number to a sender id.
_AROUND_ID = re.compile(r"^ssa-page-|(?<=\S)#[0-9]+$")
_SHORTEST_PREFIX = 3
_LONGEST_TERM = 32
_MOST_TERMS = 20_000  # of one chat; PostgreSQL allows them a megabyte
_MOST_QUERY_TERMS = 16
_WEEK = 7 * 86_400
_LATEST_ROWS = 2000
_EXCERPT = 140
_EXCERPT_MESSAGES = 1000
_FTS = sa.table("desk_search_words", sa.column("rowid"), sa.column("desk_search_words"))


@dataclass(frozen=True)
class Query:
    """A chat matches if it meets every part that is given."""

    text: str = ""
    """Words from anywhere in the chat, a sender id or its alias, or a case's number."""
    reason: str = ""
    since: float = 0
    until: float = 0
    before: int = 0
    """The `next` of the previous page."""


def terms_in(text: str, *, of_query: bool = False) -> Iterator[str]:
    """Its words without case or accents. Text without spaces gives its characters and their pairs."""
    for unspaced, word in _RUN.findall(_folded(text)):
        if word:
            yield word[:_LONGEST_TERM]
        if len(unspaced) == 1 or not of_query:
            yield from unspaced
        yield from map("".join, pairwise(unspaced))


def index_some(database: Database, limit: int = CHATS_AT_A_TIME) -> int:
    """Index the chats that have changed, oldest first and up to a limit. Returns how many it took."""
    changed = sa.select(chats.c.sender).where(schema.UNINDEXED).order_by(chats.c.updated_at).limit(limit)
    with database.write() as connection:
        senders = connection.scalars(changed.with_for_update(skip_locked=True)).all()
        if not senders:
            return 0
        # First, because it takes SQLite's lock: a chat erased after this loses its new row too.
        connection.execute(chats.update().where(chats.c.sender.in_(senders)).values(indexed=chats.c.revision))
        if rows := _renewed_rows(connection, senders):
            connection.execute(search.delete().where(search.c.sender.in_([row["sender"] for row in rows])))
            connection.execute(search.insert(), rows)
    return len(senders)


def find(database: Database, query: Query) -> dict[str, Any]:
    """A page of matching `chats`, latest first. `next` leads to a further page, if there is one."""
    with database.read() as connection:
        found = _matching(connection, database, query)
        senders = [row.sender for row in found[:PAGE_SIZE]]
        return {
            "chats": _described(connection, senders, query),
            "next": found[PAGE_SIZE - 1].id if len(found) > PAGE_SIZE else None,
            "incomplete": connection.scalar(_has_backlog()) is not None,
        }


def reasons(database: Database) -> list[str]:
    """The reasons that cases have had, a team's own rules included."""
    with database.read() as connection:
        return sorted(
            connection.scalars(sa.union(sa.select(cases.c.reason), sa.select(escalations.c.reason)))
        )


def _has_backlog() -> Any:
    return sa.select(chats.c.updated_at).where(schema.UNINDEXED).offset(CHATS_AT_A_TIME).limit(1)


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text))).casefold()


# No word has an underscore, so these cannot be mistaken for one.
def _case_term(number: int) -> str:
    return f"_case{number}"


def _reason_term(reason: str) -> str:
    return f"_reason{zlib.crc32(reason.encode())}"


def _week_term(at: float) -> str:
    return f"_week{max(0, int(at // _WEEK))}"


def _renewed_rows(connection: Any, senders: Sequence[str]) -> list[dict[str, Any]]:
    """The rows of those chats that have new messages. Every change to a case adds one."""
    rows = {
        row["sender"]: row for row in dicts(connection.execute(search.select().where(_of(search, senders))))
    }
    new = (
        sa.select(messages.c.sender, messages.c.id, messages.c.role, messages.c.text, messages.c.at)
        .outerjoin(search, search.c.sender == messages.c.sender)
        .where(_of(messages, senders), messages.c.id > sa.func.coalesce(search.c.up_to, 0))
    )
    said: dict[str, list[Any]] = defaultdict(list)
    labels: dict[str, list[str]] = defaultdict(list)
    for message in connection.execute(new):
        said[message.sender].append(message)
    for table, number in ((cases, cases.c.id), (escalations, escalations.c.case_id)):
        causes = sa.select(table.c.sender, number, table.c.reason).where(_of(table, senders))
        for sender, case_id, reason in connection.execute(causes):
            labels[sender] += [_case_term(case_id), _reason_term(reason)]
    for sender, alias in connection.execute(
        sa.select(chats.c.sender, chats.c.alias).where(_of(chats, senders))
    ):
        labels[sender] += terms_in(alias or "")
    return [
        _row(sender, rows.get(sender), said[sender], labels[sender]) for sender in senders if sender in said
    ]


def _row(sender: str, old: dict[str, Any] | None, said: list[Any], labels: list[str]) -> dict[str, Any]:
    times = [message.at for message in said]
    text = " ".join(message.text for message in said if message.role in _SEARCHED_ROLES)
    terms = [*labels, *terms_in(sender), *map(_week_term, times), *terms_in(text)]
    if old:
        times += [old["first_at"], old["last_at"]]
        terms += old["words"].replace("'", "").split()  # PostgreSQL gives them back in quotes
    return {
        "sender": sender,
        "first_at": min(times),
        "last_at": max(times),
        "up_to": max(message.id for message in said),
        "words": " ".join(list(dict.fromkeys(terms))[:_MOST_TERMS]),
    }


def _of(table: sa.Table, senders: Sequence[str]) -> Any:
    return table.c.sender.in_(senders)


def _wanted(connection: Any, query: Query) -> list[list[str]]:
    """Groups of terms. A chat needs one term of each group, and `*` ends the beginning of a word."""
    text = query.text.strip()
    terms = list(dict.fromkeys(terms_in(_AROUND_ID.sub("", text), of_query=True)))[:_MOST_QUERY_TERMS]
    groups = [
        [f"{term}*" if len(term) >= _SHORTEST_PREFIX and not term.isdecimal() else term] for term in terms
    ]
    if number := _CASE_NUMBER.fullmatch(text):
        groups = [[_case_term(int(number[2])), *([] if number[1] else terms)]]
    elif text and not terms:
        groups = [["_nothing"]]
    if query.reason:
        groups.append([_reason_term(query.reason)])
    if query.since or query.until:
        now = time.time()
        first = max(query.since, connection.scalar(sa.select(sa.func.min(search.c.first_at))) or now)
        weeks = range(int(first // _WEEK), int(min(query.until or now, now) // _WEEK) + 1)
        groups.append([_week_term(week * _WEEK) for week in weeks] or ["_nothing"])
    return groups


def _matching(connection: Any, database: Database, query: Query) -> list[Any]:
    """A page of rows and one more, latest first."""
    groups = _wanted(connection, query)

    def rows(order: Any) -> Any:
        found = sa.select(order.label("id"), search.c.sender).order_by(order.desc())
        if query.since or query.until:
            found = found.where(
                search.c.last_at >= query.since, search.c.first_at < (query.until or math.inf)
            )
        return found.where(order < query.before) if query.before else found

    if not groups:
        return _page(connection, rows(search.c.id), query)
    if database.is_sqlite:
        has_words = _FTS.c.desk_search_words.match(_expression(groups, '"{}"', '"{}"*', " OR ", " AND "))
        found = rows(_FTS.c.rowid).join_from(_FTS, search, search.c.id == _FTS.c.rowid)
        return _page(connection, found.where(has_words), query)
    terms = _expression(groups, "'{}'", "'{}':*", " | ", " & ")
    has_words = search.c.words.op("@@")(sa.text("CAST(:terms AS tsquery)").bindparams(terms=terms))
    # PostgreSQL takes a rare word for a fairly common one, and would read every row in order to find it.
    # So only the latest rows are read that way. Sorting by `id + 0` makes it use the index for the rest.
    top = query.before or connection.scalar(sa.select(sa.func.max(search.c.id))) or 0
    latest = _page(connection, rows(search.c.id).where(has_words, search.c.id > top - _LATEST_ROWS), query)
    if len(latest) > PAGE_SIZE:
        return latest
    every = rows(search.c.id + 0).where(has_words).offset(0).subquery()
    return _page(connection, sa.select(every).order_by(every.c.id.desc()), query)


def _page(connection: Any, found: Any, query: Query) -> list[Any]:
    if query.since or query.until:  # the index knows only the weeks
        spoke = sa.select(messages.c.at).where(messages.c.sender == found.selected_columns.sender)
        spoke = spoke.where(messages.c.at >= query.since, messages.c.at < (query.until or math.inf))
        found = found.where(spoke.limit(1).scalar_subquery().is_not(None))
    return list(connection.execute(found.limit(PAGE_SIZE + 1)))


def _expression(groups: Iterable[list[str]], word: str, prefix: str, either: str, both: str) -> str:
    def written(term: str) -> str:
        return (prefix if term.endswith("*") else word).format(term.rstrip("*"))

    return both.join(f"({either.join(map(written, group))})" for group in groups)


def _described(connection: Any, senders: list[str], query: Query) -> list[dict[str, Any]]:
    """Each chat with the case that the query points to, or its latest, and the words that matched."""
    channel = chats.c.route["channel"].as_string().label("channel")
    summaries = sa.select(chats.c.sender, chats.c.preview, search.c.last_at, channel)
    summaries = summaries.join(search, search.c.sender == chats.c.sender).where(_of(chats, senders))
    rows = {row["sender"]: row for row in dicts(connection.execute(summaries))}
    facts = (cases.c[name] for name in ("id", "sender", "state", "reason", "outcome", "agent"))
    theirs = dicts(connection.execute(sa.select(*facts).where(_of(cases, list(rows)))))
    number = query.text.strip().removeprefix("#")
    for case in sorted(
        theirs, key=lambda one: (str(one["id"]) == number, one["reason"] == query.reason, one["id"])
    ):
        rows[case["sender"]]["case"] = case
    for sender, excerpt in _excerpts(connection, list(rows), query.text).items():
        rows[sender] |= excerpt
    return [rows[sender] for sender in senders if sender in rows]


def _excerpts(connection: Any, senders: list[str], wanted: str) -> dict[str, dict[str, str]]:
    """For each chat, the message with the most of the wanted words. The customer's own wins a tie."""
    terms = set(terms_in(wanted, of_query=True))
    said = sa.select(messages.c.sender, messages.c.key, messages.c.role, messages.c.text)
    said = said.where(_of(messages, senders), messages.c.role.in_(_SEARCHED_ROLES))
    latest = said.order_by(messages.c.at.desc()).limit(_EXCERPT_MESSAGES)
    best: dict[str, tuple[int, bool]] = {}
    excerpts = {}
    for sender, key, role, text in connection.execute(latest) if terms else ():
        folded = _folded(text)
        places = [folded.index(term) for term in terms if term in folded]
        if places and (fit := (len(places), role == schema.CUSTOMER)) > best.get(sender, (0, False)):
            best[sender], excerpts[sender] = fit, {"key": key, "preview": _excerpt(text, min(places))}
    return excerpts


def _excerpt(text: str, place: int) -> str:
    start = max(0, place - _EXCERPT // 5)
    return f"…{text[start : start + _EXCERPT]}" if start else text[:_EXCERPT]
