"""Rasa's own web app with the desk, served from a thread of the test process."""

import asyncio
import atexit
import contextlib
import functools
import shutil
import socket
import tempfile
import threading
import uuid
from pathlib import Path

from rasa.core.run import configure_app
from sanic import Sanic

from rasa_ssa.components import DeskChannel
from rasa_ssa.project.processes import HOST
from tests.support.bots import train_bot
from tests.support.desk_clients import DeskUser

# Escalates by the reference assistant's own rule, whatever the model makes of it.
URGENT = "I got food poisoning from your soup"
# However slow or fast the machine, no agent times out and no customer is throttled.
PATIENT = {"agent_timeout_seconds": 3600, "wait_limit_seconds": 3600, "messages_per_minute": 10**6}

Sanic.test_mode = True  # allows several apps with one name


class Server:
    def __init__(self, agent, settings, channels=(), **options):
        self._socket = socket.create_server((HOST, 0))
        self.url = f"http://{HOST}:{self._socket.getsockname()[1]}"
        channels = [DeskChannel.from_credentials({**PATIENT, **settings}), *channels]
        self.app = configure_app(channels, use_uvloop=False, **{"enable_api": False, **options})
        self.app.config.ACCESS_LOG = False
        # After the channels' listeners, as in `rasa run`.
        self.app.register_listener(lambda app, _: setattr(app.ctx, "agent", agent), "before_server_start")
        self._loop = asyncio.new_event_loop()

    def __enter__(self):
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        self.run(self._start())
        self.desk = self.app.ctx.desk
        return self

    def __exit__(self, *_):
        self.run(self._stop())
        self._loop.call_soon_threadsafe(self._loop.stop)

    def run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result(120)

    def tracker(self, sender):
        return self.run(self.app.ctx.agent.tracker_store.retrieve(sender))

    def said(self, sender, kind="user"):
        """The texts of one kind of event in all the chat's sessions."""
        tracker = self.run(self.app.ctx.agent.tracker_store.retrieve_full_tracker(sender))
        return [event.text for event in tracker.events if event.type_name == kind] if tracker else []

    def sign_in(self, *, supervisor=False):
        name = f"Agent {uuid.uuid4().hex[:6]}"
        self.desk.accounts.add(name, None, supervisor=supervisor)
        return DeskUser(self.url, self.desk.accounts.issue_link(name))

    @contextlib.contextmanager
    def staffed(self, **options):
        """An agent, who is gone again after the block."""
        agent = self.sign_in(**options)
        try:
            yield agent
        finally:
            self.desk.accounts.remove(agent.name)

    async def _start(self):
        self._server = await self.app.create_server(
            sock=self._socket, return_asyncio_server=True, access_log=False
        )
        await self._server.startup()
        await self._server.before_start()
        await self._server.after_start()

    async def _stop(self):
        await self._server.before_stop()
        await self._server.close()
        for connection in list(self._server.connections):
            connection.abort()
        await self._server.after_stop()


@functools.cache
def desk_bot():
    """The archive of the test bot, trained once for all the desk's tests."""
    folder = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, folder)

    def edit(domain, data):
        domain["actions"].append("action_book")
        next(rule for rule in data["rules"] if rule["rule"] == "finish")["steps"].insert(
            -1, {"action": "action_book"}
        )
        domain["responses"]["utter_ask_day"][0]["buttons"] = [
            {"title": f"The first free evening {week} week", "payload": f"{week} week"}
            for week in ("this", "next")
        ]
        domain["entities"] = ["ssa_sentiment", "ticket"]
        domain["responses"]["utter_greet"][0]["buttons"] = [{"title": "Hours", "payload": "/hours"}]

    return train_bot(folder, policy={"rules": {"components.safety.IllAfterEating": {}}}, edit=edit)
