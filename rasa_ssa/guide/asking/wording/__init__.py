"""Every sentence that the guide says. Subclass `Wording` to change any of them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar

from rasa_ssa.guide.asking.wording.evidence import counted, joined, listed
from rasa_ssa.guide.asking.wording.rankings import RankingWording
from rasa_ssa.guide.asking.wording.reports import ReportWording


class Wording(ReportWording, RankingWording):
    """`place` is a restaurant's label, and `about` is a noun phrase such as "the service"."""

    declined: ClassVar[dict[str, str]] = {
        "allergies": "Reviews can't settle allergies or dietary rules. Please ask the restaurant directly.",
        "hours": "Reviews don't tell me opening hours. Please check with the restaurant.",
        "bookings": "Reviews can't tell me about bookings or free tables. Please contact the restaurant.",
        "contact": "I only know what reviews say, and have no addresses or phone numbers to give.",
        "errand": "I only know what reviews say, and can't do that for you. Please contact the restaurant.",
        "offtopic": "Sorry, I can't help with that. I can tell you what reviews say about a restaurant.",
        "trends": "I can't rank places by how they have changed. Name one, and I'll tell you its trend.",
        "language": "Sorry, I can only read questions about restaurants in English.",
    }
    help = (
        "Hello! I'm a bot. I can tell you what diners' reviews say about a restaurant, or help you find one. "
        'Try "how is the food at ...?" or "who has the best service?"'
    )
    suggestions: ClassVar[dict[str, str]] = {
        "describe": "Tell me about {place}",
        "why": "Show me more quotes",
        "complaints": "What do people complain about?",
        "dishes": "What should I order?",
        "trend": "Has it changed lately?",
    }
    requests: ClassVar[dict[str, str]] = {
        "describe": "what reviews say",
        "complaints": "what people complain of",
        "praise": "what people like",
        "proscons": "the pros and cons",
        "dishes": "what to order",
        "trend": "what has changed",
        "compare": "a comparison",
        "search": "places to go",
    }
    confirmation = "Yes"
    welcome = "All right. Is there anything else that you'd like to know?"
    goodbye = "Goodbye, and enjoy your meal."
    sorry = "Sorry that didn't help. Tell me a restaurant, or what you are looking for, and I'll try again."
    which_restaurant = "Which restaurant do you mean?"
    compare_with = "Which restaurant should I compare it with?"

    def suggestion(self, kind: str, place: str) -> str:
        return self.suggestions[kind].format(place=place)

    def unsure(self, place: str) -> str:
        ask = f"What would you like to know about {place}?" if place else "Could you put it another way?"
        return f"I'm not sure what you're asking. {ask}"

    def whether(self, kind: str, abouts: Sequence[str], places: Sequence[str]) -> str:
        """A best guess at what was asked."""
        request = self.requests.get(kind, self.requests["describe"])
        subjects = f"{'for' if kind == 'search' else 'about'} {listed(abouts)}" if abouts else ""
        guess = joined(request, subjects, f"at {listed(places)}" if places else "")
        return f"I'm not sure that I follow. Are you asking for {guess}? If not, please put it another way."

    def ambiguous(self, places: Sequence[str], total: int) -> str:
        more = f"There are {total - len(places):,} more; add the city or the full name."
        return joined(f"Do you mean {listed(places, 'or')}?", more if total > len(places) else "")

    def unknown(self, name: str, similar: Sequence[str]) -> str:
        return f'I don\'t know "{name}", so I have no reviews to go on.' + (
            f" Did you mean {listed(similar, 'or')}?" if similar else ""
        )

    def still_unknown(self, name: str) -> str:
        return f'I have no reviews of "{name}".'

    def staying_with(self, place: str) -> str:
        return f"I'll keep to {place} until you name another place."

    def taken_for(self, name: str, place: str) -> str:
        return f'I took "{name}" to mean {place}.'

    def unplaced(self, place: str, where: str) -> str:
        return f"I know {place}, but can't tell whether that is the one in {where.title()}."

    def taken_as(self, abouts: Sequence[str]) -> str:
        return f"I took that to be a question about {listed(abouts)}."

    def known(self, places: Sequence[str], total: int) -> str:
        if not total:
            return "I have no reviews of such a place."
        lead = ", such as" if total > len(places) else ":"
        return f"I have reviews of {counted(total, 'place')}{lead} {listed(places)}."
