"""Rank restaurants by several wishes at once. Each wish is an array with an entry for each restaurant."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from rasa_ssa.guide.asking.reporting.mentions import Mentions, review_tones, standing
from rasa_ssa.guide.asking.reporting.replies import Reporter, summary_key
from rasa_ssa.guide.asking.subjects import Subject
from rasa_ssa.guide.asking.themes import TROUBLE, words_query
from rasa_ssa.guide.asking.understanding.reading import QuestionReader
from rasa_ssa.guide.asking.wording import Wording
from rasa_ssa.guide.asking.wording.rankings import shortfalls
from rasa_ssa.guide.asking.words import CUISINES
from rasa_ssa.guide.store import ENOUGH_MENTIONS, Store, Summary

MAX_RANKED = 3
# A place is known for something, and so left out by "no live music", if this share of its reviews mention it.
_KNOWN_FOR = 0.03
_PRIOR_REVIEWS = 20
_CACHED_WISHES = 128


class _Scores(NamedTuple):
    ranks: np.ndarray
    reviews: np.ndarray


class Searcher:
    """Searches one build of the guide."""

    def __init__(self, store: Store, reader: QuestionReader, reporter: Reporter, wording: Wording) -> None:
        self._store, self._reporter, self._say = store, reporter, wording
        self._names, self._vocabulary = reader.names, reader.vocabulary
        self._ids = np.array(sorted(store.restaurants), np.int64)
        self._totals = np.array([store.restaurants[key].reviews for key in self._ids.tolist()])
        self._scored = lru_cache(_CACHED_WISHES)(self._load_scores)
        self._mentioned = lru_cache(_CACHED_WISHES)(self._count_mentions)

    def among(self, subjects: list[Subject], where: str) -> Collection[int]:
        """The restaurants of the cuisines among `subjects` that are in `where`."""
        filters = [
            self._vocabulary.serving(subject) for subject in subjects if self._vocabulary.is_cuisine(subject)
        ]
        filters = [set.union(*filters)] if filters and self._is_a_choice(subjects) else filters
        if where and self._names.knows_locations:
            filters.append(self._names.located(where.split()))
        return set.intersection(*filters) if filters else self._store.restaurants.keys()

    @staticmethod
    def _is_a_choice(subjects: list[Subject]) -> bool:
        """ "Thai or Greek" offers a choice, but "Thai pub" does not."""
        return sum(subject.typed in CUISINES for subject in subjects) > 1

    def search(
        self, subjects: list[Subject], where: str, unwanted: list[Subject], passed_over: list[str]
    ) -> tuple[str, list[str]]:
        """The text, and the places in it."""
        say, about = self._say, self._reporter.about
        allowed = self._mask(self.among(subjects, where)) & ~self._mask(
            [self._store.ids[p] for p in passed_over]
        )
        for subject in unwanted:
            allowed &= ~self._having(subject)
        located, notes = [], []
        if where and not self._names.knows_locations:
            near = allowed & self._known_for(words_query(where))
            allowed = near if near.any() else allowed
            located.append(say.mentioning(where) if near.any() else say.no_locations(where))
        known = CUISINES.union(self._vocabulary.cuisines)
        cuisines = (
            s.topic if s.topic in known else s.typed for s in subjects if self._vocabulary.is_cuisine(s)
        )
        cuisine = (" or " if self._is_a_choice(subjects) else " ").join(cuisines)
        left_out = [s.typed for s in unwanted if s.typed] + passed_over
        scope = ", ".join(
            filter(None, [say.scope(cuisine, "" if located else where), say.leaving_out(left_out)])
        )

        wishes = [subject for subject in subjects if subject and not self._vocabulary.is_cuisine(subject)]
        worst = any(subject.is_bad for subject in subjects)
        for index, wish in enumerate(wishes):
            choices = [wish, *self._vocabulary.widened(wish)]
            chosen = next((c for c in choices if self._wished(c, allowed).reviews[allowed].any()), wish)
            notes += [say.widened(wish.typed, chosen.typed)] if chosen != wish else []
            wishes[index] = replace(chosen, is_bad=worst)
            if worst and wish.theme and wish.kind != TROUBLE:  # the worst rooftop has a rooftop
                allowed = allowed & self._known_for(self._reporter.query(wish))
        scores = {wish: self._wished(wish, allowed) for wish in wishes or [Subject()]}
        unmet = [wish for wish in scores if not scores[wish].reviews[allowed].any()]
        if cuisine and any(wish.is_topic for wish in unmet) and allowed.any():
            text, places = self.search(wishes, where, unwanted, passed_over)
            if places:
                return f"{say.nothing_ranked(about(unmet[0], ''), scope)}\n{text}", places
        if len(unmet) == len(scores) or any(wish.topic and not wish.theme for wish in unmet):
            nothing = say.nothing_ranked(about(unmet[0], ""), scope)
            return "\n".join([*self._reporter.cautions(unmet), *located, nothing, *notes]), []
        notes += [say.nothing_ranked(about(wish, ""), scope) for wish in unmet]
        wishes = [wish for wish in scores if wish not in unmet]

        places = self._best({wish: scores[wish] for wish in wishes}, allowed, worst)
        if not places:
            return say.nothing_suits([about(wish, "") for wish in wishes], scope), []
        found = [(p, [(about(wish), self._reporter.evidence(p, wish)) for wish in wishes]) for p in places]
        if not worst and any(isinstance(each, Mentions) for _, evidence in found for _, each in evidence):
            # A place that reviews mention for something is no match if they speak against it.
            fewest = min(shortfalls(evidence) for _, evidence in found)
            found = [(place, evidence) for place, evidence in found if shortfalls(evidence) == fewest]
        summaries = [(p, each) for p, [(_, each), *rest] in found if isinstance(each, Summary) and not rest]
        if len(summaries) == len(found):
            text = say.ranking(wishes[0].typed or about(wishes[0], ""), scope, worst, summaries)
        else:
            text = say.matches(scope, worst, found)
        lines = [*self._reporter.cautions(list(scores)), *located, text, *notes]
        return "\n".join(lines), [place for place, _ in found]

    def _best(self, wishes: dict[Subject, _Scores], allowed: np.ndarray, worst: bool) -> list[str]:
        """Places that meet more wishes come first, then those with enough reviews, then the better ranked."""
        sign = -1 if worst else 1
        met, solid, total, has_evidence = np.zeros((4, len(self._ids)))
        for wish, (ranks, reviews) in wishes.items():
            avoids_trouble = wish.kind == TROUBLE and not worst
            is_met = (reviews > 0) & ((sign * (ranks - 3) > 0) | avoids_trouble)
            met += is_met * (
                2 if wish.is_topic else 1
            )  # good sushi that is dear beats poor sushi that is cheap
            solid += is_met & (reviews >= ENOUGH_MENTIONS)
            total += sign * ranks
            has_evidence += is_met if wish.theme and not worst else reviews > 0
            if wish.topic and not wish.theme:  # "cheap pizza" is still a search for pizza
                allowed = allowed & (reviews > 0)
        overall = sign * self._scored(*summary_key(Subject())).ranks
        merit = 1000 * met + 10 * solid + total + overall / 100
        candidates = np.flatnonzero(allowed & (has_evidence > 0))
        if len(candidates) > MAX_RANKED:
            candidates = candidates[np.argpartition(-merit[candidates], MAX_RANKED)[:MAX_RANKED]]
        best = sorted(candidates, key=lambda position: -merit[position])
        best = [position for position in best if len(wishes) == 1 or met[position] == met[best[0]]]
        return [self._store.restaurants[key].label for key in self._ids[best].tolist()]

    def _wished(self, wish: Subject, allowed: np.ndarray) -> _Scores:
        if not wish.theme:
            scores = self._scored(*summary_key(wish))
            if wish.is_aspect and wish.is_quality:  # a good atmosphere need not be a cosy one
                share = self._mentioned(words_query(wish.word), "").reviews / (self._totals + _PRIOR_REVIEWS)
                return scores._replace(ranks=scores.ranks + share / (share.max() or 1) / 2)
            least = 1 if wish.topic.rpartition(" ")[2] in self._vocabulary.dishes else ENOUGH_MENTIONS
            if wish.is_aspect or (scores.reviews[allowed] >= least).any():
                return scores
        kind = wish.kind
        ranks, reviews = self._mentioned(self._reporter.query(wish), kind)
        # A trouble that no review reports counts in a place's favour, more so if it has many reviews.
        if kind == TROUBLE and not wish.is_bad:
            return _Scores(standing(kind, reviews + 1, 0, 0, self._totals), self._totals)
        return _Scores(ranks, reviews)

    def _having(self, subject: Subject) -> np.ndarray:
        if subject.is_aspect:  # "I don't mind the price"
            return self._mask([])
        if there := self._names.located(subject.typed.split()):
            return self._mask(there)
        # An export may list a pub as a bar, though its reviews call it a pub.
        return self._known_for(self._reporter.query(subject)) | self._mask(self._vocabulary.serving(subject))

    def _known_for(self, query: str) -> np.ndarray:
        return self._mentioned(query, "").reviews > _KNOWN_FOR * self._totals

    def _mask(self, keys: Collection[int]) -> np.ndarray:
        mask = np.full(len(self._ids), len(keys) == len(self._ids))
        if len(keys) < len(self._ids):
            mask[np.searchsorted(self._ids, np.fromiter(keys, np.int64))] = True
        return mask

    def _load_scores(self, kind: str, subject: str) -> _Scores:
        ranks, reviews = np.full(len(self._ids), 3, np.float32), np.zeros(len(self._ids), np.int32)
        if rows := self._store.ranks(kind, subject):
            keys, *columns = zip(*rows, strict=True)
            positions = np.searchsorted(self._ids, keys)
            ranks[positions], reviews[positions] = columns
        return _Scores(ranks, reviews)

    @cached_property
    def _index_positions(self) -> np.ndarray:
        return np.searchsorted(self._ids, self._store.sentences().restaurants)

    def _count_mentions(self, query: str, kind: str) -> _Scores:
        matches = self._store.sentences().matches(query)
        firsts, sides = review_tones(matches, matches.tones)
        positions = self._index_positions[matches.restaurants[firsts]]
        reviews, praise, blame = (
            np.bincount(positions[chosen], minlength=len(self._ids)).astype(np.int32)
            for chosen in (sides <= 0 if kind == TROUBLE else slice(None), sides > 0, sides < 0)
        )
        return _Scores(standing(kind, reviews, praise, blame, self._totals).astype(np.float32), reviews)
