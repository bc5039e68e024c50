"""Every sentence that the guide says. Subclass `Wording` to change any of them."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date
from typing import ClassVar

from rasa_ssa.guide.store import OVERALL, TOPIC, Summary

YES, NO, BETWEEN, MIXED, SOME, UNSAID = "yes", "no", "between", "mixed", "some", "unsaid"
# The lowest score that earns each grade.
EXCELLENT, GOOD, FAIR, MIDDLING = 4.2, 3.7, 3.2, 2.7
_MAX_QUOTE_CHARACTERS = 220


def listed(items: Sequence[str], last: str = "and") -> str:
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


def counted(number: int, noun: str = "review") -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _month(day: str) -> str:
    return date.fromisoformat(day).strftime("%B %Y")


def _quoted(phrases: Sequence[str]) -> str:
    return listed([f'"{phrase}"' for phrase in phrases])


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
        "exclusions": "I can't leave places out of a ranking. Try the best in a city, or of a cuisine.",
        "language": "Sorry, I can only read questions about restaurants in English.",
    }
    help = (
        "I can tell you what reviews say about a restaurant. "
        'Try "how is the food at ...?" or "who has the best service?"'
    )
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
        months = list(dict.fromkeys(_month(day) for day in (summary.first_date, summary.last_date) if day))
        return counted(summary.mentions) + (f" ({' to '.join(months)})" if months else "")

    def typical(self, summary: Summary) -> str:
        lead = "It says" if summary.mentions == 1 else "They say" if summary.is_thin else "Typical comments:"
        return f"{lead} {_quoted(summary.phrases)}." if summary.phrases else ""

    def summary(self, place: str, about: str, summary: Summary) -> str:
        figure, basis = self.figure(summary), self.basis(summary)
        if summary.is_thin:
            verb = "mentions" if summary.mentions == 1 else "mention"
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
            SOME: f'{counted(saying_so)} {"says" if saying_so == 1 else "say"} "{word}".',
            UNSAID: f'No review says "{word}".',
        }[verdict]

    def _bullet(self, summary: Summary, phrases: Sequence[str]) -> str:
        name = self.about(summary.subject).removeprefix("the ").capitalize()
        name += "s" * (summary.kind == TOPIC and any(f"{summary.subject}s" in phrase for phrase in phrases))
        caveat = ", thin evidence" if summary.is_thin else ", opinion is split" if summary.is_split else ""
        said = f": {_quoted(phrases[:2])}" if phrases else ""
        return f"- {name} {summary.score:.1f} ({counted(summary.mentions)}{caveat}){said}"

    def overview(self, place: str, overall: Summary, aspects: Sequence[Summary]) -> str:
        caveat = (
            " That is thin evidence." if overall.is_thin else " Opinion is split." if overall.is_split else ""
        )
        head = f"{place} scores {self.figure(overall)} overall, from {self.basis(overall)}.{caveat}"
        return "\n".join(
            [head, *(self._bullet(s, s.phrases[::2] if s.is_split else s.phrases) for s in aspects)]
        )

    def pros_and_cons(self, place: str, overall: Summary, aspects: Sequence[Summary]) -> str:
        lines = [f"From {self.basis(overall)} of {place}, with scores out of 5:"]
        ranked = sorted(aspects, key=lambda summary: summary.rank)
        # An aspect is a pro or a con if a third of its reviews make it one, so a split one is both.
        pros = [(s, s.praised) for s in reversed(ranked) if s.praise >= s.mentions / 3]
        cons = [(s, s.blamed) for s in ranked if s.blame >= s.mentions / 3]
        for title, found in (("Pros", pros), ("Cons", cons)):
            lines.append(f"{title}:" if found else f"{title}: none stands out.")
            lines += [self._bullet(summary, phrases) for summary, phrases in found]
        return "\n".join(lines)

    def dishes(self, place: str, dishes: Sequence[Summary]) -> str:
        if not dishes:
            return f"No dish at {place} is praised often enough for me to recommend it."
        lines = [self._bullet(dish, dish.praised) for dish in dishes]
        return "\n".join([f"The best liked at {place}, with scores out of 5:", *lines])

    def comparison(
        self, about: str, leader: str | None, worst: bool, places: Sequence[tuple[str, Summary]]
    ) -> str:
        """`about` is empty for the places as a whole, as in `ranking`. With `worst`, the lowest leads."""
        respect = f"on {about}" if about else "overall"
        side = "behind" if worst else "ahead"
        head = f"{leader} comes out {side} {respect}." if leader else f"It's too close to call {respect}."
        if any(summary.is_thin for _, summary in places):
            head = f"There are too few reviews to call it {respect}."
        return "\n".join([head, *(f"- {self._entry(place, summary)}" for place, summary in places)])

    def _entry(self, place: str, summary: Summary) -> str:
        caveat = ", which is thin evidence" if summary.is_thin else ", with opinion split" * summary.is_split
        score = f"{self.figure(summary)} from {self.basis(summary)}"
        return f"{place}: {score}{caveat}. {self.typical(summary)}".strip()

    def ranking(self, about: str, scope: str, worst: bool, places: Sequence[tuple[str, Summary]]) -> str:
        """`scope` is empty, or such as "among Thai places in Leeds"."""
        head = (
            f"Rated {'lowest' if worst else 'best'} {f'for {about}' if about else 'overall'} {scope}".strip()
        )
        if len(places) > 1:
            head += ", allowing for the number of reviews"
        lines = [f"{rank}. {self._entry(*place)}" for rank, place in enumerate(places, 1)]
        warning = ["None of them is rated well."] if not worst and all(s.score < 3 for _, s in places) else []
        return "\n".join([f"{head}:", *lines, *warning])

    def scope(self, cuisine: str, city: str) -> str:
        return " ".join(
            filter(None, [cuisine and f"among {cuisine.title()} places", city and f"in {city.title()}"])
        )

    def nothing_ranked(self, about: str, scope: str) -> str:
        return f"I have no reviews of {about or 'any place'} {scope}".strip() + "."

    def quotes(self, place: str, about: str, summary: Summary) -> str:
        head = (
            f"{place} gets {self.figure(summary)} for {about} from {self.basis(summary)}, "
            f"{summary.praise:,} for and {summary.blame:,} against. In their words:"
        )
        lines = []
        for text, day in summary.quotes:
            if len(text) > _MAX_QUOTE_CHARACTERS:
                text = text[:_MAX_QUOTE_CHARACTERS].rpartition(" ")[0] + " …"
            lines.append(f'- "{text}"' + (f" ({_month(day)})" if day else ""))
        return "\n".join([head, *lines])

    def ambiguous(self, places: Sequence[str], total: int) -> str:
        more = f" There are {total - len(places):,} more; add the city or the full name." * (
            total > len(places)
        )
        return f"Do you mean {listed(places, 'or')}?{more}"

    def unknown(self, name: str, similar: Sequence[str]) -> str:
        return f'I don\'t know "{name}", so I have no reviews to go on.' + (
            f" Did you mean {listed(similar, 'or')}?" if similar else ""
        )

    def taken_for(self, name: str, place: str) -> str:
        return f'I took "{name}" to mean {place}.'

    def known(self, places: Sequence[str], total: int) -> str:
        lead = ", such as" if total > len(places) else ":"
        return f"I have reviews of {counted(total, 'place')}{lead} {listed(places)}."
