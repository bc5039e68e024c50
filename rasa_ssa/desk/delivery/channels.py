"""How a reply gets to a customer."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

PAGE = "page"
CHATWOOT = "chatwoot"
REST = "rest"

# Only the channel itself may use its prefix, so no other can read or write its chats.
PREFIXES = {PAGE: "ssa-page-", CHATWOOT: "ssa-chatwoot-"}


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
