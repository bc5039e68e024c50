"""Open questions, searches by several wishes, trends, and what is quoted."""

import re
import sqlite3

import pytest
from scipy.stats import ttest_ind

from rasa_ssa.guide.asking.model import bundled_reader
from rasa_ssa.guide.asking.reporting.trend import find_trend
from rasa_ssa.guide.asking.themes import load_themes

HEN, HILL, BEYOND = "Hen Hut", "Over The Hill Brew House", "Beyond Colours"
ROSA, TITO, MARLOWE = "Rosa", "Tito", "Marlowe"
REVIEWS = [
    (ROSA, "Italian", 5, "A quiet room, lovely for a date. The prices are very reasonable."),
    (ROSA, "Italian", 5, "So romantic and peaceful. Great value too."),
    (ROSA, "Italian", 4, "Nice and quiet, and cheap. We had our first date here."),
    (ROSA, "Italian", 4, "Nobody got sick. It is a short walk from Hyde Park. Try the hot dog."),
    (ROSA, "Italian", 4, "It is not for children."),
    (ROSA, "Italian", 2, "The quantity was a big disappointment. The staff forgot our bread."),
    (TITO, "Mexican", 5, "Very cheap and tasty. Great for kids. The tacos were crispy."),
    (TITO, "Mexican", 4, "Good value, but very loud. Our children loved it. Lovely crispy tacos."),
    (TITO, "Mexican", 4, "Cheap and noisy, with a great live band. The kids had fun. The kids ate well."),
    (MARLOWE, "French", 4, "Quiet and calm, but very expensive. A romantic spot."),
    (MARLOWE, "French", 3, "Overpriced, though nice and quiet."),
    (MARLOWE, "French", 3, "A peaceful room. Far too expensive."),
]


@pytest.fixture(scope="module")
def trio(build_guide):
    return build_guide(["restaurant", "cuisine", "rating", "text"], REVIEWS)


@pytest.mark.parametrize(
    ("questions", "restaurants", "said", "unsaid"),
    [
        ("how is hen hut|how r the staff", [HEN], "the service at Hen Hut", "know"),
        ("how is hen hut|how r the staff|is it pricey", [HEN], "value for money", "know"),
        ("how is hen hut|wotsit called, flibber|is it pricey", [HEN], "value for money", "know"),
        ("how is hen hut|what about the zorblax|is it pricey", [HEN], "value for money", "know"),
        ("how is the food at hen hut|why's that?", [HEN], '"The food gave us food poisoning."', "know"),
        ("how is the food at hen hut|Sounds good. And the service?", [HEN], "the service", "quiet"),
        ("how is hen hut|where's good for a birthday dinner?", [HILL], '"Perfect for a birthday', HEN),
        ("how is hen hut|where's good for a view", [HILL], '"Lovely rooftop', HEN),
        ("is hen hut good for kids", [HEN], '"Great for kids, the children loved', "out of 5"),
        ("would my toddler be ok at hen hut", [HEN], '"Great for kids, the children loved', "out of 5"),
        ("does hen hut get orders wrong", [HEN], "Yes. At Hen Hut, 3 of 8 reviews report", "very fresh"),
        ("does hen hut get your order right", [HEN], "3 of 8 reviews report wrong", "Yes"),
        ("did anyone get sick at hen hut", [HEN], "2 of 8 reviews report being ill", "out of 5"),
        ("any food poisoning at beyond colours?", [BEYOND], "No review of Beyond Colours reports", "Yes"),
        ("somewhere quiet and cheap", [HILL], "quietness and value for money", HEN),
        ("i dont want biryani, what else is good at hen hut", [HEN], "No dish", "biryani"),
        ("has hen hut got worse lately", [HEN], "have no dates", "out of 5"),
        ("what do people complain about at hen hut", [HEN], "^Complaints about Hen Hut", "Pros"),
        ("is over the hill good for groups", [HILL], "No review of .* mentions groups", "out of 5"),
        ("hows the service at beyond colors", [BEYOND], "the service", "know"),
        ("how is the food at hen hut|is beyond colours better?", [HEN, BEYOND], "on the food", "know"),
        ("Are the tables too close at hen hut?", [HEN], "^No review .* between tables", "hours"),
        ("Is the vegetarian food good at hen hut?", [HEN], "^No review .* vegetarian food", "allerg"),
    ],
)
def test_a_diners_question_is_answered_as_asked(small, chat, questions, restaurants, said, unsaid):
    answer = chat(small, *questions.split("|"))
    assert answer.restaurants == restaurants
    assert re.search(said, answer.text) and unsaid not in answer.text


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("has anyone been ill after eating at Rosa?", "No review of Rosa reports"),
        ("is there parking at Rosa?", "No review of Rosa mentions parking"),
        ("can I bring my dog to Rosa?", "No review of Rosa mentions dogs"),
        ("is Rosa good for kids?", "1 of 6 reviews mentions children (1 critical)"),
        ("is Tito good for kids?", "Yes, by most accounts. At Tito, 3 of 3 reviews mention children"),
        ("are the tacos crispy at Tito?", '2 reviews say "crispy"'),
        ("does Tito have a jukebox?", "No review of Tito mentions jukebox"),
        ("is Tito ok for a wake?", "No review of Tito mentions wake"),
        ("is there a cloakroom at Tito?", "No review of Tito mentions cloakroom"),
        ("are the tacos soggy at Tito?", 'No review says "soggy"'),
        ("is Tito ok for a nut allergy?", "Please ask the restaurant directly"),
    ],
)
def test_reviews_are_counted_once_and_denials_and_lookalikes_are_not(trio, question, said):
    assert said in trio.ask(question).text


@pytest.mark.parametrize(
    ("questions", "restaurants"),
    [
        ("somewhere quiet and cheap, for a date", [ROSA]),
        ("somewhere cheap and good for kids", [TITO]),
        ("somewhere quiet but not Italian", [MARLOWE, TITO]),
        ("somewhere cheap, but no live music", [ROSA, MARLOWE]),
        ("best value other than Tito", [ROSA, MARLOWE]),
        ("somewhere quiet|it also needs to be cheap", [ROSA]),
        ("somewhere cheap and good for kids|anywhere else?", [ROSA]),
        ("how is Marlowe?|anywhere cheaper and more romantic?", [ROSA]),
        ("best Italian place|which is cheapest?", [ROSA]),
        ("somewhere with a dance floor", []),
    ],
)
def test_a_search_combines_wishes_and_exclusions(trio, chat, questions, restaurants):
    assert chat(trio, *questions.split("|")).restaurants == restaurants


def test_a_search_says_what_it_could_not_use(trio):
    text = trio.ask("somewhere cheap with parking in Leeds").text
    assert "no reviews that mention parking" in text and "couldn't keep to Leeds" in text


@pytest.mark.parametrize("place", [ROSA, TITO, MARLOWE])
@pytest.mark.parametrize(
    "question",
    [
        "how is {}?",
        "how are the portions at {}?",
        "service at {}",
        "pros and cons of {}",
        "any complaints about {}?",
    ],
)
def test_whatever_is_quoted_stands_in_a_review_of_that_place(trio, place, question):
    text = trio.ask(question.format(place)).text
    own = " ".join(review for name, *_, review in REVIEWS if name == place).lower()
    assert place in text and all(words.lower() in own for words in re.findall(r'"([^"]*)"', text))


def test_an_answer_gives_a_verdict_a_reason_and_a_sentence_and_no_empty_phrase(guide):
    text = guide.ask("is the food good at Saffron Door?").text
    assert re.match(r'Yes\. Reviewers rate the food .* from \d+ reviews .* One review says: "[A-Z]', text)
    assert not re.search('"(good|great) food"', text)


def test_suggestions_ask_the_next_question_whatever_was_said_since(guide):
    answer = guide.ask("how is the service at Lantern House?")
    later = guide.ask("how is the service at Saffron Door?").context
    followed = [guide.ask("", later, choice=each.key) for each in answer.suggestions]
    assert [each.restaurants for each in followed] == [["Lantern House"]] * 3
    assert [each.text.split()[0] for each in followed] == ["Lantern", "Complaints", "The"]


def test_a_trend_is_told_with_its_uncertainty(build_guide):
    def rows(name, stars):
        words = {5: "great", 4: "good", 2: "bad"}
        return [
            (
                name,
                f"{2022 + month // 12}-{month % 12 + 1:02}-15",
                each,
                f"The pie was {words[each]}, visit {month}.",
            )
            for month, each in enumerate(stars)
        ]

    reviews = rows(ROSA, [5] * 12 + [2] * 6) + rows(TITO, [5, 4, 2] * 6) + rows(MARLOWE, [5, 2])
    guide = build_guide(["restaurant", "date", "rating", "text"], reviews)
    worse = guide.ask("has Rosa gone downhill?").text
    assert worse.startswith("It has got worse.") and "-3.0, give or take 0.6" in worse
    assert "2.0 from 6 reviews (January 2023 to June 2023)" in worse
    assert "the food went from" in guide.ask("has the food at Rosa got worse?").text
    assert guide.ask("has Tito got worse?").text.startswith("No clear change.")
    assert guide.ask("has Marlowe got worse?").text.startswith("I can't tell")


def test_a_trends_margin_is_welchs():
    earlier, recent = [5, 4, 2, 5, 1, 4, 5, 3], [1, 4, 2, 5]
    trend = find_trend({"2020-01": earlier, "2024-01": recent})
    shifted = [score - trend.change + trend.margin for score in recent]
    assert ttest_ind(earlier, shifted, equal_var=False).pvalue == pytest.approx(0.05)


def test_every_theme_is_known_to_the_reader_and_finds_its_own_phrases():
    themes, db = load_themes(), sqlite3.connect(":memory:")
    assert set(themes) <= set(bundled_reader().labels)
    db.execute("create virtual table texts using fts5(text)")
    for theme in themes.values():
        db.execute("delete from texts")
        db.executemany("insert into texts values (?)", [(phrase,) for phrase in [*theme.phrases, "zzz"]])
        assert {text for (text,) in db.execute("select * from texts(?)", [theme.query])} == theme.phrases
