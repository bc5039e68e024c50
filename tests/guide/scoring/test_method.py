"""The paper's method, step by step, with its worked examples."""

from collections import Counter

import pytest

from benchmarks.guide.baselines import NearestNoun, ParseOnly
from rasa_ssa.guide.aspects import Aspects
from rasa_ssa.guide.mining.extract import Extractor
from rasa_ssa.guide.mining.filter import Filter, Sentence, split_sentences
from rasa_ssa.guide.mining.lexicon import Lexicon
from rasa_ssa.guide.mining.parse import Parser, Word, find_model
from rasa_ssa.guide.mining.phrase import Phrase
from rasa_ssa.guide.scoring.cluster import Clusters
from rasa_ssa.guide.scoring.offsets import CON, PRO, RatedWord, Scores

LEXICON = Lexicon(Aspects.load())


@pytest.fixture(scope="module")
def phrases():
    parser = Parser()
    return lambda text, method=ParseOnly: [
        phrase.text for phrase in method(Sentence(0, text), next(parser.parse([text])), LEXICON).phrases()
    ]


def phrase(word, *adverbs, mood=""):
    return Phrase("", word, adverbs, mood, "", (0, 0), (0, 0), (0, 0))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I don't think the place is very clean.", ["not very clean place"]),
        ("Their menu was a good one that didn't try to do too much.", ["good menu"]),
        ("The caesar with salmon or chicken is really quite good.", ["really quite good caesar"]),
        (
            "The efficient waitress was nonetheless very courteous.",
            ["efficient waitress", "very courteous waitress"],
        ),
        ("The soup and the bread were stale.", ["stale soup", "stale bread"]),
        ("The pie was not fresh or tasty.", ["not fresh pie", "not tasty pie"]),
        ("The wine was not cheap but good.", ["not cheap wine", "good wine"]),
        ("We shared a risotto that was delicious.", ["delicious risotto"]),
        ("The service was a little bit slow.", ["a little bit slow service"]),
        ("The duck spring rolls were superb.", ["superb duck spring rolls"]),
        ("I had the soup and it was bland.", ["bland soup"]),
        ("If the food is good, we will return.", []),
        ("We had a hot dog during happy hour.", []),
    ],
)
def test_ling_follows_the_parse(phrases, text, expected):
    assert phrases(text) == expected


def test_the_fast_parser_agrees_with_stock_spacy(demo_rows):
    import spacy

    sentences = [sentence.text for row in demo_rows[1:] for sentence in split_sentences(row[-1])]
    stock = spacy.load(find_model(), enable=["tok2vec", "tagger", "parser"]).pipe(sentences)
    ours = [[(word.tag, word.dep, word.head.index) for word in words] for words in Parser().parse(sentences)]
    assert ours == [[(token.tag_, token.dep_, token.head.i) for token in doc] for doc in stock]


def test_nb_takes_the_nearest_noun(phrases):
    assert phrases("The caesar with salmon or chicken is really quite good.", NearestNoun) == [
        "really quite good chicken"
    ]


def test_comb_falls_back_on_nearness_where_the_parse_has_no_link():
    words = [Word(0, "service", "NN", "ROOT", 0, 7), Word(1, "slow", "JJ", "ROOT", 8, 12)]
    methods = (ParseOnly, Extractor)
    topics = [next(method(Sentence(0, "Service slow"), words, LEXICON).phrases()).topic for method in methods]
    assert topics == ["", "service"]


def test_the_filter_keeps_only_sentences_that_can_hold_an_opinion():
    text = "We met Mr. Jones at 7.30 p.m. on Friday.The pie was to die for!\nLovely staff"
    sentences = list(split_sentences(text))
    assert [text[s.start : s.end] for s in sentences] == [s.text for s in sentences]
    assert [Filter(LEXICON).has_opinion_word(s.text) for s in sentences] == [False, True, True]


@pytest.mark.parametrize(
    ("found", "score"),
    [(phrase("good", "very"), 5.0), (phrase("bad", "very"), 1.0), (phrase("good", "very", mood="not"), 2.0)],
)
def test_the_papers_phrase_scores(found, score):
    assert Scores({"good": 4.5, "bad": 1.5}, {"very": 0.5}, -3).of_phrase(found, {}) == score


def test_a_common_rating_does_not_outweigh_a_rare_one():
    uses = {RatedWord("fine", "", 5): 90, RatedWord("fine", "", 1): 10}
    assert Scores({"fine": 4}).refined(uses, {5: 900, 1: 100}, prior_weight=1e-9).words["fine"] == 3


def test_offsets_are_learned_with_the_words_polarity():
    uses = {RatedWord("good", "", 4): 5, RatedWord("good", "very", 5): 5, RatedWord("good", "not", 1): 5}
    uses |= {RatedWord("bad", "", 2): 5, RatedWord("bad", "very", 1): 5}
    start = Scores({"good": 4, "bad": 2}, {"very": 0}, 0)
    learned = start.refined(uses, dict.fromkeys(range(1, 6), 10), prior_weight=1e-9)
    assert (learned.adverbs, learned.negation) == ({"very": 1}, -3)


def test_stars_that_follow_words_only_in_part_do_not_squeeze_the_scale():
    # Stars move by half of a word's strength, and by half of an adverb's.
    uses = {RatedWord("good", "", 4): 500, RatedWord("superb", "", 4): 250, RatedWord("superb", "", 5): 250}
    uses |= {RatedWord("good", "very", 4): 375, RatedWord("good", "very", 5): 125}
    start = Scores({"good": 3.8, "superb": 4.8}, {"very": 0.1})
    learned = start.refined(uses, dict.fromkeys(range(1, 6), 10), prior_weight=1e-9)
    assert (learned.words, learned.adverbs) == (start.words, {"very": 0.5})


def test_ratings_cannot_turn_an_intensifier_round():
    uses = {RatedWord("good", "", 5): 500, RatedWord("good", "really", 3): 500}
    assert Scores({"good": 4}, {"really": 0.4}).refined(uses, {1: 9, 3: 9, 5: 9}).adverbs["really"] > 0.2


def test_few_reviews_move_a_score_little_and_many_move_it_far():
    def after(count):
        return (
            Scores({"good": 4}).refined({RatedWord("good", "", 5): count}, {1: count, 5: count}).words["good"]
        )

    assert 4 < after(3) < 4.15 < 4.9 < after(3000)


def test_ratings_that_are_all_high_teach_nothing():
    assert Scores({"bad": 2}).refined({RatedWord("bad", "", 3): 500}, {3: 500, 5: 900}).words["bad"] == 2


def test_pros_count_in_good_reviews_and_cons_in_bad_ones():
    counts = [
        [Scores({}).use(phrase("moreish"), stars, side) is not None for stars in (1, 3, 5)]
        for side in (PRO, CON)
    ]
    assert counts == [[False, True, True], [True, True, False]]


def test_a_topic_joins_the_aspect_whose_adjectives_it_takes():
    pairs = Counter(
        {("soup", "tasty"): 30, ("soup", "salty"): 20, ("waiter", "rude"): 30, ("waiter", "calm"): 20}
    )
    pairs |= {("soup", "great"): 30, ("waiter", "great"): 30, ("soup", "good"): 30, ("waiter", "good"): 30}
    pairs |= {("lobio", "tasty"): 3, ("lobio", "salty"): 2, ("film", "great"): 9, ("film", "good"): 9}
    clusters = Clusters(LEXICON.aspects).refined(pairs)
    assert clusters.topics == {"lobio": "food"}
    assert [clusters.aspect("", word) for word in ("calm", "great")] == ["service", None]
