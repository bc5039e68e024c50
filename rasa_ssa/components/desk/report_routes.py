"""The live report's data, for agents."""

from __future__ import annotations

import logging

from sanic import response
from sanic.request import Request
from sanic.response import HTTPResponse

from rasa_ssa.common.errors import SsaError
from rasa_ssa.components.desk import web
from rasa_ssa.desk.service import Desk
from rasa_ssa.desk.store.access.accounts import Agent
from rasa_ssa.reports.live import PERIODS_IN_DAYS, LiveReport

logger = logging.getLogger(__name__)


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
