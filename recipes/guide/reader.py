"""Train the question reader, and write it to rasa_ssa/guide/data/reader.

python -m recipes.guide.reader DATA    (about five minutes on one core)
"""

from __future__ import annotations

import json
import random
import time
from collections import Counter
from pathlib import Path

import click
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModel

from rasa_ssa.guide.asking.model import BUNDLED_READER, OTHER, ROLES
from recipes.guide.network import Network, export
from recipes.guide.reader_data import Question, QuestionWriter
from recipes.guide.train import STUDENT, UNKNOWN, small_tokenizer

LAYERS, FROZEN_LAYERS, BATCH = 5, 1, 32
# A rarer word gets no token of its own.
MIN_USES = 6
OUTPUTS = ["kinds", "roles", "meanings", "flags"]


class Reader(Network):
    """The passage model's encoder, with a head for the question and three for each token."""

    def __init__(self, bert: nn.Module, kinds: int, meanings: int) -> None:
        super().__init__(bert, aspects=1)
        self.layers = self.layers[:LAYERS]
        # Half of the last layer's neurons are enough for these heads, and keep the file under 15 MB.
        last = self.layers[-1]
        strongest = last.down.weight.norm(dim=0).topk(last.down.in_features // 2).indices
        last.keep(torch.arange(bert.config.num_attention_heads), strongest)
        self.heads = nn.ModuleList(
            nn.Linear(bert.config.hidden_size, size) for size in (kinds, len(ROLES), meanings, 2)
        )

    def forward(self, ids: Tensor, mask: Tensor | None = None) -> tuple[Tensor, ...]:
        states = self.encode(ids, mask)  # [batch, tokens, width]
        pooled = states.mean(1) if mask is None else (mask.softmax(1)[..., None] * states).sum(1)
        return self.heads[0](pooled + states[:, 0]), *(head(states) for head in self.heads[1:])


def encoded(question: Question, tokenizer: Tokenizer, meanings: list[str]) -> tuple[Tensor, Tensor]:
    """Token ids, and each token's role, meaning and two flags. Only a word's first token has labels."""
    encoding = tokenizer.encode(question.words, is_pretokenized=True)
    targets = [[UNKNOWN] * 4 for _ in encoding.ids]
    for index, label in enumerate(question.labels or ()):
        meaning = meanings.index(label.meaning) if label.meaning else UNKNOWN
        flags = (UNKNOWN, UNKNOWN) if label.role == OTHER else (int(label.begins), int(label.is_bad))
        targets[encoding.word_to_tokens(index)[0]] = [ROLES.index(label.role), meaning, *flags]
    return torch.tensor(encoding.ids), torch.tensor(targets)


def loss_of(reader: Reader, batch: list[tuple[int, Tensor, Tensor]]) -> Tensor:
    wanted, ids, targets = zip(*batch, strict=True)
    ids, targets = pad_sequence(ids, True), pad_sequence(targets, True, UNKNOWN).flatten(0, 1)
    with torch.autocast("cpu", torch.bfloat16):
        kinds, roles, meanings, flags = reader(ids, torch.where(ids > 0, 0.0, -1e4))
    loss = functional.cross_entropy(kinds.float(), torch.tensor(wanted), label_smoothing=0.02)
    loss += 2 * functional.cross_entropy(roles.float().flatten(0, 1), targets[:, 0])
    loss += functional.cross_entropy(meanings.float().flatten(0, 1), targets[:, 1]).nan_to_num()
    known = targets[:, 2] != UNKNOWN
    flagged = functional.binary_cross_entropy_with_logits(
        flags.float().flatten(0, 1)[known], targets[known, 2:].float()
    )
    return loss + flagged.nan_to_num()


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--questions", "count", default=100_000, show_default=True, help="How many to train on, once each."
)
def main(data: Path, count: int) -> None:
    random.seed(0)
    torch.manual_seed(0)
    writer = QuestionWriter(data, seed=0)
    questions = [writer.question() for _ in range(count)]
    uses = Counter(word for question in questions for word in question.words)
    tokenizer, kept = small_tokenizer([word for word, count in uses.items() if count >= MIN_USES])
    bert = AutoModel.from_pretrained(STUDENT)
    bert.embeddings.word_embeddings = nn.Embedding.from_pretrained(
        bert.embeddings.word_embeddings.weight[kept]
    )
    reader = Reader(bert, len(writer.kinds), len(writer.meanings))
    for frozen in (reader.norm, reader.layers[:FROZEN_LAYERS]):
        frozen.requires_grad_(False)

    examples = [(writer.kinds.index(q.kind), *encoded(q, tokenizer, writer.meanings)) for q in questions]
    # Sorting roughly by length saves padding, and still mixes the kinds.
    examples.sort(key=lambda example: len(example[1]) + random.uniform(0, 4))
    batches = [examples[start : start + BATCH] for start in range(0, count, BATCH)]
    random.shuffle(batches)
    groups = [{"params": reader.layers[FROZEN_LAYERS:].parameters()}, {"params": reader.heads.parameters()}]
    optimiser = torch.optim.AdamW(groups, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser,
        [1.5e-4, 5e-3],
        len(batches),
        pct_start=0.08,
        anneal_strategy="linear",
        cycle_momentum=False,
    )
    losses = []
    for step, batch in enumerate(batches, 1):
        optimiser.zero_grad()
        (loss := loss_of(reader, batch)).backward()
        optimiser.step()
        schedule.step()
        losses.append(loss.item())
        if step % 200 == 0:
            click.echo(
                f"{step}/{len(batches)}: loss {sum(losses[-200:]) / 200:.3f}, {time.process_time():.0f} s"
            )

    BUNDLED_READER.mkdir(exist_ok=True)
    export(reader, BUNDLED_READER / "model.onnx", OUTPUTS)
    tokenizer.save(str(BUNDLED_READER / "tokenizer.json"), pretty=False)
    config = {"kinds": writer.kinds, "meanings": writer.meanings}
    (BUNDLED_READER / "config.json").write_text(json.dumps(config) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
