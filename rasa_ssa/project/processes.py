"""Runs Rasa's own commands: on loopback, without telemetry, and never outliving their parent."""

from __future__ import annotations

import importlib.util
import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path

from rasa_ssa.common.errors import SsaError

HOST = "127.0.0.1"

_ENVIRONMENT = {
    "RASA_TELEMETRY_ENABLED": "false",
    "SANIC_HOST": HOST,  # the action server has no flag for it
    "TF_CPP_MIN_LOG_LEVEL": "3",
    "SQLALCHEMY_SILENCE_UBER_WARNING": "1",
    "PYTHONWARNINGS": "ignore::DeprecationWarning",
}
_START_SECONDS = 300
_STOP_SECONDS = 8
_LOG_LINES = 15


def require_rasa() -> None:
    if importlib.util.find_spec("rasa") is None:
        raise SsaError(
            "This needs Rasa, which runs on Python 3.10 only. "
            "Install rasa-ssa there: `uv venv --python 3.10 && uv pip install <the rasa-ssa wheel or clone>`."
        )


def free_port(wanted: int = 0) -> int:
    """`wanted` if nothing listens there, or for 0 any free port."""
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind((HOST, wanted))
        except OSError as error:
            raise SsaError(
                f"Cannot listen on port {wanted}: {error.strerror}. Choose another with --port."
            ) from error
        return int(probe.getsockname()[1])


class Process:
    """A running `python -m ...` command, with its output in a log file."""

    def __init__(self, name: str, popen: subprocess.Popen[bytes], log: Path) -> None:
        self.name, self.popen, self.log = name, popen, log

    def wait_until_done(self) -> None:
        if self.popen.wait() != 0:
            raise self._failure("failed")

    def wait_until_serving(self, port: int) -> None:
        deadline = time.monotonic() + _START_SECONDS
        while not _answers(port):
            self.check_running()
            if time.monotonic() > deadline:
                raise self._failure(f"did not answer within {_START_SECONDS} seconds")
            time.sleep(0.2)

    def check_running(self) -> None:
        if self.popen.poll() is not None:
            raise self._failure("stopped")

    def _failure(self, what: str) -> SsaError:
        tail = self.log.read_text(encoding="utf-8", errors="replace").splitlines()[-_LOG_LINES:]
        return SsaError("\n".join([f"{self.name} {what}. The end of {self.log}:", *tail]))


@contextmanager
def started(
    name: str, arguments: Sequence[str], folder: Path, log: Path, environment: Mapping[str, str] | None = None
) -> Iterator[Process]:
    """Run `python -m *arguments` in `folder` for as long as the block lasts."""
    with log.open("wb") as output:
        popen = subprocess.Popen(
            [sys.executable, "-m", "rasa_ssa.project.tether", *arguments],
            cwd=folder,
            env={**os.environ, **_ENVIRONMENT, **(environment or {})},
            stdin=subprocess.PIPE,  # the tether
            stdout=output,
            stderr=subprocess.STDOUT,
            start_new_session=True,  # Ctrl-C reaches the parent alone, which stops these in order
        )
    with popen:
        try:
            yield Process(name, popen, log)
        finally:
            popen.terminate()
            try:
                popen.wait(_STOP_SECONDS)
            except (subprocess.TimeoutExpired, KeyboardInterrupt):
                popen.kill()


def _answers(port: int) -> bool:
    # Not urllib, which would send this through a proxy named in the environment.
    connection = HTTPConnection(HOST, port, timeout=2)
    try:
        connection.request("GET", "/health")
        connection.getresponse()
    except OSError:
        return False
    finally:
        connection.close()
    return True
