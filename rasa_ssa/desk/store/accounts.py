"""Agents, their passwords and sessions, and whether they are at the desk."""

from __future__ import annotations

import hashlib
import hmac
import re
import secrets
import time
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from rasa_ssa.common.errors import SsaError
from rasa_ssa.desk.store.database import Database
from rasa_ssa.desk.store.schema import agents, attempts, tokens
from rasa_ssa.desk.store.transcripts import storable

SESSION_SECONDS = 12 * 3600
LINK_SECONDS = 3600
SHORTEST_PASSWORD = 10
ATTEMPT_WINDOW_SECONDS = 15 * 60
ATTEMPTS_PER_NAME = 8
ATTEMPTS_PER_ADDRESS = 40

_NAME = re.compile(r"\w(?:[\w .@'-]{0,62}[\w.])?")
_CHECK_IN_SECONDS = 2
_COST = (2**15, 8, 3)  # scrypt's n, r and p


class TooManyAttempts(SsaError):
    pass


@dataclass(frozen=True)
class Agent:
    name: str
    supervisor: bool = False
    available: bool = True


class Accounts:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, name: str, password: str | None, *, supervisor: bool = False) -> None:
        """Add an agent. One without a password signs in by link."""
        if not _NAME.fullmatch(name):
            raise SsaError(f"{name!r} cannot be a name. Use up to 64 letters, digits, spaces and . @ ' - _")
        row = {"name": name, "password": _new_hash(password), "supervisor": supervisor}
        with self._database.write() as connection:
            if not connection.execute(
                self._database.insert(agents).values(row).on_conflict_do_nothing()
            ).rowcount:
                raise SsaError(f"There is already an agent called {name}.")

    def set_password(self, name: str, password: str) -> None:
        """Change the password, and end the agent's sessions."""
        self._change_and_sign_out(name, agents.update().values(password=_new_hash(password)))

    def remove(self, name: str) -> None:
        """Their sessions end now, and their claims lapse."""
        self._change_and_sign_out(name, agents.delete())

    def everyone(self) -> list[Any]:
        query = sa.select(agents.c.name, agents.c.supervisor, agents.c.available, agents.c.seen_at)
        with self._database.read() as connection:
            return list(connection.execute(query.order_by(agents.c.name)))

    def issue_link(self, name: str, seconds: float = LINK_SECONDS) -> str:
        """The token of a link that signs the agent in once."""
        if name not in {agent.name for agent in self.everyone()}:
            raise _no_such_agent(name)
        return self._issue("link", name, seconds)

    def sign_in_by_link(self, token: str) -> str | None:
        """A new session's token, if the link is unused and fresh."""
        with self._database.write() as connection:
            name = connection.execute(sa.select(tokens.c.agent).where(_valid("link", token))).scalar()
            spent = name and connection.execute(tokens.delete().where(_valid("link", token))).rowcount
        return self._issue("session", name, SESSION_SECONDS) if spent else None

    def sign_in(self, name: str, password: str, address: str) -> str | None:
        """A new session's token, if the password is right.

        Raises:
            TooManyAttempts: This name or address has failed too often of late.
        """
        name = storable(name, 100)
        self._count_attempt(name, address)
        with self._database.read() as connection:
            stored = connection.execute(sa.select(agents.c.password).where(agents.c.name == name)).scalar()
        # An unknown name takes as long as a wrong password.
        *cost, salt, _ = stored.split("$") if stored else (*_COST, "none", "")
        matches = hmac.compare_digest(_hash(password, salt, *map(int, cost)), stored or "")
        if not matches:
            return None
        with self._database.write() as connection:
            connection.execute(attempts.delete().where(attempts.c.name == name))
        return self._issue("session", name, SESSION_SECONDS)

    def signed_in(self, token: str) -> Agent | None:
        query = sa.select(agents.c.name, agents.c.supervisor, agents.c.available)
        query = query.join(tokens, tokens.c.agent == agents.c.name).where(_valid("session", token))
        with self._database.read() as connection:
            row = connection.execute(query).first()
        return Agent(*row) if row else None

    def sign_out(self, token: str, name: str) -> None:
        with self._database.write() as connection:
            connection.execute(tokens.delete().where(_valid("session", token)))
            connection.execute(agents.update().where(agents.c.name == name).values(seen_at=0))

    def check_in(self, name: str) -> None:
        """The agent has the desk open. A busy queue has them ask often, so most calls write nothing."""
        stale = agents.update().where(
            agents.c.name == name, agents.c.seen_at < time.time() - _CHECK_IN_SECONDS
        )
        with self._database.write() as connection:
            connection.execute(stale.values(seen_at=time.time()))

    def set_available(self, name: str, available: bool) -> None:
        """An agent who is not available keeps their chats, but no customer is queued for them."""
        with self._database.write() as connection:
            connection.execute(agents.update().where(agents.c.name == name).values(available=available))

    def _issue(self, kind: str, name: str, seconds: float) -> str:
        token = secrets.token_urlsafe(32)
        row = {"digest": _digest(token), "kind": kind, "agent": name, "expires_at": time.time() + seconds}
        with self._database.write() as connection:
            connection.execute(tokens.delete().where(tokens.c.expires_at < time.time()))
            connection.execute(tokens.insert().values(row))
        return token

    def _count_attempt(self, name: str, address: str) -> None:
        # Counted before the password is checked, so that guesses sent together do not all get through.
        count = sa.select(sa.func.count()).select_from(attempts)
        with self._database.write() as connection:
            connection.execute(attempts.delete().where(attempts.c.at < time.time() - ATTEMPT_WINDOW_SECONDS))
            row = attempts.insert().values(name=name, address=address, at=time.time())
            (attempt,) = connection.execute(row).inserted_primary_key
        with self._database.write() as connection:
            by_name = connection.execute(count.where(attempts.c.name == name)).scalar()
            by_address = connection.execute(count.where(attempts.c.address == address)).scalar()
            if by_name <= ATTEMPTS_PER_NAME and by_address <= ATTEMPTS_PER_ADDRESS:
                return
            # A refused attempt does not count, or the wait would never end.
            connection.execute(attempts.delete().where(attempts.c.id == attempt))
        raise TooManyAttempts(f"Too many attempts. Try again in {ATTEMPT_WINDOW_SECONDS // 60} minutes.")

    def _change_and_sign_out(self, name: str, change: Any) -> None:
        with self._database.write() as connection:
            if not connection.execute(change.where(agents.c.name == name)).rowcount:
                raise _no_such_agent(name)
            connection.execute(tokens.delete().where(tokens.c.agent == name))
            connection.execute(attempts.delete().where(attempts.c.name == name))


def link_url(base_url: str, token: str) -> str:
    """The token is in the fragment, which no server logs and no link preview spends."""
    return f"{base_url.rstrip('/')}/desk/login#link={token}"


def _no_such_agent(name: str) -> SsaError:
    return SsaError(f"There is no agent called {name}. `rasa-ssa desk agents` lists them.")


def _valid(kind: str, token: str) -> Any:
    return sa.and_(
        tokens.c.digest == _digest(token), tokens.c.kind == kind, tokens.c.expires_at > time.time()
    )


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def _new_hash(password: str | None) -> str | None:
    if password is None:
        return None
    if len(password) < SHORTEST_PASSWORD:
        raise SsaError(f"A password needs at least {SHORTEST_PASSWORD} characters.")
    return _hash(password, secrets.token_hex(16), *_COST)


def _hash(password: str, salt: str, n: int, r: int, p: int) -> str:
    key = hashlib.scrypt(password.encode(errors="replace"), salt=salt.encode(), n=n, r=r, p=p, maxmem=2**27)
    return f"{n}${r}${p}${salt}${key.hex()}"
