"""Rasa servers that share only Redis locks, and PostgreSQL trackers and desk, set up as docs/desk.md says."""

import contextlib
import copy
import re
import threading
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import pytest
import redis
import requests
from rasa.core.lock_store import LockStore
from rasa.core.tracker_store import TrackerStore
from rasa.core.utils import AvailableEndpoints
from rasa.shared.utils.io import read_config_file

from rasa_ssa.desk.settings import CHANNEL
from rasa_ssa.project.processes import HOST, free_port, started
from tests.support.bots import HANDOFF, load_agent
from tests.support.databases import running_postgres, running_redis
from tests.support.desk_clients import PageUser
from tests.support.desk_servers import PATIENT, URGENT, Server, desk_bot
from tests.support.receivers import eventually

ROOT = Path(__file__).parents[3]
TEXTS = ["hello", "when do you open?", "a refund, please", URGENT]
HOURS = "We open at nine."


@pytest.fixture(scope="module")
def postgres():
    with running_postgres() as server:
        yield server


@pytest.fixture(scope="module")
def new_project(postgres, tmp_path_factory):
    """Makes a folder with the manual's two files, pointed at a new database."""
    manual = (ROOT / "docs/desk.md").read_text(encoding="utf-8").partition("## More than one server")[2]

    def make():
        folder, database = tmp_path_factory.mktemp("replica"), postgres.new_database().rpartition("/")[2]
        ours = {r"\w+\.internal": HOST, "6379": redis_port, "5432": postgres.port, "assistant": database}
        for name, text in re.findall(r"```yaml\n# (\w+\.yml)\n(.*?)```", manual, re.DOTALL):
            text = re.sub("|".join(ours), lambda match: str(ours.get(match[0], HOST)), text)
            patient = [f"  {key}: {value}\n" for key, value in PATIENT.items() if name == "credentials.yml"]
            (folder / name).write_text(text + "".join(patient))
        return folder

    with running_redis() as redis_port, pytest.MonkeyPatch.context() as patch:
        patch.setenv("DB_PASSWORD", "unchecked")
        yield make


def replica_in(folder):
    endpoints = AvailableEndpoints.read_endpoints(str(folder / "endpoints.yml"))
    trackers, locks = TrackerStore.create(endpoints.tracker_store), LockStore.create(endpoints.lock_store)
    agent = load_agent(desk_bot(), tracker_store=trackers, lock_store=locks)
    return Server(agent, read_config_file(folder / "credentials.yml")[CHANNEL])


@pytest.fixture(scope="module")
def replicas(new_project):
    folder = new_project()
    with replica_in(folder) as one, replica_in(folder) as other:
        yield one, other


@contextlib.contextmanager
def under_load(step, users):
    """Calls `step(user, number)` again and again for each user. Yields a way to wait for a few more each."""
    done, counts = threading.Event(), [0] * len(users)

    def work(index):
        while not done.is_set():
            step(users[index], counts[index])
            counts[index] += 1

    def wait_for_more(steps):
        goals = [count + steps for count in counts]
        eventually(
            lambda: any(job.done() for job in jobs) or all(map(int.__ge__, counts, goals)), seconds=180
        )

    with ThreadPoolExecutor(len(users)) as pool:
        jobs = [pool.submit(work, index) for index in range(len(users))]
        try:
            yield wait_for_more
        finally:
            done.set()
    for job in jobs:
        job.result()


@contextlib.contextmanager
def rasa_run(folder):
    """Yields the URL and the process of a replica of its own."""
    port = free_port()
    command = ["rasa", "run", "--model", str(desk_bot()), "--interface", HOST, "--port", str(port)]
    environment = {"TICKET_LOCK_LIFETIME": "5", "PYTHONPATH": str(ROOT)}  # for the bot's own rule
    with started("Rasa", command, folder, folder / "rasa.log", environment) as process:
        process.wait_until_serving(port)
        yield f"http://{HOST}:{port}", process.popen


def test_a_chat_that_alternates_gets_the_same_scores_and_one_case(replicas):
    steady, roaming = PageUser(replicas[0].url), PageUser(replicas[0].url)
    with replicas[0].staffed() as agent:
        for number, text in enumerate(TEXTS):
            roaming.url = replicas[number % 2].url
            assert roaming.say(text) == steady.say(text)
        scores = [agent.said(customer.sender, "customer", "score") for customer in (roaming, steady)]
        assert scores[0] == scores[1] and all(scores[0])
        assert agent.states(roaming.sender) == ["waiting"]


def test_an_agent_on_one_replica_reaches_a_customer_waiting_on_the_other(replicas):
    customer = PageUser(replicas[1].url)
    with replicas[0].staffed() as agent, ThreadPoolExecutor(1) as pool:
        assert customer.say("/request_human")[0] == HANDOFF
        agent.do("claim", customer.sender)
        waiting = pool.submit(customer.feed, after=customer.feed()["messages"][-1]["id"], wait=25)
        eventually(lambda: customer.sender in replicas[1].desk.changes.watched)
        agent.reply(customer.sender, "Hello from over here")
        assert [message["text"] for message in waiting.result()["messages"]] == ["Hello from over here"]


def test_a_lock_left_by_a_replica_that_died_holds_up_its_chat_only_until_it_expires(replicas):
    customer = PageUser(replicas[0].url)
    replicas[1].app.ctx.agent.lock_store.issue_ticket(customer.sender, lock_lifetime=0.3)
    assert customer.say("hello") == ["Hello!"]


def test_two_replicas_that_reach_for_a_chat_at_once_take_turns(replicas, monkeypatch):
    customer, steps = PageUser(replicas[0].url), []
    customer.say("hello")
    for replica in replicas:
        store = replica.app.ctx.agent.lock_store

        def save_late(lock, save=store.save_lock):
            steps.append("take" if lock.tickets else "leave")
            time.sleep(0.5)  # between Rasa's read and its write
            save(lock)

        monkeypatch.setattr(store, "save_lock", save_late)
    tabs = [copy.copy(customer) for _ in replicas]
    tabs[1].url = replicas[1].url
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(lambda tab: tab.send("when do you open?").status_code, tabs)) == [200, 200]
    assert steps[:4] == ["take", "leave", "take", "leave"]


def test_while_redis_is_away_the_page_is_told_to_send_again(replicas, monkeypatch):
    def refuse(*_):
        raise redis.ConnectionError

    monkeypatch.setattr(replicas[0].app.ctx.agent.lock_store.red, "execute_command", refuse)
    assert PageUser(replicas[0].url).send("hello").status_code == 503


def test_restarting_postgresql_under_load_loses_nothing_acknowledged_and_strands_nobody(replicas, postgres):
    customers, acknowledged = [PageUser(replica.url) for replica in replicas * 2], []

    def write(customer, number):
        """As the page does."""
        text, key = f"hello {number}", uuid.uuid4().hex
        status = eventually(lambda: (status := customer.send(text, key).status_code) != 503 and status)
        assert status in (200, 202)
        if status == 200:
            acknowledged.append((customer, text))
        time.sleep(0.05)

    with replicas[0].staffed() as agent:
        for customer in customers[:2]:
            customer.say("/request_human")
            agent.do("claim", customer.sender)
        with under_load(write, customers) as wait_for_more:
            wait_for_more(2)
            postgres.stop()
            postgres.start()
            wait_for_more(3)
        for customer in customers:
            texts = [text for who, text in acknowledged if who is customer]
            assert texts and [text for text in customer.texts("customer") if text in texts] == texts
        for customer in customers[:2]:
            assert customer.texts("bot") == [HANDOFF]
            agent.do("hand_back", customer.sender)
            assert customer.say("when do you open?") == [HOURS]


def test_killing_a_replica_under_load_loses_nothing_acknowledged_and_strands_nobody(new_project):
    folder, chats, cut_off = new_project(), [], []
    with replica_in(folder) as survivor, rasa_run(folder) as (url, process):

        def attempt(user, request, *arguments, **body):
            """Sends it again to the survivor if the connection fails, as a page behind a balancer would."""
            try:
                return request(*arguments, **body).status_code
            except requests.RequestException:
                cut_off.append(user)
                user.url = survivor.url
                return request(*arguments, **body).status_code

        def chat(agent, number):
            customer, key = PageUser(survivor.url), uuid.uuid4().hex
            customer.url = agent.url
            step = partial(attempt, agent, agent.attempt, sender=customer.sender)
            for text in ("hello", "/request_human", "Anyone?"):
                assert attempt(customer, customer.send, text, uuid.uuid4().hex) == 200
            assert step("claim") == step("reply", id=key, text="Yes") == 200
            assert attempt(customer, customer.send, "Good", key) == 200
            if is_back := number % 2 == 0:
                assert step("hand_back") in (200, 409)  # refused if the first attempt had worked
            chats.append((customer, is_back))

        agents = [survivor.sign_in() for _ in range(4)]
        for agent in agents:
            agent.url = url  # a cookie belongs to the host, whatever the port
        with under_load(chat, agents) as wait_for_more:
            wait_for_more(2)
            process.kill()
            wait_for_more(2)

        assert set(agents) <= set(cut_off)
        eventually(lambda: not survivor.desk.lifecycle.unmirrored())
        for customer, is_back in chats:
            customer.url = survivor.url
            assert customer.texts("customer") == ["hello", "/request_human", "Anyone?", "Good"]
            assert customer.texts("bot", "agent") == ["Hello!", HANDOFF, "Yes"]
            assert agents[0].states(customer.sender) == ["closed" if is_back else "claimed"]
            assert survivor.tracker(customer.sender).is_paused() != is_back
            assert customer.say("when do you open?") == [HOURS] * is_back
