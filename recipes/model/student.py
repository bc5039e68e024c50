"""Trains the small network that ships."""

from __future__ import annotations

import random
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from rasa_ssa.dialogues import Dialogue
from rasa_ssa.training.batches import Batch, Example, group
from rasa_ssa.training.camil import Outputs
from rasa_ssa.training.fitting import fit, reduced_precision
from rasa_ssa.training.network import Network, satisfaction_loss, sentiment_loss, signal_loss
from recipes.corpus import REQUEST, read_corpus
from recipes.model.augment import buried, rearranged, recombined, retyped, thanked
from recipes.model.sources import SOURCES, Source
from recipes.model.teacher import BASE_MODELS, HINTS

_STEP_TOKENS = 1400
_CONTEXT_PRICE = 0.12
_IMPORTANCE = torch.tensor([5.0, 0.0, 5.0])  # what a negative, neutral or positive turn adds to 1
_FADING = 0.75
_CPU = torch.device("cpu")


@dataclass
class Lesson:
    """A source's dialogues, with a teacher's labels and hints for each where there is a teacher."""

    source: Source
    dialogues: list[Dialogue]
    taught: Sequence[np.ndarray | None]


def _explanation_loss(batch: Batch, outputs: Outputs) -> Tensor:
    """Keep the two attentions readable. Labels alone leave both free to be arbitrary.

    A turn usually leans on the reply that it answers, and one with a feeling weighs more than one without.
    """
    answered = (batch.replies * batch.closeness).sum(-1) > 0
    strayed = -((outputs.attention * batch.replies).sum(-1)[answered] + 1e-6).log()
    importance = outputs.sentiment.detach().softmax(-1).square() @ _IMPORTANCE + 1
    turn = torch.arange(importance.shape[1])
    expected = importance / (importance @ (_FADING ** (turn - turn[:, None])).triu())
    later = (turn > 0) & (turn < batch.lengths[:, None])
    misweighed = (outputs.weight[later].logit(1e-6) - expected[later].logit(1e-6)).square()
    return (0.03 * strayed.sum() + 0.1 * misweighed.sum()) / batch.lengths.sum()


class Student(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network
        self.hint_heads = nn.Linear(network.camil.config.width, HINTS * len(BASE_MODELS))
        self.chance = random.Random(0)
        self.hints: dict[tuple[int, ...], tuple[int, np.ndarray]] = {}  # by utterance: teacher, numbers

    def example(self, source: Source, dialogue: Dialogue, taught: np.ndarray | None) -> Example | None:
        example, targets = self.network.example(dialogue), source.targets(dialogue, taught)
        if len(example.customers) != len(targets):  # a turn that reads as a payload; there are a handful
            return None
        example.sentiment, example.signals = np.nan_to_num(targets[:, :3]), targets[:, 3:]
        if not source.is_corpus:
            example.sentiment *= 0.6
        if taught is not None:
            teacher = list(BASE_MODELS).index(source.language)
            self.hints |= {
                ids: (teacher, row[-HINTS:])
                for ids, row in zip(example.customers.values(), taught, strict=True)
            }
        return example

    def epoch(self, lessons: Sequence[Lesson], number: int) -> list[list[Example]]:
        """All of the corpus, and the next stretch of each open set."""
        self.hints = {}
        examples = []
        for lesson in lessons:
            count = round(lesson.source.per_epoch * len(lesson.dialogues))
            turns = (turn for dialogue in lesson.dialogues for turn in dialogue.customer_turns)
            fillers = [
                turn.text for turn in turns if turn.sentiment == "neutral" and REQUEST not in turn.tags
            ]
            for place in range(number * count, (number + 1) * count):
                index = place % len(lesson.dialogues)
                dialogue = retyped(buried(lesson.dialogues[index], fillers, self.chance), self.chance)
                examples.append(self.example(lesson.source, dialogue, lesson.taught[index]))
        return group(filter(None, examples), _STEP_TOKENS, self.chance)

    def loss(self, examples: list[Example]) -> Tensor:
        variations = rearranged(examples, self.chance) + thanked(examples, self.chance)
        variations += recombined(examples, self.chance, self.network.config.customer_tokens)
        batch = self.network.batch(examples + variations)
        with reduced_precision(_CPU):
            vectors = self.network.encoder.encode(*batch.utterances)
        outputs = self.network(batch, vectors)
        return (
            sentiment_loss(outputs, batch)
            + 2.5 * signal_loss(outputs, batch)
            + 0.5 * satisfaction_loss(outputs, batch)
            + self._alone_loss(batch, vectors, outputs)
            + 0.1 * self._relevance_loss(batch, vectors, len(examples))
            + self._hint_loss(batch, vectors)
            + _explanation_loss(batch, outputs)
        )

    def _alone_loss(self, batch: Batch, vectors: Tensor, in_context: Outputs) -> Tensor:
        """Score each turn with no context too, and charge context for every change that it makes.

        Left free, the LSTM learns that chats get worse as they get longer, which is true only of the corpus.
        """
        camil, count = self.network.camil, len(vectors)
        nothing, state = vectors.new_zeros(count, 1, 1), vectors.new_zeros(count, sum(camil.state_sizes))
        alone = camil(vectors[:, None], 0 * vectors[:, None], nothing, nothing, state).sentiment[
            batch.customers, 0
        ]
        change = (in_context.sentiment.log_softmax(-1) - alone.log_softmax(-1)).abs().mean(-1)
        taught = batch.sentiment.sum(-1) > 0
        return (
            0.5 * sentiment_loss(in_context._replace(sentiment=alone), batch)
            + _CONTEXT_PRICE * change[taught].mean()
        )

    def _hint_loss(self, batch: Batch, vectors: Tensor) -> Tensor:
        customers, _ = batch.utterances
        rows = [(row, *self.hints[ids]) for row, ids in enumerate(customers) if ids in self.hints]
        if not rows:
            return vectors.new_zeros(())
        indexes, teachers, hints = map(list, zip(*rows, strict=True))
        guesses = self.hint_heads(vectors).unflatten(1, (-1, HINTS))[indexes, teachers]
        return functional.mse_loss(guesses, torch.tensor(np.array(hints)))

    def _relevance_loss(self, batch: Batch, vectors: Tensor, originals: int) -> Tensor:
        """Teach which answer belongs to which question, from the answers that customers accepted."""
        replies = batch.replies[:originals, 1:]
        accepted = (replies.sum(-1) > 0) & (batch.sentiment[:originals, 1:, 0] < 0.3)
        if not accepted.any():
            return vectors.new_zeros(())
        answers = replies @ functional.normalize(vectors[batch.servers[:originals]], dim=-1)
        questions = vectors[batch.customers[:originals, :-1]]
        topics = self.network.camil.echoes.topics
        logits = 8 * topics(questions[accepted]) @ topics(answers[accepted]).T
        return functional.cross_entropy(logits, torch.arange(len(logits)))

    def learn(self, lessons: Sequence[Lesson], epochs: int) -> None:
        corpus = [source for source in SOURCES if source.is_corpus]
        dev = [
            self.example(one, chat, None)
            for one in corpus
            for chat in read_corpus("dev", f"*/{one.language}-*")
        ]
        batches = [self.network.batch(members) for members in group(filter(None, dev), 2 * _STEP_TOKENS)]

        @torch.no_grad()
        def validate() -> float:
            with reduced_precision(_CPU):
                return -float(
                    np.mean([sentiment_loss(self.network(batch), batch).item() for batch in batches])
                )

        encoder = [parameter for parameter in self.network.encoder.parameters() if parameter.requires_grad]
        heads = [*self.network.camil.parameters(), *self.hint_heads.parameters()]
        rates = [{"params": encoder, "lr": 7e-5}, {"params": heads, "lr": 1.5e-3}]
        optimizer = torch.optim.AdamW(rates, weight_decay=0.02, fused=True)
        fit(
            self,
            optimizer,
            epochs=epochs,
            groups=lambda n: self.epoch(lessons, n),
            loss=self.loss,
            validate=validate,
            patience=None,  # soft targets make the loss on hard labels a poor judge of the epochs
        )
