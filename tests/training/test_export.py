"""The exported graphs, run a turn at a time, against the torch network run on a batch of whole chats."""

from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

pytest.importorskip("torch")

import torch

from rasa_ssa.common.errors import SsaError
from rasa_ssa.dialogues import CUSTOMER, SERVER, Dialogue, Turn
from rasa_ssa.satisfaction import Model, Monitor, score_turns
from rasa_ssa.training.model import export
from rasa_ssa.training.model.network import CamilConfig, ClueMatching
from rasa_ssa.training.model.trainable import Network
from rasa_ssa.training.variants.paper import PaperConfig
from rasa_ssa.training.variants.vocabulary import word_tokenizer
from rasa_ssa.training.variants.words import WIDE, WideConfig, word_windows

_WORDS = ["good", "bad", "parcel", "late", "thanks", "?", "快递", "太慢"]
_SIZES = {"width": 8, "hidden": 6, "span": 5}
_NETWORKS = {
    "pretrained": (
        {"kind": "pretrained", "layers": 3, "server_layers": 1, "heads": 2, "positions": 128},
        CamilConfig(**_SIZES),
    ),
    "words": ({"kind": "words", "embedding": 4}, WideConfig(**_SIZES)),
    **{
        f"lstm-{clues}": ({"kind": "lstm", "embedding": 4}, PaperConfig(**_SIZES, clues=clues))
        for clues in ("earlier", "later", "both")
    },
}

texts = st.lists(st.sampled_from([*_WORDS, "unseen", "LATE"]), max_size=20).map(" ".join) | st.just("/affirm")
chats = st.lists(st.builds(Turn, st.sampled_from([CUSTOMER, SERVER]), texts), max_size=16).map(
    lambda turns: Dialogue("", (*turns[:8], Turn(CUSTOMER, "parcel"), *turns[8:]))
)


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    @cache
    def build(name):
        torch.manual_seed(0)
        encoder, camil = _NETWORKS[name]
        tokenizer = word_tokenizer(2 * _WORDS)
        size = tokenizer.get_vocab_size()
        offsets = {"sentiment_offsets": (0.5, 0, -0.3), "satisfaction_offsets": (-0.2, 0, 0.7)}
        network = Network.create(
            tokenizer, {**encoder, "vocabulary": size, "width": 8}, camil, causes=True, **offsets
        )
        for weights in network.parameters():  # large enough for every part to move the scores
            if weights.requires_grad:
                torch.nn.init.normal_(weights, std=0.6)
        if name == "words":
            keys = network.encoder.ngrams(word_windows(torch.randint(2, size, (20, 3)).tolist())).unique()
            network.encoder.remember(keys, torch.rand(len(keys), WIDE))
        folder = tmp_path_factory.mktemp(name)
        export.save(network, folder, "", quantize=False)
        return network, Model(folder)

    return build


@pytest.mark.parametrize("name", _NETWORKS)
@given(dialogues=st.lists(chats, min_size=1, max_size=3))
def test_turn_by_turn_scores_equal_the_batch_scores(exported, name, dialogues):
    network, model = exported(name)
    batch = network.predict(map(network.example, dialogues))
    for dialogue, expected in zip(dialogues, batch, strict=True):
        scores = [
            score for score in score_turns(model, dialogue.turns, signals=False) if score and score.read
        ]
        for kind in ("sentiment", "satisfaction"):
            served = [getattr(score, kind) for score in scores]
            np.testing.assert_allclose(served, getattr(expected, kind).softmax(-1), atol=1e-4)
        np.testing.assert_allclose([score.weight for score in scores], expected.weight, atol=1e-4)
        for score, attention in zip(scores, expected.attention, strict=True):
            if score.clue is not None:
                assert list(network.example(dialogue).servers)[attention.argmax()] == score.clue
                assert score.clue_weight == pytest.approx(attention.max(), abs=1e-4)


@pytest.mark.parametrize("name", _NETWORKS)
def test_only_a_causal_model_ignores_later_turns_and_runs_live(exported, name):
    _, model = exported(name)
    start = [Turn(SERVER, "good"), Turn(CUSTOMER, "late parcel")]
    good, bad = (
        score_turns(model, [*start, Turn(SERVER, last)], signals=False)[1] for last in ("good", "bad")
    )
    assert model.causal == (good == bad) == (name not in ("lstm-later", "lstm-both"))
    if not model.causal:
        with pytest.raises(SsaError, match="reads later turns"):
            Monitor(model)


def test_a_trained_model_borrows_anger_and_requests_from_the_bundled_one(exported):
    text = "Let me speak to a real person, you useless thing"
    borrowed, original = Monitor(exported("words")[1]).customer(text), Monitor().customer(text)
    assert (borrowed.anger, borrowed.request) == (original.anger, original.request)
    assert borrowed.sentiment != original.sentiment


def test_sparse_clue_matching_equals_dense():
    torch.manual_seed(0)
    clues = ClueMatching(4)
    inputs = torch.randn(3, 5, 4), torch.randn(3, 6, 4), torch.randn(3, 5, 6).relu()
    torch.testing.assert_close(clues.train()(*inputs), clues.eval()(*inputs))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("我的快递太慢了", ["我", "的", "快递", "太慢", "了"]),
        ("Très BIEN!😀", ["très", "bien", "!", "😀"]),
        ("はい", ["は", "い"]),
    ],
)
def test_the_word_tokenizer_splits_any_script(text, words):
    assert set(word_tokenizer([text, text, "once"]).get_vocab()) == {"<gap>", "<unk>", *words}
