"""How often the clue is the server turn that a grader named, in chats that the model did not train on."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from rasa_ssa.dialogues import SERVER
from rasa_ssa.satisfaction import Model, score_turns
from recipes.model.sources import is_held_out, read_open, read_written


def clue_rows(data: Path, model: Model) -> Iterator[Sequence[str]]:
    """A turn that the model does not find unhappy has no clue, so the last column leaves those out."""
    real = [*read_open(data, "star", "dev"), *filter(is_held_out, read_open(data, "ubuntu"))]
    yield "Chats", "The grader's cause", "Turns", "Clue right", "Right, where the model gave a clue"
    for name, chats in (
        ("real", real),
        ("model-written", list(filter(is_held_out, read_written("en-causes")))),
    ):
        results = defaultdict(list)
        for chat in chats:
            if not any(line.cause_known for line in chat.lines):
                continue
            latest = None
            for line, score in zip(chat.lines, score_turns(model, chat.dialogue().turns), strict=True):
                if line.role == SERVER:
                    latest = line
                elif score and line.cause_known and latest:
                    kind = (
                        "no server turn"
                        if not line.cause
                        else "the latest reply"
                        if line.cause is latest
                        else "an earlier one"
                    )
                    clue = None if score.clue is None else chat.lines[score.clue]
                    for key in (kind, "all"):
                        results[key].append((clue is line.cause, clue is not None))
        for kind, rows in sorted(results.items(), reverse=True):
            right, given = np.array(rows).T
            where_given = f"{right[given].mean():.0%}" if given.any() and kind != "no server turn" else ""
            yield name, kind, str(len(rows)), f"{right.mean():.0%}", where_given
