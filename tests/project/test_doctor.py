import importlib.util

import pytest
from click.testing import CliRunner

from rasa_ssa.cli import main
from rasa_ssa.project.settings import HEALTH
from tests.support.tiny_model import TINY_MODEL

SCORER_LINE = "  - name: rasa_ssa.components.SentimentScorer\n"
POLICY_LINE = "  - name: rasa_ssa.components.EscalationPolicy\n"
SLOT = "  ssa_sentiment:\n    type: any\n"
UPSET_RULE = "rules:\n  - rule: Upset\n    steps:\n      - slot_was_set: [{ssa_sentiment: negative}]\n"


@pytest.fixture
def bot(tmp_path):
    CliRunner().invoke(main, ["init", str(tmp_path)])
    return tmp_path


def doctor(folder):
    return CliRunner().invoke(main, ["doctor", str(folder)])


def test_the_reference_assistant_lacks_only_its_guide_or_rasa(bot):
    result = doctor(bot)
    errors = [line for line in result.output.splitlines() if line.startswith("error")]
    assert "rasa-ssa guide build" in result.output
    if importlib.util.find_spec("rasa"):
        assert (errors, result.exit_code) == ([], 0)
    else:
        assert ["Python 3.10" in line for line in errors] == [True]


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("config.yml", SCORER_LINE, "", "SentimentScorer is not in the pipeline"),
        (
            "config.yml",
            POLICY_LINE,
            "  - name: MemoizationPolicy\n",
            "EscalationPolicy is not among the policies",
        ),
        ("config.yml", SCORER_LINE, SCORER_LINE + "    model: gone\n", "there is no such folder"),
        (
            "config.yml",
            SCORER_LINE,
            SCORER_LINE + "    train_from: gone.csv\n",
            "gone.csv, which does not exist",
        ),
        ("config.yml", SCORER_LINE, SCORER_LINE + "    entities: true\n", "influence_conversation: false"),
        ("config.yml", POLICY_LINE, POLICY_LINE + "    shadw: true\n", "Did you mean `shadow`"),
        ("config.yml", POLICY_LINE, POLICY_LINE + "    trigger_intent: gone\n", "not among the domain's"),
        ("config.yml", POLICY_LINE, POLICY_LINE + "    pause: true\n", "tells anyone"),
        ("config.yml", POLICY_LINE, POLICY_LINE + "    priority: 2\n", "lets a form win"),
        (
            "config.yml",
            POLICY_LINE,
            POLICY_LINE + "    action: action_ticket\n",
            "`action_ticket` is not in the domain",
        ),
        (
            "config.yml",
            "IllAfterEating: {}",
            "IllAfterEating: {action: utter_gone}",
            "`utter_gone` is not in",
        ),
        ("config.yml", "IllAfterEating: {}", "IllAfterEating: {pause: true}", "tells anyone"),
        ("credentials.yml", "# rest:", f"{HEALTH}: {{metric_token: x}}", "Did you mean `metrics_token`"),
        ("config.yml", "safety.IllAfterEating", "safety.Missing", "cannot import it"),
        ("domain.yml", "utter_ssa_flagged", "utter_other", "no response utter_ssa_flagged"),
        ("domain.yml", SLOT, SLOT.replace("any", "text"), "no rule uses it"),
        ("data/rules.yml", "rules:\n", UPSET_RULE, "only by opting in"),
        ("endpoints.yml", "action_endpoint:", "action_endpoint: [", "endpoints.yml, line"),
        ("endpoints.yml", "action_endpoint:", "since: 2024-13-45\naction_endpoint:", "not valid YAML"),
        ("domain.yml", SLOT, "  ssa_sentiment: any\n  other:\n", "domain.yml: not laid out"),
        ("data/rules.yml", "rules:\n", "rules:\n  - greet\n", "rules.yml: not laid out"),
    ],
)
def test_each_misconfiguration_is_named(bot, file, old, new, message):
    assert message not in doctor(bot).output
    (bot / file).write_text((bot / file).read_text().replace(old, new, 1))
    result = doctor(bot)
    assert message in result.output
    assert result.exit_code == 1


@pytest.mark.skipif(not importlib.util.find_spec("rasa"), reason="the parser comes with Rasa")
@pytest.mark.parametrize(
    ("line", "is_valid"),
    [
        ("origins: [https://x]", False),
        ("origins: {a: https://x}", False),
        ("origins: ['https://x']", True),
        ("origins:\tx", True),
        ('origins: "\\ud83d\\ude00"', True),
        ("origins: 'C:\\users'", False),
    ],
)
def test_yaml_is_read_as_rasa_reads_it(bot, line, is_valid):
    (bot / "credentials.yml").write_text(f"{line}\n")
    assert ("not valid YAML" not in doctor(bot).output) == is_valid


def test_a_rule_whose_module_is_broken_is_named(bot):
    (bot / "unfinished.py").write_text("def (")
    config = (bot / "config.yml").read_text()
    (bot / "config.yml").write_text(config.replace("components.safety", "unfinished"))
    assert "unfinished.py, line 1" in doctor(bot).output


def test_a_variable_in_a_path_is_filled_in(bot, monkeypatch):
    config = (bot / "config.yml").read_text()
    (bot / "config.yml").write_text(config.replace(SCORER_LINE, SCORER_LINE + "    model: ${OUR_MODEL}\n"))
    assert "not a model folder" in doctor(bot).output
    monkeypatch.setenv("OUR_MODEL", str(TINY_MODEL))
    assert "not a model folder" not in doctor(bot).output


def test_a_language_that_the_bundled_model_cannot_read_is_pointed_out(bot):
    (bot / "config.yml").write_text((bot / "config.yml").read_text().replace("language: en", "language: sv"))
    assert "leave `sv` unscored" in doctor(bot).output


def test_a_folder_with_no_assistant_points_to_init(tmp_path):
    result = doctor(tmp_path)
    assert (result.exit_code, "rasa-ssa init" in result.output) == (1, True)


def test_an_exemption_that_names_nothing_is_pointed_out(bot):
    config = (bot / "config.yml").read_text()
    (bot / "config.yml").write_text(config.replace(POLICY_LINE, POLICY_LINE + "    exempt_slots: [titel]\n"))
    assert "`exempt_slots` names titel" in doctor(bot).output


def test_our_slots_at_the_top_of_the_domain_are_pointed_out(bot):
    assert "come first" not in doctor(bot).output
    (bot / "domain.yml").write_text("slots:\n  ssa_sentiment: {type: any}\n  city: {type: any}\n")
    assert "come first" in doctor(bot).output


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        (
            "config.yml",
            POLICY_LINE,
            POLICY_LINE + "    trigger_intent: ${INTENT}\n",
            "trigger_intent` lonely,",
        ),
        ("endpoints.yml", "action_endpoint:", "nlu: {url: x}\naction_endpoint:", "an NLU server"),
        ("endpoints.yml", "action_endpoint:", "nlg: {url: x}\naction_endpoint:", "an NLG server"),
    ],
)
def test_a_set_up_that_runs_but_not_as_meant_gets_a_warning(bot, monkeypatch, file, old, new, message):
    monkeypatch.setenv("INTENT", "lonely")
    (bot / file).write_text((bot / file).read_text().replace(old, new, 1))
    assert [line[:7] for line in doctor(bot).output.splitlines() if message in line] == ["warning"]


def test_one_of_rasas_own_actions_needs_no_line_in_the_domain(bot):
    config = (bot / "config.yml").read_text()
    (bot / "config.yml").write_text(config.replace(POLICY_LINE, POLICY_LINE + "    action: action_restart\n"))
    assert "action_restart" not in doctor(bot).output


def test_the_health_channel_is_known(bot):
    (bot / "credentials.yml").write_text(f"rest:\n{HEALTH}:\n  metrics_token: ${{METRICS_TOKEN}}\n")
    assert HEALTH not in doctor(bot).output
