"""Train the passage model: fine-tune a teacher, distil it into a student while pruning that, and polish.

python -m recipes.guide.train DATA WORK    (about 25 minutes on one core; stages saved in WORK are reused)
"""

from __future__ import annotations

import json
import random
import re
import time
from collections.abc import Iterator
from pathlib import Path

import click
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModel, AutoTokenizer

from benchmarks.guide import gold
from rasa_ssa.guide.aspects import Aspects
from rasa_ssa.guide.mining.lexicon import Lexicon
from rasa_ssa.guide.mining.mine import Miner
from rasa_ssa.guide.mining.passage_model import BUNDLED_MODEL
from rasa_ssa.guide.scoring.opinions import Judge
from recipes.guide import corpora
from recipes.guide.corpora import ABSENT, NEGATIVE, POSITIVE, Example
from recipes.guide.fusing import fuse_attention
from recipes.guide.network import HEAD_SIZE, MAX_TOKENS, Network, export
from recipes.guide.synthetic import Writer

TEACHER, STUDENT = "intfloat/e5-small-v2", "sentence-transformers/all-MiniLM-L6-v2"
CLASSES = [ABSENT, NEGATIVE, POSITIVE]
UNKNOWN = -100
# BERT's vocabulary is in order of frequency; beyond this rank only tokens that reviews use are kept.
FREQUENT_TOKENS = 11_000
STUDENT_LAYERS, STUDENT_EPOCHS = 5, 5
# After this share of the steps: attention heads and feed-forward neurons left in each layer.
PRUNING = {0.05: (9, 1024), 0.09: (6, 704), 0.14: (4, 448)}


def weakly_labelled(examples: list[Example], lexicon: Lexicon) -> list[Example]:
    """Add the rules' labels for price, portion and place, where the rules are clear."""
    judge, aspects = Judge.bundled(lexicon), lexicon.aspects
    cues = {**aspects.topics, **aspects.implies, **aspects.of_dishes}
    hints = {"price": r"[$£]|\b(pa(y|id)|worth|spen[dt]|dollar|buck|wallet|budget|charg|free)", "place": "$^"}
    hints["portion"] = r"\b(hungry|full|enough|stuffed|fill|shar|leftover|bite|plenty|lots? of)"
    patterns = {
        name: re.compile("|".join([hint, *(rf"\b{word}" for word in cues if cues[word] == name)]), re.I)
        for name, hint in hints.items()
    }
    labelled = []
    mined = Miner(lexicon, use_model=False).mine([example.text for example in examples])
    for example, passages in zip(examples, mined, strict=True):
        scores, labels = judge.analyze(passages or []).aspects, {}
        for name, pattern in patterns.items():
            if name in scores and abs(scores[name] - 3) > 0.6:
                labels[name] = gold.label(scores[name])
            elif name not in scores and (name == "place" or not pattern.search(example.text)):
                labels[name] = ABSENT
        labelled.append(Example(example.text, labels | example.labels))
    return labelled


def reworded(text: str, lexicon: Lexicon, chance: random.Random) -> str:
    """Swap dishes and opinion words for others, so that the student meets the whole lexicon in real text."""
    dishes, adjectives = list(lexicon.aspects.dishes), sorted(lexicon.adjectives)

    def swap(match: re.Match[str]) -> str:
        word = match[0].lower()
        if (word in lexicon.aspects.dishes or word == "food") and chance.random() < 0.7:
            return chance.choice(dishes)
        return chance.choice(adjectives) if word in lexicon.adjectives and chance.random() < 0.5 else word

    return re.sub(r"\w+", swap, text)


def small_tokenizer(texts: list[str]) -> tuple[Tokenizer, Tensor]:
    """BERT's tokenizer without the tokens that English reviews don't need, and the ids that were kept."""
    full = AutoTokenizer.from_pretrained(STUDENT).backend_tokenizer
    full.no_padding()
    used = {index for encoding in full.encode_batch(texts) for index in encoding.ids} | {0, 100}
    vocabulary = sorted(full.get_vocab().items(), key=lambda item: item[1])
    kept = {
        token: index
        for token, index in vocabulary
        if index in used
        or (token.isascii() and "[unused" not in token and (index < FREQUENT_TOKENS or token[:2] == "##"))
    }
    spec = json.loads(full.to_str())
    spec["model"]["vocab"] = new = {token: index for index, token in enumerate(kept)}
    spec["added_tokens"] = []  # so that "[SEP]" in a review is only text
    for token, special in spec["post_processor"]["special_tokens"].items():
        special["ids"] = [new[token]]
    tokenizer = Tokenizer.from_str(json.dumps(spec))
    tokenizer.enable_truncation(MAX_TOKENS)
    return tokenizer, torch.tensor(list(kept.values()))


class Trainer:
    def __init__(self, tokenizer: Tokenizer, kept: Tensor, heads: list[str], dev: list[Example]) -> None:
        self.tokenizer, self.kept, self.heads, self.dev = tokenizer, kept, heads, dev

    def network(self, name: str) -> Network:
        network = Network(AutoModel.from_pretrained(name), len(self.heads))
        network.words = nn.Embedding.from_pretrained(network.words.weight[self.kept])
        return network

    def batches(self, examples: list[Example], size: int) -> list[tuple[Tensor, Tensor, Tensor]]:
        """(ids, additive mask, labels), of like length and in random order."""
        encodings = self.tokenizer.encode_batch([example.text for example in examples])
        order = sorted(range(len(examples)), key=lambda i: len(encodings[i]) + random.random())
        batches = []
        for start in range(0, len(order), size):
            chosen = order[start : start + size]
            ids = pad_sequence([torch.tensor(encodings[i].ids) for i in chosen], batch_first=True)
            labels = [
                [CLASSES.index(known[head]) if head in known else UNKNOWN for head in self.heads]
                for known in (examples[i].labels for i in chosen)
            ]
            batches.append((ids, (ids == 0) * -1e4, torch.tensor(labels)))
        random.shuffle(batches)
        return batches

    @torch.no_grad()
    def report(self, name: str, network: Network) -> None:
        from sklearn.metrics import f1_score

        with torch.autocast("cpu"):
            pairs = [(network(ids, mask)[0].argmax(-1), y) for ids, mask, y in self.batches(self.dev, 64)]
        found, labels = (torch.cat(side) for side in zip(*pairs, strict=True))
        score = f1_score(labels[labels >= 0], found[labels >= 0], average="macro")
        click.echo(f"{name}: CEBaB dev macro-F1 {score:.3f} after {time.process_time():.0f} s")

    def fine_tune(self, network: Network, epochs: list[list[Example]], peak_rate: float) -> None:
        batches = [batch for examples in epochs for batch in self.batches(examples, 32)]
        optimiser = _optimiser(network)
        for (ids, mask, labels), rate in zip(batches, _rates(len(batches), peak_rate), strict=True):
            with torch.autocast("cpu"):
                logits, _ = network(ids, mask)
            _step(optimiser, _label_loss(logits, labels), rate)

    def distil(self, teacher: Network, student: Network, pool: list[Example], epochs: int) -> None:
        """The student learns the teacher's verdicts, attention and last states, and the labels."""
        lessons = []
        with torch.no_grad(), torch.autocast("cpu"):
            for ids, mask, labels in self.batches(pool, 32):
                states = teacher.encode(ids, mask)
                lessons.append((ids, mask, labels, states.bfloat16(), *teacher.vote(states, mask)))
        spread = torch.cat([lesson[3][lesson[0] > 0].float() for lesson in lessons[:50]])
        centre, scale = spread.mean(0), spread.std(0).mean()
        bridge = nn.Linear(len(centre), len(centre))
        schedule = [lesson for _ in range(epochs) for lesson in random.sample(lessons, len(lessons))]
        pruning = {int(share * len(schedule)): sizes for share, sizes in PRUNING.items()}
        optimiser, importance = _optimiser(student, bridge), {}
        for step, rate in enumerate(_rates(len(schedule), 5e-4)):
            ids, mask, labels, taught_states, taught_logits, taught_attention = schedule[step]
            with torch.autocast("cpu"):
                states = student.encode(ids, mask)
                logits, attention = student.vote(states, mask)
                gap = bridge(states).float() - (taught_states - centre) / scale
            taught = (taught_logits.float() / 2).softmax(-1)
            attention_loss = -(taught_attention * (attention + 1e-6).log()).sum(1) * (1 - taught[..., 0])
            loss = (
                4 * functional.kl_div((logits / 2).log_softmax(-1), taught, reduction="none").sum(-1).mean()
                + 0.3 * _label_loss(logits, labels)
                + 0.2 * attention_loss.mean()
                + 2 * gap[ids > 0].square().mean()
            )
            _step(optimiser, loss, rate)
            if step <= max(pruning):
                _weigh(student, importance)
            if step in pruning:
                _prune(student, importance, *pruning[step])
                optimiser, importance = _optimiser(student, bridge), {}
            if step % len(lessons) == len(lessons) - 1:
                self.report("student", student)


def _label_loss(logits: Tensor, labels: Tensor) -> Tensor:
    total = functional.cross_entropy(logits.transpose(1, 2), labels, reduction="sum", label_smoothing=0.01)
    return total / (labels != UNKNOWN).sum().clamp(min=1)


def _optimiser(*modules: nn.Module) -> torch.optim.Optimizer:
    weights = [weight for module in modules for weight in module.parameters() if weight.requires_grad]
    return torch.optim.AdamW(weights, betas=(0.9, 0.98), fused=True)


def _rates(steps: int, peak: float) -> Iterator[float]:
    return (peak * min((step + 1) / (0.06 * steps), (steps - step) / (0.94 * steps)) for step in range(steps))


def _step(optimiser: torch.optim.Optimizer, loss: Tensor, rate: float) -> None:
    [group] = optimiser.param_groups
    group["lr"] = rate
    optimiser.zero_grad()
    loss.backward()
    nn.utils.clip_grad_norm_(group["params"], 1.0)
    optimiser.step()


@torch.no_grad()
def _weigh(network: Network, importance: dict[nn.Module, Tensor]) -> None:
    """Add up how far the loss would move, to first order, without each head and each neuron."""
    for layer in network.layers:
        for linear, size in ((layer.mix, HEAD_SIZE), (layer.down, 1)):
            effect = (linear.weight * linear.weight.grad).sum(0).view(-1, size).sum(1).abs()
            importance[linear] = importance.get(linear, 0) + effect


def _prune(network: Network, importance: dict[nn.Module, Tensor], heads: int, neurons: int) -> None:
    for layer in network.layers:
        layer.keep(importance[layer.mix].topk(heads).indices, importance[layer.down].topk(neurons).indices)


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("work", type=click.Path(file_okay=False, path_type=Path))
def main(data: Path, work: Path) -> None:
    random.seed(0)
    torch.manual_seed(0)
    lexicon = Lexicon(Aspects.load())
    writer = Writer(lexicon, seed=0)
    overall = {1: NEGATIVE, 2: NEGATIVE, 4: POSITIVE, 5: POSITIVE}
    cebab = [
        Example(
            r["text"], r["aspects"] | ({"overall": overall[r["rating"]]} if r["rating"] in overall else {})
        )
        for r in corpora.cebab(data, "train")
    ]
    reviews = weakly_labelled(cebab + corpora.mams(data), lexicon)
    sentences = corpora.dynasent(data)
    unlabelled = sorted(set(corpora.mams_texts(data)) - {example.text for example in reviews})
    texts = [example.text for example in reviews + sentences] + unlabelled
    work.mkdir(parents=True, exist_ok=True)
    if not (work / "tokens.pt").exists():
        tokenizer, kept = small_tokenizer([*texts, *lexicon.opinion_words, *lexicon.aspects.topics])
        tokenizer.save(str(work / "tokenizer.json"), pretty=False)
        torch.save(kept, work / "tokens.pt")
    tokenizer = Tokenizer.from_file(str(work / "tokenizer.json"))
    heads = [*lexicon.aspects.names, "overall"]
    trainer = Trainer(tokenizer, torch.load(work / "tokens.pt"), heads, gold.cebab(data, "dev"))

    teacher = trainer.network(TEACHER)
    if (work / "teacher.pt").exists():
        teacher.load_state_dict(torch.load(work / "teacher.pt"))
    else:
        rounds = [
            random.sample(reviews, 12_000)
            + random.sample(sentences, 2_800)
            + [writer.review() for _ in range(2_500)]
            for _ in range(3)
        ]
        for frozen in (teacher.norm, teacher.layers[:2]):
            frozen.requires_grad_(False)
        trainer.fine_tune(teacher, rounds, 1.5e-4)
        torch.save(teacher.state_dict(), work / "teacher.pt")
        trainer.report("teacher", teacher)

    student = trainer.network(STUDENT)
    student.layers = student.layers[:STUDENT_LAYERS]
    if (work / "student.pt").exists():
        heads_left, neurons_left = PRUNING[max(PRUNING)]
        for layer in student.layers:
            layer.keep(torch.arange(heads_left), torch.arange(neurons_left))
        student.load_state_dict(torch.load(work / "student.pt"))
    else:
        unlabelled += [reworded(text, lexicon, random.Random(text)) for text in random.sample(texts, 14_000)]
        written = [writer.review() for _ in range(7_000)]
        pool = reviews + sentences + written + [Example(text, {}) for text in unlabelled]
        trainer.distil(teacher, student, pool, STUDENT_EPOCHS)
        torch.save(student.state_dict(), work / "student.pt")

    # A last pass, heavy on the written clauses; going only part of the way keeps what was distilled.
    distilled = {name: weight.clone() for name, weight in student.state_dict().items()}
    trainer.fine_tune(
        student, [random.sample(reviews, 6_000) + [writer.review() for _ in range(14_000)]], 1.5e-4
    )
    student.load_state_dict({name: distilled[name].lerp(w, 0.7) for name, w in student.state_dict().items()})
    trainer.report("polished", student)
    BUNDLED_MODEL.mkdir(exist_ok=True)
    export(student, BUNDLED_MODEL / "model.onnx")
    fuse_attention(BUNDLED_MODEL / "model.onnx", heads=PRUNING[max(PRUNING)][0])
    tokenizer.save(str(BUNDLED_MODEL / "tokenizer.json"), pretty=False)
    (BUNDLED_MODEL / "config.json").write_text(json.dumps({"aspects": heads[:-1]}) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
