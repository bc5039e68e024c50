"""Keeps huge and empty messages from the NLU components after the scorer. Some of Rasa's stall or raise.

Those components get a stand-in for the text. Custom actions read the text from the parse data, so this module
wraps the processor's public method `parse_message`, to put the customer's own text back there.
"""

from __future__ import annotations

from functools import wraps
from typing import Any

from rasa.core.channels.channel import UserMessage
from rasa.core.processor import MessageProcessor
from rasa.shared.nlu.constants import TEXT
from rasa.shared.nlu.training_data.message import Message

from rasa_ssa.dialogues.turns import payload_intent

_BLANK = "…"
_REPLACED_KEY = "ssa_replaced"


def shield(message: Message, max_characters: int) -> None:
    text = message.get(TEXT) or ""
    if not text or (len(text) > max_characters and not payload_intent(text)):
        message.set(TEXT, text[:max_characters] or _BLANK)
        message.set(_REPLACED_KEY, True, add_to_output=True)


_rasas_parse = MessageProcessor.parse_message


@wraps(_rasas_parse)
async def _parse(processor: MessageProcessor, message: UserMessage, *args: Any, **kwargs: Any) -> Any:
    parse_data = await _rasas_parse(processor, message, *args, **kwargs)
    if parse_data.pop(_REPLACED_KEY, False):
        parse_data[TEXT] = message.text
    return parse_data


MessageProcessor.parse_message = _parse
