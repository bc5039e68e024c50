"""The desk's section of credentials.yml. No message here repeats a secret."""

from __future__ import annotations

import base64
import binascii
import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Any

from rasa_ssa.common.errors import SsaError
from rasa_ssa.common.settings import parse_settings
from rasa_ssa.common.variables import expanded
from rasa_ssa.desk.cases.hours import OpeningHours
from rasa_ssa.desk.cases.notices import Notices
from rasa_ssa.desk.languages import LANGUAGES
from rasa_ssa.desk.store.database import parse_url

CHANNEL = "rasa_ssa.components.DeskChannel"

Positive = Annotated[float, "a number above 0", lambda value: value > 0]
Limit = Annotated[int, "a whole number above 0", lambda value: value > 0]
Language = Annotated[str, f"one of {', '.join(LANGUAGES)}", lambda value: value in LANGUAGES]
# Checked by hand, because `parse_settings` would quote a wrong value.
Private = Any

_HTTP_URL = re.compile(r"https?://[^\s/?#]+\S*")
_ORIGIN = re.compile(r"https?://(\*\.)?[\w.-]+(:\d+)?")
_SHORTEST_TOKEN = 16
_PLACE = "DeskChannel"


def _require_url(value: Any, name: str, place: str) -> None:
    if not (isinstance(value, str) and _HTTP_URL.fullmatch(value)):
        raise SsaError(f"{place}: `{name}` must be a URL that starts with https:// or http://.")


def _require_token(value: Any, name: str, place: str) -> None:
    if not (isinstance(value, str) and re.fullmatch(rf"[!-~]{{{_SHORTEST_TOKEN},}}", value)):
        raise SsaError(f"{place}: `{name}` must be at least {_SHORTEST_TOKEN} characters, without spaces.")


def _parse(cls: type[Any], options: Any, place: str) -> Any:
    if not isinstance(options, Mapping | None):
        raise SsaError(f"{place}: expected settings as `name: value` lines.")
    return parse_settings(cls, options, place)


@dataclass(frozen=True, repr=False)
class WebhookSettings:
    url: Private = None
    """Required. Where each event is posted."""
    secret: Private = None
    """Required. The signing key: whsec_ and then 24 to 64 random bytes in base64."""
    mask: bool = True
    """Whether this receiver gets contact details masked, also where they are the sender id."""

    def __post_init__(self) -> None:
        _require_url(self.url, "url", f"{_PLACE}, webhooks")
        if not 24 <= len(self.key) <= 64:
            raise SsaError(
                f"{_PLACE}, webhooks: `secret` must be whsec_ and then 24 to 64 random bytes in base64. "
                'Make one: echo "whsec_$(openssl rand -base64 32)"'
            )

    @property
    def key(self) -> bytes:
        try:
            return base64.b64decode(str(self.secret).removeprefix("whsec_"), validate=True)
        except (binascii.Error, ValueError):
            return b""

    @property
    def destination(self) -> str:
        """Its name in the outbox, which stays the same when the list is reordered."""
        return f"webhook-{hashlib.sha256(self.url.encode()).hexdigest()[:8]}"


@dataclass(frozen=True, repr=False)
class ChatwootSettings:
    account_id: Limit
    """The number of your Chatwoot account."""
    url: Private = None
    """Required. Chatwoot's address."""
    access_token: Private = None
    """Required. The agent bot's access token."""
    secret: Private = None
    """The agent bot's webhook secret, with which Chatwoot signs its events."""
    url_token: Private = None
    """A token in the webhook's URL, for a Chatwoot that does not sign its events."""
    team_id: Limit | None = None
    """The team to which escalated conversations are assigned."""

    def __post_init__(self) -> None:
        place = f"{_PLACE}, chatwoot"
        _require_url(self.url, "url", place)
        _require_token(self.access_token, "access_token", place)
        if (self.secret is None) == (self.url_token is None):
            raise SsaError(
                f"{place}: set either `secret` (the bot's webhook secret) or, for a Chatwoot that does not "
                "sign its events, `url_token`."
            )
        _require_token(self.secret or self.url_token, "url_token" if self.secret is None else "secret", place)


@dataclass(frozen=True, repr=False)
class DeskSettings:
    database: Private = "desk.db"
    """A SQLite file, or `postgresql://user:password@host/name` with the password percent-encoded."""
    public_url: str | None = None
    """The server's address, for links in alerts. With https, agents can sign in only over HTTPS."""
    title: str | None = None
    """The chat page's heading. Unset, it is "Assistant" in the page's language."""
    chat_page: bool = True
    """Whether to serve the chat page at /chat/."""
    embed_origins: tuple[str, ...] = ()
    """The sites that may show the chat page in a frame, such as `["https://shop.example.com"]`."""
    language: Language = "en"
    """The language of notices, when neither the customer's messages nor their browser show one."""
    notices: dict[str, Any] = field(default_factory=dict)
    """Your own wording of the desk's notices, as `{language: {name: text}}`."""
    opening_hours: dict[str, Any] | None = None
    """A `timezone`, and spans such as `mon-fri: "09:00-17:30"`. Unset, the desk is always open."""
    reply_within_hours: Positive | None = None
    """How soon your team usually answers a follow-up. If set, customers are told."""
    wait_limit_seconds: Positive = 300
    """How long a customer waits in the queue before the case becomes a follow-up."""
    agent_timeout_seconds: Annotated[float, "a number, 5 or more", lambda value: value >= 5] = 45
    """An agent's chats return to the queue once all their desk pages have been closed for this long."""
    max_message_characters: Annotated[int, "from 1 to 10000", lambda value: 1 <= value <= 10_000] = 4000
    """The longest message on the chat page and the desk."""
    messages_per_minute: Limit = 30
    """The most messages from one chat on the page, in each process. An address may send 20 times as many."""
    new_chats_per_minute: Limit | None = None
    """The most new chats from one address, in each process. Unset, it equals `messages_per_minute`."""
    cases_per_hour: Limit | None = None
    """Unclaimed cases that one address may queue. Unset, it is half of `new_chats_per_minute`."""
    custom_channels: tuple[str, ...] = ()
    """The names of your own input channels through which agents' replies may be sent."""
    retention_days: Positive | None = None
    """Chats idle this long are purged by the server, follow-ups included."""
    mask_alerts: bool = True
    """Whether webhooks, Slack and Chatwoot notes get personal data masked."""
    webhooks: Private = None
    """A list of receivers of every change to a case, each with a `url` and a `secret`."""
    slack_webhook_url: Private = None
    """A Slack incoming webhook, which is told of each escalation."""
    chatwoot: Private = None
    """The settings of the Chatwoot agent bot."""
    metrics_token: Private = None
    """The bearer token that Prometheus sends to /desk/metrics. Unset, there are no metrics."""
    demo: bool = False
    """Whether to serve /demo/, which shows customers their scores."""

    @classmethod
    def parse(cls, options: Mapping[str, Any] | None) -> DeskSettings:
        settings: DeskSettings = _parse(cls, expanded(options, required_by=_PLACE), _PLACE)
        parse_url(settings.database or "")
        for name in ("public_url", "slack_webhook_url"):
            if getattr(settings, name) is not None:
                _require_url(getattr(settings, name), name, _PLACE)
        if settings.metrics_token is not None:
            _require_token(settings.metrics_token, "metrics_token", _PLACE)
        for origin in settings.embed_origins:
            if not _ORIGIN.fullmatch(origin):
                raise SsaError(
                    f"{_PLACE}: `embed_origins` has {origin!r}. Write it like https://example.com."
                )
        # These check themselves.
        _ = (settings.wording, settings.hours, settings.receivers, settings.chatwoot_bot)
        return settings

    @property
    def most_new_chats(self) -> int:
        return self.new_chats_per_minute or self.messages_per_minute

    @property
    def most_cases(self) -> int:
        return self.cases_per_hour or max(1, self.most_new_chats // 2)

    @cached_property
    def wording(self) -> Notices:
        return Notices(self.notices, self.language, f"{_PLACE}, notices")

    @cached_property
    def hours(self) -> OpeningHours | None:
        options = self.opening_hours
        return None if options is None else OpeningHours(options, f"{_PLACE}, opening_hours")

    @cached_property
    def receivers(self) -> list[WebhookSettings]:
        if not isinstance(self.webhooks, list | None):
            raise SsaError(f"{_PLACE}: `webhooks` must be a list, each item with a `url` and a `secret`.")
        return [_parse(WebhookSettings, item, f"{_PLACE}, webhooks") for item in self.webhooks or ()]

    @cached_property
    def chatwoot_bot(self) -> ChatwootSettings | None:
        return (
            None if self.chatwoot is None else _parse(ChatwootSettings, self.chatwoot, f"{_PLACE}, chatwoot")
        )


def check_credentials(credentials: dict[str, Any]) -> list[str]:
    """The problems, each with its fix, in the desk's part of a whole credentials.yml. Having none is fine."""
    problems = [
        f"There is no channel `{name}`. The desk's is `{CHANNEL}`."
        for name in credentials
        if str(name).startswith("rasa_ssa.") and name != CHANNEL
    ]
    if CHANNEL in credentials:
        try:
            DeskSettings.parse(credentials[CHANNEL])
        except SsaError as error:
            problems.append(str(error))
    return problems
