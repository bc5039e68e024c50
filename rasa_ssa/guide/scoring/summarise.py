"""Step 5: sum up each restaurant's opinions."""

from __future__ import annotations

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import fmean
from typing import Any, NamedTuple

from rasa_ssa.guide.asking.words import VAGUE
from rasa_ssa.guide.aspects import Aspects
from rasa_ssa.guide.english.forms import folded
from rasa_ssa.guide.scoring.cluster import Clusters
from rasa_ssa.guide.scoring.offsets import MIDDLE
from rasa_ssa.guide.scoring.opinions import Analysis, Opinion
from rasa_ssa.guide.store import ASPECT, OVERALL, TOPIC, readability

# A ranking treats every restaurant as if this many more reviews had given it the middle score.
RANK_PRIOR_WEIGHT = 5
_PHRASES, _QUOTES = 3, 3
# A sentence of less merit is not quoted, even if it is the only one.
_MIN_MERIT = 9


class _Said(NamedTuple):
    """An opinion, and how well its sentence would show it."""

    merit: int
    opinion: Opinion


class _Side:
    """The praise, or the blame, of one subject."""

    __slots__ = ("phrases", "quotes", "reviews")

    def __init__(self) -> None:
        self.reviews = 0
        self.phrases: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        self.quotes: list[tuple[int, str, str]] = []

    def typical(self) -> list[str]:
        """The commonest opinions in their commonest wording. No word comes twice, and a topic counts for
        less each time that it comes, so that "great view" is not followed by "lovely view". A phrase that
        only repeats the score, as "good food" does, comes last."""
        counts = {
            key: wordings.total() / (1000 if VAGUE.issuperset(" ".join(key).split()) else 1)
            for key, wordings in self.phrases.items()
        }
        chosen: list[str] = []
        weights = {"": 0.6}  # a phrase with no topic says less
        while counts and len(chosen) < _PHRASES:
            word, topic = min(counts, key=lambda key: (-counts[key] * weights.get(key[1], 1), key))
            wordings = self.phrases[word, topic]
            chosen.append(min(wordings, key=lambda text: (-wordings[text], len(text), text)))
            weights[topic] = weights.get(topic, 1) / 4
            counts = {key: count for key, count in counts.items() if key[0] != word}
        return chosen


def _weighed(
    sentence: str, opinions: list[Opinion], rating: float | None, aspects: Aspects
) -> Iterator[_Said]:
    """The opinions of one sentence, with their merit as a quote.

    Mining makes mistakes, so the signs should agree.
    """
    words = set(re.findall(r"[a-z]{3,}", sentence.lower()))
    named = {aspects.topics.get(w) or aspects.implies.get(w) or aspects.topics.get(w[:-1]) for w in words}
    shared = readability(sentence) + (1 if len(words - VAGUE) > 4 else 0)
    shared += 2 if len({opinion.score > MIDDLE for opinion in opinions}) == 1 else 0
    shared += 1 if len({opinion.aspect for opinion in opinions}) == 1 else 0
    for opinion in opinions:
        sign = 1 if opinion.score > MIDDLE else -1
        stars = sign * (rating - MIDDLE) if rating else 0
        merit = shared + (2 if stars > 0 else -2 if stars < -1 else 0 if rating else 1)
        merit += min(3, int(2.5 * sign * (opinion.score - MIDDLE)))
        merit += (2 if opinion.phrase else 0) + (3 if opinion.aspect in named else 0)
        yield _Said(merit, opinion)


class _Tally:
    __slots__ = ("blame", "dates", "praise", "scores")

    def __init__(self) -> None:
        self.scores: list[float] = []
        self.dates: list[str] = []
        self.praise, self.blame = _Side(), _Side()

    def add(self, score: float, said: list[_Said], text: str, date: str | None) -> None:
        self.scores.append(score)
        self.dates += [date] if date else []
        side = self.praise if score > MIDDLE else self.blame
        side.reviews += 1
        counted: set[tuple[str, str]] = set()
        for _, opinion in said:
            key = (opinion.phrase.word, opinion.topic) if opinion.phrase else (opinion.text, "")
            wordings = (self.praise if opinion.score > MIDDLE else self.blame).phrases[key]
            wordings[opinion.text] += 0 if key in counted else 1
            counted.add(key)
        agreeing = ((m, o.sentence_span) for m, o in said if (o.score > MIDDLE) == (score > MIDDLE))
        merit, (start, end) = max(agreeing, default=(0, (0, 0)))
        if merit >= _MIN_MERIT:
            # The most fitting first, and of those the newest.
            side.quotes = sorted({*side.quotes, (merit, date or "", text[start:end])}, reverse=True)[:_QUOTES]

    def row(self) -> tuple[Any, ...]:
        sides = self.praise, self.blame
        quotes = ([(text, date or None) for _, date, text in side.quotes] for side in sides)
        details = [*(side.typical() for side in sides), *quotes]
        count = len(self.scores)
        return (
            round((sum(self.scores) + RANK_PRIOR_WEIGHT * MIDDLE) / (count + RANK_PRIOR_WEIGHT), 4),
            round(fmean(self.scores), 2),
            count,
            *(side.reviews for side in sides),
            min(self.dates, default=None),
            max(self.dates, default=None),
            json.dumps(details, ensure_ascii=False, separators=(",", ":")),
        )


class Summariser:
    """Takes one restaurant's reviews, and gives its rows of the summaries table."""

    def __init__(self, clusters: Clusters) -> None:
        self._clusters = clusters
        self._tallies: dict[tuple[str, str], _Tally] = defaultdict(_Tally)

    def add(self, analysis: Analysis, text: str, date: str | None, rating: float | None = None) -> None:
        sentences = defaultdict(list)
        for opinion in analysis.opinions:
            sentences[tuple(opinion.sentence_span)].append(opinion)
        subjects = defaultdict(list)
        for (start, end), opinions in sentences.items():
            for said in _weighed(text[start:end], opinions, rating, self._clusters.aspects):
                topics = ((TOPIC, topic) for topic in self._topics(said.opinion))
                for key in ((ASPECT, OVERALL), (ASPECT, said.opinion.aspect), *topics):
                    subjects[key].append(said)
        scores = analysis.aspects | {OVERALL: fmean(analysis.aspects.values() or [MIDDLE])}
        for (kind, subject), found in subjects.items():
            score = scores[subject] if kind == ASPECT else fmean([opinion.score for _, opinion in found])
            self._tallies[kind, subject].add(score, found, text, date)

    def _topics(self, opinion: Opinion) -> list[str]:
        """Praise of pork dumplings counts for dumplings too. That wine is pricey is not about the wine."""
        aspects = self._clusters.aspects
        if aspects.topics.get(self._clusters.head(opinion.topic), opinion.aspect) != opinion.aspect:
            return []
        words = (opinion.topic if opinion.topic.isascii() else folded(opinion.topic)).split()
        endings = (" ".join(words[start:]) for start in range(len(words)))
        return [ending for ending in endings if ending not in aspects.names]

    def rows(self, restaurant: int) -> Iterator[tuple[Any, ...]]:
        return ((restaurant, *key, *self._tallies[key].row()) for key in sorted(self._tallies))
