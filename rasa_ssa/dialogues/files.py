"""Reads dialogues from any source: see docs/dialogues.md."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from rasa_ssa.common.database_urls import is_database, public_name
from rasa_ssa.common.errors import SsaError
from rasa_ssa.dialogues.sources.exports import read_export
from rasa_ssa.dialogues.sources.exports.columns import header_names
from rasa_ssa.dialogues.sources.exports.nested import message_rows, transcript_rows
from rasa_ssa.dialogues.sources.exports.threads import with_threads
from rasa_ssa.dialogues.sources.joining import Labels, holds_chosen_turns, holds_labels
from rasa_ssa.dialogues.sources.options import ReadOptions
from rasa_ssa.dialogues.sources.records import EXAMPLE, dialogue_from_record, is_dialogue
from rasa_ssa.dialogues.sources.repeats import Repeats
from rasa_ssa.dialogues.sources.scratch import scratch_database
from rasa_ssa.dialogues.sources.trackers import events_in, holds_events, logged_events, read_sessions
from rasa_ssa.dialogues.turns import Dialogue
from rasa_ssa.tables import Row, format_of, read_rows

__all__ = ["ReadOptions", "read_dialogues"]

_SAMPLED_ROWS = 20
_JSON_KEYS = ("turns", "events", "event", "latest_message")


def read_dialogues(
    paths: Iterable[Path | str], options: ReadOptions | None = None, *, keep_repeats: bool = False
) -> Iterator[Dialogue]:
    """Yield the dialogues in some sources, in order, without holding a source of chats in memory.

    Args:
        paths: Dialogue files, exports, Rasa tracker dumps, and the files or URLs of a SQL tracker store or of
            the desk's database. Files of labels or ratings among them join the others' chats.
        options: Columns, roles and formats, for files in which they cannot be detected.
        keep_repeats: Also yield a chat that an earlier source gave. Otherwise a warning counts them.

    Raises:
        SsaError: A source has no dialogues, or a bad one. The message names the place and the fix.
    """
    named = list(paths)
    options = replace(options or ReadOptions(), has_other_files=len(named) > 1)
    labels, sources, has_copies = Labels(), [], False
    for source in named:
        sample = _first_rows(source, options)
        if sample and not holds_events(sample[0]) and holds_labels(sample, options):
            labels.read(list(_rows(Path(source), options)), options)
        elif not keep_repeats and any(map(holds_chosen_turns, sample)):
            labels.read_copies(_read_file(Path(source), options))
            has_copies = True
        else:
            sources.append(source)
    if sources == named:
        yield from _chats(sources, options, keep_repeats)
    elif sources or has_copies:
        yield from labels.joined(_chats(sources, options, keep_repeats))
    elif excerpts := list(labels.excerpts()):
        yield from excerpts
    else:
        raise SsaError(f"{named[0]}: it has labels or ratings, but no messages. Name the chats' source too.")


def _chats(sources: Sequence[Path | str], options: ReadOptions, keep_repeats: bool) -> Iterator[Dialogue]:
    # Databases are opened first, so that a wrong address stops a long job before it begins.
    opened = [(public_name(source), _stores(source, options)) for source in sources]
    is_alone = sum(len(stores) for _, stores in opened) == 1
    with scratch_database() as database:
        repeats = Repeats(database)
        for name, stores in opened:
            empty = True
            for store in stores:
                if (first := next(store, None)) is not None:
                    empty, chats = False, chain([first], store)
                    yield from chats if is_alone or keep_repeats else repeats.only_new(chats, name)
            if empty:
                raise SsaError(f"{name}: there are no dialogues in it: no customer has written yet.")


def _stores(source: Path | str, options: ReadOptions) -> list[Iterator[Dialogue]]:
    if is_database(source):
        from rasa_ssa.dialogues.sources.databases import stores_in  # SQLAlchemy is slow to import

        return stores_in(source, options)
    path = Path(source)
    if format_of(path) == ".sql":
        raise SsaError(
            f"{path}: a dump of SQL cannot be read. Load it into a database, as with "
            f"`sqlite3 chats.db < {path.name}`, and name that."
        )
    if format_of(path) == ".log":
        return [read_sessions(logged_events(path, options.encoding), options)]
    return [_read_file(path, options)]


def _is_json(path: Path) -> bool:
    return "json" in format_of(path)


def _rows(path: Path, options: ReadOptions) -> Iterator[Row]:
    expected = _JSON_KEYS if _is_json(path) else header_names(options.columns)
    return read_rows(path, expected=expected, encoding=options.encoding)


def _first_rows(source: Path | str, options: ReadOptions) -> list[Row]:
    """The first rows of a file that may hold labels. Empty for any other source."""
    path = Path(source)
    # Looking into a pipe would use up its first rows, and a JSON array would be parsed twice for nothing.
    if not is_database(source) and (options.has_other_files or not _is_json(path)):
        with suppress(SsaError, OSError):  # the error is reported later, when the file is read in full
            return list(islice(_rows(path, options), _SAMPLED_ROWS)) if path.is_file() else []
    return []


def _read_file(path: Path, options: ReadOptions) -> Iterator[Dialogue]:
    """The first record shows what kind of file it is."""
    if format_of(path) == ".txt" and (messages := transcript_rows(path, options.encoding)):
        yield from read_export(messages, options)
        return
    rest = _rows(path, options)
    if (first := next(rest, None)) is None:
        advice = (
            f"Write one a line, like {EXAMPLE}"
            if _is_json(path)
            else "Put a row for each message under the header"
        )
        raise SsaError(f"{path}: there are no dialogues in it. {advice}.")
    rows = chain([first], rest)
    if _is_json(path) and is_dialogue(first, options):
        yield from (dialogue_from_record(row, options) for row in rows)
    elif holds_events(first, is_json=_is_json(path)):
        yield from read_sessions(events_in(rows), options)
    else:
        messages = message_rows(rows, options.columns, is_json=_is_json(path))
        yield from read_export(with_threads(messages, options.columns), options)
