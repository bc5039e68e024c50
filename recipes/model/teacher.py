"""A large English model, fine-tuned on the graded chats, that labels all the open text for the small one.

It reads a whole chat in one pass. Its attention mask lets each turn see itself and the turns before it.
"""

from __future__ import annotations

import random
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel, AutoTokenizer

from rasa_ssa.dialogues import CUSTOMER
from rasa_ssa.satisfaction.inputs import ends
from rasa_ssa.training.model.fitting import fit, reduced_precision
from recipes.model.chats import Chat, Line

BASE_MODEL = "FacebookAI/roberta-base"
HINTS = 48
_FIRST_POSITION = 2  # RoBERTa keeps two positions for padding
_FROZEN_LAYERS = 4
_CUSTOMER_TOKENS, _SERVER_TOKENS = 56, 28
_ROW_TOKENS = 224
_STEP_ROWS = 6


class _Read(NamedTuple):
    ids: list[int]
    line: Line | None
    """None for a turn that is there only as context."""


_Passage = list[_Read]  # a stretch of one chat that fits into a row
_Row = list[_Passage]


class Teacher(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.tokenizer = AutoTokenizer.from_pretrained(BASE_MODEL)
        # Dropout's random numbers cost a third of the time on a CPU.
        self.bert = AutoModel.from_pretrained(
            BASE_MODEL, add_pooling_layer=False, attention_probs_dropout_prob=0, hidden_dropout_prob=0
        )
        self.bert.embeddings.requires_grad_(False)
        self.bert.encoder.layer[:_FROZEN_LAYERS].requires_grad_(False)
        self.head = nn.Linear(self.bert.config.hidden_size, 4)  # three sentiments, and anger
        with torch.no_grad():
            self.head.bias.copy_(torch.tensor([-1.5, 0, -2.5, -4]))

    def _passages(self, chats: Iterable[Chat]) -> list[_Passage]:
        passages: list[_Passage] = []
        for chat in chats:
            passages.append([])
            last = max(index for index, line in enumerate(chat.lines) if line.role == CUSTOMER)
            for line in chat.lines[: last + 1]:
                if line.role == CUSTOMER:
                    turn = _Read(self._ids(f" Me: {line.text}", _CUSTOMER_TOKENS), line)
                else:
                    turn = _Read(self._ids(f" Agent: {line.text}", _SERVER_TOKENS), None)
                if _length(passages[-1]) + len(turn.ids) > _ROW_TOKENS:
                    passages.append([_Read(ends(ids, _SERVER_TOKENS), None) for ids, _ in passages[-1][-2:]])
                passages[-1].append(turn)
        return passages

    def _ids(self, text: str, limit: int) -> list[int]:
        return ends(self.tokenizer.encode(text, add_special_tokens=False, verbose=False), limit)

    def forward(self, rows: Sequence[_Row]) -> Tensor:
        """A vector for each of `_lines(rows)`."""
        table, wanted, turn = [], [], 0
        for row in rows:
            cells = []  # token, position, passage, turn
            for number, passage in enumerate(row):
                tokens = [(self.tokenizer.cls_token_id, 0)]
                for ids, line in passage:
                    turn += 1
                    tokens += [(token, turn) for token in ids]
                    if line:
                        wanted.append(turn)
                cells += [(token, place, number, owner) for place, (token, owner) in enumerate(tokens)]
            table.append(cells + [(0, 0, -1, 0)] * (_ROW_TOKENS - len(cells)))
        device = self.bert.device
        ids, positions, passages, turns = torch.tensor(table, device=device).unbind(-1)
        visible = (passages[:, :, None] == passages[:, None]) & (turns[:, :, None] >= turns[:, None])
        with reduced_precision(device):
            states = self.bert(
                input_ids=ids, position_ids=positions + _FIRST_POSITION, attention_mask=visible.float()
            ).last_hidden_state
        members = (torch.tensor(wanted, device=device)[:, None] == turns.flatten()).float()
        return members / members.sum(1, keepdim=True) @ states.flatten(0, 1).float()

    def _loss(self, rows: Sequence[_Row]) -> Tensor:
        wanted = torch.tensor([[line.negative, line.positive, line.anger] for line in _lines(rows)])
        negative, positive, anger = wanted.to(self.bert.device).unbind(1)
        sentiment = torch.stack([negative, 1 - negative - positive, positive], 1).nan_to_num()
        logits, known = self.head(self(rows)), ~anger.isnan()
        on_anger = functional.binary_cross_entropy_with_logits(
            logits[known, 3], anger[known], reduction="sum"
        )
        return (on_anger / 2 - (sentiment * logits[:, :3].log_softmax(-1)).sum()) / len(logits)

    def learn(self, train: Sequence[Chat], dev: Sequence[Chat]) -> None:
        passages, held_out = self._passages(train), _steps(self._passages(dev))
        random.Random(0).shuffle(passages)
        rates = [
            {"params": self.bert.parameters(), "lr": 5e-5},
            {"params": self.head.parameters(), "lr": 5e-4},
        ]
        fit(
            self,
            torch.optim.AdamW(rates, fused=True),
            epochs=1,
            groups=lambda _: _steps(passages),
            loss=self._loss,
            validate=torch.no_grad()(lambda: -float(np.mean([self._loss(step).item() for step in held_out]))),
        )

    @torch.no_grad()
    def label(self, chats: Sequence[Chat]) -> dict[str, np.ndarray]:
        """By chat, a row for each customer turn: negative, positive and anger, then `HINTS` numbers.

        The hints are the principal components of the teacher's own vector. They say far more than a label.
        """
        self.eval()
        steps = _steps(self._passages(chats))
        places = {
            id(line): place for place, line in enumerate(line for step in steps for line in _lines(step))
        }
        vectors = torch.cat([self(step) for step in steps])
        vectors = vectors[[places[id(line)] for chat in chats for line in chat.customers]]
        logits = self.head(vectors)
        components, scales, _ = torch.pca_lowrank(vectors, HINTS)
        hints = components * scales.sqrt()  # half whitened, so that the first few do not drown the rest
        labels = [logits[:, :3].softmax(-1)[:, [0, 2]], logits[:, 3:].sigmoid(), hints / hints.std()]
        rows = torch.cat(labels, -1).cpu().split([len(chat.customers) for chat in chats])
        return {chat.id: part.numpy() for chat, part in zip(chats, rows, strict=True)}


def _length(passage: _Passage) -> int:
    return 1 + sum(len(turn.ids) for turn in passage)


def _lines(rows: Iterable[_Row]) -> list[Line]:
    return [turn.line for row in rows for passage in row for turn in passage if turn.line]


def _steps(passages: Iterable[_Passage]) -> list[list[_Row]]:
    """Short passages share a row, so that little is spent on padding."""
    rows: list[_Row] = []
    room: list[int] = []
    for passage in passages:
        recent = range(max(len(rows) - 30, 0), len(rows))
        place = next((place for place in recent if room[place] >= _length(passage)), len(rows))
        if place == len(rows):
            rows.append([])
            room.append(_ROW_TOKENS)
        rows[place].append(passage)
        room[place] -= _length(passage)
    return [rows[start : start + _STEP_ROWS] for start in range(0, len(rows), _STEP_ROWS)]
