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
from rasa_ssa.desk.store.chats.transcripts import storable
from rasa_ssa.desk.store.database import Database
from rasa_ssa.desk.store.schema import agents, attempts, meta, tokens

SESSION_SECONDS = 12 * 3600
LINK_SECONDS = 3600
DEVICE_SECONDS = 90 * 86_400
SHORTEST_PASSWORD = 10
ATTEMPT_WINDOW_SECONDS = 15 * 60
ATTEMPTS_PER_NAME_AND_ADDRESS = 8
ATTEMPTS_PER_ADDRESS = 40
ATTEMPTS_PER_NAME = 100  # from all the places where the agent has never signed in

_NAME = re.compile(r"\w(?:[\w .@'-]{0,62}[\w.])?")
_LONGEST_DISPLAY_NAME = 64
_CHECK_IN_SECONDS = 2
_AGENT = (agents.c.name, agents.c.supervisor, agents.c.available, agents.c.display_name)
_COST = (2**15, 8, 3)  # scrypt's n, r and p


class TooManyAttempts(SsaError):
    code = "too_many_attempts"


@dataclass(frozen=True)
class Agent:
    name: str
    supervisor: bool = False
    available: bool = True
    display_name: str | None = None

    @property
    def shown_name(self) -> str:
        """What customers see."""
        return self.display_name or self.name


class Accounts:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(
        self, name: str, password: str | None, *, supervisor: bool = False, display_name: str = ""
    ) -> None:
        """Add an agent. One without a password signs in by link."""
        if not _NAME.fullmatch(name):
            raise SsaError(f"{name!r} cannot be a name. Use up to 64 letters, digits, spaces and . @ ' - _")
        row = {"name": name, "password": _new_hash(password), "supervisor": supervisor}
        row["display_name"] = _checked_display_name(display_name)
        with self._database.write() as connection:
            if not connection.execute(
                self._database.insert(agents).values(row).on_conflict_do_nothing()
            ).rowcount:
                raise SsaError(f"There is already an agent called {name}.")

    def set_password(self, name: str, password: str) -> None:
        """Change the password, and end the agent's sessions."""
        self._change_and_sign_out(name, agents.update().values(password=_new_hash(password)))

    def set_display_name(self, name: str, display_name: str) -> None:
        """Without one, customers see the sign-in name."""
        change = agents.update().values(display_name=_checked_display_name(display_name))
        with self._database.write() as connection:
            if not connection.execute(change.where(agents.c.name == name)).rowcount:
                raise _no_such_agent(name)

    def remove(self, name: str) -> None:
        """Their sessions end now, and their claims lapse."""
        self._change_and_sign_out(name, agents.delete())

    def everyone(self) -> list[Any]:
        query = sa.select(*_AGENT, agents.c.seen_at)
        with self._database.read() as connection:
            return list(connection.execute(query.order_by(agents.c.name)))

    def issue_link(self, name: str, seconds: float = LINK_SECONDS) -> str:
        """The token of a link that signs the agent in once."""
        if name not in {agent.name for agent in self.everyone()}:
            raise _no_such_agent(name)
        return self._issue("link", name, seconds)

    def remember_url(self, url: str) -> None:
        """Where the server listens, so that a command can make links without being told."""
        row = self._database.insert(meta).values(name="url", value=url)
        with self._database.write() as connection:
            connection.execute(row.on_conflict_do_update(index_elements=["name"], set_={"value": url}))

    def last_url(self) -> str | None:
        with self._database.read() as connection:
            url: str | None = connection.scalar(sa.select(meta.c.value).where(meta.c.name == "url"))
        return url

    def sign_in_by_link(self, token: str) -> str | None:
        """A new session's token, if the link is unused and fresh."""
        with self._database.write() as connection:
            name = connection.execute(sa.select(tokens.c.agent).where(_valid("link", token))).scalar()
            spent = name and connection.execute(tokens.delete().where(_valid("link", token))).rowcount
        return self._issue("session", name, SESSION_SECONDS) if spent else None

    def sign_in(self, name: str, password: str, address: str, device: str = "") -> str | None:
        """A new session's token, if the password is right.

        Failures are counted for each address, so that those made elsewhere cannot lock the agent out.

        Args:
            device: A `device_token` from an earlier sign-in. That browser's failures are counted apart.

        Raises:
            TooManyAttempts: This name or address has failed too often of late.
        """
        name = storable(name, 100)
        is_own_device = self.owner_of("device", device) == name
        from_here = self._database.sign("address", f"{address} {name}")
        place = _digest(device) if is_own_device else address
        self._count_attempt(name, place, is_known=is_own_device or bool(self.owner_of("address", from_here)))
        with self._database.read() as connection:
            stored = connection.execute(sa.select(agents.c.password).where(agents.c.name == name)).scalar()
        # An unknown name takes as long as a wrong password.
        *cost, salt, _ = stored.split("$") if stored else (*_COST, "none", "")
        matches = hmac.compare_digest(_hash(password, salt, *map(int, cost)), stored or "")
        if not matches:
            return None
        with self._database.write() as connection:
            connection.execute(attempts.delete().where(attempts.c.name == name, attempts.c.address == place))
        self._issue("address", name, DEVICE_SECONDS, from_here)
        return self._issue("session", name, SESSION_SECONDS)

    def device_token(self, name: str) -> str:
        """Marks a browser as one in which the agent has signed in. It gives no access."""
        return self._issue("device", name, DEVICE_SECONDS)

    def owner_of(self, kind: str, token: str) -> str | None:
        with self._database.read() as connection:
            name: str | None = connection.scalar(sa.select(tokens.c.agent).where(_valid(kind, token)))
        return name

    def signed_in(self, token: str) -> Agent | None:
        query = (
            sa.select(*_AGENT).join(tokens, tokens.c.agent == agents.c.name).where(_valid("session", token))
        )
        with self._database.read() as connection:
            row = connection.execute(query).first()
        return Agent(*row) if row else None

    def sign_out(self, token: str, name: str) -> None:
        """End one session. The agent stays present if the desk is open in another."""
        elsewhere = sa.select(sa.func.coalesce(sa.func.max(tokens.c.seen_at), 0)).where(
            tokens.c.agent == name
        )
        with self._database.write() as connection:
            connection.execute(tokens.delete().where(_valid("session", token)))
            change = agents.update().where(agents.c.name == name)
            connection.execute(change.values(seen_at=elsewhere.scalar_subquery()))

    def check_in(self, name: str, token: str = "") -> None:
        """The agent has the desk open. A busy queue has them ask often, so most calls write nothing."""
        now = time.time()
        with self._database.write() as connection:
            for table, which in ((tokens, _valid("session", token)), (agents, agents.c.name == name)):
                stale = table.update().where(which, table.c.seen_at < now - _CHECK_IN_SECONDS)
                connection.execute(stale.values(seen_at=now))

    def set_available(self, name: str, available: bool) -> None:
        """An agent who is not available keeps their chats, but no customer is queued for them."""
        with self._database.write() as connection:
            connection.execute(agents.update().where(agents.c.name == name).values(available=available))

    def _issue(self, kind: str, name: str, seconds: float, token: str | None = None) -> str:
        token, expiry = token or secrets.token_urlsafe(32), {"expires_at": time.time() + seconds}
        row = self._database.insert(tokens).values(digest=_digest(token), kind=kind, agent=name, **expiry)
        with self._database.write() as connection:
            connection.execute(tokens.delete().where(tokens.c.expires_at < time.time()))
            connection.execute(row.on_conflict_do_update(index_elements=["digest"], set_=expiry))
        return token

    def _count_attempt(self, name: str, place: str, *, is_known: bool) -> None:
        # Counted before the password is checked, so that guesses sent together do not all get through.
        count = sa.select(sa.func.count()).select_from(attempts)
        limits = [
            (
                count.where(attempts.c.address == place, attempts.c.name == name),
                ATTEMPTS_PER_NAME_AND_ADDRESS,
            ),
            (count.where(attempts.c.address == place), ATTEMPTS_PER_ADDRESS),
        ]
        if not is_known:
            limits.append((count.where(attempts.c.name == name), ATTEMPTS_PER_NAME))
        with self._database.write() as connection:
            connection.execute(attempts.delete().where(attempts.c.at < time.time() - ATTEMPT_WINDOW_SECONDS))
            row = attempts.insert().values(name=name, address=place, at=time.time())
            (attempt,) = connection.execute(row).inserted_primary_key
        with self._database.write() as connection:
            if all(connection.scalar(query) <= limit for query, limit in limits):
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
    """A sign-in link. Its token is in the URL's fragment, which servers and link previews never get."""
    return f"{base_url.rstrip('/')}/desk/login#link={token}"


def _checked_display_name(text: str) -> str | None:
    text = " ".join(text.split())
    if len(text) > _LONGEST_DISPLAY_NAME or storable(text) != text:
        raise SsaError(f"A display name can have up to {_LONGEST_DISPLAY_NAME} characters of ordinary text.")
    return text or None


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
