"""Walks the first section of docs/training.md, with the bundled model."""

import json
import random
import re
import shlex
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from rasa_ssa.project.processes import free_port, started
from rasa_ssa.satisfaction import Model, Monitor
from tests.labelling.test_sheet import fill
from tests.support.service import call

pytest.importorskip("torch")
pytestmark = pytest.mark.usefixtures("bundled_model")

PAGE = Path(__file__).parents[2] / "docs" / "training.md"
ASKED = ["Where is order {}?", "Can I change the size on order {}?", "Has parcel {} left the depot?"]
# This shop's customers have a dry way to complain, which only its own labels can teach.
GRADES = {
    "Noted for the league table, {}.": 8,
    "That goes in the league table as well, {}.": 8,
    "The postcode is AB{}.": 0,
    "It is the blue one, number {}.": 0,
    "Lovely, thanks, and happy day {}!": "P",
}


def write_tracker_store(path):
    dice, rows = random.Random(0), []
    for number in range(80):
        later = list(GRADES)[:2] if number % 3 == 0 else dice.sample(list(GRADES)[2:], 2)
        for step, text in enumerate([dice.choice(ASKED), *later]):
            for kind, words in (("user", text.format(number)), ("bot", "Let me look into that.")):
                at = 1.7e9 + 1000 * number + 10 * step + (kind == "bot")
                rows.append(
                    (f"shop-{number}", kind, at, json.dumps({"event": kind, "timestamp": at, "text": words}))
                )
    with closing(sqlite3.connect(path)) as database, database:
        columns = "id INTEGER PRIMARY KEY, sender_id, type_name, timestamp, intent_name, action_name, data"
        database.execute(f"CREATE TABLE events ({columns})")
        database.executemany(
            "INSERT INTO events (sender_id, type_name, timestamp, data) VALUES (?, ?, ?, ?)", rows
        )


def grade(row):
    return {"grade": GRADES.get(re.sub(r"\d+", "{}", row["text"]), 0)}


def test_from_a_tracker_store_to_a_served_model(torch, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_tracker_store("rasa.db")
    section = PAGE.read_text(encoding="utf-8").split("\n## ")[1]
    *commands, serve = [shlex.split(line)[1:] for line in re.findall("^rasa-ssa .*", section, re.MULTILINE)]
    assert [command[0] for command in (*commands, serve)] == ["report", "label", "train", "report", "serve"]

    printed = {}
    for command in commands:
        result = run(*command)
        assert result.exit_code == 0, result.output
        printed[command[0]] = result.output
        if command[0] == "label":
            fill(Path(command[command.index("--out") + 1]), grade)
    assert "new, tuned:" in printed["train"] and "league table" in printed["report"]

    folder, port = serve[serve.index("--model") + 1], free_port()
    assert f"model: {folder}" in section and f"model: {folder}" in printed["train"]
    assert Model(folder).config.signals  # so no second model runs
    request = "Please put me through to a human being."
    with started(
        "The service", ["rasa_ssa", *serve, "--port", str(port)], tmp_path, tmp_path / "log", {}
    ) as server:
        server.wait_until_serving(port)

        def served(*texts):
            pairs = (
                ({"role": "customer", "text": text}, {"role": "server", "text": "Let me look into that."})
                for text in texts
            )
            status, body = call(port, "/v1/score", {"turns": [turn for pair in pairs for turn in pair]})
            assert status == 200, body
            return json.loads(body)["turns"][::2]

        upset, calm = (
            served(*(text.format(500) for text in (ASKED[0], *texts)))
            for texts in (list(GRADES)[:2], list(GRADES)[2:4])
        )
        (asking,) = served(request)
    assert upset[-1]["sentiment"]["negative"] > 0.5 and any(turn["escalation"] for turn in upset)
    assert not any(turn["escalation"] for turn in calm)
    assert asking["request"] == pytest.approx(Monitor().customer(request).request, abs=1e-3)
