"""The `words` model: a small convolutional encoder, and CAMIL with a wide n-gram term beside it.

An utterance's vector ends in `WIDE` numbers that its n-grams add up to: satisfaction logits for either role
and each of `FADINGS`, and then its squared length, by which the sums are normalised as TF-IDF would be.
An n-gram counts once in an utterance, however often it is there.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import torch
from torch import Tensor, nn
from torch.nn import functional

from rasa_ssa.training.model.network import Camil, CamilConfig, Outputs
from rasa_ssa.training.variants.vocabulary import GAP, RARE, joined

FADINGS = (0.99, 0.75)
"""What is left of a turn's n-grams a customer turn later, in the whole chat's sum and in the recent one."""
SUMS = 2 * len(FADINGS)
WIDE = 3 * SUMS + 1

_WORD_DROPOUT = 0.2
_RATINGS_FOR_HALF_TRUST = 400


class WordsEncoder(nn.Module):
    kind = "words"
    keys: Tensor
    table: Tensor

    def __init__(self, *, vocabulary: int, embedding: int, width: int) -> None:
        super().__init__()
        self.base = vocabulary + 1
        self.words = nn.Embedding(vocabulary, embedding)
        self.convolution = nn.Linear(3 * embedding, width)
        self.remember(torch.zeros(0, dtype=torch.int64), torch.zeros(0, WIDE))

    def remember(self, keys: Tensor, table: Tensor) -> None:
        """Take the sorted keys of the known n-grams, and their rows of wide weights."""
        # Row 0 stands for any unknown n-gram.
        self.register_buffer("keys", functional.pad(keys, (1, 0), value=-1))
        self.register_buffer("table", functional.pad(table, (0, 0, 1, 0)))
        self.known = len(keys)

    def forward(self, ids: Tensor) -> Tensor:
        """One unpadded utterance, [1, tokens], to its vector, [1, width + WIDE]. This is what is exported."""
        gap = torch.tensor([GAP])
        windows = _windows(torch.cat([gap, ids[0], gap]))
        rows = self._rows(windows)
        times = (rows[:, None] == rows).sum(1)
        wide = (self.table[rows.flatten()] / times.flatten()[:, None]).sum(0)
        return torch.cat([self._convolve(windows).amax(0).relu(), wide])[None]

    def encode(self, customers: Sequence[Sequence[int]], servers: Sequence[Sequence[int]]) -> Tensor:
        """Many utterances to [customers + servers, width + WIDE], with no padding."""
        utterances = [*customers, *servers]
        windows = word_windows(utterances).to(self.keys.device)
        lengths = torch.tensor(list(map(len, utterances)), device=windows.device)
        starts, tokens = lengths.cumsum(0) - lengths, torch.arange(len(windows), device=windows.device)
        deep = functional.embedding_bag(tokens, self._convolve(windows).float(), starts, mode="max").relu()
        if self.training:  # the wide term is fitted apart
            return functional.pad(deep, (0, WIDE))
        owners = torch.repeat_interleave(lengths)[:, None]
        pairs = (owners * len(self.table) + self._rows(windows)).unique()
        wide = deep.new_zeros(len(utterances), WIDE)
        wide.index_add_(0, pairs // len(self.table), self.table[pairs % len(self.table)])
        return torch.cat([deep, wide], 1)

    def ngrams(self, windows: Tensor) -> Tensor:
        """A key for each word, for it with the one before, and for it with both neighbours: [tokens, 3]."""
        before, word, after = (windows + 1).unbind(1)
        pair = before * self.base + word
        return torch.stack([word, pair, pair * self.base + after], 1)

    def _convolve(self, windows: Tensor) -> Tensor:
        if self.training:
            dropped = torch.rand(len(windows), device=windows.device) < _WORD_DROPOUT
            dropped = torch.stack([dropped.roll(1), dropped, dropped.roll(-1)], 1)
            windows = windows.masked_fill(dropped & (windows != GAP), RARE)
        features: Tensor = self.convolution(self.words(windows).flatten(1))
        return features

    def _rows(self, windows: Tensor) -> Tensor:
        # A binary search written out, because ONNX has none.
        wanted = self.ngrams(windows)
        rows = torch.zeros_like(wanted)
        for power in reversed(range(self.known.bit_length())):
            further = (rows + 2**power).clamp(max=self.known)
            rows = torch.where(self.keys[further] <= wanted, further, rows)
        return rows * (self.keys[rows] == wanted)


def word_windows(utterances: Sequence[Sequence[int]]) -> Tensor:
    """Every word of the utterances between its two neighbours, [tokens, 3]."""
    windows = _windows(joined(utterances))
    return windows[windows[:, 1] != GAP]


def _windows(ids: Tensor) -> Tensor:
    return torch.stack([ids[:-2], ids[1:-1], ids[2:]], 1)


@dataclass(frozen=True)
class WideConfig(CamilConfig):
    kind: str = "wide"
    deep_share: float = 0.45
    wide_share: float = 0.8
    """The weights of the two opinions. They sum to more than 1, as the two are partly independent."""

    def for_ratings(self, count: int) -> WideConfig:
        """The network needs more ratings than the regression does, so with few it counts for less."""
        trust = count**2 / (count**2 + _RATINGS_FOR_HALF_TRUST**2)
        return replace(self, deep_share=trust * self.deep_share if count else 1.0)


class WideCamil(Camil):
    """CAMIL, whose verdict also takes in evidence that is not sentiment, such as what the server said."""

    config: WideConfig
    wide_bias: Tensor

    def __init__(self, config: WideConfig) -> None:
        super().__init__(config)
        self.shortcut = nn.Linear(config.hidden, 3, bias=False)
        nn.init.zeros_(self.shortcut.weight)
        self.register_buffer("wide_bias", torch.zeros(3))

    @property
    def state_size(self) -> int:
        return super().state_size + 4 * SUMS

    def forward(
        self, customers: Tensor, servers: Tensor, closeness: Tensor, replies: Tensor, state: Tensor
    ) -> Outputs:
        state, carried = state.split([super().state_size, 4 * SUMS], -1)
        deep = super().forward(customers[..., :-WIDE], servers[..., :-WIDE], closeness, replies, state)
        if self.training:  # taught together, each part would leave the other's mistakes alone
            return deep
        answers = (replies * (closeness > 0)) @ servers[..., -WIDE:]
        wide, carried = self._running_sums(customers[..., -WIDE:], answers, carried)
        satisfaction = self.config.deep_share * deep.satisfaction + self.config.wide_share * wide
        return deep._replace(satisfaction=satisfaction, state=torch.cat([deep.state, carried], -1))

    def _verdict(self, mean: Tensor, states: Tensor) -> Tensor:
        verdict: Tensor = super()._verdict(mean, states) + self.shortcut(self.dropout(states))
        return verdict

    def _running_sums(self, customers: Tensor, answers: Tensor, carried: Tensor) -> tuple[Tensor, Tensor]:
        """The wide logits after each turn, [B, T, 3], and the next call's `carried`."""
        blocks = [
            torch.cat([role[..., 3 * block : 3 * block + 3], role[..., -1:]], -1)
            for block, role in enumerate([customers] * len(FADINGS) + [answers] * len(FADINGS))
        ]
        fading = carried.new_tensor([[share] * 3 + [share**2] for share in 2 * FADINGS])
        history = [carried.view(-1, SUMS, 4)]
        for added in torch.stack(blocks, 2).unbind(1):
            history.append(history[-1] * fading + added)
        sums = torch.stack(history[1:], 1)  # [B, T, SUMS, three logits and the squared length]
        return (sums[..., :3] * (sums[..., 3:] + 1).rsqrt()).sum(2) + self.wide_bias, history[-1].flatten(1)
