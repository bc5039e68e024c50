"""The dialogue's state, and how a question that leaves things unsaid carries on from it."""

from __future__ import annotations

from collections.abc import Container
from dataclasses import dataclass, field, replace
from typing import Any

from rasa_ssa.guide.asking import question as kinds
from rasa_ssa.guide.asking.question import COMPARE, DESCRIBE, FOLLOW, MORE, SEARCH, TREND, WHY, Question
from rasa_ssa.guide.asking.subjects import Subject, Vocabulary
from rasa_ssa.guide.asking.themes import load_themes
from rasa_ssa.guide.asking.words import has_cue

MAX_SUBJECTS, MAX_PASSED_OVER, MAX_EARLIER = 5, 30, 5


@dataclass
class State:
    """The last request. Places are kept by label, which outlives a rebuild.

    The guide is in one of three states. It has reported on `places`; or it has found them by a search,
    leaving out those `passed_over`; or it is `waiting` for a name, perhaps one of those `offered`.
    `earlier` has the places before, oldest first, for "which of the two?" and "go back". `listed` has those
    of the last search or comparison, for "and the third one?".
    """

    kind: str = DESCRIBE
    subjects: list[Subject] = field(default_factory=list)
    places: list[str] = field(default_factory=list)
    where: str = ""
    unwanted: list[Subject] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)
    offered: list[str] = field(default_factory=list)
    waiting: bool = False
    earlier: list[str] = field(default_factory=list)
    listed: list[str] = field(default_factory=list)

    @property
    def shown(self) -> list[str]:
        """The places that "the first one" counts among."""
        return self.places if self.places[1:] else self.listed or self.earlier + self.places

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
        texts = [state.kind, state.where, *(text for s in subjects for text in (s.topic, s.typed, s.word))]
        return state if is_known and all(isinstance(text, str) for text in texts) else cls()


def next_state(
    question: Question, places: list[str], left_out: list[str], last: State, known: Vocabulary
) -> State:
    """The request that a question makes. It names `places`, and rules out those `left_out`."""
    subjects, words = question.subjects[:MAX_SUBJECTS], set(question.words)
    asked = State(_in_context(question, last), subjects, places, question.where, question.unwanted, left_out)
    if asked.kind in (kinds.COMPLAINTS, kinds.PRAISE) and "ones" in words and not subjects:
        asked.subjects = last.subjects  # "what do the bad ones say?"
    if not question.names and (several := _several(question.words, last)):
        asked = replace(asked, kind=COMPARE, places=several, subjects=subjects or last.subjects)
        return _about_places(asked, len(several), last, known)
    if question.names:
        if asked.kind in (SEARCH, MORE) and words & {"than", "like"}:  # "somewhere cheaper than Rosa"
            return replace(asked, kind=SEARCH, passed_over=places)
    elif asked.kind == MORE and last.kind == SEARCH:
        return _searched_again(asked, last)
    elif asked.kind == MORE and (subjects or question.kind == SEARCH or has_cue(question.words, "searching")):
        # With no wish of its own, it is a search for what was last asked about.
        wishes = [] if any(subjects) else [replace(s, is_bad=False, word="") for s in last.subjects if s]
        return _searched_again(replace(asked, subjects=wishes or subjects), State(places=last.places))
    elif asked.kind == FOLLOW and last.kind == SEARCH and not words & {"the", "their", "there", "it"}:
        # "Best sushi", and then "and pasta?" or "and in York?"
        return replace(
            last, subjects=subjects or last.subjects, where=asked.where or last.where, passed_over=[]
        )
    elif asked.kind == SEARCH:
        return asked
    elif asked.kind != kinds.LIST and not last.places:
        is_wish_list = (len(subjects) > 2 or has_cue(question.words, "seeking")) and not has_cue(
            question.words, "the_place"
        )
        if asked.where or is_wish_list or any(map(known.is_cuisine, subjects)):
            return replace(asked, kind=SEARCH)
    return _about_places(asked, len(question.names), last, known)


def _in_context(question: Question, last: State) -> str:
    """A question's kind, given what came before it, which the reader does not see."""
    kind, subjects, words = question.kind, question.subjects, set(question.words)
    if kind == kinds.UNSURE:  # its subjects are clear, though its kind is not
        kind = DESCRIBE if question.names else FOLLOW if last.places else SEARCH
    if kind == last.kind == SEARCH and (
        words & {"one", "those", "them"} or question.words[:2] == ["which", "is"]
    ):
        return MORE  # "which is cheapest?" is about the places just found
    if question.names:
        return kind
    if kind == SEARCH and has_cue(question.words, "elsewhere") and not any(subjects):
        return MORE  # "who else does a good one?"
    if kind == SEARCH != last.kind and last.places and len(words) == 1 and any(s.is_bad for s in subjects):
        return FOLLOW  # "expensive?"
    if kind == COMPARE and not last.shown[1:] and words & {"who", "where"}:
        return MORE  # "who does it better?"
    is_comparative = any(s.is_aspect for s in subjects) and any(word.endswith("er") for word in words)
    if last.kind == SEARCH and is_comparative and (kind == FOLLOW or len(words) == 1):
        return MORE  # "and cheaper?"
    if kind == FOLLOW and last.kind == kinds.COMPLAINTS and subjects and question.words[0] == "about":
        return kinds.COMPLAINTS
    return kind


def _several(words: list[str], last: State) -> list[str]:
    """The places meant by "the other two" or "which of the three?"."""
    if has_cue(words, "the_rest"):
        places = [place for place in last.listed if place not in last.places]
    else:
        is_among = last.kind != SEARCH and words[:2] in (["which", "has"], ["which", "does"])
        places = last.shown if is_among or has_cue(words, "all_of_them") else []
    return places if places[1:] else []


def _about_places(asked: State, names: int, last: State, known: Vocabulary) -> State:
    kind, subjects, places = asked.kind, asked.subjects, asked.places
    is_bare = kind in (FOLLOW, MORE, *kinds.SMALL_TALK)
    refers_back = is_bare or kind == WHY or (kind == COMPARE and names < 2) or (kind == TREND and not names)
    if refers_back and not any(subjects):
        is_bad = any(subject.is_bad for subject in subjects)
        inherited = [subject for subject in last.subjects if not known.is_cuisine(subject)]
        subjects = [replace(s, is_bad=is_bad) if kind == COMPARE else s for s in inherited] or subjects

    if kind == MORE:
        kind = kinds.DISHES if asked.unwanted else WHY
    elif is_bare and (last.kind == TREND or (last.kind == COMPARE and (last.waiting or not names))):
        kind = last.kind
    elif is_bare and names and not any(asked.subjects) and last.kind not in (SEARCH, COMPARE):
        kind = last.kind  # "what about Rosa?" asks the same again
    elif is_bare or kind == SEARCH or (kind == kinds.LIST and names):
        kind = DESCRIBE

    if kind == WHY and last.kind == kinds.COMPLAINTS and not subjects:
        subjects = [Subject(is_bad=True)]

    if kind == COMPARE and names < 2:
        pair = last.places if last.places[1:] else last.earlier[-1:] + last.places
        before = last.places[:1] if names else pair
        places = list(dict.fromkeys(before + places))
        if len(places) == 1 and len(subjects) > 1:  # "is the food better than the service?"
            kind = DESCRIBE
    elif not names:
        places = last.places[:1] if last.kind == SEARCH else last.places
    earlier = [place for place in dict.fromkeys(last.earlier + last.places[:1]) if place not in places[:1]]
    listed = last.places if last.places[1:] else last.listed
    listed = listed if set(places) <= set(listed) else []
    return replace(
        asked, kind=kind, subjects=subjects, places=places, earlier=earlier[-MAX_EARLIER:], listed=listed
    )


def _searched_again(asked: State, last: State) -> State:
    """New wishes add to the last search. With none, "anywhere else?" wants the next places."""
    is_changed = asked.subjects or asked.where or asked.unwanted or asked.passed_over
    seen = [] if is_changed and last.kind == SEARCH else last.passed_over + last.places
    wishes = list({subject.key: subject for subject in last.subjects + asked.subjects}.values())
    return State(
        SEARCH,
        wishes[-MAX_SUBJECTS:],
        where=asked.where or last.where,
        unwanted=(last.unwanted + asked.unwanted)[-MAX_SUBJECTS:],
        passed_over=(seen + asked.passed_over)[-MAX_PASSED_OVER:],
    )
