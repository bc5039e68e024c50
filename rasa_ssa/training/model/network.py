"""The default network, from token ids to scores. docs/camil.md says how it differs from the paper's.

1. `TransformerEncoder` reads each text once with its lower layers. Its upper layers then read a customer's
   message together with the exchange before it.
2. `ClueMatching` (CCMM) looks among the earlier server turns for the one that set the message off.
3. An LSTM follows the chat, and gives each message's sentiment, anger and request for a person.
4. `RunningMil` weighs the sentiments so far into satisfaction.

One `forward` serves training, on whole chats from a zero state, and serving, on one turn from the state
that the turn before left. Shapes: B chats, T customer turns, N server turns, D the encoder's width.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from rasa_ssa.satisfaction.folder import SIGNALS
from rasa_ssa.satisfaction.inputs import context_tokens
from rasa_ssa.training.model.batches import Message, Utterance, packed

_MASKED = -1e9
_TINY = 1e-12


class Layer(nn.Module):
    """One layer of a BERT."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads, self.head_width = heads, width // heads
        self.query_key_value = nn.Linear(width, 3 * width)
        self.attended = nn.Linear(width, width)
        self.attention_norm = nn.LayerNorm(width, eps=1e-12)
        self.up = nn.Linear(width, 4 * width)
        self.down = nn.Linear(4 * width, width)
        self.output_norm = nn.LayerNorm(width, eps=1e-12)

    def forward(self, x: Tensor, mask: Tensor | None = None, first: int | None = None) -> Tensor:
        """`x` is [rows, tokens, D]. With `first`, only that many tokens of a row are worked out."""
        # A literal 1 keeps shape arithmetic out of the exported graph, which takes one text.
        rows = 1 if mask is None else len(x)
        split = self.query_key_value(x).view(rows, -1, 3 * self.heads, self.head_width).transpose(1, 2)
        query, key, value = split.split(self.heads, dim=1)
        if first is not None:
            x, query = x[:, :first], query[:, :, :first]
        # Written out, since torch's own attention trains far more slowly on a CPU.
        logits = query * self.head_width**-0.5 @ key.transpose(2, 3)
        mixed = (logits if mask is None else logits + mask.to(logits.dtype)).softmax(-1).to(
            value.dtype
        ) @ value
        mixed = mixed.transpose(1, 2).reshape(rows, -1, self.heads * self.head_width)
        x = self.attention_norm(x + self.attended(mixed))
        return self.output_norm(x + self.down(functional.gelu(self.up(x))))


class Layers(nn.ModuleList):
    def forward(self, tokens: Tensor, lengths: Sequence[int]) -> Tensor:
        """Many texts, laid end to end as [tokens, D]. Each sees only itself."""
        places, owners = (part.to(tokens.device) for part in packed(lengths))
        rows = tokens.new_zeros(owners.numel(), tokens.shape[1]).index_copy(0, places, tokens)
        rows = rows.unflatten(0, owners.shape)
        mask = torch.where(owners[:, None, :, None] == owners[:, None, None, :], 0, _MASKED)
        for layer in self:
            rows = layer(rows, mask)
        return rows.flatten(0, 1).index_select(0, places).float()


class JointLayers(nn.Module):
    """The upper layers, in which a message and the exchange before it see each other."""

    def __init__(self, width: int, heads: int, layers: int) -> None:
        super().__init__()
        # Added to the context's tokens: one row for the customer's last message, and one for the replies.
        self.speakers = nn.Parameter(torch.randn(2, width) * 0.1)
        self.layers = Layers(Layer(width, heads) for _ in range(layers))

    def forward(self, tokens: Tensor, earlier: Tensor, replies: Tensor) -> Tensor:
        """One message and its context, each [1, tokens, D], to its vector. This is what is exported."""
        x = torch.cat([tokens, earlier + self.speakers[0], replies + self.speakers[1]], 1)
        *inner, last = self.layers
        for layer in inner:
            x = layer(x)
        return torch.cat([last(x, first=tokens.shape[1]).mean(1), tokens.mean(1)], -1)


class TransformerEncoder(nn.Module):
    """A server turn's vector is its topic: the mean of its tokens after the lower layers.

    A message's vector is twice as wide: what the upper layers make of it in context, and then its topic.
    """

    kind = "pretrained"

    def __init__(
        self, *, vocabulary: int, width: int, layers: int, server_layers: int, heads: int, positions: int
    ) -> None:
        super().__init__()
        self.vocabulary = vocabulary
        # Frozen, so that words that training never saw stay comparable with those that it did.
        self.words = nn.Embedding(vocabulary, width).requires_grad_(False)
        self.capitals = nn.Parameter(torch.zeros(width))
        self.positions = nn.Embedding(positions, width)
        self.norm = nn.LayerNorm(width, eps=1e-12)
        self.layers = Layers(Layer(width, heads) for _ in range(server_layers))
        self.customer = JointLayers(width, heads, layers - server_layers)

    def forward(self, ids: Tensor) -> tuple[Tensor, Tensor]:
        """One text, [1, tokens], to its topic and its tokens' states. This is what is exported."""
        tokens = self._embed(ids, torch.arange(ids.shape[1]))
        for layer in self.layers:
            tokens = layer(tokens)
        return tokens.mean(1), tokens

    def encode(self, customers: Sequence[Message], servers: Sequence[Utterance]) -> Tensor:
        """The same for many turns at once, as [customers + servers, 2 D]. A server's first half is 0."""
        own = [message.ids for message in customers]
        context = [ids for message in customers for ids in (*message.earlier, *message.replies)]
        texts = list(dict.fromkeys([*own, *context, *servers]))
        lengths = list(map(len, texts))
        ids = self._tensor([token for text in texts for token in text])
        positions = self._tensor([place for length in lengths for place in range(length)])
        tokens = self.layers(self._embed(ids, positions), lengths)
        places = {
            text: range(end - len(text), end) for text, end in zip(texts, accumulate(lengths), strict=True)
        }
        topics = self._means(tokens, [places[text] for text in (*own, *servers)])
        in_context = self._in_context(customers, tokens, places) if customers else topics[:0]
        return torch.cat([functional.pad(in_context, (0, 0, 0, len(servers))), topics], 1)

    def _in_context(
        self, messages: Sequence[Message], tokens: Tensor, places: dict[Utterance, range]
    ) -> Tensor:
        rows: list[int] = []
        speakers: list[int] = []
        own, lengths = [], []
        for message in messages:
            start = len(rows)
            context = context_tokens(*([places[text] for text in texts] for texts in message[1:]))
            for speaker, part in enumerate([places[message.ids], *context]):
                rows += part
                speakers += [speaker] * len(part)
            own.append(range(start, start + len(message.ids)))
            lengths.append(len(rows) - start)
        marks = functional.embedding(
            self._tensor(speakers), functional.pad(self.customer.speakers, (0, 0, 1, 0))
        )
        return self._means(
            self.customer.layers(tokens.index_select(0, self._tensor(rows)) + marks, lengths), own
        )

    def _embed(self, ids: Tensor, positions: Tensor) -> Tensor:
        in_capitals = ids >= self.vocabulary  # as `token_ids` marks them
        words = self.words(torch.where(in_capitals, ids - self.vocabulary, ids))
        tokens: Tensor = self.norm(words + in_capitals[..., None] * self.capitals + self.positions(positions))
        return tokens

    def _means(self, tokens: Tensor, spans: Sequence[range]) -> Tensor:
        starts = self._tensor([0, *accumulate(map(len, spans))][:-1])
        return functional.embedding_bag(self._tensor([row for span in spans for row in span]), tokens, starts)

    def _tensor(self, numbers: list[int]) -> Tensor:
        return torch.tensor(numbers, device=self.words.weight.device)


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
    attention: Tensor  # [B, T, N]. One minus a row's sum is the chance that no server turn is the clue.
    state: Tensor  # [B, state_size], after the last turn


class ClueMatching(nn.Module):
    """CCMM: attention from each customer turn over the server turns, weighted by closeness."""

    def __init__(self, hidden: int) -> None:
        super().__init__()
        # The paper's W_c [o_s ; v_c], in halves, so that each is applied once a turn and not once a pair.
        self.server = nn.Linear(hidden, 2 * hidden, bias=False)
        self.customer = nn.Linear(hidden, 2 * hidden)
        self.query = nn.Linear(2 * hidden, 1, bias=False)

    def forward(
        self, customers: Tensor, servers: Tensor, closeness: Tensor, evidence: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        """The context and the attention. `evidence` [B, T, N] is added to the paper's logits.

        With it, there is also the choice of no clue, whose logit is 0.
        """
        logits = self._match(self.customer(customers), self.server(servers), closeness)
        # Masked, not zeroed: a zeroed turn left in the softmax would leak how many turns are to come.
        visible = closeness > 0
        if evidence is None:
            attention = torch.where(visible, logits, _MASKED).softmax(-1) * visible
        else:
            logits = torch.where(visible, logits + evidence, _MASKED)
            attention = torch.cat([torch.zeros_like(logits[..., :1]), logits], -1).softmax(-1)[..., 1:]
        return (attention * closeness) @ servers, attention

    def _match(self, customers: Tensor, servers: Tensor, closeness: Tensor) -> Tensor:
        if not self.training:
            pairs = closeness[..., None] * servers[:, None] + customers[:, :, None]
            logits: Tensor = self.query(pairs.tanh())[..., 0]
            return logits
        # The same for the visible pairs only. In a batch of whole chats, most pairs are not.
        chat, turn, clue = visible = closeness.nonzero(as_tuple=True)
        pairs = torch.addcmul(
            customers.flatten(0, 1).index_select(0, chat * customers.shape[1] + turn),
            servers.flatten(0, 1).index_select(0, chat * servers.shape[1] + clue),
            closeness[visible][:, None],
        )
        return torch.zeros_like(closeness).index_put(visible, self.query(pairs.tanh_())[:, 0])


class ClueEvidence(nn.Module):
    """What else makes a server turn a likely clue: it is on the message's topic, or it is a recent reply."""

    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.topic = nn.Linear(width, width)
        with torch.no_grad():  # it starts as the encoder's own likeness
            self.topic.weight.copy_(torch.eye(width))
        # The message says how far each kind of evidence counts: "no" is about the last reply.
        self.weights = nn.Linear(hidden, 4)
        with torch.no_grad():
            self.weights.bias.copy_(torch.tensor([1.0, 0.0, 0.5, -0.5]))

    def forward(
        self, turns: Tensor, topics: Tensor, servers: Tensor, closeness: Tensor, replies: Tensor
    ) -> Tensor:
        likeness = _unit(self.topic(topics)) @ _unit(self.topic(servers)).transpose(1, 2)
        kinds = torch.stack([8 * likeness, 3 * closeness, 3 * replies, 8 * torch.ones_like(likeness)], -1)
        evidence: Tensor = (kinds * self.weights(turns)[:, :, None]).sum(-1)
        return evidence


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
    """Everything above the encoder."""

    def __init__(self, config: CamilConfig) -> None:
        super().__init__()
        self.config = config
        width, hidden = config.width, config.hidden
        self.state_sizes = [hidden, hidden, 4]
        self.dropout = nn.Dropout(config.dropout)
        self.read_customer = nn.Sequential(nn.Linear(width, hidden), nn.Tanh())
        self.read_server = nn.Sequential(nn.Linear(width, hidden), nn.Tanh())
        self.evidence = ClueEvidence(width, hidden)
        self.clues = ClueMatching(hidden)
        self.lstm = nn.LSTM(3 * hidden, hidden, batch_first=True)
        # Sentiment, then signals. They also see the turn itself, so the LSTM learns only what the chat adds.
        self.heads = nn.Linear(hidden + width, 3 + len(SIGNALS))
        self.mil = RunningMil(hidden)
        # One negative turn in five makes a poor chat, so a layer maps the mean sentiment to satisfaction.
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
        """Score `customers` [B, T, ...] against `servers` [B, N, ...]. `closeness`, `replies`: [B, T, N].

        A vector's last D numbers are its topic. For an encoder of one part, that is the whole vector.
        """
        hidden, cell, carried = state.split(self.state_sizes, -1)
        width = self.config.width
        messages, topics, servers = (
            self.dropout(customers[..., :width]),
            customers[..., -width:],
            servers[..., -width:],
        )
        turns = self.read_customer(messages)
        evidence = self.evidence(turns, topics, servers, closeness, replies)
        context, attention = self.clues(turns, self.read_server(self.dropout(servers)), closeness, evidence)
        features = torch.cat([turns, context, turns * context], -1)
        states, (hidden, cell) = self.lstm(features, (hidden[None].contiguous(), cell[None].contiguous()))
        logits = self.heads(torch.cat([self.dropout(states), messages], -1))
        sentiment, signals = logits[..., :3], logits[..., 3:]
        mean, weight, carried = self.mil(states, sentiment.softmax(-1), carried)
        satisfaction = self._verdict(mean, states)
        return Outputs(
            sentiment, satisfaction, weight, signals, attention, torch.cat([hidden[0], cell[0], carried], -1)
        )

    def _verdict(self, mean: Tensor, states: Tensor) -> Tensor:
        return self.satisfaction_of(mean)

    def satisfaction_of(self, mean: Tensor) -> Tensor:
        """The logits for a running mean of sentiments."""
        verdict: Tensor = self.verdict(torch.cat([mean, (mean + 0.01).log()], -1))
        return verdict


def _unit(vectors: Tensor) -> Tensor:
    return vectors * ((vectors * vectors).sum(-1, keepdim=True) + _TINY).rsqrt()
