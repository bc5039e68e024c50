"""A guide that release 0.1.0 built: it opens whole, answers, and is upgraded without its source files."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from rasa_ssa.guide import Guide, store

RELEASED = Path(__file__).parents[1] / "released"


@pytest.fixture
def old(tmp_path):
    return Path(shutil.copy(RELEASED / "guide-1.sqlite", tmp_path / "guide.db"))


def query(path, sql):
    with closing(sqlite3.connect(path)) as db:
        return db.execute(sql).fetchall()


def assert_answers(guide, chat):
    assert "the service at Saffron Door" in chat(guide, "how is saffron door", "and the service?").text
    assert guide.ask("best dumplings").restaurants == ["Lantern House"]
    assert "went from" in guide.ask("has Lantern House got worse?").text
    assert (
        '"'
        in guide.ask("does Saffron Door get busy?").text + guide.ask("is the naan hot at Saffron Door").text
    )
    assert guide.ask("somewhere with great decor").restaurants[0] == "Saffron Door"


def test_it_shows_what_the_release_showed_and_answers_without_being_changed(old, chat):
    guide, before = Guide(old), old.read_bytes()
    shown = (RELEASED / "guide-1.show.jsonl").read_text(encoding="utf-8").splitlines()
    assert list(guide.show()) == [json.loads(line) for line in shown]
    assert_answers(guide, chat)
    assert old.read_bytes() == before


def test_a_context_from_the_release_keeps_its_restaurant(old):
    context = {
        "kind": "describe",
        "subject": {"aspects": ["food"]},
        "places": ["Saffron Door"],
        "worst": False,
    }
    assert Guide(old).ask("and the service?", context).restaurants == ["Saffron Door"]


def test_a_build_with_no_files_upgrades_it_and_keeps_every_review(old, run_guide, chat):
    stored = "select id, listing, rating, date, text from reviews order by id"
    running, reviews = Guide(old), query(old, stored)
    assert run_guide("build", "--db", old, "--workers", 1).exit_code == 0
    assert query(old, "pragma user_version") == [(store.SCHEMA_VERSION,)]
    assert query(old, stored) == reviews
    assert_answers(running, chat)


def test_there_is_nothing_to_upgrade_in_a_new_file(run_guide, tmp_path):
    result = run_guide("build", "--db", tmp_path / "new.db")
    assert (result.exit_code, "Give the files" in result.output, list(tmp_path.iterdir())) == (2, True, [])


def test_an_old_guides_branches_keep_their_own_sentences(write_csv, tmp_path):
    rows = [
        ["restaurant", "city", "address", "text"],
        ["Pie Co", "Leeds", "High St", "Good pie. Parking is easy."],
        ["Pie Co", "Leeds", "Low Rd", "Good pie. We brought the dog."],
        ["Pie Co", "York", "Mill Ln", "Good pie. Fast wifi."],
    ]
    path = Guide.build([write_csv(rows)], tmp_path / "g.db", rules_only=True).path
    query(path, "pragma user_version = 1")  # its index is then ignored
    found = [Guide(path).ask(f"somewhere with {wish}").restaurants for wish in ("parking", "wifi")]
    assert found == [["Pie Co (High St, Leeds)"], ["Pie Co (York)"]]
