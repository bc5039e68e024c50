"""Everything that a report shows, gathered in one pass over scored chats."""

from __future__ import annotations

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime, timezone
from typing import Any

from rasa_ssa.dialogues import SATISFACTIONS, SENTIMENTS
from rasa_ssa.dialogues.masking import mask_dialogue
from rasa_ssa.dialogues.sources.scratch import scratch_database
from rasa_ssa.dialogues.turns import ESCALATED, FALSE_ALARM, SHADOW
from rasa_ssa.reports.metrics import Confusion
from rasa_ssa.reports.output.spreadsheet import ranking_csv
from rasa_ssa.reports.scoring import ScoredDialogue
from rasa_ssa.reports.sections.moods import Mood, mood_of
from rasa_ssa.reports.sections.periods import Periods
from rasa_ssa.reports.sections.ranking import Ranking
from rasa_ssa.reports.sections.themes import Themes
from rasa_ssa.reports.sections.trend import Trend
from rasa_ssa.reports.sections.wording import clipped
from rasa_ssa.reports.sections.worst import WorstChats
from rasa_ssa.satisfaction import Model

REPLAYED = "replayed"
_MOST_REASONS = 12


def summarise(
    chats: Iterable[ScoredDialogue],
    *,
    origin: str,
    mask: bool = True,
    theme_model: Model | None = None,
    compare_at: datetime | None = None,
) -> dict[str, Any]:
    """The data of a report, as JSON. However many chats there are, its size and memory are bounded.

    Args:
        chats: Read once.
        origin: A line for the reader that says where the chats and their scores came from.
        mask: Whether to mask personal data in what customers and servers wrote. Ids stay as they are.
        theme_model: The model that groups messages by meaning. Without one there are no themes.
        compare_at: The moment between the two periods that are compared. By default, the middle.
    """
    with scratch_database() as database:
        database.row_factory = sqlite3.Row
        periods, ranking, figures = Periods(database), Ranking(database), _Figures()
        themes = Themes(database, theme_model) if theme_model else None
        for number, scored in enumerate(chats):
            chat = replace(scored, dialogue=mask_dialogue(scored.dialogue)) if mask else scored
            figures.add(chat)
            periods.add(number, chat)
            ranking.add(number, chat)
            if themes:
                themes.add(number, chat)
        ranked, themed = ranking.finish(), themes.finish() if themes else None
        compared = periods.compare(compare_at, ranked, themed)
    return {
        "origin": clipped(origin, 600),
        "made": f"{datetime.now(timezone.utc):%Y-%m-%d %H:%M}",
        **figures.to_dict(),
        "ranking": ranked,
        "ranking_csv": ranking_csv(ranked),
        "themes": themed,
        "periods": compared,
    }


class _Figures:
    def __init__(self) -> None:
        self._totals = dict.fromkeys(("chats", "unscored", "messages", "unread", "labelled"), 0)
        self._verdicts: Counter[str] = Counter()
        self._shift, self._ratings = Confusion(SENTIMENTS), Confusion(SATISFACTIONS)
        self._trend, self._worst = Trend(), WorstChats()
        self._reasons: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._escalated: Counter[str] = Counter()

    def add(self, chat: ScoredDialogue) -> None:
        messages = chat.dialogue.customer_turns
        moods: list[Mood] = list(filter(None, map(mood_of, chat.dialogue.turns, chat.scores)))
        self._totals["chats"] += 1
        self._totals["messages"] += len(messages)
        self._totals["unread"] += len(messages) - len(moods)
        self._totals["labelled"] += sum(turn.sentiment is not None for turn in messages)
        if len(moods) > 1:
            self._shift.add(moods[0].label, moods[-1].label)
        escalations = set(_escalations(chat))
        self._escalated.update({kind for kind, _ in escalations})
        for kind, reason in escalations:
            self._reasons[clipped(reason, 60)][kind] += 1
        if not chat.was_read:
            self._totals["unscored"] += 1
            return
        verdict = chat.satisfaction.label
        self._verdicts[verdict] += 1
        self._trend.add(chat.dialogue.started, verdict)
        if verdict == "unsatisfied":
            self._worst.add(chat)
        if chat.dialogue.satisfaction:
            self._ratings.add(chat.dialogue.satisfaction, verdict)

    def to_dict(self) -> dict[str, Any]:
        reasons = sorted(self._reasons.items(), key=lambda item: (-max(item[1].values()), item[0]))
        return {
            "totals": self._totals,
            "satisfaction": [self._verdicts[label] for label in SATISFACTIONS],
            "trend": self._trend.to_dict(),
            "shift": self._shift.counts.tolist(),
            "escalations": {"chats": dict(self._escalated), "reasons": reasons[:_MOST_REASONS]},
            "ratings": self._ratings.to_dict(),
            "worst": self._worst.to_list(),
        }


def _escalations(chat: ScoredDialogue) -> Iterator[tuple[str, str]]:
    """The kind and reason of each: those that the source recorded, and those of the replayed rules."""
    for turn, decision in zip(chat.dialogue.turns, chat.escalations, strict=True):
        yield from (
            (tag, turn.escalation or "unknown")
            for tag in turn.tags
            if tag in (ESCALATED, FALSE_ALARM, SHADOW)
        )
        if decision:
            yield REPLAYED, decision.reason
