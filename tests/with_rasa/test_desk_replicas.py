"""Two Rasa servers that share only Redis locks, and PostgreSQL trackers and desk."""

import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests
from rasa.core.lock_store import RedisLockStore
from rasa.core.tracker_store import SQLTrackerStore

from tests.support.bots import HANDOFF, load_agent
from tests.support.databases import running_postgres, running_redis
from tests.support.desk_clients import PageUser
from tests.support.desk_servers import URGENT, Server, desk_bot
from tests.support.receivers import eventually

TEXTS = ["hello", "when do you open?", "a refund, please", URGENT]


@pytest.fixture(scope="module")
def postgres():
    with running_postgres() as server:
        yield server


@pytest.fixture(scope="module")
def replicas(postgres):
    url = postgres.new_database()
    with running_redis() as port:

        def replica():
            stores = {
                "tracker_store": SQLTrackerStore(host=url),
                "lock_store": RedisLockStore("127.0.0.1", port),
            }
            return Server(load_agent(desk_bot(), **stores), {"database": url})

        with replica() as one, replica() as other:
            yield one, other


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


def test_restarting_postgresql_under_load_loses_nothing_acknowledged_and_strands_nobody(replicas, postgres):
    customers, acknowledged, done = [PageUser(replica.url) for replica in replicas * 2], [], []

    def chatter(customer):
        while not done:
            text = f"hello {uuid.uuid4().hex}"
            if customer.send(text).status_code == 200:
                acknowledged.append((customer, text))

    with replicas[0].staffed() as agent:
        for customer in customers[:2]:
            customer.say("/request_human")
            agent.do("claim", customer.sender)
        with ThreadPoolExecutor(4) as pool:
            running = [pool.submit(chatter, customer) for customer in customers]
            try:
                eventually(lambda: len(acknowledged) > 8)
                postgres.stop()
                postgres.start()
                before = len(acknowledged)
                eventually(lambda: len(acknowledged) > before + 8)
            finally:
                done.append(True)
        assert not any(job.exception() for job in running)
        for customer in customers:
            stored = eventually(customer.texts, ignoring=requests.HTTPError)
            assert all(stored.count(text) == 1 for who, text in acknowledged if who is customer)
        for customer in customers[:2]:
            assert customer.texts("bot") == [HANDOFF]
            agent.do("hand_back", customer.sender)
            assert customer.say("when do you open?") == ["We open at nine."]


def test_when_a_replica_stops_the_other_carries_on_its_chats(replicas):
    customer = PageUser(replicas[1].url)
    with replicas[0].staffed() as agent:
        customer.say("/request_human")
        replicas[1].__exit__()
        customer.url = replicas[0].url
        agent.do("claim", customer.sender)
        assert customer.say("hello") == []
        agent.do("hand_back", customer.sender)
        assert customer.say("hello") == ["Hello!"]
