"""The real `rasa-ssa demo`, from an empty folder. All share one server, which the last tests restart."""

import os
import re
import signal
import socket
import time
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests
from playwright.sync_api import expect

from rasa_ssa.common.errors import SsaError
from rasa_ssa.desk.export import read_desk
from rasa_ssa.desk.store.accounts import Accounts
from rasa_ssa.desk.store.database import opened
from rasa_ssa.project.processes import HOST, free_port
from tests.support.demo import RunningDemo, chromium
from tests.support.desk_clients import DeskUser, PageUser, RestUser, new_session
from tests.support.receivers import eventually

AGENT = "Demo agent"
SOURING = [
    "That is not what I asked.",
    "Wrong again. This is so annoying, you never understand anything.",
    "You useless piece of junk, this is the worst service I have ever had!",
]
MARKUP = '<img src=x onerror="document.title=1"> 你们的服务太差了'
# A toast is gone after a few seconds.
REMEMBER_FIRST_CHILD = """node => new MutationObserver(
    ([change]) => node.dataset.first ??= change.addedNodes[0].textContent).observe(node, {childList: true})"""

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    demo = RunningDemo(tmp_path_factory.mktemp("demo"))
    try:
        demo.start("--rest")
        yield demo
    finally:
        demo.stop()


def sign_in(demo):
    with opened(demo.folder / ".demo/desk.db") as database:
        return DeskUser(demo.url, Accounts(database).issue_link(AGENT))


def stored(demo, customer, turns):
    """The customer's dialogue, once the desk has that many of their turns."""

    def find():
        dialogues = read_desk(demo.folder / ".demo/desk.db")
        theirs = (one for one in dialogues if one.id.startswith(customer.sender))
        return next((one for one in theirs if len(one.customer_turns) == turns), None)

    return eventually(find)


def escalations(dialogue):
    return sum("escalated" in turn.tags for turn in dialogue.turns)


def test_over_rest_a_calm_chat_is_left_alone_and_the_guide_follows_it(demo):
    customer = RestUser(demo.url)
    assert "Hello!" in customer.say("hello")[0]
    food, service = (
        " ".join(customer.say(text)) for text in ("how is the food at Saffron Door?", "and the service?")
    )
    assert "Saffron Door" in food and "food" in food.lower() and "/5" in food
    assert "Saffron Door" in service and "service" in service.lower() and "/5" in service
    assert customer.say("thank you!") == ["You're welcome!"]
    assert escalations(stored(demo, customer, 4)) == 0


def test_over_rest_a_souring_chat_escalates_once(demo):
    customer, texts = RestUser(demo.url), ["how is the food at Saffron Door?", *SOURING, SOURING[-1]]
    replies = [reply for text in texts for reply in customer.say(text)]
    assert sum("flagged this chat" in reply for reply in replies) == 1
    assert escalations(stored(demo, customer, len(texts))) == 1


@pytest.mark.parametrize("text", ["", "🙂🙂", "the food was " * 7700, "x" * 100_000], ids=len)
def test_over_rest_an_empty_or_huge_message_is_answered(demo, text):
    customer = RestUser(demo.url)
    assert customer.say(text)
    assert "Hello!" in customer.say("/greet")[0]


def open_page(browser, url, problems):
    page = browser.new_context(viewport={"width": 1280, "height": 800}).new_page()
    page.set_default_timeout(60_000)
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.on("console", lambda line: "Content Security Policy" in line.text and problems.append(line.text))
    page.goto(url)
    return page


def write(page, text):
    box = page.get_by_role("textbox")
    box.fill(text)
    box.press("Enter")
    expect(page.locator(".bubble").filter(has_text=text).last).to_be_visible()
    expect(page.locator(".unsent")).to_have_count(0)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_in_the_browser_a_chat_sours_reaches_an_agent_twice_and_is_rated(demo):
    problems = []
    with chromium() as browser:
        agent = open_page(browser, demo.sign_in_link, problems)
        expect(agent.get_by_text("Nobody is waiting.")).to_be_visible()
        agent.locator("#toasts").evaluate(REMEMBER_FIRST_CHILD)
        customer = open_page(browser, demo.url, problems)
        chat, transcript = customer.get_by_role("log"), agent.get_by_label("Transcript")
        write(customer, "hello")
        chat.get_by_role("button", name="What can I ask?").click()
        expect(chat.locator(".bubble").last).to_contain_text("which place has the best food?")
        for text in SOURING:
            write(customer, text)
        expect(customer.get_by_text("Waiting for a person…")).to_be_visible()
        expect(customer.locator("#scores")).to_contain_text("Escalated.")

        expect(agent.locator("#toasts")).to_have_attribute("data-first", re.compile("Waiting"))
        agent.keyboard.press("j")
        expect(transcript.locator(".negative").last).to_contain_text(SOURING[-1])
        expect(agent.get_by_role("img", name="Satisfaction by turn")).to_be_visible()
        expect(agent.locator(".weighty").first).to_contain_text("After the bot")
        agent.keyboard.press("c")
        write(agent, "Sorry! What went wrong?")
        expect(chat.locator(".agent")).to_contain_text(AGENT)
        expect(transcript.get_by_text("Delivered")).to_be_visible()
        write(customer, MARKUP)
        expect(transcript.get_by_text(MARKUP)).to_be_visible()
        press(agent, "Private note")
        write(agent, "A regular. Be kind.")
        transcript.get_by_label("Correct the sentiment").first.select_option("positive")
        agent.get_by_label("False alarm").check()
        press(agent, "Hand back")
        expect(chat.locator("li").last).to_have_text("已为您转回智能助手。")  # in their latest language

        history = chat.locator("li").all_inner_texts()
        customer.reload()
        expect(chat.locator("li")).to_have_text(history, use_inner_text=True)
        expect(chat).not_to_contain_text("A regular")

        write(customer, "I want to talk to a real person")
        agent.locator(".row").filter(has_text="real person").filter(has_text="#").first.click()
        press(agent, "Claim")
        press(agent, "Resolve")
        press(customer, "4 out of 5")
        expect(customer.get_by_text("Thank you for your rating.")).to_be_visible()
        expect(agent.get_by_label("Insights")).to_contain_text("4 out of 5")
        assert agent.locator("#transcript img").count() == chat.locator("img").count() == 0
        press(agent, "Sign out")
        expect(agent.get_by_label("Password")).to_be_visible()
        agent.goto(demo.sign_in_link)
        expect(agent.get_by_role("alert")).to_contain_text("has been used")

    assert problems == []
    (dialogue,) = (one for one in read_desk(demo.folder / ".demo/desk.db") if one.satisfaction)
    assert (dialogue.satisfaction, dialogue.turns[0].sentiment, escalations(dialogue)) == (
        "satisfied",
        "positive",
        2,
    )
    assert sum("false_alarm" in turn.tags for turn in dialogue.turns) == 1


def test_kill_9_in_mid_handoff_loses_and_repeats_nothing_and_a_restart_does_not_retrain(demo):
    agent, talking, waiting = sign_in(demo), PageUser(demo.url), PageUser(demo.url)
    talking.say("/book_table")
    for customer in (talking, waiting):
        customer.say("/request_human")
    agent.do("claim", talking.sender)
    senders = {
        "customer": talking.send,
        "agent": lambda text, key: agent.attempt("reply", sender=talking.sender, id=key, text=text),
    }
    sent = {role: [] for role in senders}

    def write_until_cut_off(role):
        with pytest.raises(requests.RequestException):
            while True:
                sent[role].append(uuid.uuid4().hex)
                while senders[role](sent[role][-1], sent[role][-1]).status_code == 429:
                    time.sleep(0.1)
                time.sleep(0.01)

    with ThreadPoolExecutor(2) as pool:
        writers = [pool.submit(write_until_cut_off, role) for role in senders]
        try:
            eventually(lambda: min(map(len, sent.values())) > 5)
        finally:
            demo.kill()
    assert not any(writer.exception() for writer in writers)

    eventually(lambda: free_port(demo.port), ignoring=SsaError)  # a killed process takes a moment to go
    demo.start()
    agent.get("queue")  # as their page would, or their claim lapses
    assert "Training" not in demo.output and "Building" not in demo.output
    for role, texts in sent.items():
        assert talking.texts(role)[-len(texts) :][-1] in texts[-2:]  # the last was never acknowledged
        for text in texts[-2:]:  # a page sends again whatever it is unsure of
            assert senders[role](text, text).status_code == 200
        assert [text for text in talking.texts(role) if not text.startswith("/")] == texts
    assert (agent.states(talking.sender), agent.states(waiting.sender)) == (["claimed"], ["waiting"])
    assert talking.say("hello") == []
    agent.do("hand_back", talking.sender)
    eventually(lambda: talking.texts()[-1] == "Which restaurant?")
    assert new_session().post(f"{demo.url}/webhooks/rest/webhook", json={}).status_code == 404


def test_ctrl_c_leaves_nothing_running(demo):
    servers = demo.servers()
    assert len(servers) == 2
    assert demo.stop(signal.SIGINT) == 0
    for pid in servers:
        with pytest.raises(ProcessLookupError):
            os.kill(pid, 0)
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection((HOST, demo.port))
