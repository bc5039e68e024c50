"""The agents' pages and their API. See `add_routes`."""

from __future__ import annotations

import json
import time
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from typing import Any

from sanic import Blueprint, Sanic
from sanic.request import Request

from rasa_ssa.common.errors import SsaError
from rasa_ssa.components.desk import label_routes, report_routes, sessions, web
from rasa_ssa.components.desk.web import Handler, Problem, field
from rasa_ssa.desk.cases.casework import require_supervisor
from rasa_ssa.desk.changes import ANY_CHAT
from rasa_ssa.desk.service import Desk
from rasa_ssa.desk.store.access.accounts import Agent
from rasa_ssa.desk.store.chats.transcripts import storable
from rasa_ssa.desk.store.pages import saved_replies, search, views
from rasa_ssa.dialogues.events import SLOTS
from rasa_ssa.dialogues.masking import mask_secrets
from rasa_ssa.dialogues.turns import SENTIMENTS
from rasa_ssa.reports.live import LiveReport

_RASAS_SLOTS = ("requested_slot", "session_started_metadata")
_LONGEST_SLOT = 300
_NO_SUCH_CHAT = "There is no such chat. It may have been erased."


def add_routes(blueprint: Blueprint) -> None:
    """Register the agents' routes. To add a page or an API call, add a line to one of the two tables."""
    pages = {"/desk/": "desk.html", "/desk/report/": "report.html", "/desk/label/": "label.html"}
    api: dict[tuple[str, str], Handler] = {
        ("GET", "me"): _me,
        ("GET", "queue"): _queue,
        ("GET", "chat"): _chat,
        ("GET", "collected"): _collected,
        ("GET", "search"): _search,
        ("GET", "reasons"): _reasons,
        ("GET", "saved_replies"): _saved_replies,
        ("GET", "report"): partial(report_routes.data, LiveReport()),
        ("GET", "label_turns"): label_routes.turns,
        ("POST", "grade"): label_routes.grade,
        ("POST", "availability"): _set_availability,
        ("POST", "display_name"): _set_display_name,
        ("POST", "link_owner"): sessions.link_owner,
        ("POST", "sign_out"): sessions.sign_out,
        ("POST", "reply"): partial(_write, "reply"),
        ("POST", "note"): partial(_write, "note"),
        ("POST", "read"): _mark_read,
        ("POST", "pass"): _pass,
        ("POST", "label"): _label,
        ("POST", "false_alarm"): _false_alarm,
        ("POST", "save_reply"): _save_reply,
        ("POST", "delete_reply"): _delete_reply,
        ("POST", "close_follow_ups"): _close_follow_ups,
        ("POST", "erase"): _erase,
        **{("POST", step): partial(_take_step, step) for step in ("claim", "take_over", "release", "reopen")},
        **{("POST", step): partial(_close, step) for step in ("hand_back", "resolve")},
    }
    for path, name in pages.items():
        web.add_route(blueprint, "GET", path, partial(sessions.agents_page, name))
    for (method, name), handler in api.items():
        web.add_route(blueprint, method, f"/desk/api/{name}", partial(sessions.for_agent, handler))
    web.add_route(blueprint, "GET", "/desk/login", sessions.login_page)
    web.add_route(blueprint, "POST", "/desk/session", sessions.sign_in)
    web.add_route(blueprint, "GET", "/desk/static/<name>", web.static)
    blueprint.listener("after_server_start")(_remember_url)


async def _remember_url(app: Sanic, _: Any) -> None:
    desk = app.ctx.desk
    if url := desk.settings.public_url or (app.state.port and f"http://127.0.0.1:{app.state.port}"):
        await desk.run(desk.accounts.remember_url, url)


async def _me(request: Request, desk: Desk, agent: Agent) -> dict[str, Any]:
    limit = desk.settings.max_message_characters
    return {**asdict(agent), "csrf": sessions.csrf_token(request, desk), "max_message_characters": limit}


async def _set_availability(request: Request, desk: Desk, agent: Agent) -> dict[str, Any]:
    available = field(await web.read_json(request), "available", bool)
    await desk.run(desk.accounts.set_available, agent.name, available)
    desk.changes.announce(ANY_CHAT)
    return {}


async def _set_display_name(request: Request, desk: Desk, agent: Agent) -> dict[str, Any]:
    name = field(await web.read_json(request), "name", str)
    try:
        await desk.run(desk.accounts.set_display_name, agent.name, name)
    except SsaError as error:
        raise Problem(400, str(error)) from None
    return {}


async def _queue(request: Request, desk: Desk, agent: Agent) -> dict[str, Any]:
    """Asking for the queue is also how an agent shows that they are at the desk."""
    pages = {name: web.number(request, name) for name in views.LISTS}
    await desk.run(desk.accounts.check_in, agent.name, sessions.token_of(request))
    return await _when_changed(request, desk, ANY_CHAT, partial(desk.views.queue, agent, pages))


async def _chat(request: Request, desk: Desk, agent: Agent) -> dict[str, Any]:
    case_id, last = web.number(request, "case"), web.number(request, "last") or views.SHOWN_MESSAGES
    sender = web.private_text(request, "sender") or await desk.read(desk.views.sender_of, case_id)
    return await _when_changed(request, desk, sender, partial(desk.views.chat, sender, last, case_id))


async def _when_changed(request: Request, desk: Desk, sender: str | None, look: Callable[[], Any]) -> Any:
    """A long poll: answers once the view differs from the one whose digest is `seen`."""
    seen = request.args.get("seen")
    seconds = min(web.LONGEST_WAIT_SECONDS, desk.settings.agent_timeout_seconds / 3)

    def look_as_agent() -> dict[str, Any]:
        viewer = sessions.require_agent(request, desk)  # the session can end during the wait
        view = look()
        if view is None:
            raise Problem(404, _NO_SUCH_CHAT)
        return {**view, "digest": web.digest(view), "now": time.time(), "viewer": viewer.name}

    return await desk.until(sender, look_as_agent, lambda view: view["digest"] != seen, seconds)


async def _collected(request: Request, desk: Desk, agent: Agent) -> dict[str, Any]:
    """What the bot already knows of the customer: its filled slots, and the form that it is in."""
    sender, bot = web.private_text(request, "sender"), request.app.ctx.agent
    if not await desk.read(desk.lifecycle.is_known, sender):
        raise Problem(404, _NO_SUCH_CHAT)
    tracker = await bot.tracker_store.retrieve(sender) if bot.is_ready() else None
    found: dict[str, Any] = {"slots": {}, "structures": {}, "form": None, "asking": None}
    if tracker is None:
        return found
    for name, slot in tracker.slots.items():
        if slot.value not in (None, slot.initial_value) and name not in (*SLOTS, *_RASAS_SLOTS):
            # A mapping is usually an action's own bookkeeping, so the page folds it away.
            found["structures" if isinstance(slot.value, dict) else "slots"][name] = _shown_value(
                name, slot.value
            )
    form = tracker.active_loop_name
    return found | {"form": form, "asking": form and tracker.get_slot("requested_slot")}


def _shown_value(name: str, value: Any) -> str:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
    return storable(mask_secrets(text, previous=f"What is your {name.replace('_', ' ')}?"), _LONGEST_SLOT)


async def _search(request: Request, desk: Desk, agent: Agent) -> dict[str, Any]:
    text, reason = web.private_text(request, "q"), storable(request.args.get("reason", ""))
    since, until, before = (web.number(request, name) for name in ("since", "until", "before"))
    await desk.run(search.index_some, desk.database)  # so that what was said a moment ago is found
    return await desk.read(search.find, desk.database, search.Query(text, reason, since, until, before))


async def _reasons(request: Request, desk: Desk, agent: Agent) -> dict[str, Any]:
    return {"reasons": await desk.read(search.reasons, desk.database)}


async def _saved_replies(request: Request, desk: Desk, agent: Agent) -> dict[str, Any]:
    return {"replies": await desk.read(saved_replies.listed, desk.database)}


async def _save_reply(request: Request, desk: Desk, agent: Agent) -> dict[str, Any]:
    text = web.message_text(await web.read_json(request), desk)
    await desk.run(saved_replies.add, desk.database, text, agent.name)
    return await _saved_replies(request, desk, agent)


async def _delete_reply(request: Request, desk: Desk, agent: Agent) -> dict[str, Any]:
    await desk.run(saved_replies.remove, desk.database, _whole(await web.read_json(request), "id"))
    return await _saved_replies(request, desk, agent)


async def _act(desk: Desk, data: dict[str, Any], action: Callable[..., None], *given: Any) -> dict[str, Any]:
    sender = storable(field(data, "sender", str))
    await desk.change(sender, action, sender, *given)
    return {}


async def _take_step(step: str, request: Request, desk: Desk, agent: Agent) -> dict[str, Any]:
    return await _act(desk, await web.read_json(request), getattr(desk.casework, step), agent)


async def _close(step: str, request: Request, desk: Desk, agent: Agent) -> dict[str, Any]:
    data = await web.read_json(request)
    seen = _whole(data, "seen") if "seen" in data else None
    return await _act(desk, data, getattr(desk.casework, step), agent, seen)


async def _pass(request: Request, desk: Desk, agent: Agent) -> dict[str, Any]:
    data = await web.read_json(request)
    return await _act(desk, data, desk.casework.pass_to, agent, storable(field(data, "to", str), 100))


async def _write(kind: str, request: Request, desk: Desk, agent: Agent) -> dict[str, Any]:
    data = await web.read_json(request)
    key, text = web.message_fields(data, desk)
    return await _act(desk, data, getattr(desk.casework, kind), agent, f"{kind}:{key}", text)


async def _mark_read(request: Request, desk: Desk, agent: Agent) -> dict[str, Any]:
    data = await web.read_json(request)
    return await _act(desk, data, desk.casework.mark_read, agent, _whole(data, "seen"))


async def _label(request: Request, desk: Desk, agent: Agent) -> dict[str, Any]:
    data = await web.read_json(request)
    if data.get("label") not in (*SENTIMENTS, None):
        raise Problem(400, f"`label` must be null or one of {', '.join(SENTIMENTS)}.")
    return await _act(desk, data, desk.casework.correct, storable(field(data, "key", str)), data.get("label"))


async def _false_alarm(request: Request, desk: Desk, agent: Agent) -> dict[str, Any]:
    data = await web.read_json(request)
    trigger = storable(field(data, "trigger", str)) if "trigger" in data else None
    given = (_whole(data, "case"), field(data, "value", bool), trigger)
    return await _act(desk, data, desk.casework.mark_false_alarm, *given)


async def _close_follow_ups(request: Request, desk: Desk, agent: Agent) -> dict[str, Any]:
    require_supervisor(agent, "close follow-ups in bulk")
    data = await web.read_json(request)
    days = None if data.get("crowded") is True else _whole(data, "days")
    closed = await desk.run(desk.casework.close_follow_ups, agent.name, days)
    desk.changes.announce_all()
    return {"closed": closed}


async def _erase(request: Request, desk: Desk, agent: Agent) -> dict[str, Any]:
    require_supervisor(agent, "erase a chat")
    sender = storable(field(await web.read_json(request), "sender", str))
    try:
        erased = await desk.erase(sender)
    except SsaError as error:
        raise Problem(409, str(error)) from None
    return {"summary": erased.summary, "remaining": erased.remaining}


def _whole(data: dict[str, Any], name: str) -> int:
    if not 0 <= field(data, name, int) < 2**53:
        raise Problem(400, f"`{name}` must be a whole number, 0 or more.")
    return int(data[name])
