"""The live report: its data, for agents, and the scripts and styles of its page."""

from __future__ import annotations

import logging
from functools import cache
from importlib import resources

from sanic import response
from sanic.request import Request
from sanic.response import HTTPResponse

from rasa_ssa.components.desk import web
from rasa_ssa.desk.accounts import Agent
from rasa_ssa.desk.service import Desk
from rasa_ssa.errors import SsaError
from rasa_ssa.reports.live import PERIODS_IN_DAYS, LiveReport

logger = logging.getLogger(__name__)

_TYPES = {"js": "text/javascript", "css": "text/css"}


async def data(report: LiveReport, request: Request, desk: Desk, agent: Agent) -> HTTPResponse:
    days = web.number(request, "days")
    if days not in PERIODS_IN_DAYS:
        raise web.Problem(400, f"`days` must be one of {', '.join(map(str, PERIODS_IN_DAYS))}.")
    try:
        made = await report.as_json(desk.database.engine.url.render_as_string(hide_password=False), days)
    except SsaError as error:
        logger.error("%s", error)
        raise web.Problem(503, str(error)) from error
    return response.raw(made, content_type="application/json")


async def asset(request: Request, desk: Desk, name: str) -> HTTPResponse:
    if name not in _assets():
        raise web.Problem(404, "There is no such file.")
    return response.raw(_assets()[name], content_type=f"{_TYPES[name.rpartition('.')[2]]}; charset=utf-8")


@cache
def _assets() -> dict[str, bytes]:
    page = resources.files("rasa_ssa.reports") / "page"
    files = (*page.iterdir(), *(page / "vendor").iterdir())
    return {file.name: file.read_bytes() for file in files if file.name.rpartition(".")[2] in _TYPES}
