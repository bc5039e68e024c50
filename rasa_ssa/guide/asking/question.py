"""The kinds of question, and what is known of one once it has been read."""

from __future__ import annotations

from dataclasses import dataclass, field

from rasa_ssa.guide.asking.subjects import Subject
from rasa_ssa.guide.asking.understanding.names import Name

# The reader's kinds. recipes/guide/questions/README.md defines them.
DESCRIBE, CHECK, FOLLOW, WHY, TREND = "describe", "check", "follow", "why", "trend"
COMPLAINTS, PRAISE, PROS_CONS, DISHES, AVOID = "complaints", "praise", "proscons", "dishes", "avoid"
COMPARE, SEARCH, WORST, MORE, SIMILAR, LIST = "compare", "search", "worst", "more", "similar", "list"
YES, NO, THANKS, HELP, OFF_TOPIC, UNCLEAR = "yes", "no", "thanks", "help", "offtopic", "unclear"
# These are not learned.
LANGUAGE, CUISINE, TRENDS, GOODBYE, LETDOWN = "language", "cuisine", "trends", "goodbye", "letdown"

HOURS, BOOKINGS, CONTACT, ERRAND = FOR_THE_RESTAURANT = "hours", "bookings", "contact", "errand"
SEARCHES = (SEARCH, MORE, SIMILAR)
TWO_SIDED = (DESCRIBE, CHECK, FOLLOW, COMPARE)
# A reading that the reader is less sure of is put to the diner first. This was chosen on the dev questions.
SURE = 0.62


@dataclass
class Question:
    """What a diner asked.

    Attributes:
        confidence: How sure the reader is of the kind and of the subjects, from 0 to 1.
        continues: The subjects or wishes of the last question still apply.
        pointer: Which of the places already shown is meant, as one of `model.POINTERS`.
        hints: Its less usual words.
        where: A city or a street.
        unwanted: The dishes, cuisines, themes and cities to leave out.
        waived: The keys of those among `unwanted` that are only of no concern: "I don't mind about a view".
        name_like: Its words that have some chance of being a name.
    """

    kind: str
    words: list[str]
    confidence: float = 1
    continues: bool = False
    names: list[Name] = field(default_factory=list)
    pointer: str = ""
    hints: list[str] = field(default_factory=list)
    subjects: list[Subject] = field(default_factory=list)
    where: str = ""
    unwanted: list[Subject] = field(default_factory=list)
    unwanted_places: set[int] = field(default_factory=set)
    waived: set[str] = field(default_factory=set)
    name_like: set[str] = field(default_factory=set)
