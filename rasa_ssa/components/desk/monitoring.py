"""Health and Prometheus metrics."""

from __future__ import annotations

import time
from typing import Any

from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Gauge, generate_latest
from sanic import response
from sanic.request import Request
from sanic.response import HTTPResponse

from rasa_ssa.components.desk.web import Problem
from rasa_ssa.components.health import has_bearer
from rasa_ssa.components.metrics import REGISTRY
from rasa_ssa.desk.service import Desk, Unavailable
from rasa_ssa.desk.store import schema


async def health(request: Request, desk: Desk) -> dict[str, Any]:
    """200 when this replica can answer a customer, and keep the turn in both stores."""
    await desk.read(desk.views.revisions, [""])
    if desk.writer.is_failing:
        raise Problem(503, "The desk's database is failing to store turns. Check that its disk has room.")
    try:
        await request.app.ctx.hooks.check()
    except Unavailable as error:
        raise Problem(503, str(error)) from error
    return {"status": "ok"}


async def metrics(request: Request, desk: Desk) -> HTTPResponse:
    if not has_bearer(request, desk.settings.metrics_token):
        raise Problem(401, "Send the desk's `metrics_token`, as Authorization: Bearer <token>.")
    shared = await desk.read(_from_database, desk)
    return response.raw(generate_latest(REGISTRY) + generate_latest(shared), content_type=CONTENT_TYPE_LATEST)


def _from_database(desk: Desk) -> CollectorRegistry:
    """What is the same on every replica."""
    registry = CollectorRegistry()
    cases = Gauge("ssa_cases", "Open cases.", ["state"], registry=registry)
    wait = Gauge("ssa_longest_wait_seconds", "The longest current wait for an agent.", registry=registry)
    outbox = Gauge("ssa_outbox", "Deliveries pending or failed.", ["destination", "state"], registry=registry)
    for state in (*schema.OWNED, schema.FOLLOW_UP):
        cases.labels(state)
    for state, count, since in desk.views.open_cases():
        cases.labels(state).set(count)
        if state == schema.WAITING:
            wait.set(time.time() - since)
    for destination, state, count, _ in desk.outbox.backlog():
        outbox.labels(destination, state).set(count)
    return registry
