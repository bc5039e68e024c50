"""`rasa-ssa demo` as a user runs it, and a browser to use it with."""

import contextlib
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from rasa_ssa.project.processes import HOST, free_port
from tests.support.receivers import eventually

_QUIET_BROWSER = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-gpu",
]


class RunningDemo:
    def __init__(self, folder):
        self.folder, self.port, self.process = folder, free_port(), None
        self.url, self._log = f"http://{HOST}:{self.port}", folder / "output.txt"

    def start(self, *options):
        command = [sys.executable, "-m", "rasa_ssa", "demo", "--port", str(self.port), *options]
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                command, cwd=self.folder, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )
        eventually(lambda: "Ctrl-C" in self.output or self.process.poll() is not None, seconds=600)
        assert self.process.poll() is None, self.output

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        return self.process.wait(60)

    def kill(self):
        """`kill -9` for the command and the servers that it started."""
        for pid in [*self.servers(), self.process.pid]:
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        self.process.wait(60)

    def servers(self):
        listing = subprocess.run(["pgrep", "-P", str(self.process.pid)], capture_output=True, text=True)
        return [int(pid) for pid in listing.stdout.split()]

    @property
    def output(self):
        return self._log.read_text()

    @property
    def sign_in_link(self):
        return re.search(r"Desk: (\S+)", self.output)[1]


@contextlib.contextmanager
def chromium():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        pytest.skip("Chromium is not installed (apt-get install chromium)")
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=Path(path), args=_QUIET_BROWSER) as browser,
    ):
        yield browser
