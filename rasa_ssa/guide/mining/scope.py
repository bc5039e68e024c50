"""What a sentence does to an opinion word: negates it, wishes for it, or only supposes it."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from rasa_ssa.guide.english.lists import word_list
from rasa_ssa.guide.mining.parse import Word

PLAIN, NEGATED, WISHED, UTMOST, EXCESSIVE, SUPPOSED = "", "not", "wished", "utmost", "too", "supposed"
# Said of other restaurants, in comparison with this one: "you can get better pizza anywhere".
OUTDONE = "outdone"
# "I expected better food" is blame, like a wish. "I expected bad service" is no opinion.
EXPECTED = "expected"
# "Not too sweet" is mild praise.
MEASURED = "measured"

NEGATORS, EXCESS = word_list("grammar", "negators"), word_list("grammar", "excess")
_NEVER_EXCESSIVE = word_list("grammar", "never_excessive")
_NEGATING_PAIRS = frozenset(tuple(pair.split()) for pair in word_list("grammar", "negating_pairs"))
_NOBODY, _BELIEFS, _WISHES, _MODALS, _HEARSAY = (
    word_list("grammar", name) for name in ("nobody", "beliefs", "wishes", "modals", "hearsay")
)
_CARRIES_SCOPE = frozenset(
    {"acomp", "attr", "oprd", "xcomp", "amod", "advmod", "compound", "dobj", "npadvmod", "nmod"}
)


def mood(word: Word, words: list[Word], first: int) -> tuple[str, Word | None]:
    """How an opinion word is meant, and the word that makes it so.

    Args:
        word: The opinion word, or the head of an idiom.
        words: Its sentence.
        first: The index at which it, or the idiom, starts.
    """
    before = _modifiers_before(words, first)
    clause = list(_scope(word, words))
    negator = _adjacent_negator(words, first - len(before)) or _negator(clause, words, first)
    negator = negator or next((w for w in before if w.text in NEGATORS and not _is_additive(w, words)), None)
    auxiliaries = {child.text: child for node in clause for child in node.children if child.dep == "aux"}
    degree = {modifier.text for modifier in before}
    is_excessive = bool(EXCESS & {*degree, words[max(first - 1, 0)].text})
    compares = word.tag in ("JJR", "RBR") or "more" in degree or word.text in ("better", "worse")
    compares |= negator is not None and "could" in auxiliaries and any(node.tag == "JJR" for node in clause)

    if wish := _wish(word):
        return _mood_of_wish(wish, negator), wish
    if _is_conditional(clause[-1]) and (away := _elsewhere(words[word.index :])):
        return OUTDONE, away  # "if you want good food, go elsewhere"
    if _is_conditional(clause[-1]) or _is_hearsay(clause[-1]) or (words[-1].text == "?" and words[0].is_verb):
        return SUPPOSED, None
    if clause[-1].dep == "pobj" and clause[-1].head.text == "unlike":
        return SUPPOSED, None
    is_unrivalled = compares and any(node.text in word_list("grammar", "obtainable") for node in clause[1:])
    is_unrivalled &= any(child.text == "you" for node in clause for child in node.children)
    if negator and (is_unrivalled or _is_utmost(word, words, negator, compares, set(auxiliaries))):
        return UTMOST, negator
    if negator:
        is_measured = is_excessive and word.text in word_list("grammar", "good_in_measure")
        return MEASURED if is_measured else NEGATED, negator
    modal = next((auxiliaries[text] for text in auxiliaries if text in _MODALS), None)
    if word.is_verb and word.tag != "VBN":
        return PLAIN, None
    if compares and (rival := _rival(word, words, clause)):
        return OUTDONE, rival
    if compares and any(other.text == "than" for other in words[word.index + 1 : word.index + 3]):
        return PLAIN, None
    if modal and (compares or "have" in auxiliaries):
        return WISHED, modal
    if modal or any(node.text == "used" for node in clause[1:]):
        return SUPPOSED, None
    if is_excessive and word.text not in _NEVER_EXCESSIVE:
        return EXCESSIVE, None
    return PLAIN, None


def _modifiers_before(words: list[Word], first: int) -> list[Word]:
    """The unbroken run of adverbs and articles in front of a word: "not a very" in "not a very good"."""
    start = first
    while start and (words[start - 1].tag in ("RB", "RBR", "RBS") or words[start - 1].text in ("a", "the")):
        start -= 1
    return words[start:first]


def _adjacent_negator(words: list[Word], start: int) -> Word | None:
    if start >= 2 and (words[start - 2].text, words[start - 1].text) in _NEGATING_PAIRS:
        return words[start - 2]
    if start >= 2 and (words[start - 2].text, words[start - 1].text) == ("non", "-"):
        return words[start - 2]
    if start and words[start - 1].text in NEGATORS and not _is_additive(words[start - 1], words):
        return words[start - 1]
    return None


def _scope(word: Word, words: list[Word]) -> Iterator[Word]:
    """The word and each head whose negation reaches down to it. A relative clause is never crossed."""
    node = word
    while True:
        yield node
        head = node.head
        if node.dep == "conj":
            # "Not hot or fresh" denies both; "not cheap but good" only the first.
            reaches = any(w.text in ("or", "nor") for w in words[head.index : node.index])
        elif node.dep == "ccomp":
            reaches = head.text in _BELIEFS or _doubts(head)
        elif node.dep == "dobj" and node is not word:
            # "Didn't like the rude waiter" takes the rudeness for granted.
            reaches = not any(c.text == "the" or c.dep == "poss" for c in node.children) or word.tag == "JJS"
        elif node.dep == "xcomp":
            reaches = head.text != "wait"
        elif node.dep in ("pobj", "prep"):
            link = head if node.dep == "pobj" else node
            reaches = link.head.text in word_list("grammar", "pass_denial_on") or _is_a_purpose(link)
        else:
            reaches = node.dep in _CARRIES_SCOPE
        if not reaches:
            return
        node = head


def _is_a_purpose(link: Word) -> bool:
    """The "for" of "don't come here for good service". "For the great view" takes the view for granted."""
    thing = link.child("pobj")
    is_definite = not thing or any(c.text == "the" or c.dep == "poss" for c in thing.children)
    return link.text == "for" and link.head.text in ("go", "come") and not is_definite


def _negator(clause: list[Word], words: list[Word], first: int) -> Word | None:
    for negator, once in pairwise(words[:first]):
        is_emphatic = once.text == "once" and negator.text in ("not", "never")
        if is_emphatic and not any(w.text in (",", "but", "and") for w in words[once.index : first]):
            return negator
    if doubt := next(filter(_doubts, clause[1:]), None):
        return doubt
    for node in clause:
        if too := _ruled_out_by(node, words):
            return too
        for child in node.children:
            if child.index >= first:
                break
            if child.dep in ("nsubj", "nsubjpass"):
                determiner = child.child("det", "preconj")
                if child.text in _NOBODY or (determiner and determiner.text in ("no", "neither")):
                    return determiner or child
            elif child.text in NEGATORS and not _is_additive(child, words):
                between = [word.text for word in words[child.index : first]]
                # "Nothing but good", "not fancy but good", "nothing special, crowded room"
                if "but" not in between and ("," not in between or clause[0].dep != "amod"):
                    return child
    return None


def _doubts(word: Word) -> bool:
    """ "I doubt the fish was fresh" denies that it was. "I don't doubt it" does not."""
    return word.text == "doubt" and word.is_verb and speaks(word) and not word.child("neg")


def _ruled_out_by(node: Word, words: list[Word]) -> Word | None:
    """The "too" of "too loud to enjoy the meal", or of "too loud for a romantic dinner"."""
    link = node.head if node.dep == "pobj" else node.child("aux")
    if not link or link.text not in ("to", "for") or words[link.index - 1].tag != "JJ":
        return None
    start = link.index - (3 if link.index > 2 and words[link.index - 2].text == "and" else 1)
    is_excess = start > 0 and words[start - 1].text == "too"
    return words[start - 1] if is_excess and words[start].text not in _NEVER_EXCESSIVE else None


def _is_additive(negator: Word, words: list[Word]) -> bool:
    """ "Not only", "not to mention", "without a doubt" and "at least" deny nothing."""
    following = [word.text for word in words[negator.index + 1 : negator.index + 4]]
    following = [text for text in following if text not in ("a", "any", "to")]
    return (
        following[:1] in (["only"], ["just"])
        or bool(word_list("grammar", "emphatic_after_negator") & set(following[:1]))
        or (negator.text == "least" and words[negator.index - 1].text == "at")
    )


def _is_utmost(word: Word, words: list[Word], negator: Word, compares: bool, auxiliaries: set[str]) -> bool:
    """ "Couldn't be better", "never had such good pasta", "can't recommend it enough"."""
    able = bool(auxiliaries & {"can", "could"})
    if compares:
        return able or negator.text in ("never", "nothing") or "have" in auxiliaries
    between = {w.text for w in words[negator.index : word.index]}
    if negator.text == "never" and between & {"such", "so"}:
        return True
    return able and any(w.text == "enough" for w in words[negator.index : word.index + 6])


def _elsewhere(words: list[Word]) -> Word | None:
    for before, word in pairwise(words):
        if word.text == "elsewhere" or (before.text, word.text) == ("somewhere", "else"):
            return word
    return None


def _rival(word: Word, words: list[Word], clause: list[Word]) -> Word | None:
    """The word that shows a comparison to be about other restaurants, as "elsewhere" or "than this" does."""
    following = words[word.index + 1 : word.index + 9]
    for before, other in pairwise([word, *following]):
        if before.text == "than":
            is_ours = other.text in ("here", "theirs") or (other.text == "this" and other.dep != "nsubj")
            return (other.head if other.dep == "det" else other) if is_ours else None
        if (before.text, other.text) == ("at", "home") or _elsewhere([before, other]):
            return other
    for node in clause[1:]:
        is_offered = (
            node.tag == "VB" and node.text in word_list("grammar", "obtainable") and word.dep == "amod"
        )
        # "I've tasted better" is about other places, and "the pizza tasted better" is not.
        is_sampled = node.text in word_list("grammar", "sampled") and (node.text != "tasted" or speaks(node))
        if is_sampled or is_offered:
            return node
        if there := node.child("expl"):
            return there
    return None


def _wish(word: Word) -> Word | None:
    node = word
    while node.dep in _CARRIES_SCOPE or node.dep in ("ccomp", "pobj", "prep", "conj"):
        if node.dep == "conj" and (node.is_verb or any(c.text == "but" for c in node.head.children)):
            return None
        node = node.head
        if node.text in _WISHES and node.is_verb and node.index < word.index:
            # "You need to try the pie" is advice. "Didn't expect such good food" and "you can expect good
            # food" are no wishes.
            is_promise = node.text == "expect" and not speaks(node)
            is_promise |= node.text.startswith(("expect", "hop")) and node.child("neg") is not None
            return None if word.is_verb or is_promise else node
    return None


def speaks(verb: Word) -> bool:
    """Whether the reviewer is a verb's subject."""
    return any(child.dep == "nsubj" and child.text in ("i", "we") for child in verb.children)


def _mood_of_wish(wish: Word, negator: Word | None) -> str:
    """What "you" may need, and what the reviewer does not need, says nothing of the restaurant."""
    if wish.child("neg") or any(child.dep == "nsubj" and child.text == "you" for child in wish.children):
        return SUPPOSED
    return EXPECTED if wish.text.startswith("expect") and not negator else WISHED


def _is_hearsay(top: Word) -> bool:
    return top.dep == "ccomp" and top.head.index < top.index and top.head.text in _HEARSAY


def _is_conditional(top: Word) -> bool:
    verb = top.head if top.dep in ("pobj", "prep", "nsubj") else top
    return any(child.dep == "mark" and child.text in ("if", "unless", "whether") for child in verb.children)
