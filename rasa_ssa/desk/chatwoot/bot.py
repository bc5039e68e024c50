"""Runs the Chatwoot agent bot. Events wait in the outbox too, which keeps them safe and in order."""

from __future__ import annotations

import json
import logging
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import asdict
from typing import Any

from rasa_ssa.desk.cases.edits import editing
from rasa_ssa.desk.chatwoot import protocol as chatwoot
from rasa_ssa.desk.chatwoot.protocol import Event
from rasa_ssa.desk.delivery import channels
from rasa_ssa.desk.delivery.courier import Destination, Undelivered, is_temporary
from rasa_ssa.desk.delivery.outbox import Parcel
from rasa_ssa.desk.service import Desk
from rasa_ssa.desk.settings import ChatwootSettings
from rasa_ssa.desk.store import schema
from rasa_ssa.desk.store.transcripts import Entry, Line

logger = logging.getLogger(__name__)

_PATIENCE_SECONDS = 3600
_TURN_PATIENCE_SECONDS = 120  # a message that keeps failing holds up the rest of its chat
_CHATS_AT_ONCE = 16


class ChatwootBot:
    """`handle(sender, key, text)` gives a customer's message to the assistant."""

    def __init__(
        self, desk: Desk, settings: ChatwootSettings, handle: Callable[[str, str, str], Awaitable[Any]]
    ) -> None:
        self._desk, self._settings, self._handle = desk, settings, handle
        desk.courier.destinations |= {
            chatwoot.INBOX: Destination(self._process, _TURN_PATIENCE_SECONDS, _CHATS_AT_ONCE),
            channels.CHATWOOT: Destination(self._call, _PATIENCE_SECONDS, _CHATS_AT_ONCE),
        }

    async def receive(self, body: bytes, headers: Mapping[str, str], url_token: str) -> int:
        """Store an event, and return the HTTP status to answer with. Chatwoot waits only five seconds."""
        if not chatwoot.is_authentic(self._settings, body, headers, url_token):
            logger.warning(
                "Refused a Chatwoot event. Check the desk's `secret` or `url_token`, and the clock."
            )
            return 401
        try:
            event = chatwoot.parse_event(self._settings, json.loads(body), headers.get("x-chatwoot-delivery"))
        except (LookupError, ValueError, TypeError, AttributeError):
            return 400
        if event:
            parcel = Parcel(f"{event.sender}:{event.key}", chatwoot.INBOX, event.sender, asdict(event))
            await self._desk.change(event.sender, self._desk.outbox.post, parcel)
        return 200

    async def _process(self, row: Any) -> str:
        event = Event(**row.payload)
        is_message = await self._desk.run(self._reconcile, event)
        if is_message:
            await self._handle(event.sender, event.key, event.text)
        return schema.DELIVERED

    def _reconcile(self, event: Event) -> bool:
        """Returns whether the event is a customer's message for the assistant to answer or to score."""
        entry = Entry(event.sender, route=channels.Route(channels.CHATWOOT))
        with editing(self._desk.database, self._desk.settings, entry) as edit:
            chatwoot.reconcile(edit, event)
            if event.speaker == schema.CUSTOMER and event.status == "resolved":
                edit.add(Line(schema.CUSTOMER, event.text, event.key))
        return event.speaker == schema.CUSTOMER and event.status != "resolved"

    async def _call(self, row: Any) -> str:
        url, body = chatwoot.request_for(self._settings, row.sender, row.payload)
        # Both spellings: nginx drops a header with underscores unless it is told not to.
        headers = dict.fromkeys(("api_access_token", "api-access-token"), self._settings.access_token)
        try:
            answer = await self._desk.courier.post(url, is_temporary, json=body, headers=headers)
        except Undelivered as failure:
            if not row.payload.get("optional"):  # older Chatwoots allow bots fewer calls
                raise
            logger.warning("Chatwoot refused %s: %s. The hand-over goes on.", row.payload["path"], failure)
            return schema.UNCONFIRMED
        if "confirms" in row.payload:
            await self._desk.run(self._confirm, row.sender, _id_in(answer))
        return schema.DELIVERED

    def _confirm(self, sender: str, message_id: int) -> None:
        with editing(self._desk.database, self._desk.settings, sender) as edit:
            chatwoot.confirm(edit, message_id)


def _id_in(answer: bytes) -> int:
    try:
        return int(json.loads(answer)["id"])
    except (LookupError, ValueError, TypeError):  # the note is posted, and raising would post it again
        return 0
