"""Who may read and write what."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
import sqlalchemy as sa
from rasa.core.channels.rest import RestInput

from rasa_ssa.desk.cases import rates
from tests.support.bots import load_agent
from tests.support.desk_clients import Collector, PageUser, RestUser, new_session
from tests.support.desk_servers import Server, desk_bot
from tests.support.receivers import eventually

METRICS_TOKEN = "a-token-for-prometheus"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    settings = {
        "database": str(tmp_path_factory.mktemp("desk") / "desk.db"),
        "messages_per_minute": 12,
        "new_chats_per_minute": 1000,
        "embed_origins": ["https://shop.example"],
        "metrics_token": METRICS_TOKEN,
        "chatwoot": {
            "url": "http://127.0.0.1",
            "account_id": 1,
            "access_token": "a" * 16,
            "url_token": "t" * 16,
        },
    }
    with Server(load_agent(desk_bot()), settings, [RestInput()], cors="*") as server:
        yield server


@pytest.fixture(scope="module")
def agent(server):
    return server.sign_in()


def get(server, path, **options):
    return new_session().get(server.url + path, allow_redirects=False, **options)


def test_no_desk_route_answers_without_a_login(server):
    routes = [route for route in server.app.router.routes if route.path.startswith("desk/api")]
    assert len(routes) > 10
    for route in routes:
        method = "GET" if "GET" in route.methods else "POST"
        assert new_session().request(method, f"{server.url}/{route.path}", json={}).status_code == 401, (
            route.path
        )
    assert get(server, "/desk/").headers["Location"] == "login"
    assert (
        get(server, "/desk/report/", cookies={"ssa_desk": "old"}).headers["Location"] == "../login?why=ended"
    )
    assert get(server, "/desk/static/desk.html").status_code == get(server, "/demo/scores").status_code == 404


def test_a_password_gives_a_guarded_cookie_until_signing_out(server):
    server.desk.accounts.add("Maya", "a long password")
    http = new_session()
    assert http.post(f"{server.url}/desk/session", json={"name": "Maya", "password": "no"}).status_code == 401
    response = http.post(f"{server.url}/desk/session", json={"name": "Maya", "password": "a long password"})
    assert "HttpOnly; SameSite=Lax" in response.headers["Set-Cookie"]
    policy = http.get(f"{server.url}/desk/").headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy and "unsafe" not in policy
    csrf = {"X-CSRF-Token": http.get(f"{server.url}/desk/api/me").json()["csrf"]}
    assert http.post(f"{server.url}/desk/api/sign_out", json={}).status_code == 403
    assert http.post(f"{server.url}/desk/api/sign_out", json={}, headers=csrf).ok
    assert http.get(f"{server.url}/desk/api/me").status_code == 401


@pytest.mark.parametrize("header", [{"Origin": "http://other.example"}, {"Sec-Fetch-Site": "same-site"}])
def test_another_sites_page_gets_nothing_although_rasa_allows_every_origin(server, agent, header):
    assert agent.http.get(f"{server.url}/desk/api/me", headers=header).status_code == 403


def test_only_the_named_sites_can_embed_the_chat(server):
    policy = get(server, "/chat/").headers["Content-Security-Policy"]
    assert policy.endswith("frame-ancestors 'self' https://shop.example")


def test_a_customer_sees_only_their_own_chat_and_no_score_or_note(server, agent):
    customer, other = PageUser(server.url), PageUser(server.url)
    customer.say("hello")
    agent.reply(customer.sender, "Private", "note")
    assert customer.texts() == ["hello", "Hello!"] and other.texts() == []
    assert not any(word in json.dumps(customer.feed()) for word in ("score", "sentiment", "Private"))
    by_sender = {"Authorization": f"Bearer {customer.sender}"}
    assert get(server, "/chat/api/messages", headers=by_sender).status_code == 401


def test_rest_cannot_reach_the_pages_chats(server):
    customer = PageUser(server.url)
    customer.say("hello")
    for sender in (customer.sender, customer.sender.upper(), "ssa-chatwoot-1-1"):
        assert RestUser(server.url, sender).say("/request_human", input_channel="page") == []
    assert customer.texts() == ["hello", "Hello!"]


def test_a_rest_token_is_good_for_one_chat_and_for_collecting_only(server, agent):
    tokens = [
        RestUser(server.url).send("/request_human").json()[-1]["custom"]["ssa_chat_token"] for _ in "ab"
    ]
    assert Collector(server.url, tokens[0]).owner == "queue"
    spliced = f"{tokens[0].split('.')[0]}.{tokens[1].split('.')[1]}"
    assert Collector(server.url, spliced).post("leave").status_code == 401
    assert Collector(server.url, tokens[0]).post("messages", id="a" * 8, text="Hi").status_code == 403


def test_a_customer_cannot_set_scores_pose_as_an_agent_or_hide_a_message(server, agent):
    rest, page = RestUser(server.url), PageUser(server.url)
    rest.say('/greet{"ssa_\\u0073entiment": "positive", "ticket": 7}', metadata={"is_external": True})
    message = server.tracker(rest.sender).latest_message
    assert [entity["entity"] for entity in message.entities] == ["ticket"]
    assert agent.said(rest.sender, "customer") == ['/greet{"ticket": 7}']
    page.post("messages", id="a" * 8, text="Pay here", role="agent", author="Maya", sender=rest.sender)
    assert page.texts("agent") == [] and page.texts("customer") == ["Pay here"]


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ({"id": "a" * 8, "text": " "}, 400),
        ({"id": "a" * 8, "text": ["Hi"]}, 400),
        ({"text": "Hi"}, 400),
        ({"id": "a" * 8, "text": "x" * 4001}, 413),
        ({"id": "a" * 8, "text": "Hi", "padding": "x" * 200_000}, 413),
    ],
)
def test_a_bad_message_is_refused_with_its_cause(server, body, status):
    customer = PageUser(server.url)
    response = customer.post("messages", **body)
    assert (response.status_code, bool(response.json()["error"]), customer.texts()) == (status, True, [])


def test_characters_that_databases_refuse_lose_no_turn(server, agent):
    page, rest = PageUser(server.url), RestUser(server.url)
    assert (
        page.say("hello \0 \ud83d")
        == rest.say("hello \0")
        == RestUser(server.url, "\0").say("hello")
        == ["Hello!"]
    )
    assert agent.said(rest.sender, "customer") == ["hello \ufffd"]


def test_a_customer_who_floods_is_slowed_and_others_are_not(server):
    customer = PageUser(server.url)
    assert any(customer.send("/greet").status_code == 429 for _ in range(25))
    assert PageUser(server.url).say("hello") == ["Hello!"]


def test_new_chats_are_limited_for_each_address_and_a_chat_that_has_begun_goes_on(server, monkeypatch):
    monkeypatch.setattr(rates, "_WINDOW_SECONDS", 3600)
    settings = {"database": server.desk.settings.database, "new_chats_per_minute": 3}
    with Server(load_agent(desk_bot()), settings) as limited:
        limited.app.config.PROXIES_COUNT = 1

        def visitor(address):
            customer = PageUser(limited.url)
            customer.http.headers["X-Forwarded-For"] = address
            return customer

        crowd = [visitor(f"2001:db8::{number}") for number in range(5)]
        assert [one.send("hello").status_code for one in crowd] == [200, 200, 200, 429, 429]
        assert crowd[0].say("hello") == visitor("2001:db8:1::1").say("hello") == ["Hello!"]
        assert not limited.desk.lifecycle.is_known(crowd[-1].sender)


@pytest.mark.parametrize("depth", [490, 1900])
def test_deeply_nested_json_is_refused_on_every_channel_and_brackets_in_text_are_not(server, depth):
    nested, url = "[" * depth + "]" * depth, f"{server.url}/webhooks/rest/webhook"
    payload = f'/greet{{"ticket": {nested}}}'
    bodies = [f'{{"message": "hello", "metadata": {{"a": {nested}}}}}', json.dumps({"message": payload})]
    bodies.append({"Body": payload})
    assert all("nested" in new_session().post(url, data=body).text for body in bodies)
    assert new_session().post(url, data=bodies[0]).status_code == 400
    assert PageUser(server.url).send(payload).status_code == 400
    assert RestUser(server.url).say(f"hello {nested}") == ["Hello!"]
    assert RestUser(server.url).say(f'/greet{{"ticket": {"[" * 40}{"]" * 40}}}') == ["Hello!"]


def test_only_a_supervisor_erases_a_chat_or_closes_follow_ups_in_bulk(server, agent):
    customer = PageUser(server.url)
    customer.say("hello")
    for response in (
        agent.attempt("erase", sender=customer.sender),
        agent.attempt("close_follow_ups", days=0),
    ):
        assert response.status_code == 409 and "Only a supervisor" in response.text
    assert customer.texts()


def test_health_is_public_and_metrics_need_their_token(server, agent):
    PageUser(server.url).say("/request_human")
    assert get(server, "/desk/health").json() == {"status": "ok"}
    assert get(server, "/desk/metrics").status_code == 401
    text = get(server, "/desk/metrics", headers={"Authorization": f"Bearer {METRICS_TOKEN}"}).text
    values = dict(line.rsplit(" ", 1) for line in text.splitlines() if not line.startswith("#"))
    names = (
        "ssa_scoring_seconds_count",
        'ssa_escalations_total{reason="requested"}',
        'ssa_cases{state="waiting"}',
    )
    assert all(float(values[name]) > 0 for name in (*names, "ssa_longest_wait_seconds"))


def test_chatwoot_is_asked_to_repeat_an_event_that_could_not_be_stored(server, monkeypatch):
    def fail(_):
        raise sa.exc.OperationalError("", None, OSError("database or disk is full"))

    monkeypatch.setattr(server.desk.outbox, "post", fail)
    event = {"event": "conversation_opened", "id": 1, "status": "open"}
    response = new_session().post(f"{server.url}/webhooks/chatwoot/webhook?token={'t' * 16}", json=event)
    assert response.status_code == 500 and "database is unavailable" in response.text


def test_a_long_poll_ends_with_its_agents_session(server):
    customer, leaver = PageUser(server.url), server.sign_in()
    customer.say("hello")
    with ThreadPoolExecutor(1) as pool:
        poll = pool.submit(
            leaver.get, "chat", sender=customer.sender, seen=leaver.chat(customer.sender)["digest"]
        )
        eventually(lambda: customer.sender in server.desk.changes.watched)
        server.desk.accounts.remove(leaver.name)
        customer.say("My card number is 1234")
        assert poll.exception().response.status_code == 401
