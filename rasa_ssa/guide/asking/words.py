"""The word lists of english/questions.yml."""

from rasa_ssa.guide.english.lists import word_list

ARTICLES = word_list("questions", "articles")
KINDS_OF_PLACE = word_list("questions", "kinds_of_place")
FUNCTION_WORDS = word_list("questions", "function_words")
VERDICTS = word_list("questions", "verdicts")
HIGH_PRAISE = word_list("questions", "high_praise")
NEGATIONS = word_list("questions", "negations")
VAGUE = word_list("questions", "vague") | VERDICTS
