"""Read a question: its kind, its restaurants and its subjects."""

from __future__ import annotations

from dataclasses import dataclass, field

from rasa_ssa.guide.asking import model
from rasa_ssa.guide.asking.names import Name, Names
from rasa_ssa.guide.asking.subjects import Subject, Vocabulary
from rasa_ssa.guide.asking.words import FUNCTION_WORDS, VERDICTS
from rasa_ssa.guide.english.forms import folded_words
from rasa_ssa.guide.store import Store

# The reader's kinds. recipes/guide/questions.yml has examples of these, and of those that are declined.
DESCRIBE, CHECK, FOLLOW, WHY, TREND = "describe", "check", "follow", "why", "trend"
COMPLAINTS, PRAISE, PROS_CONS, DISHES = "complaints", "praise", "pros and cons", "dishes"
COMPARE, SEARCH, MORE, LIST = "compare", "search", "more", "list"
YES, NO, THANKS, CHAT = "yes", "no", "thanks", "chat"
# These two are not learned.
UNSURE, LANGUAGE = "unsure", "language"

SMALL_TALK = (YES, NO, THANKS, CHAT)
# Kinds that get much the same answer, so that doubt between them is no reason to ask back.
_ALIKE = [(DESCRIBE, CHECK, FOLLOW, WHY), (COMPLAINTS, PRAISE, PROS_CONS), (SEARCH, MORE), SMALL_TALK]
_SURE_KIND = 0.5


@dataclass
class Question:
    """`unwanted` is what to leave out: dishes, cuisines, themes and cities. `where` is a city or a street."""

    kind: str
    words: list[str]
    names: list[Name] = field(default_factory=list)
    subjects: list[Subject] = field(default_factory=list)
    where: str = ""
    unwanted: list[Subject] = field(default_factory=list)
    unwanted_places: set[int] = field(default_factory=set)


class Reader:
    """Reads questions against one build of the guide."""

    def __init__(self, store: Store) -> None:
        self.vocabulary = Vocabulary(store)
        self.names = Names(store.restaurants, self.vocabulary.common, self.vocabulary.is_subject)

    def read(self, text: str) -> Question:
        """The model reads twice: to find names, and then with those names masked."""
        words = model.split_words(text[: model.MAX_QUESTION_CHARACTERS])
        masked = [word.text for word in words]
        question = Question(UNSURE, [text for text in masked if text != ","])
        reading = model.bundled_reader().read(masked)
        if names := self.names.find(words, reading.name_chances):
            for name in reversed(names):
                masked[name.start : name.end] = [model.KNOWN_NAME]
            reading = model.bundled_reader().read(masked)
        places = dict(
            zip((i for i, text in enumerate(masked) if text == model.KNOWN_NAME), names, strict=True)
        )
        question.kind = _kind(reading.kinds)
        # An English question can still name a restaurant in Chinese.
        strange = "".join([*masked, *(name.typed for name in names if not name.candidates)])
        if not "".join(folded_words(strange)).isascii() and FUNCTION_WORDS.isdisjoint(set(masked) - {"the"}):
            question.kind = LANGUAGE

        known, subjects, qualities = self.vocabulary, question.subjects, []
        for span in reading.spans:
            inside = [text for text in masked[span.start : span.end] if text not in (model.KNOWN_NAME, ",")]
            for index in range(span.start, span.end) if span.role == model.UNWANTED else ():
                if index in places:
                    name = places.pop(index)
                    question.unwanted_places |= name.candidates if name.is_known else set()
                    inside += [] if name.is_known else folded_words(name.typed)
            if FUNCTION_WORDS.issuperset(inside):
                continue
            if span.role == model.UNWANTED:
                question.unwanted.append(known.subject(inside))
            elif span.role == model.WHERE:
                question.where = " ".join(inside)
            elif span.role == model.QUALITY:
                qualities.append((max(len(subjects) - 1, 0), inside, span.is_bad))
            else:
                subjects.append(known.subject(inside, span.meaning, span.confidence, span.is_bad))
        subjects += self._overlooked(question, masked, reading.spans)
        for index, inside, is_bad in qualities:  # each belongs to the subject before it, or else to the first
            subjects[index : index + 1] = [
                known.qualified(subjects[index] if subjects else None, inside, is_bad)
            ]
        question.names, question.subjects = list(places.values()), known.distinct(subjects)
        if question.kind == CHECK and not (subjects or question.where):
            # A yes or a no is wanted, but about what?
            question.kind = UNSURE if VERDICTS.isdisjoint(masked) else DESCRIBE
        return question

    def _overlooked(self, question: Question, words: list[str], spans: list[model.Span]) -> list[Subject]:
        """Words that the model gave no role: a search's cuisine, or the only subject there is."""
        known = self.vocabulary
        free = ["" if any(span.start <= i < span.end for span in spans) else w for i, w in enumerate(words)]
        terms = [" ".join(free[start : start + size]) for size in (2, 1) for start in range(len(free))]
        if question.kind in (SEARCH, MORE, LIST):
            return [known.subject(term.split()) for term in terms if term.removesuffix("s") in known.cuisines]
        if question.kind in (CHECK, FOLLOW) and not question.subjects:
            rest = [word for word in free if word.isalpha() and word not in FUNCTION_WORDS | VERDICTS]
            listed = [term.split() for term in terms if term in known.themes or term in known.dishes]
            if listed or (question.kind == CHECK and len(rest) in (1, 2)):
                return [known.subject(listed[0] if listed else rest)]
        return []


def _kind(chances: dict[str, float]) -> str:
    best = max(chances, key=chances.__getitem__)
    alike = next((kinds for kinds in _ALIKE if best in kinds), [best])
    return best if sum(chances[kind] for kind in alike) > _SURE_KIND else UNSURE
