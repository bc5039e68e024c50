"""What the desk itself says to customers, in their language."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from rasa_ssa.common.errors import SsaError
from rasa_ssa.common.settings import unknown_name
from rasa_ssa.dialogues.turns import payload_intent

_DEFAULTS = {
    "en": {
        "back_word": "bot",
        "queued": 'You\'re in the queue. Send "{back_word}" if you would rather go back to the assistant.',
        "still_waiting": "Thanks. Our team will see everything you write here while you wait.",
        "joined": "{agent} has joined the chat.",
        "requeued": "{agent} is no longer in the chat. You're back in the queue.",
        "back_with_bot": "You're back with the assistant.",
        "resolved": "{agent} has closed this conversation. Write again whenever you need us.",
        "unanswered": "Sorry, nobody could take your chat. It is saved for our team to follow up, "
        "and the assistant is back.",
        # These three follow `utter_ssa_flagged`, so they add only the reason.
        "nobody_online": "Nobody is online, so a reply may take a while.",
        "closed": "It's outside our opening hours, so a reply may take a while.",
        "unreachable": "Our agents can read it, but can't reply on this channel.",
        "unavailable": "Sorry, I can't reach our team just now. Please ask again in a few minutes.",
    },
    "zh": {
        "back_word": "机器人",
        "queued": "您已进入人工客服队列。如需返回智能助手，请发送“{back_word}”。",
        "still_waiting": "收到。您在等待期间发送的内容，客服都能看到。",
        "joined": "客服 {agent} 已加入对话。",
        "requeued": "客服 {agent} 已离开对话，正在为您重新排队。",
        "back_with_bot": "已为您转回智能助手。",
        "resolved": "客服 {agent} 已结束本次对话。如有需要，欢迎随时联系我们。",
        "unanswered": "抱歉，暂时没有客服能接入。对话已保存，客服稍后会跟进，现在先由智能助手为您服务。",
        "nobody_online": "目前没有客服在线，回复可能需要一些时间。",
        "closed": "现在是非工作时间，回复可能需要一些时间。",
        "unreachable": "客服能看到对话内容，但无法在此渠道回复。",
        "unavailable": "抱歉，暂时无法联系到客服，请过几分钟再试。",
    },
}
_HAN = re.compile(r"[\u4e00-\u9fff]")
_LATIN_WORD = re.compile(r"[A-Za-z]{2,}")


def language_of(text: str) -> str | None:
    """The language that a customer's message shows, if any. An order number or "ok" shows none."""
    if payload_intent(text):
        return None
    words = len(_LATIN_WORD.findall(text[:500]))
    if len(_HAN.findall(text[:500])) > words:
        return "zh"
    return "en" if words >= 3 else None


class Notices:
    """The default wording with a user's `changes`: `{language: {name: text}}`."""

    def __init__(self, changes: Mapping[str, Any], default_language: str, place: str) -> None:
        self._default_language = default_language
        self._texts = {language: dict(texts) for language, texts in _DEFAULTS.items()}
        for language, texts in changes.items():
            if language not in _DEFAULTS:
                raise unknown_name("language", language, _DEFAULTS, place)
            if not isinstance(texts, Mapping):
                raise SsaError(f"{place}: `{language}` must hold `name: text` lines.")
            for name, text in texts.items():
                if name not in self._texts[language]:
                    raise unknown_name("notice", name, self._texts[language], place)
                if not (isinstance(text, str) and text.strip()):
                    raise SsaError(f"{place}: `{name}` is {text!r}, but must be text.")
                self._texts[language][name] = text

    def text(self, name: str, language: str | None, agent: str | None = None) -> str:
        texts = self._texts[language or self._default_language]
        return texts[name].replace("{back_word}", texts["back_word"]).replace("{agent}", agent or "")

    def is_back_word(self, text: str) -> bool:
        word = text.strip(" \"'“”.!。！/").casefold()
        return any(word == texts["back_word"].casefold() for texts in self._texts.values())
