"""Turn a settled request into sentences: a ranking, a comparison, or what is said of one place."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

from rasa_ssa.guide.asking.question import COMPARE, DESCRIBE, DISHES, PROS_CONS, WHY, Subject
from rasa_ssa.guide.asking.tokens import Vocabulary
from rasa_ssa.guide.asking.wording import (
    BETWEEN,
    EXCELLENT,
    GOOD,
    MIDDLING,
    MIXED,
    NO,
    SOME,
    UNSAID,
    YES,
    Wording,
)
from rasa_ssa.guide.english.forms import terms
from rasa_ssa.guide.store import ASPECT, OVERALL, TOPIC, Store, Summary

MAX_RANKED = 3
# Ranks closer than this are a tie.
CLEAR_LEAD = 0.15
# Words that ask for the score itself. Others, such as "spicy", need reviews that use them.
_PLAIN_VERDICTS = frozenset(
    terms(
        "good great nice decent fine excellent amazing bad poor terrible awful worth tasty delicious "
        "worthwhile"
    )
)
_HIGH_PRAISE = ("excellent", "amazing")
_ONE_DIMENSION = ("price", "noise", "portion")


class Reporter:
    """Reports from one build of the guide. Places are given by label."""

    def __init__(self, store: Store, vocabulary: Vocabulary, wording: Wording) -> None:
        self._store, self._vocabulary, self._say = store, vocabulary, wording

    def summary(self, place: str, subject: Subject) -> Summary | None:
        return self._store.summary(self._store.ids[place], *_key(subject))

    def ranking(
        self, subject: Subject, among: Collection[int] | None, scope: str, worst: bool
    ) -> tuple[str, list[str]]:
        """The text, and the places in it."""
        found = self._store.ranking(*_key(subject), among, worst=worst, limit=MAX_RANKED)
        about = subject.topic_as_typed if subject.topic else self._about(subject) if subject else ""
        if not found:
            return self._say.nothing_ranked(about, scope), []
        ranked = [(self._store.restaurants[summary.restaurant].label, summary) for summary in found]
        return self._say.ranking(about, scope, worst, ranked), [place for place, _ in ranked]

    def report(self, kind: str, places: list[str], subject: Subject, worst: bool) -> str:
        aspects = [] if subject.topic else [replace(subject, aspects=[name]) for name in subject.aspects]
        subjects = aspects or [subject]
        if kind == COMPARE:
            parts = [self._compare(places, each, worst) for each in subjects]
        else:
            parts = [self._tell(kind, place, each) for place in places for each in subjects]
        return "\n".join(dict.fromkeys(parts))

    def _about(self, subject: Subject) -> str:
        if subject.topic:
            return f"the {subject.topic_as_typed}"
        return self._say.about(subject.aspects[0] if subject.aspects else OVERALL)

    def _compare(self, places: list[str], subject: Subject, worst: bool) -> str:
        about = self._about(subject) if subject else ""
        found = [(place, summary) for place in places if (summary := self.summary(place, subject))]
        if len(found) < len(places):
            return "\n".join(
                self._tell(DESCRIBE, place, replace(subject, is_yes_or_no=False)) for place in places
            )
        sign = -1 if worst else 1
        found.sort(key=lambda pair: -sign * pair[1].rank)
        (leader, first), (_, second) = found[:2]
        is_clear = min(sign * (first.rank - second.rank), sign * (first.score - second.score)) >= CLEAR_LEAD
        return self._say.comparison(about, leader if is_clear else None, worst, found)

    def _tell(self, kind: str, place: str, subject: Subject) -> str:
        key, say = self._store.ids[place], self._say
        if kind == DISHES:
            return say.dishes(place, self._store.dishes(key, MAX_RANKED))
        if kind == PROS_CONS:
            subject = Subject()
        about, summary = self._about(subject), self.summary(place, subject)
        if summary is None:
            is_unlisted = subject.topic and not subject.aspects  # and so perhaps not a noun
            missing = say.unmentioned(place, f'"{subject.topic_as_typed}"' if is_unlisted else about)
            if not subject.topic:
                return missing
            # From "pork dumplings" to "dumplings", and from there to the food.
            topic, typed = subject.topic.partition(" ")[2], subject.topic_as_typed.partition(" ")[2]
            while topic and not self.summary(place, Subject(topic=topic)):
                topic, typed = topic.partition(" ")[2], typed.partition(" ")[2]
            wider = Subject(subject.aspects, topic, typed)
            return (
                f"{missing} {self._tell(kind, place, wider)}"
                if wider and self.summary(place, wider)
                else missing
            )
        if kind == WHY:
            return say.quotes(place, about, summary)
        if kind == PROS_CONS:
            return say.pros_and_cons(place, summary, self._store.aspects(key))
        told = (
            say.summary(place, about, summary)
            if subject
            else say.overview(place, summary, self._store.aspects(key))
        )
        return f"{self._yes_or_no(subject, summary)} {told}" if subject.is_yes_or_no else told

    def _yes_or_no(self, subject: Subject, summary: Summary) -> str:
        word, score = subject.word, round(summary.score, 1)
        if self._vocabulary.score(word, subject.aspects) > 3:
            agrees, disagrees = score >= (EXCELLENT if word in _HIGH_PRAISE else GOOD), score < MIDDLING
        else:
            agrees, disagrees = score < MIDDLING, score >= GOOD
        unsure = summary.is_thin or summary.is_split
        affirm, deny = summary.words.get(word, (0, 0))
        judges = word in self._vocabulary.scores
        if word in _PLAIN_VERDICTS or summary.subject in _ONE_DIMENSION:
            verdict = MIXED if unsure else YES if agrees else NO if disagrees else BETWEEN
        elif affirm > max(1, 2 * deny) and (agrees or not judges) and not unsure:
            verdict = YES
        elif affirm > deny:
            verdict = SOME
        elif unsure:
            verdict = MIXED
        elif deny > affirm or (judges and disagrees):
            verdict = NO
        else:
            verdict = SOME if affirm else UNSAID
        return self._say.yes_or_no(verdict, word, affirm)


def _key(subject: Subject) -> tuple[str, str]:
    return (TOPIC, subject.topic) if subject.topic else (ASPECT, next(iter(subject.aspects), OVERALL))
