"""Choose the phrases and sentences that are fit to show for a score or a trend."""

from __future__ import annotations

from rasa_ssa.guide.asking.reporting.mentions import plainness
from rasa_ssa.guide.asking.subjects import Vocabulary
from rasa_ssa.guide.asking.themes import phrase_query
from rasa_ssa.guide.asking.words import ANY_PLACE, DRINKS, VAGUE
from rasa_ssa.guide.english.forms import folded_words
from rasa_ssa.guide.sentences import Tone
from rasa_ssa.guide.store import ASPECT, OVERALL, Quote, Store, Summary


class Quoter:
    """Works on one build of the guide."""

    def __init__(self, store: Store, vocabulary: Vocabulary) -> None:
        self._store, self._vocabulary = store, vocabulary

    def trimmed(self, summary: Summary) -> Summary:
        """Keep the phrases that say more than the score, and that reviews on that side use word for word."""
        index = self._store.sentences(summary.restaurant)

        def is_telling(phrase: str, is_praise: bool) -> bool:
            words = folded_words(phrase)
            is_vague = VAGUE.issuperset(w for w in words if w.rstrip("s") != summary.subject)
            if is_vague or not 1 < len(words) < 6 or (summary.subject == "food" and DRINKS & set(words)):
                return False
            tones = index.matches(phrase_query(phrase), summary.restaurant).tones
            agreeing = (tones > Tone.NEUTRAL if is_praise else tones < Tone.NEUTRAL).sum()
            return bool(agreeing >= max(2, len(tones) * 2 / 3))

        praised = [phrase for phrase in summary.praised if is_telling(phrase, True)]
        blamed = [phrase for phrase in summary.blamed if is_telling(phrase, False)]
        sides = [
            sorted(side, key=lambda q: -plainness(q.text)) for side in (summary.praising, summary.blaming)
        ]
        praising, blaming = (
            self._on_subject(summary.restaurant, summary.subject, side) if summary.kind == ASPECT else side
            for side in sides
        )
        return summary._replace(praised=praised, blamed=blamed, praising=praising, blaming=blaming)

    def _on_subject(self, restaurant: int, aspect: str, quotes: list[Quote]) -> list[Quote]:
        """Mining sometimes gives a sentence the wrong aspect, so a quote must have a word for it."""
        own_name = set(self._store.restaurants[restaurant].name_words.split())  # Savage Garden has no garden
        words = {quote: [w for w in folded_words(quote.text) if w not in own_name] for quote in quotes}
        named = {quote: self._vocabulary.aspects_named(words[quote]) for quote in quotes}
        if aspect == OVERALL:
            return sorted(quotes, key=lambda quote: len(named[quote]) < 2)

        if aspect == "food":
            quotes = sorted(quotes, key=lambda quote: not DRINKS.isdisjoint(words[quote]))
        # "Worst place in town, rude staff" is not about the place itself.
        return [
            quote
            for quote in quotes
            if named[quote] == {aspect}
            or aspect in self._vocabulary.aspects_named([w for w in words[quote] if w not in ANY_PLACE])
        ]

    def one_a_side(
        self, restaurant: int, aspect: str, latest: list[tuple[str, str, int]], is_praise_first: bool
    ) -> list[Quote]:
        """The plainest sentence of praise, and of blame, among those with an opinion word and an aspect's."""
        known = self._vocabulary
        sides: list[list[Quote]] = [[], []]
        for text, date, tone in sorted(latest, key=lambda sentence: -plainness(sentence[0])):
            words = folded_words(text)
            if any(known.aspects_named(words)) and not known.opinions.isdisjoint(words):
                sides[(tone == Tone.PRAISE) != is_praise_first].append(Quote(text, date))
        return [quote for side in sides for quote in self._on_subject(restaurant, aspect, side)[:1]]
