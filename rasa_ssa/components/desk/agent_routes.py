"""The agents' side: signing in, the desk's page, and its API. See `add_routes`."""

from __future__ import annotations

import asyncio
import hmac
import time
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from typing import Any
from urllib.parse import urlsplit

from sanic import Blueprint, response
from sanic.request import Request
from sanic.response import HTTPResponse

from rasa_ssa.components.desk import report_routes, web
from rasa_ssa.components.desk.web import Handler, Problem, field
from rasa_ssa.desk.service import Desk
from rasa_ssa.desk.store.accounts import SESSION_SECONDS, Agent
from rasa_ssa.desk.store.changes import ANY_CHAT
from rasa_ssa.desk.store.transcripts import storable
from rasa_ssa.dialogues.turns import SENTIMENTS
from rasa_ssa.reports.live import LiveReport

_COOKIE = "ssa_desk"
_STEPS = ("claim", "take_over", "release", "hand_back", "resolve")


def add_routes(blueprint: Blueprint) -> None:
    """A further page or API for agents is one more line in these two tables."""
    pages = {"/desk/": "desk.html", "/desk/report/": "report.html"}
    api: dict[tuple[str, str], Handler] = {
        ("GET", "me"): _me,
        ("GET", "queue"): _queue,
        ("GET", "chat"): _chat,
        ("GET", "report"): partial(report_routes.data, LiveReport()),
        ("POST", "availability"): _set_availability,
        ("POST", "sign_out"): _sign_out,
        ("POST", "reply"): partial(_write, "reply"),
        ("POST", "note"): partial(_write, "note"),
        ("POST", "label"): _label,
        ("POST", "false_alarm"): _false_alarm,
        **{("POST", step): partial(_take_step, step) for step in _STEPS},
    }
    for path, name in pages.items():
        web.add_route(blueprint, "GET", path, partial(_page, name))
    for (method, name), handler in api.items():
        web.add_route(blueprint, method, f"/desk/api/{name}", partial(_for_agent, handler))
    web.add_route(blueprint, "GET", "/desk/login", _login_page)
    web.add_route(blueprint, "POST", "/desk/session", _sign_in)
    web.add_route(blueprint, "GET", "/desk/static/<name>", web.static)


async def _signed_in(request: Request, desk: Desk) -> Agent | None:
    token = request.cookies.get(_COOKIE)
    return await desk.read(desk.accounts.signed_in, token) if token else None


async def _require_agent(request: Request, desk: Desk) -> Agent:
    agent = await _signed_in(request, desk)
    if agent is None:
        raise Problem(401, "Sign in first.")
    return agent


async def _for_agent(handler: Handler, request: Request, desk: Desk) -> Any:
    _require_own_page(request, desk)
    agent = await _require_agent(request, desk)
    given = request.headers.get("x-csrf-token", "").encode(errors="replace")
    if request.method == "POST" and not hmac.compare_digest(given, _csrf_token(request, desk).encode()):
        raise Problem(403, "The request has no valid CSRF token. Reload the page.")
    return await handler(request, desk, agent)


def _require_own_page(request: Request, desk: Desk) -> None:
    """`rasa run --cors "*"` would otherwise let a page on a sibling host read the API."""
    site, origin = request.headers.get("sec-fetch-site"), request.headers.get("origin")
    hosts = (request.headers.get("host"), urlsplit(desk.settings.public_url or "//.").netloc)
    is_own = site in ("same-origin", "none") if site else not origin or origin.partition("://")[2] in hosts
    if not is_own:
        raise Problem(403, "The desk answers only its own pages.")


def _csrf_token(request: Request, desk: Desk) -> str:
    return desk.database.sign("csrf", request.cookies[_COOKIE])


async def _page(name: str, request: Request, desk: Desk) -> HTTPResponse:
    if request.path == "/desk" or await _signed_in(request, desk):
        return web.page(request, name)  # which only redirects /desk to /desk/
    return response.redirect("../" * (request.path.count("/") - 2) + "login")


async def _login_page(request: Request, desk: Desk) -> HTTPResponse:
    return web.page(request, "login.html")


async def _sign_in(request: Request, desk: Desk) -> HTTPResponse:
    _require_own_page(request, desk)
    data = await web.read_json(request)
    if "link" in data:
        token = await desk.run(desk.accounts.sign_in_by_link, field(data, "link", str))
        refusal = "This link has been used or has expired. Sign in with a password, or ask for a new link."
    else:
        given = (field(data, "name", str), field(data, "password", str), web.address_of(request))
        # Slow by design, so not on the desk's threads.
        token = await asyncio.to_thread(desk.accounts.sign_in, *given)
        refusal = "That name and password don't match."
    if token is None:
        raise Problem(401, refusal)
    secure = request.scheme == "https" or (desk.settings.public_url or "").startswith("https:")
    answer = web.as_json({})
    # With no Path it belongs to this URL's folder, wherever a proxy has put the desk.
    attributes = f"Max-Age={SESSION_SECONDS}; HttpOnly; SameSite=Lax{'; Secure' if secure else ''}"
    answer.headers["Set-Cookie"] = f"{_COOKIE}={token}; {attributes}"
    return answer


async def _sign_out(request: Request, desk: Desk, agent: Agent) -> dict[str, Any]:
    await desk.run(desk.accounts.sign_out, request.cookies[_COOKIE], agent.name)
    return {}


async def _me(request: Request, desk: Desk, agent: Agent) -> dict[str, Any]:
    limit = desk.settings.max_message_characters
    return {**asdict(agent), "csrf": _csrf_token(request, desk), "max_message_characters": limit}


async def _set_availability(request: Request, desk: Desk, agent: Agent) -> dict[str, Any]:
    available = field(await web.read_json(request), "available", bool)
    await desk.run(desk.accounts.set_available, agent.name, available)
    desk.changes.announce(ANY_CHAT)
    return {}


async def _queue(request: Request, desk: Desk, agent: Agent) -> dict[str, Any]:
    """Asking for the queue is also how an agent shows that they are at the desk."""
    await desk.run(desk.accounts.check_in, agent.name)
    return await _when_changed(request, desk, ANY_CHAT, partial(desk.views.queue, agent))


async def _chat(request: Request, desk: Desk, agent: Agent) -> dict[str, Any]:
    sender = request.args.get("sender") or await desk.read(desk.views.sender_of, web.number(request, "case"))
    sender = storable(sender or "")
    return await _when_changed(request, desk, sender, partial(desk.views.chat, sender))


async def _when_changed(request: Request, desk: Desk, sender: str | None, look: Callable[[], Any]) -> Any:
    """A long poll: answers once the view differs from the one whose digest is `seen`."""
    seen = request.args.get("seen")
    seconds = min(web.LONGEST_WAIT_SECONDS, desk.settings.agent_timeout_seconds / 3)

    def look_as_agent() -> dict[str, Any]:
        if not desk.accounts.signed_in(request.cookies[_COOKIE]):  # the session can end during the wait
            raise Problem(401, "Sign in first.")
        view = look()
        if view is None:
            raise Problem(404, "There is no such chat. It may have been erased.")
        return {**view, "digest": web.digest(view), "now": time.time()}

    return await desk.until(sender, look_as_agent, lambda view: view["digest"] != seen, seconds)


async def _act(
    desk: Desk, data: dict[str, Any], action: Callable[..., None], *arguments: Any
) -> dict[str, Any]:
    sender = storable(field(data, "sender", str))
    await desk.change(sender, action, sender, *arguments)
    return {}


async def _take_step(step: str, request: Request, desk: Desk, agent: Agent) -> dict[str, Any]:
    return await _act(desk, await web.read_json(request), getattr(desk.casework, step), agent)


async def _write(kind: str, request: Request, desk: Desk, agent: Agent) -> dict[str, Any]:
    data = await web.read_json(request)
    key, text = web.message_fields(data, desk)
    return await _act(desk, data, getattr(desk.casework, kind), agent, f"{kind}:{key}", text)


async def _label(request: Request, desk: Desk, agent: Agent) -> dict[str, Any]:
    data = await web.read_json(request)
    if data.get("label") not in (*SENTIMENTS, None):
        raise Problem(400, f"`label` must be null or one of {', '.join(SENTIMENTS)}.")
    return await _act(desk, data, desk.casework.correct, storable(field(data, "key", str)), data.get("label"))


async def _false_alarm(request: Request, desk: Desk, agent: Agent) -> dict[str, Any]:
    data = await web.read_json(request)
    if not 0 < field(data, "case", int) < 2**63:
        raise Problem(400, "`case` must be a case's number.")
    return await _act(desk, data, desk.casework.mark_false_alarm, data["case"], field(data, "value", bool))
