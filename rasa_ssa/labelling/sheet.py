"""The file of chosen turns: a sheet with a row for each, or their chats as JSON Lines."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from rasa_ssa.common.atomic import draft_of
from rasa_ssa.common.errors import SsaError
from rasa_ssa.dialogues.files import read_dialogues
from rasa_ssa.dialogues.sources.joining import NoLabelsError, context_line, relabelled
from rasa_ssa.dialogues.sources.labels import TURN_LABELS
from rasa_ssa.dialogues.turns import GRADES, Dialogue
from rasa_ssa.dialogues.writing import shareable, turn_cells, write_dialogues
from rasa_ssa.labelling.choosing import Choice
from rasa_ssa.labelling.rubric import RUBRIC, excerpt
from rasa_ssa.tables.writing import TABLE_FORMATS, write_table

_COLUMNS = (
    "conversation_id",
    "turn",
    "context",
    "text",
    *(name for name in TURN_LABELS if name != "sentiment"),
)
_NOTES = [
    ["Give each row a grade, or leave it empty to pass it over."],
    [RUBRIC["question"]],
    *RUBRIC["grades"].items(),
    [RUBRIC["advice"]],
    ["Write yes under anger or request where it applies. Beside a grade, an empty cell means no."],
    *RUBRIC["marks"].items(),
    ["labelled_by", "Your name. Left empty, it is this file's name."],
]


def masked_choices(choices: Sequence[Choice]) -> list[Choice]:
    """The same turns, in chats without personal data."""
    chats = {id(choice.dialogue): choice.dialogue for choice in choices}
    masked = {key: shareable(dialogue) for key, dialogue in chats.items()}
    return [choice._replace(dialogue=masked[id(choice.dialogue)]) for choice in choices]


def refuse_to_overwrite_labels(path: Path) -> None:
    if not path.is_file() or not path.stat().st_size:
        return
    try:
        if not any(turn.is_labelled for chat in read_dialogues([path]) for turn in chat.turns):
            return
    except NoLabelsError:
        return
    except SsaError:  # perhaps only for a slip in one grade
        pass
    raise SsaError(
        f"{path} exists, and may hold someone's labels. Give `--out` another name. "
        "To choose only turns that it lacks, name it as one more source."
    )


def write_choices(path: Path, choices: Sequence[Choice], labels: Sequence[Mapping[str, Any] | None]) -> None:
    """Write chosen turns, each with its labels or with None. Pass them through `masked_choices` first."""
    if path.suffix.lower() not in TABLE_FORMATS:
        write_dialogues(_chats(choices, labels), path)
        return
    with draft_of(path) as draft:
        write_table(
            draft,
            _COLUMNS,
            map(_row, choices, labels),
            widths={"context": 70, "text": 50},
            choices={"grade": GRADES, "anger": ("yes", "no"), "request": ("yes", "no")},
            notes=_NOTES,
        )


def _row(choice: Choice, labels: Mapping[str, Any] | None) -> list[Any]:
    shown = excerpt(choice.dialogue, choice.position)
    turn = replace(shown.pop(choice.position), **labels or {}, at_random=choice.at_random)
    context = "\n".join(context_line(index, earlier) for index, earlier in shown.items())
    cells = turn_cells(choice.position, turn) | {"conversation_id": choice.dialogue.id, "context": context}
    return [cells.get(column) for column in _COLUMNS]


def _chats(choices: Sequence[Choice], labels: Sequence[Mapping[str, Any] | None]) -> Iterator[Dialogue]:
    """Whole chats, in which a chosen turn has `at_random`."""
    chats = {id(choice.dialogue): (choice.dialogue, list(choice.dialogue.turns)) for choice in choices}
    for choice, new in zip(choices, labels, strict=True):
        turns = chats[id(choice.dialogue)][1]
        turn = relabelled(turns[choice.position], new) if new else turns[choice.position]
        turns[choice.position] = replace(turn, at_random=choice.at_random)
    return (replace(dialogue, turns=tuple(turns)) for dialogue, turns in chats.values())
