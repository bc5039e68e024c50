"""Correct a reading by plain cues in the question's words: "where else", "all in all", "I don't mind"."""

from __future__ import annotations

import re
from dataclasses import replace

from rasa_ssa.guide.asking import question as kinds
from rasa_ssa.guide.asking import words as lists
from rasa_ssa.guide.asking.model import KNOWN_NAME, Reading, Span
from rasa_ssa.guide.asking.question import Question
from rasa_ssa.guide.asking.subjects import Subject, Vocabulary
from rasa_ssa.guide.asking.themes import FACT, TROUBLE
from rasa_ssa.guide.asking.words import has_term

# "Yes" or "no" is said only when the reader is this sure that one is wanted, and of what it would mean.
_SURE_OF_DIRECTION = 0.85
# A second kind with this probability is taken where the first makes no sense.
_RUNNER_UP = 0.25
_CUE_REACH_WORDS = 6
_GREETINGS = tuple(lists.GREETINGS)
_NOT_TO_MISS = re.compile(r"(?:nt|not|never)(?: \w+){0,3} (?:miss|missed|skip|pass up)\b")
_WISH = re.compile(r"(?<!\bthat)(?<!\bit) would (?:help|be (?:a )?(?:plus|bonus|great|nice|good|handy))$")
_AT_THE_BOT = re.compile(
    rf"\b(?:youre|ur|you are|thats|that was|this is)(?: \w+)? (?:{'|'.join(lists.LETDOWNS)})\b"
)
_IS_IT = re.compile(
    rf"\b(?:is|are) (?:it|they|(?:the )?{KNOWN_NAME})(?: very| too| quite| a bit)? (\w{{4,}})$"
)


def last_clause(words: list[str]) -> list[str]:
    return " ".join(words).strip(" ,").rpartition(",")[2].split()


def is_waived(before: list[str], subject: Subject, is_unwanted: bool) -> bool:
    """Whether the words before a subject say that it does not matter."""
    cue = [] if before[-1:] == [","] else last_clause(before)[-_CUE_REACH_WORDS:]
    if is_unwanted:
        return has_term(cue, lists.INDIFFERENT) or (bool(subject.theme) and "forget" in cue)
    is_next = [word for word in cue if word != "the"][-1:] == ["about"]
    return is_next and subject.is_aspect and has_term(cue, lists.INDIFFERENT) and "they" not in cue


def is_ruled_out(words: list[str], span: Span, subject: Subject, kind: str) -> bool:
    """Whether a subject is not wanted: as the reader says, unless the words around it say otherwise."""
    before, after = words[: span.start], words[span.end :]
    if kind not in kinds.SEARCHES:
        return span.is_unwanted
    if subject.kind == FACT and [word for word in before if word != "much"][-1:] == ["too"]:
        return True  # "too spicy"
    if before[-1:] == ["had"] and has_term(after[:2], lists.JUST_EATEN):
        return True
    if span.is_unwanted and subject.is_aspect and "," in after:  # "cheap, I don't care what cuisine"
        end = words.index(",", span.end)
        is_of_later_clause = has_term(words[end:], lists.INDIFFERENT)
        return not (is_of_later_clause and lists.NEGATIONS.isdisjoint(words[:end]))
    return span.is_unwanted


def is_story(words: list[str], span: Span, subject: Subject, kind: str) -> bool:
    """Whether an aspect only sets the scene: "the waiter is hovering, what does everyone rave about?"."""
    clause = last_clause(words)
    is_earlier = span.end + len(clause) < len(words) - (words[-1] == ",")
    stands_alone = clause[:1] in (["what"], ["whats"]) and lists.REFERRING.isdisjoint(clause)
    return kind in (kinds.PRAISE, kinds.DISHES) and subject.is_aspect and is_earlier and stands_alone


def settle_kind(question: Question, reading: Reading, after: str) -> None:
    """`after` is a key of `model.AFTER`."""
    kind, words = question.kind, set(question.words)
    known = [name for name in question.names if name.is_known]
    seeks_places = not words.isdisjoint(lists.PLACES | lists.ELSEWHERE)
    if plain_kind := _kind_of_set_phrase(question, after):
        question.kind, question.confidence = plain_kind, 1
        question.continues |= plain_kind == kinds.SEARCH
    elif (
        kind == kinds.SEARCH and known and after == "search" and question.continues and words & lists.VISITED
    ):
        question.unwanted_places.update(*(name.candidates for name in known))  # "I've been to Rosa"
        question.names, question.confidence = [], kinds.SURE
    elif kind in (kinds.SEARCH, kinds.LIST) and known:
        question.kind = kinds.DESCRIBE  # a search names only the places that it leaves out
    elif kind == kinds.SEARCH and reading.kinds[kinds.TREND] > _RUNNER_UP:
        question.kind, question.confidence = kinds.TRENDS, 1
    elif kind == kinds.SEARCH and after == "place" and "similar" in words:
        question.kind = kinds.SIMILAR
    elif (
        kind == kinds.SEARCH
        and after == "place"
        and "should" in words
        and not seeks_places
        and words & lists.ORDERING
    ):
        question.kind, question.confidence = kinds.DISHES, kinds.SURE  # "any cocktail I should try?"
    elif (
        after == "place"
        and not seeks_places
        and (kind, True)
        in (
            (kinds.MORE, "more" in words),
            (kinds.LIST, "reviews" in words),
        )
    ):
        question.kind = kinds.WHY
    elif kind == kinds.DISHES and not (after or question.names) and reading.kinds[kinds.SEARCH] > _RUNNER_UP:
        question.kind, question.confidence = kinds.SEARCH, kinds.SURE  # "recommend something"
    elif kind in (kinds.DESCRIBE, kinds.DISHES) and has_term(question.words, lists.CUISINE_QUESTIONS):
        question.kind = kinds.CUISINE
    is_of_one_place = question.kind not in (*kinds.SEARCHES, kinds.WORST, kinds.COMPARE, kinds.FOLLOW)
    if is_of_one_place and not question.names and has_term(question.words, lists.WHOLE):
        question.continues = False


def _kind_of_set_phrase(question: Question, after: str) -> str:
    """The kind of a question that has one of the set phrases which the reader takes literally."""
    text = " ".join(question.words)
    if has_term(question.words, lists.BOOKING):
        return kinds.BOOKINGS
    if has_term(question.words, lists.SPECIALS):
        return kinds.ERRAND
    if question.kind == kinds.TREND and has_term(question.words, lists.RECONSIDERING):
        return kinds.FOLLOW
    if question.kind == kinds.AVOID and _NOT_TO_MISS.search(text):
        return kinds.DISHES
    if question.kind == kinds.THANKS and has_term(question.words, lists.FAREWELLS):
        return kinds.GOODBYE
    if question.names:
        return ""
    if _AT_THE_BOT.search(text):
        return kinds.LETDOWN
    if text.endswith(_GREETINGS):
        return kinds.HELP
    return kinds.SEARCH if after == "search" and _WISH.search(text) else ""


def settle_side(question: Question, reading: Reading, words: list[str], vocabulary: Vocabulary) -> None:
    """Mark the subjects if their bad side is asked about, and keep CHECK only where "yes" has one meaning."""
    clause = last_clause(words)
    is_negated = not lists.NEGATIONS.isdisjoint(clause)
    is_trouble = any(subject.kind == TROUBLE for subject in question.subjects)
    if question.kind == kinds.WORST and is_trouble and is_negated and "should" not in clause:
        question.kind = kinds.SEARCH  # "where won't I get food poisoning?"
    is_two_sided = question.kind in kinds.TWO_SIDED
    if question.kind in (kinds.WORST, kinds.AVOID) or (is_two_sided and reading.is_bad > 0.5):
        question.subjects = [replace(subject, is_bad=True) for subject in question.subjects or [Subject()]]
    if question.kind == kinds.CHECK:
        for word in lists.HIGH_PRAISE.intersection(clause) or _unread_quality(question, clause):
            question.subjects = [replace(subject, word=word) for subject in question.subjects or [Subject()]]
        is_sure = (
            min(reading.kinds[kinds.CHECK], max(reading.is_bad, 1 - reading.is_bad)) > _SURE_OF_DIRECTION
        )
        # "Do they do cocktails?" must not get a "no" because the cocktails are poor.
        is_on_the_menu = lists.VERDICTS.isdisjoint(question.words) and any(
            s.topic and not (s.kind or s.word or s.is_bad) for s in question.subjects
        )
        # The reader knows what an idiom is about better than which way it points: "do you leave stuffed?"
        is_idiom = any(
            s.is_aspect and not s.word and vocabulary.is_guess(s, question.words) for s in question.subjects
        )
        if not is_sure or is_negated or is_on_the_menu or is_idiom or question.subjects[1:]:
            question.kind = kinds.DESCRIBE
    question.kind = {kinds.WORST: kinds.SEARCH, kinds.AVOID: kinds.DISHES}.get(question.kind, question.kind)


def _unread_quality(question: Question, clause: list[str]) -> set[str]:
    """The last word of "is it safe?", which the scores cannot answer."""
    found = _IS_IT.search(" ".join(clause))
    is_unread = not any(subject or subject.word for subject in question.subjects)
    return {found[1]} - lists.VERDICTS - lists.FUNCTION_WORDS if found and is_unread else set()
