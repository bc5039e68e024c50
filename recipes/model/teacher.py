"""A large model for each language, fine-tuned on the corpus, that labels text for the small one.

A teacher reads a whole chat in one pass. Its attention mask lets each turn see itself and the turns before.
"""

from __future__ import annotations

import random
from collections.abc import Iterable, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel, AutoTokenizer

from rasa_ssa.dialogues import CUSTOMER, Dialogue, Turn
from rasa_ssa.satisfaction.inputs import ends
from rasa_ssa.training.fitting import fit, reduced_precision
from recipes.model.sources import corpus_targets

BASE_MODELS = {"en": "FacebookAI/roberta-base", "zh": "google-bert/bert-base-chinese"}
_SPEAKERS = {"en": (" Me: ", " Agent: "), "zh": ("我", "服")}
HINTS = 64
_FROZEN_LAYERS = 4
_ROW_TOKENS = 192
_MOST_TOKENS = 256  # few of the corpus's chats are longer, and the longer ones are the unhappy ones
_STEP_TOKENS = 900

# A stretch of a chat that fits the model: the token ids of each turn.
_Chat = list[tuple[Turn, list[int]]]


class Teacher(nn.Module):
    def __init__(self, language: str) -> None:
        super().__init__()
        self.speakers = _SPEAKERS[language]
        self.tokenizer = AutoTokenizer.from_pretrained(BASE_MODELS[language])
        # Dropout's random numbers cost a third of the time on a CPU.
        self.bert = AutoModel.from_pretrained(
            BASE_MODELS[language],
            add_pooling_layer=False,
            attention_probs_dropout_prob=0,
            hidden_dropout_prob=0,
        )
        self.first_position = 2 if self.bert.config.model_type == "roberta" else 0
        self.bert.embeddings.requires_grad_(False)
        self.bert.encoder.layer[:_FROZEN_LAYERS].requires_grad_(False)
        self.head = nn.Sequential(nn.Dropout(0.1), nn.Linear(self.bert.config.hidden_size, 5))

    def chats(self, dialogues: Iterable[Dialogue]) -> list[_Chat]:
        chats: list[_Chat] = []
        for dialogue in dialogues:
            chats.append([])
            last = max(index for index, turn in enumerate(dialogue.turns) if turn.role == CUSTOMER)
            for turn in dialogue.turns[: last + 1]:
                text = self.speakers[turn.role != CUSTOMER] + turn.text
                ids = self.tokenizer.encode(text, add_special_tokens=False, verbose=False)
                ids = ends(ids, 96 if turn.role == CUSTOMER else 40)
                if _length(chats[-1]) + len(ids) > _MOST_TOKENS:
                    chats.append([])
                chats[-1].append((turn, ids))
        return chats

    def forward(self, chats: Sequence[_Chat]) -> Tensor:
        """A vector for each customer turn of `chats`, in order."""
        width = max(_ROW_TOKENS, *map(_length, chats))
        rows: list[list[tuple[int, int, int, int]]] = []  # token, position, chat, turn
        customers, turn_number = [], 0
        for number, chat in enumerate(chats):
            tokens = [(self.tokenizer.cls_token_id, 0)]
            for turn, ids in chat:
                turn_number += 1
                tokens += [(token, turn_number) for token in ids]
                customers += [turn_number] * (turn.role == CUSTOMER)
            row = next((row for row in rows if len(row) + len(tokens) <= width), None)
            if row is None:
                rows.append(row := [])
            row += [(token, place, number, turn) for place, (token, turn) in enumerate(tokens)]
        width = max(map(len, rows))
        table = torch.tensor([row + [(0, 0, -1, 0)] * (width - len(row)) for row in rows])
        ids, positions, owners, turns = table.unbind(-1)
        visible = (owners[:, :, None] == owners[:, None]) & (turns[:, :, None] >= turns[:, None])
        with reduced_precision(torch.device("cpu")):
            states = self.bert(
                input_ids=ids, position_ids=positions + self.first_position, attention_mask=visible.float()
            ).last_hidden_state
        members = (torch.tensor(customers)[:, None] == turns.flatten()).float()
        vectors: Tensor = members / members.sum(1, keepdim=True) @ states.flatten(0, 1).float()
        return vectors

    def loss(self, chats: Sequence[_Chat]) -> Tensor:
        wanted = torch.tensor(
            [corpus_targets(turn) for chat in chats for turn, _ in chat if turn.role == CUSTOMER]
        )
        logits = self.head(self(chats))
        sentiment = functional.cross_entropy(logits[:, :3], wanted[:, :3], label_smoothing=0.02)
        return sentiment + functional.binary_cross_entropy_with_logits(logits[:, 3:], wanted[:, 3:])

    def learn(self, train: Sequence[Dialogue], dev: Sequence[Dialogue], epochs: int) -> None:
        chats, held_out = self.chats(train), _steps(self.chats(dev))
        shuffler = random.Random(0)
        rates = [
            {"params": self.bert.parameters(), "lr": 5e-5},
            {"params": self.head.parameters(), "lr": 5e-4},
        ]
        fit(
            self,
            torch.optim.AdamW(rates, fused=True),
            epochs=epochs,
            groups=lambda _: _steps(shuffler.sample(chats, len(chats))),
            loss=self.loss,
            validate=torch.no_grad()(lambda: -float(np.mean([self.loss(step).item() for step in held_out]))),
        )

    @torch.no_grad()
    def label(self, dialogues: Sequence[Dialogue]) -> np.ndarray:
        """A row for each customer turn: five probabilities as in `corpus_targets`, then `HINTS` numbers.

        The hints are the principal components of the teacher's own vector. They say far more than a label.
        """
        self.eval()
        self.bert.to(torch.bfloat16)
        vectors = torch.cat([self(step) for step in _steps(self.chats(dialogues), 2 * _STEP_TOKENS)])
        logits = self.head(vectors)
        components, scales, _ = torch.pca_lowrank(vectors, HINTS)
        hints = components * scales.sqrt()  # half whitened, so that the first few do not drown the rest
        return torch.cat(
            [logits[:, :3].softmax(-1), logits[:, 3:].sigmoid(), hints / hints.std()], -1
        ).numpy()


def _length(chat: _Chat) -> int:
    return 1 + sum(len(ids) for _, ids in chat)


def _steps(chats: Iterable[_Chat], tokens: int = _STEP_TOKENS) -> list[list[_Chat]]:
    steps: list[list[_Chat]] = [[]]
    for chat in chats:
        if sum(map(_length, steps[-1])) >= tokens:
            steps.append([])
        steps[-1].append(chat)
    return steps
