"""Every sentence that the guide says. Subclass `Wording` to change any of them."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date
from typing import ClassVar

from rasa_ssa.guide.asking.mentions import Mentions
from rasa_ssa.guide.asking.themes import FACT, OCCASION, TROUBLE
from rasa_ssa.guide.asking.trend import Period, Trend
from rasa_ssa.guide.store import MAX_QUOTE_CHARACTERS, OVERALL, TOPIC, Quote, Summary

YES, NO, BETWEEN, MIXED, SOME, UNSAID = "yes", "no", "between", "mixed", "some", "unsaid"
# The lowest score that earns each grade. Places that score 4.3 average about 4.8 stars, and 3.7 about 3.9.
EXCELLENT, GOOD, FAIR, MIDDLING = 4.3, 3.7, 3.3, 2.8
# A trouble that fewer than this share of the reviews report is called rare.
RARE = 0.03
_MAX_LISTED = 3

Evidence = Summary | Mentions


def listed(items: Sequence[str], last: str = "and") -> str:
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


def counted(number: int, noun: str = "review") -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def _verb(number: int, verb: str) -> str:
    return f"{verb}s" if number == 1 else verb


def _month(day: str) -> str:
    return date.fromisoformat(f"{day[:7]}-01").strftime("%B %Y")


def _months(*days: str | None) -> str:
    return " to ".join(dict.fromkeys(_month(day) for day in days if day))


def _titled(words: str) -> str:
    return words.title().replace(" Or ", " or ")


def _joined(*parts: str, by: str = " ") -> str:
    return by.join(filter(None, parts))


def shortfalls(evidence: Sequence[tuple[str, Evidence | None]]) -> int:
    """How many of a search's wishes a place fails to meet."""
    return sum(not found or (found.kind != TROUBLE and found.score <= 3) for _, found in evidence)


def _quoted(phrases: Sequence[str]) -> str:
    return listed([f'"{phrase}"' for phrase in phrases])


def _is_praised(summary: Summary) -> bool:
    return summary.praise >= summary.blame and summary.score >= MIDDLING


def _first_quote(evidence: Evidence) -> list[Quote]:
    """A sentence from the larger side."""
    if isinstance(evidence, Mentions):
        return evidence.quotes(1)
    return evidence.praising[:1] if _is_praised(evidence) else evidence.blaming[:1]


def _typical_phrases(summary: Summary) -> list[str]:
    if summary.is_split:
        return summary.praised[:1] + summary.blamed[:1]
    return summary.praised[:2] if _is_praised(summary) else summary.blamed[:2]


class Wording:
    """`place` is a restaurant's label, and `about` is a noun phrase such as "the service"."""

    aspect_names: ClassVar[dict[str, str]] = {
        "price": "value for money",
        "portion": "the portions",
        "noise": "quietness",
        "place": "the place itself",
        OVERALL: "the whole experience",
    }
    grades: ClassVar[dict[float, str]] = {
        EXCELLENT: "excellent",
        GOOD: "good",
        FAIR: "fair",
        MIDDLING: "middling",
        0: "poor",
    }
    declined: ClassVar[dict[str, str]] = {
        "allergies": "Reviews can't settle allergies or dietary rules. Please ask the restaurant directly.",
        "hours": "Reviews don't tell me opening hours. Please check with the restaurant.",
        "bookings": "Reviews can't tell me about bookings or free tables. Please contact the restaurant.",
        "contact": "I only know what reviews say, and have no addresses or phone numbers to give.",
        "language": "Sorry, I can only read questions about restaurants in English.",
    }
    help = (
        "I'm a bot, and I can tell you what reviews say about a restaurant. "
        'Try "how is the food at ...?" or "who has the best service?"'
    )
    suggestions: ClassVar[dict[str, str]] = {
        "describe": "Tell me about {place}",
        "why": "Show me more quotes",
        "complaints": "What do people complain about?",
        "dishes": "What should I order?",
        "trend": "Has it changed lately?",
    }
    welcome = "All right. Is there anything else that you'd like to know?"
    which_restaurant = "Which restaurant do you mean?"
    compare_with = "Which restaurant should I compare it with?"

    def about(self, aspect: str) -> str:
        return self.aspect_names.get(aspect, f"the {aspect}")

    def grade(self, score: float) -> str:
        return next(grade for least, grade in self.grades.items() if round(score, 1) >= least)

    def figure(self, summary: Summary) -> str:
        return f"{summary.score:.1f} out of 5"

    def basis(self, summary: Summary) -> str:
        """How many reviews, and from when."""
        months = _months(summary.first_date, summary.last_date)
        return counted(summary.mentions) + (f" ({months})" if months else "")

    def quote(self, quote: Quote) -> str:
        """Only a review's own words stand between the quotation marks."""
        text = " ".join(quote.text.split()).lstrip(",;: ").replace('"', "'")
        if len(text) > MAX_QUOTE_CHARACTERS * 2:
            return f'"{text[: MAX_QUOTE_CHARACTERS * 2].rpartition(" ")[0]}" …'
        return _joined(f'"{text}"', f"({_month(quote.date)})" if quote.date else "")

    def _quote_lines(self, quotes: Sequence[Quote]) -> list[str]:
        return [f"- {self.quote(quote)}" for quote in quotes]

    def typical(self, summary: Summary) -> str:
        """The phrases that recur, and then a review's sentence: one from each side, if opinion is split."""
        phrases = _typical_phrases(summary)
        recurring = f"Typical comments: {_quoted(phrases)}." if phrases else ""
        quotes = summary.praising[:1] + summary.blaming[:1] if summary.is_split else _first_quote(summary)
        leads = ("One review says:", "Another:")
        said = (f"{lead} {self.quote(q)}" for lead, q in zip(leads, dict.fromkeys(quotes), strict=False))
        return _joined(recurring, *said)

    def summary(self, place: str, about: str, summary: Summary) -> str:
        figure, basis = self.figure(summary), self.basis(summary)
        if summary.is_thin:
            verb = _verb(summary.mentions, "mention")
            verdict = f"Only {basis} of {place} {verb} {about}, so this is thin evidence: {figure}."
        elif summary.is_split:
            verdict = (
                f"Opinion is split on {about} at {place}: {figure} from {basis}, "
                f"{summary.praise:,} for and {summary.blame:,} against."
            )
        else:
            verdict = (
                f"Reviewers rate {about} at {place} as {self.grade(summary.score)}: {figure} from {basis}."
            )
        return f"{verdict} {self.typical(summary)}".strip()

    def unmentioned(self, place: str, about: str) -> str:
        return f"No review of {place} gives an opinion on {about}."

    def yes_or_no(self, verdict: str, word: str, saying_so: int) -> str:
        return {
            YES: "Yes.",
            NO: "No.",
            BETWEEN: "It's in between.",
            MIXED: "It's hard to say.",
            SOME: f'{counted(saying_so)} {_verb(saying_so, "say")} "{word}".',
            UNSAID: f'No review says "{word}".',
        }[verdict]

    def mentions(
        self, place: str, about: str, found: Mentions, *, is_yes_or_no: bool = False, at_length: bool = False
    ) -> str:
        """An open question's answer: a verdict, how many reviews say what, and their words."""
        if not found.reviews:
            verb = "reports" if found.kind == TROUBLE else "mentions"
            return f"No review of {place} {verb} {about} (I have {found.total:,})."
        head = _joined(self._lead(found, is_yes_or_no), f"At {place}, {self._count(about, found)}.")
        return "\n".join([head, *self._quote_lines(found.quotes(4 if at_length else 2))])

    def _lead(self, found: Mentions, is_yes_or_no: bool) -> str:
        if found.kind == TROUBLE:
            return (
                "Reports are rare." if found.reviews < RARE * found.total else "Yes." if is_yes_or_no else ""
            )
        if found.kind == FACT:
            return ""
        if found.is_thin:
            return "There is little to go on."
        if found.is_split:
            return "Opinion is split."
        suits = is_yes_or_no and found.kind == OCCASION
        if found.praise > max(found.reviews / 2, 2 * found.blame):
            return "Yes, by most accounts." if suits else "Mostly good reports."
        if found.blame > max(found.reviews / 2, 2 * found.praise):
            return "Probably not." if suits else "Mostly complaints."
        return "Reports are mixed."

    def _count(self, about: str, found: Mentions) -> str:
        share = f"{found.reviews:,} of {counted(found.total)}"
        if found.kind == TROUBLE:
            return f"{share} {_verb(found.reviews, 'report')} {about}"
        if found.kind == FACT:
            return f"{share} {_verb(found.reviews, 'mention')} {about}"
        sides = [
            f"{n:,} {side}" for n, side in ((found.praise, "favourable"), (found.blame, "critical")) if n
        ]
        return _joined(
            f"{share} {_verb(found.reviews, 'mention')} {about}", f"({', '.join(sides)})" if sides else ""
        )

    def aspect_of(self, about: str, dish: str) -> str:
        return f"the {dish} together with {about}"

    def _name(self, summary: Summary) -> str:
        name = self.about(summary.subject).removeprefix("the ").capitalize()
        is_plural = summary.kind == TOPIC and any(f"{summary.subject}s" in p for p in summary.phrases)
        return f"{name}s" if is_plural else name

    def _bullet(self, summary: Summary, said: str) -> str:
        caveat = ", thin evidence" if summary.is_thin else ", opinion is split" if summary.is_split else ""
        figures = f"- {self._name(summary)} {summary.score:.1f} ({counted(summary.mentions)}{caveat})"
        return _joined(figures, said, by=": ")

    def _one_quote(self, quotes: Sequence[Quote]) -> str:
        return self.quote(quotes[0]) if quotes else ""

    def overview(self, place: str, overall: Summary, aspects: Sequence[Summary]) -> str:
        caveat = (
            "That is thin evidence." if overall.is_thin else "Opinion is split." if overall.is_split else ""
        )
        head = f"{place} scores {self.figure(overall)} overall, from {self.basis(overall)}."
        bullets = [self._bullet(summary, _quoted(_typical_phrases(summary))) for summary in aspects]
        said = self.typical(overall._replace(praised=[], blamed=[]))
        return _joined(_joined(head, caveat), *bullets, said, by="\n")

    def pros_and_cons(self, place: str, overall: Summary, aspects: Sequence[Summary]) -> str:
        lines = [f"From {self.basis(overall)} of {place}, with scores out of 5:"]
        ranked = sorted(aspects, key=lambda summary: summary.rank)
        # An aspect is a pro or a con if a third of its reviews make it one, so a split one is both.
        pros = [(s, s.praising) for s in reversed(ranked) if s.praise >= s.mentions / 3]
        cons = [(s, s.blaming) for s in ranked if s.blame >= s.mentions / 3]
        for title, found in (("Pros", pros), ("Cons", cons)):
            lines.append(f"{title}:" if found else f"{title}: none stands out.")
            lines += [
                self._bullet(summary, self._one_quote(quotes)) for summary, quotes in found[:_MAX_LISTED]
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
        found = sorted(found, key=lambda entry: -entry[0])[: _MAX_LISTED + 1]
        lines, shown = [], set()
        for count, about, quotes in found:
            fresh = [quote for quote in quotes if quote not in shown]
            shown.update(fresh[:1])
            name = about.removeprefix("the ").capitalize()
            lines.append(_joined(f"- {name} ({counted(count)})", self._one_quote(fresh), by=": "))
        head = f"{lead} {listed([about for _, about, _ in found[:2]])}:"
        return "\n".join(
            [head, *lines, f"Overall it scores {self.figure(overall)} from {self.basis(overall)}."]
        )

    def one_side(self, place: str, about: str, found: Evidence, is_blame: bool) -> str:
        """The complaints about one subject, or the praise of it."""
        count, quotes = (found.blame, found.blaming) if is_blame else (found.praise, found.praising)
        total = found.reviews if isinstance(found, Mentions) else found.mentions
        verb = _verb(max(count, 1), "criticise" if is_blame else "praise")
        head = f"Of {counted(total)} on {about} at {place}, {f'{count:,}' if count else 'none'} {verb} it."
        return "\n".join([head, *self._quote_lines(quotes[:_MAX_LISTED] if count else [])])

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

    def trend(self, place: str, about: str, trend: Trend) -> str:
        def period(period: Period) -> str:
            return f"{period.score:.1f} from {counted(period.reviews)} ({_months(period.first, period.last)})"

        verdict = (
            f"It has got {'better' if trend.change > 0 else 'worse'}."
            if trend.is_clear
            else "No clear change."
        )
        chance = "more than chance would explain" if trend.is_clear else "which could be chance"
        return (
            f"{verdict} At {place}, {about} went from {period(trend.earlier)} to {period(trend.recent)}. "
            f"That is {trend.change:+.1f}, give or take {trend.margin:.1f}, {chance}."
        )

    def no_trend(self, place: str, about: str, dated: int) -> str:
        if not dated:
            return f"The reviews of {place} have no dates, so I can't tell whether it has changed."
        return f"I can't tell: {counted(dated, 'dated review')} of {place} on {about} cannot show a trend."

    def no_trend_of(self, about: str) -> str:
        return f"I have no trend for {about} alone."

    def comparison(
        self, about: str, leader: str | None, worst: bool, places: Sequence[tuple[str, Evidence]]
    ) -> str:
        """`about` is empty for the places as a whole, as in `ranking`. With `worst`, the lowest leads."""
        respect = f"on {about}" if about else "overall"
        side = "behind" if worst else "ahead"
        head = f"{leader} comes out {side} {respect}." if leader else f"It's too close to call {respect}."
        if any(found.is_thin and found.kind != TROUBLE for _, found in places):
            head = f"There are too few reviews to call it {respect}."
        return "\n".join([head, *(f"- {self._entry(place, [('it', found)])}" for place, found in places)])

    def _entry(self, place: str, evidence: Sequence[tuple[str, Evidence | None]]) -> str:
        figures: list[str] = []
        quotes: list[list[Quote]] = []
        for about, found in evidence:
            if found is None:
                figures.append(f"nothing on {about}")
                continue
            if isinstance(found, Mentions):
                figures.append(self._count(about, found))
                quotes.insert(0, _first_quote(found))
                continue
            caveat = ", thin evidence" if found.is_thin else ", with opinion split" if found.is_split else ""
            if len(evidence) > 1:
                figures.append(f"{about} {self.figure(found)} from {counted(found.mentions)}{caveat}")
            else:
                figures.append(f"{self.figure(found)} from {self.basis(found)}{caveat}")
            quotes.append(_first_quote(found))
        return _joined(
            f"{place}: {'; '.join(figures)}.", self._one_quote([q for each in quotes for q in each])
        )

    def ranking(self, about: str, scope: str, worst: bool, places: Sequence[tuple[str, Summary]]) -> str:
        """`scope` is empty, or such as "among Thai places in Leeds"."""
        head = _joined(
            f"Rated {'lowest' if worst else 'best'}", f"for {about}" if about else "overall", scope
        )
        if len(places) > 1:
            head += ", allowing for the number of reviews"
        lines = [f"{rank}. {self._entry(place, [(about, s)])}" for rank, (place, s) in enumerate(places, 1)]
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
        head = _joined(f"{leader} {'comes out worst' if worst else 'is the best match'} for {wishes}", scope)
        lines = [f"{rank}. {self._entry(*place)}" for rank, place in enumerate(places, 1)]
        falls_short = not worst and shortfalls(evidence)
        is_thin = any(found and found.is_thin and found.kind != TROUBLE for _, found in evidence)
        caveat = (
            "No place meets all of that." if falls_short else "There is little to go on." if is_thin else ""
        )
        return _joined(f"{head}:", *lines, caveat, by="\n")

    def leaving_out(self, names: Sequence[str]) -> str:
        rest = [counted(len(names) - _MAX_LISTED, "other")] if len(names) > _MAX_LISTED else []
        return f"leaving out {listed([*names[:_MAX_LISTED], *rest])}" if names else ""

    def no_locations(self, where: str) -> str:
        return f"These reviews don't say where the places are, so I couldn't keep to {where.title()}."

    def scope(self, cuisine: str, city: str) -> str:
        return " ".join(
            filter(None, [cuisine and f"among {_titled(cuisine)} places", city and f"in {city.title()}"])
        )

    def nothing_ranked(self, about: str, scope: str) -> str:
        found = (
            f"{about} {scope}"
            if about
            else scope.removeprefix("among ")
            if scope.startswith("among")
            else f"any place {scope}"
        )
        return f"I have no reviews of {found.strip()}."

    def quotes(self, place: str, about: str, summary: Summary) -> str:
        head = (
            f"{place} gets {self.figure(summary)} for {about} from {self.basis(summary)}, "
            f"{summary.praise:,} for and {summary.blame:,} against. In their words:"
        )
        return "\n".join([head, *self._quote_lines(summary.quotes)])

    def suggestion(self, kind: str, place: str) -> str:
        return self.suggestions[kind].format(place=place)

    def unsure(self, place: str) -> str:
        ask = f"What would you like to know about {place}?" if place else "Could you put it another way?"
        return f"I'm not sure what you're asking. {ask}"

    def ambiguous(self, places: Sequence[str], total: int) -> str:
        more = f"There are {total - len(places):,} more; add the city or the full name."
        return _joined(f"Do you mean {listed(places, 'or')}?", more if total > len(places) else "")

    def unknown(self, name: str, similar: Sequence[str]) -> str:
        return f'I don\'t know "{name}", so I have no reviews to go on.' + (
            f" Did you mean {listed(similar, 'or')}?" if similar else ""
        )

    def staying_with(self, place: str) -> str:
        return f"I'll keep to {place} until you name another place."

    def taken_for(self, name: str, place: str) -> str:
        return f'I took "{name}" to mean {place}.'

    def taken_as(self, abouts: Sequence[str]) -> str:
        return f"I took that to be a question about {listed(abouts)}."

    def known(self, places: Sequence[str], total: int) -> str:
        if not total:
            return "I have no reviews of such a place."
        lead = ", such as" if total > len(places) else ":"
        return f"I have reviews of {counted(total, 'place')}{lead} {listed(places)}."
