"""The real `rasa-ssa demo`, from an empty folder. All share one server, which the last tests restart."""

import os
import signal
import socket
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
import requests
from click.testing import CliRunner

from rasa_ssa.cli import main
from rasa_ssa.common.errors import SsaError
from rasa_ssa.desk.export import read_desk
from rasa_ssa.desk.store.access.accounts import Accounts
from rasa_ssa.desk.store.database import opened
from rasa_ssa.project.processes import HOST, free_port
from tests.support.bots import working_in
from tests.support.demo import RunningDemo
from tests.support.desk_clients import DeskUser, PageUser, RestUser, new_session
from tests.support.receivers import eventually

AGENT = "Demo agent"
SOURING = [
    "That is not what I asked.",
    "Wrong again. This is so annoying, you never understand anything.",
    "You useless piece of junk, this is the worst service I have ever had!",
]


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


def test_a_browser_gets_the_demo_and_the_commands_find_its_desk(demo):
    http = new_session()
    assert http.get(demo.url, headers={"Accept": "text/html"}).url == f"{demo.url}/demo/"
    assert DeskUser(demo.url, demo.sign_in_link.partition("#link=")[2]).name == AGENT
    (demo.folder / "credentials.yml").write_text("rasa_ssa.components.DeskChannel:\n  database: desk.db\n")
    with working_in(demo.folder):
        run = partial(CliRunner().invoke, main, catch_exceptions=False)
        run(["desk", "add-agent", "Maya", "--password-stdin"], input="a long password\n")
        assert run(["desk", "link", "Maya"]).output.startswith(f"{demo.url}/desk/login#link=")
    assert http.post(f"{demo.url}/desk/session", json={"name": "Maya", "password": "a long password"}).ok
    assert not (demo.folder / "desk.db").exists()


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
