"""`init` and `doctor` on an assistant that already hands chats to people."""

import pytest
from click.testing import CliRunner

from rasa_ssa.cli import main
from rasa_ssa.project.settings import POLICY

RULES = "rules:\n- rule: Ours\n  steps:\n  - intent: {intent}\n  - action: utter_wait\n  - action: {action}\n"


def run(command, folder):
    return CliRunner().invoke(main, [command, str(folder)]).output


def assistant(folder, intent="human_handoff", action="action_handoff_options", example="hello there"):
    (folder / "data").mkdir()
    files = {
        "config.yml": "pipeline:\n- name: WhitespaceTokenizer\npolicies:\n- name: RulePolicy\n",
        "domain.yml": f"intents: [{intent}]\nactions: [{action}]\nresponses:\n  utter_wait: []\n",
        "endpoints.yml": "action_endpoint: {url: 'http://127.0.0.1:5055/webhook'}\n",
        "data/rules.yml": RULES.format(intent=intent, action=action),
        "data/nlu.yml": f"nlu:\n- intent: {intent}\n  examples: |\n    - {example}\n",
    }
    for name, text in files.items():
        (folder / name).write_text(text)
    return folder


def add_to_policy(folder, lines):
    config = (folder / "config.yml").read_text()
    settings = "".join(f"  {line.strip()}\n" for line in lines)
    (folder / "config.yml").write_text(config.replace(f"{POLICY}\n", f"{POLICY}\n{settings}"))


def test_both_say_how_to_send_escalations_to_it_until_that_is_done(tmp_path):
    printed = run("init", assistant(tmp_path))
    advice = printed.split("in the config:\n")[1].splitlines()[:1]
    assert advice[0].strip() == "trigger_intent: human_handoff"
    assert "\n".join(advice) in run("doctor", tmp_path)
    add_to_policy(tmp_path, advice)
    assert "handoff" not in run("doctor", tmp_path)


def test_a_handoff_that_no_intent_leads_to_is_reached_by_its_action(tmp_path):
    (assistant(tmp_path) / "data/rules.yml").unlink()
    assert "    action: action_handoff_options\n    interrupt: true" in run("init", tmp_path)


def test_a_clash_with_the_desk_is_a_warning_until_one_of_them_has_the_requests(tmp_path):
    (assistant(tmp_path) / "credentials.yml").write_text("rasa_ssa.components.DeskChannel:\n")
    assert ["clashes with the agent desk" in run(one, tmp_path) for one in ("init", "doctor")] == [True, True]
    add_to_policy(tmp_path, ["exempt_intents: [human_handoff]"])
    assert "clashes" not in run("doctor", tmp_path)


@pytest.mark.parametrize(
    ("intent", "action", "example", "is_handoff"),
    [
        ("talk_to_an_agent", "action_connect", "hello there", True),
        ("request_human", "action_transfer_to_agent", "hello there", True),
        ("request_human", "action_open_ticket", "hello there", True),
        ("intent_17", "action_connect", "I want to talk to a [human](who)", True),
        ("complain", "action_escalate", "hello there", True),
        ("request_human", "utter_nobody_here", "I want to talk to a human", False),
        ("transfer_money", "action_transfer", "send 20 to my sister", False),
        ("ask_human_resources", "action_find_travel_agent", "where is the holiday form", False),
    ],
)
def test_a_handoff_is_known_by_its_names_or_its_examples(tmp_path, intent, action, example, is_handoff):
    assert ("its own handoff" in run("init", assistant(tmp_path, intent, action, example))) == is_handoff


def test_the_intent_that_another_bot_sends_is_not_the_one_to_trigger(tmp_path):
    greeting = RULES.format(intent="handoff", action="utter_wait")
    (assistant(tmp_path) / "data/from_other_bots.yml").write_text(greeting)
    assert "trigger_intent: human_handoff" in run("init", tmp_path)
