"""Signing in, and the guards around the agents' pages and API."""

from __future__ import annotations

import asyncio
import hmac
from typing import Any
from urllib.parse import urlsplit

from sanic import response
from sanic.request import Request
from sanic.response import HTTPResponse

from rasa_ssa.components.desk import web
from rasa_ssa.components.desk.web import Handler, Problem, field
from rasa_ssa.desk.service import Desk
from rasa_ssa.desk.store.access.accounts import DEVICE_SECONDS, Agent

_SESSION_COOKIE = "ssa_desk"
_DEVICE_COOKIE = "ssa_desk_device"


def token_of(request: Request) -> str:
    return str(request.cookies.get(_SESSION_COOKIE, ""))


def csrf_token(request: Request, desk: Desk) -> str:
    return desk.database.sign("csrf", token_of(request))


def require_agent(request: Request, desk: Desk) -> Agent:
    """It reads the database, so call it on one of the desk's threads."""
    agent = desk.accounts.signed_in(token_of(request)) if token_of(request) else None
    if agent is None:
        raise Problem(401, "Sign in first.")
    return agent


async def for_agent(handler: Handler, request: Request, desk: Desk) -> Any:
    """Run `handler(request, desk, agent)` for a request from a signed-in agent's own page."""
    _require_own_page(request, desk)
    agent = await desk.read(require_agent, request, desk)
    given = request.headers.get("x-csrf-token", "").encode(errors="replace")
    if request.method == "POST" and not hmac.compare_digest(given, csrf_token(request, desk).encode()):
        raise Problem(403, "The request has no valid CSRF token. Reload the page.", "csrf")
    return await handler(request, desk, agent)


async def agents_page(name: str, request: Request, desk: Desk) -> HTTPResponse:
    if request.path == "/desk" or await desk.read(desk.accounts.signed_in, token_of(request)):
        return web.page(request, name)  # which only redirects /desk to /desk/
    why = "?why=ended" if token_of(request) else ""
    return response.redirect(f"{'../' * (request.path.count('/') - 2)}login{why}")


async def login_page(request: Request, desk: Desk) -> HTTPResponse:
    return web.page(request, "login.html")


async def sign_in(request: Request, desk: Desk) -> HTTPResponse:
    _require_own_page(request, desk)
    data, accounts = await web.read_json(request), desk.accounts
    if "link" in data:
        token = await desk.run(accounts.sign_in_by_link, field(data, "link", str))
        refusal = "This link has been used or has expired. Sign in with a password, or ask for a new link."
    else:
        given = (field(data, "name", str), field(data, "password", str), web.address_of(request))
        # Password hashing is slow on purpose, so it stays off the desk's threads.
        token = await asyncio.to_thread(accounts.sign_in, *given, request.cookies.get(_DEVICE_COOKIE, ""))
        refusal = "That name and password don't match."
    agent = await desk.read(accounts.signed_in, token) if token else None
    if token is None or agent is None:
        raise Problem(401, refusal, "bad_link" if "link" in data else "bad_password")
    answer = web.as_json({})
    # It outlives the session, so that the sign-in page can say that the session has ended.
    _set_cookie(request, desk, answer, _SESSION_COOKIE, token)
    device = await desk.run(accounts.device_token, agent.name)
    _set_cookie(request, desk, answer, _DEVICE_COOKIE, device)
    return answer


async def link_owner(request: Request, desk: Desk, agent: Agent) -> dict[str, Any]:
    """Whose link this is, without spending it. The page asks before it changes the account."""
    link = field(await web.read_json(request), "link", str)
    return {"name": await desk.read(desk.accounts.owner_of, "link", link)}


async def sign_out(request: Request, desk: Desk, agent: Agent) -> dict[str, Any]:
    await desk.run(desk.accounts.sign_out, token_of(request), agent.name)
    return {}


def _set_cookie(request: Request, desk: Desk, answer: HTTPResponse, name: str, value: str) -> None:
    secure = request.scheme == "https" or (desk.settings.public_url or "").startswith("https:")
    # With no Path it belongs to this URL's folder, wherever a proxy has put the desk.
    attributes = f"Max-Age={DEVICE_SECONDS}; HttpOnly; SameSite=Lax{'; Secure' if secure else ''}"
    answer.headers.add("Set-Cookie", f"{name}={value}; {attributes}")


def _require_own_page(request: Request, desk: Desk) -> None:
    """`rasa run --cors "*"` would otherwise let a page on a sibling host read the API."""
    site, origin = request.headers.get("sec-fetch-site"), request.headers.get("origin")
    hosts = (request.headers.get("host"), urlsplit(desk.settings.public_url or "//.").netloc)
    is_own = site in ("same-origin", "none") if site else not origin or origin.partition("://")[2] in hosts
    if not is_own:
        raise Problem(403, "The desk answers only its own pages.")
