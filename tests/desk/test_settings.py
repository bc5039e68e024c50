from datetime import datetime

import pytest

from rasa_ssa.desk.cases.hours import OpeningHours
from rasa_ssa.desk.settings import CHANNEL, DeskSettings, check_credentials
from tests.support.receivers import WEBHOOK_SECRET

URL = "https://hooks.example/a"
CHATWOOT = {"url": URL, "account_id": 1, "access_token": "a" * 24}


def test_good_credentials_have_no_problems():
    full = {
        "webhooks": [{"url": URL, "secret": WEBHOOK_SECRET}],
        "chatwoot": {**CHATWOOT, "secret": "s" * 24},
    }
    for credentials in ({}, {"rest": None}, {CHANNEL: None}, {CHANNEL: full}):
        assert check_credentials(credentials) == []


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"wait_limit": 5}, "Did you mean `wait_limit_seconds`"),
        ({"wait_limit_seconds": 0}, "must be a number above 0"),
        ({"database": "mysql://me:hunter2@host/desk"}, "a file's path, or postgresql://"),
        ({"database": "${NO_SUCH_VARIABLE}"}, "NO_SUCH_VARIABLE is not set"),
        ({"slack_webhook_url": "hooks.example/hunter2"}, "must be a URL"),
        ({"webhooks": {"url": URL, "secret": "hunter2"}}, "must be a list"),
        ({"webhooks": [f"{URL}/hunter2"]}, "`name: value` lines"),
        ({"webhooks": [{"url": URL, "secret": "hunter2"}]}, "24 to 64 random bytes"),
        ({"chatwoot": CHATWOOT}, "set either `secret`"),
        ({"chatwoot": {**CHATWOOT, "url_token": "hunter2"}}, "`url_token` must be at least 16"),
        ({"embed_origins": ["https://a.example; script-src *"]}, "Write it like https://example.com"),
        ({"notices": {"en": {"joind": "Hi"}}}, "Did you mean `joined`"),
        ({"opening_hours": {"mon": "9:00-17:00"}}, "a name like Europe/London"),
        ({"opening_hours": {"timezone": "UTC", "weekdays": "9:00-17:00"}}, "a range like mon-fri"),
        ({"opening_hours": {"timezone": "UTC", "mon": "9 to 5"}}, "not a span of time"),
    ],
)
def test_a_problem_names_its_fix_and_no_secret(options, message):
    (problem,) = check_credentials({CHANNEL: options})
    assert message in problem and "hunter2" not in problem


def test_a_variable_that_rasa_left_between_quotes_does_not_become_the_secret(monkeypatch):
    monkeypatch.setenv("THE_METRICS_TOKEN", "t" * 20)
    assert DeskSettings.parse({"metrics_token": "${THE_METRICS_TOKEN}"}).metrics_token == "t" * 20


def test_a_misspelt_channel_is_named():
    assert CHANNEL in check_credentials({"rasa_ssa.DeskChannel": None})[0]


@pytest.mark.parametrize(
    ("moment", "is_open"),
    [
        ("2026-01-05T08:59Z", False),  # a Monday
        ("2026-01-05T09:00Z", True),
        ("2026-01-09T17:00Z", False),
        ("2026-07-06T08:00Z", True),  # summer time
        ("2026-01-10T12:00Z", False),
        ("2026-01-05T01:59Z", True),  # Sunday's night shift
        ("2026-01-05T02:00Z", False),
    ],
)
def test_opening_hours(moment, is_open):
    hours = OpeningHours({"timezone": "Europe/London", "mon-fri": "9:00-17:00", "sun": ["22:00-02:00"]}, "")
    assert hours.is_open(datetime.fromisoformat(moment.replace("Z", "+00:00")).timestamp()) == is_open
