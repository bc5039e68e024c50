"""The `lstm` utterance encoder: the paper's word LSTM."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby

import torch
from torch import Tensor, nn

from rasa_ssa.training.variants.vocabulary import GAP


class LstmEncoder(nn.Module):
    kind = "lstm"

    def __init__(self, *, vocabulary: int, embedding: int, width: int) -> None:
        super().__init__()
        self.words = nn.Embedding(vocabulary, embedding)
        self.lstm = nn.LSTM(embedding, width, batch_first=True)

    def forward(self, ids: Tensor) -> Tensor:
        """One unpadded utterance, [1, tokens], to its vector, [1, width]. This is what is exported."""
        vector: Tensor = self.lstm(self.words(ids))[0][:, -1]
        return vector

    def encode(self, customers: Sequence[Sequence[int]], servers: Sequence[Sequence[int]]) -> Tensor:
        """Many utterances to [customers + servers, width]."""
        utterances = [*customers, *servers]
        order: list[int] = []
        vectors = []
        for members, states, lengths in self._buckets(utterances):
            order += members
            vectors.append(self.pool(states, lengths).float())
        return torch.cat(vectors)[torch.tensor(order).argsort()]

    def pool(self, states: Tensor, lengths: Tensor) -> Tensor:
        """The last state of each padded row of `states`, [rows, tokens, width]."""
        return states[torch.arange(len(states)), lengths - 1]

    def _buckets(self, utterances: Sequence[Sequence[int]]) -> Iterator[tuple[list[int], Tensor, Tensor]]:
        # Padded rows of like length, since a packed sequence misses the fast kernels on a CPU.
        device = self.words.weight.device
        order = sorted(range(len(utterances)), key=lambda index: len(utterances[index]))
        buckets = [
            list(members) for _, members in groupby(order, lambda i: (len(utterances[i]) - 1).bit_length())
        ]
        lengths = [len(utterances[members[-1]]) for members in buckets]
        ids: list[int] = []
        for members, length in zip(buckets, lengths, strict=True):
            for index in members:
                ids += [*utterances[index], *[GAP] * (length - len(utterances[index]))]
        # One look-up for all: the gradient of each is as large as the vocabulary.
        sizes = [len(members) * length for members, length in zip(buckets, lengths, strict=True)]
        words = self.words(torch.tensor(ids, device=device)).split(sizes)
        for members, rows in zip(buckets, words, strict=True):
            states, _ = self.lstm(rows.unflatten(0, (len(members), -1)))
            yield members, states, torch.tensor([len(utterances[index]) for index in members], device=device)
