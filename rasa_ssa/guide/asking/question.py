"""Read a question: its kind, its restaurants and its subjects."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from rasa_ssa.guide.asking import model
from rasa_ssa.guide.asking.names import Name, Names
from rasa_ssa.guide.asking.subjects import Subject, Vocabulary
from rasa_ssa.guide.asking.words import CUISINES, FUNCTION_WORDS, KINDS_OF_PLACE, SLANG, VERDICTS, has_cue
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
_NEED_A_SUBJECT, _MAY_HAVE_A_SUBJECT = (CHECK, FOLLOW, UNSURE), (DESCRIBE, COMPARE, SEARCH, MORE)
_NEED_NO_SUBJECT = (COMPLAINTS, PRAISE, PROS_CONS, DISHES, TREND)
_SURE_KIND = 0.5
# Beside a subject that the reader is this sure of, a less sure one that the guide does not list is dropped.
_SURE_SUBJECT = 0.75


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

    def known_names(self, text: str) -> list[Name]:
        words = model.split_words(text[: model.MAX_QUESTION_CHARACTERS])
        chances = model.bundled_reader().read([word.text for word in words]).name_chances
        return [name for name in self.names.find(words, chances) if name.is_known]

    def read(self, text: str) -> Question:
        """The model reads twice: to find names, and then with those names masked."""
        words = model.split_words(re.sub(r"[£$€]{2,}", " pricey ", text[: model.MAX_QUESTION_CHARACTERS]))
        masked = [word.text for word in words]
        question = Question(UNSURE, [text for text in masked if text != ","])
        reading = model.bundled_reader().read(masked)
        names = self.names.find(words, reading.name_chances)
        names = [
            name
            for name in names
            if name.candidates or not (name.typed.lower() in SLANG or name.typed.isdigit())
        ]
        for name in reversed(names):
            masked[name.start : name.end] = [model.KNOWN_NAME]
        if names or not SLANG.keys().isdisjoint(masked):
            masked = [SLANG.get(word, word) for word in masked]
            reading = model.bundled_reader().read(masked)
        places = dict(
            zip((i for i, text in enumerate(masked) if text == model.KNOWN_NAME), names, strict=True)
        )
        question.kind = _kind(reading.kinds)
        # An English question can still name a restaurant in Chinese.
        strange = "".join([*masked, *(name.typed for name in names if not name.candidates)])
        if not "".join(folded_words(strange)).isascii() and FUNCTION_WORDS.isdisjoint(set(masked) - {"the"}):
            question.kind = LANGUAGE

        self._fill_in(
            question, masked, _question_first(masked, self._believed(masked, reading.spans)), places
        )
        if text.strip() and not question.words:  # an emoji
            question.kind = THANKS
        plain = [word for word in masked if word != ","]
        question.kind = _corrected(question, plain, "?" in text, self.vocabulary)
        has_direction = all(self.vocabulary.has_direction(subject, plain) for subject in question.subjects)
        if question.kind == CHECK and not has_direction:
            question.kind = DESCRIBE  # the same answer, without a "Yes" that could be taken either way
        return question

    def _fill_in(
        self, question: Question, words: list[str], spans: list[model.Span], places: dict[int, Name]
    ) -> None:
        """Give the question its subjects, exclusions and names. `places` has the names by position."""
        known, subjects, qualities = self.vocabulary, question.subjects, []
        for span in spans:
            inside = [text for text in words[span.start : span.end] if text not in (model.KNOWN_NAME, ",")]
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
                subjects += known.subjects(inside, span.meaning, span.confidence, span.is_bad)
        for index in [i for i in places if has_cue(words[max(i - 2, 0) : i], "dismissing")]:
            question.unwanted_places |= places.pop(index).candidates
        if question.unwanted_places:
            # In "not Rosa or Tito", the exclusion reaches the second name too.
            for index in [i for i in places if {"or", "nor"} & set(words[max(i - 2, 0) : i])]:
                question.unwanted_places |= places.pop(index).candidates
            question.kind = SEARCH if question.kind in (COMPARE, *_ALIKE[0]) and not places else question.kind
        subjects += self._overlooked(question, words, spans)
        for index, inside, is_bad in qualities:  # each belongs to the subject before it, or else to the first
            subjects[index : index + 1] = [
                known.qualified(subjects[index] if subjects else None, inside, is_bad)
            ]
        question.names, question.subjects = list(places.values()), known.distinct(subjects)
        if question.kind == CHECK and not (subjects or question.where):
            # A yes or a no is wanted, but about what?
            question.kind = UNSURE if VERDICTS.isdisjoint(words) else DESCRIBE

    def _believed(self, words: list[str], spans: list[model.Span]) -> list[model.Span]:
        """The reader's spans, without those that the words themselves speak against."""
        is_tag = words[1:2] == [model.KNOWN_NAME] and words[0].endswith("nt")  # "isn't Rosa expensive?"
        can_exclude = has_cue(words[1:] if is_tag else words, "excluding", "negations")
        has_sure = any(
            span.role == model.SUBJECT
            and span.confidence >= _SURE_SUBJECT
            and not FUNCTION_WORDS.issuperset(words[span.start : span.end])
            for span in spans
        )
        believed = []
        for span in spans:
            inside = words[span.start : span.end]
            if span.role == model.UNWANTED and not can_exclude:
                span = span._replace(role=model.SUBJECT)
            is_empty = all(word.isdigit() or word in VERDICTS or word in KINDS_OF_PLACE for word in inside)
            is_weak = has_sure and span.confidence < _SURE_SUBJECT and span.meaning != model.TOPIC
            is_backed = self.vocabulary.listed_in(inside) or self.names.partly_named(inside)
            if (
                span.role not in (model.SUBJECT, model.NAME)
                or model.KNOWN_NAME in inside
                or is_backed
                or not (is_empty or is_weak)
            ):
                believed.append(span)
        return believed

    def _overlooked(self, question: Question, words: list[str], spans: list[model.Span]) -> list[Subject]:
        """Words that the model gave no role: a search's cuisine, or the only subject there is."""
        known, kind = self.vocabulary, question.kind
        # A subject's span that gave no subject leaves its words free.
        taken = [span for span in spans if question.subjects or span.role != model.SUBJECT]
        free = ["" if any(span.start <= i < span.end for span in taken) else w for i, w in enumerate(words)]
        listed = known.listed_in(free)
        cuisines = [term for term in listed if term.removesuffix("s") in known.cuisines or term in CUISINES]
        if cuisines and kind in (SEARCH, MORE, LIST):
            return [known.subject(cuisine.split()) for cuisine in cuisines]
        if question.subjects or kind not in _NEED_A_SUBJECT + _MAY_HAVE_A_SUBJECT:
            return []
        if kind in _MAY_HAVE_A_SUBJECT:  # one word of a theme is more likely chatter: "we are tourists"
            listed = [term for term in listed if " " in term or term not in known.themes]
        if listed:
            return [known.subject(listed[0].split())]
        rest = [
            word for word in free if word.isalpha() and word not in FUNCTION_WORDS | VERDICTS | KINDS_OF_PLACE
        ]
        return [known.subject(rest)] if kind == CHECK and len(rest) in (1, 2) else []


def _question_first(words: list[str], spans: list[model.Span]) -> list[model.Span]:
    """In "it's our anniversary, is the service good?", the service is answered first."""
    clauses = [0, *(index + 1 for index, word in enumerate(words) if word == ",")]
    start = next((index for index in clauses if has_cue(words[index : index + 1], "asking")), 0)
    return sorted(spans, key=lambda span: span.start < start)


def _corrected(question: Question, words: list[str], has_question_mark: bool, known: Vocabulary) -> str:
    """The kind, after the plain cues that the reader tends to miss."""
    kind, is_about_something = (
        question.kind,
        bool(question.names or any(map(known.is_clear, question.subjects))),
    )
    is_statement = not (has_question_mark or has_cue(words, "asking"))
    if is_statement and has_cue(words, "closing") and kind not in (LANGUAGE, YES, NO):
        is_to_the_bot = not question.names and not {"you", "u", "your", "ur"}.isdisjoint(words)
        if (is_to_the_bot and kind != SEARCH) or not (is_about_something or kind in _NEED_NO_SUBJECT):
            return THANKS
    is_chatter = (
        is_statement and len(words) > 2 and not (has_cue(words, "the_place") or {"about", "the"} & set(words))
    )
    if is_chatter and kind in (DESCRIBE, FOLLOW) and any(question.subjects) and not is_about_something:
        return UNSURE  # "sorry, wrong chat"
    if kind in (DESCRIBE, CHECK) and has_cue(words, "lately") and has_cue(words, "changing"):
        return TREND
    if not is_about_something and kind in (FOLLOW, UNSURE, CHAT) and has_cue(words, "disbelieving"):
        return WHY
    if kind == COMPARE and sum(name.is_known for name in question.names) == 1:
        is_comparing = has_cue(words, "comparing") or any(word.endswith(("er", "est")) for word in words)
        return COMPARE if is_comparing else DESCRIBE
    if kind == WHY and question.names and has_cue(words, "disliking"):
        return COMPLAINTS
    if kind in SMALL_TALK and any(question.subjects) and len(words) <= 2 and has_question_mark:
        return FOLLOW
    return kind


def _kind(chances: dict[str, float]) -> str:
    best = max(chances, key=chances.__getitem__)
    alike = next((kinds for kinds in _ALIKE if best in kinds), [best])
    return best if sum(chances[kind] for kind in alike) > _SURE_KIND else UNSURE
