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


class Layers(nn.ModuleList):
    def forward(self, tokens: Tensor, mask: Tensor | None = None) -> Tensor:
        for layer in self:
            tokens = layer(tokens, mask)
        return tokens


class CustomerLayers(nn.Module):
    """The upper layers. A server turn is only context, and goes without them: it is most of a chat's text."""

    def __init__(self, layers: Layers) -> None:
        super().__init__()
        self.layers = layers

    def forward(self, tokens: Tensor) -> Tensor:
        vector: Tensor = self.layers(tokens).mean(1)
        return vector


class TransformerEncoder(nn.Module):
    kind = "pretrained"

    def __init__(
        self, *, vocabulary: int, width: int, layers: int, server_layers: int, heads: int, positions: int
    ) -> None:
        super().__init__()
        # Frozen: words that training never saw then stay comparable with those that it did.
        self.words = nn.Embedding(vocabulary, width).requires_grad_(False)
        self.positions = nn.Embedding(positions, width)
        self.norm = nn.LayerNorm(width, eps=1e-12)
        self.layers = Layers(Layer(width, heads) for _ in range(server_layers))
        self.customer = CustomerLayers(Layers(Layer(width, heads) for _ in range(layers - server_layers)))
        self.server = Dense(width, width)  # makes its vectors comparable with the customer's

    def forward(self, ids: Tensor) -> tuple[Tensor, Tensor]:
        """One unpadded utterance, [1, tokens], to its vector as a server turn and the input of `customer`."""
        tokens = self.layers(self._embed(ids, torch.arange(ids.shape[1])))
        return self.server(tokens.mean(1)), tokens

    def encode(self, customers: Sequence[Sequence[int]], servers: Sequence[Sequence[int]]) -> Tensor:
        """Many utterances to [customers + servers, width]."""
        deep = self._pooled(customers, Layers([*self.layers, *self.customer.layers]))
        return torch.cat([deep, self.server(self._pooled(servers, self.layers)).float()])

    def _pooled(self, utterances: Sequence[Sequence[int]], layers: Layers) -> Tensor:
        """Short utterances share a row, so little is spent on padding."""
        if not utterances:
            return self.words.weight[:0]
        device = self.words.weight.device
        ids, positions, owners = _pack(utterances).to(device)
        mask = torch.where(owners[:, None, :, None] == owners[:, None, None, :], 0.0, -1e4)
        if torch.is_autocast_enabled(device.type):
            mask = mask.to(torch.get_autocast_dtype(device.type))
        tokens: Tensor = layers(self._embed(ids, positions), mask).flatten(0, 1).float()
        sums = tokens.new_zeros(len(utterances) + 1, tokens.shape[1]).index_add(0, owners.flatten(), tokens)
        return sums[:-1] / torch.tensor([[len(utterance)] for utterance in utterances], device=device)

    def _embed(self, ids: Tensor, positions: Tensor) -> Tensor:
        tokens: Tensor = self.norm(self.words(ids) + self.positions(positions))
        return tokens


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
