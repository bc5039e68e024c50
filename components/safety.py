"""An escalation rule of this assistant's own. config.yml switches it on by its import path."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from rasa_ssa.escalation import Exchange, Rule

_HAPPENED = re.compile(r"\b(?:got|had|have|has|having|gave|caused|suffer\w+|ended up|down with)\b|了")
# These need no name for the illness. Being sick counts only with a meal to blame.
_SYMPTOMS = re.compile(
    r"\b(?:can['’]?t|cannot|struggling to) breathe\b(?! (?:in|with)\b)|\banaphyla\w+ shock"
    r"|\b(?:throat|lips|tongue|face)(?: \w+){0,2} (?:swelling|swelled|swollen|closing)"
    r"|\bmade (?:me|us|him|her|my \w+)(?: \w+)? (?:ill|vomit|throw up|sick(?! (?:of|how|that|to)\b))"
    r"|\b(?:(?:got|was|were|been|fell|felt|am|are|is)(?: \w+)? (?:sick|ill)"
    r"|thr[eo]w(?:ing)? up|vomit\w*|diarrh\w+)\b"
    r"(?=.*\b(?:after|since) (?:\w+ ){0,2}(?:eating|ate|dinner|lunch|meal|dining|food)\b)"
    r"|拉肚子|上吐下泻|呕吐|腹泻|呼吸困难"
)
_DENIED_OR_FEARED = re.compile(
    r"\b(?:never|no|not|if|could|might|would|will|want|worried|afraid|risk|avoid|anyone|anybody|nobody)\b"
    r"|n['’]t\b|没|不|会|怕|如果"
)
_HEARSAY = re.compile(
    r"\b(?:read|heard|reviews? (?:says?|said|mentions?)|someone|somebody|people)\b"
    r"(?!.*\b(?:my|our|us)\b)|听说|有人"
)
# "I have an allergic reaction to shellfish" tells of an allergy.
_HABIT = re.compile(r"(?<!did )\b(?:have|has|gets?) an? (?:\w+ )?allergic reaction (?:to|when|if)\b")
_ELSEWHERE = re.compile(r"\b(?:at (?:school|nursery)|on holiday|on vacation|abroad)\b")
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
        named = self.reported_in(exchanges[-1].turn.text)
        return named and f'The customer reports "{named}".'

    def reported_in(self, text: str) -> str | None:
        """The words with which a text reports an illness."""
        for sentence in re.split(r"[.!?。！？\n]", text.lower()):
            if not (named := self._illness_in(sentence)):
                continue
            before = sentence.partition(named)[0]
            lead_in = re.split(r"[,，;]| and | but ", before)[-1]
            is_history = _LONG_AGO.search(sentence) or _HABIT.search(sentence) or _ELSEWHERE.search(sentence)
            if is_history and not _LATELY.search(sentence):
                continue
            if not _DENIED_OR_FEARED.search(lead_in) and not _HEARSAY.search(before):
                return named
        return None

    def _illness_in(self, sentence: str) -> str | None:
        if _HAPPENED.search(sentence) and (named := [one for one in self.phrases if one in sentence]):
            return named[0]
        symptom = _SYMPTOMS.search(sentence)
        return symptom[0] if symptom else None
