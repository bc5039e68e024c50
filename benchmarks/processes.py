"""What a `rasa-ssa` command costs as a whole process."""

from __future__ import annotations

import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

_COMMAND = str(Path(sys.executable).with_name("rasa-ssa"))


class Cost(NamedTuple):
    """Start-up and workers included. `megabytes` is the peak of the largest process."""

    wall: float
    cpu: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.wall:.1f} s, {self.megabytes:.0f} MB"


def run(*arguments: object) -> Cost:
    command = [_COMMAND, *map(str, arguments)]
    start, before, peak = time.perf_counter(), os.times(), 0
    # Sampled, because the kernel's own peak for a child starts at its parent's size.
    with psutil.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, *(one.memory_info().rss for one in (process, *process.children())))
            time.sleep(0.005 + (time.perf_counter() - start) / 200)
    if process.returncode:
        raise RuntimeError(f"{command} failed")
    after = os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return Cost(time.perf_counter() - start, cpu, peak / 1e6)
