"""Step 5: sum up each restaurant's opinions."""

from __future__ import annotations

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import fmean
from typing import Any, NamedTuple

from rasa_ssa.guide.asking.words import VAGUE
from rasa_ssa.guide.english.forms import folded
from rasa_ssa.guide.scoring.cluster import Clusters
from rasa_ssa.guide.scoring.offsets import MIDDLE
from rasa_ssa.guide.scoring.opinions import Analysis, Opinion
from rasa_ssa.guide.store import ASPECT, OVERALL, TOPIC, readability

# A ranking treats every restaurant as if this many more reviews had given it the middle score.
RANK_PRIOR_WEIGHT = 5
_PHRASES, _QUOTES = 3, 3
# A sentence of less merit is not quoted, even if it is the only one.
_MIN_MERIT = 6


class _Review(NamedTuple):
    """`opinions_in` has the opinions in each sentence, by the sentence's offset."""

    text: str
    date: str | None
    rating: float | None
    opinions_in: dict[int, list[Opinion]]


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


def _merit(opinion: Opinion, agreeing: list[Opinion], review: _Review) -> int:
    """How well an opinion's sentence would show its side. Mining errs, so several signs should agree."""
    start, end = opinion.sentence_span
    sentence, neighbours = review.text[start:end], review.opinions_in[start]
    sign = 1 if opinion.score > MIDDLE else -1
    stars = sign * (review.rating - MIDDLE) if review.rating else 0
    merit = readability(sentence)
    merit += 2 if stars > 0 else -2 if stars < -1 else 0
    merit += 2 if opinion.phrase and opinion.topic else 1 if opinion.phrase else 0
    merit += 2 if sign * (opinion.score - MIDDLE) > 0.7 else 0
    merit += 0 if any(sign * (other.score - MIDDLE) < 0 for other in neighbours) else 2
    merit += 1 if all(other in agreeing for other in neighbours) else 0
    return merit + (1 if len(set(sentence.lower().split()) - VAGUE) > 5 else 0)


class _Tally:
    __slots__ = ("blame", "dates", "praise", "scores")

    def __init__(self) -> None:
        self.scores: list[float] = []
        self.dates: list[str] = []
        self.praise, self.blame = _Side(), _Side()

    def add(self, score: float, opinions: list[Opinion], review: _Review) -> None:
        self.scores.append(score)
        self.dates += [review.date] if review.date else []
        side = self.praise if score > MIDDLE else self.blame
        side.reviews += 1
        said: set[tuple[str, str]] = set()
        for opinion in opinions:
            key = (opinion.phrase.word, opinion.topic) if opinion.phrase else (opinion.text, "")
            wordings = (self.praise if opinion.score > MIDDLE else self.blame).phrases[key]
            wordings[opinion.text] += 0 if key in said else 1
            said.add(key)
        if agreeing := [opinion for opinion in opinions if (opinion.score > MIDDLE) == (score > MIDDLE)]:
            merit, (start, end) = max((_merit(o, agreeing, review), o.sentence_span) for o in agreeing)
            if merit >= _MIN_MERIT:
                # The most fitting first, and of those the newest.
                side.quotes.append((merit, review.date or "", review.text[start:end]))
                side.quotes = sorted(set(side.quotes), reverse=True)[:_QUOTES]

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
        review = _Review(text, date, rating, defaultdict(list))
        subjects = defaultdict(list)
        for opinion in analysis.opinions:
            review.opinions_in[opinion.sentence_span[0]].append(opinion)
            subjects[ASPECT, opinion.aspect].append(opinion)
            for topic in self._topics(opinion):
                subjects[TOPIC, topic].append(opinion)
        for (kind, subject), opinions in subjects.items():
            score = analysis.aspects[subject] if kind == ASPECT else fmean([o.score for o in opinions])
            self._tallies[kind, subject].add(score, opinions, review)
        if analysis.aspects:
            self._tallies[ASPECT, OVERALL].add(fmean(analysis.aspects.values()), analysis.opinions, review)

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
