"""Finds what a customer is saying yes to.

The model takes almost any short answer for a request for a person when the reply before it mentions one, as
in "You can ask for an agent at any time. What is your order number?". Only a yes to the offer itself is.
"""

from __future__ import annotations

import re

from rasa_ssa.satisfaction.phrases import any_of

# Chinese, Japanese and Korean words have no edges to look for.
_LETTER = "[a-zà-ÿа-яё\u0621-\u064a]"
_YES, _OKAY = (
    re.compile(rf"(?<!{_LETTER})(?<!not )(?<!不)(?<!不需){any_of(kind)}(?!{_LETTER})", re.IGNORECASE)
    for kind in ("yes", "okay")
)
# A question that means nothing without the sentence before it: "Shall I?", "好吗？", "Would that help?"
_REFERS_BACK = re.compile(
    rf"^(?:{_LETTER}+(?: {_LETTER}+)?|\w{{1,3}})\W*$|\b{any_of('refers_back')}(?: \w+| for you)?\W*$",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"(?<=[.!?؟])\s+|(?<=[。！？])|\n")
_QUESTION = re.compile("[?？؟吗嗎]|か。")
_DRAWN_OUT = re.compile(r"(.)\1{2,}")


def agreed_to(message: str, reply: str) -> str | None:
    """The part of `reply` that `message` says yes to, or None if it is no yes."""
    message = _DRAWN_OUT.sub(r"\1", message).replace("’", "'")
    sentences = list(filter(None, _SENTENCE_END.split(reply)))
    questions = [number for number, sentence in enumerate(sentences) if _QUESTION.search(sentence)]
    if not questions:  # after a statement, "ok" only says that it was read
        return reply if _YES.search(message) else None
    if not (_YES.search(message) or _OKAY.search(message)):
        return None
    start = questions[-1]
    if _REFERS_BACK.search(sentences[start]):
        start = max(start - 1, 0)
    return " ".join(sentences[start:])
