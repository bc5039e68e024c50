"""`action_ssa_score` on a real action server."""

import ast
import json
import socket
import subprocess
import sys
from contextlib import contextmanager

import pytest

from rasa_ssa.project.processes import free_port, started
from tests.support.service import RULES, TOKEN, call, serving
from tests.support.tiny_model import TINY_MODEL

pytest.importorskip("rasa_sdk")

IMPORT = "from rasa_ssa.actions.monitor import ActionSsaScore"
FURIOUS = "You useless piece of junk, this is the worst service I have ever had!"


@contextmanager
def action_server(folder, **environment):
    (folder / "my_actions.py").write_text(f"{IMPORT}\n")
    port = free_port()
    command = ["rasa_sdk", "--actions", "my_actions", "--port", str(port)]
    with started("The action server", command, folder, folder / f"{port}.log", environment) as process:
        process.wait_until_serving(port)
        yield port


def run(port, events):
    """The action's events."""
    tracker = {"sender_id": "ada", "slots": {}, "latest_message": {}, "events": events, "paused": False}
    request = {"next_action": "action_ssa_score", "sender_id": "ada", "tracker": tracker, "domain": {}}
    status, text = call(port, "/webhook", request)
    answer = json.loads(text)
    assert (status, answer["responses"]) == (200, [])
    return answer["events"]


def slots(events):
    return {event["name"]: event["value"] for event in events}


def user(text):
    return {"event": "user", "text": text, "parse_data": {"intent": {}}, "metadata": {}}


def bot(text, response):
    return {"event": "bot", "text": text, "metadata": {"utter_action": response}}


@pytest.fixture(scope="module", params=["in process", "through the service"])
def port(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("actions")
    if request.param == "in process":
        (folder / "rules.yml").write_text(RULES)
        with action_server(folder, RASA_SSA_CONFIG="rules.yml", RASA_SSA_MODEL=str(TINY_MODEL)) as port:
            yield port
        return
    with serving(folder) as service:
        settings = {"RASA_SSA_URL": f"http://127.0.0.1:{service}/", "RASA_SSA_TOKEN": TOKEN}
        with action_server(folder, **settings) as port:
            yield port


def test_it_sets_the_slots_from_the_current_session(port):
    before = [user(FURIOUS), {"event": "session_started"}]
    assert slots(run(port, before))["ssa_sentiment"] == "neutral"
    found = slots(run(port, [*before, user(FURIOUS)]))
    assert (found["ssa_sentiment"], found["ssa_escalation"]) == ("negative", "strong_negative")
    assert found["ssa_satisfaction"] in ("unsatisfied", "met", "satisfied")


def test_an_escalation_is_reported_once_even_if_the_action_did_not_run_on_its_turn(port):
    events = [user("I will call my lawyer"), bot("Which day?", "utter_ask_day"), user("Friday")]
    first = run(port, events)
    assert (slots(first)["ssa_escalation"], first[-1]["metadata"]["ssa"]["shadow"]) == ("legal", False)
    assert slots(run(port, [*events, *first, user("at seven")]))["ssa_escalation"] is None


def test_exemptions_and_shadow_mode_apply(port):
    for asking in (
        bot("Title?", "utter_ask_title"),
        {"event": "slot", "name": "requested_slot", "value": "title"},
    ):
        assert slots(run(port, [user("hello"), asking, user("my lawyer")]))["ssa_escalation"] is None
    watched = run(port, [user("is your rival cheaper?")])[-1]
    assert (watched["value"], watched["metadata"]["ssa"]["reason"]) == (None, "watched")


def test_a_chat_past_the_services_limits_is_still_scored(port):
    events = [user("hello"), bot("Hello!", "utter_greet")] * 3000 + [user("x " * 2**20), user("my lawyer")]
    assert slots(run(port, events))["ssa_sentiment"]


def test_it_needs_only_the_sdk_and_a_service_that_is_away_costs_no_turn():
    code = f"""
import asyncio, os, sys
import rasa_sdk, rasa_sdk.events, rasa_sdk.executor
before = set(sys.modules)
{IMPORT}
os.environ["RASA_SSA_URL"] = sys.argv[1]
tracker = rasa_sdk.Tracker.from_dict({{"sender_id": "ada", "events": [{user("hello")}]}})
print(asyncio.run(ActionSsaScore().run(None, tracker, {{}})))
print({{name.split(".")[0] for name in set(sys.modules) - before}} - sys.stdlib_module_names)
"""
    with socket.socket() as deaf:  # bound and not listening, so connections to it are refused
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        result = subprocess.run([sys.executable, "-c", code, url], capture_output=True, text=True, check=True)
    events, imported = map(ast.literal_eval, result.stdout.splitlines())
    assert (slots(events), imported) == ({"ssa_escalation": None}, {"rasa_ssa"})
    assert "Check RASA_SSA_URL" in result.stderr
