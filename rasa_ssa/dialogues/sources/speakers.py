"""Who wrote a row of an export, and whether the customer ever saw it."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache
from typing import Any

from rasa_ssa.common.errors import SsaError
from rasa_ssa.dialogues.sources.cells import whole_number
from rasa_ssa.dialogues.sources.labels import NO, YES, keyword
from rasa_ssa.dialogues.sources.words import WORDS, word_set
from rasa_ssa.dialogues.turns import AGENT, CUSTOMER, SERVER
from rasa_ssa.tables.columns import as_options

BOT, SKIP, SYSTEM = "bot", "skip", "system"
_ANY_OTHER = "*"
_SIDES = {name: side for side, names in WORDS["speakers"].items() for name in (side, *names.split())}
# Next to one of the others, the first name could be either side. Many help desks' users are their agents.
_AMBIGUOUS = {"user": ("contact",), "human": ("user", CUSTOMER, "visitor", "client")}
_AMBIGUOUS_WITHOUT_A_SERVER = _AMBIGUOUS | {"user": ("contact", CUSTOMER, "visitor", "client")}

_UNSEEN_KIND = re.compile(
    r"(^|_)(note|whisper|private|internal|activity|join|leave)(_|$)|^system(_message)?$"
)
_SPOKEN_KIND = re.compile(r"comment|text|message|reply|image|audio|video|file|attachment|incoming|outgoing")
_CHATWOOT_KINDS: dict[int | None, str] = {0: "incoming", 1: "outgoing", 2: "activity", 3: "template"}


def usual_side(value: str) -> str | None:
    """The side that a word such as "Visitor" means in any file."""
    return _SIDES.get(keyword(value))


class Speakers:
    """Reads the values of a role column. `chosen` is what `--role` says."""

    def __init__(self, chosen: Mapping[str, str]) -> None:
        for value, side in chosen.items():
            if side not in WORDS["speakers"]:
                raise SsaError(
                    f"--role {value}={side}: the side must be one of {', '.join(WORDS['speakers'])}."
                )
        self._other = chosen.get(_ANY_OTHER)
        self._chosen = {keyword(value): side for value, side in chosen.items() if value != _ANY_OTHER}

    def side(self, value: Any) -> str | None:
        """Customer, server, bot, agent or skip. None if the value is unknown."""
        return self.named_side(value) or self._other

    def named_side(self, value: Any) -> str | None:
        """The same, without the side that `--role` gives to every other value."""
        word = keyword(value)
        return self._chosen.get(word) or _SIDES.get(word)

    def is_chosen(self, word: str) -> bool:
        return word in self._chosen

    def check_ambiguity(self, words: Collection[str], place: str) -> None:
        has_server = any(self.side(word) != CUSTOMER for word in words)
        for word, others in (_AMBIGUOUS if has_server else _AMBIGUOUS_WITHOUT_A_SERVER).items():
            for other in others:
                if word in words and other in words and word not in self._chosen:
                    raise SsaError(
                        f"{place} has both {other.title()} and {word.title()}, so {word.title()} could be "
                        f"either side. Add `--role {word}=agent` or `--role {word}=customer`."
                    )


@lru_cache(maxsize=4096)
def side_of_yes(column: str) -> str | None:
    """For a column of yes and no, such as "is_bot" or "key_fromme", the side that yes means."""
    for side in (CUSTOMER, SERVER):
        for name in word_set(f"yes_means_{side}"):
            if f"_{column}".endswith((f"_{name}", "_" + name.replace("_", ""))):
                return side
    return None


def flagged_speaker(column: str, cell: str) -> str:
    """The side that a column such as "is_bot" names. Other columns' cells come back as they are."""
    if (side := side_of_yes(column)) and cell.lower() in YES | NO:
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
        return SERVER
    return AGENT if keyword(values["sender_type"]) == "user" else BOT


def is_unseen(kind: str, *, has_text: bool) -> bool:
    """Whether a row's kind makes it a note, or an event such as "assignment" that came without words."""
    return bool(_UNSEEN_KIND.search(kind) or (kind and not has_text and not _SPOKEN_KIND.search(kind)))


def likely_sides(chats: Iterable[Mapping[str, str | None]]) -> dict[str, str]:
    """A guess at the side of each unknown speaker, from each chat's speakers and their sides, in order.

    A chat has one customer. Failing a word in the name, it is whoever is in the fewest chats, then whoever
    speaks first.
    """
    doubtful = [chat for chat in chats if None in chat.values()]
    chats_of = Counter(name for chat in doubtful for name in chat)
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for chat in doubtful:
        unknown = [name for name, side in chat.items() if not side]
        first = min(unknown, key=lambda name: (_sounds_like_a_server(name), chats_of[name]))
        has_customer = CUSTOMER in chat.values()
        for name in unknown:
            is_customer = name == first and not has_customer and _sounds_like_a_server(name) <= 0
            votes[name][CUSTOMER if is_customer else SERVER] += 1
    return {name: count.most_common(1)[0][0] for name, count in votes.items()}


def _sounds_like_a_server(name: str) -> int:
    """1 for "Sam (Support)" or for no name, -1 for "Visitor 88", and 0 for "Ann"."""
    sides = {_SIDES.get(word) for word in keyword(name).split("_")}
    if not name or sides & {SERVER, BOT, AGENT}:
        return 1
    return -1 if CUSTOMER in sides else 0


def role_options(sides: Mapping[str, str]) -> str:
    """Some speakers' sides as `--role` options. If there are many, `*` stands for the larger side."""
    if len(sides) > 2:
        most = Counter(sides.values()).most_common(1)[0][0]
        sides = {name: side for name, side in sides.items() if side != most} | {_ANY_OTHER: most}
    return as_options("--role", sides)


def unknown_speakers(place: str, names: Iterable[str]) -> str:
    """The start of a refusal."""
    first, *others = (repr(name[:40]) for name in names)
    also = f" Other unknown roles: {', '.join(others[:8])}." if others else ""
    return f"{place}: the role is {first}.{also} The sides are {', '.join(WORDS['speakers'])}."
