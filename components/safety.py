"""An escalation rule of this assistant's own. config.yml switches it on by its import path."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from rasa_ssa.escalation import Exchange, Rule

_ABOUT_THEMSELVES = re.compile(
    r"\b(?:i|we|my \w+)(?: \w+)? (?:got|had|have|has|am having|is having)\b", re.IGNORECASE
)


@dataclass(frozen=True)
class IllAfterEating(Rule):
    """A report of illness needs a person, however calmly it is made."""

    reason = "illness"
    phrases: tuple[str, ...] = ("food poisoning", "allergic reaction")

    def check(self, exchanges: Sequence[Exchange]) -> str | None:
        text = exchanges[-1].turn.text.lower()
        named = next((phrase for phrase in self.phrases if phrase in text), None)
        return f'The customer reports "{named}".' if named and _ABOUT_THEMSELVES.search(text) else None
