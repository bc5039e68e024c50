"""Runs the Python blocks of each page, in a folder that has the files that they name."""

import asyncio
import csv
import gc
import inspect
import runpy
import shutil
from pathlib import Path

import pytest
from rasa_sdk import Action, Tracker
from rasa_sdk.executor import CollectingDispatcher

from tests.support.manual import PAGES, ROOT, blocks
from tests.training.conftest import make_chats, torch, write  # noqa: F401

QUESTION = "how is the food at Saffron Door?"


def write_reviews(path):
    with (ROOT / "reviews.csv").open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *[row for row in rows if "Saffron Door" in row][:12]])


def prepare_training(request):
    """Chats to learn from."""
    _, make, save = map(request.getfixturevalue, ("torch", "make_chats", "write"))
    for seed, name in enumerate(("chats.jsonl", "last-month.jsonl")):
        shutil.copy(save(make(30, seed=seed, labelled=True)), name)


def returns_events(action):
    message = {"text": QUESTION, "intent": {}, "entities": []}
    events = [{"event": "user", "text": QUESTION, "parse_data": message}]
    tracker = Tracker("ada", {}, message, events, False, None, {}, None)
    result = action.run(CollectingDispatcher(), tracker, {})
    return bool(asyncio.run(result) if inspect.isawaitable(result) else result)


def run_blocks(page):
    actions = []
    for block in blocks("python", pages=[page]):
        (script := Path(f"line_{block.line}.py")).write_text(block.text, encoding="utf-8")
        classes = filter(inspect.isclass, runpy.run_path(str(script), run_name="manual").values())
        actions += [one for one in classes if one.__module__ == "manual" and issubclass(one, Action)]
    assert [action for action in actions if not returns_events(action())] == []


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks("python", pages=[page])], ids=lambda page: page.name
)
def test_the_python_on_a_page_runs(page, request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_reviews(tmp_path / "reviews.csv")
    for block in blocks("yaml", pages=[page]):
        if block.file_name == "rules.yml":
            Path(block.file_name).write_text(block.text, encoding="utf-8")
    if any("rasa_ssa.training" in block.text for block in blocks("python", pages=[page])):
        prepare_training(request)
    run_blocks(page)
    gc.collect()  # an action server in a later test would register every subclass of Action that is alive
