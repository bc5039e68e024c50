"""The customer's turn in progress, as the gate shares it with the policy and the save hook."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from rasa.core.channels.channel import UserMessage

from rasa_ssa.desk.cases.lifecycle import ChatStatus
from rasa_ssa.desk.delivery.channels import Route


@dataclass
class DeskTurn:
    message: UserMessage
    route: Route
    status: ChatStatus
    started: float = field(default_factory=time.time)
    read_ahead_seconds: float = 0.0
    is_over: bool = False
    met_stale_pause: bool = False
    """The tracker is paused for a case that the desk does not have, as after restoring a backup."""

    @property
    def can_hand_over(self) -> bool:
        return self.status.obstacle is None

    @property
    def would_hear_request(self) -> bool:
        """Whether a request for a person would do more than repeat an open follow-up."""
        return self.can_hand_over or self.status.state is None


# Not in the message's metadata, which its sender controls.
_current: ContextVar[DeskTurn | None] = ContextVar("desk_turn", default=None)


def current_turn(sender: str) -> DeskTurn | None:
    """None without the desk, and outside a turn. A reminder inherits the context of the turn that set it."""
    turn = _current.get()
    return turn if turn and not turn.is_over and turn.message.sender_id == sender else None


@contextmanager
def taking(turn: DeskTurn) -> Iterator[None]:
    token = _current.set(turn)
    try:
        yield
    finally:
        turn.is_over = True
        _current.reset(token)
