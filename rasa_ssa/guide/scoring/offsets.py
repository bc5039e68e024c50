"""Step 4: score opinion words, adverbs and negation from ratings, and phrases from those."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from rasa_ssa.guide.mining import scope
from rasa_ssa.guide.mining.extract import Phrase

MIDDLE = 3.0
PRO, CON = "pro", "con"
# A score that is already known counts as this many appearances, so a few reviews barely move it.
PRIOR_WEIGHT = 30
MIN_NEW_WORD_DISTANCE = 0.8
# What was wished for, or was there to excess, was amiss: whichever word names it.
AMISS = 2.2
# "Not amazing" is no praise and "not awful" is faint praise, however far the offset reaches.
NEGATED_PRAISE_AT_MOST, NEGATED_BLAME_RANGE = 2.6, (3.1, 3.7)


class Use(NamedTuple):
    """A word with its one modifier ("" for none, "not" for negation), in a review with these stars."""

    word: str
    modifier: str
    stars: int


def polarity(score: float) -> int:
    return 1 if score > MIDDLE else -1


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
        base = senses.get(phrase.word) or self.words.get(phrase.word)
        if phrase.mood == scope.EXCESSIVE:
            return min(AMISS, base or AMISS)
        if base is None:
            return None
        if phrase.mood == scope.WISHED:
            return AMISS
        sign = polarity(base)
        if phrase.mood == scope.UTMOST:
            return min(5.0, max(base + 0.5, 4.7)) if sign > 0 else max(1.0, min(base - 0.5, 1.3))
        score = base + sign * sum(self.adverbs.get(adverb, 0.0) for adverb in phrase.adverbs)
        if phrase.mood == scope.NEGATED:
            score += sign * self.negation
            low, high = (1.0, NEGATED_PRAISE_AT_MOST) if sign > 0 else NEGATED_BLAME_RANGE
        else:  # "a bit slow" is still slow
            low, high = (min(base, 3.2), 5.0) if sign > 0 else (1.0, max(base, 2.8))
        return min(high, max(low, score))

    def use(self, phrase: Phrase, rating: float, side: str | None = None) -> Use | None:
        """The phrase as evidence for learning, if it is any.

        As in the paper, pros count in reviews of 3 to 5 stars and cons in those of 1 to 3. In free text,
        a phrase whose score is already clear is taken as a pro or a con by that score.
        """
        if phrase.mood not in (scope.PLAIN, scope.NEGATED):
            return None
        known = self.of_phrase(phrase, {})
        if side is None and known is not None and abs(self.words[phrase.word] - MIDDLE) > 0.25:
            side = PRO if known > MIDDLE else CON
        stars = int(rating + 0.5)
        if (side == PRO and stars < 3) or (side == CON and stars > 3):
            return None
        modifier = scope.NEGATED if phrase.mood == scope.NEGATED else "".join(phrase.adverbs[-1:])
        return Use(phrase.word, modifier, stars)

    def refined(
        self, uses: Mapping[Use, int], reviews: Mapping[int, int], *, prior_weight: float = PRIOR_WEIGHT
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

        words = dict(self.words)
        shifts: dict[str, float] = defaultdict(float)
        pairs: Counter[str] = Counter()
        for word, by_modifier in by_word.items():
            if not (plain := by_modifier.pop("", None)):
                continue
            mean = balanced_mean(plain)
            score = shrunk(self.words.get(word, MIDDLE), mean * plain.total(), plain.total())
            if word not in words and abs(score - MIDDLE) < MIN_NEW_WORD_DISTANCE:
                continue
            words[word] = score
            for modifier, counts in by_modifier.items():
                shifts[modifier] += counts.total() * polarity(score) * (balanced_mean(counts) - mean)
                pairs[modifier] += counts.total()
        adverbs = {name: shrunk(prior, shifts[name], pairs[name]) for name, prior in self.adverbs.items()}
        return Scores(words, adverbs, shrunk(self.negation, shifts[scope.NEGATED], pairs[scope.NEGATED]))
