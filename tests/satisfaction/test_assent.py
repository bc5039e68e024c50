import pytest

from rasa_ssa.satisfaction.assent import agreed_to

OFFER = "Shall I get a colleague?"


@pytest.mark.parametrize(
    "message", ["yes", "YESSS!!", "erm ok", "oh go on then", "👍", "ja, gerne", "好的", "네"]
)
def test_a_yes_agrees_to_the_question(message):
    assert agreed_to(message, f"I could not find it. {OFFER}") == OFFER


@pytest.mark.parametrize(
    "message", ["nah", "not sure", "yesterday", "48213", "what?", "Kayes", "不需要", "不好"]
)
def test_other_answers_agree_to_nothing(message):
    assert agreed_to(message, OFFER) is None


@pytest.mark.parametrize(
    "question",
    ["Shall I?", "Would that help?", "Do you want me to do that for you?", "Подключить?", "好吗？"],
)
def test_a_question_that_refers_back_keeps_the_sentence_before_it(question):
    assert (
        agreed_to("yes", f"Sorry. I can get a colleague. {question}") == f"I can get a colleague. {question}"
    )


def test_only_the_last_question_counts():
    assert (
        agreed_to("yes", f"{OFFER} Or shall I book the table? Reply below.")
        == "Or shall I book the table? Reply below."
    )


def test_a_statement_needs_more_than_an_ok():
    statement = "Reply yes to get a colleague."
    assert (agreed_to("yes", statement), agreed_to("ok", statement)) == (statement, None)
