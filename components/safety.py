"""An escalation rule of this assistant's own. config.yml switches it on by its import path."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from rasa_ssa.escalation import Exchange, Rule

_HAPPENED = re.compile(r"\b(?:got|had|have|has|having|gave|caused|suffer\w+|ended up|down with)\b|了")
_DENIED_OR_FEARED = re.compile(
    r"\b(?:never|no|not|if|could|might|would|will|want|worried|afraid|risk|avoid|anyone|anybody)\b|n['’]t\b"
    r"|没|不|会|怕|如果"
)
_LONG_AGO = re.compile(
    r"\b(?:as an? (?:baby|child|kid|toddler|teen\w*)"
    r"|when (?:i|he|she|they) (?:was|were) (?:a|little|young|\d+)"
    r"|years? ago|last year|in the past|once|history of|in (?:19|20)\d\d)\b|小时候|以前|曾经|年前"
)
_LATELY = re.compile(
    r"\b(?:last (?:night|week)|yesterday|today|tonight|this morning|now|again)\b|[昨今][天晚]|现在"
)


@dataclass(frozen=True)
class IllAfterEating(Rule):
    """A report of illness needs a person, however calmly it is made. A fear or an old story does not."""

    reason = "illness"
    phrases: tuple[str, ...] = ("food poisoning", "allergic reaction", "食物中毒", "过敏反应")

    def check(self, exchanges: Sequence[Exchange]) -> str | None:
        for sentence in re.split(r"[.!?。！？\n]", exchanges[-1].turn.text.lower()):
            named = next((phrase for phrase in self.phrases if phrase in sentence), None)
            if not named or not _HAPPENED.search(sentence):
                continue
            lead_in = re.split(r"[,，;]| and | but ", sentence.partition(named)[0])[-1]
            is_history = _LONG_AGO.search(sentence) and not _LATELY.search(sentence)
            if not is_history and not _DENIED_OR_FEARED.search(lead_in):
                return f'The customer reports "{named}".'
        return None
