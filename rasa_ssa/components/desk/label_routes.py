"""The API of the desk's labelling page."""

from __future__ import annotations

from typing import Any

from sanic.request import Request

from rasa_ssa.components.desk import web
from rasa_ssa.desk.service import Desk
from rasa_ssa.desk.store.access.accounts import Agent
from rasa_ssa.desk.store.chats.transcripts import storable
from rasa_ssa.labelling.rubric import RUBRIC, read_answer
from rasa_ssa.labelling.stored import save_labels, turns_to_label

_TURNS_AT_A_TIME = 40
_MOST_SKIPPED = 400


async def turns(request: Request, desk: Desk, agent: Agent) -> dict[str, Any]:
    """A turn that the page has skipped is still unlabelled and is chosen again, so the page asks for more."""
    limit = _TURNS_AT_A_TIME + min(web.number(request, "skipped"), _MOST_SKIPPED)
    return {"rubric": RUBRIC, "turns": await desk.read(turns_to_label, desk.database, agent.name, limit)}


async def grade(request: Request, desk: Desk, agent: Agent) -> dict[str, Any]:
    data = await web.read_json(request)
    if not (labels := read_answer(data)):
        raise web.Problem(400, "Send `grade` as a digit or P, and `anger` and `request` as true or false.")
    labels |= {"labelled_by": agent.name, "at_random": web.field(data, "at_random", bool)}
    sender, key = (storable(web.field(data, name, str)) for name in ("sender", "key"))
    await desk.change(sender, save_labels, desk.database, sender, key, labels)
    return {}
