"""Long waits that a review gives in minutes or hours. They need no parse."""

from __future__ import annotations

import re
from collections.abc import Iterator

from rasa_ssa.guide.english.lists import word_list
from rasa_ssa.guide.mining import scope
from rasa_ssa.guide.mining.filter import Sentence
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
_TAKES_LONG = re.compile(r"\b(?:takes?|took) [^.,;!?]{1,20} hours\b|\btakes? [^.,;!?]{1,20} min")
_LOOKED_FORWARD = re.compile(r"to (?:try|visit|(?:eat|come|dine|go) (?:t?here|back))\b")
_TO_MAKE = re.compile(r"to (?:prepare|make|cook|bake)\b")
_WE = re.compile(r"\b(?:we|i)(?: \w+ly| then| also)? $")
_WORD = re.compile(r"[^\W\d_]+")


def long_waits(sentence: Sentence) -> Iterator[Phrase]:
    """ "We waited 40 minutes" and "an hour before our mains came", but not "takes 14 hours to smoke"."""
    text = sentence.text.lower()
    for time in _LONG_TIME.finditer(text):
        if span := _wait_around(text, *time.span()):
            at = sentence.start + span[0], sentence.start + span[1]
            yield Phrase(text[slice(*span)], LONG_WAIT, (), scope.PLAIN, "", at, at, sentence.span)
            return


def tells_of_preparation(clause: str) -> bool:
    """Whether a clause has a long time that kept nobody waiting, as in "takes 14 hours to smoke"."""
    return bool(_TAKES_LONG.search(clause)) and not any(long_waits(Sentence(0, clause)))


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
        return not _LOOKED_FORWARD.match(" ".join(following))
    if _WE.search(text, 0, verb.start()) or word_list("grammar", "slow_by_nature") & set(following[:4]):
        return False
    # "The dough takes 48 hours" tells how it is made, and "it took us an hour to decide" is our doing.
    is_a_habit = verb["verb"] in ("take", "takes") and not re.search("ever|ages|eternity", time)
    if is_a_habit and _TO_MAKE.match(" ".join(following)):
        return False
    if is_a_habit or (verb["us"] and following[:1] == ["to"]):
        subject = _WORD.findall(text[: verb.start()])[-2:]
        return bool(word_list("grammar", "awaited") & {*subject, *following})
    return True
