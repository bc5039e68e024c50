"""Find the words of a parsed sentence that carry an opinion."""

from __future__ import annotations

from collections.abc import Container, Iterator
from itertools import pairwise
from typing import NamedTuple

from rasa_ssa.guide.english.forms import base_form
from rasa_ssa.guide.english.lists import word_list
from rasa_ssa.guide.mining.lexicon import Lexicon, by_first_word
from rasa_ssa.guide.mining.parse import Word

_SET_PHRASES = frozenset(tuple(pair.split()) for pair in word_list("grammar", "set_phrases"))
_SET_IDIOMS = by_first_word(word_list("grammar", "set_idioms"))


class OpinionWords(NamedTuple):
    """Words `first` to `last` are the lexicon's `entry`. `kind` is adjective, verb, noun or idiom."""

    entry: str
    kind: str
    head: Word
    first: int
    last: int


def opinions(words: list[Word], lexicon: Lexicon, in_topics: Container[int]) -> Iterator[OpinionWords]:
    """Opinions of every kind. The words at `in_topics` are a topic's, as in "hot dog", and judge nothing."""
    idioms = {first: (entry, last) for entry, first, last in find_terms(words, lexicon.idioms)}
    # "So so good" is not "so so".
    for first in [first for first, (entry, _) in idioms.items() if entry == "so so"]:
        if any(word.tag == "JJ" for word in words[first + 2 : first + 3]):
            del idioms[first]
    in_idioms = {
        index for _, first, last in find_terms(words, _SET_IDIOMS) for index in range(first, last + 1)
    }
    taken = -1
    for word in words:
        if word.index in idioms:
            entry, taken = idioms[word.index]
            inside = words[word.index : taken + 1]
            head = next((w for w in inside if not word.index <= w.head.index <= taken), None)
            head = head or next(w for w in inside if w.head is w)
            yield OpinionWords(entry, "idiom", head, word.index, taken)
        elif word.index > taken and (reading := _reading(word, lexicon)):
            is_set = (
                word.index in in_topics or word.index in in_idioms or _in_set_phrase(word, words, lexicon)
            )
            if not is_set:
                yield _widened(OpinionWords(*reading, word, word.index, word.index), words)


def find_terms(words: list[Word], index: dict[str, list[list[str]]]) -> Iterator[tuple[str, int, int]]:
    """Terms of several words, hyphenated or not, with their first and last index."""
    taken = -1
    for word, following in pairwise(words):
        if word.text in index and word.index > taken:
            for term in index[word.text]:
                if following.text != "-" and not following.text.startswith(term[1]):
                    continue
                rest = [w for w in words[word.index : word.index + 10] if w.text != "-"]
                texts, size = [w.text for w in rest], len(term)
                if texts[:size] in (term, [*term[:-1], term[-1] + "s"]):
                    taken = rest[size - 1].index
                    yield " ".join(term), word.index, taken
                    break


def is_hyphen(words: list[Word], index: int) -> bool:
    before, word, *after = words[index - 1 : index + 2]
    return word.text == "-" and before.end == word.start and bool(after) and after[0].start == word.end


def _widened(opinion: OpinionWords, words: list[Word]) -> OpinionWords:
    """Take in the rest of "beautifully presented" and of "eye-pleasing"."""
    word = opinion.head
    if word.tag == "RB" and word.head.index == word.index + 1 and word.head.tag in ("VBN", "VBD"):
        return opinion._replace(head=word.head, last=word.head.index)
    if word.index > 1 and is_hyphen(words, word.index - 1) and words[word.index - 2].text != "non":
        return opinion._replace(first=word.index - 2)
    return opinion


def _reading(word: Word, lexicon: Lexicon) -> tuple[str, str] | None:
    """The lexicon entry that a word is, given its part of speech, and the kind of entry."""
    tag, text = word.tag, word.text
    if word.dep != "acomp" and not lexicon.may_judge(text):
        return None
    if tag in ("JJR", "JJS"):
        entry = base_form(text, "adjective", lexicon.opinion_words)
        return (entry, "adjective") if entry else None
    if tag == "JJ":
        # An unknown adjective can earn a score from ratings, if it is used as opinions are.
        is_predicate = word.dep == "acomp" and not word.child("xcomp", "ccomp", "prep", "pcomp")
        if text in lexicon.opinion_words or (is_predicate and text.isalpha()):
            return text, "adjective"
    elif tag[0] == "R":
        judges = word.head.is_verb and word.head.text not in lexicon.opinion_words
        intensifies = text in lexicon.adverbs and word.head.tag in ("JJ", "RB")
        judges = judges or word.dep in ("conj", "acomp", "amod", "ROOT")
        if text in lexicon.opinion_words and judges and not intensifies:
            return text, "adjective"
    elif tag[0] == "V":
        describes = word.dep in ("amod", "acomp") or (word.dep == "conj" and word.head.tag == "JJ")
        if text in lexicon.opinion_words and describes:
            return text, "adjective"
        if text in lexicon.adjectives and tag in ("VBN", "VBG", "VBD") and not word.child("dobj"):
            return text, "adjective"
        if (entry := base_form(text, "verb", lexicon.verbs)) and _asserts(word, entry):
            return entry, "verb"
    elif tag[0] == "N":
        if (entry := base_form(text, "noun", lexicon.nouns)) and word.dep != "compound":
            return entry, "noun"
        if text in lexicon.adjectives and not lexicon.topic(text):
            return text, "adjective"
    return None


def _in_set_phrase(word: Word, words: list[Word], lexicon: Lexicon) -> bool:
    """Whether an opinion word is no opinion here: "happy hour", "the spicy tuna", "super tasty"."""
    head = word.head
    if (
        word.dep == "amod"
        and word.text in word_list("grammar", "strengtheners")
        and base_form(head.text, "noun", lexicon.nouns)
    ):
        return True
    if word.dep == "amod" and word.text not in lexicon.adjectives and not word.children:
        is_dish = lexicon.topic(head.text) in lexicon.aspects.dishes
        is_definite = any(child.text in ("the", "their") for child in head.children)
        if is_dish and is_definite:
            return True
    following = words[word.index + 1 : word.index + 2]
    if word.text in lexicon.adverbs and following and following[0].text in lexicon.opinion_words:
        return True
    around = [w.text for w in words[max(0, word.index - 1) : word.index + 2]]
    pairs = set(pairwise(around)) & _SET_PHRASES
    return bool(pairs) and not (pairs == {("too", "bad")} and word.dep == "acomp")


def _asserts(verb: Word, entry: str) -> bool:
    """Whether a verb judges here: "try the pie!" does; "we tried the pie" and "I'd like a table" don't."""
    auxiliaries = {child.text for child in verb.children if child.dep == "aux"}
    subject = verb.child("nsubj")
    if entry in ("try", "skip", "avoid"):
        advised = verb.dep in ("ROOT", "conj") and not subject and "to" not in auxiliaries
        urged = auxiliaries & {"must", "should"} or verb.head.text in ("have", "sure")
        return verb.text == entry and bool(advised or urged) and not verb.child("xcomp")
    if entry in ("like", "love") and verb.tag == "VB" and auxiliaries & {"would", "'d"}:
        return False
    if entry == "like" and verb.child("xcomp"):  # a habit: "I like to get soup before a film"
        return False
    if entry == "recommend" and verb.child("agent"):  # "recommended by a friend"
        return False
    if entry == "recommend" and verb.tag == "VBD":  # by the waiter
        return subject is None or subject.text in ("i", "we")
    return not (verb.dep == "advcl" and "to" in auxiliaries)
