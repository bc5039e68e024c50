"""Dialogues as token ids and targets, and batches of them."""

from __future__ import annotations

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor

from rasa_ssa.dialogues import CUSTOMER, SATISFACTIONS, SENTIMENTS, Dialogue
from rasa_ssa.satisfaction.folder import EARLIER, SIGNALS, ModelConfig
from rasa_ssa.satisfaction.inputs import (
    closeness,
    exchange_before,
    full_closeness,
    replies,
    token_ids,
    words_of,
)

Utterance = tuple[int, ...]
UNLABELLED = -1
_MOST_BATCH_TOKENS = 12_000
_ROW_TOKENS = 96


class Message(NamedTuple):
    """A customer turn with the exchange before it: at most one earlier message, and the replies to that."""

    ids: Utterance
    earlier: tuple[Utterance, ...]
    replies: tuple[Utterance, ...]


@dataclass
class Example:
    """One dialogue. The keys of `customers` and `servers` are the turns' indexes in it."""

    customers: dict[int, Utterance]
    servers: dict[int, Utterance]
    sentiment: np.ndarray
    """[customers, 3] target probabilities. A row's sum is its weight, so 0 is unlabelled."""
    signals: np.ndarray
    """[customers, signals] target probabilities, NaN where unknown."""
    satisfaction: int = UNLABELLED
    length: int = 0
    """The number of turns in the dialogue. Only a network that reads later turns needs it."""

    @classmethod
    def from_dialogue(cls, dialogue: Dialogue, tokenizer: Tokenizer, config: ModelConfig) -> Example:
        """Tokenise a dialogue. Turns with no words are left out, as the monitor leaves them out."""
        customers: dict[int, Utterance] = {}
        servers: dict[int, Utterance] = {}
        for index, turn in enumerate(dialogue.turns):
            words = words_of(turn.text)
            if words and (ids := token_ids(tokenizer, config, words, turn.role)):
                (customers if turn.role == CUSTOMER else servers)[index] = tuple(ids)
        labels = [[dialogue.turns[index].sentiment == label for label in SENTIMENTS] for index in customers]
        return cls(
            customers,
            servers,
            np.array(labels, np.float32).reshape(-1, 3),
            np.full((len(customers), len(SIGNALS)), np.nan, np.float32),
            SATISFACTIONS.index(dialogue.satisfaction) if dialogue.satisfaction else UNLABELLED,
            len(dialogue.turns),
        )

    def closeness(self, span: int, clues: str) -> np.ndarray:
        mine, theirs = list(self.customers), list(self.servers)
        if clues == EARLIER:
            return closeness(mine, theirs, span)
        return full_closeness(mine, theirs, span, self.length, clues)

    def messages(self, span: int) -> list[Message]:
        messages, previous = [], -1
        for index, ids in self.customers.items():
            earlier, answers = exchange_before(index, previous, self.servers, span)
            context = (
                tuple(self.customers[one] for one in earlier),
                tuple(self.servers[one] for one in answers),
            )
            messages.append(Message(ids, *context))
            previous = index
        return messages

    @property
    def tokens(self) -> int:
        return sum(map(len, self.customers.values())) + sum(map(len, self.servers.values()))


class Batch:
    """Examples padded to B chats of T customer turns and N server turns. Each text is encoded once."""

    def __init__(
        self,
        examples: Sequence[Example],
        span: int,
        device: torch.device,
        clues: str = EARLIER,
        *,
        in_context: bool = False,
    ) -> None:
        customers: dict[Utterance | Message, int] = {}
        servers: dict[Utterance, int] = {}

        def rows_of(turns: Iterable[Any], rows: dict[Any, int]) -> np.ndarray:
            numbers = [rows.setdefault(ids, len(customers) + len(servers)) for ids in turns]
            return np.array(numbers, np.int64)

        def padded(arrays: Iterable[np.ndarray], fill: float = 0) -> Tensor:
            return torch.from_numpy(stacked(list(arrays), fill)).to(device)

        places = [(list(example.customers), list(example.servers)) for example in examples]
        # [B, T] and [B, N]: rows of the vectors that an encoder makes of `utterances`.
        self.customers = padded(
            rows_of(one.messages(span) if in_context else one.customers.values(), customers)
            for one in examples
        )
        self.servers = padded(rows_of(example.servers.values(), servers) for example in examples)
        self.utterances = list(customers), list(servers)
        self.lengths = torch.tensor([len(example.customers) for example in examples], device=device)
        self.closeness = padded(example.closeness(span, clues) for example in examples)
        self.replies = padded(replies([-1, *mine[:-1]], mine, theirs) for mine, theirs in places)
        self.sentiment = padded(example.sentiment for example in examples)
        self.signals = padded((example.signals for example in examples), np.nan)
        self.satisfaction = torch.tensor([example.satisfaction for example in examples], device=device)


def stacked(arrays: list[np.ndarray], fill: float) -> np.ndarray:
    shape = np.max([array.shape for array in arrays], axis=0).clip(min=1)
    result = np.full((len(arrays), *shape), fill, arrays[0].dtype)
    for target, array in zip(result, arrays, strict=True):
        target[tuple(slice(size) for size in array.shape)] = array
    return result


def packed(lengths: Sequence[int]) -> tuple[Tensor, Tensor]:
    """Lays texts out in rows, several to a row, so that little is spent on padding.

    Returns each token's place among the rows' cells, and each cell's text, [rows, cells], with -1 for none.
    """
    width = max(_ROW_TOKENS, *lengths)
    filled: list[int] = []
    starts = [0] * len(lengths)
    for text in sorted(range(len(lengths)), key=lambda text: -lengths[text]):
        row = next((row for row, used in enumerate(filled) if used + lengths[text] <= width), len(filled))
        if row == len(filled):
            filled.append(0)
        starts[text] = row * width + filled[row]
        filled[row] += lengths[text]
    places = torch.tensor(
        [start + at for start, length in zip(starts, lengths, strict=True) for at in range(length)]
    )
    owners = torch.full([len(filled) * width], -1)
    owners[places] = torch.repeat_interleave(torch.tensor(lengths))
    return places, owners.view(-1, width)


def group(
    examples: Iterable[Example], tokens: int, shuffler: random.Random | None = None
) -> list[list[Example]]:
    """Split examples, in order or shuffled, into groups of about `tokens` tokens."""
    ordered = list(examples)
    if shuffler:
        shuffler.shuffle(ordered)
    groups: list[list[Example]] = []
    room = 0
    for example in ordered:
        if room <= 0:
            groups.append([])
            room = tokens
        groups[-1].append(example)
        room -= example.tokens
    return groups


def group_by_length(
    examples: Sequence[Example], chats: int, shuffler: random.Random | None = None
) -> list[list[Example]]:
    """Groups of up to `chats` examples of like length, so that little is spent on padding."""

    def length(example: Example) -> float:
        return (len(example.customers) + len(example.servers)) * (
            shuffler.uniform(0.8, 1.25) if shuffler else 1
        )

    ordered = sorted(examples, key=length)
    runs = (ordered[start : start + chats] for start in range(0, len(ordered), chats))
    groups = [members for run in runs for members in group(run, _MOST_BATCH_TOKENS)]
    return shuffler.sample(groups, len(groups)) if shuffler else groups
