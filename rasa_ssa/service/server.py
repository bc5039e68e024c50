"""The HTTP side of the service: routes, the token, limits and metrics."""

from __future__ import annotations

import asyncio
import hmac
import ipaddress
import logging
import socket
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler
from prometheus_client import (
    CONTENT_TYPE_LATEST,
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    generate_latest,
)

from rasa_ssa.common.errors import SsaError
from rasa_ssa.common.logs import log_failure
from rasa_ssa.service import SCORE_PATH, TOKEN_VARIABLE
from rasa_ssa.service.scorer import Steps, TooLarge, advance

logger = logging.getLogger(__name__)

MOST_BYTES = 2 * 2**20
MOST_WAITING = 128
_READ_SECONDS = 20
_STOP_SECONDS = 10
_LINGER_SECONDS = 2  # for which the rest of a refused body is read and dropped
_OPEN_PATHS = ("/health", "/openapi.json")
_DESCRIPTION = Path(__file__).with_name("openapi.json")


def listening_socket(host: str, port: int, token: str) -> socket.socket:
    """A bound socket. An address that other machines could reach is refused without a token."""
    try:
        # One address, and the one that was checked: a name may stand for several. IPv4 is preferred.
        family, _, _, _, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
        if not token and not ipaddress.ip_address(address[0]).is_loopback:
            raise SsaError(
                f"Other machines can reach {host}, so it needs a token. Set {TOKEN_VARIABLE} to a long "
                "random text, which callers then send as `Authorization: Bearer <token>`."
            )
        return socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        raise SsaError(
            f"Cannot listen on {host!r}, port {port}: {error}. Choose another --host or --port."
        ) from error


class Service:
    """Serves `score`, which turns a request's body into the work that answers it.

    The workers are threads: the model runs outside Python's lock, and they share one model and one cache.
    """

    def __init__(self, score: Callable[[bytes], Steps], *, workers: int, token: str = "") -> None:
        self._score, self._token, self._waiting = score, token.encode(), 0
        self._workers = ThreadPoolExecutor(workers, "ssa-worker")
        self._registry = registry = CollectorRegistry()
        self._requests = Counter("ssa_requests", "Requests to score.", ["status"], registry=registry)
        self._seconds = Histogram(
            "ssa_request_seconds",
            "Time taken to answer a request to score, waiting included.",
            buckets=(0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.25, 1, 5),
            registry=registry,
        )
        waiting = Gauge("ssa_requests_in_progress", "Requests being scored or waiting.", registry=registry)
        waiting.set_function(lambda: self._waiting)

    def application(self) -> web.Application:
        # aiohttp would log the bytes of a malformed request, which may be a customer's words.
        protocol = {"lingering_time": _LINGER_SECONDS, "logger": logging.Logger("silent", logging.CRITICAL)}
        application = web.Application(
            client_max_size=MOST_BYTES, middlewares=[self._guard], handler_args=protocol
        )
        application.router.add_post(SCORE_PATH, self._answer)
        application.router.add_get("/health", self._health)
        application.router.add_get("/metrics", self._metrics)
        application.router.add_get("/openapi.json", self._describe)
        return application

    def run(self, listener: socket.socket, announce: Callable[[str], None]) -> None:
        """Serve until Ctrl-C or SIGTERM, and then let the requests in progress finish."""
        host, port = listener.getsockname()[:2]
        url = f"http://{f'[{host}]' if ':' in host else host}:{port}"
        with self._workers:
            web.run_app(
                self.application(),
                sock=listener,
                print=lambda _: announce(url),
                access_log=None,
                shutdown_timeout=_STOP_SECONDS,
            )

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        """Check the token, and give every refusal as JSON."""
        try:
            if request.path in _OPEN_PATHS or self._has_token(request):
                response = await handler(request)
            else:
                advice = "Send the service's token, as `Authorization: Bearer <token>`."
                response = _refusal(401, advice, {"WWW-Authenticate": "Bearer"})
        except web.HTTPRequestEntityTooLarge:
            response = _refusal(
                413, f"The request is over {MOST_BYTES:,} bytes. Send fewer or shorter turns."
            )
        except web.HTTPException as error:
            allowed = {"Allow": error.headers["Allow"]} if "Allow" in error.headers else None
            response = _refusal(error.status, f"{error.reason}. POST a dialogue to {SCORE_PATH}.", allowed)
        except SsaError as error:
            response = _refusal(413 if isinstance(error, TooLarge) else 400, str(error))
        except RecursionError:  # just shallow enough to parse, but not to read
            response = _refusal(400, "The request is nested too deeply. Send one dialogue.")
        except Exception:
            log_failure(logger, "A request could not be scored.")
            response = _refusal(
                500, "The request could not be scored. The service's log says where it failed."
            )
        if request.path == SCORE_PATH:
            self._requests.labels(response.status).inc()
        return response

    def _has_token(self, request: web.Request) -> bool:
        scheme, _, given = request.headers.get("Authorization", "").partition(" ")
        matches = hmac.compare_digest(given.strip().encode(errors="replace"), self._token)
        return not self._token or (scheme.lower() == "bearer" and matches)

    async def _answer(self, request: web.Request) -> web.Response:
        if (request.content_length or 0) > MOST_BYTES:  # before any of it is read
            raise web.HTTPRequestEntityTooLarge(MOST_BYTES, request.content_length or 0)
        try:
            body = await asyncio.wait_for(request.read(), _READ_SECONDS)
        except asyncio.TimeoutError:
            return _refusal(408, f"The request's body did not arrive within {_READ_SECONDS} seconds.")
        except (ConnectionError, web.RequestPayloadError):
            return _refusal(400, "The request's body is cut short or damaged. Send it again.")
        if self._waiting >= MOST_WAITING:
            return _refusal(503, "The service is busy. Try again, or run more copies.", {"Retry-After": "1"})
        self._waiting += 1
        try:
            with self._seconds.time():
                steps, loop = self._score(body), asyncio.get_running_loop()
                # A step at a time, so that a long dialogue does not hold up the short ones behind it.
                while (answer := await loop.run_in_executor(self._workers, advance, steps)) is None:
                    if request.transport is None:
                        return _refusal(499, "The caller has left.")
        finally:
            self._waiting -= 1
        return web.Response(body=answer, content_type="application/json")

    async def _health(self, _: web.Request) -> web.Response:
        """The service only listens once its model has scored a message."""
        return web.json_response({"status": "ok"})

    async def _metrics(self, _: web.Request) -> web.Response:
        return web.Response(
            body=generate_latest(self._registry), headers={"Content-Type": CONTENT_TYPE_LATEST}
        )

    async def _describe(self, _: web.Request) -> web.Response:
        return web.Response(body=_DESCRIPTION.read_bytes(), content_type="application/json")


def _refusal(status: int, message: str, headers: dict[str, str] | None = None) -> web.Response:
    return web.json_response({"error": message}, status=status, headers=headers)
