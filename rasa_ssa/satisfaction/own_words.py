"""What a customer has just written, without markup, pasted logs, quoted e-mails and footers."""

from __future__ import annotations

import re

from rasa_ssa.satisfaction.mail import without_mail
from rasa_ssa.tables.cells import without_html

# The patterns need no more of a huge message than its start and its end.
_SEARCHED_CHARACTERS = 10_000

_HIDDEN_HTML = re.compile(r"<(/?)(?:blockquote|style|script|head)\b[^<>]*>", re.IGNORECASE)
_LINK = re.compile(r"!?\[([^\[\]\n]*)\]\([^()\s]*\)")
_EMPHASIS = re.compile(r"(?<![\w*])(\*\*?)(?=\w)([^*\n]+)\1(?![\w*])")
# Slack's mentions and links: <@U024BE7LH>, <!here>, <https://example.com|its label>
_SLACK = re.compile(r"<(?:[@#!]\w|https?:)[^<>|\s]*(?:\|([^<>]*))?>")

_CLOCK = r"\d\d:\d\d:\d\d"
_LEVEL = r"(?:TRACE|DEBUG|INFO|WARN(?:ING)?|ERR(?:OR)?|SEVERE|CRIT(?:ICAL)?|FATAL)"
_PROGRAM_OUTPUT = re.compile(
    rf"\[?(?:\w{{3}} +\d+ |[\d/.-]+[T ])?{_CLOCK}.{{0,60}}(?:\b{_LEVEL}\b|\[(?i:{_LEVEL})\]|\w\[\d+\]:)"
    rf"|\[(?i:{_LEVEL})\]|npm (?:ERR|WARN)"
    r"|(?:Caused by: |Uncaught |Exception in thread .{1,40} )?[\w.$]+(?:Error|Exception)(?::|$)"
    r'|Traceback \(|File ".*", line \d|at (?:\S+\.\S+ ?\(.*\)|.*\.\w+:(?:line )?[\d:]+\)?$)|\.{3} \d+ more'
)


def own_words(text: str) -> str:
    """A message that is nothing but a quotation is kept whole, since "> this is useless" may be their own."""
    if len(text) > 2 * _SEARCHED_CHARACTERS:
        text = f"{text[:_SEARCHED_CHARACTERS]} {text[-_SEARCHED_CHARACTERS:]}"
    if "<" in text or "&" in text:
        text = _SLACK.sub(r"\1", text)
        text = without_html(_outside_quotations(text)).strip() or without_html(text)
    if "](" in text or "*" in text:
        text = _EMPHASIS.sub(r"\2", _LINK.sub(r"\1", text))
    text = text.strip()
    if "\n" not in text:
        return text
    lines = _without_program_output(text)
    return "\n".join(without_mail(lines)) or "\n".join(filter(None, lines))


def _outside_quotations(html: str) -> str:
    parts, depth, start = [], 0, 0
    for tag in _HIDDEN_HTML.finditer(html):
        if not depth:
            parts.append(html[start : tag.start()])
        depth, start = max(depth - 1, 0) if tag[1] else depth + 1, tag.end()
    return "\n".join(parts if depth else [*parts, html[start:]])


def _without_program_output(text: str) -> list[str]:
    """The other lines, stripped. A log's "FATAL: giving up" is not the customer's mood."""
    kept, is_output = [], False
    for line in re.sub("```.*?```", "", text, flags=re.DOTALL).splitlines():
        is_continued = is_output and line[:1].isspace()
        is_output = is_continued or bool(_PROGRAM_OUTPUT.match(line.strip()[:300]))
        if not is_output:
            kept.append(line.strip())
    return kept
