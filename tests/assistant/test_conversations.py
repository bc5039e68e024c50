"""Whole conversations with the reference assistant, trained as it stands, and its real action server."""

import socket
from datetime import date, timedelta

import pytest
import rasa

from rasa_ssa import Guide
from rasa_ssa.project.processes import HOST, free_port, started
from rasa_ssa.project.reference import reference_files, write_files
from tests.support.bots import Chat, load_agent, working_in

CONFIRM = "Shall I note it?"


def tomorrow():
    day = date.today() + timedelta(1)
    return f"{day:%A} {day.day} {day:%B}"


@pytest.fixture(scope="module")
def agent(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("assistant"), free_port()
    write_files(folder, reference_files())
    arguments = ["rasa_sdk", "--actions", "actions", "--port", str(port)]
    with started("The action server", arguments, folder, folder / "actions.log") as server:
        Guide.build([folder / "reviews.csv"], folder / "guide.db")
        with working_in(folder):
            archive = folder / rasa.train("domain.yml", "config.yml", "data").model
        server.wait_until_serving(port)
        yield load_agent(archive, f"http://{HOST}:{port}/webhook")


@pytest.fixture
def say(agent):
    chat = Chat(agent)
    return lambda *texts: [" ".join(chat.say(text)) for text in texts][-1]


def test_a_booking_is_asked_for_in_steps_and_noted_only_once_it_is_confirmed(say):
    assert say("I'd like to book a table") == "Which restaurant?"
    assert say("safron door") == "For how many people?"
    assert say("2 adults and 3 kids") == "For which day?"
    assert say("tomorrow") == "At what time?"
    assert say("purple") == 'I need a time, such as "7.30pm". At what time?'
    assert say("for 7.30") == f"A table for 5 at Saffron Door on {tomorrow()} at 19:30. {CONFIRM}"
    assert say("yes please").startswith(f"Noted: Saffron Door, {tomorrow()} at 19:30, a table for 5.")
    assert say("book a table") == "Which restaurant?"


def test_a_noted_booking_is_changed_or_cancelled_only_after_a_yes(say):
    assert "no booking" in say("cancel my booking")
    say("hi! table for 4 at Saffron Door tomorrow at 7", "yes")
    assert say("thanks! oh, make it 8pm").startswith("Shall I change your booking")
    assert say("never mind") == f"Your booking stands: Saffron Door, {tomorrow()} at 19:00, a table for 4."
    assert say("one of us has dropped out", "yes").startswith("Noted")
    assert say("what did I book?") == f"Your booking: Saffron Door, {tomorrow()} at 19:00, a table for 3."
    assert say("sorry, we can't make it").startswith("Shall I cancel your table for 3")
    assert say("no, keep it").startswith("Your booking stands")
    assert say("/cancel", "/affirm").startswith("Cancelled: Saffron Door")
    assert "no booking" in say("/check_booking")


def test_a_yes_that_asks_for_another_table_notes_the_first(say):
    say("book Saffron Door for 4 tomorrow at 7")
    assert say("yes, and also book Koji Counter").startswith("Noted: Saffron Door")
    assert say("2 in 3 days at 8", "no thanks") == "All right, I've dropped that."
    assert say("/check_booking").count("Your booking") == 1


def test_the_same_again_is_a_second_booking(say):
    say("book Saffron Door for 4 tomorrow at 7", "yes", "and the same again the week after", "yes")
    assert say("/check_booking").count("Your booking: Saffron Door") == 2


@pytest.mark.parametrize("wish", ["somewhere quiet", "安静一点的"])
def test_a_wish_in_place_of_a_name_gets_a_list_to_book_from(say, wish):
    assert "1. " in say("/book_table", wish)
    assert say("the first one") in ("For how many people?", "请问几位？")


def test_a_yes_takes_the_one_place_that_was_found(say):
    assert "Saffron Door" in say("/book_table", "the indian one")
    assert say("yes, that's the one") == "For how many people?"


def test_a_report_of_illness_is_not_taken_for_a_question(say):
    assert "emergency services" in say("I think the prawns made me ill")
    assert "Saffron Door" in say("has anyone got food poisoning at Saffron Door?")


def test_of_two_bookings_the_one_that_is_named_is_cancelled(say):
    say(
        "book Saffron Door for 4 tomorrow at 7",
        "yes",
        "and book Koji Counter for 2 in 3 days, same time",
        "ok",
    )
    assert say("cancel the Saffron Door one", "yes").startswith("Cancelled: Saffron Door")
    reply = say("/check_booking")
    assert "Kōji Counter" in reply and "19:00" in reply and "Saffron" not in reply


@pytest.mark.parametrize(
    ("correction", "expected"),
    [
        (["actually make it 5 people"], "for 5 at Saffron Door"),
        (["yes, but at 8pm"], "at 20:00"),
        (["no", "how about 6.15?"], "at 18:15"),
        (["can we go to Koji Counter instead"], "for 4 at Kōji Counter"),
        (["make it 8", "people"], "for 8 at"),
        (["make it 8", "8 o'clock"], "at 20:00"),
        (["ok, make it a bit later", "8"], "at 20:00"),
        (["half an hour earlier"], "at 18:30"),
        (["not 7, 6"], "at 18:00"),
        (["we had lunch there last week"], "at 19:00"),
        (["we'll come from a late lunch"], "at 19:00"),
        (["my sister can't do tomorrow", "in 3 days"], "I've changed that"),
        (["make it lunch instead", "1"], "at 13:00"),
        (["not saffron door, koji counter"], "at Kōji Counter"),
        (["/deny", "the restaurant", "lantern", "the garden one"], "at Lantern Garden"),
        (["my sister is coming too. is it noisy?"], "for 5 at"),
        (["my wife is vegan"], 'restaurant: "my wife is vegan" A table for 4'),
        (["can you book Pizza Hut"], "only book a place in my guide"),
        (["can I cancel later?"], "no deposit"),
        (["bye"], "haven't noted"),
        (["is it noisy?", "thanks"], "You're welcome"),
        (["yes but is it halal?"], "Saffron Door"),
        (["7 is too early", "8"], "for 4 at Saffron Door"),
        (["I got food poisoning there last night"], "very sorry"),
        (["the week after"], "I've changed that"),
        (["make it 8", "hmm"], "for 4 at"),
        (["I see"], "at 19:00"),
        (["/request_human"], "for 4 at"),
    ],
)
def test_any_part_can_be_corrected_and_is_then_confirmed_again(say, correction, expected):
    assert say("book a table for 4 at Saffron Door tomorrow at 7").endswith(CONFIRM)
    reply = say(*correction)
    assert expected in reply and reply.endswith(CONFIRM) and "Noted" not in reply
    assert say("ok").startswith("Noted")


@pytest.mark.parametrize(
    ("answers", "hint", "question"),
    [
        (["Zzyzx Grill"], "a place in my guide", "Which restaurant?"),
        (["Pizza Hut"], "a place in my guide", "Which restaurant?"),
        (["Lantern"], "more than one place", "Which restaurant?"),
        (["Saffron Door", "45"], "1 to 20 people", "For how many people?"),
        (["Saffron Door", "2", "last Friday"], "already passed", "For which day?"),
        (["Saffron Door", "2", "31 February"], "in the calendar", "For which day?"),
        (["Saffron Door", "2", "sometime soon"], "in the next 180 days", "For which day?"),
        (["Saffron Door", "2", "tomorrow", "3am"], "from 07:00", "At what time?"),
        (["Saffron Door", "2", "tomorrow", "evening"], "I need a time", "At what time?"),
    ],
)
def test_what_cannot_be_booked_is_asked_for_again(say, answers, hint, question):
    reply = say("/book_table", *answers)
    assert hint in reply and reply.endswith(question)


def test_a_question_in_mid_booking_is_about_the_place_being_booked_and_fills_nothing(say):
    say("how is the food at Lantern House?", "book a table at Saffron Door for two")
    for question in (
        "is it expensive?",
        "is it noisy on Friday at 8?",
        "and the service?",
        "can I bring my dog on Friday?",
    ):
        reply = say(question)
        assert "Saffron Door" in reply and "Lantern" not in reply and reply.endswith("For which day?")
    assert "Lantern Garden" in say("how is the food at Lantern Garden?")
    assert "at Saffron Door" in say("tomorrow at 7")


def test_there_is_the_place_just_discussed_and_a_booking_can_be_dropped(say):
    assert say("tell me about Nonna Lucia", "book a table there") == "For how many people?"
    assert "Nonna Lúcia" in say("3, tomorrow at noon")
    assert say("never mind") == "All right, I've dropped that."
    assert say("book a table") == "Which restaurant?"


@pytest.mark.parametrize("text", ["ok", "I see", "okay got it", "no thanks"])
def test_an_acknowledgement_is_understood_and_keeps_the_restaurant(say, text):
    assert "anything else" in say("how is the food at Saffron Door?", text)
    assert "Saffron Door" in say("and the service?")


def test_with_the_action_server_down_it_apologises_and_loses_nothing(agent, say, monkeypatch):
    say("book a table for 4 at Saffron Door tomorrow at 7")
    with socket.socket() as deaf, monkeypatch.context() as patch:
        deaf.bind((HOST, 0))  # ours, and not listening
        patch.setattr(
            agent.processor.action_endpoint, "url", f"http://{HOST}:{deaf.getsockname()[1]}/webhook"
        )
        texts = ("book a table", "how is the food at Saffron Door?", "cancel my booking")
        replies = [Chat(agent).say(text) for text in texts]
        replies.append([say("yes")])
    assert all(len(reply) == 1 and reply[0].startswith("Sorry, something is down") for reply in replies)
    assert say("yes").startswith("Noted: Saffron Door")


def test_a_chinese_customer_is_served_in_chinese_and_told_that_reviews_are_in_english(say):
    assert say("你好").startswith("您好")
    reply = say("Saffron Door 的菜怎么样？")
    assert reply.startswith("评价都是英文的") and "Saffron Door" in reply
    assert say("我想订个位子") == "请问订哪家餐厅？"
    assert say("The Copper Heron") == "请问几位？"
    assert say("两个大人一个小孩，明晚七点半").endswith("19:30，3 位。确认预订吗？")
    assert say("改成四位").endswith("4 位。确认预订吗？")
    assert say("好的").startswith("已记下：The Copper Heron")
    assert "service at The Copper Heron" in say("服务怎么样？")
    assert say("能晚一点吗", "八点").endswith("20:00，4 位。确认修改吗？")
    assert say("确认", "去不了了", "是的").startswith("已取消：The Copper Heron")
    assert "人工客服" in say("转人工")
    assert say("hello").startswith("Hello!")
