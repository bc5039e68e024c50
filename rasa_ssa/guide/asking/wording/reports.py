"""How a restaurant as a whole is told: its overview, complaints, dishes and trend."""

from __future__ import annotations

from collections.abc import Sequence

from rasa_ssa.guide.asking.reporting.mentions import Mentions
from rasa_ssa.guide.asking.reporting.trend import Period, Trend
from rasa_ssa.guide.asking.wording.evidence import (
    MAX_LISTED,
    RARE,
    EvidenceWording,
    counted,
    joined,
    listed,
    months,
    quoted,
    typical_phrases,
)
from rasa_ssa.guide.store import TOPIC, Quote, Summary


class ReportWording(EvidenceWording):
    def _name(self, summary: Summary) -> str:
        name = self.about(summary.subject).removeprefix("the ").capitalize()
        is_plural = summary.kind == TOPIC and any(f"{summary.subject}s" in p for p in summary.phrases)
        return f"{name}s" if is_plural else name

    def _bullet(self, summary: Summary, said: str) -> str:
        caveat = ", thin evidence" if summary.is_thin else ", opinion is split" if summary.is_split else ""
        figures = f"- {self._name(summary)} {summary.score:.1f} ({counted(summary.mentions)}{caveat})"
        return joined(figures, said, by=": ")

    def overview(self, place: str, overall: Summary, aspects: Sequence[Summary]) -> str:
        caveat = (
            "That is thin evidence." if overall.is_thin else "Opinion is split." if overall.is_split else ""
        )
        head = f"{place} scores {self.figure(overall)} overall, from {self.basis(overall)}."
        bullets = [self._bullet(summary, quoted(typical_phrases(summary))) for summary in aspects]
        said = self.typical(overall._replace(praised=[], blamed=[]))
        return joined(joined(head, caveat), *bullets, said, by="\n")

    def listed_as(self, cuisines: str) -> str:
        return f"\nIt is listed as: {cuisines}." if cuisines else ""

    def cuisine(self, place: str, cuisines: str, dishes: Sequence[Summary]) -> str:
        head = f"{place} is listed as: {cuisines}." if cuisines else f"I have no cuisine listed for {place}."
        return joined(head, self.dishes(place, dishes) if dishes else "", by="\n")

    def pros_and_cons(self, place: str, overall: Summary, aspects: Sequence[Summary]) -> str:
        lines = [f"From {self.basis(overall)} of {place}, with scores out of 5:"]
        ranked = sorted(aspects, key=lambda summary: summary.rank)
        # An aspect is a pro or a con if a third of its reviews make it one, so a split one is both.
        pros = [(s, s.praising) for s in reversed(ranked) if s.praise >= s.mentions / 3]
        cons = [(s, s.blaming) for s in ranked if s.blame >= s.mentions / 3]
        for title, found in (("Pros", pros), ("Cons", cons)):
            lines.append(f"{title}:" if found else f"{title}: none stands out.")
            lines += [
                self._bullet(summary, self._one_quote(quotes)) for summary, quotes in found[:MAX_LISTED]
            ]
        return "\n".join(lines)

    def complaints(
        self,
        place: str,
        overall: Summary,
        aspects: Sequence[Summary],
        troubles: Sequence[tuple[str, Mentions]],
    ) -> str:
        """`troubles` are particular things that went wrong, such as wrong orders."""
        found = [
            (m.reviews, about, m.blaming) for about, m in troubles if m.reviews >= max(2, RARE * m.total)
        ]
        found += [(s.blame, self.about(s.subject), s.blaming) for s in aspects if s.blame and s.blaming]
        if not found:
            return f"I found no complaints in the {self.basis(overall)} of {place}."
        return self._tally(f"Complaints about {place} are mostly about", overall, found)

    def strengths(self, place: str, overall: Summary, aspects: Sequence[Summary]) -> str:
        found = [(s.praise, self.about(s.subject), s.praising) for s in aspects if s.praise]
        if not found:
            return f"I found no praise in the {self.basis(overall)} of {place}."
        return self._tally(f"Praise for {place} is mostly for", overall, found)

    def _tally(self, lead: str, overall: Summary, found: list[tuple[int, str, list[Quote]]]) -> str:
        found = sorted(found, key=lambda entry: -entry[0])[: MAX_LISTED + 1]
        lines, shown = [], set()
        for count, about, quotes in found:
            fresh = [quote for quote in quotes if quote not in shown]
            shown.update(fresh[:1])
            name = about.removeprefix("the ").capitalize()
            lines.append(joined(f"- {name} ({counted(count)})", self._one_quote(fresh), by=": "))
        head = f"{lead} {listed([about for _, about, _ in found[:2]])}:"
        return "\n".join(
            [head, *lines, f"Overall it scores {self.figure(overall)} from {self.basis(overall)}."]
        )

    def dishes(self, place: str, dishes: Sequence[Summary]) -> str:
        if not dishes:
            return f"No dish at {place} is praised often enough for me to recommend it."
        lines = [self._bullet(dish, self._one_quote(dish.praising)) for dish in dishes]
        return "\n".join([f"The best liked at {place}, with scores out of 5:", *lines])

    def dishes_to_avoid(self, place: str, dishes: Sequence[Summary]) -> str:
        if not dishes:
            return f"No dish at {place} is criticised often enough for me to warn you off it."
        lines = [self._bullet(dish, self._one_quote(dish.blaming)) for dish in dishes]
        return "\n".join([f"The least liked at {place}, with scores out of 5:", *lines])

    def trend(self, place: str, about: str, trend: Trend, latest: Sequence[Quote]) -> str:
        def period(period: Period) -> str:
            return f"{period.score:.1f} from {counted(period.reviews)} ({months(period.first, period.last)})"

        verdict = (
            f"It has got {'better' if trend.change > 0 else 'worse'}."
            if trend.is_clear
            else "No clear change."
        )
        digits = 2 if round(abs(trend.change), 1) == round(trend.margin, 1) else 1
        change = round(trend.change, digits) or 0  # never "-0.0"
        chance = "more than chance would explain" if trend.is_clear else "which could be chance"
        told = (
            f"{verdict} At {place}, {about} went from {period(trend.earlier)} to {period(trend.recent)}. "
            f"That is {change:+.{digits}f}, give or take {trend.margin:.{digits}f}, {chance}."
        )
        lines = self._quote_lines(latest)
        return joined(joined(told, "Among the latest:" if lines else ""), *lines, by="\n")

    def no_trend(self, place: str, about: str, dated: int) -> str:
        if not dated:
            return f"The reviews of {place} have no dates, so I can't tell whether it has changed."
        reviews = joined(counted(dated, "dated review"), f"of {place}", about and f"on {about}")
        return f"I can't tell: {reviews} cannot show a trend."

    def no_trend_of(self, about: str) -> str:
        return f"I have no trend for {about} alone."
