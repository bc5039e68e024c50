import csv
import io
import tracemalloc
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rasa_ssa.escalation import Decision
from rasa_ssa.reports.output.document import html_page
from rasa_ssa.reports.output.spreadsheet import listed_in
from rasa_ssa.reports.summary import summarise
from tests.reports.scored import CALM, GLAD, UPSET, reply, says, scored_chat

MONDAY, DAY = 1706486400, 86_400  # 2024-01-29


def test_the_figures_of_a_few_chats():
    angry = says(UPSET, "Awful", tags=("escalated", "false_alarm"), escalation="strong_negative")
    sour = scored_chat(says(CALM, timestamp=MONDAY), reply(), angry, name="sour", rated="met")
    chats = [
        replace(sour, escalations=[None, None, Decision("bot_loop", "")]),
        scored_chat(says(UPSET, timestamp=MONDAY + 3 * DAY), reply(), says(GLAD), rated="satisfied"),
        scored_chat(says(CALM, timestamp=1e18)),
        scored_chat(says(UPSET, "/greet", read=False), rated="satisfied"),
    ]
    report = summarise(chats, origin="")
    assert report["totals"] == {"chats": 4, "unscored": 1, "messages": 6, "unread": 1, "labelled": 0}
    assert report["satisfaction"] == [1, 1, 1]
    assert report["shift"] == [[0, 0, 1], [1, 0, 0], [0, 0, 0]]
    assert report["trend"]["counts"] == [[1, 0, 0], [0, 0, 0], [0, 0, 0], [0, 0, 1]]
    assert report["trend"]["undated"] == 1
    assert (report["ratings"]["count"], report["ratings"]["confusion"]["met"]["unsatisfied"]) == (2, 1)
    assert dict(report["escalations"]["reasons"]) == {
        "bot_loop": {"replayed": 1},
        "strong_negative": {"escalated": 1, "false_alarm": 1},
    }
    (worst,) = report["worst"]
    assert (worst["id"], [turn["weight"] for turn in worst["turns"]]) == ("sour", [0.25, None, 0.5])


@pytest.mark.parametrize(
    ("days", "period", "last"),
    [
        (1, "hour", "2024-01-30 00:00"),
        (30, "day", "2024-02-28"),
        (100, "week", "2024-05-06"),
        (730, "month", "2026-01"),
    ],
)
def test_the_trend_chooses_its_period(days, period, last):
    chats = [scored_chat(says(CALM, timestamp=at)) for at in (MONDAY + days * DAY, MONDAY)]
    trend = summarise(chats, origin="")["trend"]
    assert (trend["period"], trend["labels"][-1]) == (period, last)


def test_chats_without_times_are_batched_in_order():
    trend = summarise((scored_chat(says(UPSET if n < 8 else GLAD)) for n in range(100)), origin="")["trend"]
    assert (trend["labels"][0], trend["counts"][0]) == ("1–8", [8, 0, 0])
    assert (trend["labels"][-1], trend["counts"][-1]) == ("97–100", [0, 0, 4])


def test_the_page_stays_under_5_mb_on_the_costliest_text():
    def costly(*numbers):
        return "".join(chr(0x4E00 + number) for number in numbers) + "<" * 2000

    def chat(number):
        asked = says(CALM, costly(number), intent=costly(number % 110))
        answer = reply(costly(number % 110), costly(number))
        return scored_chat(*[asked, answer, says(UPSET, costly(number))] * (20 if number < 30 else 1))

    assert 2e6 < len(html_page(summarise(map(chat, range(440)), origin="")).encode()) < 5e6


def test_memory_does_not_grow_with_distinct_replies():
    def peak(count):
        texts = (chr(0x4E00 + number) * 500 for number in range(count))
        tracemalloc.start()
        summarise((scored_chat(says(CALM), reply(text=text), says(CALM)) for text in texts), origin="")
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    few = peak(200)  # first, so that it pays for any import or cache
    assert peak(2000) < few + 500_000  # the texts alone take 2 MB


@given(st.text(alphabet='=+-@＝ \t\r\n;,"a1\0\ud83d', max_size=8))
def test_no_cell_of_an_export_is_a_formula(text):
    chat = scored_chat(says(CALM, text, intent=text), reply(text, text), says(UPSET, text), name=text)
    file = io.StringIO()
    report = summarise(listed_in(file, [chat] * 3), origin="")
    for export in (file.getvalue(), report["ranking_csv"]):
        for separator in ",;\t":
            rows = csv.reader(io.StringIO(export.removeprefix("\ufeff"), newline=""), delimiter=separator)
            assert not [cell for row in rows for cell in row if cell.lstrip().startswith(tuple("=+-@＝"))]
