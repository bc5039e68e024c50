"""Reads dialogues from any source: see docs/dialogues.md."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from rasa_ssa.common.database_urls import is_database, public_name
from rasa_ssa.common.errors import SsaError
from rasa_ssa.dialogues.sources import columns
from rasa_ssa.dialogues.sources.exports import read_export
from rasa_ssa.dialogues.sources.options import ReadOptions
from rasa_ssa.dialogues.sources.records import EXAMPLE, dialogue_from_record
from rasa_ssa.dialogues.sources.repeats import Repeats
from rasa_ssa.dialogues.sources.scratch import scratch_database
from rasa_ssa.dialogues.sources.trackers import events_in, logged_events, read_sessions
from rasa_ssa.dialogues.turns import Dialogue
from rasa_ssa.tables import read_rows

_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_TRACKER_KEYS = frozenset(("events", "event", "latest_message"))


def read_dialogues(
    paths: Iterable[Path | str], options: ReadOptions | None = None, *, keep_repeats: bool = False
) -> Iterator[Dialogue]:
    """Yield the dialogues in some sources, in order, without holding a source in memory.

    Args:
        paths: Dialogue files, exports with a row a message, Rasa tracker dumps, and the files or URLs of a
            SQL tracker store or of the desk's database.
        keep_repeats: Also yield a chat that an earlier source gave. Otherwise a warning counts them.

    Raises:
        SsaError: A source has no dialogues, or a bad one. The message names the place and the fix.
    """
    # Databases are opened first, so that a wrong address stops a long job before it begins.
    sources = [(public_name(source), _stores(source)) for source in paths]
    is_alone = sum(len(stores) for _, stores in sources) == 1
    with scratch_database() as database:
        repeats = Repeats(database)
        for name, stores in sources:
            empty = True
            for store in stores:
                if (first := next(store, None)) is not None:
                    empty, chats = False, chain([first], store)
                    yield from chats if is_alone or keep_repeats else repeats.only_new(chats, name)
            if empty:
                raise SsaError(f"{name}: there are no dialogues in it: no customer has written yet.")


def _stores(source: Path | str) -> list[Iterator[Dialogue]]:
    if not is_database(source):
        path = Path(source)
        return [read_sessions(logged_events(path)) if path.suffix.lower() == ".log" else _read_file(path)]
    from rasa_ssa.dialogues.sources.databases import stores_in  # SQLAlchemy is slow to import

    return stores_in(source)


def _read_file(path: Path) -> Iterator[Dialogue]:
    """The first record shows what kind of file it is."""
    is_json = path.name.lower().removesuffix(".gz").endswith(_JSON_SUFFIXES)
    rows = read_rows(path, expected={"turns", *_TRACKER_KEYS} if is_json else columns.KNOWN)
    if (first := next(rows, None)) is None:
        advice = (
            f"Write one a line, like {EXAMPLE}" if is_json else "Put a row for each message under the header"
        )
        raise SsaError(f"{path}: there are no dialogues in it. {advice}.")
    keys = first.values.keys()
    if is_json and "turns" not in keys and keys & _TRACKER_KEYS:
        yield from read_sessions(events_in(chain([first], rows)))
    elif not is_json or ("turns" not in keys and columns.has_message_columns(keys)):
        yield from read_export(first, rows)
    else:
        yield from map(dialogue_from_record, chain([first], rows))
