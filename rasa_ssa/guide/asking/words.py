"""The word lists of english/questions.yml."""

from collections.abc import Iterable

from rasa_ssa.guide.english.lists import word_list

ARTICLES = word_list("questions", "articles")
KINDS_OF_PLACE = word_list("questions", "kinds_of_place")
PARTICLES = word_list("questions", "particles")
FUNCTION_WORDS = word_list("questions", "function_words")
FILLERS = FUNCTION_WORDS | word_list("questions", "mild_praise")
ANY_PLACE = KINDS_OF_PLACE | word_list("questions", "any_place")
VERDICTS = word_list("questions", "verdicts")
HIGH_PRAISE = word_list("questions", "high_praise")
NEGATIONS = word_list("questions", "negations")
CUISINES = word_list("questions", "cuisines")
VAGUE = word_list("questions", "vague") | VERDICTS
FIXTURES = word_list("questions", "fixtures")
HEDGES = word_list("questions", "hedges")
SERVERS = word_list("questions", "servers")
SERVINGS = word_list("questions", "servings")
WHOLE = word_list("questions", "whole")
BEFORE_NOUNS = word_list("questions", "before_nouns")
DRINKS = word_list("questions", "drinks")
ELSEWHERE = word_list("questions", "elsewhere")
PLACES = word_list("questions", "places")
VISITED = word_list("questions", "visited")
STAND_INS = word_list("questions", "stand_ins")
PLURALS = word_list("questions", "plurals")
REFERRING = PLURALS | word_list("questions", "singulars")
INDIFFERENT = word_list("questions", "indifferent")
SWAPPING = word_list("questions", "swapping")
AFRESH = word_list("questions", "afresh") | PLACES
RECONSIDERING = word_list("questions", "reconsidering")
BOOKING = word_list("questions", "booking")
SPECIALS = word_list("questions", "specials")
FAREWELLS = word_list("questions", "farewells")
LETDOWNS = word_list("questions", "letdowns")
JUST_EATEN = word_list("questions", "just_eaten")
ORDERING = word_list("questions", "ordering")
FOR_LESS = word_list("questions", "for_less")
GREETINGS = word_list("questions", "greetings")
CUISINE_QUESTIONS = word_list("questions", "cuisine_questions")
SLANG = dict(pair.split("=") for pair in word_list("questions", "slang"))
SYNONYMS = {
    word: group.split("=") for group in word_list("questions", "synonyms") for word in group.split("=")
}


def has_term(words: list[str], terms: Iterable[str]) -> bool:
    """Like a test of each word, for a list in which some terms have several."""
    text = f" {' '.join(words)} "
    return any(f" {term} " in text for term in terms)
