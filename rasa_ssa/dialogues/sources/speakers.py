"""Who wrote a row of an export, and whether the customer ever saw it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from rasa_ssa.common.errors import SsaError
from rasa_ssa.dialogues.sources.cells import whole_number
from rasa_ssa.dialogues.sources.labels import NO, YES, keyword
from rasa_ssa.dialogues.turns import AGENT, CUSTOMER, SERVER
from rasa_ssa.tables.columns import as_options

BOT, SKIP = "bot", "skip"
_ANY_OTHER = "*"
_NAMES = {
    CUSTOMER: "user end_user enduser client visitor guest caller lead contact human usr inbound incoming "
    "客户 用户 顾客 访客 买家",
    SERVER: "system sys support outbound outgoing 客服 卖家",
    BOT: "chatbot assistant ai gpt chatgpt model virtual_agent agentbot agent_bot captain_assistant 机器人",
    AGENT: "operator human_agent live_agent staff admin team teammate 人工 人工客服",
    SKIP: "note private_note internal_note activity tool function developer observation function_call",
}
_SIDES = {name: side for side, names in _NAMES.items() for name in (side, *names.split())}
# Columns of yes and no, with the side that yes means.
FLAG_COLUMNS = {
    **dict.fromkeys(
        ("inbound", "is_inbound", "incoming", "is_user", "is_customer", "from_customer"), CUSTOMER
    ),
    **dict.fromkeys(("is_bot", "from_bot", "is_agent", "outbound", "is_outbound", "from_me"), SERVER),
}
# Next to one of the others, the first name could be either side. Chatwoot's users are its agents.
_AMBIGUOUS = {"user": ("contact",), "human": ("user", CUSTOMER, "visitor", "client")}
# Beside these, "system" is a language model's instructions. Otherwise it is the bot.
LANGUAGE_MODELS = frozenset(("assistant", "gpt", "chatgpt", "model"))

_UNSEEN_KIND = re.compile(r"(^|_)(note|whisper|private|internal|activity)(_|$)|^system_message$")
_SPOKEN_KIND = re.compile(r"comment|text|message|reply|image|audio|video|file|attachment|incoming|outgoing")
_CHATWOOT_KINDS: dict[int | None, str] = {0: "incoming", 1: "outgoing", 2: "activity", 3: "template"}


class Speakers:
    """Reads the values of a role column. `chosen` is what `--role` says."""

    def __init__(self, chosen: Mapping[str, str]) -> None:
        for value, side in chosen.items():
            if side not in _NAMES:
                raise SsaError(f"--role {value}={side}: the side must be one of {', '.join(_NAMES)}.")
        self._other = chosen.get(_ANY_OTHER)
        self._chosen = {keyword(value): side for value, side in chosen.items() if value != _ANY_OTHER}

    def side(self, value: Any) -> str | None:
        """Customer, server, bot, agent or skip. None if the value is unknown."""
        word = keyword(value)
        return self._chosen.get(word) or _SIDES.get(word) or self._other

    def knows_any(self, values: Iterable[str]) -> bool:
        return any(word in _SIDES or word in self._chosen for word in map(keyword, set(values)))

    def is_chosen(self, word: str) -> bool:
        return word in self._chosen

    def check_ambiguity(self, words: Collection[str], place: str) -> None:
        for word, others in _AMBIGUOUS.items():
            for other in others:
                if word in words and other in words and word not in self._chosen:
                    raise SsaError(
                        f"{place} has both {other.title()} and {word.title()}, so {word.title()} could be "
                        f"either side. Add `--role {word}=agent` or `--role {word}=customer`."
                    )


def flagged_speaker(column: str, cell: str) -> str:
    """The side that a column such as "is_bot" names. Other columns' cells come back as they are."""
    if (side := FLAG_COLUMNS.get(column)) and cell.lower() in YES | NO:
        return CUSTOMER if (side == CUSTOMER) == (cell.lower() in YES) else SERVER
    return cell


def chatwoot_speaker(values: Mapping[str, Any]) -> str | None:
    """Chatwoot's `message_type` gives the side: its templates have no sender, and its users are agents."""
    kind = keyword(values.get("message_type"))
    if "inbox_id" in values or "account_id" in values:
        kind = _CHATWOOT_KINDS.get(whole_number(str(values.get("message_type"))), kind)
    if kind not in _CHATWOOT_KINDS.values():
        return None
    if kind != "outgoing":
        return {"incoming": CUSTOMER, "activity": SKIP, "template": BOT}[kind]
    if "sender_type" not in values:
        return None
    return AGENT if keyword(values["sender_type"]) == "user" else BOT


def is_unseen(kind: str, *, has_text: bool) -> bool:
    """Whether a row's kind makes it a note, or an event such as "assignment" that came without words."""
    return bool(_UNSEEN_KIND.search(kind) or (kind and not has_text and not _SPOKEN_KIND.search(kind)))


def suggested_sides(unknown: Counter[str], known: Collection[str | None]) -> dict[str, str]:
    """A guess at `--role` for values that are unknown, given the sides that the other values had."""
    if CUSTOMER in known:
        return {_ANY_OTHER: AGENT if BOT in known else SERVER}
    if {SERVER, BOT, AGENT} & set(known) or len(unknown) == 1:
        return {_ANY_OTHER: CUSTOMER}
    if len(unknown) == 2:  # the customer mostly speaks first
        return dict(zip(unknown, (CUSTOMER, SERVER), strict=True))
    return {unknown.most_common(1)[0][0]: SERVER, _ANY_OTHER: CUSTOMER}


def unknown_speakers(place: str, unknown: Counter[str], known: Collection[str | None]) -> SsaError:
    first, *others = (repr(value[:40]) for value in unknown)
    also = f" Other unknown roles: {', '.join(others[:8])}." if others else ""
    return SsaError(
        f"{place}: the role is {first}.{also} Say who each is, as in "
        f"`{as_options('--role', suggested_sides(unknown, known))}`. The sides are {', '.join(_NAMES)}."
    )
