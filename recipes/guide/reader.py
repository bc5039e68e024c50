"""Train the question reader, and write it to rasa_ssa/guide/data/reader.

python -m recipes.guide.reader DATA    (a few minutes with a GPU, or hours on one core)
"""

from __future__ import annotations

import json
import random
from pathlib import Path

import click
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel

from rasa_ssa.guide.asking.model import AFTER, BUNDLED_READER
from recipes.guide.network import Network, export
from recipes.guide.reader_data import Question, QuestionWriter
from recipes.guide.train import STUDENT, UNKNOWN, small_tokenizer

LAYERS, FROZEN_LAYERS, BATCH, RATE, DROPOUT = 5, 1, 256, 3e-4, 0.1
OUTPUTS = ["kinds", "flags", "present", "labels", "unwanted"]


class Reader(Network):
    """The passage model's encoder, with three heads for the question and two for each token."""

    def __init__(self, bert: nn.Module, kinds: int, labels: int) -> None:
        super().__init__(bert, aspects=1)
        self.layers = self.layers[:LAYERS]
        # Half of the last layer's neurons are enough for these heads, and keep the file under 15 MB.
        last = self.layers[-1]
        strongest = last.down.weight.norm(dim=0).topk(last.down.in_features // 2).indices
        last.keep(torch.arange(bert.config.num_attention_heads), strongest)
        sizes = kinds, 3, labels, labels, 1
        self.heads = nn.ModuleList(nn.Linear(bert.config.hidden_size, size) for size in sizes)
        nn.init.constant_(self.heads[2].bias, -5)  # most labels are absent from most questions
        self.dropout = nn.Dropout(DROPOUT)

    def logits(self, ids: Tensor, mask: Tensor) -> list[Tensor]:
        """`mask` is 0 at a token, and far below 0 at padding."""
        states = self.norm(self.words(ids) + self.places[: ids.shape[1]])  # [batch, tokens, width]
        for layer in self.layers:
            states = layer(self.dropout(states), mask)
        states = self.dropout(states)
        pooled = (mask.softmax(1)[..., None] * states).sum(1) + states[:, 0]
        inputs = pooled, pooled, states, states, states
        kinds, flags, present, labels, unwanted = (
            head(x).float() for head, x in zip(self.heads, inputs, strict=True)
        )
        return [kinds, flags, (present + mask[..., None]).amax(1), labels, unwanted[..., 0]]

    def forward(self, ids: Tensor, mask: Tensor | None = None) -> tuple[Tensor, ...]:
        """Probabilities, for one question without padding."""
        kinds, flags, present, labels, unwanted = self.logits(ids, ids * 0.0)
        return kinds.softmax(-1), flags.sigmoid(), present.sigmoid(), labels.softmax(-1), unwanted.sigmoid()


def batch_of(questions: list[Question], tokenizer: Tokenizer, writer: QuestionWriter) -> list[Tensor]:
    """Token ids; each question's kind and flags; each token's label and whether it is unwanted."""
    encodings = [tokenizer.encode([AFTER[q.after], *q.words], is_pretokenized=True) for q in questions]
    width = max(map(len, encodings))
    ids, labels, unwanted = [], [], []
    for question, encoding in zip(questions, encodings, strict=True):
        ids.append(encoding.ids + [0] * (width - len(encoding)))
        labels.append([0, 0] + [UNKNOWN] * (width - 2))
        unwanted.append([UNKNOWN] * width)
        for index, label in enumerate(question.labels, 1):
            for token in (encoding.word_to_tokens(index) or ())[:1]:  # a long question is cut off
                labels[-1][token] = writer.labels.index(label.name)
                unwanted[-1][token] = int(label.is_unwanted) if labels[-1][token] else UNKNOWN
    kinds = [writer.kinds.index(question.kind) for question in questions]
    flags = [[UNKNOWN if flag is None else int(flag) for flag in question.flags] for question in questions]
    return [torch.tensor(rows, dtype=torch.int16) for rows in (ids, kinds, flags, labels, unwanted)]


def _binary_loss(logits: Tensor, targets: Tensor) -> Tensor:
    known = targets != UNKNOWN
    losses = functional.binary_cross_entropy_with_logits(logits, targets.clamp(0).float(), reduction="none")
    return (losses * known).sum() / known.sum().clamp(1)


def loss_of(reader: Reader, batch: list[Tensor]) -> Tensor:
    device = reader.places.device
    ids, kinds, flags, labels, unwanted = (tensor.to(device).long() for tensor in batch)
    with torch.autocast(device.type, torch.bfloat16, enabled=device.type == "cuda"):
        found = reader.logits(ids, torch.where(ids > 0, 0.0, -1e4))
    present = torch.zeros_like(found[2]).scatter_(1, labels.clamp(0), 1)
    return (
        functional.cross_entropy(found[0], kinds, label_smoothing=0.02)
        + 2 * _binary_loss(found[1], flags)
        + 50 * _binary_loss(found[2], present)
        + 4 * functional.cross_entropy(found[3].flatten(0, 1), labels.flatten())
        + _binary_loss(found[4], unwanted)
    )


def batches_of(count: int, tokenizer: Tokenizer, writer: QuestionWriter) -> list[list[Tensor]]:
    # Sorting roughly by length saves padding, and still mixes the kinds.
    questions = sorted(
        (writer.question() for _ in range(count)), key=lambda q: len(q.words) + random.uniform(0, 5)
    )
    return [batch_of(questions[start : start + BATCH], tokenizer, writer) for start in range(0, count, BATCH)]


def fit(reader: Reader, batches: list[list[Tensor]]) -> None:
    random.shuffle(batches)
    for frozen in (reader.norm, reader.layers[:FROZEN_LAYERS]):
        frozen.requires_grad_(False)
    groups = [{"params": reader.layers[FROZEN_LAYERS:].parameters()}, {"params": reader.heads.parameters()}]
    optimiser = torch.optim.AdamW(groups, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, [RATE, 5e-3], len(batches), pct_start=0.08, anneal_strategy="linear", cycle_momentum=False
    )
    reader.train()
    for step, batch in enumerate(batches, 1):
        optimiser.zero_grad()
        (loss := loss_of(reader, batch)).backward()
        nn.utils.clip_grad_norm_(reader.layers.parameters(), 1)
        optimiser.step()
        schedule.step()
        if step % 500 == 0:
            click.echo(f"{step}/{len(batches)}: loss {loss.item():.3f}")


def untrained(writer: QuestionWriter) -> tuple[Reader, Tokenizer]:
    tokenizer, kept = small_tokenizer(writer.vocabulary)
    bert = AutoModel.from_pretrained(STUDENT)
    words = bert.embeddings.word_embeddings.weight[kept]
    bert.embeddings.word_embeddings = nn.Embedding.from_pretrained(words)
    return Reader(bert, len(writer.kinds), len(writer.labels)), tokenizer


def save(reader: Reader, tokenizer: Tokenizer, writer: QuestionWriter) -> None:
    export(reader.cpu(), BUNDLED_READER / "model.onnx", OUTPUTS)
    tokenizer.save(str(BUNDLED_READER / "tokenizer.json"), pretty=False)
    config = {"kinds": writer.kinds, "labels": writer.labels, "words": " ".join(writer.vocabulary)}
    (BUNDLED_READER / "config.json").write_text(json.dumps(config) + "\n", encoding="utf-8")


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--questions", "count", default=512_000, show_default=True, help="How many to draw.")
def main(data: Path, count: int) -> None:
    random.seed(0)
    torch.manual_seed(0)
    writer = QuestionWriter(data)
    reader, tokenizer = untrained(writer)
    fit(reader.to("cuda" if torch.cuda.is_available() else "cpu"), batches_of(count, tokenizer, writer))
    save(reader, tokenizer, writer)


if __name__ == "__main__":
    main()
