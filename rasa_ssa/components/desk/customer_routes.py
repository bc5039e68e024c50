"""The customers' side: the chat page and its API, which REST clients share, and the demo's page."""

from __future__ import annotations

import logging
from functools import partial
from typing import Any

from rasa.core.channels.channel import UserMessage
from rasa.core.lock_store import LockError
from redis import RedisError
from sanic import Blueprint
from sanic.request import Request
from sanic.response import HTTPResponse

from rasa_ssa.components.desk import web
from rasa_ssa.components.desk.replies import OwnOutput
from rasa_ssa.components.desk.web import Handler, Problem
from rasa_ssa.desk.cases.rates import RateLimit
from rasa_ssa.desk.delivery import channels
from rasa_ssa.desk.service import Desk
from rasa_ssa.desk.settings import DeskSettings
from rasa_ssa.desk.store import chat_tokens, schema
from rasa_ssa.desk.store.chat_tokens import Customer
from rasa_ssa.desk.store.transcripts import storable
from rasa_ssa.desk.store.views import public_message

logger = logging.getLogger(__name__)

_CHATS_PER_ADDRESS = 20  # an office, or a mobile network, is one address


class CustomerRoutes:
    def __init__(self, settings: DeskSettings, on_new_message: Handler) -> None:
        self._settings, self._on_new_message = settings, on_new_message
        self._by_chat = RateLimit(settings.messages_per_minute)
        self._by_address = RateLimit(settings.messages_per_minute * _CHATS_PER_ADDRESS)

    def add_to(self, blueprint: Blueprint) -> None:
        add = partial(web.add_route, blueprint)
        add("GET", "/chat/api/messages", self._collect)
        add("POST", "/chat/api/leave", self._leave)
        add("POST", "/chat/api/rating", self._rate)
        if self._settings.chat_page:
            add("GET", "/chat/", partial(self._page, "chat.html"))
            add("GET", "/chat/static/<name>", web.static)
            add("GET", "/chat/api/start", self._start)
            add("POST", "/chat/api/messages", self._send)
        if self._settings.demo:
            add("GET", "/demo/", partial(self._page, "demo.html"))
            add("GET", "/demo/static/<name>", web.static)
            add("GET", "/demo/scores", self._scores)

    async def _page(self, name: str, request: Request, desk: Desk) -> HTTPResponse:
        return web.page(request, name, embedders=tuple(self._settings.embed_origins))

    async def _start(self, request: Request, desk: Desk) -> dict[str, Any]:
        """A token for a new chat. Nothing is stored until its first message."""
        limit = self._settings.max_message_characters
        return {
            "token": chat_tokens.page_token(),
            "title": self._settings.title,
            "max_message_characters": limit,
        }

    def _customer(self, request: Request, desk: Desk) -> Customer:
        customer = chat_tokens.customer_of(desk.database, request.token or "")
        if customer is None:
            raise Problem(401, "Send the chat's token, as Authorization: Bearer <token>.")
        if request.method == "POST" and not (
            self._by_chat.allows(customer.sender) and self._by_address.allows(web.address_of(request))
        ):
            raise Problem(429, "Too many messages. Wait a moment.")
        return customer

    async def _send(self, request: Request, desk: Desk) -> HTTPResponse:
        """200 acknowledges the message: it is stored with its answers. 202: answered, not yet stored."""
        customer, data = self._customer(request, desk), await web.read_json(request)
        key, text = web.message_fields(data, desk)
        if customer.channel != channels.PAGE:
            raise Problem(403, "Send this chat's messages to the REST channel.")
        if not request.app.ctx.agent.is_ready():
            raise Problem(503, "The assistant has no model loaded.")
        output = OwnOutput(channels.PAGE, "zh" if data.get("language") == "zh" else None)
        message = UserMessage(
            storable(text), output, customer.sender, input_channel=channels.PAGE, message_id=f"page:{key}"
        )
        try:
            await self._on_new_message(message)
        except (LockError, RedisError) as error:  # after a 503, the page sends the message again
            logger.error("Rasa's lock store failed: %s", error)
            raise Problem(503, "The assistant is unavailable. Try again shortly.") from error
        unstored = [public_message(line) for line in output.unstored]
        return web.as_json({"unstored": unstored}, 202 if unstored else 200)

    async def _collect(self, request: Request, desk: Desk) -> dict[str, Any]:
        """A long poll. Asking for what comes `after` a message confirms its delivery."""
        sender, channel = self._customer(request, desk)
        after, seen = web.number(request, "after"), request.args.get("seen")
        if after and await desk.read(desk.views.has_unconfirmed, sender, channel, after):
            await desk.change(sender, desk.lifecycle.confirm, sender, channel, after)
        feed = await desk.until(
            sender,
            partial(desk.views.feed, sender, channel, after),
            lambda feed: bool(feed["messages"]) or seen not in (None, web.digest(feed["status"])),
            min(web.number(request, "wait"), web.LONGEST_WAIT_SECONDS),
        )
        return {**feed, "digest": web.digest(feed["status"])}

    async def _leave(self, request: Request, desk: Desk) -> dict[str, Any]:
        sender, data = self._customer(request, desk).sender, await web.read_json(request)
        await desk.change(sender, partial(desk.lifecycle.leave, sender, for_good=data.get("end") is True))
        return {}

    async def _rate(self, request: Request, desk: Desk) -> dict[str, Any]:
        sender, rating = (
            self._customer(request, desk).sender,
            web.field(await web.read_json(request), "rating", int),
        )
        if not 1 <= rating <= 5:
            raise Problem(400, "`rating` must be from 1 to 5.")
        await desk.change(sender, desk.lifecycle.rate, sender, rating)
        return {}

    async def _scores(self, request: Request, desk: Desk) -> dict[str, Any]:
        """Only the demo shows customers their scores. Even there, agents' notes stay private."""
        sender, channel = self._customer(request, desk)
        chat = await desk.read(desk.views.chat, sender) if channel == channels.PAGE else None
        chat = chat or {"messages": [], "cases": []}
        return {
            "messages": [message for message in chat["messages"] if message["role"] in schema.PUBLIC_ROLES],
            "cases": [
                {name: case[name] for name in ("reason", "explanation", "state")} for case in chat["cases"]
            ],
        }
