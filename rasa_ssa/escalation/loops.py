"""The rule for a bot that is stuck: it keeps failing to understand, or keeps saying the same."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Annotated

from rasa_ssa.dialogues.turns import payload_intent
from rasa_ssa.escalation.history import WINDOW, Exchange
from rasa_ssa.escalation.phrases import is_acknowledgement, says_not_understood
from rasa_ssa.escalation.rules import CLEARLY_NEGATIVE, Rule

Times = Annotated[int, f"a whole number from 2 to {WINDOW - 1}", lambda value: 2 <= value < WINDOW]

_FALLBACK_INTENT = "nlu_fallback"
_REFUSAL_INTENT = "out_of_scope"  # what the "No" button of Rasa's two-stage fallback sends
_RASAS_FALLBACKS = ("action_default_ask_affirmation", "action_two_stage_fallback", "action_default_fallback")
_COMPARED_CHARACTERS = 300
_SAME_MESSAGE = 92
_SHORTEST_REPEAT_BYTES = 10  # about two words in English or Chinese; "yes" three times is no loop
_CODE = re.compile(r"(?=[A-Z]{0,12}\d)[A-Z\d]{5,}")
_MOST_WORDS_WITH_CODE = 6
_FEWEST_RETYPINGS = 2


@dataclass(frozen=True)
class BotLoop(Rule):
    """The bot keeps failing to understand, or keeps giving the same unwelcome reply."""

    reason = "bot_loop"
    fallbacks: Times = 3
    """How many messages in a row the bot must fail to understand or answer."""
    repeats: Times = 3
    """How many times the same reply, or the same message, makes a loop."""
    fallback_responses: tuple[str, ...] = ("utter_default", "utter_please_rephrase", "utter_ask_rephrase")
    """Responses that mean "I didn't understand", whatever their wording."""

    def check(self, exchanges: Sequence[Exchange]) -> str | None:
        *before, now = exchanges
        if not before or _is_moving_on(before[-1], now) or not _asks_something(now):
            return None
        # An "ok" that the bot does not understand neither adds to a loop nor ends it.
        counted = (
            one for one in reversed(before) if not self.was_not_understood(one) or _asks_something(one)
        )
        answered = list(islice(counted, max(self.fallbacks, self.repeats)))[::-1]
        # A turn is judged by the reply that it got: forms accept many answers that NLU calls a fallback.
        # The current turn has no reply yet, so its intent counts, but only as the end of such a run.
        needed = self.fallbacks - 1 if now.turn.intent == _FALLBACK_INTENT else self.fallbacks
        if len(answered) >= needed and all(map(self.was_not_understood, answered[-needed:])):
            return f"The bot could not understand or answer {self.fallbacks} messages in a row."
        run = answered[-self.repeats :]
        is_repeated = len(run) == self.repeats and (_got_one_reply(run) or _got_one_response(run))
        if is_repeated and _is_unwelcome(run, now):
            return f"The bot gave the same reply {self.repeats} times in a row."
        run = answered[1 - self.repeats :]
        if len(run) == self.repeats - 1 and _got_one_reply(run) and _is_one_message([*run, now]):
            return f"The customer sent the same message {self.repeats} times, and the reply did not change."
        if len(run) == self.repeats - 1 and _is_one_code([*run, now]):
            return f"The customer gave the same number {self.repeats} times in a row."
        return None

    def was_not_understood(self, exchange: Exchange) -> bool:
        # Without `utter_ask_rephrase` or `utter_default` in the domain, Rasa answers a "No" with silence.
        if _is_refusal(exchange) and not exchange.replies:
            return True
        names = (*self.fallback_responses, *_RASAS_FALLBACKS)
        return any(reply.response in names or says_not_understood(reply.text) for reply in exchange.replies)


def _is_refusal(exchange: Exchange) -> bool:
    return payload_intent(exchange.turn.text) == _REFUSAL_INTENT


def _asks_something(exchange: Exchange) -> bool:
    """False for an "ok", and for the "No" button under "Did you mean ...?"."""
    return not (_is_refusal(exchange) or is_acknowledgement(exchange.turn.text))


def _is_moving_on(before: Exchange, now: Exchange) -> bool:
    """Whether the customer is content, or the bot has just understood something new."""
    if now.score and now.score.for_escalation.sentiment.label == "positive":
        return True
    return now.turn.intent not in (None, _FALLBACK_INTENT, _REFUSAL_INTENT, before.turn.intent)


def _got_one_reply(run: Sequence[Exchange]) -> bool:
    replies = {"".join(reply.text for reply in exchange.replies).strip() for exchange in run}
    return len(replies) == 1 and "" not in replies


def _got_one_response(run: Sequence[Exchange]) -> bool:
    """Rasa picks one of a response's variations each time. An action's name says nothing of its answer."""
    names, *others = {tuple(reply.response or "" for reply in exchange.replies) for exchange in run}
    return bool(names) and not others and all(name.startswith("utter_") for name in names)


def _is_unwelcome(run: Sequence[Exchange], now: Exchange) -> bool:
    """Tell a stuck bot from one that rightly says "Added. Anything else?" to each new item."""
    # A form that asks again may well accept the current answer, whatever NLU made of it.
    asks_again = (run[-1].replies[-1].response or "").startswith("utter_ask_")
    baffled = not asks_again and all(
        one.turn.intent == _FALLBACK_INTENT and _asks_something(one) for one in run
    )
    is_displeased = any(one.negative >= CLEARLY_NEGATIVE for one in [*run[1:], now])
    return baffled or is_displeased or _retypings([*run, now]) >= _FEWEST_RETYPINGS


def _retypings(run: Sequence[Exchange]) -> int:
    """How many messages hold an earlier one again, as "3512jk Utrecht" does "3512 JK"."""
    # Several photos in a row may all be "[image]", and a button may rightly be pressed again.
    texts = [
        one.turn.text[:_COMPARED_CHARACTERS] for one in run if not one.turn.text.startswith(("[", "<", "/"))
    ]
    bare = [letters for text in texts if len(letters := re.sub(r"\W", "", text.casefold())) > 1]
    return sum(any(earlier in text for earlier in bare[:at]) for at, text in enumerate(bare))


def _is_one_code(run: Sequence[Exchange]) -> bool:
    """An order number or the like, given again and again, however the bot words its question."""
    texts = [
        re.sub("[/-]", "", exchange.turn.text[:_COMPARED_CHARACTERS]).strip().upper() for exchange in run
    ]
    if any(len(text.split()) > _MOST_WORDS_WITH_CODE for text in texts) or payload_intent(run[-1].turn.text):
        return False
    codes = {tuple(_CODE.findall(text)) for text in texts}
    is_bare = any(map(_CODE.fullmatch, texts[1:]))
    return len(codes) == 1 and is_bare and all(exchange.replies for exchange in run[:-1])


def _is_one_message(run: Sequence[Exchange]) -> bool:
    from rapidfuzz import fuzz  # here, so that an action server that only reads decisions need not have it

    texts = [exchange.turn.text[:_COMPARED_CHARACTERS].casefold() for exchange in run]
    if payload_intent(texts[0]) or len(texts[0].encode(errors="replace")) < _SHORTEST_REPEAT_BYTES:
        return False
    same_numbers = len({tuple(re.findall(r"\d+", text)) for text in texts}) == 1
    return same_numbers and all(fuzz.ratio(texts[0], text) >= _SAME_MESSAGE for text in texts[1:])
