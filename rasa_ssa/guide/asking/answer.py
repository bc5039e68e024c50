"""Step 6: settle what a question asks for, given what was said before, or else ask back."""

from __future__ import annotations

import heapq
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, NamedTuple

from rasa_ssa.common.errors import SsaError
from rasa_ssa.guide.asking.names import is_spelled_out
from rasa_ssa.guide.asking.question import (
    COMPARE,
    DESCRIBE,
    DISHES,
    LIST,
    PROS_CONS,
    RANK,
    WHY,
    Question,
    Subject,
)
from rasa_ssa.guide.asking.question_reader import Reader
from rasa_ssa.guide.asking.replies import Reporter
from rasa_ssa.guide.asking.tokens import DETERMINERS
from rasa_ssa.guide.asking.wording import Wording
from rasa_ssa.guide.english.forms import folded, folded_words
from rasa_ssa.guide.store import Restaurant, Store

MAX_CHOICES, MAX_COMPARED = 5, 4
_YES, _NO = ("yes", "yeah", "yep", "sure", "ok", "okay"), ("no", "nope")


class Choice(NamedTuple):
    """A restaurant on offer. Pass `key` to `Guide.ask` as `choice` to pick it."""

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
    """

    text: str
    restaurants: list[str] = field(default_factory=list)
    aspect: str | None = None
    choices: list[Choice] = field(default_factory=list)
    context: dict[str, Any] = field(default_factory=dict)
    understood: bool = True


@dataclass
class _State:
    """The last request. Places are kept by label, which outlives a rebuild. `waiting` is for a name."""

    kind: str = DESCRIBE
    subject: Subject = field(default_factory=Subject)
    places: list[str] = field(default_factory=list)
    offered: list[str] = field(default_factory=list)
    waiting: bool = False
    cuisine: str = ""
    city: str = ""
    worst: bool = False


class Answerer:
    """Answers from one build of the guide."""

    def __init__(self, store: Store, wording: Wording) -> None:
        self._store, self._say = store, wording
        self._reader = Reader(store)
        self._reporter = Reporter(store, self._reader.vocabulary, wording)

    def answer(self, text: str, context: Any, choice: str | None) -> Answer:
        last = self._restored(context)
        if choice is not None:
            chosen = (
                self._store.restaurants.get(int(choice)) if choice.isdecimal() and len(choice) < 20 else None
            )
            return self._resume(last, chosen.label) if chosen else self._ask_which(last)
        question = self._reader.read(text, expects_name=last.waiting)
        if picked := self._picked(question, last):
            if not question.subject or last.waiting:
                return self._resume(last, picked)
            last = replace(last, kind=DESCRIBE, places=[picked])
        elif last.waiting and last.offered and question.outline in _NO:
            return self._ask_which(last)
        answer = self._with_guesses(self._reply(question, last), question)
        names_one = any(mention.is_known for mention in question.mentions)
        short = len(question.tokens) <= 4 and not (question.subject.word or question.kind == RANK)
        fits = question.is_a_question or (short and (last.waiting or bool(question.subject and last.places)))
        return replace(answer, understood=answer.understood and (names_one or fits))

    def named(self, name: str) -> list[Restaurant]:
        """The restaurants that a bare name fits."""
        if name in self._store.ids:
            return [self._store.restaurants[self._store.ids[name]]]
        mentions = self._reader.read(f"at {name}", expects_name=True).mentions
        if keys := {key for mention in mentions if mention.is_known for key in mention.candidates}:
            return sorted((self._store.restaurants[key] for key in keys), key=lambda found: found.label)
        raise SsaError(self._say.unknown(name, self._labels(mentions[0].candidates, 3) if mentions else []))

    def _with_guesses(self, answer: Answer, question: Question) -> Answer:
        """A short or misspelt name could be another restaurant's, so the answer owns up to it."""
        notes = []
        for mention in question.mentions if answer.restaurants else ():
            place = self._store.restaurants[min(mention.candidates)]
            if not is_spelled_out(place.name_words, question.tokens[mention.start : mention.end]):
                notes.append(self._say.taken_for(question.typed(mention.indices), place.label))
        return replace(answer, text="\n".join([answer.text, *dict.fromkeys(notes)]))

    def _restored(self, context: Any) -> _State:
        """The context comes back from a slot, perhaps after a rebuild, so nothing in it is taken on trust."""
        try:
            state = _State(**{**context, "subject": Subject(**context["subject"])})
            state.places = [label for label in state.places if label in self._store.ids]
            state.offered = [label for label in state.offered if label in self._store.ids]
            texts = (state.kind, state.cuisine, state.city, state.subject.topic, state.subject.word)
            known = set(state.subject.aspects) <= set(self._reader.vocabulary.aspects)
        except (TypeError, KeyError):
            return _State()
        return state if known and all(isinstance(text, str) for text in texts) else _State()

    def _picked(self, question: Question, last: _State) -> str | None:
        """The place that "the second one", "2", "yes", "Leeds" or "the Thai one" picks."""
        options = last.offered or last.places
        if question.ordinal is not None and not question.mentions and question.ordinal < len(options) > 0:
            return options[question.ordinal]
        words = {token.text for token in question.tokens if not token.is_grammar} - {"branch"}
        if not last.waiting or not question.tokens:
            return None
        if not words:
            return last.offered[0] if len(last.offered) == 1 and question.tokens[0].text in _YES else None
        fitting = []
        for number, label in enumerate(last.offered, 1):
            place = self._store.restaurants[self._store.ids[label]]
            if words == {str(number)} or words <= set(folded_words(f"{label} {place.city} {place.cuisines}")):
                fitting.append(label)
        return fitting[0] if len(fitting) == 1 else None

    def _resume(self, last: _State, label: str) -> Answer:
        others = [place for place in last.places if place != label] if last.waiting else []
        kind = DESCRIBE if last.kind == RANK or (last.kind == COMPARE and not last.waiting) else last.kind
        return self._report(_State(kind, last.subject, [*others, label], worst=last.worst))

    def _reply(self, question: Question, last: _State) -> Answer:
        known = [self._labels(m.candidates) for m in question.mentions if m.is_known]
        places = list(dict.fromkeys(labels[0] for labels in known if len(labels) == 1))
        if question.declined:
            kept = _State(places=places) if question.mentions or question.is_named else last
            return self._answer(self._say.declined[question.declined], kept, aspect=False)
        state = _State(
            question.kind,
            question.subject,
            places,
            cuisine=question.cuisine,
            city=question.city,
            worst=question.worst,
        )
        refers_back = question.is_elliptical or last.waiting or question.kind in (WHY, COMPARE)
        if refers_back and not question.subject and not (question.kind == COMPARE and len(known) > 1):
            state.subject = last.subject
            state.worst = state.worst if question.subject.word else last.worst
            if question.kind == DESCRIBE and last.kind in (PROS_CONS, DISHES, WHY) and question.mentions:
                state.kind = last.kind
        if last.waiting and last.places and question.kind == DESCRIBE and not question.subject:
            state.kind, state.places = last.kind, list(dict.fromkeys(last.places + places))

        for mention in question.mentions:
            if not mention.is_known:
                return self._unknown(question.typed(mention.indices), state, mention.candidates)
            cities = {folded(self._store.restaurants[k].city) for k in list(mention.candidates)[:50]}
            if question.city and not cities & {"", question.city}:
                name = f"{question.typed(mention.indices)} in {question.city.title()}"
                return self._unknown(name, state, mention.candidates)
        if question.is_named or (question.unknown_name and state.kind == COMPARE and len(known) < 2):
            return self._unknown(question.unknown_name, state)
        if ambiguous := next((m for m in question.mentions if len(m.candidates) > 1), None):
            offered = self._labels(ambiguous.candidates)
            text = self._say.ambiguous(offered, len(ambiguous.candidates))
            return self._answer(text, replace(state, offered=offered, waiting=True))
        return (
            self._with_places(question, state, last)
            if places
            else self._without_places(question, state, last)
        )

    def _with_places(self, question: Question, state: _State, last: _State) -> Answer:
        if question.unknown_name and not question.subject and state.kind == DESCRIBE:
            state.subject = Subject.unlisted(question.unknown_name)
        if state.kind == COMPARE and len(state.places) == 1:
            state.places = list(dict.fromkeys(last.places[:1] + state.places))
        return self._report(state)

    def _without_places(self, question: Question, state: _State, last: _State) -> Answer:
        if state.kind == LIST:
            among = self._among(state)
            keys = self._store.restaurants.keys() if among is None else among
            if not keys:
                return self._rank(state)
            offered = self._labels(keys, 10)
            return self._answer(self._say.known(offered, len(keys)), _State(offered=offered[:MAX_CHOICES]))
        has_pronoun = any(token.text in ("it", "they", "their", "them") for token in question.tokens)
        filtered = bool(question.cuisine or question.city) and not question.points_back
        if last.kind == RANK and question.is_elliptical and not question.points_back and state.kind != WHY:
            state = replace(
                state, kind=RANK, cuisine=state.cuisine or last.cuisine, city=state.city or last.city
            )
            state.worst = state.worst if question.subject.word else last.worst
        elif state.kind == RANK and question.points_back and last.places and not question.city:
            state.kind = DESCRIBE if has_pronoun or question.tokens[-1].text == "there" else RANK
        elif filtered and state.kind == DESCRIBE and (question.city or not last.places):
            state.kind = RANK

        if question.unknown_name:
            topic = Subject.unlisted(question.unknown_name)
            of_food = question.subject.aspects[:1] in ([], ["food"]) and not question.subject.topic
            reviewed = not question.subject and any(
                self._reporter.summary(place, topic) for place in last.places
            )
            of_it = has_pronoun and last.places and state.kind == DESCRIBE and not question.subject
            if (state.kind == RANK and of_food) or reviewed or of_it:
                state.subject = topic
            elif state.kind != RANK:
                answer = self._unknown(question.unknown_name, state)
                return replace(
                    answer, understood=last.waiting or bool(question.subject and question.is_a_question)
                )
        if state.kind == RANK:
            return self._rank(state)
        reviewed = any(self._reporter.summary(place, question.subject) for place in last.places)
        if self._may_be_a_name(question, last) and not reviewed:
            return self._unknown(question.subject.topic_as_typed, replace(state, subject=Subject()))
        wanted = question.subject or question.subject.word or question.unknown_name or state.kind != DESCRIBE
        if not wanted and not (question.points_back and question.is_a_question and last.places):
            return replace(self._answer(self._say.help, last, aspect=False), understood=False)
        state.places = last.places[:1] if last.kind == RANK and state.kind != COMPARE else last.places
        if not state.places or (last.waiting and not last.offered and state.kind != COMPARE):
            return replace(self._ask_which(replace(state, places=[])), understood=state.kind != WHY)
        return self._report(state)

    def _may_be_a_name(self, question: Question, last: _State) -> bool:
        """Whether the topic could be a place, as "zorblax pizza" and a bare "olive garden" could."""
        topic, vocabulary = question.subject.topic, self._reader.vocabulary
        *kinds, noun = topic.split() or [""]
        if any(not token.is_plain and token.text in (*kinds, noun) for token in question.tokens):
            return bool(last.places)
        is_listed = topic in vocabulary.topics or noun in vocabulary.dishes
        if not kinds or is_listed or question.points_back or question.is_elliptical:
            return False
        return not any(f" {word} {kinds[0]} " in f" {question.outline}" for word in DETERMINERS)

    def _labels(self, keys: Collection[int], limit: int = MAX_CHOICES) -> list[str]:
        """The most reviewed first."""
        restaurants = self._store.restaurants
        return [
            restaurants[key].label
            for key in heapq.nlargest(limit, keys, key=lambda k: (restaurants[k][-1], k))
        ]

    def _answer(
        self, text: str, state: _State, reported: Sequence[str] = (), *, aspect: bool = True
    ) -> Answer:
        choices = [Choice(label, str(self._store.ids[label])) for label in state.offered]
        asked = next(iter(state.subject.aspects), None) if aspect else None
        return Answer(text, list(reported), asked, choices if aspect else [], asdict(state))

    def _ask_which(self, state: _State) -> Answer:
        few = len(self._store.ids) <= MAX_CHOICES
        text = (
            self._say.compare_with if state.places and state.kind == COMPARE else self._say.which_restaurant
        )
        offered = [label for label in self._store.ids if label not in state.places] if few else []
        return self._answer(text, replace(state, offered=offered, waiting=True))

    def _unknown(self, name: str, state: _State, similar: Collection[int] = ()) -> Answer:
        """The place before is forgotten, so that "and the service?" cannot be answered with its data."""
        offered = self._labels(similar, 3)
        state = replace(
            state, places=state.places if state.kind == COMPARE else [], offered=offered, waiting=True
        )
        return self._answer(self._say.unknown(name, offered), state)

    def _among(self, state: _State) -> set[int] | None:
        chosen = [
            index.get(name, set())
            for index, name in ((self._reader.by_cuisine, state.cuisine), (self._reader.by_city, state.city))
            if name
        ]
        return (chosen[0] & chosen[1] if len(chosen) > 1 else chosen[0]) if chosen else None

    def _rank(self, state: _State) -> Answer:
        subject, scope = state.subject, self._say.scope(state.cuisine, state.city)
        text, places = self._reporter.ranking(subject, self._among(state), scope, state.worst)
        if not places and subject.topic in self._reader.by_cuisine and not state.cuisine:
            return self._rank(replace(state, subject=Subject(subject.aspects), cuisine=subject.topic))
        return self._answer(text, replace(state, places=places), places)

    def _report(self, state: _State) -> Answer:
        state = replace(state, places=state.places[:MAX_COMPARED], offered=[], waiting=False)
        if state.kind in (DESCRIBE, RANK, LIST):
            state.kind = COMPARE if len(state.places) > 1 else DESCRIBE
        if state.kind == COMPARE and len(state.places) < 2:
            return self._ask_which(state)
        text = self._reporter.report(state.kind, state.places, state.subject, state.worst)
        return self._answer(text, state, state.places)
