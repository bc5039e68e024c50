"""What one restaurant's reviews say on any subject, found in their sentences."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from rasa_ssa.guide.asking.themes import FACT, OCCASION, TROUBLE, any_of, phrase_query
from rasa_ssa.guide.asking.words import HEDGES, NEGATIONS
from rasa_ssa.guide.english.forms import folded_words
from rasa_ssa.guide.sentences import Matches, SentenceIndex, Tone
from rasa_ssa.guide.store import ENOUGH_MENTIONS, Quote, readability

# A quality, such as "crispy", is counted by the reviews that affirm it and those that deny it.
QUALITY = "quality"
_NEGATED = any_of(map(phrase_query, sorted(NEGATIONS)))
_NEGATION_REACH_WORDS = 4
_CANDIDATES, _QUOTES = 24, 4
_PRIOR_REVIEWS = 5
_SHORT_WORDS = 18


class Mentions(NamedTuple):
    """`reviews` of a restaurant's `total` mention a subject.

    For a trouble, they are the reviews that report it. For a quality, `praise` counts those that affirm it
    and `blame` those that deny it. `others` are quotes that take no side.
    """

    kind: str
    reviews: int
    total: int
    praise: int
    blame: int
    praising: list[Quote]
    blaming: list[Quote]
    others: list[Quote]

    @property
    def is_thin(self) -> bool:
        return self.reviews < ENOUGH_MENTIONS

    @property
    def is_split(self) -> bool:
        return min(self.praise, self.blame) > self.reviews / 3

    @property
    def score(self) -> float:
        return float(standing(self.kind, self.reviews, self.praise, self.blame, self.total))

    @property
    def rank(self) -> float:
        return self.score

    def quotes(self, limit: int) -> list[Quote]:
        """The larger side's first, with one of the other's where it is a fifth or more."""
        major, minor = self.praising, self.blaming
        if self.blame > self.praise:
            major, minor = minor, major
        dissent = minor[:1] if limit > 1 and min(self.praise, self.blame) >= self.reviews / 5 else []
        return ((major + self.others)[: limit - len(dissent)] + dissent) or minor[:limit]


def standing(
    kind: str,
    reviews: np.ndarray | int,
    praise: np.ndarray | int,
    blame: np.ndarray | int,
    total: np.ndarray | int,
) -> np.ndarray:
    """Mentions on the scale of the scores, pulled towards the middle when they are few."""
    if kind == TROUBLE:
        return 3 - 2 * np.sqrt(reviews / (total + _PRIOR_REVIEWS))
    neutral = reviews - praise - blame
    known_for = 0.6 + 0.4 * np.sqrt(reviews / total)
    return np.asarray(3 + 1.5 * known_for * (praise + neutral / 2 - blame) / (reviews + _PRIOR_REVIEWS))


def review_tones(matches: Matches, tones: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each review's matches start, and whether they are for (1), against (-1) or neither (0)."""
    firsts = np.flatnonzero(np.diff(matches.reviews, prepend=-1))
    return firsts, np.sign(np.add.reduceat(tones - Tone.NEUTRAL, firsts)) if len(firsts) else firsts


def find_mentions(
    index: SentenceIndex, restaurant: int, total: int, query: str, kind: str, preferred: tuple[str, ...]
) -> Mentions:
    """Count the reviews that match `query`. Quotes that also match the `preferred` queries come first."""
    matches = index.matches(query, restaurant)
    if not len(matches.ids):
        return Mentions(kind, 0, total, 0, 0, [], [], [])
    tones = matches.tones
    denied = np.isin(matches.ids, _denials(index, restaurant, query))
    if kind == TROUBLE:  # "nobody got sick", and "so good that I ate until I felt sick"
        reported = ~denied & (tones != Tone.PRAISE)
        matches, tones = Matches(matches.ids[reported]), np.minimum(tones[reported], Tone.DISPLEASED)
    elif kind == QUALITY:
        tones = np.where(denied, Tone.BLAME, Tone.PRAISE)
    elif kind == OCCASION:  # "not for children", whatever the stars
        tones = np.where(denied & (tones != Tone.PRAISE), Tone.BLAME, tones)
    else:  # "lovely, though there is no parking"
        tones = np.where(denied & (tones > Tone.NEUTRAL), Tone.NEUTRAL, tones)
    _, sides = review_tones(matches, tones)

    merits = np.abs(matches.tones - Tone.NEUTRAL) if kind != TROUBLE else Tone.NEUTRAL - matches.tones.clip(1)
    for words in preferred:
        merits += 3 * np.isin(matches.ids, index.matches(words, restaurant).ids)
    praise, blame = int((sides > 0).sum()), int((sides < 0).sum())
    # A sentence speaks against the larger side only by its own opinion, not by its review's stars.
    praising = tones >= (Tone.PLEASED if praise >= blame else Tone.PRAISE)
    blaming = tones <= (Tone.DISPLEASED if blame > praise else Tone.BLAME)
    if kind == FACT:  # there are no sides to keep apart
        praising = blaming = np.zeros(len(tones), bool)
    quotes = (
        _quotes(index, Matches(matches.ids[side]), merits[side])
        for side in (praising, blaming, (tones == Tone.NEUTRAL) | (kind == FACT))
    )
    return Mentions(kind, len(sides), total, praise, blame, *quotes)


def _denials(index: SentenceIndex, restaurant: int, query: str) -> list[int]:
    """The matching sentences in which a negation comes just before the match, in the same clause."""
    negated = index.matches(f"{query} AND {_NEGATED}", restaurant).ids.tolist()
    denials = []
    for key, before in index.leads(query, restaurant, negated):
        clause = before.replace(" but ", ",").replace(" and ", ",").rpartition(",")[2]
        if not NEGATIONS.isdisjoint(folded_words(clause[-60:])[-_NEGATION_REACH_WORDS:]):
            denials.append(key)
    return denials


def plainness(sentence: str) -> int:
    """How well a sentence stands alone, and how surely its tone is that of its subject."""
    words = folded_words(sentence)
    return readability(sentence) + (len(words) <= _SHORT_WORDS) + 2 * HEDGES.isdisjoint(words)


def _quotes(index: SentenceIndex, matches: Matches, merits: np.ndarray) -> list[Quote]:
    """The most fitting and readable sentences, each from another review, and of equals the newest."""
    best = np.argsort(-merits, kind="stable")[:_CANDIDATES]
    sentences = index.read(matches.ids[best].tolist())
    ranked = sorted(
        (
            (merit + plainness(sentences[key][0]), sentences[key][1] or "", review, Quote(*sentences[key]))
            for key, review, merit in zip(
                *(a[best].tolist() for a in (matches.ids, matches.reviews, merits)), strict=True
            )
        ),
        key=lambda candidate: candidate[:2],
        reverse=True,
    )
    by_review: dict[int, Quote] = {}
    for *_, review, quote in ranked:
        by_review.setdefault(review, quote)
    return list(dict.fromkeys(by_review.values()))[:_QUOTES]
