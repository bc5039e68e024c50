"""The input channel that credentials.yml names."""

from __future__ import annotations

import gc
import sys
from typing import Any

from rasa.core.channels.channel import InputChannel, UserMessage
from sanic import Blueprint, Sanic, response
from sanic.request import Request
from sanic.response import HTTPResponse

from rasa_ssa.components.config_errors import as_config_error
from rasa_ssa.components.desk import agent_routes, monitoring, nesting, statuses, web
from rasa_ssa.components.desk.customer_routes import CustomerRoutes
from rasa_ssa.components.desk.hooks import Hooks, WatchedContext
from rasa_ssa.components.desk.replies import OwnOutput, Replies
from rasa_ssa.desk.chatwoot.bot import ChatwootBot
from rasa_ssa.desk.delivery import channels, outbox
from rasa_ssa.desk.service import Desk
from rasa_ssa.desk.settings import DeskSettings
from rasa_ssa.desk.store.database import Database

_LARGEST_CHATWOOT_EVENT = 4 * 2**20
# Turns wait for the model and the database with their trackers loaded. With Python's default of 700, those
# objects set off a full collection every few hundred turns, which stops the server for a third of a second.
_OBJECTS_BEFORE_COLLECTION = 50_000
# The model's and the database's threads need the GIL a dozen times a turn, and by default wait 5 ms for it.
_SWITCH_SECONDS = 0.0002


class DeskChannel(InputChannel):
    """Serves the agent desk at /desk/, the chat page at /chat/, and Chatwoot's webhook if it is set up."""

    def __init__(self, settings: DeskSettings) -> None:
        self.settings = settings

    @classmethod
    def name(cls) -> str:
        return "desk"

    @classmethod
    def from_credentials(cls, credentials: dict[str, Any] | None) -> DeskChannel:
        with as_config_error():
            settings = DeskSettings.parse(credentials)
            Database(settings.database).close()  # so that a bad one fails here, with a plain message
        return cls(settings)

    def url_prefix(self) -> str:
        return "/"

    def blueprint(self, on_new_message: web.Handler) -> Blueprint:
        self._on_new_message = on_new_message
        blueprint = Blueprint("rasa_ssa_desk")
        agent_routes.add_routes(blueprint)
        CustomerRoutes(self.settings, on_new_message).add_to(blueprint)
        web.add_route(blueprint, "GET", "/desk/health", monitoring.health)
        if self.settings.metrics_token:
            web.add_route(blueprint, "GET", "/desk/metrics", monitoring.metrics)
        if self.settings.chatwoot_bot:
            # Chatwoot sends an event again after a 500, but not after a 503.
            web.add_route(blueprint, "POST", "/webhooks/chatwoot/webhook", self._chatwoot_event, outage=500)
        blueprint.listener("before_server_start")(self._before_start)
        blueprint.listener("before_server_stop")(lambda app, _: app.ctx.desk.stop())
        blueprint.listener("after_server_stop")(self._after_stop)
        return blueprint

    async def _before_start(self, app: Sanic, _: Any) -> None:
        gc.set_threshold(_OBJECTS_BEFORE_COLLECTION)
        sys.setswitchinterval(_SWITCH_SECONDS)
        desk = app.ctx.desk = Desk(self.settings)
        hooks = self._hooks = Hooks(desk)
        desk.courier.destinations[outbox.REPLIES] = Replies(app.ctx.input_channels).destination
        if self.settings.chatwoot_bot:
            self._chatwoot = ChatwootBot(desk, self.settings.chatwoot_bot, self._chatwoot_message)
        # Rasa loads its agent after this listener, and `PUT /model` replaces it.
        app.ctx = WatchedContext(vars(app.ctx), hooks)
        desk.start()
        hooks.start()
        app.register_middleware(nesting.refuse_deep_request, "request")
        app.register_middleware(statuses.apply, "response")
        if self.settings.demo:
            app.register_middleware(_open_demo, "request")

    async def _after_stop(self, app: Sanic, _: Any) -> None:
        await self._hooks.finish()
        await app.ctx.desk.close()

    async def _chatwoot_event(self, request: Request, desk: Desk) -> HTTPResponse:
        body = await web.read_body(request, _LARGEST_CHATWOOT_EVENT)
        return web.as_json(
            {}, await self._chatwoot.receive(body, request.headers, request.args.get("token", ""))
        )

    async def _chatwoot_message(self, sender: str, key: str, text: str) -> None:
        output = OwnOutput(channels.CHATWOOT)
        await self._on_new_message(
            UserMessage(text, output, sender, input_channel=channels.CHATWOOT, message_id=key)
        )


def _open_demo(request: Request) -> HTTPResponse | None:
    is_browser = request.path == "/" and "text/html" in request.headers.get("accept", "")
    return response.redirect("/demo/") if is_browser else None
