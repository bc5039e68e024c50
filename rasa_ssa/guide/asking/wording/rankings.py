"""How comparisons and searches are told."""

from __future__ import annotations

from collections.abc import Sequence

from rasa_ssa.guide.asking.reporting.mentions import Mentions
from rasa_ssa.guide.asking.themes import TROUBLE
from rasa_ssa.guide.asking.wording.evidence import (
    MAX_LISTED,
    Evidence,
    EvidenceWording,
    counted,
    first_quote,
    joined,
    listed,
    reviews_behind,
)
from rasa_ssa.guide.store import ASPECT, Quote, Summary


def _titled(words: str) -> str:
    return words.title().replace(" Or ", " or ")


def shortfalls(evidence: Sequence[tuple[str, Evidence | None]]) -> int:
    """How many of a search's wishes a place fails to meet."""
    return sum(not found or (found.kind != TROUBLE and found.score <= 3) for _, found in evidence)


def _backing(evidence: Sequence[Evidence | None], worst: bool) -> list[Quote]:
    """Sentences for a place's rank. First is that of the most particular wish with clear evidence."""
    # One report of a trouble that a place mostly avoids would speak against the verdict.
    fitting = [e for e in evidence if e and not (e.kind == TROUBLE and evidence[1:] and not worst)]
    fitting.sort(key=lambda e: (e.is_thin or e.is_split, e.kind == ASPECT, reviews_behind(e)))
    sides = (e.blaming[:1] if worst and isinstance(e, Summary) else first_quote(e) for e in fitting)
    return [quote for side in sides for quote in side]


class RankingWording(EvidenceWording):
    def comparison(
        self, about: str, leader: str | None, worst: bool, places: Sequence[tuple[str, Evidence]]
    ) -> str:
        """`about` is empty for the places as a whole, as in `ranking`. With `worst`, the lowest leads."""
        respect = f"on {about}" if about else "overall"
        side = "behind" if worst else "ahead"
        head = f"{leader} comes out {side} {respect}." if leader else f"It's too close to call {respect}."
        if leader and places[0][1].kind == TROUBLE:
            head = f"{leader} has a {'larger' if worst else 'smaller'} share of reviews that report {about}."
        if any(found.is_thin and found.kind != TROUBLE for _, found in places):
            head = f"There are too few reviews to call it {respect}."
        return "\n".join([head, *(f"- {self._entry(place, [('it', found)])}" for place, found in places)])

    def leads(self, place: str, abouts: Sequence[str]) -> str:
        return f"{place} does better on {listed(abouts)}."

    def widened(self, about: str, wider: str) -> str:
        return f"I found nothing on {about} in those words, so I looked for {wider}."

    def _entry(self, place: str, evidence: Sequence[tuple[str, Evidence | None]], worst: bool = False) -> str:
        figures = [self._figures(about, found, is_only=len(evidence) == 1) for about, found in evidence]
        quotes = _backing([found for _, found in evidence], worst)
        return joined(f"{place}: {'; '.join(figures)}.", self._one_quote(quotes))

    def _figures(self, about: str, found: Evidence | None, *, is_only: bool) -> str:
        if found is None:
            return f"nothing on {about}"
        if isinstance(found, Mentions):
            return self._count(about, found)
        caveat = ", thin evidence" if found.is_thin else ", with opinion split" if found.is_split else ""
        if is_only:
            return f"{self.figure(found)} from {self.basis(found)}{caveat}"
        return f"{about} {self.figure(found)} from {counted(found.mentions)}{caveat}"

    def ranking(self, about: str, scope: str, worst: bool, places: Sequence[tuple[str, Summary]]) -> str:
        """`scope` is empty, or such as "among Thai places in Leeds"."""
        head = joined(f"Rated {'lowest' if worst else 'best'}", f"for {about}" if about else "overall", scope)
        if len(places) > 1:
            head += ", allowing for the number of reviews"
        lines = [
            f"{rank}. {self._entry(place, [(about, s)], worst)}" for rank, (place, s) in enumerate(places, 1)
        ]
        warning = ["None of them is rated well."] if not worst and all(s.score < 3 for _, s in places) else []
        return "\n".join([f"{head}:", *lines, *warning])

    def matches(
        self, scope: str, worst: bool, places: Sequence[tuple[str, Sequence[tuple[str, Evidence | None]]]]
    ) -> str:
        """A search by several wishes or by a theme. Each place has its evidence for each wish."""
        leader, evidence = places[0]
        wishes = listed(
            [f"avoiding {about}" if e and e.kind == TROUBLE and not worst else about for about, e in evidence]
        )
        head = joined(f"{leader} {'comes out worst' if worst else 'is the best match'} for {wishes}", scope)
        lines = [f"{rank}. {self._entry(*place, worst)}" for rank, place in enumerate(places, 1)]
        falls_short = not worst and shortfalls(evidence)
        is_thin = any(found and found.is_thin and found.kind != TROUBLE for _, found in evidence)
        caveat = (
            "No place meets all of that." if falls_short else "There is little to go on." if is_thin else ""
        )
        return joined(f"{head}:", *lines, caveat, by="\n")

    def leaving_out(self, names: Sequence[str]) -> str:
        rest = [counted(len(names) - MAX_LISTED, "other")] if len(names) > MAX_LISTED else []
        return f"leaving out {listed([*names[:MAX_LISTED], *rest])}" if names else ""

    def no_locations(self, where: str) -> str:
        return f"These reviews don't say where the places are, so I couldn't keep to {where.title()}."

    def mentioning(self, where: str) -> str:
        return f"These reviews have no addresses, so I kept to places whose reviews mention {where.title()}."

    def scope(self, cuisine: str, city: str) -> str:
        return " ".join(
            filter(None, [cuisine and f"among {_titled(cuisine)} places", city and f"in {city.title()}"])
        )

    def nothing_suits(self, abouts: Sequence[str], scope: str) -> str:
        return joined("I found no place with good reports on", listed(abouts), scope) + "."

    def nothing_ranked(self, about: str, scope: str) -> str:
        if about:
            return joined("I found no reviews that mention", about, scope) + "."
        places = scope.removeprefix("among ") if scope.startswith("among") else joined("any place", scope)
        return f"I have no reviews of {places}."
