"""Finds the columns of an export that has a row for each message, or for each exchange."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from rasa_ssa.common.errors import SsaError
from rasa_ssa.dialogues.sources.labels import TURN_LABELS, keyword
from rasa_ssa.dialogues.sources.records import EXAMPLE
from rasa_ssa.dialogues.sources.speakers import FLAG_COLUMNS, Speakers, suggested_sides
from rasa_ssa.tables.columns import ColumnMatcher, Records, as_options, bare_name, columns_in, values_in


def _each(names: str) -> list[str]:
    """Names in order of preference, so that two of them in one file do not clash."""
    return names.split()


_TEXT = "message utterance body content message_text message_body 内容 消息 消息内容"
_CHAT_IDS = "conversation chat_id dialogue_id dialog_id conv_id 会话id 会话编号 对话id"
_CHAT_IDS_TOO = (
    "session_id ticket_id thread_id case_id room_id call_id dialogue dialog chat session ticket thread"
)
_OTHER_IDS = "sender_id id user_id customer_id"
# Written by `rasa-ssa export`. In other files, a "grade" or a "request" is mostly something else.
OWN_COLUMNS = (*TURN_LABELS[1:], "tags", "escalation", "slot")

MATCHER = ColumnMatcher(
    {
        "conversation": ["conversation_id", _CHAT_IDS, *_each(f"{_CHAT_IDS_TOO} {_OTHER_IDS}")],
        "role": [
            "role",
            "speaker sender_type author_type sender_role author_role speaker_role 角色",
            *_each("direction message_type user_type sender author from who actor participant source"),
            *_each("type_name event type 发送方 说话人"),
            *FLAG_COLUMNS,
        ],
        "text": ["text", _TEXT, *_each("msg value plain_body content_text message_content text_body parts")],
        "customer": [
            "user_message user_msg user_input user_text user_query user_question user_utterance user_prompt "
            "customer_message customer_msg customer_text customer_query 用户问题 用户输入",
            *_each(f"question query prompt instruction input text {_TEXT} user customer human 问题 用户"),
        ],
        "server": [
            "bot_reply bot_response bot_message bot_msg bot_answer bot_text bot_output bot_utterance "
            "ai_response assistant_response assistant_message agent_response agent_reply "
            "chatbot_response 机器人回复",
            *_each("answer reply response completion output assistant bot chatbot 回答 回复 答案"),
        ],
        "rating": [
            "rating",
            "csat csat_score csat_rating stars star_rating customer_rating satisfaction_rating "
            "satisfaction_score 评分",
            *_each("conversation_rating chat_rating customer_satisfaction 满意度 满意度评价"),
        ],
        "satisfaction": ["satisfaction"],
        "intent": ["intent", "intent_name 意图"],
        "response": _each("response_name utter_action action_name action template response"),
        "turn": _each(
            "turn turn_id turn_number turn_index turn_no message_number message_index seq sequence"
        ),
        "timestamp": _each(
            "timestamp message_time message_timestamp message_created_at sent_at sent_time time_sent "
            "created_at datetime date_time created sent time ts 消息时间 发送时间 时间"
        ),
        "date": ["date", *_each("日期 message_date sent_date date_sent")],
        "message_id": _each("message_id msg_id comment_id id 消息id"),
        "kind": _each("part_type message_type event_type item_type type kind"),
        "private": _each("private is_private internal is_internal is_note"),
        "public": _each("public is_public"),
        **{name: [name] for name in (*TURN_LABELS, *OWN_COLUMNS)},
    },
    unique=("conversation", "role", "text", "rating"),
)
_SHAPES = (("role", "text"), ("customer", "server"))
# Chats can be read without these, so a name that is not known would go unnoticed.
_LOOKS_LIKE = {
    "timestamp": re.compile(r"(^|_)(time|timestamp|date|datetime|created|when)(_|$)|时间"),
    "rating": re.compile(r"(^|_)(rating|csat|satisfaction|score)(_|$)|满意|评分|评价"),
    "grade": re.compile(r"^grade$"),
}
_NAMES = {
    role: frozenset(" ".join(groups).replace("_", "").split()) for role, groups in MATCHER.names.items()
}
_NAMES["chat"] = _NAMES["conversation"] - set(_OTHER_IDS.replace("_", "").split())


def named(role: str, keys: Collection[str], chosen: Mapping[str, str]) -> list[str]:
    """The keys that could have a role, by their names alone. "chat" is an id that only a conversation has."""
    if choice := chosen.get("conversation" if role == "chat" else role):
        return [key for key in keys if key == keyword(choice)]
    return [key for key in keys if bare_name(key) in _NAMES[role]]


def header_names(chosen: Mapping[str, str]) -> frozenset[str]:
    """The names that tell a header from other rows. "user" and "bot" are as likely in a row's role."""
    speakers = Speakers({})
    return frozenset(name for name in MATCHER.known(chosen) if not speakers.side(name))


def has_message_columns(keys: Collection[str], chosen: Mapping[str, str]) -> bool:
    return any(all(named(role, keys, chosen) for role in shape) for shape in _SHAPES)


def find_columns(
    path: Path, sample: Records, chosen: Mapping[str, str], speakers: Speakers
) -> dict[str, str]:
    """The column for each role that the export has.

    Raises:
        SsaError: A required column is missing, or two could be the same thing.
    """
    # A column called "type" or "from" may as well hold something else.
    by_values = replace(MATCHER, fits={"role": speakers.knows_any})
    messages, exchanges = _SHAPES
    attempts = [(by_values, messages), (MATCHER, exchanges), (MATCHER, messages)]
    if "role" in chosen or {"role", "speaker", "author"} & set(columns_in(sample)):
        del attempts[1]  # in this file, "response" holds a response's name and not its text
    if not chosen.keys().isdisjoint(exchanges):
        attempts = [(MATCHER, exchanges)]
    is_own = "labelled_by" in columns_in(sample)
    for matcher, shape in attempts:
        left_out = {*messages, *exchanges, *(() if is_own else OWN_COLUMNS)} - set(shape)
        columns = matcher.match(
            path, sample, chosen, [role for role in MATCHER.names if role not in left_out]
        )
        missing = [role for role in shape if role not in columns and (role == "text" or role not in chosen)]
        if not missing:
            break
    is_only_pairs = shape == exchanges and len(columns) == len(columns_in(sample))
    if "conversation" not in columns and "conversation" not in chosen and not is_only_pairs:
        missing.insert(0, "conversation")
    if missing:
        raise _refusal(path, sample, columns, missing, speakers)
    return columns


def _refusal(
    path: Path, sample: Records, columns: Mapping[str, str], missing: list[str], speakers: Speakers
) -> SsaError:
    """Name the options that read the file, with a guess for each column from the values in it."""
    free, guesses = _unread(sample, columns), {}
    for role in sorted(missing, key=["text", "customer", "server", "role", "conversation"].index):
        guesses[role] = _guess(role, free, speakers)
        free.pop(guesses[role], None)
    reply = _guess(
        "server", {key: one for key, one in free.items() if len(set(one)) > len(one) / 2}, speakers
    )
    if guesses.get("role") == "" and "text" not in columns and reply and " " in "".join(free[reply]):
        del guesses["role"]  # two columns of sentences are an exchange
        guesses["customer"], guesses["server"] = sorted(
            (guesses.pop("text"), reply), key=columns_in(sample).index
        )
    options = as_options("--column", guesses)
    if role_column := guesses.get("role") or columns.get("role"):
        unknown = Counter(
            value for value in values_in(sample, role_column) if not speakers.knows_any([value])
        )
        known = {speakers.side(value) for value in values_in(sample, role_column)}
        if unknown and role_column not in FLAG_COLUMNS:
            options += " " + as_options("--role", suggested_sides(unknown, known))
    meanings = {
        "conversation": "With no conversation column, the file is one chat, or each exchange is.",
        "role": "With no role column, every message is a customer's.",
    }
    is_hopeless = any(not column for role, column in guesses.items() if role not in meanings)
    advice = [
        "It needs a header, then a row for each message, with the columns conversation_id, role and text. "
        f"In JSON, a dialogue looks like {EXAMPLE}."
        if is_hopeless
        else f"If this is right, add `{options}`.",
        *(meanings[role] for role, column in guesses.items() if not column and not is_hopeless),
    ]
    if "rating" in columns and "text" in missing:
        advice.append("If it has only ratings, name the chats' source too.")
    return SsaError(
        f"{path}: no column gives each message's {' or '.join(missing)}. "
        f"It has {', '.join(columns_in(sample))[:300]}. {' '.join(advice)}"
    )


def unfit_conversation(
    path: Path, sample: Records, columns: Mapping[str, str], speakers: Speakers
) -> SsaError:
    option = as_options(
        "--column", {"conversation": _guess("conversation", _unread(sample, columns), speakers)}
    )
    return SsaError(
        f'{path}: no value of "{columns["conversation"]}" has both sides, so it does not identify chats. '
        f"Name the column that does, or none if the file is one chat, as in `{option}`."
    )


def _unread(sample: Records, columns: Mapping[str, str]) -> dict[str, list[str]]:
    return {
        column: values_in(sample, column) for column in columns_in(sample) if column not in columns.values()
    }


def _guess(role: str, free: Mapping[str, list[str]], speakers: Speakers) -> str:
    def fit(column: str) -> tuple[float, ...]:
        values = free[column]
        kinds = len(set(values))
        if role == "role":  # few values, which take turns
            changes = sum(one != other for one, other in pairwise(values))
            is_time = bool(_LOOKS_LIKE["timestamp"].search(column))
            is_likely = not is_time and (kinds < len(values) or kinds == 2) and changes >= 0.4 * len(values)
            return speakers.knows_any(values) or is_likely, speakers.knows_any(values), -kinds
        if role == "conversation":  # values that repeat, mostly on rows next to each other
            stays = sum(one == other for one, other in pairwise(values))
            return stays > 0 and not _LOOKS_LIKE["timestamp"].search(column), kinds > 1, stays
        letters = sum(sum(map(str.isalpha, value)) + 5 * value.count(" ") for value in set(values))
        return any(character.isalpha() for value in values for character in value), letters

    best = max(free, key=fit, default="")
    return best if best and fit(best)[0] else ""


def overlooked(
    sample: Records, columns: Mapping[str, str], chosen: Mapping[str, str]
) -> Iterator[tuple[str, str]]:
    """Each column that was not read and whose name suggests a role that is missing, with that role."""
    unread = _unread(sample, columns)
    for role, pattern in _LOOKS_LIKE.items():
        if (
            role not in columns
            and role not in chosen
            and not (role == "rating" and "satisfaction" in columns)
        ):
            yield from ((key, role) for key in unread if pattern.search(key))
