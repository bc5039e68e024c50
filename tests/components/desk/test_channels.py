"""Agents' replies on Rasa's own channels."""

import asyncio
import queue
import re
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
import requests
import socketio
from aiogram.bot.api import TelegramAPIServer
from rasa.core.channels import (
    botframework,
    facebook,
    mattermost,
    rocketchat,
    slack,
    telegram,
    twilio,
    webexteams,
)
from rasa.core.channels.callback import CallbackInput
from rasa.core.channels.channel import InputChannel, OutputChannel, UserMessage
from rasa.core.channels.socketio import SocketIOInput
from rasa.utils.endpoints import EndpointConfig

from rasa_ssa.components.desk import nesting, outputs, replies
from rasa_ssa.desk.cases.edits import Cause
from rasa_ssa.desk.delivery.channels import Route, parts_of
from rasa_ssa.desk.store.chats.transcripts import Entry
from tests.support.bots import HANDOFF, load_agent
from tests.support.desk_clients import PageUser, RestUser, new_session
from tests.support.desk_servers import Server, desk_bot
from tests.support.receivers import Receiver, eventually


@pytest.fixture(scope="module")
def callback():
    with Receiver() as receiver:
        yield receiver


@pytest.fixture(scope="module")
def server(tmp_path_factory, callback):
    channels = [CallbackInput(EndpointConfig(callback.url)), SocketIOInput(session_persistence=True)]
    settings = {"database": str(tmp_path_factory.mktemp("desk") / "desk.db")}
    with Server(load_agent(desk_bot()), settings, channels) as server:
        yield server


@pytest.fixture
def agent(server):
    with server.staffed() as agent:
        yield agent


class Socket:
    def __init__(self, url, sender=None):
        self.sender, self.texts, confirmed = sender or uuid.uuid4().hex, [], queue.Queue()
        self.client = socketio.Client(reconnection=False, http_session=new_session())
        self.client.on("bot_uttered", lambda message: self.texts.append(message["text"]))
        self.client.on("session_confirm", confirmed.put)
        self.client.connect(url, transports=["polling"], wait_timeout=60)
        self.client.emit("session_request", {"session_id": self.sender})
        confirmed.get(timeout=60)

    def say(self, text, **more):
        self.client.call("user_uttered", {"message": text, "session_id": self.sender, **more})


def test_a_socket_customer_alone_gets_the_replies_even_after_reconnecting(server, agent):
    customer, other = Socket(server.url), Socket(server.url)
    customer.say("/request_human")
    agent.do("claim", customer.sender)
    agent.reply(customer.sender, "First")
    eventually(lambda: "First" in customer.texts)
    # From the server's end: the client's own farewell can be lost, which only a ping's timeout would show.
    server.run(server.app.ctx.input_channels[-1].sio.disconnect(customer.client.get_sid()))
    agent.reply(customer.sender, "Second")
    returned = Socket(server.url, customer.sender)
    eventually(lambda: returned.texts == ["Second"])
    assert HANDOFF in customer.texts and other.texts == []
    assert agent.said(customer.sender, "agent", "delivery") == ["unconfirmed"] * 2
    for socket in (other, returned):
        socket.client.disconnect()


def test_deep_json_on_a_socket_is_refused_and_the_chat_goes_on(server):
    customer, nested = Socket(server.url), '{"ticket": ' + "[" * 490 + "]" * 490 + "}"
    customer.say(f"/greet{nested}")
    customer.say("hello", metadata=nested)
    customer.say("when do you open?")
    eventually(lambda: customer.texts == [nesting.REFUSAL, nesting.REFUSAL, "We open at nine."])
    assert server.said(customer.sender) == ["when do you open?"]
    customer.client.disconnect()


def test_a_callback_reply_shows_as_delivered_or_failed(server, agent, callback):
    customer = RestUser(server.url, channel="callback")
    customer.send("/request_human")
    agent.do("claim", customer.sender)
    callback.script = [(503, {})]
    agent.reply(customer.sender, "First")
    eventually(lambda: agent.said(customer.sender, "agent", "delivery") == ["delivered"])
    callback.script = [(400, {})]
    agent.reply(customer.sender, "Second")
    eventually(lambda: agent.said(customer.sender, "agent", "delivery") == ["delivered", "failed"])
    assert [call.json for call in callback.accepted[-2:]] == [
        {"recipient_id": customer.sender, "text": f"{agent.name} has joined the chat."},
        {"recipient_id": customer.sender, "text": "First"},
    ]


class Custom(OutputChannel):
    def __init__(self):
        self.sent = []

    async def send_text_message(self, recipient_id, text, **_):
        self.sent.append((recipient_id, text))


def reply_on(channel, output, custom_channels=()):
    """Answer a message that came with `output`, and return the result."""
    route = replies.route_of(UserMessage("Hi", output, "42", input_channel=channel.name()), custom_channels)
    assert route.reachable
    row = SimpleNamespace(sender="42", payload={"route": vars(route), "text": "Hello"})
    return asyncio.run(replies.Replies([channel]).destination.deliver(row))


def teams(**conversation):
    return botframework.BotFramework(
        "id", "password", {"id": "c1", **conversation}, "bot", "http://127.0.0.1"
    )


def teams_input():
    channel = botframework.BotFrameworkInput.__new__(botframework.BotFrameworkInput)
    channel.app_id, channel.app_password = "id", "password"  # its constructor would fetch keys
    return channel


def telegram_output():
    return telegram.TelegramOutput("1:token")


@pytest.mark.parametrize(
    ("output", "sender"),
    [
        (lambda: slack.SlackBot("token", "C123"), "U1"),
        (telegram_output, "-100"),
        (lambda: teams(isGroup=True), "u1"),
        (lambda: mattermost.MattermostBot("", "", "town-square", ""), "u1"),
        (Custom, "u1"),
    ],
)
def test_a_shared_room_or_an_unknown_channel_is_not_reachable(output, sender):
    assert not replies.route_of(UserMessage("Hi", output(), sender), ()).reachable


def test_a_custom_channel_is_reachable_once_it_is_listed():
    output = Custom()

    class Kiosk(InputChannel):
        def get_output_channel(self):
            return output

    assert (reply_on(Kiosk(), Custom(), ["Kiosk"]), output.sent) == ("unconfirmed", [("42", "Hello")])


@pytest.mark.parametrize(
    ("channel", "path", "expected"),
    [
        (
            facebook.FacebookInput("verify", "secret", "token"),
            "/me/messages",
            {"recipient": {"id": "42"}, "message": {"text": "Hello"}},
        ),
        (
            rocketchat.RocketChatInput("bot", "password", "http://127.0.0.1"),
            "/chat.postMessage",
            {"roomId": "42", "text": "Hello"},
        ),
    ],
    ids=["facebook", "rocketchat"],
)
def test_a_client_that_blocks_posts_its_reply_off_the_event_loop(monkeypatch, channel, path, expected):
    calls = []

    def request(_, method, url, json=None, **__):
        calls.append((url, json, threading.current_thread()))
        return SimpleNamespace(status_code=200, json=lambda: {"status": "success", "data": {}})

    monkeypatch.setattr(requests.Session, "request", request)
    assert reply_on(channel, channel.get_output_channel()) == "unconfirmed"
    url, body, thread = calls[-1]
    assert url.endswith(path) and body.items() >= expected.items()
    assert thread is not threading.current_thread()


@pytest.mark.parametrize(
    ("channel", "output", "aimed_at_customer"),
    [
        (
            slack.SlackInput("token", "shared", slack_signing_secret="secret"),
            lambda: slack.SlackBot("token", "D123", "1.5"),
            lambda sent: (sent.slack_channel, sent.thread_id) == ("D123", "1.5"),
        ),
        (
            webexteams.WebexTeamsInput("token", "shared"),
            lambda: webexteams.WebexTeamsBot("token", "shared"),
            lambda sent: sent.room is None,
        ),
        (
            teams_input(),
            teams,
            lambda sent: (sent.conversation, sent.global_uri) == ({"id": "c1"}, "http://127.0.0.1/v3/"),
        ),
        (telegram.TelegramInput("1:token", "bot", ""), telegram_output, lambda sent: sent.id == 1),
    ],
    ids=["slack", "webex", "botframework", "telegram"],
)
def test_a_reply_is_addressed_to_the_customer_not_the_shared_room(
    monkeypatch, channel, output, aimed_at_customer
):
    """Up to the call that would leave this machine."""
    original, sent = output(), []

    async def send_text_message(self, recipient_id, text, **_):
        sent.append((aimed_at_customer(self), recipient_id, text))

    monkeypatch.setattr(type(original), "send_text_message", send_text_message)
    assert (reply_on(channel, original), sent) == ("unconfirmed", [(True, "42", "Hello")])


class Provider(Receiver):
    """Stands in for Twilio, Facebook, Microsoft, Rocket.Chat, Slack and Telegram."""

    def answer(self, path, headers, body):
        if path.endswith(("/token", "/login")):
            return 200, {}, {"access_token": "t", "expires_in": 0, "status": "success", "data": {}}
        status, extra, _ = super().answer(path, headers, body)
        return status, extra, {"ok": status == 200, "result": {}, "description": "Refused", "code": 21617}

    @property
    def texts(self):
        bodies = (call.json.get("message", call.json) for call in self.accepted)
        return [text for body in bodies if (text := body.get("text") or body.get("Body"))]


@pytest.fixture
def provider(monkeypatch):
    """Every client's calls go to loopback, whichever host it names."""
    with Provider() as provider:
        send, slack_client = requests.adapters.HTTPAdapter.send, slack.AsyncWebClient

        def redirected(adapter, request, **options):
            request.url = re.sub("^https://[^/]+", provider.url, request.url)
            return send(adapter, request, **{**options, "proxies": {}})

        def telegram_output(token):
            output = telegram.TelegramOutput(token)
            output.server = TelegramAPIServer.from_base(provider.url)
            return output

        monkeypatch.setattr(requests.adapters.HTTPAdapter, "send", redirected)
        monkeypatch.setattr(
            slack, "AsyncWebClient", lambda token, **_: slack_client(token, f"{provider.url}/")
        )
        monkeypatch.setattr(replies, "TelegramOutput", telegram_output)
        monkeypatch.setattr("random.uniform", lambda *_: 0.02)  # quick retries
        yield provider


PROVIDERS = {
    "twilio": (twilio.TwilioInput("sid", "token", "+100"), {}),
    "facebook": (facebook.FacebookInput("verify", "secret", "token"), {}),
    "rocketchat": (rocketchat.RocketChatInput("bot", "password", "https://127.0.0.1"), {}),
    "botframework": (
        teams_input(),
        {"conversation": {"id": "c1"}, "bot": "b", "service_url": "https://127.0.0.1"},
    ),
    "slack": (slack.SlackInput("token", slack_signing_secret="secret"), {"channel": "D1", "thread_id": None}),
    "telegram": (telegram.TelegramInput("1:token", "bot", ""), {}),
}


@pytest.mark.parametrize("name", PROVIDERS)
def test_each_paragraph_arrives_once_and_a_refusal_shows_as_failed(
    server, agent, provider, monkeypatch, name
):
    (channel, address), sender = PROVIDERS[name], uuid.uuid4().hex
    monkeypatch.setitem(server.desk.courier.destinations, "replies", replies.Replies([channel]).destination)
    server.desk.lifecycle.escalate(
        Entry(sender, route=Route(name, True, address)), Cause("requested", ""), None
    )
    agent.do("claim", sender)
    eventually(lambda: provider.texts)
    provider.script = [(200, {}), (503, {}), (200, {}), (400, {})]
    agent.reply(sender, "One\n\nTwo")
    agent.reply(sender, "Refused\n\nNever sent")
    agent.reply(sender, "Three")
    eventually(lambda: "Three" in provider.texts)
    assert provider.texts[1:] == ["One", "Two", "Three"]
    assert agent.said(sender, "agent", "delivery") == ["unconfirmed", "failed", "unconfirmed"]


@pytest.mark.parametrize("text", ["word " * 800, "字" * 4000, "😀" * 2000, "one\ntwo"], ids=len)
def test_a_long_reply_is_cut_to_what_twilio_takes(text):
    parts = parts_of(text, "twilio")
    assert max(len(part.encode("utf-16-le")) // 2 for part in parts) <= 1600
    assert "".join(parts).replace(" ", "") == text.replace(" ", "")
    assert parts_of(text, "callback") == [text]


def test_bot_framework_hanging_holds_up_neither_the_server_nor_the_turn_for_good(
    server, provider, monkeypatch
):
    message = UserMessage("when do you open?", teams(), uuid.uuid4().hex)
    message.output_channel.global_uri = f"{provider.url}/v3/"
    monkeypatch.setattr(outputs, "TIMEOUT_SECONDS", 2)
    with provider.hanging(), ThreadPoolExecutor(1) as pool:
        turn = pool.submit(server.run, server.app.ctx.agent.handle_message(message))
        eventually(lambda: provider.arrivals)
        assert PageUser(server.url).say("hello") == ["Hello!"]
        turn.result()
    assert server.said(message.sender_id, "bot") == ["We open at nine."]
