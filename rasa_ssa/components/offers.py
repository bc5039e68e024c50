"""All that the policy knows of the desk: what it can do for the turn in progress.

The desk makes an offer for each turn. The policy answers through the tracker, by recording an escalation.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass


@dataclass(frozen=True)
class Offer:
    can_hand_over: bool
    """A person will take the chat if it escalates. The desk then pauses the bot, once the case is stored."""
    can_flag: bool = True
    """An escalation will reach the team, so the customer may be told so."""
    has_open_case: bool = False
    """The team already has this chat to follow up."""


# Not in the message's metadata, which its sender controls.
_offers: ContextVar[dict[str, Offer]] = ContextVar("desk_offers")


def current_offer(sender: str) -> Offer | None:
    """None without the desk, and outside a customer's turn."""
    return _offers.get({}).get(sender)


@contextmanager
def offering(sender: str, offer: Offer) -> Iterator[None]:
    offers = {sender: offer}
    token = _offers.set(offers)
    try:
        yield
    finally:
        offers.clear()  # a reminder inherits the context of the turn that set it
        _offers.reset(token)
