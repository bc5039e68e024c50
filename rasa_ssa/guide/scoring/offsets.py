"""Step 4: score opinion words, adverbs and negation from ratings, and phrases from those."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from rasa_ssa.guide.mining import scope
from rasa_ssa.guide.mining.phrase import Phrase

MIDDLE = 3.0
PRO, CON = "pro", "con"
# A score that is already known counts as this many appearances, so a few reviews barely move it.
PRIOR_WEIGHT = 30
MIN_NEW_WORD_DISTANCE = 0.8
# The score of something that was wished for or was there to excess, whichever word names it.
AMISS = 2.2
# The score of "I've had worse".
FAINT_PRAISE = 3.3
# The score of "not too sweet".
MILD_PRAISE = 3.7
# Adverbs are learned only next to words this near the middle. A stronger word is already near 1 or 5.
MILD_WORD_DISTANCE = 1.1
# Ratings can shrink an adverb's offset to this share of what it was, but cannot make "really" weaken a word.
MIN_OFFSET_SHARE = 0.7
# A weaker response than this is taken for noise, which dividing by it would magnify.
MIN_RESPONSE = 0.35
# "Not amazing" is no praise and "not awful" is faint praise, however far the offset reaches.
NEGATED_PRAISE_AT_MOST, NEGATED_BLAME_RANGE = 2.6, (3.1, 3.7)


class RatedWord(NamedTuple):
    """A word with its one modifier ("" for none, "not" for negation), in a review with these stars."""

    word: str
    modifier: str
    stars: int


def polarity(score: float) -> int:
    return 1 if score > MIDDLE else -1


class StarsLine(NamedTuple):
    """How reviews' stars follow the scores of their praise, or of their blame: intercept + slope * score.

    Stars rate a whole review, so one word changes them by only a part of its strength. Mean stars, taken
    as scores, would put "good" at 3.8 and "excellent" at 4.2. Undoing this line restores the whole scale.
    """

    slope: float = 1.0
    intercept: float = 0.0

    @classmethod
    def fitted(cls, points: list[tuple[float, float, int]]) -> StarsLine:
        """From each word's present score, mean stars and count."""
        if len({score for score, _, _ in points}) < 2:
            return cls()
        scores, stars, counts = np.array(points).T
        slope = float(np.clip(np.polyfit(scores, stars, 1, w=np.sqrt(counts))[0], MIN_RESPONSE, 1))
        return cls(slope, float(np.average(stars - slope * scores, weights=counts)))

    def score(self, stars: float) -> float:
        return (stars - self.intercept) / self.slope


@dataclass
class Scores:
    """The linear model of the paper: r(word) + Pol(word) * (r(adverb) + r(negation))."""

    words: dict[str, float]
    adverbs: dict[str, float] = field(default_factory=dict)
    negation: float = -2.0

    def of_phrase(self, phrase: Phrase, senses: Mapping[str, float]) -> float | None:
        """A phrase's score from 1 to 5, or None if its word is no known opinion.

        Args:
            phrase: The phrase.
            senses: Scores that words have for the phrase's aspect only.
        """
        if phrase.mark:
            return phrase.mark
        base = senses.get(phrase.word) or self.words.get(phrase.word)
        if phrase.mood == scope.EXCESSIVE:
            return min(AMISS, base or AMISS)
        if base is None:
            return None
        if phrase.mood == scope.MEASURED:
            return MILD_PRAISE
        if phrase.mood == scope.WISHED:
            return AMISS
        sign = polarity(base)
        if phrase.mood == scope.EXPECTED:
            return AMISS if sign > 0 else None
        if phrase.mood == scope.OUTDONE:
            return AMISS if sign > 0 else FAINT_PRAISE
        if phrase.mood == scope.UTMOST:
            return min(5.0, max(base + 0.5, 4.7)) if sign > 0 else max(1.0, min(base - 0.5, 1.3))
        score = base + sign * sum(self.adverbs.get(adverb, 0.0) for adverb in phrase.adverbs)
        if phrase.mood == scope.NEGATED:
            score += sign * self.negation
            low, high = (1.0, NEGATED_PRAISE_AT_MOST) if sign > 0 else NEGATED_BLAME_RANGE
        else:  # "a bit slow" is still slow
            low, high = (min(base, 3.2), 5.0) if sign > 0 else (1.0, max(base, 2.8))
        return min(high, max(low, score))

    def use(self, phrase: Phrase, rating: float, side: str | None = None) -> RatedWord | None:
        """The phrase as evidence for learning, if it is any.

        As in the paper, pros count in reviews of 3 to 5 stars and cons in those of 1 to 3. In free text,
        a phrase whose score is already clear is taken as a pro or a con by that score.
        """
        if phrase.mark or phrase.mood not in (scope.PLAIN, scope.NEGATED):
            return None
        known = self.of_phrase(phrase, {})
        if side is None and known is not None and _is_clear(self.words[phrase.word]):
            side = PRO if known > MIDDLE else CON
        stars = int(rating + 0.5)
        if (side == PRO and stars < 3) or (side == CON and stars > 3):
            return None
        modifier = scope.NEGATED if phrase.mood == scope.NEGATED else "".join(phrase.adverbs[-1:])
        return RatedWord(phrase.word, modifier, stars)

    def refined(
        self, uses: Mapping[RatedWord, int], reviews: Mapping[int, int], *, prior_weight: float = PRIOR_WEIGHT
    ) -> Scores:
        """Move these scores towards what a rated corpus shows.

        Args:
            uses: How often each use occurs.
            reviews: How many reviews have each number of stars.
            prior_weight: How many appearances a present score is worth.
        """
        if not {1, 2} & set(reviews) or not {4, 5} & set(reviews):
            return self  # with one side only, every word would drift to that side
        by_word: dict[str, dict[str, Counter[int]]] = defaultdict(lambda: defaultdict(Counter))
        for (word, modifier, stars), count in sorted(uses.items()):
            by_word[word][modifier][stars] += count

        def balanced_mean(counts: Counter[int]) -> float:
            weights = {stars: count / reviews[stars] for stars, count in counts.items()}
            return sum(stars * weight for stars, weight in weights.items()) / sum(weights.values())

        def shrunk(prior: float, total: float, count: float) -> float:
            return round((prior * prior_weight + total) / (prior_weight + count), 2)

        plain = {
            word: counts for word, by_modifier in by_word.items() if (counts := by_modifier.pop("", None))
        }
        means = {word: balanced_mean(counts) for word, counts in plain.items()}
        clear = [(self.words[w], means[w], plain[w].total()) for w in plain if _is_clear(self.words.get(w))]
        responses = {sign: StarsLine.fitted([p for p in clear if polarity(p[0]) == sign]) for sign in (1, -1)}

        words = dict(self.words)
        shifts: dict[str, float] = defaultdict(float)
        pairs: dict[str, float] = defaultdict(float)
        for word, mean in means.items():
            prior = self.words.get(word, MIDDLE)
            response = responses[polarity(prior)] if _is_clear(prior) else StarsLine()
            # Dividing by the slope also magnifies the noise, so each appearance counts for less.
            weight = response.slope**2
            evidence = weight * plain[word].total()
            score = min(5.0, max(1.0, shrunk(prior, response.score(mean) * evidence, evidence)))
            if word not in words and abs(score - MIDDLE) < MIN_NEW_WORD_DISTANCE:
                continue
            words[word] = score
            for modifier, counts in by_word[word].items():
                shift = polarity(score) * (balanced_mean(counts) - mean)
                if modifier == scope.NEGATED:  # it crosses the middle, where neither line applies
                    shifts[modifier] += counts.total() * shift
                    pairs[modifier] += counts.total()
                elif abs(prior - MIDDLE) <= MILD_WORD_DISTANCE:
                    shifts[modifier] += weight * counts.total() * shift / response.slope
                    pairs[modifier] += weight * counts.total()
        adverbs = {
            name: _kept(shrunk(old, shifts[name], pairs[name]), old) for name, old in self.adverbs.items()
        }
        return Scores(words, adverbs, shrunk(self.negation, shifts[scope.NEGATED], pairs[scope.NEGATED]))


def _is_clear(score: float | None) -> bool:
    """Whether a word is plainly praise or plainly blame, unlike "okay"."""
    return score is not None and abs(score - MIDDLE) > 0.25


def _kept(offset: float, before: float) -> float:
    least = round(MIN_OFFSET_SHARE * before, 2)
    return max(offset, least) if before >= 0 else min(offset, least)
