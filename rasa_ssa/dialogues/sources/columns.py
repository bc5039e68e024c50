"""Finds the columns of an export that has a row for each message."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from rasa_ssa.common.errors import SsaError
from rasa_ssa.dialogues.sources.labels import ROLES, keyword
from rasa_ssa.tables import Row


class _Names(NamedTuple):
    """Names for a column. The first always wins, two other `usual` ones clash, and `loose` ones yield."""

    usual: str
    loose: str = ""


_NAMES = {
    "conversation": _Names(
        "conversation_id conversation chat_id dialogue_id dialog_id conv_id 会话id 会话编号 对话id",
        "session_id ticket_id thread_id case_id dialogue dialog chat session ticket thread sender_id id",
    ),
    "role": _Names(
        "role speaker sender_type author_type sender_role author_role 角色",
        "direction message_type user_type sender author from who actor participant type_name event type "
        "发送方 说话人",
    ),
    "text": _Names("text message utterance body content message_text message_body 内容 消息 消息内容", "msg"),
    "rating": _Names(
        "rating csat csat_score csat_rating stars star_rating customer_rating satisfaction_rating "
        "satisfaction_score rating_1_5 评分",
        "csat_1_5 conversation_rating chat_rating customer_satisfaction 满意度 满意度评价",
    ),
    "satisfaction": _Names("satisfaction"),
    "sentiment": _Names("sentiment"),
    "intent": _Names("intent intent_name 意图"),
    "response": _Names("response_name", "utter_action action_name action template response"),
    "turn": _Names(
        "turn", "turn_id turn_number turn_index turn_no message_number message_index seq sequence"
    ),
    "timestamp": _Names(
        "timestamp",
        "message_time message_timestamp message_created_at sent_at sent_time time_sent created_at datetime "
        "date_time created sent time ts 消息时间 发送时间 时间",
    ),
    "date": _Names("date 日期", "message_date sent_date date_sent"),
    "message_id": _Names("message_id", "msg_id comment_id id 消息id"),
    "private": _Names("private", "is_private internal"),
    "public": _Names("public", "is_public"),
}
REQUIRED = ("conversation", "role", "text")
# Chats can be read without these two, so a name that is not known would go unnoticed.
_LOOKS_LIKE = {
    "timestamp": re.compile(r"(^|_)(time|timestamp|date|datetime|created|when)(_|$)|时间"),
    "rating": re.compile(r"(^|_)(rating|csat|satisfaction|score)(_|$)|满意|评分|评价"),
}
_ZONE = re.compile(r"_(utc|gmt)[\d_]*$")


def _bare(name: str) -> str:
    return _ZONE.sub("", name).replace("_", "")


KNOWN = frozenset(
    spelling
    for names in _NAMES.values()
    for name in " ".join(names).split()
    for spelling in (name, _bare(name))
)


def has_message_columns(keys: Collection[str]) -> bool:
    present = set(map(_bare, keys))
    return all(present & set(map(_bare, " ".join(_NAMES[field]).split())) for field in REQUIRED)


def find_columns(row: Row) -> dict[str, str]:
    """The column for each field that the export has.

    Raises:
        SsaError: A required column is missing, or two could be the same thing.
    """
    present = {_bare(key): key for key in row.values}
    columns: dict[str, str] = {}
    for field, names in _NAMES.items():
        best = names.usual.split()[0]
        usual, loose = (
            [present[name] for name in map(_bare, tier.split()) if name in present] for tier in names
        )
        if field == "role":  # "type" or "from" may as well hold something else
            loose.sort(key=lambda key: keyword(row.values[key]) not in ROLES)
        if len(usual) > 1 and _bare(best) not in present:
            raise SsaError(
                f'{row.path}: both "{usual[0]}" and "{usual[1]}" could be the {field}. '
                f'Rename the right one to "{best}".'
            )
        loose = [key for key in loose if key not in columns.values()]
        if usual or loose:
            columns[field] = (usual or loose)[0]
        elif field in REQUIRED:
            raise SsaError(
                f"{row.path}: no column gives each message's {field}. It has {', '.join(row.values)[:200]}. "
                f'Name one "{best}". An export needs a header, then a row for each message.'
            )
    return columns


def overlooked(row: Row, columns: dict[str, str]) -> Iterator[tuple[str, str]]:
    """Each column that was not read and whose name suggests a field that is missing, with that field."""
    for field, pattern in _LOOKS_LIKE.items():
        if field not in columns and not (field == "rating" and "satisfaction" in columns):
            yield from (
                (key, field) for key in row.values if pattern.search(key) and key not in columns.values()
            )
