"""Leaves out what surrounds the message in an e-mail: greeting, signature, footer and history."""

from __future__ import annotations

import re

from rasa_ssa.satisfaction.phrases import any_of

# "On Monday, Ada wrote:". It is a mail program's line only if it has a date or an address, or quotes follow.
_ATTRIBUTION = re.compile(rf"{any_of('wrote')}.{{0,120}}[:：]$", re.IGNORECASE)
_DATED = re.compile(r"\d{4}|\d:\d\d|@")
_FROM, _SUBJECT = (re.compile(rf"\**{any_of(kind)} ?[:：]", re.IGNORECASE) for kind in ("from", "subject"))
_HEADER_LINES = 7
_HISTORY = re.compile(rf"(?:-{{2,}} ?|begin ){any_of('original_message')}", re.IGNORECASE)

_GREETING = re.compile(
    rf"{any_of('greeting')}(?:,? [^\s,]+){{0,4}} ?[,:]|.{{0,20}}(?:様|御中|各位)", re.IGNORECASE
)
_FOOTER = re.compile(
    rf"--$|{any_of('sent_from')}.{{0,30}}{any_of('device')}.{{0,20}}$"
    rf"|\W{{0,3}}{any_of('legal_notice')} ?(?:[:：\]】]|$)"
    rf"|(?=.{{0,40}}{any_of('this_message')}).{{0,160}}{any_of('confidential')}"
    rf"|(?:\w+ ){{0,2}}{any_of('sign_off')}(?: \w+)?[,.，。،]?$",
    re.IGNORECASE,
)
# These also end a thought in the middle of a message, so they count only before a name.
_THANKS = re.compile(rf"(?:\w+ )?{any_of('thanks')}[,.!]?|\w+,|", re.IGNORECASE)
_POSTSCRIPT = re.compile(r"P\.? ?[SsD]\b|ps\b|追伸|추신|另外?[，：]|附言|ملاحظة")
_RULE = re.compile(r"[_=*━─-]{5,}")


def without_mail(lines: list[str]) -> list[str]:
    """`lines` are stripped, and the blank ones are among them."""
    lines = _without_history(lines)
    # Left in, "Dear Support Team" or "Customer Service Manager" would read like a request for a person.
    kept: list[str] = []
    is_footer = is_signature = False
    for number, line in enumerate(lines):
        is_signed = bool(kept) and _starts_signature(*lines[number : number + 3])
        is_footer = is_footer or bool(_FOOTER.match(line) or (line and is_signed))
        is_footer = is_footer and not _POSTSCRIPT.match(line)
        # After a mere blank line it may be a list of dishes, so it ends at the first sentence.
        is_signature = is_signed or (is_signature and _is_capitalised(line, 0, 8))
        is_greeting = not kept and _GREETING.fullmatch(line)
        if line and not (is_footer or is_signature or is_greeting or _RULE.fullmatch(line)):
            kept.append(line)
    return kept


def _without_history(lines: list[str]) -> list[str]:
    kept = []
    for number, line in enumerate(lines):
        following = list(filter(None, lines[number + 1 : number + 2 * _HEADER_LINES]))[: _HEADER_LINES - 1]
        if _is_quoted(line):
            continue
        if _ATTRIBUTION.search(line[-300:]):
            if not following or _is_quoted(following[0]):
                continue  # their answer may be below the quotation
            if _DATED.search(line):
                break
        if _HISTORY.match(line) or (_FROM.match(line) and any(map(_SUBJECT.match, following))):
            break
        kept.append(line)
    return kept


def _is_quoted(line: str) -> bool:
    return line.startswith(">") and not line.startswith((">:(", ">:-(", ">.<", ">_<"))


def _starts_signature(line: str, name: str = "", title: str = "") -> bool:
    """A blank line or a word of thanks, then a name such as "Sanne de Wit", and then a job title."""
    if not (_THANKS.fullmatch(line) and name[:1].isalpha()):
        return False
    name, *beside = re.split(r"[,|] | [-\u2013] ", name)
    return _is_capitalised(name, 1 if line else 2, 4) and _is_capitalised(" ".join(beside) or title, 1, 8)


def _is_capitalised(text: str, fewest: int, most: int) -> bool:
    words = re.findall(r"[^\W\d]+", text)
    if not fewest <= len(words) <= most or text.isupper() or text.endswith(("!", "?")):
        return False
    return all(word[0].isupper() or (at and len(word) <= 3) for at, word in enumerate(words))
