"""Loopback stand-ins for the services that the desk calls, and a way to wait for them."""

import hmac
import itertools
import json
import threading
import time
import uuid
from collections import namedtuple
from contextlib import contextmanager
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

Call = namedtuple("Call", "path headers body json status at")

WEBHOOK_SECRET = "whsec_" + "c2VjcmV0" * 5


def eventually(check, *, ignoring=(), seconds=60):
    """The first true result of `check()`."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            if result := check():
                return result
        except ignoring:
            pass
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.02)


class Receiver(ThreadingHTTPServer):
    """Records each POST. Answers with the `(status, headers)` pairs in `script`, then with `status`."""

    request_queue_size = 256

    def __init__(self, port=0):
        super().__init__(("127.0.0.1", port), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.calls, self.script, self.status = [], [], 200
        self.arrivals = []  # every body, also of a call that is hanging
        self.open = threading.Event()  # clear it, and answers hang
        self.open.set()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.open.set()
        self.shutdown()
        self.server_close()

    @property
    def accepted(self):
        return [call for call in self.calls if call.status == 200]

    @contextmanager
    def hanging(self):
        self.open.clear()
        try:
            yield
        finally:
            self.open.set()

    def handle_error(self, *_):
        pass  # a caller that was killed, or that gave up

    def answer(self, path, headers, body):
        status, extra = self.script.pop(0) if self.script else (self.status, {})
        return status, extra, {}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        length = int(self.headers["Content-Length"])
        if len(raw := self.rfile.read(length)) < length:
            return  # its caller was killed halfway, so a real server would not act on it either
        body = json.loads(raw) if raw.startswith(b"{") else dict(parse_qsl(raw.decode()))
        self.server.arrivals.append(body)
        self.server.open.wait()
        status, headers, answer = self.server.answer(self.path, self.headers, body)
        self.server.calls.append(Call(self.path, dict(self.headers), raw, body, status, time.time()))
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())

    def log_message(self, *_):
        pass


class ActionServer(Receiver):
    """Every action succeeds, and does nothing."""

    def runs_for(self, sender):
        return sum(body["sender_id"] == sender for body in self.arrivals)

    def answer(self, path, headers, body):
        return 200, {}, {"events": [], "responses": []}


class Chatwoot(Receiver):
    """One account of a Chatwoot. An old one signs nothing, announces no hand-back, and allows bots less."""

    ACCOUNT, TOKEN, SECRET = 3, "bot-access-token-0123", "bot-webhook-secret-0123"

    def __init__(self, *, new):
        super().__init__()
        self.new, self.bot_url, self.statuses, self.messages = new, None, {}, []
        self.inbox_type = "Channel::Whatsapp"
        self._ids, self._held = itertools.count(1), None

    @property
    def settings(self):
        proof = {"secret" if self.new else "url_token": self.SECRET}
        return {
            "url": self.url,
            "account_id": self.ACCOUNT,
            "access_token": self.TOKEN,
            "team_id": 9,
            **proof,
        }

    def conversation(self):
        number = next(self._ids)
        self.statuses[number] = "pending"
        return number

    def from_bot(self, conversation, *, private=False):
        theirs = [one for one in self.messages if one["conversation"]["id"] == conversation]
        return [
            one for one in theirs if one["sender"].get("type") == "agent_bot" and one["private"] == private
        ]

    def message(self, conversation, content, **fields):
        """A new message's event, not yet sent. By default it is the customer's."""
        message = {
            "event": "message_created",
            "id": next(self._ids),
            "content": content,
            "message_type": "incoming",
            "content_type": "text",
            "private": False,
            "sender": {"id": 1, "name": "Customer"},
            "account": {"id": self.ACCOUNT},
            "conversation": self._about(conversation),
            **fields,
        }
        self.messages.append(message)
        return message

    def say(self, conversation, content, **fields):
        assert self.emit(self.message(conversation, content, **fields)) == 200

    def set_status(self, conversation, status):
        self.statuses[conversation] = status
        latest = [{"id": one["id"]} for one in self.messages if one["conversation"]["id"] == conversation][
            -1:
        ]
        names = [{"open": "conversation_opened", "resolved": "conversation_resolved"}.get(status)]
        for name in filter(None, [*names, self.new and "conversation_status_changed"]):
            send = self.emit if self._held is None else self._held.append
            send({"event": name, **self._about(conversation), "messages": latest})

    def _about(self, conversation):
        stamp = {"updated_at": time.time(), "channel": self.inbox_type} if self.new else {}
        return {"id": conversation, "status": self.statuses[conversation], **stamp}

    @contextmanager
    def status_events_held(self, order=list):
        """Chatwoot sends each event from a job of its own, so one can overtake another."""
        self._held = held = []
        yield
        self._held = None
        for event in order(held):
            self.emit(event)

    def emit(self, event, *, secret=SECRET, age=0):
        body, timestamp = json.dumps(event).encode(), str(int(time.time() - age))
        headers, url = {"Content-Type": "application/json"}, urlsplit(self.bot_url)
        if self.new:
            signature = hmac.new(secret.encode(), timestamp.encode() + b"." + body, "sha256").hexdigest()
            headers |= {"X-Chatwoot-Signature": f"sha256={signature}", "X-Chatwoot-Timestamp": timestamp}
            headers["X-Chatwoot-Delivery"] = str(uuid.uuid4())
        connection = HTTPConnection(url.netloc, timeout=60)
        connection.request("POST", url.path + ("" if self.new else f"?token={secret}"), body, headers)
        status = connection.getresponse().status
        connection.close()
        return status

    def answer(self, path, headers, body):
        if self.script:
            return super().answer(path, headers, body)
        base, conversation, call = path.rsplit("/", 2)
        allowed = ["messages", "toggle_status", "assignments", *["toggle_priority"] * self.new]
        if base != f"/api/v1/accounts/{self.ACCOUNT}/conversations":
            return 404, {}, {}
        if headers["api_access_token"] != self.TOKEN or call not in allowed:
            return 401, {}, {}
        if call == "toggle_status":
            self.set_status(int(conversation), body["status"])
        if call != "messages":
            return 200, {}, {}
        if any(
            set(item) != {"title", "value"} for item in body.get("content_attributes", {}).get("items", ())
        ):
            return 422, {}, {}
        message = self.message(int(conversation), sender={"type": "agent_bot"}, **body)
        self.emit(message)  # the bot hears its own messages
        return 200, {}, {"id": message["id"]}
