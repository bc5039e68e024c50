"""The `pretrained` utterance encoder: a small BERT with mean pooling."""

from __future__ import annotations

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

_ROW_TOKENS = 64


class Dense(nn.Module):
    """A linear layer stored as [in, out], so that ONNX keeps its name and training can read it back."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.randn(inputs, outputs) * 0.02)
        self.bias = nn.Parameter(torch.randn(outputs) * 0.02)

    def forward(self, x: Tensor) -> Tensor:
        return (
            functional.linear(x, self.weight.T, self.bias) if self.training else x @ self.weight + self.bias
        )


class Layer(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads, self.head_width = heads, width // heads
        self.query_key_value = Dense(width, 3 * width)
        self.attended = Dense(width, width)
        self.attention_norm = nn.LayerNorm(width, eps=1e-12)
        self.up = Dense(width, 4 * width)
        self.down = Dense(4 * width, width)
        self.output_norm = nn.LayerNorm(width, eps=1e-12)

    def forward(self, x: Tensor, mask: Tensor | None) -> Tensor:  # x: [rows, tokens, width]
        # A literal 1 keeps shape arithmetic out of the exported graph, which takes one utterance.
        rows = 1 if mask is None else len(x)
        split = self.query_key_value(x).view(rows, -1, 3 * self.heads, self.head_width).transpose(1, 2)
        query, key, value = split.split(self.heads, dim=1)
        logits = query @ key.transpose(2, 3) * self.head_width**-0.5
        mixed = (logits if mask is None else logits + mask).softmax(-1).to(value.dtype) @ value
        mixed = mixed.transpose(1, 2).reshape(rows, -1, self.heads * self.head_width)
        x = self.attention_norm(x + self.attended(mixed))
        return self.output_norm(x + self.down(functional.gelu(self.up(x))))


class TransformerEncoder(nn.Module):
    kind = "pretrained"

    def __init__(self, *, vocabulary: int, width: int, layers: int, heads: int, positions: int) -> None:
        super().__init__()
        self.sizes = dict(vocabulary=vocabulary, width=width, layers=layers, heads=heads, positions=positions)  # noqa: C408
        # Frozen: words that training never saw then stay comparable with those that it did.
        self.words = nn.Embedding(vocabulary, width).requires_grad_(False)
        self.positions = nn.Embedding(positions, width)
        self.norm = nn.LayerNorm(width, eps=1e-12)
        self.layers = nn.ModuleList(Layer(width, heads) for _ in range(layers))

    def forward(self, ids: Tensor) -> Tensor:
        """One unpadded utterance, [1, tokens], to its vector, [1, width]. This is what is exported."""
        return self._transform(ids, torch.arange(ids.shape[1]), None).mean(1)

    def encode(self, utterances: Sequence[Sequence[int]]) -> Tensor:
        """Many utterances to [utterances, width]. Short ones share a row, so little is spent on padding."""
        device = self.words.weight.device
        ids, positions, owners = _pack(utterances).to(device)
        mask = torch.where(owners[:, None, :, None] == owners[:, None, None, :], 0.0, -1e4)
        if torch.is_autocast_enabled(device.type):
            mask = mask.to(torch.get_autocast_dtype(device.type))
        tokens = self._transform(ids, positions, mask).flatten(0, 1).float()
        sums = tokens.new_zeros(len(utterances) + 1, tokens.shape[1]).index_add(0, owners.flatten(), tokens)
        return sums[:-1] / torch.tensor([[len(utterance)] for utterance in utterances], device=device)

    def _transform(self, ids: Tensor, positions: Tensor, mask: Tensor | None) -> Tensor:
        x: Tensor = self.norm(self.words(ids) + self.positions(positions))
        for layer in self.layers:
            x = layer(x, mask)
        return x


def _pack(utterances: Sequence[Sequence[int]]) -> Tensor:
    """Token ids, positions and owning utterance, [3, rows, tokens]. Padding belongs to one past the last."""
    length = max(_ROW_TOKENS, *map(len, utterances))
    rows: list[list[tuple[int, int, int]]] = []
    for owner in sorted(range(len(utterances)), key=lambda index: -len(utterances[index])):
        tokens = [(token, position, owner) for position, token in enumerate(utterances[owner])]
        row = next((row for row in rows if len(row) + len(tokens) <= length), None)
        if row is None:
            rows.append(tokens)
        else:
            row += tokens
    padding = [(0, 0, len(utterances))]
    return torch.tensor([row + padding * (length - len(row)) for row in rows]).permute(2, 0, 1)
