"""Marks that reviewers write themselves, such as "Food: 4/5". They need no parse."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from rasa_ssa.guide.english.lists import word_list
from rasa_ssa.guide.mining import scope
from rasa_ssa.guide.mining.filter import Sentence
from rasa_ssa.guide.mining.lexicon import Lexicon
from rasa_ssa.guide.mining.phrase import Phrase

_MARK = re.compile(
    r"""(?<![\w/$£€])(?<!\d[.,])(?:\d[-–])?
          (?P<number>\d\d?(?:[.,]\d)?|(?i:zero|one|two|three|four|five|six|seven|eight|nine|ten))\ ?
          (?:(?:/|out\ of)\ ?(?P<top>5|10|100|five|ten)\b(?!/|\.\d|\ ?(?:min|people|times|of\b))(?:\ stars)?
            |stars\b|star\b(?!\ (?!for|on)[a-z]))
      | (?<=:)\ ?(?P<bare>10|\d(?:\.5)?)(?=\ *(?:$|[|;]|[,.](?!\d)|[A-Z][a-z]+\ ?:))
      | (?<=[a-z]\ )(?P<listed>10|\d(?:\.5)?)(?=\ *(?:$|[,.;](?!\d)))
      | (?P<thumb>[👍👎])
      | (?P<stars>[★⭐][★⭐☆\ufe0f]*|(?<=:)\ ?\*{1,5}(?![\w*]))
      | (?<![\w'’])(?P<grade>[A-D][+-]+(?!\w)|(?<=:\ )[A-DF](?=[.,;]|$)|[B-DF](?=\ for\ ))""",
    re.VERBOSE | re.ASCII,
)
_MAY_HAVE_MARK = re.compile(r"[\d★⭐👍👎+:]|[A-F](?:-| for )| star| out of ")
_NUMBERS = {
    word: number
    for number, word in enumerate(
        ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
    )
}
_GRADES = {"A": 4.8, "B": 3.8, "C": 2.7, "D": 1.8, "F": 1.0}
_THUMBS = {"👍": 4.2, "👎": 1.8}
# "I would have given the food 5/5" gives no mark, and "on 4/5" is a date.
_NOT_GIVEN = re.compile(r"(?:(?:would|could|['’]d) have|ould['’]ve)\b[^,;]*$|\bon (?:the )?$", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d_]+")
_LAST_WORD = re.compile(r"([^\W\d_]+|&)[ :=(–—-]*$")
_LABEL = re.compile(r"(?P<label>[^\W\d_][^:;|.\d]*?) ?(?:[:=(,–—-]|\.{2,}) ?$")
_FOR_TOPIC = re.compile(
    r" ?(?P<link>(?:for|on) (?:the |their )?)?(?P<topic>[^\W\d_]+)(?: (?:and|&) (?P<also>\w+))?"
)


class _Mark(NamedTuple):
    """A mark as it is written in a sentence, and the topics that it is for, each with its span."""

    sentence: Sentence
    match: re.Match[str]
    topics: list[tuple[str, int, int]]
    text: str

    @property
    def unscaled(self) -> str | None:
        return self.match["bare"] or self.match["listed"]


def marks(sentences: list[Sentence], lexicon: Lexicon) -> Iterator[Phrase]:
    """A review's marks: "Ambience: 1/5", "the food was a solid 8/10" and "2 stars for the service"."""
    found = [mark for sentence in sentences for mark in _marks_in(sentence, lexicon)]
    # In "Food: 8, Service: 4", both are out of ten.
    is_out_of_ten = len(found) > 1 and any(
        mark.match["top"] in ("10", "ten") or float(mark.unscaled or 0) > 5 for mark in found
    )
    for mark in found:
        if (score := _score(mark, 10 if is_out_of_ten else 5)) is None:
            continue
        start = mark.sentence.start
        at = start + mark.match.start(), start + mark.match.end()
        for topic, first, last in mark.topics:
            spans = at, (start + first, start + last), mark.sentence.span
            yield Phrase(mark.text, "", (), scope.PLAIN, topic, *spans, score)


def _marks_in(sentence: Sentence, lexicon: Lexicon) -> Iterator[_Mark]:
    text, read_to = sentence.text, 0
    matches = list(_MARK.finditer(text)) if _MAY_HAVE_MARK.search(text) else []
    for match in matches:
        # A number with no colon and no scale is a mark only in a list: "Food 4, service 2".
        if (match["listed"] and len(matches) == 1) or _NOT_GIVEN.search(text, 0, match.start()):
            continue
        label = None if match["listed"] else _label(text, read_to, match.start(), lexicon)
        topics = _topics_before(text, read_to, match.start(), lexicon)
        topics = topics or (label and _topic_of(label, lexicon)) or _topics_after(text, match, lexicon)
        start = min([label.start() if label else match.start(), *(first for _, first, _ in topics)])
        read_to = max([match.end(), *(last for _, _, last in topics)])
        read_to += text.startswith(")", read_to) and "(" in text[start:read_to]
        mark = _Mark(sentence, match, topics, text[start:read_to].lower())
        is_a_count = mark.unscaled and word_list("grammar", "counted") & set(_WORD.findall(mark.text))
        if topics and not is_a_count:
            yield mark


def _score(mark: _Mark, usual_top: int) -> float | None:
    match = mark.match
    if match["grade"]:
        return _GRADES[match["grade"][0]]
    if match["thumb"]:
        return _THUMBS[match["thumb"]]
    if match["stars"]:
        number, top = float(sum(map(match["stars"].count, "★⭐*"))), 5.0
    elif mark.unscaled:
        number, top = float(mark.unscaled), usual_top
    else:
        number, top = _number(match["number"]), _number(match["top"] or "5")
    # "11/10" is praise. "7 stars" and "12/5" are on some other scale, or are dates.
    return min(5.0, max(1.0, 5 * number / top)) if number <= (11 if top == 10 else top) else None


def _number(written: str) -> float:
    return float(_NUMBERS.get(written.lower(), written.replace(",", ".")))


def _label(text: str, start: int, end: int, lexicon: Lexicon) -> re.Match[str] | None:
    """The heading before a mark, such as "Staff behaviour:". "Nice staff, pity about the rest:" is none."""
    if not (label := _LABEL.search(text, start, end)):
        return None
    words = _WORD.findall(label["label"].lower())
    is_prose = word_list("grammar", "not_in_a_label") & set(words) or any(map(lexicon.may_judge, words))
    return None if is_prose else label


def _topic_of(label: re.Match[str], lexicon: Lexicon) -> list[tuple[str, int, int]]:
    for word in _WORD.finditer(label.string, *label.span("label")):
        if topic := lexicon.topic(word[0].lower()):
            return [(topic, *word.span())]
    return []


def _topics_before(text: str, start: int, end: int, lexicon: Lexicon) -> list[tuple[str, int, int]]:
    topics: list[tuple[str, int, int]] = []
    is_open = True
    while word := _LAST_WORD.search(text, max(start, end - 40), end):
        name, end = word[1].lower(), word.start()
        if name in ("and", "&") and topics:
            is_open = True
        elif topics or name not in word_list("grammar", "before_a_mark"):
            if not (is_open and (topic := lexicon.topic(name))):
                break
            topics.append((topic, *word.span(1)))
            is_open = False
    return topics


def _topics_after(text: str, mark: re.Match[str], lexicon: Lexicon) -> list[tuple[str, int, int]]:
    """ "10/10 service" needs no "for". "5 star prices" and "4/5 dishes" are no marks."""
    match = _FOR_TOPIC.match(text, mark.end())
    if not match or not (match["link"] or mark["top"] == "10" or mark[0] == "5/5" or mark["grade"]):
        return []
    found = ((lexicon.topic((match[name] or "").lower()), *match.span(name)) for name in ("topic", "also"))
    return [(topic, first, last) for topic, first, last in found if topic]
