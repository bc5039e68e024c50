"""Finds a password that someone states, and leaves "my password is wrong" alone."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice, pairwise

from rasa_ssa.dialogues.masking.words import (
    HIDDEN,
    QUESTION_CHARACTERS,
    UNSPACED,
    Span,
    is_unspaced,
    may_mention,
    pattern,
    words,
)

_Token = re.Match[str]

_MOST_TOKENS = 12
_LONGEST = 128
_INNER = rf"[^\s{UNSPACED}，。、；？：「」（）،؟\"“”«»]"
_TOKEN = re.compile(
    r"\s{0,20}(?:"
    rf"[\"“„«「『'‘`](?!s\b)(?P<quoted>[^\"“”»」』'’`\n]{{1,{_LONGEST}}})[\"“”»」』'’`]"
    rf"|(?P<sign>[-=]>|[:=：]|[-–—](?=\s)|[,.;?!(/，。、；？！（،؟](?!(?<=\s.)[\w!]))"
    rf"|(?P<unspaced>[{UNSPACED}]{{1,20}})"
    # A full stop or a comma at the end belongs to the sentence. An exclamation mark often does not.
    rf"|(?P<word>{_INNER}{{0,{_LONGEST}}}(?![,.;?:)]){_INNER})"
    r"|(?P<other>\S))"
)
_SENTENCE_ENDS = frozenset(".?!。？！؟")
_NOT_A_PASSWORD = re.compile(
    rf"\[\w+\]!*|.*{HIDDEN}.*|[*•x]+|.*://.*|www\..*|.+@.+\.[a-z]{{2,}}|[/~].*/.*|/[a-z_]+(?:{{.*)?"
    r"|\d{1,2}(?:st|nd|rd|th|am|pm|x|h|hrs?|mins?|\+|-\d\d?|[:.]\d\d(?:am|pm)?)|\d+-?(?:digits?|char\w*)|2fa",
    re.IGNORECASE,
)
_PLAIN_WORD = re.compile(r"[^\W\d_]+(?:['’/-][^\W\d_]+)*[!…]*")
_LATIN = re.compile(r"[A-Za-zÀ-ÿ]")


def _value(token: _Token) -> str:
    return token[token.lastgroup or 0]


def _span(token: _Token) -> Span:
    return token.span(token.lastgroup or 0)


def _is_candidate(token: _Token, shortest: int) -> bool:
    value = _value(token)
    return (
        token.lastgroup in ("word", "quoted")
        and len(value) >= shortest
        and not _NOT_A_PASSWORD.fullmatch(value)
    )


def _is_unmistakable(token: _Token, shortest: int = 4) -> bool:
    """It has a digit, a symbol or a capital in its middle, as no ordinary word does."""
    if not _is_candidate(token, shortest) or not any(map(str.isalnum, value := _value(token))):
        return False
    if token["quoted"] and (" " in value or is_unspaced(value)):
        return False
    if _PLAIN_WORD.fullmatch(value):
        return len(value) > 7 and bool(re.search(r"[a-z][A-Z]", value))
    return bool(re.search(r"[\d@#$%^&*_+!]", value))


def _is_unusual(token: _Token) -> bool:
    """A Latin word that is not what people say about a password."""
    if not _is_candidate(token, 3) or not _LATIN.match(value := _value(token)):
        return False
    parts = re.findall(r"[^\W\d_]+(?:'[^\W\d_]+)?", value.lower().replace("’", "'"))
    ordinary = [part in words("ordinary") or part.endswith(("ed", "ing", "ly")) for part in parts]
    return sum(ordinary) < len(parts) / 2


def _is_in(name: str, token: _Token) -> bool:
    value = _value(token).lower().replace("’", "'")
    return (value[-1] if token["unspaced"] else value) in words(name) and not token["quoted"]


def _stated_after(text: str, label: _Token) -> Iterator[Span]:
    """Walk the words after "password", until one is the password or the subject has changed."""
    start = label.end() + (text[label.end() : label.end() + 2] in ('":', "':"))  # a key in JSON
    tokens = list(islice(_tokens(text, start), _MOST_TOKENS + 4))
    # Russian and Arabic need no "is", and a Latin word stands out in them.
    is_equated = not _LATIN.match(label[0]) and not is_unspaced(label[0])
    is_led_to, has_owner, has_strayed = True, False, False
    for index, token in enumerate(tokens[:_MOST_TOKENS]):
        value, rest = _value(token), tokens[index + 1 :]
        shortest = 3 if label[0].lower().startswith("cv") or "code" in label[0].lower() else 4
        if is_led_to and _is_unmistakable(token, shortest if value.isdecimal() else 4):
            yield _span(token)
            yield from _alternatives(rest)
            return
        if _is_in("is", token):
            is_equated, is_led_to = not has_strayed, True
        elif _is_in("aside", token):
            continue
        elif (is_equated or (token["quoted"] and is_led_to and not has_strayed)) and _is_unusual(token):
            yield _phrase(token, rest)
            yield from _alternatives(rest)
            return
        else:
            has_owner = (has_owner and not token["sign"]) or (index == 0 and _is_in("owner", token))
            has_strayed |= not has_owner
            is_equated, is_led_to = False, _is_in("leads_to", token)
        if value in _SENTENCE_ENDS and not (rest and _value(rest[0]).lower() in ("it", "it's", "its")):
            return
        if not has_owner and pattern("other_detail").search(value):
            return


def _phrase(first: _Token, rest: list[_Token]) -> Span:
    """A password of plain words runs on to the next ordinary word."""
    end = _span(first)[1]
    if first["quoted"]:
        return _span(first)
    for token in rest[:4]:
        if "\n" in token[0] or not (_is_unusual(token) or _is_unmistakable(token, 2)):
            break
        end = _span(token)[1]
    return _span(first)[0], end


def _alternatives(tokens: list[_Token]) -> Iterator[Span]:
    """The second password in "abc123 or abc124", and in "was abc123, now it is abc124"."""
    for token in tokens[:5]:
        if _value(token) in _SENTENCE_ENDS or pattern("other_detail").fullmatch(_value(token)):
            return
        if token["unspaced"] and pattern("other_detail").search(_value(token)):
            return
        if _is_unmistakable(token, 6) and not _value(token).isdecimal():
            yield _span(token)


def _stated_before(text: str, label: _Token) -> Iterator[Span]:
    """As in "hunter2 is my password" and "I use hunter2 as the password"."""
    start = max(0, label.start() - 60)
    tokens = list(_tokens(text[start : label.start()], 0))[-4:]
    for token, link in pairwise(tokens):
        is_link = _value(link).lower() in ("as", "als", "como", "comme", "come") or (
            not link["sign"] and _value(link).lower()[: 1 if link["unspaced"] else None] in words("is")
        )
        if is_link and _is_unmistakable(token, 6) and link is not tokens[-1 if link["word"] else 0]:
            yield start + _span(token)[0], start + _span(token)[1]


def _tokens(text: str, position: int) -> Iterator[_Token]:
    while token := _TOKEN.match(text, position):
        position = token.end()
        yield token


def _answered(text: str, question: str) -> Iterator[Span]:
    """The password in the answer to a message that mentions one."""
    sentences = [
        part for part in re.split(r"(?<=[.?!。？！؟])", question) if pattern("password").search(part)
    ]
    tokens = [token for token in islice(_tokens(text, 0), 2 * _MOST_TOKENS) if not token["sign"]]
    if not sentences or len(tokens) > _MOST_TOKENS:
        return
    is_asked = any(pattern("asks").search(part) or len(part.split()) <= 3 for part in sentences)
    if not is_asked:
        if len(tokens) == 1 and _is_unmistakable(tokens[0], 6) and not _value(tokens[0]).isdecimal():
            yield _span(tokens[0])
        return
    if found := [_span(token) for token in tokens if _is_unmistakable(token, 3 if len(tokens) == 1 else 4)]:
        yield from found
        return
    if len(tokens) > 1 and any(_is_in(name, tokens[-2]) for name in ("is", "leads_to")):
        tokens = tokens[-1:]
    if 0 < len(tokens) <= 4 and all(map(_is_unusual, tokens)) and not pattern("password").search(text):
        yield _span(tokens[0])[0], _span(tokens[-1])[1]


def _all_spans(text: str, previous: str) -> Iterator[Span]:
    if may_mention("password", text):
        for label in pattern("password").finditer(text):
            yield from _stated_before(text, label)
            yield from _stated_after(text, label)
    if may_mention("password_perhaps", text):
        for label in pattern("password_perhaps").finditer(text):
            tokens = [token for token in islice(_tokens(text, label.end()), 2) if not _is_in("is", token)]
            if tokens and _is_unmistakable(tokens[0], 6) and not _value(tokens[0]).isupper():
                yield _span(tokens[0])
    if may_mention("password", question := previous[-QUESTION_CHARACTERS:]):
        yield from _answered(text, question)


def passwords(text: str, previous: str) -> Iterator[Span]:
    done = 0
    for start, end in sorted(set(_all_spans(text, previous)), key=lambda span: (span[0], -span[1])):
        if start >= done:
            done = end
            yield start, end
