import asyncio
import json
import threading
import time
from dataclasses import replace

import pytest

from rasa_ssa.common.errors import SsaError
from rasa_ssa.desk.cases.edits import Cause
from rasa_ssa.desk.cases.lifecycle import Lifecycle
from rasa_ssa.desk.delivery import channels
from rasa_ssa.desk.settings import DeskSettings
from rasa_ssa.desk.store import schema
from rasa_ssa.desk.store.chats.transcripts import Entry, Line
from rasa_ssa.desk.store.database import opened
from rasa_ssa.reports import live, recorded
from rasa_ssa.reports.live import LiveReport
from tests.reports.scored import CALM, GLAD, UPSET, says

PAGE = channels.Route(channels.PAGE)


def session(response, mood, days_ago=0):
    at, first, last = time.time() - days_ago * 86_400, says(CALM)[1], replace(says(mood)[1], clue=9)
    return [
        Line(
            schema.CUSTOMER,
            "Hello",
            f"a{days_ago}",
            at,
            data={"score": first.to_dict(), "opens_session": True},
        ),
        Line(schema.NOTE, "Private", f"n{days_ago}", at + 1),
        Line(schema.BOT, "An answer", f"b{days_ago}", at + 2, data={"response": response}),
        Line(
            schema.CUSTOMER,
            "Well",
            f"c{days_ago}",
            at + 3,
            data={"score": last.to_dict(), "clue": f"b{days_ago}"},
        ),
    ]


@pytest.fixture(autouse=True)
def patience(monkeypatch):
    monkeypatch.setattr(live, "_FRESH_SECONDS", 600)
    monkeypatch.setattr(live, "_LONGEST_SECONDS", 600)


@pytest.fixture
def address(tmp_path):
    """Ten customers who came 20 days ago and again today, when half of them got a bad response."""
    path = str(tmp_path / "desk.db")
    with opened(path, create=True) as database:
        lifecycle = Lifecycle(database, DeskSettings.parse({"database": path}))
        today = [("utter_planted", UPSET), ("utter_fine", GLAD)] * 5
        lifecycle.record(
            [
                Entry(f"c{n}", session("utter_old", GLAD, 20) + session(*one), PAGE)
                for n, one in enumerate(today)
            ]
        )
        lifecycle.escalate(Entry("c0", [], PAGE), Cause("bot_loop", "", "c0", False), None)
    return path


def test_the_report_shows_what_the_desk_recorded(address):
    report = recorded.recent_report(address, 7)
    assert [row["name"] for row in report["ranking"]["responses"]["rows"]] == ["utter_planted", "utter_fine"]
    assert (report["satisfaction"], report["escalations"]["chats"]) == ([5, 0, 5], {"escalated": 1})
    (worst,) = report["worst"]
    assert [turn["text"] for turn in worst["turns"]] == ["Hello", "An answer", "Well"]
    assert (worst["id"], worst["turns"][2]["clue"], worst["turns"][2]["recorded"]) == ("c0#2", 2, "bot_loop")
    assert recorded.recent_report(address, 30)["totals"]["chats"] == 20


def test_a_busy_desk_says_that_it_shows_only_the_latest(address, monkeypatch):
    monkeypatch.setattr(recorded, "MOST_CUSTOMERS", 4)
    report = recorded.recent_report(address, 7)
    assert (report["totals"]["chats"], "latest 4 of 10" in report["origin"]) == (4, True)


def test_the_event_loop_runs_on_while_one_report_is_made_for_all(address, monkeypatch):
    make, loop_ran = live._make, threading.Event()
    monkeypatch.setattr(live, "_make", lambda *order: loop_ran.wait(120) and make(*order))

    async def ask():
        report = LiveReport()
        asked = asyncio.gather(*(report.as_json(address, 7) for _ in range(3)))
        await asyncio.sleep(0)
        loop_ran.set()
        return await asked

    first, *others = asyncio.run(ask())
    assert json.loads(first)["totals"]["chats"] == 10
    assert all(other is first for other in others)


def test_a_failure_names_its_cause(tmp_path):
    with pytest.raises(SsaError, match="no desk database"):
        asyncio.run(LiveReport().as_json(str(tmp_path / "gone.db"), 7))
