"""Reads the model-written corpus in this folder. README.md gives its format."""

from __future__ import annotations

import re
import zlib
from collections.abc import Iterator
from pathlib import Path

from rasa_ssa.dialogues import CUSTOMER, SERVER, Dialogue, Turn
from rasa_ssa.dialogues.turns import satisfaction_of

FOLDER = Path(__file__).parent
ANGER, REQUEST, PROBLEM = "anger", "request", "problem"

_DEV_ONE_IN = 10
_TURN = re.compile(r"(?:S|C(?P<label>--|[-0+])(?P<request>H)?(?P<problem>P)?) (?P<text>.+)")
_SENTIMENTS = {"--": "negative", "-": "negative", "0": "neutral", "+": "positive"}


def read_corpus(part: str, pattern: str = "*/*") -> list[Dialogue]:
    """The `train` or `dev` part of the files that match `pattern`, such as "dialogues/zh-*".

    A dialogue's id is its file's name and its line. Turns are tagged with `ANGER`, `REQUEST`, `PROBLEM`.
    """
    return [
        dialogue
        for path in sorted(FOLDER.glob(f"{pattern}.txt"))
        for key, dialogue in _read_file(path)
        if (zlib.crc32(key.encode()) % _DEV_ONE_IN == 0) == (part == "dev")
    ]


def _read_file(path: Path) -> Iterator[tuple[str, Dialogue]]:
    """Each dialogue, with the key that decides its side of the split."""
    rated = path.parent.name == "dialogues"
    items: list[tuple[int, str, list[Turn]]] = []
    for number, line in enumerate(map(str.strip, path.read_text(encoding="utf-8").splitlines()), 1):
        if line.startswith("#"):
            items.append((number, line, []))
        elif line:
            turn = _turn(line, f"{path}, line {number}")
            if not rated and (not items or (items[-1][2] and items[-1][2][-1].role == CUSTOMER)):
                items.append((number, "", []))
            items[-1][2].append(turn)
    for number, heading, turns in items:
        if turns:
            stars = re.match(r"# ([1-5]) ", heading) if rated else None
            pair = re.search(r"pair=\S+", heading) if rated else None
            satisfaction = satisfaction_of(int(stars[1])) if stars else None
            key = pair[0] if pair else " ".join(turn.text for turn in turns if turn.role == CUSTOMER)
            yield key, Dialogue(f"{path.stem}:{number}", tuple(turns), satisfaction)


def _turn(line: str, place: str) -> Turn:
    match = _TURN.fullmatch(line)
    if not match:
        raise ValueError(f"{place}: not a turn: {line!r}")
    if not match["label"]:
        return Turn(SERVER, match["text"])
    tags = [ANGER] * (match["label"] == "--") + [REQUEST] * bool(match["request"])
    tags += [PROBLEM] * bool(match["problem"])
    return Turn(CUSTOMER, match["text"], _SENTIMENTS[match["label"]], tuple(tags))
