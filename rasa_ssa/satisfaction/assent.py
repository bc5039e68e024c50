"""Finds what a customer's "yes", or their number from a menu, stands for.

The model takes almost any short answer for a request for a person when the reply before it mentions one, as
in "You can ask for an agent at any time. What is your order number?". Only a yes to the offer itself is.
"""

from __future__ import annotations

import re
import unicodedata

from rasa_ssa.satisfaction.phrases import any_of

# Chinese, Japanese and Korean words have no edges to look for.
_LETTER = "[a-zà-ÿа-яё\u0621-\u064a]"
_YES, _OKAY, _NO, _FILLER = (
    re.compile(rf"(?<!{_LETTER})(?<!not )(?<!不)(?<!不需){any_of(kind)}(?!{_LETTER})", re.IGNORECASE)
    for kind in ("yes", "okay", "no", "filler")
)
# A question that means nothing without the sentence before it: "Shall I?", "好吗？", "Would that help?"
_REFERS_BACK = re.compile(
    rf"^(?:{_LETTER}+(?: {_LETTER}+)?|\w{{1,3}})\W*$|\b{any_of('refers_back')}(?: \w+| for you)?\W*$",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"(?<=[.!?؟])\s+|(?<=[。！？])|\n")
_QUESTION = re.compile("[?？؟吗嗎]|か。")
_DRAWN_OUT = re.compile(r"(.)\1{2,}")

_KEYCAP = "\ufe0f?\u20e3"
_CHOICE = re.compile(rf"\W*(?:{any_of('option')} ?)?(\d)\W*(?:{any_of('please')}\W*)?", re.IGNORECASE)
# "2) Returns", "2 for returns" or "press 2", but not "2 people".
_NUMBER = r"(?<![\d.,:/])\d(?![.,:/]?\d)"
_OPTION_STARTS = re.compile(
    rf"({_NUMBER})(?:{_KEYCAP}| ?[-\u2013\u2014).:\]=、번]| {any_of('for')}\b)(?!\s*$)", re.IGNORECASE
)
_OPTION_ENDS = re.compile(rf"{any_of('press')} ?\W?({_NUMBER})", re.IGNORECASE)
_OPTION_EDGE = re.compile(rf"[\n;,.!?|。、]| {any_of('or')}\b|{any_of('press')}\W*$", re.IGNORECASE)


def agreed_to(message: str, reply: str) -> str | None:
    """The part of `reply` that `message` says yes to, or None if it is no yes."""
    message = _plain(message)
    if _NO.match(message) or not (_YES.search(message) or _OKAY.search(message)):
        return None
    sentences = list(filter(None, _SENTENCE_END.split(reply)))
    questions = [number for number, sentence in enumerate(sentences) if _QUESTION.search(sentence)]
    if not questions:  # after a statement, "ok" only says that it was read
        return reply if _YES.search(message) else None
    start = questions[-1]
    if _REFERS_BACK.search(sentences[start]):
        start = max(start - 1, 0)
    return " ".join(sentences[start:])


def is_only_yes(message: str) -> bool:
    """Whether a message that agrees to something says nothing else, and asks nothing."""
    rest = _FILLER.sub("", _OKAY.sub("", _YES.sub("", _plain(message))))
    return not re.search(r"[\w?？؟]", rest)


def chosen_option(message: str, reply: str) -> str | None:
    """The words of the option in a numbered menu, if the message is nothing but its number."""
    if not (choice := _CHOICE.fullmatch(unicodedata.normalize("NFKC", message[:40]))):
        return None
    reply = unicodedata.normalize("NFKC", reply)
    _, *numbered = _OPTION_STARTS.split(reply)
    options = [(number, _OPTION_EDGE.split(words)[0]) for number, words in _pairs(numbered)]
    options += [
        (number, _OPTION_EDGE.split(words.rstrip(" ,"))[-1])
        for words, number in _pairs(_OPTION_ENDS.split(reply))
    ]
    chosen = (words.strip() for number, words in options if int(number) == int(choice[1]))
    return next(filter(None, chosen), None)


def _pairs(parts: list[str]) -> list[tuple[str, str]]:
    return list(zip(parts[::2], parts[1::2], strict=False))


def _plain(message: str) -> str:
    return _DRAWN_OUT.sub(r"\1", message).replace("’", "'")
