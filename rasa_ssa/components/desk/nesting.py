"""Refuses JSON nested so deeply that Rasa would run out of stack while it copies the tracker."""

from __future__ import annotations

import json
from typing import Any

from sanic.request import Request
from sanic.response import HTTPResponse

from rasa_ssa.components.desk import web

DEEPEST = 50
REFUSAL = f"JSON can be nested up to {DEEPEST} deep, also in a message's payload."

_GUARDED = ("/webhooks/", "/conversations/", "/model/parse", "/model/predict")
_MAY_OPEN = (b"[", b"{", b"%", b"\\u")  # a form or a JSON string can escape a bracket


def is_too_deep(data: Any) -> bool:
    """Counts the JSON in a payload such as `/intent{"entity": …}` too, since Rasa parses that."""
    level, depth = [data], 0
    while level:
        if depth > DEEPEST:
            return True
        try:
            level, depth = [inner for value in level for inner in _inside(value)], depth + 1
        except RecursionError:
            return True
    return False


def refuse_deep_request(request: Request) -> HTTPResponse | None:
    """A middleware for Rasa's own channels and its HTTP API."""
    if not request.path.startswith(_GUARDED) or sum(map(request.body.count, _MAY_OPEN)) < DEEPEST:
        return None
    try:
        is_refused = is_too_deep(json.loads(request.body))
    except RecursionError:
        is_refused = True
    except ValueError:  # not JSON: a form, as Twilio posts
        is_refused = is_too_deep(request.form)
    return web.as_json({"error": REFUSAL}, 400) if is_refused else None


def _inside(value: Any) -> list[Any]:
    if isinstance(value, dict):
        return list(value.values())
    if isinstance(value, list):
        return value
    if isinstance(value, str) and value.lstrip().startswith("/") and "{" in value:
        try:
            return [json.JSONDecoder().raw_decode(value, value.index("{"))[0]]
        except ValueError:
            return []
    return []
