from rasa_ssa import Chat, Monitoring
from rasa_ssa.dialogues import CUSTOMER, SERVER, Dialogue, Turn
from rasa_ssa.reports.scoring import score_dialogues

TURNS = (
    Turn(SERVER, "What is the ticket's title?", response="utter_ask_title"),
    Turn(CUSTOMER, "Letter from my lawyer"),
    Turn(SERVER, "Thank you."),
    Turn(CUSTOMER, "And now I am calling my lawyer."),
)


def test_a_chat_gives_what_the_score_command_gives(tmp_path):
    (tmp_path / "rules.yml").write_text("exempt_slots: [title]\nrules:\n  legal: {keywords: [lawyer]}\n")
    monitoring = Monitoring.load(tmp_path / "rules.yml")
    chat = monitoring.chat()
    live = [chat.add(turn) or (None, None) for turn in TURNS]
    (scored,) = score_dialogues([Dialogue("", TURNS)], monitoring.model, monitoring.escalator)
    assert live == list(zip(scored.scores, scored.escalations, strict=True))
    assert [decision and decision.reason for _, decision in live] == [None, None, None, "legal"]


def test_a_hand_back_ends_the_cooldown():
    chat = Chat()
    assert [bool(chat.customer("/request_human").escalation) for _ in range(2)] == [True, False]
    chat.hand_back()
    assert chat.customer("anything", intent="request_human").escalation.reason == "requested"


def test_a_config_in_a_folder_of_configs_finds_the_projects_own_rule(tmp_path):
    (tmp_path / "endpoints.yml").touch()
    (tmp_path / "always.py").write_text(
        "from rasa_ssa.escalation import Rule\n"
        "class Always(Rule):\n    reason = 'always'\n    def check(self, exchanges): return 'Yes.'\n"
    )
    (tmp_path / "configs").mkdir()
    (tmp_path / "configs" / "live.yml").write_text("rules: {always.Always: {}}\n")
    assert (
        Monitoring.load(tmp_path / "configs" / "live.yml").chat().customer("hi").escalation.reason == "always"
    )
