"""Small chats in which the customer's last words, or only the server's, tell the rating."""

import json
import random

import pytest
from click.testing import CliRunner

from rasa_ssa.cli import main
from rasa_ssa.satisfaction import Model

_QUESTIONS = ["where is my parcel", "can i change the size", "do you ship abroad", "我的订单到哪里了"]
_ANSWERS = ["let me check that", "one moment please", "it is on its way", "请稍等"]
# Made-up words, so that only a model that has learned from these chats can know them.
_ENDINGS = {1: ("blorp grank", "negative"), 3: ("mim sollo", "neutral"), 5: ("zeep floon", "positive")}


@pytest.fixture(scope="session")
def make_chats():
    def make(count, *, seed=0, ratings=(1, 3, 5), labelled=False):
        chance, chats = random.Random(seed), []
        for number in range(count):
            rating = ratings[number % len(ratings)]
            said = [(chance.choice(_QUESTIONS), "neutral") for _ in range(chance.randint(1, 2))]
            turns = []
            for text, sentiment in [*said, _ENDINGS[rating]]:
                turns.append({"role": "customer", "text": text, "sentiment": sentiment if labelled else None})
                turns.append({"role": "server", "text": chance.choice(_ANSWERS)})
            chats.append({"id": f"{seed}-{number}", "rating": rating, "turns": turns})
        return chats

    return make


@pytest.fixture(scope="session")
def write(tmp_path_factory):
    def write_chats(chats):
        path = tmp_path_factory.mktemp("chats") / "chats.jsonl"
        path.write_text("".join(json.dumps(chat) + "\n" for chat in chats), encoding="utf-8")
        return path

    return write_chats


@pytest.fixture(scope="session")
def run():
    return lambda *arguments: CliRunner().invoke(main, list(map(str, arguments)))


@pytest.fixture(scope="session")
def torch():
    """torch on one thread, which is faster for networks this small."""
    module = pytest.importorskip("torch")
    module.set_num_threads(1)
    return module


@pytest.fixture(scope="session")
def tiny_model(torch, tmp_path_factory):
    """A model of the bundled one's kind, with random weights."""
    from rasa_ssa.training.model import export
    from rasa_ssa.training.model.network import CamilConfig
    from rasa_ssa.training.model.trainable import Network
    from rasa_ssa.training.variants.vocabulary import word_tokenizer

    torch.manual_seed(0)
    tokenizer = word_tokenizer(2 * [*_QUESTIONS, *_ANSWERS, *(text for text, _ in _ENDINGS.values())])
    sizes = {"layers": 2, "server_layers": 1, "heads": 2, "positions": 128, "width": 16}
    encoder = {"kind": "pretrained", "vocabulary": tokenizer.get_vocab_size(), **sizes}
    config = {"signals": True, "causes": True, "thresholds": {"requested": 0.9}}
    network = Network.create(tokenizer, encoder, CamilConfig(16, hidden=8), **config)
    network.encoder.positions.weight.data /= 10
    export.save(network, folder := tmp_path_factory.mktemp("tiny"), "", quantize=False)
    return Model(folder)


@pytest.fixture(scope="module")
def bundled(tiny_model):
    """Puts the tiny model in the bundled one's place."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("rasa_ssa.satisfaction.model._bundled", lambda: tiny_model)
        yield tiny_model
