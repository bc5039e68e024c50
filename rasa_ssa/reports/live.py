"""Makes the desk's report without slowing the server that asks for it."""

from __future__ import annotations

import asyncio
import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

from rasa_ssa.common.errors import SsaError

PERIODS_IN_DAYS = (1, 7, 30, 90)
_FRESH_SECONDS = 15
_LONGEST_SECONDS = 60


class LiveReport:
    """Makes one report at a time, in a child process: a thread would take the GIL from the event loop."""

    def __init__(self) -> None:
        self._worker = ThreadPoolExecutor(1, "desk-report")
        self._made: dict[int, tuple[float, bytes]] = {}

    async def as_json(self, address: str, days: int) -> bytes:
        """The report on the last few days of a desk's database. Everyone who asks at once shares one.

        Raises:
            SsaError: It failed, or took too long.
        """
        return await asyncio.get_running_loop().run_in_executor(self._worker, self._fresh, address, days)

    def _fresh(self, address: str, days: int) -> bytes:
        if days not in self._made or time.monotonic() - self._made[days][0] > _FRESH_SECONDS:
            report = _make(address, days)
            self._made[days] = (time.monotonic(), report)
        return self._made[days][1]


def _make(address: str, days: int) -> bytes:
    # On standard input, since anyone on the machine can read a command line, and a URL may hold a password.
    command, order = [sys.executable, "-m", "rasa_ssa.reports.recorded"], json.dumps([address, days]).encode()
    try:
        child = subprocess.run(command, input=order, capture_output=True, timeout=_LONGEST_SECONDS)
    except subprocess.TimeoutExpired:
        raise SsaError(
            "The report took too long. Choose a shorter period, or run `rasa-ssa report`."
        ) from None
    if child.returncode:
        cause = child.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise SsaError(f"The report could not be made. {cause}")
    return child.stdout
