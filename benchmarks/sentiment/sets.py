"""The measure sets, from a data folder laid out as the model card describes."""

from __future__ import annotations

import json
import re
from pathlib import Path
from typing import Any

from rasa_ssa.dialogues import CUSTOMER, SERVER, Dialogue, Turn
from rasa_ssa.dialogues.files import read_dialogues

_MAIA_NEGATIVE = {"disappointment", "frustration", "anger"}
_MAIA_UNCLEAR = {"empathy", "confusion", "anxiety"}


def read_set(data: Path, name: str, part: str) -> list[Dialogue]:
    """One set. MAIA has no parts. The calm open sets have no dev part, so the end of train stands in."""
    folder = data / "dialogues"
    if name == "maia":
        return _maia(folder / "measure" / "maia")
    if paths := list(folder.glob(f"*/{name}.{part}.jsonl.gz")):
        return list(read_dialogues(paths))
    from recipes.model.sources import SOURCES

    used = {dialogue.id for source in SOURCES if source.name == name for dialogue in source.read(data)}
    rest = [one for one in read_dialogues([folder / "open" / f"{name}.train.jsonl.gz"]) if one.id not in used]
    return rest[::4]


def _maia(folder: Path) -> list[Dialogue]:
    emotions = (folder / "labels.txt").read_text(encoding="utf-8").split()
    chats = [chat for path in sorted(folder.glob("*.json")) for chat in json.loads(path.read_bytes())]
    return [
        Dialogue(chat["id"], tuple(_maia_turn(turn, emotions) for turn in chat["turns"])) for chat in chats
    ]


def _maia_turn(turn: dict[str, Any], emotions: list[str]) -> Turn:
    inbound = turn["floor"] == "inbound"
    text = re.sub(r"#\w+#", "X", " ".join(turn["text_mt" if inbound else "text_src"]))
    if not inbound:
        return Turn(SERVER, text)
    felt = {emotions[index] for index in turn["Emotion"] or ()}
    if felt & _MAIA_NEGATIVE:
        return Turn(CUSTOMER, text, "negative")
    if felt & _MAIA_UNCLEAR or not felt:
        return Turn(CUSTOMER, text)
    return Turn(CUSTOMER, text, "positive" if "happiness" in felt else "neutral")
