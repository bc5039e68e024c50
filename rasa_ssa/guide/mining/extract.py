"""Step 2: paraphrase a parsed sentence as negation-adverb-opinion-topic phrases."""

from __future__ import annotations

from collections.abc import Iterator

from rasa_ssa.guide.english.forms import singular
from rasa_ssa.guide.english.lists import word_list
from rasa_ssa.guide.mining import marks, scope, spotting, targets, waits
from rasa_ssa.guide.mining.filter import Sentence
from rasa_ssa.guide.mining.lexicon import Lexicon
from rasa_ssa.guide.mining.parse import Word
from rasa_ssa.guide.mining.phrase import Phrase
from rasa_ssa.guide.mining.spotting import OpinionWords

_NOT_PART_OF_A_NAME = word_list("grammar", "not_part_of_a_name")
_MAX_QUOTED_WORDS = 9
_OF_COLD_DRINKS = {"cold": "refreshing", "warm": "lukewarm"}


class Extractor:
    """The paper's COMB method on one sentence: follow the parse, or else take the nearest topic.

    The benchmark's baselines override the public methods.
    """

    def __init__(self, sentence: Sentence, words: list[Word], lexicon: Lexicon) -> None:
        self.sentence, self.words, self.lexicon = sentence, words, lexicon
        self.judging: set[int] = set()
        self.long_topics = {
            index: (entry, first, last)
            for entry, first, last in spotting.find_terms(words, lexicon.long_topics)
            for index in range(first, last + 1)
        }

    @staticmethod
    def without_parse(sentences: list[Sentence], lexicon: Lexicon) -> list[Phrase]:
        """A whole review's waits and marks."""
        long_waits = [wait for sentence in sentences for wait in waits.long_waits(sentence)]
        return [*long_waits, *marks.marks(sentences, lexicon)]

    def phrases(self) -> Iterator[Phrase]:
        opinions = list(self.spots())
        self.judging = {index for opinion in opinions for index in range(opinion.first, opinion.last + 1)}
        for opinion in opinions:
            mood, cause = self.mood(opinion)
            if mood != scope.SUPPOSED:
                nouns = self.nouns(opinion)
                yield from (self._phrase(opinion, mood, cause, noun) for noun in nouns)
                if not nouns:
                    yield self._phrase(opinion, mood, cause, None)

    def spots(self) -> Iterator[OpinionWords]:
        return spotting.opinions(self.words, self.lexicon, self.long_topics)

    def mood(self, opinion: OpinionWords) -> tuple[str, Word | None]:
        return scope.mood(opinion.head, self.words, opinion.first)

    def nouns(self, opinion: OpinionWords) -> list[Word]:
        found = self._targets(opinion) or ([] if self._judges_no_thing(opinion) else self.nearest(opinion))
        verb = opinion.head.head
        if (
            opinion.head.dep == "advmod"
            and verb.text in ("cook", "cooks", "cooked")
            and not any(map(self._is_topic, found))
        ):
            found = [verb]  # "they cook better than this" is about the cooking
        found = [owner for noun in found for owner in targets.owners(noun, self._is_topic)]
        outside = (noun for noun in found if not opinion.first <= noun.index <= opinion.last)
        named = (noun for noun in outside if noun.text not in word_list("grammar", "name_nothing"))
        return [noun for noun in named if self._can_describe(opinion, noun)]

    def nearest(self, opinion: OpinionWords) -> list[Word]:
        return targets.nearest_topic(opinion.head, self.words, self._is_topic)

    def _judges_no_thing(self, opinion: OpinionWords) -> bool:
        """ "We were late for our booking" is no late booking, and "hard to read the menu" no hard menu."""
        word = opinion.head
        needs_a_topic = opinion.kind == "adjective" and opinion.entry not in self.lexicon.adjectives
        is_about_the_speaker = word.dep in ("acomp", "advmod") and scope.speaks(word.head)
        is_about_an_act = any(after.tag == "TO" for after in self.words[word.index + 1 : word.index + 2])
        return needs_a_topic and (is_about_the_speaker or is_about_an_act)

    def _can_describe(self, opinion: OpinionWords, noun: Word) -> bool:
        """A wrong parse can give "friendly drinks" or "salty service"."""
        aspects, topic = self.lexicon.aspects, self.lexicon.topic(noun.text) or ""
        if opinion.kind != "adjective" or opinion.head.tag[0] == "R" or opinion.head.index + 1 == noun.index:
            return True
        implied = aspects.implies.get(opinion.entry)
        if implied == "food":
            return aspects.topics.get(topic) not in ("service", "atmosphere", "noise")
        return implied != "service" or topic not in aspects.dishes or opinion.entry in ("slow", "prompt")

    def _span(self, first: Word, last: Word) -> tuple[int, int]:
        return self.sentence.start + first.start, self.sentence.start + last.end

    def _is_topic(self, word: Word) -> bool:
        if word.index in self.long_topics:
            return True
        return (word.is_noun or word.tag in ("PRP", "FW") or word.dep in ("nsubj", "dobj")) and bool(
            self.lexicon.topic(word.text)
        )

    def _is_dish(self, index: int) -> bool:
        return self.lexicon.topic(self.words[index].text) in self.lexicon.aspects.dishes

    def _targets(self, opinion: OpinionWords) -> list[Word] | None:
        if opinion.kind == "verb":
            judges_object = opinion.entry in self.lexicon.verbs_of_object
            return targets.of_verb(opinion.head, self.words, self._is_topic, judges_object=judges_object)
        find = targets.of_noun if opinion.kind == "noun" else targets.of_adjective
        return find(opinion.head, self.words, self._is_topic)

    def _adverbs(self, opinion: OpinionWords) -> list[str]:
        """The degree adverbs in front of the opinion, such as "really", "quite" or "a little bit"."""
        adverbs: list[str] = []
        end = opinion.first
        while True:
            for size in (3, 2, 1):
                adverb = " ".join(word.text for word in self.words[max(0, end - size) : end])
                if size <= end and (adverb in self.lexicon.adverbs or adverb in scope.EXCESS):
                    adverbs.insert(0, adverb)
                    end -= size
                    break
            else:
                return adverbs

    def _topic(self, noun: Word) -> tuple[str, Word, Word]:
        """A noun with the nouns that modify it, as in "duck spring rolls", and its first and last word."""
        _, first, last = self.long_topics.get(noun.index, ("", noun.index, noun.index))
        # The parser often ends a dish's name early, as in "crabmeat" for "crabmeat lasagna".
        while (
            last + 1 < len(self.words)
            and last + 1 not in self.judging
            and self._is_dish(last)
            and self._is_dish(last + 1)
        ):
            last += 1
        while first and last - first < 3:
            if first > 1 and spotting.is_hyphen(self.words, first - 1) and first - 2 not in self.judging:
                first -= 2
                continue
            before = self.words[first - 1]
            names_a_kind = before.dep in ("amod", "nmod") and before.tag in ("JJ", "VBN", "VBD", "NN", "NNP")
            joined = before.dep == "compound" or (names_a_kind and before.text not in _NOT_PART_OF_A_NAME)
            if not joined or before.index in self.judging or not before.text.isalpha():
                break
            first -= 1
        names = [word.text for word in self.words[first : last + 1] if word.text != "-" or word is noun]
        names[-1] = singular(names[-1], self.lexicon.aspects.topics)
        return " ".join(names), self.words[first], self.words[last]

    def _phrase(self, opinion: OpinionWords, mood: str, cause: Word | None, noun: Word | None) -> Phrase:
        first, last = self.words[opinion.first], self.words[opinion.last]
        topic, topic_first, topic_last = self._topic(noun) if noun else ("", first, last)
        adverbs = self._adverbs(opinion)
        if self._can_paraphrase(opinion, mood, noun):
            is_denied = mood in (scope.NEGATED, scope.MEASURED)
            lead = [] if not is_denied else ["not", "the"] if first.tag == "JJS" else ["not"]
            named = [self._written(topic_first, topic_last)] if noun else []
            text = " ".join([*lead, *adverbs, self._written(first, last), *named])
        else:
            text = self._quoted(opinion, cause, topic_first, topic_last)
        denied = cause and mood == scope.NEGATED and 0 < first.index - cause.index <= 3
        begins = cause if cause and denied else first
        if mood == scope.EXCESSIVE and first.index and self.words[first.index - 1].text == "too":
            begins = self.words[first.index - 1]
        return Phrase(
            text=text.lower(),
            word=self._meaning(opinion.entry, topic),
            adverbs=tuple(adverbs),
            mood=mood,
            topic=topic,
            word_span=self._span(begins, last),
            topic_span=self._span(topic_first, topic_last),
            sentence_span=self.sentence.span,
        )

    def _meaning(self, entry: str, topic: str) -> str:
        is_served_cold = topic.rpartition(" ")[2] in word_list("grammar", "served_cold")
        return _OF_COLD_DRINKS.get(entry, entry) if is_served_cold else entry

    def _written(self, first: Word, last: Word) -> str:
        return self.sentence.text[first.start : last.end]

    def _can_paraphrase(self, opinion: OpinionWords, mood: str, noun: Word | None) -> bool:
        """Only a known adjective is moved in front of its noun. A verb would give "forgot staff"."""
        if (
            opinion.kind != "adjective"
            or opinion.head.tag[0] == "R"
            or opinion.entry not in self.lexicon.opinion_words
            or opinion.entry in word_list("grammar", "only_after_a_noun")
        ):
            return False
        if mood not in (scope.PLAIN, scope.NEGATED, scope.EXCESSIVE, scope.MEASURED):
            return False
        if noun is None or opinion.head.head is noun:
            return True
        # "We were disappointed with the soup" does not make it a "disappointed soup".
        is_its_object = noun.dep == "pobj" and noun.head.text != "of"
        return self._is_topic(noun) and noun.text not in ("he", "she") and not is_its_object

    def _quoted(self, opinion: OpinionWords, cause: Word | None, topic_first: Word, topic_last: Word) -> str:
        """The review's own words in their order. If the topic is far off, "…" stands for the gap."""
        thing = opinion.head.child("dobj") if opinion.kind == "verb" else None  # "the curry lacked flavour"
        # Without its "enough", "can't recommend it highly enough" says the opposite.
        following = self.words[opinion.last : opinion.last + 6] if cause else []
        enough = next((word for word in following if word.text == "enough"), None)
        indices = [opinion.first, opinion.last, *(word.index for word in (cause, thing, enough) if word)]
        start, end = min(indices), max(indices)
        while (
            start and self.words[start].text == "not" and self.words[start].start == self.words[start - 1].end
        ):
            start -= 1  # "didn't" is two words to the parser
        while start and start == opinion.first and self.words[start - 1].text == "too":
            start -= 1
        if end + 1 < len(self.words) and self.words[end + 1].text in ("us", "me", "enough"):
            end += 1
        stretches = sorted([(start, end), (topic_first.index, topic_last.index)])
        first, last = stretches[0][0], max(end, topic_last.index)
        if last - first < _MAX_QUOTED_WORDS or stretches[1][0] - stretches[0][1] < 4:
            stretches = [(first, last)]
        return " … ".join(self._written(self.words[low], self.words[high]) for low, high in stretches)
