import json

import pytest
from click.testing import CliRunner

from rasa_ssa.cli import main

COMPLAINTS = [
    "that is not what I asked",
    "=1+1 is all you can do",
    "我要投诉",
    "still broken",
    "thanks, perfect",
]


@pytest.fixture
def run():
    def run(*arguments, code=0):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result.output

    return run


@pytest.fixture
def trackers(tmp_path):
    """Five chats of two messages each, from senders who are known by their phone numbers."""
    path = tmp_path / "trackers.jsonl"
    with path.open("w") as file:
        for number, complaint in enumerate(COMPLAINTS):
            events = [
                {"event": "user", "text": f"Order {number} is late, write to jo@example.com"},
                {"event": "bot", "text": "We sell gift cards.\nWant one?"},
                {"event": "user", "text": complaint},
            ]
            file.write(json.dumps({"sender_id": f"whatsapp:+44791112345{number}", "events": events}) + "\n")
    return path
