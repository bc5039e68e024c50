"""`guide build --scheduler`, on a Dask cluster on loopback. Each fault follows an event, never a delay."""

import json
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

distributed = pytest.importorskip("distributed")

PATIENCE = 300
LOOPBACK = ["--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]
# spaCy would import torch, for nothing.
HEALTHY = "import sys; sys.modules['torch'] = None"
DIES_ON_ITS_FIRST_BATCH = (
    f"{HEALTHY}; import os; from rasa_ssa.guide.mining import mine; mine._mine_batch = lambda *_: os._exit(9)"
)
IN_SMALL_BATCHES = (
    f"{HEALTHY}; from rasa_ssa.guide.mining import mine; mine.BATCH_CHARACTERS = 2000;"
    "from rasa_ssa.cli import main; main()"
)


def dump(path):
    with closing(sqlite3.connect(path)) as db:
        return list(db.iterdump())


class Cluster:
    def __init__(self, reviews):
        self.reviews, self.folder, self.processes = reviews, reviews.parent, []

    def run(self, *arguments, **options):
        self.processes.append(subprocess.Popen([sys.executable, *arguments], cwd=self.folder, **options))
        return self.processes[-1]

    def scheduler(self):
        file = self.folder / "scheduler.json"
        process = self.run(
            "-m", "distributed.cli.dask_scheduler", *LOOPBACK, "--port=0", f"--scheduler-file={file}"
        )
        # This waits for the file, and takes the scheduler's slow first reply off the build's clock.
        with distributed.Client(scheduler_file=str(file), timeout=PATIENCE):
            self.address = json.loads(file.read_text())["address"]
        return process

    def worker(self, preload):
        (script := self.folder / f"preload_{len(self.processes)}.py").write_text(preload)
        options = ["--no-nanny", "--nthreads=2", "--memory-limit=0", f"--preload={script}"]
        return self.run("-m", "distributed.cli.dask_worker", self.address, *LOOPBACK, *options)

    def build(self):
        command = ["guide", "build", self.reviews, "--db", "g.db", "--scheduler", self.address]
        return self.run("-c", IN_SMALL_BATCHES, *command, stderr=subprocess.PIPE, text=True)


@pytest.fixture
def cluster(write_csv, demo_rows, tmp_path, monkeypatch):
    monkeypatch.setenv("DASK_TEMPORARY_DIRECTORY", str(tmp_path))
    cluster = Cluster(write_csv(demo_rows))
    yield cluster
    for process in cluster.processes:
        process.kill()
        process.wait()


def test_the_database_is_the_same_as_a_local_one_although_a_worker_dies(cluster, demo_db, tmp_path):
    cluster.scheduler()
    build = cluster.build()
    assert cluster.worker(DIES_ON_ITS_FIRST_BATCH).wait(PATIENCE) == 9
    cluster.worker(HEALTHY)
    _, errors = build.communicate(timeout=PATIENCE)
    assert build.returncode == 0, errors
    assert dump(tmp_path / "g.db") == dump(demo_db)


def test_a_cluster_that_gives_up_leaves_no_file(cluster, tmp_path, monkeypatch):
    monkeypatch.setenv("DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES", "0")
    cluster.scheduler()
    cluster.worker(DIES_ON_ITS_FIRST_BATCH)
    build = cluster.build()
    _, errors = build.communicate(timeout=PATIENCE)
    assert (build.returncode, "workers kept dying" in errors, "Traceback" in errors) == (1, True, False)
    assert list(tmp_path.glob("g.db*")) == []


def test_a_scheduler_that_dies_is_reported_in_one_line(cluster, tmp_path):
    scheduler = cluster.scheduler()
    build = cluster.build()
    cluster.worker(DIES_ON_ITS_FIRST_BATCH).wait(PATIENCE)
    scheduler.kill()
    _, errors = build.communicate(timeout=PATIENCE)
    [line] = [line for line in errors.splitlines() if not line.startswith("Waiting for a worker")]
    assert (build.returncode, "its scheduler stopped" in line) == (1, True)
    assert list(tmp_path.glob("g.db*")) == []
