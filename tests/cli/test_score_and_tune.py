import json
import shutil

import pytest
from click.testing import CliRunner
from ruamel.yaml import YAML

from rasa_ssa.cli import main
from rasa_ssa.dialogues import CUSTOMER, Dialogue, Turn
from rasa_ssa.dialogues.scores import Satisfaction, Score, Sentiment
from rasa_ssa.escalation import Escalator
from rasa_ssa.escalation.tuning import Tuner
from rasa_ssa.reports.scoring import ScoredDialogue
from rasa_ssa.satisfaction import Model
from tests.support.tiny_model import TINY_MODEL

CALM = ["When does my order arrive?", "On Friday.", "Lovely, thank you."]
SOUR = [
    "When does my order arrive?",
    "We sell gift cards.",
    "What a useless, idiotic bot. I am done with you!",
]


def chat(texts, **fields):
    return {
        "turns": [{"role": ("user", "bot")[number % 2], "text": text} for number, text in enumerate(texts)],
        **fields,
    }


def run(tmp_path, command, chats, *options):
    path = tmp_path / "chats.jsonl"
    path.write_text("".join((one if isinstance(one, str) else json.dumps(one)) + "\n" for one in chats))
    return CliRunner().invoke(main, [command, str(path), *options])


def test_json_has_a_line_a_dialogue_in_order_and_an_entry_a_turn(tmp_path):
    chats = [chat((CALM, SOUR)[number % 2], id=f"c{number}") for number in range(120)] + [chat([], id="none")]
    lines = [json.loads(line) for line in run(tmp_path, "score", chats, "--json").stdout.splitlines()]
    assert [line["id"] for line in lines] == [one["id"] for one in chats]
    calm, sour = lines[:2]
    assert sour["turns"][1] == {"role": "server"}
    assert calm["turns"][0] == sour["turns"][0]
    assert calm["turns"][2]["escalation"] is None
    assert sour["turns"][2]["escalation"]["reason"] == "strong_negative"
    assert sour["satisfaction"] == sour["turns"][2]["satisfaction"]
    assert sour["satisfaction"]["unsatisfied"] > calm["satisfaction"]["unsatisfied"]


def test_the_table_shows_the_escalation_and_no_control_characters(tmp_path):
    output = run(tmp_path, "score", [chat(SOUR), chat(["hi \x1b]0;title\x07 \ud83d"])]).stdout
    assert "ESCALATE (strong_negative)" in output
    assert "Escalated: 1." in output
    assert "\x1b" not in output


def test_a_bad_line_is_named_after_the_results_before_it(tmp_path):
    result = run(tmp_path, "score", [chat(CALM), {"turns": [{"role": "robot", "text": "hi"}]}], "--json")
    assert (result.exit_code, len(result.stdout.splitlines())) == (1, 1)
    assert "chats.jsonl, line 2, turn 1" in result.stderr


def test_tune_prints_a_config_that_the_policy_accepts(tmp_path):
    output = run(tmp_path, "tune", [chat(CALM, rating=5), chat(SOUR, rating=1)] * 10, "--budget", "5").stdout
    assert "10 calm and 10 upset chats" in output
    (policy,) = YAML(typ="safe").load(output.split("config.yml:")[1])["policies"]
    assert len(Escalator(policy["rules"]).rules) == 6


CONFIG = """
pipeline:
  - name: rasa_ssa.components.SentimentScorer
policies:
  - name: rasa_ssa.components.EscalationPolicy
    rules:
      orders: {keywords: [order], shadow: true}
      strong_negative: false
"""


def test_score_and_tune_use_an_assistants_rules_and_say_so(tmp_path):
    (tmp_path / "config.yml").write_text(CONFIG)
    option = ["--config", str(tmp_path / "config.yml")]
    result = run(tmp_path, "score", [chat(CALM)], "--json", *option)
    escalation = json.loads(result.stdout)["turns"][0]["escalation"]
    assert (escalation["reason"], escalation["shadow"]) == ("orders", True)
    assert "the rules in config.yml" in result.stderr
    assert "Escalated: 0. In shadow mode only: 1." in run(tmp_path, "score", [chat(CALM)], *option).stdout
    assert "the default rules" in run(tmp_path, "score", [chat(CALM)]).stdout
    output = run(tmp_path, "tune", [chat(CALM, rating=5), chat(SOUR, rating=1)] * 10, *option).stdout
    assert ("the rules in config.yml" in output, "strong_negative" in output) == (True, False)


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ("policies:\n  - name: RulePolicy", "config.yml: EscalationPolicy is not among the policies"),
        ("rules: {requestd: {}}", "config.yml: rules: there is no rule `requestd`"),
        ("rules: [", "config.yml, line 2: not valid YAML"),
    ],
)
def test_a_wrong_config_is_named(tmp_path, config, message):
    (tmp_path / "config.yml").write_text(f"{config}\n")
    result = run(tmp_path, "score", [chat(CALM)], "--config", str(tmp_path / "config.yml"))
    assert (result.exit_code, message in result.stderr) == (1, True)


def test_tune_writes_thresholds_into_a_model_of_your_own_only(tmp_path):
    chats = [chat(CALM, rating=5), chat(SOUR, rating=1)] * 10
    assert "needs a model of your own" in run(tmp_path, "tune", chats, "--write").stderr
    folder = shutil.copytree(TINY_MODEL, tmp_path / "ours")
    printed = run(tmp_path, "tune", chats, "--model", str(folder)).stdout.split("config.yml:")[1]
    rules = YAML(typ="safe").load(printed)["policies"][0]["rules"]
    assert run(tmp_path, "tune", chats, "--model", str(folder), "--write").exit_code == 0
    stored = Model(folder).config.thresholds
    assert {name: {"threshold": stored[name]} for name in rules} == rules


def test_tune_says_what_data_it_needs(tmp_path):
    result = run(tmp_path, "tune", [chat(CALM, rating=5)] * 20)
    assert (result.exit_code, "these have 0 and 20" in result.stderr) == (1, True)


def test_tune_takes_no_chat_for_calm_by_one_turn_that_was_picked_out(tmp_path):
    def labelled(labels, **fields):
        one = chat(SOUR, **fields)
        one["turns"][0] |= {"sentiment": "neutral", **labels}
        return one

    picked = [labelled({"at_random": True}), labelled({"labelled_by": "desk"})]
    known = [labelled({}), labelled({"at_random": False}, rating=5)]
    result = run(tmp_path, "tune", [chat(CALM, rating=5), chat(SOUR, rating=1)] * 10 + picked + known)
    assert "12 calm and 10 upset chats" in result.stdout
    assert "picked for labels: 2." in result.stderr


def with_anger(anger, satisfaction):
    score = Score(Sentiment(1.0, 0.0, 0.0), Satisfaction(0.2, 0.6, 0.2), anger=anger)
    return ScoredDialogue(
        Dialogue("", (Turn(CUSTOMER, ""),), satisfaction), [score], [None], score.satisfaction
    )


@pytest.mark.parametrize(("budget", "threshold", "caught"), [(0.0, 0.9, 0.5), (0.1, 0.5, 1.0)])
def test_a_larger_budget_buys_a_lower_threshold(budget, threshold, caught):
    calm = [with_anger(anger, "met") for anger in [0.7] + [0.1] * 9]
    upset = [with_anger(anger, "unsatisfied") for anger in [0.9, 0.6] * 5]
    best = Tuner(calm + upset, Escalator()).best(budget)
    assert (best.thresholds["strong_negative"], best.caught, best.false_alarms) == (threshold, caught, budget)
