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
from rasa_ssa.guide.asking.question import Question
from rasa_ssa.guide.asking.reporting.replies import Reporter
from rasa_ssa.guide.asking.reporting.search import Searcher
from rasa_ssa.guide.asking.understanding.names import Name
from rasa_ssa.guide.asking.understanding.reading import QuestionReader
from rasa_ssa.guide.asking.understanding.settling import Settler
from rasa_ssa.guide.asking.wording import Wording
from rasa_ssa.guide.asking.wording.evidence import joined
from rasa_ssa.guide.asking.words import FUNCTION_WORDS
from rasa_ssa.guide.english.forms import folded_words
from rasa_ssa.guide.store import Restaurant, Store

MAX_CHOICES, MAX_COMPARED, MAX_SUGGESTIONS = 5, 5, 3
# A suggestion's key is a restaurant's id and a position in this list.
_SUGGESTED = [kinds.DESCRIBE, kinds.WHY, kinds.COMPLAINTS, kinds.DISHES, kinds.TREND]
_CONFIRMED = "0"
# Below this, an answer about something that the diner did not name says that it is a guess.
_CERTAIN = 0.9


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
        self._reader = QuestionReader(store)
        self._reporter = Reporter(store, self._reader.vocabulary, wording)
        self._settler = Settler(store, self._reader, self._reporter)
        self._searcher = Searcher(store, self._reader, self._reporter, wording)

    def answer(self, text: str, context: Any, choice: str | None) -> Answer:
        last = State.restored(context, self._store.ids, self._reader.vocabulary.aspects)
        if choice is not None:
            return self._chosen(choice, last)
        question = self._reader.read(text, last.after)
        if question.kind == kinds.YES and last.unconfirmed:
            return self._carry_out(last)
        if last.waiting and (picked := self._picked(question, last)):
            return self._resume(last, picked)
        answer = self._reply(question, last)
        guesses = [
            self._say.taken_for(name.typed, label)
            for name in question.names
            for label in self._labels(name.candidates)
            if name.is_guess and label in answer.restaurants
        ]
        unnamed = [s for s in question.subjects if self._reader.vocabulary.is_guess(s, question.words)]
        if unnamed and answer.restaurants and question.confidence < _CERTAIN:
            guesses.append(self._say.taken_as([self._reporter.about(subject) for subject in unnamed]))
        lines = [answer.text, *dict.fromkeys(guesses)]
        if question.where and question.names and not self._reader.names.knows_locations:
            unplaced = [p for p in answer.restaurants if not self._settler.is_reviewed(question.where, [p])]
            lines[:0] = [self._say.unplaced(place, question.where) for place in unplaced[:1]]
        return replace(answer, text="\n".join(lines))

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
        if choice == _CONFIRMED and last.unconfirmed:
            return self._carry_out(last)
        key = re.fullmatch(rf"([0-9]{{1,19}})(?:-([0-{len(_SUGGESTED) - 1}]))?", choice)
        if not key or not (place := self._store.restaurants.get(int(key[1]))):
            return self._ask_which(last)
        if not key[2]:
            return self._resume(last, place.label)
        kind = _SUGGESTED[int(key[2])]
        return self._report(State(kind, last.subjects if kind == kinds.WHY else [], [place.label]))

    def _picked(self, question: Question, last: State) -> str | None:
        """The place on offer that "the second one", "yes", "Leeds" or "the Thai one" picks."""
        if last.offered and not question.subjects and len(pointed := last.pointed_at(question)) == 1:
            return pointed[0]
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
        self._settler.settle(question, last)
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
        return self._carry_out(state) if question.confidence >= kinds.SURE else self._ask_whether(state, last)

    def _carry_out(self, state: State) -> Answer:
        state = replace(state, unconfirmed=False)
        if state.kind == kinds.LIST:
            keys = self._searcher.among(state.subjects, state.where)
            offered = self._labels(keys, 10)
            return self._answer(self._say.known(offered, len(keys)), State(offered=offered[:MAX_CHOICES]))
        if state.kind == kinds.SEARCH:
            text, found = self._searcher.search(
                state.subjects, state.where, state.unwanted, state.passed_over
            )
            return self._answer(text, replace(state, places=found), found)
        return self._report(state)

    def _aside(self, question: Question, last: State, places: list[str]) -> Answer | None:
        """Answer a message that the reviews cannot answer, and leave the conversation's state unchanged."""
        kept = State(places=places) if places else replace(last, unconfirmed=False)
        replies = {kinds.HELP: self._say.help, kinds.THANKS: self._say.welcome, kinds.YES: self._say.welcome}
        replies |= {kinds.GOODBYE: self._say.goodbye, kinds.LETDOWN: self._say.sorry}
        if question.kind in (kinds.YES, kinds.NO) and last.waiting:
            return self._ask_which(last)
        if not (text := (self._say.declined | replies).get(question.kind)):
            return self._unsure(kept, bool(places)) if question.kind in (kinds.UNCLEAR, kinds.NO) else None
        if question.confidence < kinds.SURE:
            return self._unsure(kept, bool(places))
        return Answer(text, context=asdict(kept), understood=question.kind not in (*replies, kinds.OFF_TOPIC))

    def _unsure(self, state: State, is_understood: bool) -> Answer:
        text = self._say.unsure(state.places[0] if len(state.places) == 1 else "")
        suggestions = self._suggestions(State(kinds.UNCLEAR, places=state.places[:1]))
        return Answer(text, context=asdict(state), understood=is_understood, suggestions=suggestions)

    def _ask_whether(self, state: State, last: State) -> Answer:
        """Say what the question was taken to be, and answer only after a yes."""
        if not (state.places or any(state.subjects)):
            return self._unsure(last, False)
        abouts = [self._reporter.about(subject) for subject in state.subjects if subject]
        return Answer(
            self._say.whether(state.kind, abouts, state.places),
            context=asdict(replace(state, unconfirmed=True)),
            understood=bool(abouts) or state.places != last.places,
            suggestions=[Choice(self._say.confirmation, _CONFIRMED)],
        )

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
                for kind in ([kinds.DESCRIBE] if state.kind == kinds.UNCLEAR else []) + _SUGGESTED[1:]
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
        still_unknown = self._say.still_unknown(state.unknown) if state.unknown else ""
        text = self._say.compare_with if is_second else joined(still_unknown, self._say.which_restaurant)
        return self._answer(text, state)

    def _unknown(self, question: Question, name: Name, state: State, last: State) -> Answer:
        """After what is surely another restaurant, "and the service?" must not be about the one before.
        A word that only might be a name leaves that one in place."""
        offered = self._labels(name.candidates, 3)
        if state.kind != kinds.COMPARE:
            is_another = name.is_cued or (
                name.is_likely and len(question.words) > 2 and question.kind != kinds.FOLLOW
            )
            state.places = [] if is_another else last.places
            state.unknown = "" if state.places or offered else name.typed
        text = self._say.unknown(name.typed, offered)
        if len(state.places) == 1 and state.kind != kinds.COMPARE and not offered:
            text = f"{text} {self._say.staying_with(state.places[0])}"
        answer = self._answer(text, replace(state, offered=offered, waiting=True))
        return replace(answer, understood=name.is_cued or last.waiting or any(state.subjects))

    def _report(self, state: State) -> Answer:
        places = state.places[:MAX_COMPARED] or (list(self._store.ids) if len(self._store.ids) == 1 else [])
        state = replace(state, places=places, offered=[], waiting=False)
        state.unknown = "" if places else state.unknown
        if len(places) > 1 and state.kind == kinds.DESCRIBE:
            state.kind = kinds.COMPARE
        if len(places) < (2 if state.kind == kinds.COMPARE else 1):
            return replace(self._ask_which(state), understood=state.kind != kinds.WHY)
        text = self._reporter.report(state.kind, places, state.subjects, state.unwanted)
        return self._answer(text, state, places)
