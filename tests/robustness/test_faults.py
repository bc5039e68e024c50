"""Each fault in docs/limits.md gives one message, and loses nothing."""

import errno
import json
import os
import sqlite3
import subprocess
import sys
import tarfile
from contextlib import closing, contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from rasa_ssa.cli import main
from rasa_ssa.common.errors import SsaError
from rasa_ssa.desk.store import schema
from rasa_ssa.desk.store.database import Database
from rasa_ssa.guide import store
from rasa_ssa.guide.mining import parse
from rasa_ssa.satisfaction import Model
from tests.support.tiny_model import TINY_MODEL

resource = pytest.importorskip("resource")

BUILD = "guide build reviews.csv --db guide.db"
READERS = ["score {}", "evaluate {}", "tune {}", "report {} --out report.html --csv report.csv"]
CONFIG = "pipeline: [{name: A}]\npolicies: [{name: B}]\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "reviews.csv").write_text("restaurant,text\nRosa,Good pie.\n")
    (tmp_path / "chats.jsonl").write_text(
        '{"rating": 5, "turns": [{"role": "user", "text": "你好"}]}', "utf-8"
    )
    (tmp_path / "config.yml").write_text(CONFIG)
    (tmp_path / "domain.yml").write_text("# A long domain.\n" * 300)
    (tmp_path / "credentials.yml").write_text("rasa_ssa.components.DeskChannel:")
    for name in ("report.html", "report.csv"):
        (tmp_path / name).write_text("The last report")
    with closing(sqlite3.connect("guide.db")) as db:
        db.executescript("pragma synchronous = off;" + store.SCHEMA)
    Database("desk.db").close()


@contextmanager
def nothing_changes(folder):
    def files():
        paths = (path for path in folder.rglob("*") if path.suffix not in (".db-shm", ".db-wal"))
        return {path: path.is_file() and path.read_bytes() for path in paths}

    before = files()
    yield
    assert files() == before


def refusal(command):
    result = CliRunner().invoke(main, command.split(), input="a long password\n", catch_exceptions=False)
    assert result.exit_code == 1
    return result.output if command == "doctor" else result.output.splitlines()[-1]


def as_process(command, stdout, **environment):
    """Buffered, as a user's is."""
    environment = {**os.environ, "PYTHONUNBUFFERED": "", **environment}
    arguments = [sys.executable, "-m", "rasa_ssa", *command.split()]
    if "chats.jsonl" in command:
        arguments += ["--model", TINY_MODEL]
    return subprocess.run(arguments, stdout=stdout, stderr=subprocess.PIPE, text=True, env=environment)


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
        "init",
        "desk add-agent Maya --password-stdin --db desk.db",
    ],
)
def test_a_full_disk(tmp_path, monkeypatch, command):
    monkeypatch.setattr("rasa_ssa.guide.mining.executors.find_model", lambda: None)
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
        *(("guide.db", command.format("guide.db")) for command in READERS),
        ("desk.db", "doctor"),
        ("desk.db", "desk add-agent Maya --password-stdin --db desk.db"),
    ],
)
def test_a_locked_database_is_not_called_damaged(tmp_path, monkeypatch, name, command):
    connect = sqlite3.connect
    for module in (sqlite3, sqlite3.dbapi2):
        monkeypatch.setattr(module, "connect", lambda *a, **options: connect(*a, **options | {"timeout": 0}))
    with closing(connect(name)) as other:
        other.execute("pragma journal_mode = delete")  # in which a lock also stops a reader
    with nothing_changes(tmp_path), closing(connect(name)) as other:
        other.execute("begin exclusive")
        message = refusal(command)
    assert name in message and "Another program" in message and "damaged" not in message


@pytest.mark.parametrize("command", [*READERS, "doctor", "desk agents --db {}"])
def test_a_database_that_is_cut_short(tmp_path, command):
    (tmp_path / "desk.db").write_bytes((tmp_path / "desk.db").read_bytes()[:9000])
    with nothing_changes(tmp_path):
        assert "restore it from a backup" in refusal(command.format("desk.db"))


@pytest.mark.parametrize("command", [*READERS, "doctor"])
def test_a_database_from_a_newer_release(tmp_path, command):
    with closing(sqlite3.connect("desk.db")) as db, db:
        db.execute(f"update {schema.meta.name} set value = '999' where name = 'version'")
    with nothing_changes(tmp_path):
        assert "Upgrade rasa-ssa" in refusal(command.format("desk.db"))


@pytest.mark.parametrize("command", [*READERS, "doctor"])
def test_a_model_that_is_cut_short_or_newer(tmp_path, command):
    config = json.loads((TINY_MODEL / "config.json").read_bytes())
    Path("config.yml").write_text("pipeline: [{name: SentimentScorer, model: model}]")
    Path("model").mkdir()
    Path("model/tokenizer.json").write_text("{")
    command = command.format("chats.jsonl --model model")
    for version, cause in [(config["format_version"], "tokenizer.json is cut short"), (999, "Upgrade")]:
        Path("model/config.json").write_text(json.dumps(config | {"format_version": version}))
        with nothing_changes(tmp_path):
            assert cause in refusal(command)


def test_doctor_finds_a_damaged_guide_and_a_model_archive_that_is_cut_short():
    Path("domain.yml").write_text("actions: [action_restaurant_guide]")
    Path("guide.db").write_text("not SQLite" * 20)
    Path("models").mkdir()
    with tarfile.open("models/a.tar.gz", "w:gz") as archive:
        archive.add(TINY_MODEL / "step.onnx", "components/SentimentScorer/step.onnx")
    os.truncate("models/a.tar.gz", 2000)
    findings = refusal("doctor")
    assert "guide.db: damaged" in findings and "a.tar.gz is damaged" in findings


@pytest.mark.parametrize("command", ["doctor", "init"])
def test_a_file_that_may_not_be_read(monkeypatch, command):
    def refuse(path):  # a file's mode does not stop root
        raise PermissionError(errno.EACCES, "Permission denied", str(path))

    monkeypatch.setattr(Path, "read_bytes", refuse)
    assert refusal(command).strip() == "Error: config.yml: Permission denied."


@pytest.mark.parametrize("command", READERS)
def test_ctrl_c(tmp_path, monkeypatch, command):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr(Model, "step", interrupt)
    with nothing_changes(tmp_path):
        assert refusal(command.format("chats.jsonl")) == "Aborted!"


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full")
@pytest.mark.parametrize("command", ["score chats.jsonl", "evaluate chats.jsonl", "doctor", "--help"])
def test_output_to_a_full_disk(command):
    with Path("/dev/full").open("w") as full:
        result = as_process(command, full)
    assert (result.returncode, result.stderr.count("\n"), "room" in result.stderr) == (1, 1, True)


def test_a_closed_pipe_is_quiet_and_does_not_stop_init_halfway():
    reader, writer = os.pipe()
    os.close(reader)
    results = [as_process(command, writer) for command in ("evaluate chats.jsonl", "init")]
    os.close(writer)
    assert [(result.returncode, result.stderr) for result in results] == [(1, "")] * 2
    assert "Scorer" in Path("config.yml").read_text() and "ssa_sentiment" in Path("domain.yml").read_text()


def test_output_in_an_encoding_without_the_customers_script():
    result = as_process("score chats.jsonl", subprocess.PIPE, PYTHONIOENCODING="cp1252")
    assert (result.returncode, "\\u4f60" in result.stdout) == (0, True)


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
