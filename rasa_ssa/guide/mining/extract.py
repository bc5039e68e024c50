"""Step 2: paraphrase a parsed sentence as negation-adverb-opinion-topic phrases."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from rasa_ssa.guide.english.forms import singular, terms
from rasa_ssa.guide.mining import scope, spotting, targets
from rasa_ssa.guide.mining.lexicon import Lexicon
from rasa_ssa.guide.mining.parse import Word
from rasa_ssa.guide.mining.spotting import Spot

NB, LING, COMB = "nb", "ling", "comb"

LONG_WAIT = re.compile(
    r"\b(?:wait(?:ed|ing)?|took|takes?)\b[^.,;!?]{0,30}?"
    r"(?:\b(?:hours?|hrs?|forever|ages|an eternity)|\b(?:[2-9]\d|twenty|thirty|forty|fifty)\D{0,7}min\w*)\b"
)
_NO_WAIT = re.compile(r"\b(?:not|no|never|without|only|worth|if)\b|n[’']t\b")
_NAMES_NO_KIND = frozenset(
    terms(
        "other same only whole entire overall first second last next many few several much own such usual "
        "real"
    )
)
_MAX_QUOTED_WORDS = 9


class Phrase(NamedTuple):
    """One opinion, not yet scored. Offsets are into the review."""

    text: str
    word: str
    adverbs: tuple[str, ...]
    mood: str
    topic: str
    word_span: tuple[int, int]
    topic_span: tuple[int, int]
    sentence_span: tuple[int, int]


def extract(
    text: str, words: list[Word], lexicon: Lexicon, *, method: str = COMB, at: int = 0
) -> list[Phrase]:
    """The phrases of one sentence.

    Args:
        text: The sentence.
        words: Its parse.
        lexicon: The known words.
        method: LING follows the parse, NB takes the nearest noun, and COMB is LING with nearness where
            the parse gives nothing.
        at: The sentence's offset in its review.
    """
    return list(_Sentence(text, words, lexicon, at).phrases(method))


class _Sentence:
    def __init__(self, text: str, words: list[Word], lexicon: Lexicon, at: int) -> None:
        self.text, self.words, self.lexicon, self.at = text, words, lexicon, at
        self.judging: set[int] = set()
        self.long_topics = {
            index: (entry, first, last)
            for entry, first, last in spotting.find_terms(words, lexicon.long_topics)
            for index in range(first, last + 1)
        }

    def phrases(self, method: str) -> Iterator[Phrase]:
        if method == NB:
            opinions = list(spotting.adjectives(self.words, self.lexicon))
        else:
            opinions = list(spotting.opinions(self.words, self.lexicon, self.long_topics))
        self.judging = {index for opinion in opinions for index in range(opinion.first, opinion.last + 1)}
        for opinion in opinions:
            if method == NB:
                near = self.words[max(0, opinion.first - 3) : opinion.first]
                cause = next((word for word in near if word.text in ("not", "no", "never")), None)
                mood = scope.NEGATED if cause else scope.PLAIN
                nouns = targets.nearest_noun(opinion.head, self.words)
            else:
                mood, cause = scope.mood(opinion.head, self.words, opinion.first)
                found = self._targets(opinion)
                if not found and method == COMB:
                    found = targets.nearest_topic(opinion.head, self.words, self._is_topic)
                outside = (noun for noun in found or () if not opinion.first <= noun.index <= opinion.last)
                nouns = [noun for noun in outside if noun.text not in ("it", "one", "ones", "this", "that")]
            if mood != scope.SUPPOSED:
                yield from (self._phrase(opinion, mood, cause, noun) for noun in nouns)
                if not nouns:
                    yield self._phrase(opinion, mood, cause, None)
        lowered = self.text.lower()
        if method != NB and (wait := LONG_WAIT.search(lowered)):
            start, end = wait.span()
            if not _NO_WAIT.search(lowered, max(0, start - 20), end):
                span = self._span(start, end)
                yield Phrase(wait[0], "kept waiting", (), scope.PLAIN, "", span, span, self._span())

    def _span(self, start: int = 0, end: int | None = None) -> tuple[int, int]:
        return self.at + start, self.at + (len(self.text) if end is None else end)

    def _is_topic(self, word: Word) -> bool:
        if word.index in self.long_topics:
            return True
        return (word.is_noun or word.tag in ("PRP", "FW") or word.dep in ("nsubj", "dobj")) and bool(
            self.lexicon.topic(word.text)
        )

    def _targets(self, opinion: Spot) -> list[Word] | None:
        if opinion.kind == "verb":
            judges_object = opinion.entry in self.lexicon.verbs_of_object
            return targets.of_verb(opinion.head, self.words, self._is_topic, judges_object=judges_object)
        find = targets.of_noun if opinion.kind == "noun" else targets.of_adjective
        return find(opinion.head, self.words, self._is_topic)

    def _adverbs(self, opinion: Spot) -> list[str]:
        """The degree adverbs in front of the opinion, such as "really", "quite" or "a little bit"."""
        adverbs: list[str] = []
        end = opinion.first
        while True:
            for size in (3, 2, 1):
                adverb = " ".join(word.text for word in self.words[max(0, end - size) : end])
                if size <= end and (adverb in self.lexicon.adverbs or adverb in ("too", "overly")):
                    adverbs.insert(0, adverb)
                    end -= size
                    break
            else:
                return adverbs

    def _topic(self, noun: Word) -> tuple[str, Word, Word]:
        """A noun with the nouns that modify it, as in "duck spring rolls", and its first and last word."""
        _, first, last = self.long_topics.get(noun.index, ("", noun.index, noun.index))
        while first and last - first < 3:
            if first > 1 and spotting.is_hyphen(self.words, first - 1) and first - 2 not in self.judging:
                first -= 2
                continue
            before = self.words[first - 1]
            names_a_kind = before.dep in ("amod", "nmod") and before.tag in ("JJ", "VBN", "VBD", "NN", "NNP")
            joined = before.dep == "compound" or (names_a_kind and before.text not in _NAMES_NO_KIND)
            if not joined or before.index in self.judging or not before.text.isalpha():
                break
            first -= 1
        names = [word.text for word in self.words[first : last + 1] if word.text != "-" or word is noun]
        names[-1] = singular(names[-1], self.lexicon.aspects.topics)
        return " ".join(names), self.words[first], self.words[last]

    def _phrase(self, opinion: Spot, mood: str, cause: Word | None, noun: Word | None) -> Phrase:
        first, last = self.words[opinion.first], self.words[opinion.last]
        topic, topic_first, topic_last = self._topic(noun) if noun else ("", first, last)
        adverbs = self._adverbs(opinion)
        thing = opinion.head.child("dobj") if opinion.kind == "verb" else None  # "the curry lacked flavour"
        parts = [first, last, topic_first, topic_last, *filter(None, [cause, thing])]
        start, end = min(word.index for word in parts), max(word.index for word in parts)
        paraphrased = (
            opinion.kind == "adjective" and opinion.head.tag[0] != "R" and topic not in ("he", "she")
        )
        if (paraphrased and mood in (scope.PLAIN, scope.NEGATED, scope.EXCESSIVE)) or (
            end - start >= _MAX_QUOTED_WORDS
        ):
            lead = {scope.NEGATED: ["not"], scope.WISHED: ["wished for"]}.get(mood, [])
            lead += ["the"] * (bool(lead) and first.tag == "JJS")
            named = [self.text[topic_first.start : topic_last.end]] if noun else []
            text = " ".join([*lead, *adverbs, self.text[first.start : last.end], *named])
        else:
            while (
                start
                and self.words[start].start == self.words[start - 1].end
                and self.words[start].text == "not"
            ):
                start -= 1  # "didn't" is two words to the parser
            if end + 1 < len(self.words) and self.words[end + 1].text in ("us", "me", "enough"):
                end += 1
            text = self.text[self.words[start].start : self.words[end].end]
        denied = cause and mood == scope.NEGATED and 0 < first.index - cause.index <= 3
        begins = cause if cause and denied else first
        if mood == scope.EXCESSIVE and first.index and self.words[first.index - 1].text == "too":
            begins = self.words[first.index - 1]
        return Phrase(
            text=text.lower(),
            word=opinion.entry,
            adverbs=tuple(adverbs),
            mood=mood,
            topic=topic,
            word_span=self._span(begins.start, last.end),
            topic_span=self._span(topic_first.start, topic_last.end),
            sentence_span=self._span(),
        )
