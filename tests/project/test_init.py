import pytest
from click.testing import CliRunner

from rasa_ssa.cli import main
from rasa_ssa.dialogues.events import SLOTS
from rasa_ssa.project.init import responses_by_language
from rasa_ssa.project.settings import POLICY, SCORER
from rasa_ssa.project.yaml_files import read_yaml

CONFIG = """\
# Our bot.
language: en
pipeline:   # tuned in May
- name: WhitespaceTokenizer  # do not remove
policies:
    # rules only
    -   name: RulePolicy
"""
DOMAIN = """\
version: '3.1'
responses:
   # Keep this friendly.
   utter_greet:
   - text: "Hey!"
"""


def init(folder, *options):
    return CliRunner().invoke(main, ["init", str(folder), *options])


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def bot(tmp_path):
    (tmp_path / "config.yml").write_text(CONFIG)
    (tmp_path / "domain.yml").write_text(DOMAIN)
    return tmp_path


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_every_line_is_kept_and_the_changes_are_shown(bot, newline):
    for name, text in (("config.yml", CONFIG), ("domain.yml", DOMAIN)):
        (bot / name).write_bytes(text.replace("\n", newline).encode())
    result = init(bot)
    assert f"+- name: {SCORER}" in result.output
    for name, text in (("config.yml", CONFIG), ("domain.yml", DOMAIN)):
        lines = iter((bot / name).read_bytes().decode().split(newline))
        assert all(line in lines for line in text.splitlines())  # in order
    config, domain = read_yaml(bot / "config.yml"), read_yaml(bot / "domain.yml")
    assert config["pipeline"] == [{"name": SCORER}, {"name": "WhitespaceTokenizer"}]
    assert config["policies"] == [{"name": POLICY}, {"name": "RulePolicy"}]
    assert set(domain["responses"]) == {"utter_greet", "utter_ssa_handoff", "utter_ssa_flagged"}
    assert set(domain["slots"]) == {"ssa_sentiment", "ssa_satisfaction", "ssa_escalation"}


def test_a_second_run_and_a_dry_run_change_nothing(bot):
    before = contents(bot)
    assert SCORER in init(bot, "--dry-run").output
    assert contents(bot) == before
    init(bot)
    after = contents(bot)
    assert "monitored already" in init(bot).output
    assert contents(bot) == after != before


@pytest.mark.parametrize(
    "slots",
    [
        "slots:",
        "slots: {}",
        "slots: null  # none yet",
        "slots: {city: {type: any}}",
        "slots: {\n  city: {type: any},  # where\n}",
        "slots:\n    city:\n        type: any  # where\n\n# Next section\n",
        "slots:\n  city:\n    mappings:\n    - type: custom\n  # old: {}",
        "slots:\n  city:\n    initial_value: |\n      Paris\n      # 1\n",
    ],
)
@pytest.mark.parametrize("layout", ["{slots}\n{rest}", "{rest}{slots}"])
def test_our_slots_go_last_in_any_spelling_of_the_section(bot, slots, layout):
    (bot / "domain.yml").write_text(layout.format(slots=slots, rest=DOMAIN))
    own = read_yaml(bot / "domain.yml")["slots"] or {}
    assert init(bot).exit_code == 0
    found = read_yaml(bot / "domain.yml")["slots"]
    assert (list(found), found.get("city")) == ([*own, *SLOTS], own.get("city"))


def test_in_a_domain_folder_they_follow_the_slots_of_its_one_file_with_slots(bot):
    (bot / "domain").mkdir()
    (bot / "domain.yml").rename(bot / "domain" / "main.yml")
    (bot / "domain" / "slots.yml").write_text("slots:\n  city: {type: any}\n")
    init(bot)
    assert list(read_yaml(bot / "domain" / "slots.yml")["slots"]) == ["city", *SLOTS]


def test_the_responses_are_written_in_twelve_languages(bot):
    texts = set()
    for language in ("en", "zh", "es", "de", "fr", "pt-BR", "it", "nl", "ru", "ja", "ko", "ar", "sv"):
        (bot / "config.yml").write_text(CONFIG.replace("language: en", f"language: {language}"))
        (bot / "domain.yml").write_text(DOMAIN)
        init(bot)
        responses = read_yaml(bot / "domain.yml")["responses"]
        texts |= {one["text"] for name in responses if "ssa" in name for one in responses[name]}
    assert len(texts) == 12 * 3  # Swedish gets the English ones


def test_a_domain_folder_gets_a_file_of_its_own_in_the_bots_language(bot):
    (bot / "config.yml").write_text(CONFIG.replace("language: en", "language: zh"))
    (bot / "domain").mkdir()
    (bot / "domain.yml").rename(bot / "domain" / "main.yml")
    init(bot)
    assert (bot / "domain" / "main.yml").read_text() == DOMAIN
    assert "人工客服" in read_yaml(bot / "domain" / "ssa.yml")["responses"]["utter_ssa_handoff"][0]["text"]


def test_a_broken_file_is_named_and_nothing_is_changed(bot):
    (bot / "domain.yml").write_text("responses:\n  a: [\n")
    before, result = contents(bot), init(bot)
    assert (result.exit_code, contents(bot)) == (1, before)
    assert "domain.yml, line 3: not valid YAML" in result.output


def test_an_empty_folder_gets_the_reference_assistant_and_keeps_the_users_modules(tmp_path):
    (tmp_path / "actions").mkdir()
    (tmp_path / "actions" / "guide.py").write_text("# mine")
    assert "Kept your" in init(tmp_path).output
    assert (tmp_path / "actions" / "guide.py").read_text() == "# mine"
    assert (tmp_path / "data" / "rules.yml").is_file()
    assert "monitored already" in init(tmp_path).output


def test_an_assistant_with_other_file_names_gets_none_of_the_reference_assistants(bot):
    (bot / "data").mkdir()
    (bot / "data" / "nlu.yml").write_text("nlu:\n- intent: greet\n")
    config, domain = (bot / "config.yml").rename(bot / "en.yml"), (bot / "domain.yml").rename(bot / "bot.yml")
    before, result = contents(bot), init(bot)
    assert ("--config and --domain" in result.output, contents(bot)) == (True, before)
    printed = init(bot, "--config", str(config), "--domain", str(domain)).output
    assert printed.endswith("Next: rasa train --config en.yml --domain bot.yml\n")


def test_files_that_rasa_passes_over_are_passed_over(bot):
    for folder in ("data", "domain"):
        (bot / folder).mkdir()
        (bot / folder / "cities.yml").write_bytes("- Zürich\n".encode("latin-1"))
    (bot / "domain.yml").rename(bot / "domain" / "main.yml")
    assert init(bot).output.endswith("Next: rasa train --domain domain\n")


@pytest.mark.parametrize(
    ("section", "gets_defaults"), [("", True), ("policies:", True), ("policies: []", False)]
)
def test_rasas_defaults_are_written_out_only_where_rasa_used_them(bot, section, gets_defaults):
    (bot / "config.yml").write_text(f"language: en\n{section}\n")
    init(bot)
    assert ({"name": "RulePolicy"} in read_yaml(bot / "config.yml")["policies"]) == gets_defaults


@pytest.mark.parametrize(
    ("response", "text"),
    [('"Hi \\ud83d\\ude00"\n', "Hi 😀"), ("|\n       Hi", "Hi\n"), ("Hi\t\n", "Hi")],
    ids=["escaped emoji", "no final line break", "tab"],
)
@pytest.mark.parametrize("language", ["de", "zh"])
def test_a_domain_as_tools_and_editors_leave_it_keeps_its_texts(bot, response, text, language):
    if "\t" in response:
        pytest.importorskip("_ruamel_yaml", reason="the parser that allows tabs comes with Rasa")
    (bot / "config.yml").write_text(CONFIG.replace("language: en", f"language: {language}"))
    (bot / "domain.yml").write_text(DOMAIN.replace('"Hey!"\n', response))
    assert init(bot).exit_code == 0
    responses = read_yaml(bot / "domain.yml")["responses"]
    assert responses["utter_greet"] == [{"text": text}]
    assert responses["utter_ssa_flagged"][0]["text"] == responses_by_language()[language]["flagged"]
