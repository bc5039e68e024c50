"""Lets Rasa's REST and callback channels report a failure. By themselves they answer 200 whatever happens."""

from __future__ import annotations

from contextvars import ContextVar

from rasa.core.channels.channel import OutputChannel
from sanic.request import Request
from sanic.response import HTTPResponse

NOT_TAKEN = 503
"""Nothing has the message, so the caller should send it again."""
NOT_STORED_YET = 504
"""The bot has acted on the message, but only this process knows."""

_status: ContextVar[int | None] = ContextVar("desk_status", default=None)


def has_caller(output: OutputChannel) -> bool:
    """Whether a program waits for the status. A service such as Telegram would only repeat the message."""
    return output.name() in ("collector", "callback")


def answer_with(status: int) -> None:
    """Call it in the request's own task."""
    _status.set(status)


def apply(request: Request, response: HTTPResponse) -> None:
    """A response middleware."""
    if status := _status.get():
        _status.set(None)  # one task serves all the requests of a connection
        response.status = status
