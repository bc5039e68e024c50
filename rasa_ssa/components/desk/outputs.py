"""Rasa's output channels, changed where they hide a refusal or would hold up the event loop."""

from __future__ import annotations

import asyncio
import logging
from functools import partial
from typing import Any

import requests
from rasa.core.channels.botframework import BotFramework
from rasa.core.channels.channel import InputChannel, OutputChannel
from rasa.core.channels.facebook import MessengerBot
from rasa.core.channels.twilio import TwilioOutput
from twilio.base.exceptions import TwilioRestException

from rasa_ssa.components import rasa_internals
from rasa_ssa.desk.delivery.courier import TIMEOUT_SECONDS, Undelivered, is_temporary

logger = logging.getLogger(__name__)


class CheckedBotFramework(BotFramework):
    """Posts from a thread, with a timeout. `in_turn` logs a failure, as Rasa does, so the turn goes on."""

    in_turn = False

    async def send(self, message_data: dict[str, Any]) -> None:
        try:
            await asyncio.wait_for(asyncio.to_thread(self._post, message_data), TIMEOUT_SECONDS)
        except Exception as error:
            if not self.in_turn:
                raise
            reason = error if isinstance(error, Undelivered) else type(error).__name__
            logger.error("Bot Framework did not take a message: %s.", reason)

    def _post(self, message_data: dict[str, Any]) -> None:
        headers = asyncio.run(rasa_internals.bot_framework_headers(self))
        if headers is None:
            raise Undelivered("Microsoft refused the bot's credentials")
        url = f"{self.global_uri}conversations/{self.conversation['id']}/activities"
        _check(requests.post(url, headers=headers, json=message_data, timeout=TIMEOUT_SECONDS))


class CheckedTwilio(TwilioOutput):
    async def send_text_message(self, recipient_id: str, text: str, **kwargs: Any) -> None:
        self._create(to=recipient_id, body=text)

    async def send_image_url(self, recipient_id: str, image: str, **kwargs: Any) -> None:
        self._create(to=recipient_id, media_url=[image])

    def _create(self, **message: Any) -> None:
        self.http_client.timeout = TIMEOUT_SECONDS
        try:
            self.messages.create(from_=self.twilio_number, **message)
        except TwilioRestException as error:
            raise Undelivered(f"Twilio error {error.code}", retry=is_temporary(error.status)) from None


def bot_framework_address(output: BotFramework) -> dict[str, Any]:
    service_url = output.global_uri.removesuffix("v3/")
    return {"conversation": output.conversation, "bot": output.bot, "service_url": service_url}


def without_blocking(output: OutputChannel) -> OutputChannel:
    """The output for the bot's own replies. Rasa's for Bot Framework can freeze the server for good."""
    if type(output) is not BotFramework:
        return output
    checked = CheckedBotFramework(output.app_id, output.app_password, **bot_framework_address(output))
    checked.in_turn = True
    return checked


def checked_facebook(channel: InputChannel) -> MessengerBot:
    output = channel.get_output_channel()
    session = output.messenger_client.session
    session.post = partial(_checked_post, session.post)
    return output


def checked_rocket_chat(channel: InputChannel) -> OutputChannel:
    output = channel.get_output_channel()
    post = output.rocket.chat_post_message
    output.rocket.chat_post_message = lambda *arguments, **options: _check(post(*arguments, **options))
    return output


def _checked_post(post: Any, url: str, **options: Any) -> requests.Response:
    return _check(post(url, **{**options, "timeout": TIMEOUT_SECONDS}))


def _check(response: requests.Response) -> requests.Response:
    if response.status_code >= 400:
        raise Undelivered(f"HTTP {response.status_code}", retry=is_temporary(response.status_code))
    return response
