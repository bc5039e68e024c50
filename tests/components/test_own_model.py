"""From chats and their ratings to a Rasa model that serves what they taught."""

import json

import pytest
from click.testing import CliRunner

from rasa_ssa.cli import main
from tests.support.bots import Chat, load_agent, train_bot

pytest.importorskip("torch").set_num_threads(1)  # faster for a network this small

# Made-up words, so that only a model that has learned from these chats can know them.
ENDINGS = {1: "blorp grank", 3: "mim sollo", 5: "zeep floon"}


def rated_chat(number):
    rating = list(ENDINGS)[number % 3]
    texts = [("customer", f"hello {number}"), ("server", "Hello!"), ("customer", ENDINGS[rating])]
    return {"rating": rating, "turns": [{"role": role, "text": text} for role, text in texts]}


@pytest.mark.parametrize("trained_by", ["rasa-ssa train", "rasa train"])
def test_ratings_become_a_model_that_rasa_serves(tmp_path, trained_by):
    chats = tmp_path / "chats.jsonl"
    chats.write_text("".join(json.dumps(rated_chat(number)) + "\n" for number in range(150)))
    scorer = {"train_from": chats.name, "encoder": "words"}
    if trained_by == "rasa-ssa train":
        scorer = {"model": str(tmp_path / "ours")}
        result = CliRunner().invoke(
            main, ["train", str(chats), "--out", scorer["model"], "--encoder", "words"]
        )
        assert result.exit_code == 0, result.output
    agent = load_agent(train_bot(tmp_path, scorer=scorer))

    for rating, label in ((1, "unsatisfied"), (5, "satisfied")):
        chat = Chat(agent)
        chat.say("hello")
        chat.say(ENDINGS[rating])
        satisfaction = chat.scores[-1]["satisfaction"]  # not the slot, which the fallback has rewound
        assert max(satisfaction, key=satisfaction.get) == label
    chat.say("I want to speak to a human")
    assert chat.reasons == ["requested"]
