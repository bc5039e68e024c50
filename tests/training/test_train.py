import json
import shutil
import stat
import subprocess
import sys

import pytest

from rasa_ssa.dialogues import CUSTOMER, SENTIMENTS, SERVER, Turn
from rasa_ssa.satisfaction import Model, score_turns


@pytest.fixture(scope="module")
def train(torch, run, write, tmp_path_factory):
    def train_on(chats, *options, out=None, encoder="words"):
        out = out or tmp_path_factory.mktemp("out") / "model"
        return run("train", write(chats), "--out", out, "--encoder", encoder, *options), out

    return train_on


@pytest.fixture(scope="module")
def trained(train, make_chats):
    result, out = train(make_chats(60))
    assert result.exit_code == 0, result.output
    return result, out


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def last_score(out, *texts):
    turns = [Turn(role, text) for role, text in zip([CUSTOMER, SERVER, CUSTOMER], texts, strict=True)]
    return score_turns(Model(out), turns, signals=False)[-1]


def test_ratings_alone_teach_satisfaction_and_turn_sentiment(trained):
    _, out = trained
    worst, best = (
        last_score(out, "do you ship abroad", "请稍等", end) for end in ("blorp grank", "zeep floon")
    )
    assert (worst.satisfaction.label, best.satisfaction.label) == ("unsatisfied", "satisfied")
    assert (worst.sentiment.label, best.sentiment.label) == ("negative", "positive")


def test_it_says_which_model_is_better_and_keeps_that_in_the_card(trained):
    result, out = trained
    verdict = "The new model is better than the bundled one at satisfaction"
    assert verdict in result.output
    assert verdict in (out / "README.md").read_text()
    assert [path.name for path in out.parent.iterdir()] == ["model"]
    assert stat.S_IMODE(out.stat().st_mode) == 0o700


def test_the_seed_decides_the_model_and_turned_off_labels_do_not(train, make_chats):
    plain = contents(train(make_chats(24))[1])
    labelled, out = train(make_chats(24, labelled=True), "--no-turn-labels")
    assert "0 turn labels" in labelled.output
    assert contents(out)["step.safetensors"] == plain["step.safetensors"]
    assert train(make_chats(24), "--seed", 1, out=out)[0].exit_code == 0  # which replaces the model there
    assert contents(out)["step.safetensors"] != plain["step.safetensors"]


def test_turn_labels_alone_are_enough(train, make_chats):
    result, out = train([{**chat, "rating": None} for chat in make_chats(30, labelled=True)])
    assert "No chat has a rating" in result.output
    assert last_score(out, "do you ship abroad", "请稍等", "blorp grank").sentiment.label == "negative"


def test_what_the_server_said_can_decide_satisfaction(train):
    def chat(answer, rating):
        turns = [("customer", "my money"), ("server", answer), ("customer", "ok")]
        return {"rating": rating, "turns": [{"role": role, "text": text} for role, text in turns]}

    _, out = train(15 * [chat("refund refused", 1), chat("refund sent", 5)])
    assert last_score(out, "my money", "refund refused", "ok").satisfaction.label == "unsatisfied"
    sent = last_score(out, "my money", "refund sent", "ok").satisfaction
    assert sent.label == "satisfied"
    assert sent.met < 0.1  # nobody gave that rating


def test_long_empty_and_unlabelled_chats_do_no_harm(train, make_chats):
    chats = make_chats(24)
    chats[0]["turns"] *= 300
    chats[1]["turns"][0]["text"] = "word \ud83d " * 20_000
    chats += [{"rating": 1, "turns": []}, {"rating": 5, "turns": [{"role": "customer", "text": "/affirm"}]}]
    chats.append({"turns": chats[2]["turns"]})
    result, _ = train(chats)
    assert result.exit_code == 0, result.output


def test_chats_with_no_word_in_common_and_hardly_a_rating_still_train(train):
    turns = [{"role": "customer", "text": f"w{n}", "sentiment": SENTIMENTS[n % 2]} for n in range(20)]
    result, _ = train([{"turns": [turn], "rating": {0: 1, 1: 5}.get(n)} for n, turn in enumerate(turns)])
    assert result.exit_code == 0, result.output


def test_a_full_context_model_can_be_evaluated(train, run, write, make_chats):
    dev = write(make_chats(12, seed=1))
    result, out = train(make_chats(24), "--full-context", "--dev", dev, encoder="lstm")
    assert "finished chats only" in result.output
    assert not Model(out).causal
    assert json.loads(run("evaluate", dev, "--model", out, "--json").stdout)["satisfaction"]["accuracy"] > 0.9


@pytest.mark.parametrize(
    ("chats", "options", "cause"),
    [
        (lambda make: make(6), [], "Too little data: 6 of the 6"),
        (lambda make: make(30, ratings=[5]), [], 'All 30 ratings are "satisfied"'),
        (lambda make: [{**chat, "rating": None} for chat in make(30)], [], "None of the 30 training chats"),
        (lambda make: [*make(30), {"rating": 9, "turns": []}], [], "line 31"),
        (lambda make: make(30), ["--full-context"], "--encoder lstm"),
        (lambda make: make(30), ["--dev", "missing.jsonl"], "missing.jsonl"),
    ],
)
def test_bad_input_names_its_cause_and_leaves_the_old_model(
    trained, train, make_chats, tmp_path, chats, options, cause
):
    out = shutil.copytree(trained[1], tmp_path / "model")
    result, _ = train(chats(make_chats), *options, out=out)
    assert result.exit_code == 1
    assert cause in result.output
    assert contents(out) == contents(trained[1])
    assert list(tmp_path.iterdir()) == [out]


def test_dev_chats_are_never_trained_on(train, write, make_chats):
    result, _ = train(make_chats(30), "--dev", write(make_chats(25)))
    assert "Too little data: 5 of the 5" in result.output


@pytest.mark.parametrize("names", [["notes.txt"], ["config.json", "README.md"], ["step.onnx", "notes.txt"]])
def test_a_folder_that_is_not_a_model_is_refused(train, make_chats, tmp_path, names):
    for name in names:
        (tmp_path / name).write_text("mine")
    result, _ = train(make_chats(30), out=tmp_path)
    assert "would be lost" in result.output
    assert contents(tmp_path) == dict.fromkeys(names, b"mine")


def test_a_full_disk_leaves_the_old_model(torch, trained, run, write, make_chats, tmp_path, monkeypatch):
    resource = pytest.importorskip("resource")
    out, chats = shutil.copytree(trained[1], tmp_path / "model"), write(make_chats(20))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)  # the limit would cut .pyc files short
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, limits[1]))
    try:
        result = run("train", chats, "--out", out, "--encoder", "words")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (result.exit_code, "disk has room" in result.output.splitlines()[-1]) == (1, True)
    assert (list(tmp_path.iterdir()), contents(out)) == ([out], contents(trained[1]))


def test_an_interrupted_write_leaves_nothing(torch, tmp_path):
    from rasa_ssa.training.destination import replacing

    with pytest.raises(KeyboardInterrupt), replacing(tmp_path / "model") as folder:
        folder.mkdir()
        (folder / "step.onnx").write_text("half")
        raise KeyboardInterrupt
    assert not list(tmp_path.iterdir())


def test_without_torch_train_gives_the_install_command_and_evaluate_works(
    write, make_chats, tiny_model, tmp_path
):
    def without_torch(*arguments):
        code = "import sys; sys.modules['torch'] = None; from rasa_ssa.cli import main; main()"
        return subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True, text=True)

    chats = write(make_chats(3))
    (message,) = without_torch("train", chats, "--out", tmp_path).stderr.splitlines()
    assert "uv pip install '/path/to/rasa-ssa[train]'" in message
    assert "Dialogue satisfaction" in without_torch("evaluate", chats, "--model", tiny_model.folder).stdout
