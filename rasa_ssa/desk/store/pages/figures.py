"""How the team has handled its cases, for the live report."""

from __future__ import annotations

import math
import statistics
from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from rasa_ssa.desk.store import schema
from rasa_ssa.desk.store.pages.views import dicts
from rasa_ssa.desk.store.schema import cases, escalations

_LISTED_CASES = 200
_FACTS = ("id", "reason", "state", "outcome", "agent", "opened_at", "rating", "wait_ending")


def case_figures(connection: Any, since: float) -> dict[str, Any]:
    """Counts and times for the cases opened since a time. A time runs from its case's opening."""
    # A follow-up that was closed without a reply is left out: it says nothing of the team's speed.
    was_resolved = sa.and_(
        cases.c.outcome == schema.RESOLVED, sa.or_(cases.c.first_reply_at.is_not(None), ~cases.c.away)
    )
    query = sa.select(
        *(cases.c[name] for name in _FACTS),
        (cases.c.first_reply_at - cases.c.opened_at).label("first_reply"),
        sa.case((was_resolved, cases.c.since - cases.c.opened_at)).label("resolution"),
    )
    rows = dicts(connection.execute(query.where(cases.c.opened_at >= since).order_by(cases.c.id.desc())))

    def known(name: str) -> list[Any]:
        return [row[name] for row in rows if row[name] is not None]

    ratings = known("rating")
    return {
        "cases": len(rows),
        "open": sum(row["state"] != schema.CLOSED for row in rows),
        "first_reply": _spread(known("first_reply")),
        "resolution": _spread(known("resolution")),
        "abandoned": known("wait_ending").count(schema.LEFT),
        "timed_out": known("wait_ending").count(schema.UNANSWERED),
        "ratings": {"count": len(ratings), "mean": statistics.fmean(ratings) if ratings else None},
        "rules": _false_alarms(connection, since),
        "latest": rows[:_LISTED_CASES],
    }


def _spread(seconds: Sequence[float]) -> dict[str, Any] | None:
    if not seconds:
        return None
    nine_in_ten = sorted(seconds)[math.ceil(0.9 * len(seconds)) - 1]
    return {"count": len(seconds), "median": statistics.median(seconds), "nine_in_ten": nine_in_ten}


def _false_alarms(connection: Any, since: float) -> list[dict[str, Any]]:
    count = sa.func.count().label("escalations")
    false_alarms = sa.func.count(sa.case((escalations.c.false_alarm, 1))).label("false_alarms")
    query = sa.select(escalations.c.reason, count, false_alarms).where(escalations.c.at >= since)
    return dicts(connection.execute(query.group_by(escalations.c.reason).order_by(count.desc(), "reason")))
