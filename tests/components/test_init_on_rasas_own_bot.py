"""`rasa init`'s bot, with its default pipeline, after `rasa-ssa init`."""

import asyncio
import shutil
from pathlib import Path

import pytest
import rasa
import tensorflow as tf
from click.testing import CliRunner
from rasa.core.test import test as run_test_stories
from rasa.engine.recipes.default_recipe import DefaultV1Recipe

from rasa_ssa.cli import main
from rasa_ssa.project.init import rasa_defaults
from rasa_ssa.project.yaml_files import dump, read_yaml
from tests.support.bots import Chat, load_agent, working_in

# Only DIET has to learn: the bot's stories are answered from memory, and it has no retrieval intents.
DIET = {"epochs": 25, "learning_rate": 0.003}


@pytest.fixture
def without_tracing():
    """TensorFlow takes far longer to trace these networks than to train them on so few examples."""
    tf.config.run_functions_eagerly(True)
    yield
    tf.config.run_functions_eagerly(False)


def test_it_passes_its_test_stories_and_scores_turns(tmp_path, without_tracing):
    bot = shutil.copytree(Path(rasa.__file__).parent / "cli" / "initial_project", tmp_path / "bot")
    for command in ("init", "doctor"):
        assert CliRunner().invoke(main, [command, str(bot)]).exit_code == 0
    config = read_yaml(bot / "config.yml")
    for entry in config["pipeline"] + config["policies"]:
        if "epochs" in entry:  # Rasa's networks, which are unseeded by default
            entry.update(DIET if entry["name"] == "DIETClassifier" else {"epochs": 1}, random_seed=1)
    (bot / "config.yml").write_text(dump(config))
    with working_in(bot):
        agent = load_agent(bot / rasa.train("domain.yml", "config.yml", "data").model)
        report = asyncio.run(run_test_stories("tests", agent, e2e=True, disable_plotting=True))
    assert report["accuracy"] == 1
    assert all(action["predicted"] == action["action"] for action in report["actions"])

    chat = Chat(agent)
    assert chat.say("hello") == ["Hey! How are you?"]
    assert chat.say("perfect, thank you") == ["Great, carry on!"]
    assert chat.tracker.get_slot("ssa_sentiment") == "positive"
    for odd in ("", "very long " * 10_000):  # this bot has no fallback text, so it may say nothing
        chat.say(odd)
    assert [bool(score) for score in chat.scores] == [True] * 4
    assert chat.events[-1]["name"] == "action_listen"
    chat.say("I want to talk to a real person")
    assert chat.reasons[-1] == "requested"


def test_the_defaults_that_init_spells_out_are_rasas():
    filled = DefaultV1Recipe.complete_config({}, {"pipeline", "policies"})
    assert filled == {section: rasa_defaults(section) for section in ("pipeline", "policies")}
