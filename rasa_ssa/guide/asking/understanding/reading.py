"""Read a question: its kind, its restaurants and its subjects, and how sure that reading is."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import pairwise
from statistics import fmean

from rasa_ssa.guide.asking import model
from rasa_ssa.guide.asking import question as kinds
from rasa_ssa.guide.asking.question import Question
from rasa_ssa.guide.asking.subjects import Subject, Vocabulary
from rasa_ssa.guide.asking.themes import OCCASION, TROUBLE
from rasa_ssa.guide.asking.understanding import cues
from rasa_ssa.guide.asking.understanding.names import Name, Names
from rasa_ssa.guide.asking.words import ARTICLES, FUNCTION_WORDS, KINDS_OF_PLACE, SERVERS, STAND_INS
from rasa_ssa.guide.store import Store

# Kinds that get much the same answer, so that doubt between them is no reason to ask back.
_ALIKE = [
    (kinds.DESCRIBE, kinds.CHECK, kinds.FOLLOW, kinds.WHY),
    (kinds.COMPLAINTS, kinds.PROS_CONS),
    (kinds.DESCRIBE, kinds.PRAISE, kinds.PROS_CONS),
    (*kinds.SEARCHES, kinds.FOLLOW),
    (kinds.COMPARE, kinds.FOLLOW),
    (kinds.THANKS, kinds.YES, kinds.NO),
    (kinds.THANKS, kinds.HELP, kinds.OFF_TOPIC, kinds.UNCLEAR),
    (*kinds.FOR_THE_RESTAURANT, kinds.OFF_TOPIC, kinds.HELP),
]
MAX_QUESTION_CHARACTERS = 300
# Beside the likeliest subject, a less sure one is more often part of the diner's story.
_SURE_OF_FURTHER_SUBJECT = 0.7
_BACKING = 0.25
_SURE_OF_GUESS, _KIND_ALLOWANCE = 0.85, 0.2
# A search often has many wishes, and the reader is less sure of each.
_SURE_OF_WISH = 0.4
_MAY_BE_NAME = 0.08
_MAX_HINTS = 6
_LOCATING = frozenset(["in", "near", "by", "from"])


class QuestionReader:
    """Reads questions against one build of the guide."""

    def __init__(self, store: Store) -> None:
        self.vocabulary = Vocabulary(store)
        self.names = Names(store.restaurants, self.vocabulary)

    def known_names(self, text: str) -> list[Name]:
        words = model.split_words(text[:MAX_QUESTION_CHARACTERS])
        chances = model.bundled_reader().read([word.text for word in words]).name_chances
        return [name for name in self.names.find(words, chances) if name.is_known]

    def read(self, text: str, after: str) -> Question:
        """`after` is a key of `model.AFTER`."""
        spelled_out = re.sub(r"[£$€]{2,}", " pricey ", text[:MAX_QUESTION_CHARACTERS]).replace(" + ", " and ")
        typed = model.split_words(spelled_out)
        question = Question(kinds.UNCLEAR, [word.text for word in typed if word.text != ","])
        if not question.words:
            return replace(question, kind=kinds.THANKS if text.strip(" ?") else kinds.UNCLEAR)  # an emoji
        words, names, reading = self._read_twice(typed, after)
        question.kind, question.confidence = _likeliest(reading.kinds)
        question.continues = reading.continues > 0.5
        # An English question can still name a restaurant in Chinese.
        if not "".join(words).isascii() and FUNCTION_WORDS.isdisjoint(set(words) - {"the"}):
            question.kind, question.confidence = kinds.LANGUAGE, 1

        unwanted = {i for span in reading.spans if span.is_unwanted for i in range(span.start, span.end)}
        for name in names:
            before = [word for word in words[: name.start + 1] if word not in ARTICLES][-2:]
            if not name.is_known and any(n.is_known for n in names) and not _LOCATING.isdisjoint(before):
                # "The Brook in Esher" and "I'm from Bologna, is Rosa any good?" each name one restaurant.
                question.where = (
                    ""
                    if "from" in before
                    else " ".join(w for w in words[name.start : name.end] if w not in _LOCATING)
                )
            elif name.start not in unwanted:
                question.names.append(name)
            elif name.is_known:
                question.unwanted_places |= name.candidates
        question.name_like = {w for w, p in zip(words, reading.name_chances, strict=True) if p > _MAY_BE_NAME}
        cues.settle_kind(question, reading, after)
        if (
            question.kind in kinds.TWO_SIDED
            and question.kind != kinds.COMPARE
            and sum(n.is_known for n in question.names) > 1
        ):
            question.confidence = sum(reading.kinds[kind] for kind in kinds.TWO_SIDED)
        in_names = {i for name in names for i in range(name.start, name.end)}
        spans = [span for span in reading.spans if in_names.isdisjoint(range(span.start, span.end))]
        sureness = self._fill_in(question, words, spans, reading)
        taken = in_names | {i for span in spans if span.confidence > 0.5 for i in range(span.start, span.end)}
        sureness = self._add_listed(
            question, words, [w for i, w in enumerate(words) if i not in taken], sureness
        )
        # A search drops the restaurant, which is worse than telling of it in the wrong way.
        allowance = 0 if question.kind in kinds.SEARCHES and after == "place" else _KIND_ALLOWANCE
        question.confidence = min(question.confidence + allowance, sureness)
        question.hints = self.vocabulary.telling([w for i, w in enumerate(words) if i not in in_names])[
            -_MAX_HINTS:
        ]
        # An occasion is more often the story that leads up to the question.
        subjects = self.vocabulary.distinct(question.subjects)
        subjects.sort(key=lambda s: question.kind in kinds.TWO_SIDED and s.kind == OCCASION)
        question.subjects = [replace(subject, hints=" ".join(question.hints)) for subject in subjects]
        cues.settle_side(question, reading, words, self.vocabulary)
        return question

    def _read_twice(self, typed: list[model.Word], after: str) -> tuple[list[str], list[Name], model.Reading]:
        """The model reads once to find names, and again with the known ones masked and slips put right."""
        reader, texts = model.bundled_reader(), [word.text for word in typed]
        reading = reader.read(texts, after)
        words: list[str] = []
        names, position = [], 0
        for name in self.names.find(typed, self._name_chances(texts, reading)):
            words += map(self.vocabulary.respelled, texts[position : name.start])
            shown = [model.KNOWN_NAME] if name.is_known else texts[name.start : name.end]
            names.append(name._replace(start=len(words), end=len(words) + len(shown)))
            words, position = words + shown, name.end
        words += map(self.vocabulary.respelled, texts[position:])
        if words != texts:
            reading = reader.read(words, after)
        chances = self._name_chances(words, reading)
        return words, [n for n in names if n.is_known or fmean(chances[n.start : n.end]) > 0.4], reading

    def _name_chances(self, words: list[str], reading: model.Reading) -> list[float]:
        """A word that is in no list of words is likelier to be a name than the reader thinks."""
        return [
            chance if self.vocabulary.is_word(word) else min(1, 3 * chance)
            for word, chance in zip(words, reading.name_chances, strict=True)
        ]

    def _fill_in(
        self, question: Question, words: list[str], spans: list[model.Span], reading: model.Reading
    ) -> float:
        """Give the question what its spans say. Returns how sure it is that those are its subjects."""
        found: list[tuple[model.Span, Subject]] = []
        qualities = []
        for span in spans:
            inside = [word for word in words[span.start : span.end] if word != ","]
            is_likely = span.confidence > 0.5
            if span.label in model.POINTERS:
                question.pointer = span.label if is_likely else question.pointer
            elif not inside:
                continue
            elif span.label == model.QUALITY:
                qualities += [(span.start, inside)] if is_likely else []
            elif span.label == model.WHERE and not span.is_unwanted:
                question.where = " ".join(inside) if is_likely else question.where
            elif subject := self.vocabulary.subject(inside, span.label):
                if cues.is_story(words, span, subject, question.kind):
                    continue
                is_ruled_out = cues.is_ruled_out(words, span, subject, question.kind)
                is_waived = cues.is_waived(words[: span.start], subject, is_ruled_out)
                # An allergy is a need, however it is put.
                if (is_ruled_out or is_waived) and not subject.caution:
                    question.unwanted.append(subject)
                    question.waived |= {subject.key} if is_waived else set()
                elif not (found and subject.theme and _is_setting(question, words, span)):
                    # The guide's lists are a second opinion.
                    backing = _BACKING * self.vocabulary.is_named_by(subject, inside)
                    backing -= _BACKING * FUNCTION_WORDS.issuperset(inside)
                    found.append((span._replace(confidence=span.confidence + backing), subject))

        # An unlikely best guess stands too, if the question seems to have a subject.
        surest = max((span.confidence for span, _ in found), default=0)
        least = 0.5 if surest < 0.5 < reading.has_no_subject else min(surest, _SURE_OF_FURTHER_SUBJECT)
        least = min(least, _SURE_OF_WISH) if question.kind in kinds.SEARCHES and surest >= 0.5 else least
        found = [(span, subject) for span, subject in found if span.confidence >= least]
        subjects = [subject for _, subject in found]
        for start, quality in qualities:  # each belongs to the subject before it, or else to the first
            index = max(sum(span.start < start for span, _ in found) - 1, 0)
            judged, own = (subjects or [Subject()])[index], self.vocabulary.subject(quality)
            subjects[index : index + 1] = [self.vocabulary.qualified(judged, quality)]
            if judged.theme and own.kind == TROUBLE:  # "are the bouncers racist?"
                subjects.append(own)
            elif (
                judged and not subjects[index].word and reading.is_bad < 0.5 and question.kind == kinds.CHECK
            ):
                question.kind = kinds.DESCRIBE  # good service is no "yes" to "do the staff speak Italian?"
        question.subjects = subjects
        if found:
            return surest
        needs_subject = question.kind in kinds.TWO_SIDED or (
            question.kind == kinds.SEARCH and not question.unwanted
        )
        return reading.has_no_subject if needs_subject and not subjects else 1

    def _add_listed(self, question: Question, words: list[str], unread: list[str], sureness: float) -> float:
        """Add what the guide's lists find among the words that the reader passed over. Returns `sureness`."""
        vocabulary, subjects = self.vocabulary, question.subjects
        listed = vocabulary.distinct([vocabulary.subject([w]) for w in unread if vocabulary.is_listed(w)])
        is_guess = all(not s or vocabulary.is_guess(s, question.words) for s in subjects)
        # The reader may take a noun for the end of a name, as in "Seabird's view".
        nouns = [word for before, word in pairwise(words) if before == model.KNOWN_NAME and word in unread]
        nouns = ["service" if word in SERVERS else word for word in nouns]
        owned = [vocabulary.subject([word]) for word in nouns if vocabulary.is_listed(word)]
        owned = [s for s in owned if not vocabulary.is_cuisine(s) and s.typed not in KINDS_OF_PLACE]
        is_referred_to = not any(subjects) and not STAND_INS.isdisjoint(cues.last_clause(words)[-2:])
        if question.kind in kinds.TWO_SIDED and owned and not any(subjects):
            question.subjects, sureness = owned[:1], kinds.SURE
        elif (
            question.kind in (*kinds.TWO_SIDED, kinds.DISHES)
            and is_guess
            and (sureness < _SURE_OF_GUESS or (is_referred_to and question.names and "," in words[:-1]))
            and len(listed) == 1
        ):
            question.subjects, sureness = listed, kinds.SURE
        elif (
            question.kind in kinds.SEARCHES
            and SERVERS & set(unread)
            and all(s.aspect != "service" for s in subjects)
        ):
            question.subjects = [*subjects, vocabulary.subject(["service"])]
        # "Are the cocktails expensive?" and "is the music loud?" are not settled by the score for either.
        clause = cues.last_clause(words)
        scales = [vocabulary.subject([word]) for word in clause if vocabulary.scale_of(word)]
        scales += [vocabulary.subject(["price"])] if "how much" in " ".join(clause) else []
        judged = [s for s in subjects if s.key != scales[0].key] if scales else []
        if question.kind in kinds.TWO_SIDED and judged and all(s.topic for s in judged):
            dishes = [replace(s, word="") for s in judged if scales[0].is_measure]
            question.subjects = dishes + scales[:1]
        return sureness


def _is_setting(question: Question, words: list[str], span: model.Span) -> bool:
    """ "Can you smoke on the terrace?" is not about the terrace as well."""
    before = [word for word in words[: span.start] if word not in ARTICLES]
    return question.kind not in kinds.SEARCHES and before[-1:] in (["on"], ["in"], ["at"])


def _likeliest(chances: dict[str, float]) -> tuple[str, float]:
    best = max(chances, key=chances.__getitem__)
    alike = [group for group in _ALIKE if best in group] or [(best,)]
    return best, max(sum(chances[kind] for kind in group) for group in alike)
