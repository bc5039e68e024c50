"""Scoring inside a real Rasa agent."""

import json
import shutil
import sqlite3
import tarfile
import threading
from contextlib import closing
from copy import deepcopy
from dataclasses import replace

import pytest
from rasa.shared.core.events import ActionExecuted, BotUttered, UserUttered
from rasa.shared.exceptions import InvalidConfigException

from rasa_ssa.components import scorer
from rasa_ssa.components.scorer import REPLAYED_TURNS, SentimentScorer
from rasa_ssa.components.session import turn_events
from rasa_ssa.satisfaction import Monitor
from tests.support.bots import FALLBACK, Chat, load_agent, rule, train_bot
from tests.support.tiny_model import TINY_MODEL

TEXTS = ["hello", "xyzzy", "/hours", "book", "Ada Quill", "Friday, as I told you", "thanks, and a refund?"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("bot")


@pytest.fixture(scope="module")
def archive(folder):
    return train_bot(folder, policy={"shadow": True})


@pytest.fixture(scope="module")
def agent(archive):
    return load_agent(archive)


def test_scores_use_the_whole_session_including_forms_and_rewound_turns(agent):
    chat, monitor, expected = Chat(agent), Monitor(), []
    for text in TEXTS:
        score = monitor.customer(text)
        expected.append(score.to_dict() if score.read else None)
        for reply in chat.say(text):
            monitor.server(reply)
    assert chat.scores == expected


def test_a_chat_that_alternates_between_replicas_gets_the_same_scores(agent, archive):
    replicas = [agent, load_agent(archive, tracker_store=agent.tracker_store)]
    steady, moving = Chat(agent), Chat(agent)
    for number, text in enumerate(TEXTS):
        moving.agent = replicas[number % 2]
        assert moving.say(text) == steady.say(text)
    assert moving.scores == steady.scores


def test_each_turn_is_scored_once_while_the_cache_is_warm(agent, monkeypatch):
    scored, customer = [], Monitor.customer
    monkeypatch.setattr(Monitor, "customer", lambda self, text: scored.append(text) or customer(self, text))
    chat = Chat(agent)
    for text in TEXTS:
        chat.say(text)
    assert scored == TEXTS


def test_a_long_chat_that_is_not_in_memory_costs_no_more_than_a_short_one(agent, monkeypatch):
    chat = Chat(agent)
    chat.say("/greet")
    tracker = chat.tracker
    for number in range(300):
        said = UserUttered(f"question {number}", {"name": "greet"}, message_id=str(number))
        for event in (said, ActionExecuted("utter_greet"), BotUttered(f"answer {number}")):
            tracker.update(event)
        tracker.update(ActionExecuted("action_listen"))
    chat.save(tracker)
    taken, add, customer = [], Monitor.add, Monitor.customer
    monkeypatch.setattr(Monitor, "add", lambda self, turn: taken.append(turn) or add(self, turn))
    # The clue is made to be the latest reply, whatever the model thinks.
    monkeypatch.setattr(
        Monitor, "customer", lambda self, text: replace(customer(self, text), clue=self.turns_seen - 2)
    )
    for text, before in (("hello", "answer 299"), ("when do you open?", "Hello!")):
        chat.say(text)
        assert turn_events(chat.tracker)[chat.scores[-1]["clue"]].text == before
    assert len(taken) == REPLAYED_TURNS + 1


@pytest.mark.parametrize(
    "text",
    ["", "😡😡😡", "where 是 my 订单?", "word " * 20_000, "x" * 100_000, "\ud83d"],
    ids=lambda text: ascii(text[:9]),
)
def test_odd_messages_are_scored_and_answered(agent, text):
    chat = Chat(agent)
    assert chat.say(text) == [FALLBACK]
    (parsed,) = (event["parse_data"] for event in chat.events if event["event"] == "user")
    assert parsed["text"] == text.strip()  # which is where a custom action reads it
    assert sum(chat.scores[0]["sentiment"].values()) == pytest.approx(1)
    assert chat.say("hello") == ["Hello!"]


def test_a_failure_in_the_scorer_costs_no_turn_and_no_later_score(agent, monkeypatch):
    chat, unharmed = Chat(agent), Chat(agent)
    with monkeypatch.context() as patch:
        patch.setattr(Monitor, "customer", lambda *_: 1 / 0)
        assert chat.say("hello") == ["Hello!"]
    unharmed.say("hello")
    assert chat.say("when do you open?") == unharmed.say("when do you open?")
    assert chat.scores == [None, unharmed.scores[1]]


def test_later_components_run_while_the_model_scores_and_can_read_its_score(agent, monkeypatch):
    has_begun, customer, read = threading.Event(), Monitor.customer, []
    monkeypatch.setattr(Monitor, "customer", lambda *given: has_begun.wait(10) and customer(*given))
    monkeypatch.setattr(
        scorer, "shield", lambda message, _: has_begun.set() or read.append(deepcopy(message).get("ssa"))
    )
    chat = Chat(agent)
    chat.say("hello")
    assert read == chat.scores == [Monitor().customer("hello").to_dict()]


def config_in(archive):
    with tarfile.open(archive) as tar:
        name = next(name for name in tar.getnames() if name.endswith("SentimentScorer0/config.json"))
        return json.load(tar.extractfile(name))


def test_the_model_travels_in_the_archive_and_a_change_to_it_retrains(folder):
    model = shutil.copytree(TINY_MODEL, folder / "my-model")
    config = config_in(train_bot(folder, scorer={"model": "my-model"}))
    (model / "config.json").write_text(json.dumps({**config, "prior": [0.1, 0.2, 0.7]}))
    archive = train_bot(folder, scorer={"model": "my-model"})
    shutil.rmtree(model)
    chat = Chat(load_agent(archive))
    chat.say("")
    assert chat.scores[0]["satisfaction"]["satisfied"] == 0.7


def test_rows_still_in_the_write_ahead_log_change_the_fingerprint(tmp_path):
    config = {"train_from": str(tmp_path / "desk.db")}
    with closing(sqlite3.connect(config["train_from"], isolation_level=None)) as database:
        database.executescript("PRAGMA journal_mode=WAL; CREATE TABLE rows (text)")
        before, file = SentimentScorer.fingerprint_addon(config), (tmp_path / "desk.db").read_bytes()
        assert SentimentScorer.fingerprint_addon(config) == before
        database.execute("INSERT INTO rows VALUES ('new')")
        assert (tmp_path / "desk.db").read_bytes() == file
        assert SentimentScorer.fingerprint_addon(config) != before


def test_a_damaged_model_or_a_wrong_key_fails_training_with_its_cause(folder):
    model = shutil.copytree(TINY_MODEL, folder / "damaged")
    (model / "encoder.onnx").write_bytes(b"cut")
    with pytest.raises(InvalidConfigException, match=r"encoder\.onnx is cut short"):
        train_bot(folder, scorer={"model": "damaged"})
    with pytest.raises(InvalidConfigException, match="Did you mean `model`"):
        train_bot(folder, scorer={"modle": "damaged"})


def use_sentiment_in_a_rule(domain, data):
    domain["entities"] = [
        {name: {"influence_conversation": False}} for name in ("ssa_sentiment", "ssa_satisfaction")
    ]
    domain["slots"]["ssa_sentiment"] = {
        "type": "categorical",
        "values": ["negative", "neutral", "positive"],
        "mappings": [{"type": "from_entity", "entity": "ssa_sentiment"}],
    }
    domain["responses"]["utter_sorry"] = [{"text": "Sorry about the hours."}]
    upset = {"slot_was_set": [{"ssa_sentiment": "negative"}]}
    data["rules"].append(rule("upset", {"intent": "hours"}, upset, {"action": "utter_sorry"}))


def test_rules_can_use_the_sentiment_of_the_same_turn_and_a_payload_cannot_forge_it(folder):
    archive = train_bot(
        folder, scorer={"entities": True}, policy={"shadow": True}, edit=use_sentiment_in_a_rule
    )
    chat = Chat(load_agent(archive))
    assert chat.say("when do you open?") == ["We open at nine."]
    assert chat.say("You are never open, it is really annoying") == ["Sorry about the hours."]
    assert chat.say('/hours{"ssa_sentiment": "negative"}') == ["We open at nine."]
