"""How far a language model's labels agree with people's, on the turns that have both."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from rasa_ssa.labelling.choosing import Choice


class Agreement(NamedTuple):
    label: str
    turns: int
    same: float
    """The share of the turns with the same label."""
    kappa: float | None
    """Cohen's kappa: 0 is chance, and 1 is full agreement. None if both gave every turn one same label."""


def agreements(choices: Sequence[Choice], labels: Sequence[Mapping[str, Any] | None]) -> list[Agreement]:
    """One for each of sentiment, anger and request that people have labelled on some of these turns."""
    turns = (choice.dialogue.turns[choice.position] for choice in choices)
    both = [
        (turn, new) for turn, new in zip(turns, labels, strict=True) if new and turn.is_labelled_by_a_person
    ]
    found = []
    for name in ("sentiment", "anger", "request"):
        if pairs := [
            (getattr(turn, name), new[name]) for turn, new in both if getattr(turn, name) is not None
        ]:
            people, model = (Counter(side) for side in zip(*pairs, strict=True))
            same = sum(one == other for one, other in pairs) / len(pairs)
            chance = sum(people[label] * model[label] for label in people) / len(pairs) ** 2
            found.append(
                Agreement(name, len(pairs), same, (same - chance) / (1 - chance) if chance < 1 else None)
            )
    return found
