"""The tokens that give a customer their own chat, and no other."""

from __future__ import annotations

import base64
import hashlib
import hmac
import re
import secrets
from typing import NamedTuple

from rasa_ssa.desk.delivery import channels
from rasa_ssa.desk.store.database import Database

_PAGE_TOKEN = re.compile(r"[0-9a-f]{64}")


class Customer(NamedTuple):
    sender: str
    channel: str


def page_token() -> str:
    return secrets.token_hex(32)


def rest_token(database: Database, sender: str) -> str:
    return f"{base64.urlsafe_b64encode(sender.encode()).decode()}.{database.sign('rest', sender)}"


def customer_of(database: Database, token: str) -> Customer | None:
    if _PAGE_TOKEN.fullmatch(token):
        # The sender id shows in logs and alerts, so it must not lead back to the token.
        digest = hashlib.sha256(token.encode()).hexdigest()[:32]
        return Customer(channels.PREFIXES[channels.PAGE] + digest, channels.PAGE)
    try:
        sender = base64.urlsafe_b64decode(token.partition(".")[0]).decode()
        is_genuine = hmac.compare_digest(token.encode(), rest_token(database, sender).encode())
    except ValueError:
        return None
    return Customer(sender, channels.REST) if is_genuine else None
