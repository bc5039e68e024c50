"""How a reply gets to a customer."""

from __future__ import annotations

import textwrap
from dataclasses import dataclass, field
from typing import Any

PAGE = "page"
CHATWOOT = "chatwoot"
REST = "rest"

# Only the channel itself may use its prefix, so no other can read or write its chats.
PREFIXES = {PAGE: "ssa-page-", CHATWOOT: "ssa-chatwoot-"}

# Rasa sends each paragraph on these channels as a message of its own, of at most this many characters.
_LONGEST_MESSAGE = {
    "botframework": 4000,
    "facebook": 2000,
    "rocketchat": 5000,
    "slack": 4000,
    "telegram": 4096,
    "twilio": 1600,
    "webexteams": 2400,  # it allows 7,439 bytes
}


@dataclass(frozen=True)
class Route:
    channel: str
    reachable: bool = True
    """Whether the channel can address this one customer outside a turn."""
    address: dict[str, Any] = field(default_factory=dict)
    """What the channel needs for that, beyond the sender's id."""

    @property
    def is_collected(self) -> bool:
        """Whether the customer fetches replies, as against the desk pushing them."""
        return self.channel in (PAGE, REST)


NOWHERE = Route("unknown", reachable=False)


def reserved_route(sender: str) -> Route | None:
    """The route of a sender id that belongs to one of our own channels."""
    folded = sender.strip().lower()  # some tracker stores compare ids that way
    return next((Route(channel) for channel, prefix in PREFIXES.items() if folded.startswith(prefix)), None)


def parts_of(text: str, channel: str) -> list[str]:
    """The messages in which a text travels on a channel. There is always one."""
    if channel not in _LONGEST_MESSAGE:
        return [text]
    # The services count an emoji as two characters.
    width = _LONGEST_MESSAGE[channel] // (2 if max(text, default="") > "\uffff" else 1)
    wrapper = textwrap.TextWrapper(width, expand_tabs=False, replace_whitespace=False, break_on_hyphens=False)
    return [part for paragraph in text.strip().split("\n\n") for part in wrapper.wrap(paragraph)] or [""]
