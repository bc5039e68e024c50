"""How one score, or one count of reviews, is told."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date
from typing import ClassVar

from rasa_ssa.guide.asking.reporting.mentions import Mentions
from rasa_ssa.guide.asking.themes import FACT, OCCASION, TROUBLE
from rasa_ssa.guide.sentences import RATING
from rasa_ssa.guide.store import MAX_QUOTE_CHARACTERS, OVERALL, Quote, Summary

YES, NO, BETWEEN, MIXED, SOME, UNSAID = "yes", "no", "between", "mixed", "some", "unsaid"
# The lowest score that earns each grade. Places that score 4.3 average about 4.8 stars, and 3.7 about 3.9.
EXCELLENT, GOOD, FAIR, MIDDLING = 4.3, 3.7, 3.3, 2.8
# A trouble that fewer than this share of the reviews report is called rare.
RARE = 0.03
MAX_LISTED = 3

Evidence = Summary | Mentions


def listed(items: Sequence[str], last: str = "and") -> str:
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


def counted(number: int, noun: str = "review") -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def verb_for(number: int, verb: str) -> str:
    return f"{verb}s" if number == 1 else verb


def _month(day: str) -> str:
    return date.fromisoformat(f"{day[:7]}-01").strftime("%B %Y")


def months(*days: str | None) -> str:
    return " to ".join(dict.fromkeys(_month(day) for day in days if day))


def joined(*parts: str, by: str = " ") -> str:
    return by.join(filter(None, parts))


def quoted(phrases: Sequence[str]) -> str:
    return listed([f'"{phrase}"' for phrase in phrases])


def _is_praised(summary: Summary) -> bool:
    return summary.praise >= summary.blame and summary.score >= MIDDLING


def reviews_behind(evidence: Evidence) -> int:
    return evidence.reviews if isinstance(evidence, Mentions) else evidence.mentions


def first_quote(evidence: Evidence) -> list[Quote]:
    """A sentence from the larger side."""
    if isinstance(evidence, Mentions):
        return evidence.quotes(1)
    return evidence.praising[:1] if _is_praised(evidence) else evidence.blaming[:1]


def typical_phrases(summary: Summary) -> list[str]:
    if summary.is_split:
        return summary.praised[:1] + summary.blamed[:1]
    return summary.praised[:2] if _is_praised(summary) else summary.blamed[:2]


class EvidenceWording:
    aspect_names: ClassVar[dict[str, str]] = {
        "price": "value for money",
        "portion": "the portions",
        "noise": "quietness",
        "place": "the place itself",
        OVERALL: "the whole experience",
        RATING: "the rating",
    }
    grades: ClassVar[dict[float, str]] = {
        EXCELLENT: "excellent",
        GOOD: "good",
        FAIR: "fair",
        MIDDLING: "middling",
        0: "poor",
    }
    # What a poor score and a good one mean, where "poor" and "good" would need working out.
    extremes: ClassVar[dict[str, tuple[str, str]]] = {
        "price": ("expensive for what you get", "worth the money"),
        "noise": ("noisy", "quiet"),
    }

    def about(self, aspect: str) -> str:
        return self.aspect_names.get(aspect, f"the {aspect}")

    def grade(self, score: float) -> str:
        return next(grade for least, grade in self.grades.items() if round(score, 1) >= least)

    def figure(self, summary: Summary) -> str:
        return f"{summary.score:.1f} out of 5"

    def basis(self, summary: Summary) -> str:
        """How many reviews, and from when."""
        period = months(summary.first_date, summary.last_date)
        return counted(summary.mentions) + (f" ({period})" if period else "")

    def quote(self, quote: Quote) -> str:
        """Only a review's own words stand between the quotation marks."""
        text = " ".join(quote.text.split()).lstrip(",;: ").replace('"', "'")
        if len(text) > MAX_QUOTE_CHARACTERS * 2:
            return f'"{text[: MAX_QUOTE_CHARACTERS * 2].rpartition(" ")[0]}" …'
        return joined(f'"{text}"', f"({_month(quote.date)})" if quote.date else "")

    def _one_quote(self, quotes: Sequence[Quote]) -> str:
        return self.quote(quotes[0]) if quotes else ""

    def _quote_lines(self, quotes: Sequence[Quote]) -> list[str]:
        return [f"- {self.quote(quote)}" for quote in quotes]

    def _sided_lines(self, evidence: Evidence, quotes: Sequence[Quote]) -> list[str]:
        """A quote from the smaller side is marked as such."""
        smaller = evidence.blaming if evidence.praise >= evidence.blame else evidence.praising
        return [
            f"- {'On the other hand: ' if index and quote in smaller else ''}{self.quote(quote)}"
            for index, quote in enumerate(quotes)
        ]

    def typical(self, summary: Summary) -> str:
        """The phrases that recur, and then a review's sentence: one from each side, if opinion is split."""
        phrases = typical_phrases(summary)
        recurring = f"Typical comments: {quoted(phrases)}." if phrases else ""
        quotes = summary.praising[:1] + summary.blaming[:1] if summary.is_split else first_quote(summary)
        leads = ("One review says:", "Another:")
        said = (f"{lead} {self.quote(q)}" for lead, q in zip(leads, dict.fromkeys(quotes), strict=False))
        return joined(recurring, *said)

    def summary(self, place: str, about: str, summary: Summary) -> str:
        figure, basis = self.figure(summary), self.basis(summary)
        if summary.is_thin:
            verb = verb_for(summary.mentions, "mention")
            verdict = f"Only {basis} of {place} {verb} {about}, so this is thin evidence: {figure}."
        elif summary.is_split:
            verdict = (
                f"Opinion is split on {about} at {place}: {figure} from {basis}, "
                f"{summary.praise:,} for and {summary.blame:,} against."
            )
        elif summary.subject in self.extremes and not MIDDLING <= round(summary.score, 1) < GOOD:
            extreme = self.extremes[summary.subject][summary.score > MIDDLING]
            verdict = f"Reviewers find {place} {extreme}: {figure} for {about}, from {basis}."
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
            SOME: f'{counted(saying_so)} {verb_for(saying_so, "say")} "{word}".',
            UNSAID: f'No review says "{word}".',
        }[verdict]

    def mentions(
        self, place: str, about: str, found: Mentions, *, is_yes_or_no: bool = False, at_length: bool = False
    ) -> str:
        """An open question's answer: a verdict, how many reviews say what, and their words."""
        if not found.reviews:
            verb = "reports" if found.kind == TROUBLE else "mentions"
            return f"No review of {place} {verb} {about} (I have {found.total:,})."
        head = joined(self._lead(found, is_yes_or_no), f"At {place}, {self._count(about, found)}.")
        return "\n".join([head, *self._sided_lines(found, found.quotes(4 if at_length else 2))])

    def _lead(self, found: Mentions, is_yes_or_no: bool) -> str:
        if found.kind == TROUBLE:
            if found.reviews < RARE * found.total:
                return "Reports are rare."
            return "Yes." if is_yes_or_no and found.reviews > 1 else ""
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
            return f"{share} {verb_for(found.reviews, 'report')} {about}"
        if found.kind == FACT:
            return f"{share} {verb_for(found.reviews, 'mention')} {about}"
        sides = [
            f"{n:,} {side}" for n, side in ((found.praise, "favourable"), (found.blame, "critical")) if n
        ]
        return joined(
            f"{share} {verb_for(found.reviews, 'mention')} {about}", f"({', '.join(sides)})" if sides else ""
        )

    def prices(self, place: str, dish: str, quotes: Sequence[Quote]) -> str:
        return "\n".join([f"What reviewers paid for {dish} at {place}:", *self._quote_lines(quotes)])

    def measure_of(self, aspect: str, dish: str) -> str:
        return f"the {'price' if aspect == 'price' else 'size'} of the {dish}"

    def one_side(self, place: str, about: str, found: Evidence, is_blame: bool) -> str:
        """The complaints about one subject, or the praise of it."""
        count, quotes = (found.blame, found.blaming) if is_blame else (found.praise, found.praising)
        total = reviews_behind(found)
        verb = verb_for(max(count, 1), "criticise" if is_blame else "praise")
        head = f"Of {counted(total)} on {about} at {place}, {f'{count:,}' if count else 'none'} {verb} it."
        return "\n".join([head, *self._quote_lines(quotes[:MAX_LISTED] if count else [])])

    def quotes(self, place: str, about: str, summary: Summary) -> str:
        head = (
            f"{place} gets {self.figure(summary)} for {about} from {self.basis(summary)}, "
            f"{summary.praise:,} for and {summary.blame:,} against. In their words:"
        )
        return "\n".join([head, *self._sided_lines(summary, summary.quotes)])
