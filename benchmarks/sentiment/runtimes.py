"""How far two installations' scores differ: `python -m benchmarks.sentiment.runtimes CHATS PYTHON PYTHON`."""

from __future__ import annotations

import json
import subprocess
import sys
from typing import Any


def _scored_turns(python: str, chats: str) -> list[list[dict[str, Any]]]:
    command = [python, "-m", "rasa_ssa", "score", "--json", chats]
    lines = subprocess.run(command, capture_output=True, check=True).stdout.splitlines()
    return [[turn for turn in json.loads(line)["turns"] if "sentiment" in turn] for line in lines]


def _numbers(turn: dict[str, Any]) -> list[float]:
    return [*turn["sentiment"].values(), *turn["satisfaction"].values(), turn["anger"], turn["request"]]


source, *pythons = sys.argv[1:]
pairs = [
    list(zip(*chat, strict=True))
    for chat in zip(*(_scored_turns(one, source) for one in pythons), strict=True)
]
gaps = [
    max(abs(one - other) for one, other in zip(*map(_numbers, turns), strict=True))
    for chat in pairs
    for turns in chat
]
differing = sum(any(one["escalation"] != other["escalation"] for one, other in chat) for chat in pairs)
over = sum(gap > 0.02 for gap in gaps)
print(f"{len(gaps)} turns: the largest difference is {max(gaps):.3f}, and {over} are over 0.02.")
print(f"{differing} of {len(pairs)} chats escalate differently.")
