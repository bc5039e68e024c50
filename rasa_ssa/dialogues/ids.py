"""The ids of chats, as they are shown and as other files refer to them."""

from __future__ import annotations

import hashlib
import re

from rasa_ssa.dialogues.masking import find

# Sources number a sender's sessions differently, because not all of them keep every session.
_SESSION_NUMBER = re.compile(r"#\d+$")
# Excel rounds a long number, and drops a leading zero.
_SPOILED_BY_EXCEL = re.compile(r"\d{12,}|0\d+")


def sender_of(chat_id: str) -> str:
    """A chat's id without the number of its session."""
    return _SESSION_NUMBER.sub("", chat_id)


def alias(chat_id: str) -> str:
    """A stand-in for an id, always the same, by which labels still find their chat."""
    sender = sender_of(chat_id)
    digest = hashlib.blake2b(sender.encode(errors="replace"), digest_size=8).hexdigest()
    return f"chat-{digest}{chat_id[len(sender) :]}"


def shareable_id(chat_id: str) -> str:
    """The id, or its alias if it is a phone number or an address, or if Excel would spoil it."""
    sender = sender_of(chat_id)
    is_personal = any(
        one.kind == "email" or not re.search(r"\d", sender[: one.start] + sender[one.end :])
        for one in find(sender)
    )
    return alias(chat_id) if is_personal or _SPOILED_BY_EXCEL.fullmatch(chat_id) else chat_id
