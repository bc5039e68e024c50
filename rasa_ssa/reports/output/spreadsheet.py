"""CSV exports in which no cell can be a formula."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Iterator, Mapping
from typing import IO, Any

from rasa_ssa.reports.scoring import ScoredDialogue
from rasa_ssa.reports.sections.moods import mood_of
from rasa_ssa.reports.sections.trend import plausible
from rasa_ssa.reports.sections.wording import clipped
from rasa_ssa.tables.writing import inert

_COUNTS = ("sent", "calm", "soured", "already_unhappy", "ended")
_RATES = ("rate", "low", "high", "usual")
_CHAT_COLUMNS = (
    "id started_utc messages negative_messages first_sentiment last_sentiment predicted unsatisfied rated "
    "recorded_escalations replayed_escalations worst_message"
)


class _Sheet:
    def __init__(self, file: IO[str]) -> None:
        file.write("\ufeff")  # or Excel garbles Chinese
        self._writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)

    def write(self, cells: Iterable[Any]) -> None:
        self._writer.writerow(map(_inert, cells))


def _inert(cell: Any) -> Any:
    if isinstance(cell, str):
        return inert(clipped(cell))
    return round(cell, 4) if isinstance(cell, float) else cell


def ranking_csv(ranking: Mapping[str, Any]) -> str:
    file = io.StringIO()
    sheet = _Sheet(file)
    rates = ("counted_share", "estimated_rate", *_RATES[1:])
    sheet.write(["kind", "rank", "name", "text", *_COUNTS, *rates, "excess", "clearly_worse"])
    for kind in ("response", "intent"):
        for rank, row in enumerate(ranking[f"{kind}s"]["rows"], 1):
            figures = (*map(row.get, _COUNTS), row["soured"] / row["calm"], *map(row.get, _RATES))
            verdict = "yes" if row["clear"] else "no"
            sheet.write([kind, rank, row["name"], row["text"], *figures, max(0.0, row["excess"]), verdict])
    return file.getvalue()


def listed_in(file: IO[str], chats: Iterable[ScoredDialogue]) -> Iterator[ScoredDialogue]:
    """Pass chats through, and write a row to `file` for each."""
    sheet = _Sheet(file)
    sheet.write(_CHAT_COLUMNS.split())
    for chat in chats:
        sheet.write(_chat_row(chat))
        yield chat


def _chat_row(chat: ScoredDialogue) -> list[Any]:
    dialogue, started = chat.dialogue, plausible(chat.dialogue.started)
    moods = list(filter(None, map(mood_of, dialogue.turns, chat.scores)))
    negatives = [mood for mood in moods if mood.label == "negative"]
    return [
        dialogue.id,
        started and f"{started:%Y-%m-%d %H:%M:%S}",
        len(dialogue.customer_turns),
        len(negatives),
        *((moods[0].label, moods[-1].label) if moods else (None, None)),
        *((chat.satisfaction.label, chat.satisfaction.unsatisfied) if chat.was_read else (None, None)),
        dialogue.satisfaction,
        " ".join(turn.escalation for turn in dialogue.turns if turn.escalation),
        " ".join(decision.reason for decision in chat.escalations if decision),
        max(negatives, key=lambda mood: mood.negative).text if negatives else None,
    ]
