"""Step 5: sum up each restaurant's opinions."""

from __future__ import annotations

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import fmean
from typing import Any, NamedTuple

from rasa_ssa.guide.english.forms import folded
from rasa_ssa.guide.mining import scope
from rasa_ssa.guide.scoring.cluster import Clusters
from rasa_ssa.guide.scoring.offsets import MIDDLE
from rasa_ssa.guide.scoring.opinions import Analysis, Opinion
from rasa_ssa.guide.store import ASPECT, OVERALL, TOPIC

# A ranking treats every restaurant as if this many more reviews had given it the middle score.
RANK_PRIOR_WEIGHT = 5
_PHRASES, _QUOTES, _WORDS = 3, 3, 40
_MAX_QUOTE_CHARACTERS = 200


class _Review(NamedTuple):
    """`opinions_in` counts the opinions in each sentence, by the sentence's offset."""

    text: str
    date: str | None
    opinions_in: Counter[int]


class _Side:
    """The praise, or the blame, of one subject."""

    __slots__ = ("phrases", "quotes", "reviews")

    def __init__(self) -> None:
        self.reviews = 0
        self.phrases: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        self.quotes: list[tuple[int, str, str]] = []

    def typical(self) -> list[str]:
        """The commonest opinions in their commonest wording. No word comes twice, and a topic counts for
        less each time that it comes, so that "great view" is not followed by "lovely view"."""
        counts = {key: wordings.total() for key, wordings in self.phrases.items()}
        chosen: list[str] = []
        weights = {"": 0.6}  # a phrase with no topic says less
        while counts and len(chosen) < _PHRASES:
            word, topic = min(counts, key=lambda key: (-counts[key] * weights.get(key[1], 1), key))
            wordings = self.phrases[word, topic]
            chosen.append(min(wordings, key=lambda text: (-wordings[text], len(text), text)))
            weights[topic] = weights.get(topic, 1) / 4
            counts = {key: count for key, count in counts.items() if key[0] != word}
        return chosen


class _Tally:
    __slots__ = ("blame", "dates", "praise", "scores", "words")

    def __init__(self) -> None:
        self.scores: list[float] = []
        self.dates: list[str] = []
        self.praise, self.blame = _Side(), _Side()
        self.words: dict[str, list[int]] = defaultdict(lambda: [0, 0])

    def add(self, score: float, opinions: list[Opinion], review: _Review) -> None:
        text, date, opinions_in = review
        self.scores.append(score)
        self.dates += [date] if date else []
        side = self.praise if score > MIDDLE else self.blame
        side.reviews += 1
        said: set[tuple[str, str]] = set()
        for opinion in opinions:
            phrase = opinion.phrase
            key = (phrase.word, opinion.topic) if phrase else (opinion.text, "")
            (self.praise if opinion.score > MIDDLE else self.blame).phrases[key][opinion.text] += (
                key not in said
            )
            if phrase and phrase.word not in {word for word, _ in said}:
                self.words[phrase.word][phrase.mood in (scope.NEGATED, scope.WISHED)] += 1
            said.add(key)
        agreeing = [opinion for opinion in opinions if (opinion.score > MIDDLE) == (score > MIDDLE)]
        if agreeing:
            start, end = max(agreeing, key=lambda opinion: abs(opinion.score - MIDDLE)).sentence_span
            is_readable = 25 <= end - start <= _MAX_QUOTE_CHARACTERS
            is_on_point = opinions_in[start] == sum(o.sentence_span[0] == start for o in agreeing)
            # The most fitting first, and of those the newest.
            side.quotes.append((2 * is_readable + is_on_point, date or "", text[start:end]))
            side.quotes = sorted(set(side.quotes), reverse=True)[:_QUOTES]

    def row(self) -> tuple[Any, ...]:
        sides = self.praise, self.blame
        words = sorted(self.words.items(), key=lambda item: (-sum(item[1]), item[0]))[:_WORDS]
        quotes = ([(text, date or None) for _, date, text in side.quotes] for side in sides)
        details = [*(side.typical() for side in sides), *quotes, dict(words)]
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
        review = _Review(text, date, Counter(opinion.sentence_span[0] for opinion in analysis.opinions))
        subjects = defaultdict(list)
        for opinion in analysis.opinions:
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
