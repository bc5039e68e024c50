"""Finds a password that someone states, and leaves "my password is wrong" alone."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from rasa_ssa.dialogues.masking.codes import SPACED_CODE, codes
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
_NEAR_CHARACTERS = 60
_INNER = rf"[^\s{UNSPACED}，。、；？：「」（）،؟\"“”«»]"
_TOKEN = re.compile(
    r"\s{0,20}(?:"
    rf"[\"“„«「『'‘`](?!s\b)(?P<quoted>[^\"“”»」』'’`\n]{{1,{_LONGEST}}})[\"“”»」』'’`]"
    rf"|(?P<sign>[-=]>|[:=：]|[-–—](?=\s)|[,.;?!(/，。、；？！（،؟](?!(?<=\s.)[\w!]))"
    rf"|(?P<unspaced>[{UNSPACED}]{{1,20}})"
    # A full stop or a comma at the end belongs to the sentence. An exclamation mark often does not.
    rf"|(?P<word>{SPACED_CODE}|{_INNER}{{0,{_LONGEST}}}(?![,.;?:)]){_INNER})"
    r"|(?P<other>\S))"
)
_SENTENCE_ENDS = frozenset(".?!。？！؟")
_NOT_A_PASSWORD = re.compile(
    rf"\[\w+\]!*|.*{HIDDEN}.*|[*•x]+|.*://.*|www\..*|.+@.+\.[a-z]{{2,}}|[/~].*/.*|/[a-z_]+(?:{{.*)?"
    r"|\d{1,2}(?:st|nd|rd|th|am|pm|x|h|hrs?|mins?|\+|-\d\d?|[:.]\d\d(?:am|pm)?)|\d+-?(?:digits?|char\w*)|2fa",
    re.IGNORECASE,
)
_PLAIN_WORD = re.compile(r"[^\W\d_]+(?:['’/-][^\W\d_]+)*[!…]*")
# What stands before the password in "user jo, password …".
_CREDENTIALS = re.compile(
    r"(?:@|\b(?:user ?name|user|login|name)(?: is|:)? (?!and |or |forgot|reset|chang))\S+[ ,/]+(?:and )?\Z",
    re.IGNORECASE,
)
_USER = re.compile(
    r"(?: details| info)?(?: is| are| sind| son| sont)?:? +[^\s/]{1,80} ?/ ?"
    r"| (?:with|as|is) \w{1,80}:(?=[^\s/])"
    r"|[^@]{0,80}@[\w.-]{1,80}[\s,/]{1,3}(?:and )?(?=\S{0,40}[a-z])"  # an order number has no small letter
)
_BRACKETED = re.compile(rf"[(（]([^\s()（）]{{6,{_LONGEST}}})[)）]")
# A capitalised word, and then digits or symbols, as a site's rules for passwords make people write.
_STRONG = re.compile(
    r"(?<![!-'*-~])[A-Z][a-z]{2,20}(?=[A-Za-z!@#$%&*_]{0,20}\d)[A-Za-z\d!@#$%&*_]{2,30}(?![A-Za-z\d]|[./:-]\w)"
)
_LATIN = re.compile(r"[A-Za-zÀ-ÿ]")
# In these scripts a word does not stand out from its sentence, so it must be set off, or be all that is said.
_CYRILLIC_OR_ARABIC = r"[\u0400-\u04ff\u0621-\u064a]{4,40}"
_SET_OFF = re.compile(
    rf" ?[:=–—-] ?({_CYRILLIC_OR_ARABIC})(?=[.,!،\n]|\s*\Z)"
    rf"|[ :：是为為は는은]{{0,3}}[\"“«「『]({_CYRILLIC_OR_ARABIC}|[{UNSPACED}]{{2,20}})[\"”»」』]"
)
_ALONE = re.compile(rf"\s*({_CYRILLIC_OR_ARABIC})[.!\s]*\Z")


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


def _is_unusual(token: _Token, *, is_alone: bool = False) -> bool:
    """Whether it is a word in Latin letters, other than a usual remark such as "wrong"."""
    if not _is_candidate(token, 3) or not _LATIN.match(value := _value(token)):
        return False
    parts = re.findall(r"[^\W\d_]+(?:'[^\W\d_]+)?", value.lower().replace("’", "'"))
    return sum(_is_ordinary(part, is_alone and len(parts) == 1) for part in parts) < len(parts) / 2


def _is_ordinary(word: str, is_alone: bool) -> bool:
    if word in words("ordinary"):
        return True
    may_describe = not is_alone or word.startswith(tuple(words("describing_stems")))
    return may_describe and word.endswith(tuple(words("describing_endings")))


def _is_in(name: str, token: _Token) -> bool:
    value = _value(token).lower().replace("’", "'")
    return (value[-1] if token["unspaced"] else value) in words(name) and not token["quoted"]


def _stated_after(text: str, label: _Token) -> Iterator[Span]:
    """Walk the words after "password", until one is the password or the subject has changed."""
    start = label.end() + (1 if text.startswith(('":', "':"), label.end()) else 0)  # a key in JSON
    tokens = list(islice(_tokens(text, start), _MOST_TOKENS + 5))
    before = text[max(0, label.start() - 40) : label.start()]
    is_latin = bool(_LATIN.match(label[0]))
    # A plain word needs an "is" before it, unless it stands out from another script or follows a user's name.
    is_equated = not is_latin or bool(_CREDENTIALS.search(before))
    is_led_to, has_owner, has_strayed, link = True, False, False, ""
    for index, token in enumerate(tokens[:_MOST_TOKENS]):
        value, rest = _value(token), tokens[index + 1 :]
        shortest = (
            3 if value.isdecimal() and re.search("cv|code|back|crypto|安全|背", label[0].lower()) else 4
        )
        is_set_off = link == "," and not value.isdecimal() and len(value) > 7 and _ends_clause(rest)
        if (is_led_to or is_set_off or (has_owner and not is_latin)) and _is_unmistakable(token, shortest):
            yield _span(token)
            yield from _alternatives(rest)
            return
        if _is_in("is", token):
            is_equated, is_led_to = not has_strayed, True
        elif _is_in("aside", token):
            continue
        elif (is_equated or (token["quoted"] and is_led_to and not has_strayed)) and _opens_phrase(
            token, rest
        ):
            yield from _phrase(token, rest, link)
            return
        else:
            is_led_to = _is_in("leads_to", token)
            is_equated = index == 0 and _is_in("set_to", token) and bool(pattern("sets").search(before))
            has_owner = (has_owner and not token["sign"]) or (index == 0 and _is_in("owner", token))
            has_strayed |= not (has_owner or _is_in("which_one", token))
        link = value.lower()
        if value in _SENTENCE_ENDS and not (rest and _value(rest[0]).lower() in ("it", "it's", "its")):
            return
        if not has_owner and pattern("other_detail").search(value):
            return


def _opens_phrase(first: _Token, rest: list[_Token]) -> bool:
    """A long passphrase may begin with an ordinary word, as "correct horse battery staple" does."""
    if _is_unusual(first, is_alone=_ends_clause(rest)):
        return True
    return len(rest) >= 3 and bool(first["word"]) and all(map(_is_unusual, rest[:3]))


def _ends_clause(rest: list[_Token]) -> bool:
    return not rest or not rest[0]["word"] or "\n" in rest[0][0] or _is_in("next_clause", rest[0])


def _phrase(first: _Token, rest: list[_Token], link: str) -> Iterator[Span]:
    """A password of plain words ends its clause. In "is suddenly wrong", the sentence goes on."""
    length = 0
    while not first["quoted"] and length < 4 and not _ends_clause(rest[length:]):
        if not (_is_unusual(rest[length]) or _is_unmistakable(rest[length], 2)):
            break
        length += 1
    is_after_a_word = link.isalpha() and not first["quoted"]
    endings = tuple(words("other_describing_endings"))
    is_described = link not in ("is", "was") and _value(first).endswith(endings)
    if not is_after_a_word or (_ends_clause(rest[length:]) and not is_described):
        yield _span(first)[0], _span(rest[length - 1] if length else first)[1]
        yield from _alternatives(rest[length:])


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
    tokens = list(_tokens(text[start : label.start()], 0))
    for index in range(max(1, len(tokens) - 3), len(tokens)):
        token, link = tokens[index - 1 : index + 1]
        word = _value(link).lower()
        if link["unspaced"]:
            is_stated = word[0] in words("is") and (_is_unmistakable(token, 6) or _is_unusual(token))
            is_stated |= (
                word[0] in words("as") and _is_unmistakable(token, 6) and not _value(token).isdecimal()
            )
        elif _is_in("as", link):  # a bare number before "for" is rather an order's
            is_stated = _is_unmistakable(token, 6) and not (word == "for" and _value(token).isdecimal())
        else:  # a word such as "my" must follow, unlike in "report2.pdf is password protected"
            is_stated = bool(link["word"]) and word in words("is") and link is not tokens[-1]
            is_mine = start == 0 and index == 1 and _value(tokens[-1]).lower() == "my" and _is_unusual(token)
            is_stated = is_stated and (_is_unmistakable(token, 6) or is_mine)
        if is_stated:
            others = _alternatives(tokens[max(0, index - 3) : index - 1][::-1])
            yield from ((start + first, start + last) for first, last in (_span(token), *others))


def _stated_apart(text: str) -> Iterator[Span]:
    """In a message about a password, one may follow "I typed", or stand alone in brackets."""
    typed = (verb.end() for verb in pattern("typed").finditer(text))
    tokens = [token for start in typed for token in islice(_tokens(text, start), 1)]
    for token in (*tokens, *(_TOKEN.match(text, *one.span(1)) for one in _BRACKETED.finditer(text))):
        if token and _is_unmistakable(token, 6) and _has_small_letter_and_digit(_value(token)):
            yield _span(token)


def _set_anew(text: str) -> Iterator[Span]:
    for verb in pattern("set_it").finditer(text):
        yield from (_span(one) for one in islice(_tokens(text, verb.end()), 1) if _is_unmistakable(one))


def _in_another_script(match: re.Match[str] | None) -> Iterator[Span]:
    if match and match[match.lastindex or 0].lower() not in words("ordinary"):
        yield match.span(match.lastindex or 0)


def _strong_nearby(text: str, label: _Token) -> Iterator[Span]:
    """Near the word "password", a word such as Rocky2015 is one, unless it is named as something else."""
    start = max(0, label.start() - _NEAR_CHARACTERS)
    for match in _STRONG.finditer(text, start, label.end() + _NEAR_CHARACTERS + _LONGEST):
        before = text[max(0, match.start() - 20) : match.start()].lower()
        is_another = pattern("other_detail").search(before) or words("place").intersection(
            before.split()[-1:]
        )
        if not is_another and match.start() < label.end() + _NEAR_CHARACTERS:
            yield match.span()


def _has_small_letter_and_digit(value: str) -> bool:
    """Unlike most order numbers, error codes, addresses and files."""
    return bool(re.search("[a-z]", value) and re.search(r"\d", value)) and not re.search(r"[./]|^0x", value)


def _after_user(text: str, label: _Token) -> Iterator[Span]:
    """As in "my login is jo / hunter2" and "log in as jo@example.com hunter2"."""
    if user := _USER.match(text, label.end()):
        yield from (_span(one) for one in islice(_tokens(text, user.end()), 1) if _is_unmistakable(one, 6))


def _tokens(text: str, position: int) -> Iterator[_Token]:
    while token := _TOKEN.match(text, position):
        position = token.end()
        yield token


def _asks_for_one(sentence: str) -> bool:
    """Whether it is as short as "Your password?", or has a word such as "enter" near "password"."""
    labels = pattern("password").finditer(sentence)
    near = (sentence[max(0, label.start() - 80) : label.end() + 20] for label in labels)
    return (len(sentence.split()) <= 3 and len(sentence) < 25) or any(map(pattern("asks").search, near))


def _answered(text: str, question: str) -> Iterator[Span]:
    """The password in the answer to a message that mentions one."""
    sentences = [
        part for part in re.split(r"(?<=[.?!。？！؟])", question) if pattern("password").search(part)
    ]
    tokens = [token for token in islice(_tokens(text, 0), 2 * _MOST_TOKENS) if not token["sign"]]
    if (
        not sentences
        or len(tokens) > _MOST_TOKENS
        or "[password]" in question
        or any(passwords(question, ""))
    ):
        return  # a message that gives a password does not ask for one
    is_asked = any(map(_asks_for_one, sentences))
    yield from _set_anew(text)
    if not is_asked:
        if len(tokens) == 1 and _is_unmistakable(tokens[0], 6) and not _value(tokens[0]).isdecimal():
            yield _span(tokens[0])
        return
    yield from _in_another_script(_ALONE.match(text))
    if found := [_span(token) for token in tokens if _is_unmistakable(token, 3 if len(tokens) == 1 else 4)]:
        yield from found
        return
    is_short = len(tokens) <= 4  # unlike "which error you are receiving"
    if len(tokens) > 1 and _is_in("is", tokens[-2]):
        tokens = tokens[-1:]
    tokens = [token for token in tokens if not _is_in("hedges", token)]
    are_unusual = all(_is_unusual(token, is_alone=is_short and len(tokens) == 1) for token in tokens)
    if 0 < len(tokens) <= 4 and are_unusual and not pattern("password").search(text):
        yield _span(tokens[0])[0], _span(tokens[-1])[1]


def _perhaps_stated(text: str, label: _Token) -> Iterator[Span]:
    """After "pass", a code in capitals is rather a boarding pass's, and a plain word needs a colon."""
    tokens = list(islice(_tokens(text, label.end()), 2))
    if tokens and (token := tokens[-1] if _is_in("is", tokens[0]) else tokens[0]):
        is_field = _value(tokens[0]) == ":" and _is_unusual(token)
        if is_field or (_is_unmistakable(token, 6) and not _value(token).isupper()):
            yield _span(token)


def _all_spans(text: str, previous: str) -> Iterator[Span]:
    if may_mention("password", text):
        for label in pattern("password").finditer(text):
            yield from _stated_before(text, label)
            yield from _stated_after(text, label)
            yield from _strong_nearby(text, label)
            yield from _in_another_script(_SET_OFF.match(text, label.end()))
        if pattern("password").search(text):
            yield from _stated_apart(text)
            yield from _set_anew(text)
    if may_mention("password_perhaps", text):
        for label in pattern("password_perhaps").finditer(text):
            yield from _perhaps_stated(text, label)
    yield from codes(text, previous)
    if "/" in text or "@" in text or ":" in text:
        for label in pattern("login").finditer(text):
            yield from _after_user(text, label)
    if may_mention("password", question := previous[-QUESTION_CHARACTERS:]):
        yield from _answered(text, question)


def passwords(text: str, previous: str) -> Iterator[Span]:
    done = 0
    for start, end in sorted(set(_all_spans(text, previous)), key=lambda span: (span[0], -span[1])):
        if start >= done:
            done = end
            yield start, end
