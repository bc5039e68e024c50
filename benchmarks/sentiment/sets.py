"""The measure sets, from a data folder laid out as the model card describes."""

from __future__ import annotations

import gzip
import json
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from rasa_ssa.dialogues import CUSTOMER, SERVER, Dialogue, Turn

_MAIA_NEGATIVE = {"disappointment", "frustration", "anger"}
_MAIA_UNCLEAR = {"empathy", "confusion", "anxiety"}
_MAIA_FILES = {"maia": "*", "maia-de": "de_*", "maia-pt": "pt_*"}
ANNOYED = "unsatisfied"
"""STAR's chats that were marked annoyed get this as their satisfaction."""


def read_set(data: Path, name: str, part: str, *, english: bool = False) -> list[Dialogue]:
    """One set. One that lacks the part gives its only other one. With `english`, it is the translation."""
    folder = data / "dialogues"
    if name in _MAIA_FILES:
        return _maia(folder / "measure" / "maia", _MAIA_FILES[name], english or name == "maia")
    paths = [path for one in (part, "dev", "test") for path in folder.glob(f"*/{name}.{one}.jsonl.gz")]
    with gzip.open(paths[0], "rt", encoding="utf-8") as file:
        return [_dialogue(json.loads(line), "english" if english else "text") for line in file]


def _dialogue(record: dict[str, Any], text: str) -> Dialogue:
    turns = (
        Turn(turn["role"], turn[text], turn.get("sentiment"), tuple(turn.get("tags", ())))
        for turn in record["turns"]
    )
    return Dialogue(record["id"], tuple(turns), ANNOYED if record.get("annoyed") else None)


def alone(chat: Dialogue) -> list[Dialogue]:
    """Each customer turn as a chat of its own, with no context at all."""
    return [replace(chat, turns=(turn,)) for turn in chat.customer_turns]


def _maia(folder: Path, pattern: str, english: bool) -> list[Dialogue]:
    emotions = (folder / "labels.txt").read_text(encoding="utf-8").split()
    chats = [
        chat for path in sorted(folder.glob(f"{pattern}.json")) for chat in json.loads(path.read_bytes())
    ]
    return [
        Dialogue(chat["id"], tuple(_maia_turn(turn, emotions, english) for turn in chat["turns"]))
        for chat in chats
    ]


def _maia_turn(turn: dict[str, Any], emotions: list[str], english: bool) -> Turn:
    inbound = turn["floor"] == "inbound"
    # Customers wrote their own language, and agents English.
    text = re.sub(r"#\w+#", "X", " ".join(turn["text_mt" if inbound == english else "text_src"]))
    if not inbound:
        return Turn(SERVER, text)
    felt = {emotions[index] for index in turn["Emotion"] or ()}
    if felt & _MAIA_NEGATIVE:
        return Turn(CUSTOMER, text, "negative")
    if felt & _MAIA_UNCLEAR or not felt:
        return Turn(CUSTOMER, text)
    return Turn(CUSTOMER, text, "positive" if "happiness" in felt else "neutral")
