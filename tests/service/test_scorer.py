import json

import pytest

from rasa_ssa import Monitor, Monitoring
from rasa_ssa.service.scorer import DialogueScorer


def body(*texts):
    return json.dumps({"turns": [{"role": "customer", "text": text} for text in texts]}).encode()


@pytest.fixture
def scored(monkeypatch):
    texts, customer = [], Monitor.customer
    monkeypatch.setattr(Monitor, "customer", lambda self, text: texts.append(text) or customer(self, text))
    return texts


def test_a_chats_next_turn_costs_only_that_turn(scored):
    scorer, texts = DialogueScorer(Monitoring.load()), [f"message {number}" for number in range(20)]
    for length in range(1, 21):
        scorer.score(body(*texts[:length]))
        scorer.score(body(*texts[:length]))  # a retry
    assert scored[1:] == texts


def test_the_cache_forgets_the_oldest_chat_when_it_is_full(scored):
    scorer = DialogueScorer(Monitoring.load(), cache_bytes=60_000)
    answers = [scorer.score(body(text)) for text in ("one", "two", "three", "three", "two", "one")]
    assert scored[1:] == ["one", "two", "three", "one"]
    assert answers[-1] == answers[0]
