"""Names the chats of an export in which each message has only the id of the one that it answers."""

from __future__ import annotations

import pickle
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain, islice

from rasa_ssa.dialogues.sources.exports.columns import named
from rasa_ssa.dialogues.sources.labels import filled
from rasa_ssa.dialogues.sources.scratch import scratch_database
from rasa_ssa.tables import Row
from rasa_ssa.tables.columns import columns_in

_PARENT = re.compile(r"(in_?)?(reply|response)_?to.*|parent_?(message_?)?id")
_SAMPLED_ROWS = 200
# Where fewer rows have a link, it marks a quoted message, and not the chat.
_LINKED_SHARE = 0.4
# A chat is named after its first message. Messages that answer each other in a circle have none.
_WITH_FIRST_MESSAGE = """
WITH RECURSIVE chats (id, first) AS (
    SELECT id, coalesce(nullif(parent, ''), id) FROM rows WHERE parent NOT IN (SELECT id FROM rows)
    UNION SELECT rows.id, first FROM rows JOIN chats ON rows.parent = chats.id
)
SELECT row, coalesce(min(first), rows.id) FROM rows LEFT JOIN chats USING (id) GROUP BY rows.rowid
"""


def with_threads(rows: Iterable[Row], chosen: Mapping[str, str]) -> Iterator[Row]:
    """The rows, with a `conversation_id` if only their links show the chats."""
    rows = iter(rows)
    sample = list(islice(rows, _SAMPLED_ROWS))
    rows, keys = chain(sample, rows), columns_in([row.values for row in sample])
    parent = next(filter(_PARENT.fullmatch, keys), None)
    if not parent or "conversation" in chosen or named("chat", keys, {}):
        yield from rows
        return
    parents = [link for row in sample if (link := _id(row, parent))]
    ids = (key for key in keys if key != parent and key.endswith("id"))
    own = next((key for key in ids if any(_id(row, key) in parents for row in sample)), None)
    if not own or len(parents) < _LINKED_SHARE * len(sample):
        yield from rows
        return
    with scratch_database() as database:
        database.execute("CREATE TABLE rows (id TEXT, parent TEXT, row BLOB)")
        links = ((_id(row, own) or row.place, _id(row, parent), pickle.dumps(row)) for row in rows)
        database.executemany("INSERT INTO rows VALUES (?, ?, ?)", links)
        database.execute("CREATE INDEX by_parent ON rows (parent)")
        for stored, first in database.execute(_WITH_FIRST_MESSAGE):
            row = pickle.loads(stored)
            yield replace(row, values=row.values | {"conversation_id": first})


def _id(row: Row, key: str) -> str:
    # pandas writes a column of numbers with gaps in it as 12.0.
    return filled(row.values.get(key)).removesuffix(".0").encode(errors="replace").decode()
