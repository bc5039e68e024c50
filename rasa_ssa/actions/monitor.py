"""A custom action that scores the chat and sets the `ssa_` slots, for a Rasa that cannot load the components.

With RASA_SSA_URL it asks the service, and imports nothing but rasa-sdk and the standard library.
"""

from __future__ import annotations

import asyncio
import json
import logging
import os
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import takewhile
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener

from rasa_sdk import Action, Tracker
from rasa_sdk.events import SlotSet
from rasa_sdk.executor import CollectingDispatcher

from rasa_ssa.common.logs import log_failure
from rasa_ssa.dialogues import CUSTOMER, Turn
from rasa_ssa.dialogues.events import ESCALATION_SLOT, SATISFACTION_SLOT, SENTIMENT_SLOT, recent_session
from rasa_ssa.dialogues.scores import PARSE_DATA_KEY, Satisfaction, Sentiment
from rasa_ssa.service import SCORE_PATH, TOKEN_VARIABLE

logger = logging.getLogger(__name__)

_TIMEOUT_SECONDS = 10
_MOST_TURNS = 200
_KEPT_CHARACTERS = 2000  # of each end of a long turn, so that one pasted log cannot overfill every request


class ActionSsaScore(Action):
    """Sets `ssa_sentiment`, `ssa_satisfaction` and `ssa_escalation`. It says nothing, and never raises.

    It is set up by environment variables. RASA_SSA_URL and RASA_SSA_TOKEN name a running `rasa-ssa serve`.
    Without them it scores in this process, with the optional RASA_SSA_CONFIG and RASA_SSA_MODEL.
    """

    def __init__(self) -> None:
        _scorer()  # so that a wrong config or model stops the action server as it starts

    def name(self) -> str:
        return "action_ssa_score"

    async def run(
        self, dispatcher: CollectingDispatcher, tracker: Tracker, domain: Any
    ) -> list[dict[str, Any]]:
        try:
            turns = _latest(recent_session(reversed(tracker.events)).turns)
            body = json.dumps({"turns": [_sent(turn) for turn in turns]}).encode()
            answer = json.loads(await asyncio.to_thread(lambda: _scorer()(body)))
            return _slots(answer, _messages_since_last_run(tracker.events))
        except OSError as error:
            logger.error("The service did not score the chat (%s). Check RASA_SSA_URL and the token.", error)
        except Exception:  # the bot must carry on
            log_failure(logger, "The chat could not be scored.")
        return [SlotSet(ESCALATION_SLOT, None)]


@cache
def _scorer() -> Callable[[bytes], bytes]:
    """The process's scorer. It is not kept on the action, because newer SDKs pickle actions."""
    url = os.environ.get("RASA_SSA_URL")
    return _through_service(url, os.environ.get(TOKEN_VARIABLE)) if url else _in_process()


def _through_service(url: str, token: str | None) -> Callable[[bytes], bytes]:
    headers = {"Content-Type": "application/json", **({"Authorization": f"Bearer {token}"} if token else {})}
    address = Request(url.rstrip("/").removesuffix(SCORE_PATH) + SCORE_PATH).full_url  # refuses a bad URL
    opener = build_opener(ProxyHandler({}))  # customers' words go to that address, and to no proxy

    def score(body: bytes) -> bytes:
        with opener.open(Request(address, body, headers), timeout=_TIMEOUT_SECONDS) as response:
            return bytes(response.read())

    return score


def _in_process() -> Callable[[bytes], bytes]:
    from rasa_ssa.project.monitoring import Monitoring
    from rasa_ssa.service.scorer import DialogueScorer

    config, model = (os.environ.get(name) or None for name in ("RASA_SSA_CONFIG", "RASA_SSA_MODEL"))
    return DialogueScorer(Monitoring.load(config, model)).score


def _latest(turns: Sequence[Turn]) -> Sequence[Turn]:
    """The end of a long chat. Its start moves in large steps, because each move misses the scorer's cache."""
    step = _MOST_TURNS // 2
    return turns[max(0, (len(turns) - 1) // step - 1) * step :]


def _sent(turn: Turn) -> dict[str, Any]:
    text = turn.text
    if len(text) > 2 * _KEPT_CHARACTERS:
        text = f"{text[:_KEPT_CHARACTERS]} {text[-_KEPT_CHARACTERS:]}"
    return {
        "role": turn.role,
        "text": text,
        "intent": turn.intent,
        "slot": turn.slot,
        "response": turn.response,
    }


def _messages_since_last_run(events: Sequence[Mapping[str, Any]]) -> int:
    """How many messages are new. At least one, so that a second run in a turn gives the same slots."""
    newer = takewhile(
        lambda one: (one["event"], one.get("name")) != ("slot", SENTIMENT_SLOT), reversed(events)
    )
    return max(1, sum(turn.role == CUSTOMER for turn in recent_session(newer).turns))


def _slots(answer: Mapping[str, Any], new_messages: int) -> list[dict[str, Any]]:
    """An escalation in any new message counts, since a flow may not run this action on every turn."""
    messages = [turn for turn in answer["turns"] if turn["role"] == CUSTOMER][-new_messages:]
    decisions = [{"shadow": False, **turn["escalation"]} for turn in messages if turn["escalation"]]
    escalation = SlotSet(ESCALATION_SLOT, None)
    if decision := min(decisions, key=lambda one: one["shadow"], default=None):
        escalation = SlotSet(ESCALATION_SLOT, None if decision["shadow"] else decision["reason"])
        escalation["metadata"] = {PARSE_DATA_KEY: {**decision, "message_id": None}}
    return [
        SlotSet(SENTIMENT_SLOT, Sentiment(**messages[-1]["sentiment"]).label if messages else "neutral"),
        SlotSet(SATISFACTION_SLOT, Satisfaction(**answer["satisfaction"]).label),
        escalation,
    ]
