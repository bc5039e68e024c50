"""Runs the Chatwoot agent bot. Events wait in the outbox too, which keeps them safe and in order."""

from __future__ import annotations

import json
import logging
import time
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import asdict, replace
from typing import Any

from rasa_ssa.desk.cases.edits import Cause, editing
from rasa_ssa.desk.chatwoot import protocol as chatwoot
from rasa_ssa.desk.chatwoot.protocol import Event
from rasa_ssa.desk.delivery import channels
from rasa_ssa.desk.delivery.courier import Destination, Undelivered, is_temporary
from rasa_ssa.desk.delivery.outbox import Parcel
from rasa_ssa.desk.service import Desk, Unavailable
from rasa_ssa.desk.settings import ChatwootSettings
from rasa_ssa.desk.store import schema
from rasa_ssa.desk.store.chats.transcripts import Entry, Line, last_question
from rasa_ssa.dialogues.masking import mask_secrets

logger = logging.getLogger(__name__)

_PATIENCE_SECONDS = 3600
_TURN_PATIENCE_SECONDS = 60  # then a person gets the chat that the assistant cannot answer
_OWN_REPLICA_SECONDS = 5
_ORIGINALS_KEPT = 1000
_CHATS_AT_ONCE = 16
_ROUTE = channels.Route(channels.CHATWOOT)


class ChatwootBot:
    """`handle(sender, key, text)` gives a customer's message to the assistant."""

    def __init__(
        self, desk: Desk, settings: ChatwootSettings, handle: Callable[[str, str, str], Awaitable[Any]]
    ) -> None:
        self._desk, self._settings, self._handle = desk, settings, handle
        self._originals: dict[str, str] = {}
        """The words of messages that were stored without their secrets. The assistant may need those."""
        desk.courier.destinations |= {
            chatwoot.INBOX: Destination(self._process, _PATIENCE_SECONDS, _CHATS_AT_ONCE, self._is_ours),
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
            question = await self._desk.read(self._last_question, event.sender)
            key, masked = f"{event.sender}:{event.key}", mask_secrets(event.text, question)
            if masked != event.text:
                self._originals[key] = event.text
                if len(self._originals) > _ORIGINALS_KEPT:
                    del self._originals[next(iter(self._originals))]
            payload = {**asdict(replace(event, text=masked)), "is_masked": masked != event.text}
            parcel = Parcel(key, chatwoot.INBOX, event.sender, payload)
            await self._desk.change(event.sender, self._desk.outbox.post, parcel)
        return 200

    def _last_question(self, sender: str) -> str:
        with self._desk.database.read() as connection:
            return last_question(connection, sender)

    def _is_ours(self, row: Any) -> bool:
        is_left = time.time() - row.created_at > _OWN_REPLICA_SECONDS
        return not row.payload.get("is_masked") or row.key in self._originals or is_left

    async def _process(self, row: Any) -> str:
        event = Event(**{name: value for name, value in row.payload.items() if name != "is_masked"})
        text = await self._desk.run(self._reconcile, event)
        try:
            if text is not None:
                await self._handle(event.sender, event.key, self._originals.get(row.key, text))
        except Exception as error:
            if time.time() - row.created_at < _TURN_PATIENCE_SECONDS:
                raise Undelivered(
                    str(error) if isinstance(error, Unavailable) else type(error).__name__
                ) from None
            await self._desk.run(self._give_to_people, event)
        self._originals.pop(row.key, None)
        return schema.DELIVERED

    def _reconcile(self, event: Event) -> str | None:
        """Returns the text for the assistant to answer or to score, if the event has any."""
        with editing(self._desk.database, self._desk.settings, Entry(event.sender, route=_ROUTE)) as edit:
            status = chatwoot.reconcile(edit, event)
            if event.speaker != schema.CUSTOMER:
                return None
            is_the_bots = edit.state not in schema.OWNED
            if status != "resolved" and event.has_words:
                return chatwoot.clicked(edit, event.text) if is_the_bots else event.text
            if not edit.has(event.key):
                edit.add(Line(schema.CUSTOMER, event.text, event.key, data={"to_agent": True}))
                if status != "resolved" and is_the_bots:  # a form would accept placeholder text as its answer
                    edit.tell("text_only")
        return None

    def _give_to_people(self, event: Event) -> None:
        entry = Entry(event.sender, [Line(schema.CUSTOMER, event.text, event.key, unmirrored=True)], _ROUTE)
        self._desk.lifecycle.escalate(
            entry, Cause("outage", "The assistant could not answer.", event.key), None
        )

    def _has_long_titles(self, sender: str) -> bool:
        with self._desk.database.read() as connection:
            return chatwoot.takes_long_titles(connection, sender)

    async def _call(self, row: Any) -> str:
        long_titles = "buttons" in row.payload and await self._desk.read(self._has_long_titles, row.sender)
        url, body = chatwoot.request_for(self._settings, row.sender, row.payload, long_titles=long_titles)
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
