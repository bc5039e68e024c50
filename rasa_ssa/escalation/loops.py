"""The rule for a bot that is stuck: it keeps failing to understand, or keeps saying the same."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from rapidfuzz import fuzz

from rasa_ssa.dialogues.turns import payload_intent
from rasa_ssa.escalation.history import WINDOW, Exchange
from rasa_ssa.escalation.rules import Rule

Times = Annotated[int, f"a whole number from 2 to {WINDOW - 1}", lambda value: 2 <= value < WINDOW]

_FALLBACK_INTENT = "nlu_fallback"
_NOT_UNDERSTOOD = re.compile(
    r"\bI(?: a|['’])?m not sure (?:what you|I underst)|\b(?:you|please|try) rephras"
    r"|\bI (?:\w+ )?(?:did|do|could|can)(?: ?not|n?['’]?t) "
    r"(?:\w+ )?(?:understand|(?:get|catch|follow) (?:that|you))"
    r"|没有?(?:听|看)(?:懂|清|明白)|沒有?(?:聽|看)(?:懂|清|明白)|[没沒]有?(?:理解|明白)|不太?(?:明白|理解)[您你]"
    r"|[换換][个個种種一]+(?:[说說问問]法|方式)",
    re.IGNORECASE,
)
_COMPARED_CHARACTERS = 300
_SAME_MESSAGE = 92
_SHORTEST_REPEAT_BYTES = 10  # about two words in English or Chinese; "yes" three times is no loop
_SOME_DISPLEASURE = 0.5


@dataclass(frozen=True)
class BotLoop(Rule):
    reason = "bot_loop"
    fallbacks: Times = 3
    repeats: Times = 3
    fallback_responses: tuple[str, ...] = ("utter_default", "utter_please_rephrase", "utter_ask_rephrase")

    def check(self, exchanges: Sequence[Exchange]) -> str | None:
        *answered, now = exchanges
        if not answered or _is_moving_on(answered[-1], now):
            return None
        # A turn is judged by the reply that it got: forms accept many answers that NLU calls a fallback.
        # The current turn has no reply yet, so its intent counts, but only as the end of such a run.
        needed = self.fallbacks - (now.turn.intent == _FALLBACK_INTENT)
        if len(answered) >= needed and all(map(self._was_not_understood, answered[-needed:])):
            return f"The bot failed to understand {self.fallbacks} messages in a row."
        run = answered[-self.repeats :]
        if len(run) == self.repeats and _got_one_reply(run) and _is_unwelcome(run, now):
            return f"The bot gave the same reply {self.repeats} times in a row."
        run = answered[1 - self.repeats :]
        if len(run) == self.repeats - 1 and _got_one_reply(run) and _is_one_message([*run, now]):
            return f"The customer sent the same message {self.repeats} times, and the reply did not change."
        return None

    def _was_not_understood(self, exchange: Exchange) -> bool:
        return any(
            reply.response in self.fallback_responses
            or _NOT_UNDERSTOOD.search(reply.text[:_COMPARED_CHARACTERS])
            for reply in exchange.replies
        )


def _is_moving_on(before: Exchange, now: Exchange) -> bool:
    """Whether the customer is content, or the bot has just understood something new."""
    if now.score and now.score.sentiment.label == "positive":
        return True
    return now.turn.intent not in (None, _FALLBACK_INTENT, before.turn.intent)


def _got_one_reply(run: Sequence[Exchange]) -> bool:
    replies = {"".join(reply.text for reply in exchange.replies).strip() for exchange in run}
    return len(replies) == 1 and "" not in replies


def _is_unwelcome(run: Sequence[Exchange], now: Exchange) -> bool:
    """Tell a stuck bot from one that rightly says "Added. Anything else?" to each new item."""
    # A form that asks again may well accept the current answer, whatever NLU made of it.
    asks_again = (run[-1].replies[-1].response or "").startswith("utter_ask_")
    baffled = not asks_again and all(one.turn.intent == _FALLBACK_INTENT for one in run)
    return baffled or any(one.negative >= _SOME_DISPLEASURE for one in [*run[1:], now])


def _is_one_message(run: Sequence[Exchange]) -> bool:
    texts = [exchange.turn.text[:_COMPARED_CHARACTERS].casefold() for exchange in run]
    if payload_intent(texts[0]) or len(texts[0].encode(errors="replace")) < _SHORTEST_REPEAT_BYTES:
        return False
    same_numbers = len({tuple(re.findall(r"\d+", text)) for text in texts}) == 1
    return same_numbers and all(fuzz.ratio(texts[0], text) >= _SAME_MESSAGE for text in texts[1:])
