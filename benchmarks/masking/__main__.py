"""Measure the masking on model-written messages, and its false alarms on real chats.

    python -m benchmarks.masking [--part dev|test] [--data FOLDER] [--errors]

A line of dev.txt or test.txt is a message, after "the previous turn >> " if it has one. Each {slot} is filled
in several times, with values from values.py. A piece counts as found only if all of it is masked.
"""

from __future__ import annotations

import argparse
import random
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks.masking import values
from rasa_ssa.dialogues.files import read_dialogues
from rasa_ssa.dialogues.masking import Finding, find

_FILLINGS = 10
_MAKERS = {
    "card": values.card,
    "iban": values.bank_account,
    "email": values.email,
    "phone": values.phone,
    "password": values.password,
    "order": values.order,
}
_SLOT = re.compile(rf"\{{({'|'.join(_MAKERS)})(?::(\w+)|=([^}}]+))?\}}")
_REAL = (
    "star",
    "ubuntu",
    "multidogo",
    "convabuse",
    "conture",
    "taskmaster",
    "crosswoz",
    "banking77",
    "clinc150",
)


def _messages(part: str) -> Iterator[tuple[str, str, str, list[Finding]]]:
    """Each message's language, the turn before it, its text, and the pieces in it."""
    chance, language = random.Random(0), ""
    for line in Path(__file__).with_name(f"{part}.txt").read_text("utf-8").splitlines():
        if line.startswith("# "):
            language = line[2:]
            continue
        previous, _, template = line.replace("\\n", "\n").rpartition(" >> ")
        for _ in range(_FILLINGS if _SLOT.search(template) else 1):
            text, pieces, position = "", [], 0
            for slot in _SLOT.finditer(template):
                text += template[position : slot.start()]
                value = slot[3] or _MAKERS[slot[1]](chance, *filter(None, [slot[2]]))
                pieces.append(Finding(len(text), len(text) + len(value), slot[1]))
                text, position = text + value, slot.end()
            yield language, previous, text + template[position:], pieces


def _written(part: str, *, show_errors: bool) -> None:
    counts: Counter[tuple[str, str]] = Counter()
    for language, previous, text, pieces in _messages(part):
        findings = find(text, previous)
        masked = {at for one in findings for at in range(one.start, one.end)}
        personal = {at for one in pieces if one.kind != "order" for at in range(one.start, one.end)}
        outcomes = [(one, "right" if personal & set(range(*one[:2])) else "false") for one in findings]
        for piece in pieces:
            span = set(range(*piece[:2]))
            if piece.kind == "order":
                outcomes.append((piece, "lost" if span & masked else "kept"))
            else:
                outcomes.append((piece, "found" if span <= masked else "missed"))
        for one, outcome in outcomes:
            counts.update((group, outcome) for group in (one.kind, language, "all"))
            if show_errors and outcome in ("false", "missed"):
                print(f"{outcome} {one.kind} {text[one.start : one.end]!r}: {previous} >> {text!r}")
    print("| | Pieces | Precision | Recall |\n|---|---|---|---|")
    for group in ("card", "iban", "email", "phone", "password", "English", "Chinese", "Ten others", "all"):
        right, false, found, missed = (counts[group, name] for name in ("right", "false", "found", "missed"))
        print(
            f"| {group} | {found + missed} | {right / (right + false):.3f} | {found / (found + missed):.3f} |"
        )
    print(f"Order numbers kept: {counts['all', 'kept']} of {counts['all', 'kept'] + counts['all', 'lost']}")


def _real(data: Path, *, show_errors: bool) -> None:
    """The sets have no labels for this, so read what is printed with --errors to tell right from wrong."""
    print("| Set | Turns | With something masked | Pieces |\n|---|---|---|---|")
    for name in _REAL:
        turns, touched, kinds = 0, 0, Counter[str]()
        for dialogue in read_dialogues([data / "dialogues" / "open" / f"{name}.train.jsonl.gz"]):
            for before, turn in zip((None, *dialogue.turns), dialogue.turns, strict=False):
                findings = find(turn.text, before.text if before and before.role != turn.role else "")
                turns, touched = turns + 1, touched + bool(findings)
                kinds.update(one.kind for one in findings)
                for start, end, kind in findings if show_errors else ():
                    print(f"{name} {kind}: {turn.text[:start][-45:]}«{turn.text[start:end]}»")
        print(f"| {name} | {turns:,} | {touched:,} | {dict(kinds)} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", choices=["dev", "test"], default="test")
    parser.add_argument("--data", type=Path, help="The folder of public data, to run on real chats instead.")
    parser.add_argument(
        "--errors", action="store_true", help="Print each mistake, or each piece in real chats."
    )
    options = parser.parse_args()
    if options.data:
        _real(options.data, show_errors=options.errors)
    else:
        _written(options.part, show_errors=options.errors)
