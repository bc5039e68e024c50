"""Writes dialogues as JSON Lines, or as a table with a row for each message. Both read back as they were."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from datetime import datetime, timedelta, timezone
from pathlib import Path
from typing import Any

from rasa_ssa.common.atomic import draft_of
from rasa_ssa.common.database_urls import local_path
from rasa_ssa.common.errors import SsaError
from rasa_ssa.dialogues.ids import shareable_id
from rasa_ssa.dialogues.masking import mask_dialogue
from rasa_ssa.dialogues.sources.labels import TURN_LABELS
from rasa_ssa.dialogues.turns import Dialogue, Turn
from rasa_ssa.tables.writing import TABLE_FORMATS, write_table

FORMATS = (".jsonl", *TABLE_FORMATS)

_DETAILS = ("intent", "response", "slot", "tags", "escalation")
_COLUMNS = ("conversation_id", "turn", "timestamp", "role", "text", "satisfaction", *TURN_LABELS, *_DETAILS)
_EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)


def check_destination(out: Path, sources: Iterable[Path | str]) -> None:
    """Refuse a name that gives no format, or that would overwrite a source."""
    if out.suffix.lower() not in FORMATS:
        raise SsaError(f"{out}: cannot write this kind of file. End its name in {', '.join(FORMATS)}.")
    for path in filter(None, map(local_path, sources)):
        if out.exists() and path.exists() and out.samefile(path):
            raise SsaError(f"{out} is one of the sources. Give `--out` another name.")


def shareable(dialogue: Dialogue) -> Dialogue:
    """The chat without personal data, in its messages or its id."""
    return replace(mask_dialogue(dialogue), id=shareable_id(dialogue.id))


def write_dialogues(dialogues: Iterable[Dialogue], path: Path) -> int:
    """Write a file in one of `FORMATS`, whole or not at all, and count its chats. This masks nothing."""
    count = 0

    def counted() -> Iterator[Dialogue]:
        nonlocal count
        for dialogue in dialogues:
            count += 1
            yield dialogue

    with draft_of(path) as draft:
        if path.suffix.lower() in TABLE_FORMATS:
            write_table(draft, _COLUMNS, _rows(counted()))
        else:
            # Half a surrogate pair has no UTF-8, and its escape is valid JSON.
            with draft.open("w", encoding="utf-8", errors="backslashreplace") as file:
                file.writelines(json.dumps(_record(one), ensure_ascii=False) + "\n" for one in counted())
    return count


def _fields(turn: Turn) -> dict[str, Any]:
    fields = asdict(turn) | {"grade": turn.written_grade}
    return {name: value for name, value in fields.items() if value not in (None, ())}


def _record(dialogue: Dialogue) -> dict[str, Any]:
    rated = {"satisfaction": dialogue.satisfaction} if dialogue.satisfaction else {}
    return {"id": dialogue.id, **rated, "turns": [_fields(turn) for turn in dialogue.turns]}


def turn_cells(index: int, turn: Turn) -> dict[str, Any]:
    """A turn's fields as the cells of a table, in which turns count from 1."""
    cells = _fields(turn) | {"turn": index + 1, "tags": " ".join(turn.tags) or None}
    cells |= {name: "yes" if value else "no" for name, value in cells.items() if isinstance(value, bool)}
    if turn.timestamp is not None:
        cells["timestamp"] = (_EPOCH + timedelta(seconds=turn.timestamp)).isoformat(" ")
    return cells


def _rows(dialogues: Iterable[Dialogue]) -> Iterator[list[Any]]:
    seen: Counter[str] = Counter()
    for dialogue in dialogues:
        seen[dialogue.id] += 1  # in a table, two chats with one id would become one
        name = dialogue.id if seen[dialogue.id] == 1 else f"{dialogue.id}~{seen[dialogue.id]}"
        for index, turn in enumerate(dialogue.turns):
            cells = turn_cells(index, turn) | {"conversation_id": name}
            if turn.text:  # a row with a rating and no words is read as no turn
                cells["satisfaction"] = dialogue.satisfaction
            yield [cells.get(column) for column in _COLUMNS]
