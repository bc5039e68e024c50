"""Step 6: answer a question, given what was said before."""

from __future__ import annotations

import heapq
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, NamedTuple

from rasa_ssa.guide import wording as verdicts
from rasa_ssa.guide.english import folded_words, terms
from rasa_ssa.guide.question import (
    COMPARE,
    DESCRIBE,
    DISHES,
    LIST,
    PROS_CONS,
    RANK,
    WHY,
    Question,
    Reader,
    Subject,
    as_topic,
)
from rasa_ssa.guide.store import ASPECT, OVERALL, TOPIC, Restaurant, Store, Summary
from rasa_ssa.guide.wording import Wording

MAX_CHOICES, MAX_RANKED, MAX_COMPARED = 5, 3, 4
# Ranks closer than this are a tie.
CLEAR_LEAD = 0.15
# Words that ask for the score itself. Others, such as "spicy", need reviews that use them.
_PLAIN_VERDICTS = frozenset(
    terms(
        "good great nice decent fine excellent amazing bad poor terrible awful worth tasty delicious "
        "worthwhile"
    )
)
_ONE_DIMENSION = ("price", "noise", "portion")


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
        self._ids = {restaurant.label: key for key, restaurant in store.restaurants.items()}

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
        answer = self._reply(question, last)
        names_one = any(mention.is_known for mention in question.mentions)
        short = len(question.tokens) <= 4 and not (question.subject.word or question.kind == RANK)
        fits = question.is_a_question or (short and (last.waiting or bool(question.subject and last.places)))
        return replace(answer, understood=answer.understood and (names_one or fits))

    def named(self, name: str) -> list[Restaurant]:
        """The restaurants that a bare name fits."""
        keys = [self._ids[name]] if name in self._ids else self._reader.restaurants(name)
        return sorted((self._store.restaurants[key] for key in keys), key=lambda found: found.label)

    def _restored(self, context: Any) -> _State:
        """The context comes back from a slot, perhaps after a rebuild, so nothing in it is taken on trust."""
        try:
            state = _State(**{**context, "subject": Subject(**context["subject"])})
            state.places = [label for label in state.places if label in self._ids]
            state.offered = [label for label in state.offered if label in self._ids]
            texts = (state.kind, state.cuisine, state.city, state.subject.topic, state.subject.word)
            known = set(state.subject.aspects) <= set(self._reader.vocabulary.aspects)
        except (TypeError, KeyError):
            return _State()
        return state if known and all(isinstance(text, str) for text in texts) else _State()

    def _picked(self, question: Question, last: _State) -> str | None:
        """ "The second one", or "Leeds" for one of the branches on offer."""
        options = last.offered or last.places
        if question.ordinal is not None and not question.mentions and question.ordinal < len(options) > 0:
            return options[question.ordinal]
        words = {token.text for token in question.tokens if not token.is_grammar} - {"branch"}
        if not last.waiting or not question.tokens:
            return None
        if not words:
            return last.offered[0] if len(last.offered) == 1 and question.tokens[0].text == "yes" else None
        fitting = [label for label in last.offered if words <= set(folded_words(label))]
        return fitting[0] if len(fitting) == 1 else None

    def _resume(self, last: _State, label: str) -> Answer:
        others = [place for place in last.places if place != label] if last.waiting else []
        kind = DESCRIBE if last.kind == RANK or (last.kind == COMPARE and not last.waiting) else last.kind
        return self._report(_State(kind, last.subject, [*others, label]))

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
            [],
            False,
            question.cuisine,
            question.city,
            question.worst,
        )
        refers_back = question.is_elliptical or last.waiting or question.kind in (WHY, COMPARE)
        if refers_back and not question.subject and not (question.kind == COMPARE and len(known) > 1):
            state.subject = last.subject
            if question.kind == DESCRIBE and last.kind in (PROS_CONS, DISHES, WHY) and question.mentions:
                state.kind = last.kind
        if last.waiting and last.places and question.kind == DESCRIBE and not question.subject:
            state.kind, state.places = last.kind, list(dict.fromkeys(last.places + places))

        for mention in question.mentions:
            if not mention.is_known:
                return self._unknown(question.typed(mention), state, mention.candidates)
            cities = {
                " ".join(folded_words(self._store.restaurants[k].city)) for k in list(mention.candidates)[:50]
            }
            if question.city and not cities & {"", question.city}:
                name = f"{question.typed(mention)} in {question.city.title()}"
                return self._unknown(name, state, mention.candidates)
        if question.is_named or (question.stranger and state.kind == COMPARE and len(known) < 2):
            return self._unknown(question.stranger, state)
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
        if question.stranger and not question.subject and state.kind == DESCRIBE:
            state.subject = Subject(
                topic=as_topic(question.stranger), topic_as_typed=question.stranger.lower()
            )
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
        filtered = bool(question.cuisine or question.city) and not question.points_back
        if last.kind == RANK and question.is_elliptical and not question.points_back and state.kind != WHY:
            state = replace(
                state, kind=RANK, cuisine=state.cuisine or last.cuisine, city=state.city or last.city
            )
            state.worst = state.worst if question.subject.word else last.worst
        elif state.kind == RANK and question.points_back and last.places and not question.city:
            there = any(token.text in ("it", "they", "their", "them") for token in question.tokens)
            state.kind = DESCRIBE if there or question.tokens[-1].text == "there" else RANK
        elif filtered and state.kind == DESCRIBE and (question.city or not last.places):
            state.kind = RANK

        if question.stranger:
            topic = Subject(topic=as_topic(question.stranger), topic_as_typed=question.stranger.lower())
            of_food = question.subject.aspects[:1] in ([], ["food"]) and not question.subject.topic
            reviewed = not question.subject and any(self._summary(place, topic) for place in last.places)
            if (state.kind == RANK and of_food) or reviewed:
                state.subject = topic
            elif state.kind != RANK:
                answer = self._unknown(question.stranger, state)
                return replace(
                    answer, understood=last.waiting or bool(question.subject and question.is_a_question)
                )
        if state.kind == RANK:
            return self._rank(state)
        typed = question.subject.topic_as_typed
        is_odd = any(not token.is_plain and token.text in question.subject.topic for token in question.tokens)
        if is_odd and last.places and not any(self._summary(p, question.subject) for p in last.places):
            return self._unknown(typed, replace(state, subject=Subject()))  # "zorblax pizza" may be a place
        wanted = question.subject or question.subject.word or question.stranger or state.kind != DESCRIBE
        if not wanted and not (question.points_back and question.is_a_question and last.places):
            return replace(self._answer(self._say.help, last, aspect=False), understood=False)
        state.places = last.places[:1] if last.kind == RANK and state.kind != COMPARE else last.places
        if not state.places or (last.waiting and not last.offered and state.kind != COMPARE):
            return replace(self._ask_which(replace(state, places=[])), understood=state.kind != WHY)
        return self._report(state)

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
        choices = [Choice(label, str(self._ids[label])) for label in state.offered]
        asked = next(iter(state.subject.aspects), None) if aspect else None
        return Answer(text, list(reported), asked, choices if aspect else [], asdict(state))

    def _ask_which(self, state: _State) -> Answer:
        few = len(self._ids) <= MAX_CHOICES
        text = (
            self._say.compare_with if state.places and state.kind == COMPARE else self._say.which_restaurant
        )
        offered = [label for label in self._ids if label not in state.places] if few else []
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

    def _about(self, subject: Subject) -> str:
        if subject.topic:
            return f"the {subject.topic_as_typed}"
        return self._say.about(subject.aspects[0] if subject.aspects else OVERALL)

    def _summary(self, place: str, subject: Subject) -> Summary | None:
        return self._store.summary(self._ids[place], *_key(subject))

    def _rank(self, state: _State) -> Answer:
        subject, scope = state.subject, self._say.scope(state.cuisine, state.city)
        found = self._store.ranking(*_key(subject), self._among(state), worst=state.worst, limit=MAX_RANKED)
        if not found and subject.topic in self._reader.by_cuisine and not state.cuisine:
            return self._rank(replace(state, subject=Subject(subject.aspects), cuisine=subject.topic))
        about = subject.topic_as_typed if subject.topic else self._about(subject) if subject else ""
        if not found:
            return self._answer(self._say.nothing_ranked(about, scope), state)
        ranked = [(self._store.restaurants[summary.restaurant].label, summary) for summary in found]
        state.places = [place for place, _ in ranked]
        return self._answer(self._say.ranking(about, scope, state.worst, ranked), state, state.places)

    def _report(self, state: _State) -> Answer:
        state = replace(state, places=state.places[:MAX_COMPARED], offered=[], waiting=False)
        if state.kind in (DESCRIBE, RANK, LIST):
            state.kind = COMPARE if len(state.places) > 1 else DESCRIBE
        if state.kind == COMPARE and len(state.places) < 2:
            return self._ask_which(state)
        subject = state.subject
        subjects = (
            [subject] if subject.topic else [replace(subject, aspects=[name]) for name in subject.aspects]
        )
        if state.kind == COMPARE:
            parts = [self._compare(state.places, each) for each in subjects or [subject]]
        else:
            parts = [
                self._tell(state.kind, place, each)
                for place in state.places
                for each in subjects or [subject]
            ]
        return self._answer("\n".join(dict.fromkeys(parts)), state, state.places)

    def _compare(self, places: list[str], subject: Subject) -> str:
        about = self._about(subject) if subject else ""
        found = [(place, summary) for place in places if (summary := self._summary(place, subject))]
        if len(found) < len(places):
            return "\n".join(
                self._tell(DESCRIBE, place, replace(subject, is_yes_or_no=False)) for place in places
            )
        found.sort(key=lambda pair: -pair[1].rank)
        (leader, best), (_, second) = found[:2]
        is_clear = min(best.rank - second.rank, best.score - second.score) >= CLEAR_LEAD
        return self._say.comparison(about, leader if is_clear else None, found)

    def _tell(self, kind: str, place: str, subject: Subject) -> str:
        key, say = self._ids[place], self._say
        if kind == DISHES:
            return say.dishes(place, self._store.dishes(key, MAX_RANKED))
        if kind == PROS_CONS:
            subject = Subject()
        about, summary = self._about(subject), self._summary(place, subject)
        if summary is None:
            missing = say.unmentioned(place, about)
            if not subject.topic:
                return missing
            # From "pork dumplings" to "dumplings", and from there to the food.
            topic, typed = subject.topic.partition(" ")[2], subject.topic_as_typed.partition(" ")[2]
            while topic and not self._summary(place, Subject(topic=topic)):
                topic, typed = topic.partition(" ")[2], typed.partition(" ")[2]
            wider = Subject(subject.aspects, topic, typed)
            return (
                f"{missing} {self._tell(kind, place, wider)}"
                if wider and self._summary(place, wider)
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
        word, vocabulary = subject.word, self._reader.vocabulary
        agrees = (self._reader.score(subject) > 3) == (summary.score > 3)
        unsure = summary.is_thin or summary.is_split
        affirm, deny = summary.words.get(word, (0, 0))
        if word in _PLAIN_VERDICTS or summary.subject in _ONE_DIMENSION:
            verdict = verdicts.MIXED if unsure else verdicts.YES if agrees else verdicts.NO
        elif affirm > max(1, 2 * deny) and (agrees or word not in vocabulary.scores) and not unsure:
            verdict = verdicts.YES
        elif affirm > deny:
            verdict = verdicts.SOME
        elif unsure:
            verdict = verdicts.MIXED
        else:
            verdict = (
                verdicts.NO
                if deny > affirm or (word in vocabulary.scores and not agrees)
                else verdicts.UNSAID
            )
        return self._say.yes_or_no(verdict, word, affirm)


def _key(subject: Subject) -> tuple[str, str]:
    return (TOPIC, subject.topic) if subject.topic else (ASPECT, next(iter(subject.aspects), OVERALL))
