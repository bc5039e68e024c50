"""Masks personal data in what people type: see docs/masking.md.

Each piece becomes the name of its kind, such as `[card]`. The time taken is linear in the text's length.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import NamedTuple

from rasa_ssa.dialogues.masking.numbers import cards, ibans, phones
from rasa_ssa.dialogues.masking.passwords import passwords
from rasa_ssa.dialogues.masking.words import HIDDEN, SPACED_LETTER, Span
from rasa_ssa.dialogues.turns import Dialogue

__all__ = ["Finding", "find", "mask", "mask_dialogue", "mask_secrets", "secrets_in"]

_NAME_CHARACTER = rf"(?:{SPACED_LETTER}|[\d_.%+'-])"
_DOMAIN_PART = rf"(?:{SPACED_LETTER}|[\d-]){{1,63}}"
_AT = r"(?: ?[(\[]at[)\]] ?| ?[@＠] | ?＠|@|%40|#(?=(?:qq|163|126|sina)\.c))"
_PROVIDER = r"(?:gmail|hotmail|yahoo|outlook|icloud|qq)"
_DOT = r"(?:[.．]| dot | ?[(\[]dot[)\]] ?)"
_EMAIL = re.compile(
    rf"(?<!{_NAME_CHARACTER})'?(?P<address>{_NAME_CHARACTER}{{1,64}}(?: dot \w{{1,30}}){{0,3}}"
    # A bare "at" is mostly an ordinary word, as in "look at example.com".
    rf"(?:(?:{_AT}| at (?=[\w-]{{1,63}} dot |{_PROVIDER}\.)| @(?={_PROVIDER}\.))"
    rf"(?:{_DOMAIN_PART}{_DOT}){{1,6}}{SPACED_LETTER}{{2,24}}"
    # With a well-known provider, a mistyped or missing ending hides nothing.
    rf"|@{_PROVIDER}(?:[., ]{{0,2}}com)?\b))",
    re.IGNORECASE,
)
_MAY_HAVE_EMAIL = re.compile(r"[@＠#]|%40|[ (\[](?:at|AT)[ )\]]")
# Text that is copied from a page or a phone's contacts carries these between its digits.
_INVISIBLE = re.compile("[\u200b-\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")


class Finding(NamedTuple):
    """A piece of personal data: `text[start:end]` is a card, iban, password, email or phone."""

    start: int
    end: int
    kind: str

    @property
    def replacement(self) -> str:
        return f"[{self.kind}]"


def _emails(text: str, previous: str) -> Iterator[Span]:
    if _MAY_HAVE_EMAIL.search(text):
        yield from (match.span("address") for match in _EMAIL.finditer(text))


# In this order, because an IBAN's digits can pass for a card number, and a password for a phone number.
_FINDERS = {"iban": ibans, "card": cards, "password": passwords, "email": _emails, "phone": phones}
_SECRETS = ("card", "password")


def find(text: str, previous: str = "", kinds: Collection[str] = tuple(_FINDERS)) -> list[Finding]:
    """The personal data of some kinds in a text, from left to right."""
    findings: list[Finding] = []
    text = _INVISIBLE.sub(" ", text)
    for kind, finder in _FINDERS.items():
        if (kind in kinds or kind == "iban") and (spans := list(finder(text, previous))):
            found = [Finding(start, end, kind) for start, end in spans]
            text = _replaced(text, [(one, HIDDEN * (one.end - one.start)) for one in found])
            findings += found
    return sorted(one for one in findings if one.kind in kinds)


def secrets_in(text: str, previous: str = "") -> list[Finding]:
    """The card numbers and passwords in a text."""
    return find(text, previous, _SECRETS)


def _replaced(text: str, replacements: list[tuple[Finding, str]]) -> str:
    pieces: list[str] = []
    position = 0
    for finding, replacement in replacements:
        pieces += text[position : finding.start], replacement
        position = finding.end
    return "".join(pieces) + text[position:]


def _masked(text: str, findings: list[Finding]) -> str:
    return _replaced(text, [(one, one.replacement) for one in findings])


def mask(text: str, previous: str = "") -> str:
    """Mask card numbers, IBANs, e-mail addresses, phone numbers and stated passwords. Order numbers stay.

    Args:
        text: One message.
        previous: The message that it answers. After "What is your password?", a lone word is a password;
            after "What is your order number?", a lone number is no phone number.
    """
    return _masked(text, find(text, previous))


def mask_secrets(text: str, previous: str = "") -> str:
    """Mask only card numbers and passwords, which not even an agent should see. Arguments as for `mask`."""
    return _masked(text, secrets_in(text, previous))


def mask_dialogue(dialogue: Dialogue) -> Dialogue:
    """Mask every turn, as an answer to the other side's latest message. The chat's id stays as it is."""
    turns, asked = [], ""
    for before, turn in zip((None, *dialogue.turns), dialogue.turns, strict=False):
        if before and before.role != turn.role:
            asked = before.text
        turns.append(replace(turn, text=mask(turn.text, asked)))
    return replace(dialogue, turns=tuple(turns))
