"""CAMIL above the utterance encoder: clue matching, the turn LSTM and the running MIL estimate.

One `forward` serves training, on whole chats from a zero state, and serving, on one turn from the state
that the turn before left. Shapes: B chats, T customer turns, N server turns, D the encoder's width.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from rasa_ssa.satisfaction.folder import SIGNALS

_MASKED = -1e9
_TINY = 1e-12


@dataclass(frozen=True)
class CamilConfig:
    width: int
    hidden: int = 128
    span: int = 12
    """How many turns back a clue may lie."""
    dropout: float = 0.2


class Outputs(NamedTuple):
    sentiment: Tensor  # [B, T, 3] logits
    satisfaction: Tensor  # [B, T, 3] logits, after each turn
    weight: Tensor  # [B, T] each turn's share of its own satisfaction
    signals: Tensor  # [B, T, signals] logits
    attention: Tensor  # [B, T, N]
    state: Tensor  # [B, state_size], after the last turn


class ClueMatching(nn.Module):
    """CCMM: attention from each customer turn over the server turns, weighted by closeness."""

    def __init__(self, hidden: int) -> None:
        super().__init__()
        # The paper's W_c [o_s ; v_c], in halves, so that each is applied once a turn and not once a pair.
        self.server = nn.Linear(hidden, 2 * hidden, bias=False)
        self.customer = nn.Linear(hidden, 2 * hidden)
        self.query = nn.Linear(2 * hidden, 1, bias=False)

    def forward(self, customers: Tensor, servers: Tensor, closeness: Tensor) -> tuple[Tensor, Tensor]:
        logits = self._match(self.customer(customers), self.server(servers), closeness)
        # Masked, not zeroed: a zeroed turn left in the softmax would leak how many turns are to come.
        visible = closeness > 0
        attention = torch.where(visible, logits, _MASKED).softmax(-1) * visible
        return (attention * closeness) @ servers, attention

    def _match(self, customers: Tensor, servers: Tensor, closeness: Tensor) -> Tensor:
        pairs = closeness[..., None] * servers[:, None] + customers[:, :, None]
        logits: Tensor = self.query(pairs.tanh())[..., 0]
        return logits


class SparseClueMatching(ClueMatching):
    """The same, trained on the visible pairs only. Beside a small encoder, the rest take half of the time."""

    def _match(self, customers: Tensor, servers: Tensor, closeness: Tensor) -> Tensor:
        if not self.training:
            return super()._match(customers, servers, closeness)
        chat, turn, clue = visible = closeness.nonzero(as_tuple=True)
        pairs = torch.addcmul(
            customers.flatten(0, 1).index_select(0, chat * customers.shape[1] + turn),
            servers.flatten(0, 1).index_select(0, chat * servers.shape[1] + clue),
            closeness[visible][:, None],
        )
        return torch.zeros_like(closeness).index_put(visible, self.query(pairs.tanh_())[:, 0])


class Echoes(nn.Module):
    """What no single vector shows: whether either side repeats itself, and whether the reply was apt."""

    size = 6

    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.topic = nn.Linear(width, hidden)

    def forward(self, customers: Tensor, answers: Tensor, earlier: Tensor) -> tuple[Tensor, Tensor]:
        """Features [B, T, size], and the last turn's pair of vectors, which is the next call's `earlier`."""
        pairs = torch.cat([earlier[:, None], torch.cat([customers, answers], -1)], 1)
        vectors = pairs.unflatten(-1, (2, -1))  # [B, T + 1, customer and answer, D]
        present = (vectors.abs().sum(-1) > 0).float()
        plain, topics = _unit(vectors), self.topics(vectors) * present[..., None]
        repeats = (plain[:, 1:] * plain[:, :-1]).sum(-1)
        # The customer's previous turn against this turn, and against the answer that it got.
        relevance = (topics[:, 1:] * topics[:, :-1, :1]).sum(-1)
        features = [repeats**3, relevance, present[:, :-1, :1], present[:, 1:, 1:]]
        return torch.cat(features, -1), pairs[:, -1]

    def topics(self, vectors: Tensor) -> Tensor:
        return _unit(self.topic(vectors))


class RunningMil(nn.Module):
    """Satisfaction as an attention-weighted mean of the turns' sentiments so far. Older turns fade."""

    def __init__(self, hidden: int) -> None:
        super().__init__()
        self.importance = nn.Sequential(
            nn.Linear(hidden, hidden), nn.Tanh(), nn.Linear(hidden, 1, bias=False)
        )
        self.fading = nn.Parameter(torch.tensor(-1.5))

    def forward(self, hidden: Tensor, sentiment: Tensor, carried: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The mean after each turn, each turn's share of it, and the next call's `carried`.

        `carried` [B, 4] is the earlier turns' mean and total weight. It takes part as one more instance.
        """
        logits = torch.cat([(carried[:, 3:] + _TINY**2).log(), self.importance(hidden)[..., 0]], 1)
        instances = torch.cat([carried[:, None, :3], sentiment], 1)
        steps = torch.arange(hidden.shape[1] + 1, device=hidden.device)
        age = steps[1:, None] - steps  # [T, T + 1]
        faded = torch.where(age >= 0, logits[:, None] - age * functional.softplus(self.fading), _MASKED)
        shares = faded.softmax(-1)
        mean = shares @ instances
        total = faded[:, -1].exp().sum(-1, keepdim=True)
        return mean, (shares * (age == 0)).sum(-1), torch.cat([mean[:, -1], total], -1)


class Camil(nn.Module):
    def __init__(self, config: CamilConfig) -> None:
        super().__init__()
        self.config = config
        width, hidden = config.width, config.hidden
        self.state_sizes = [hidden, hidden, 2 * width, 4]
        self.dropout = nn.Dropout(config.dropout)
        self.read_customer = nn.Sequential(nn.Linear(width, hidden), nn.Tanh())
        self.read_server = nn.Sequential(nn.Linear(width, hidden), nn.Tanh())
        self.clues = ClueMatching(hidden)
        self.echoes = Echoes(width, hidden)
        self.lstm = nn.LSTM(3 * hidden + Echoes.size, hidden, batch_first=True)
        # Sentiment, then signals. They also see the turn itself, so the LSTM learns only what context adds.
        self.heads = nn.Linear(hidden + width, 3 + len(SIGNALS))
        self.mil = RunningMil(hidden)
        # One negative turn in five makes a poor chat, so the mean sentiment is mapped, not read off.
        self.verdict = nn.Linear(6, 3)
        with torch.no_grad():
            self.verdict.weight.copy_(torch.cat([torch.eye(3), torch.eye(3) / 2], 1))
            self.verdict.bias.zero_()

    @property
    def state_size(self) -> int:
        return sum(self.state_sizes)

    def forward(
        self, customers: Tensor, servers: Tensor, closeness: Tensor, replies: Tensor, state: Tensor
    ) -> Outputs:
        """Score `customers` [B, T, D] against `servers` [B, N, D]. `closeness`, `replies`: [B, T, N]."""
        hidden, cell, earlier, carried = state.split(self.state_sizes, -1)
        # Only replies within the span count, since a live monitor remembers no others.
        echoes, earlier = self.echoes(customers, (replies * (closeness > 0)) @ _unit(servers), earlier)
        customers, servers = self.dropout(customers), self.dropout(servers)
        turns = self.read_customer(customers)
        context, attention = self.clues(turns, self.read_server(servers), closeness)
        features = torch.cat([turns, context, turns * context, 2 * echoes], -1)
        states, (hidden, cell) = self.lstm(features, (hidden[None].contiguous(), cell[None].contiguous()))
        logits = self.heads(torch.cat([self.dropout(states), customers], -1))
        sentiment, signals = logits[..., :3], logits[..., 3:]
        mean, weight, carried = self.mil(states, sentiment.softmax(-1), carried)
        satisfaction = self._verdict(mean, states)
        state = torch.cat([hidden[0], cell[0], earlier, carried], -1)
        return Outputs(sentiment, satisfaction, weight, signals, attention, state)

    def _verdict(self, mean: Tensor, states: Tensor) -> Tensor:
        verdict: Tensor = self.verdict(torch.cat([mean, (mean + 0.01).log()], -1))
        return verdict


def _unit(vectors: Tensor) -> Tensor:
    return vectors * ((vectors * vectors).sum(-1, keepdim=True) + _TINY).rsqrt()
