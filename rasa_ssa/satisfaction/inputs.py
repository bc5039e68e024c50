"""What the network is fed. Training and serving both use this, so they cannot drift apart."""

from __future__ import annotations

import re
import warnings
from collections.abc import Sequence
from functools import cache
from typing import Any, TypeVar

import numpy as np
from tokenizers import Tokenizer

from rasa_ssa.dialogues.turns import payload_intent

MAX_CHARACTERS = 1200
UNKNOWN = "<unk>"
CHINESE = re.compile("[\u4e00-\u9fff]+")

# Which server turns a customer turn may read. They give the paper's CAMIL-s, CAMIL-r and CAMIL-full.
EARLIER, LATER, BOTH = "earlier", "later", "both"

_Items = TypeVar("_Items", str, list[int])


def ends(items: _Items, limit: int) -> _Items:
    """The start and the end of a long message, which is where people say what they want."""
    return items if len(items) <= limit else items[: limit // 2] + items[-(limit // 2) :]


def words_of(text: str) -> str:
    """The part of a message that the model reads: none of a blank one or of a button's payload."""
    return "" if payload_intent(text) else ends(text.strip(), MAX_CHARACTERS)


def token_ids(tokenizer: Tokenizer, words: str, limit: int, *, whole_words: bool = False) -> list[int]:
    return ends(tokenizer.encode(segmented(words) if whole_words else _encodable(words)).ids, limit)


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
    return np.maximum(1 - distance / np.minimum(position + 1, span), 0) * (distance > 0)


def full_closeness(
    customers: Sequence[int], servers: Sequence[int], span: int, length: int, clues: str
) -> np.ndarray:
    """The paper's position weight in a finished chat of `length` turns, for `LATER` or `BOTH` clues."""
    distance = np.array(servers, np.float32) - np.array(customers, np.float32)[:, None]
    visible = distance > 0 if clues == LATER else distance != 0
    return np.maximum(1 - np.abs(distance) / min(length, span), 0) * visible


def replies(previous: Sequence[int], customers: Sequence[int], servers: Sequence[int]) -> np.ndarray:
    """1 where a server turn lies between a customer turn and the one before it, [customers, servers]."""
    position = np.array(servers)
    between = (position > np.array(previous)[:, None]) & (position < np.array(customers)[:, None])
    return between.astype(np.float32)
