"""An agent and a customer, who use a desk over HTTP as its pages do."""

import uuid

import requests

from tests.support.receivers import eventually

TIMEOUT = 60


def new_session():
    session = requests.Session()
    session.trust_env = False  # no proxy for loopback
    return session


class DeskUser:
    """An agent, signed in by a one-time link's token."""

    def __init__(self, url, link):
        self.url, self.http = url, new_session()
        self.http.post(f"{url}/desk/session", json={"link": link}, timeout=TIMEOUT).raise_for_status()
        me = self.get("me")
        self.name, self.http.headers["X-CSRF-Token"] = me["name"], me["csrf"]
        self.get("queue")  # which shows that they are online

    def get(self, path, **query):
        response = self.http.get(f"{self.url}/desk/api/{path}", params=query, timeout=TIMEOUT)
        response.raise_for_status()
        return response.json()

    def attempt(self, action, **body):
        return self.http.post(f"{self.url}/desk/api/{action}", json=body, timeout=TIMEOUT)

    def do(self, action, sender=None, **body):
        response = self.attempt(action, sender=sender, **body)
        assert response.ok, response.text

    def reply(self, sender, text, kind="reply"):
        self.do(kind, sender, id=uuid.uuid4().hex, text=text)

    def chat(self, sender):
        return eventually(lambda: self.get("chat", sender=sender), ignoring=requests.HTTPError)

    def states(self, sender):
        return [case["state"] for case in self.chat(sender)["cases"]]

    def said(self, sender, role, field="text"):
        return [message.get(field) for message in self.chat(sender)["messages"] if message["role"] == role]


class Collector:
    """Whoever holds a chat's token."""

    def __init__(self, url, token):
        self.url, self.token, self.http = url, token, new_session()
        self.http.headers["Authorization"] = f"Bearer {token}"

    def feed(self, **query):
        response = self.http.get(f"{self.url}/chat/api/messages", params=query, timeout=TIMEOUT)
        response.raise_for_status()
        return response.json()

    def post(self, path, **body):
        return self.http.post(f"{self.url}/chat/api/{path}", json=body, timeout=TIMEOUT)

    def texts(self, *roles):
        return [one["text"] for one in self.feed()["messages"] if not roles or one["role"] in roles]

    @property
    def owner(self):
        return self.feed()["status"]["owner"]


class PageUser(Collector):
    """A customer on the chat page."""

    def __init__(self, url):
        from rasa_ssa.desk.store.access.chat_tokens import customer_of

        super().__init__(url, new_session().get(f"{url}/chat/api/start", timeout=TIMEOUT).json()["token"])
        self.sender = customer_of(None, self.token).sender

    def send(self, text, message_id=None):
        return self.post("messages", id=message_id or uuid.uuid4().hex, text=text)

    def say(self, text):
        """The texts that follow the message, once it is acknowledged."""
        message_id = uuid.uuid4().hex
        response = self.send(text, message_id)
        assert response.status_code == 200, response.text
        messages = self.feed()["messages"]
        position = [one["key"] for one in messages].index(f"page:{message_id}")
        return [one["text"] for one in messages[position + 1 :]]


class RestUser:
    """A customer of Rasa's REST channel, or of its callback channel."""

    def __init__(self, url, sender=None, channel="rest"):
        self.url, self.sender, self.http = (
            f"{url}/webhooks/{channel}/webhook",
            sender or uuid.uuid4().hex,
            new_session(),
        )

    def attempt(self, text, *, stream=False, **more):
        body = {"sender": self.sender, "message": text, **more}
        return self.http.post(self.url, params={"stream": stream}, json=body, timeout=TIMEOUT)

    def send(self, text, **more):
        response = self.attempt(text, **more)
        response.raise_for_status()
        return response

    def say(self, text, **more):
        return [message["text"] for message in self.send(text, **more).json()]
