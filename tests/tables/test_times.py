from datetime import datetime, timedelta, timezone

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rasa_ssa.tables import cells
from rasa_ssa.tables.cells import DAY_FIRST, MONTH_FIRST, read_moment

SPELLINGS = {
    "%m/%d/%Y %I:%M:%S %p": MONTH_FIRST,
    "%m/%d/%Y, %I:%M:%S%p %z": MONTH_FIRST,
    "%d/%m/%Y %H:%M:%S": DAY_FIRST,
    "%d.%m.%Y %H:%M:%S": None,
    "%Y/%m/%d %H:%M:%S UTC": DAY_FIRST,
    "%Y-%m-%dT%H:%M:%S.%fZ": None,
    "%Y-%m-%d %H:%M:%S%z": None,
    "%b %d, %Y %I:%M:%S %p": None,
    "%d %B %Y %H:%M:%S": None,
}


@pytest.mark.parametrize(("spelling", "order"), SPELLINGS.items())
@given(st.datetimes(datetime(1991, 1, 1), datetime(2099, 1, 1)), st.integers(-24, 24))
def test_a_time_reads_back_as_it_was_written(spelling, order, moment, half_hours):
    zone = timezone(timedelta(minutes=30 * half_hours)) if "%z" in spelling else timezone.utc
    moment = moment.replace(tzinfo=zone, microsecond=moment.microsecond if "%f" in spelling else 0)
    assert read_moment(moment.strftime(spelling), order) == pytest.approx(moment.timestamp(), abs=1e-6, rel=0)


@pytest.mark.parametrize(
    "text", ["01/02/2024 9:00", "2/30/2024 9:00", "1/31/2024 25:00", "1/31/2024 9:61 PM"]
)
def test_an_unclear_or_impossible_time_is_not_read(text):
    assert read_moment(text, None) is None


def test_a_day_or_a_minute_that_repeats_is_parsed_once(monkeypatch):
    parsed, parse = [], cells.parse
    monkeypatch.setattr(cells, "parse", lambda text, **options: parsed.append(text) or parse(text, **options))
    times = [
        f"3/{day}/1999 4:0{minute}:{second} PM"
        for day in (14, 15)
        for minute in (1, 2)
        for second in (10, 20)
    ]
    assert len({read_moment(time, None) for time in times}) == 8
    assert len(parsed) <= 6
