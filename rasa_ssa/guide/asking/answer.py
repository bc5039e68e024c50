"""Answer a question, or else ask back: which restaurant, or what was meant."""

from __future__ import annotations

import heapq
import re
from collections.abc import Collection
from dataclasses import asdict, dataclass, field, replace
from typing import Any, NamedTuple

from rasa_ssa.common.errors import SsaError
from rasa_ssa.guide.asking import question as kinds
from rasa_ssa.guide.asking.dialogue import MAX_PASSED_OVER, State, next_state
from rasa_ssa.guide.asking.model import split_words
from rasa_ssa.guide.asking.names import Name
from rasa_ssa.guide.asking.question import Question, Reader
from rasa_ssa.guide.asking.replies import Reporter
from rasa_ssa.guide.asking.search import Searcher
from rasa_ssa.guide.asking.subjects import Subject
from rasa_ssa.guide.asking.wording import Wording
from rasa_ssa.guide.asking.words import FUNCTION_WORDS, KINDS_OF_PLACE, has_cue
from rasa_ssa.guide.english.forms import folded_words
from rasa_ssa.guide.store import Restaurant, Store

MAX_CHOICES, MAX_COMPARED, MAX_SUGGESTIONS = 5, 4, 3
# A word that a smaller share of a place's reviews use is not something that the place is known to have.
_SELDOM = 0.01
# A suggestion's key is a restaurant's id and a position in this list.
_SUGGESTED = [kinds.DESCRIBE, kinds.WHY, kinds.COMPLAINTS, kinds.DISHES, kinds.TREND]
_ORDINALS = {"first": 0, "1st": 0, "former": 0, "second": 1, "2nd": 1, "latter": 1, "third": 2, "3rd": 2}
_ORDINALS |= {"fourth": 3, "fifth": 4, "top": 0, "last": -1}
_PICK = re.compile(rf"\b({'|'.join(_ORDINALS)})(?: one\b| place\b| option\b|$)|(?:^|number |option )([1-5])$")


class Choice(NamedTuple):
    """A restaurant or a next question on offer. Pass `key` to `Guide.ask` as `choice` to pick it."""

    label: str
    key: str


@dataclass(frozen=True)
class Answer:
    """What the guide says.

    Attributes:
        text: The answer.
        restaurants: The places that it reports on. Empty for a question back, a refusal or an unknown place.
        aspect: The aspect that was asked about, if one was.
        choices: Places to pick from, for buttons.
        context: Plain JSON to pass to the next `ask`, for follow-ups.
        understood: False if the text was nothing that the guide can use.
        suggestions: Likely next questions, for buttons.
    """

    text: str
    restaurants: list[str] = field(default_factory=list)
    aspect: str | None = None
    choices: list[Choice] = field(default_factory=list)
    context: dict[str, Any] = field(default_factory=dict)
    understood: bool = True
    suggestions: list[Choice] = field(default_factory=list)


class Answerer:
    """Answers from one build of the guide."""

    def __init__(self, store: Store, wording: Wording) -> None:
        self._store, self._say = store, wording
        self._reader = Reader(store)
        self._reporter = Reporter(store, self._reader.vocabulary, wording)
        self._searcher = Searcher(store, self._reader, self._reporter, wording)

    def answer(self, text: str, context: Any, choice: str | None) -> Answer:
        last = State.restored(context, self._store.ids, self._reader.vocabulary.aspects)
        if choice is not None:
            return self._chosen(choice, last)
        question = self._reader.read(text)
        if picked := self._picked(question, last):
            if last.waiting:
                return self._resume(last, picked)
            question.names = [Name(frozenset([self._store.ids[picked]]))]
            if question.kind in (kinds.UNSURE, kinds.SEARCH):
                question.kind = kinds.FOLLOW
        answer = self._reply(question, last)
        guesses = [
            self._say.taken_for(name.typed, label)
            for name in question.names
            for label in self._labels(name.candidates)
            if name.is_guess and label in answer.restaurants
        ]
        unnamed = [s for s in question.subjects if self._reader.vocabulary.is_guess(s, question.words)]
        if unnamed and answer.restaurants:
            guesses.append(self._say.taken_as([self._reporter.about(subject) for subject in unnamed]))
        if question.where and question.names and not self._reader.names.knows_locations:
            guesses += [self._say.no_locations(question.where)] if answer.restaurants else []
        return replace(answer, text="\n".join([answer.text, *dict.fromkeys(guesses)]))

    def named(self, name: str) -> list[Restaurant]:
        """The restaurants that a bare name fits."""
        if name in self._store.ids:
            return [self._store.restaurants[self._store.ids[name]]]
        words = split_words(name)
        found = self._reader.names.find(words, [1.0] * len(words))
        if keys := {key for each in found if each.is_known for key in each.candidates}:
            return sorted((self._store.restaurants[key] for key in keys), key=lambda place: place.label)
        raise SsaError(self._say.unknown(name, self._labels(found[0].candidates, 3) if found else []))

    def restaurants_in(self, text: str) -> dict[str, list[str]]:
        return {name.typed: self._labels(name.candidates) for name in self._reader.known_names(text)}

    def _chosen(self, choice: str, last: State) -> Answer:
        key = re.fullmatch(rf"([0-9]{{1,19}})(?:-([0-{len(_SUGGESTED) - 1}]))?", choice)
        if not key or not (place := self._store.restaurants.get(int(key[1]))):
            return self._ask_which(last)
        if not key[2]:
            return self._resume(last, place.label)
        kind = _SUGGESTED[int(key[2])]
        return self._report(State(kind, last.subjects if kind == kinds.WHY else [], [place.label]))

    def _picked(self, question: Question, last: State) -> str | None:
        """The place that "the second one", "go back", "2", "yes", "Leeds" or "the Thai one" picks."""
        options, is_named = last.offered or last.shown, any(name.is_known for name in question.names)
        if (pick := _PICK.search(" ".join(question.words))) and (last.offered or len(options) > 1):
            position = _ORDINALS[pick[1]] if pick[1] else int(pick[2]) - 1
            if position < len(options) and not is_named:
                return options[position]
        if has_cue(question.words, "going_back") and not is_named and question.kind != kinds.COMPARE:
            others = [place for place in last.listed if place not in last.places]
            if before := others if len(others) == 1 else last.earlier:
                return before[-1]
        if not last.waiting:
            return None
        if question.kind == kinds.YES and len(last.offered) == 1:
            return last.offered[0]
        words = set(question.words) - FUNCTION_WORDS
        places = [self._store.restaurants[self._store.ids[label]] for label in last.offered]
        fitting = [p.label for p in places if words <= set(folded_words(f"{p.label} {p.city} {p.cuisines}"))]
        return fitting[0] if words and len(fitting) == 1 else None

    def _resume(self, last: State, label: str) -> Answer:
        others = [place for place in last.places if place != label] if last.kind == kinds.COMPARE else []
        places = [*others, label] if last.waiting else [label]
        return self._report(replace(last, kind=last.kind if last.waiting else kinds.DESCRIBE, places=places))

    def _reply(self, question: Question, last: State) -> Answer:
        self._settle_partial_names(question, last)
        self._settle_names(question, last)
        self._settle_branch(question, last)
        known = [name for name in question.names if name.is_known]
        places = [self._labels(name.candidates)[0] for name in known if len(name.candidates) == 1]
        if aside := self._aside(question, last, places):
            return aside
        left_out = self._labels(question.unwanted_places, MAX_PASSED_OVER)
        state = next_state(question, list(dict.fromkeys(places)), left_out, last, self._reader.vocabulary)
        for name in question.names:
            if not name.is_known:
                return self._unknown(question, name, state, last)
            if len(name.candidates) > 1:
                offered = self._labels(name.candidates)
                text = self._say.ambiguous(offered, len(name.candidates))
                return self._answer(text, replace(state, places=places, offered=offered, waiting=True))
        if state.kind == kinds.LIST:
            keys = self._searcher.among(state.subjects, state.where)
            offered = self._labels(keys, 10)
            return self._answer(self._say.known(offered, len(keys)), State(offered=offered[:MAX_CHOICES]))
        if state.kind == kinds.SEARCH:
            if has_cue(question.words, "alike") and not any(state.subjects):
                state.subjects = self._cuisine_of(places or left_out or last.places)
            text, found = self._searcher.search(
                state.subjects, state.where, state.unwanted, state.passed_over
            )
            return self._answer(text, replace(state, places=found), found)
        return self._report(state)

    def _cuisine_of(self, places: list[str]) -> list[Subject]:
        """The rarest cuisine that the first place shares with another, for "anything similar?"."""
        known = self._reader.vocabulary
        keys = {self._store.ids[place] for place in places[:1]}
        shared = [(len(ids), name) for name, ids in known.cuisines.items() if keys and keys < ids]
        return [known.subject(min(shared)[1].split())] if shared else []

    def _settle_partial_names(self, question: Question, last: State) -> None:
        """A word from the middle of a name must not leave the answer to be about the place before."""
        names = self._reader.names
        if not question.names and question.kind not in (kinds.SEARCH, kinds.MORE):
            for subject in [s for s in question.subjects if s.topic and not s.theme]:
                words = subject.typed.split()
                found = [self._reporter.mentions(place, subject) for place in last.places]
                is_reviewed = any(each.reviews > _SELDOM * each.total for each in found)
                is_a_thing = any(
                    f"{word} {subject.typed}" in " ".join(question.words) for word in ("a", "an", "any")
                )
                if is_reviewed or is_a_thing or self._reader.vocabulary.is_listed(subject.typed):
                    continue
                if keys := names.partly_named(words):
                    question.names.append(names.whole(words) or Name(keys, False, True, typed=subject.typed))
                    question.subjects.remove(subject)
        recent = {self._store.ids[place] for place in last.earlier + last.listed + last.places}
        for index, name in enumerate(question.names):
            if not name.is_known and (keys := names.partly_named(folded_words(name.typed)) & recent):
                question.names[index] = name._replace(candidates=keys, is_known=True)

    def _settle_names(self, question: Question, last: State) -> None:
        """Handle a word that may be an unknown restaurant. More often it is a subject, or small talk."""
        vocabulary, known = self._reader.vocabulary, sum(name.is_known for name in question.names)
        has_places = known >= (2 if question.kind == kinds.COMPARE else 1)
        is_search = question.kind in (kinds.SEARCH, kinds.MORE)
        for name in [name for name in question.names if not (name.is_known or name.is_cued)]:
            subject = vocabulary.subject(folded_words(name.typed))
            is_reviewed = any(self._reporter.mentions(place, subject).reviews for place in last.places)
            is_reviewed = is_reviewed and question.kind in (kinds.FOLLOW, kinds.DESCRIBE)
            # "The fish" is a dish, and so is "the sea bass" beside a restaurant's name.
            is_plain = vocabulary.is_listed(subject.typed) and not name.candidates
            is_thing = vocabulary.is_cuisine(subject) or (vocabulary.is_clear(subject) if known else is_plain)
            if has_places or is_search or is_reviewed or is_thing:
                question.names.remove(name)
                is_wanted = is_search or (is_thing and not has_places) or not question.subjects
                question.subjects += [subject] if is_wanted and subject.typed not in KINDS_OF_PLACE else []
        if question.kind == kinds.FOLLOW and last.kind != kinds.SEARCH and not question.names:
            # "What about the red lion?" may be another place, if this one's reviews have no red lion.
            for subject in [s for s in question.subjects if " " in s.topic and not (s.aspect or s.theme)]:
                if not any(self._reporter.mentions(place, subject).reviews for place in last.places):
                    question.names, question.subjects = [Name(frozenset(), False, typed=subject.typed)], []
        if not (question.names or last.places or is_search or len(self._store.ids) == 1):
            # With no restaurant in sight, "the rooftop" may be The Rooftop.
            for subject in question.subjects:
                if whole := self._reader.names.whole(subject.typed.split()):
                    question.names, question.subjects = (
                        [whole],
                        [s for s in question.subjects if s != subject],
                    )

    def _settle_branch(self, question: Question, last: State) -> None:
        """A city or a street picks a branch: of the restaurant that is named, or of the one before."""
        is_search = question.kind in (kinds.SEARCH, kinds.MORE, kinds.LIST)
        if not question.where or is_search or not self._reader.names.knows_locations:
            return
        there = frozenset(self._reader.names.located(question.where.split()))
        if len(question.names) == 1:
            [name] = question.names
            typed, narrowed = f"{name.typed} in {question.where.title()}", name.candidates & there
            elsewhere = name._replace(typed=typed, is_known=False, is_cued=True)
            question.names = [name._replace(candidates=narrowed) if narrowed else elsewhere]
        elif last.kind != kinds.SEARCH:
            chains = {self._store.restaurants[self._store.ids[place]].name_words for place in last.places}
            branches = frozenset(k for k in there if self._store.restaurants[k].name_words in chains)
            if branches or len(there) == 1:
                question.names.append(Name(branches or there))

    def _aside(self, question: Question, last: State, places: list[str]) -> Answer | None:
        """Answer a message that the reviews cannot answer, and leave the conversation's state unchanged."""
        kept = State(places=places) if places else last
        if question.kind in self._say.declined:
            return Answer(self._say.declined[question.kind], context=asdict(kept))
        if question.kind in (kinds.YES, kinds.NO) and last.waiting:
            return self._ask_which(last)
        is_clear = any(map(self._reader.vocabulary.is_clear, question.subjects))
        is_lost = question.kind == kinds.UNSURE and not is_clear
        if is_lost or (question.kind == kinds.NO and not places):
            suggestions = self._suggestions(State(kinds.UNSURE, places=kept.places[:1]))
            text = self._say.unsure(kept.places[0] if len(kept.places) == 1 else "")
            return Answer(text, context=asdict(kept), understood=bool(places), suggestions=suggestions)
        if question.kind in kinds.SMALL_TALK and not places:
            is_remark = last.places and len(question.words) < 3 and not has_cue(question.words, "greeting")
            text = self._say.help if question.kind == kinds.CHAT and not is_remark else self._say.welcome
            return Answer(text, context=asdict(last), understood=False)
        return None

    def _labels(self, keys: Collection[int], limit: int = MAX_CHOICES) -> list[str]:
        """The most reviewed first."""
        restaurants = self._store.restaurants
        best = heapq.nlargest(limit, keys, key=lambda key: (restaurants[key].reviews, key))
        return [restaurants[key].label for key in best]

    def _answer(self, text: str, state: State, reported: Collection[str] = ()) -> Answer:
        choices = [Choice(label, str(self._store.ids[label])) for label in state.offered]
        aspect = next((subject.aspect for subject in state.subjects if subject.aspect), None)
        suggestions = self._suggestions(state) if reported else []
        return Answer(text, list(reported), aspect, choices, asdict(state), suggestions=suggestions)

    def _suggestions(self, state: State) -> list[Choice]:
        if state.kind in (kinds.SEARCH, kinds.COMPARE):
            offers = [(place, kinds.DESCRIBE) for place in state.places]
        else:
            offers = [
                (place, kind)
                for place in state.places[:1]
                for kind in ([kinds.DESCRIBE] if state.kind == kinds.UNSURE else []) + _SUGGESTED[1:]
                if kind != state.kind and self._reporter.has_more(kind, place, state.subjects)
            ]
        return [
            Choice(self._say.suggestion(kind, place), f"{self._store.ids[place]}-{_SUGGESTED.index(kind)}")
            for place, kind in offers[:MAX_SUGGESTIONS]
        ]

    def _ask_which(self, state: State) -> Answer:
        is_second = state.places and state.kind == kinds.COMPARE
        state = replace(state, places=state.places if is_second else [], waiting=True)
        few = len(self._store.ids) <= MAX_CHOICES
        state.offered = [label for label in self._store.ids if label not in state.places] if few else []
        return self._answer(self._say.compare_with if is_second else self._say.which_restaurant, state)

    def _unknown(self, question: Question, name: Name, state: State, last: State) -> Answer:
        """After what is surely another restaurant, "and the service?" must not be about the one before.
        A word that only might be a name leaves that one in place."""
        offered = self._labels(name.candidates, 3)
        if state.kind != kinds.COMPARE:
            is_another = name.is_cued or (
                name.is_likely and len(question.words) > 2 and question.kind != kinds.FOLLOW
            )
            state.places = [] if is_another else last.places
        text = self._say.unknown(name.typed, offered)
        if len(state.places) == 1 and state.kind != kinds.COMPARE and not offered:
            text = f"{text} {self._say.staying_with(state.places[0])}"
        answer = self._answer(text, replace(state, offered=offered, waiting=True))
        return replace(answer, understood=name.is_cued or last.waiting or any(state.subjects))

    def _report(self, state: State) -> Answer:
        places = state.places[:MAX_COMPARED] or (list(self._store.ids) if len(self._store.ids) == 1 else [])
        state = replace(state, places=places, offered=[], waiting=False)
        if len(places) > 1 and state.kind == kinds.DESCRIBE:
            state.kind = kinds.COMPARE
        if len(places) < (2 if state.kind == kinds.COMPARE else 1):
            return replace(self._ask_which(state), understood=state.kind != kinds.WHY)
        text = self._reporter.report(state.kind, places, state.subjects, state.unwanted)
        return self._answer(text, state, places)
