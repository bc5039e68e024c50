"""The paper's two simpler ways to find phrases, for comparison with the one that the guide uses."""

from __future__ import annotations

from collections.abc import Iterator

from rasa_ssa.guide.english.forms import base_form
from rasa_ssa.guide.mining import scope
from rasa_ssa.guide.mining.extract import Extractor
from rasa_ssa.guide.mining.filter import Sentence
from rasa_ssa.guide.mining.lexicon import Lexicon
from rasa_ssa.guide.mining.parse import Word
from rasa_ssa.guide.mining.phrase import Phrase
from rasa_ssa.guide.mining.spotting import OpinionWords


class ParseOnly(Extractor):
    """LING: only the links that the parse gives."""

    def nearest(self, opinion: OpinionWords) -> list[Word]:
        return []


class NearestNoun(Extractor):
    """NB: every adjective with its closest noun, negated if a negator comes shortly before it."""

    @staticmethod
    def without_parse(sentences: list[Sentence], lexicon: Lexicon) -> list[Phrase]:
        return []

    def spots(self) -> Iterator[OpinionWords]:
        for word in self.words:
            if word.tag.startswith("JJ"):
                entry = base_form(word.text, "adjective", self.lexicon.opinion_words)
                yield OpinionWords(entry or word.text, "adjective", word, word.index, word.index)

    def mood(self, opinion: OpinionWords) -> tuple[str, Word | None]:
        near = self.words[max(0, opinion.first - 3) : opinion.first]
        cause = next((word for word in near if word.text in ("not", "no", "never")), None)
        return scope.NEGATED if cause else scope.PLAIN, cause

    def nouns(self, opinion: OpinionWords) -> list[Word]:
        """In a tie, the noun that follows."""
        nouns = [w for w in self.words if w.is_noun and w.dep != "compound" and w is not opinion.head]
        return [min(nouns, key=lambda noun: abs(noun.index - opinion.first - 0.1))] if nouns else []
