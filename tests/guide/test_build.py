"""Building, building again, and the file."""

import json
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from rasa_ssa.common.errors import SsaError
from rasa_ssa.guide import Guide, store
from rasa_ssa.guide.build import build
from rasa_ssa.guide.importing.reviews import ImportOptions, Source

HEADER = ["restaurant", "text"]


def dump(path):
    with closing(sqlite3.connect(path)) as db:
        return sorted(db.iterdump())


def build_from(file, path, **options):
    return build([Source(file, ImportOptions())], path, **options)


def test_building_in_overlapping_steps_gives_the_same_database(demo_db, demo_rows, write_csv, tmp_path):
    header, *rows = demo_rows
    build_from(write_csv([header, *rows[:50:-1]]), tmp_path / "g.db")
    mined = []
    with ThreadPoolExecutor(2) as executor:
        file = write_csv([header, *rows[:60]])
        counts = build_from(file, tmp_path / "g.db", executor=executor, progress=lambda n, _: mined.append(n))
    assert (counts["new"], counts["duplicate"], len(mined)) == (51, 9, 51)
    assert dump(tmp_path / "g.db") == dump(demo_db)


def test_an_interrupted_build_leaves_the_old_file_and_nothing_else(write_csv, tmp_path):
    path = tmp_path / "out" / "g.db"
    build_from(write_csv([HEADER, ["Rosa", "Good pie."]]), path)
    before = path.read_bytes()

    def interrupt(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        build_from(write_csv([HEADER, ["Tito", "Bad pie."]]), path, progress=interrupt)
    assert (path.read_bytes(), list(path.parent.iterdir())) == (before, [path])


def test_a_build_does_not_overwrite_one_that_finished_meanwhile(write_csv, tmp_path):
    path, other = tmp_path / "g.db", write_csv([HEADER, ["Tito", "Bad pie."]], "other.csv")

    def build_other(done, total):
        build_from(other, tmp_path / "other.db")
        (tmp_path / "other.db").replace(path)

    with pytest.raises(SsaError, match="another build"):
        build_from(write_csv([HEADER, ["Rosa", "Good pie."]]), path, progress=build_other)
    assert [entry["restaurant"] for entry in Guide(path).show()] == ["Tito"]


def test_an_open_guide_moves_to_the_new_build_but_not_to_a_broken_file(write_csv, tmp_path):
    guide = Guide.build([write_csv([HEADER, ["Rosa", "Good pie."]])], tmp_path / "g.db")
    assert guide.ask("how is Tito?").restaurants == []
    build_from(write_csv([HEADER, ["Tito", "Bad pie."]]), guide.path)
    assert guide.ask("how is Tito?").restaurants == ["Tito"]
    (tmp_path / "junk").write_text("junk")
    (tmp_path / "junk").replace(guide.path)
    assert guide.ask("how is Tito?").restaurants == ["Tito"]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: data[:60] + (99).to_bytes(4, "big") + data[64:], "schema version 99"),
        (lambda data: data[:68] + bytes(4) + data[72:], "not a guide database"),
        (lambda data: data[: len(data) // 3], "damaged"),
        (lambda data: b"restaurant,text\n" * 20, "damaged"),
    ],
)
def test_a_newer_foreign_or_damaged_file_is_refused_and_left_alone(
    demo_db, write_csv, tmp_path, spoil, message
):
    path, content = tmp_path / "g.db", spoil(demo_db.read_bytes())
    path.write_bytes(content)
    with pytest.raises(SsaError, match=message):
        Guide(path)
    with pytest.raises(SsaError, match=message):
        build_from(write_csv([HEADER, ["Rosa", "Good pie."]]), path)
    assert path.read_bytes() == content


def test_branches_stay_apart_spellings_merge_and_reviewers_are_not_stored(write_csv, tmp_path):
    rows = [
        ["restaurant", "city", "reviewer", "text"],
        ["Pie Co", "Leeds", "Zebedee Quill", "Great pie. Really great pie. The best pie!"],
        ["Pie Co", "York", "Zebedee Quill", "Awful pie."],
        ["Café Rosa", "York", "Zebedee Quill", "Good pie."],
        ["cafe rosa", "", "Zebedee Quill", "Nice pie."],
        ["Café Rosa", "York", "Zebedee Quill", "La comida estaba muy buena."],
    ]
    counts = build_from(write_csv(rows), tmp_path / "g.db")
    shown = {e["restaurant"]: e["aspects"]["food"]["mentions"] for e in Guide(tmp_path / "g.db").show()}
    assert shown == {"Café Rosa": 2, "Pie Co (Leeds)": 1, "Pie Co (York)": 1}
    assert (counts["branches"], counts["other language"]) == (2, 1)
    assert b"Zebedee" not in (tmp_path / "g.db").read_bytes()


def test_a_files_pros_teach_a_new_word(write_csv, tmp_path):
    rows = [["Rosa", 5, f"The pie was ambrosial and good on day {day}.", ""] for day in range(40)]
    rows += [["Rosa", 1, "", f"The soup was bad on day {day}."] for day in range(5)]
    build_from(
        write_csv([["restaurant", "stars", "pros", "cons"], *rows]), tmp_path / "g.db", use_model=False
    )
    with closing(store.connect(tmp_path / "g.db")) as db:
        assert store.setting(db, "learned")["words"]["ambrosial"] > 4


def test_the_commands_work_together(run_guide, write_csv, tmp_path):
    name = "Bob's [bold]Diner[/x]; drop table"
    file, db = write_csv([HEADER, [name, "The soup was great."], [name, ""]]), tmp_path / "g.db"
    built = run_guide("build", file, "--db", db, "--workers", 2)
    assert "text = text" in built.output and "no text" in built.output
    assert name in run_guide("show", "--db", db, "bobs").output
    assert json.loads(run_guide("show", "--db", db, "--json").output)["aspects"]["food"]["phrases"] == [
        "great soup"
    ]
    asked = run_guide(
        "ask", "--db", db, "how is Bob's?", "--then", "and the food?", "--json"
    ).output.splitlines()
    assert [(a["restaurants"], a["aspect"]) for a in map(json.loads, asked)] == [
        ([name], None),
        ([name], "food"),
    ]
    analyzed = run_guide("analyze", file, "--json", "--rules-only").output.splitlines()
    assert [list(json.loads(line)["aspects"]) for line in analyzed] == [["food"], []]


def test_a_missing_guide_is_named_and_not_created(run_guide, tmp_path):
    result = run_guide("ask", "--db", tmp_path / "g.db", "hello")
    assert (result.exit_code, "no such guide" in result.output, list(tmp_path.iterdir())) == (1, True, [])


def test_answering_imports_nothing_heavy(demo_db):
    code = (
        f"import sys; from rasa_ssa import Guide; Guide({str(demo_db)!r}).ask('best food');"
        "print(*{'spacy', 'torch', 'sqlite_utils'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
