"""The passage model: a BERT encoder that can be cut down, and one attention head for each aspect."""

from __future__ import annotations

import tempfile
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

HEAD_SIZE = 32
MAX_TOKENS = 128


def _linear(weight: Tensor, bias: Tensor) -> nn.Linear:
    layer = nn.Linear(weight.shape[1], weight.shape[0])
    layer.load_state_dict({"weight": weight, "bias": bias})
    return layer


class Layer(nn.Module):
    def __init__(self, source: nn.Module) -> None:
        super().__init__()
        parts = [getattr(source.attention.self, name) for name in ("query", "key", "value")]
        self.qkv = _linear(torch.cat([p.weight for p in parts]), torch.cat([p.bias for p in parts]))
        self.mix, self.mix_norm = source.attention.output.dense, source.attention.output.LayerNorm
        self.up, self.down = source.intermediate.dense, source.output.dense
        self.down_norm = source.output.LayerNorm

    def forward(self, x: Tensor, mask: Tensor | None) -> Tensor:
        heads = self.mix.in_features // HEAD_SIZE
        query, key, value = (
            part.reshape(x.shape[0], -1, heads, HEAD_SIZE).transpose(1, 2)
            for part in self.qkv(x).chunk(3, -1)
        )
        logits = (query * HEAD_SIZE**-0.5) @ key.transpose(2, 3)  # [batch, heads, tokens, tokens]
        weights = (logits if mask is None else logits + mask[:, None, None]).softmax(-1)
        x = self.mix_norm(x + self.mix((weights @ value).transpose(1, 2).flatten(2)))
        return self.down_norm(x + self.down(functional.gelu(self.up(x))))

    def keep(self, heads: Tensor, neurons: Tensor) -> None:
        """Drop every attention head and feed-forward neuron but these."""
        columns = (heads[:, None] * HEAD_SIZE + torch.arange(HEAD_SIZE)).flatten()
        rows = torch.cat([columns + part * self.mix.in_features for part in range(3)])
        self.qkv = _linear(self.qkv.weight[rows], self.qkv.bias[rows])
        self.mix = _linear(self.mix.weight[:, columns], self.mix.bias)
        self.up = _linear(self.up.weight[neurons], self.up.bias[neurons])
        self.down = _linear(self.down.weight[:, neurons], self.down.bias)


class Network(nn.Module):
    """Every token votes on every aspect; an aspect's attention says whose votes count."""

    def __init__(self, bert: nn.Module, aspects: int) -> None:
        super().__init__()
        source = bert.embeddings
        # Frozen, so that words that training never sees stay beside their seen neighbours.
        self.words = source.word_embeddings.requires_grad_(False)
        places = source.position_embeddings.weight[:MAX_TOKENS] + source.token_type_embeddings.weight[0]
        self.places = nn.Parameter(places.detach(), requires_grad=False)
        self.norm = source.LayerNorm
        self.layers = nn.ModuleList(Layer(layer) for layer in bert.encoder.layer)
        self.head = nn.Linear(bert.config.hidden_size, aspects * 4)
        # What praise and blame look like is shared, so that the aspects with few labels learn it too.
        self.shared = nn.Linear(bert.config.hidden_size, 3)

    def encode(self, ids: Tensor, mask: Tensor | None) -> Tensor:
        x = self.norm(self.words(ids) + self.places[: ids.shape[1]])
        for layer in self.layers:
            x = layer(x, mask)
        return x

    def vote(self, states: Tensor, mask: Tensor | None) -> tuple[Tensor, Tensor]:
        """Returns logits [batch, aspects, 3] and attention [batch, tokens, aspects]."""
        votes = self.head(states).float().reshape(states.shape[0], -1, self.head.out_features // 4, 4)
        attention = (votes[..., 3] if mask is None else votes[..., 3] + mask[..., None]).softmax(1)
        return (attention[..., None] * (votes[..., :3] + self.shared(states)[:, :, None])).sum(1), attention

    def forward(self, ids: Tensor, mask: Tensor | None = None) -> tuple[Tensor, Tensor]:
        return self.vote(self.encode(ids, mask), mask)


def export(network: Network, path: Path, outputs: Sequence[str] = ("logits", "attention")) -> None:
    """Write the int8 graph. It takes one unpadded passage, so that no other text can move a score."""
    from onnxruntime.quantization import quantize_dynamic

    with tempfile.TemporaryDirectory() as folder:
        full = Path(folder, "full.onnx")
        torch.onnx.export(
            network.eval(),
            (torch.ones(1, 9, dtype=torch.long),),
            str(full),
            input_names=["ids"],
            output_names=outputs,
            dynamic_axes={"ids": {1: "tokens"}},
            opset_version=17,
            dynamo=False,
        )
        # Seven-bit weights cannot overflow on processors without VNNI.
        quantize_dynamic(full, path, per_channel=True, reduce_range=True)
