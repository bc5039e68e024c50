"""Opinions that are written as figures, and need no parse: long waits, and marks such as "Food: 4/5"."""

from __future__ import annotations

import re
from collections.abc import Iterator

from rasa_ssa.guide.english.lists import word_list
from rasa_ssa.guide.mining import scope
from rasa_ssa.guide.mining.filter import Sentence
from rasa_ssa.guide.mining.lexicon import Lexicon
from rasa_ssa.guide.mining.phrase import LONG_WAIT, Phrase

_LONG_TIME = re.compile(
    r"""\b(?:hours?|hrs?|for\ ?ever|ages|an\ eternity)\b(?:\ and\ a\ half)?
      | \b(?:[2-9]\d|twenty|thirty|forty|fifty)\D{0,7}min\w*""",
    re.VERBOSE,
)
_WAITED = re.compile(r"\b(?P<verb>wait(?:ed|ing)?|took|takes?|taking)\b(?P<us> us| me)?[^.,;!?]{0,30}$")
_HOW_MANY = re.compile(r"(?:\b(?:over|almost|nearly|about|half|an?|one|two|three|\d[\d.]*)[ -]?)*$")
_IT_WAS = re.compile(
    r"\b(?:was|been|after|sat(?: there)?(?: for)?) (?:well |more than |at least |a good |another )?$"
)
_NO_WAIT = re.compile(
    r"\b(?:not|no|never|without|only|worth|if|less than|under|within)"
    r" (?:\S+ ){0,4}$|n[’']t (?:\S+ ){0,4}$|\b(?:happy|opening|rush|lunch|dinner) $"
)
_TAKES_HOURS = re.compile(r"\b(?:takes|took) [^.,;!?]{1,20} hours\b")
_WE = re.compile(r"\b(?:we|i)(?: \w+ly| then| also)? $")
_WORD = re.compile(r"[^\W\d_]+")

_MARK = re.compile(
    r"""(?<![\w/.,$£€])(?P<number>\d\d?(?:[.,]\d)?
                                  |(?i:zero|one|two|three|four|five|six|seven|eight|nine|ten))\ ?
          (?:(?:/|out\ of)\ ?(?P<top>5|10|100|five|ten)\b(?!/|\.\d|\ ?(?:min|people|times|of\b))(?:\ stars)?
            |stars\b|star\b(?!\ (?!for|on)[a-z]))
      | (?<=:)\ ?(?P<bare>[1-5](?:\.5)?)(?=\ *(?:$|[|;]|[,.](?!\d)|[A-Z][a-z]+\ ?:))
      | (?<=[a-z]\ )(?P<listed>[1-5](?:\.5)?)(?=\ *(?:$|[,.;](?!\d)))
      | (?P<thumb>[👍👎])
      | (?P<stars>[★⭐][★⭐☆\ufe0f]*)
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
_LAST_WORD = re.compile(r"([^\W\d_]+|&)[ :=(–—-]*$")
_FOR_TOPIC = re.compile(
    r" ?(?P<link>(?:for|on) (?:the |their )?)?(?P<topic>[^\W\d_]+)(?: (?:and|&) (?P<also>\w+))?"
)


def long_waits(sentence: Sentence) -> Iterator[Phrase]:
    """ "We waited 40 minutes" and "an hour before our mains came", but not "takes 14 hours to smoke"."""
    text = sentence.text.lower()
    for time in _LONG_TIME.finditer(text):
        if span := _wait_around(text, *time.span()):
            at = sentence.start + span[0], sentence.start + span[1]
            yield Phrase(text[slice(*span)], LONG_WAIT, (), scope.PLAIN, "", at, at, sentence.span)
            return


def tells_of_preparation(clause: str) -> bool:
    """Whether a clause has hours that kept nobody waiting, as in "takes 14 hours to smoke"."""
    return bool(_TAKES_HOURS.search(clause)) and not any(long_waits(Sentence(0, clause)))


def _wait_around(text: str, start: int, end: int) -> tuple[int, int] | None:
    following = list(_WORD.finditer(re.split(r"[.,;!?]", text[end:])[0]))[:7]
    words = [word[0] for word in following]
    amount = _HOW_MANY.search(text, max(0, start - 30), start)
    start = amount.start() if amount else start
    if _NO_WAIT.search(text, max(0, start - 45), start) or "worth" in words:
        return None
    if verb := _WAITED.search(text, max(0, start - 40), start):
        return (verb.start(), end) if _is_a_wait(text, verb, text[start:end], words) else None
    if words[:1] == ["wait"]:
        return start, end + following[0].end()
    if words[:1] in (["before"], ["until"], ["till"], ["without"]) and _IT_WAS.search(text, 0, start):
        awaited = [word for word in following if word[0] in word_list("grammar", "awaited")]
        return (start, end + awaited[-1].end()) if awaited else None
    return None


def _is_a_wait(text: str, verb: re.Match[str], time: str, following: list[str]) -> bool:
    """Whether the time that something took, or that someone waited, was spent waiting to be served."""
    if verb["verb"].startswith("wait"):
        return following[:2] not in (["to", "try"], ["to", "visit"])
    if _WE.search(text, 0, verb.start()) or word_list("grammar", "slow_by_nature") & set(following[:4]):
        return False
    # "The dough takes 48 hours" tells how it is made, and "it took us an hour to decide" is our doing.
    is_a_habit = verb["verb"] == "takes" and not re.search("ever|ages|eternity", time)
    if is_a_habit or (verb["us"] and following[:1] == ["to"]):
        subject = _WORD.findall(text[: verb.start()])[-2:]
        return bool(word_list("grammar", "awaited") & {*subject, *following})
    return True


def marks(sentence: Sentence, lexicon: Lexicon) -> Iterator[Phrase]:
    """ "Ambience: 1/5", "the food was a solid 8/10" and "2 stars for the service"."""
    text, read_to = sentence.text, 0
    found = list(_MARK.finditer(text)) if _MAY_HAVE_MARK.search(text) else []
    for match in found:
        # A number with no colon and no scale is a mark only in a list: "Food 4, service 2".
        if (score := _score(match)) is None or (match["listed"] and len(found) == 1):
            continue
        topics = _topics_before(text, read_to, match.start(), lexicon) or _topics_after(text, match, lexicon)
        start = min([match.start(), *(first for _, first, _ in topics)])
        read_to = max([match.end(), *(last for _, _, last in topics)])
        at = sentence.start + match.start(), sentence.start + match.end()
        for topic, first, last in topics:
            topic_span = sentence.start + first, sentence.start + last
            quoted = text[start:read_to].lower()
            yield Phrase(quoted, "", (), scope.PLAIN, topic, at, topic_span, sentence.span, score)


def _score(match: re.Match[str]) -> float | None:
    if match["grade"]:
        return _GRADES[match["grade"][0]]
    if match["thumb"]:
        return _THUMBS[match["thumb"]]
    if match["stars"]:
        number, top = float(match["stars"].count("★") + match["stars"].count("⭐")), 5.0
    else:
        written = match["number"] or match["bare"] or match["listed"]
        number, top = _number(written), _number(match["top"] or "5")
    # "11/10" is praise. "7 stars" and "12/5" are on some other scale, or are dates.
    return min(5.0, max(1.0, 5 * number / top)) if number <= (11 if top == 10 else top) else None


def _number(written: str) -> float:
    return float(_NUMBERS.get(written.lower(), written.replace(",", ".")))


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
