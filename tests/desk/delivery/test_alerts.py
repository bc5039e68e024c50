"""Webhooks and Slack, through the outbox, against loopback receivers."""

import asyncio
import contextlib
import json
import random
import socket
import threading

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer
from click.testing import CliRunner
from standardwebhooks import Webhook

from rasa_ssa.cli import main
from rasa_ssa.desk import service
from rasa_ssa.desk.delivery import alerts
from rasa_ssa.desk.delivery.channels import Route
from rasa_ssa.desk.delivery.courier import Courier, is_temporary
from rasa_ssa.desk.delivery.outbox import Outbox
from rasa_ssa.desk.store.chats import retention
from rasa_ssa.desk.store.chats.transcripts import Entry, Line
from rasa_ssa.desk.store.pages import search
from rasa_ssa.dialogues import ids
from tests.support.receivers import WEBHOOK_SECRET, Receiver, eventually


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(service, "_TICK_SECONDS", 0.02)
    monkeypatch.setattr(random, "uniform", lambda *_: 0.02)


@pytest.fixture
def receiver():
    with Receiver() as receiver:
        yield receiver


@contextlib.contextmanager
def running(store):
    done = threading.Event()

    async def serve():
        desk = service.Desk(store.settings)
        desk.start()
        await asyncio.to_thread(done.wait)
        await desk.stop()
        await desk.close()

    thread = threading.Thread(target=asyncio.run, args=[serve()])
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def webhook(url):
    return [{"url": url, "secret": WEBHOOK_SECRET}]


def backlog(store):
    return [tuple(row)[1:] for row in Outbox(store.database).backlog()]


def test_two_replicas_deliver_each_signed_event_once_and_in_order(open_store, address, receiver):
    store = open_store(address, webhooks=webhook(receiver.url), public_url="https://bot.example/")
    maya = store.agent("Maya")
    store.escalate("ada", "太差了")
    store.casework.claim("ada", maya)
    store.casework.resolve("ada", maya)
    with running(store), running(store):
        eventually(lambda: not backlog(store))
    events = [Webhook(WEBHOOK_SECRET).verify(call.body, call.headers) for call in receiver.calls]
    assert [event["type"] for event in events] == ["case.escalated", "case.claimed", "case.closed"]
    assert events[0]["data"]["last_message"] == "太差了"
    assert events[0]["data"]["url"] == "https://bot.example/desk/#case/1"
    assert (events[2]["data"]["agent"], events[2]["data"]["outcome"]) == ("Maya", "resolved")


def test_a_retry_keeps_its_id_respects_retry_after_and_follows_no_redirect(open_store, tmp_path, receiver):
    store = open_store(tmp_path / "desk.db", webhooks=webhook(f"{receiver.url}/hook"))
    receiver.script = [(429, {"Retry-After": "1"}), (500, {}), (307, {"Location": "/elsewhere"})]
    store.escalate("ada")
    with running(store):
        eventually(lambda: receiver.accepted)
    assert [call.status for call in receiver.calls] == [429, 500, 307, 200]
    assert len({(call.path, call.headers["webhook-id"]) for call in receiver.calls}) == 1
    assert receiver.calls[1].at - receiver.calls[0].at >= 1


def test_an_alert_outlasts_a_receiver_that_is_down_and_a_restart(open_store, tmp_path, caplog):
    down = socket.socket()  # holds the port, and refuses calls
    down.bind(("127.0.0.1", 0))
    port = down.getsockname()[1]
    store = open_store(tmp_path / "desk.db", slack_webhook_url=f"http://127.0.0.1:{port}/services/hunter2")
    store.escalate("ada")
    with down, running(store):
        eventually(lambda: backlog(store) == [("pending", 1, "ClientConnectorError")])
    with Receiver(port) as slack, running(store):
        eventually(lambda: not backlog(store))
    assert len(slack.calls) == 1
    assert "Delivery to slack failed" in caplog.text and "hunter2" not in caplog.text
    assert not any(b"hunter2" in path.read_bytes() for path in tmp_path.iterdir())


def test_a_receiver_that_hangs_holds_up_no_other(open_store, tmp_path, receiver):
    with Receiver() as slack:
        store = open_store(tmp_path / "desk.db", webhooks=webhook(receiver.url), slack_webhook_url=slack.url)
        receiver.open.clear()
        for number in range(10):
            store.escalate(f"customer {number}")
        with running(store):
            eventually(lambda: len(slack.calls) == 10)
            assert receiver.calls == []
            receiver.open.set()
            eventually(lambda: not backlog(store))
    assert len({call.headers["webhook-id"] for call in receiver.calls}) == 10


def test_slack_gets_a_customers_words_only_as_plain_text(open_store, tmp_path, receiver):
    store = open_store(tmp_path / "desk.db", slack_webhook_url=receiver.url)
    store.escalate("ada", "<!channel> & <https://a.example|click> " + "x" * 9000)
    with running(store):
        (call,) = eventually(lambda: receiver.calls)
    quote = call.json["blocks"][2]["text"]
    assert quote["type"] == "plain_text" and quote["text"].startswith("“&lt;!channel&gt; &amp; &lt;https")
    assert "<" not in json.dumps(call.json) and len(quote["text"]) <= 3000


@pytest.mark.parametrize(("setting", "status"), [("slack_webhook_url", 404), ("webhooks", 410)])
def test_a_final_refusal_is_kept_until_the_operator_retries(open_store, tmp_path, receiver, setting, status):
    value = webhook(receiver.url) if setting == "webhooks" else receiver.url
    store = open_store(tmp_path / "desk.db", **{setting: value})
    receiver.script = [(status, {})]
    store.escalate("ada")
    with running(store):
        eventually(lambda: backlog(store) == [("failed", 1, f"HTTP {status}")])
        result = CliRunner().invoke(main, ["desk", "outbox", "--retry", "--db", store.address])
        assert "Alerts queued again: 1." in result.output
        eventually(lambda: receiver.accepted)


def test_410_disables_a_webhook_for_every_replica_until_the_operator_retries(open_store, address, receiver):
    store = open_store(address, webhooks=webhook(receiver.url))
    receiver.script = [(410, {})]
    for count, sender in enumerate(("ada", "bo", "cy"), 1):
        store.escalate(sender)
        with running(store):
            eventually(lambda count=count: backlog(store) == [("failed", count, "HTTP 410")])
    assert len(receiver.calls) == 1
    with running(store):
        CliRunner().invoke(main, ["desk", "outbox", "--retry", "--db", store.address])
        eventually(lambda: len(receiver.accepted) == 3)


def test_a_burst_is_folded_for_slack_and_hides_no_urgent_case(open_store, address, receiver, monkeypatch):
    monkeypatch.setattr(alerts, "_FOLD_SECONDS", 0)
    store = open_store(address, slack_webhook_url=receiver.url)
    for number in range(40):
        store.escalate(f"customer {number}")
    store.escalate("ada", "I cannot breathe", urgent=True)
    with running(store):
        eventually(lambda: not backlog(store))
    texts = [call.json["text"] for call in receiver.calls]
    assert len(texts) == 12 and "30 more cases have escalated." in texts
    assert "Urgent case 41 needs a follow-up" in texts


@pytest.mark.parametrize("padding", [0, 150, 170])
def test_personal_data_is_masked_also_where_the_quote_is_cut(open_store, tmp_path, receiver, padding):
    store = open_store(tmp_path / "desk.db", webhooks=webhook(receiver.url), slack_webhook_url=receiver.url)
    details = "mail ada.quill@example.com, call +44 7911 123456, IBAN GB82 WEST 1234 5698 7654 32"
    store.escalate("ada", f"Order 10482733 {'z' * padding} {details}")
    with running(store):
        eventually(lambda: len(receiver.calls) == 2)
    for call in receiver.calls:
        assert b"Order 10482733" in call.body
        assert not any(part in call.body for part in (b"ada.q", b"7911 ", b"WEST"))


def test_masking_can_be_turned_off_for_one_receiver_or_for_all(open_store, tmp_path, receiver):
    hooks = [*webhook(f"{receiver.url}/other"), webhook(f"{receiver.url}/crm")[0] | {"mask": False}]
    options = {"webhooks": hooks, "slack_webhook_url": f"{receiver.url}/slack"}
    for mask_alerts, unmasked in ((True, ["/crm"]), (False, ["/crm", "/other", "/slack"])):
        store = open_store(tmp_path / f"{mask_alerts}.db", mask_alerts=mask_alerts, **options)
        store.escalate("+447911123456", "Write to ada@example.com")
        with running(store):
            eventually(lambda: len(receiver.calls) == 3)
        assert sorted(call.path for call in receiver.calls if b"ada@example.com" in call.body) == unmasked
        assert sorted(call.path for call in receiver.calls if b"7911123456" in call.body) == unmasked[:2]
        receiver.calls.clear()


def test_only_a_sender_id_that_is_personal_data_becomes_the_alias_of_exports(open_store, tmp_path, receiver):
    personal = ["+14155552671", "whatsapp:+5215512345678", "8613812345678", "07911123456", "jo@example.com"]
    personal += ["4915112345678@s.whatsapp.net", "sms:+33612345678", "tel:+81-90-1234-5678", "+15005550006"]
    personal += ["5215512345678", "553187654321"]
    plain = ["ada", "10482733", "U024BE7LH", "0f8fad5b-d9cb-469f-a165-70867728950e", "000123456789012345"]
    store = open_store(tmp_path / "desk.db", webhooks=webhook(receiver.url))
    for sender in personal + plain:
        store.escalate(sender, route=Route("rest"))
    store.escalate("6591234567", route=Route("telegram"))
    with running(store):
        eventually(lambda: not backlog(store))
    sent = sorted((call.json["data"]["id"], call.json["data"]["sender"]) for call in receiver.calls)
    assert [sender for _, sender in sent] == [*map(ids.alias, personal), *plain, "6591234567"]


@pytest.mark.parametrize("key", ["too short to use", "the key of the first replica, and of no other"])
def test_an_alias_stays_finds_and_erases_its_chat_whatever_key_a_replica_has(
    open_store, address, receiver, monkeypatch, key
):
    store = open_store(address, webhooks=webhook(receiver.url))
    with monkeypatch.context() as first_replica:
        first_replica.setenv(ids.KEY_VARIABLE, key)
        first_replica.setattr(ids, "_key", ids._key.__wrapped__)
        store.escalate("+447911123456")
    store.casework.resolve("+447911123456", store.agent("Maya"))
    with running(store):
        eventually(lambda: len(receiver.calls) == 2)
        (alias,) = {call.json["data"]["sender"] for call in receiver.calls}
        (found,) = eventually(lambda: search.find(store.database, search.Query(alias))["chats"])
    assert found["sender"] == "+447911123456" and "7911123456" not in alias
    assert retention.erase(store.database, alias, lambda _: True).cases == 1


def test_no_event_carries_what_was_said_to_the_agent(open_store, tmp_path, receiver):
    store = open_store(tmp_path / "desk.db", webhooks=webhook(receiver.url))
    maya = store.agent("Maya")
    for text in ("Where is my order?", "/request_human"):
        store.escalate("ada", text)
        store.casework.claim("ada", maya)
        store.lifecycle.overhear(Entry("ada", [Line("customer", "I am pregnant", data={"to_agent": True})]))
        store.casework.resolve("ada", maya)
    with running(store):
        eventually(lambda: not backlog(store))
    assert [call.json["data"]["last_message"] for call in receiver.calls] == ["Where is my order?"] * 6


def test_alerts_for_a_removed_webhook_do_not_keep_a_chat_for_ever(open_store, tmp_path, receiver, skip_ahead):
    before = open_store(tmp_path / "desk.db", webhooks=webhook(receiver.url))
    before.escalate("ada")
    before.casework.resolve("ada", before.agent("Maya"))
    skip_ahead(8 * 86_400)
    store = open_store(tmp_path / "desk.db")
    with running(store):
        eventually(lambda: backlog(store)[0][:2] == ("failed", 2))
    assert retention.purge(store.database, 1).chats == 1


def test_an_answer_that_comes_in_pieces_is_read_whole():
    async def answer(request):
        async def pieces():
            for piece in (b'{"id"', b": 7}"):
                yield piece
                await asyncio.sleep(0.05)

        return web.Response(body=pieces())

    async def call():
        courier = Courier(None, None, None)
        async with RawTestServer(answer) as server:
            body = await courier.post(server.make_url("/"), is_temporary)
        await courier.close()
        return body

    assert asyncio.run(call()) == b'{"id": 7}'
