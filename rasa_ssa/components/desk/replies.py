"""Finds how to reach one customer on each of Rasa's channels, and pushes replies that way."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Collection, Iterable, Sequence
from typing import Any

import requests
from aiogram.utils import exceptions as telegram_errors
from rasa.core.channels.channel import InputChannel, OutputChannel, UserMessage
from rasa.core.channels.telegram import TelegramOutput
from rasa.core.channels.webexteams import WebexTeamsBot
from rasa.utils.endpoints import ClientResponseError
from slack_sdk.errors import SlackApiError

from rasa_ssa.components import rasa_internals
from rasa_ssa.components.desk import outputs
from rasa_ssa.desk.delivery import channels
from rasa_ssa.desk.delivery.channels import Route
from rasa_ssa.desk.delivery.courier import TIMEOUT_SECONDS, Destination, Undelivered, is_temporary
from rasa_ssa.desk.service import Desk
from rasa_ssa.desk.store import schema
from rasa_ssa.desk.store.access.chat_tokens import rest_token
from rasa_ssa.desk.store.chats.transcripts import Line, outgoing_parts

logger = logging.getLogger(__name__)

# Rasa's clients for these wait on the network without yielding, which would hold up every chat.
_BLOCKING = ("facebook", "twilio", "rocketchat", "webexteams")
_BY_SENDER_ID = ("socketio", "callback", *_BLOCKING)
# A reply that comes much later confuses more than it helps, and the agent should learn that it failed.
_PATIENCE_SECONDS = 60
_CHATS_AT_ONCE = 16


class OwnOutput(OutputChannel):
    """Marks a message as from the chat page or Chatwoot. Their replies go out through the desk's store."""

    def __init__(self, channel: str, language: str | None = None) -> None:
        self.route, self.language = Route(channel), language
        self.unstored: list[Line] = []

    async def send_response(self, recipient_id: str, message: dict[str, Any]) -> None:
        pass


def route_of(message: UserMessage, custom_channels: Collection[str]) -> Route:
    """The message's route, from its output channel: a REST caller can claim any `input_channel`."""
    output = message.output_channel
    if isinstance(output, OwnOutput):
        return output.route
    name = output.name()
    if name in ("collector", "queue"):
        return Route(channels.REST)
    if name == "slack":  # the id of a direct message's channel starts with D
        is_direct = str(output.slack_channel).startswith("D")
        return Route(name, is_direct, {"channel": output.slack_channel, "thread_id": output.thread_id})
    if name == "telegram":  # a group's id is negative
        return Route(name, not message.sender_id.startswith("-"))
    if name == "botframework":
        return Route(name, not output.conversation.get("isGroup"), outputs.bot_framework_address(output))
    if message.input_channel in custom_channels:  # its output channel may have another name
        return Route(message.input_channel)
    return Route(name, name in _BY_SENDER_ID)


async def say_now(desk: Desk, message: UserMessage, route: Route, lines: Sequence[Line]) -> None:
    """Send lines as part of the answer to a message. They are stored already, so a failure is only logged."""
    output, sender = message.output_channel, message.sender_id
    for line in lines:
        if line.role == schema.NOTICE and route.channel == channels.REST:
            # One message, not two, for clients that expect text in each.
            custom = {"ssa_chat_token": rest_token(desk.database, sender)}
            await rasa_internals.add_to_response(
                output, {"recipient_id": sender, "text": line.text, "custom": custom}
            )
            continue
        try:
            await output.send_response(sender, {"text": line.text, **outgoing_parts(line.data)})
        except Exception as error:  # only its type, because its text may hold a URL with a token
            logger.error("A notice could not be sent on %s: %s.", route.channel, type(error).__name__)


class Replies:
    def __init__(self, channels: Iterable[InputChannel]) -> None:
        self._channels = {channel.name(): channel for channel in channels}
        self._telegram: TelegramOutput | None = None
        self.destination = Destination(self._deliver, _PATIENCE_SECONDS, _CHATS_AT_ONCE, self._is_connected)

    def _is_connected(self, row: Any) -> bool:
        """Whether this replica can send it. A customer's socket is connected to only one replica."""
        if row.payload["route"]["channel"] != "socketio" or "socketio" not in self._channels:
            return True
        return bool(self._channels["socketio"].sio.manager.rooms.get("/", {}).get(row.sender))

    async def _deliver(self, row: Any) -> str:
        route = Route(**row.payload["route"])
        message = {"text": row.payload["text"], **outgoing_parts(row.payload)}
        if route.channel not in self._channels:
            raise Undelivered(f"credentials.yml has no {route.channel} channel", retry=False)
        if not self._is_connected(row):
            raise Undelivered("the customer is not connected")
        channel = self._channels[route.channel]
        sending = self._send(channel, route, row.sender, message)
        if route.channel in _BLOCKING:
            sending = asyncio.to_thread(asyncio.run, sending)
        try:
            return await asyncio.wait_for(sending, TIMEOUT_SECONDS)
        except (asyncio.TimeoutError, requests.ReadTimeout):
            # It may have arrived all the same, so the agent decides whether to send it again.
            raise Undelivered(f"no answer in {TIMEOUT_SECONDS} s", retry=False) from None
        except SlackApiError as error:
            status = error.response.status_code  # most of Slack's refusals come with 200
            raise Undelivered(f"Slack refused it, with HTTP {status}", retry=is_temporary(status)) from None
        except (telegram_errors.BadRequest, telegram_errors.Unauthorized) as error:
            raise Undelivered(type(error).__name__, retry=False) from None

    async def _send(self, channel: InputChannel, route: Route, sender: str, message: dict[str, Any]) -> str:
        if route.channel == "callback":
            await _call_back(channel, {"recipient_id": sender, **message})
            return schema.DELIVERED
        await self._output(channel, route).send_response(sender, message)
        return schema.UNCONFIRMED

    def _output(self, channel: InputChannel, route: Route) -> OutputChannel:
        if route.channel == "slack":  # without an address, Rasa posts to the shared channel
            return channel.get_output_channel(**route.address)
        if route.channel == "webexteams":  # likewise
            return WebexTeamsBot(channel.token, None)
        if route.channel == "botframework":
            return outputs.CheckedBotFramework(channel.app_id, channel.app_password, **route.address)
        if route.channel == "twilio":
            return outputs.CheckedTwilio(channel.account_sid, channel.auth_token, channel.twilio_number)
        if route.channel == "facebook":
            return outputs.checked_facebook(channel)
        if route.channel == "rocketchat":
            return outputs.checked_rocket_chat(channel)
        if route.channel == "telegram":  # Rasa's own factory cannot run inside the event loop
            self._telegram = self._telegram or TelegramOutput(channel.access_token)
            return self._telegram
        return channel.get_output_channel()


async def _call_back(channel: InputChannel, message: dict[str, Any]) -> None:
    """Post to the callback URL directly, because Rasa's CallbackOutput hides errors."""
    try:
        await channel.callback_endpoint.request("post", json=message)
    except ClientResponseError as error:
        raise Undelivered(f"HTTP {error.status}", retry=is_temporary(error.status)) from None
