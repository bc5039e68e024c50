"""What all the desk's routes share: headers, limits, errors and static files."""

from __future__ import annotations

import hashlib
import ipaddress
import json
import logging
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import sqlalchemy as sa
from sanic import Blueprint, response
from sanic.request import Request
from sanic.response import HTTPResponse

from rasa_ssa.desk.cases.edits import Refused
from rasa_ssa.desk.logs import log_store_failure
from rasa_ssa.desk.service import Desk
from rasa_ssa.desk.store.access.accounts import TooManyAttempts
from rasa_ssa.desk.store.chats.transcripts import storable
from rasa_ssa.web import MEDIA_TYPES, page_files

logger = logging.getLogger(__name__)

Handler = Callable[..., Awaitable[Any]]

LARGEST_BODY = 128 * 1024
LONGEST_WAIT_SECONDS = 25

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self'{images}; "
    "base-uri 'none'; form-action 'none'; frame-ancestors {ancestors}"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY.format(images="", ancestors="'none'"),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


class Problem(Exception):
    """Answers the request with this status and message. A page translates those that have a `code`."""

    def __init__(self, status: int, message: str, code: str | None = None) -> None:
        super().__init__(message)
        self.status, self.code = status, code


def add_route(blueprint: Blueprint, method: str, path: str, handler: Handler, *, outage: int = 503) -> None:
    """`handler(request, desk, **parameters)` returns a response, or what to send as JSON."""

    async def guarded(request: Request, **parameters: Any) -> HTTPResponse:
        try:
            result = await handler(request, request.app.ctx.desk, **parameters)
        except Problem as problem:
            result = _error(problem.status, problem)
        except Refused as refusal:
            result = _error(409, refusal)
        except TooManyAttempts as refusal:
            result = _error(429, refusal)
        except sa.exc.SQLAlchemyError as error:
            log_store_failure(logger, "The desk's database failed", error)
            result = _error(outage, "The desk's database is unavailable. Try again shortly.")
        answer = result if isinstance(result, HTTPResponse) else as_json(result)
        for name, value in _HEADERS.items():
            answer.headers.setdefault(name, value)
        return answer

    # Streamed, or Sanic would take in 100 MB before any handler could refuse it.
    name = f"{method} {path}"
    blueprint.add_route(guarded, path, methods=[method], name=name, stream=method == "POST")


def as_json(data: Any, status: int = 200) -> HTTPResponse:
    return response.json(data, status, dumps=json.dumps)


async def read_body(request: Request, limit: int = LARGEST_BODY) -> bytes:
    body = bytearray()
    while (chunk := await request.stream.read()) is not None:
        body += chunk
        if len(body) > limit:
            raise Problem(413, f"The request is larger than {limit // 1024} KB.")
    return bytes(body)


async def read_json(request: Request) -> dict[str, Any]:
    # A form on another site cannot send this type.
    if request.content_type.split(";")[0].strip().lower() != "application/json":
        raise Problem(415, "Send JSON, with Content-Type: application/json.")
    try:
        data = json.loads(await read_body(request))
    except (ValueError, RecursionError):
        data = None
    if not isinstance(data, dict):
        raise Problem(400, "The body must be a JSON object.")
    return data


def field(data: dict[str, Any], name: str, kind: type) -> Any:
    if type(data.get(name)) is not kind:
        raise Problem(400, f"`{name}` is missing, or is not of type {kind.__name__}.")
    return data[name]


def number(request: Request, name: str) -> int:
    """A whole number from the query, 0 if it is absent."""
    text = request.args.get(name, "0")
    if not (text.isascii() and text.isdecimal() and len(text) <= 15):
        raise Problem(400, f"`{name}` must be a whole number.")
    return int(text)


def private_text(request: Request, name: str) -> str:
    """A parameter that may be personal data. The pages send it in a header, because proxies log URLs."""
    return storable(unquote(request.headers.get(f"x-desk-{name}", "")) or request.args.get(name, ""))


def message_fields(data: dict[str, Any], desk: Desk) -> tuple[str, str]:
    """The id that a page gave a message, so that a retry is harmless, and its text."""
    key = field(data, "id", str)
    if not (8 <= len(key) <= 64 and key.isascii() and key.replace("-", "").isalnum()):
        raise Problem(400, "`id` must be 8 to 64 letters, digits or hyphens, and new for each message.")
    return key, message_text(data, desk)


def message_text(data: dict[str, Any], desk: Desk) -> str:
    text: str = field(data, "text", str).strip()
    if not text:
        raise Problem(400, "The message is empty.")
    if len(text) > desk.settings.max_message_characters:
        raise Problem(413, f"A message can have up to {desk.settings.max_message_characters} characters.")
    return text


def digest(data: Any) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:16]


def address_of(request: Request) -> str:
    """The client's address. One IPv6 client has a whole /64 to choose from, so that counts as one."""
    text = str(request.remote_addr or request.ip)[:64]
    try:
        address = ipaddress.IPv6Address(text.strip("[]"))
    except ValueError:
        return text
    return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))


def page(request: Request, name: str, *, embedders: tuple[str, ...] | None = None) -> HTTPResponse:
    """An HTML page. Its links are relative, so that it also works under a proxy's path."""
    if name != "login.html" and not request.path.endswith("/"):
        return response.redirect(f"{request.path.rpartition('/')[2]}/")
    answer = _file(name)
    if embedders is not None:  # a customer's page, which also shows the bot's images
        policy = _POLICY.format(images=" https:", ancestors=" ".join(("'self'", *embedders)))
        answer.headers["Content-Security-Policy"] = policy
    return answer


async def static(request: Request, desk: Desk, name: str) -> HTTPResponse:
    if name not in page_files() or name.endswith(".html"):
        raise Problem(404, "There is no such file.")
    return _file(name)


def _file(name: str) -> HTTPResponse:
    return response.text(page_files()[name], content_type=f"{MEDIA_TYPES[Path(name).suffix]}; charset=utf-8")


def _error(status: int, cause: object) -> HTTPResponse:
    code = getattr(cause, "code", None)
    return as_json({"error": str(cause), **({"code": code} if code else {})}, status)
