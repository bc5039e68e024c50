"""Lists the chats whose turns the desk has missed, in the tracker store, where the list outlives a replica.

Rasa's stores hold nothing but trackers, so a list is a tracker with an event for each chat. There are
several, so that each stays short and a locked one holds up no turn.
"""

from __future__ import annotations

import logging
import zlib
from dataclasses import asdict

from rasa.shared.core.events import ActionExecuted, Event, SessionStarted
from rasa.shared.core.trackers import DialogueStateTracker

from rasa_ssa.common.errors import SsaError
from rasa_ssa.components.desk.turns.events import put_in_order
from rasa_ssa.components.desk.turns.locks import Hold
from rasa_ssa.components.desk.turns.trackers import OURS, Trackers
from rasa_ssa.components.session import session_backwards
from rasa_ssa.desk.delivery.channels import Route

logger = logging.getLogger(__name__)

LISTS = tuple(f"{OURS}missed-{number}" for number in range(16))


async def add(trackers: Trackers, sender: str, route: Route | None) -> None:
    """List a chat. If that fails, this process still has its turns, and so does its tracker."""
    first = zlib.crc32(sender.encode()) % len(LISTS)
    for name in LISTS[first:] + LISTS[:first]:
        hold = Hold(trackers.agent.lock_store, name)
        try:
            if hold.take():
                listed = await trackers.load(name)
                if sender not in _chats_in(listed):
                    chat = {"sender": sender, "route": route and asdict(route)}
                    await _append(trackers, listed, ActionExecuted("ssa_missed", metadata=chat))
                return
        except Exception as error:
            logger.debug("A chat that the desk has missed could not be listed: %s", type(error).__name__)
            return
        finally:
            hold.release()


async def chats(trackers: Trackers, name: str) -> dict[str, Route | None]:
    return _chats_in(await trackers.load(name))


async def clear(trackers: Trackers, name: str) -> None:
    """Call it with the list's lock."""
    try:
        await trackers.erase(name, rewrite=False)
    except SsaError:  # a custom store cannot delete
        await _append(trackers, await trackers.load(name), SessionStarted())


def _chats_in(listed: DialogueStateTracker) -> dict[str, Route | None]:
    notes = (event.metadata for event in session_backwards(listed))
    return {note["sender"]: note["route"] and Route(**note["route"]) for note in notes}


async def _append(trackers: Trackers, listed: DialogueStateTracker, event: Event) -> None:
    listed.update(event)
    put_in_order(listed, len(listed.events) - 1)
    await trackers.save(listed, [event])
