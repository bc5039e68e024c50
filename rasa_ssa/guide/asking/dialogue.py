"""The dialogue's state, and how a question that leaves things unsaid carries on from it."""

from __future__ import annotations

from collections.abc import Container
from dataclasses import dataclass, field, replace
from typing import Any

from rasa_ssa.guide.asking import model
from rasa_ssa.guide.asking import question as kinds
from rasa_ssa.guide.asking.question import COMPARE, DESCRIBE, FOLLOW, SEARCH, WHY, Question
from rasa_ssa.guide.asking.subjects import Subject, Vocabulary
from rasa_ssa.guide.asking.themes import load_themes
from rasa_ssa.guide.asking.words import AFRESH, CUISINES, ELSEWHERE, PLURALS, SWAPPING, WHOLE, has_term

MAX_SUBJECTS, MAX_PASSED_OVER, MAX_EARLIER = 6, 30, 5


@dataclass
class State:
    """The last request. Places are kept by label, which outlives a rebuild.

    The guide is in one of four states. It has reported on `places`; or it has found them by a search,
    leaving out those `passed_over`; or it is `waiting` for a name, perhaps one of those `offered`; or it has
    asked whether this `unconfirmed` request is what the diner meant.
    `earlier` has the places before, oldest first, for "which of the two?" and "go back". `listed` has those
    of the last search or comparison, for "and the third one?".
    `unknown` is the name last given, if the guide lacks it.
    """

    kind: str = DESCRIBE
    subjects: list[Subject] = field(default_factory=list)
    places: list[str] = field(default_factory=list)
    where: str = ""
    unwanted: list[Subject] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)
    offered: list[str] = field(default_factory=list)
    waiting: bool = False
    unconfirmed: bool = False
    earlier: list[str] = field(default_factory=list)
    listed: list[str] = field(default_factory=list)
    unknown: str = ""

    @property
    def after(self) -> str:
        """What the reader is told of the last answer: a key of `model.AFTER`."""
        if self.kind == SEARCH or self.offered:
            return "search"
        return "compare" if self.places[1:] else "place" if self.places or self.waiting else ""

    def pointed_at(self, question: Question) -> list[str]:
        """The places meant by "the second one", "the other one", "both" or "the other two"."""
        shown = self.offered or (
            self.places if self.places[1:] else self.listed or self.earlier + self.places
        )
        rest = [place for place in self.listed if place not in self.places]
        if question.pointer and has_term(question.words, ("first two", "top two", "first 2", "top 2")):
            return shown[:2]
        if question.pointer in model.POSITIONS:
            return shown[model.POSITIONS[question.pointer] :][:1]
        if question.pointer == model.ALL:
            is_pair = self.kind != SEARCH and not {"two", "both"}.isdisjoint(question.words)
            return shown[-2:] if is_pair else shown
        if question.pointer == model.REST:
            return rest or shown[1:]
        if question.pointer == model.OTHER:
            return rest if len(rest) == 1 else self.places[1:2] or self.earlier[-1:]
        return []

    @classmethod
    def restored(cls, context: Any, labels: Container[str], aspects: list[str]) -> State:
        """The context comes back from a slot, perhaps from an earlier build or release, so it is checked."""
        try:
            state = cls(**{name: context[name] for name in vars(cls()) if name in context})
            for name in ("places", "passed_over", "offered", "earlier", "listed"):
                setattr(state, name, [label for label in getattr(state, name) if label in labels])
            for name in ("subjects", "unwanted"):
                setattr(state, name, [Subject(**fields) for fields in getattr(state, name)])
            subjects = state.subjects + state.unwanted
            is_known = all(s.aspect in ("", *aspects) and s.theme in ("", *load_themes()) for s in subjects)
        except TypeError:
            return cls()
        texts = [state.kind, state.where, state.unknown]
        texts += [text for s in subjects for text in (s.topic, s.typed, s.word, s.hints)]
        return state if is_known and all(isinstance(text, str) for text in texts) else cls()


def next_state(
    question: Question, places: list[str], left_out: list[str], last: State, known: Vocabulary
) -> State:
    """The request that a question makes. It names `places`, and rules out those `left_out`."""
    subjects = question.subjects[:MAX_SUBJECTS]
    asked = State(question.kind, subjects, places, question.where, question.unwanted, left_out)
    pointed = [] if question.names and asked.kind != COMPARE else last.pointed_at(question)
    if not (question.names or pointed):
        if (
            asked.kind == FOLLOW
            and last.kind == SEARCH
            and (asked.where or any(s.is_topic for s in subjects))
        ):
            return _search(asked, last, known)  # "best sushi", and then "and pasta?" or "and in York?"
        nations = [subject for subject in subjects if subject.typed in CUISINES]
        if asked.kind == FOLLOW and nations and not any(known.serves(p, nations[0]) for p in last.places):
            asked.kind = SEARCH  # "how is the Greek place?", and then "what about Thai?"
        if asked.kind in (DESCRIBE, FOLLOW, kinds.CHECK) and not (last.places or last.waiting):
            is_local = asked.where and all(s.aspect or s.theme for s in subjects)
            asked.kind = SEARCH if is_local or any(map(known.is_cuisine, subjects)) else asked.kind
    if asked.kind == kinds.LIST and not places:
        return asked
    if asked.kind not in kinds.SEARCHES:
        asked.places = list(dict.fromkeys(pointed + places))
        return _about_places(asked, question, last, known)

    asked.passed_over += places  # "somewhere cheaper than Rosa"
    if asked.kind == kinds.SIMILAR:
        asked.passed_over = asked.passed_over or last.places[:1]
    elif asked.kind == kinds.MORE or _goes_on(asked, question, last):
        asked = _search(asked, last, known)
    elif last.kind != SEARCH and not ELSEWHERE.isdisjoint(question.words):
        asked.passed_over = asked.passed_over or last.places  # "where else does sushi?"
    unwanted = [subject for subject in asked.unwanted if subject.key not in question.waived]
    return replace(asked, kind=SEARCH, places=[], unwanted=unwanted)


def _goes_on(asked: State, question: Question, last: State) -> bool:
    """After a search, "no pubs" can only narrow it, and "the best Chinese restaurant" starts afresh."""
    if last.kind != SEARCH or question.pointer:
        return question.continues
    if not any(asked.subjects) and (asked.unwanted or asked.passed_over):
        return True
    # A bare wish, such as "generous portions would help", is no request of its own.
    if AFRESH.isdisjoint(question.words) and not any(s.is_topic for s in asked.subjects):
        return True
    return question.continues and not (
        "best" in question.words[:-1] and any(s.is_topic for s in asked.subjects)
    )


def _search(asked: State, last: State, known: Vocabulary) -> State:
    """New wishes add to the last search, or to the last subject. With none, the next places are wanted."""
    is_changed = asked.subjects or asked.where or asked.unwanted or asked.passed_over
    seen = [] if is_changed and last.kind == SEARCH else last.places
    # A new dish takes the place of the old dish, and a new cuisine that of the old cuisine.
    replaced = {known.is_cuisine(subject) for subject in asked.subjects if subject.is_topic}
    ruled_out = {subject.key for subject in asked.unwanted}
    kept = [
        subject if last.kind == SEARCH else replace(subject, is_bad=False, word="")
        for subject in last.subjects
        if not (subject.is_topic and known.is_cuisine(subject) in replaced) and subject.key not in ruled_out
    ]
    return State(
        SEARCH,
        known.distinct(kept + asked.subjects)[-MAX_SUBJECTS:],
        where=asked.where or last.where,
        unwanted=(last.unwanted + asked.unwanted)[-MAX_SUBJECTS:],
        passed_over=(last.passed_over + seen + asked.passed_over)[-MAX_PASSED_OVER:],
    )


def _about_places(asked: State, question: Question, last: State, known: Vocabulary) -> State:
    kind, subjects, places = asked.kind, asked.subjects, asked.places
    is_named = bool(question.names or places)
    if kind == FOLLOW:
        # "What about Rosa?" asks the same again, and "and the service?" keeps to a trend or a comparison.
        is_same = last.kind != SEARCH and (not any(subjects) or last.kind in (kinds.TREND, COMPARE))
        is_another = last.kind == COMPARE and is_named and not last.waiting
        kind = last.kind if is_same and not is_another else DESCRIBE
    # "Is the service slow?", and then "has it improved?"
    is_same_trend = (
        kind == kinds.TREND
        and all(s.is_aspect for s in last.subjects)
        and not has_term(question.words, WHOLE)
    )
    if question.continues or question.kind == FOLLOW or ((kind == WHY or is_same_trend) and not is_named):
        subjects = _carried_over(subjects, [s for s in last.subjects if not known.is_cuisine(s)], question)
    elif not is_named and not PLURALS.isdisjoint(question.words) and subjects and subjects[0].is_measure:
        # "How are the cocktails?", and then "are they dear?"
        subjects = [s for s in last.subjects if s.topic in known.dishes and s.typed != s.topic][:1] + subjects
    if kind == WHY and last.kind == kinds.TREND and not (any(asked.subjects) or is_named):
        kind = kinds.TREND
    if kind == WHY and last.kind in (kinds.COMPLAINTS, kinds.DISHES) and not (subjects or is_named):
        subjects = [Subject(is_bad=last.kind == kinds.COMPLAINTS)]

    if swapped := _swapped(asked, question, last):
        kind, places = COMPARE, swapped
    elif kind == COMPARE and len(question.names) < 2 and not places[1:]:
        pair = last.places if last.places[1:] else last.earlier[-1:] + last.places
        before = [place for place in last.places + last.earlier[::-1] if place not in places][:1]
        if last.kind == COMPARE and question.continues:  # "add Rosa"
            before = [place for place in last.places if place not in places]
        places = before + places if is_named else last.places if last.kind == SEARCH else pair
        if len(places) == 1 and (subjects[1:] or not is_named):  # "is the food better than the service?"
            kind = DESCRIBE
    elif not is_named:
        is_of_all = kind in (kinds.CHECK, WHY) and not PLURALS.isdisjoint(question.words)
        is_top = last.kind == SEARCH and not is_of_all
        places = last.places[:1] if is_top else last.places
        asked.unknown = last.unknown
    earlier = [place for place in dict.fromkeys(last.earlier + last.places[:1]) if place not in places[:1]]
    listed = last.places if last.places[1:] else last.listed
    listed = listed if set(places) <= set(listed) else []
    return replace(
        asked, kind=kind, subjects=subjects, places=places, earlier=earlier[-MAX_EARLIER:], listed=listed
    )


def _swapped(asked: State, question: Question, last: State) -> list[str]:
    """The places to compare after "swap Rosa for Luigi", or "Luigi instead of Rosa"."""
    if last.kind != COMPARE or asked.kind not in (COMPARE, FOLLOW) or not has_term(question.words, SWAPPING):
        return []
    named = asked.places + asked.passed_over
    kept = [place for place in last.places if place not in named]
    new = [place for place in named if place not in last.places]
    return kept + new if new and 0 < len(kept) < len(last.places) else []


def _carried_over(own: list[Subject], before: list[Subject], question: Question) -> list[Subject]:
    """The subjects of a question that leans on the last one."""
    if any(own):
        # "How is the steak?", and then "how much is it?"
        dishes = [subject for subject in before if subject.is_topic and question.continues]
        return dishes[:1] + own if all(subject.is_measure for subject in own) else own
    if question.kind in (FOLLOW, WHY):
        return before
    [side] = own[:1] or [Subject()]
    return [replace(subject, word=side.word, is_bad=side.is_bad) for subject in before] or own
