"""An encoder and CAMIL together, with the loss that trains them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

from rasa_ssa.dialogues import Dialogue
from rasa_ssa.satisfaction.folder import ModelConfig
from rasa_ssa.training.batches import UNLABELLED, Batch, Example, group
from rasa_ssa.training.camil import Camil, CamilConfig, Outputs
from rasa_ssa.training.transformer import TransformerEncoder

ENCODERS: dict[str, Any] = {TransformerEncoder.kind: TransformerEncoder}
_PREDICTION_TOKENS = 3000


class Network(nn.Module):
    def __init__(self, tokenizer: Tokenizer, config: ModelConfig) -> None:
        super().__init__()
        self.tokenizer, self.config = tokenizer, config
        sizes = dict(config.encoder)
        self.encoder = ENCODERS[sizes.pop("kind")](**sizes)
        self.camil = Camil(CamilConfig(**config.network))

    @classmethod
    def create(
        cls, tokenizer: Tokenizer, encoder: dict[str, Any], camil: CamilConfig, **config: Any
    ) -> Network:
        """An untrained network. `encoder` holds its `kind` and sizes; `config` the rest of `ModelConfig`."""
        return cls(tokenizer, ModelConfig(encoder=encoder, network=asdict(camil), **config))

    def example(self, dialogue: Dialogue) -> Example:
        return Example.from_dialogue(dialogue, self.tokenizer, self.config)

    def batch(self, examples: list[Example]) -> Batch:
        return Batch(examples, self.camil.config.span, self.camil.heads.weight.device)

    def forward(self, batch: Batch, vectors: Tensor | None = None) -> Outputs:
        """Score a batch. `vectors` are those of `batch.utterances`, if the caller has them already."""
        vectors = self.encoder.encode(batch.utterances) if vectors is None else vectors
        state = vectors.new_zeros(len(batch.lengths), sum(self.camil.state_sizes))
        with torch.autocast(vectors.device.type, enabled=False):  # small, and its sums need the precision
            outputs: Outputs = self.camil(
                vectors[batch.customers], vectors[batch.servers], batch.closeness, batch.replies, state
            )
        return outputs

    @torch.no_grad()
    def predict(self, examples: Iterable[Example]) -> list[Outputs]:
        """The outputs for each example, without the batch axis or padded turns."""
        self.eval()
        results = []
        for members in group(examples, _PREDICTION_TOKENS):
            outputs = self(self.batch(members))
            for row, example in enumerate(members):
                per_turn = [values[row, : len(example.customers)].cpu() for values in outputs[:-1]]
                results.append(Outputs._make([*per_turn, outputs.state[row].cpu()]))
        return results


def sentiment_loss(outputs: Outputs, batch: Batch) -> Tensor:
    return -(batch.sentiment * outputs.sentiment.log_softmax(-1)).sum() / batch.sentiment.sum().clamp(min=1)


def signal_loss(outputs: Outputs, batch: Batch) -> Tensor:
    known = ~batch.signals.isnan()
    total = functional.binary_cross_entropy_with_logits(
        outputs.signals[known], batch.signals[known], reduction="sum"
    )
    return total / batch.lengths.sum()


def satisfaction_loss(outputs: Outputs, batch: Batch, *, prefixes: float = 0.5) -> Tensor:
    """Cross-entropy against the final rating. A share, `prefixes`, is on the estimates made in mid-chat."""
    turn = torch.arange(1, outputs.weight.shape[1] + 1, device=batch.lengths.device)
    lengths = batch.lengths[:, None]
    rising = turn * (turn <= lengths)  # early turns cannot know much
    weights = prefixes * rising / rising.sum(1, keepdim=True) + (1 - prefixes) * (turn == lengths)
    targets = batch.satisfaction[:, None].expand_as(weights)
    losses = functional.cross_entropy(
        outputs.satisfaction.transpose(1, 2), targets, ignore_index=UNLABELLED, reduction="none"
    )
    return (losses * weights).sum() / (batch.satisfaction != UNLABELLED).sum().clamp(min=1)
