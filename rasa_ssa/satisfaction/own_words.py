"""What a customer has just written, without markup, quoted e-mails and footers."""

from __future__ import annotations

import re

from rasa_ssa.satisfaction.phrases import any_of
from rasa_ssa.tables.cells import without_html

# The patterns need no more of a huge message than its start and its end.
_SEARCHED_CHARACTERS = 10_000

_HIDDEN_HTML = re.compile(r"<(/?)(?:blockquote|style|script|head)\b[^<>]*>", re.IGNORECASE)
_LINK = re.compile(r"!?\[([^\[\]\n]*)\]\([^()\s]*\)")
_EMPHASIS = re.compile(r"(?<![\w*])\*\*(?=\w)([^*\n]+)\*\*(?![\w*])")

# "On Monday, Ada wrote:". It is a mail program's line only if it has a date or an address, or quotes follow.
_ATTRIBUTION = re.compile(rf"{any_of('wrote')}.{{0,120}}[:：]$", re.IGNORECASE)
_DATED = re.compile(r"\d{4}|\d:\d\d|@")
_FROM, _SUBJECT = (re.compile(rf"\**{any_of(kind)} ?[:：]", re.IGNORECASE) for kind in ("from", "subject"))
_HEADER_LINES = 7
_FOOTER = re.compile(
    rf"-{{2,}} ?{any_of('original_message')}.*"
    rf"|{any_of('sent_from')}.{{0,30}}{any_of('device')}.{{0,20}}"
    r"|(?:confidentiality notice|disclaimer):.*"
    r"|(?:this|the information in this) (?:e-?mail|message)\b.{0,80}"
    r"\b(?:confidential|intended (?:only|solely)).*",
    re.IGNORECASE,
)


def own_words(text: str) -> str:
    """A message that is nothing but a quotation is kept whole, since "> this is useless" may be their own."""
    if len(text) > 2 * _SEARCHED_CHARACTERS:
        text = f"{text[:_SEARCHED_CHARACTERS]} {text[-_SEARCHED_CHARACTERS:]}"
    if "<" in text or "&" in text:
        text = without_html(_outside_quotations(text)).strip() or without_html(text)
    if "](" in text or "**" in text:
        text = _EMPHASIS.sub(r"\1", _LINK.sub(r"\1", text))
    text = text.strip()
    if "\n" in text:
        return _without_history([line.strip() for line in text.splitlines() if line.strip()]) or text
    return text


def _outside_quotations(html: str) -> str:
    parts, depth, start = [], 0, 0
    for tag in _HIDDEN_HTML.finditer(html):
        if not depth:
            parts.append(html[start : tag.start()])
        depth, start = max(depth - 1, 0) if tag[1] else depth + 1, tag.end()
    return "\n".join(parts if depth else [*parts, html[start:]])


def _without_history(lines: list[str]) -> str:
    kept = []
    for number, line in enumerate(lines):
        following = lines[number + 1 : number + _HEADER_LINES]
        if _is_quoted(line):
            continue
        if _ATTRIBUTION.search(line[-300:]):
            if not following or _is_quoted(following[0]):
                continue  # their answer may be below the quotation
            if _DATED.search(line):
                break
        is_header = _FROM.match(line) and any(map(_SUBJECT.match, following))
        if is_header or line == "--" or _FOOTER.fullmatch(line):
            break
        kept.append(line)
    return "\n".join(kept)


def _is_quoted(line: str) -> bool:
    return line.startswith(">") and not line.startswith((">:(", ">:-(", ">.<", ">_<"))
