"""The customers' side: the chat page and its API, which REST clients share, and the demo's page."""

from __future__ import annotations

import asyncio
import logging
from collections import OrderedDict
from contextlib import suppress
from functools import partial
from typing import Any

import sqlalchemy as sa
from rasa.core.channels.channel import UserMessage
from sanic import Blueprint
from sanic.request import Request
from sanic.response import HTTPResponse

from rasa_ssa.components.desk import nesting, web
from rasa_ssa.components.desk.replies import OwnOutput
from rasa_ssa.components.desk.web import Handler, Problem
from rasa_ssa.desk.cases.rates import RateLimit
from rasa_ssa.desk.delivery import channels
from rasa_ssa.desk.languages import first_known, wording_in
from rasa_ssa.desk.service import Desk, Unavailable
from rasa_ssa.desk.settings import DeskSettings
from rasa_ssa.desk.store.access import chat_tokens
from rasa_ssa.desk.store.access.chat_tokens import Customer
from rasa_ssa.desk.store.chats.transcripts import storable
from rasa_ssa.desk.store.pages.views import public_message

logger = logging.getLogger(__name__)

_CHATS_PER_ADDRESS = 20  # an office, or a mobile network, is one address
_REMEMBERED_CHATS = 10_000
_ADMISSION_SECONDS = 2


class CustomerRoutes:
    def __init__(self, settings: DeskSettings, on_new_message: Handler) -> None:
        self._settings, self._on_new_message = settings, on_new_message
        self._by_chat = RateLimit(settings.messages_per_minute)
        self._by_address = RateLimit(settings.messages_per_minute * _CHATS_PER_ADDRESS)
        self._new_chats = RateLimit(settings.most_new_chats)
        self._admitted: OrderedDict[str, None] = OrderedDict()
        self._has_warned = False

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
        """A token for a new chat, and the page's words. Nothing is stored until the first message."""
        language = first_known(request.args.get("lang", "").split(",")) or self._settings.language
        return {
            "token": chat_tokens.page_token(),
            "title": self._settings.title or wording_in(language)["page"]["bot"],
            "max_message_characters": self._settings.max_message_characters,
            "language": language,
            "direction": wording_in(language)["direction"],
            "words": wording_in(language)["page"],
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

    async def _admit(self, request: Request, desk: Desk, sender: str) -> None:
        """Count a chat against its address, if this is its first message."""
        if sender not in self._admitted and not await desk.read(desk.lifecycle.is_known, sender):
            if not self._new_chats.allows(web.address_of(request)):
                self._warn_of_proxy(request)
                raise Problem(429, "Too many new chats from this address. Wait a minute.")
            await desk.run(desk.lifecycle.admit, sender, web.address_of(request))
        self._admitted[sender] = None
        if len(self._admitted) > _REMEMBERED_CHATS:
            self._admitted.popitem(last=False)

    def _warn_of_proxy(self, request: Request) -> None:
        if "x-forwarded-for" in request.headers and not (request.remote_addr or self._has_warned):
            self._has_warned = True
            logger.warning("Behind a proxy, set SANIC_PROXIES_COUNT, or all customers share one limit.")

    async def _send(self, request: Request, desk: Desk) -> HTTPResponse:
        """200 acknowledges the message: it is stored with its answers. 202: answered, not yet stored."""
        customer, data = self._customer(request, desk), await web.read_json(request)
        key, text = web.message_fields(data, desk)
        if customer.channel != channels.PAGE:
            raise Problem(403, "Send this chat's messages to the REST channel.")
        if nesting.is_too_deep(text):
            raise Problem(400, nesting.REFUSAL)
        with suppress(sa.exc.SQLAlchemyError, asyncio.TimeoutError):  # an outage is for the turn to handle
            await asyncio.wait_for(self._admit(request, desk, customer.sender), _ADMISSION_SECONDS)
        output = OwnOutput(channels.PAGE, first_known([str(data.get("language"))]))
        message = UserMessage(
            storable(text), output, customer.sender, input_channel=channels.PAGE, message_id=f"page:{key}"
        )
        try:
            await self._on_new_message(message)
        except Unavailable as error:  # after a 503, the page sends the message again
            raise Problem(503, str(error)) from error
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
            "messages": [
                {name: message[name] for name in ("score", "sentiment", "level")}
                for message in chat["messages"]
                if "score" in message
            ],
            "cases": [
                {name: case[name] for name in ("reason", "explanation", "state")} for case in chat["cases"]
            ],
        }
