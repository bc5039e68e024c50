"""Where the command line mines: on local processes, or on a Dask cluster."""

from __future__ import annotations

import gc
import logging
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor, ProcessPoolExecutor
from contextlib import contextmanager

from rasa_ssa.common.errors import SsaError
from rasa_ssa.guide.mining.parse import find_model

logger = logging.getLogger(__name__)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    # spaCy would import torch if it is installed: 3 s and 460 MB a worker, for nothing.
    sys.modules.setdefault("torch", None)  # type: ignore[arg-type]
    # A parse is many small objects, so by default the garbage collector would run every few sentences.
    gc.set_threshold(50_000, 20, 100)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


@contextmanager
def local_pool(workers: int) -> Iterator[Executor]:
    """Worker processes of one thread each, started as they are needed."""
    find_model()  # fetched once, here, and not by every worker
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ.setdefault(name, "1")
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start_worker) as pool:
        yield pool


@contextmanager
def dask_cluster(address: str) -> Iterator[Executor]:
    """The workers of a running Dask scheduler. Each needs this package installed."""
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise SsaError(
            '--scheduler needs Dask. Install it with `uv pip install "dask[distributed]"`.'
        ) from error
    try:
        client = Client(address, timeout=10)
    except (OSError, ValueError) as error:
        raise SsaError(f"No Dask scheduler answers at {address}: {error}") from error
    if not client.nthreads():  # not an error: an adaptive cluster starts them when work arrives
        logger.warning("Waiting for a worker to join %s.", address)
    logging.disable()  # Dask's tracebacks would bury our message, and it logs them under any module's name
    try:
        yield client.get_executor(pure=False)
    except Exception as error:
        if client.status == "running" and not isinstance(error, KilledWorker | CancelledError):
            raise
        raise SsaError(
            f"The Dask cluster at {address} gave up: its scheduler stopped, or its workers kept dying. "
            "See their logs, check that each has rasa-ssa and 1 GB a worker, and run this again."
        ) from error
    finally:
        client.close()
        logging.disable(logging.NOTSET)
