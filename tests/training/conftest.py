"""Small chats in which the customer's last words, or only the server's, tell the rating."""

import json
import random

import pytest
from click.testing import CliRunner

from rasa_ssa.cli import main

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
