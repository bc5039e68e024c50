"""Rasa servers that share only Redis locks, and PostgreSQL trackers and desk, set up as the manual says."""

import contextlib
import copy
import re
import threading
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from unittest.mock import Mock

import pytest
import requests
from rasa.core.channels.rest import RestInput
from rasa.core.lock_store import LockStore
from rasa.core.tracker_store import RedisTrackerStore, TrackerStore
from rasa.core.utils import AvailableEndpoints
from rasa.shared.utils.io import read_config_file

from rasa_ssa.components.desk.turns import gate, locks, missed
from rasa_ssa.desk.cases.lifecycle import Lifecycle
from rasa_ssa.desk.settings import CHANNEL
from rasa_ssa.desk.store.chats import retention
from rasa_ssa.project.processes import HOST, free_port, started
from rasa_ssa.project.tracker_stores import erase_by_endpoints
from rasa_ssa.project.yaml_files import dump
from tests.support.bots import ASK_DAY, ASK_NAME, FALLBACK, HANDOFF, load_agent
from tests.support.databases import running_postgres, running_redis, stopped
from tests.support.desk_clients import PageUser, RestUser, new_session
from tests.support.desk_servers import PATIENT, URGENT, Server, desk_bot
from tests.support.receivers import ActionServer, eventually

ROOT = Path(__file__).parents[3]
TEXTS = ["hello", "when do you open?", "a refund, please", URGENT]
HOURS = "We open at nine."
BOOKED = "Booked for Ada on Friday."


@pytest.fixture(scope="module")
def postgres():
    with running_postgres() as server:
        yield server


@pytest.fixture(scope="module")
def redis():
    with running_redis() as server:
        yield server


@pytest.fixture(scope="module")
def actions():
    with ActionServer() as server:
        yield server


@pytest.fixture(scope="module")
def new_project(postgres, redis, actions, tmp_path_factory):
    """Makes a folder with the manual's two files, pointed at a new database."""
    manual = (ROOT / "docs/desk-admin.md").read_text(encoding="utf-8").partition("## More than one server")[2]

    def make():
        folder, database = tmp_path_factory.mktemp("replica"), postgres.new_database().rpartition("/")[2]
        ours = {r"\w+\.internal": HOST, "6379": redis.port, "5432": postgres.port, "assistant": database}
        for name, text in re.findall(r"```yaml\n# (\w+\.yml)\n(.*?)```", manual, re.DOTALL):
            text = re.sub("|".join(ours), lambda match: str(ours.get(match[0], HOST)), text)
            patient = "".join(f"  {key}: {value}\n" for key, value in PATIENT.items())
            more = patient if name == "credentials.yml" else f"action_endpoint:\n  url: {actions.url}\n"
            (folder / name).write_text(text + more)
        return folder

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DB_PASSWORD", "unchecked")
        yield make


def replica_in(folder):
    endpoints = AvailableEndpoints.read_endpoints(str(folder / "endpoints.yml"))
    stores = {
        "tracker_store": TrackerStore.create(endpoints.tracker_store),
        "lock_store": LockStore.create(endpoints.lock_store),
    }
    agent = load_agent(desk_bot(), endpoints.action.url, **stores)
    server = Server(agent, read_config_file(folder / "credentials.yml")[CHANNEL], [RestInput()])
    server.endpoints = folder / "endpoints.yml"
    return server


def at_the_last_question(customer):
    assert customer.say("book") == [ASK_NAME] and customer.say("Ada")[0] == ASK_DAY
    return customer


def elsewhere(customer, replica):
    """The same customer, as a load balancer would send them to another replica."""
    other = copy.copy(customer)
    other.url = re.sub("^http://[^/]+", replica.url, customer.url)
    return other


def until_acknowledged(customer, text, key):
    return eventually(lambda: customer.send(text, key).status_code == 200)


def health(replica):
    return new_session().get(f"{replica.url}/desk/health", timeout=60).status_code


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
    tabs = [elsewhere(customer, replica) for replica in replicas]
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(lambda tab: tab.send("when do you open?").status_code, tabs)) == [200, 200]
    assert steps[:4] == ["take", "leave", "take", "leave"]


def test_while_redis_is_away_the_page_holds_its_message_but_an_agent_still_gets_theirs(replicas, redis):
    calm, claimed = PageUser(replicas[0].url), PageUser(replicas[0].url)
    with replicas[0].staffed() as agent:
        claimed.say("/request_human")
        agent.do("claim", claimed.sender)
        with stopped(redis):
            assert (calm.send("hello").status_code, health(replicas[0])) == (503, 503)
            assert claimed.send("Anyone?").status_code == 202
            assert agent.said(claimed.sender, "customer")[-1] == "Anyone?"
        eventually(lambda: replicas[0].said(claimed.sender) == ["/request_human", "Anyone?"])
        eventually(lambda: agent.said(claimed.sender, "customer", "score")[-1])


@pytest.mark.parametrize("kind", [PageUser, RestUser])
def test_postgresql_stopping_in_a_forms_last_turn_books_once(replicas, postgres, actions, kind, monkeypatch):
    monkeypatch.setattr(gate, "_PATIENCE_SECONDS", 0.1)
    monkeypatch.setattr(gate, "_CALLERS_PATIENCE_SECONDS", 0.1)
    customer = at_the_last_question(kind(replicas[0].url))
    with ThreadPoolExecutor(1) as pool, actions.hanging():
        sending = pool.submit(customer.send if kind is PageUser else customer.attempt, "Friday")
        eventually(lambda: actions.runs_for(customer.sender))
        with stopped(postgres):
            actions.open.set()
            answer = sending.result()
            assert health(replicas[0]) == 503
    assert answer.status_code == (503 if kind is PageUser else 504)
    assert kind is PageUser or answer.json()[0]["text"] == BOOKED
    assert elsewhere(customer, replicas[1]).send("thanks, see you at 7").ok
    expected = ["book", "Ada", "Friday", "thanks, see you at 7"]
    eventually(lambda: replicas[1].said(customer.sender) == expected)
    assert replicas[1].said(customer.sender, "bot")[-2:] == [BOOKED, FALLBACK]
    assert actions.runs_for(customer.sender) == 1
    with replicas[0].staffed() as agent:
        eventually(lambda: agent.said(customer.sender, "customer") == expected)
        assert agent.states(customer.sender) == []
    eventually(lambda: health(replicas[0]) == 200)


def test_after_an_idle_restart_of_postgresql_the_form_goes_on(replicas, postgres):
    customer = at_the_last_question(RestUser(replicas[0].url))
    postgres.stop()
    postgres.start()
    assert customer.say("Friday") == [BOOKED]
    assert replicas[1].said(customer.sender) == ["book", "Ada", "Friday"]


def test_with_both_databases_away_rest_acknowledges_nothing_and_the_bot_is_silent(
    replicas, postgres, monkeypatch
):
    monkeypatch.setattr(gate, "_PATIENCE_SECONDS", 0)
    claimed, booker = RestUser(replicas[0].url), at_the_last_question(RestUser(replicas[0].url))
    with replicas[0].staffed() as agent:
        claimed.say("/request_human")
        agent.do("claim", claimed.sender)
        with stopped(postgres):
            for customer in (claimed, booker):
                answer = customer.attempt("Friday")
                (notice,) = answer.json()
                assert answer.status_code == 503 and "can't answer just now" in notice["text"]
            assert booker.http.get(replicas[0].url).status_code == 200  # on the same connection
            booker.attempt("Saturday", stream=True)  # its 200 went out first, so it is kept in memory
        eventually(lambda: replicas[0].said(booker.sender)[-1] == "Saturday")
        assert (claimed.say("Friday"), booker.say("Friday")) == ([], [BOOKED])
        for customer in (claimed, booker):
            assert agent.said(customer.sender, "customer") == replicas[0].said(customer.sender)
            assert replicas[0].said(customer.sender).count("Friday") == 1


@pytest.mark.parametrize("loses_lock", [False, True], ids=["outlasts its lock", "Redis restarts"])
def test_a_message_sent_again_during_a_long_action_runs_it_once(
    replicas, actions, redis, monkeypatch, loses_lock
):
    monkeypatch.setattr(locks, "LEASE_SECONDS", 4)
    customer, key = at_the_last_question(PageUser(replicas[0].url)), uuid.uuid4().hex
    with ThreadPoolExecutor(2) as pool, actions.hanging():
        pool.submit(customer.send, "Friday", key)
        eventually(lambda: actions.runs_for(customer.sender))
        if loses_lock:
            redis.stop()
            redis.start()
        again = pool.submit(until_acknowledged, elsewhere(customer, replicas[1]), "Friday", key)
        time.sleep(5)  # the lock and the turn's lease would have run out by now
        assert not again.done()
    assert again.result() and actions.runs_for(customer.sender) == 1
    assert customer.texts()[-2:] == ["Friday", BOOKED]
    assert replicas[1].said(customer.sender) == ["book", "Ada", "Friday"]


def test_an_agent_who_takes_over_during_a_hung_action_sees_the_customers_messages(replicas, actions):
    customer, expected = at_the_last_question(PageUser(replicas[0].url)), ["book", "Ada", "Friday", "Hello?"]
    with replicas[1].staffed(supervisor=True) as agent:
        with ThreadPoolExecutor(1) as pool, actions.hanging():
            pool.submit(customer.send, "Friday")
            eventually(lambda: actions.runs_for(customer.sender))
            agent.do("take_over", customer.sender)
            assert elsewhere(customer, replicas[1]).send("Hello?").status_code == 202
            assert agent.said(customer.sender, "customer") == expected
        eventually(lambda: replicas[0].said(customer.sender) == expected)
        assert replicas[0].tracker(customer.sender).is_paused()


def test_erasing_clears_the_sql_tracker_by_endpoints_or_through_a_replica(replicas):
    first, second, other = (at_the_last_question(RestUser(replicas[0].url)) for _ in range(3))
    assert erase_by_endpoints(replicas[0].endpoints, first.sender)
    assert replicas[1].run(replicas[1].desk.erase(second.sender)).remaining == []
    assert [replicas[0].said(one.sender) for one in (first, second, other)] == [[], [], ["book", "Ada"]]


def test_trackers_that_redis_loses_come_back_without_their_actions(redis, actions, tmp_path):
    endpoints = tmp_path / "endpoints.yml"
    endpoints.write_text(f"tracker_store: {{type: redis, url: {HOST}, port: {redis.port}, key_prefix: bot}}")
    store = RedisTrackerStore(None, HOST, redis.port, key_prefix="bot")
    agent = load_agent(desk_bot(), actions.url, tracker_store=store)
    with Server(agent, {"database": str(tmp_path / "desk.db")}) as server:
        idle, active = (at_the_last_question(PageUser(server.url)) for _ in range(2))
        idle.say("Friday")
        before = [event.as_dict() for event in server.tracker(idle.sender).events]
        eventually(lambda: redis.client.keys("ssa:count:*"))
        redis.stop()
        redis.start()
        assert active.say("Friday") == [BOOKED]
        tracker = eventually(lambda: server.tracker(idle.sender))
        assert [event.as_dict() for event in tracker.events] == before
        assert actions.runs_for(idle.sender) == 1

        assert server.run(server.desk.erase(active.sender)).remaining == []
    erased = retention.erase(server.desk.database, idle.sender, partial(erase_by_endpoints, endpoints))
    assert (erased.remaining, redis.client.keys("bot:*")) == ([], [])


@pytest.mark.parametrize("kind", ["sql", "redis"])
def test_an_escalation_whose_replica_dies_in_an_outage_opens_its_case_without_another_message(
    new_project, redis, monkeypatch, kind
):
    folder = new_project()
    if kind == "redis":
        endpoints = read_config_file(folder / "endpoints.yml")
        (folder / "endpoints.yml").write_text(dump({**endpoints, "tracker_store": endpoints["lock_store"]}))
    with monkeypatch.context() as outage, replica_in(folder) as dying:
        for method in ("record", "escalate"):
            outage.setattr(Lifecycle, method, Mock(side_effect=OSError))
        calm, angry = RestUser(dying.url), RestUser(dying.url)
        assert calm.say("hello") and angry.say("hello") and angry.say(URGENT)
    with replica_in(folder) as heir, heir.staffed() as agent:
        eventually(lambda: agent.states(angry.sender) == ["follow_up"])
        eventually(lambda: not any(map(heir.tracker, missed.LISTS)))
        assert agent.said(angry.sender, "customer") == ["hello", URGENT]
        assert (agent.said(calm.sender, "customer"), agent.states(calm.sender)) == (["hello"], [])
        assert heir.desk.lifecycle.tracker_update(angry.sender).route.channel == "rest"


def test_restarting_postgresql_under_load_loses_nothing_acknowledged_and_strands_nobody(replicas, postgres):
    customers, acknowledged = [PageUser(replica.url) for replica in replicas * 2], []

    def write(customer, number):
        """As the page does."""
        text, key = f"hello {number}", uuid.uuid4().hex
        status = eventually(lambda: (status := customer.send(text, key).status_code) != 503 and status)
        assert status in (200, 202)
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
            eventually(
                lambda customer=customer, texts=texts: customer.texts("customer")[-len(texts) :] == texts
            )
            eventually(
                lambda customer=customer: replicas[0].said(customer.sender) == customer.texts("customer")
            )
        for customer in customers[:2]:
            assert customer.texts("bot") == [HANDOFF]
            agent.do("hand_back", customer.sender)
            assert customer.say("when do you open?") == [HOURS]


def test_killing_a_replica_under_load_loses_and_doubles_nothing(new_project, actions, monkeypatch):
    monkeypatch.setattr(locks, "LEASE_SECONDS", 5)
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
                assert attempt(customer, customer.send, text, uuid.uuid4().hex) in (200, 202)
            assert step("claim") == step("reply", id=key, text="Yes") == 200
            assert attempt(customer, customer.send, "Good", key) in (200, 202)
            if is_back := number % 2 == 0:
                assert step("hand_back") in (200, 409)  # refused if the first attempt had worked
            chats.append((customer, is_back))

        agents = [survivor.sign_in() for _ in range(4)]
        for agent in agents:
            agent.url = url  # a cookie belongs to the host, whatever the port
        booker, key = at_the_last_question(PageUser(url)), uuid.uuid4().hex
        with under_load(chat, agents) as wait_for_more, actions.hanging(), ThreadPoolExecutor(1) as pool:
            pool.submit(booker.send, "Friday", key)
            eventually(lambda: actions.runs_for(booker.sender))
            wait_for_more(2)
            process.kill()
            wait_for_more(2)

        # Nobody knows whether the booking was made, so it is not made again, and a person is asked.
        booker = elsewhere(booker, survivor)
        until_acknowledged(booker, "Friday", key)
        assert "can't tell whether" in booker.texts()[-1]
        assert (booker.say("thanks"), actions.runs_for(booker.sender)) == ([FALLBACK], 1)
        assert survivor.said(booker.sender) == booker.texts("customer") == ["book", "Ada", "Friday", "thanks"]
        assert [case["reason"] for case in agents[0].chat(booker.sender)["cases"]] == ["interrupted"]

        assert set(agents) <= set(cut_off)
        eventually(lambda: not survivor.desk.lifecycle.unmirrored())
        for customer, is_back in chats:
            customer.url = survivor.url
            assert customer.texts("customer") == ["hello", "/request_human", "Anyone?", "Good"]
            assert customer.texts("bot", "agent") == ["Hello!", HANDOFF, "Yes"]
            assert agents[0].states(customer.sender) == ["closed" if is_back else "claimed"]
            eventually(lambda one=customer: survivor.said(one.sender) == one.texts("customer"))
            assert survivor.said(customer.sender, "agent") == ["Yes"]
            assert survivor.tracker(customer.sender).is_paused() != is_back
            assert customer.say("when do you open?") == [HOURS] * is_back
