"""A tokenizer, an encoder and the network above it as one object, and the losses that train it."""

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
from rasa_ssa.training.model.batches import UNLABELLED, Batch, Example, group_by_length
from rasa_ssa.training.model.network import Camil, CamilConfig, Outputs, TransformerEncoder
from rasa_ssa.training.variants.lstm import LstmEncoder
from rasa_ssa.training.variants.paper import PaperCamil, PaperConfig
from rasa_ssa.training.variants.words import WideCamil, WideConfig, WordsEncoder

ENCODERS: dict[str, Any] = {
    encoder.kind: encoder for encoder in (TransformerEncoder, WordsEncoder, LstmEncoder)
}
_VARIANTS: dict[str | None, Any] = {
    None: (Camil, CamilConfig),
    PaperConfig.kind: (PaperCamil, PaperConfig),
    WideConfig.kind: (WideCamil, WideConfig),
}
_PREDICTION_CHATS = 64


class Network(nn.Module):
    def __init__(self, tokenizer: Tokenizer, config: ModelConfig) -> None:
        super().__init__()
        self.tokenizer, self.config = tokenizer, config
        sizes = dict(config.encoder)
        self.encoder = ENCODERS[sizes.pop("kind")](**sizes)
        variant, settings = _VARIANTS[config.network.get("kind")]
        self.camil: Camil = variant(settings(**config.network))

    @classmethod
    def create(
        cls, tokenizer: Tokenizer, encoder: dict[str, Any], camil: CamilConfig, **config: Any
    ) -> Network:
        """An untrained network. `encoder` holds its `kind` and sizes; `config` the rest of `ModelConfig`."""
        return cls(tokenizer, ModelConfig(encoder=encoder, network=asdict(camil), **config))

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def example(self, dialogue: Dialogue) -> Example:
        return Example.from_dialogue(dialogue, self.tokenizer, self.config)

    def batch(self, examples: list[Example]) -> Batch:
        return Batch(
            examples, self.camil.config.span, self.device, self.config.clues, in_context=self.config.joint
        )

    def forward(self, batch: Batch, vectors: Tensor | None = None) -> Outputs:
        """Score a batch. `vectors` are those of `batch.utterances`, if the caller has them already."""
        vectors = self.encoder.encode(*batch.utterances) if vectors is None else vectors
        state = vectors.new_zeros(len(batch.lengths), self.camil.state_size)
        with torch.autocast(vectors.device.type, enabled=False):  # small, and its sums need the precision
            outputs: Outputs = self.camil(
                vectors[batch.customers], vectors[batch.servers], batch.closeness, batch.replies, state
            )
        return with_offsets(outputs, self.config)

    @torch.no_grad()
    def predict(self, examples: Iterable[Example]) -> list[Outputs]:
        """The outputs for each example, without the batch axis or padded turns."""
        self.eval()
        examples = list(examples)
        results = {}
        for members in group_by_length(examples, _PREDICTION_CHATS):
            outputs = self(self.batch(members))
            for row, example in enumerate(members):
                per_turn = [values[row, : len(example.customers)].cpu() for values in outputs[:-1]]
                results[id(example)] = Outputs._make([*per_turn, outputs.state[row].cpu()])
        return [results[id(example)] for example in examples]


def with_offsets(outputs: Outputs, config: ModelConfig) -> Outputs:
    return outputs._replace(
        sentiment=outputs.sentiment + outputs.sentiment.new_tensor(config.sentiment_offsets),
        satisfaction=outputs.satisfaction + outputs.sentiment.new_tensor(config.satisfaction_offsets),
    )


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
