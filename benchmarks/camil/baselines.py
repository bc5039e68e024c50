"""The paper's baselines. They share CAMIL's word LSTM, sizes and training, so only the structure differs.

Each takes the place of `Camil` in a network. Those that ignore roles get every turn as a customer's.
"""

from __future__ import annotations

import torch
from torch import Tensor, nn

from rasa_ssa.dialogues import Dialogue
from rasa_ssa.training.model.batches import Batch, Example
from rasa_ssa.training.model.network import Outputs
from rasa_ssa.training.model.trainable import Network
from rasa_ssa.training.variants.lstm import LstmEncoder

_SIZE = 128
_MASKED = -1e9


def _within(lengths: Tensor, size: int) -> Tensor:
    return torch.arange(size, device=lengths.device) < lengths[:, None]


class Attention(nn.Module):
    """Weights, [rows, items, 1], for the items of padded rows."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.score = nn.Sequential(nn.Linear(width, _SIZE), nn.Tanh(), nn.Linear(_SIZE, 1, bias=False))

    def forward(self, items: Tensor, real: Tensor) -> Tensor:
        return self.score(items).float().masked_fill(~real[..., None], _MASKED).softmax(1)


class AttentiveEncoder(LstmEncoder):
    def __init__(self, **sizes: int) -> None:
        super().__init__(**sizes)
        self.attention = Attention(_SIZE)

    def pool(self, states: Tensor, lengths: Tensor) -> Tensor:
        return (self.attention(states, _within(lengths, states.shape[1])) * states).sum(1)


class BothWays(nn.Module):
    """A bidirectional GRU over padded rows."""

    def __init__(self) -> None:
        super().__init__()
        self.gru = nn.GRU(_SIZE, _SIZE // 2, batch_first=True, bidirectional=True)

    def forward(self, turns: Tensor, lengths: Tensor) -> Tensor:
        packed = nn.utils.rnn.pack_padded_sequence(
            turns, lengths.cpu(), batch_first=True, enforce_sorted=False
        )
        return nn.utils.rnn.pad_packed_sequence(self.gru(packed)[0], batch_first=True)[0]


class Baseline(Network):
    """The network of a finished chat: `judge` gives its satisfaction logits, [B, 3]."""

    def __init__(self, start: Network) -> None:
        super().__init__(start.tokenizer, start.config)
        self.camil = nn.ModuleDict({"classify": nn.Linear(_SIZE, 3), **self.layers()})
        self.camil.config = start.camil.config
        self.dropout = nn.Dropout(start.camil.config.dropout)

    def layers(self) -> dict[str, nn.Module]:
        return {}

    def judge(self, turns: Tensor, servers: Tensor, batch: Batch) -> Tensor:
        raise NotImplementedError

    def classify(self, vectors: Tensor) -> Tensor:
        return self.camil["classify"](self.dropout(vectors))

    def attend(self, items: Tensor, batch: Batch) -> Tensor:
        return self.camil["attention"](items, _within(batch.lengths, items.shape[1]))

    def forward(self, batch: Batch, vectors: Tensor | None = None) -> Outputs:
        vectors = self.encoder.encode(*batch.utterances)
        with torch.autocast(vectors.device.type, enabled=False):
            turns = vectors[batch.customers]
            satisfaction = self.judge(turns, vectors[batch.servers], batch)
            sentiment = self.classify(turns)  # only MILNET's means anything
        unused = sentiment[..., 0]
        return Outputs(sentiment, satisfaction[:, None].expand_as(sentiment), unused, unused, unused, unused)


class FlatLstm(Baseline):
    """One LSTM over all the words of the chat."""

    def example(self, dialogue: Dialogue) -> Example:
        example = super().example(dialogue)
        example.customers = {0: tuple(token for ids in example.customers.values() for token in ids)}
        example.sentiment, example.signals = 0 * example.sentiment[:1], example.signals[:1]
        return example

    def judge(self, turns: Tensor, servers: Tensor, batch: Batch) -> Tensor:
        return self.classify(turns[:, 0])


class Hrn(Baseline):
    """A hierarchical recurrent network: the last state of an LSTM over the utterances."""

    def layers(self) -> dict[str, nn.Module]:
        return {"lstm": nn.LSTM(_SIZE, _SIZE, batch_first=True)}

    def judge(self, turns: Tensor, servers: Tensor, batch: Batch) -> Tensor:
        states, _ = self.camil["lstm"](self.dropout(turns))
        return self.classify(states[torch.arange(len(states)), batch.lengths - 1])


class Han(Baseline):
    """A hierarchical attention network: attention over words, then over utterances in context."""

    def __init__(self, start: Network) -> None:
        super().__init__(start)
        self.encoder = AttentiveEncoder(**{k: v for k, v in start.config.encoder.items() if k != "kind"})

    def layers(self) -> dict[str, nn.Module]:
        return {"context": BothWays(), "attention": Attention(_SIZE)}

    def judge(self, turns: Tensor, servers: Tensor, batch: Batch) -> Tensor:
        states = self.camil["context"](self.dropout(turns), batch.lengths)
        return self.classify((self.attend(states, batch) * states).sum(1))


class Milnet(Baseline):
    """Multiple-instance learning: each utterance is classified alone, and attention in context mixes them."""

    layers = Han.layers

    def judge(self, turns: Tensor, servers: Tensor, batch: Batch) -> Tensor:
        weights = self.attend(self.camil["context"](self.dropout(turns), batch.lengths), batch)
        return ((weights * self.classify(turns).softmax(-1)).sum(1) + 1e-8).log()


class Hmn(Baseline):
    """A hierarchical matching network: attention over every pair of a customer's and a server's utterance.

    The original matches each pair word by word. This matches their vectors.
    """

    def layers(self) -> dict[str, nn.Module]:
        return {
            "customer": nn.Linear(_SIZE, _SIZE),
            "server": nn.Linear(_SIZE, _SIZE),
            "query": nn.Linear(_SIZE, 1),
        }

    def judge(self, turns: Tensor, servers: Tensor, batch: Batch) -> Tensor:
        questions = self.camil["customer"](self.dropout(turns))[:, :, None]
        answers = self.camil["server"](self.dropout(servers))[:, None] * (batch.closeness > 0)[..., None]
        pairs = (questions + answers + questions * answers).tanh().flatten(1, 2)
        real = batch.closeness > 0
        real[..., 0] = _within(batch.lengths, real.shape[1])  # a chat may have no server turn
        weights = self.camil["query"](pairs).masked_fill(~real.flatten(1)[..., None], _MASKED).softmax(1)
        return self.classify((weights.mT @ pairs)[:, 0])
