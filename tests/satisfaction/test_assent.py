import pytest

from rasa_ssa.satisfaction.assent import agreed_to, chosen_option, is_only_yes

OFFER = "Shall I get a colleague?"


@pytest.mark.parametrize(
    "message", ["yes", "YESSS!!", "erm ok", "oh go on then", "👍", "ja, gerne", "好的", "네"]
)
def test_a_yes_agrees_to_the_question(message):
    assert agreed_to(message, f"I could not find it. {OFFER}") == OFFER


@pytest.mark.parametrize(
    "message",
    [
        "nah",
        "not sure",
        "yesterday",
        "48213",
        "what?",
        "Kayes",
        "不需要",
        "不好",
        "no, that is fine",
        "nop, así me vale",
    ],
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


def test_a_bare_yes_is_told_from_one_that_says_more():
    assert all(map(is_only_yes, ["dale", "oh go on then", "jo mach mal!", "ㅇㅇ", "好的呀", "👍"]))
    assert not any(map(is_only_yes, ["ok bye", "ok?", "please wait", "yes but later", "good night"]))


@pytest.mark.parametrize(
    "menu",
    [
        "Choose:\n1) Bills\n2) an advisor\n3) Plans",
        "1. Bills 2. an advisor",
        "1️⃣ Bills 2️⃣ an advisor",
        "Reply 1 for bills or 2 for an advisor.",
        "Bills: press 1; an advisor, press 2.",
    ],
)
@pytest.mark.parametrize("message", ["2", "2.", "option 2", "２", "2 please"])
def test_a_number_picks_its_option(menu, message):
    assert chosen_option(message, menu) == "an advisor"


@pytest.mark.parametrize(
    ("message", "reply"),
    [
        ("2", "Is it 1 person or 2 people?"),
        ("2", "An advisor is free at 2:30."),
        ("3", "1) Bills 2) Plans"),
        ("2 adults", "1) Bills 2) Plans"),
    ],
)
def test_another_number_picks_nothing(message, reply):
    assert chosen_option(message, reply) is None
