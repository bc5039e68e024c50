"""The kinds of question that the reader alone gets wrong. Each table has counterexamples."""

import pytest

from rasa_ssa.guide.asking.reporting.replies import Reporter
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
        ("which of them has the best service?", {SAFFRON, HOUSE, HERON}),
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


def test_a_chance_word_brings_no_theme_and_an_idiom_does(pubs):
    assert "being ill" not in pubs.ask("at Golden Bee do u end up stood in a line for ages").text
    assert "value for money" in pubs.ask("will Golden Bee break the bank?").text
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


@pytest.fixture(scope="module")
def inns(build_guide):
    """No cities are given, so only the reviews can say where a place is."""
    park = [
        "Lovely view of the deer. The best pub in Esher.",
        "You can watch the deer from the garden. Esher is lucky.",
        "Great view. A gem in Esher. The desserts were lovely.",
        "Great view over the park. A glass of wine is £9 here, which is fair.",
        "Good music, and good wine. The music was far too loud.",
        "Great music. Very noisy, though. The wine was overpriced.",
        "Lovely music but so loud. Our children loved the garden.",
    ]
    rows = [(MOW, "British", text) for text in park]
    rows += [
        (BEE, "Thai", f"Great {dish}, and very cheap.") for dish in ("curry", "noodles", "fried chicken")
    ]
    rows += [(BEE, "Thai", "The wine was cheap but nasty. Nice and quiet.")]
    rows += [(name, "British", "The cakes are lovely.") for name in ("Browns", "Brown's of Bexley")]
    return build_guide(["restaurant", "cuisine", "text"], rows)


@pytest.mark.parametrize(
    ("question", "said", "unsaid"),
    [
        ("can you see the deer from {}?", "2 of 7 reviews mention deer", "the view"),
        ("what can you see from {}?", "the view", "mention deer"),
        ("do they have high chairs at {}?", "No review of The Barley Mow mentions high chairs", "3 of"),
        ("how are the puddings at {}?", '"The desserts were lovely."', "No review"),
        ("how much is a glass of wine at {}?", "£9", "No review"),
        ("is the music too loud at {}?", "Yes. Reviewers find The Barley Mow noisy", "rate the music"),
        ("is the music good at {}?", "the music", "quietness"),
        ("how is the view at {} in Esher?", "the view", "can't tell"),
        ("how is the view at {} in Padstow?", "can't tell whether that is the one in Padstow", "don't know"),
    ],
)
def test_the_particular_thing_is_answered_and_not_only_its_theme(inns, question, said, unsaid):
    answer = inns.ask(question.format(MOW))
    assert (answer.restaurants, said in answer.text, unsaid in answer.text) == ([MOW], True, False)


@pytest.mark.parametrize(
    ("questions", "restaurants", "said"),
    [
        ("tell me about Browns|no, the Bexley one", ["Brown's of Bexley"], ""),
        ("how is Golden Bee?|and the Barley Mow?|go back to the thai one, is it cheap", [BEE], "value"),
        ("anywhere to eat in Esher?", [MOW], "places whose reviews mention Esher"),
        ("korean fried chicken anywhere", [BEE], "I looked for fried chicken"),
        ("somewhere quiet|which is the best British restaurant?", None, "Rated best overall"),
        ("somewhere quiet|no pubs", None, "quietness"),
        ("I'm allergic to shellfish, where is safe?", [], "Please ask the restaurant"),
    ],
)
def test_names_and_searches_lean_on_the_reviews_and_on_what_came_before(
    inns, chat, questions, restaurants, said
):
    answer = chat(inns, *questions.split("|"))
    assert said in answer.text and restaurants in (None, answer.restaurants)


def test_a_trend_keeps_to_the_aspect_before_and_ends_with_a_recent_sentence(guide, chat):
    text = chat(guide, "how is the service at Lantern House?", "has it improved?").text
    assert "the service went from" in text and 'Among the latest:\n- "' in text
    assert "the rating went" in chat(guide, "how is the service at Koji?", "has Lantern House improved?").text
