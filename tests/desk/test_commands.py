"""`rasa-ssa desk`, and the databases that it refuses."""

import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner

from rasa_ssa.cli import main
from rasa_ssa.desk.store import schema
from rasa_ssa.desk.store.chats.transcripts import Entry, Line
from rasa_ssa.desk.store.database import Database
from rasa_ssa.project.processes import free_port


def desk(*arguments, typed=None, fails=False):
    result = CliRunner().invoke(main, ["desk", *map(str, arguments)], input=typed, catch_exceptions=False)
    assert bool(result.exit_code) == fails, result.output
    return result.output


def test_agents_are_managed_in_the_database_that_the_credentials_name(tmp_path, monkeypatch, open_store):
    monkeypatch.chdir(tmp_path)
    assert "pass --db" in desk("agents", fails=True)
    monkeypatch.setenv("DESK_FILE", "help.db")
    (tmp_path / "credentials.yml").write_text("rasa_ssa.components.DeskChannel:\n  database: ${DESK_FILE}\n")
    assert "no desk database at help.db" in desk("agents", fails=True)
    assert "at least 10" in desk("add-agent", "Maya", "--password-stdin", typed="short\n", fails=True)
    desk("add-agent", "王芳", "--supervisor", typed="a long password\n" * 2)
    assert desk("agents").split() == ["王芳", "supervisor", "offline"]
    assert (tmp_path / "help.db").stat().st_mode & 0o077 == 0

    accounts = open_store("help.db").accounts
    desk("set-password", "王芳", "--password-stdin", typed="a longer password\n")
    assert accounts.sign_in("王芳", "a longer password", "here")
    assert accounts.sign_in_by_link(desk("link", "王芳").strip().partition("#link=")[2])
    desk("remove-agent", "王芳")
    assert "no agent called 王芳" in desk("remove-agent", "王芳", fails=True)


def test_erasing_waits_for_the_hand_back_and_leaves_other_customers(store):
    maya = store.agent("Maya")
    for sender in ("ada", "bo"):
        store.escalate(sender)
    assert "Resolve it" in desk("erase", "ada", "--db", store.address, fails=True)
    store.casework.claim("ada", maya)
    store.casework.resolve("ada", maya)
    store.mirror("ada")
    assert "tracker store still has this conversation" in desk("erase", "ada", "--db", store.address)
    assert (store.views.chat("ada"), store.heard("ada"), store.state("bo")) == (None, [], "waiting")
    assert "no chat with the sender id 'ada'" in desk("erase", "ada", "--db", store.address, fails=True)


def test_erased_words_are_gone_from_the_files_of_a_running_desk(open_store, tmp_path):
    store = open_store(tmp_path / "desk.db", slack_webhook_url="http://127.0.0.1/never-called")
    store.escalate("ada", "My card is 4929-1111")

    def on_disk():
        return any(b"4929-1111" in path.read_bytes() for path in tmp_path.iterdir())

    assert on_disk()
    desk("erase", "ada", "--db", store.address)
    assert not on_disk()


def test_purging_spares_recent_chats_and_open_cases(store, skip_ahead):
    store.lifecycle.record([Entry(f"old {number}", [Line("customer", "Hi")]) for number in range(600)])
    store.escalate("follow-up")
    skip_ahead(31 * 86_400)
    store.lifecycle.record([Entry("recent", [Line("customer", "Hi")])])
    assert "Chats erased: 600. Messages: 600." in desk("purge", "--older-than", 30, "--db", store.address)
    assert store.heard("recent") and store.state("follow-up") == "follow_up"


def test_replicas_that_start_together_share_one_new_database(address):
    with ThreadPoolExecutor(4) as pool:
        databases = list(pool.map(Database, [address] * 4))
    assert len({database.sign("test", "text") for database in databases}) == 1
    for database in databases:
        database.close()


def test_a_new_file_that_another_process_is_setting_up_is_waited_for(tmp_path):
    other = sqlite3.connect(tmp_path / "desk.db", check_same_thread=False)
    other.execute("BEGIN IMMEDIATE")
    threading.Timer(0.2, other.close).start()
    Database(tmp_path / "desk.db").close()


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (
            "UPDATE desk_meta SET value = '99' WHERE name = 'version'",
            f"99, and this rasa-ssa knows version {schema.VERSION}",
        ),
        ("DROP TABLE desk_cases", "damaged: it has no table desk_cases"),
        ("DELETE FROM desk_meta", "damaged: it has no schema version"),
    ],
)
def test_a_newer_or_damaged_database_is_refused(store, damage, message):
    with store.database.write() as connection:
        connection.exec_driver_sql(damage)
    assert message in desk("add-agent", "Maya", "--db", store.address, fails=True)


def test_another_kind_of_file_is_refused_and_left_alone(tmp_path):
    path = tmp_path / "notes.txt"
    path.write_text("Not a database at all. " * 100)
    assert "file is not a database" in desk("add-agent", "Maya", "--db", path, fails=True)
    assert path.read_text() == "Not a database at all. " * 100


def test_an_error_never_shows_the_database_password(postgres):
    output = desk(
        "agents", "--db", f"postgresql://rasa:hunter2@127.0.0.1:{postgres.port}/missing", fails=True
    )
    assert "does not exist" in output and "hunter2" not in output


def test_beside_a_stopped_demo_a_command_never_makes_a_second_database_unasked(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    section = "rasa_ssa.components.DeskChannel:\n  database: desk.db\n"
    (tmp_path / ".demo").mkdir()
    (tmp_path / ".demo/.credentials.yml").write_text(
        f"{section}  public_url: http://127.0.0.1:{free_port()}\n"
    )
    add = ("add-agent", "maya.k", "--display-name", "Maya", "--password-stdin")
    assert ".demo/desk.db" in desk(*add, typed="a long password\n")
    (tmp_path / "credentials.yml").write_text(section)
    assert "Pass --db .demo/desk.db" in desk(*add, typed="a long password\n", fails=True)
    assert not (tmp_path / "desk.db").exists()


def test_a_link_names_the_port_that_the_server_last_had(store):
    store.agent("Maya")
    store.accounts.remember_url("http://127.0.0.1:5050")
    assert desk("link", "Maya", "--db", store.address).startswith("http://127.0.0.1:5050/desk/login#link=")


def test_follow_ups_are_closed_or_purged_in_bulk(store, skip_ahead):
    for sender in ("oldest", "old"):
        store.escalate(sender)
        skip_ahead(20 * 86_400)
    assert "Give either" in desk("close-follow-ups", "--db", store.address, fails=True)
    assert "Chats erased: 1." in desk("purge", "--older-than", 30, "--follow-ups", "--db", store.address)
    assert "closed: 1." in desk("close-follow-ups", "--older-than", 10, "--db", store.address)
