"""CAMIL as published (Song et al., 2019), without this project's additions. Shapes are as in `network`."""

from __future__ import annotations

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from rasa_ssa.satisfaction.folder import EARLIER, SIGNALS
from rasa_ssa.training.model.network import CamilConfig, ClueMatching, Outputs, RunningMil

_NO_FADING = -30.0


@dataclass(frozen=True)
class PaperConfig(CamilConfig):
    kind: str = "paper"
    clues: str = EARLIER


class PaperCamil(nn.Module):
    def __init__(self, config: PaperConfig) -> None:
        super().__init__()
        self.config = config
        self.state_sizes = [config.hidden, config.hidden, 4]
        self.state_size = sum(self.state_sizes)
        self.dropout = nn.Dropout(config.dropout)
        self.clues = ClueMatching(config.width)
        self.lstm = nn.LSTM(2 * config.width, config.hidden, batch_first=True)
        self.heads = nn.Linear(config.hidden, 3)
        self.mil = RunningMil(config.hidden)
        nn.init.constant_(self.mil.fading.requires_grad_(False), _NO_FADING)

    def forward(
        self, customers: Tensor, servers: Tensor, closeness: Tensor, replies: Tensor, state: Tensor
    ) -> Outputs:
        hidden, cell, carried = state.split(self.state_sizes, -1)
        customers, servers = self.dropout(customers), self.dropout(servers)
        context, attention = self.clues(customers, servers, closeness)
        states, (hidden, cell) = self.lstm(
            torch.cat([customers, context], -1), (hidden[None].contiguous(), cell[None].contiguous())
        )
        sentiment = self.heads(self.dropout(states))
        mean, weight, carried = self.mil(states, sentiment.softmax(-1), carried)
        signals = sentiment.new_zeros(*sentiment.shape[:2], len(SIGNALS))
        state = torch.cat([hidden[0], cell[0], carried], -1)
        return Outputs(sentiment, (mean + 1e-8).log(), weight, signals, attention, state)
