"""The network's inputs. Training and serving both use this, so they cannot drift apart."""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any, TypeVar

import numpy as np
from tokenizers import Tokenizer

from rasa_ssa.dialogues.turns import CUSTOMER, payload_intent
from rasa_ssa.satisfaction.folder import LATER, ModelConfig
from rasa_ssa.satisfaction.own_words import own_words

MAX_CHARACTERS = 1200
UNKNOWN = "<unk>"
CHINESE = re.compile("[\u4e00-\u9fff]+")

_CAPITALS = re.compile("[A-ZÀ-ÞА-Я]{2}")
_EARLIER_TOKENS, _REPLY_TOKENS = 16, 28
_MOST_REPLIES = 2
_Items = TypeVar("_Items", str, list[int])


def ends(items: _Items, limit: int) -> _Items:
    """The start and the end of a long message, which is where people say what they want."""
    return items if len(items) <= limit else items[: limit // 2] + items[-(limit // 2) :]


def words_of(text: str) -> str:
    """The part of a message that the model reads. A blank one, or a button's payload, has none."""
    return "" if payload_intent(text) else ends(own_words(text), MAX_CHARACTERS)


def token_ids(tokenizer: Tokenizer, config: ModelConfig, words: str, role: str) -> list[int]:
    """The tokenizer knows lower case only, so a token in capitals has the vocabulary's size added to it."""
    words = segmented(words) if config.whole_words else _encodable(words)
    encoding = tokenizer.encode(words)
    ids: list[int] = encoding.ids
    if config.joint and _CAPITALS.search(words):
        ids = [
            token + config.encoder["vocabulary"] if end - start > 1 and words[start:end].isupper() else token
            for token, (start, end) in zip(ids, encoding.offsets, strict=True)
        ]
    return ends(ids, config.customer_tokens if role == CUSTOMER else config.server_tokens)


def exchange_before(
    position: int, previous: int, servers: Iterable[int], span: int
) -> tuple[list[int], list[int]]:
    """The turns that a message is read with: the customer's `previous` one, and the last replies to it.

    All are indexes in the chat. `previous` is -1 for none. A turn `span` or more back is left out.
    """
    oldest = max(position - span + 1, 0)
    answers = [server for server in servers if max(previous + 1, oldest) <= server < position]
    return [previous] if previous >= oldest else [], answers[-_MOST_REPLIES:]


def context_tokens(
    earlier: Sequence[Sequence[int]], answers: Sequence[Sequence[int]]
) -> tuple[list[int], list[int]]:
    """Which tokens of those turns are read, given the places of each turn's tokens."""
    return (
        [place for turn in earlier for place in ends(list(turn), _EARLIER_TOKENS)],
        [place for turn in answers for place in ends(list(turn), _REPLY_TOKENS // len(answers))],
    )


def segmented(words: str) -> str:
    """The text with spaces around its Chinese words, for a tokenizer of whole words."""
    return CHINESE.sub(lambda run: f" {' '.join(chinese_segmenter().cut(run[0]))} ", _encodable(words))


@cache
def chinese_segmenter() -> Any:
    with warnings.catch_warnings():  # about its own use of pkg_resources and of escapes
        warnings.simplefilter("ignore")
        import jieba

    # Built directly: `initialize` logs, and trusts a cache file in the shared temporary folder.
    segmenter = jieba.Tokenizer()
    segmenter.FREQ, segmenter.total = segmenter.gen_pfdict(segmenter.get_dict_file())
    segmenter.initialized = True
    return segmenter


def _encodable(words: str) -> str:
    # JSON can carry half of a surrogate pair, which the tokenizer refuses.
    return words.encode(errors="replace").decode()


def closeness(customers: Sequence[int], servers: Sequence[int], span: int) -> np.ndarray:
    """CCMM's position weight, [customers, servers], from the turns' indexes in the chat.

    The paper divides the distance by the length of the chat. Live, that is the length so far, capped at
    `span`. A later server turn, or one `span` or more turns back, gets 0, which masks it.
    """
    position = np.array(customers, np.float32)[:, None]
    distance = position - np.array(servers, np.float32)
    return np.where(distance > 0, np.maximum(1 - distance / np.minimum(position + 1, span), 0), 0)


def full_closeness(
    customers: Sequence[int], servers: Sequence[int], span: int, length: int, clues: str
) -> np.ndarray:
    """The paper's position weight in a finished chat of `length` turns, for `LATER` or `BOTH` clues."""
    distance = np.array(servers, np.float32) - np.array(customers, np.float32)[:, None]
    visible = distance > 0 if clues == LATER else distance != 0
    return np.where(visible, np.maximum(1 - np.abs(distance) / min(length, span), 0), 0)


def replies(previous: Sequence[int], customers: Sequence[int], servers: Sequence[int]) -> np.ndarray:
    """1 where a server turn lies between a customer turn and the one before it, [customers, servers]."""
    position = np.array(servers)
    between = (position > np.array(previous)[:, None]) & (position < np.array(customers)[:, None])
    return between.astype(np.float32)
