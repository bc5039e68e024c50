"""The kinds of question that the reader alone gets wrong. Each table has counterexamples."""

import pytest

from rasa_ssa.guide.asking.replies import Reporter
from rasa_ssa.guide.asking.subjects import Subject, Vocabulary
from rasa_ssa.guide.asking.wording import Wording
from rasa_ssa.guide.store import Quote, Store

SAFFRON, HOUSE, HERON, KOJI = "Saffron Door", "Lantern House", "The Copper Heron", "Kōji Counter"
MOW, FIAMMA, BEE = "The Barley Mow", "La Fiamma", "Golden Bee"


@pytest.fixture(scope="module")
def pubs(build_guide):
    texts = [
        "Great for kids, and our dog was welcome.",
        "The children loved it. Lovely pudding.",
        "Perfect for kids. The pudding was delicious.",
        "The staff were rude.",
        "It is very expensive.",
        "Overpriced drinks.",
        "Far too expensive for us.",
    ]
    cuisines = {MOW: "British", FIAMMA: "Italian", BEE: "Thai", "Da Rosa": "Italian"}
    rows = [(name, cuisine, text) for name, cuisine in cuisines.items() for text in texts]
    return build_guide(["restaurant", "cuisine", "text"], rows)


@pytest.mark.parametrize(
    ("question", "restaurants", "offered"),
    [
        ("is fiamma any good", [FIAMMA], []),
        ("is the barly mow expensive", [MOW], []),
        ("is the mow dog friendly", [], [MOW]),
        ("the bee worth it", [], [BEE]),
        ("is there a jukebox", ["Da Rosa"], []),
        ("how is the pudding", ["Da Rosa"], []),
    ],
)
def test_part_of_a_name_is_not_answered_about_the_place_before(pubs, chat, question, restaurants, offered):
    answer = chat(pubs, "how is Da Rosa?", question)
    assert (answer.restaurants, [choice.label for choice in answer.choices]) == (restaurants, offered)


@pytest.mark.parametrize(
    ("question", "has_verdict"),
    [
        ("is {} good for kids?", True),
        ("is {} expensive?", True),
        ("would a baby and a pram be a nightmare at {}?", False),
        ("do they mind kids at {}?", False),
        ("is {} unsuitable for children?", False),
        ("isn't {} overpriced?", False),
        ("is {} never expensive?", False),
    ],
)
def test_yes_or_no_is_said_only_when_its_direction_is_certain(pubs, question, has_verdict):
    answer = pubs.ask(question.format(FIAMMA))
    assert (answer.restaurants, answer.text.startswith(("Yes", "No."))) == ([FIAMMA], has_verdict)


@pytest.mark.parametrize(
    ("questions", "said", "leaves_out"),
    [
        ("does Golden Bee allow dogs?|where else can i take him", "for dogs", True),
        ("how is the pudding at Golden Bee?|who else does a good one", "pudding", True),
        ("how is La Fiamma?|anything similar to that", "among Italian places", True),
        ("how is Golden Bee?|ok forget golden bee. best pudding", "pudding", True),
        ("does Golden Bee allow dogs?|where's good for pudding?", "pudding", False),
        ("best pudding|cheaper?", "the pudding and value for money", False),
        ("thai or italian, either works", "Thai or Italian", False),
        ("best mexican restaurant", "no reviews of Mexican places", False),
    ],
)
def test_a_search_keeps_what_the_diner_was_after(pubs, chat, questions, said, leaves_out):
    text = chat(pubs, *questions.split("|")).text
    assert (said in text, "leaving out" in text) == (True, leaves_out)


@pytest.mark.parametrize(
    ("question", "restaurants"),
    [
        ("go back to the first one, is it good value", {SAFFRON}),
        ("is the previous one noisy?", {HOUSE}),
        ("which of the three is cheapest?", {SAFFRON, HOUSE, HERON}),
        ("which has the best service?", {SAFFRON, HOUSE, HERON}),
        ("which restaurant has the best sushi?", {KOJI}),
        ("which of the two is cheaper?", {HOUSE, HERON}),
        ("is it good for a first date?", {HERON}),
    ],
)
def test_a_follow_up_can_point_far_back(guide, chat, question, restaurants):
    opening = [f"how is {place}?" for place in (SAFFRON, HOUSE, HERON)]
    assert set(chat(guide, *opening, question).restaurants) == restaurants


def test_a_searchs_places_can_be_gone_through_in_turn(guide, chat):
    questions = ["who has the best service?", "the second one", "and the third one?"]
    assert chat(guide, *questions).restaurants == guide.ask(questions[0]).restaurants[2:]


def test_a_chance_word_brings_no_theme_and_a_guess_is_owned_up_to(pubs):
    assert "being ill" not in pubs.ask("at Golden Bee do u end up stood in a line for ages").text
    assert "a question about value for money." in pubs.ask("will Golden Bee break the bank?").text
    assert "I took" not in pubs.ask("is Golden Bee expensive?").text


@pytest.mark.parametrize(
    ("remark", "restaurants"),
    [
        ("ta, ill have a think", []),
        ("great service from you lol, night", []),
        ("hang on asking the others", []),
        ("👍", []),
        ("thanks, do they do takeaway", [KOJI]),
        ("cheers. parking?", [KOJI]),
        ("good for a date night", [KOJI]),
    ],
)
def test_a_sign_off_is_no_question(guide, chat, remark, restaurants):
    answer = chat(guide, "how is the food at Koji Counter?", remark)
    assert (answer.restaurants, answer.text.startswith("All right")) == (restaurants, not restaurants)


def test_an_unknown_word_says_which_place_the_guide_keeps_to(guide, chat):
    assert f"I'll keep to {KOJI}" in chat(guide, "how is Koji Counter?", "what about the red lion?").text
    assert "keep to" not in chat(guide, "how is Koji Counter?", "how is the food at Dishoom?").text


def test_the_question_is_answered_before_the_story_that_leads_up_to_it(pubs):
    first, *rest = pubs.ask("its our anniversary, is Golden Bee expensive?").text.splitlines()
    assert "value for money" in first and "anniversaries" in rest[0]


def test_complaints_leave_out_what_the_diner_rules_out(pubs):
    assert "Value for money" in pubs.ask("what annoys people at Golden Bee?").text
    assert "Value for money" not in pubs.ask("apart from the price what annoys people at Golden Bee?").text


def test_a_sentence_is_quoted_for_an_aspect_only_if_it_has_a_word_for_it(demo_db):
    store = Store(demo_db)
    reporter, key = Reporter(store, Vocabulary(store), Wording()), store.ids[HOUSE]
    fitting, stray = Quote("The waiters were slow.", None), Quote("It was very sour.", None)
    summary = store.summary(key, "aspect", "service")._replace(blaming=[stray, fitting])
    store.summary = lambda *_: summary
    assert reporter.evidence(HOUSE, Subject("service")).blaming == [fitting]
    store.close()
