"""Each YAML block of the manual is read by the code that would read the user's file."""

import re
import sys
import textwrap
from dataclasses import fields
from types import ModuleType

import pytest

from rasa_ssa.desk.settings import CHANNEL, DeskSettings
from rasa_ssa.dialogues.events import SLOTS
from rasa_ssa.guide.aspects import Aspects
from rasa_ssa.project.settings import HEALTH, POLICY, SCORER, HealthSettings, PolicySettings, ScorerSettings
from rasa_ssa.project.yaml_files import read_yaml
from tests.support.manual import blocks

PARSERS = {
    SCORER: ScorerSettings.parse,
    POLICY: lambda options: PolicySettings.parse(options).escalator(),
    CHANNEL: DeskSettings.parse,
    HEALTH: HealthSettings.parse,
}
DOMAIN_KEYS = {"intents", "entities", "slots", "responses", "actions", "forms"}


def import_rules_of(page, monkeypatch):
    for block in blocks("python", pages=[page]):
        if block.file_name.startswith("components/"):
            module = ModuleType(block.file_name.removesuffix(".py").replace("/", "."))
            monkeypatch.setitem(sys.modules, module.__name__, module)
            exec(block.text, vars(module))


def check_names_for_rasa_pro(text):
    """Rasa Pro is not installed, so only our own names can be checked."""
    from rasa_ssa.actions.monitor import ActionSsaScore
    from rasa_ssa.project.settings import HANDOFF_RESPONSE

    ours = set(re.findall(r"\w*(?<![a-z])ssa_\w+", text))
    assert ours and ours <= {*SLOTS, ActionSsaScore().name(), HANDOFF_RESPONSE}


@pytest.mark.parametrize("block", blocks("yaml"), ids=str)
def test_a_yaml_block_is_accepted(block, tmp_path, monkeypatch):
    for variable in re.findall(r"\$\{(\w+)\}", block.text):
        monkeypatch.setenv(variable, "https://example.com" if "URL" in variable else "whsec_" + "abcd" * 10)
    (path := tmp_path / "block.yml").write_text(textwrap.dedent(block.text), encoding="utf-8")
    data = read_yaml(path)

    if data.keys() & {"pipeline", "policies"}:
        import_rules_of(block.page, monkeypatch)
        ours = [one for one in data.get("pipeline", []) + data.get("policies", []) if "ssa" in one["name"]]
        assert ours
        for options in ours:
            PARSERS[options.pop("name")](options)
    elif channels := [name for name in data if name.startswith("rasa_ssa")]:
        for name in channels:
            PARSERS[name](data[name])
    elif data.keys() & {field.name for field in fields(DeskSettings)}:
        DeskSettings.parse(data)
    elif block.file_name == "rules.yml":
        PARSERS[POLICY](data)
    elif "flows" in data or "type: controlled" in block.text:
        check_names_for_rasa_pro(block.text)
    elif data.keys() & DOMAIN_KEYS:
        pytest.importorskip("rasa.shared.core.domain").Domain.from_file(path)
    elif block.file_name == "data/rules.yml":
        readers = pytest.importorskip("rasa.shared.core.training_data.story_reader.yaml_story_reader")
        assert len(readers.YAMLStoryReader().read_from_file(path)) == len(data["rules"])
    elif block.file_name == "endpoints.yml":
        # tests/components/desk/test_replicas.py starts real servers from that section.
        assert block.text in block.page.read_text(encoding="utf-8").partition("## More than one server")[2]
    elif block.page.name.startswith("guide"):
        assert Aspects.load(path).names == list(data)
    else:
        pytest.fail("Add a check for this kind of YAML.")
