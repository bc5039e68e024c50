"""Plain cues that correct the reader. Each table has counterexamples."""

import pytest

ROOF, DECK, ROSA, LUIGI, SIAM = "Skylark", "Top Deck", "Da Rosa", "Luigi", "Siam House"


@pytest.fixture(scope="module")
def town(build_guide):
    up = ["Great view from the rooftop.", "Lovely rooftop, superb view.", "A fine rooftop with a view."]
    common = [
        "The cocktails were delicious. Great for kids.",
        "Superb cocktails, and the staff were friendly. Our children loved it.",
        "The cocktails are great, at £9 each. Perfect for kids.",
        "Huge portions. The roast was excellent.",
        "Generous portions. Lovely fish & chips.",
        "The portions are big. The coffee was great, and the cake was lovely.",
    ]
    cuisines = {ROOF: "Bar", DECK: "European", ROSA: "Italian", LUIGI: "Italian", SIAM: "Thai"}
    rows = [(name, cuisine, text) for name, cuisine in cuisines.items() for text in common]
    rows += [(name, cuisines[name], text) for name in (ROOF, DECK) for text in up]
    rows += [(SIAM, "Thai", "We both got food poisoning.")]
    rows += [(ROSA, "Italian", "A lovely family run place."), (SIAM, "Thai", "Lovely and spicy.")]
    return build_guide(["restaurant", "cuisine", "text"], rows)


@pytest.mark.parametrize(
    ("questions", "said", "unsaid"),
    [
        ("a rooftop with good cocktails|it doesnt have to be a rooftop", "cocktails", "leaving out"),
        ("i dont care about the view, who does the best cocktails", "cocktails", "leaving out"),
        ("good cocktails|no rooftops", "leaving out rooftops", ROOF),
        ("how is Da Rosa?|where else does cocktails", f"leaving out {ROSA}", "know"),
        ("how is Da Rosa?|who does the best cocktails", "cocktails", "leaving out"),
        ("best italian|ive been to luigi", f"leaving out {LUIGI}", "scores"),
        ("best italian|what about luigi", f"{LUIGI} scores", "leaving out"),
        ("how is Da Rosa?|what about thai", "among Thai places", "No review"),
        ("how is Siam House?|what about the thai curry", SIAM, "among"),
        ("how is Skylark?|find me a similar place with better service", f"1. {DECK}", ROSA),
        ("how is Da Rosa?|anything similar", "among Italian places", "rooftop"),
        ("where wont i get food poisoning", "avoiding", "worst"),
        ("where do people get food poisoning the most", f"{SIAM} comes out worst", "avoiding"),
        ("a family run italian", f"1. {ROSA}", "family meals"),
        ("an italian for a family lunch", "Italian places", "family run"),
        ("how is Da Rosa?|where else does cocktails for less", "value for money", "know"),
        ("how is Da Rosa?|where else does cocktails for groups", "cocktails", "value for money"),
        ("good cocktails|and nothing too spicy for me", "leaving out spicy", SIAM),
        ("somewhere with cocktails too, spicy food please", SIAM, "leaving out"),
        ("an italian for kids|a rooftop would be great", "rooftop among Italian", "All right"),
        ("an italian for kids|thanks, that would be great", "All right", "Italian"),
        ("an italian for kids|warm welcoming sort of place", "among Italian places", "Thai"),
        ("an italian for kids|big portions would be a plus", "among Italian places", "Thai"),
        ("an italian for kids|who does the biggest portions?", "the portions", "Italian places"),
        ("somewhere for coffee and cake", "the coffee and the cake", "no reviews"),
        ("somewhere for fish and chips", "fish and chips", "the chips"),
        ("cheap n filling, dont care what cuisine", "the portions", "overall"),
        ("dont care about price, not fussed either way, best cocktails", "cocktails", "value for money"),
        ("we had italian yesterday. thai?", "among Thai places", "among Italian"),
        ("never had italian, where is good", "among Italian places", "leaving out"),
        ("how is Luigi?|any cocktail in particular i should try?", LUIGI, "Rated best"),
        ("how is Luigi?|where should i get a cocktail?", "Rated best", "In their words"),
        ("which places have got better recently", "can't rank", "Rated"),
    ],
)
def test_a_search_tells_what_is_ruled_out_from_what_is_of_no_concern(town, chat, questions, said, unsaid):
    text = chat(town, *questions.split("|")).text
    assert said in text and unsaid not in text


@pytest.mark.parametrize(
    ("questions", "said", "unsaid"),
    [
        ("how are the portions at Luigi?|all in all is it worth going?", "overall", "rate the portions"),
        ("how are the portions at Luigi?|more", "for the portions", "leaving out"),
        ("how are the portions at Luigi?|any more places?", "leaving out", "In their words"),
        ("how are the portions at Luigi?|is it safe", 'No review says "safe"', "rate the portions"),
        ("how are the cocktails at Luigi?|are they dear?", "£9", "know"),
        ("been craving a proper roast all week. does Luigi do a good one?", "roast", "overall"),
        ("has Luigi got worse?|how do you know?", "no dates", "In their words"),
        ("how is Luigi?|any dishes i shouldnt miss", "best liked", "criticised"),
        ("how is Luigi?|any dishes i should skip", "criticised", "best liked"),
        ("hey hows it going", "I'm a bot", "Which restaurant"),
        ("how is Luigi?|hows it looking for kids", "children", "I'm a bot"),
        ("how are the portions at Luigi?|great, put me down for four on friday", "bookings", "portions"),
        ("what are todays specials at Luigi", "contact the restaurant", "best liked"),
        ("whats the speciality at Luigi", LUIGI, "contact the restaurant"),
        ("is Luigi ok for a wedding anniversary", "anniversaries", "wedding"),
        ("could we hold a wedding at Luigi", "wedding", "anniversaries"),
        ("da rosa or luigi?|we have kids with us, does that change anything", "on children", "trend"),
        ("how is Luigi?|youre not much help", "Sorry that didn't help", LUIGI),
        ("how is Luigi?|i heard that staff are useless, true?", LUIGI, "Sorry"),
        ("how is Luigi?|thanks, bye", "Goodbye", "anything else"),
        ("how is Luigi?|thanks", "anything else", "Goodbye"),
        ("how is Luigi?|whats the crowd like, am i too old at 38", LUIGI, "I don't know"),
        ("are there rooms above Da Rosa?", "rooms", "I don't know"),
        ("what cuisine is Luigi", "listed as: Italian", "overall"),
        ("is skylark's view better than top deck's", "on the view", "overall"),
        ("how is the fish and chips at Luigi?", "fish & chips", "No review"),
        ("hows the coffee and cake at Luigi?", "cake", "No review"),
        ("do the staff at Luigi speak italian", "the service", "Yes"),
        ("do u leave Luigi stuffed", "the portions", "No."),
        ("are the portions big at Luigi", "Yes.", "No."),
        ("is there baby changing at Luigi", "No review of Luigi mentions baby changing", "Yes"),
        ("how is Luigi?|what about nandos", "I don't know", "No review"),
        ("how is Luigi?|what about the jukebox", "No review of Luigi", "I don't know"),
        ("have you heard of Padella?|is it pricey there", 'no reviews of "Padella"', "out of 5"),
        ("have you heard of Padella?|how is Luigi?|is it pricey there", LUIGI, "Padella"),
    ],
)
def test_a_question_keeps_or_drops_the_subject_as_its_words_say(town, chat, questions, said, unsaid):
    text = chat(town, *questions.split("|")).text
    assert said in text and unsaid not in text


def test_the_first_two_are_not_all_three(town, chat):
    questions = ["best cocktails", "of the first two which has bigger portions?"]
    assert set(chat(town, *questions).restaurants) == set(town.ask(questions[0]).restaurants[:2])


@pytest.mark.parametrize(
    ("question", "places"),
    [
        ("swap luigi for siam house", {ROSA, SIAM}),
        ("what about siam house instead of da rosa", {LUIGI, SIAM}),
        ("forget luigi, how about skylark", {ROSA, ROOF}),
        ("compare luigi and skylark instead", {LUIGI, ROOF}),
        ("forget those, skylark or top deck?", {ROOF, DECK}),
    ],
)
def test_one_place_of_a_comparison_can_be_swapped(town, chat, question, places):
    assert set(chat(town, "da rosa or luigi?", question).restaurants) == places


@pytest.mark.parametrize(("question", "count"), [("why those?", 3), ("why?", 1)])
def test_reasons_are_given_for_the_top_place_or_for_all(town, chat, question, count):
    assert len(chat(town, "best cocktails", question).restaurants) == count


def test_a_word_of_a_places_name_is_no_mention_of_that_thing(build_guide, chat):
    texts = ["Art Yard is a great find.", "We love Art Yard.", "The art on the walls is lovely."]
    guide = build_guide(["restaurant", "text"], [("Art Yard", text) for text in texts])
    text = chat(guide, "how is Art Yard?", "is there any art?").text
    assert "on the walls" in text and "great find" not in text and "We love" not in text


def test_a_search_quotes_the_particular_wish_before_the_general_one(town):
    first = town.ask("good service and a rooftop").text.splitlines()[1]
    assert "rooftop" in first.rpartition('. "')[2]
