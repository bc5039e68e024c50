"""Escalation inside a real Rasa agent."""

import json
import shutil
from pathlib import Path

import grimp
import pytest
import rasa
from rasa.shared.core.events import ActionExecuted, ActionReverted, ConversationResumed
from rasa.shared.exceptions import InvalidConfigException

from rasa_ssa.actions.scores import latest_escalation, latest_score
from rasa_ssa.components.offers import Offer, offering
from rasa_ssa.escalation import Escalator
from tests.support.bots import ASK_DAY, FALLBACK, FLAGGED, HANDOFF, Chat, load_agent, train_bot
from tests.support.tiny_model import TINY_MODEL

RELEASED = Path(__file__).parents[1] / "released" / "assistant.tar.gz"
FURIOUS = "You useless piece of junk, this is the worst service I have ever had!"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("bot")  # shared, so that Rasa's training cache is too


@pytest.fixture(scope="module")
def flagging(folder):
    return load_agent(train_bot(folder))


@pytest.fixture(scope="module")
def pausing(folder):
    return load_agent(train_bot(folder, policy={"pause": True}))


def hand_back(chat):
    tracker = chat.tracker
    # A bare resume would lie after the last `action_listen`, where the rewind of a fallback undoes it.
    for event in (ActionReverted(), ConversationResumed(), ActionExecuted("action_listen")):
        tracker.update(event)
    chat.save(tracker)


def test_a_response_sees_the_sentiment_of_the_same_turn(flagging):
    chat = Chat(flagging)
    assert chat.say("How long does a refund take?") == ["Refunds take five days."]
    assert chat.say("I am a bit disappointed, I still have no refund.") == [
        "I am sorry. Refunds take five days."
    ]
    assert chat.say("/refund") == ["Refunds take five days."]


def test_with_no_desk_and_no_action_an_escalation_is_only_recorded(flagging, caplog):
    chat = Chat(flagging)
    chat.sender = "+447911123456"
    with caplog.at_level("INFO", "rasa_ssa"):
        assert chat.say(f"{FURIOUS} My card is 4111 1111 1111 1111.") == [FALLBACK]
    assert chat.tracker.get_slot("ssa_escalation") == "strong_negative"  # although the fallback rewinds
    assert [chat.say(FURIOUS), chat.say("when do you open?")] == [[FALLBACK], ["We open at nine."]]
    assert chat.reasons == ["strong_negative"]
    assert "escalates: strong_negative" in caplog.text
    assert [secret for secret in ("4111 1111", chat.sender) if secret in caplog.text] == []


def test_it_escalates_again_only_after_the_cooldown(flagging):
    chat = Chat(flagging)
    for text in ["/request_human", "/request_human", *["/greet", "/hours"] * 3, "/greet"]:
        chat.say(text)
    assert (chat.tracker.get_slot("ssa_escalation"), chat.reasons) == (None, ["requested"])
    chat.say("/request_human")
    assert chat.reasons == ["requested", "requested"]


def test_fallbacks_count_although_they_are_rewound(flagging):
    chat = Chat(flagging)
    assert [chat.say(text) for text in ("parking", "car park", "garage")] == [[FALLBACK]] * 3
    assert chat.reasons == ["bot_loop"]


@pytest.mark.parametrize(
    ("offer", "first", "again", "cases"),
    [
        (Offer(can_hand_over=False), [FLAGGED, ASK_DAY], [FLAGGED, FALLBACK], 2),
        (Offer(can_hand_over=False, has_open_case=True), [FLAGGED, ASK_DAY], [FLAGGED, FALLBACK], 1),
        (Offer(can_hand_over=False, can_flag=False), [ASK_DAY], [FALLBACK], 2),
        (Offer(can_hand_over=True), [HANDOFF], [HANDOFF], 2),
    ],
)
def test_the_customer_is_told_what_the_desk_can_do(flagging, offer, first, again, cases):
    chat = Chat(flagging)
    chat.say("book")
    with offering(chat.sender, offer):
        assert chat.say(FURIOUS) == first
    for text in ("Ada Quill", "Friday"):
        chat.say(text)
    with offering(chat.sender, offer):
        assert chat.say("/request_human") == again
    assert len(chat.reasons) == cases


def test_a_paused_chat_is_scored_in_silence_and_resumes_at_the_first_message(pausing):
    chat = Chat(pausing)
    assert chat.say("I want to speak to a human") == [HANDOFF]
    assert chat.say(FURIOUS) == []
    assert chat.scores[-1]["sentiment"]["negative"] > 0.5
    hand_back(chat)
    assert chat.say("xyzzy") == [FALLBACK]
    assert chat.say("when do you open?") == ["We open at nine."]
    assert chat.say("/request_human") == [HANDOFF]
    assert chat.reasons == ["requested", "requested"]
    assert chat.tracker.is_paused()


def test_pausing_in_a_form_keeps_the_form_and_its_slots(pausing):
    chat = Chat(pausing)
    chat.say("book")
    assert chat.say("Get me a real person") == [HANDOFF]
    assert (chat.tracker.get_slot("name"), chat.tracker.active_loop_name) == (None, "booking_form")
    hand_back(chat)
    assert chat.say("Ada Quill") == [ASK_DAY]


def expire(chat):
    tracker = chat.tracker
    for event in tracker.events:
        event.timestamp -= 2 * 3600
    chat.save(tracker)


@pytest.mark.parametrize("start_over", [expire, lambda chat: chat.say("/restart")], ids=["expiry", "restart"])
def test_a_new_session_starts_with_fresh_scores_and_no_cooldown(flagging, start_over):
    chat, fresh = Chat(flagging), Chat(flagging)
    chat.say("/greet")  # Rasa dates a session by its last message that was not rewound
    chat.say("/request_human")
    start_over(chat)
    assert chat.say("hello") == fresh.say("hello") == ["Hello!"]
    assert chat.scores[-1] == fresh.scores[-1]
    assert chat.tracker.get_slot("ssa_escalation") is None
    chat.say("/request_human")
    assert chat.tracker.get_slot("ssa_escalation") == "requested"  # which a cooldown would leave empty


def test_a_team_can_go_live_on_requests_and_watch_the_rest(folder):
    policy = {"shadow": True, "pause": True, "rules": {"requested": {"shadow": False}}}
    chat = Chat(load_agent(train_bot(folder, policy=policy)))
    assert [chat.say(FURIOUS), chat.tracker.get_slot("ssa_escalation")] == [[FALLBACK], None]
    assert [chat.say("/request_human"), chat.tracker.is_paused()] == [[HANDOFF], True]
    assert [(record["reason"], record["shadow"]) for record in chat.escalations] == [
        ("strong_negative", True),
        ("requested", False),
    ]


@pytest.fixture(scope="module")
def ticketing_archive(folder):
    return train_bot(folder, policy={"action": "action_open_ticket", "pause": True})


def test_a_custom_action_sees_the_scores_and_reason_and_keeps_its_slots(ticketing_archive, action_server):
    chat = Chat(load_agent(ticketing_archive, action_server.url))
    assert chat.say(FURIOUS) == [HANDOFF]
    (seen,) = action_server.trackers
    assert seen.get_slot("ssa_sentiment") == latest_score(seen).sentiment.label == "negative"
    assert latest_escalation(seen).reason == "strong_negative"
    assert (chat.tracker.get_slot("ticket"), chat.tracker.is_paused()) == (7, True)


def test_the_bot_is_not_paused_when_the_action_that_tells_someone_fails(ticketing_archive, action_server):
    action_server.status = 500
    chat = Chat(load_agent(ticketing_archive, action_server.url))
    assert [chat.say(FURIOUS), chat.say("hello")] == [[FALLBACK], ["Hello!"]]
    action_server.status = 200
    assert chat.say("/request_human") == [HANDOFF]  # the cooldown does not stand in the way


@pytest.mark.parametrize(
    ("status", "offer", "runs"), [(500, None, 2), (200, None, 1), (500, Offer(False), 1)]
)
def test_an_escalation_that_reached_nobody_starts_no_cooldown(
    ticketing_archive, action_server, status, offer, runs
):
    chat = Chat(load_agent(ticketing_archive, action_server.url))
    action_server.status = status
    with offering(chat.sender, offer):
        chat.say(FURIOUS)
        action_server.status = 200
        chat.say(FURIOUS)
        chat.say(FURIOUS)
    assert len(action_server.trackers) == runs


@pytest.mark.skipif(rasa.__version__ != "3.6.21", reason="an older Rasa cannot load what 3.6.21 trained")
def test_an_archive_trained_with_the_first_release_still_works(action_server):
    chat = Chat(load_agent(RELEASED, action_server.url))
    assert [chat.say("hello"), chat.say("zeep floon")] == [["Hello!"], [FALLBACK]]
    assert chat.scores[-1]["satisfaction"]["satisfied"] > 0.5  # the archive's own model was taught this
    assert chat.say("I want to talk to a human about a refund") == [FLAGGED, "Refunds take five days."]
    assert (chat.reasons, chat.tracker.get_slot("ticket")) == (["requested"], 7)


def test_the_policy_takes_its_thresholds_from_the_model_in_the_archive(folder):
    model = shutil.copytree(TINY_MODEL, folder / "eager")
    config = json.loads((model / "config.json").read_text())
    (model / "config.json").write_text(json.dumps({**config, "thresholds": {"requested": 0}}))
    chat = Chat(load_agent(train_bot(folder, scorer={"model": "eager"})))
    chat.say("hello")
    assert chat.reasons == ["requested"]


def test_the_scorer_and_the_policy_import_nothing_of_the_desk():
    graph = grimp.build_graph("rasa_ssa", include_external_packages=True, cache_dir=None)
    modules = ["rasa_ssa.components", "rasa_ssa.components.policy", "rasa_ssa.components.scorer"]
    # `train_from` reads any source of chats, but only while Rasa trains.
    graph.remove_import(importer="rasa_ssa.components.scorer", imported="rasa_ssa.training.train")
    reached = set().union(*map(graph.find_upstream_modules, modules))
    assert "rasa_ssa.escalation.escalator" in reached
    assert [name for name in reached if ".desk" in name or name in ("sanic", "sqlalchemy")] == []


def test_a_failure_in_deciding_costs_no_turn(flagging, monkeypatch):
    monkeypatch.setattr(Escalator, "decide", lambda *_: 1 / 0)
    assert Chat(flagging).say("hello") == ["Hello!"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"policy": {"cooldwn": 3}}, "Did you mean `cooldown`"),
        ({"policy": {"rules": {"bot_loop": {"repeats": 0}}}}, "`repeats` is 0, but must be"),
        ({"policy": {"action": "action_missing"}}, "`action_missing` is not in the domain"),
        ({"policy": {"rules": {"bot_loop": {"action": "utter_gone"}}}}, "`utter_gone` is not in the domain"),
        ({"edit": lambda domain, _: domain["slots"].pop("ssa_escalation")}, "no slot ssa_escalation"),
    ],
)
def test_a_wrong_set_up_fails_training_with_its_cause(folder, options, message):
    with pytest.raises(InvalidConfigException, match=message):
        train_bot(folder, **options)


def test_an_action_that_drops_the_form_still_hands_the_chat_over(ticketing_archive, action_server):
    action_server.events = [{"event": "active_loop", "name": None}]
    chat = Chat(load_agent(ticketing_archive, action_server.url))
    chat.say("book")
    assert [chat.say(FURIOUS), chat.tracker.is_paused()] == [[HANDOFF], True]
    hand_back(chat)
    assert chat.say("hello") == ["Hello!"]
