"""The ids of chats, as they are shown and as other files refer to them."""

from __future__ import annotations

import hmac
import os
import re
import secrets
from functools import cache
from pathlib import Path

from platformdirs import user_config_path

from rasa_ssa.common.atomic import draft_of
from rasa_ssa.common.errors import SsaError
from rasa_ssa.dialogues.masking import find
from rasa_ssa.dialogues.masking.numbers import is_international

KEY_VARIABLE = "RASA_SSA_ALIAS_KEY"

_SHORTEST_KEY = 32
_ALIAS = re.compile(r"chat-[0-9a-f]{16}")
# Sources number a sender's sessions differently, because not all of them keep every session.
_SESSION_NUMBER = re.compile(r"#\d+$")
# WhatsApp's ids are phone numbers with a country code and no "+".
_NUMBER_WITHOUT_PLUS = re.compile(r"\D*([0-9]{10,15})\D*")
# Excel rounds a long number, and drops a leading zero.
_SPOILED_BY_EXCEL = re.compile(r"\d{12,}|0\d+")


def sender_of(chat_id: str) -> str:
    """A chat's id without the number of its session."""
    return _SESSION_NUMBER.sub("", chat_id)


def _key_file() -> Path:
    return user_config_path("rasa-ssa") / "alias.key"


@cache
def _key() -> bytes:
    """The user's secret, made on first use. Without one, trying every phone number would undo an alias."""
    if key := os.environ.get(KEY_VARIABLE, "").strip().encode(errors="replace"):
        place = KEY_VARIABLE
    else:
        place = str(path := _key_file())
        try:
            if not path.exists():
                with draft_of(path) as draft:
                    draft.write_text(f"{secrets.token_hex(32)}\n", encoding="ascii")
            key = path.read_bytes().strip()
        except (OSError, SsaError) as error:
            raise SsaError(
                f"Cannot make or read {path}, the key that hides chat ids such as phone numbers. "
                f"Set {KEY_VARIABLE} to a secret that you keep, from `openssl rand -hex 32`."
            ) from error
    if len(key) < _SHORTEST_KEY:
        raise SsaError(
            f"{place}: the key must have at least {_SHORTEST_KEY} characters. "
            "Make one with `openssl rand -hex 32`."
        )
    return key


def alias(chat_id: str) -> str:
    """A stand-in for an id. It is the same for as long as the key is, so labels still find their chat."""
    sender = sender_of(chat_id)
    digest = hmac.digest(_key(), sender.encode(errors="replace"), "sha256")
    return f"chat-{digest.hex()[:16]}{chat_id[len(sender) :]}"


def alias_advice(chat_id: str) -> str:
    """A sentence to append when an id matches no chat. Empty unless the id is an alias."""
    if not _ALIAS.fullmatch(sender_of(chat_id)):
        return ""
    return (
        " That id is an alias, which matches only under the key that made it. If another user or machine "
        f"made it, set {KEY_VARIABLE} to their key, which they keep where you keep {_key_file()}."
    )


def shareable_id(chat_id: str) -> str:
    """The id, or its alias if it is a phone number or an address, or if Excel would spoil it."""
    needs_alias = _SPOILED_BY_EXCEL.fullmatch(chat_id) or is_personal(sender_of(chat_id))
    return alias(chat_id) if needs_alias else chat_id


def is_personal(sender: str) -> bool:
    """Whether an id is a phone number, an address or the like."""
    if (number := _NUMBER_WITHOUT_PLUS.fullmatch(sender)) and is_international(number[1], strictly=True):
        return True
    return any(
        one.kind == "email" or not re.search(r"\d", sender[: one.start] + sender[one.end :])
        for one in find(sender)
    )
