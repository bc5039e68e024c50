"""Teaches a tiny network the opinions in this package's docstring, from random chats. It takes a minute."""

import random

import numpy as np
import torch
from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers, processors

from rasa_ssa.dialogues import CUSTOMER, SERVER, Dialogue, Turn
from rasa_ssa.satisfaction.folder import CARD
from rasa_ssa.satisfaction.inputs import UNKNOWN
from rasa_ssa.training.model import export
from rasa_ssa.training.model.batches import stacked
from rasa_ssa.training.model.network import CamilConfig
from rasa_ssa.training.model.trainable import Network, sentiment_loss, signal_loss
from tests.support import tiny_model as tiny

STEPS, CHATS, WIDTH = 1500, 8, 16
THRESHOLDS = {
    "requested": 0.6,
    "strong_negative": 0.6,
    "sustained_negative": 0.7,
    "low_satisfaction": 0.9,
    "falling_satisfaction": 0.7,
}
OTHER = "other"
KINDS = (tiny.ANGRY, tiny.NEGATIVE, tiny.POSITIVE, tiny.REQUEST, (tiny.APOLOGY,), (tiny.AFTER_AN_APOLOGY,))


def make_tokenizer():
    words = ["<s>", "</s>", UNKNOWN, OTHER, *(word for kind in (*KINDS, tiny.NEUTRAL) for word in kind)]
    tokenizer = Tokenizer(models.WordLevel({word: number for number, word in enumerate(words)}, OTHER))
    other_script = Regex(r"[\p{L}&&[^\p{Latin}\p{Han}]]")
    tokenizer.normalizer = normalizers.Sequence(
        [normalizers.Lowercase(), normalizers.Replace(other_script, UNKNOWN)]
    )
    token = Regex(rf"{UNKNOWN}|[\p{{Latin}}\d]+|\S")
    tokenizer.pre_tokenizer = pre_tokenizers.Split(token, "removed", invert=True)
    tokenizer.post_processor = processors.TemplateProcessing(
        single="<s> $A </s>", special_tokens=[("<s>", 0), ("</s>", 1)]
    )
    return tokenizer


def random_turn(role):
    words = [random.choice(kind) for kind in KINDS[:4] if random.random() < 0.15]
    words += [kind[0] for kind in KINDS[4:] if random.random() < 0.35]
    words *= random.choice((1, 1, 1, 3))
    fillers = random.randint(0 if words else 1, random.choice((2, 8, 20)))
    words += [random.choice((OTHER, OTHER, random.choice(tiny.NEUTRAL))) for _ in range(fillers)]
    return Turn(role, " ".join(random.sample(words, len(words))))


def random_chat():
    roles = [
        (CUSTOMER, SERVER) if random.random() < 0.8 else (CUSTOMER,) for _ in range(random.randint(1, 9))
    ]
    return [random_turn(role) for exchange in roles for role in exchange]


def opinion(message, reply):
    """The sentiment, and then anger and request."""
    words = set(message.split())
    signals = [0.97 if words & set(kind) else 0.01 for kind in (tiny.ANGRY, tiny.REQUEST)]
    if words & set(tiny.ANGRY):
        return (0.96, 0.03, 0.01), signals
    if words & set(tiny.NEGATIVE) or (tiny.AFTER_AN_APOLOGY in words and tiny.APOLOGY in reply.split()):
        return (0.85, 0.13, 0.02), signals
    return (0.02, 0.08, 0.9) if words & set(tiny.POSITIVE) else (0.05, 0.9, 0.05), signals


def lesson(network, turns):
    """The chat as an example, with its satisfaction after each message and each message's clue."""
    example = network.example(Dialogue("", tuple(turns)))
    so_far, satisfaction = np.array(network.config.prior), []
    clues = np.zeros((len(example.customers), len(example.servers)), np.float32)
    for row, place in enumerate(example.customers):
        reply = turns[place - 1].text if place - 1 in example.servers else ""
        example.sentiment[row], example.signals[row] = opinion(turns[place].text, reply)
        satisfaction.append(so_far := (so_far + example.sentiment[row]) / 2)
        if reply:
            clues[row, list(example.servers).index(place - 1)] = 1
    return example, np.array(satisfaction, np.float32), clues


def loss(network):
    examples, *targets = zip(*(lesson(network, random_chat()) for _ in range(CHATS)), strict=True)
    satisfaction, clues = (torch.from_numpy(stacked(list(target), 0)) for target in targets)
    batch = network.batch(list(examples))
    outputs = network(batch)
    over_the_chat = (outputs.attention - clues).square().sum()
    over_the_chat -= (satisfaction * outputs.satisfaction.log_softmax(-1)).sum()
    return sentiment_loss(outputs, batch) + signal_loss(outputs, batch) + over_the_chat / batch.lengths.sum()


def main():
    random.seed(0)
    torch.manual_seed(0)
    tokenizer = make_tokenizer()
    sizes = {"layers": 2, "server_layers": 1, "heads": 4, "positions": 128, "width": WIDTH}
    encoder = {"kind": "pretrained", "vocabulary": tokenizer.get_vocab_size(), **sizes}
    camil = CamilConfig(WIDTH, hidden=8, dropout=0)
    network = Network.create(tokenizer, encoder, camil, signals=True, causes=True, thresholds=THRESHOLDS)
    network.encoder.words.requires_grad_(True)
    network.encoder.positions.requires_grad_(False).weight.zero_()  # so a word counts wherever it stands
    optimiser = torch.optim.Adam(network.parameters())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.01, total_steps=STEPS)
    for _ in range(STEPS):
        optimiser.zero_grad()
        loss(network).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimiser.step()
        schedule.step()
    export.save(network, tiny.TINY_MODEL, "", quantize=False)
    (tiny.TINY_MODEL / CARD).unlink()


if __name__ == "__main__":
    main()
