"""Reads the open sets with their grades, the translations of them, and the written text."""

from __future__ import annotations

import gzip
import json
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from rasa_ssa.dialogues import CUSTOMER, SERVER
from rasa_ssa.dialogues.turns import satisfaction_of
from recipes.model.chats import Chat, Line, set_grade, set_label

FOLDER = Path(__file__).parent
_DEV_ONE_IN = 10
# Neighbouring Ubuntu threads can be one conversation seen from each side, so they are held out in blocks.
_UBUNTU_BLOCK = 50
# In these, a turn that nobody graded may well ask for a person.
_UNMARKED_REQUESTS = ("banking77",)


def read_open(data: Path, name: str, part: str = "train") -> list[Chat]:
    """An open set's chats, with the source's own labels where they mean what ours do, and our grades."""
    with gzip.open(data / "dialogues" / "open" / f"{name}.{part}.jsonl.gz", "rt", encoding="utf-8") as file:
        records = [json.loads(line) for line in file]
    chats = []
    for record in records:
        chat = Chat(record["id"], [Line(turn["role"], turn["text"]) for turn in record["turns"]])
        for line, turn in zip(chat.lines, record["turns"], strict=True):
            if "grade" in turn:
                set_grade(line, turn["grade"])
            tags = turn.get("tags", ())
            # Some with the second tag ask for a person, and some for the opening hours.
            if name not in _UNMARKED_REQUESTS and "contact_customer_service" not in tags:
                line.request = float("contact_human_agent" in tags)
        for mark in _marks().get(chat.id, ()):
            index, _, label = mark.partition(":")
            if index == "stars":
                chat.satisfaction = satisfaction_of(int(label))
            else:
                set_label(chat, int(index), label)
        if name in _OWN_GRADES and chat.id not in _marks():
            for line, turn in zip(chat.lines, record["turns"], strict=True):
                if grade := _OWN_GRADES[name].get(turn.get("sentiment")):
                    set_grade(line, grade)
        chats.append(chat)
    return chats


# DynaSent's sentences are about a business, so its negative is a customer's disappointment.
_OWN_GRADES = {"dynasent": {"negative": "6", "neutral": "1", "positive": "P"}}


def is_held_out(chat: Chat) -> bool:
    """Whether a chat of a training part is kept for choosing and calibrating instead."""
    source, _, number = chat.id.rpartition("-")
    if source == "ubuntu":
        return int(number) // _UBUNTU_BLOCK % _DEV_ONE_IN == 0
    if source.startswith("written/"):
        return zlib.crc32(chat.customers[-1].text.encode()) % _DEV_ONE_IN == 0
    return False


@cache
def _marks() -> dict[str, list[str]]:
    marks = defaultdict(list)
    for path in sorted(FOLDER.glob("grades/*.txt")):
        for chat, *labels in map(str.split, filter(None, path.read_text(encoding="utf-8").splitlines())):
            marks[chat] += labels
    return dict(marks)


def read_translations(originals: dict[str, Chat]) -> Iterator[Chat]:
    """Each translated excerpt, with the labels of the turns that it translates."""
    for path in sorted(FOLDER.glob("translations/*.txt")):
        for excerpt in ("\n" + path.read_text(encoding="utf-8")).split("\n# ")[1:]:
            name, *rows = filter(None, map(str.strip, excerpt.splitlines()))
            sources = [originals[name].lines[int(row.partition(" ")[0])] for row in rows]
            lines = {
                id(source): replace(source, text=row.partition(" ")[2])
                for source, row in zip(sources, rows, strict=True)
            }
            for line in lines.values():
                if line.cause is not None:
                    line.cause = lines.get(id(line.cause))
                    line.cause_known = line.cause is not None
            yield Chat(f"{path.stem}/{name}", list(lines.values()))


def read_written(pattern: str = "*") -> Iterator[Chat]:
    """The model-written items in the files that match, such as "zh-*"."""
    for path in sorted(FOLDER.glob(f"written/{pattern}.txt")):
        for number, item in enumerate(path.read_text(encoding="utf-8").strip().split("\n\n")):
            chat = Chat(f"written/{path.stem}-{number}")
            for head, _, text in (row.partition(" ") for row in item.strip().splitlines()):
                if head == "stars":
                    chat.satisfaction = satisfaction_of(int(text))
                    continue
                chat.lines.append(Line(SERVER if head == "S" else CUSTOMER, text))
                if head != "S":
                    set_label(chat, len(chat.lines) - 1, head.removeprefix("C"))
            yield chat
