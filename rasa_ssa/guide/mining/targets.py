"""Which nouns an opinion word is about, by the parse or, where that gives no answer, by nearness."""

from __future__ import annotations

from collections.abc import Callable

from rasa_ssa.guide.english.lists import word_list
from rasa_ssa.guide.mining.parse import Word

IsTopic = Callable[[Word], bool]

_SPEAKERS, _PARTS, _CLAUSE_BREAKS, _VAGUE_HEADS = (
    word_list("grammar", name) for name in ("speakers", "parts", "clause_breaks", "vague_heads")
)
_ON_A_NOUN = frozenset({"amod", "compound", "nmod"})
_LEADS_TO_SUBJECT = frozenset(
    {
        "acomp",
        "attr",
        "oprd",
        "advmod",
        "conj",
        "xcomp",
        "prep",
        "advcl",
        "dep",
        "npadvmod",
        "amod",
        "dobj",
        "ccomp",
    }
)
_NEAR = 4


def of_adjective(word: Word, words: list[Word], is_topic: IsTopic) -> list[Word] | None:
    """The nouns that an adjective, adverb or idiom describes.

    An empty list marks a widow, as in "it is expensive". None means that the parse gives no answer.
    """
    if word.dep == "amod" and (owner := _before_a_pause(word, words, is_topic)):
        return [owner]
    ends_a_fragment = word.index + 1 == len(words) or not words[word.index + 1].text.isalpha()
    if ends_a_fragment and word.head is not word and (own := _gapped_subject(word, words, is_topic)):
        return [own]  # "the room was lovely, service impeccable"
    node = word
    while True:
        head = node.head
        if node.dep in _ON_A_NOUN and (head.is_noun or head.text == "one") and head.index > node.index:
            return _of_modified(head, words, is_topic)
        if node.dep in ("relcl", "acl", "appos", "amod") and head.is_noun and not _has_own_subject(node):
            return [head]
        if subject := _subject(node):
            return _of_subject(subject, word, words, is_topic)
        if node.dep == "conj" and (own := _gapped_subject(node, words, is_topic)):
            return [own]
        if node.dep == "oprd" and (thing := head.child("dobj")):
            return _with_conjuncts(thing)
        if node.dep == "pobj" and head.head.text in _PARTS:  # "one of the best"
            node = head.head
        elif node.dep in _LEADS_TO_SUBJECT and not (head.is_noun and head.dep != "attr"):
            node = head
        else:
            return None


def of_verb(word: Word, words: list[Word], is_topic: IsTopic, *, judges_object: bool) -> list[Word]:
    """What is loved or hated, or else who ignores or disappoints."""
    if not judges_object:
        passive = word.child("nsubjpass")
        return _after_preposition(word) if passive else of_adjective(word, words, is_topic) or []
    thing = word.child("dobj", "nsubjpass")
    if thing is None and word.dep in ("csubj", "acomp"):  # "highly recommended is the duck"
        thing = word.head.child("attr", "nsubj")
    if word.dep == "relcl" and not (thing and thing.is_noun):
        return [word.head]
    if thing:
        return _resolved(thing, words, is_topic)
    return _after_preposition(word)


def of_noun(word: Word, words: list[Word], is_topic: IsTopic) -> list[Word] | None:
    """ "Complaints about the service", "the soup was a letdown", "the highlight was the soup"."""
    if about := [noun for noun in _after_preposition(word) if is_topic(noun)]:
        return about
    if word.dep == "nsubj" and (named := word.head.child("attr")):
        return _with_conjuncts(named)
    if word.dep == "pobj" and word.head.text == "to":  # "cooked to perfection"
        return of_adjective(word.head, words, is_topic)
    return of_adjective(word, words, is_topic) if word.dep in ("attr", "conj", "appos") else []


def owners(noun: Word, is_topic: IsTopic) -> list[Word]:
    """ "The quality of the service" is about the service, though "quality" alone is about the food."""
    inner = _after_preposition(noun, "of") if noun.text == "quality" else []
    return [other for other in inner if is_topic(other)] or [noun]


def nearest_topic(word: Word, words: list[Word], is_topic: IsTopic) -> list[Word]:
    """The closest topic within the clause, for fragments such as "Food great, service slow"."""
    found = []
    for side in (words[word.index + 1 :], words[: word.index][::-1]):
        for other in side[:_NEAR]:
            if other.text in _CLAUSE_BREAKS and other.tag != "HYPH":
                break
            if is_topic(other):
                found.append(other.head if other.dep == "compound" and is_topic(other.head) else other)
                break
    return sorted(found, key=lambda noun: abs(noun.index - word.index))[:1]


def _subject(verb: Word) -> Word | None:
    """If a fragment was run into the clause ("Nice room, and the service is quick"), the clause's own."""
    subjects = [child for child in verb.children if child.dep in ("nsubj", "nsubjpass")]
    if not subjects:
        return None
    last = _with_conjuncts(subjects[-1])[-1]
    is_singular = verb.text in ("is", "was", "'s") and last.child("det")
    return last if is_singular and subjects[-1].child("amod") else subjects[-1]


def _before_a_pause(word: Word, words: list[Word], is_topic: IsTopic) -> Word | None:
    """In "the pizza was excellent, thin crust and all" the adjective looks back, whatever the parser says."""
    if word.index + 1 == len(words) or words[word.index + 1].text not in (",", "-", "--", ";"):
        return None
    earlier = [other for other in words[: word.index] if other.tag != "RB"][-2:]
    if earlier and earlier[-1].text in ("is", "was", "are", "were"):
        earlier.pop()
    return earlier[-1] if earlier and words[word.index + 1].tag != "HYPH" and is_topic(earlier[-1]) else None


def _gapped_subject(word: Word, words: list[Word], is_topic: IsTopic) -> Word | None:
    """The noun right before a word whose verb is left out: "the food was good and the service quick"."""
    index = word.index - 1
    while index > 0 and words[index].tag == "RB":
        index -= 1
    return words[index] if index >= 0 and not word.is_verb and is_topic(words[index]) else None


def _has_own_subject(verb: Word) -> bool:
    subject = verb.child("nsubj", "nsubjpass")
    return subject is not None and subject.tag not in ("WDT", "WP") and subject.text != "that"


def _of_modified(noun: Word, words: list[Word], is_topic: IsTopic) -> list[Word]:
    while noun.dep in _ON_A_NOUN and noun.head.is_noun and noun.head.index > noun.index:
        if is_topic(noun) and not is_topic(noun.head) and noun.head.text in _VAGUE_HEADS:
            break
        noun = noun.head
    if noun.dep == "attr" and (subject := noun.head.child("nsubj")) and is_topic(subject):
        if not is_topic(noun) or noun.text in ("choice", "option", "dish"):  # "the menu was a good one"
            return _with_conjuncts(subject)
    elif not is_topic(noun) and (inner := [n for n in _after_preposition(noun, "of") if is_topic(n)]):
        return inner
    # "Great food and service" covers both; "great food and a view" or "and slow service" does not.
    return [noun] + [
        other
        for other in _with_conjuncts(noun)[1:]
        if is_topic(other)
        and not other.child("amod", "det", "poss", "acl", "relcl")
        and not any(word.tag in ("JJ", "VBN") for word in words[noun.index : other.index])
        and not (other.index + 1 < len(words) and words[other.index + 1].tag in ("JJ", "VBD", "VBZ"))
        and other.index - noun.index <= _NEAR + 1
        and not any(word.text == "but" for word in words[noun.index : other.index])
    ]


def _of_subject(subject: Word, word: Word, words: list[Word], is_topic: IsTopic) -> list[Word]:
    if subject.text in _SPEAKERS or not (is_topic(subject) or subject.tag in ("DT", "PRP", "WDT")):
        about = _after_preposition(word, "with", "by", "about", "in")  # "we were happy with the wine"
        if about or subject.text in _SPEAKERS:
            return about
    return _resolved(subject, words, is_topic)


def _resolved(noun: Word, words: list[Word], is_topic: IsTopic) -> list[Word]:
    """The nouns that a subject or object stands for."""
    if noun.tag in ("WDT", "WP") or (noun.text == "that" and noun.head.dep == "relcl"):
        verb = noun.head
        if verb.dep == "relcl" and verb.head.is_noun:
            return [verb.head]
    elif noun.text in _PARTS or (noun.is_noun and not is_topic(noun)):
        inner = [n for n in _after_preposition(noun, "of") if noun.text in _PARTS or is_topic(n)]
        if inner or noun.is_noun:
            return inner or _with_conjuncts(noun)
    elif noun.is_noun or is_topic(noun) or noun.tag in ("JJ", "VBG", "FW"):
        return _with_conjuncts(noun)
    if noun.text in ("it", "they", "them", "which", "both"):  # "I had the soup and it was cold"
        earlier = [w for w in words[: noun.index] if is_topic(w) and w.dep in ("dobj", "nsubj", "ROOT")]
        plural = noun.text in ("they", "them", "both")
        return [w for w in earlier if noun.text == "which" or plural == (w.tag == "NNS")][-1:]
    return []


def _after_preposition(word: Word, *prepositions: str) -> list[Word]:
    for child in word.children:
        wanted = child.dep in ("prep", "agent") and (not prepositions or child.text in prepositions)
        if wanted and (noun := child.child("pobj")) and noun.is_noun:
            return _with_conjuncts(noun)
    return []


def _with_conjuncts(noun: Word) -> list[Word]:
    nouns = [noun]
    for known in nouns:
        nouns.extend(child for child in known.children if child.dep == "conj" and child.is_noun)
    return nouns
