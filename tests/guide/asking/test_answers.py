"""Questions and follow-ups."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rasa_ssa.common.errors import SsaError
from rasa_ssa.guide.english.forms import terms

SAFFRON, HOUSE, GARDEN, HERON = "Saffron Door", "Lantern House", "Lantern Garden", "The Copper Heron"
LUCIA, KOJI = "Trattoria Nonna Lúcia", "Kōji Counter"


@pytest.fixture(scope="module")
def awkward(build_guide):
    """Names that are everyday words, a chain, and one place with few but perfect reviews."""
    names = [
        "The Place",
        "Good Food",
        "SUSHISAMBA",
        "P.F. Chang's",
        "Khachapuri House",
        "Open Table",
        "Queen of Hoxton",
    ]
    rows = [(name, "Leeds", "The khachapuri was tasty.") for name in names]
    rows += [
        (name, "Leeds", "Good soup.")
        for name in ("Rosa Mundi", "Rosa at the Mill", "At Rosa", "Food at Rosa")
    ]
    rows += [("Pie Co", "Leeds", f"Great pie on day {day}.") for day in range(30)]
    rows += [
        ("Pie Co", "York", f"{word} pie on day {day}.") for day, word in enumerate(["Great", "Awful"] * 3)
    ]
    rows += [("Newcomer", "York", f"Absolutely superb pie on day {day}.") for day in range(3)]
    return build_guide(["restaurant", "city", "text"], rows)


@pytest.mark.parametrize(
    ("questions", "restaurants", "aspect", "said"),
    [
        ("how is the food at Saffron Door?", [SAFFRON], "food", "(January 2024 to"),
        ("HOW IS THE SERVCE AT SAFRON DOOR", [SAFFRON], "service", "out of 5"),
        ("tell me about nonna lucia", [LUCIA], None, "- Service"),
        ("is koji's sushi good?", [KOJI], "food", "Yes. Reviewers rate the sushi"),
        ("how are the dumplings at Lantern House?", [HOUSE], "food", "the dumplings at"),
        (
            "how are the beef dumplings at Lantern House?",
            [HOUSE],
            "food",
            "mentions the beef dumplings (I have 17). Rev",
        ),
        ("is Lantern House noisy?", [HOUSE], "noise", "Yes."),
        ("is the Copper Heron cheap?", [HERON], "price", "No."),
        ("is the food spicy at the Copper Heron?", [HERON], "food", 'No review says "spicy"'),
        ("pros and cons of the Copper Heron", [HERON], None, "Cons:\n- "),
        ("what should I order at Lantern House?", [HOUSE], None, "- Dumplings"),
        (
            "is the service better at Lantern House or Lantern Garden?",
            [HOUSE, GARDEN],
            "service",
            "Garden comes out",
        ),
        ("best dumplings in Manchester", [HOUSE], "food", "1. Lantern House"),
        ("which Thai restaurant has the best service?", [GARDEN], "service", "among Thai places"),
        ("how is the food at Olive & Ember?", ["Olive & Ember"], "food", "thin evidence"),
        ("how is the food at Saffron Door?|and the service?", [SAFFRON], "service", ""),
        ("how is the service at Saffron Door?|what about Lantern House?", [HOUSE], "service", ""),
        ("how is the service at Saffron Door?|tell me about Lantern House", [HOUSE], None, ""),
        ("how is the service at Saffron Door?|is it better than Koji?", [SAFFRON, KOJI], "service", ""),
        (
            "compare Saffron Door and the Copper Heron|which is cheaper?",
            [SAFFRON, HERON],
            "price",
            "Door comes out",
        ),
        ("best dumplings|is it noisy?", [HOUSE], "noise", ""),
        ("best sushi|and pasta?", [LUCIA], "food", "1. "),
        ("how is the service?|koji counter", [KOJI], "service", ""),
        ("how is the service at Lantern?|garden", [GARDEN], "service", ""),
        ("how is the service at Lantern?|the second one", [GARDEN], "service", ""),
        ("how is the service at Lantern Gardn Palace?|yeah", [GARDEN], "service", ""),
        ("how is the service at Lantern?|the thai one", [GARDEN], "service", ""),
        ("how is the service at Lantern?|2", [GARDEN], "service", ""),
        ("is Koji more expensive than Saffron Door?", [KOJI, SAFFRON], "price", "Counter comes out behind"),
        (
            "the difference between Lantern House and Lantern Garden",
            [HOUSE, GARDEN],
            None,
            "Garden comes out",
        ),
        ("what's bad about the Copper Heron?", [HERON], None, "Complaints about"),
        ("how is Saffron Door?|do they deliver?", [SAFFRON], None, "mentions delivery"),
        ("how is Saffron Door?|服务怎么样？|and the service?", [SAFFRON], "service", ""),
        ("how is Koji?|and Saffron Door?|which of the two is cheaper?", [KOJI, SAFFRON], "price", "ahead"),
        ("best dumplings not in Manchester", [], "food", "leaving out"),
        ("top 5 itallian resturant", [LUCIA], None, "Rated best"),
        ("which Thai place should I avoid?", [GARDEN], None, "Rated lowest"),
    ],
)
def test_a_question_is_answered(guide, chat, questions, restaurants, aspect, said):
    answer = chat(guide, *questions.split("|"))
    assert (answer.restaurants, answer.aspect) == (restaurants, aspect)
    assert said in answer.text


@pytest.mark.parametrize(
    "question",
    [
        "how is the food at Zorblax?",
        "how is the food at the blue door",
        "how is the food at saffron palace",
        "is Copper Kettle noisy?",
        "how is the food at Lucio?",
        "what about the red lion?",
        "how is zorblax's pizza",
        "is Saffron Door Express any good?",
        "how is Saffron Door in York?",
        "is it better than Zorblax?",
        "is olive garden any good?",
        "is bella italia any good?",
        "how is the food at Saffron Door and Zorblax?",
        "best pizza in Paris",
        "best ethiopian food",
    ],
)
def test_an_unknown_place_is_never_answered_with_anothers_data(guide, chat, question):
    answer = chat(guide, "how is Koji Counter?", question)
    assert (answer.restaurants, "out of 5" in answer.text) == ([], False)


@pytest.mark.parametrize(
    ("name", "offered"),
    [("The Heron", HERON), ("Olive", "Olive & Ember"), ("koji bar", KOJI), ("Saffron Door Cafe", SAFFRON)],
)
def test_a_name_that_only_shares_a_part_gets_a_question_back(guide, name, offered):
    answer = guide.ask(f"how is the food at {name}?")
    assert (answer.restaurants, answer.text.endswith(f"Did you mean {offered}?")) == ([], True)


@pytest.mark.parametrize(
    ("name", "is_a_guess"), [("Koji", True), ("Lantern Horse", True), ("copper heron", False)]
)
def test_an_answer_owns_up_to_a_short_or_misspelt_name(guide, name, is_a_guess):
    answer = guide.ask(f"how is the food at {name}?")
    assert answer.text.endswith(f'I took "{name}" to mean {answer.restaurants[0]}.') == is_a_guess


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("table for 4 at safron door tomorrow at 7", {"safron door": [SAFFRON]}),
        ("not Saffron Door, Koji Counter", {"Saffron Door": [SAFFRON], "Koji Counter": [KOJI]}),
        ("lantern", {"lantern": [HOUSE, GARDEN]}),
        ("a table at Zorblax for five", {}),
        ("", {}),
    ],
)
def test_the_known_restaurants_in_any_sentence_are_found(guide, text, found):
    assert guide.restaurants_in(text) == found


def test_show_suggests_a_similar_name(guide):
    with pytest.raises(SsaError, match=f"Did you mean {HERON}"):
        guide.show("Heron")


def test_a_follow_up_to_an_unknown_place_does_not_go_back_to_the_one_before(guide, chat):
    assert chat(guide, "how is Koji Counter?", "and Zorblax?", "and the service?").restaurants == []


def test_an_ambiguous_name_offers_choices_that_resume_the_question(guide):
    asked = guide.ask("is Lantern noisy?")
    assert (asked.restaurants, [choice.label for choice in asked.choices]) == ([], [HOUSE, GARDEN])
    answer = guide.ask("", asked.context, choice=asked.choices[1].key)
    assert (answer.restaurants, answer.text[:3]) == ([GARDEN], "No.")


@pytest.mark.parametrize(
    ("question", "opening"),
    [
        ("is the food not good at Saffron Door?", "Reviewers rate"),
        ("is the food at Saffron Door good or bad?", "Reviewers rate"),
        ("is Koji expensive?", "It's in between. Reviewers rate value for money at Kōji Counter as middling"),
        ("is the food at Lantern Garden excellent?", "It's in between."),
    ],
)
def test_a_question_that_the_score_cannot_settle_gets_no_yes(guide, question, opening):
    assert guide.ask(question).text.startswith(opening)


def test_a_ranking_of_poor_places_says_so(guide):
    assert guide.ask("cheapest place in York").text.endswith("None of them is rated well.")


def test_why_quotes_real_sentences(guide, chat, demo_rows):
    lines = chat(guide, "how is the service at Lantern House?", "why?").text.splitlines()[1:]
    reviews = [row[-1] for row in demo_rows if row[0] == HOUSE]
    assert len(lines) == 3
    assert all(any(line.split('"')[1] in review for review in reviews) for line in lines)


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("when does Koji Counter close?", "opening hours"),
        ("book a table at Lantern House", "bookings"),
        ("Saffron Door 服务好吗？", "in English"),
    ],
)
def test_what_the_guide_cannot_settle_is_declined(guide, question, said):
    answer = guide.ask(question)
    assert (answer.restaurants, answer.aspect, said in answer.text) == ([], None, True)


@pytest.mark.parametrize(
    ("question", "restaurants"),
    [
        ("how is the food at The Place?", ["The Place"]),
        ("how is the food at good food", ["Good Food"]),
        ("does Newcomer have good food?", ["Newcomer"]),
        ("is the place clean?", []),
        ("how is the food at Rosa Mundi?", ["Rosa Mundi"]),
        ("how is the food at rosa at the mill?", ["Rosa at the Mill"]),
        ("how is sushi samba", ["SUSHISAMBA"]),
        ("how is pf changs", ["P.F. Chang's"]),
        ("how is the khachapuri at Queen of Hoxton?", ["Queen of Hoxton"]),
        ("how is the food at Open Table?", ["Open Table"]),
        ("how is the pie at Pie Co in York?", ["Pie Co (York)"]),
        ("how is the pie at Pie Co?|Leeds", ["Pie Co (Leeds)"]),
    ],
)
def test_awkward_names(awkward, chat, question, restaurants):
    assert chat(awkward, *question.split("|")).restaurants == restaurants


def test_few_reviews_do_not_win_and_split_evidence_is_called_so(awkward):
    assert awkward.ask("who has the best pie?").restaurants == ["Pie Co (Leeds)", "Newcomer", "Pie Co (York)"]
    assert "split" in awkward.ask("how is the food at Pie Co York?").text


WORDS = terms(
    "how is at the Lantern saffron door and best why it not than in York pizza noisy second one ? yes"
)


@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.lists(st.lists(st.sampled_from(WORDS) | st.text(max_size=3), max_size=7).map(" ".join), max_size=3))
def test_any_conversation_gets_answers_and_a_json_context(guide, questions):
    context = None
    for question in questions:
        answer = guide.ask(question, context)
        context = json.loads(json.dumps(answer.context))
        assert answer.text


@given(st.text(st.characters() | st.sampled_from("\ud800\0²½٣%_'\"")), st.none() | st.text("-19²٣"))
def test_any_characters_get_an_answer(guide, question, choice):
    assert guide.ask(f"how is the {question} at Saffron Door", choice=choice).text
    assert guide.ask(question, guide.ask("best food").context).text


def test_only_the_start_of_a_long_question_is_read(guide):
    assert guide.ask("how is the food " * 100_000 + "at Saffron Door").restaurants == []


@pytest.mark.parametrize("context", ["text", {"subject": 3}, {"subject": {}, "places": ["Gone"]}])
def test_a_stale_or_foreign_context_is_ignored(guide, context):
    assert guide.ask("and the service?", context).text == "Which restaurant do you mean?"
