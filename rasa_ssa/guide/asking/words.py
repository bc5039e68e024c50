"""The word lists of english/questions.yml."""

from collections.abc import Sequence
from functools import cache

from rasa_ssa.guide.english.lists import word_list

ARTICLES = word_list("questions", "articles")
KINDS_OF_PLACE = word_list("questions", "kinds_of_place")
PARTICLES = word_list("questions", "particles")
FUNCTION_WORDS = word_list("questions", "function_words")
VERDICTS = word_list("questions", "verdicts")
HIGH_PRAISE = word_list("questions", "high_praise")
NEGATIONS = word_list("questions", "negations")
CUISINES = word_list("questions", "cuisines")
VAGUE = word_list("questions", "vague") | VERDICTS
SLANG = dict(pair.split("=") for pair in word_list("questions", "slang"))


def has_cue(words: Sequence[str], *lists: str) -> bool:
    """Whether the words include a term of one of the named lists."""
    text = f" {' '.join(words)} "
    return any(f" {term} " in text for name in lists for term in _cues(name))


@cache
def _cues(name: str) -> frozenset[str]:
    return word_list("questions", name)
