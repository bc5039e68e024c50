"""`guide build --scheduler`, on a Dask cluster on loopback."""

import logging
import sqlite3
import time
from contextlib import closing

import pytest

from rasa_ssa.guide import mine

distributed = pytest.importorskip("distributed")
dask = pytest.importorskip("dask")
psutil = pytest.importorskip("psutil")


def dump(path):
    with closing(sqlite3.connect(path)) as db:
        return list(db.iterdump())


def local_cluster(**options):
    return distributed.LocalCluster(
        n_workers=1,
        threads_per_worker=2,
        host="127.0.0.1",
        protocol="tcp://",
        scheduler_port=0,
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        silence_logs=logging.CRITICAL,
        **options,
    )


@pytest.fixture
def build_on(run_guide, demo_rows, write_csv, tmp_path, monkeypatch):
    """Build the demo's guide in small batches, calling `meanwhile` once a worker has one of them."""
    batches = mine._batches
    monkeypatch.setattr(mine, "BATCH_CHARACTERS", 2000)

    def build(cluster, meanwhile=None):
        def interrupted(items):
            for number, batch in enumerate(batches(items)):
                if number == 3 and meanwhile:
                    deadline = time.monotonic() + 30
                    while not any(worker.processing for worker in list(cluster.scheduler.workers.values())):
                        assert time.monotonic() < deadline
                        time.sleep(0.01)
                    meanwhile()
                yield batch

        monkeypatch.setattr(mine, "_batches", interrupted)
        file, address = write_csv(demo_rows), cluster.scheduler_address
        return run_guide("build", file, "--db", tmp_path / "g.db", "--scheduler", address)

    return build


def test_a_cluster_gives_the_same_database(build_on, demo_db, tmp_path):
    with local_cluster(processes=False) as cluster:
        result = build_on(cluster)
        assert cluster.workers[0].state.executed_count > 3
    assert result.exit_code == 0, result.output
    assert dump(tmp_path / "g.db") == dump(demo_db)


def test_it_is_the_same_when_a_worker_is_killed(build_on, demo_db, tmp_path):
    # spaCy would import torch, for nothing.
    with local_cluster(processes=True, preload="import sys; sys.modules['torch'] = None") as cluster:
        nanny = cluster.workers[0]
        first = nanny.pid
        result = build_on(cluster, lambda: psutil.Process(first).kill())
        assert nanny.pid != first
    assert result.exit_code == 0, result.output
    assert dump(tmp_path / "g.db") == dump(demo_db)


def test_a_cluster_that_gives_up_leaves_no_file(build_on, tmp_path):
    with (
        dask.config.set({"distributed.scheduler.allowed-failures": 0}),
        local_cluster(processes=True) as cluster,
    ):
        result = build_on(cluster, lambda: psutil.Process(cluster.workers[0].pid).kill())
    assert (result.exit_code, "workers kept dying" in result.output) == (1, True)
    assert list(tmp_path.glob("g.db*")) == []
