"""A full disk, a lock and no network each give one message, and lose nothing."""

import sqlite3
import sys
from contextlib import closing, contextmanager
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from rasa_ssa.cli import main
from rasa_ssa.desk.database import Database
from rasa_ssa.errors import SsaError
from rasa_ssa.guide import parse, store

resource = pytest.importorskip("resource")

BUILD = "guide build reviews.csv --db guide.db"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "reviews.csv").write_text("restaurant,text\nRosa,Good pie.\n")
    (tmp_path / "chats.jsonl").write_text('{"turns": [{"role": "user", "text": "Hello"}]}')
    for name in ("report.html", "report.csv"):
        (tmp_path / name).write_text("The last report")
    with closing(sqlite3.connect("guide.db")) as db:
        db.executescript("pragma synchronous = off;" + store.SCHEMA)
    Database("desk.db").close()


@contextmanager
def nothing_changes(folder):
    def files():
        return {
            path: path.read_bytes() for path in folder.iterdir() if path.suffix not in (".db-shm", ".db-wal")
        }

    before = files()
    yield
    assert files() == before


def refusal(command):
    result = CliRunner().invoke(main, command.split(), input="a long password\n", catch_exceptions=False)
    assert result.exit_code == 1
    return result.output.splitlines()[-1]


@pytest.fixture
def cache(tmp_path_factory, monkeypatch):
    """An empty cache, with spaCy's model not installed."""
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setattr(parse, "MODEL", "absent_model")
    monkeypatch.setattr(parse, "user_cache_path", lambda name: folder)
    return folder


@pytest.mark.parametrize(
    "command",
    [
        BUILD,
        "guide build reviews.csv --db new.db",
        "report chats.jsonl --out report.html --csv report.csv",
        "desk add-agent Maya --password-stdin --db desk.db",
    ],
)
def test_a_full_disk(tmp_path, monkeypatch, command):
    monkeypatch.setattr("rasa_ssa.guide.executors.find_model", lambda: None)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)  # the limit would cut .pyc files short
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    with nothing_changes(tmp_path):
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, limits[1]))
        try:
            message = refusal(command)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert "room" in message


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("guide.db", "guide ask --db guide.db hello"),
        ("guide.db", "score guide.db"),
        ("desk.db", "desk add-agent Maya --password-stdin --db desk.db"),
    ],
)
def test_a_locked_database_is_not_called_damaged(tmp_path, monkeypatch, name, command):
    connect = sqlite3.connect
    for module in (sqlite3, sqlite3.dbapi2):
        monkeypatch.setattr(module, "connect", lambda *a, **options: connect(*a, **options | {"timeout": 0}))
    with nothing_changes(tmp_path), closing(connect(name)) as other:
        other.execute("begin exclusive")
        message = refusal(command)
    assert name in message and "Another program" in message and "damaged" not in message


@pytest.mark.parametrize("command", ["report desk.db --out report.html", "desk agents --db desk.db"])
def test_a_database_that_is_cut_short(tmp_path, command):
    (tmp_path / "desk.db").write_bytes((tmp_path / "desk.db").read_bytes()[:9000])
    with nothing_changes(tmp_path):
        assert "restore it from a backup" in refusal(command)


def test_no_network_at_first_use(tmp_path, cache, monkeypatch):
    async def query(*args, **options):
        raise ConnectionError("no route")

    monkeypatch.setattr("rattler.Gateway", lambda: SimpleNamespace(query=query))
    with nothing_changes(tmp_path):
        message = refusal(BUILD)
    assert "no route" in message and str(cache) in message
    assert list(cache.iterdir()) == []


def test_a_damaged_copy_of_the_parser_is_named(cache):
    (cache / f"{parse.MODEL}-{parse.MODEL_VERSION}").mkdir()
    with pytest.raises(SsaError, match="is damaged"):
        parse.Parser()
