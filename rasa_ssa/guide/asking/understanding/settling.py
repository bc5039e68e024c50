"""Correct a reading by what the reader cannot know: this guide's names and its reviews' words."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import pairwise, permutations

from rasa_ssa.guide.asking import question as kinds
from rasa_ssa.guide.asking.dialogue import State
from rasa_ssa.guide.asking.model import TOPIC
from rasa_ssa.guide.asking.question import Question
from rasa_ssa.guide.asking.reporting.replies import Reporter
from rasa_ssa.guide.asking.subjects import Subject
from rasa_ssa.guide.asking.themes import FACT, OCCASION, TROUBLE, any_of, load_themes, phrase_query
from rasa_ssa.guide.asking.understanding.names import Name
from rasa_ssa.guide.asking.understanding.reading import QuestionReader
from rasa_ssa.guide.asking.words import (
    BEFORE_NOUNS,
    CUISINES,
    FIXTURES,
    FOR_LESS,
    FUNCTION_WORDS,
    KINDS_OF_PLACE,
    VERDICTS,
    has_term,
)
from rasa_ssa.guide.english.forms import folded_words, singular
from rasa_ssa.guide.store import ENOUGH_MENTIONS, Store

# A word that a smaller share of a place's reviews use is not something that the place is known to have.
_SELDOM = 0.01
# A setting that a larger share mention is a reason to go there.
_OFTEN, _SETTINGS = 0.1, ("rooftop", "waterside", "view")
_OPEN = (kinds.DESCRIBE, kinds.CHECK, kinds.FOLLOW)


def _fixture(subject: Subject) -> Subject | None:
    """The stairs in a question about access, or the karaoke in one about games."""
    words = subject.typed.split()
    found = [text for text in (*map(" ".join, pairwise(words)), *words) if singular(text) in FIXTURES]
    if not (found and subject.theme):
        return None
    if words[-1] in load_themes()[subject.theme].phrases - set(found[0].split()):
        return None  # a wedding anniversary is no wedding
    return Subject(topic=singular(found[0]), typed=found[0], hints=subject.hints)


class Settler:
    """Changes questions in place."""

    def __init__(self, store: Store, reader: QuestionReader, reporter: Reporter) -> None:
        self._store, self._reporter = store, reporter
        self._names, self._vocabulary = reader.names, reader.vocabulary

    def settle(self, question: Question, last: State) -> None:
        self._settle_unknown_names(question, last)
        if question.kind not in kinds.SEARCHES:
            self._settle_topics_that_are_names(question, last)
            self._settle_cuisines(question, last)
            self._join_topics(question)
        else:
            self._settle_wishes(question)
        self._settle_branch(question, last)
        places = self._places(question, last)
        if question.kind in _OPEN and len(places) == 1:
            self._settle_own_words(question, places[0])
        is_empty = not (question.names or question.pointer or question.where or any(question.subjects))
        if question.kind == kinds.FOLLOW and is_empty and not question.unwanted_places:
            question.kind = kinds.UNCLEAR  # it would only get the last answer again
        if question.kind == kinds.SIMILAR:
            left_out = [self._store.restaurants[key].label for key in question.unwanted_places]
            question.subjects[:0] = [
                like for place in (left_out or places)[:1] for like in self._kind_of(place)
            ]

    def is_reviewed(self, words: str, places: list[str], least: int = 1) -> bool:
        subject = Subject(topic=words, typed=words)
        found = [self._reporter.mentions(place, subject) for place in places if words]
        return any(each.reviews >= least and each.reviews > _SELDOM * each.total for each in found)

    def _places(self, question: Question, last: State) -> list[str]:
        known = [name.candidates for name in question.names if name.is_known]
        named = [self._store.restaurants[key].label for keys in known if len(keys) == 1 for key in keys]
        return named if known else last.pointed_at(question) or last.places

    def _recent(self, last: State) -> set[int]:
        return {self._store.ids[place] for place in last.earlier + last.listed + last.places}

    def _settle_wishes(self, question: Question) -> None:
        """ "Family run" is one wish, and "for less" is about the price."""
        words, wishes = question.words, question.subjects
        for pair in [pair for pair in pairwise(words) if " ".join(pair) in FIXTURES]:
            parts = [wish for wish in wishes if set(pair) & set(wish.typed.split())]
            if parts[1:]:
                rests = [[word for word in part.typed.split() if word not in pair] for part in parts]
                joined = [self._vocabulary.subject(text) for text in (list(pair), *rests) if text]
                wishes = [wish for wish in wishes if wish not in parts] + joined
        question.subjects = [self._wish(part) for wish in wishes for part in self._parts(wish)]
        if has_term(words, FOR_LESS) and all(wish.key != "price" for wish in wishes):
            question.subjects.append(self._vocabulary.subject(["price"]))

    def _parts(self, subject: Subject) -> list[Subject]:
        """ "Coffee and cake" is two things, and "fish and chips" one."""
        if subject.is_topic and " and " in subject.typed and not self._vocabulary.is_listed(subject.typed):
            return [self._vocabulary.subject(part.split()) for part in subject.typed.split(" and ")]
        return [subject]

    def _wish(self, subject: Subject) -> Subject:
        """ "Somewhere more casual" is a wish about the atmosphere, and not for reviews of a dress code."""
        if subject.typed == "english" and "british" in self._vocabulary.cuisines:
            return self._vocabulary.subject(["british"])
        plain = self._vocabulary.subject(subject.typed.split()[-1:]) if subject.kind == FACT else subject
        return _fixture(subject) or (plain if plain.word else subject)

    def _kind_of(self, place: str) -> list[Subject]:
        """What a similar place must share: its cuisine or, if that says little, its setting."""
        cuisines = self._vocabulary.cuisines_of(place)[:1]
        settings = [self._vocabulary.subject([theme], theme) for theme in _SETTINGS]
        found = [(self._reporter.mentions(place, setting), setting) for setting in settings]
        known_for = [setting for each, setting in found if each.reviews > max(2, _OFTEN * each.total)]
        return (
            cuisines
            if any(c.typed in CUISINES or c.topic in self._vocabulary.dishes for c in cuisines)
            else known_for[:1] or cuisines
        )

    def _join_topics(self, question: Question) -> None:
        """The reader sometimes cuts a dish in two: "the wagyu gyoza"."""
        topics = [s for s in question.subjects if s.is_topic and not self._vocabulary.is_cuisine(s)]
        for first, second in permutations(topics if len(topics) == 2 else [], 2):
            if has_term(question.words, [typed := f"{first.typed} {second.typed}"]):
                whole = replace(self._vocabulary.subject(typed.split()), word=second.word, hints=second.hints)
                question.subjects = [whole, *(s for s in question.subjects if s not in topics)]

    def _settle_unknown_names(self, question: Question, last: State) -> None:
        """Each is a known place after all, or a dish or other thing, or chatter, or else truly unknown."""
        vocabulary = self._vocabulary
        at_hand = self._recent(last).union(*(name.candidates for name in question.names if name.is_known))
        for index, name in enumerate(question.names):
            if not name.is_known and (keys := self._meant_by(name, at_hand)):
                question.names[index] = name._replace(candidates=keys, is_known=True, is_guess=True)
        known = [name for name in question.names if name.is_known]
        is_search, places = question.kind in kinds.SEARCHES, self._places(question, last)
        has_places = len(known) >= (2 if question.kind == kinds.COMPARE else 1)
        for name in [name for name in question.names if not name.is_known]:
            is_apart = all(
                n.is_cued and min(abs(n.start - name.end), abs(name.start - n.end)) > 2 for n in known
            )
            if name.typed.isdigit() and not name.candidates:  # "am I too old at 38?"
                question.names.remove(name)
                continue
            if name.is_cued and not (has_places and is_apart):
                continue
            words = [*map(vocabulary.respelled, folded_words(name.typed))]
            subject = vocabulary.subject(words)
            is_listed = vocabulary.is_listed(subject.typed or subject.key) and not name.candidates
            is_plain = not name.is_likely or all(map(vocabulary.is_word, words))
            is_thing = (is_listed and not name.is_likely) or (
                is_plain and self.is_reviewed(subject.typed, places)
            )
            if is_search or is_thing or has_places:
                question.names.remove(name)
                is_wanted = is_search or is_listed or (is_thing and not question.subjects)
                question.subjects += [subject] if subject and is_wanted else []
                is_declined = question.kind in kinds.FOR_THE_RESTAURANT
                if is_listed or not (question.subjects or name.candidates or is_declined):
                    question.confidence = kinds.SURE if is_listed else 0

    def _meant_by(self, name: Name, recent: set[int]) -> frozenset[int]:
        """The places of which a name is a part ("the Bexley one", after Browns), or to which it adds words
        that their reviews use ("Rosa St James")."""
        words, restaurants = folded_words(name.typed), self._store.restaurants
        keys = self._names.partly_named(words)
        starts = tuple(restaurants[key].name_words for key in recent)
        if keys := keys & recent or frozenset(
            k for k in keys if restaurants[k].name_words.startswith(starts)
        ):
            return keys

        def is_longer_name(key: int) -> bool:
            own = [word for word in restaurants[key].name_words.split() if word not in FUNCTION_WORDS]
            is_named = set(own) - KINDS_OF_PLACE <= set(words) or any(
                word in words and not self._vocabulary.is_word(word) for word in own[:1]
            )
            extra = " ".join(word for word in words if word not in own and word not in FUNCTION_WORDS)
            return is_named and self.is_reviewed(extra, [restaurants[key].label], ENOUGH_MENTIONS)

        return frozenset(filter(is_longer_name, name.candidates) if len(name.candidates) < 10 else ())

    def _settle_topics_that_are_names(self, question: Question, last: State) -> None:
        """ "Is the mow dog friendly?" and "what about Nandos?" are not about the place before."""
        names, vocabulary = self._names, self._vocabulary
        for subject in [s for s in question.subjects if s.typed and not question.names]:
            words = subject.typed.split()
            whole, keys = names.whole(words), names.partly_named(words)
            if subject.theme or subject.aspect or vocabulary.is_listed(subject.typed):
                is_name = bool(whole and keys and not last.places)  # a place called The Rooftop
            else:
                may_be_name = question.kind == kinds.FOLLOW or not last.places
                is_strange = may_be_name and all(
                    word in question.name_like or not vocabulary.is_word(word) for word in words
                )
                is_name = bool(keys or is_strange) and not self.is_reviewed(subject.typed, last.places)
            if is_name:
                question.names.append(whole or Name(keys, False, True, typed=subject.typed))
                question.subjects.remove(subject)
                question.hints = [word for word in question.hints if word not in words]

    def _settle_cuisines(self, question: Question, last: State) -> None:
        """In "back to the Thai one" and "I meant the Thai, Golden Bee", a cuisine stands for a place."""
        pointer = re.search(r"\bthe (\w+) (?:one|place)\b", " ".join(question.words))
        serving = self._vocabulary.cuisines.get(pointer[1], set()) & self._recent(last) if pointer else set()
        is_pointer = len(serving) == 1 and not question.names
        if is_pointer:
            question.names.append(Name(frozenset(serving)))
        if is_pointer or (question.names and question.kind in (kinds.FOLLOW, kinds.COMPARE)):
            question.subjects = [s for s in question.subjects if not self._vocabulary.is_cuisine(s)]

    def _settle_branch(self, question: Question, last: State) -> None:
        """A city or a street picks a branch: of the restaurant that is named, or of the one before."""
        is_search = question.kind in (*kinds.SEARCHES, kinds.LIST)
        if not question.where or is_search:
            return
        if not self._names.knows_locations:  # a name may have the town in it
            keys = self._meant_by(Name(frozenset(), typed=question.where), self._recent(last))
            question.names += [Name(keys)] if keys and not question.names else []
            return
        there = frozenset(self._names.located(question.where.split()))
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

    def _settle_own_words(self, question: Question, place: str) -> None:
        """Where the reader has only a guess or nothing, look for the diner's own words in the reviews."""
        is_bare = question.kind == kinds.CHECK and not any(s or s.is_quality for s in question.subjects)
        is_vague = is_bare and VERDICTS.isdisjoint(question.words)
        is_unsure = question.confidence < kinds.SURE
        subjects = [own for subject in question.subjects for own in self._narrowed(subject, place, is_unsure)]
        hints = [word for word in question.hints if is_vague or word not in question.where.split()]
        is_lost = (is_vague or is_unsure) and not any(s.is_topic for s in subjects)
        if is_lost and (own := self._rarest(hints, place)):
            subjects = [own]
        topics = [subject for subject in subjects if subject.is_topic]
        # A real word that is the only unusual one must be what is asked about.
        is_only = [s.typed.split() for s in topics] == [hints] and all(map(self._vocabulary.is_word, hints))
        if is_unsure and (is_only or any(self._reporter.mentions(place, s).reviews for s in topics)):
            question.confidence = kinds.SURE
        question.subjects = subjects
        if subjects[1:] and question.kind == kinds.CHECK:
            question.kind = kinds.DESCRIBE
        if is_vague:  # "do they cope?" must not get the "yes" of the place as a whole
            question.kind = kinds.DESCRIBE
            question.continues = question.continues or not (question.names or any(subjects))

    def _narrowed(self, subject: Subject, place: str, is_unsure: bool) -> list[Subject]:
        """The view is too broad a theme for "can you see the deer?", if reviews mention the deer."""
        theme, words = load_themes().get(subject.theme), self._vocabulary.telling(subject.typed.split())
        if (parts := self._parts(subject))[1:] and not self._reporter.mentions(place, subject).reviews:
            return parts
        if not theme or theme.caution:
            return [subject]
        if own := _fixture(subject):
            return [own] if self._reporter.mentions(place, own).reviews else [own, subject]
        # The words for an occasion or a trouble are more often about the diner: "my spaniel", "the runs".
        if theme.kind in (OCCASION, TROUBLE) and not is_unsure:
            return [subject]
        if theme.has_a_word_of(subject.typed):  # "the rooftop cinema" is narrower, and "easy parking" is not
            words = [] if theme.has_a_word_of(subject.typed.split()[-1]) else [subject.typed]
        return [self._rarest(words, place) or subject]

    def _rarest(self, words: list[str], place: str) -> Subject | None:
        """Of these words and their pairs, the most particular thing that some reviews mention."""
        for texts in ([" ".join(pair) for pair in pairwise(words)], words):
            topics = [self._vocabulary.subject(text.split(), TOPIC) for text in texts]
            topics = [replace(t, theme="", topic=t.topic or t.typed) for t in topics if t.typed[2:]]
            counts = {topic: self._reporter.mentions(place, topic).reviews for topic in topics}
            if found := [t for t in topics if counts[t] > 1 and self._is_thing(t.typed, place, counts[t])]:
                return min(found, key=counts.__getitem__)
        return None

    def _is_thing(self, words: str, place: str, reviews: int) -> bool:
        """Reviews say "the deer" and "in summer", but not "the stood". A pair that recurs is a thing too."""
        if " " in words and reviews >= ENOUGH_MENTIONS:
            return True
        key = self._store.ids[place]
        query = any_of(phrase_query(f"{before} {words}") for before in BEFORE_NOUNS)
        return 4 * len(self._store.sentences(key).matches(query, key).ids) >= reviews
