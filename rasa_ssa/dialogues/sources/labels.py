"""Roles, labels and ratings, as people's files spell them."""

from __future__ import annotations

import re
import unicodedata
from typing import Any

from rasa_ssa.common.errors import SsaError
from rasa_ssa.dialogues.turns import CUSTOMER, SERVER, satisfaction_of
from rasa_ssa.tables import column_key
from rasa_ssa.tables.cells import NOT_A_VALUE, read_rating

BOT_NAMES = frozenset(("bot", "chatbot", "assistant", "ai", "virtual_agent", "agentbot", "机器人"))
PERSON_NAMES = frozenset(
    ("agent", "operator", "human_agent", "live_agent", "staff", "admin", "人工", "人工客服")
)
_CUSTOMER_NAMES = (
    "user",
    "end_user",
    "client",
    "visitor",
    "guest",
    "caller",
    "lead",
    "contact",
    "inbound",
    "incoming",
)
ROLES = {
    **dict.fromkeys((CUSTOMER, *_CUSTOMER_NAMES, "客户", "用户", "顾客", "访客", "买家"), CUSTOMER),
    **dict.fromkeys((SERVER, "system", "support", "outbound", "outgoing", "客服", "卖家"), SERVER),
    **dict.fromkeys(BOT_NAMES | PERSON_NAMES, SERVER),
}
_RATING_WORDS = {
    "unsatisfied": "dissatisfied not_satisfied bad poor terrible negative thumbs_down 👎 不满意 差评",
    "met": "neutral ok okay fair 一般 中评",
    "satisfied": "good great excellent amazing positive thumbs_up 👍 满意 好评",
}
_VERDICTS = {word: label for label, words in _RATING_WORDS.items() for word in (label, *words.split())}
# As in "5 - Very satisfied", "Good with comment" and "非常满意".
_AROUND_A_WORD = re.compile(r"^(\d_)?(very_|somewhat_|extremely_|非常|比较|很)?|_with_comment$")
_NO_VALUE = NOT_A_VALUE | {"", "na", "-", "–", "—", "\\n"}
_NO_VALUE |= {"unrated", "not rated", "offered", "unoffered", "not offered", "未评价"}


def filled(value: Any) -> str:
    """A value as text, or "" if it is one of the ways in which exports write that there is none."""
    text = "" if value is None else str(value).strip()
    return "" if text.lower() in _NO_VALUE else text


def keyword(value: Any) -> str:
    """A word from a fixed set, spelled one way: "End User" and "ｅｎｄ-ｕｓｅｒ" give "end_user"."""
    return column_key(unicodedata.normalize("NFKC", str(value)))


def read_role(value: Any, place: str) -> str:
    if role := ROLES.get(keyword(value)):
        return role
    raise SsaError(f'{place}: the role is {value!r}. Use "customer" or "server".')


def read_label(value: Any, choices: tuple[str, ...], name: str, place: str) -> str | None:
    label = filled(value).lower()
    if label and label not in choices:
        raise SsaError(f"{place}: the {name} is {value!r}. Use one of {', '.join(choices)}, or leave it out.")
    return label or None


def read_verdict(value: Any, place: str) -> str | None:
    """The satisfaction for a rating such as 4, "4,5", "8/10", "★★" or "good". None if there is no rating."""
    text = filled(value)
    word = _AROUND_A_WORD.sub("", keyword(text)) or text
    if not text or word in _VERDICTS:
        return _VERDICTS.get(word)
    number, top = read_rating(text.rstrip("分星")) or (0, None)
    # A bare 0 or 7 shows another scale, on which the other ratings would be misread.
    if not (0 <= number <= top if top and top > 5 else 1 <= number <= 5):
        raise SsaError(f"{place}: the rating is {value!r}. Use a number from 1 to 5, or leave it out.")
    return satisfaction_of(5 * number / (top or 5))
