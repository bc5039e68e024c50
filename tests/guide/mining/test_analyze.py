"""What the bundled tables and model make of each kind of sentence."""

from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rasa_ssa.common.errors import SsaError
from rasa_ssa.guide import Guide

GOOD, BAD = True, False
KINDS = [
    ("We adored the noodles, but the waitress neglected us.", {"food": GOOD, "service": BAD}),
    ("None of us enjoyed the lamb.", {"food": BAD}),
    ("The dessert was a real disappointment.", {"food": BAD}),
    ("We had no problems with the staff.", {"service": GOOD}),
    ("We waited 50 minutes for a menu.", {"service": BAD}),
    ("I wish the soup had been tastier.", {"food": BAD}),
    ("The service could have been better.", {"service": BAD}),
    ("The waiter couldn't have been nicer.", {"service": GOOD}),
    ("I have never had better ramen.", {"food": GOOD}),
    ("The sauce was too sweet.", {"food": BAD}),
    ("The beer is cheap.", {"price": GOOD}),
    ("The furniture looked cheap.", {"atmosphere": BAD}),
    ("The fries were cold and the hostess was warm.", {"food": BAD, "service": GOOD}),
    ("It was really loud.", {"noise": BAD}),
    ("The servings are enormous.", {"portion": GOOD}),
    ("Very accomodating waiters.", {"service": GOOD}),
    ("The curry was not nice, doubt we'll be back.", {"food": BAD}),
    ("The waiter was not polite, no wonder it was empty.", {"service": BAD}),
    ("No doubt the best ramen around.", {"food": GOOD}),
    ("Those brownies are too delicious!", {"food": GOOD}),
    ("The pasta was not too good.", {"food": BAD}),
    ("It was 45 minutes before anyone took our order.", {"service": BAD}),
    ("There was an hour wait.", {"service": BAD}),
    ("Our drinks took forever.", {"service": BAD}),
    ("The dough takes 48 hours to prove.", {}),
    ("We took a 40 minute train from Leeds.", {}),
    ("The portion was a huge letdown.", {"portion": BAD}),
    ("You can find better pizza elsewhere.", {"food": BAD}),
    ("My kids cook better than this.", {"food": BAD}),
    ("The pizza was better than we expected.", {"food": GOOD}),
    ("The waiter was at least polite.", {"service": GOOD}),
    ("The waitress was too busy to be friendly.", {"service": BAD}),
    ("Not once has the kitchen disappointed.", {"food": GOOD}),
    ("The noodles were so so tasty.", {"food": GOOD}),
    ("The tacos were sooo goooood.", {"food": GOOD}),
    ("The lamb was not for me.", {"food": BAD}),
    ("We had to ask for water.", {"service": BAD}),
    ("We expected better service.", {"service": BAD}),
    ("You can expect great service.", {"service": GOOD}),
    ("The decor is lovely, service dreadful.", {"atmosphere": GOOD, "service": BAD}),
    ("If you want a tasty curry, go somewhere else.", {"food": BAD}),
    ("The stock takes 20 hours to make.", {}),
    ("The lamb is slow-roasted overnight.", {}),
    ("It took us an hour to find parking.", {}),
    ("It took us an hour to get our drinks.", {"service": BAD}),
    ("Delivery takes two hours.", {"service": BAD}),
    ("The pudding was not too sweet.", {"food": GOOD}),
    ("The fish was not too fresh.", {"food": BAD}),
    ("The cake was sickeningly sweet.", {"food": BAD}),
    ("The waiters were only too happy to help.", {"service": GOOD}),
    ("The lager was warm.", {"food": BAD}),
    ("The cider was cold.", {"food": GOOD}),
    ("We couldn't ask for better staff.", {"service": GOOD}),
    ("The quality of the service was superb.", {"service": GOOD}),
    ("Food: four out of five. Service: one star.", {"food": GOOD, "service": BAD}),
    ("I doubt that the prawns were fresh.", {"food": BAD}),
    ("I don't doubt that the prawns were fresh.", {"food": GOOD}),
    ("You will not find a better curry.", {"food": GOOD}),
    ("The service did not get better.", {"service": BAD}),
    ("The lobster takes 30 minutes to cook, so order early.", {}),
    ("Meal type: Lunch\nPrice per person: £20–30\nFood: 2", {"food": BAD}),
    ("The short ribs take eight hours to cook.", {}),
    ("They take an hour to bring the food.", {"service": BAD}),
    ("The pasta was well cooked and the service impecable.", {"food": GOOD, "service": GOOD}),
    ("Don't come here for friendly service.", {"service": BAD}),
    ("We come here for friendly service.", {"service": GOOD}),
    ("We didn't come for the lovely decor.", {"atmosphere": GOOD}),
    ("We won't rush back.", {}),
    ("The message was loud and clear.", {}),
    ("We had a lovely conversation about Spain.", {}),
    ("My younger sister drove us there on Sunday.", {}),
]


def analyze(text, **options):
    return next(Guide.analyze([text], **options))


@pytest.mark.parametrize("rules_only", [False, True])
@pytest.mark.parametrize(("text", "expected"), KINDS)
def test_each_kind_of_opinion_is_read(text, expected, rules_only):
    found = analyze(text, rules_only=rules_only)["aspects"]
    assert {aspect: score > 3 for aspect, score in found.items()} == expected


@pytest.mark.parametrize("rules_only", [False, True])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ambience: 1/5", {"atmosphere": 1}),
        ("Food - 9/10, service - 4/10", {"food": 4.5, "service": 2}),
        ("Food: 5 Service: 2 Atmosphere: 4", {"food": 5, "service": 2, "atmosphere": 4}),
        ("Food and service 4.5/5", {"food": 4.5, "service": 4.5}),
        ("5 stars for the food 2 stars for service", {"food": 5, "service": 2}),
        ("Food 4, service 2, decor 5.", {"food": 4, "service": 2, "atmosphere": 5}),
        ("Service 👍 Food 👎", {"food": 1.8, "service": 4.2}),
        ("10/10 service", {"service": 5}),
        ("I'd give the decor 3 out of 5.", {"atmosphere": 3}),
        ("Service ★★☆☆☆", {"service": 2}),
        ("A+ for the food, F for the service.", {"food": 4.8, "service": 1}),
        ("Staff attitude and speed: 1/5", {"service": 1}),
        ("Decor...2/5", {"atmosphere": 2}),
        ("Food: **** Service: *", {"food": 4, "service": 1}),
        ("Lamb with mint, capers and lemon - 7/10", {"food": 3.5}),
        ("Food: 9\nService: 4", {"food": 4.5, "service": 2}),
        ("Food: 5\nService: 4\nParty size: 7", {"food": 5, "service": 4}),
        ("The steak was superb.\nFood: 3/5", {"food": 3}),
    ],
)
def test_a_written_mark_is_the_score(text, expected, rules_only):
    assert analyze(text, rules_only=rules_only)["aspects"] == expected


@pytest.mark.parametrize(
    "text",
    [
        "We shared a 1/2 chicken.",
        "We were given table 4.",
        "Dinner 4/5/2019.",
        "The wait was 5/10 minutes.",
        "They charge 5 star prices.",
        "We came on 3/5 for dinner.",
        "Otherwise I would have given the food 5/5.",
        "We came for lunch but had to queue outside - 4/10",
    ],
)
def test_other_figures_are_no_marks(text):
    assert analyze(text, rules_only=True)["aspects"] == {}


@pytest.mark.parametrize(
    "text",
    [
        "A friend told us the food was superb.",
        "I was expecting rude staff.",
        "Sometimes you need a good curry.",
    ],
)
def test_hearsay_fears_and_needs_are_no_opinion_to_the_rules(text):
    assert analyze(text, rules_only=True)["aspects"] == {}


@pytest.mark.parametrize(
    "ladder",
    [
        [f"The food was {words}." for words in ("decent", "good", "really good", "great", "outstanding")],
        [f"The service was {words}." for words in ("appalling", "very slow", "slow", "a bit slow", "fine")],
    ],
)
def test_stronger_words_give_clearly_stronger_scores(ladder):
    scores = [score for text in ladder for score in analyze(text)["aspects"].values()]
    assert len(scores) == len(ladder) and all(high - low >= 0.2 for low, high in pairwise(scores))


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("The quantity was a big disappointment.", "quantity was a big disappointment"),
        (
            "The staff, who all seemed to be new that evening, forgot our order.",
            "staff … forgot our order",
        ),
        ("We were disappointed with the soup.", "disappointed with the soup"),
        ("Darryl was very polite.", "darryl was very polite"),
    ],
)
def test_only_an_adjective_that_describes_a_topic_is_paraphrased(text, phrase):
    assert [found["text"] for found in analyze(text, rules_only=True)["phrases"]] == [phrase]


def test_the_model_finds_what_the_rules_cannot_and_points_at_the_clause():
    text = "We got there around eight, and nobody came to take our order."
    assert analyze(text, rules_only=True)["aspects"] == {}
    [found] = analyze(text)["phrases"]
    assert (found["text"], found["aspect"], found["score"] < 3) == (
        "nobody came to take our order",
        "service",
        True,
    )


@pytest.mark.parametrize(
    "text",
    [
        "La comida estaba terrible y el servicio fue horrible.",
        "Le service était excellent et les pizzas sont délicieuses.",
        "Die Pizza war super, aber der Service war sehr langsam.",
        "菜很好吃，服务也不错。",
        "Great! La comida es muy buena y el servicio fue excelente.",
    ],
)
def test_other_languages_are_skipped(text):
    assert analyze(text) == {"phrases": [], "aspects": {}, "skipped": "not English"}


@pytest.mark.parametrize(
    "text", ["Great jalapeño poppers, thanks José!", "Amazing bún bò Huế!", "Crème brûlée was divine."]
)
def test_foreign_dishes_and_names_do_not_make_a_short_review_foreign(text):
    assert "skipped" not in analyze(text)


def test_a_result_does_not_depend_on_the_other_reviews(demo_rows):
    texts = [row[-1] for row in demo_rows[1:30]]
    assert list(Guide.analyze(texts)) == [analyze(text) for text in texts]


PIECES = [
    "not",
    "the",
    "soup",
    "good",
    "too",
    "-",
    ",",
    "wish",
    "loved",
    "but",
    "top notch",
    "\n",
    "İ",
    "😀",
    ".",
]


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=12).map(" ".join))
def test_any_text_gives_scores_in_range_that_have_words_behind_them(text):
    result = analyze(text)
    assert set(result["aspects"]) == {found["aspect"] for found in result["phrases"]}
    assert all(1 <= found["score"] <= 5 and found["text"] for found in result["phrases"])


@pytest.mark.parametrize(
    ("text", "phrases"),
    [
        ("I can't recommend the duck highly enough.", ["can't recommend the duck highly enough"]),
        ("Value for money: 2/5", ["value for money: 2/5"]),
        ("We were late for our booking.", []),
        ("It was hard to read the menu.", []),
        ("The decor was the high point.", []),
    ],
)
def test_a_phrase_says_no_more_than_its_review(text, phrases):
    assert [found["text"] for found in analyze(text, rules_only=True)["phrases"]] == phrases


def test_another_domain_has_its_own_aspects(tmp_path, write_csv):
    aspects = tmp_path / "hotels.yml"
    aspects.write_text("room:\n  topics: bed shower\n  senses: {1.8: [lumpy]}\nwifi: [internet]\n")
    text = "The bed was lumpy. The internet was excellent. Tasty eggs."
    assert {name: s > 3 for name, s in analyze(text, aspects=aspects)["aspects"].items()} == {
        "room": BAD,
        "wifi": GOOD,
    }

    Guide.build([write_csv([["hotel", "text"], ["Seaview", text]])], tmp_path / "g.db", aspects=aspects)
    guide = Guide.build([write_csv([["hotel", "text"], ["Seaview", "Great shower."]])], tmp_path / "g.db")
    assert "Only 2 reviews" in guide.ask("how are the rooms at Seaview?").text


@pytest.mark.parametrize(
    ("content", "message"),
    [("[", "cannot read"), ("- a", "expected aspects"), ("room: {topic: bed}", 'unknown key "topic"')],
)
def test_a_bad_aspects_file_is_refused(tmp_path, content, message):
    (tmp_path / "a.yml").write_text(content)
    with pytest.raises(SsaError, match=message):
        analyze("Fine.", aspects=tmp_path / "a.yml")
