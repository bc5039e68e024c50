"""PostgreSQL and Redis on loopback, for one test run. Without the program, the test is skipped."""

import contextlib
import os
import shutil
import subprocess
import tempfile
import uuid
from pathlib import Path

import pytest
import sqlalchemy as sa

from rasa_ssa.desk.store.database import parse_url
from rasa_ssa.project.processes import HOST, free_port
from tests.support.receivers import eventually


class Postgres:
    def __init__(self, programs, folder):
        self._programs, self._folder = programs, folder
        self._user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
        if self._user:
            shutil.chown(folder, self._user)
        self._run("initdb", "--username=rasa", "--auth=trust", "--no-sync", "--encoding=UTF8")
        self.port = free_port()

    def start(self):
        options = f"-h {HOST} -p {self.port} -k '' -c fsync=off"
        self._run("pg_ctl", "start", "--wait", "--log", self._folder / "log", "--options", options)

    def stop(self):
        self._run("pg_ctl", "stop", "--wait", "--mode=immediate")

    def new_database(self):
        """The URL of an empty database."""
        name = f"test_{uuid.uuid4().hex}"
        self._execute(f"CREATE DATABASE {name}")
        return self._url(name)

    def emptied_database(self):
        """The same database each time. A new one is 300 files, which take long to delete."""
        self._execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
        return self._url("postgres")

    def _url(self, name):
        return f"postgresql://rasa@{HOST}:{self.port}/{name}"

    def _execute(self, statements):
        engine = sa.create_engine(parse_url(self._url("postgres")), isolation_level="AUTOCOMMIT")
        with engine.connect() as connection:
            connection.exec_driver_sql(statements)
        engine.dispose()

    def _run(self, program, *arguments):
        command = [self._programs / program, "--pgdata", self._folder / "data", *arguments]
        subprocess.run(command, user=self._user, cwd=self._folder, check=True, stdout=subprocess.DEVNULL)


@contextlib.contextmanager
def running_postgres():
    pytest.importorskip("psycopg2")
    initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if not initdb:
        pytest.skip("PostgreSQL is not installed (apt-get install postgresql)")
    with tempfile.TemporaryDirectory() as folder:
        server = Postgres(Path(initdb).parent, Path(folder))
        server.start()
        try:
            yield server
        finally:
            server.stop()


class Redis:
    """It saves nothing, so a restart loses all its data."""

    def __init__(self):
        import redis

        self.port = free_port()
        self.client, self._refusal = redis.Redis(HOST, self.port), redis.ConnectionError

    def start(self):
        command = ["redis-server", "--bind", HOST, "--port", str(self.port), "--save", ""]
        self._process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        eventually(self.client.ping, ignoring=self._refusal)

    def stop(self):
        self._process.kill()
        self._process.wait()


@contextlib.contextmanager
def running_redis():
    if not shutil.which("redis-server"):
        pytest.skip("Redis is not installed (apt-get install redis-server)")
    server = Redis()
    server.start()
    try:
        yield server
    finally:
        server.stop()


@contextlib.contextmanager
def stopped(server):
    server.stop()
    try:
        yield
    finally:
        server.start()
