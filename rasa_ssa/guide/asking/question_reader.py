"""Read a question: about which places, and which subject."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from rasa_ssa.guide.asking.names import Names, follows_at, sole_place
from rasa_ssa.guide.asking.question import COMPARE, DESCRIBE, RANK, WHY, Question
from rasa_ssa.guide.asking.tokens import DETERMINERS, Token, Vocabulary
from rasa_ssa.guide.english.forms import base_form, folded, terms
from rasa_ssa.guide.store import Store

_OPENS_YES_OR_NO = re.compile(
    r"^(?:(?:and|but|so|ok) )?(?:is|isnt|are|arent|was|were|does|do|will|would|can)\b"
)
# Topics that are just another word for their aspect.
_WHOLE_ASPECT = frozenset(
    terms(
        "meal cuisine cooking dish taste quality staff server waiter waitress waitstaff wait_staff team "
        "pricing cost value money bill ambience ambiance vibe setting environment serving size portion_size "
        "helping noise_level volume acoustics sound hygiene cleanliness wait"
    )
)
_ANY_PLACE = frozenset(terms("place restaurant spot venue hotel somewhere anywhere"))
_MEALTIMES = frozenset(terms("lunch dinner supper"))
_SETS_A_SCENE = frozenset(terms("on for during with when in if by after before near around to"))


class Reader:
    """Reads questions against one build of the guide."""

    def __init__(self, store: Store) -> None:
        self.by_cuisine: dict[str, set[int]] = defaultdict(set)
        self.by_city: dict[str, set[int]] = defaultdict(set)
        spelled: dict[tuple[str, str], list[int]] = defaultdict(list)
        for key, restaurant in store.restaurants.items():
            spelled[restaurant.city, restaurant.cuisines].append(key)
        fold = cache(folded)
        for (city, cuisines), keys in spelled.items():
            for index, name in ((self.by_city, city), *((self.by_cuisine, c) for c in cuisines.split(", "))):
                if (words := fold(name)) not in ("", "restaurants", "food"):
                    index[words].update(keys)
        self.vocabulary = Vocabulary(store.vocabulary, {*self.by_cuisine, *self.by_city})
        self._names = Names(store.restaurants)

    def read(self, text: str, *, expects_name: bool) -> Question:
        tokens = self.vocabulary.tokens(text, self._names.has_word)
        question = Question.from_cues(text, tokens, self._names.find(tokens, expects_name=expects_name))
        # Each step takes the words that it explains out of this list.
        free = [
            index for index in range(len(tokens)) if not any(index in m.indices for m in question.mentions)
        ]
        self._take_strange_name(question, free)
        self._take_filters(question, free)
        self._take_subject(question, free)
        self._take_leftovers(question, free)
        return question

    def _take_strange_name(self, question: Question, free: list[int]) -> None:
        """Words after "at", or in capitals, are a name even if the guide has never heard it."""
        tokens = question.tokens
        for run in _runs(tokens, free):
            capitals = [index for index in run if tokens[index].is_capital]
            after_in = run[0] > 0 and tokens[run[0] - 1].text in ("in", "on", "near", "for")
            all_known = all(tokens[index].is_asked_about for index in capitals)
            several = len(capitals) > 1 and not all(tokens[index].is_filter for index in capitals)
            owners = [index for index in run if tokens[index].typed[-2:] in ("'s", "’s")]
            if follows_at(tokens, run[0]):
                name = capitals or run
            elif owners and not tokens[owners[0]].is_asked_about:
                name = run[: run.index(owners[0]) + 1]
            elif capitals and (several or not all_known) and not after_in and question.kind != RANK:
                name = list(range(0 if capitals[0] == 1 == run[0] + 1 else capitals[0], capitals[-1] + 1))
            else:
                continue
            is_joined = any(m.end == run[0] - 1 and tokens[m.end].text == "and" for m in question.mentions)
            if not (follows_at(tokens, run[0]) or is_joined) and sole_place(tokens, question.mentions):
                continue  # "the Peking Duck at Madison"
            question.unknown_name, question.is_named = question.typed(name), True
            free[:] = [index for index in free if index not in name]

    def _take_filters(self, question: Question, free: list[int]) -> None:
        for name, span in _terms(question.tokens, free):
            is_topic = base_form(name, "noun", self.vocabulary.topics)
            after_in = span[0] and question.tokens[span[0] - 1].text == "in"
            if name in self.by_city and (after_in or not (is_topic or name in self.vocabulary.opinions)):
                question.city = name
            elif name in self.by_cuisine and not (question.cuisine or is_topic):
                question.cuisine = name
            else:
                continue
            free[:] = [index for index in free if index not in span]

    def _take_subject(self, question: Question, free: list[int]) -> None:
        vocabulary, tokens, subject = self.vocabulary, question.tokens, question.subject
        outline = question.outline
        for name, span in _terms(tokens, free):
            if len(span) == 1 and tokens[span[0]].is_grammar:
                continue
            word = base_form(name, "adjective", vocabulary.opinions)
            if topic := base_form(name, "noun", vocabulary.topics):
                self._add_topic(question, topic, span, free)
            elif word:
                if word != name and name.endswith("est") and question.kind == DESCRIBE:
                    question.kind = RANK
                if not subject.word or word in vocabulary.implies:
                    subject.word = word
            else:
                continue
            free[:] = [index for index in free if index not in span]

        if re.search(r"\bfor a date\b|\bdate night\b", outline) and "romantic" in vocabulary.implies:
            subject.word = "romantic"
            free[:] = [index for index in free if tokens[index].text not in ("date", "night")]
        word = subject.word
        if re.search(r"\bhow much\b(?! do (people|they))", outline) and "price" in vocabulary.aspects:
            subject.aspects, subject.topic = ["price"], ""
        of_dish = (
            vocabulary.of_dishes.get(word) if subject.topic.rpartition(" ")[2] in vocabulary.dishes else None
        )
        has_sense = any(word in vocabulary.senses[aspect] for aspect in subject.aspects[:1])
        implied = of_dish or (None if has_sense else vocabulary.implies.get(word))
        if implied and implied not in subject.aspects:
            if question.kind == RANK and subject.topic:  # "cheap pizza" is still a search for pizza
                subject.word = ""
            else:
                subject.aspects, subject.topic = [implied], ""
        elif word and not subject and word not in vocabulary.scores and question.kind != WHY:
            subject.aspects = [name for name in vocabulary.aspects if word in vocabulary.senses[name]][:1]
        # One "yes" cannot answer "is it not good?", "is it good or bad?", or a question on two aspects.
        is_simple = not re.search(" not | or (?!not$)", outline) and len(subject.aspects) < 2
        subject.is_yes_or_no = bool(subject.word and is_simple and _OPENS_YES_OR_NO.match(outline))
        question.worst = (vocabulary.score(subject.word, subject.aspects) < 3) != bool(
            re.search(r"\b(least|less|not|isnt|lowest|avoid|hate)\b", outline)
        )
        if "lowest" in outline and subject.aspects[:1] in (["price"], ["noise"]):
            question.worst = False

    def _add_topic(self, question: Question, topic: str, span: list[int], free: list[int]) -> None:
        vocabulary, tokens, subject = self.vocabulary, question.tokens, question.subject
        aspect = vocabulary.topics[topic]
        before = next((token.text for token in tokens[: span[0]][::-1] if token.text != "the"), "")
        if topic in _ANY_PLACE or (before in ("at", "for") and topic in _MEALTIMES):
            return
        if subject.topic and before in ("at", "for", "from", "on", "in", "with"):
            return  # "the view from the terrace" is about the view
        if topic not in vocabulary.aspects and topic not in _WHOLE_ASPECT:
            first = span[0]
            # "Pork dumplings" and "black cod" are named by the words in front.
            while first and not (tokens[first].follows_pause or tokens[first - 1].is_grammar):
                token = tokens[first - 1]
                if not (token.is_topic or (first - 1 in free and not token.is_opinion)):
                    break
                if any(mention.start < first <= mention.end for mention in question.mentions):
                    break
                first -= 1
            subject.topic = " ".join([*(token.text for token in tokens[first : span[0]]), topic])
            subject.topic_as_typed = question.typed(range(first, span[-1] + 1)).lower()
            subject.aspects = [aspect]
            free[:] = [index for index in free if not first <= index < span[0]]
        elif subject.topic and aspect not in subject.aspects:  # "the price of the wine", "pizza portions"
            subject.aspects, subject.topic = [aspect], ""
        elif aspect not in subject.aspects:
            subject.aspects.append(aspect)

    def _take_leftovers(self, question: Question, free: list[int]) -> None:
        """What remains may be an unlisted dish or an unknown place. It is never just ignored as a subject."""
        tokens = question.tokens
        has_place = question.mentions or (question.points_back and question.kind != RANK)
        for run in _runs(tokens, free):
            before = [token.text for token in tokens[: run[0]] if token.text not in ("the", "a", "an", "my")]
            kept = [index for index in run if tokens[index].text not in _ANY_PLACE]
            words = [tokens[index] for index in kept]
            is_a_count = question.kind == RANK and all(token.text.isdigit() for token in words)  # "top 5"
            if not words or question.unknown_name or is_a_count:
                continue
            if before[-1:] in (["in"], ["near"]) and (question.kind == RANK or words[0].is_capital):
                question.city = question.city or " ".join(token.text for token in words)
            elif before and before[-1] in _SETS_A_SCENE and (question.subject or has_place):
                # The score cannot say whether it is good "for children".
                question.subject.is_yes_or_no = False
                if question.kind == COMPARE and before[-1] in ("with", "to"):
                    question.unknown_name = question.typed(kept)
            elif not has_place and question.kind != RANK and _follows_bare_topic(tokens, run[0]):
                question.unknown_name = question.typed([run[0] - 1, *run])  # "burger king"
            elif not (
                before[-1:] == ["at"] or (question.mentions and question.subject and words[0].is_plain)
            ):
                question.unknown_name = question.typed(kept)


def _follows_bare_topic(tokens: Sequence[Token], index: int) -> bool:
    return index > 1 and tokens[index - 1].is_topic and tokens[index - 2].text not in DETERMINERS


def _runs(tokens: Sequence[Token], free: list[int]) -> list[list[int]]:
    """Unbroken runs of the free words that are not grammar."""
    runs: list[list[int]] = []
    for index in free:
        if not tokens[index].is_grammar:
            if runs and runs[-1][-1] == index - 1 and not tokens[index].follows_pause:
                runs[-1].append(index)
            else:
                runs.append([index])
    return runs


def _terms(tokens: Sequence[Token], free: list[int]) -> Iterator[tuple[str, list[int]]]:
    """Runs of up to three words, the longest first, that are still free when they are reached."""
    for start in list(free):
        for size in (3, 2, 1):
            span = list(range(start, start + size))
            if all(index in free for index in span):
                yield " ".join(tokens[index].text for index in span), span
