"""Health and Prometheus metrics on Rasa's own server, for an assistant without the desk."""

from __future__ import annotations

import hmac
from typing import Any

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from rasa.core.channels.channel import InputChannel
from sanic import Blueprint, response
from sanic.request import Request
from sanic.response import HTTPResponse

from rasa_ssa.components.config_errors import as_config_error
from rasa_ssa.components.metrics import REGISTRY
from rasa_ssa.project.settings import HealthSettings


def has_bearer(request: Request, token: str | None) -> bool:
    """Whether a request carries the token. None does if no token is set."""
    return bool(token and hmac.compare_digest((request.token or "").encode(errors="replace"), token.encode()))


class HealthChannel(InputChannel):
    """Serves /ssa/health and, given a `metrics_token`, /ssa/metrics. It takes no messages."""

    def __init__(self, settings: HealthSettings) -> None:
        self._settings = settings

    @classmethod
    def name(cls) -> str:
        return "ssa_health"

    @classmethod
    def from_credentials(cls, credentials: dict[str, Any] | None) -> HealthChannel:
        with as_config_error():
            return cls(HealthSettings.parse(credentials))

    def url_prefix(self) -> str:
        return "/ssa"

    def blueprint(self, on_new_message: Any) -> Blueprint:
        blueprint = Blueprint("rasa_ssa_health")

        @blueprint.get("/health")
        async def health(request: Request) -> HTTPResponse:
            agent = request.app.ctx.agent
            if not (agent and agent.is_ready()):
                return response.json({"error": "The assistant has no model loaded."}, 503)
            return response.json({"status": "ok"})

        @blueprint.get("/metrics")
        async def metrics(request: Request) -> HTTPResponse:
            if not has_bearer(request, self._settings.metrics_token):
                advice = "Give HealthChannel a `metrics_token`, and send it as Authorization: Bearer <token>."
                return response.json({"error": advice}, 401)
            return response.raw(generate_latest(REGISTRY), content_type=CONTENT_TYPE_LATEST)

        return blueprint
